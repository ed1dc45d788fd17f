// Whether the tests that were red owe their passing to the change, and not to an edit of their own.
import { failed, notRun, type Outcome, passed } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import type { Step } from '../../changes/steps.js';
import type { Supervision } from '../../checks/execute.js';
import { additionsOf } from '../../proof/additions.js';
import { asOnDisk, type ChangedFile, overlayOf } from '../../proof/change.js';
import type { Overlay } from '../../proof/overlay.js';
import { noteSourcesAmong, type TestFile, testFileOf } from '../../proof/parts.js';
import { type FileResult, resultOf, runTests, type TestResult } from '../../proof/run-tests.js';
import { Scratch } from '../../proof/scratch.js';
import { emptiedOverlay } from '../../proof/states.js';
import type { RedTest } from './events.js';
import type { Flow } from './flow.js';
import { labelOf, lacksBuild, partsOfChange } from './red-tests.js';

const REMEDY =
  'Make them test the change. If they were wrong or have new names, take the code out and run: witness flow red';

export async function proveRedTests(flow: Flow, steps: Step[], supervision: Supervision): Promise<Outcome> {
  const { redTests } = flow.state;
  if (redTests.length === 0) return notRun('the proof did not run, since no red test is on record by its name');
  const parts = await partsOfChange(flow.state, steps);
  const scratch = await Scratch.of(flow.workspace);
  const { outcome, why } = await prove(scratch, redTests, parts.fix, supervision);
  if (outcome === 'failed') noteSourcesAmong(flow.workspace, parts, 'workflow');
  if (supervision.signal?.aborted) return failed('it was cancelled');
  if (outcome === 'not-run') return notRun(`the proof did not run in full: ${why}`);
  return outcome === 'failed' ? failed(`${why}. ${REMEDY}`) : passed(why);
}

async function prove(scratch: Scratch, redTests: RedTest[], fix: ChangedFile[], supervision: Supervision) {
  const run = async (tests: RedTest[], overlay?: Overlay) => {
    const results: FileResult[] = [];
    for (const file of new Set(tests.map((test) => test.file)))
      results.push(await runTests(scratch, file, { ...supervision, overlay }));
    return results;
  };
  const files = new Map<string, TestFile>();
  for (const path of new Set(redTests.map(({ file }) => file)))
    files.set(path, await testFileOf(asOnDisk(scratch.workspace, path), false));
  const withChange = await run(redTests);
  const endsIn = (results: FileResult[], test: RedTest) =>
    namesOf(test, withChange).map((name) => endOf(results, test, name));
  const passesIn = (results: FileResult[]) => (test: RedTest) =>
    endsIn(results, test).every(({ outcome }) => outcome === 'passed');
  const listed = (tests: RedTest[], verb: string) =>
    `${sample(tests.map(labelOf), 3)} ${verb}${tests.length === 1 ? 'es' : ''}`;

  const unbuilt = redTests.filter((test) => endsIn(withChange, test).some(({ why }) => lacksBuild(why)));
  const tests = redTests.filter((test) => !unbuilt.includes(test));
  const faults = tests.flatMap((test) => {
    const { outcome, why } = endsIn(withChange, test).find((end) => end.outcome !== 'passed') ?? {};
    if (outcome === undefined) return [];
    return `${labelOf(test)} ${outcome === 'skipped' ? 'is skipped' : `does not pass with the change: ${why}`}`;
  });
  if (faults.length > 0) return failed(sample(faults, 3));

  const without = await run(tests, overlayOf(fix, 'before'));
  const idle = tests.filter(passesIn(without));
  if (idle.length > 0) return failed(`${listed(idle, 'pass')} without the change too`);

  // That a test cannot load without new code says nothing about what it asks of that code.
  const unrun = tests.filter((test) => endsIn(without, test).every(({ outcome }) => outcome !== 'failed'));
  // Nor does its failure for want of a new name, which is just undefined in CommonJS and under vitest.
  const lackedBy = additionsOf(fix);
  const onlyLacks = (test: RedTest) => {
    const file = files.get(test.file);
    const failures = resultFor(without, test).tests.filter(
      ({ name, outcome }) => outcome === 'failed' && name === (test.name ?? name),
    );
    return file && failures.length > 0 && failures.every((failure) => lackedBy(file, failure));
  };
  const lacking = tests.filter((test) => unrun.includes(test) || onlyLacks(test));
  const emptied = lacking.length > 0 ? await emptiedOverlay(fix) : undefined;
  if (!emptied && unrun.length > 0)
    return notRun(`the change has no body to empty for ${sample(unrun.map(labelOf), 3)}`);
  // Beside a test that has really failed, one may well ask only for a new constant.
  const mustNeedBodies = unrun.length > 0 || lacking.length === tests.length;
  if (emptied && mustNeedBodies && lacking.every(passesIn(await run(lacking, emptied))))
    return failed(`${listed(lacking, 'still pass')} when the bodies of the new code are emptied`);
  if (unbuilt.length > 0) return notRun(`ignored build output is imported by ${sample(unbuilt.map(labelOf), 3)}`);
  return passed(`${counted(tests.length, 'red test')}, passing with the change and not without it`);
}

const resultFor = (results: FileResult[], { file }: RedTest) =>
  results.find((result) => result.file === file) ?? { file, tests: [], why: 'it was not run' };

/** A whole file stands for the tests that it has now. Those that are skipped count only if there is no other. */
function namesOf(test: RedTest, withChange: FileResult[]): (string | null)[] {
  const { tests } = resultFor(withChange, test);
  if (test.name !== null || tests.length === 0) return [test.name];
  const ran = tests.filter(({ outcome }) => outcome !== 'skipped');
  return (ran.length > 0 ? ran : tests).map(({ name }) => name);
}

/** A null name is that of a script of bare assertions, of which a runner reports only its end. */
function endOf(results: FileResult[], test: RedTest, name: string | null): Pick<TestResult, 'outcome' | 'why'> {
  const result = resultFor(results, test);
  if (name !== null) return resultOf(result, name);
  const { why } = result;
  return { outcome: why === undefined ? 'passed' : why.startsWith('AssertionError') ? 'failed' : 'not-run', why };
}
