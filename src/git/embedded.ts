import fs from 'node:fs';
import { join } from 'node:path';
import git from 'isomorphic-git';
import { hasCode, ifExists, WitnessError } from '../../ledger/errors.js';
import { parentsFirst } from '../../ledger/order.js';
import type { Ancestor, Backend, IndexEntry } from './backend.js';
import type { Location } from './location.js';
import { parseCommit } from './objects.js';

/** The backend for machines without a `git` program. `prefix` leads from the top to the root, with its slash. */
export function embeddedBackend(location: Location, prefix: string, boundary: Set<string>): Backend {
  const config = ifExists(() => fs.readFileSync(join(location.commonDir, 'config'), 'utf8')) ?? '';
  const unsupported = [
    location.commonDir !== location.gitDir && 'a linked worktree',
    fs.existsSync(join(location.commonDir, 'objects/info/alternates')) && 'a repository with alternates',
    /^\s*objectformat\s*=\s*sha256/im.test(config) && 'a SHA-256 repository',
    /^\s*refstorage\s*=\s*reftable/im.test(config) && 'a reftable repository',
  ].find(Boolean);
  if (unsupported) {
    throw new WitnessError(
      'git',
      `${location.top} is ${unsupported}, which only the git program can read. Install Git.`,
    );
  }
  return new Embedded(location, prefix, boundary);
}

class Embedded implements Backend {
  /** Without a shared cache, every read parses the pack indexes again. */
  readonly #repo: { fs: typeof fs; dir: string; gitdir: string; cache: object };
  readonly #prefix: string;
  readonly #boundary: Set<string>;

  constructor({ top, gitDir }: Location, prefix: string, boundary: Set<string>) {
    this.#repo = { fs, dir: top, gitdir: gitDir, cache: {} };
    this.#prefix = prefix;
    this.#boundary = boundary;
  }

  /** Understands a ref or an id, followed by any number of `~n` and `^n`. */
  async resolve(revision: string): Promise<string | undefined> {
    const [, name, steps = ''] = /^([^~^]+)((?:[~^]\d*)*)$/.exec(revision) ?? [];
    let oid = name === undefined ? undefined : await this.#named(name);
    for (const [, operator, digits] of steps.matchAll(/([~^])(\d*)/g)) {
      const count = digits ? Number(digits) : 1;
      if (operator === '~') for (let step = 0; oid && step < count; step++) oid = (await this.#parents(oid))[0];
      else if (oid && count > 0) oid = (await this.#parents(oid))[count - 1];
    }
    return oid;
  }

  async refsAmong(names: string[]): Promise<string[]> {
    const found = await Promise.all(names.map((ref) => unlessAbsent(git.expandRef({ ...this.#repo, ref }))));
    return names.filter((name, index) => found[index] === name);
  }

  async idsStartingWith(digits: string): Promise<string[]> {
    try {
      const oid = await unlessAbsent(git.expandOid({ ...this.#repo, oid: digits }));
      return oid ? [oid] : [];
    } catch (error) {
      if (error instanceof git.Errors.AmbiguousError) return error.data.matches;
      throw error;
    }
  }

  async branch(): Promise<string | undefined> {
    return (await git.currentBranch(this.#repo)) ?? undefined;
  }

  originUrl(): Promise<string | undefined> {
    return git.getConfig({ ...this.#repo, path: 'remote.origin.url' });
  }

  async object(oid: string, limit: number): Promise<Buffer | 'too-large' | undefined> {
    const bytes = (await unlessAbsent(git.readObject({ ...this.#repo, oid, format: 'content' })))?.object;
    if (!(bytes instanceof Uint8Array)) return undefined;
    return bytes.length > limit ? 'too-large' : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  async saveBlob(oid: string, path: string): Promise<void> {
    fs.writeFileSync(path, (await git.readBlob({ ...this.#repo, oid })).blob);
  }

  async index(): Promise<Map<string, IndexEntry>> {
    const paths = (await git.listFiles(this.#repo)).filter((path) => path.startsWith(this.#prefix));
    return new Map(paths.map((path) => [path.slice(this.#prefix.length), {}]));
  }

  async ignored(paths: string[]): Promise<Set<string>> {
    const ignored = new Set<string>();
    for (const path of paths) if (await this.#isIgnored(path)) ignored.add(path);
    return ignored;
  }

  async touchedPaths(): Promise<string[]> {
    const paths = new Set((await this.index()).keys());
    const folders = [''];
    for (const folder of folders) {
      for (const entry of fs.readdirSync(join(this.#repo.dir, this.#prefix, folder), { withFileTypes: true })) {
        const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
        if (paths.has(path) || entry.name === '.git' || (await this.#isIgnored(path))) continue;
        if (entry.isDirectory()) folders.push(path);
        else paths.add(path);
      }
    }
    return [...paths];
  }

  async ancestry(tips: string[]): Promise<Ancestor[]> {
    const commits: { id: string; parents: string[] }[] = [];
    const reached = new Set(tips);
    for (const id of reached) {
      const parents = await this.#parents(id);
      commits.push({ id, parents });
      for (const parent of parents) reached.add(parent);
    }
    return parentsFirst(commits)
      .reverse()
      .map(({ id, parents }) => ({ oid: id, parents }));
  }

  async mergeBase(a: string, b: string): Promise<string | undefined> {
    const ofA = new Set((await this.ancestry([a])).map(({ oid }) => oid));
    return (await this.ancestry([b])).find(({ oid }) => ofA.has(oid))?.oid;
  }

  close(): void {}

  #isIgnored(path: string): Promise<boolean> {
    return git.isIgnored({ ...this.#repo, filepath: this.#prefix + path });
  }

  async #named(name: string): Promise<string | undefined> {
    let oid = await unlessAbsent(git.resolveRef({ ...this.#repo, ref: name }));
    if (!oid && /^[0-9a-f]{4,40}$/.test(name)) oid = await unlessAbsent(git.expandOid({ ...this.#repo, oid: name }));
    return oid && (await unlessAbsent(git.readCommit({ ...this.#repo, oid })))?.oid;
  }

  async #parents(oid: string): Promise<string[]> {
    const bytes = this.#boundary.has(oid) ? undefined : await this.object(oid, Infinity);
    return bytes instanceof Buffer ? parseCommit(oid, bytes).parents : [];
  }
}

async function unlessAbsent<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, 'NotFoundError', 'ObjectTypeError', 'InvalidRefNameError')) return undefined;
    throw error;
  }
}
