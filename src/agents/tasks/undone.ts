// What a run has taken back: registered fixes, and the work of earlier commits.

import type { Baseline } from '../../changes/baseline.js';
import type { Step } from '../../changes/steps.js';
import { inspect } from '../../fixes/inspect.js';
import { type Inspection, isLost } from '../../fixes/inspection.js';
import { isListedIn } from '../../fixes/listed.js';
import { readList, readRecords } from '../../fixes/records.js';
import { isWorse, verdictsOf } from '../../fixes/whole/worsening.js';
import { type Spot, Versions } from '../../match/back/spot.js';
import { type LostFix, lostFixes } from '../../scan/lost-fix.js';
import { scanPending } from '../../scan/pending.js';
import type { Weighed } from '../../scan/weigh.js';
import { readBlob } from '../../workspace/change.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { ActiveRun } from './attempts.js';

export async function fixesBefore(workspace: Workspace): Promise<Pick<ActiveRun, 'fixes' | 'hunks'>> {
  const { reconciled, lastSigned } = await readRecords(workspace, workspace.config(), 'read');
  const registered = reconciled.fixes.filter(({ tracked }) => !tracked);
  const inspections = await inspect(workspace, workspace.tree, registered, lastSigned);
  return {
    fixes: inspections.filter((inspection) => inspection.located || !isLost(inspection)).map(({ fix }) => fix),
    hunks: inspections.filter(({ located }) => located).map((one) => ({ id: one.fix.id, verdicts: verdictsOf(one) })),
  };
}

/** Undefined where no fix is registered. */
export async function fixesAfter(workspace: Workspace, run: ActiveRun, baseline: Baseline) {
  if (run.fixes.length === 0) return undefined;
  const inspections = await inspect(workspace, workspace.tree, run.fixes, undefined, {
    wasTracked: async (path) => baseline.files.has(path),
  });
  const before = new Map(run.hunks?.map(({ id, verdicts }) => [id, verdicts]));
  const harmed = inspections.filter((one) => !one.located || isWorse(one, before.get(one.fix.id) ?? []));
  const idsOf = (is: (one: Inspection) => boolean) => harmed.filter(is).map(({ fix }) => fix.id);
  return {
    kept: inspections.filter(({ verdict }) => verdict.state === 'present' || verdict.state === 'unbuilt').length,
    lost: idsOf((one) => isLost(one) || one.verdict.state === 'unreadable'),
    rewritten: idsOf(({ verdict }) => verdict.state === 'rewritten'),
  };
}

/** The earlier work that a run has taken back, if the gate would fail that. The task stands in for a commit's message. */
export async function undoneBy(workspace: Workspace, head: string, steps: Step[], task: string): Promise<LostFix[]> {
  const repository = workspace.requireRepository('a run');
  const list = readList(workspace);
  const { found, doubts } = await scanPending(workspace, head, head, {
    message: task,
    isListed: isListedIn([list], list),
  });
  for (const { message } of doubts) workspace.note(message);

  /** What was undone before the run began is not its doing. */
  const isByRun = async ({ shown: { file }, trace }: Spot) => {
    const step = steps.find(({ path, before }) => path === file || before?.path === file);
    if (!step?.before || step.before.blob === trace.from.before || !trace.left) return step !== undefined;
    const { bytes } = await step.before.content();
    const versions = new Versions(async (id) =>
      ((id === trace.left ? await readBlob(repository, id) : bytes) ?? '').toString('latin1').split('\n'),
    );
    return (await versions.stateOf(file, trace, 'at the start')) !== 'lost';
  };
  const own: Weighed[] = [];
  for (const one of found)
    if (one.standing === 'fails' && (await Promise.all(one.spots.map(isByRun))).includes(true)) own.push(one);
  return lostFixes(own, { withHunks: true });
}
