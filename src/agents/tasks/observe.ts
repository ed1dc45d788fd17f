// Gathers the facts on which a run is decided: before the work, and after it.

import { existsSync } from 'node:fs';
import { isAbsolute, posix } from 'node:path';
import { sha256 } from '../../../ledger/canonical.js';
import { WitnessError } from '../../../ledger/errors.js';
import { JsonDocument } from '../../base/json/document.js';
import { DOCUMENT_LIMIT } from '../../base/limits.js';
import { failed, passed } from '../../base/outcome.js';
import { normalizePath, pathInside } from '../../base/paths.js';
import { maskedDeep } from '../../base/secrets.js';
import { sample, shellWord } from '../../base/wording.js';
import { differingPaths } from '../../changes/attribution.js';
import { type Baseline, takeBaseline } from '../../changes/baseline.js';
import { measure, testMatcher } from '../../changes/scope.js';
import { describeScope } from '../../changes/scope-line.js';
import type { Step } from '../../changes/steps.js';
import { type Survey, survey } from '../../changes/survey.js';
import { type CommandRecord, requiredPassed, runCommands } from '../../checks/commands.js';
import { type Supervision, succeeded } from '../../checks/execute.js';
import { fileOfBreach } from '../../checks/package-scripts.js';
import { differingEntries, protectionOf } from '../../checks/protection.js';
import { freshId } from '../../evidence/actor.js';
import { pathFromRoot } from '../../fixes/define.js';
import { filesOfSteps } from '../../proof/change.js';
import { statesOf } from '../../proof/states.js';
import type { KeyOption } from '../../signing/private-keys.js';
import { attempt } from '../../workspace/committed.js';
import { RUN_VARIABLE } from '../../workspace/current-run.js';
import { isOwn } from '../../workspace/file-kinds.js';
import { readFile } from '../../workspace/files.js';
import { readIfReadable } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type SpecStatus, statusOf } from '../specs/approvals.js';
import { Markdown } from '../specs/markdown.js';
import { findTask } from '../specs/task-list.js';
import type { Brief } from '../work/brief.js';
import { judgeWork } from '../work/conditions.js';
import { type ActiveRun, inheritedBy, withInherited } from './attempts.js';
import { briefOf } from './brief.js';
import { type Report, ReportSchema } from './evidence.js';
import { leftoversOf, refuseLeftovers, refuseVoidedRules } from './leftovers.js';
import { onlyOthersRed } from './others-red.js';
import { isDerived, workSince } from './own-writes.js';
import { boxOf, resetBox, tickNow } from './tick.js';
import { fixesAfter, fixesBefore, undoneBy } from './undone.js';

export async function observeStart(
  workspace: Workspace,
  typed: string,
  id: string,
  more: Pick<ActiveRun, 'pid' | 'reportPath'>,
) {
  const tasksFile = pathFromRoot(workspace, typed);
  const markdown = Markdown.read(workspace.fileAt(tasksFile));
  const task = findTask(markdown, id);
  if (task.state === 'done') {
    const accept = `witness task accept ${shellWord(typed)} ${shellWord(id)} --reason "…"`;
    throw new WitnessError(
      'usage',
      `${tasksFile}:${task.line}: task ${task.id} is ticked already. Untick it to do it again, or run: ${accept}`,
    );
  }
  const runId = freshId();
  const baseline = await takeBaseline(workspace, `run:${runId}`);
  const unsurveyed = await protectionOf(baseline.config).unsurveyed(workspace, baseline.ignored);
  await refuseLeftovers(workspace, baseline, unsurveyed);
  refuseVoidedRules(workspace, baseline);
  const fixes = await fixesBefore(workspace);
  const specs = (await statusOf(workspace)).specs.filter((spec) => bearsOn(workspace, spec, tasksFile));
  const paths = specs.map(({ path }) => path);
  const run: ActiveRun = {
    ...more,
    v: 1,
    runId,
    startedAt: baseline.createdAt,
    tasksFile,
    tasksSha256: markdown.sha256,
    task,
    baselineDigest: baseline.digest,
    unsurveyed,
    specs: specs.map(({ path, status, sha256 }) => ({ path, status, sha256 })),
    ...fixes,
    brief: await briefOf(workspace, markdown, task, paths),
    mark: boxOf(markdown, task)?.mark,
    ...inheritedBy(workspace, { tasksFile, task }, baseline),
  };
  return { run, baseline: withInherited(baseline, run) };
}

/** An approval that is void already does not hold up a task if it is another feature's: its folder has tasks of its own, or it is gone. */
function bearsOn(workspace: Workspace, { path, status }: SpecStatus, tasksFile: string): boolean {
  if (status === 'approved' || posix.dirname(path) === posix.dirname(tasksFile)) return true;
  const isOthers = (folder: string): boolean =>
    folder !== '.' &&
    !tasksFile.startsWith(`${folder}/`) &&
    (existsSync(workspace.fileAt(`${folder}/tasks.md`).absolute) || isOthers(posix.dirname(folder)));
  return status !== 'missing' && !isOthers(posix.dirname(path));
}

export type Facts = Awaited<ReturnType<typeof observeEnd>>;

/** Runs the trusted commands too, if there is work to verify. `runner` is null for work by hand. */
export async function observeEnd(
  workspace: Workspace,
  run: ActiveRun,
  baseline: Baseline,
  runner: CommandRecord | null,
  options: Supervision & KeyOption & { verify?: boolean },
) {
  const { config } = baseline;
  const repository = workspace.requireRepository('a run');
  const protection = protectionOf(config);
  const look = async (now: Survey) => ({
    moved: now.head !== baseline.head || now.branch !== baseline.branch,
    unsurveyed: await protection.unsurveyed(workspace, now.ignored),
    stale: await staleSpecs(workspace, run),
    tasksSha256: await readIfReadable(workspace.tree, run.tasksFile).then((bytes) => bytes && sha256(bytes)),
  });

  const { brief = { kind: 'code', text: run.task.text, tests: [] } } = run;
  await resetBox(workspace, run);
  const { now: worked, since, steps } = await workSince(workspace, baseline, run.evidence);
  const changes = await since.attribute(steps);
  const breaches = await protection.breaches(workspace, steps);
  const afterWork = await look(worked);
  const report = await readReport(workspace, run.reportPath);

  const isCheckpoint = brief.kind === 'checkpoint';
  const early = endedEarly(runner, report, changes.length === 0 && !isCheckpoint);
  const verification =
    early || options.verify === false ? undefined : await verify(workspace, run, brief, steps, options);
  const checked = verification?.commands.length
    ? await survey(repository, { ...baseline, files: worked.files })
    : worked;
  const afterChecks = checked === worked ? afterWork : await look(checked);
  const byCommands = differingPaths(worked.files, checked.files).filter((path) => path !== run.tasksFile);
  const made = new Set(
    byCommands.filter((path) => !worked.files.has(path) && !baseline.files.has(path) && !protection.covers(path)),
  );
  if (byCommands.length > 0)
    workspace.note(
      `The commands have written ${sample(byCommands)}. List what is only their output in .gitignore: a run is not verified if they alter a file that is there.`,
    );

  const fixes = await fixesAfter(workspace, run, baseline);
  const tick = await tickNow(workspace, run, afterWork.tasksSha256);
  const hiddenIn = ({ unsurveyed }: typeof afterWork) =>
    differingEntries(run.unsurveyed, unsurveyed).filter(
      (path) => !isDerived(path) && !run.evidence?.some(([own]) => own === path),
    );
  const hidden = [...hiddenIn(afterWork), ...hiddenIn(afterChecks)].filter((path) => path !== run.tasksFile);
  if (hidden.some((path) => checked.ignored.some((entry) => path.startsWith(entry))))
    workspace.note(
      'Ignored files are protected too. To leave a cache out, write the patterns like "tests/**", "!__pycache__/".',
    );
  const left = [...breaches.map(fileOfBreach), ...byCommands.filter((path) => protection.covers(path))]
    .filter((path) => checked.files.get(path)?.sha256 !== baseline.files.get(path)?.sha256)
    .concat(hiddenIn(afterChecks))
    .filter((path) => path !== run.tasksFile);
  return {
    runner,
    changes,
    /** A string says what is wrong with it. */
    report,
    requireReport: config.runner.requireReport,
    isCheckpoint,
    tasksFile: run.tasksFile,
    testsTouched: steps.some(({ path }) => testMatcher(config)(path) || path.endsWith('.rs')),
    early,
    verification,
    alteredByCommands: byCommands.filter((path) => !made.has(path)),
    specs: { approved: run.specs.length, stale: [...new Set([...afterWork.stale, ...afterChecks.stale])] },
    taskFault: typeof tick === 'string' ? tick : undefined,
    headMoved: afterWork.moved || afterChecks.moved,
    breaches: [...new Set([...breaches, ...hidden])].filter((path) => path !== run.tasksFile),
    tasksFileTouched: afterWork.tasksSha256 !== run.tasksSha256 || steps.some(({ path }) => path === run.tasksFile),
    fixes,
    undone:
      baseline.head && !afterChecks.moved && steps.length > 0
        ? await undoneBy(workspace, baseline.head, steps, brief.text)
        : [],
    testsChanged: testsAmong(steps, baseline),
    tick: typeof tick === 'string' ? undefined : tick,
    ending: { steps, head: checked.head, breached: breaches.map(fileOfBreach) },
    leftovers: leftoversOf(run, left, { ...checked, unsurveyed: afterChecks.unsurveyed }),
  };
}

/** The status of a run that has ended without work to verify, if it has. */
function endedEarly(runner: CommandRecord | null, report: Report | string | undefined, isIdle: boolean) {
  if (runner?.ending === 'cancelled' || runner?.ending === 'timed-out') return runner.ending;
  if (typeof report === 'object' && report.outcome !== 'completed') return report.outcome;
  if (runner && !succeeded(runner)) return 'failed' as const;
  return isIdle ? ('no-change' as const) : undefined;
}

async function verify(
  workspace: Workspace,
  run: ActiveRun,
  brief: Brief,
  all: Step[],
  options: Supervision & KeyOption,
) {
  const config = workspace.config();
  const steps = all.filter(({ path }) => path !== run.tasksFile);
  const changed = (await filesOfSteps(steps)).filter(({ path }) => !isOwn(path, config));
  const states = await statesOf(workspace, changed, options);
  const work = await judgeWork(states, steps, brief, options);
  const size = await measure(steps, config);
  const scope = (size.ok ? passed : failed)(describeScope(size).replace('Scope: ', size.ok ? '' : 'over budget: '));
  const commands = await runCommands(workspace, config.commands, options, { [RUN_VARIABLE]: run.runId });
  const isExplained =
    requiredPassed(commands).outcome !== 'failed' || work.explainsFailure || brief.kind === 'checkpoint';
  return { work, scope, commands, othersRed: isExplained ? undefined : await onlyOthersRed(states, brief) };
}

/** Against the hashes from the start: an approval that the run has added counts for nothing. */
async function staleSpecs(workspace: Workspace, { specs }: ActiveRun): Promise<string[]> {
  const paths = specs.map(({ path }) => path);
  const now = (await statusOf(workspace, paths)).specs;
  return specs
    .filter(
      ({ status, sha256 }, index) =>
        status !== 'approved' || now[index]?.status !== 'approved' || now[index].sha256 !== sha256,
    )
    .map(({ path }) => path);
}

async function readReport(workspace: Workspace, path: string): Promise<Report | string | undefined> {
  const report = await attempt(() => {
    const bytes = readFile(path, 'the report', DOCUMENT_LIMIT);
    return bytes && new JsonDocument('the report', bytes).check(ReportSchema);
  });
  if (report instanceof WitnessError) return report.message;
  const fromRoot = (typed: string) => (isAbsolute(typed) ? (pathInside(workspace.root, typed) ?? typed) : typed);
  return report && { ...maskedDeep(report), changedFiles: report.changedFiles?.map(fromRoot) };
}

function testsAmong(steps: Step[], { config }: Baseline): string[] {
  const isTest = testMatcher(config);
  const named = new Set(config.commands.flatMap(({ argv }) => argv.map((word) => normalizePath(word))));
  return steps.flatMap(({ before }) => (before && (isTest(before.path) || named.has(before.path)) ? before.path : []));
}
