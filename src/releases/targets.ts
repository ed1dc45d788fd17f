// From what a person names to the trees that are asked.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { groupBy } from '../base/collections.js';
import { memoized } from '../base/memo.js';
import { requireText } from '../base/options.js';
import { shellWord } from '../base/wording.js';
import { type Ref, refsOf } from '../git/refs.js';
import { isArchive } from '../workspace/archive.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { byVersion } from './versions.js';

/** A commit, or else a folder or an archive at `path`. */
export interface Target {
  name: string;
  commit?: string;
  path?: string;
  isFolder?: boolean;
}

/** No ref has one of these in its name. */
const GLOB = /[*?[]/;

/** As in `git tag --list`, a `*` also matches slashes. */
export const matchesGlob = (name: string, glob: string) => patternOf(glob).test(name);

const patternOf = memoized(16, (glob) => {
  const parts = glob.match(/\[!?\w[\w-]*\]|./gs) ?? [];
  const pattern = parts.map((part) =>
    part.length > 1 ? part.replace('!', '^') : ({ '*': '.*', '?': '.' }[part] ?? part.replace(/\W/, '\\$&')),
  );
  try {
    return new RegExp(`^${pattern.join('')}$`);
  } catch {
    throw new WitnessError('usage', `${glob} has a range that runs backwards. Write it as in [0-9].`);
  }
});

/** In the order given, each once. A glob's matches come in version order. */
export async function targetsOf(workspace: Workspace, typed: string[]): Promise<Target[]> {
  const targets = new Map<string, Target>();
  for (const name of typed)
    for (const target of await named(workspace, requireText(name, 'a target'))) targets.set(target.name, target);
  return [...targets.values()];
}

/** What is at a path that the user typed, unless that name is also a revision. */
export async function onDisk(workspace: Workspace, typed: string) {
  const path = resolve(workspace.cwd, typed);
  const stats = ifExists(() => statSync(path));
  if (stats && !/^\.{0,2}(?:\/|$)|\/$/.test(typed) && (await workspace.repository?.resolveTyped(typed))) {
    throw new WitnessError(
      'usage',
      `"${typed}" is both a revision and a path. Write ${shellWord(`./${typed}`)} for the path, or ${shellWord(`${typed}^0`)} for the revision.`,
    );
  }
  return stats && { path, isFolder: stats.isDirectory() };
}

/** Whether a name is a path, and no revision. */
export const isFile = (options: WorkspaceOptions, typed: string) =>
  Workspace.use(options, async (workspace) => {
    const isThere = ifExists(() => statSync(resolve(workspace.cwd, typed))) !== undefined;
    return isThere && (/^\.{0,2}\/|\/$/.test(typed) || !(await workspace.repository?.resolveTyped(typed)));
  });

async function named(workspace: Workspace, name: string): Promise<Target[]> {
  const found = await onDisk(workspace, name);
  if (found && (found.isFolder || isArchive(name))) return [{ name, ...found }];
  if (found)
    throw new WitnessError(
      'usage',
      `${name} is no archive that can be read. Name a .tgz, .tar, .zip or .whl file, or unpack it and name the folder.`,
    );

  const { repository } = workspace;
  if (isArchive(name) || /^\.{0,2}\//.test(name)) {
    const remedy = GLOB.test(name) ? 'To match files, leave the quotes off the pattern.' : 'Check the path.';
    throw new WitnessError('not-found', `${name} does not exist. ${remedy}`);
  }
  if (!repository)
    throw new WitnessError(
      'not-found',
      `${name} does not exist, and a revision needs a repository with a working tree. Check the path, or run it in a clone.`,
    );
  if (GLOB.test(name)) return matching(await refsOf(repository), name);
  // A fresh clone has its release lines as origin's branches alone.
  const known = (await repository.resolveTyped(name)) ?? (await repository.resolve(`refs/remotes/origin/${name}`));
  const commit = known ?? (await repository.requireCommit(name));
  return [{ name: name.replace(/^refs\/(?:tags|heads|remotes)\//, ''), commit }];
}

function matching(refs: Ref[], glob: string): Ref[] {
  const local = new Set(refs.map((ref) => ref.name));
  const bare = ({ name }: Ref) => name.replace(/^origin\//, '');
  const matches = refs.filter((ref) =>
    [ref.name, `refs/${ref.kind}/${ref.name}`, ...(local.has(bare(ref)) ? [] : [bare(ref)])].some((one) =>
      matchesGlob(one, glob),
    ),
  );
  if (matches.length === 0)
    throw new WitnessError(
      'not-found',
      `no tag or branch matches ${glob}. Check the pattern, or run: git fetch --tags`,
    );
  const byName = groupBy(matches, ({ name }) => name);
  const isShared = (ref: Ref) => byName.get(ref.name)?.length !== 1;
  return matches
    .sort((a, b) => byVersion(bare(a), bare(b)))
    .map((ref) => (isShared(ref) ? { ...ref, name: `${ref.kind}/${ref.name}` } : ref));
}

export async function dateOf({ repository }: Workspace, { commit }: Pick<Target, 'commit'>): Promise<string | null> {
  return (commit && (await repository?.commit(commit))?.date) || null;
}

/** In a partial clone, fetches these files of all the targets in one go. */
export async function prefetchIn({ repository }: Workspace, targets: Target[], paths: Iterable<string>): Promise<void> {
  if (!repository?.isPartial()) return;
  const blobs = targets.flatMap(({ commit }) =>
    commit ? [...paths].map((path) => repository.blobAt(commit, path)) : [],
  );
  await repository.prefetch(await Promise.all(blobs));
}
