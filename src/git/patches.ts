// Reads history as patches. Only the git program can do this at a useful speed.
import { WitnessError } from '../../ledger/errors.js';
import { once } from '../base/memo.js';
import { detached } from '../source/text.js';
import type { Ancestor } from './backend.js';
import type { FileChange } from './objects.js';
import { records, streamGit } from './process.js';
import { changeByMode, changesOf, lackingIn, rawDiffs } from './raw-diffs.js';
import { notInClone, type Repository } from './repository.js';

/** A file's patch beyond this size is not kept, and its blobs are compared if they must be. */
const MOST_PATCH_BYTES = 32 * 1024 * 1024;
/** The limit is Git's own default. Unlike the other diff settings, the one for that reaches plumbing. */
export const RENAME_FLAGS = ['-M', '-l1000'];
/** Git otherwise keeps every page of a pack that it has touched mapped. */
const SMALL_FOOTPRINT = ['-c', 'core.packedGitWindowSize=16m', '-c', 'core.packedGitLimit=96m'];
/** The lines that a patch shows on each side of an edit. */
export const CONTEXT = 2;
const COMMIT_MARK = '\x01';

/** One run of changed lines, between the lines that the patch shows around it. They have one character for each byte. */
export interface LineEdit {
  /** Where it starts on the new side, from 1. */
  line: number;
  above: string[];
  removed: string[];
  added: string[];
  below: string[];
}

/** It has no blobs where only the name or the mode changes. */
export interface FilePatch extends FileChange {
  oldPath: string;
  /** Parsed on demand. Undefined where the patch is too large to keep, so that the blobs must be compared. */
  edits(): LineEdit[] | undefined;
}

export interface CommitPatch {
  commit: string;
  files: FilePatch[];
}

/** The message of each commit that leads to `tip` and to none of `since`, in runs. `flags` are those of `git rev-list`. */
export async function* messages(
  repository: Repository,
  tip: string | string[],
  since: string | string[],
  flags: string[] = [],
): AsyncGenerator<{ oid: string; time: number; message: string }[], void> {
  const args = ['rev-list', '--encoding=UTF-8', '--format=%ct %B%x00', ...flags, '--stdin'];
  const revisions = [tip, [since].flat().map((oid) => `^${oid}`)].flat();
  if (revisions.length === 0) return;
  const input = `${revisions.join('\n')}\n`;
  for await (const texts of records(streamGit(repository.root, args, { input }), '\0')) {
    yield texts.map((text) => {
      const [header = '', oid = '', seconds] = /^\n?commit (\w+)\n(\d*) /.exec(text) ?? [];
      return { oid: detached(oid), time: 1000 * Number(seconds), message: text.slice(header.length) };
    });
  }
}

interface Selection {
  leftOut?: string[];
  only?: string[];
  /** With this, a file of which the clone lacks a version is reported and left out from there on. */
  onLacking?(path: string, error: WitnessError): void;
}

/**
 * What each of these commits does to the files among `only` and outside `leftOut`, in runs. A commit is taken against
 * its only parent, or against the one that follows its id. One that changes none of those files is left out.
 */
export async function* patches(
  repository: Repository,
  commits: string[],
  selection: Selection = {},
): AsyncGenerator<CommitPatch[], void> {
  const { leftOut = [], only, onLacking } = selection;
  let last: string | undefined;
  try {
    for await (const run of streamed(repository, commits, selection)) {
      last = run.at(-1)?.commit ?? last;
      yield run;
    }
  } catch (error) {
    const rest = commits.slice(commits.findIndex((line) => line.split(' ')[0] === last) + 1);
    const lacking = onLacking && error instanceof WitnessError ? await lackingIn(repository.root, rest, only) : [];
    const more = lacking.filter(({ path }) => !leftOut.includes(path));
    if (more.length === 0) throw error;
    for (const { path, blob } of more) onLacking?.(path, notInClone(`${blob}, a version of ${path}`));
    yield* patches(repository, rest, { ...selection, leftOut: [...leftOut, ...new Set(more.map(({ path }) => path))] });
  }
}

async function* streamed(repository: Repository, commits: string[], { leftOut = [], only = [] }: Selection) {
  if (commits.length === 0) return;
  if (repository.isPartial()) {
    const changes = (await changesOf(repository.root, commits, only)).flat();
    const wanted = changes.filter(({ path }) => !leftOut.some((one) => path.startsWith(one)));
    await repository.prefetch(wanted.flatMap(({ before, after }) => [before, after]));
  }
  const args = [
    ...SMALL_FOOTPRINT,
    ...['-c', 'diff.suppressBlankEmpty=false'],
    'diff-tree',
    '--stdin',
    '-r',
    '-p',
    `-U${CONTEXT}`,
    // Attributes reach plumbing too: they can call any file binary, and name a driver with an algorithm of its own.
    '--text',
    '--diff-algorithm=myers',
    ...RENAME_FLAGS,
    '--root',
    '--ignore-submodules=none',
    '--full-index',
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
  yield splitter.push(`\n${COMMIT_MARK}\n${COMMIT_MARK}`);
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
  #commit: CommitPatch = { commit: '', files: [] };
  /** The start of the section being read, and then its last few characters, in which a boundary may have begun. */
  #kept = '';
  #tail = '\n';

  push(chunk: string): CommitPatch[] {
    const text = this.#tail + chunk;
    const finished: CommitPatch[] = [];
    let from = 0;
    this.#next.lastIndex = 0;
    for (let found = this.#next.exec(text); found; found = this.#next.exec(text)) {
      const section = this.#kept + text.slice(from, found.index);
      if (section.startsWith(COMMIT_MARK)) {
        if (this.#commit.files.length > 0) finished.push(this.#commit);
        this.#commit = { commit: detached(section.slice(1).trim()), files: [] };
      } else if (section.startsWith('diff')) this.#commit.files.push(parsePatch(section));
      this.#kept = '';
      from = found.index + 1;
    }
    const cut = Math.max(from, text.length - 'diff --git '.length);
    if (this.#kept.length <= MOST_PATCH_BYTES) this.#kept += text.slice(from, cut);
    this.#tail = text.slice(cut);
    return finished;
  }
}

function parsePatch(section: string): FilePatch {
  const body = section.indexOf('\n@@ ');
  const header = body < 0 ? section : section.slice(0, body);
  const field = (name: string) => {
    const start = header.indexOf(`\n${name} `);
    const end = header.indexOf('\n', start + 1);
    return start < 0 ? undefined : header.slice(start + name.length + 2, end < 0 ? undefined : end);
  };
  const [blobs, mode = field('new file mode') ?? field('deleted file mode') ?? field('new mode')] =
    field('index')?.split(' ') ?? [];
  const [before, after] = blobs ? detached(blobs).split('..') : [];
  const [from, to] = [field('rename from'), field('rename to')];
  // Without a rename the first line has the same name twice, as `a/<name> b/<name>`.
  const names = header.slice('diff --git '.length).split('\n', 1)[0] ?? '';
  const path = to === undefined ? unquoted(names.slice((names.length + 1) / 2)).slice(2) : unquoted(to);
  return {
    oldPath: from === undefined ? path : unquoted(from),
    path,
    ...changeByMode([mode, before], [mode, after]),
    edits: once(() =>
      section.length > MOST_PATCH_BYTES ? undefined : body < 0 ? [] : parseEdits(section.slice(body + 1)),
    ),
  };
}

function parseEdits(text: string): LineEdit[] {
  const edits: LineEdit[] = [];
  let [shown, edit] = [[] as string[], undefined as LineEdit | undefined];
  let number = 0;
  for (const line of text.split('\n')) {
    const sign = line[0];
    if (sign === '+' || sign === '-') {
      if (!edit || shown.length > 0) {
        edit = { line: number, above: shown.slice(-CONTEXT), removed: [], added: [], below: [] };
        edits.push(edit);
      }
      (sign === '+' ? edit.added : edit.removed).push(line.slice(1));
      if (shown.length > 0) shown = [];
    } else if (sign === '@')
      [shown, edit, number] = [[], undefined, Number.parseInt(line.slice(line.indexOf('+')), 10)];
    else if (sign === ' ') {
      shown.push(line.slice(1));
      if (shown.length <= CONTEXT) edit?.below.push(line.slice(1));
    }
    if (sign === '+' || sign === ' ') number++;
  }
  return edits;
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
