import { lstatSync, statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { ifExists, WitnessError } from '../../../ledger/errors.js';
import { once } from '../../base/memo.js';
import { sample } from '../../base/wording.js';
import { matcher } from '../../config/patterns.js';
import { pathFromRoot } from '../../fixes/define.js';
import { visibleFiles } from '../../git/visible-files.js';
import { findBase } from '../../workspace/base.js';
import { attempt } from '../../workspace/committed.js';
import type { Workspace } from '../../workspace/workspace.js';
import { TASK_LIST } from './citations.js';
import { MARKDOWN } from './codebase.js';
import { type ParsedSpec, specReader } from './criteria/parse.js';

/** The files that are named, and the specs in the folders that are. Each name must yield a spec. */
export async function specsNamed(workspace: Workspace, names: string[]): Promise<string[]> {
  if (names.length === 0) throw new WitnessError('usage', 'name at least one spec, or a folder of them');
  const statOf = (path: string) => ifExists(() => statSync(workspace.fileAt(path).absolute));
  const isLink = (path: string) => ifExists(() => lstatSync(workspace.fileAt(path).absolute))?.isSymbolicLink();
  const visible = once(async () => {
    const isExcluded = matcher(workspace.config().specs.exclude);
    const paths = await visibleFiles(workspace.root, workspace.repository);
    return paths.filter((path) => !path.startsWith('.witness/') && !isExcluded(path));
  });
  const specs: string[][] = [];
  for (const typed of names) {
    const path = pathOf(workspace, typed);
    const stats = statOf(path);
    if (!stats) throw new WitnessError('not-found', `${path} does not exist. Check the path.`);
    const isInside = (file: string) => path === '.' || `${file}/`.startsWith(`${path}/`);
    const inside = stats.isDirectory() ? (await visible()).filter(isInside) : undefined;
    const documents = inside?.filter((file) => MARKDOWN.test(file) && statOf(file));
    const companions = await companionsAmong(workspace, documents ?? []);
    const found = documents?.filter((file) => !companions.has(file)) ?? [path];
    const left = `task lists and other companions of specs are left out: ${sample([...companions])}`;
    if (companions.size > 0) workspace.note(left);
    // Git lists a link, and nothing behind it.
    const links = inside?.filter((file) => isLink(file) && !statOf(file)?.isFile()) ?? [];
    const unfollowed =
      links.length > 0 ? `the search for specs does not follow the symlink ${sample(links)}` : undefined;
    if (unfollowed) workspace.note(unfollowed);
    if (found.length === 0) {
      const cause =
        unfollowed ??
        (companions.size > 0 ? left : `${path} holds no Markdown file that is neither ignored nor excluded`);
      throw new WitnessError('not-found', `${cause}, so nothing was checked. Name a spec, or another folder.`);
    }
    specs.push(found);
  }
  return [...new Set(specs.flat())];
}

/** The same, except that a name which is no folder need not exist. */
export async function filesNamed(workspace: Workspace, names: string[]): Promise<string[]> {
  const paths: string[][] = [];
  for (const typed of names) {
    const path = pathOf(workspace, typed);
    const isFolder = ifExists(() => statSync(workspace.fileAt(path).absolute))?.isDirectory();
    paths.push(isFolder ? await specsNamed(workspace, [typed]) : [path]);
  }
  return [...new Set(paths.flat())];
}

function pathOf(workspace: Workspace, typed: string): string {
  return resolve(workspace.cwd, typed) === workspace.root ? '.' : pathFromRoot(workspace, typed);
}

/** Those of the specs that the base has: in the same place, or in another from which they were moved unchanged. */
export async function specsInBase(workspace: Workspace, paths: string[], revision: string): Promise<Set<string>> {
  const base = await findBase(workspace, revision);
  const repository = workspace.requireRepository('--base');
  const head = await repository.head();
  const existing = new Set<string>();
  if (!base || !head) return existing;
  const changes = await repository.changedFiles(base.commit, head);
  const removed = new Set(changes.flatMap(({ before, after }) => (after ? [] : (before ?? []))));
  const moved = new Set(changes.flatMap(({ path, after }) => (after && removed.has(after) ? path : [])));
  for (const path of paths) if (moved.has(path) || (await repository.blobAt(base.commit, path))) existing.add(path);
  return existing;
}

const TOOLS = [
  { folder: /(?:^|\/)\.kiro\//, spec: 'requirements.md' },
  { folder: /(?:^|\/)openspec\//, spec: 'spec.md' },
];

const nameOf = (path: string) => posix.basename(path).toLowerCase();

/**
 * The files that stand beside specs and are none: task lists, and the designs, plans and proposals of the three tools. Any
 * other file is taken for a spec, so that one which lost its criteria fails.
 */
async function companionsAmong(workspace: Workspace, paths: string[]): Promise<Set<string>> {
  const readSpec = specReader(workspace);
  const read = (path: string) => attempt(() => readSpec(path));
  const specs = new Set<string>();
  for (const path of paths.filter((one) => TOOLS.some(({ spec }) => nameOf(one) === spec)))
    if ('dialect' in (await read(path))) specs.add(path);
  const features = new Set([...specs].map(posix.dirname).filter((folder) => folder !== '.'));
  const isInFeature = (path: string): boolean =>
    path !== '.' && (features.has(path) || isInFeature(posix.dirname(path)));
  const companions = new Set<string>();
  for (const path of paths) {
    const [name, tool] = [nameOf(path), TOOLS.find(({ folder }) => folder.test(path))];
    if (specs.has(path) || name === 'spec.md' || name === tool?.spec) continue;
    const [isList, isTools] = [name === TASK_LIST, tool !== undefined || isInFeature(path)];
    if (!isList && !isTools && !(name === 'readme.md' && specs.size > 0)) continue;
    if ((isList && isTools) || !isOurs(await read(path), isList)) companions.add(path);
  }
  return companions;
}

/** Whether it has criteria in our own dialect, or may have. A task list often names them outside their section. */
function isOurs(spec: ParsedSpec | WitnessError, isList: boolean): boolean {
  if (spec instanceof WitnessError) return true;
  const isMisplaced = !isList && spec.problems.some(({ code }) => code === 'wrong-section');
  return spec.dialect === undefined && (spec.criteria.length > 0 || isMisplaced);
}
