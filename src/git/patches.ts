// Reads history as patches. Only the git program can do this at a useful speed.
import type { Ancestor } from './backend.js';
import { records, streamGit } from './process.js';
import { rawDiffs } from './raw-diffs.js';
import type { FileChange, Repository } from './repository.js';

/** A file's patch beyond this size is data or build output, and its hunks are passed over. */
const MOST_PATCH_BYTES = 512 * 1024;
/** Git's own default. */
const MOST_RENAME_CANDIDATES = 1000;
/** Git otherwise keeps every page of a pack that it has touched mapped. */
const SMALL_FOOTPRINT = ['-c', 'core.packedGitWindowSize=16m', '-c', 'core.packedGitLimit=96m'];
const COMMIT_MARK = '\x01';

export interface Hunk {
  /** Lines count from 0. A side without lines starts where they would stand. */
  oldStart: number;
  newStart: number;
  removed: string[];
  added: string[];
}

export interface FilePatch {
  commit: string;
  oldPath: string;
  path: string;
  /** The blob on each side, unless only the name or the mode changes. A deleted file has none after, and no hunks. */
  before: string | undefined;
  after: string | undefined;
  /** Parsed on demand, with one character for each byte. */
  hunks(): Hunk[];
}

/** The message of each commit that leads to `tip` and to none of `since`, in runs. `flags` are those of `git rev-list`. */
export async function* messages(
  repository: Repository,
  tip: string | string[],
  since: string | string[],
  flags: string[] = [],
): AsyncGenerator<{ oid: string; message: string }[], void> {
  const args = ['rev-list', '--encoding=UTF-8', '--format=%B%x00', ...flags, '--stdin'];
  const input = [tip, [since].flat().map((oid) => `^${oid}`)]
    .flat()
    .map((line) => `${line}\n`)
    .join('');
  if (input === '') return;
  for await (const texts of records(streamGit(repository.root, args, { input }), '\0')) {
    yield texts.map((text) => {
      const [header = '', oid = ''] = /^\n?commit (\w+)\n/.exec(text) ?? [];
      return { oid: detached(oid), message: text.slice(header.length) };
    });
  }
}

/** The files among `only` and outside `leftOut` that each of these commits modifies or renames, or with `deletions` deletes, against its only parent, in runs. */
export async function* patches(
  repository: Repository,
  commits: string[],
  { leftOut = [], only = [], deletions = false }: { leftOut?: string[]; only?: string[]; deletions?: boolean } = {},
): AsyncGenerator<FilePatch[], void> {
  if (commits.length === 0) return;
  const args = [
    ...SMALL_FOOTPRINT,
    'diff-tree',
    '--stdin',
    '-r',
    '-p',
    '-U0',
    // Attributes reach plumbing too: they can call any file binary, and name a driver with an algorithm of its own.
    '--text',
    '--diff-algorithm=myers',
    '-M',
    '--full-index',
    `--diff-filter=MR${deletions ? 'D' : ''}`,
    '--irreversible-delete',
    // Unlike the other diff settings, this one reaches plumbing.
    `-l${MOST_RENAME_CANDIDATES}`,
    '--relative',
    '--format=%x01%H',
    '--encoding=UTF-8',
    '--',
    ...only.map((path) => `:(literal)${path}`),
    ...leftOut.map((path) => `:(exclude,literal)${path}`),
  ];
  const splitter = new Splitter();
  for await (const chunk of streamGit(repository.root, args, { input: `${commits.join('\n')}\n` }))
    yield splitter.push(chunk.toString('latin1'));
  yield splitter.push(`\n${COMMIT_MARK}`);
}

/** For each of these commits in turn, the files in which it differs from each of its parents. */
export async function* changesFromParents(
  repository: Repository,
  commits: Ancestor[],
): AsyncGenerator<FileChange[][], void> {
  if (commits.length === 0) return;
  const pairs = commits.flatMap(({ oid, parents }) => parents.map((parent): [string, string] => [oid, parent]));
  let [sides, done] = [[] as FileChange[][], 0];
  for await (const run of rawDiffs(repository.root, pairs, { settings: SMALL_FOOTPRINT })) {
    for (const files of run) {
      sides.push(files);
      if (pairs[done]?.[0] === pairs[++done]?.[0]) continue;
      yield sides;
      sides = [];
    }
  }
}

/** Every line of a hunk starts with a sign, so a line that starts a commit or a file cannot be mistaken. */
class Splitter {
  readonly #next = new RegExp(`\\n(?:${COMMIT_MARK}|diff --git )`, 'g');
  #commit = '';
  /** The start of the section being read, and then its last few characters, in which a boundary may have begun. */
  #kept = '';
  #tail = '\n';

  push(chunk: string): FilePatch[] {
    const text = this.#tail + chunk;
    const finished: FilePatch[] = [];
    let from = 0;
    this.#next.lastIndex = 0;
    for (let found = this.#next.exec(text); found; found = this.#next.exec(text)) {
      const section = this.#kept + text.slice(from, found.index);
      if (section.startsWith(COMMIT_MARK)) this.#commit = section.slice(1).trim();
      else if (section.startsWith('diff')) finished.push(parsePatch(this.#commit, section));
      this.#kept = '';
      from = found.index + 1;
    }
    const cut = Math.max(from, text.length - 'diff --git '.length);
    if (this.#kept.length <= MOST_PATCH_BYTES) this.#kept += text.slice(from, cut);
    this.#tail = text.slice(cut);
    return finished;
  }
}

function parsePatch(commit: string, section: string): FilePatch {
  const body = section.indexOf('\n@@ ');
  const header = body < 0 ? section : section.slice(0, body);
  const field = (name: string) => {
    const start = header.indexOf(`\n${name} `);
    const end = header.indexOf('\n', start + 1);
    return start < 0 ? undefined : header.slice(start + name.length + 2, end < 0 ? undefined : end);
  };
  const [blobs, mode] = field('index')?.split(' ') ?? [];
  const [before, after] = blobs?.split('..').map(detached) ?? [];
  const [from, to] = [field('rename from'), field('rename to')];
  // Without a rename the first line has the same name twice, as `a/<name> b/<name>`.
  const names = header.slice('diff --git '.length).split('\n', 1)[0] ?? '';
  const path = to === undefined ? unquoted(names.slice((names.length + 1) / 2)).slice(2) : unquoted(to);
  const regular = (mode ?? field('new mode'))?.startsWith('100');
  return {
    commit,
    oldPath: from === undefined ? path : unquoted(from),
    path,
    before,
    after: field('deleted file mode') ? undefined : after,
    hunks: () => (body < 0 || !regular || isData(section) ? [] : parseHunks(section.slice(body + 1))),
  };
}

function isData(section: string): boolean {
  return section.length > MOST_PATCH_BYTES || (section.includes('\0') && /^[-+].*\0/m.test(section));
}

function parseHunks(text: string): Hunk[] {
  const hunks: Hunk[] = [];
  for (const line of text.split('\n')) {
    if (line[0] === '+') hunks.at(-1)?.added.push(line.slice(1));
    else if (line[0] === '-') hunks.at(-1)?.removed.push(line.slice(1));
    else if (line[0] === '@') {
      const [, oldAt, oldCount, newAt, newCount] = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(line) ?? [];
      hunks.push({
        oldStart: Number(oldAt) - Number(oldCount !== '0'),
        newStart: Number(newAt) - Number(newCount !== '0'),
        removed: [],
        added: [],
      });
    }
  }
  return hunks;
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Git puts a name with unusual characters in quotes, with C's escapes. */
function unquoted(name: string): string {
  const plain = name.startsWith('"')
    ? name
        .slice(1, -1)
        .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
          code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
        )
    : name;
  return Buffer.from(plain, 'latin1').toString();
}

/** A copy that does not keep the chunk that it was cut from alive. */
function detached(text: string): string {
  return Buffer.from(text, 'latin1').toString('latin1');
}
