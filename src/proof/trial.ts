// Runs one test file with a change and without it, and keeps the tests that bear on the change. Every proof, of a fix,
// a task or a workflow, is made here.
import { groupsAround } from '../checks/reports/test-case.js';
import type { additionsOf } from './additions.js';
import { type ProvedTest, proves, type SideOutcome } from './decision.js';
import type { TestFile } from './parts.js';
import { type FileResult, resultOf, type TestResult } from './run-tests.js';

export type Side = 'without' | 'with';

export interface Trial {
  tests: ProvedTest[];
  /** Tests that the change may have altered, and whose runs do not show it. They count where there are no others. */
  doubtful: ProvedTest[];
  /** Why none of the file's tests is known. */
  gap?: string;
}

/** Not in turns: a test that fails every other time would then look like a proof. */
const REPEATS: Side[] = ['with', 'without', 'without', 'with', 'without', 'with', 'with', 'without'];
/** A failure with the fix needs fewer than a proof, since a mistake there passes nothing. */
const FAILURE_REPEATS = 4;
export const MOST_RUNS = 2 + REPEATS.length;

export interface TrialOptions {
  lackedBy?: ReturnType<typeof additionsOf>;
  /** The tests that count. By default those that the change has added, altered or broken. */
  among?: TestResult[];
  /** Fewer, for what takes as long as a whole suite. */
  repeats?: number;
}

/** `run` is also told how many runs that side has had. */
export async function tryFile(
  file: TestFile,
  run: (side: Side, done: number) => Promise<FileResult>,
  { lackedBy, among, repeats }: TrialOptions = {},
): Promise<Trial> {
  // With the change first, since that run shows whether the file needs a build.
  const runs: Record<Side, FileResult[]> = { with: [await run('with', 0)], without: [await run('without', 0)] };
  const outcomeOf = (side: Side, name: string): { outcome: SideOutcome; why?: string } => {
    const [first, ...rest] = runs[side].map((one) => {
      const result = resultOf(one, name);
      const lacked = side === 'without' && result.outcome === 'failed' && lackedBy?.(file, result);
      return lacked ? ({ outcome: 'not-run', why: `it needs ${lacked}, which the fix adds` } as const) : result;
    });
    const other = rest.find(({ outcome }) => outcome !== first?.outcome);
    return first && !other ? first : { outcome: 'flaky', why: first?.why ?? other?.why };
  };
  const rowOf = ({ name }: TestResult): ProvedTest => {
    const [without, withFix] = [outcomeOf('without', name), outcomeOf('with', name)];
    const why = withFix.why ?? without.why;
    return { file: file.path, name, without: without.outcome, with: withFix.outcome, ...(why && { why }) };
  };

  const { chosen, doubtful } = among ? { chosen: among, doubtful: [] } : chosenOf(file, runs, rowOf);
  for (const [done, side] of REPEATS.slice(0, repeats).entries()) {
    const rows = chosen.map(rowOf);
    if (!rows.some(proves) && !(done < FAILURE_REPEATS && rows.some((row) => row.with === 'failed'))) break;
    runs[side].push(await run(side, runs[side].length));
  }
  const [withFix] = runs.with;
  const gap = `${file.path} did not run with the fix: ${withFix?.why ?? 'its runner reports no test'}`;
  return { tests: chosen.map(rowOf), doubtful: doubtful.map(rowOf), gap: withFix?.tests.length ? undefined : gap };
}

function chosenOf(file: TestFile, runs: Record<Side, FileResult[]>, rowOf: (test: TestResult) => ProvedTest) {
  const reported = [...runs.with, ...runs.without].flatMap(({ tests }) => tests);
  const withFix = runs.with[0]?.tests ?? [];
  // A name that only the unfixed code gives rise to, as from a table in it, is no test of the change.
  const all = withFix.length > 0 ? withFix : reported;
  const groups = groupsAround(reported);
  const rows = all
    .map((test) => ({ test, row: rowOf(test), involvement: file.involvementOf(test.chain) }))
    // A test with subtests counts only by a failure of its own.
    .filter(({ test, row }) => !groups.has(test.chain.join('\0')) || row.with === 'failed' || row.without === 'failed');
  const chosen = rows.filter(
    ({ row, involvement }) =>
      involvement === 'altered' ||
      (row.without === 'passed' && row.with === 'failed') ||
      (involvement === 'shared' && row.without === 'failed' && row.with !== 'failed'),
  );
  const doubtful = rows.filter(({ involvement }) => involvement === 'shared');
  return { chosen: chosen.map(({ test }) => test), doubtful: doubtful.map(({ test }) => test) };
}
