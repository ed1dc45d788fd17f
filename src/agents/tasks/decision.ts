// Whether a run has done its task. What the runner says can only count against it.
import { posix } from 'node:path';
import { type Condition, failed, notRun, type Outcome, passed, unless } from '../../base/outcome.js';
import { normalizePath } from '../../base/paths.js';
import { counted, sample, short } from '../../base/wording.js';
import type { Change } from '../../changes/attribution.js';
import { type CommandRecord, requiredPassed } from '../../checks/commands.js';
import { succeeded } from '../../checks/execute.js';
import type { LostFix } from '../../scan/lost-fix.js';
import { mending } from '../../scan/wording.js';
import type { Work } from '../work/conditions.js';
import type { Report, RunRecord } from './evidence.js';

/** What has been observed of a run. */
export interface Facts {
  /** Null for work by hand. */
  runner: CommandRecord | null;
  changes: Change[];
  /** A string says what is wrong with it. */
  report: Report | string | undefined;
  requireReport: boolean;
  /** Whether the task only asks for the checks to pass. */
  isCheckpoint: boolean;
  tasksFile: string;
  /** Whether a file that may hold tests has changed. */
  testsTouched: boolean;
  /** Unset where the commands were not run either. */
  work: Work | undefined;
  scope: Outcome | undefined;
  /** The red tests of other tasks, where they alone make the commands fail. */
  othersRed: string[] | undefined;
  /** A string says why none was run. */
  commands: CommandRecord[] | string;
  alteredByCommands: string[];
  specs: { approved: number; stale: string[] };
  /** Why the box cannot be ticked, if it cannot. */
  taskFault: string | undefined;
  headMoved: boolean;
  breaches: string[];
  tasksFileTouched: boolean;
  /** Unset where no fix is registered. */
  fixes: { kept: number; lost: string[]; rewritten: string[] } | undefined;
  /** The earlier commits that it takes back by what looks like an accident. */
  undone: LostFix[];
}

const ADD_A_COMMAND = 'Add your tests to "commands", or let `witness init` write a config, and start the task anew';

const CONDITIONS: Record<string, (facts: Facts) => Outcome | undefined> = {
  'runner-completed': ({ runner }) => {
    if (!runner) return notRun('the work was done without a runner');
    return (succeeded(runner) ? passed : failed)(`the runner ${runner.why}`);
  },
  'changes-attributable': ({ changes, isCheckpoint }) => {
    if (isCheckpoint && changes.length === 0) return passed('nothing has changed, and a checkpoint needs no change');
    const doubtful = changes.filter(({ attribution }) => attribution === 'ambiguous');
    return unless(
      [
        changes.length === 0 && 'nothing has changed',
        doubtful.length > 0 &&
          sample(
            doubtful.map(({ path, why }) => `${path}: ${why}`),
            3,
          ),
      ],
      `${counted(changes.length, 'file')} changed, all by this run`,
    );
  },
  'report-valid': reportValid,
  'commands-passed': ({ commands, alteredByCommands, work, othersRed }) => {
    if (typeof commands === 'string') return notRun(commands);
    let outcome = requiredPassed(commands);
    if (outcome.outcome === 'not-run') outcome = notRun(`${outcome.why}. ${ADD_A_COMMAND}`);
    const hasEnded = commands.every(({ required, ending }) => !required || ending === 'exited');
    if (outcome.outcome === 'failed' && hasEnded && work?.explainsFailure)
      outcome = passed(`${outcome.why}, which is expected while the new tests fail`);
    if (outcome.outcome === 'failed' && hasEnded && othersRed)
      outcome = passed(`${outcome.why}, and passes without another task's red tests in ${sample(othersRed)}`);
    if (alteredByCommands.length === 0) return outcome;
    return unless(
      [outcome.outcome === 'failed' && outcome.why, `the commands altered ${sample(alteredByCommands)}`],
      '',
    );
  },
  'work-done': ({ work }) => work?.conditions['work-done'],
  'work-proven': ({ work }) => work?.conditions['work-proven'],
  'tests-kept': ({ work }) => work?.conditions['tests-kept'],
  'scope-held': ({ scope }) => scope,
  'rules-held': ({ work }) => work?.conditions['rules-held'],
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

/** The status of a run that has ended without work to verify, if it has. */
export function endedEarly({
  runner,
  report,
  changes,
  isCheckpoint,
}: Pick<Facts, 'runner' | 'report' | 'changes' | 'isCheckpoint'>): RunRecord['status'] | undefined {
  if (runner?.ending === 'cancelled' || runner?.ending === 'timed-out') return runner.ending;
  if (typeof report === 'object' && report.outcome !== 'completed') return report.outcome;
  if (runner && !succeeded(runner)) return 'failed';
  return changes.length === 0 && !isCheckpoint ? 'no-change' : undefined;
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
  const cancelled = typeof facts.commands !== 'string' && facts.commands.some(({ ending }) => ending === 'cancelled');
  return {
    status: endedEarly(facts) ?? (cancelled ? 'cancelled' : holds ? 'verified' : 'implemented-unverified'),
    conditions,
  };
}
