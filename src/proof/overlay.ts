// Files that are laid over a commit in a scratch copy, and where they come from.
import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import { SOURCE_LIMIT } from '../base/limits.js';
import {
  EXECUTABLE,
  filesOf,
  type Mode,
  REGULAR,
  type Stored,
  SUBMODULE,
  SYMLINK,
  suspectPaths,
} from '../git/checkout.js';
import type { Repository } from '../git/repository.js';

export interface Content {
  /** For a symlink, where it leads. */
  bytes: Buffer;
  /** By default a regular file. */
  mode?: Mode;
}

/** By their paths from the root. Null takes a file away. */
export type Overlay = Map<string, Content | null>;

export function contentOnDisk(path: string): Content | null {
  const stats = ifExists(() => lstatSync(path));
  if (stats?.isSymbolicLink()) return { bytes: readlinkSync(path, 'buffer'), mode: SYMLINK };
  return stats?.isFile() ? { bytes: readFileSync(path), mode: stats.mode & 0o100 ? EXECUTABLE : REGULAR } : null;
}

export async function contentOf(repository: Repository, path: string, stored?: Stored): Promise<Content | null> {
  if (!stored || stored.mode === SUBMODULE) return null;
  return { bytes: await repository.object(stored.blob, SOURCE_LIMIT, path), mode: stored.mode };
}

/** These files as a commit has them. Without a commit, none is there. */
export async function filesFrom(repository: Repository, commit: string | undefined, paths: string[]): Promise<Overlay> {
  if (paths.length === 0) return new Map();
  // Many paths would not fit on a command line.
  const stored = await filesOf(repository.root, commit ?? null, paths.length > 100 ? [] : paths);
  const files: Overlay = new Map();
  for (const path of paths) files.set(path, await contentOf(repository, path, stored.get(path)));
  return files;
}

/** What makes the working tree out of HEAD. It may have files that are the same in both. */
export async function uncommittedFiles(repository: Repository): Promise<Overlay> {
  const paths = await suspectPaths(repository.root, (await repository.head()) ?? null);
  const files: Overlay = new Map();
  for (const path of paths.filter((one) => !/(?:^|\/)node_modules(?:\/|$)|\/$/.test(one))) {
    const content = contentOnDisk(join(repository.root, path));
    if (content || !(await repository.index()).get(path)?.sparse) files.set(path, content);
  }
  return files;
}
