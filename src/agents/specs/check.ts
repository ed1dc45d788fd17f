import { WitnessError } from '../../../ledger/errors.js';
import { groupBy } from '../../base/collections.js';
import type { Noted } from '../../base/options.js';
import { notRun, type Outcome } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import { readReport } from '../../checks/reports/junit.js';
import { attempt } from '../../workspace/committed.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { citationsIn, taskListOf } from './citations.js';
import type { DeclaredCriterion } from './criteria/own.js';
import { type ParsedSpec, specReader } from './criteria/parse.js';
import { problem, type SpecProblem } from './criteria/problem.js';
import { Markdown } from './markdown.js';
import { specsInBase, specsNamed } from './select.js';
import type { Task } from './task-list.js';
import { asDeclared } from './tracing/as-declared.js';
import { resultsIn, worstOf } from './tracing/results.js';
import { suiteOf } from './tracing/suite.js';

export interface SpecCheckOptions extends WorkspaceOptions {
  /** Specs, and folders of them. */
  files: string[];
  /** The specs that this revision has only warn. */
  base?: string;
  /** JUnit XML reports. */
  junit?: string[];
  requireTests?: boolean;
}

type Demands = Pick<SpecCheckOptions, 'junit' | 'requireTests'>;

export interface Criterion extends DeclaredCriterion {
  outcome: Outcome['outcome'];
}

export interface CheckedSpec<C = Criterion> extends Pick<ParsedSpec, 'dialect' | 'requirements'> {
  path: string;
  criteria: C[];
  problems: SpecProblem[];
}

export interface SpecCheckResult<C = Criterion> extends Noted {
  ok: boolean;
  specs: CheckedSpec<C>[];
}

export interface TracedCriterion extends Criterion {
  /** For each of `tests`, the files in which it was found and how it ended. */
  trace: ({ test: string; files: string[] } & Outcome)[];
  /** Those that cite it, in the task list beside a spec of Kiro or spec-kit. */
  tasks?: Pick<Task, 'id' | 'line' | 'state'>[];
}

type TracedSpec = CheckedSpec<TracedCriterion>;

/** Whether specs say what done means and, given reports, whether it is done. */
export async function checkSpecs(options: SpecCheckOptions): Promise<SpecCheckResult> {
  const result = await traceSpecs(options);
  return { ...result, specs: result.specs.map(withoutTrace) };
}

/** The same check, with what became of each test reference. */
export function traceSpecs(options: SpecCheckOptions): Promise<SpecCheckResult<TracedCriterion>> {
  return Workspace.use(options, async (workspace) => {
    const paths = await specsNamed(workspace, options.files);
    const existing = options.base === undefined ? undefined : await specsInBase(workspace, paths, options.base);
    const examine = await examinerFor(workspace, paths, options);
    const specs: TracedSpec[] = [];
    let unreadable: WitnessError | undefined;
    for (const path of paths) {
      const spec = await attempt(() => examine(path));
      if (spec instanceof WitnessError) {
        unreadable ??= spec;
        specs.push({ path, criteria: [], problems: [problem('unreadable', 1, spec.message)] });
      } else specs.push(existing?.has(path) ? { ...spec, problems: spec.problems.map(excused) } : spec);
    }
    if (unreadable && !hasFailed(specs)) throw unreadable;
    const unlinked = specs.flatMap(({ dialect, criteria }) =>
      dialect ? criteria.filter(({ tests }) => tests.length === 0) : [],
    );
    if (unlinked.length > 0 && !options.requireTests)
      workspace.note(
        `no test is named for ${counted(unlinked.length, 'criterion', 'criteria')}. To link one, add a line "Test: <path>::<name>" under it`,
      );
    const ok = specs.every(({ problems }) => problems.every(({ severity }) => severity !== 'error'));
    return { ok, specs, notes: workspace.notes };
  });
}

/** One spec, by its path from the root. */
export async function checkSpec(workspace: Workspace, path: string, options: Demands = {}): Promise<CheckedSpec> {
  const examine = await examinerFor(workspace, [path], options);
  return withoutTrace(await examine(path));
}

/** Whether something is known to be wrong, which outranks what could not be checked. */
export function hasFailed(specs: CheckedSpec[]): boolean {
  const fails = ({ code, severity }: SpecProblem) =>
    severity === 'error' && code !== 'test-not-run' && code !== 'unreadable';
  return specs.some(({ problems }) => problems.some(fails));
}

function withoutTrace(spec: TracedSpec): CheckedSpec {
  return { ...spec, criteria: spec.criteria.map(({ trace, tasks, ...criterion }) => criterion) };
}

/** A spec's age excuses its form, and never a test that fails today. */
function excused(found: SpecProblem): SpecProblem {
  return found.code === 'test-failed' ? found : { ...found, severity: 'warning' };
}

/** The function that it returns examines one of the specs. */
async function examinerFor(workspace: Workspace, paths: string[], { junit = [], requireTests = false }: Demands) {
  const suite = await suiteOf(workspace, paths);
  const reports = await Promise.all([...new Set(junit)].map((typed) => readReport(workspace.fileNamed(typed))));
  const outcomeOf = reports.length > 0 ? resultsIn(suite, await asDeclared(suite, reports.flat())) : undefined;
  const readSpec = specReader(workspace);
  const traceOf = async (test: string, spec: string): Promise<TracedCriterion['trace'][number]> => {
    const found = await suite.resolve(test, spec);
    if ('why' in found) return { test, files: [], ...notRun(found.why) };
    const files = 'files' in found ? found.files : [...new Set(found.declarations.map(({ path }) => path))];
    return { test, files, ...((await outcomeOf?.(found)) ?? notRun('no report was given')) };
  };
  return async (path: string): Promise<TracedSpec> => {
    const parsed = readSpec(path);
    const criteria: TracedCriterion[] = [];
    const problems = [...parsed.problems];
    for (const declared of parsed.criteria) {
      const trace: TracedCriterion['trace'] = [];
      for (const test of declared.tests) trace.push(await traceOf(test, path));
      const criterion = { ...declared, outcome: worstOf(trace).outcome, trace };
      criteria.push(criterion);
      for (const one of missingTests(criterion, requireTests, parsed.dialect === undefined)) problems.push(one);
      if (outcomeOf && criterion.outcome !== 'passed') problems.push(notPassed(criterion));
    }
    const spec = await withTasks(workspace, { path, ...parsed, criteria, problems });
    return { ...spec, problems: spec.problems.sort((a, b) => a.line - b.line) };
  };
}

async function withTasks(workspace: Workspace, spec: TracedSpec): Promise<TracedSpec> {
  const list = spec.dialect && (await attempt(() => taskListOf(workspace, spec.path)));
  if (list instanceof WitnessError) workspace.note(`no tasks are traced: ${list.message}`);
  if (!(list instanceof Markdown)) return spec;
  const citations = citationsIn(list, spec);
  const links = groupBy(
    citations.flatMap(({ task: { id, line, state }, cites }) =>
      cites.map((cited) => ({ cited, task: { id, line, state } })),
    ),
    ({ cited }) => cited,
  );
  const dangling = citations
    .filter(({ unknown }) => unknown.length > 0)
    .map(({ task, unknown }) => {
      const message = `${list.name}:${task.line} cites ${sample(unknown)}, which this spec does not have. Correct the reference.`;
      return problem('unknown-criterion', 1, message, false);
    });
  const criteria = spec.criteria.map((one) => ({ ...one, tasks: links.get(one.id)?.map(({ task }) => task) ?? [] }));
  return { ...spec, criteria, problems: [...spec.problems, ...dangling] };
}

function missingTests({ id, line, trace }: TracedCriterion, isError: boolean, expectsTests: boolean): SpecProblem[] {
  if (trace.length === 0 && (expectsTests || isError))
    return [problem('missing-test', line, `${id} names no test. Add a line "Test: <path>::<name>".`, isError)];
  return trace
    .filter(({ files }) => files.length === 0)
    .map(({ test, why }) =>
      problem('test-not-found', line, `${id} names ${test}, but ${why}. Write the test, or correct the name.`, isError),
    );
}

function notPassed({ id, line, trace, outcome }: TracedCriterion): SpecProblem {
  const causes = trace.filter((one) => one.outcome === outcome).map(({ test, why }) => `${test}: ${why}`);
  const cause = causes.join('; ') || 'it names no test';
  if (outcome === 'failed') return problem('test-failed', line, `${id} failed: ${cause}`);
  return problem('test-not-run', line, `${id} was not run: ${cause}`);
}
