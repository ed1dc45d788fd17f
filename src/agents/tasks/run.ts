import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sha256 } from '../../../ledger/canonical.js';
import { WitnessError } from '../../../ledger/errors.js';
import type { SigningKey } from '../../../ledger/keys.js';
import type { Noted } from '../../base/options.js';
import type { Baseline } from '../../changes/baseline.js';
import { stateOf } from '../../changes/hashing.js';
import { type CommandRecord, recordOf } from '../../checks/commands.js';
import { type Execution, execute, type Supervision } from '../../checks/execute.js';
import { Argv, checkedOption, Milliseconds } from '../../config/values.js';
import { actorOf, freshId } from '../../evidence/actor.js';
import { authenticityOf, evidenceSigner } from '../../evidence/journal.js';
import { type KeyOption, withoutKey } from '../../signing/private-keys.js';
import { RUN_VARIABLE, refuseInsideRun } from '../../workspace/current-run.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import type { Task } from '../specs/task-list.js';
import {
  type ActiveRun,
  baselineOf,
  closeAttempts,
  openRun,
  rememberAttempt,
  setActiveRun,
  updateAttempts,
} from './attempts.js';
import { decide } from './decision.js';
import { RUNS, type RunRecord } from './evidence.js';
import { setLeftovers, undecidedLeftovers } from './leftovers.js';
import { observeEnd, observeStart } from './observe.js';
import { type RunResult, resultOf } from './show.js';

export interface TaskOptions extends WorkspaceOptions, KeyOption {
  /** The tasks file. */
  file: string;
  id: string;
}

export interface FinishOptions extends WorkspaceOptions, KeyOption, Supervision {
  /** False leaves the trusted commands out, so that the task cannot be verified. */
  verify?: boolean;
}

export interface RunOptions extends TaskOptions, FinishOptions {
  /** The runner. It is started in the root, without a shell. */
  argv: string[];
  timeoutMs?: number;
}

export interface StartResult extends Noted {
  ok: true;
  runId: string;
  task: Task;
  /** Where a report may be written. */
  report: string;
}

/** Takes a baseline, runs the runner and the trusted commands, decides, and signs the evidence. */
export function runTask(options: RunOptions): Promise<RunResult> {
  return Workspace.use(options, async (workspace) => {
    const argv = checkedOption(Argv, options.argv, 'the runner, after --,');
    const timeoutMs =
      options.timeoutMs === undefined
        ? workspace.config().runner.timeoutMs
        : checkedOption(Milliseconds, options.timeoutMs, '--timeout-ms');
    const key = evidenceSigner(workspace, options);
    // Agents' sandboxes let them write to the temporary folder, and not to Git's.
    const { run, baseline } = await begin(workspace, options, {
      pid: process.pid,
      reportPath: join(workspace.scratch(), 'report.json'),
    });
    const env = {
      [RUN_VARIABLE]: run.runId,
      WITNESS_REPORT: run.reportPath,
      WITNESS_TASKS_FILE: run.tasksFile,
      WITNESS_TASK_ID: run.task.id,
      WITNESS_TASK_TEXT: (run.brief?.text ?? run.task.text).replaceAll('\0', '').slice(0, 10_000),
    };
    try {
      const { signal, onOutput } = options;
      const execution = await execute(argv, { cwd: workspace.root, env, timeoutMs, signal, onOutput, input: true });
      const runner = await runnerRecord(workspace, argv, execution);
      // What this workspace has learnt of Git is from before the run, and the run may have removed the current folder.
      const { root } = workspace;
      return await Workspace.use({ ...options, cwd: root, root }, (after) =>
        conclude(after, run, baseline, runner, key, options),
      );
    } finally {
      await workspace.locked(async () => setActiveRun(workspace, undefined));
    }
  });
}

/** The command line may hold an API key, even in its first word. */
async function runnerRecord(workspace: Workspace, argv: string[], execution: Execution): Promise<CommandRecord> {
  const [typed = ''] = argv;
  const name = basename(execution.ending === 'not-started' ? typed.replace(/[=\s].*/s, '') : typed);
  const ended = { ...execution, why: execution.why.replaceAll(typed, name) };
  const record = await recordOf(workspace, { name: 'runner', argv: [name], required: true }, ended);
  return { ...record, argvSha256: sha256(JSON.stringify(argv)) };
}

/** Begins a run whose work is done by hand or in an editor. */
export function startTask(options: TaskOptions): Promise<StartResult> {
  return Workspace.use(options, async (workspace) => {
    evidenceSigner(workspace, options);
    const reportPath = join(workspace.localState, 'report.json');
    const { run } = await begin(workspace, options, { reportPath });
    rmSync(reportPath, { force: true });
    return { ok: true, runId: run.runId, task: run.task, report: reportPath, notes: workspace.notes };
  });
}

/** Ends the run that `startTask` began, as `runTask` would. If that is not verified, it may be finished again. */
export function finishTask(options: FinishOptions = {}): Promise<RunResult> {
  return Workspace.use(options, async (workspace) => {
    const started = await workspace.locked(async () => {
      const open = openRun(workspace);
      if (open?.state !== 'started') refuseInsideRun(workspace, 'finish a task');
      if (!open)
        throw new WitnessError(
          'not-found',
          'no task has been started in this worktree. Begin with: witness task start <tasks.md> <id>',
        );
      const run = open.state === 'unverified' ? { ...open.run, runId: freshId() } : open.run;
      // The commands cannot finish it a second time.
      setActiveRun(workspace, { ...run, pid: process.pid });
      return run;
    });
    try {
      const baseline = baselineOf(workspace, started);
      workspace.adopt(baseline.config);
      const run = { ...started, reportPath: workspace.env.WITNESS_REPORT || started.reportPath };
      const result = await conclude(workspace, run, baseline, null, evidenceSigner(workspace, options), options);
      await workspace.locked(async () => {
        setActiveRun(workspace, undefined);
        if (!result.ok) updateAttempts(workspace, () => ({ unfinished: afterFailure(workspace, started, result) }));
      });
      return result;
    } catch (error) {
      // A new start would take the work for the user's own, so a run that could not be decided stays open.
      await workspace.locked(async () => setActiveRun(workspace, started));
      if (!(error instanceof WitnessError)) throw error;
      throw new WitnessError(
        error.code,
        `${error.message} (The run stays open. To give it up: \`witness task abort\`)`,
      );
    }
  });
}

function afterFailure(workspace: Workspace, run: ActiveRun, { evidence }: RunResult): ActiveRun {
  const hash = stateOf(workspace.fileAt(evidence).absolute, 'sha1')?.sha256;
  return { ...run, firstRunId: run.firstRunId ?? run.runId, evidence: [...(run.evidence ?? []), [evidence, hash]] };
}

function begin(workspace: Workspace, { file, id }: TaskOptions, more: Pick<ActiveRun, 'pid' | 'reportPath'>) {
  return workspace.locked(async () => {
    refuseInsideRun(workspace, 'start another');
    const { run, baseline } = await observeStart(workspace, file, id, more);
    setLeftovers(workspace, undecidedLeftovers(run));
    updateAttempts(workspace, () => ({ unfinished: undefined }));
    setActiveRun(workspace, run);
    return { run, baseline };
  });
}

async function conclude(
  workspace: Workspace,
  run: ActiveRun,
  baseline: Baseline,
  runner: CommandRecord | null,
  key: SigningKey,
  options: FinishOptions,
): Promise<RunResult> {
  workspace.adopt(baseline.config);
  const facts = await observeEnd(workspace, run, baseline, runner, options);
  const { changes, verification, report, testsChanged } = facts;
  const actor = await actorOf(workspace);
  const sign = (taskFault: string | undefined) => {
    const { status, conditions } = decide({ ...facts, taskFault });
    const tick = status === 'verified' ? facts.tick : undefined;
    const { id, text, line } = run.task;
    const record: RunRecord = {
      runId: run.runId,
      status,
      conditions,
      tasksFile: run.tasksFile,
      task: { id, text, line },
      actor,
      startedAt: run.startedAt,
      at: new Date().toISOString(),
      head: baseline.head,
      baseline: baseline.digest,
      // Where a copy lies on this machine is nobody else's business.
      changes: changes.map(({ saved: _, ...change }) => change),
      runner,
      report: typeof report === 'object' ? JSON.parse(withoutKey(JSON.stringify(report), key)) : null,
      commands: verification?.commands ?? [],
      testsChanged,
      specs: run.specs.map(({ path, sha256 }) => ({ path, sha256 })),
      tick: tick?.lines ?? null,
    };
    RUNS.append(workspace, run.runId, record, key, tick?.write);
    if (status === 'verified') closeAttempts(workspace, run);
    return record;
  };
  const value = await workspace.locked(async () => {
    setLeftovers(workspace, facts.leftovers);
    rememberAttempt(workspace, run, baseline, facts.ending);
    try {
      return sign(facts.taskFault);
    } catch (error) {
      // A box that cannot be ticked takes its record back with it, and the evidence must not be lost with that.
      if (!(error instanceof WitnessError)) throw error;
      return sign(error.message.replace(/^.*?no entry was added: /, ''));
    }
  });
  const attested = { value, authenticity: authenticityOf(key.publicKey, baseline.config) };
  return { ...resultOf(workspace, attested), changes };
}
