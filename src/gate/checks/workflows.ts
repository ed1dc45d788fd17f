import { classifier } from '../../agents/workflow/change.js';
import { changedLedgers, logFault } from '../../agents/workflow/commit-gate.js';
import { FLOWS } from '../../agents/workflow/events.js';
import { Flow } from '../../agents/workflow/flow.js';
import { ledgerPathOf } from '../../agents/workflow/ledger-path.js';
import type { State } from '../../agents/workflow/state.js';
import { sample, shellWord } from '../../base/wording.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { GateContext } from '../context.js';
import { type Finding, findings, type Outcome, type Rule } from '../finding.js';
import type { GateResult } from '../result.js';

const WORKFLOW_FINISHED: Rule = {
  id: 'workflow-finished',
  summary: 'A workflow that a branch adds is finished and logged',
  help: 'Complete or abandon it, and commit its log.',
};

const WORKFLOW_CLOSED: Rule = {
  id: 'workflow-closed',
  summary: 'How a workflow has ended needs review',
  help: 'Only a success has passed the gates.',
};

/** Looks at the ledgers that differ from the base's. One that was open on the base may stay open. */
export async function workflows({ workspace, found, tip, review }: GateContext): Promise<Finding[]> {
  workspace.adopt(tip.config);
  const problems: GateResult['workflowProblems'] = [];
  const closed: GateResult['workflows'] = [];
  const successes: State[] = [];
  for (const [name, { before, now }] of await changedLedgers(workspace, found?.commit)) {
    const path = FLOWS.pathOf(name);
    const flow = Flow.read(workspace, name);
    const { id = name, state } = typeof flow === 'string' ? {} : flow;
    let message = typeof flow === 'string' ? flow : undefined;
    if (before?.split('\n').some((line) => !now?.includes(line)))
      message ??= `${path} has lost events of the base. Restore it from Git.`;
    if (typeof flow !== 'string' && state?.closed) {
      message ??= await logFault(flow, workspace.tree, 'there');
      const { outcome } = state.closed;
      if (outcome === 'success') successes.push(state);
      closed.push({ id, outcome, override_used: state.overrideUsed, phases_skipped: state.skipped });
    } else if (before === undefined) {
      message ??= `the workflow ${id} is unfinished, in ${state?.phase.name}. Run \`witness flow resume ${shellWord(id)}\`, and complete or abandon it.`;
    }
    if (message !== undefined) problems.push({ id, message });
  }
  await noteUnreviewed(workspace, found?.commit, successes);

  const ended = (successful: boolean, outcome: Outcome) => {
    const some = closed.filter((flow) => (flow.outcome === 'success') === successful);
    return findings(some, describeEnd, { rule: WORKFLOW_CLOSED, outcome, key: 'workflows' });
  };
  return findings(problems, ({ id, message }) => ofFlow(id, message), {
    rule: WORKFLOW_FINISHED,
    outcome: 'failed',
    key: 'workflowProblems',
    tally: 'wrong in workflows',
  }).concat(ended(false, review), ended(true, 'notice'));
}

const ofFlow = (id: string, title: string) => ({ subject: id, title, place: { file: ledgerPathOf(id) } });

function describeEnd({ id, outcome, override_used, phases_skipped }: GateResult['workflows'][number]) {
  const overridden = override_used ? '; review overridden' : '';
  const skipped = phases_skipped.length > 0 ? `; skipped ${phases_skipped.join(', ')}` : '';
  return ofFlow(id, `workflow ${id}: ${outcome}${overridden}${skipped}`);
}

/** Work after a success is free, and a rebase changes what was reviewed, so this is for the reviewer and fails nothing. */
async function noteUnreviewed(workspace: Workspace, base: string | undefined, successes: State[]): Promise<void> {
  const [first] = successes;
  const { repository } = workspace;
  const head = first && (await repository?.head());
  if (!first || !repository || !head) return;
  const purposeOf = classifier(first);
  const reviewed = new Set(
    successes.flatMap(({ closed }) => closed?.change.map(({ path, blob }) => `${blob} ${path}`)),
  );
  const paths = (await repository.changedFiles(base, head))
    .filter(({ path, after = null }) => purposeOf(path) === 'code' && !reviewed.has(`${after} ${path}`))
    .map(({ path }) => path);
  if (paths.length > 0) workspace.note(`No workflow has reviewed this code as the branch has it: ${sample(paths, 20)}`);
}
