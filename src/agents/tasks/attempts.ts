// What this worktree keeps of its runs: the one that is open, and the attempts that were not verified.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../../../ledger/replace.js';
import { type Baseline, loadBaseline } from '../../changes/baseline.js';
import type { FileState } from '../../changes/hashing.js';
import type { Step } from '../../changes/steps.js';
import { protectionOf } from '../../checks/protection.js';
import type { Fix } from '../../fixes/fix.js';
import type { Stored } from '../../git/checkout.js';
import type { HunkVerdict } from '../../match/decide.js';
import { type CurrentRun, currentRun, currentRunPath } from '../../workspace/current-run.js';
import { readState } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { SpecStatus } from '../specs/approvals.js';
import type { Task } from '../specs/task-list.js';
import type { Brief } from '../work/brief.js';

/** A path as the baseline of a task's first attempt has it. `dirty` is unset where it was as in HEAD. */
interface Origin {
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

interface Attempts {
  v: 1;
  /** The tasks whose last run was not verified, with HEAD as that has left it. */
  open: { tasksFile: string; text: string; head: string | null; origins: Origin[] }[];
  /** The files in which all that is not committed is the work of runs, with their hashes. */
  written: [path: string, sha256: string | null][];
  /** The work by hand that another `task finish` takes up again. */
  unfinished?: ActiveRun;
}

type OfTask = { tasksFile: string; task: { text: string } };

const pathOf = (workspace: Workspace) => join(workspace.localState, 'attempts.json');
const isOf = (run: OfTask) => (one: Attempts['open'][number]) =>
  one.tasksFile === run.tasksFile && one.text === run.task.text;

function readAttempts(workspace: Workspace): Attempts {
  return readState<Attempts>(pathOf(workspace)) ?? { v: 1, open: [], written: [] };
}

/** The caller holds the lock. */
export function updateAttempts(workspace: Workspace, change: (now: Attempts) => Partial<Attempts>): void {
  const now = readAttempts(workspace);
  replaceFile(pathOf(workspace), JSON.stringify({ ...now, ...change(now) }));
}

/** The run that is under way or else, as 'unverified', the work by hand whose finish has failed. */
export function openRun(workspace: Workspace) {
  const active = activeRun(workspace);
  if (active) return { run: active, state: active.pid === undefined ? 'started' : 'running' } as const;
  const { unfinished } = readAttempts(workspace);
  return unfinished && ({ run: unfinished, state: 'unverified' } as const);
}

/** What a new run takes over. After a commit, an earlier attempt is a person's. */
export function inheritedBy(workspace: Workspace, run: OfTask, { head, files }: Baseline) {
  const { open, written } = readAttempts(workspace);
  const origins = open.find((one) => isOf(run)(one) && one.head === head)?.origins ?? [];
  const byRuns = written.flatMap(([path, sha256]) => ((files.get(path)?.sha256 ?? null) === sha256 ? path : []));
  return { origins, byRuns };
}

/** The baseline by which a run is judged. */
export function withInherited(baseline: Baseline, { origins = [], byRuns = [] }: Partial<ActiveRun>): Baseline {
  const [files, dirty, uncopied] = [new Map(baseline.files), new Map(baseline.dirty), [...baseline.uncopied]];
  for (const path of byRuns) dirty.delete(path);
  for (const origin of origins) {
    if (origin.state) files.set(origin.path, origin.state);
    else files.delete(origin.path);
    if (origin.dirty === undefined) dirty.delete(origin.path);
    else dirty.set(origin.path, origin.dirty);
    if (origin.isUncopied) uncopied.push(origin.path);
  }
  return { ...baseline, files, dirty, uncopied };
}

export function baselineOf(workspace: Workspace, run: ActiveRun): Baseline {
  return withInherited(loadBaseline(workspace, `run:${run.firstRunId ?? run.runId}`, run.baselineDigest), run);
}

interface Ending {
  steps: Step[];
  head: string | null;
  /** What leftovers.ts answers for. */
  breached: string[];
}

/** The caller holds the lock. */
export function rememberAttempt(workspace: Workspace, run: ActiveRun, baseline: Baseline, ending: Ending): void {
  const protection = protectionOf(baseline.config);
  const hashes = new Map<string, string | null>();
  for (const { before } of ending.steps) if (before) hashes.set(before.path, null);
  for (const { path, after } of ending.steps) hashes.set(path, after?.sha256 ?? null);
  const paths = [...hashes.keys()].filter(
    (path) => path !== run.tasksFile && !protection.covers(path) && !ending.breached.includes(path),
  );
  const origins = paths.map((path) => ({
    path,
    state: baseline.files.get(path),
    dirty: baseline.dirty.get(path),
    isUncopied: baseline.uncopied.includes(path),
  }));
  const { head } = ending;
  updateAttempts(workspace, ({ open, written }) => ({
    open: [
      ...open.filter((one) => !isOf(run)(one) && one.head === head),
      { tasksFile: run.tasksFile, text: run.task.text, head, origins },
    ],
    written: [
      ...written.filter(([path]) => !hashes.has(path) && run.byRuns?.includes(path)),
      ...[...hashes].filter(([path]) => paths.includes(path) && !baseline.dirty.has(path)),
    ],
  }));
}

/** For a task whose box has been earned. The caller holds the lock. */
export function closeAttempts(workspace: Workspace, run: OfTask): void {
  updateAttempts(workspace, ({ open }) => ({ open: open.filter((one) => !isOf(run)(one)), unfinished: undefined }));
}
