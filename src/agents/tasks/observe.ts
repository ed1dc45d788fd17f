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
import type { Supervision } from '../../checks/execute.js';
import { fileOfBreach } from '../../checks/package-scripts.js';
import { differingEntries, protectionOf } from '../../checks/protection.js';
import { freshId } from '../../evidence/actor.js';
import { pathFromRoot } from '../../fixes/define.js';
import { inspect } from '../../fixes/inspect.js';
import { type Inspection, isLost } from '../../fixes/inspection.js';
import { readRecords } from '../../fixes/records.js';
import { isWorse, verdictsOf } from '../../fixes/whole/worsening.js';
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
import { judgeWork } from '../work/conditions.js';
import type { ActiveRun } from './active-run.js';
import { inheritedBy, withInherited } from './attempts.js';
import { briefOf } from './brief.js';
import { endedEarly, type Facts } from './decision.js';
import { type Report, ReportSchema } from './evidence.js';
import { leftoversOf, refuseLeftovers } from './leftovers.js';
import { onlyOthersRed } from './others-red.js';
import { isDerived, workSince } from './own-writes.js';
import { markOf, resetBox, type Tick, taskNow, tickFor } from './tick.js';
import { undoneBy } from './undone.js';
import { refuseVoidedRules } from './voided-rules.js';

export async function observeStart(workspace: Workspace, typed: string, id: string) {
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
  const records = await readRecords(workspace, workspace.config(), 'read');
  const inspections = await inspect(
    workspace,
    workspace.tree,
    records.reconciled.fixes.filter(({ tracked }) => !tracked),
    records.lastSigned,
  );
  const specs = (await statusOf(workspace)).specs.filter((spec) => bearsOn(workspace, spec, tasksFile));
  const paths = specs.map(({ path }) => path);
  const run: Omit<ActiveRun, 'reportPath'> = {
    v: 1,
    runId,
    startedAt: baseline.createdAt,
    tasksFile,
    tasksSha256: markdown.sha256,
    task,
    baselineDigest: baseline.digest,
    unsurveyed,
    specs: specs.map(({ path, status, sha256 }) => ({ path, status, sha256 })),
    fixes: inspections.filter((inspection) => inspection.located || !isLost(inspection)).map(({ fix }) => fix),
    hunks: inspections.filter(({ located }) => located).map((one) => ({ id: one.fix.id, verdicts: verdictsOf(one) })),
    brief: await briefOf(workspace, markdown, task, paths),
    mark: markOf(markdown, task),
    ...inheritedBy(workspace, { tasksFile, task }, baseline),
  };
  return { run, baseline: withInherited(baseline, run) };
}

/** An approval that is void already does not hold up a task if it is another feature's: its folder has tasks of its own, or it is gone. */
function bearsOn(workspace: Workspace, { path, status }: SpecStatus, tasksFile: string): boolean {
  if (status === 'approved' || posix.dirname(path) === posix.dirname(tasksFile)) return true;
  for (
    let folder = posix.dirname(path);
    folder !== '.' && !tasksFile.startsWith(`${folder}/`);
    folder = posix.dirname(folder)
  ) {
    if (existsSync(workspace.fileAt(`${folder}/tasks.md`).absolute)) return false;
  }
  return status !== 'missing';
}

/** Runs the trusted commands too, if there is work to verify. */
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
    tasksSha256: await hashOf(workspace, run.tasksFile),
  });

  const { brief = { kind: 'code', text: run.task.text, tests: [] } } = run;
  await resetBox(workspace, run);
  const { now: worked, since, steps } = await workSince(workspace, baseline, run.evidence);
  const changes = await since.attribute(steps);
  const breaches = await protection.breaches(workspace, steps);
  const afterWork = await look(worked);
  const report = await readReport(workspace, run.reportPath);

  const isCheckpoint = brief.kind === 'checkpoint';
  const early = endedEarly({ runner, report, changes, isCheckpoint });
  let commands: Facts['commands'] = early ? `the run has ended as ${early}` : 'left out by --no-verify';
  let judged: Pick<Facts, 'work' | 'scope' | 'othersRed'> = { work: undefined, scope: undefined, othersRed: undefined };
  if (!early && options.verify !== false) {
    const others = steps.filter(({ path }) => path !== run.tasksFile);
    const changed = (await filesOfSteps(others)).filter(({ path }) => !isOwn(path, config));
    const states = await statesOf(workspace, changed, options);
    const work = await judgeWork(states, others, brief, options);
    const scope = await measure(others, config);
    commands = await runCommands(workspace, config.commands, options, { [RUN_VARIABLE]: run.runId });
    const isUnexplained = requiredPassed(commands).outcome === 'failed' && !work.explainsFailure && !isCheckpoint;
    judged = {
      work,
      scope: (scope.ok ? passed : failed)(describeScope(scope).replace('Scope: ', scope.ok ? '' : 'over budget: ')),
      othersRed: isUnexplained ? await onlyOthersRed(states, brief) : undefined,
    };
  }
  const checked =
    Array.isArray(commands) && commands.length > 0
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
  const facts: Facts = {
    runner,
    changes,
    report,
    requireReport: config.runner.requireReport,
    isCheckpoint,
    tasksFile: run.tasksFile,
    testsTouched: steps.some(({ path }) => testMatcher(config)(path) || path.endsWith('.rs')),
    ...judged,
    commands,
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
  };
  return {
    ...facts,
    head: baseline.head,
    testsChanged: testsAmong(steps, baseline),
    tick: typeof tick === 'string' ? undefined : tick,
    ending: { steps, head: checked.head, breached: breaches.map(fileOfBreach) },
    leftovers: leftoversOf(run, left, { ...checked, unsurveyed: afterChecks.unsurveyed }),
  };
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

/** The tick that could be made now, or why none can. */
async function tickNow(workspace: Workspace, run: ActiveRun, afterWork: string | undefined): Promise<Tick | string> {
  const now = await taskNow(workspace, run);
  if (typeof now === 'string') return now;
  const { file, markdown, task } = now;
  return markdown.sha256 === afterWork
    ? tickFor(file, markdown, task)
    : `${run.tasksFile} changed while the commands ran`;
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

async function hashOf(workspace: Workspace, path: string): Promise<string | undefined> {
  const bytes = await readIfReadable(workspace.tree, path);
  return bytes && sha256(bytes);
}

async function fixesAfter(workspace: Workspace, run: ActiveRun, baseline: Baseline): Promise<Facts['fixes']> {
  if (run.fixes.length === 0) return undefined;
  const inspections = await inspect(workspace, workspace.tree, run.fixes, undefined, {
    wasTracked: async (path) => baseline.files.has(path),
  });
  const before = new Map(run.hunks?.map(({ id, verdicts }) => [id, verdicts]));
  const harmed = inspections.filter((one) => !one.located || isWorse(one, before.get(one.fix.id) ?? []));
  const idsOf = (is: (one: Inspection) => boolean) => harmed.filter(is).map(({ fix }) => fix.id);
  return {
    kept: inspections.filter(({ verdict }) => verdict.state === 'present' || verdict.state === 'unbuilt').length,
    lost: idsOf((one) => isLost(one) || one.verdict.state === 'unreadable'),
    rewritten: idsOf(({ verdict }) => verdict.state === 'rewritten'),
  };
}
