import { statusIn } from '../fixes/snapshot.js';
import type { History, SnapshotEntry } from '../fixes/snapshot-ledger.js';

/** The nearest of these entries and their ancestors that did check the fix, or did not have it. */
export function checkedAt(history: History, entries: SnapshotEntry[], id: string): SnapshotEntry[] {
  const reached = new Set(entries);
  const checked: SnapshotEntry[] = [];
  for (const entry of reached) {
    if (statusIn(entry.value, id) !== 'unchecked') checked.push(entry);
    else for (const parent of history.parents(entry)) reached.add(parent);
  }
  return checked;
}

/** The newest entry, among these and their ancestors, in which the fix passes. */
export function lastPassOf(history: History, entries: SnapshotEntry[], id: string): SnapshotEntry | undefined {
  const waiting = [...entries];
  const reached = new Set(entries);
  for (let entry = waiting.shift(); entry; entry = waiting.shift()) {
    if (statusIn(entry.value, id) === 'pass') return entry;
    for (const parent of history.parents(entry)) if (!reached.has(parent)) waiting.push(parent);
    for (const parent of waiting) reached.add(parent);
    waiting.sort((a, b) => history.ledger.rank(a) - history.ledger.rank(b));
  }
  return undefined;
}

/**
 * The two snapshots around the loss that stands when these entries are merged, if one does. A loss on one side stands
 * unless another side descends from it and has since repaired or retired the fix.
 */
export function standingLoss(history: History, entries: SnapshotEntry[], id: string) {
  const regressed = (entry: SnapshotEntry) => statusIn(entry.value, id) === 'regressed';
  const before = (entry: SnapshotEntry) => checkedAt(history, history.parents(entry), id);
  const starts = new Map<SnapshotEntry, SnapshotEntry>();
  const inherited = (sides: SnapshotEntry[]) =>
    sides
      .flatMap((side) => starts.get(side) ?? [])
      .find((start) => !sides.some((other) => !regressed(other) && history.leadsTo(start, other)));

  // A run of regressed entries can be as long as the history, so it is walked without recursion, then oldest first.
  const sides = checkedAt(history, entries, id);
  const run = new Set(sides.filter(regressed));
  for (const entry of run) for (const parent of before(entry).filter(regressed)) run.add(parent);
  for (const entry of [...run].sort((a, b) => history.ledger.rank(b) - history.ledger.rank(a))) {
    starts.set(entry, inherited(before(entry)) ?? entry);
  }

  const regressedAt = inherited(sides);
  return regressedAt && { regressedAt, lastPass: lastPassOf(history, history.parents(regressedAt), id) };
}
