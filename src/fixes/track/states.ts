// A line of the history has a tracked fix only where its state changes, in `tracked`. The states in between follow from those.
import { byId } from '../../base/collections.js';
import { digestOf } from '../fix.js';
import type { ListEntry } from '../list.js';
import type { ManifestBody, SignedFix } from '../manifest.js';
import type { Ids, RecordedStatus, Snapshot, TrackedState } from '../snapshot.js';
import type { History } from '../snapshot-ledger.js';

export const LANDED = 'a fix that has landed';

/** What a snapshot of `body` changes. Undefined where nothing has ever been tracked. */
export function changedStates(history: History, body: ManifestBody, entries: ListEntry[]): TrackedState[] | undefined {
  if (!body.trackedTo && !entries.some(({ tracked }) => tracked) && !hasTracked(history)) return undefined;
  const before = byId(history.all().flatMap(({ value }) => value.tracked ?? []));
  const now = byId(body.fixes.filter((fix) => fix.tracked));
  return entries.flatMap(({ id, commit: own, tracked, changedIn, amended, retired }) => {
    const [was, fix] = [before.get(id), now.get(id)];
    const status = fix ? statusOf(fix) : 'absent';
    const def = fix && digestOf(fix);
    if (was ? was.status === status && was.def === def : !tracked) return [];
    if (was && was.def === def) return { commit: body.gitCommit, def, id, reason: 'as found in the files', status };
    const reason = retired ?? amended;
    const commit = changedIn ?? (reason ? undefined : own) ?? body.gitCommit;
    return { commit, def, id, reason: reason ?? LANDED, status };
  });
}

function statusOf({ markerVerified, unchecked }: SignedFix): RecordedStatus {
  if (markerVerified) return 'pass';
  return unchecked ? 'unchecked' : 'regressed';
}

const hasTracked = (history: History) => history.latest().some(({ value }) => value.tracked);

/** Gives each snapshot the tracked fixes as they stood then. The lines of merged branches count in the order of the file. */
export function withTracked(history: History): History {
  if (!hasTracked(history)) return history;
  const spells = new Map<string, { from: number; isThere: boolean }[]>();
  let failing: NonNullable<Snapshot['notPassing']> = new Map();
  let last: { own: Ids; all: Ids } | undefined;
  for (const [position, { value }] of history.all().entries()) {
    if (value.tracked?.length) [failing, last] = [new Map(failing), undefined];
    for (const { id, status } of value.tracked ?? []) {
      spells.set(id, [...(spells.get(id) ?? []), { from: position, isThere: status !== 'absent' }]);
      if (status === 'regressed' || status === 'unchecked') failing.set(id, status);
      else failing.delete(id);
    }
    if (!value.tracked) continue;
    const own = value.ids;
    const isTracked = (id: string) => spells.get(id)?.findLast(({ from }) => from <= position)?.isThere === true;
    // A set for each line would grow with the square.
    const all: Ids = {
      has: (id) => own.has(id) || isTracked(id),
      [Symbol.iterator]: () => [...own, ...[...spells.keys()].filter((id) => isTracked(id) && !own.has(id))].values(),
    };
    if (last?.own !== own) last = { own, all };
    Object.assign(value, { ids: last.all, isTracked });
    if (failing.size > 0) value.notPassing = value.notPassing ? new Map([...failing, ...value.notPassing]) : failing;
  }
  return history;
}
