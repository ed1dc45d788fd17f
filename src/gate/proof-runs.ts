// Runs the tests that fixes keep against the branch's code. They are the base's, unless the branch has proven the fix anew.
import { byId } from '../base/collections.js';
import { type Fix, type ProvingTest, sameTests } from '../fixes/fix.js';
import type { Inspection } from '../fixes/inspection.js';
import { standingsOf } from '../fixes/whole/proofs.js';
import type { KeptResult, RunKept } from '../proof/kept-tests.js';
import { withoutMisfits } from '../proof/take-out.js';
import { byText } from './compared.js';
import { shared } from './context.js';
import { type Bench, benchFor } from './proof-bench.js';
import type { GateResult, ProofRun, TestRun } from './result.js';

export interface FixRun extends ProofRun {
  inspection: Inspection;
  /** A record shows that its tests have failed without it. */
  isProven: boolean;
  /** The branch has a new proof of the same tests, which no term of the fix shows. */
  isRenewed: boolean;
  /** What the branch has done to the base's tests. */
  edits: Omit<GateResult['testChanges'][number], 'id'>[];
}

const WORST_FIRST = ['failed', 'not-run', 'failed-before', 'lost-before'] as const;

export const proofRuns = shared(async (gate): Promise<FixRun[]> => {
  const text = await byText(gate);
  const kept = text.inspections.filter(({ fix }) => fix.tests);
  if (kept.length === 0) return [];
  const bench = await benchFor(gate, kept);
  const had = byId(gate.base.reconciled.fixes);
  const fixes = kept.map(({ fix }) => fix);
  const standings = standingsOf(gate.workspace, fixes);
  const questioned = new Set([...text.newlyRegressed, ...text.stillRegressed, ...text.rewritten]);
  const runs: FixRun[] = [];
  for (const inspection of kept) {
    const { fix } = inspection;
    const old = had.get(fix.id);
    const records = standings.get(fix.id)?.records ?? [];
    const isListed = old !== undefined && sameTests(old, fix);
    const isRenewed = isListed && old.amended !== fix.amended && (await bench.hasNew(records));
    const isBases = isListed && !isRenewed;
    if (isBases && gate.proving?.all !== true && !questioned.has(inspection) && !bench.mayAffect(inspection)) continue;
    const tests = isBases
      ? await ofBase(bench, old, questioned.has(inspection) && !text.stillRegressed.includes(inspection))
      : (await bench.own(fix.tests ?? [])).map(testRunOf);
    const outcome = WORST_FIRST.find((one) => tests.some((test) => test.outcome === one)) ?? 'passed';
    const edits = isBases ? await editsOf(bench, inspection, tests) : [];
    runs.push({ id: fix.id, outcome, tests, inspection, isProven: records.length > 0, isRenewed, edits });
  }
  return runs;
});

function testRunOf({ file, name, outcome, why }: KeptResult): TestRun {
  if (outcome === 'skipped') return { file, name, outcome: 'not-run', why: 'it is skipped' };
  return { file, name, outcome, ...(why && { why }) };
}

/** `overrules` is set where a pass would clear what the text has found. */
async function ofBase(bench: Bench, fix: Fix, overrules: boolean): Promise<TestRun[]> {
  const runs: TestRun[] = [];
  for (const result of await bench.bases(fix.tests ?? []))
    runs.push(result.outcome === 'passed' ? testRunOf(result) : await whoseFault(bench, result));
  if (!overrules || runs.some(({ outcome }) => outcome !== 'passed')) return runs;
  // A test that an earlier change has weakened would pass on any code.
  const control = await (await bench.onBaseWithout(fix))?.(runs);
  if (!control?.every(({ outcome }) => outcome === 'passed')) return runs;
  return runs.map((run) => ({ ...run, outcome: 'lost-before', why: 'on the base it passes without the fix too' }));
}

async function whoseFault(bench: Bench, result: KeptResult): Promise<TestRun> {
  const run = testRunOf(result);
  const [before] = await bench.onBase([result]);
  if (before?.outcome === 'failed') return { ...run, outcome: 'failed-before', why: before.why };
  if (before?.isGone || before?.outcome === 'skipped')
    return { ...run, outcome: 'lost-before', why: `on the base it is ${before.isGone ? 'gone' : 'skipped'}` };
  if (result.outcome !== 'failed') return run;
  const lacked = await bench.lackedBy(result);
  if (lacked) return { ...run, outcome: 'not-run', why: `it needs ${lacked}, which this branch takes away` };
  const [again] = await bench.again([result]);
  return again?.outcome === 'passed' ? { ...run, outcome: 'not-run', why: 'its results differ on a repeat' } : run;
}

/** Once merged, the branch's tests are the base's, and all that the next change has to pass. */
async function editsOf(bench: Bench, inspection: Inspection, runs: TestRun[]): Promise<FixRun['edits']> {
  const tests = runs.filter((run) => bench.touches(run) && (run.outcome === 'passed' || run.outcome === 'failed'));
  const edited = await bench.edited(tests);
  const edits: FixRun['edits'] = [];
  const without = tests.length > 0 ? await bench.without(inspection) : undefined;
  const has = async (run: RunKept | undefined, test: ProvingTest, outcome: string) =>
    (await run?.([test], withoutMisfits))?.[0]?.outcome === outcome;
  for (const test of tests) {
    const { file, name } = test;
    const [now] = await bench.own([test]);
    if (now?.isGone || now?.outcome === 'skipped') edits.push({ file, name, change: now.isGone ? 'gone' : 'skipped' });
    else if ((await has(without?.own, test, 'passed')) && (await has(without?.bases, test, 'failed')))
      edits.push({ file, name, change: 'weakened' });
    else if (edited.includes(test)) edits.push({ file, name, change: 'edited' });
  }
  return edits;
}
