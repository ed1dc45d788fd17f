import { existsSync } from 'node:fs';
import { WitnessError } from '../../ledger/errors.js';
import { counts } from '../../ledger/trust.js';
import type { Noted } from '../base/options.js';
import { closest } from '../base/wording.js';
import type { Evidence } from '../fixes/evidence.js';
import { type RecordedStatus, type Snapshot, statusIn } from '../fixes/snapshot.js';
import { type History, openHistory } from '../fixes/snapshot-ledger.js';
import { withTracked } from '../fixes/track/states.js';
import { policyOf } from '../signing/trust.js';
import { type OwnFile, Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { checkedAt } from './brackets.js';
import { mergedLine } from './merged.js';

export interface HistoryEntry {
  /** The entry's id in the ledger. */
  entry: string;
  commit: string;
  issuedAt: string;
  summary: Record<string, number>;
}

export interface HistorySummary extends Noted {
  entries: number;
  newlyRegressed: string[];
  newlyPassing: string[];
  added: string[];
  removed: string[];
}

export interface TimelinePoint {
  commit: string;
  issuedAt: string;
  status: RecordedStatus;
  /** Only of a whole fix. */
  evidence?: Evidence;
  /** Only where a tracked fix's state changes. */
  changedIn?: string;
  reason?: string;
}

export function requireHistoryFile(workspace: Workspace): OwnFile {
  const file = workspace.files().history;
  if (!file) throw new WitnessError('usage', '--manifest without --history uses no history. Name one.');
  if (!existsSync(file.absolute))
    throw new WitnessError(
      'not-found',
      `${file.name} does not exist. Check the path, or run \`witness regen\` to start it.`,
    );
  return file;
}

export function queryHistory<T>(
  options: WorkspaceOptions,
  query: (history: History, workspace: Workspace) => T | Promise<T>,
): Promise<T & Noted> {
  return Workspace.use(options, async (workspace) => {
    const history = withTracked(openHistory(workspace, requireHistoryFile(workspace), policyOf(workspace)));
    const answer = await query(history, workspace);
    noteDoubts(workspace, history);
    return { ...answer, notes: workspace.notes };
  });
}

/** Queries report what is recorded and leave the proof to `audit`, but they do not keep quiet about what they notice. */
export function noteDoubts(workspace: Workspace, history: History): void {
  const { ledger } = history;
  const doubtful = history
    .latest()
    .some((head) => !counts(ledger.standing(head)) || (head.kind === 'signed' && !ledger.signatureHolds(head)));
  if (doubtful)
    workspace.note('The newest entry is not signed by a key that counts here. Run `witness history audit`.');
  if (history.gaps.size > 0)
    workspace.note(
      'An entry has been removed or edited, so this answer may be incomplete. Run `witness history audit`.',
    );
}

/** Every snapshot, each after those that it follows. */
export function historyList(options: WorkspaceOptions = {}): Promise<{ entries: HistoryEntry[] } & Noted> {
  return queryHistory(options, (history) => ({
    entries: history
      .all()
      .map(({ id, value: { commit, issuedAt, summary } }) => ({ commit, issuedAt, summary, entry: id })),
  }));
}

/** What the newest snapshot changed against those that it follows. After a merge, what each branch's newest changed. */
export function historySummary(options: WorkspaceOptions = {}): Promise<HistorySummary> {
  return queryHistory(options, (history) => {
    const [newlyRegressed, newlyPassing] = [new Set<string>(), new Set<string>()];
    const [added, removed] = [new Set<string>(), new Set<string>()];
    for (const head of history.latest().toReversed()) {
      const parents = history.parents(head);
      for (const id of parents.length > 0 ? head.value.ids : []) {
        const status = statusIn(head.value, id);
        const before = checkedAt(history, parents, id).map((entry) => statusIn(entry.value, id));
        if (!parents.some((parent) => parent.value.ids.has(id))) added.add(id);
        else if (status === 'regressed' && before.includes('pass')) newlyRegressed.add(id);
        else if (status === 'pass' && before.includes('regressed')) newlyPassing.add(id);
      }
      for (const id of parents.flatMap((parent) => [...parent.value.ids])) if (!head.value.ids.has(id)) removed.add(id);
    }

    return {
      entries: history.all().length,
      newlyRegressed: [...newlyRegressed],
      newlyPassing: [...newlyPassing],
      added: [...added],
      removed: [...removed],
    };
  });
}

/** One fix's status in every snapshot. */
export async function historyTimeline(
  options: WorkspaceOptions & { id: string },
): Promise<{ timeline: TimelinePoint[] } & Noted> {
  const { timeline, notes } = await mergedTimeline(options);
  return { timeline, notes };
}

/** `timeline` is in the file's order. `line` has the same points oldest first, each with the status over all branches. */
export function mergedTimeline(options: WorkspaceOptions & { id: string }) {
  const pointOf = (snapshot: Snapshot): TimelinePoint => ({
    commit: snapshot.commit,
    issuedAt: snapshot.issuedAt,
    status: statusIn(snapshot, options.id),
    ...(snapshot.isTracked?.(options.id) && { evidence: 'patch' as const }),
    ...changeIn(snapshot, options.id),
    ...(snapshot.evidence.has(options.id) && { evidence: snapshot.evidence.get(options.id) }),
  });
  return queryHistory(options, (history) => {
    const snapshots = history.all().map((entry) => entry.value);
    const timeline = snapshots.map(pointOf);
    const line = mergedLine(history).map(({ entry, merged }) => ({
      ...pointOf(entry.value),
      merged: statusIn(merged, options.id),
    }));
    if (timeline.some(({ status, reason }) => status !== 'absent' || reason)) return { timeline, line };
    const meant = closest(options.id, snapshots.at(-1)?.ids ?? []);
    const advice = meant
      ? `Did you mean ${JSON.stringify(meant)}?`
      : 'A new fix appears after the next `witness regen`.';
    throw new WitnessError('not-found', `no snapshot has the id ${JSON.stringify(options.id)}. ${advice}`);
  });
}

function changeIn({ tracked }: Snapshot, id: string) {
  const state = tracked?.find((one) => one.id === id);
  return state && { changedIn: state.commit, reason: state.reason };
}
