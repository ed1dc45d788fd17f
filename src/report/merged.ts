// A history with merges, as one line. A branch's snapshot knows nothing of what another branch has lost or repaired by
// then, so to put it next in line as it is would show repairs and losses that never happened.
import { type Snapshot, statusIn } from '../fixes/snapshot.js';
import type { History, SnapshotEntry } from '../fixes/snapshot-ledger.js';
import { standingLoss } from '../history/brackets.js';

/** For each snapshot, how the fixes stand by it and by all that came before it. */
export function mergedLine(history: History): Snapshot[] {
  const heads = new Set<SnapshotEntry>();
  return history.all().map((entry) => {
    for (const parent of history.parents(entry)) heads.delete(parent);
    heads.add(entry);
    return heads.size === 1 ? entry.value : { ...entry.value, ...merged(history, [...heads].reverse()) };
  });
}

function merged(history: History, heads: SnapshotEntry[]): Pick<Snapshot, 'ids' | 'notPassing'> {
  const [first, ...others] = new Set(heads.map(({ value }) => value.ids));
  const ids = first && others.length === 0 ? first : new Set([first ?? [], ...others].flatMap((set) => [...set]));
  const notPassing: Snapshot['notPassing'] = new Map();
  for (const id of new Set(heads.flatMap(({ value }) => [...(value.notPassing?.keys() ?? [])]))) {
    const statuses = new Set(heads.map(({ value }) => statusIn(value, id)));
    if (statuses.has('regressed') && (statuses.size === 1 || standingLoss(history, heads, id)))
      notPassing.set(id, 'regressed');
    else if (statuses.has('unchecked')) notPassing.set(id, 'unchecked');
    // The branch that knows of the loss has retired the fix. That takes two sets, so `ids` is a copy.
    else if (!statuses.has('pass')) ids.delete(id);
  }
  return { ids, notPassing };
}
