import { WitnessError } from '../../../ledger/errors.js';
import { requireText } from '../../base/options.js';
import { actorOf, freshId } from '../../evidence/actor.js';
import { evidenceSigner } from '../../evidence/journal.js';
import { pathFromRoot } from '../../fixes/define.js';
import { refuseInsideRun } from '../../workspace/current-run.js';
import { Workspace } from '../../workspace/workspace.js';
import { Markdown } from '../specs/markdown.js';
import { findTask } from '../specs/task-list.js';
import { closeAttempts } from './attempts.js';
import { isEvidenceFor } from './audit.js';
import { RUNS } from './evidence.js';
import { readLeftovers, setLeftovers } from './leftovers.js';
import type { TaskOptions } from './run.js';
import { type RunResult, readRun } from './show.js';
import { tickFor } from './tick.js';

export interface AcceptOptions extends TaskOptions {
  reason: string;
  /** The run whose work is accepted. */
  run?: string;
}

/** Ticks a task on a person's word. It always shows as that, and never as verified. */
export function acceptTask(options: AcceptOptions): Promise<RunResult> {
  return Workspace.useLocked(options, async (workspace) => {
    refuseInsideRun(workspace, 'accept a task');
    const reason = requireText(options.reason, '--reason');
    const file = workspace.fileAt(pathFromRoot(workspace, options.file));
    const markdown = Markdown.read(file);
    const task = findTask(markdown, options.id);
    const run = options.run === undefined ? undefined : readRun(workspace, options.run);
    if (run && !isEvidenceFor(workspace, run, file.name, task)) {
      throw new WitnessError(
        'usage',
        `the run ${run.runId} was for another task: ${run.task.id} in ${run.tasksFile}, "${run.task.text}"`,
      );
    }
    const runId = run?.runId ?? freshId();
    const tick = tickFor(file, markdown, task);
    const record = {
      runId,
      status: 'manually-accepted' as const,
      reason,
      tasksFile: file.name,
      task: { id: task.id, text: task.text, line: task.line },
      actor: await actorOf(workspace),
      at: new Date().toISOString(),
      head: (await workspace.repository?.head()) ?? null,
      tick: tick.lines,
    };
    RUNS.append(workspace, runId, record, evidenceSigner(workspace, options), tick.write);
    closeAttempts(workspace, record);
    const left = readLeftovers(workspace);
    if (left?.tasksFile === file.name && left.taskId === task.id) setLeftovers(workspace, undefined);
    return readRun(workspace, runId);
  });
}
