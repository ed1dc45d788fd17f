import { WitnessError } from '../../ledger/errors.js';
import { median } from '../base/collections.js';
import { memoized } from '../base/memo.js';
import type { Noted } from '../base/options.js';
import { type RecordedStatus, type Snapshot, statusIn } from '../fixes/snapshot.js';
import { type History, type SnapshotEntry, storedSnapshot } from '../fixes/snapshot-ledger.js';
import type { FixState } from '../fixes/snapshot-lines.js';
import type { WorkspaceOptions } from '../workspace/workspace.js';
import { standingLoss } from './brackets.js';
import { mergedLine, type Step } from './merged.js';
import { queryHistory } from './queries.js';

/** A file "always" drifts when it changes in this share of at least this many steps from one snapshot to the next. */
const DRIFT = { share: 0.8, steps: 3 };

export interface Trends extends Noted {
  entries: number;
  /** Lost at least twice. */
  flapping: { id: string; losses: number }[];
  alwaysDrifting: { id: string; changes: number; steps: number }[];
  stillLost: { id: string; sinceCommit: string; since: string }[];
  /** Each loss that was repaired, with the time between the two snapshots. `amended` is the reason, where the fix was redefined in between. */
  repairs: { id: string; lostAtCommit: string; repairedAtCommit: string; seconds: number; amended?: string }[];
  medianRepairSeconds: number | null;
}

export interface SimilarSnapshot {
  commit: string;
  issuedAt: string;
  /** From 0 to 1. Each fix that either snapshot has gives half for the same status and half for the same file hash. */
  similarity: number;
  /** The fixes whose status differs. */
  differences: string[];
}

function statesOf(history: History, entry: SnapshotEntry): Map<string, FixState> {
  return new Map(Object.entries(storedSnapshot(history.ledger, entry).fixes));
}

/** The fixes that flap, always drift or stay lost, and how long repairs take. */
export function historyTrends(options: WorkspaceOptions = {}): Promise<Trends> {
  return queryHistory(options, (history) => trendsOf(history, mergedLine(history)));
}

export function trendsOf(history: History, line: Step[]): Omit<Trends, 'notes'> {
  const entries = history.all();
  const heads = history.latest();
  const current = new Set(heads.flatMap((head) => [...head.value.ids]));
  const { losses, repairs } = lossesAndRepairs(history, line);
  return {
    entries: entries.length,
    flapping: [...losses]
      .flatMap(([id, losses]) => (losses > 1 ? { id, losses } : []))
      .sort((a, b) => b.losses - a.losses),
    alwaysDrifting: drift(history, entries).filter(
      ({ id, changes, steps }) => current.has(id) && steps >= DRIFT.steps && changes / steps >= DRIFT.share,
    ),
    stillLost: [...current].flatMap((id) => {
      const since = standingLoss(history, heads, id)?.regressedAt.value;
      return since ? { id, sinceCommit: since.commit, since: since.issuedAt } : [];
    }),
    repairs,
    medianRepairSeconds: median(repairs.map(({ seconds }) => seconds)),
  };
}

/** One that several branches have recorded counts once. */
function lossesAndRepairs(history: History, line: Step[]) {
  const losses = new Map<string, number>();
  const repairs: Trends['repairs'] = [];
  const lostAt = new Map<string, SnapshotEntry>();
  const fixesOf = memoized(4, (entry: SnapshotEntry) => storedSnapshot(history.ledger, entry).fixes);
  const lastChecked = new Map<string, RecordedStatus>();
  let before: Snapshot | undefined;
  for (const { entry, merged: now } of line) {
    for (const id of new Set([now, before].flatMap((one) => [...(one?.notPassing?.keys() ?? [])]))) {
      const [previous, is] = [before ? statusIn(before, id) : 'absent', statusIn(now, id)];
      if (previous !== 'unchecked') lastChecked.set(id, previous);
      const was = lastChecked.get(id);
      if (is === 'regressed' && was !== 'regressed') lostAt.set(id, entry);
      if (is === 'regressed' && was === 'pass') losses.set(id, (losses.get(id) ?? 0) + 1);
      const lost = is === 'pass' && was === 'regressed' && lostAt.get(id);
      if (!lost) continue;
      const seconds = Math.max(0, (Date.parse(now.issuedAt) - Date.parse(lost.value.issuedAt)) / 1000) || 0;
      const amended = fixesOf(entry)[id]?.amended;
      const isRedefined = amended !== undefined && amended !== fixesOf(lost)[id]?.amended;
      const repair = { id, lostAtCommit: lost.value.commit, repairedAtCommit: now.commit, seconds };
      repairs.push(isRedefined ? { ...repair, amended } : repair);
    }
    before = now;
  }
  return { losses, repairs };
}

function drift(history: History, entries: SnapshotEntry[]): Trends['alwaysDrifting'] {
  const tallies = new Map<string, { id: string; changes: number; steps: number }>();
  const read = memoized(1, (entry: SnapshotEntry) => storedSnapshot(history.ledger, entry).fixes);
  for (const entry of entries) {
    const hasChanged = changesIn(entry, history.parents(entry), read);
    for (const id of entry.value.ids) {
      const changed = entry.value.notPassing?.has(id) ? undefined : hasChanged(id);
      if (changed === undefined) continue;
      const tally = tallies.get(id) ?? { id, changes: 0, steps: 0 };
      if (tally.steps++ === 0) tallies.set(id, tally);
      if (changed) tally.changes++;
    }
  }
  return [...tallies.values()];
}

/** Whether a fix's file differs from each parent's that had the fix, or undefined if none had. It is asked of every fix. */
function changesIn(
  entry: SnapshotEntry,
  parents: SnapshotEntry[],
  read: (entry: SnapshotEntry) => Record<string, FixState>,
): (id: string) => boolean | undefined {
  const only = parents.length === 1 ? parents[0]?.value : undefined;
  if (only?.rehashed?.in === entry.value) {
    const rehashed = new Set(only.rehashed.ids);
    const hadAll = only.ids === entry.value.ids && !only.notPassing;
    return (id) => (hadAll || statusIn(only, id) === 'pass' ? rehashed.has(id) : undefined);
  }
  const [before, now] = [parents.map(read), read(entry)];
  return (id) => {
    let changed: boolean | undefined;
    for (const fixes of before) {
      const earlier = fixes[id];
      if (earlier?.markerVerified && typeof earlier.sha256 === 'string')
        changed = changed !== false && earlier.sha256 !== (now[id]?.sha256 ?? '');
    }
    return changed;
  };
}

/** The snapshots most like the newest one of `commit`, which may be a revision or the start of a recorded id. */
export function historySimilar(
  options: WorkspaceOptions & { commit: string; limit?: number },
): Promise<{ similar: SimilarSnapshot[] } & Noted> {
  return queryHistory(options, async (history, workspace) => {
    const entries = history.all();
    const recorded =
      options.commit.length < 4
        ? []
        : entries.filter(({ value }) => value.commit.startsWith(options.commit.toLowerCase()));
    if (new Set(recorded.map(({ value }) => value.commit)).size > 1) {
      throw new WitnessError('usage', `several recorded commits start with ${options.commit}. Give more digits.`);
    }
    const resolved = recorded.length > 0 ? undefined : await workspace.repository?.resolveTyped(options.commit);
    const target = recorded.at(-1) ?? entries.findLast(({ value }) => value.commit === resolved);
    if (!target)
      throw new WitnessError('not-found', `no snapshot was made at ${options.commit}. See \`witness history list\`.`);

    const own = statesOf(history, target);
    const similar = entries
      .filter((entry) => entry !== target)
      .map((entry) => {
        const other = statesOf(history, entry);
        const ids = [...new Set([...target.value.ids, ...entry.value.ids])];
        const differences = ids.filter((id) => statusIn(entry.value, id) !== statusIn(target.value, id));
        const sameHash = ids.filter((id) => own.get(id)?.sha256 === other.get(id)?.sha256).length;
        const similarity = ids.length === 0 ? 1 : (ids.length - differences.length + sameHash) / (2 * ids.length);
        return { commit: entry.value.commit, issuedAt: entry.value.issuedAt, similarity, differences };
      });
    similar.reverse().sort((a, b) => b.similarity - a.similarity);
    return { similar: similar.slice(0, options.limit ?? 5) };
  });
}
