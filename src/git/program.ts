import { createWriteStream } from 'node:fs';
import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Backend, ParentBlobs } from './backend.js';
import { startCatFile } from './cat-file.js';
import { indexOf, suspectPaths } from './checkout.js';
import type { FileChange } from './objects.js';
import { answerOf, listOf, NoGitProgram, runGit, startGit, streamGit } from './process.js';
import { rawDiffs } from './raw-diffs.js';

/** Git tests every tree entry against every pathspec, so with more than these it is quicker to filter ourselves. */
const FEW_PATHS = 8;
/** Shared by most commits of a history. */
const NO_DIFFERENCE: ParentBlobs = new Map();

/** The backend that uses the `git` program, through plumbing commands, whose output no user setting changes. */
export async function programBackend(root: string): Promise<Backend | undefined> {
  const catFile = startCatFile(root);
  try {
    // No object has the empty name. That Git says so shows that it is installed, and will work in this repository.
    await catFile.read('', 0);
  } catch (error) {
    if (error instanceof NoGitProgram) return undefined;
    throw error;
  }
  const ask = (...args: string[]) => answerOf(root, args);
  return {
    object: (oid, limit) => catFile.read(oid, limit).then((found) => found && (found.bytes ?? 'too-large')),
    close: catFile.close,
    index: () => indexOf(root),
    touchedPaths: async () => [...new Set(await suspectPaths(root, 'HEAD'))],
    ignored: (paths) => ignoredAmong(root, paths),
    branch: async () => (await ask('symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, ''),
    originUrl: () => ask('config', '--get', 'remote.origin.url'),
    mergeBase: (a, b) => ask('merge-base', a, b),
    idsStartingWith: async (digits) => (await ask('rev-parse', `--disambiguate=${digits}`))?.split('\n') ?? [],
    saveBlob: (oid, path) => pipeline(streamGit(root, ['cat-file', 'blob', oid]), createWriteStream(path)),

    async resolve(revision) {
      // Other forms, such as `@{upstream}`, end cat-file where they mean nothing.
      if (/^[\w./-]+(?:[~^]\d*)*$/.test(revision)) return (await catFile.read(`${revision}^{commit}`, 0))?.oid;
      if (revision.includes('\0') || revision.startsWith('^')) return undefined;
      const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
      const found = await answerOf(root, args, [1, 128]);
      // Git prints both ends of a range before it fails.
      return found?.includes('\n') ? undefined : found;
    },

    async refsAmong(names) {
      // A pattern also matches the refs below it.
      const found = (await ask('for-each-ref', '--format=%(refname)', ...names))?.split('\n');
      return names.filter((name) => found?.includes(name));
    },

    async ancestry(tips) {
      const input = `${tips.join('\n')}\n`;
      const listed = (await runGit(root, ['rev-list', '--date-order', '--parents', '--stdin'], { input })).trimEnd();
      return listed.split('\n').map((line) => {
        const oids = line.split(' ');
        return { oid: oids[0] ?? '', parents: oids.slice(1) };
      });
    },

    async *compare(pairs, paths) {
      const wanted = new Set(paths);
      const folders = paths.filter((path) => path.endsWith('/'));
      const differing = (files: FileChange[]): ParentBlobs => {
        let blobs: Map<string, string | undefined> | undefined;
        for (const { path, before } of files) {
          if (wanted.has(path)) blobs = (blobs ?? new Map()).set(path, before);
          for (const folder of folders)
            if (path.startsWith(folder)) blobs = (blobs ?? new Map()).set(folder, undefined);
        }
        return blobs ?? NO_DIFFERENCE;
      };
      for await (const run of rawDiffs(root, pairs, { paths: paths.length <= FEW_PATHS ? paths : [] }))
        yield run.map(differing);
    },

    /** `pack-objects` fetches all that it lacks at once, from whichever remote has promised it. The pack is thrown away. */
    async prefetch(oids) {
      const args = ['pack-objects', '--stdout', '--quiet', '--window=0', '--compression=0'];
      const { child, ended } = startGit(root, args, { input: `${oids.join('\n')}\n` });
      child.stdout.resume();
      // An object that cannot be had is reported when it is read.
      await ended.catch(() => {});
    },
  };
}

async function ignoredAmong(root: string, paths: string[]): Promise<Set<string>> {
  try {
    // The `./` keeps a leading colon from being read as pathspec magic.
    const input = paths.map((path) => `./${path}\0`).join('');
    const listed = await listOf(root, ['check-ignore', '--no-index', '-z', '--stdin'], { input, accept: [1] });
    return new Set(listed.map((path) => path.slice(2)));
  } catch {
    // One path behind a symlink makes Git refuse them all. Such a path is ignored if the link is.
    const ignored = new Set<string>();
    for (const path of paths) {
      const alone = paths.length > 1 ? path : posix.dirname(path);
      if (alone !== '.' && (await ignoredAmong(root, [alone])).size > 0) ignored.add(path);
    }
    return ignored;
  }
}
