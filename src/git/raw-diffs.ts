import type { FileChange } from './objects.js';
import { records, runGit, streamGit } from './process.js';

/** For each pair in turn, the files that differ, in runs as Git prints them. `settings` go before the command. */
export async function* rawDiffs(
  root: string,
  pairs: [commit: string, parent?: string][],
  { paths = [], settings = [] }: { paths?: string[]; settings?: string[] } = {},
): AsyncGenerator<FileChange[][], void> {
  const format = ['-r', '--raw', '-z', '--no-renames', '--ignore-submodules=none', '--relative'];
  const args = ['--literal-pathspecs', 'diff-tree', '--stdin', '--always', '--root', ...format];
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  // Each pair gives the commit's id, then for each file `:<mode> <mode> <oid> <oid> <status>` and its path.
  let current: FileChange[] | undefined;
  let entry: string[] | undefined;
  for await (const fields of records(streamGit(root, [...settings, ...args, '--', ...paths], { input }), '\0')) {
    const finished: FileChange[][] = [];
    for (const field of fields) {
      if (entry) {
        const [oldMode, newMode, before, after] = entry;
        current?.push({ path: field, ...changeByMode([oldMode, before], [newMode, after]) });
        entry = undefined;
      } else if (field.startsWith(':')) {
        entry = field.slice(1).split(' ');
      } else {
        if (current) finished.push(current);
        current = [];
      }
    }
    yield finished;
  }
  if (current) yield [current];
}

/** For each of these commits, which have one parent, the files that it changes: all of them, or those among `paths`. */
export async function changesOf(root: string, commits: string[], paths?: string[]): Promise<FileChange[][]> {
  const changes: FileChange[][] = [];
  const pairs = commits.map((oid): [string] => [oid]);
  for await (const run of rawDiffs(root, pairs, { paths })) changes.push(...run);
  return changes;
}

/** The versions of files that these commits change, and that the clone does not have. */
export async function lackingIn(root: string, commits: string[], paths?: string[]) {
  const versions = (await changesOf(root, commits, paths))
    .flat()
    .flatMap(({ path, before, after }) => [before, after].flatMap((blob) => (blob ? { path, blob } : [])));
  const input = versions.map(({ blob }) => `${blob}\n`).join('');
  const answers = await runGit(root, ['cat-file', '--batch-check'], { input });
  const missing = new Set(answers.match(/^\w+(?= missing)/gm));
  return versions.filter(({ blob }) => missing.has(blob));
}

type Entry = [mode?: string, oid?: string];

export function changeByMode(...entries: [Entry, Entry]): Omit<FileChange, 'path'> {
  const idsOf = (kind: RegExp) =>
    entries.map(([mode = '', oid = '']) => (kind.test(mode) && /[^0]/.test(oid) ? oid : undefined));
  const [[before, after], pointers] = [idsOf(/^100/), idsOf(/^1[26]0/)];
  return pointers.some(Boolean) ? { before, after, pointers } : { before, after };
}
