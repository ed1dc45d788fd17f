// Decides from whole files whether a piece of a fix is undone: its lines are gone, and the lines that it replaced are
// back in their old place. A rewrite has only the first of these, and a coincidence only the second.
import type { CommitGraph } from '../../git/graph.js';
import type { Repository } from '../../git/repository.js';
import { memoized } from '../../memo.js';
import { readBlob } from '../../workspace/change.js';
import type { FixedFile, Piece, Suspicion } from './candidates.js';
import { Lines } from './lines.js';

/** A piece as text. */
export interface Edit {
  piece: Piece;
  /** The lines that are new to the file, and those that it has lost. */
  added: string[];
  removed: string[];
  isUndoneIn(version: Lines): boolean;
  isIntactIn(version: Lines): boolean;
}

export interface Undoing extends Suspicion {
  edits: Edit[];
}

export class Confirmer {
  readonly #repository: Repository;
  readonly #graph: CommitGraph;
  readonly #edits = new Map<FixedFile, Promise<Edit[]>>();

  constructor(repository: Repository, graph: CommitGraph) {
    this.#repository = repository;
    this.#graph = graph;
  }

  readonly #lines = memoized(48, async (blob) => new Lines(await readBlob(this.#repository, blob || undefined)));

  async confirm(suspicion: Suspicion): Promise<Undoing | undefined> {
    const { change, undoer, parent } = suspicion;
    if (!suspicion.before || !suspicion.after) return undefined;
    const [all, after] = await Promise.all([this.#editsOf(change), this.#lines(suspicion.after)]);
    let edits = all.filter((edit) => edit.isUndoneIn(after));
    if (edits.length === 0) return undefined;
    const before = await this.#lines(suspicion.before);
    edits = edits.filter((edit) => edit.isIntactIn(before) && !edit.isUndoneIn(before));
    if (edits.length === 0 || !this.#graph.leadsTo(change.fix.commit, parent)) return undefined;

    // A merge only carries over what its other side has undone itself.
    for (const other of undoer.parents.filter(
      (side) => side !== parent && this.#graph.leadsTo(change.fix.commit, side),
    )) {
      const theirs = await this.#lines((await this.#repository.blobAt(other.oid, suspicion.path)) ?? '');
      edits = edits.filter((edit) => edit.isIntactIn(theirs));
    }
    edits = await this.#unmoved(suspicion, edits);
    return edits.length > 0 ? { ...suspicion, edits } : undefined;
  }

  async isStillUndone({ change, edits }: Undoing): Promise<boolean> {
    for (const name of change.file.names.toReversed()) {
      const blob = await this.#repository.blobAt(this.#graph.tip.oid, name);
      const today = blob === undefined ? undefined : await this.#lines(blob);
      if (today) return edits.some((edit) => edit.isUndoneIn(today));
    }
    return false;
  }

  /** Lines that the same commit puts into another file have moved. */
  async #unmoved({ parent, undoer, path }: Suspicion, edits: Edit[]): Promise<Edit[]> {
    let left = edits;
    const sameKind = (other: string) => other !== path && other.split('.').at(-1) === path.split('.').at(-1);
    const files = edits.some(({ added }) => added.length > 0)
      ? await this.#repository.changedFiles(parent.oid, undoer.oid)
      : [];
    for (const file of files.filter((other) => other.after && sameKind(other.path)).slice(0, 100)) {
      const [was, is] = await Promise.all([this.#lines(file.before ?? ''), this.#lines(file.after ?? '')]);
      left = left.filter(
        ({ added }) => added.filter((line) => is.count([line]) > was.count([line])).length * 2 <= added.length,
      );
    }
    return left;
  }

  #editsOf(change: FixedFile): Promise<Edit[]> {
    let edits = this.#edits.get(change);
    if (!edits) {
      const versions = Promise.all([this.#lines(change.oldBlob), this.#lines(change.newBlob)]);
      edits = versions.then(([broken, fixed]) => change.pieces.flatMap((piece) => editOf(piece, broken, fixed) ?? []));
      this.#edits.set(change, edits);
    }
    return edits;
  }
}

/** Keeps only counts of the two versions, so that they need not stay in memory. */
function editOf(piece: Piece, broken: Lines, fixed: Lines): Edit | undefined {
  const oldEnd = piece.oldStart + piece.oldCount;
  const oldRun = broken.all.slice(piece.oldStart, oldEnd).filter(Boolean);
  const newRun = fixed.all.slice(piece.newStart, piece.newStart + piece.newCount).filter(Boolean);
  const counted = (run: string[]) => ({ run, broken: broken.count(run), fixed: fixed.count(run) });
  const added = newRun.map((line) => counted([line])).filter((line) => line.fixed > line.broken);
  const removed = oldRun.map((line) => counted([line])).filter((line) => line.broken > line.fixed);
  // Wrapping lines anew changes nothing.
  if (
    added.length + removed.length === 0 ||
    oldRun.join('').replaceAll(',', '') === newRun.join('').replaceAll(',', '')
  )
    return undefined;

  const above = broken.all.findLast((line, index) => index < piece.oldStart && line !== '') ?? '';
  const below = broken.all.find((line, index) => index >= oldEnd && line !== '') ?? '';
  // Where nothing was replaced, the two neighbours must have closed up again.
  const places = (
    removed.length === 0
      ? [[above, ...oldRun, below]]
      : [
          [above, ...oldRun],
          [...oldRun, below],
        ]
  ).map(counted);
  return {
    piece,
    added: added.flatMap(({ run }) => run),
    removed: removed.flatMap(({ run }) => run),
    isUndoneIn: (version) =>
      added.every((line) => version.count(line.run) < line.fixed) &&
      places.some((place) => version.count(place.run) > place.fixed),
    isIntactIn: (version) => added.filter((line) => version.count(line.run) > line.broken).length * 2 >= added.length,
  };
}
