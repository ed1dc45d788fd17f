import { join } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { isAlive } from '../../ledger/lock.js';
import { readState } from './files.js';
import type { Workspace } from './workspace.js';

export const RUN_VARIABLE = 'WITNESS_RUN_ID';
/** Set for the programs that a workflow's supervisor starts. */
export const ROLE_VARIABLE = 'WITNESS_ROLE';

export interface CurrentRun {
  v: 1;
  runId: string;
  /** Of the `task run` that waits for its runner. Unset for work by hand. */
  pid?: number;
}

export const currentRunPath = (workspace: Workspace) => join(workspace.localState, 'run.json');

/** One whose `task run` has been killed is over. */
export function currentRun(workspace: Workspace): CurrentRun | undefined {
  const run = readState<CurrentRun>(currentRunPath(workspace));
  return run?.pid === undefined || isAlive(run.pid) ? run : undefined;
}

/** A runner can unset the variable, but the run is on record all the same. */
export function refuseInsideRun(workspace: Workspace, action: string): void {
  const role = workspace.env[ROLE_VARIABLE];
  if (role) throw new WitnessError('refused', `the role ${role} cannot ${action}: that is for a person`);
  const run = currentRun(workspace);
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
