// What the runs of proving tests come to, and what they overrule.

import { WitnessError } from '../../../ledger/errors.js';
import { byId } from '../../base/collections.js';
import type { UndoReason } from '../../fixes/examine.js';
import type { Inspection } from '../../fixes/inspection.js';
import { proveAgain } from '../../fixes/whole/proofs.js';
import { title } from '../../fixes/wording.js';
import { titleOf } from '../../proof/kept-tests.js';
import { byText } from '../compared.js';
import type { GateContext } from '../context.js';
import { type Description, type Finding, findings, type Outcome, type Rule } from '../finding.js';
import { amendmentOf, type FixVerdicts } from '../fix-comparison.js';
import { type FixRun, proofRuns } from '../proof-runs.js';
import type { ProofRun, TestRun } from '../result.js';

const FIX_WORKS: Rule = {
  id: 'fix-works',
  summary: 'The tests that prove a fix must still pass',
  help: 'Mend the code. If the change is meant, prove the fix again with `witness amend --prove`, or use `witness retire`.',
};

const TEST_KEPT: Rule = {
  id: 'test-kept',
  summary: 'A test that proves a fix goes on proving it',
  help: 'Restore the test, or prove the fix again with `witness amend --prove`. `witness amend --no-prove` gives up its tests.',
};

const DID: Record<TestRun['outcome'], string> = {
  passed: 'passes',
  failed: 'fails',
  'not-run': 'did not run',
  'failed-before': 'fails on the base already',
  'lost-before': 'no longer proves it',
};

const CHANGES = {
  edited: 'has been edited',
  gone: 'is gone',
  skipped: 'is skipped',
  weakened: 'now passes without the fix',
};

const isUndone = ({ verdict }: Inspection, how: UndoReason) => verdict.state === 'regressed' && verdict.reason === how;

/** With only some of its hunks undone, a fix may pass because no test needs those. */
const isOverruled = (run: FixRun) => run.outcome === 'passed' && run.isProven && !isUndone(run.inspection, 'partial');

export async function afterRuns(gate: GateContext, text: FixVerdicts): Promise<FixVerdicts> {
  const runs = await proofRuns(gate);
  const [holding, broken] = [runs.filter(isOverruled), runs.filter(({ outcome }) => outcome === 'failed')];
  const apartFrom = (some: FixRun[], all: Inspection[]) =>
    all.filter((one) => !some.some((run) => run.inspection === one));
  const seen = (some: FixRun[]) => some.filter(({ inspection }) => inspection.verdict.state === 'present').length;
  const had = byId(gate.base.reconciled.fixes);
  const renewed = runs
    .filter(({ id, isRenewed }) => isRenewed && !text.amended.some((one) => one.id === id))
    .map(({ id, inspection: { fix } }) => amendmentOf(had.get(id) ?? fix, fix));
  return {
    ...text,
    present: text.present + holding.length - seen(holding) - seen(broken),
    newlyRegressed: apartFrom(holding, text.newlyRegressed),
    stillRegressed: apartFrom(holding, text.stillRegressed),
    rewritten: apartFrom([...holding, ...broken], text.rewritten),
    amended: [...text.amended, ...renewed],
  };
}

function described({ id, outcome, tests, inspection }: FixRun, ...remarks: string[]): Description {
  const shown = tests.filter((test) => test.outcome === outcome);
  const details = shown.flatMap((test) => [
    `${DID[outcome]}: ${titleOf(test)}`,
    ...(test.why ? [`  ${test.why}`] : []),
  ]);
  return { subject: id, title: title(inspection.fix), details: [...details, ...remarks], place: placeOf(inspection) };
}

function placeOf({ fix, movedTo, located, verdict }: Inspection): Description['place'] {
  const file = movedTo ?? fix.file;
  const line = located?.find(({ path }) => path === file)?.line;
  return line === undefined || !('hash' in verdict) ? { own: 'fixes' } : { file, line };
}

export async function provingTests(gate: GateContext): Promise<Finding[]> {
  const text = await byText(gate);
  const runs = await proofRuns(gate);
  const having = (...outcomes: ProofRun['outcome'][]) => runs.filter(({ outcome }) => outcomes.includes(outcome));
  const shown = (some: FixRun[], outcome: Outcome, tally: string, remark?: (run: FixRun) => string): Finding[] => {
    const advice = outcome === 'failed' && !remark ? FIX_WORKS.help : undefined;
    const kind = { rule: FIX_WORKS, outcome, key: 'proofs', tally, advice };
    return some.map((run) => ({
      ...described(run, ...(remark ? [remark(run)] : [])),
      kind,
      value: { id: run.id, outcome: run.outcome, tests: run.tests } satisfies ProofRun,
    }));
  };
  const again = ({ id }: FixRun) => `If its test or what that calls has changed, prove it again: ${proveAgain(id)}`;
  for (const run of having('not-run')) {
    const test = run.tests.find(({ outcome }) => outcome === 'not-run');
    const message = `the test that proves ${run.id} did not run: ${test && titleOf(test)}: ${test?.why}. ${again(run)}`;
    gate.doubts.push({ error: new WitnessError('inconclusive', message), told: true });
  }
  const isBack = (run: FixRun) =>
    isOverruled(run) && text.newlyRegressed.includes(run.inspection) && isUndone(run.inspection, 'absent');
  const stillFixed = having('passed').filter((run) => !isBack(run));
  const back = () =>
    'Yet the unfixed code is back. If the bug is mended elsewhere now, name that commit with `witness amend --from`.';
  const edits = runs.flatMap(({ id, edits }) => edits.map((edit) => ({ id, ...edit })));
  const edited = (isLost: boolean, outcome: Outcome, tally: string) =>
    findings(
      edits.filter(({ change }) => (change !== 'edited') === isLost),
      (edit) => ({
        subject: `${edit.id} ${titleOf(edit)}`,
        title: `${edit.id}: the test that proves it ${CHANGES[edit.change]}`,
        details: [titleOf(edit)],
        place: edit.change === 'gone' ? { own: 'fixes' } : { file: edit.file },
      }),
      { rule: TEST_KEPT, outcome, key: 'testChanges', tally, ...(isLost && { advice: TEST_KEPT.help }) },
    );
  return [
    ...shown(having('failed'), 'failed', 'broken'),
    ...edited(true, 'failed', 'with a test lost'),
    ...shown(having('passed').filter(isBack), gate.review, 'undone but working', back),
    ...edited(false, gate.review, 'with a test edited'),
    ...shown(having('not-run'), 'not-run', 'not run', again),
    ...shown(having('failed-before', 'lost-before'), 'not-run', 'unproven before', again),
    ...shown(stillFixed, 'passed', 'passed by test'),
  ];
}
