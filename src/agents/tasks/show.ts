import { WitnessError } from '../../../ledger/errors.js';
import type { Noted } from '../../base/options.js';
import type { Change } from '../../changes/attribution.js';
import { type CommandResult, withOutput } from '../../checks/commands.js';
import type { Attested, Authenticity } from '../../evidence/journal.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { type Acceptance, RUNS, type RunRecord, type RunStatus } from './evidence.js';

/** A run's evidence. For an acceptance without a run, the lists are empty. */
export interface RunResult
  extends Noted,
    Omit<RunRecord, 'status' | 'changes' | 'runner' | 'commands' | 'startedAt' | 'baseline'> {
  /** Whether the box was earned: by verification, or by a person's acceptance. */
  ok: boolean;
  status: RunStatus;
  startedAt: string | null;
  changes: Change[];
  runner: CommandResult | null;
  commands: CommandResult[];
  /** `over` is the status that the run had by itself. */
  acceptance: { reason: string; actor: string; at: string; over: RunStatus | null } | null;
  authenticity: Authenticity;
  /** The file that holds it. */
  evidence: string;
}

/** The signed evidence of a run, by its id or the start of one. */
export function showTask(options: WorkspaceOptions & { runId: string }): Promise<RunResult> {
  return Workspace.use(options, async (workspace) => readRun(workspace, options.runId));
}

export function readRun(workspace: Workspace, typed: string): RunResult {
  const [name, other] = RUNS.names(workspace).filter((one) => typed !== '' && one.startsWith(typed));
  if (name === undefined) throw new WitnessError('not-found', `there is no run ${typed} in .witness/runs`);
  if (other !== undefined) throw new WitnessError('usage', `several runs start with ${typed}. Give the whole id.`);
  const { records, problem = `${RUNS.pathOf(name)} is empty` } = RUNS.read(workspace, name);
  const newest = records.at(-1);
  if (!newest) throw new WitnessError('refused', `this evidence does not verify: ${problem}`);
  return resultOf(workspace, newest, records[0]?.value);
}

/** `first` is the first record of the same ledger. */
export function resultOf(
  workspace: Workspace,
  { value, authenticity }: Pick<Attested<RunRecord | Acceptance>, 'value' | 'authenticity'>,
  first = value,
): RunResult {
  const run = first.status === 'manually-accepted' ? undefined : first;
  const { runId, status, tasksFile, task, actor, at, head, tick } = value;
  return {
    ok: status === 'verified' || status === 'manually-accepted',
    runId,
    status,
    conditions: run?.conditions ?? [],
    changes: run?.changes ?? [],
    commands: run?.commands.map((command) => withOutput(workspace, command)) ?? [],
    runner: run?.runner ? withOutput(workspace, run.runner) : null,
    report: run?.report ?? null,
    testsChanged: run?.testsChanged ?? [],
    specs: run?.specs ?? [],
    acceptance:
      value.status === 'manually-accepted' ? { reason: value.reason, actor, at, over: run?.status ?? null } : null,
    tasksFile,
    task,
    tick,
    head,
    actor,
    startedAt: run?.startedAt ?? null,
    at,
    authenticity,
    evidence: RUNS.pathOf(runId),
    notes: workspace.notes,
  };
}
