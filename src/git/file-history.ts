// The commits that have changed some files, through their renames. It needs the git program.
import { mapPooled } from '../base/collections.js';
import type { FileChange } from './objects.js';
import { RENAME_FLAGS } from './patches.js';
import { runGit } from './process.js';
import { changesOf } from './raw-diffs.js';
import type { Repository } from './repository.js';

/** Git tests every tree entry against every pathspec, and a command line has an end. */
const MOST_PATHS = 200;
const RENAMES_AT_ONCE = 4;

export interface Touch {
  oid: string;
  subject: string;
  /** Those of the files that it changes. One that it renames is there under both names. */
  files: FileChange[];
}

/** A stretch of history in which the files keep their names. */
export interface Stretch {
  /** The newest first, and no merges. */
  commits: Touch[];
  /** The files' names in it, each with its name at the tip. */
  names: Map<string, string>;
  /** How many renames lie between it and the tip. */
  depth: number;
}

/** No paths stand for all. */
export const pathspecsOf = (paths: Iterable<string>, all = [...paths]) => (all.length <= MOST_PATHS ? all : []);

export interface Walk {
  repository: Repository;
  /** Called as soon as a stretch is known, while older ones are looked for. */
  visit(stretch: Stretch): Promise<void>;
}

/** True if a shallow clone has cut the history off. */
export async function walkHistory(walk: Walk, tip: string, names: Map<string, string>, depth = 0): Promise<boolean> {
  const { repository, visit } = walk;
  const { root } = repository;
  const paths = pathspecsOf(names.keys());
  const args = ['rev-list', '--no-merges', '--remove-empty', '--encoding=UTF-8', '--format=%P %s', tip, '--', ...paths];
  const listed = [...(await runGit(root, ['--literal-pathspecs', ...args])).matchAll(/^commit (\w+)\n(\w*) (.*)/gm)];
  const oids = listed.flatMap(([, oid]) => oid ?? []);
  const changes = await changesOf(root, oids, paths);
  const commits = listed.flatMap(([, oid = '', parent = '', subject = ''], at) => {
    const files = changes[at]?.filter(({ path }) => names.has(path)) ?? [];
    return files.length > 0 ? { oid, parent, subject, files } : [];
  });

  const births = commits.filter(
    ({ parent, files }) => parent && files.some(({ before, pointers }) => !before && !pointers),
  );
  const renames = await renamesIn(root, births);
  const olders = births.flatMap(({ oid, parent, files }) => {
    const older = files.flatMap(({ path }) => {
      const old = renames.get(`${oid} ${path}`);
      return old === undefined ? [] : [[old, names.get(path) as string] as const];
    });
    files.push(...older.map(([path]) => ({ path })));
    return older.length > 0 ? { parent, older } : [];
  });
  const [, cuts] = await Promise.all([
    visit({ commits, names: new Map([...olders.flatMap(({ older }) => older), ...names]), depth }),
    mapPooled(olders, RENAMES_AT_ONCE, ({ parent, older }) => walkHistory(walk, parent, new Map(older), depth + 1)),
  ]);
  return cuts.includes(true) || commits.some(({ oid }) => repository.boundary().has(oid));
}

/** The old names, by commit and new name. Where the clone lacks a file of one commit, Git tells of those before it. */
async function renamesIn(root: string, commits: Touch[]): Promise<Map<string, string>> {
  const args = ['diff-tree', '--stdin', '-r', '--name-status', '-z', '--diff-filter=R', '--relative', ...RENAME_FLAGS];
  const input = commits.map(({ oid }) => `${oid}\n`).join('');
  const text = input && (await runGit(root, args, { input, accept: [128] }));
  const renames = new Map<string, string>();
  let commit = '';
  for (const [, oid, old = '', path] of text.matchAll(/(\w{40,})\0|R\d+\0([^\0]*)\0([^\0]*)\0/g))
    if (oid) commit = oid;
    else renames.set(`${commit} ${path}`, old);
  return renames;
}
