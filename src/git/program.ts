import { createWriteStream } from 'node:fs';
import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Ancestor, Backend, IndexEntry, ParentBlobs } from './backend.js';
import { CatFile } from './cat-file.js';
import type { FileChange } from './objects.js';
import { type GitCall, NoGitProgram, runGit, startGit, streamGit } from './process.js';
import { rawDiffs } from './raw-diffs.js';

/** Git tests every tree entry against every pathspec, so with more than these it is quicker to filter ourselves. */
const FEW_PATHS = 8;
/** Shared by most commits of a history. */
const NO_DIFFERENCE: ParentBlobs = new Map();

/** The backend that uses the `git` program, through plumbing commands, whose output no user setting changes. */
export async function programBackend(root: string): Promise<Backend | undefined> {
  const catFile = new CatFile(root);
  try {
    // No object has the empty name. That Git says so shows that it is installed, and will work in this repository.
    await catFile.read('', 0);
    return new Program(root, catFile);
  } catch (error) {
    if (error instanceof NoGitProgram) return undefined;
    throw error;
  }
}

class Program implements Backend {
  readonly #root: string;
  readonly #catFile: CatFile;

  constructor(root: string, catFile: CatFile) {
    this.#root = root;
    this.#catFile = catFile;
  }

  async resolve(revision: string): Promise<string | undefined> {
    if (revision.includes('\0') || revision.startsWith('^')) return undefined;
    const found = await this.#line(
      ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`],
      [1, 128],
    );
    // Git prints both ends of a range before it fails.
    return found?.includes('\n') ? undefined : found;
  }

  async refsAmong(names: string[]): Promise<string[]> {
    // A pattern also matches the refs below it.
    const found = (await this.#line(['for-each-ref', '--format=%(refname)', ...names]))?.split('\n');
    return names.filter((name) => found?.includes(name));
  }

  async idsStartingWith(digits: string): Promise<string[]> {
    return (await this.#line(['rev-parse', `--disambiguate=${digits}`]))?.split('\n') ?? [];
  }

  async branch(): Promise<string | undefined> {
    return (await this.#line(['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '');
  }

  originUrl(): Promise<string | undefined> {
    return this.#line(['config', '--get', 'remote.origin.url']);
  }

  object(oid: string, limit: number): Promise<Buffer | 'too-large' | undefined> {
    return this.#catFile.read(oid, limit);
  }

  saveBlob(oid: string, path: string): Promise<void> {
    return pipeline(streamGit(this.#root, ['cat-file', 'blob', oid]), createWriteStream(path));
  }

  async index(): Promise<Map<string, IndexEntry>> {
    const index = new Map<string, IndexEntry>();
    for (const record of await this.#list(['ls-files', '-z', '-t', '--stage'])) {
      const tab = record.indexOf('\t');
      const [tag, , oid, stage] = record.slice(0, tab).split(' ');
      const entry = index.get(record.slice(tab + 1)) ?? {};
      index.set(record.slice(tab + 1), entry);
      if (tag === 'S') entry.sparseOid = oid;
      if (stage !== '0') entry.conflict = Object.assign(entry.conflict ?? [], { [Number(stage) - 1]: oid });
    }
    return index;
  }

  async ignored(paths: string[]): Promise<Set<string>> {
    const check = async (some: string[]) => {
      // The `./` keeps a leading colon from being read as pathspec magic.
      const input = some.map((path) => `./${path}\0`).join('');
      return (await this.#list(['check-ignore', '--no-index', '-z', '--stdin'], { input, accept: [1] })).map((path) =>
        path.slice(2),
      );
    };
    // One path behind a symlink makes Git refuse them all. Such a path is ignored if the link is.
    const alone = async (path: string): Promise<boolean> =>
      path !== '.' &&
      check([path]).then(
        ({ length }) => length > 0,
        () => alone(posix.dirname(path)),
      );
    const separately = async () => {
      const ignored: string[] = [];
      for (const path of paths) if (await alone(path)) ignored.push(path);
      return ignored;
    };
    return new Set(await check(paths).catch(separately));
  }

  async touchedPaths(): Promise<string[]> {
    const lists = await Promise.all([
      this.#list(['diff-index', '-z', '--name-only', '--relative', '--no-renames', 'HEAD', '--']),
      this.#list(['ls-files', '-z', '--others', '--exclude-standard']),
    ]);
    return [...new Set(lists.flat())];
  }

  async ancestry(tips: string[]): Promise<Ancestor[]> {
    const lines = (
      await runGit(this.#root, ['rev-list', '--date-order', '--parents', '--stdin'], { input: `${tips.join('\n')}\n` })
    )
      .trimEnd()
      .split('\n');
    return lines.map((line) => {
      const oids = line.split(' ');
      return { oid: oids[0] ?? '', parents: oids.slice(1) };
    });
  }

  mergeBase(a: string, b: string): Promise<string | undefined> {
    return this.#line(['merge-base', a, b]);
  }

  async *compare(pairs: [string, string][], paths: string[]): AsyncGenerator<ParentBlobs[], void> {
    const wanted = new Set(paths);
    const folders = paths.filter((path) => path.endsWith('/'));
    const differing = (files: FileChange[]): ParentBlobs => {
      let blobs: Map<string, string | undefined> | undefined;
      for (const { path, before } of files) {
        if (wanted.has(path)) blobs = (blobs ?? new Map()).set(path, before);
        for (const folder of folders) if (path.startsWith(folder)) blobs = (blobs ?? new Map()).set(folder, undefined);
      }
      return blobs ?? NO_DIFFERENCE;
    };
    for await (const run of rawDiffs(this.#root, pairs, { paths: paths.length <= FEW_PATHS ? paths : [] }))
      yield run.map(differing);
  }

  /** `pack-objects` fetches all that it lacks at once, from whichever remote has promised it. The pack is thrown away. */
  async prefetch(oids: string[]): Promise<void> {
    const args = ['pack-objects', '--stdout', '--quiet', '--window=0', '--compression=0'];
    const { child, ended } = startGit(this.#root, args, { input: `${oids.join('\n')}\n` });
    child.stdout.resume();
    // An object that cannot be had is reported when it is read.
    await ended.catch(() => {});
  }

  close(): void {
    this.#catFile.close();
  }

  async #line(args: string[], accept = [1]): Promise<string | undefined> {
    return (await runGit(this.#root, args, { accept })).trim() || undefined;
  }

  async #list(args: string[], call?: GitCall): Promise<string[]> {
    return (await runGit(this.#root, args, call)).split('\0').slice(0, -1);
  }
}
