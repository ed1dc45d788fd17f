// Whether tests show that a run has done its task.
import { once } from '../../base/memo.js';
import { failed, notRun, type Outcome, passed } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import { missingIn } from '../../checks/runners/failures.js';
import { additionsOf } from '../../proof/additions.js';
import { testFileOf } from '../../proof/parts.js';
import { type FileResult, resultOf, type TestResult } from '../../proof/run-tests.js';
import { emptiedOverlay, type States } from '../../proof/states.js';
import { isAccessory, roleOf } from '../../source/role.js';
import { sourceOf } from '../../source/source.js';
import { blocksOf, outlineOf } from '../../source/test-outline.js';
import { codebaseOf } from '../specs/codebase.js';
import { suiteOf } from '../specs/tracing/suite.js';
import type { Brief } from './brief.js';

export interface TaskProof extends Outcome {
  /** Set where the task was to write failing tests, and the run has written some and has altered no code. */
  explainsFailure?: boolean;
}

/** What one test says. `idle` would pass without the work, and `unwritten` lacks code that is still to come. */
interface Finding {
  state: 'proves' | 'idle' | 'fails' | 'unwritten' | 'unloaded' | 'unknown';
  why: string;
  /** Whether it was there before the run. */
  isOld?: boolean;
}

const UNWRITTEN =
  /Cannot find (?:module|package)|does not provide an export|export '.*' not found|Failed to (?:resolve import|load url)|No module named|cannot import name|undefined: |what it uses is not there/;

export async function proofOfTask(states: States, brief: Brief): Promise<TaskProof> {
  const judge = judgeFor(states, brief);
  const suite = once(() => suiteOf(states.workspace));
  const groups: Finding[][] = [];
  const pool: Finding[] = [];
  for (const { reference, from, isShared } of brief.tests) {
    const found = await (await suite()).resolve(reference, from);
    const findings: Finding[] = [];
    if ('why' in found) findings.push({ state: 'idle', why: `${from} names ${reference}, but ${found.why}` });
    else if ('files' in found) for (const file of found.files) findings.push(...(await judge(file, () => true)));
    else
      for (const { path, chain, kind } of found.declarations) {
        const isMeant = (reported: string[], declared: string[][]) =>
          kind === 'group'
            ? [reported, ...declared].some((one) => one.includes(chain.at(-1) ?? ''))
            : declared.some((one) => one.join('\0') === chain.join('\0'));
        findings.push(...(await judge(path, isMeant)));
      }
    if (findings.length === 0) findings.push({ state: 'idle', why: `${reference} did not run` });
    if (!isShared) groups.push(findings);
    else pool.push(...findings.map((one) => (isRed(one) ? { ...one, state: 'idle' as const } : one)));
  }
  if (groups.length === 0) {
    for (const { path } of states.parts.tests) pool.push(...(await judge(path)));
    // Those that do not need this change may be waiting for a later task, so they can only speak for it.
    if (pool.length === 0 && brief.kind === 'code')
      for (const path of brief.redFiles ?? []) pool.push(...among(await judge(path, () => true), 'proves'));
    // An old test that was only touched up or moved can speak for new code, and not against it.
    const asksForTests = brief.kind === 'tests' || brief.kind === 'failing-tests';
    groups.push(pool.filter(({ isOld, state }) => !isOld || state === 'proves' || asksForTests));
  }
  if (brief.kind === 'failing-tests') return redOutcome(states, groups);
  if (
    brief.kind === 'tests' &&
    states.parts.tests.length + states.parts.support.length + states.parts.mixed.length === 0
  )
    return failed('the task asks for tests, and the run has written none');
  return greenOutcome(groups, brief.tests.length > 0);
}

const isRed = ({ state }: Finding) => state === 'fails' || state === 'unwritten';
const whyOf = (findings: Finding[]) => sample([...new Set(findings.map(({ why }) => why))], 3);
const among = (findings: Finding[], ...states: Finding['state'][]) =>
  findings.filter(({ state }) => states.includes(state));

/** No test may fail, and each group needs one that proves. */
function greenOutcome(groups: Finding[][], isNamed: boolean): Outcome {
  const all = groups.flat();
  if (all.length === 0) return notRun('nothing proves the work: the task names no test, and the run has added none');
  const open = groups.filter((group) => among(group, 'proves').length === 0);
  const faults = [
    ...all.filter((one) => isRed(one) || (isNamed && one.state === 'unloaded')),
    ...open.filter((group) => group.every(({ state }) => state === 'idle')).flat(),
  ];
  if (faults.length > 0) return failed(whyOf(faults));
  if (open.length > 0) return notRun(`nothing proves the work: ${whyOf(among(open.flat(), 'unknown', 'unloaded'))}`);
  return passed(whyOf(among(all, 'proves')));
}

function redOutcome({ parts }: States, groups: Finding[][]): TaskProof {
  if (parts.tests.length + parts.mixed.length === 0)
    return failed('the task asks for failing tests, and the run has written none');
  const explainsFailure = parts.fix.every(({ path, before }) => !before || roleOf(path) === 'doc');
  const all = groups.flat();
  const open = groups.filter((group) => !group.some(isRed));
  const faults = [...among(all, 'unloaded'), ...open.filter((group) => among(group, 'unknown').length === 0).flat()];
  if (faults.length > 0 || all.length === 0) return failed(`the new tests must fail: ${whyOf(faults) || 'none ran'}`);
  if (open.length > 0) return { ...notRun(`nothing proves the work: ${whyOf(open.flat())}`), explainsFailure };
  return {
    ...passed(`${counted(all.filter(isRed).length, 'failure')}, as the task asks: ${whyOf(all.filter(isRed))}`),
    explainsFailure,
  };
}

/** The function that it returns judges some tests of a file: by default those that the run has added or altered. */
function judgeFor(states: States, { kind, redFiles = [] }: Brief) {
  const lackedBy = additionsOf(states.parts.fix);
  // Tests for code that was there before need that code, and not the change.
  const isOfOldCode = kind === 'tests';
  const hollow = once(async () => emptiedOverlay(isOfOldCode ? await allCode(states) : states.parts.fix));

  const ofGoneFiles = once(async () => {
    const gone = states.parts.support.filter(({ after }) => !after);
    return Promise.all(gone.map(async ({ path, before }) => outlineOf(await sourceOf(path, before?.bytes))));
  });

  return async (path: string, isMeant?: (reported: string[], declared: string[][]) => boolean): Promise<Finding[]> => {
    const changed = states.fileAt(path);
    const file = await testFileOf(changed, states.parts.support.length > 0);
    const own = outlineOf(await sourceOf(path, changed.before?.bytes));
    const now = await states.run(path, states.now);
    if (now.tests.length === 0) return [unrun(path, now)];

    const judge = async ({ name, outcome, why }: TestResult): Promise<Finding> => {
      const says = (state: Finding['state'], what: string) => ({ state, why: `${path}::${name} ${what}` });
      if (outcome === 'skipped') return says('idle', 'is skipped');
      if (outcome === 'failed') return says('fails', `fails (${why})`);
      if (outcome === 'not-run') return unrun(`${path}::${name}`, { why });
      if (kind === 'failing-tests') return says('idle', 'passes');
      if (!isOfOldCode) {
        const without = states.without.size > 0 ? resultOf(await states.run(path, states.without), name) : undefined;
        if (!without || without.outcome === 'passed') return says('idle', 'passes without the change too');
        if (without.outcome === 'failed' && !lackedBy(file, without))
          return says('proves', 'fails without the change and passes with it');
      }
      const overlay = await hollow();
      const emptied = overlay && resultOf(await states.run(path, overlay), name);
      const code = isOfOldCode ? 'the code' : 'the new code';
      if (emptied?.outcome === 'passed') return says('idle', `still passes when ${code} is emptied`);
      // All names are still there, so what the test misses is something that a body should have returned.
      if (emptied?.outcome === 'failed' || emptied?.why?.startsWith('what it uses'))
        return says('proves', `fails when ${code} is emptied, and passes with it`);
      return says(
        'unknown',
        emptied ? `did not run with ${code} emptied (${emptied.why})` : 'needs code that cannot be emptied',
      );
    };
    const findings: Finding[] = [];
    for (const test of now.tests) {
      const declared = blocksOf(file.outline, test.chain).map(({ chain }) => chain);
      const involvement = file.involvementOf(test.chain);
      if (isMeant ? !isMeant(test.chain, declared) : involvement === 'untouched') continue;
      const wasDeclared = [own, ...(await ofGoneFiles())].some((old) => blocksOf(old, test.chain).length > 0);
      if (!isMeant && wasDeclared && involvement === 'shared' && (isOfOldCode || kind === 'failing-tests')) continue;
      // To edit a test that an earlier task has left red is no touching up.
      const wasRed = async () =>
        redFiles.includes(path) &&
        involvement === 'altered' &&
        resultOf(await states.run(path, states.before), test.name).outcome !== 'passed';
      const isOld = !isMeant && (involvement === 'shared' || wasDeclared) && !(await wasRed());
      findings.push({ ...(await judge(test)), isOld });
    }
    return findings;
  };
}

function unrun(what: string, { why, isUnfinished }: Pick<FileResult, 'why' | 'isUnfinished'>): Finding {
  if (why === undefined) return { state: 'idle', why: `${what} runs no test` };
  const said = `${what} did not run (${why})`;
  if (isUnfinished || why.includes('is ignored by Git')) return { state: 'unknown', why: said };
  return { state: UNWRITTEN.test(why) || missingIn(why) !== undefined ? 'unwritten' : 'unloaded', why: said };
}

/** As if all of it were new. */
async function allCode(states: States) {
  const { code } = await codebaseOf(states.workspace);
  return code
    .filter(
      (path) => roleOf(path) === 'source' && !isAccessory(path) && /(?<!\.config)\.(?:[cm]?[jt]sx?|py|go)$/.test(path),
    )
    .map((path) => ({ ...states.fileAt(path), before: null }));
}
