// A role's PASS is a claim like any other, and is checked.
import { resolve } from 'node:path';
import * as v from 'valibot';
import { WitnessError } from '../../../ledger/errors.js';
import { describeIssue } from '../../base/json/document.js';
import { failed, notRun, type Outcome, passed, unless } from '../../base/outcome.js';
import { pathInside } from '../../base/paths.js';
import { counted } from '../../base/wording.js';
import { requiredPassed, runCommands } from '../../checks/commands.js';
import type { Supervision } from '../../checks/execute.js';
import type { Phase } from '../../config/workflow.js';
import { readIfReadable } from '../../workspace/tree.js';
import { auditAgainst } from '../specs/audit.js';
import { isMarkdown, specOf } from './change.js';
import { checkCrap } from './crap.js';
import type { NewEvent, ReviewFinding } from './events.js';
import type { Flow } from './flow.js';
import { Gates } from './gates.js';
import { checkRed } from './phases.js';
import { changeBeside, confirmedByRole } from './review.js';

const BLOCKING_CONFIDENCE = 80;

const Figure = v.union([v.number(), v.pipe(v.string(), v.decimal(), v.transform(Number))], 'must be a number');

/** As a share of 1, a certain finding would block nothing. */
const Confidence = v.pipe(
  Figure,
  v.check((figure) => figure <= 0 || figure >= 1, 'must be from 0 to 100, and not a share of 1'),
);

const ReviewDetails = v.object({
  crap: v.nullish(Figure),
  findings: v.nullish(v.array(v.looseObject({ confidence: Confidence })), []),
});

export interface Claim {
  passes: boolean;
  artifacts: string[];
  details: unknown;
  /** The hash of the verdict's text. */
  input: string;
}

/** 'not-run' where there is nothing to check it with. `details` go to the role that must mend it. */
export type Checked = Outcome & { parts?: Omit<NewEvent, 'type'>; details?: unknown };

/** Roles list their notes too, and write absolute paths. The spec is the one with criteria. */
async function specAmong(flow: Flow, artifacts: string[]): Promise<string | undefined> {
  const { root } = flow.workspace;
  const listed = artifacts.flatMap((typed) => pathInside(root, resolve(root, typed)) ?? []).filter(isMarkdown);
  for (const spec of listed) if ((await new Gates(flow, { spec }).criteria(false)).outcome === 'passed') return spec;
  return (await specOf(flow)) ?? listed[0];
}

export const ROLE_CHECKS: Record<
  NonNullable<Phase['check']>,
  (flow: Flow, claim: Claim, supervision: Supervision) => Promise<Checked>
> = {
  async audit(flow, { artifacts }) {
    const { workspace, state } = flow;
    const spec = state.spec ?? (await specAmong(flow, artifacts));
    if (!spec || !(await readIfReadable(workspace.tree, spec)))
      return failed(`${spec ?? 'the spec'} does not exist. Write it, and list its path among the artifacts.`);
    const criteria = await new Gates(flow, { spec }).criteria(false);
    if (criteria.outcome === 'failed') return criteria;
    if (state.start.intent === null)
      return {
        ...passed('its criteria are valid; it was not audited, since the workflow has no --intent'),
        parts: { spec },
      };
    const { markers } = await auditAgainst(workspace, spec, state.start.intent);
    const fault = `the audit has ${counted(markers.length, 'open marker')}. Take each out of the spec, or ask the person to ratify it.`;
    return { ...unless([markers.length > 0 && fault], 'the audit is clean'), parts: { spec }, details: { markers } };
  },

  async red(flow, _, supervision) {
    const { state } = flow;
    if (!state.config.commands.some(({ name }) => name === 'test'))
      return notRun('the config has no command named "test"');
    const { commands, redTests, redFiles, ...outcome } = await checkRed(flow, supervision);
    // On a second pass the feature may be there already, and the tests cannot fail again for want of it.
    const again = state.redConfirmed && state.visited.has(state.phaseOfKind('implement')?.name ?? '');
    return {
      ...(again && commands[0]?.exitCode === 0 ? passed('red was confirmed before') : outcome),
      parts: { commands, redTests, redFiles, red: outcome.outcome === 'passed' },
    };
  },

  async commands({ workspace, state }, _, supervision) {
    const commands = await runCommands(workspace, state.config.commands, supervision);
    return { ...requiredPassed(commands), parts: { commands } };
  },

  async review(flow, { passes, details, input }, supervision) {
    const parsed = v.safeParse(ReviewDetails, typeof details === 'object' && details !== null ? details : {});
    if (!parsed.success)
      throw new WitnessError('invalid-input', `in diagnostic.details, ${describeIssue(parsed.issues[0])}`);
    const crap = passes ? await checkCrap(flow, parsed.output.crap, supervision) : undefined;
    if (crap?.outcome === 'not-run') return crap;
    const text = (value: unknown) => (typeof value === 'string' ? value : null);
    const findings = parsed.output.findings.map(
      (finding, index): ReviewFinding => ({
        n: index + 1,
        title: text(finding.title) ?? text(finding.summary) ?? `finding ${index + 1}`,
        severity: text(finding.severity),
        code: text(finding.code),
        evidence: text(finding.evidence),
        criterion: text(finding.criterion),
        conflict: text(finding.conflict),
        unverifiable: false,
        status: finding.confidence >= BLOCKING_CONFIDENCE ? 'open' : 'accept',
      }),
    );
    const blocking = findings.filter(({ status }) => status === 'open').length;
    const outcome = unless(
      [
        crap?.outcome === 'failed' && crap.why,
        blocking > 0 && `${counted(blocking, 'finding')} with a confidence of ${BLOCKING_CONFIDENCE} or more`,
      ],
      `nothing blocks${crap ? `; ${crap.why}` : ''}`,
    );
    const verdict = passes && outcome.outcome === 'passed' ? 'VERIFIED' : 'BROKEN';
    const confirmations = verdict === 'VERIFIED' ? await confirmedByRole(flow, details) : [];
    if (typeof confirmations === 'string') return notRun(confirmations);
    return {
      ...outcome,
      details: crap?.details && { ...Object(details), ...crap.details },
      parts: {
        commands: crap?.parts?.commands,
        review: { verdict, findings, confirmations, change: await changeBeside(flow, input) },
      },
    };
  },
};
