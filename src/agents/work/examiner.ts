// Chooses the tests of a file that bear on the work, and puts them before the judge.

import { once } from '../../base/memo.js';
import { type Emptying, type Finding, judgeOf, unpassed, unreported } from '../../proof/need.js';
import { testFileOf } from '../../proof/parts.js';
import { resultOf, type TestResult } from '../../proof/run-tests.js';
import { emptiedOverlay, type States } from '../../proof/states.js';
import { isAccessory, roleOf } from '../../source/role.js';
import { blocksOf } from '../../source/test-outline.js';
import { codebaseOf } from '../specs/codebase.js';
import type { Brief } from './brief.js';
import { outlineAt } from './old-assertions.js';

export type Examiner = ReturnType<typeof examinerOf>;

/** `declared` are the chains of the declarations that it may come from. */
type IsMeant = (test: TestResult, declared: string[][]) => boolean;

export function examinerOf(states: States, { kind, redFiles = [] }: Brief) {
  const judge = judgeOf(states);
  /** Tests for code that was there before need that code, and not the change. */
  const oldCode: Emptying = {
    what: 'the code is',
    overlay: once(async () => emptiedOverlay(await allCode(states), ['bodies', 'values'])),
  };
  const ofGoneFiles = once(async () => {
    const gone = states.parts.support.filter(({ after }) => !after);
    return Promise.all(gone.map((file) => outlineAt(file, 'before')));
  });

  /** By default the tests that the run has added or altered. `isOld` is set for one that was there before. */
  async function examine(path: string, isMeant?: IsMeant): Promise<(Finding & { isOld?: boolean })[]> {
    const changed = states.fileAt(path);
    const file = await testFileOf(changed, states.parts.support.length > 0);
    const now = await states.run(path, states.now);
    // A script of bare assertions reports no test, so only a command can show what it needs.
    if (now.tests.length === 0 && now.why === undefined && file.outline.tests.length === 0)
      return [{ state: 'unknown', why: `${path} reports no test` }];
    if (now.tests.length === 0) return [unreported(file, now)];
    const earlier = [await outlineAt(changed, 'before'), ...(await ofGoneFiles())];

    const chosen = new Map<TestResult, boolean>();
    for (const test of now.tests) {
      const declared = blocksOf(file.outline, test.chain).map(({ chain }) => chain);
      const involvement = file.involvementOf(test.chain);
      if (isMeant ? !isMeant(test, declared) : involvement === 'untouched') continue;
      const wasDeclared = earlier.some((old) => blocksOf(old, test.chain).length > 0);
      if (!isMeant && wasDeclared && involvement === 'shared' && /tests$/.test(kind)) continue;
      // To edit a test that an earlier task has left red is no touching up.
      const wasRed = async () =>
        redFiles.includes(path) &&
        involvement === 'altered' &&
        resultOf(await states.run(path, states.before), test.name).outcome !== 'passed';
      chosen.set(test, !isMeant && (involvement === 'shared' || wasDeclared) && !(await wasRed()));
    }
    const tests = [...chosen.keys()];
    const findings: Finding[] =
      kind === 'failing-tests'
        ? tests.map((test) => unpassed(file, test) ?? { state: 'idle', why: `${path}::${test.name} passes` })
        : await judge.tests(file, tests, kind === 'tests' ? oldCode : undefined);
    const ages = [...chosen.values()];
    return findings.map((finding, at) => ({ ...finding, isOld: ages[at] }));
  }

  return { examine, judge, oldCode, ofGoneFiles };
}

/** As if all of it were new. */
async function allCode(states: States) {
  const { code } = await codebaseOf(states.workspace);
  const isProgram = (path: string) => /(?<!\.config)\.(?:[cm]?[jt]sx?|py|go|java|rs)$/.test(path);
  return code
    .filter((path) => roleOf(path) === 'source' && !isAccessory(path) && isProgram(path))
    .map((path) => ({ ...states.fileAt(path), before: null }));
}
