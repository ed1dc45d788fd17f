// Runs test files in a scratch copy, and says what has become of each test.
import { existsSync, mkdtempSync } from 'node:fs';
import { delimiter, join, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execute, type Supervision } from '../checks/execute.js';
import { excuseFor, gistOf } from '../checks/runners/failures.js';
import { runnerFor } from '../checks/runners/index.js';
import type { Job, Reported, Runner, Site } from '../checks/runners/runner.js';
import { ignoredPaths } from '../git/checkout.js';
import { sourceOf } from '../source/source.js';
import { outlineOf } from '../source/test-outline.js';
import { textAt } from '../workspace/files.js';
import type { Overlay } from './overlay.js';
import { inCopy } from './packages.js';
import type { Scratch } from './scratch.js';
import { removeScratchFolder } from './scratch-folder.js';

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
/** What an outer test runner or a Git hook has set, and would mislead the inner one or lead it to the user's index. */
const INHERITED =
  /^(?:NODE_TEST_CONTEXT|NODE_V8_COVERAGE|NODE_COMPILE_CACHE|VITEST(?:_\w+)?|JEST_WORKER_ID|PYTEST_CURRENT_TEST|FORCE_COLOR|INIT_CWD|OLDPWD|npm_(?:package_\w+|config_local_prefix)|GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX))$/;

/** A test that the report lacks did not run. */
export function resultOf({ tests, why }: FileResult, name: string): TestResult {
  const absent = { name, chain: name.split(JOINT), outcome: 'not-run', why: why ?? 'it is not in the report' } as const;
  return tests.find((test) => test.name === name) ?? absent;
}

export function siteOf({ root, top, userTop }: Scratch, file: string): Site {
  return { root, top, userTop, file, text: textAt(join(root, file)) ?? '' };
}

/** A file runs by itself in a clean copy, so that one that does not load cannot stop another. It is named from the root. */
export async function runTests(scratch: Scratch, file: string, options: RunOptions = {}): Promise<FileResult> {
  const { overlay, signal, onOutput } = options;
  if (!signal?.aborted) await scratch.reset(overlay);
  if (!existsSync(join(scratch.root, file))) return { file, tests: [], why: `${file} does not exist` };
  const { runners, timeoutMs } = scratch.workspace.config().prove;
  const site = siteOf(scratch, file);
  const runner = runnerFor(site, runners);
  const unfinished = (why: string): FileResult => ({ file, tests: [], why, isUnfinished: true });
  if (!runner) return unfinished(`no runner is known for it. Add one to prove.runners in witness.config.json`);

  scratch.prepareRun(runner);
  const own = mkdtempSync(scratch.folder + sep);
  try {
    const job: Job = { ...site, own, report: join(own, 'report') };
    const { argv, cwd, env } = runner.command(job);
    const launch = { cwd, env: { ...environmentFor(scratch, own), PWD: cwd, ...env }, timeoutMs, signal, onOutput };
    const execution = await execute(argv, launch);
    const remedy = { 'timed-out': '. Raise prove.timeoutMs if it needs longer', 'not-started': '. Install it' };
    if (execution.ending !== 'exited')
      return unfinished(`${runner.name} ${execution.why}${remedy[execution.ending as keyof typeof remedy] ?? ''}`);

    const reading = await runner.read(job, execution);
    const printed = execution.stderr.kept.toString().trim() || execution.stdout.tail;
    const trouble = reading ? reading.trouble : printed;
    const why =
      trouble === undefined ? undefined : (await explained(scratch, trouble)).gist || `${runner.name} ${execution.why}`;
    return { file, tests: await resultsOf(scratch, site, runner, reading?.tests ?? [], why), why };
  } finally {
    removeScratchFolder(own);
  }
}

export function environmentFor(scratch: Scratch, own: string): Record<string, string | undefined> {
  const dropped = Object.keys(process.env).filter((name) => INHERITED.test(name));
  const temporary = mkdtempSync(own + sep);
  const NODE_PATH = process.env.NODE_PATH?.split(delimiter)
    .map((path) => inCopy(scratch, path))
    .join(delimiter);
  const unset = Object.fromEntries(dropped.map((name) => [name, undefined]));
  return { ...unset, NODE_PATH, TMPDIR: temporary, TEMP: temporary, TMP: temporary };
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
