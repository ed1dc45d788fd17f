// What the git program knows of a checkout. Nothing here is cached, since a run changes it between two questions.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { answerOf, listOf, runGit } from './process.js';

export type Mode = '100644' | '100755' | '120000' | '160000';
export const [EXECUTABLE, REGULAR, SYMLINK, SUBMODULE] = ['100755', '100644', '120000', '160000'] as const;

/** A file as Git stores it. For a submodule, `blob` is its commit. */
export interface Stored {
  mode: Mode;
  blob: string;
}

export interface Settings {
  hash: 'sha1' | 'sha256';
  fileMode: boolean;
  symlinks: boolean;
  ignoreCase: boolean;
  precomposeUnicode: boolean;
  excludesFile: string;
  hooksPath: string | undefined;
}

export async function settingsOf(root: string): Promise<Settings> {
  const lines = await listOf(root, ['config', '-z', '--list']);
  const values = new Map(lines.map((line) => line.split(/\n(.*)/s) as [string, string | undefined]));
  // A key without a value is true.
  const flag = (key: string, unset: boolean) =>
    values.has(key) ? !/^(?:false|no|off|0|)$/i.test(values.get(key) ?? 'true') : unset;
  const path = (key: string) => values.get(key)?.replace(/^~(?=\/|$)/, homedir());
  const configHome = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return {
    hash: values.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1',
    fileMode: flag('core.filemode', true),
    symlinks: flag('core.symlinks', true),
    ignoreCase: flag('core.ignorecase', false),
    precomposeUnicode: process.platform === 'darwin' && flag('core.precomposeunicode', false),
    excludesFile: resolve(root, path('core.excludesfile') ?? join(configHome, 'git/ignore')),
    hooksPath: path('core.hookspath'),
  };
}

export async function headOf(root: string): Promise<{ head: string | null; branch: string | null }> {
  const [head = null, branch = null] = await Promise.all([
    answerOf(root, ['rev-parse', '-q', '--verify', 'HEAD']),
    answerOf(root, ['symbolic-ref', '-q', 'HEAD']),
  ]);
  return { head, branch };
}

export async function filesOf(root: string, commit: string | null, paths: string[] = []): Promise<Map<string, Stored>> {
  const files = new Map<string, Stored>();
  const args = ['--literal-pathspecs', 'ls-tree', '-r', '-z', commit ?? '', '--', ...paths];
  // `<mode> <type> <id>\t<path>`
  for (const record of commit === null ? [] : await listOf(root, args)) {
    const tab = record.indexOf('\t');
    const mode = record.slice(0, 6).replace('100664', REGULAR) as Mode;
    files.set(record.slice(tab + 1), { mode, blob: record.slice(record.lastIndexOf(' ', tab) + 1, tab) });
  }
  return files;
}

export interface IndexEntry extends Stored {
  /** Set where a sparse checkout leaves the file out of the working tree. */
  sparse: boolean;
  /** During a conflict, the blobs of the base, ours and theirs, where those have the file. */
  conflict?: (string | undefined)[];
}

export async function indexOf(root: string): Promise<Map<string, IndexEntry>> {
  const files = new Map<string, IndexEntry>();
  // `<tag> <mode> <id> <stage>\t<path>`
  for (const record of await listOf(root, ['ls-files', '-z', '-t', '--stage'])) {
    const tab = record.indexOf('\t');
    const [path, blob, stage] = [record.slice(tab + 1), record.slice(9, tab - 2), Number(record[tab - 1])];
    const entry: IndexEntry = { mode: record.slice(2, 8) as Mode, blob, sparse: record[0] === 'S' };
    if (stage > 0) entry.conflict = Object.assign(files.get(path)?.conflict ?? [], { [stage - 1]: blob });
    files.set(path, entry);
  }
  return files;
}

/** Tracked, or untracked and not ignored. Some may have been deleted. */
export async function unignoredPaths(root: string): Promise<string[]> {
  return [...new Set(await listOf(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']))].sort();
}

/** The tracked paths that may differ from a commit, in the working tree or in the index. The stat cache can be fooled. */
export function changedPaths(root: string, commit: string, isStaged = false): Promise<string[]> {
  const where = isStaged ? ['--cached', '--ita-invisible-in-index'] : ['--ignore-submodules'];
  return listOf(root, ['diff-index', ...where, '-z', '--name-only', '--relative', '--no-renames', commit, '--']);
}

export const untrackedPaths = (root: string) => listOf(root, ['ls-files', '-z', '--others', '--exclude-standard']);

/** The paths that may differ from a commit. It is quick, as it goes by Git's stat cache. */
export async function suspectPaths(root: string, commit: string | null): Promise<string[]> {
  if (commit === null) return unignoredPaths(root);
  return (await Promise.all([changedPaths(root, commit), untrackedPaths(root)])).flat();
}

/** What the index has for each path that differs from a commit. Undefined for a deletion. */
export async function stagedChanges(root: string, commit: string | null): Promise<Map<string, Stored | undefined>> {
  if (commit === null) return indexOf(root);
  const [paths, index] = await Promise.all([changedPaths(root, commit, true), indexOf(root)]);
  return new Map(paths.map((path) => [path, index.get(path)]));
}

/** Checks a commit out into a folder, or only some of its paths, through an index of its own. */
export async function copyOfCommit(
  top: string,
  commit: string,
  folder: string,
  { index = `${folder}.index`, paths }: { index?: string; paths?: string[] } = {},
): Promise<void> {
  const env = { GIT_INDEX_FILE: index };
  const plain = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false'];
  await runGit(top, [...plain, 'read-tree', commit], { env });
  const everyCore = ['-c', 'checkout.workers=0'];
  const args = ['checkout-index', '--force', `--prefix=${folder}/`, ...(paths ? ['-z', '--stdin'] : ['--all'])];
  const input = paths?.map((path) => `${path}\0`).join('');
  await runGit(top, [...plain, ...everyCore, ...args], { env, input });
}

/** The settings that decide which bytes a checkout makes of a blob. */
export function conversionSettings(top: string): Promise<string> {
  const keys = '^(core\\.(autocrlf|eol|symlinks|attributesfile)|filter\\..*)$';
  return runGit(top, ['config', '--get-regexp', keys], { accept: [1] });
}

/** Which of the files that are tracked or not ignored, or else of a commit's, have a line that matches. */
export async function pathsMatching(root: string, commit: string | undefined, pattern: string): Promise<string[]> {
  const plain = ['--no-color', '--no-full-name', '--no-recurse-submodules'];
  const args = ['grep', '-z', '-l', '-I', '-E', ...plain, '-e', pattern, commit ?? '--untracked', '--'];
  return (await listOf(root, args, { accept: [1] })).map((path) => path.slice(commit ? commit.length + 1 : 0));
}

/** Writes all that is staged into a folder. */
export async function copyOfIndex(top: string, folder: string): Promise<void> {
  await runGit(top, ['checkout-index', '--all', '--force', `--prefix=${folder}/`]);
}

/** What the project has there and ignores. A folder stands for all that is in it, and ends with a slash. */
export async function ignoredPaths(root: string): Promise<string[]> {
  const paths = await listOf(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return paths.filter((path) => !path.startsWith('.witness/'));
}

/** The ids that these files would get from `git add`, after clean filters and the conversion of line endings. */
export async function idsAfterFilters(root: string, paths: string[]): Promise<Map<string, string | undefined>> {
  if (paths.length === 0) return new Map();
  const input = paths.map((path) => `${quotedPath(join(root, path))}\n`).join('');
  const ids = (await runGit(root, ['hash-object', '--stdin-paths'], { input })).split('\n');
  return new Map(paths.map((path, index) => [path, ids[index]]));
}

/** As Git writes a path in a patch, and reads one from a line. */
export function quotedPath(path: string): string {
  const escaped = path.replace(/[^ !#-[\]-~]/gu, (character) =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join(''),
  );
  return escaped === path ? path : `"${escaped}"`;
}
