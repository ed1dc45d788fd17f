import type { SpecStatus } from '../../agents/specs/approvals.js';
import { type FlowSummary, summaryOf, timelineOf } from '../../agents/workflow/derived.js';
import type { ReviewFinding } from '../../agents/workflow/events.js';
import { type State, staysOf } from '../../agents/workflow/state.js';
import { type Html, html } from '../../base/html.js';
import type { Outcome } from '../../base/outcome.js';
import { counted, duration } from '../../base/wording.js';
import type { Subject } from '../gather.js';
import { type Part, Unread } from '../part.js';
import { redacted } from '../redact.js';
import { describeSigner } from '../signers.js';
import { badge, blank, day, disclosure, facts, label, nameOf, SIGNERS, statement, type Tone } from '../widgets.js';
import type { ShownFlow } from '../workflows.js';

/** Older workflows start closed. */
const OPEN = 1;

const OUTCOMES: Record<NonNullable<FlowSummary['outcome']>, [Tone, string]> = {
  success: ['passed', 'Success'],
  partial: ['not-run', 'Partial'],
  reverted: ['failed', 'Reverted'],
  abandoned: ['other', 'Abandoned'],
};

const FINDINGS: Record<ReviewFinding['status'], [Tone, string]> = {
  open: ['failed', 'Open'],
  fixed: ['passed', 'Fixed'],
  accept: ['manual', 'Accepted'],
  defer: ['not-run', 'Deferred'],
  'false-positive': ['manual', 'False positive'],
};

const GATES = { passed: 'Open', failed: 'Shut', 'not-run': 'Not checked' };

export function workflowsSection({ flows, root }: Subject): Html {
  if (flows instanceof Unread) return statement('not-run', 'Not read', flows.why, root);
  const items = [
    ...flows.problems.map((problem) => statement('failed', 'Does not verify', problem, root)),
    ...flows.flows.toReversed().map((flow, index) => workflowOf(flow, root, index < OPEN)),
  ];
  return items.length > 0 ? html`${items}` : blank('No workflow. `witness flow start` begins one.');
}

function workflowOf({ flow, signer, gate, approval }: ShownFlow, root: string, open: boolean): Html {
  const summary = summaryOf(flow);
  const { id, preset, outcome, phase, verdict, override_used: overridden } = summary;
  const [tone, status]: [Tone, string] = outcome ? OUTCOMES[outcome] : ['other', 'Open'];
  const stays = staysOf(flow.state).map(
    ({ phase, seconds }) =>
      html`<li><b>${phase}</b> <span class="dim">${seconds === null ? 'now' : duration(seconds)}</span></li>`,
  );
  const account = facts([
    ['Spec', approval && approvalOf(approval)],
    ['Verdict', label(verdict ? `${verdict}, ${counted(summary.fix_loop_iterations, 'fix loop')}` : 'no review')],
    ['Gate', gate && gateOf(gate, root)],
    ...reviewsOf(flow.state, root),
    ['Red tests', label(summary.tdd_red_confirmed ? 'confirmed' : 'not confirmed')],
    ['Skipped', summary.phases_skipped.join(', ')],
    ['Evidence', label(describeSigner(signer))],
  ]);
  return disclosure(
    overridden ? [tone === 'passed' ? 'manual' : tone, 'manual'] : tone,
    html`${badge(tone, status)} <b>${id}</b> <span class="grow dim">${preset}${!outcome && `, in ${phase}`}</span> ${overridden && badge('manual', 'Review overridden')} ${badge(...SIGNERS[signer.kind])} <span class="dim">${day(summary.started_at)}</span>`,
    html`<ol class="phases label">${stays}</ol>${account}<div class="scroll events">${redacted(timelineOf(flow.state), root)}</div>`,
    open,
  );
}

const APPROVALS: Record<SpecStatus['status'], [Tone, string]> = {
  approved: ['passed', 'Approved'],
  stale: ['not-run', 'Edited since its approval'],
  missing: ['other', 'Gone'],
  'not-approved': ['other', 'Not approved'],
};

function approvalOf({ path, status, actor, at, authenticity }: SpecStatus): Html {
  const given =
    actor && at && html`<br>${label('approved by')} ${nameOf(actor)}, ${day(at)}, ${label(authenticity ?? '')}`;
  return html`${badge(...APPROVALS[status])} <code>${path}</code>${given}`;
}

/** A review speaks only for the change that it saw. */
function gateOf(gate: Part<Outcome>, root: string): Html {
  const outcome = gate instanceof Unread ? 'not-run' : gate.outcome;
  return html`${badge(outcome, GATES[outcome])} ${redacted(gate.why, root)}`;
}

/** Every review with its own findings, the newest first. */
function reviewsOf(state: State, root: string): [string, Html][] {
  const waiting = [...state.findings];
  const reviews: Html[] = [];
  for (const { type, review, actor, at, reason = '' } of state.events) {
    const items = waiting.splice(0, review?.findings.length ?? 0).map((finding) => findingOf(finding, state, root));
    if (review) reviews.push(html`${label(review.verdict)}<ul class="findings">${items}</ul>`);
    else if (type === 'override')
      reviews.push(
        html`${reviews.pop()}${badge('manual', 'Overridden')} by ${nameOf(actor)}, ${day(at)}: ${redacted(reason, root)}`,
      );
  }
  return reviews.map((shown, index): [string, Html] => [`Review ${index + 1}`, shown]).reverse();
}

function findingOf(finding: ReviewFinding, { review }: State, root: string): Html {
  const { title, severity, code, criterion, status } = finding;
  // Nobody has said what became of it, and it no longer stands in the workflow's way.
  const isOvertaken = status === 'open' && !review?.findings.includes(finding);
  const [tone, words]: [Tone, string] = isOvertaken ? ['other', 'Reviewed again since'] : FINDINGS[status];
  const place = [code && html`<code>${redacted(code, root)}</code> `, criterion && redacted(criterion, root)];
  return html`<li>${badge(tone, words)} <b>${severity}</b> ${redacted(title, root)} <span class="dim">${place}</span></li>`;
}
