// Looking at the run that is open in this worktree, and giving it up.

import { WitnessError } from '../../../ledger/errors.js';
import type { Noted } from '../../base/options.js';
import type { Change } from '../../changes/attribution.js';
import { fileOfBreach } from '../../checks/package-scripts.js';
import { protectionOf } from '../../checks/protection.js';
import { attempt } from '../../workspace/committed.js';
import { refuseInsideRun } from '../../workspace/current-run.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import type { Task } from '../specs/task-list.js';
import { type ActiveRun, baselineOf, openRun, rememberAttempt, setActiveRun, updateAttempts } from './attempts.js';
import { workSince } from './own-writes.js';
import { resetBox } from './tick.js';

export interface OpenRun {
  runId: string;
  /** `running` has a runner or its checks at work. `unverified` is work by hand whose finish has failed. */
  state: 'running' | 'started' | 'unverified';
  tasksFile: string;
  task: Task;
  startedAt: string;
}

export interface TaskStatus extends Noted {
  ok: true;
  run: OpenRun | null;
  changes: Change[];
}

function shown({ run, state }: { run: ActiveRun; state: OpenRun['state'] }): OpenRun {
  return { runId: run.runId, state, tasksFile: run.tasksFile, task: run.task, startedAt: run.startedAt };
}

/** The open run, and what it has changed so far. */
export function taskStatus(options: WorkspaceOptions = {}): Promise<TaskStatus> {
  return Workspace.use(options, async (workspace) => {
    const open = openRun(workspace);
    const progress = open && (await workSince(workspace, baselineOf(workspace, open.run), open.run.evidence));
    const changes = (await progress?.since.attribute(progress.steps)) ?? [];
    return { ok: true, run: open ? shown(open) : null, changes, notes: workspace.notes };
  });
}

/** Gives up work by hand without a verdict. Its changes stay, and count for the task's next run. */
export function abortTask(options: WorkspaceOptions = {}): Promise<Noted & { ok: true; run: OpenRun }> {
  return Workspace.useLocked(options, async (workspace) => {
    const open = openRun(workspace);
    if (open?.state !== 'started') refuseInsideRun(workspace, 'abort a task');
    if (!open) throw new WitnessError('not-found', 'no task is open in this worktree, so there is nothing to abort');
    await resetBox(workspace, open.run);
    // A run whose baseline is lost must be given up too.
    await attempt(async () => {
      const baseline = baselineOf(workspace, open.run);
      const { now, steps } = await workSince(workspace, baseline, open.run.evidence);
      const breached = (await protectionOf(baseline.config).breaches(workspace, steps)).map(fileOfBreach);
      rememberAttempt(workspace, open.run, baseline, { steps, head: now.head, breached });
    });
    updateAttempts(workspace, () => ({ unfinished: undefined }));
    setActiveRun(workspace, undefined);
    return { ok: true, run: shown(open), notes: workspace.notes };
  });
}
