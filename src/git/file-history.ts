// The commits that have changed some files, through their renames. It needs the git program.
import { groupBy } from '../base/collections.js';
import { runGit } from './process.js';
import { rawDiffs } from './raw-diffs.js';
import { type Change, otherName } from './renames.js';
import type { Repository } from './repository.js';

/** Git tests every tree entry against every pathspec, and a command line has an end. */
export const MOST_PATHS = 200;

export interface FileHistory {
  /** Those with one parent. */
  commits: Set<string>;
  /** Each name that the files have had, with its name at the tip. */
  names: Map<string, string>;
  /** Whether a shallow clone has cut it off. */
  isCut: boolean;
}

export async function historyOf(
  repository: Repository,
  tip: string,
  paths: string[],
  changeOf: (parent: string, commit: string) => Promise<Change>,
): Promise<FileHistory> {
  const history: FileHistory = { commits: new Set(), names: new Map(), isCut: false };
  const rounds = paths.length > 0 ? [{ tip, names: new Map(paths.map((path) => [path, path])) }] : [];
  for (const { tip, names } of rounds) {
    for (const [old, name] of names) if (!history.names.has(old)) history.names.set(old, name);
    const limited = names.size <= MOST_PATHS ? [...names.keys()] : [];
    const args = [
      '--literal-pathspecs',
      'rev-list',
      '--no-merges',
      '--remove-empty',
      '--format=%P',
      tip,
      '--',
      ...limited,
    ];
    const listed = [...(await runGit(repository.root, args)).matchAll(/^commit (\w+)\n(?:(\w+)$)?/gm)];
    history.isCut ||= listed.some(([, oid = '']) => repository.boundary().has(oid));
    const pairs = listed.flatMap(([, oid, parent]): [string, string][] => (oid && parent ? [[oid, parent]] : []));
    const births: { pair: [string, string]; path: string }[] = [];
    let done = 0;
    for await (const run of pairs.length > 0 ? rawDiffs(repository.root, pairs, { paths: limited }) : []) {
      for (const files of run) {
        const pair = pairs[done++] as [string, string];
        for (const { path, before } of files.filter((file) => names.has(file.path))) {
          history.commits.add(pair[0]);
          if (before === undefined) births.push({ pair, path });
        }
      }
    }
    for (const [[commit, parent], born] of groupBy(births, ({ pair }) => pair)) {
      const [change, older] = [await changeOf(parent, commit), new Map<string, string>()];
      for (const { path } of born) {
        const old = await otherName(change, path, 'before');
        if (old) older.set(old.path, names.get(path) ?? path);
      }
      if (older.size > 0) rounds.push({ tip: parent, names: older });
    }
  }
  return history;
}
