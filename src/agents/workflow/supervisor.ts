// The supervisor never improvises: each step is looked up in the routes, and what they do not cover goes to the person.
import * as v from 'valibot';
import { sha256 } from '../../../ledger/canonical.js';
import { WitnessError } from '../../../ledger/errors.js';
import { JsonDocument } from '../../base/json/document.js';
import { type Noted, requireText } from '../../base/options.js';
import type { Supervision } from '../../checks/execute.js';
import { PERSON, rolesOf, routeOf } from '../../config/workflow.js';
import { attempt } from '../../workspace/committed.js';
import { ROLE_VARIABLE, refuseInsideRun } from '../../workspace/current-run.js';
import { Workspace } from '../../workspace/workspace.js';
import { type Directive, directiveOf, eventsSince } from './directive.js';
import { type NewEvent, type Part, STATUSES } from './events.js';
import { Flow, type FlowOptions } from './flow.js';
import { Gates } from './gates.js';
import { nextStep } from './next-step.js';
import { type Checked, ROLE_CHECKS } from './role-checks.js';

const MOST_MALFORMED = 3;

const VerdictSchema = v.object({
  agent: v.string(),
  status: v.picklist(STATUSES, `must be one of ${STATUSES.join(', ')}`),
  next_responsibility: v.nullish(v.string(), null),
  diagnostic: v.nullish(
    v.object({
      summary: v.nullish(v.string(), ''),
      details: v.optional(v.unknown()),
      artifacts: v.nullish(v.array(v.unknown()), []),
    }),
    {},
  ),
});

export interface SubmitResult extends Noted {
  /** False where a PASS has not held up. */
  ok: boolean;
  claimed: Part<'verdict'>['claimed'];
  status: Part<'verdict'>['status'];
  /** What the check has found, where there is one. */
  why: string | null;
  next: Directive;
}

export function requireRoles({ state }: Flow): void {
  if (rolesOf(state.definition).length > 0) return;
  throw new WitnessError(
    'usage',
    `the preset ${state.start.preset} has no roles to direct. Move on with \`witness flow phase\`.`,
  );
}

/** Whose turn it is, and what they are to do. */
export function nextDirective(options: FlowOptions = {}): Promise<Directive> {
  return Workspace.use(options, async (workspace) => {
    const flow = Flow.current(workspace);
    if (!flow)
      throw new WitnessError('not-found', 'no workflow is active in this worktree. Run `witness flow start <id>`.');
    if (rolesOf(flow.state.definition).length === 0) return nextStep(flow);
    await retryGate(flow, options);
    return directiveOf(flow);
  });
}

/** A gate that held the supervisor up may have opened since, as by an approval. */
async function retryGate(flow: Flow, options: FlowOptions): Promise<void> {
  const { kind, to } = flow.state.waiting ?? {};
  const { move } =
    kind === 'gate' && to !== undefined ? await new Gates(flow).attemptMove({ to, trigger: 'command' }) : {};
  if (move) await flow.record({ type: 'phase', move }, options);
}

export interface SubmitOptions extends FlowOptions, Supervision {
  /** The verdict, as JSON. Or else `file` holds it. */
  verdict?: string | Uint8Array;
  file?: string;
  /** That of the directive which it answers. If the workflow has moved on since, it is refused. */
  iteration?: number;
}

/** Takes the verdict of the role whose turn it is, checks a PASS, and moves on. */
export function submitVerdict(options: SubmitOptions): Promise<SubmitResult> {
  return Flow.use(options, async (flow) => {
    requireRoles(flow);
    await retryGate(flow, options);
    const { workspace, state } = flow;
    const turn = directiveOf(flow);
    if (turn.mode === 'terminate') throw new WitnessError('refused', `no role has a turn. ${turn.directive}`);
    if ((workspace.env[ROLE_VARIABLE] || turn.agent) !== turn.agent) flow.refuseRole(`take the turn of ${turn.agent}`);
    if ((options.iteration ?? turn.iteration) !== turn.iteration)
      throw new WitnessError('refused', 'the workflow has moved on since that directive');
    const { name, bytes } =
      options.file === undefined
        ? { name: 'the verdict', bytes: Buffer.from(options.verdict ?? '') }
        : workspace.input(options.file);
    const input = sha256(bytes);

    const judged = await attempt(() => judge(flow, new JsonDocument(name, bytes), input, options));
    if (options.signal?.aborted) throw new WitnessError('refused', 'cancelled: the verdict was not recorded');
    if (judged instanceof WitnessError) {
      const recent = eventsSince(state, ({ verdict, type }) => verdict || type === 'answer');
      const count = recent.filter(({ type }) => type === 'malformed').length + 1;
      const reason = `The verdict was malformed: ${judged.message}`;
      const wait =
        count < MOST_MALFORMED
          ? undefined
          : { kind: 'person' as const, why: `${turn.agent} has given ${count} malformed verdicts. ${reason}` };
      await flow.record({ type: 'malformed', reason, wait }, options);
      throw new WitnessError(
        'invalid-input',
        `${judged.message}. ${wait ? 'That was the third, so the workflow waits for the person.' : 'Submit it again.'}`,
      );
    }
    const { verdict, checked, summary } = judged;
    const said = checked?.outcome === 'not-run' ? `a PASS cannot be checked: ${checked.why}` : summary;
    const onward = await route(flow, verdict, said, checked?.parts);
    await flow.record({ type: 'submit', input, verdict, reason: checked?.why, ...checked?.parts, ...onward }, options);
    // A gate sees a review only once that is on the record.
    if (checked?.parts?.review) await retryGate(flow, options);
    const { claimed, status } = verdict;
    return {
      ok: claimed === status,
      claimed,
      status,
      why: checked?.why ?? null,
      next: directiveOf(flow),
      notes: workspace.notes,
    };
  });
}

async function judge(flow: Flow, document: JsonDocument, input: string, supervision: Supervision) {
  const { phase } = flow.state;
  const { agent, status: claimed, next_responsibility, diagnostic } = document.check(VerdictSchema);
  if (agent !== phase.role) throw document.error(['agent'], `it is the turn of ${phase.role}, not of ${agent}`);
  const artifacts = diagnostic.artifacts.filter((artifact) => typeof artifact === 'string');
  const written = (document.value as { diagnostic?: unknown }).diagnostic ?? null;
  const verdict: Part<'verdict'> = {
    agent,
    claimed,
    status: claimed,
    responsibility: next_responsibility,
    diagnostic: JSON.stringify(written),
    artifacts,
  };

  // A review that fails is a review all the same.
  const isChecked = claimed === 'PASS' || (claimed === 'FAIL' && phase.check === 'review');
  const claim = { passes: claimed === 'PASS', artifacts, details: diagnostic.details, input };
  const checked = phase.check && isChecked ? await ROLE_CHECKS[phase.check](flow, claim, supervision) : undefined;
  if (claimed !== 'PASS' || !checked || checked.outcome === 'passed')
    return { verdict, checked, summary: diagnostic.summary };
  verdict.status = checked.outcome === 'failed' ? 'FAIL' : 'ERROR';
  verdict.responsibility = phase.mender ?? agent;
  // The reviewer's own words are what the mender needs. Elsewhere the role's are of a pass that was none.
  if (phase.check !== 'review' || checked.details)
    verdict.diagnostic = JSON.stringify({
      summary: checked.why,
      details: checked.details ?? {},
      artifacts,
      assumptions_made: [],
    });
  return { verdict, checked, summary: checked.why };
}

async function route(
  flow: Flow,
  verdict: Part<'verdict'>,
  summary: string,
  pending: Checked['parts'],
): Promise<Pick<NewEvent, 'move' | 'wait' | 'exhausted'>> {
  const { state } = flow;
  const { agent, status, responsibility } = verdict;
  const toPerson = (why: string, to?: string) => ({
    wait: { kind: 'person' as const, why: `${why}${summary && `: ${summary}`}`, to },
  });
  if (status === 'NEEDS_INPUT') return { wait: { kind: 'input', why: summary || `${agent} needs input` } };
  if (status === 'ERROR') return toPerson(`${agent} has ended in an error`);
  const to = routeOf(state.definition, state.phase.name, status, responsibility);
  if (to === undefined || to === PERSON)
    return toPerson(`no role can take a ${status} in ${state.phase.name} with the responsibility ${responsibility}`);

  // Only getting further than ever before, or the person's word, is progress.
  const furthest = Math.max(...[...state.visited].map((name) => state.positionOf(name)));
  const progress = state.events.find(
    (event) => event.move && event.verdict?.status !== 'FAIL' && state.positionOf(event.move.to) === furthest,
  );
  const recent = eventsSince(state, (event) => event === progress || event.type === 'answer');
  const failures = recent.filter((event) => event.verdict?.status === 'FAIL').length + 1;
  if (status === 'FAIL' && failures >= state.config.workflow.maxAttempts)
    return toPerson(`${failures} failures have led no further`, to);

  const { refusal, ...parts } = await new Gates(flow, pending).attemptMove({ to, trigger: 'command' });
  return refusal === undefined ? parts : { ...parts, wait: { kind: 'gate', why: refusal, to } };
}

/** The person's word, for which the workflow has waited. */
export function answerFlow(options: FlowOptions & { text: string }): Promise<Directive> {
  return Flow.use(options, async (flow) => {
    const { state } = flow;
    const { waiting, phase } = state;
    const text = requireText(options.text, 'the answer');
    refuseInsideRun(flow.workspace, 'answer');
    if (!waiting)
      throw new WitnessError('usage', 'the workflow is not waiting for an answer. See `witness flow next`.');
    if (waiting.kind === 'choice' && !phase.choices?.includes(text))
      throw new WitnessError('usage', `the answer must be one of: ${phase.choices?.join(', ')}`);
    const to = waiting.kind === 'choice' ? state.definition.phases[state.position + 1]?.name : waiting.to;
    const { refusal, move } = to === undefined ? {} : await new Gates(flow).attemptMove({ to, trigger: 'manual' });
    if (refusal) throw new WitnessError('refused', refusal);
    await flow.record({ type: 'answer', reason: text, move }, options);
    return directiveOf(flow);
  });
}
