import { WitnessError } from '../../ledger/errors.js';
import { SOURCE_LIMIT } from '../base/limits.js';
import type { FileChange } from '../git/objects.js';
import type { Change } from '../git/renames.js';
import type { Repository } from '../git/repository.js';
import { ifValid } from './committed.js';
import { readIfReadable, type Tree } from './tree.js';

/** Stands for the blob of a file that is only in the working tree. */
const UNCOMMITTED = 'uncommitted';

export async function readBlob(repository: Repository, blob: string | undefined): Promise<Buffer | undefined> {
  return blob === undefined ? undefined : ifValid(() => repository.object(blob, SOURCE_LIMIT));
}

export function changeOf(repository: Repository, files: FileChange[]): Change {
  return { files, read: (file, side) => readBlob(repository, file[side]) };
}

export async function committedChange(
  repository: Repository,
  parent: string | undefined,
  commit: string,
): Promise<Change> {
  return changeOf(repository, await repository.changedFiles(parent, commit));
}

/** From `head` to the working tree. It may list files that have not changed. */
export async function uncommittedChange(repository: Repository, head: string, tree: Tree): Promise<Change> {
  const working = (path: string) => readIfReadable(tree, path);
  const files: FileChange[] = [];
  for (const path of await (await repository.backend()).touchedPaths()) {
    const before = await repository.blobAt(head, path);
    files.push({ path, before, after: (await isThere(tree, path)) ? UNCOMMITTED : undefined });
  }
  return { files, read: (file, side) => (side === 'after' ? working(file.path) : readBlob(repository, file.before)) };
}

/** Without reading it: what is not committed may be large, and most of it is never looked at. */
async function isThere(tree: Tree, path: string): Promise<boolean> {
  try {
    return (await tree.read(path, { bytes: 0, of: 'a test for existence' })) !== undefined;
  } catch (error) {
    if (error instanceof WitnessError) return error.code === 'limit';
    throw error;
  }
}
