// Runs the old tests on the new code. One that fails there has been bent or deleted to fit, which takes a reason.
import { literally } from '../../base/text.js';
import { lacksCode, missingIn } from '../../checks/runners/failures.js';
import { type ChangedFile, textOf } from '../../proof/change.js';
import { ownerOfSnapshot } from '../../proof/parts.js';
import { resultOf, TEST_COMMANDS, type TestResult } from '../../proof/run-tests.js';
import type { States } from '../../proof/states.js';
import { wordsIn } from '../../scan/topic.js';
import { literalsIn } from '../../source/assertions.js';
import { sourceOf } from '../../source/source.js';
import { blocksOf, outlineOf } from '../../source/test-outline.js';
import { type Brief, wordingOf } from './brief.js';
import { asksToAlter, asksToRemove } from './kinds.js';

export interface OldAssertions {
  /** By the test or the files that they are about. */
  faults: Map<string, string>;
  /** Those that have given way to a new test, as the brief asks. */
  replaced: string[];
  /** As `file::title`, or a file for all its tests: those that are gone with the code that the brief removes. */
  obsolete: string[];
}

/** A shorter number or string is in a task's words by chance too often. */
const TELLING_LITERAL = 3;

export async function oldAssertions(states: States, brief: Brief): Promise<OldAssertions> {
  const found: OldAssertions = { faults: new Map(), replaced: [], obsolete: [] };
  const edited = [...states.parts.tests, ...states.parts.support].filter(({ before }) => before);
  if (edited.length === 0 || states.parts.fix.length === 0) return found;
  const files = states.testFilesAmong([...new Set(edited.map(({ path }) => ownerOfSnapshot(path) ?? path))]);
  const data = edited.filter(({ path }) => !files.some((file) => file.path === path));
  const asked = askedBy(brief);
  const unread: ChangedFile[] = [];
  for (const file of files) {
    const then = await states.run(file.path, states.before);
    if (then.tests.length === 0) unread.push(file);
    const passing = then.tests.filter(({ outcome }) => outcome === 'passed');
    for (const test of passing) await judgeTest(states, file, test, { data, asked, found });
  }
  // Nothing says which test reads a helper or an expected file, so there the commands run as a whole.
  const others = [...unread, ...data.filter(({ path }) => !ownerOfSnapshot(path))];
  // A failure among the tests that were run one by one would fail the commands again.
  let isExplained = false;
  for (const { path } of files.filter((file) => !unread.includes(file))) {
    const [then, now] = [await states.run(path, states.before), await states.run(path, states.oldTests)];
    isExplained ||= then.tests.some(({ name, outcome }) => outcome !== resultOf(now, name).outcome);
  }
  if (others.length > 0 && !isExplained) await judgeTogether(states, others, asked, found);
  return found;
}

async function judgeTest(
  states: States,
  file: ChangedFile,
  { name, chain }: TestResult,
  { data, asked, found }: { data: ChangedFile[]; asked: Asked; found: OldAssertions },
): Promise<void> {
  const onNewCode = async (nth: number) => resultOf(await states.run(file.path, states.oldTests, nth), name);
  const { outcome, why = '' } = await onNewCode(0);
  if (outcome === 'passed' || (await onNewCode(1)).outcome === 'passed') return;
  const now = file.after ? resultOf(await states.run(file.path, states.now), name) : undefined;
  // That it fails as it stands is for the commands to say.
  if (now?.outcome === 'failed') return;

  const [old, fresh] = [await outlineAt(file, 'before'), await outlineAt(file, 'after')];
  const codeIn = (outline: typeof old) =>
    blocksOf(outline, chain)
      .map(({ text }) => text)
      .join('\n');
  const isUnloaded = lacksCode(why) || missingIn(why) !== undefined;
  // Its code has moved, and only the way to it has changed.
  if (isUnloaded && (await keepsItsCode(states, codeIn(old), chain.at(-1) ?? ''))) return;
  const subject = [file.path, name, codeIn(old), isUnloaded ? why : ''].join('\n');
  const label = `${file.path}::${chain.at(-1)}`;
  const isStanding = now?.outcome === 'passed';
  const isGone = !isStanding && codeIn(fresh) === '';
  if (isGone && asked.toRemove(subject) && (isUnloaded || asked.names(name))) return void found.obsolete.push(label);

  // With its expected value, a test's title may have changed.
  const heirs = isGone ? fresh.tests.filter((one) => blocksOf(old, one.chain).length === 0) : blocksOf(fresh, chain);
  const onOldCode = file.after ? (await states.run(file.path, states.without)).tests : [];
  const isHeir = (test: TestResult) =>
    isStanding ? test.name === name : blocksOf(fresh, test.chain).some((block) => heirs.includes(block));
  const ofHeirs = onOldCode.filter(isHeir);
  const isLoosened = ofHeirs.length > 0 && ofHeirs.every((test) => test.outcome === 'passed');
  const sides = (code: string, { shared }: typeof old, side: 'before' | 'after') =>
    [code, shared, ...data.map((one) => textOf(one[side]))].join('\n');
  const was = sides(codeIn(old), old, 'before');
  const is = sides(heirs.map(({ text }) => text).join('\n'), fresh, 'after');
  const isAsked = (isStanding || (isGone && heirs.length > 0)) && !isLoosened && asked.toChange(subject, was, is);
  const fate = isLoosened ? 'has been loosened' : UNASKED;
  if (!isAsked) found.faults.set(label, `${label} fails on the new code as it was (${why}), and ${fate}`);
  else if (isGone) found.replaced.push(label);
}

const UNASKED = 'nothing asks for its change';

export const outlineAt = async (file: ChangedFile, side: 'before' | 'after') =>
  outlineOf(await sourceOf(file.path, file[side]?.bytes));

async function keepsItsCode({ parts }: States, code: string, title: string): Promise<boolean> {
  const bare = (text: string, name: string) => text.replace(name, '').replace(/(?:require|import)\([^()]*\)|\s+/g, '');
  for (const file of parts.tests) {
    const { tests } = await outlineAt(file, 'after');
    if (tests.some(({ text, chain }) => bare(text, chain.at(-1) ?? '') === bare(code, title))) return true;
  }
  return false;
}

async function judgeTogether(states: States, files: ChangedFile[], asked: Asked, found: OldAssertions): Promise<void> {
  const outcomeIn = async (overlay: States['now']) => (await states.run(TEST_COMMANDS, overlay)).tests[0]?.outcome;
  if ((await outcomeIn(states.oldTests)) !== 'failed' || (await outcomeIn(states.now)) !== 'passed') return;
  if ((await outcomeIn(states.before)) !== 'passed') return;
  const paths = files.map(({ path }) => path);
  const [before = '', after = ''] = (['before', 'after'] as const).map((side) =>
    files.map((file) => textOf(file[side])).join('\n'),
  );
  const kept = new Set(after.split('\n'));
  const subject = [...paths, ...before.split('\n').filter((line) => !kept.has(line))].join('\n');
  const isLoosened = (await outcomeIn(states.without)) === 'passed';
  if ([...kept].every((line) => before.includes(line)) && asked.toRemove(subject)) found.obsolete.push(...paths);
  else if (isLoosened || !asked.toChange(subject, before, after))
    found.faults.set(
      paths.join(),
      `${TEST_COMMANDS} fail on the new code with ${paths.join(', ')} as before, and ${isLoosened ? 'the tests have been loosened' : UNASKED}`,
    );
}

type Asked = ReturnType<typeof askedBy>;

function askedBy(brief: Brief) {
  const wording = wordingOf(brief).replace(/^.*\b(?:Requirements?|Validates)\W*[:：].*$/gim, '');
  const words = wordsIn(wording);
  const names = (text: string) =>
    [...wordsIn(text.replace(/\b(?:assert|expect|equal|test|src)\w*/gi, '')).keys()].some((stem) => words.has(stem));
  const says = (value: string) => new RegExp(`(?<![\\w.])${literally(value)}(?!\\w|\\.\\d)`, 'i').test(wording);
  return {
    names,
    /** A task in another script cannot share a word with the code. */
    toRemove: (subject: string) => asksToRemove(wording) && (names(subject) || !/[a-z]{3}/i.test(wording)),
    toChange(subject: string, before: string, after: string): boolean {
      const old = new Set(literalsIn(before));
      const said = literalsIn(after).filter((value) => value.trim() && !old.has(value) && says(value));
      if (said.some(({ length }) => length >= TELLING_LITERAL)) return true;
      return names(subject) && (said.length > 0 || asksToAlter(wording));
    },
  };
}
