// Which tests are red. That the test command fails says little: a typo or an empty suite does that too.
import { failed, notRun, type Outcome, passed } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import type { Step } from '../../changes/steps.js';
import type { Supervision } from '../../checks/execute.js';
import { runnerFor } from '../../checks/runners/index.js';
import { matcher } from '../../config/patterns.js';
import { unignoredPaths } from '../../git/checkout.js';
import { asOnDisk, type ChangedFile, filesOfSteps } from '../../proof/change.js';
import { type Parts, partsOf, testFileOf } from '../../proof/parts.js';
import { type FileResult, runTests, siteOf } from '../../proof/run-tests.js';
import { Scratch } from '../../proof/scratch.js';
import { traceSpecs } from '../specs/check.js';
import { classifier, specOf, stepsOf } from './change.js';
import type { RedTest } from './events.js';
import type { Flow } from './flow.js';
import type { State } from './state.js';

/** How JavaScript, Python and Go say that a module, an export or a member is not there. */
const UNWRITTEN = [
  /Cannot find (?:module|package)|Failed to (?:resolve import|load url)|does not provide an export|Named export/,
  /is not a (?:function|constructor)|No module named|cannot import name|has no attribute|unexpected keyword argument/,
  /\bundefined: \w|has no field or method|unknown field|too many arguments|is not in (?:std|GOROOT)|no non-test Go files/,
];
/** A name such as `lodash` or `@scope/name` is one to install, and not to write. */
const UNINSTALLED =
  /(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) ['"]?(?:@[\w.-]+\/)?[\w-]+['" ]/;

const namesUnwritten = (why = '') => UNWRITTEN.some((pattern) => pattern.test(why)) && !UNINSTALLED.test(why);

/** The scratch copy has no ignored files, so it cannot judge a test that imports build output. */
export const lacksBuild = (why = '') => why.includes('is ignored by Git');

export const labelOf = ({ file, name }: RedTest) => (name === null ? file : `${file} "${name}"`);

export async function partsOfChange(state: State, steps: Step[]): Promise<Parts> {
  const purposeOf = classifier(state);
  const files = await filesOfSteps(steps.filter(({ path }) => !['own', 'spec'].includes(purposeOf(path))));
  const parts = partsOf(files, state.config.prove);
  // `scope.tests` may name tests that their paths do not give away.
  const named = parts.fix.filter(
    ({ path, after }) => after && purposeOf(path) === 'test' && !parts.mixed.includes(path),
  );
  return { ...parts, tests: [...parts.tests, ...named], fix: parts.fix.filter((file) => !named.includes(file)) };
}

/** 'not-run' where the tests cannot be run one by one, and only the command's failure is known. */
export async function findRedTests(flow: Flow, supervision: Supervision): Promise<Outcome & { tests?: RedTest[] }> {
  const parts = await partsOfChange(flow.state, await stepsOf(flow));
  if (parts.mixed.length > 0) return notRun(`${sample(parts.mixed)} holds its own tests`);
  const files = [...parts.tests, ...(await namedBySpec(flow, parts.tests))];
  const scratch = await Scratch.of(flow.workspace);
  if (files.length === 0) {
    return (await hasKnownRunner(flow, scratch))
      ? failed('the workflow has written no test, and its spec names none. Write one that fails.')
      : notRun('no runner is known for this project. Add one to prove.runners in witness.config.json');
  }

  const isConfigured = matcher(flow.state.config.prove.runners.flatMap((runner) => runner.files));
  const [tests, unknown, reasons]: [RedTest[], string[], string[]] = [[], [], []];
  for (const file of files) {
    const result = await runTests(scratch, file.path, supervision);
    const { why } = result.tests.find((test) => test.outcome === 'not-run') ?? result;
    const red = await redIn(file, result, !parts.tests.includes(file) || parts.support.length > 0);
    // Nothing is known of how another runner says that its tests do not compile yet.
    const isUnread = result.isUnfinished || (isConfigured(file.path) && result.tests.length === 0);
    if (isUnread || lacksBuild(why)) unknown.push(`${file.path}: ${why}`);
    else if (red.length > 0) tests.push(...red);
    else reasons.push(why === undefined ? `no new test fails in ${file.path}` : `${file.path} did not run: ${why}`);
  }
  if (tests.length > 0)
    return { ...passed(`${counted(tests.length, 'red test')}: ${sample(tests.map(labelOf), 3)}`), tests };
  return unknown.length > 0
    ? notRun(sample(unknown, 3))
    : failed(`no test has run and failed, and none names code that is still to be written: ${sample(reasons, 3)}`);
}

/** With `anyCounts`, also a test whose own code is as it was. */
async function redIn(file: ChangedFile, { tests, why }: FileResult, anyCounts: boolean): Promise<RedTest[]> {
  // A script of bare assertions is one test, and so is a file that does not load yet.
  if (tests.length === 0)
    return namesUnwritten(why) || why?.startsWith('AssertionError') ? [{ file: file.path, name: null }] : [];
  const { involvementOf } = await testFileOf(file, anyCounts);
  const red = tests.filter((test) => test.outcome === 'failed' || namesUnwritten(test.why));
  return red.flatMap(({ chain, name }) => (involvementOf(chain) === 'untouched' ? [] : { file: file.path, name }));
}

/** A failing test may be older than the workflow. */
async function namedBySpec(flow: Flow, changed: ChangedFile[]): Promise<ChangedFile[]> {
  const { workspace, state } = flow;
  const spec = await specOf(flow);
  if (spec === undefined || !(await workspace.tree.read(spec))) return [];
  const { root, env } = workspace;
  const [traced] = (await traceSpecs({ cwd: root, root, env, files: [workspace.fileAt(spec).absolute] })).specs;
  const paths = new Set(traced?.criteria.flatMap(({ trace }) => trace.flatMap(({ files }) => files)));
  const purposeOf = classifier(state);
  return [...paths]
    .filter((path) => purposeOf(path) === 'test' && !changed.some((file) => file.path === path))
    .map((path) => asOnDisk(workspace, path));
}

/** By the tests that it has. One that has none yet may name its runner in its test command or its `package.json`. */
async function hasKnownRunner({ workspace, state }: Flow, scratch: Scratch): Promise<boolean> {
  const { commands, prove } = state.config;
  const command = commands.find(({ name }) => name === 'test')?.argv.join(' ') ?? '';
  if (/\b(?:vitest|jest|mocha|pytest|go test|node .*--test)\b/.test(command)) return true;
  const purposeOf = classifier(state);
  const tests = (await unignoredPaths(workspace.root)).filter((path) => purposeOf(path) === 'test');
  return [...tests, 'any.test.js'].some((path) => runnerFor(siteOf(scratch, path), prove.runners));
}
