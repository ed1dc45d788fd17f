import { WitnessError } from '../../../ledger/errors.js';
import { replaceFile } from '../../../ledger/replace.js';
import { type Noted, requireText } from '../../base/options.js';
import { type Condition, failed, notRun, passed } from '../../base/outcome.js';
import { sample, shellWord } from '../../base/wording.js';
import { type CommandResult, requiredPassed, runCommands, withOutput } from '../../checks/commands.js';
import type { Supervision } from '../../checks/execute.js';
import { attempt } from '../../workspace/committed.js';
import { Workspace } from '../../workspace/workspace.js';
import { boundOf, scopeOf } from './change.js';
import type { NewEvent, Part } from './events.js';
import { Flow, type FlowOptions } from './flow.js';
import { Gates } from './gates.js';
import { logPath, logText } from './log.js';
import { dropPointer, readPointer } from './pointer.js';

/** A preset need have no red phase. The others have failed instead where the config requires them to run. */
const OPTIONAL = ['red', 'proof', 'work-done', 'tests-kept'];

export interface CompleteResult extends Noted {
  /** False where a success was refused. The workflow then stays active. */
  ok: boolean;
  id: string;
  outcome: Part<'close'>['outcome'] | null;
  /** The gates of a success. Other outcomes have none. */
  conditions: Condition[];
  commands: CommandResult[];
  /** The execution log, from the root. */
  log: string | null;
}

/** Closes the workflow and writes its execution log. A success must pass every gate, now. */
export function completeFlow(
  options: FlowOptions & Supervision & { outcome?: 'success' | 'partial' | 'reverted' } = {},
): Promise<CompleteResult> {
  return Flow.use(options, async (flow) => {
    const { outcome = 'success' } = options;
    if (!['success', 'partial', 'reverted'].includes(outcome))
      throw new WitnessError('usage', '--outcome is success, partial or reverted');
    if (outcome !== 'success') return close(flow, new Gates(flow), outcome, {}, options);

    const { workspace, state } = flow;
    const commands = await runCommands(workspace, state.config.commands, options);
    // After the commands, so that one that rewrites the change makes the review stale.
    const gates = new Gates(flow);
    const open = state.review?.findings.filter(({ status }) => status === 'open').map(({ n }) => String(n)) ?? [];
    const findings =
      open.length === 0
        ? passed('none is open')
        : failed(`open: ${sample(open)}. Resolve each with \`witness flow finding\`.`);
    const redSkipped =
      !state.demandsRed && !state.redConfirmed && !state.visited.has(state.phaseOfKind('red')?.name ?? '');
    const conditions: Condition[] = [
      { name: 'approval', ...(await gates.approval()) },
      { name: 'criteria', ...(await gates.testReferences()) },
      { name: 'red', ...(redSkipped ? notRun('its phase is skipped, which is on the record') : gates.red()) },
      { name: 'commands', ...requiredPassed(commands) },
      ...(await (await import('./work.js')).workConditions(flow, await gates.steps(), options)),
      { name: 'scope', ...(await gates.scope()) },
      { name: 'review', ...(await gates.review()) },
      { name: 'findings', ...findings },
      { name: 'fix-loops', ...gates.fixLoops() },
    ];
    const holds = conditions.every(
      ({ name, outcome }) => outcome === 'passed' || (outcome === 'not-run' && OPTIONAL.includes(name)),
    );
    const move = { to: state.lastPhase, trigger: 'command' } as const;
    if (holds) return close(flow, gates, outcome, { conditions, commands, move }, options);
    const results = commands.map((command) => withOutput(workspace, command));
    return { ok: false, id: flow.id, outcome: null, conditions, commands: results, log: null, notes: workspace.notes };
  });
}

/** Closes the workflow without a result. This works even if its ledger is lost, or the worktree would stay blocked. */
export async function abandonFlow(options: FlowOptions & { reason: string }): Promise<CompleteResult> {
  const reason = requireText(options.reason, '--reason');
  const lost = await Workspace.use(options, async (workspace) => {
    const { gitDir } = workspace.requireRepository('a workflow').location;
    const id = readPointer(gitDir)?.id;
    workspace.config();
    const problem = await attempt(() => Flow.current(workspace));
    if (id === undefined || !(problem instanceof WitnessError)) return undefined;
    dropPointer(gitDir, id);
    const notes = [`No log was written, since the ledger does not hold what happened. ${id} is no longer active here.`];
    return { ok: true, id, outcome: 'abandoned' as const, conditions: [], commands: [], log: null, notes };
  });
  return lost ?? Flow.use(options, (flow) => close(flow, new Gates(flow), 'abandoned', { reason }, options));
}

async function close(
  flow: Flow,
  gates: Gates,
  outcome: Part<'close'>['outcome'],
  parts: Omit<NewEvent, 'type'>,
  options: FlowOptions,
): Promise<CompleteResult> {
  const { workspace, state } = flow;
  const steps = await gates.steps();
  const { ok, files, added, deleted } = await scopeOf(state, steps);
  const closing = { outcome, scope: { ok, files, added, deleted }, change: await boundOf(flow, steps) };
  await flow.record({ type: 'close', ...parts, close: closing }, options, () => writeLog(flow));
  const log = logPath(state);
  const ignored = await (await flow.repository.backend()).ignored([log]);
  if (ignored.size > 0) workspace.note(`Git ignores the log, and a commit needs it. Run: git add -f ${shellWord(log)}`);
  const commands = parts.commands?.map((command) => withOutput(workspace, command)) ?? [];
  return { ok: true, id: flow.id, outcome, conditions: parts.conditions ?? [], commands, log, notes: workspace.notes };
}

/** Writes a closed workflow's log again, from its ledger. */
export function restoreLog(options: FlowOptions & { id: string }): Promise<{ ok: true; log: string }> {
  return Workspace.useLocked(options, async (workspace) => {
    const flow = Flow.named(workspace, options.id);
    if (!flow.state.closed) throw new WitnessError('usage', `${flow.id} is not closed, and has no log yet`);
    writeLog(flow);
    return { ok: true, log: logPath(flow.state) };
  });
}

function writeLog({ workspace, state }: Flow): void {
  replaceFile(workspace.fileAt(logPath(state)).absolute, logText(state));
}
