import { rmSync } from 'node:fs';
import { replaceFile } from '../../../ledger/replace.js';
import type { FileState } from '../../changes/hashing.js';
import type { Fix } from '../../fixes/fix.js';
import type { Stored } from '../../git/checkout.js';
import type { HunkVerdict } from '../../match/decide.js';
import { type CurrentRun, currentRun, currentRunPath } from '../../workspace/current-run.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { SpecStatus } from '../specs/approvals.js';
import type { Task } from '../specs/task-list.js';
import type { Brief } from '../work/brief.js';

/** A path as the baseline of a task's first attempt has it. `dirty` is unset where it was as in HEAD. */
export interface Origin {
  path: string;
  state?: FileState;
  dirty?: Stored | null;
  isUncopied: boolean;
}

/** All that the decision needs to know of the time before the work. */
export interface ActiveRun extends CurrentRun {
  startedAt: string;
  tasksFile: string;
  tasksSha256: string;
  task: Task;
  baselineDigest: string;
  reportPath: string;
  unsurveyed: [path: string, hash: string][];
  specs: Pick<SpecStatus, 'path' | 'status' | 'sha256'>[];
  /** The registered fixes that were not lost, and all whole ones. */
  fixes: Fix[];
  /** How the hunks of each whole fix stood. */
  hunks?: { id: string; verdicts: HunkVerdict[] }[];
  brief?: Brief;
  /** What was in the task's box. */
  mark?: string;
  /** What the task's earlier attempts have changed. */
  origins?: Origin[];
  /** The dirty files that hold only the work of earlier runs. */
  byRuns?: string[];
  /** After a failed finish: the run that took the baseline, and the evidence that has been written since. */
  firstRunId?: string;
  evidence?: [path: string, sha256: string | undefined][];
}

export const activeRun = (workspace: Workspace) => currentRun(workspace) as ActiveRun | undefined;

/** The caller holds the lock. */
export function setActiveRun(workspace: Workspace, run: ActiveRun | undefined): void {
  if (run) replaceFile(currentRunPath(workspace), JSON.stringify(run));
  else rmSync(currentRunPath(workspace), { force: true });
}
