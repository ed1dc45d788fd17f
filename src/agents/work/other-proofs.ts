// What proves work that no test of its own does: the old tests of a refactoring or a removal, or the commands as a whole.
import { posix } from 'node:path';
import { once } from '../../base/memo.js';
import { sample } from '../../base/wording.js';
import { textOf } from '../../proof/change.js';
import { among, type Finding } from '../../proof/need.js';
import { testFileOf } from '../../proof/parts.js';
import { COMMANDS, TEST_COMMANDS } from '../../proof/run-tests.js';
import { emptiedOverlay, type States } from '../../proof/states.js';
import { isText, roleOf } from '../../source/role.js';
import { blocksOf } from '../../source/test-outline.js';
import { codebaseOf } from '../specs/codebase.js';
import type { Brief } from './brief.js';
import type { Examiner } from './examiner.js';
import { asksToReshape } from './kinds.js';

/** Each costs two runs, and those that name the changed code come first. */
const MOST_OLD_FILES = 20;

interface Known {
  obsolete: string[];
  /** Whether some of the work's own tests could not be run one by one. */
  isUnread: boolean;
}

/** The first that proves, or else what was found last. */
export async function byOtherMeans(states: States, examiner: Examiner, brief: Brief, known: Known) {
  if (known.obsolete.length > 0 && onlyRemoves(states))
    return { state: 'proves', why: `it removes code, as asked, with its tests: ${sample(known.obsolete, 3)}` };
  if (brief.kind === 'tests') return known.isUnread ? ofUnreadTests(states, examiner) : undefined;
  const reshaped = asksToReshape(brief.text) ? await ofRefactoring(states, examiner) : undefined;
  if (reshaped?.state === 'proves') return reshaped;
  const found = await ofCommands(states, examiner, known.isUnread || states.parts.mixed.length > 0);
  return found?.state === 'proves' ? found : (reshaped ?? found);
}

/** A line of imports or exports may have lost a name, but no word is new. */
function onlyRemoves({ parts }: States): boolean {
  const wordsOf = (text: string) => text.match(/[\w$]+/g) ?? [];
  return parts.fix.every(({ path, before, after }) => {
    const old = new Set(wordsOf(textOf(before)));
    return isText(path) || wordsOf(textOf(after)).every((word) => old.has(word));
  });
}

/** Without tests that cannot be read, only the old ones count: one of them was red, and passes now. */
async function ofCommands(states: States, { judge }: Examiner, isUnread: boolean): Promise<Finding | undefined> {
  if (states.without.size === 0) return undefined;
  if (states.parts.mixed.length > 0)
    return { state: 'unknown', why: `${sample(states.parts.mixed)} cannot be taken out without its own tests` };
  const tests = isUnread ? states.now : states.oldTests;
  const found = await judge.commands(COMMANDS, { with: tests, without: isUnread ? states.without : states.before });
  const emptied = found.state === 'proves' && (await emptiedOverlay(states.parts.fix, ['bodies']));
  const hasTests = states.parts.tests.length > 0 || (await oldTestFiles(states)).length > 0;
  if (!emptied || !hasTests) return found;
  const hollow = await states.run(TEST_COMMANDS, new Map([...tests, ...emptied]));
  return hollow.tests[0]?.outcome === 'passed'
    ? { state: 'hollow', why: `${TEST_COMMANDS} still pass when the new code is emptied` }
    : found;
}

/** New tests of old code, which the commands run. */
async function ofUnreadTests(states: States, { judge, oldCode }: Examiner): Promise<Finding | undefined> {
  const emptied = await oldCode.overlay();
  const found = emptied && (await judge.commands(TEST_COMMANDS, { with: states.now, without: emptied }));
  return found?.state === 'proves' ? { ...found, why: `${TEST_COMMANDS} fail when the code is emptied` } : undefined;
}

async function ofRefactoring(states: States, { judge, ofGoneFiles }: Examiner): Promise<Finding | undefined> {
  const overlay = once(() => emptiedOverlay(states.parts.fix, ['every-body']));
  const emptied = await overlay();
  if (!emptied) return undefined;
  const moved = new Set((await ofGoneFiles()).flatMap(({ tests }) => tests.map(({ text }) => text)));
  let isUnread = false;
  for (const path of (await oldTestFiles(states)).slice(0, MOST_OLD_FILES)) {
    const file = await testFileOf(states.fileAt(path), false);
    const { tests } = await states.run(path, states.now);
    isUnread ||= tests.length === 0;
    const unchanged = tests.filter(
      ({ chain }) =>
        file.involvementOf(chain) !== 'altered' || blocksOf(file.outline, chain).some(({ text }) => moved.has(text)),
    );
    const [proof] = among(await judge.tests(file, unchanged, { what: 'the changed functions are', overlay }), 'proves');
    if (proof) return proof;
  }
  const sides = { with: states.oldTests, without: new Map([...states.oldTests, ...emptied]) };
  return isUnread && (await judge.commands(TEST_COMMANDS, sides)).state === 'proves'
    ? { state: 'proves', why: `${TEST_COMMANDS} fail when the changed functions are emptied, and pass with them` }
    : { state: 'hollow', why: 'no old test fails when the changed functions are emptied' };
}

/** With those that the work has moved. */
async function oldTestFiles(states: States): Promise<string[]> {
  const changed = states.parts.fix.map(({ path }) => path);
  const { code } = await codebaseOf(states.workspace);
  const files = [
    ...states.testFilesAmong([...code.filter((path) => roleOf(path) === 'test'), ...changed]),
    ...states.parts.tests,
  ];
  const isNear = (path: string, text: string) =>
    changed.some((one) => posix.dirname(one) === posix.dirname(path) || (path + text).includes(posix.parse(one).name));
  const standing = files.filter(({ after }) => after);
  const near = standing.filter(({ path, after }) => isNear(path, textOf(after)));
  return [...new Set([...near, ...standing].map(({ path }) => path))];
}
