import { lstatSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ifExists, WitnessError } from '../../../ledger/errors.js';
import { once } from '../../base/memo.js';
import { sample } from '../../base/wording.js';
import { matcher } from '../../config/patterns.js';
import { pathFromRoot } from '../../fixes/define.js';
import { visibleFiles } from '../../git/visible-files.js';
import { findBase } from '../../workspace/base.js';
import type { Workspace } from '../../workspace/workspace.js';
import { MARKDOWN } from './codebase.js';
import { companionsAmong } from './companions.js';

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
