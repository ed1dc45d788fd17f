// Whether tests need a change in the working tree. Failing without it is not enough: a test of new code does that for
// want of a name. Such a test must also fail when the new code keeps its names and does nothing.
import { once } from '../base/memo.js';
import { lacksCode, missingIn } from '../checks/runners/failures.js';
import { isConstant } from '../source/assertions.js';
import { blocksOf } from '../source/test-outline.js';
import { additionsOf } from './additions.js';
import { unchanged } from './change.js';
import { type ProvedTest, proves } from './decision.js';
import type { Overlay } from './overlay.js';
import { type TestFile, testFileOf } from './parts.js';
import type { FileResult, TestResult } from './run-tests.js';
import { emptiedOverlay, type States } from './states.js';
import { type TrialOptions, tryFile } from './trial.js';

/**
 * What one test says. `idle` would pass without the work and `hollow` with the work emptied. `unwritten` lacks code that
 * is still to come, and `unloaded` is broken in another way.
 */
export interface Finding {
  state: 'proves' | 'idle' | 'hollow' | 'fails' | 'unwritten' | 'unloaded' | 'unknown';
  why: string;
}

/** A state in which a test must fail, if there is one, and what has been emptied there. */
export interface Emptying {
  what: string;
  overlay: () => Promise<Overlay | undefined>;
}

/** Three runs a side, since each takes as long as the project's whole suite. */
const COMMAND_REPEATS = 4;

export const among = (findings: Finding[], ...states: Finding['state'][]) =>
  findings.filter(({ state }) => states.includes(state));

export function judgeOf(states: States) {
  const lackedBy = additionsOf(states.parts.fix);
  const newCode: Emptying = {
    what: 'the new code is',
    overlay: once(() => emptiedOverlay(states.parts.fix, ['bodies', 'values'])),
  };
  const trial = async (file: TestFile, sides: { with: Overlay; without: Overlay }, options: TrialOptions) =>
    (await tryFile(file, (side, done) => states.run(file.path, sides[side], done), options)).tests;

  /** All names are still there, so what a test misses is something that a body should have returned. */
  async function byEmptying(file: TestFile, tests: TestResult[], { what, overlay }: Emptying): Promise<Finding[]> {
    const without = tests.length > 0 ? await overlay() : undefined;
    if (!without) return tests.map((test) => said(file, test, 'unknown', 'needs code that cannot be emptied'));
    const run = async (side: string, done: number) =>
      side === 'with'
        ? states.run(file.path, states.now, done)
        : missesAsFailures(await states.run(file.path, without, done));
    return (await tryFile(file, run, { among: tests })).tests.map((row) => {
      if (proves(row)) return said(file, row, 'proves', `fails when ${what} emptied, and passes with it`);
      if (row.without === 'passed') return said(file, row, 'hollow', `still passes when ${what} emptied`);
      return flaky(file, row) ?? said(file, row, 'unknown', `did not run when ${what} emptied (${row.why})`);
    });
  }

  return {
    /** One finding for each of a file's tests, in order. With `emptying` they need that code, and not the change. */
    async tests(file: TestFile, tests: TestResult[], emptying?: Emptying): Promise<Finding[]> {
      const found = new Map(tests.map((test) => [test.name, unpassed(file, test)]));
      const open = () => tests.filter(({ name }) => !found.get(name));
      if (!emptying && states.without.size === 0)
        for (const test of open()) found.set(test.name, said(file, test, 'idle', 'passes without the change too'));
      const sides = { with: states.now, without: states.without };
      if (!emptying && open().length > 0)
        for (const row of await trial(file, sides, { among: open(), lackedBy }))
          found.set(row.name, byRemoval(file, row));
      const rest = open();
      const emptied = await byEmptying(file, rest, emptying ?? newCode);
      return tests.flatMap((test) => found.get(test.name) ?? emptied[rest.indexOf(test)] ?? []);
    },

    /** The config's commands, as one test. `name` is one of the pseudo-files of `runTests`. */
    async commands(name: string, sides: { with: Overlay; without: Overlay }): Promise<Finding> {
      const says = (state: Finding['state'], what: string) => ({ state, why: `${name} ${what}` });
      const { tests, why } = await states.run(name, sides.with);
      if (tests[0]?.outcome !== 'passed')
        return says('unknown', `do not pass in a copy of the tree (${tests[0]?.why ?? why})`);
      const file = await testFileOf(unchanged(name, null), false);
      const [row] = await trial(file, sides, { among: tests, repeats: COMMAND_REPEATS });
      if (row?.without === 'passed') return says('idle', 'pass without the change too');
      if (row?.without === 'not-run') return says('unknown', `did not run without the change (${row.why})`);
      return row && proves(row)
        ? says('proves', 'fail without the change and pass with it')
        : says('idle', 'differ on a repeat');
    },
  };
}

const said = ({ path }: TestFile, { name }: { name: string }, state: Finding['state'], what: string): Finding => ({
  state,
  why: `${path}::${name} ${what}`,
});

const flaky = (file: TestFile, row: ProvedTest) =>
  [row.with, row.without].includes('flaky') ? said(file, row, 'idle', 'differs on a repeat') : undefined;

function byRemoval(file: TestFile, row: ProvedTest): Finding | undefined {
  if (proves(row)) return said(file, row, 'proves', 'fails without the change and passes with it');
  return (
    flaky(file, row) ??
    (row.without === 'passed' ? said(file, row, 'idle', 'passes without the change too') : undefined)
  );
}

const missesAsFailures = (result: FileResult): FileResult => ({
  ...result,
  tests: result.tests.map((test) => (test.why?.startsWith('what it uses') ? { ...test, outcome: 'failed' } : test)),
});

/** What a test says that has not passed. A failure that no code could mend says nothing. */
export function unpassed(file: TestFile, test: TestResult): Finding | undefined {
  if (test.outcome === 'passed') return undefined;
  if (test.outcome === 'skipped') return said(file, test, 'idle', 'is skipped');
  const found =
    test.outcome === 'failed'
      ? said(file, test, 'fails', `fails (${test.why})`)
      : unrun(`${file.path}::${test.name}`, test);
  const blocks = found.state === 'fails' || found.state === 'unwritten' ? blocksOf(file.outline, test.chain) : [];
  if (blocks.length > 0 && blocks.every(({ text }) => isConstant(text)))
    return said(file, test, 'unloaded', 'fails whatever the code does');
  return found;
}

/** What a file says of which no test is reported. */
export function unreported({ path, outline }: TestFile, result: FileResult): Finding {
  const found = unrun(path, result);
  const isEmpty = outline.tests.length > 0 && outline.tests.every(({ text }) => isConstant(text));
  if (found.state === 'unwritten' && isEmpty)
    return { state: 'unloaded', why: `no test in ${path} asks anything of the code` };
  // A script of bare assertions is one test.
  return result.why?.startsWith('AssertionError') ? { state: 'fails', why: `${path} fails (${result.why})` } : found;
}

function unrun(what: string, { why, isUnfinished }: Pick<FileResult, 'why' | 'isUnfinished'>): Finding {
  if (why === undefined) return { state: 'idle', why: `${what} runs no test` };
  const text = `${what} did not run (${why})`;
  if (isUnfinished || why.includes('is ignored by Git')) return { state: 'unknown', why: text };
  const isUnwritten = lacksCode(why) || (missingIn(why) !== undefined && !/ is not defined/.test(why));
  return { state: isUnwritten ? 'unwritten' : 'unloaded', why: text };
}
