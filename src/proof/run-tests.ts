// Runs test files in a scratch copy, and says what has become of each test.
import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { masked, maskedDeep } from '../base/secrets.js';
import { execute, type Supervision } from '../checks/execute.js';
import { excuseFor, gistOf, lacksCode } from '../checks/runners/failures.js';
import { runnerFor } from '../checks/runners/index.js';
import type { Job, Reported, Runner, Site } from '../checks/runners/runner.js';
import { ignoredPaths } from '../git/checkout.js';
import { sourceOf } from '../source/source.js';
import { outlineOf } from '../source/test-outline.js';
import { textAt } from '../workspace/files.js';
import { build, buildScriptFor, configuredBuild } from './build.js';
import { launchIn, withOwnFolder } from './launch.js';
import type { Overlay } from './overlay.js';
import type { Scratch } from './scratch.js';

export interface TestResult extends Reported {
  /** The chain, joined by ` > `. A second test of the same name has ` #2` after it. */
  name: string;
  /** Why it has failed or not run, in one line. */
  why?: string;
}

export interface FileResult {
  file: string;
  tests: TestResult[];
  /** Why tests may be missing from the list. */
  why?: string;
  /** Set where the file was not given its chance: it has no runner, or that did not start or end. */
  isUnfinished?: true;
}

export interface RunOptions extends Supervision {
  /** Laid over the copy's tree for this run alone. */
  overlay?: Overlay;
}

const JOINT = ' > ';

/** A test that the report lacks did not run. */
export function resultOf({ tests, why }: FileResult, name: string): TestResult {
  const absent = { name, chain: name.split(JOINT), outcome: 'not-run', why: why ?? 'it is not in the report' } as const;
  return tests.find((test) => test.name === name) ?? absent;
}

export function siteOf({ root, top, userTop }: Scratch, file: string): Site {
  return { root, top, userTop, file, text: textAt(join(root, file)) ?? '' };
}

/** Stands in a file's place for the config's required commands, which then count as one test. */
export const COMMANDS = 'the required commands';
/** The same, without those that only lint or compile, where that can be told. */
export const TEST_COMMANDS = 'the test commands';

/** A folder of output, or what Vite says of a package that is not built. */
const OF_OUTPUT = /\b(?:dist|build|lib|out)\/|resolve entry for package/;
const isClean = ({ tests, why }: FileResult) =>
  why === undefined && tests.some(({ outcome }) => outcome === 'passed') && failuresIn(tests) === 0;
const failuresIn = (tests: TestResult[]) =>
  tests.filter(({ outcome }) => outcome !== 'passed' && outcome !== 'skipped').length;

/**
 * A file runs by itself in a clean copy, so that one that does not load cannot stop another. It is named from the root.
 * Its first run should be the one that is meant to pass: only if that does not is the project's build script tried.
 */
export async function runTests(scratch: Scratch, file: string, options: RunOptions = {}): Promise<FileResult> {
  const { overlay = new Map(), ...supervision } = options;
  const { builds } = scratch;
  const configured = configuredBuild(scratch);
  const needs = configured ? true : builds.needs.get(file);
  const plain = needs ? undefined : await runOnce(scratch, file, options);
  if (plain && isClean(plain) && needs === undefined) builds.needs.set(file, false);
  if (plain && (builds.needs.has(file) || plain.isUnfinished || !/\.[cm]?[jt]sx?$|^the /.test(file))) return plain;
  const site = siteOf(scratch, file);
  const recipe = configured ?? buildScriptFor(site);
  if (!recipe) return plain ?? runOnce(scratch, file, options);

  const { failure, overlay: withOutput } = await build(scratch, recipe, overlay, supervision);
  const built = await runOnce(scratch, file, { ...supervision, overlay: withOutput });
  const passesIn = ({ tests }: FileResult) => tests.filter(({ outcome }) => outcome === 'passed').length;
  if (plain && (!failure || passesIn(built) > passesIn(plain))) builds.needs.set(file, true);
  if (failure && isClean(built)) builds.undemanding.add(file);
  if (!failure || builds.undemanding.has(file)) return built;
  const usesOutput = !plain || OF_OUTPUT.test(JSON.stringify([site.text, plain]).replace(/node_modules\S*/g, ''));
  const isSure = !usesOutput || lacksCode(built.why) || built.tests.some(({ why }) => lacksCode(why));
  return isSure ? built : { file, tests: [], why: failure, isUnfinished: true };
}

async function runOnce(scratch: Scratch, file: string, { overlay, ...supervision }: RunOptions): Promise<FileResult> {
  if (!supervision.signal?.aborted) await scratch.reset(overlay);
  if (file === COMMANDS || file === TEST_COMMANDS) return runCommands(scratch, file, supervision);
  if (!existsSync(join(scratch.root, file))) return { file, tests: [], why: `${file} does not exist` };
  const { runners, timeoutMs } = scratch.workspace.config().prove;
  const site = siteOf(scratch, file);
  const runner = runnerFor(site, runners);
  const unfinished = (why: string): FileResult => ({ file, tests: [], why, isUnfinished: true });
  if (!runner) return unfinished(`no runner is known for it. Add one to prove.runners in witness.config.json`);

  scratch.prepareRun(runner);
  return withOwnFolder(scratch, async (own, common) => {
    const job: Job = { ...site, own, report: join(own, 'report') };
    const { argv, cwd, env } = runner.command(job);
    const execution = await execute(argv, { ...supervision, cwd, env: { ...common, PWD: cwd, ...env }, timeoutMs });
    const remedy = { 'timed-out': '. Raise prove.timeoutMs if it needs longer', 'not-started': '. Install it' };
    if (execution.ending !== 'exited')
      return unfinished(`${runner.name} ${execution.why}${remedy[execution.ending as keyof typeof remedy] ?? ''}`);

    const reading = await runner.read(job, execution);
    const printed = execution.stderr.kept.toString().trim() || execution.stdout.tail;
    const trouble = reading ? reading.trouble : printed;
    const why =
      trouble === undefined
        ? undefined
        : (await explained(scratch, masked(trouble))).gist || `${runner.name} ${execution.why}`;
    return { file, tests: await resultsOf(scratch, site, runner, maskedDeep(reading?.tests ?? []), why), why };
  });
}

async function runCommands(scratch: Scratch, file: string, supervision: Supervision): Promise<FileResult> {
  const required = scratch.workspace.config().commands.filter((command) => command.required);
  const testing = required.filter(({ name, argv }) => /test|spec/i.test([name, ...argv].join(' ')));
  const test = { name: file, chain: [file] };
  if (required.length === 0) return { file, tests: [], why: 'the config has no required command', isUnfinished: true };
  for (const { name, argv, timeoutMs } of file === TEST_COMMANDS && testing.length > 0 ? testing : required) {
    const execution = await launchIn(scratch, argv, { ...supervision, cwd: scratch.root, timeoutMs });
    const why = `${name} ${execution.why}`;
    if (execution.ending !== 'exited') return { file, tests: [], why, isUnfinished: true };
    if (execution.exitCode !== 0) return { file, tests: [{ ...test, outcome: 'failed', why }] };
  }
  return { file, tests: [{ ...test, outcome: 'passed' }] };
}

/** Where something has failed outside the tests, nothing that the report says of them is sure. */
async function resultsOf(
  scratch: Scratch,
  { file, text }: Site,
  runner: Runner,
  reported: Reported[],
  trouble: string | undefined,
): Promise<TestResult[]> {
  const hasFailures = reported.some(({ outcome }) => outcome === 'failed');
  const outline = outlineOf(hasFailures ? await sourceOf(file, Buffer.from(text)) : undefined);
  const seen = new Map<string, number>();
  const results: TestResult[] = [];
  for (const { chain, outcome, detail: raw = '' } of reported) {
    const title = chain.join(JOINT);
    const count = (seen.get(title) ?? 0) + 1;
    seen.set(title, count);
    const test = { chain, name: count > 1 ? `${title} #${count}` : title };
    const detail = stripVTControlCharacters(raw);
    const excuse = outcome === 'failed' ? excuseFor(detail, file, outline, runner.blursHooks) : undefined;
    if (trouble !== undefined) results.push({ ...test, outcome: 'not-run', why: trouble });
    else if (outcome === 'passed' || outcome === 'skipped') results.push({ ...test, outcome });
    else {
      const { gist, lacksIgnored } = await explained(scratch, detail);
      const hasFailed = outcome === 'failed' && !excuse && !lacksIgnored;
      const why = [excuse, gist].filter(Boolean).join(': ') || (hasFailed ? undefined : 'it did not finish');
      results.push({ ...test, detail, outcome: hasFailed ? 'failed' : 'not-run', why });
    }
  }
  return results;
}

/** An error in one line, with the user's paths. Where it misses something that is ignored, that is the cause. */
async function explained(scratch: Scratch, error: string): Promise<{ gist: string; lacksIgnored?: true }> {
  const whole = gistOf(error)
    .replaceAll(`file://${scratch.root}/`, '')
    .replaceAll(scratch.root + sep, '');
  const gist = whole.length > 300 ? `${whole.slice(0, 299)}…` : whole;
  if (!/cannot find|no module named|no such file|failed to (?:resolve|load)|cannot import/i.test(gist)) return { gist };
  const words = new Set(gist.split(/[^\w-]+/));
  const isNamed = (path: string) => words.has(/([\w-]+)[^/]*\/?$/.exec(path)?.[1] ?? 'node_modules');
  const ignored = (await ignoredPaths(scratch.workspace.root)).find(
    (path) => !path.includes('node_modules') && isNamed(path),
  );
  return ignored
    ? { gist: `${gist} (${ignored} is ignored by Git, so the copy lacks it)`, lacksIgnored: true }
    : { gist };
}
