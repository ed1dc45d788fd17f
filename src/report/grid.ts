// The history as rows of fixes and columns of snapshots, at a size that does not grow with its length.

import { type RecordedStatus, type Snapshot, statusIn } from '../fixes/snapshot.js';
import { bucketsOf, worstOf } from '../history/strip.js';

export const MOST_COLUMNS = 60;

/** Of each fix, only the newest spells are named one by one. */
const MOST_SPELLS = 10;

export interface Run<T = RecordedStatus> {
  value: T;
  start: number;
  length: number;
}

export interface Row {
  cells: Run[];
  /** The newest runs of snapshots, exactly, and how many came before them. */
  spells: Run[];
  earlier: number;
}

export class Grid {
  readonly snapshots: Snapshot[];
  readonly columns: Snapshot[][];
  /** Of every fix that a snapshot has, those of the newest first. */
  readonly ids = new Set<string>();
  /** Most snapshots say what the one before has said, so a row asks only the first of each such stretch. */
  readonly #stretches: Run<Snapshot>[];
  readonly #inColumns: Snapshot[][];

  constructor(snapshots: Snapshot[]) {
    this.snapshots = snapshots;
    this.columns = bucketsOf(snapshots, MOST_COLUMNS);
    this.#stretches = runsOf(snapshots, sayTheSame);
    this.#inColumns = this.columns.map((column) => runsOf(column, sayTheSame).map(({ value }) => value));
    for (const set of new Set(snapshots.map(({ ids }) => ids).reverse())) for (const id of set) this.ids.add(id);
  }

  rowOf(id: string): Row {
    const statusOf = (snapshot: Snapshot) => statusIn(snapshot, id);
    const startOf = (stretch: number) => this.#stretches[stretch]?.start ?? this.snapshots.length;
    const spells = runsOf(this.#stretches.map(({ value }) => statusOf(value)));
    return {
      cells: runsOf(this.#inColumns.map((column) => worstOf(column.map(statusOf)))),
      spells: spells.slice(-MOST_SPELLS).map(({ value, start, length }) => ({
        value,
        start: startOf(start),
        length: startOf(start + length) - startOf(start),
      })),
      earlier: Math.max(0, spells.length - MOST_SPELLS),
    };
  }
}

function sayTheSame(a: Snapshot, b: Snapshot): boolean {
  const statuses = [...(a.notPassing ?? [])];
  return (
    a.ids === b.ids &&
    statuses.length === (b.notPassing?.size ?? 0) &&
    statuses.every(([id, status]) => b.notPassing?.get(id) === status)
  );
}

export function runsOf<T>(values: T[], areSame: (a: T, b: T) => boolean = Object.is): Run<T>[] {
  const runs: Run<T>[] = [];
  values.forEach((value, start) => {
    const run = runs.at(-1);
    if (run && areSame(run.value, value)) run.length++;
    else runs.push({ value, start, length: 1 });
  });
  return runs;
}
