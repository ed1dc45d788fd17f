// Whether tests show that the work is done: those that its brief names, those that it has added, or older ones.
import { once } from '../../base/memo.js';
import { failed, notRun, type Outcome, passed } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import { among, type Finding, judgeOf } from '../../proof/need.js';
import { TEST_COMMANDS } from '../../proof/run-tests.js';
import type { States } from '../../proof/states.js';
import { roleOf } from '../../source/role.js';
import { suiteOf } from '../specs/tracing/suite.js';
import type { Brief, RedTests } from './brief.js';
import { type Examiner, examinerOf } from './examiner.js';
import { byOtherMeans } from './other-proofs.js';

export interface WorkProof extends Outcome {
  /** Set where the task was to write failing tests, and the run has written some and has altered no code. */
  explainsFailure?: boolean;
}

/** `obsolete` are the old tests that have rightly gone with their code. */
export async function proofOfWork(
  states: States,
  brief: Brief,
  obsolete: string[],
  red?: RedTests,
): Promise<WorkProof> {
  const examiner = examinerOf(states, brief);
  const groups = red?.tests.length ? await ofRedTests(states, examiner, red) : await ofBrief(states, examiner, brief);
  const all = groups.flat();
  // Tests that name code which a later task is to write are red by design, whatever language the title is in.
  const isAhead = brief.kind === 'tests' && brief.isCodeToCome && among(all, 'unwritten').length > 0;
  if (brief.kind === 'failing-tests' || isAhead) return redOutcome(states, groups);
  const { tests, support, mixed } = states.parts;
  if (brief.kind === 'tests' && tests.length + support.length + mixed.length === 0)
    return failed('the task asks for tests, and the run has written none');

  const isNamed = brief.tests.some(({ isShared }) => !isShared) || Boolean(red?.tests.length);
  const own = greenOutcome(groups, isNamed);
  const isSettled = own.outcome === 'passed' || (own.outcome === 'failed' && (isNamed || all.some(isRed)));
  if (isSettled) return own;
  const other = await byOtherMeans(states, examiner, brief, { obsolete, isUnread: among(all, 'unknown').length > 0 });
  if (other?.state === 'proves') return passed(other.why);
  return other && own.outcome === 'not-run' ? notRun(`${own.why}; ${other.why}`) : own;
}

/** Each named test is a group, which needs one that proves. Where none is named, all others make one group. */
async function ofBrief(states: States, { examine }: Examiner, brief: Brief): Promise<Finding[][]> {
  const suite = once(() => suiteOf(states.workspace));
  const groups: Finding[][] = [];
  const pool: (Finding & { isOld?: boolean })[] = [];
  for (const { reference, from, isShared } of brief.tests) {
    const found = await (await suite()).resolve(reference, from);
    const findings: Finding[] = [];
    if ('why' in found) findings.push({ state: 'idle', why: `${from} names ${reference}, but ${found.why}` });
    else if ('files' in found) for (const file of found.files) findings.push(...(await examine(file, () => true)));
    else
      for (const { path, chain, kind } of found.declarations) {
        const isMeant = (reported: { chain: string[] }, declared: string[][]) =>
          kind === 'group'
            ? [reported.chain, ...declared].some((one) => one.includes(chain.at(-1) ?? ''))
            : declared.some((one) => one.join('\0') === chain.join('\0'));
        findings.push(...(await examine(path, isMeant)));
      }
    if (findings.length === 0) findings.push({ state: 'idle', why: `${reference} did not run` });
    if (!isShared) groups.push(findings);
    else pool.push(...findings.map((one) => (isRed(one) ? { ...one, state: 'idle' as const } : one)));
  }
  if (groups.length > 0) return groups;
  for (const { path } of states.parts.tests) pool.push(...(await examine(path)));
  // Those that do not need this change may be waiting for a later task, so they can only speak for it.
  if (pool.length === 0 && brief.kind === 'code')
    for (const path of brief.redFiles ?? []) pool.push(...among(await examine(path, () => true), 'proves'));
  // An old test that was only touched up or moved can speak for new code, and not against it.
  const asksForTests = brief.kind === 'tests' || brief.kind === 'failing-tests';
  return [pool.filter(({ isOld, state }) => !isOld || state === 'proves' || asksForTests)];
}

/** Each must pass as it is and as it was, and need the change. */
async function ofRedTests(states: States, { examine }: Examiner, { tests, then }: RedTests): Promise<Finding[][]> {
  const groups: Finding[][] = [];
  for (const { file, name } of tests) {
    const isMeant = (test: { name: string }) => test.name === (name ?? test.name);
    const label = name === null ? file : `${file}::${name}`;
    const findings: Finding[] = await examine(file, isMeant);
    if (findings.length === 0) findings.push({ state: 'idle', why: `${label} is gone` });
    const old = then.size > 0 ? await states.run(file, then) : undefined;
    const unmet = old?.tests.find((test) => isMeant(test) && !['passed', 'skipped'].includes(test.outcome));
    const why = unmet ? (unmet.why ?? 'it fails') : old?.why;
    if (why) findings.push({ state: 'fails', why: `${label} does not pass as it was when it was red (${why})` });
    groups.push(findings);
  }
  // Beside a test that needs the code, one may well ask only for a new constant.
  const isProven = among(groups.flat(), 'proves').length > 0;
  return groups.filter((group) => !isProven || among(group, 'hollow', 'unknown').length < group.length);
}

const isRed = ({ state }: Finding) => state === 'fails' || state === 'unwritten';
const whyOf = (findings: Finding[]) => sample([...new Set(findings.map(({ why }) => why))], 3);

/** No test may fail, and each group needs one that proves. */
function greenOutcome(groups: Finding[][], isNamed: boolean): Outcome {
  const all = groups.flat();
  if (all.length === 0) return notRun('nothing proves the work: it names no test, and has added none');
  const open = groups.filter((group) => among(group, 'proves').length === 0);
  const faults = [
    ...all.filter((one) => isRed(one) || (isNamed && one.state === 'unloaded')),
    ...open.filter((group) => among(group, 'idle', 'hollow').length === group.length).flat(),
  ];
  if (faults.length > 0) return failed(whyOf(faults));
  if (open.length > 0) return notRun(`nothing proves the work: ${whyOf(among(open.flat(), 'unknown', 'unloaded'))}`);
  return passed(whyOf(among(all, 'proves')));
}

async function redOutcome(states: States, groups: Finding[][]): Promise<WorkProof> {
  const { parts } = states;
  if (parts.tests.length + parts.mixed.length === 0)
    return failed('the task asks for failing tests, and the run has written none');
  const explainsFailure = parts.fix.every(({ path, before }) => !before || roleOf(path) === 'doc');
  const all = groups.flat();
  const open = groups.filter((group) => !group.some(isRed));
  const faults = [...among(all, 'unloaded'), ...open.filter((group) => among(group, 'unknown').length === 0).flat()];
  if (faults.length > 0 || all.length === 0) return failed(`the new tests must fail: ${whyOf(faults) || 'none ran'}`);
  const red = all.filter(isRed);
  if (open.length === 0)
    return { ...passed(`${counted(red.length, 'failure')}, as the task asks: ${whyOf(red)}`), explainsFailure };
  const turned = await judgeOf(states).commands(TEST_COMMANDS, { with: states.oldTests, without: states.now });
  return turned.state === 'proves'
    ? { ...passed(`${TEST_COMMANDS} fail with the new tests and pass without them, as the task asks`), explainsFailure }
    : { ...notRun(`nothing proves the work: ${whyOf(open.flat())}`), explainsFailure };
}
