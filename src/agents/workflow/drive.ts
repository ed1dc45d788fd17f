import { WitnessError } from '../../../ledger/errors.js';
import { execute, type Supervision, succeeded } from '../../checks/execute.js';
import { rolesOf } from '../../config/workflow.js';
import { attempt } from '../../workspace/committed.js';
import { ROLE_VARIABLE } from '../../workspace/current-run.js';
import { Workspace } from '../../workspace/workspace.js';
import { completeFlow } from './complete.js';
import { choiceOf } from './directive.js';
import { Flow, type FlowOptions } from './flow.js';
import { holdersOf, readPointer } from './pointer.js';
import { nextDirective, requireRoles, submitVerdict } from './supervisor.js';

/**
 * Runs each role's program in turn, until the workflow is complete or needs the person. `ok` is for a success, and `root`
 * is another than at the start if a role has resumed the workflow in a new worktree.
 */
export async function driveFlow(given: FlowOptions & Supervision) {
  const { root, roles } = await Flow.use(given, async (flow) => {
    requireRoles(flow);
    const { workspace, state } = flow;
    const { roles } = state.config.workflow;
    const unset = rolesOf(state.definition).filter((role) => !Object.hasOwn(roles, role));
    if (unset.length === 0) return { root: workspace.root, roles };
    throw new WitnessError(
      'usage',
      `when the workflow started, the config had no "workflow.roles" for: ${unset.join(', ')}. Add them, and start another.`,
    );
  });
  const options = { ...given, root };
  const { signal, onOutput } = options;
  const turns: { agent: string; phase: string; status: string }[] = [];
  let next = await nextDirective(options);
  for (; next.mode !== 'terminate'; next = await nextDirective(options)) {
    const { agent, phase, iteration } = next;
    const { argv = [], timeoutMs } = roles[agent] ?? {};
    const ran = await execute(argv, {
      cwd: options.root,
      input: `${JSON.stringify(next)}\n`,
      env: { [ROLE_VARIABLE]: agent },
      timeoutMs,
      signal,
      onOutput,
    });
    options.root = await rootAfterTurn(options, next.run_id);
    if (ran.ending === 'cancelled') return { ok: false, root: options.root, turns, next, completion: null };
    const failure = { agent, status: 'ERROR', diagnostic: { summary: `its program ${ran.why}` } };
    const verdict = succeeded(ran) ? lastObjectIn(ran.stdout.kept.toString()) : JSON.stringify(failure);
    const result = await attempt(() => submitVerdict({ ...options, verdict, iteration }));
    turns.push({ agent, phase, status: result instanceof WitnessError ? 'malformed' : result.status });
  }
  const finished =
    next.waiting === null && (await Flow.use(options, async ({ state }) => choiceOf(state) !== 'discard'));
  const completion = finished ? await completeFlow(options) : null;
  return { ok: completion?.ok === true, root: options.root, turns, next: await nextDirective(options), completion };
}

/** A role may have taken the workflow to a worktree of its own, as spec-forge asks. */
function rootAfterTurn(options: FlowOptions, id: string): Promise<string> {
  return Workspace.use(options, async (workspace) => {
    const { location } = workspace.requireRepository('a workflow');
    const [holder] = readPointer(location.gitDir) ? [] : holdersOf(location, id);
    return holder?.root ?? workspace.root;
  });
}

/** Agents talk before they answer, and put JSON in fences. The verdict is the last object that begins a line. */
function lastObjectIn(output: string): string {
  const start = `\n${output}`.lastIndexOf('\n{');
  return start < 0 ? output : output.slice(start, output.lastIndexOf('}') + 1);
}
