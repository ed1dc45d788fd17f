// Whether a run has done its task. What the runner says can only count against it.

import { posix } from 'node:path';
import { type Condition, failed, notRun, type Outcome, passed, unless } from '../../base/outcome.js';
import { normalizePath } from '../../base/paths.js';
import { counted, sample, short } from '../../base/wording.js';
import { requiredPassed } from '../../checks/commands.js';
import { succeeded } from '../../checks/execute.js';
import { mending } from '../../scan/wording.js';
import type { RunRecord } from './evidence.js';
import type { Facts } from './observe.js';

const ADD_A_COMMAND = 'Add your tests to "commands", or let `witness init` write a config, and start the task anew';

const CONDITIONS: Record<string, (facts: Facts) => Outcome | undefined> = {
  'runner-completed': ({ runner }) => {
    if (!runner) return notRun('the work was done without a runner');
    return (succeeded(runner) ? passed : failed)(`the runner ${runner.why}`);
  },
  'changes-attributable': ({ changes, isCheckpoint }) => {
    if (changes.length === 0)
      return isCheckpoint
        ? passed('nothing has changed, and a checkpoint needs no change')
        : failed('nothing has changed');
    const doubts = changes
      .filter(({ attribution }) => attribution === 'ambiguous')
      .map(({ path, why }) => `${path}: ${why}`);
    return unless([sample(doubts, 3)], `${counted(changes.length, 'file')} changed, all by this run`);
  },
  'report-valid': reportValid,
  'commands-passed': ({ early, verification, alteredByCommands }) => {
    if (!verification) return notRun(early ? `the run has ended as ${early}` : 'left out by --no-verify');
    const { commands, work, othersRed } = verification;
    let outcome = requiredPassed(commands);
    if (outcome.outcome === 'not-run') outcome = notRun(`${outcome.why}. ${ADD_A_COMMAND}`);
    const hasEnded = commands.every(({ required, ending }) => !required || ending === 'exited');
    if (outcome.outcome === 'failed' && hasEnded && work.explainsFailure)
      outcome = passed(`${outcome.why}, which is expected while the new tests fail`);
    if (outcome.outcome === 'failed' && hasEnded && othersRed)
      outcome = passed(`${outcome.why}, and passes without another task's red tests in ${sample(othersRed)}`);
    if (alteredByCommands.length === 0) return outcome;
    const altered = `the commands altered ${sample(alteredByCommands)}`;
    return failed(outcome.outcome === 'failed' ? `${outcome.why}; ${altered}` : altered);
  },
  'work-done': ({ verification }) => verification?.work.conditions['work-done'],
  'work-proven': ({ verification }) => verification?.work.conditions['work-proven'],
  'tests-kept': ({ verification }) => verification?.work.conditions['tests-kept'],
  'scope-held': ({ verification }) => verification?.scope,
  'rules-held': ({ verification }) => verification?.work.conditions['rules-held'],
  'specs-held': ({ specs: { approved, stale } }) =>
    unless(
      [stale.length > 0 && `not as approved: ${sample(stale)}`],
      approved === 0 ? 'there is no approval to keep' : `${counted(approved, 'approval')} held`,
    ),
  'task-unchanged': ({ taskFault }) => unless([taskFault], 'the task stands as it did'),
  'protected-untouched': ({ headMoved, breaches }) =>
    unless(
      [headMoved && 'HEAD has moved', breaches.length > 0 && `protected, and changed: ${sample(breaches)}`],
      'HEAD and the protected paths are as they were',
    ),
  'tasks-file-untouched': ({ tasksFileTouched }) =>
    unless([tasksFileTouched && 'the run has changed the tasks file'], 'the run has left the tasks file alone'),
  'fixes-kept': ({ fixes }) =>
    fixes &&
    unless(
      [fixes.lost.length > 0 && `newly regressed: ${sample(fixes.lost)}`],
      `${counted(fixes.kept, 'registered fix', 'registered fixes')} kept${fixes.rewritten.length > 0 ? `; rewritten, for a person to judge: ${sample(fixes.rewritten)}` : ''}`,
    ),
  'earlier-work-kept': ({ undone }) => {
    const named = undone.map(
      ({ fix, files, purpose }) =>
        `${short(fix.commit)} "${fix.subject}" in ${sample(files, 3)}${purpose ? ` (${purpose})` : ''}`,
    );
    const remedy = `${mending('HEAD')}. If it is meant, have the task say: Revert <commit>`;
    return undone.length > 0 ? failed(`it takes back ${sample(named)}. ${remedy}`) : undefined;
  },
};

const CLAIMS_TESTS =
  /\b(?:added|wrote|written|created) (?:(?!(?:no|to|for|and|the|so|but)\b)[\w-]+ ){0,3}tests?(?![\w/-]|\.\w| (?:script|command|runner|config))/gi;
const CLAIMS_FILE = /\b(?:added|wrote|created|updated|modified|changed|edited) `?((?:[\w.-]+\/)+[\w.-]*\.\w+)/gi;

/** The matches that no word before them in their clause denies. */
function claimsIn(summary: string, pattern: RegExp): RegExpExecArray[] {
  const isDenied = (at: number) =>
    /(?:\b(?:not|no|never|nor)|n['’]t)\b[^.,;\n]*$/i.test(summary.slice(Math.max(0, at - 40), at));
  return [...summary.matchAll(pattern)].filter(({ index }) => !isDenied(index));
}

function reportValid({ report, requireReport, changes, tasksFile, testsTouched }: Facts): Outcome {
  if (report === undefined)
    return requireReport ? failed('not supplied, and the config requires one') : notRun('not supplied');
  if (typeof report === 'string') return failed(report);
  const touched = new Set(changes.flatMap(({ path, from }) => [path, from]));
  const claimed = new Set(
    report.changedFiles?.map((path) => (touched.has(path) ? path : (normalizePath(path) ?? posix.normalize(path)))),
  );
  const { summary = '' } = report;
  const told = claimsIn(summary, CLAIMS_FILE)
    .map(([, path = '']) => posix.normalize(path))
    .filter((path) => ![...touched, tasksFile].some((one) => `/${one}`.endsWith(`/${path}`)));
  // The agent may have ticked its box, which has been put back.
  const untrue = [...new Set([...claimed, ...told])].filter((path) => !touched.has(path) && path !== tasksFile);
  const [ofTests] = testsTouched ? [] : claimsIn(summary, CLAIMS_TESTS);
  const unsaid = report.changedFiles ? changes.filter(({ path }) => !claimed.has(path)).map(({ path }) => path) : [];
  return unless(
    [
      report.outcome !== 'completed' && `it says "${report.outcome}"`,
      untrue.length > 0 && `it claims changes that were not made: ${sample(untrue)}`,
      ofTests && `it says "${ofTests[0]}", and no test has changed`,
      unsaid.length > 0 && `it leaves out ${sample(unsaid)}`,
    ],
    'it agrees with the changes',
  );
}

export function decide(facts: Facts): { status: RunRecord['status']; conditions: Condition[] } {
  const conditions = Object.entries(CONDITIONS).flatMap(([name, condition]) => {
    const outcome = condition(facts);
    return outcome ? { name, ...outcome } : [];
  });
  // A run may lack a runner and a report. It may not lack a command that has passed.
  const holds = conditions.every(
    ({ name, outcome }) => outcome === 'passed' || (outcome === 'not-run' && name !== 'commands-passed'),
  );
  const cancelled = facts.verification?.commands.some(({ ending }) => ending === 'cancelled');
  const verdict = holds ? 'verified' : 'implemented-unverified';
  return { status: facts.early ?? (cancelled ? 'cancelled' : verdict), conditions };
}
