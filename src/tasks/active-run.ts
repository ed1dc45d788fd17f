// The run that is under way in this worktree, if one is. There is one at a time, or changes could not be attributed.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { isAlive } from '../../ledger/lock.js';
import { replaceFile } from '../../ledger/replace.js';
import type { Fix } from '../fixes/fix.js';
import type { SpecStatus } from '../specs/approvals.js';
import type { Task } from '../specs/task-list.js';
import type { Workspace } from '../workspace/workspace.js';

export const RUN_VARIABLE = 'WITNESS_RUN_ID';
/** Set for the programs that a workflow's supervisor starts. */
export const ROLE_VARIABLE = 'WITNESS_ROLE';

/** All that the decision needs to know of the time before the work. */
export interface ActiveRun {
  v: 1;
  runId: string;
  /** Of the `task run` that waits for its runner. Unset for work by hand. */
  pid?: number;
  startedAt: string;
  tasksFile: string;
  tasksSha256: string;
  task: Task;
  baselineDigest: string;
  reportPath: string;
  unsurveyed: [path: string, hash: string][];
  specs: Pick<SpecStatus, 'path' | 'status' | 'sha256'>[];
  /** The registered fixes that were not lost. */
  fixes: Fix[];
}

export const activeRunPath = (workspace: Workspace) => join(workspace.localState, 'run.json');

/** One whose `task run` has been killed is over. */
export function activeRun(workspace: Workspace): ActiveRun | undefined {
  const text = ifExists(() => readFileSync(activeRunPath(workspace), 'utf8'));
  if (text === undefined) return undefined;
  try {
    const run: ActiveRun = JSON.parse(text);
    if (run.v === 1) return run.pid === undefined || isAlive(run.pid) ? run : undefined;
  } catch {
    // Reported below.
  }
  throw new WitnessError(
    'invalid-input',
    `${activeRunPath(workspace)} cannot be read. Delete it, and start the task again.`,
  );
}

/** The caller holds the lock. */
export function setActiveRun(workspace: Workspace, run: ActiveRun | undefined): void {
  if (run) replaceFile(activeRunPath(workspace), JSON.stringify(run));
  else rmSync(activeRunPath(workspace), { force: true });
}

/** A runner can unset the variable, but the run is on record all the same. */
export function refuseInsideRun(workspace: Workspace, action: string): void {
  const role = workspace.env[ROLE_VARIABLE];
  if (role) throw new WitnessError('refused', `the role ${role} cannot ${action}: that is for a person`);
  const run = activeRun(workspace);
  const runId = run?.runId ?? workspace.env[RUN_VARIABLE];
  if (!runId) return;
  const remedy =
    run && run.pid === undefined
      ? 'End it first with `witness task finish`.'
      : 'A person can do that once it has ended.';
  throw new WitnessError(
    'refused',
    `the run ${runId} is under way, and nobody can ${action} from inside one. ${remedy}`,
  );
}
