// The commits that have changed some files, through their renames. It needs the git program.
import { groupBy, mapPooled } from '../base/collections.js';
import { runGit } from './process.js';
import { changesOf } from './raw-diffs.js';
import { type Change, otherName } from './renames.js';
import type { Repository } from './repository.js';

/** Git tests every tree entry against every pathspec, and a command line has an end. */
const MOST_PATHS = 200;
const RENAMES_AT_ONCE = 4;

/** A stretch of history in which the files keep their names. */
export interface Stretch {
  /** Each has one parent. With no `paths`, some have changed other files only. */
  commits: string[];
  /** The files' names in it, each with its name at the tip. */
  names: Map<string, string>;
  paths: string[];
}

export interface Walk {
  repository: Repository;
  changeOf(parent: string, commit: string): Promise<Change>;
  /** Called as soon as a stretch is known, while older ones are looked for. */
  visit(stretch: Stretch): Promise<void>;
}

/** True if a shallow clone has cut the history off. */
export async function walkHistory(walk: Walk, tip: string, names: Map<string, string>): Promise<boolean> {
  const { repository, changeOf, visit } = walk;
  const pathsOf = (some: Map<string, string>) => (some.size <= MOST_PATHS ? [...some.keys()] : []);
  const paths = pathsOf(names);
  const args = ['--literal-pathspecs', 'rev-list', '--no-merges', '--remove-empty', '--format=%P', tip, '--', ...paths];
  const listed = [...(await runGit(repository.root, args)).matchAll(/^commit (\w+)\n(?:(\w+)$)?/gm)];
  const parents = new Map(listed.flatMap(([, oid, parent]) => (oid && parent ? [[oid, parent] as const] : [])));
  const commits = [...parents.keys()];

  const beforeBirth = async ([commit, born]: [string, { path: string }[]]) => {
    const parent = parents.get(commit) as string;
    const [change, older, both] = [await changeOf(parent, commit), new Map(), new Map()];
    for (const { path } of born) {
      const old = await otherName(change, path, 'before');
      if (old) older.set(old.path, names.get(path));
      if (old) both.set(old.path, names.get(path)).set(path, names.get(path));
    }
    if (older.size === 0) return false;
    await visit({ commits: [commit], names: both, paths: pathsOf(both) });
    return walkHistory(walk, parent, older);
  };
  const olderOnes = async () => {
    const births = (await changesOf(repository.root, commits, paths)).flatMap((files, at) =>
      files.flatMap(({ path, before }) => (!before && names.has(path) ? { commit: commits[at] as string, path } : [])),
    );
    return mapPooled([...groupBy(births, ({ commit }) => commit)], RENAMES_AT_ONCE, beforeBirth);
  };
  const [cuts = []] = commits.length > 0 ? await Promise.all([olderOnes(), visit({ commits, names, paths })]) : [];
  return cuts.includes(true) || listed.some(([, oid = '']) => repository.boundary().has(oid));
}
