import fs from 'node:fs';
import { join } from 'node:path';
import git from 'isomorphic-git';
import { hasCode, ifExists, WitnessError } from '../../ledger/errors.js';
import { parentsFirst } from '../../ledger/order.js';
import type { Ancestor, Backend } from './backend.js';
import type { Location } from './location.js';
import { parseCommit } from './objects.js';

function refuseUnsupported(location: Location): void {
  const config = ifExists(() => fs.readFileSync(join(location.commonDir, 'config'), 'utf8')) ?? '';
  const unsupported = [
    location.commonDir !== location.gitDir && 'a linked worktree',
    fs.existsSync(join(location.commonDir, 'objects/info/alternates')) && 'a repository with alternates',
    /^\s*objectformat\s*=\s*sha256/im.test(config) && 'a SHA-256 repository',
    /^\s*refstorage\s*=\s*reftable/im.test(config) && 'a reftable repository',
  ].find(Boolean);
  if (!unsupported) return;
  throw new WitnessError('git', `${location.top} is ${unsupported}, which only the git program can read. Install Git.`);
}

/** The backend for machines without a `git` program. `prefix` leads from the top to the root, with its slash. */
export function embeddedBackend(location: Location, prefix: string, boundary: Set<string>): Backend {
  refuseUnsupported(location);
  // Without a shared cache, every read parses the pack indexes again.
  const repo = { fs, dir: location.top, gitdir: location.gitDir, cache: {} };
  const isIgnored = (path: string) => git.isIgnored({ ...repo, filepath: prefix + path });

  async function object(oid: string, limit: number): Promise<Buffer | 'too-large' | undefined> {
    const bytes = (await unlessAbsent(git.readObject({ ...repo, oid, format: 'content' })))?.object;
    if (!(bytes instanceof Uint8Array)) return undefined;
    return bytes.length > limit ? 'too-large' : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  async function commitNamed(name: string): Promise<string | undefined> {
    let oid = await unlessAbsent(git.resolveRef({ ...repo, ref: name }));
    if (!oid && /^[0-9a-f]{4,40}$/.test(name)) oid = await unlessAbsent(git.expandOid({ ...repo, oid: name }));
    return oid && (await unlessAbsent(git.readCommit({ ...repo, oid })))?.oid;
  }

  async function parentsOf(oid: string): Promise<string[]> {
    const bytes = boundary.has(oid) ? undefined : await object(oid, Infinity);
    return bytes instanceof Buffer ? parseCommit(oid, bytes).parents : [];
  }

  async function ancestry(tips: string[]): Promise<Ancestor[]> {
    const commits: { id: string; parents: string[] }[] = [];
    const reached = new Set(tips);
    for (const id of reached) {
      const parents = await parentsOf(id);
      commits.push({ id, parents });
      for (const parent of parents) reached.add(parent);
    }
    return parentsFirst(commits)
      .reverse()
      .map(({ id, parents }) => ({ oid: id, parents }));
  }

  async function trackedPaths(): Promise<string[]> {
    return (await git.listFiles(repo)).flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []));
  }

  return {
    object,
    ancestry,
    close() {},
    index: async () => new Map((await trackedPaths()).map((path) => [path, {}])),
    branch: async () => (await git.currentBranch(repo)) ?? undefined,
    originUrl: () => git.getConfig({ ...repo, path: 'remote.origin.url' }),
    saveBlob: async (oid, path) => fs.writeFileSync(path, (await git.readBlob({ ...repo, oid })).blob),

    /** Understands a ref or an id, followed by any number of `~n` and `^n`. */
    async resolve(revision) {
      const [, name, steps = ''] = /^([^~^]+)((?:[~^]\d*)*)$/.exec(revision) ?? [];
      let oid = name === undefined ? undefined : await commitNamed(name);
      for (const [, operator, digits] of steps.matchAll(/([~^])(\d*)/g)) {
        const count = digits ? Number(digits) : 1;
        if (operator === '~') for (let step = 0; oid && step < count; step++) oid = (await parentsOf(oid))[0];
        else if (oid && count > 0) oid = (await parentsOf(oid))[count - 1];
      }
      return oid;
    },

    async refsAmong(names) {
      const found = await Promise.all(names.map((ref) => unlessAbsent(git.expandRef({ ...repo, ref }))));
      return names.filter((name, index) => found[index] === name);
    },

    async idsStartingWith(digits) {
      try {
        const oid = await unlessAbsent(git.expandOid({ ...repo, oid: digits }));
        return oid ? [oid] : [];
      } catch (error) {
        if (error instanceof git.Errors.AmbiguousError) return error.data.matches;
        throw error;
      }
    },

    async ignored(paths) {
      const ignored = new Set<string>();
      for (const path of paths) if (await isIgnored(path)) ignored.add(path);
      return ignored;
    },

    async touchedPaths() {
      const paths = new Set(await trackedPaths());
      const folders = [''];
      for (const folder of folders) {
        for (const entry of fs.readdirSync(join(repo.dir, prefix, folder), { withFileTypes: true })) {
          const path = folder + entry.name + (entry.isDirectory() ? '/' : '');
          if (paths.has(path) || entry.name === '.git' || (await isIgnored(path))) continue;
          if (entry.isDirectory()) folders.push(path);
          else paths.add(path);
        }
      }
      return [...paths];
    },

    async mergeBase(a, b) {
      const ofA = new Set((await ancestry([a])).map(({ oid }) => oid));
      return (await ancestry([b])).find(({ oid }) => ofA.has(oid))?.oid;
    },
  };
}

async function unlessAbsent<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, 'NotFoundError', 'ObjectTypeError', 'InvalidRefNameError')) return undefined;
    throw error;
  }
}
