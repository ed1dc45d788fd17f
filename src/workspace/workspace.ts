import { existsSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { JsonDocument } from '../base/json/document.js';
import { DOCUMENT_LIMIT, MARKDOWN_LIMIT } from '../base/limits.js';
import { memoized, once } from '../base/memo.js';
import { pathInside } from '../base/paths.js';
import { shellWord } from '../base/wording.js';
import { CONFIG_FILE, type Config, DEFAULT_PATHS, parseConfig } from '../config/config.js';
import { isBare, locate, nearestFolder } from '../git/location.js';
import { Repository } from '../git/repository.js';
import { leftOutAt } from '../git/sparse.js';
import { type FileKind, kindOf, ownPathsOf } from './file-kinds.js';
import { readFile, realOf, refuseDanglingLink } from './files.js';
import { CommitTree, type ListedTree, type Tree, WorkingTree } from './tree.js';

const MARKS = [CONFIG_FILE, ...Object.values(DEFAULT_PATHS)];

/** Where to work. Relative paths start at `cwd`. */
export interface WorkspaceOptions {
  /** By default the process's. */
  cwd?: string;
  /** The folder that fixes' paths start from. By default the top of the repository around `cwd`. */
  root?: string;
  fixes?: string;
  /** Given without `history`, no history is used. */
  manifest?: string;
  history?: string;
  /** Where keys and CI settings are looked up. By default the process's environment. */
  env?: Record<string, string | undefined>;
}

/** One of our own files. */
export interface OwnFile {
  absolute: string;
  /** From the root; undefined for a file outside it. */
  path: string | undefined;
  /** What messages call it. */
  name: string;
  /** Named by the caller, not by the config or by default. */
  explicit: boolean;
}

export interface OwnFiles {
  fixes: OwnFile;
  manifest: OwnFile;
  history: OwnFile | undefined;
}

export class Workspace {
  readonly cwd: string;
  readonly root: string;
  readonly env: Record<string, string | undefined>;
  readonly repository: Repository | undefined;
  readonly tree: ListedTree;
  /** What the user should know besides the result. */
  readonly notes: string[] = [];
  readonly #options: WorkspaceOptions;
  readonly #cleanups: (() => unknown)[] = [];
  #config: Config | undefined;
  #holdsLock = false;

  /** Runs `work` and then ends every process and closes every file that it has used. */
  static async use<T>(options: WorkspaceOptions, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const workspace = new Workspace(options);
    try {
      return await work(workspace);
    } finally {
      for (const cleanup of workspace.#cleanups.reverse()) await cleanup();
      await workspace.repository?.close();
    }
  }

  /** For a call that writes: all of `work` runs under the lock. */
  static useLocked<T>(options: WorkspaceOptions, work: (workspace: Workspace) => Promise<T>): Promise<T> {
    return Workspace.use(options, (workspace) => workspace.locked(() => work(workspace)));
  }

  private constructor(options: WorkspaceOptions) {
    for (const key of ['cwd', 'root', 'fixes', 'manifest', 'history'] as const)
      if (typeof (options[key] ?? '') !== 'string') throw new WitnessError('usage', `the option ${key} must be a path`);
    this.#options = options;
    this.env = options.env ?? process.env;
    this.cwd = realFolder(resolve(options.cwd ?? '.'));
    this.root = options.root === undefined ? defaultRoot(this.cwd) : realFolder(resolve(this.cwd, options.root));
    this.repository = Repository.at(this.root);
    this.tree = new WorkingTree(this.root, this.repository);
    const overlooked = this.overlookedRoot();
    if (overlooked) this.note(overlooked);
  }

  /** What another thread needs in order to work in the same place. */
  place(): WorkspaceOptions {
    const { fixes, manifest, history } = this.#options;
    return { cwd: this.cwd, root: this.root, fixes, manifest, history };
  }

  /** What to say where the folder that was meant is probably not the root. */
  overlookedRoot(): string | undefined {
    const bare = !this.repository && nearestFolder(this.root, isBare);
    if (bare) return `${bare} is a bare repository, which has no working tree. Run it in a clone.`;
    const { root, fixes, manifest } = this.#options;
    if ((root ?? fixes ?? manifest) !== undefined) return undefined;
    // A config at the root may keep our other files in any folder.
    const marks = holds(this.root, [CONFIG_FILE]) ? [CONFIG_FILE] : MARKS;
    const folder = nearestFolder(this.cwd, (one) => one === this.root || holds(one, marks));
    if (!folder || folder === this.root) return undefined;
    const mark = marks.find((name) => holds(folder, [name]));
    return `${join(folder, mark ?? '')} is not read, since the root is ${this.root}. To use it, pass --root ${shellWord(folder)}`;
  }

  /** A list or a manifest that the caller names may be another folder's, and here all of its `paths` would look lost. */
  requireRootOf(paths: string[]): void {
    const named = [this.files().fixes, this.files().manifest].filter(({ explicit }) => explicit);
    const absent = named.length > 0 ? paths.filter((path) => !holds(this.root, [path])) : [];
    for (const { absolute, name } of absent.length > 0 ? named : []) {
      const home = nearestFolder(dirname(absolute), (folder) => folder === this.root || holds(folder, absent));
      if (!home || home === this.root) continue;
      const hint = `${name} names files that are in ${home}, and not in ${this.root}. Pass --root ${shellWord(home)}`;
      if (absent.length === paths.length && this.#options.root === undefined) throw new WitnessError('usage', hint);
      this.note(hint);
    }
  }

  readonly configDocument = once(() => {
    const file = this.fileAt(CONFIG_FILE);
    return this.document(file) ?? refuseDanglingLink(file.absolute, file.name);
  });
  config(): Config {
    this.#config ??= parseConfig(this.configDocument());
    return this.#config;
  }
  readonly files = once(() => this.filesUnder(this.config()));

  /** A folder that is deleted when the work ends. */
  readonly scratch = once(() => {
    const folder = mkdtempSync(join(tmpdir(), 'witness-'));
    this.#cleanups.unshift(() => rmSync(folder, { recursive: true, force: true }));
    return folder;
  });

  /** For what stays on this machine: locks and saved file contents. */
  get localState(): string {
    return this.repository ? join(this.repository.location.gitDir, 'witness') : join(this.root, '.witness-local');
  }

  readonly ownPaths = once(() => {
    const { fixes, manifest, history } = this.files();
    return ownPathsOf({ fixes: fixes.path, manifest: manifest.path, history: history?.path });
  });

  kindOf(path: string): FileKind {
    return kindOf(path, this.ownPaths());
  }

  note(text: string): void {
    if (!this.notes.includes(text)) this.notes.push(text);
  }

  closeLater<T extends { close(): unknown }>(resource: T): T {
    this.#cleanups.push(() => resource.close());
    return resource;
  }

  /** Every change to our files reads and writes them inside this. It may be entered again from inside. */
  async locked<T>(work: () => Promise<T>): Promise<T> {
    if (this.#holdsLock) return work();
    for (const flag of ['fixes', 'manifest', 'history'] as const) {
      const typed = this.#options[flag];
      if (typed !== undefined) (await import('./overwrite.js')).refuseOverwrite(this.fileNamed(typed).absolute, flag);
    }
    const { withLock } = await import('../../ledger/lock.js');
    return withLock(this.repository ? join(this.localState, 'lock') : `${this.localState}.lock`, () => {
      this.#holdsLock = true;
      return work().finally(() => {
        this.#holdsLock = false;
      });
    });
  }

  /** From here on this config holds, whatever has become of the file. */
  adopt(config: Config): void {
    this.#config = config;
  }

  requireRepository(purpose: string): Repository {
    if (this.repository) return this.repository;
    throw new WitnessError(
      'git',
      this.overlookedRoot() ??
        `${this.root} is not in a Git repository, which ${purpose} needs. Run it in one, or pass --root.`,
    );
  }

  /** The working tree, or the commit that `--at` names. */
  async treeAt(revision: string | undefined): Promise<Tree> {
    if (revision === undefined) return this.tree;
    const repository = this.requireRepository('--at');
    return new CommitTree(repository, await repository.requireCommit(revision));
  }

  fileAt(path: string): OwnFile {
    return { absolute: join(this.root, path), path, name: path, explicit: false };
  }

  /** A file that the caller names. */
  fileNamed(typed: string): OwnFile {
    const absolute = withRealFolder(resolve(this.cwd, typed));
    const path = pathInside(this.root, absolute);
    return { absolute, path, name: path ?? absolute, explicit: true };
  }

  filesUnder(config: Config): OwnFiles {
    const file = (kind: keyof Config['paths']) => {
      const typed = this.#options[kind];
      return typed === undefined ? this.fileAt(config.paths[kind]) : this.fileNamed(typed);
    };
    const noHistory = this.#options.manifest !== undefined && this.#options.history === undefined;
    const files = {
      fixes: file('fixes'),
      manifest: file('manifest'),
      history: noHistory ? undefined : file('history'),
    };
    if (new Set([files.fixes.absolute, files.manifest.absolute, files.history?.absolute]).size < 3) {
      throw new WitnessError('usage', 'the fix list, the manifest and the history must be three different files');
    }
    return files;
  }

  document(file: OwnFile): JsonDocument | undefined {
    const bytes = readFile(file.absolute, file.name, DOCUMENT_LIMIT) ?? this.leftOut(file);
    return bytes && new JsonDocument(file.name, bytes);
  }

  /** One of our files that a sparse checkout leaves out. It is not gone for that. */
  leftOut({ path }: OwnFile): Buffer | undefined {
    return path === undefined ? undefined : this.leftOutAt(path.replace(/\/[^/]*$/, '')).get(path);
  }

  readonly leftOutAt = memoized(Infinity, (path) =>
    this.repository ? leftOutAt(this.repository, path) : new Map<string, Buffer>(),
  );

  /** A review, a verdict or a log that the caller names. */
  input(typed: string): { name: string; bytes: Buffer } {
    const file = this.fileNamed(typed);
    this.requireIfExplicit(file);
    return { name: file.name, bytes: readFile(file.absolute, file.name, MARKDOWN_LIMIT) ?? Buffer.alloc(0) };
  }

  /** A file that the caller names must exist: going on without it would check less than was asked. */
  requireIfExplicit(...files: (OwnFile | undefined)[]): void {
    const absent = files.find((file) => file?.explicit && !existsSync(file.absolute));
    if (!absent) return;
    refuseDanglingLink(absent.absolute, absent.name);
    throw new WitnessError('not-found', `${absent.name} does not exist. Check the path.`);
  }
}

function realFolder(path: string): string {
  if (!ifExists(() => statSync(path))?.isDirectory()) throw new WitnessError('not-found', `${path} is not a folder`);
  return realpathSync.native(path);
}

export const withRealFolder = (path: string) => join(realOf(dirname(path)), basename(path));

/** Outside a repository, as in an unpacked release, our own files mark the root. */
function defaultRoot(cwd: string): string {
  return locate(cwd)?.top ?? nearestFolder(cwd, (folder) => holds(folder, MARKS)) ?? cwd;
}

/** Whether it has any of them. */
function holds(folder: string, paths: string[]): boolean {
  return paths.some((path) => existsSync(join(folder, path)));
}
