import { join } from 'node:path';
import { replaceFile } from '../../../ledger/replace.js';
import { type Baseline, loadBaseline } from '../../changes/baseline.js';
import type { Step } from '../../changes/steps.js';
import { protectionOf } from '../../checks/protection.js';
import { readState } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { ActiveRun, Origin } from './active-run.js';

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

export function readAttempts(workspace: Workspace): Attempts {
  return readState<Attempts>(pathOf(workspace)) ?? { v: 1, open: [], written: [] };
}

/** The caller holds the lock. */
export function updateAttempts(workspace: Workspace, change: (now: Attempts) => Partial<Attempts>): void {
  const now = readAttempts(workspace);
  replaceFile(pathOf(workspace), JSON.stringify({ ...now, ...change(now) }));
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
