import * as v from 'valibot';
import { sha256 } from '../../../ledger/canonical.js';
import { WitnessError } from '../../../ledger/errors.js';
import { requireText } from '../../base/options.js';
import { normalizePath } from '../../base/paths.js';
import { sample } from '../../base/wording.js';
import { contentOfBytes, lineCount } from '../../changes/contents.js';
import { refuseInsideRun } from '../../workspace/current-run.js';
import { readIfReadable } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import { checkSpec } from '../specs/check.js';
import { boundOf, stepsOf, withoutInputs } from './change.js';
import { type Part, RESOLUTIONS, type ReviewFinding } from './events.js';
import { Flow, type FlowOptions } from './flow.js';
import { Gates, loopsUsedUp, noSpec } from './gates.js';
import { criteriaIn, isRetracted, parseReview } from './review-file.js';
import { type FlowStatus, statusOf } from './status.js';

/** The change as a review is bound to it. The review's own file may lie in the tree. */
export async function changeBeside(flow: Flow, input: string): Promise<Part<'review'>['change']> {
  return boundOf(flow, withoutInputs(flow.state, await stepsOf(flow), input));
}

/** The ids of the spec's criteria, and functions that find them in a reviewer's words. */
async function criteriaOf(workspace: Workspace, spec: string) {
  const criteria = (await checkSpec(workspace, spec)).criteria.map(({ id }) => id);
  const known = new Map(criteria.map((id) => [id.toUpperCase(), id]));
  const knownIn = (text: string | null) => criteriaIn(text).flatMap((id) => known.get(id) ?? []);
  const confirmedIn = (said: string[]) => said.filter((one) => !isRetracted(one)).flatMap(knownIn);
  return { criteria, knownIn, confirmedIn };
}

const Confirming = v.object({ confirmations: v.array(v.string()) });

/** What the reviewing role's PASS confirms, or why there is nothing to confirm. One that leaves a criterion out is malformed. */
export async function confirmedByRole({ workspace, state }: Flow, details: unknown): Promise<string[] | string> {
  if (state.spec === null) return noSpec(state.phase.name);
  const { criteria, confirmedIn } = await criteriaOf(workspace, state.spec);
  if (criteria.length === 0) return `${state.spec} has no criterion to confirm`;
  const confirmed = new Set(v.is(Confirming, details) ? confirmedIn(details.confirmations) : []);
  const missing = criteria.filter((id) => !confirmed.has(id));
  if (missing.length === 0) return [...confirmed];
  throw new WitnessError(
    'invalid-input',
    `the review passes, and does not confirm ${sample(missing, 20)}. List each criterion that you have checked in diagnostic.details.confirmations`,
  );
}

/** Records a review of the change as it is now. One that is malformed is not recorded. */
export function recordReview(options: FlowOptions & { file: string }): Promise<FlowStatus> {
  return Flow.use(options, async (flow) => {
    const { workspace, state } = flow;
    flow.refuseRole('record a review');
    if (state.spec === null) throw new WitnessError('refused', noSpec(state.phase.name));
    const { name, bytes } = workspace.input(requireText(options.file, 'the file'));
    const written = parseReview(name, bytes);
    const { criteria, knownIn, confirmedIn } = await criteriaOf(workspace, state.spec);

    const numbered = new Set(written.findings.flatMap(({ n }) => n ?? [])).size === written.findings.length;
    const findings = written.findings.map(
      (finding, index): ReviewFinding => ({
        ...finding,
        n: (numbered && finding.n) || index + 1,
        unverifiable: knownIn(finding.criterion).length === 0,
        status: 'open',
      }),
    );
    const confirmations = [...new Set(confirmedIn(written.confirmations))];
    const covered = new Set([...confirmations, ...findings.flatMap(({ criterion }) => knownIn(criterion))]);
    const uncovered = criteria.filter((id) => !covered.has(id));
    const faults = uncovered.length > 0 ? [`it neither confirms nor has a finding for ${sample(uncovered, 20)}`] : [];
    if (written.verdict === 'VERIFIED' && confirmations.length === 0)
      faults.push(`it is VERIFIED and confirms no criterion of ${state.spec}`);
    for (const { n, code } of findings) {
      const fault = await faultOfReference(workspace, code);
      if (fault) faults.push(`finding ${n} ${fault}`);
    }
    if (faults.length > 0)
      throw new WitnessError('invalid-input', `${name} is malformed, and was not recorded: ${faults.join('; ')}`);

    const input = sha256(bytes);
    const change = await changeBeside(flow, input);
    if (state.isUncountedLoop(change) && !state.loopsLeft) {
      await flow.record({ type: 'review', input, exhausted: true }, options);
      throw new WitnessError('refused', loopsUsedUp(state.limits.loops));
    }
    const review = { verdict: written.verdict, findings, confirmations, change };
    await flow.record({ type: 'review', input, review }, options);
    return statusOf(flow);
  });
}

async function faultOfReference(workspace: Workspace, code: string | null): Promise<string | undefined> {
  const [, typed = '', first, last = first] =
    /^[`[]?([^`]+?)`?:L?(\d+)(?:[-–]L?(\d+))?(?![\w-])/.exec(code?.trim().slice(0, 5000) ?? '') ?? [];
  if (first === undefined) return 'has no code reference of the form path:line';
  const path = normalizePath(typed);
  const bytes = path === undefined ? undefined : await readIfReadable(workspace.tree, path);
  if (!bytes) return `refers to ${typed}, which is no file in this tree`;
  const lines = lineCount(contentOfBytes(bytes));
  return [first, last].every((line) => Number(line) >= 1 && Number(line) <= lines)
    ? undefined
    : `refers to ${code}, and that file has ${lines} lines`;
}

/** `resolution` is 'fixed', 'accept', 'defer' or 'false-positive'. */
export function resolveFinding(
  options: FlowOptions & { n: number; resolution: string; reason?: string },
): Promise<FlowStatus> {
  return Flow.use(options, async (flow) => {
    const { n, reason } = options;
    flow.refuseRole('resolve a finding');
    const resolution = RESOLUTIONS.find((one) => one === options.resolution);
    if (!resolution) throw new WitnessError('usage', `a finding is resolved as one of: ${RESOLUTIONS.join(', ')}`);
    if (!flow.state.review?.findings.some((finding) => finding.n === n)) {
      throw new WitnessError('not-found', `the newest review has no finding ${n}. See \`witness flow status\`.`);
    }
    await flow.record({ type: 'finding', finding: { n, resolution }, reason }, options);
    return statusOf(flow);
  });
}

/** `confirm` asks the person. The override holds for this review alone. */
export function overrideAmbiguous(
  options: FlowOptions & { reason: string; confirm(id: string): Promise<boolean> },
): Promise<FlowStatus> {
  return Flow.use(options, async (flow) => {
    const reason = requireText(options.reason, 'the reason');
    refuseInsideRun(flow.workspace, 'override a review');
    if (flow.state.verdict !== 'AMBIGUOUS')
      throw new WitnessError(
        'refused',
        `only an AMBIGUOUS review can be overridden, and this one is ${flow.state.verdict ?? 'not there'}`,
      );
    const stale = await new Gates(flow).staleness();
    if (stale.length > 0)
      throw new WitnessError('refused', `the review is stale: ${sample(stale)} changed after it. Review again.`);
    if (!(await options.confirm(flow.id))) throw new WitnessError('refused', 'the override was not confirmed');
    await flow.record({ type: 'override', reason }, options);
    return statusOf(flow);
  });
}
