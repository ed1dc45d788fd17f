// The steps that a person or an agent takes by hand.
import { WitnessError } from '../../../ledger/errors.js';
import { type Noted, requireText } from '../../base/options.js';
import { failed, type Outcome, passed } from '../../base/outcome.js';
import { closest } from '../../base/wording.js';
import { type CommandRecord, type CommandResult, runCommands, withOutput } from '../../checks/commands.js';
import type { Supervision } from '../../checks/execute.js';
import { checkedOption, Limit } from '../../config/values.js';
import { refuseInsideRun } from '../../workspace/current-run.js';
import { specNamed, specOf } from './change.js';
import type { RedTest } from './events.js';
import { Flow, type FlowOptions } from './flow.js';
import { Gates } from './gates.js';
import type { Red } from './red-tests.js';
import { type FlowStatus, statusOf } from './status.js';

/** What shells, and the package managers that use them, exit with for a program that they cannot run. */
const NOT_RUNNABLE = [126, 127];

export interface PhaseOptions extends FlowOptions {
  name: string;
  /** Names the workflow's spec now. */
  spec?: string;
}

/** Skipping phases is allowed, and recorded. Their gates are not skipped with them. */
export function enterPhase(options: PhaseOptions): Promise<FlowStatus> {
  return enterPhaseBy('command', options);
}

/** 'manual' puts on record that a person at a terminal has asked, so the library does not offer it. */
export function enterPhaseBy(trigger: 'manual' | 'command', options: PhaseOptions): Promise<FlowStatus> {
  return Flow.use(options, async (flow) => {
    const { state, workspace } = flow;
    const name = requireText(options.name, 'the phase');
    flow.refuseRole('change the phase');
    if (state.positionOf(name) < 0) {
      const names = state.definition.phases.map((phase) => phase.name);
      const meant = names.find((one) => one.includes(name)) ?? closest(name, names);
      throw new WitnessError(
        'usage',
        `there is no phase ${name}. ${meant ? `Did you mean ${meant}?` : `There are: ${names.join(', ')}`}`,
      );
    }
    if (name === state.lastPhase)
      throw new WitnessError('refused', `${name} is reached only through its gates. Run: witness flow complete`);
    const implementing = state.positionOf(name) >= state.positionOfKind('implement');
    const named = specNamed(workspace, options.spec);
    if (named !== undefined && state.spec !== null && named !== state.spec && state.isImplementing) {
      throw new WitnessError(
        'refused',
        `the implementation has begun under ${state.spec}. Go back to an earlier phase before you name another spec.`,
      );
    }
    const spec = named ?? (implementing ? await specOf(flow) : undefined);
    const skippedBefore = state.skipped;
    const { refusal, ...parts } = await new Gates(flow, { spec }).attemptMove({ to: name, trigger });
    if (!refusal || parts.exhausted)
      await flow.record({ type: 'phase', ...parts, spec: spec === state.spec ? undefined : spec }, options);
    if (refusal) throw new WitnessError('refused', refusal);

    const skipped = state.skipped.filter((phase) => !skippedBefore.includes(phase));
    if (skipped.length > 0) workspace.note(`Skipped, which is on the record: ${skipped.join(', ')}`);
    const red = state.phaseOfKind('red')?.name ?? '';
    if (state.phase.kind === 'implement' && state.visited.has(red) && !state.redConfirmed) {
      workspace.note(
        'The tests have not been seen to fail, and a success needs that. Run `witness flow red` before you implement.',
      );
    }
    return statusOf(flow);
  });
}

export interface RedResult extends Noted {
  ok: boolean;
  why: string;
  tdd_red_confirmed: boolean;
  /** Empty where only the command's failure is known. */
  tests: RedTest[];
  commands: CommandResult[];
}

/** Runs the trusted command named `test` and then the workflow's tests, and records which of them are red. */
export function confirmRed(options: FlowOptions & Supervision = {}): Promise<RedResult> {
  return Flow.use(options, async (flow) => {
    const { outcome, why, commands, redTests, redFiles } = await checkRed(flow, options);
    await flow.record({ type: 'red', red: outcome === 'passed', redTests, redFiles, commands }, options);
    const { workspace, state } = flow;
    const results = commands.map((command) => withOutput(workspace, command));
    return {
      ok: outcome === 'passed',
      why,
      tdd_red_confirmed: state.redConfirmed,
      tests: redTests ?? [],
      commands: results,
      notes: workspace.notes,
    };
  });
}

export async function checkRed(
  flow: Flow,
  supervision: Supervision,
): Promise<Outcome & Red & { commands: CommandRecord[] }> {
  const { workspace, state } = flow;
  const test = state.config.commands
    .filter(({ name }) => name === 'test')
    .map((command) => ({ ...command, required: true }));
  const commands = await runCommands(workspace, test, supervision);
  const [ran] = commands;
  if (!ran)
    throw new WitnessError(
      'not-found',
      'the config had no command named "test" when the workflow started. Add one, and start another workflow.',
    );
  const red = ran.ending === 'exited' && ran.exitCode !== 0 && !NOT_RUNNABLE.includes(ran.exitCode ?? 0);
  if (!red) return { ...failed(`not red: test ${ran.why}`), commands };
  const { outcome, why, ...found } = await (await import('./red-tests.js')).findRedTests(flow, supervision);
  if (supervision.signal?.aborted) return { ...failed('not red: it was cancelled'), commands };
  if (outcome === 'failed') return { ...failed(`not red: ${why}`), commands };
  if (outcome === 'passed') return { ...passed(why), commands, ...found };
  workspace.note(`The proof did not run, so only the command's failure is known: ${why}`);
  return { ...passed(`red: test ${ran.why}`), commands, ...found };
}

/** Raises this workflow's limits, for a reason that stays on the record. */
export function raiseLimits(
  options: FlowOptions & { loc?: number; files?: number; loops?: number; reason: string },
): Promise<FlowStatus> {
  return Flow.use(options, async (flow) => {
    refuseInsideRun(flow.workspace, 'raise a limit');
    const reason = requireText(options.reason, '--reason');
    const limits = { ...flow.state.limits };
    const given = (['loc', 'files', 'loops'] as const).filter((name) => options[name] !== undefined);
    if (given.length === 0) throw new WitnessError('usage', 'give at least one of --loc, --files and --loops');
    for (const name of given) {
      const limit = checkedOption(Limit, options[name], `--${name}`);
      if (limit < limits[name])
        throw new WitnessError(
          'usage',
          `--${name} is the new limit, and ${limit} is below the present ${limits[name]}`,
        );
      limits[name] = limit;
    }
    await flow.record({ type: 'limit', limits, reason }, options);
    return statusOf(flow);
  });
}
