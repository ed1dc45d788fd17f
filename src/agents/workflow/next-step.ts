// What comes next in a preset without roles: the first thing that a success needs and does not have yet.
import { sample, shellWord } from '../../base/wording.js';
import { PERSON } from '../../config/workflow.js';
import { specOf } from './change.js';
import { type Directive, directiveOf } from './directive.js';
import type { Flow } from './flow.js';
import { Gates } from './gates.js';

interface Step {
  directive: string;
  isPersons?: true;
}

export async function nextStep(flow: Flow): Promise<Directive> {
  const turn = directiveOf(flow);
  if (flow.state.closed || flow.state.waiting) return turn;
  const { directive, isPersons } = await firstLacking(flow);
  return isPersons
    ? { ...turn, agent: PERSON, directive, waiting: 'gate' }
    : { ...turn, agent: 'agent', directive, mode: 'normal' };
}

async function firstLacking(flow: Flow): Promise<Step> {
  const { state } = flow;
  const spec = await specOf(flow);
  const gates = new Gates(flow, { spec });
  if (spec === undefined)
    return {
      directive: `Write a spec with Given / When / Then acceptance criteria, and name it with: witness flow phase ${shellWord(state.phase.name)} --spec <file>`,
    };
  const criteria = await gates.criteria(false);
  if (criteria.outcome === 'failed')
    return { directive: `Write ${spec}, with Given / When / Then acceptance criteria. So far, ${criteria.why}` };
  const approval = await gates.approval();
  if (approval.outcome === 'failed') return { directive: approval.why, isPersons: true };

  if (state.phaseOfKind('red') && !state.redConfirmed && (state.demandsRed || !state.isImplementing))
    return { directive: 'Write tests that fail for want of the change, and no other code. Then run: witness flow red' };
  if (!state.isImplementing) {
    const name = shellWord(state.phaseOfKind('implement')?.name ?? '');
    return { directive: `Begin the implementation. Run: witness flow phase ${name}` };
  }
  return afterImplementation(flow, gates);
}

async function afterImplementation({ state }: Flow, gates: Gates): Promise<Step> {
  const reviewing = 'have the change reviewed against each criterion, and run: witness flow review <file>';
  const [loops, scope, tests] = [gates.fixLoops(), await gates.scope(), await gates.testReferences()];
  if (loops.outcome === 'failed') return { directive: loops.why, isPersons: true };
  if (scope.outcome === 'failed') return { directive: scope.why };
  if (!state.review) return { directive: `Make the tests pass. Then ${reviewing}` };
  if (tests.outcome === 'failed') return { directive: `Name a test for each criterion. ${tests.why}` };
  if ((await gates.staleness()).length > 0) return { directive: `The review is stale, so ${reviewing}` };
  const verdict = gates.verdict();
  if (verdict.outcome === 'failed')
    return state.verdict === 'AMBIGUOUS'
      ? { directive: verdict.why, isPersons: true }
      : { directive: `Mend the change, since ${verdict.why.replace(/\.$/, '')}. Then ${reviewing}` };
  const open = state.review.findings.flatMap(({ n, status }) => (status === 'open' ? String(n) : []));
  return open.length > 0
    ? { directive: `Resolve the open findings (${sample(open)}) with: witness flow finding <n> <resolution>` }
    : { directive: 'Run: witness flow complete' };
}
