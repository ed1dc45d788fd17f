// Hashes the working tree. It walks the folders itself, since Git can list files only under today's ignore rules, and
// trusts a stat cache and index flags that a run can set.
import { existsSync, readdirSync } from 'node:fs';
import { sha256 } from '../../ledger/canonical.js';
import { ifExists } from '../../ledger/errors.js';
import { once } from '../base/memo.js';
import { headOf, indexOf, type Settings, type Stored, SUBMODULE, settingsOf } from '../git/checkout.js';
import { locate } from '../git/location.js';
import { Repository } from '../git/repository.js';
import { type FileState, stateOf } from './hashing.js';
import { IgnoreRules, type IgnoreSources } from './ignore-rules.js';

export interface Survey {
  head: string | null;
  branch: string | null;
  settings: Settings;
  files: Map<string, FileState>;
  /** Tracked, and left out by a sparse checkout. */
  sparse: Set<string>;
  /** The files and whole folders that were passed over. A folder ends with a slash. */
  ignored: string[];
  sources: IgnoreSources;
}

/** What an earlier survey found. Its files are looked for whatever hides them now, and so is what it did not ignore. */
export type Earlier = Pick<Survey, 'files' | 'sources'>;

/**
 * With `enters`, a repository that is no submodule is walked as a folder. That is the default for one that has come
 * since an earlier survey, or `git init` would hide what is in it.
 */
export async function survey(repository: Repository, earlier?: Earlier, enters = !!earlier): Promise<Survey> {
  const { root, location } = repository;
  const [index, settings, position] = await Promise.all([indexOf(root), settingsOf(root), headOf(root)]);
  const { rules, sources } = IgnoreRules.open(location, settings, earlier?.sources);
  const isNested = (folder: string) => {
    const inner = existsSync(`${folder}/.git`) ? locate(folder) : undefined;
    // One of our own worktrees that stands here is a second copy of every file, and no change.
    return inner?.top === folder && (!enters || (!earlier && inner.commonDir === location.commonDir));
  };
  const walk = new Walk(root, settings, index, isNested, earlier?.files);
  const atRoot = repository.prefix.reduce((outer, name) => outer.enter(`${name}/`), rules);
  walk.folder('', () => atRoot);
  for (const path of walk.nested) {
    const state = await submoduleState(`${root}/${path}`, index.get(path));
    if (state) walk.files.set(path, state);
  }
  const sparse = new Set<string>();
  for (const [path, entry] of index) if (entry.sparse && !walk.files.has(path)) sparse.add(path);
  return { ...position, settings, files: walk.files, sparse, ignored: walk.ignored, sources };
}

/** Its hash covers its commit and its files, so that an edit inside it shows. */
export async function submoduleState(folder: string, tracked?: Stored): Promise<FileState | undefined> {
  const repository = Repository.at(folder);
  if (repository?.location.top !== folder)
    return tracked && { mode: SUBMODULE, blob: tracked.blob, sha256: sha256(tracked.blob) };
  const { head, files } = await survey(repository);
  const listing = [...files].map(([path, state]) => `${state.mode} ${state.sha256} ${path}\0`);
  return { mode: SUBMODULE, blob: head ?? '', sha256: sha256([head, ...listing.sort()].join('')) };
}

class Walk {
  readonly files = new Map<string, FileState>();
  readonly ignored: string[] = [];
  /** The folders of submodules and of other repositories. */
  readonly nested: string[] = [];
  readonly #root: string;
  readonly #settings: Settings;
  readonly #index: Map<string, Stored>;
  readonly #earlier: Map<string, FileState>;
  readonly #isNested: (folder: string) => boolean;
  /** The folders that hold a tracked or an earlier file. */
  readonly #needed = new Set<string>();

  constructor(
    root: string,
    settings: Settings,
    index: Map<string, Stored>,
    isNested: (folder: string) => boolean,
    earlier?: Map<string, FileState>,
  ) {
    this.#root = root;
    this.#settings = settings;
    this.#index = index;
    this.#earlier = earlier ?? new Map();
    this.#isNested = isNested;
    for (const path of [...index.keys(), ...this.#earlier.keys()]) {
      for (
        let end = path.lastIndexOf('/');
        end > 0 && !this.#needed.has(path.slice(0, end));
        end = path.lastIndexOf('/', end - 1)
      ) {
        this.#needed.add(path.slice(0, end));
      }
    }
  }

  /** Without rules, the folder is an ignored one. Most hold only tracked files, and their rules are never asked for. */
  folder(prefix: string, rules: () => IgnoreRules | undefined): void {
    const absolute = `${this.#root}/${prefix}`;
    const entries = ifExists(() => readdirSync(absolute, { withFileTypes: true }));
    // Raises the error for a name that cannot be spelt.
    if (!entries) stateOf(absolute, this.#settings.hash);
    for (const entry of entries ?? []) {
      if (entry.name === '.git') continue;
      // Asking for them records this file among the sources.
      if (/^\.gitignore$/i.test(entry.name)) rules();
      const isFolder = entry.isDirectory();
      const name = this.#settings.precomposeUnicode ? entry.name.normalize() : entry.name;
      const path = prefix + name;
      const known = this.#earlier.get(path);
      const listed = known ?? this.#index.get(path);
      if (isFolder) {
        const isOpen = once(() => rules()?.ignores(`${name}/`) === false);
        const inner = once(() => (isOpen() ? rules()?.enter(`${name}/`) : undefined));
        const isNeeded = this.#needed.has(path);
        const isRepository = !isNeeded && isOpen() && this.#isNested(absolute + name);
        if (listed?.mode === SUBMODULE || isRepository) this.nested.push(path);
        else if (isNeeded || isOpen()) this.folder(`${path}/`, inner);
        else this.ignored.push(`${path}/`);
      } else if (!listed && rules()?.ignores(name) !== false) {
        this.ignored.push(path);
      } else if (entry.isFile() || entry.isSymbolicLink()) {
        const state = stateOf(absolute + name, this.#settings.hash, known, entry.isSymbolicLink());
        if (state) this.files.set(path, state);
      }
    }
  }
}
