// One pass over the patches, oldest first, remembers a telling line of each piece of each fix, and notes the later
// commits that take that line away or bring back the one it replaced. Those are only suspects: see confirm.ts.
import type { CommitGraph, GraphCommit } from '../../git/graph.js';
import { type FilePatch, type Hunk, patches } from '../../git/patches.js';
import type { Repository } from '../../git/repository.js';
import { essence } from './lines.js';

/** A commit that changes more lines than this in one file has rewritten it, whatever it is called. */
const MOST_FIX_LINES = 2000;

/** One hunk of a fix, by position: its text is read from the blobs again if it comes under suspicion. */
export interface Piece {
  change: FixedFile;
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
  /** The number of telling lines that it adds and removes. */
  weight: number;
}

export interface FixedFile {
  fix: FixCommit;
  file: FileLife;
  oldBlob: string;
  newBlob: string;
  pieces: Piece[];
}

export interface FixCommit {
  commit: GraphCommit;
  /** Of all its pieces, and of the files that it adds. */
  weight: number;
  changes: FixedFile[];
}

/** A file through its renames. */
export interface FileLife {
  /** Its names, the newest last. */
  names: string[];
  fixes: FixedFile[];
  /** Pieces by the key of a line whose removal or return would undo them, with the key of a line that must return too. */
  onRemoval: Map<number, { piece: Piece; returning: number | undefined }[]>;
  onReturn: Map<number, Piece[]>;
}

export interface Suspicion {
  change: FixedFile;
  undoer: GraphCommit;
  parent: GraphCommit;
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** FNV-1a, cut to 30 bits so that it is stored unboxed. A collision costs one needless confirmation. */
function keyOf(line: string): number {
  let key = 0x811c9dc5;
  for (let at = 0; at < line.length; at++) key = Math.imul(key ^ line.charCodeAt(at), 0x01000193);
  return key >>> 2;
}

function push<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}

export class Watch {
  readonly files = new Map<string, FileLife>();
  readonly fixes = new Map<GraphCommit, FixCommit>();
  readonly suspicions: Suspicion[] = [];
  readonly #graph: CommitGraph;
  readonly #isFix: Set<string>;
  readonly #wanted: (path: string) => boolean;

  constructor(graph: CommitGraph, isFix: Set<string>, wanted: (path: string) => boolean) {
    this.#graph = graph;
    this.#isFix = isFix;
    this.#wanted = wanted;
  }

  async read(repository: Repository, range: Set<string>, onProgress?: (share: number) => void): Promise<void> {
    const commits = this.#graph.commits
      .filter((commit) => commit.parents.length === 1 && range.has(commit.oid))
      .reverse();
    const oldest = commits[0]?.rank ?? 0;
    for await (const run of commits.length > 0
      ? patches(
          repository,
          commits.map(({ oid }) => oid),
        )
      : []) {
      for (const patch of run) this.#see(patch);
      const reached = this.#graph.get(run.at(-1)?.commit ?? '');
      if (reached) onProgress?.(1 - reached.rank / (oldest + 1));
    }
  }

  #see(patch: FilePatch): void {
    const commit = this.#graph.get(patch.commit);
    const { oldPath, newPath } = patch;
    if (!commit || newPath === undefined) return;
    let file = this.files.get(oldPath ?? newPath);
    if (file && oldPath !== newPath) {
      // The old name stays known: a side branch may still use it.
      this.files.set(newPath, file);
      file.names.push(newPath);
    }
    const isFix = this.#isFix.has(commit.oid) && this.#wanted(newPath);
    if (!file && !isFix) return;

    const raw = patch.hunks();
    const hunks = raw.map((hunk) => ({
      ...hunk,
      removed: hunk.removed.map(essence).filter(Boolean),
      added: hunk.added.map(essence).filter(Boolean),
    }));
    if (file) this.#suspect(file, commit, patch, hunks);
    if (!isFix) return;
    file ??= { names: [newPath], fixes: [], onRemoval: new Map(), onReturn: new Map() };
    this.files.set(newPath, file);
    this.#remember(file, commit, patch, hunks, raw);
  }

  #suspect(file: FileLife, undoer: GraphCommit, patch: FilePatch, hunks: Hunk[]): void {
    const returned = new Set(hunks.flatMap((hunk) => hunk.added.map(keyOf)));
    const suspects = new Set<FixedFile>();
    for (const key of returned) for (const piece of file.onReturn.get(key) ?? []) suspects.add(piece.change);
    for (const hunk of hunks) {
      for (const key of hunk.removed.map(keyOf)) {
        for (const { piece, returning } of file.onRemoval.get(key) ?? []) {
          // Lines that a fix only added are undone by a hunk that takes away, and not by one that replaces them.
          if (
            returning === undefined ? hunk.added.length <= hunk.removed.length - piece.weight : returned.has(returning)
          )
            suspects.add(piece.change);
        }
      }
    }
    const [parent] = undoer.parents;
    for (const change of suspects) {
      if (parent && patch.newPath)
        this.suspicions.push({
          change,
          undoer,
          parent,
          path: patch.newPath,
          before: patch.oldBlob,
          after: patch.newBlob,
        });
    }
  }

  #remember(file: FileLife, commit: GraphCommit, { oldBlob, newBlob }: FilePatch, hunks: Hunk[], raw: Hunk[]): void {
    const fix = this.fixes.get(commit) ?? { commit, weight: 0, changes: [] };
    this.fixes.set(commit, fix);
    const size = hunks.reduce((sum, hunk) => sum + hunk.added.length + hunk.removed.length, 0);
    if (!oldBlob || !newBlob || size > MOST_FIX_LINES) {
      fix.weight += size;
      return;
    }
    const change: FixedFile = { fix, file, oldBlob, newBlob, pieces: [] };
    const longest = (lines: string[]) => lines.reduce((a, b) => (b.length > a.length ? b : a), '');
    for (const [index, hunk] of hunks.entries()) {
      // A line on both sides has only been indented anew.
      const [added, removed] = [
        hunk.added.filter((line) => !hunk.removed.includes(line)),
        hunk.removed.filter((line) => !hunk.added.includes(line)),
      ];
      const weight = added.length + removed.length;
      if (weight === 0) continue;
      const counts = { oldCount: raw[index]?.removed.length ?? 0, newCount: raw[index]?.added.length ?? 0 };
      const piece = { change, oldStart: hunk.oldStart, newStart: hunk.newStart, ...counts, weight };
      change.pieces.push(piece);
      fix.weight += weight;
      const returning = removed.length > 0 ? keyOf(longest(removed)) : undefined;
      if (added.length > 0) push(file.onRemoval, keyOf(longest(added)), { piece, returning });
      else if (returning !== undefined) push(file.onReturn, returning, piece);
    }
    if (change.pieces.length === 0) return;
    fix.changes.push(change);
    file.fixes.push(change);
  }
}
