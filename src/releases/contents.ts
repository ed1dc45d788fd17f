// All that a target holds: its files, those behind its links and those in its archives, and what could not be opened.
import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, ifExists } from '../../ledger/errors.js';
import { MAX_ARCHIVE_DEPTH, MAX_ARCHIVE_ENTRIES, SOURCE_LIMIT } from '../base/limits.js';
import { roleOf } from '../source/role.js';
import { isArchive, type Spent, Unpacker } from '../workspace/archive.js';
import { ifValid } from '../workspace/committed.js';
import { commitFiles, type FileSet, listedFiles } from '../workspace/file-set.js';
import { readFile } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Target } from './targets.js';

const OTHER_ARCHIVE = /\.(?:tar\.(?:xz|bz2|zst|lz\w*|Z)|t(?:xz|bz2?|zst)|7z|rar|deb|rpm|asar|conda)$/i;
const SQUEEZED = /\.(?:gz|br|xz|bz2|zst)$/;
/** Between an archive's path and a path in it, as in a jar's URL. */
const INSIDE = '!/';

export interface Contents extends FileSet {
  /** It grows as files are read. */
  unopened: Set<string>;
}

export class Opener {
  readonly #workspace: Workspace;
  readonly #unpacker: Unpacker;
  /** By the key of their content. Undefined for one that cannot be read. */
  readonly #archives = new Map<string, FileSet | undefined>();
  readonly #isPacked: (path: string) => boolean;
  #last: Promise<unknown> = Promise.resolve();

  /** Of an archive, only the `wanted` files are kept. */
  constructor(workspace: Workspace, wanted: (path: string) => boolean) {
    this.#workspace = workspace;
    this.#isPacked = (path) =>
      isArchive(path) ||
      OTHER_ARCHIVE.test(path) ||
      (SQUEEZED.test(path) && /\.\w+\.\w+$/.test(path) && wanted(path.replace(SQUEEZED, '')));
    this.#unpacker = workspace.closeLater(new Unpacker((path) => wanted(path) || this.#isPacked(path)));
  }

  /** One at a time, since they share a spool. */
  open(target: Target): Promise<Contents> {
    const opened = this.#last.then(() => this.#open(target));
    this.#last = opened.catch(() => {});
    return opened;
  }

  async #open({ name, commit, path = '', isFolder }: Target): Promise<Contents> {
    const [unopened, spent] = [new Set<string>(), { entries: 0, bytes: 0 }];
    const own = commit
      ? commitFiles(this.#workspace.requireRepository('a revision'), commit)
      : isFolder
        ? folderFiles(path, unopened)
        : await this.#unpacker.open(path, name, spent);
    const inner = new Map<string, FileSet>();
    await this.#unpack(own, '', { inner, unopened, spent });
    const files = inner.size > 0 ? await joined(own, inner) : own;
    const read = (file: string) =>
      files.read(file).catch((error) => {
        unopened.add(file);
        throw error;
      });
    return { ...files, read, unopened };
  }

  async #unpack(
    files: FileSet,
    prefix: string,
    found: { inner: Map<string, FileSet>; unopened: Set<string>; spent: Spent },
  ): Promise<void> {
    const listed = await files.list();
    for (const [path, key] of listed) {
      // What tests feed to a parser does not run, and is often broken on purpose.
      if (!this.#isPacked(path) || roleOf(path) === 'test') continue;
      // A server's compressed copy stands beside the file itself.
      if (SQUEEZED.test(path) && listed.has(path.replace(SQUEEZED, ''))) continue;
      if (!this.#archives.has(key) && isArchive(path) && prefix.split(INSIDE).length <= MAX_ARCHIVE_DEPTH) {
        const open = async () => this.#unpacker.open((await files.read(path)) ?? '', path, found.spent);
        this.#archives.set(key, await ifValid(open));
      }
      const archive = this.#archives.get(key);
      if (!archive) found.unopened.add(prefix + path);
      else await this.#unpack(archive, prefix + path + INSIDE, found);
      if (archive) found.inner.set(prefix + path + INSIDE, archive);
    }
  }
}

/** `inner` has archives by what goes before their paths. */
async function joined(own: FileSet, inner: Map<string, FileSet>): Promise<FileSet> {
  const [keys, homes] = [new Map(await own.list()), new Map<string, [FileSet, string]>()];
  for (const [prefix, archive] of inner)
    for (const [path, key] of await archive.list()) {
      keys.set(prefix + path, key);
      homes.set(prefix + path, [archive, path]);
    }
  return {
    list: async () => keys,
    keyOf: async (path) => keys.get(path),
    read: (path, [files, there] = homes.get(path) ?? [own, path]) => files.read(there),
    partsOf: (path, [files, there] = homes.get(path) ?? [own, path]) => files.partsOf?.(there),
    prefetch: async (wanted) => own.prefetch?.(wanted.filter((key) => !key.includes(' '))),
  };
}

/** What several links lead to is listed once, and under its own path if that is in the folder. */
function folderFiles(folder: string, unopened: Set<string>): FileSet {
  const [paths, seen, links] = [new Set<string>(), new Set<string>(), [] as string[]];
  let room = Infinity;
  const take = (path: string, real: string, entry: Dirent | Stats | undefined) => {
    if (entry?.isSymbolicLink()) links.push(path);
    else if (!seen.has(real) && room-- > 0) {
      seen.add(real);
      if (entry?.isFile()) paths.add(path);
      if (!entry?.isDirectory()) return;
      const read = () => readdirSync(real, { withFileTypes: true }).filter(({ name }) => name !== '.git');
      for (const one of readable(path, read) ?? []) take(join(path, one.name), join(real, one.name), one);
    }
  };
  function readable<T>(path: string, read: () => T): T | undefined {
    try {
      return ifExists(read);
    } catch (error) {
      if (!hasCode(error, 'ELOOP')) unopened.add(path || '.');
      return undefined;
    }
  }
  take('', realpathSync(folder), statSync(folder));
  room = MAX_ARCHIVE_ENTRIES;
  for (const link of links) {
    const real = readable(link, () => realpathSync(join(folder, link)));
    if (real) take(link, real, statSync(real));
    if (real && room < 0) unopened.add(link);
  }
  return listedFiles(
    () => [...paths],
    async (path) => (paths.has(path) ? readFile(join(folder, path), path, SOURCE_LIMIT) : undefined),
  );
}
