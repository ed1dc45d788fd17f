// Puts a workflow's change before the judge of work.
import { type Condition, failed, type Outcome } from '../../base/outcome.js';
import { sample } from '../../base/wording.js';
import type { Step } from '../../changes/steps.js';
import type { Supervision } from '../../checks/execute.js';
import { TEST_COMMANDS } from '../../proof/run-tests.js';
import type { KeyOption } from '../../signing/private-keys.js';
import { attempt } from '../../workspace/committed.js';
import { wordsOfCriterion } from '../specs/citations.js';
import { specReader } from '../specs/criteria/parse.js';
import type { Brief } from '../work/brief.js';
import { judgeWork } from '../work/conditions.js';
import { kindOf } from '../work/kinds.js';
import type { Flow } from './flow.js';
import { redFilesThen, statesOfChange } from './red-tests.js';

const REMEDY =
  'Make them test the change. If they were wrong or have new names, take the code out and run: witness flow red';

/** A task's `work-proven` is a workflow's `proof`. */
export async function workConditions(
  flow: Flow,
  steps: Step[],
  options: Supervision & KeyOption,
): Promise<Condition[]> {
  const { workspace, state } = flow;
  const states = await statesOfChange(flow, steps, options);
  const { then, lost } = await redFilesThen(workspace, state.redFiles);
  const red = { tests: state.redTests, then };
  const { conditions } = await judgeWork(states, steps, await briefOf(flow), { ...options, red });

  let proof: Outcome | undefined = conditions['work-proven'];
  if (lost.length > 0) proof = failed(`${sample(lost)} has changed since it was red, and this clone lacks what it was`);
  else if (
    red.tests.length === 0 &&
    then.size > 0 &&
    (await states.run(TEST_COMMANDS, then)).tests[0]?.outcome === 'failed'
  )
    proof = failed(`${TEST_COMMANDS} do not pass with ${sample([...then.keys()])} as it was when it was red`);
  if (proof?.outcome === 'failed' && state.redConfirmed) proof = failed(`${proof.why}. ${REMEDY}`);
  if (options.signal?.aborted) proof = failed('it was cancelled');
  return Object.entries({ ...conditions, 'work-proven': proof }).flatMap(([name, outcome]) =>
    outcome ? { name: name === 'work-proven' ? 'proof' : name, ...outcome } : [],
  );
}

async function briefOf({ workspace, state, id }: Flow): Promise<Brief> {
  const path = state.spec;
  const spec = path === null ? undefined : await attempt(() => specReader(workspace)(path));
  const criteria = spec && 'criteria' in spec ? spec.criteria.map(wordsOfCriterion).join('\n') : '';
  const text = state.start.intent ?? id;
  const isDocs = !state.demandsRed && kindOf(text, text, criteria) === 'docs';
  return { kind: isDocs ? 'docs' : 'code', text, criteria, tests: [] };
}
