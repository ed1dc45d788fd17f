import { WitnessError } from '../../ledger/errors.js';
import { execute, type Supervision, succeeded } from '../checks/execute.js';
import { rolesOf } from '../config/workflow.js';
import { ROLE_VARIABLE } from '../tasks/active-run.js';
import { attempt } from '../workspace/committed.js';
import { type CompleteResult, completeFlow } from './complete.js';
import { choiceOf, type Directive } from './directive.js';
import { Flow, type FlowOptions } from './flow.js';
import { nextDirective, submitVerdict } from './supervisor.js';

export interface DriveResult {
  /** Whether the workflow has ended in a success. */
  ok: boolean;
  turns: { agent: string; phase: string; status: string }[];
  /** Where it has stopped. */
  next: Directive;
  completion: CompleteResult | null;
}

/** Runs each role's program in turn, until the workflow is complete or needs the person. */
export async function driveFlow(options: FlowOptions & Supervision): Promise<DriveResult> {
  const { root, roles } = await Flow.use(options, async ({ workspace, state }) => {
    const { roles } = state.config.workflow;
    const unset = rolesOf(state.definition).filter((role) => !Object.hasOwn(roles, role));
    if (unset.length === 0) return { root: workspace.root, roles };
    throw new WitnessError(
      'usage',
      `when the workflow started, the config had no "workflow.roles" for: ${unset.join(', ')}. Add them, and start another.`,
    );
  });
  const { signal, onOutput } = options;
  const turns: DriveResult['turns'] = [];
  let next = await nextDirective(options);
  for (; next.mode !== 'terminate'; next = await nextDirective(options)) {
    const { agent, phase, iteration } = next;
    const { argv = [], timeoutMs } = roles[agent] ?? {};
    const ran = await execute(argv, {
      cwd: root,
      input: `${JSON.stringify(next)}\n`,
      env: { [ROLE_VARIABLE]: agent },
      timeoutMs,
      signal,
      onOutput,
    });
    if (ran.ending === 'cancelled') return { ok: false, turns, next, completion: null };
    const failure = { agent, status: 'ERROR', diagnostic: { summary: `its program ${ran.why}` } };
    const verdict = succeeded(ran) ? lastObjectIn(ran.stdout.kept.toString()) : JSON.stringify(failure);
    const result = await attempt(() => submitVerdict({ ...options, verdict, iteration }));
    turns.push({ agent, phase, status: result instanceof WitnessError ? 'malformed' : result.status });
  }
  const finished =
    next.waiting === null && (await Flow.use(options, async ({ state }) => choiceOf(state) !== 'discard'));
  const completion = finished ? await completeFlow(options) : null;
  return { ok: completion?.ok === true, turns, next: await nextDirective(options), completion };
}

/** Agents talk before they answer, and put JSON in fences. The verdict is the last object that begins a line. */
function lastObjectIn(output: string): string {
  const start = `\n${output}`.lastIndexOf('\n{');
  return start < 0 ? output : output.slice(start, output.lastIndexOf('}') + 1);
}
