import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { type SizeLimit, tooLarge } from '../base/limits.js';
import { memoized, once } from '../base/memo.js';
import type { Backend, ParentBlobs } from './backend.js';
import { type Location, locate } from './location.js';
import { type Commit, type FileChange, parseCommit, parseTree, type TreeEntry } from './objects.js';

interface Listing {
  files: [path: string, blob: string][];
  folders: Listing[];
}

export const notInClone = (object: string) =>
  new WitnessError('git', `this clone lacks the object ${object}. Run \`git fetch\`, or \`git fsck\` if it stays.`);

/** A repository as seen from `root`, which may be a folder inside it. No process starts until one is needed. */
export class Repository {
  readonly root: string;
  readonly location: Location;
  /** The folders from the top to the root. */
  readonly prefix: string[];
  readonly #submodules = new Map<string, Repository | undefined>();
  readonly #fetched = new Set<string | undefined>();
  readonly #cleanups: (() => unknown)[] = [];
  #backend: Promise<Backend> | undefined;
  #isClosed = false;

  static at(root: string): Repository | undefined {
    const location = locate(root);
    return location && new Repository(root, location);
  }

  private constructor(root: string, location: Location) {
    this.root = root;
    this.location = location;
    this.prefix = relative(location.top, root).split(sep).filter(Boolean);
  }

  /** The commits at which a shallow clone's history is cut off. */
  readonly boundary = once(() => {
    return new Set(ifExists(() => readFileSync(join(this.location.commonDir, 'shallow'), 'utf8'))?.match(/\w+/g));
  });

  readonly head = once(() => this.resolve('HEAD'));
  readonly index = once(async () => (await this.backend()).index());
  readonly commit = memoized(4096, async (oid): Promise<Commit> => parseCommit(oid, await this.object(oid)));
  readonly #treeBytes = memoized(4096, (oid) => this.object(oid));
  /** Fewer of these, which take several times the room. */
  readonly tree = memoized(256, async (oid) => parseTree(oid, await this.#treeBytes(oid)));

  backend(): Promise<Backend> {
    const embedded = async () => {
      const prefix = this.prefix.map((name) => `${name}/`).join('');
      return (await import('./embedded.js')).embeddedBackend(this.location, prefix, this.boundary());
    };
    this.#backend ??= import('./program.js').then(async ({ programBackend }) => {
      const backend = (await programBackend(this.root)) ?? (await embedded());
      // Work that goes on beside a failure may get here late, and its process would keep ours from ending.
      if (this.#isClosed) backend.close();
      return backend;
    });
    return this.#backend;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const submodule of this.#submodules.values()) await submodule?.close();
    this.restart();
    for (const cleanup of this.#cleanups.splice(0)) await cleanup();
  }

  /** Later questions go to a new process, which has today's environment. `cleanup` runs when all of them end. */
  restart(cleanup?: () => void): void {
    const backend = this.#backend;
    this.#cleanups.push(async () => (await backend?.catch(() => undefined))?.close(), ...(cleanup ? [cleanup] : []));
    if (!this.#isClosed) this.#backend = undefined;
  }

  async resolve(revision: string): Promise<string | undefined> {
    return (await this.backend()).resolve(revision);
  }

  /** For a revision that a person has typed. Of several meanings Git takes the first, so a tag would shadow a branch. */
  async resolveTyped(revision: string): Promise<string | undefined> {
    const backend = await this.backend();
    const ends = revision.split(/\.{2,3}/).map((end) => end || 'HEAD');
    if (ends.length === 2 && (await Promise.all(ends.map((end) => backend.resolve(end)))).every(Boolean))
      throw new WitnessError('usage', `"${revision}" is a range. Name one commit, such as ${ends[1]}`);
    const [name = ''] = revision.split(/[~^:\0]|@\{/, 1);
    if (/^(?:|HEAD|refs\/.*|[0-9a-f]{40,})$/.test(name)) return backend.resolve(revision);
    // The places in which Git looks, from gitrevisions(7).
    const places = [name, `tags/${name}`, `heads/${name}`, `remotes/${name}`, `remotes/${name}/HEAD`];
    const [oid, refs, ids] = await Promise.all([
      backend.resolve(revision),
      backend.refsAmong(places.map((place) => `refs/${place}`)),
      /^[0-9a-f]{4,}$/i.test(name) ? backend.idsStartingWith(name.toLowerCase()) : [],
    ]);
    const meanings = [...refs, ...ids];
    const commits = meanings.length > 1 ? await Promise.all(meanings.map((one) => backend.resolve(one))) : [];
    if (new Set(commits.filter(Boolean)).size < 2) return oid;
    const choices = meanings.filter((_, index) => commits[index]).map((one) => one + revision.slice(name.length));
    throw new WitnessError('usage', `"${name}" is ambiguous: it names different commits. Pass ${choices.join(' or ')}`);
  }

  async requireCommit(revision: string): Promise<string> {
    const oid = await this.resolveTyped(revision);
    if (oid) return oid;
    const remedy = this.boundary().size > 0 ? ' This is a shallow clone: run `git fetch --unshallow`.' : '';
    throw new WitnessError('not-found', `"${revision}" is not a commit in this repository.${remedy}`);
  }

  /** Whether `revision` is the commit `oid` or comes after it, as far as this clone shows. */
  async holds(revision: string, oid: string): Promise<boolean> {
    const tip = await this.resolve(revision);
    if (!tip) return false;
    // A shallow commit hides its parents from Git.
    if ((await this.commit(tip)).parents.includes(oid)) return true;
    const whole = await this.resolve(oid);
    return whole?.startsWith(oid) === true && (await (await this.backend()).mergeBase(tip, whole)) === whole;
  }

  async object(oid: string, limit?: SizeLimit, name = oid): Promise<Buffer> {
    const bytes = await (await this.backend()).object(oid, limit?.bytes ?? Infinity);
    if (bytes instanceof Buffer) return bytes;
    if (bytes && limit) throw tooLarge(name, limit);
    throw notInClone(oid);
  }

  /** The submodule that is checked out at `path`, if one is. */
  submodule(path: string): Repository | undefined {
    if (!this.#submodules.has(path)) {
      const found = Repository.at(join(this.root, path));
      this.#submodules.set(path, found?.location.top === found?.root ? found : undefined);
    }
    return this.#submodules.get(path);
  }

  /** Goes down `names` through folders. It stops at anything else, and says how many names it has used. */
  async descend(commit: string, names: string[]): Promise<{ entry: TreeEntry | undefined; depth: number }> {
    let entry: TreeEntry | undefined = { kind: 'folder', oid: (await this.commit(commit)).tree };
    let depth = -this.prefix.length;
    for (const name of [...this.prefix, ...names]) {
      if (entry?.kind !== 'folder') break;
      entry = (await this.tree(entry.oid)).get(name);
      depth++;
    }
    return { entry: depth < 0 ? undefined : entry, depth };
  }

  /** The blob of the regular file at `path`. */
  async blobAt(commit: string, path: string): Promise<string | undefined> {
    const names = path.split('/');
    const { entry, depth } = await this.descend(commit, names);
    return depth === names.length && entry?.kind === 'file' ? entry.oid : undefined;
  }

  /** The blob of each regular file. */
  async filesOf(commit: string): Promise<Map<string, string>> {
    const { entry } = await this.descend(commit, []);
    const files = new Map<string, string>();
    const take = (listing: Listing) => {
      for (const [path, blob] of listing.files) files.set(path, blob);
      listing.folders.forEach(take);
    };
    if (entry?.kind === 'folder') take(await this.#listing(`${entry.oid} `));
    return files;
  }

  /** Keyed by a tree's id and its path. Releases share most of their folders. */
  readonly #listing = memoized(16_384, async (key): Promise<Listing> => {
    const [oid, folder] = [key.slice(0, key.indexOf(' ')), key.slice(key.indexOf(' ') + 1)];
    const [files, folders] = [[] as Listing['files'], [] as Promise<Listing>[]];
    for (const [name, entry] of parseTree(oid, await this.object(oid))) {
      if (entry.kind === 'file') files.push([folder + name, entry.oid]);
      else if (entry.kind === 'folder') folders.push(this.#listing(`${entry.oid} ${folder}${name}/`));
    }
    return { files, folders: await Promise.all(folders) };
  });

  /** Whether Git fetches the objects that it lacks, and so should be told of many at once. */
  readonly isPartial = once(() => {
    const config = ifExists(() => readFileSync(join(this.location.commonDir, 'config'), 'utf8'));
    return /^\s*(?:promisor|partialclone)\b/im.test(config ?? '');
  });

  /** In a partial clone, has Git fetch these blobs in one go. It would otherwise fetch each by itself. */
  async prefetch(blobs: (string | undefined)[]): Promise<void> {
    const wanted = this.isPartial() ? blobs.filter((blob) => blob !== undefined && !this.#fetched.has(blob)) : [];
    for (const blob of wanted) this.#fetched.add(blob);
    if (wanted.length > 0) await (await this.backend()).prefetch?.(wanted as string[]);
  }

  /** The regular files that differ. Without a parent, all of the commit's files. */
  async changedFiles(parent: string | undefined, commit: string): Promise<FileChange[]> {
    const rootOf = async (oid?: string) => (oid === undefined ? undefined : (await this.descend(oid, [])).entry);
    return this.#differences('', await rootOf(parent), await rootOf(commit));
  }

  /** For each pair in turn, which of `paths` differ. One that ends in a slash is a folder. Results come in runs. */
  async *compare(pairs: [commit: string, parent: string][], paths: string[]): AsyncGenerator<ParentBlobs[], void> {
    const backend = await this.backend();
    if (backend.compare) return yield* backend.compare(pairs, paths);
    for (const [commit, parent] of pairs) {
      const differing = new Map<string, string | undefined>();
      for (const path of paths) {
        const idAt = async (oid: string) =>
          path.endsWith('/')
            ? (await this.descend(oid, path.split('/').slice(0, -1))).entry?.oid
            : this.blobAt(oid, path);
        const before = await idAt(parent);
        if (before !== (await idAt(commit))) differing.set(path, path.endsWith('/') ? undefined : before);
      }
      yield [differing];
    }
  }

  async #differences(path: string, before: TreeEntry | undefined, after: TreeEntry | undefined): Promise<FileChange[]> {
    const isSame = (a?: TreeEntry, b?: TreeEntry) => a?.oid === b?.oid && a?.kind === b?.kind;
    if (isSame(before, after)) return [];
    const blob = (entry?: TreeEntry) => (entry?.kind === 'file' ? entry.oid : undefined);
    const own = blob(before) === blob(after) ? [] : [{ path, before: blob(before), after: blob(after) }];
    if (before?.kind !== 'folder' && after?.kind !== 'folder') return own;
    const children = async (entry?: TreeEntry) =>
      entry?.kind === 'folder' ? this.tree(entry.oid) : new Map<string, TreeEntry>();
    const [old, now] = await Promise.all([children(before), children(after)]);
    const names = [...new Set([...old.keys(), ...now.keys()])].filter((name) => !isSame(old.get(name), now.get(name)));
    const below = await Promise.all(
      names.map((name) => this.#differences(path ? `${path}/${name}` : name, old.get(name), now.get(name))),
    );
    return [...own, ...below.flat()];
  }
}
