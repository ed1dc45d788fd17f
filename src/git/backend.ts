import type { IndexEntry } from './checkout.js';

/** A commit and its parents, as far as this clone has them. */
export interface Ancestor {
  oid: string;
  parents: string[];
}

/** The blob that each differing path had on the parent's side; undefined where it had none. */
export type ParentBlobs = ReadonlyMap<string, string | undefined>;

/** The read-only view of Git that both the `git` program and isomorphic-git provide. Paths start at the root. */
export interface Backend {
  /** The commit that a revision names, if this clone has it. */
  resolve(revision: string): Promise<string | undefined>;
  /** Those of these full names that are refs. */
  refsAmong(names: string[]): Promise<string[]>;
  /** The objects whose ids start with these digits. */
  idsStartingWith(digits: string): Promise<string[]>;
  branch(): Promise<string | undefined>;
  originUrl(): Promise<string | undefined>;
  /** An object's content; undefined if the clone lacks it, and 'too-large' past `limit` bytes. */
  object(oid: string, limit: number): Promise<Buffer | 'too-large' | undefined>;
  /** Copies a blob of any size into a file. */
  saveBlob(oid: string, path: string): Promise<void>;
  /** isomorphic-git knows only the paths. */
  index(): Promise<Map<string, Partial<IndexEntry>>>;
  /** Those of the paths that ignore rules match, whether or not they exist. */
  ignored(paths: string[]): Promise<Set<string>>;
  /** At least every unignored path whose content differs from HEAD's. */
  touchedPaths(): Promise<string[]>;
  /** Every commit that leads to one of the tips, each before its parents. */
  ancestry(tips: string[]): Promise<Ancestor[]>;
  mergeBase(a: string, b: string): Promise<string | undefined>;
  /** For each pair in turn, as `Repository.compare`. Backends without a quicker way than reading trees leave it out. */
  compare?(pairs: [commit: string, parent: string][], paths: string[]): AsyncIterable<ParentBlobs[]>;
  /** Fetches those of these objects that a partial clone lacks. */
  prefetch?(oids: string[]): Promise<void>;
  close(): void;
}
