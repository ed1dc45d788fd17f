import { existsSync } from 'node:fs';
import { WitnessError } from '../../ledger/errors.js';
import type { Noted } from '../base/options.js';
import { counted, sample } from '../base/wording.js';
import { entriesFolderOf } from '../config/config.js';
import { throwIfUnreadable } from '../fixes/inspect.js';
import { type Inspection, isLost } from '../fixes/inspection.js';
import { readRecords } from '../fixes/records.js';
import { type FixReason, resultOf } from '../fixes/results.js';
import { checkSeal } from '../fixes/seal.js';
import { type History, openHistory, type SnapshotEntry } from '../fixes/snapshot-ledger.js';
import { withTracked } from '../fixes/track/states.js';
import { judge } from '../fixes/verify.js';
import type { Blame } from '../match/trace/loss.js';
import type { Mending } from '../scan/mend/mend.js';
import { policyOf } from '../signing/trust.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { lastPassOf, standingLoss } from './brackets.js';
import { noteDoubts, requireHistoryFile } from './queries.js';

export interface Regression extends Blame {
  id: string;
  /** The last snapshot in which the fix passed; null if none has. */
  lastPassCommit: string | null;
  lastPassIssuedAt: string | null;
  /** The first snapshot after that in which it is lost. If none records the loss yet: HEAD, or null while HEAD has the fix. */
  regressedAtCommit: string | null;
  /** Null if no snapshot records the loss yet. */
  regressedAtIssuedAt: string | null;
  /** From today's tree, and so null in an answer from the history alone. */
  desc: string | null;
  file: string | null;
  reason: FixReason | 'missing' | null;
}

export interface RegressionsResult extends Noted, Partial<Mending> {
  /** What was judged: today's files, or the newest snapshots. */
  basis: 'tree' | 'recorded';
  regressions: Regression[];
}

/** The fixes that are lost, each with the snapshots around its loss and the commit that did it. */
export function historyRegressions(
  options: WorkspaceOptions & { recorded?: boolean; patch?: boolean } = {},
): Promise<RegressionsResult> {
  return Workspace.use(options, async (workspace) => {
    const files = workspace.files();
    workspace.requireIfExplicit(files.fixes, files.manifest, files.history);
    const policy = policyOf(workspace);
    if (options.recorded || !isAtHand(workspace)) {
      if (options.patch) throw new WitnessError('usage', "--patch needs the fix list and today's files");
      const history = withTracked(openHistory(workspace, requireHistoryFile(workspace), policy));
      const regressions = recorded(history, () => true);
      if (history.latest().length === 0) workspace.note('The history is empty, so nothing was checked.');
      noteDoubts(workspace, history);
      return { basis: 'recorded', regressions, notes: workspace.notes };
    }

    const records = await readRecords(workspace, policy, 'read');
    const history = records.history && withTracked(records.history);
    const isSound = checkSeal(records.manifest, history, policy).problems.length === 0;
    const { inspections } = await judge(workspace, workspace.tree, records, { relyOnSigned: isSound && 'tracked' });
    const lost = inspections.filter(isLost);
    const head = lost.length > 0 ? await workspace.repository?.head() : undefined;
    // What today's tree cannot speak for is answered from the history.
    const rewritten = inspections.filter(({ verdict }) => verdict.state === 'rewritten');
    const judged = inspections.filter(({ verdict }) => verdict.state === 'present').concat(lost, rewritten);
    const doubted = rewritten.flatMap(({ fix }) => (fix.tracked ? [] : fix.id));
    if (doubted.length > 0)
      workspace.note(
        `Rewritten, and so neither present nor lost: ${sample(doubted)}. \`witness verify\` shows the code.`,
      );
    const settled = new Set([...judged.map(({ fix }) => fix), ...records.declared.retired].map(({ id }) => id));
    const regressions = [
      ...lost.map((inspection) => fromTree(history, inspection, head)),
      ...(history ? recorded(history, (id) => !settled.has(id)) : []),
    ];

    if (regressions.length === 0) throwIfUnreadable(inspections);
    const unjudged = inspections.length - judged.length + records.reconciled.undefinedIds.length;
    if (unjudged > 0)
      workspace.note(
        `${counted(unjudged, 'fix', 'fixes')} could not be checked in today's tree. \`witness verify\` says why.`,
      );
    else if (inspections.length === 0) workspace.note('No fix is registered, so nothing was checked.');
    if (history) noteDoubts(workspace, history);
    const mending = options.patch && (await (await import('./mend.js')).mendLost(workspace, lost));
    return { basis: 'tree', regressions, ...mending, notes: workspace.notes };
  });
}

/** A history from somewhere else says nothing about the fixes that happen to be registered here. */
function isAtHand(workspace: Workspace): boolean {
  const { fixes, history } = workspace.files();
  const ownHistory = !history || history.path === workspace.config().paths.history;
  const listed = existsSync(fixes.absolute) || existsSync(entriesFolderOf(fixes.absolute));
  return workspace.repository !== undefined && listed && (ownHistory || fixes.explicit);
}

function recorded(history: History, wanted: (id: string) => boolean): Regression[] {
  const heads = history.latest();
  const suspects = new Set(heads.toReversed().flatMap((head) => [...(head.value.notPassing?.keys() ?? [])]));
  return [...suspects].filter(wanted).flatMap((id) => {
    const bracket = standingLoss(history, heads, id);
    if (!bracket) return [];
    const culpritNote =
      "answered from the history alone: the search needs the fix list, the repository and the fix's file";
    const snapshots = span(bracket.lastPass, bracket.regressedAt);
    return { id, ...snapshots, desc: null, file: null, reason: null, culprit: null, culpritNote };
  });
}

function fromTree(history: History | undefined, inspection: Inspection, head: string | undefined): Regression {
  const { id, desc, file, movedTo, reason, culprit, culpritNote } = resultOf(inspection, undefined);
  const heads = history?.latest().filter((entry) => entry.value.ids.has(id)) ?? [];
  const bracket = history && standingLoss(history, history.latest(), id);
  const snapshots = span(bracket ? bracket.lastPass : history && lastPassOf(history, heads, id), bracket?.regressedAt);
  if (!bracket && inspection.loss?.kind !== 'uncommitted') snapshots.regressedAtCommit = head ?? null;
  // A tracked fix may have come and gone between two snapshots.
  if (inspection.fix.tracked && inspection.loss?.kind === 'commit') snapshots.lastPassCommit ??= inspection.loss.parent;
  return { id, ...snapshots, desc, file: movedTo ?? file, reason: reason ?? 'missing', culprit, culpritNote };
}

function span(lastPass: SnapshotEntry | undefined, regressedAt: SnapshotEntry | undefined) {
  return {
    lastPassCommit: lastPass?.value.commit ?? null,
    lastPassIssuedAt: lastPass?.value.issuedAt ?? null,
    regressedAtCommit: regressedAt?.value.commit ?? null,
    regressedAtIssuedAt: regressedAt?.value.issuedAt ?? null,
  };
}
