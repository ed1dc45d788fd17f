// A history with merges, as one line. A branch's snapshot knows nothing of what another branch has lost, repaired or retired
// by then, so to put it next in line as it is would show changes that never happened.
import { type Snapshot, statusIn } from '../fixes/snapshot.js';
import type { History, SnapshotEntry } from '../fixes/snapshot-ledger.js';
import { standingLoss } from './brackets.js';

export interface Step {
  entry: SnapshotEntry;
  /** How the fixes stand by this entry and by all that came before it. */
  merged: Snapshot;
}

/** Oldest first. Whatever is drawn or counted over time is taken from this. */
export function mergedLine(history: History): Step[] {
  const entries = oldestFirst(history);
  // An entry whose child has been removed from the file is no branch that is still to be merged.
  const followed = new Set([...entries.flatMap((entry) => history.parents(entry)), ...history.latest()]);
  const heads = new Set<SnapshotEntry>();
  let last: Snapshot | undefined;
  return entries.map((entry) => {
    for (const parent of history.parents(entry)) heads.delete(parent);
    last = last && heads.size > 0 ? after(last, entry, [...heads].reverse(), history) : entry.value;
    if (followed.has(entry)) heads.add(entry);
    return { entry, merged: last };
  });
}

/** The file has one branch's lines after another's. Whatever the clocks said, no entry comes before one that it follows. */
function oldestFirst(history: History): SnapshotEntry[] {
  const times = new Map<SnapshotEntry, number>();
  const timeOf = (entry: SnapshotEntry) => times.get(entry) ?? 0;
  for (const entry of history.all())
    times.set(entry, Math.max(Date.parse(entry.value.issuedAt) || 0, ...history.parents(entry).map(timeOf)));
  return [...times.keys()].sort((a, b) => timeOf(a) - timeOf(b));
}

/** An entry changes only what it has changed on its own branch, and no loss that still stands on the `others`. */
function after(before: Snapshot, entry: SnapshotEntry, others: SnapshotEntry[], history: History): Snapshot {
  const own = entry.value;
  const heads = [entry, ...others];
  const parents = history.parents(entry).map(({ value }) => value);
  const relisted = parents.length === 0 || parents.some(({ ids }) => ids !== own.ids);
  const concerned = new Set(
    [before, own, ...parents].flatMap(({ ids, notPassing }) => [...(relisted ? ids : (notPassing?.keys() ?? []))]),
  );
  const statusOf = (id: string) => {
    const [was, is] = [statusIn(before, id), statusIn(own, id)];
    if (parents.length > 0 ? parents.every((parent) => statusIn(parent, id) === is) : is === 'absent') return was;
    const isLost = heads.some(({ value }) => statusIn(value, id) === 'regressed') && standingLoss(history, heads, id);
    if (isLost) return 'regressed';
    return is === 'regressed' ? was : is;
  };

  let ids: Set<string> | undefined;
  const notPassing: Snapshot['notPassing'] = new Map();
  for (const id of concerned) {
    const status = statusOf(id);
    if (status === 'regressed' || status === 'unchecked') notPassing.set(id, status);
    if (before.ids.has(id) === (status !== 'absent')) continue;
    ids ??= new Set(before.ids);
    if (!ids.delete(id)) ids.add(id);
  }
  return { ...own, ids: ids ?? before.ids, notPassing };
}
