import { realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { hasCode, ifExists, messageOf, WitnessError } from '../../ledger/errors.js';
import { type SizeLimit, SOURCE_LIMIT } from '../base/limits.js';
import { normalizePath, pathInside } from '../base/paths.js';
import { short } from '../base/wording.js';
import type { TreeEntry } from '../git/objects.js';
import type { Repository } from '../git/repository.js';
import { entriesUnder } from './entries.js';
import { notAFile, readFile } from './files.js';

/** Linux follows no more than these. */
const MOST_LINKS = 40;

/** The files of the working tree or of a commit. Both follow symlinks and submodules, so that they agree. */
export interface Tree {
  /** Unset for the working tree. */
  readonly commit: string | undefined;
  /** Undefined where there is no file. Throws for a folder, a link that leaves the root, or a file past the limit. */
  read(path: string, limit?: SizeLimit): Promise<Buffer | undefined>;
  tracks(path: string): Promise<boolean>;
}

/** A tree that can also say what a folder holds. */
export interface ListedTree extends Tree {
  /** The paths in a folder, at any depth, each with its blob where that is known. */
  under(folder: string): Promise<Map<string, string | undefined>>;
}

function leavesRoot(path: string, link: string): WitnessError {
  const what = link === path ? 'a symlink' : `behind ${link}, a symlink`;
  return new WitnessError('invalid-input', `${path} is ${what} that leaves the repository. Name a file inside it.`);
}

function notCheckedOut(path: string, submodule: string): WitnessError {
  return new WitnessError(
    'git',
    `${path} is in the submodule ${submodule}, whose commit is not here. Run \`git submodule update --init\`.`,
  );
}

export class WorkingTree implements ListedTree {
  readonly commit = undefined;
  readonly #root: string;
  readonly #repository: Repository | undefined;

  /** `root` is a real path. */
  constructor(root: string, repository: Repository | undefined) {
    this.#root = root;
    this.#repository = repository;
  }

  async read(path: string, limit = SOURCE_LIMIT): Promise<Buffer | undefined> {
    const absolute = join(this.#root, path);
    const real = this.#real(absolute, path);
    if (real === undefined) return this.#notInCheckout(path, limit);
    if (real !== absolute && pathInside(this.#root, real) === undefined) throw leavesRoot(path, this.#exit(path));
    return readFile(real, path, limit);
  }

  async tracks(path: string): Promise<boolean> {
    if (!this.#repository) return false;
    if ((await this.#repository.index()).has(path)) return true;
    const head = await this.#repository.head();
    return head !== undefined && new CommitTree(this.#repository, head).tracks(path);
  }

  async under(folder: string): Promise<Map<string, undefined>> {
    return new Map(entriesUnder(join(this.#root, folder)).map(({ path }) => [path, undefined]));
  }

  /** The link at which the way to `path` leaves the root. */
  #exit(path: string): string {
    const folder = posix.dirname(path);
    const isInside = pathInside(this.#root, realpathSync.native(join(this.#root, folder))) !== undefined;
    return isInside || folder === '.' ? path : this.#exit(folder);
  }

  #real(absolute: string, path: string): string | undefined {
    try {
      return ifExists(() => realpathSync.native(absolute));
    } catch (error) {
      throw new WitnessError(
        hasCode(error, 'ELOOP') ? 'invalid-input' : 'io',
        `${path} cannot be read: ${messageOf(error)}`,
      );
    }
  }

  /** A file is not gone just because a sparse checkout or an empty submodule leaves it out. */
  async #notInCheckout(path: string, limit: SizeLimit): Promise<Buffer | undefined> {
    if (!this.#repository) return undefined;
    const index = await this.#repository.index();
    const { sparse, blob } = index.get(path) ?? {};
    if (sparse && blob) return this.#repository.object(blob, limit, path);
    const head = await this.#repository.head();
    for (let folder = posix.dirname(path); head && folder !== '.'; folder = posix.dirname(folder)) {
      if (!index.has(folder) || this.#repository.submodule(folder)) continue;
      if ((await this.#repository.descend(head, folder.split('/'))).entry?.kind === 'submodule')
        throw notCheckedOut(path, folder);
    }
    return undefined;
  }
}

export class CommitTree implements ListedTree {
  readonly commit: string;
  readonly #repository: Repository;

  constructor(repository: Repository, commit: string) {
    this.#repository = repository;
    this.commit = commit;
  }

  async read(path: string, limit = SOURCE_LIMIT): Promise<Buffer | undefined> {
    const found = await this.find(path);
    return found?.repository.object(found.blob, limit, `${path} in ${short(this.commit)}`);
  }

  async tracks(path: string): Promise<boolean> {
    const names = path.split('/');
    const { entry, depth } = await this.#repository.descend(this.commit, names);
    return entry !== undefined && (depth === names.length || entry.kind === 'submodule');
  }

  /** The blob that `path` leads to, and its real path in the repository that holds it. */
  async find(path: string): Promise<{ repository: Repository; blob: string; path: string } | undefined> {
    const found = await this.#follow(path);
    if (found && found.entry.kind !== 'file') throw notAFile(found.path);
    return found && { repository: found.repository, blob: found.entry.oid, path: found.path };
  }

  async under(folder: string): Promise<Map<string, string | undefined>> {
    const found = await this.#follow(folder);
    const paths = new Map<string, string | undefined>();
    if (found?.entry.kind !== 'folder') return paths;
    const visit = async (prefix: string, folder: string) => {
      for (const [name, { kind, oid }] of await found.repository.tree(folder)) {
        if (kind === 'folder') await visit(`${prefix}${name}/`, oid);
        else paths.set(prefix + name, kind === 'file' ? oid : undefined);
      }
    };
    await visit('', found.entry.oid);
    return paths;
  }

  async #follow(
    path: string,
    links = 0,
  ): Promise<{ repository: Repository; entry: TreeEntry; path: string } | undefined> {
    const repository = this.#repository;
    const names = path.split('/');
    const { entry, depth } = await repository.descend(this.commit, names);
    if (!entry) return undefined;
    const [reached, rest] = [names.slice(0, depth).join('/'), names.slice(depth).join('/')];
    if (entry.kind === 'file') return rest ? undefined : { repository, entry, path };
    if (entry.kind === 'symlink') {
      if (links >= MOST_LINKS)
        throw new WitnessError('invalid-input', `${path} cannot be read: its symlinks form a loop`);
      const link = (await repository.object(entry.oid)).toString();
      const target = link.startsWith('/') ? undefined : normalizePath(posix.join(reached, '..', link, rest));
      if (target === undefined) throw leavesRoot(path, reached);
      return this.#follow(target, links + 1);
    }
    if (!rest) return { repository, entry, path };
    const submodule = repository.submodule(reached);
    if (!(await submodule?.resolve(entry.oid)) || !submodule) throw notCheckedOut(path, reached);
    return new CommitTree(submodule, entry.oid).#follow(rest, links);
  }
}

/** For searches, which pass over a file that cannot be read where a check would stop. */
export async function readIfReadable(tree: Tree, path: string): Promise<Buffer | undefined> {
  try {
    return await tree.read(path);
  } catch (error) {
    if (error instanceof WitnessError) return undefined;
    throw error;
  }
}
