// All the files of a commit, a folder or an archive, for searches by content.
import { SOURCE_LIMIT } from '../base/limits.js';
import { memoized, once } from '../base/memo.js';
import type { Repository } from '../git/repository.js';

export interface Part {
  /** The same only for the same content. */
  key: string;
  read(): Promise<Buffer | undefined>;
  linesBefore(): number;
}

export interface FileSet {
  /** Each regular file's path, with a key that is the same only for the same content. */
  list(): Promise<Map<string, string>>;
  /** The key alone, which may be quicker. */
  keyOf(path: string): Promise<string | undefined>;
  read(path: string): Promise<Buffer | undefined>;
  /** A file that is too large to search in one piece, in overlapping parts. Undefined for any other. */
  partsOf?(path: string): Part[] | undefined;
  /** Where they are what a change has written: the lines that it has brought to a file, if those are known. */
  gained?(path: string): string | undefined;
  /** Says that the files with these keys are about to be read. */
  prefetch?(keys: string[]): Promise<void>;
}

export function commitFiles(repository: Repository, commit: string): FileSet {
  const list = once(() => repository.filesOf(commit));
  const lookUp = memoized(1024, (path) => repository.blobAt(commit, path));
  return blobFiles(repository, list, lookUp);
}

/** Files whose keys are their blobs. `lookUp` finds one before they have been listed. */
export function blobFiles(repository: Repository, list: FileSet['list'], lookUp?: FileSet['keyOf']): FileSet {
  let listed: Map<string, string> | undefined;
  const keyOf = async (path: string) => (listed || !lookUp ? (listed ?? (await list())).get(path) : lookUp(path));
  return {
    async list() {
      listed = await list();
      return listed;
    },
    keyOf,
    async read(path) {
      const blob = await keyOf(path);
      return blob === undefined ? undefined : repository.object(blob, SOURCE_LIMIT, path);
    },
    prefetch: (blobs) => repository.prefetch(blobs),
  };
}

let sets = 0;

/** For files whose content is not known until they are read. */
export function listedFiles(paths: () => string[] | Promise<string[]>, read: FileSet['read']): FileSet {
  const set = sets++;
  const list = once(async () => new Map((await paths()).map((path) => [path, `${set} ${path}`])));
  return { list, keyOf: async (path) => `${set} ${path}`, read };
}
