// Which tests are red. That the test command fails says little: a typo or an empty suite does that too.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../ledger/canonical.js';
import { replaceFile } from '../../../ledger/replace.js';
import { SOURCE_LIMIT } from '../../base/limits.js';
import { failed, notRun, type Outcome, passed } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import type { Step } from '../../changes/steps.js';
import type { Supervision } from '../../checks/execute.js';
import { runnerFor } from '../../checks/runners/index.js';
import { matcher } from '../../config/patterns.js';
import { unignoredPaths } from '../../git/checkout.js';
import { versionsOf } from '../../git/local-history.js';
import { asOnDisk, type ChangedFile, filesOfSteps } from '../../proof/change.js';
import { partedRust } from '../../proof/inline-tests.js';
import { among, type Finding, unpassed, unreported } from '../../proof/need.js';
import { type Content, contentOnDisk, filesFrom, type Overlay } from '../../proof/overlay.js';
import { partsOf, type TestFile, testFileOf } from '../../proof/parts.js';
import { type FileResult, siteOf } from '../../proof/run-tests.js';
import type { Scratch } from '../../proof/scratch.js';
import { statesOf } from '../../proof/states.js';
import type { Workspace } from '../../workspace/workspace.js';
import { traceSpecs } from '../specs/check.js';
import { classifier, specOf, stepsOf } from './change.js';
import type { NewEvent, Part, RedTest } from './events.js';
import type { Flow } from './flow.js';

export type Red = Pick<NewEvent, 'redTests' | 'redFiles'>;

const labelOf = ({ file, name }: RedTest) => (name === null ? file : `${file} "${name}"`);

export async function statesOfChange({ workspace, state }: Flow, steps: Step[], supervision: Supervision) {
  const purposeOf = classifier(state);
  const files = await filesOfSteps(steps.filter(({ path }) => !['own', 'spec'].includes(purposeOf(path))));
  const parts = partsOf(files, state.config.prove);
  // `scope.tests` may name tests that their paths do not give away.
  const named = parts.fix.filter(
    ({ path, after }) => after && purposeOf(path) === 'test' && !parts.mixed.includes(path),
  );
  const fix = parts.fix.filter((file) => !named.includes(file));
  return statesOf(workspace, files, supervision, { ...parts, tests: [...parts.tests, ...named], fix });
}

/** 'not-run' where the tests cannot be run one by one, and only the command's failure is known. */
export async function findRedTests(flow: Flow, supervision: Supervision): Promise<Outcome & Red> {
  const states = await statesOfChange(flow, await stepsOf(flow), supervision);
  const { parts } = states;
  if (parts.mixed.length > 0) return notRun(`${sample(parts.mixed)} holds its own tests`);
  const files = [...parts.tests, ...(await namedBySpec(flow, parts.tests))];
  if (files.length === 0) {
    return (await hasKnownRunner(flow, await states.scratch()))
      ? failed('the workflow has written no test, and its spec names none. Write one that fails.')
      : notRun('no runner is known for this project. Add one to prove.runners in witness.config.json');
  }

  const isConfigured = matcher(flow.state.config.prove.runners.flatMap((runner) => runner.files));
  const [redTests, unknown, reasons]: [RedTest[], string[], string[]] = [[], [], []];
  for (const changed of files) {
    const result = await states.run(changed.path, states.now);
    const file = await testFileOf(changed, !parts.tests.includes(changed) || parts.support.length > 0);
    const findings = findingsIn(file, result);
    const red = findings.filter(({ state }) => state === 'fails' || state === 'unwritten');
    // Nothing is known of how another runner says that its tests do not compile yet.
    const isUnread = isConfigured(file.path) && result.tests.length === 0;
    const whys = findings.map(({ why }) => why);
    if (isUnread || among(findings, 'unknown').length > 0) unknown.push(...whys);
    else if (red.length > 0) redTests.push(...red.map(({ name }) => ({ file: file.path, name })));
    else reasons.push(whys[0] ?? `no new test fails in ${file.path}`);
  }
  const redFiles = keepRedFiles(flow.workspace, [...files, ...parts.support]);
  if (redTests.length > 0) {
    const why = `${counted(redTests.length, 'red test')}: ${sample(redTests.map(labelOf), 3)}`;
    return { ...passed(why), redTests, redFiles };
  }
  return unknown.length > 0
    ? { ...notRun(sample(unknown, 3)), redFiles }
    : failed(`no test has run and failed, and none names code that is still to be written: ${sample(reasons, 3)}`);
}

/** Of the workflow's tests that have not passed. A file that does not load yet is one test, without a name. */
function findingsIn(file: TestFile, result: FileResult): (Finding & Pick<RedTest, 'name'>)[] {
  if (result.tests.length === 0) return [{ ...unreported(file, result), name: null }];
  return result.tests.flatMap((test) => {
    const finding = file.involvementOf(test.chain) !== 'untouched' && unpassed(file, test);
    return finding ? { ...finding, name: test.name } : [];
  });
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
  if (/\b(?:vitest|jest|mocha|pytest|go test|cargo test|node .*--test)\b/.test(command)) return true;
  const purposeOf = classifier(state);
  const tests = (await unignoredPaths(workspace.root)).filter((path) => purposeOf(path) === 'test');
  return [...tests, 'any.test.js'].some((path) => runnerFor(siteOf(scratch, path), prove.runners));
}

/** The tests as they were when they were red. The ledger has their hashes, and this folder their bytes. */
const folderOf = ({ localState }: Workspace) => join(localState, 'red');
/** Another clone may have checked the file out with other line ends. */
const hashOf = ({ bytes }: Content) => sha256(Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));

function keepRedFiles(workspace: Workspace, files: ChangedFile[]): Part<'redFiles'> {
  mkdirSync(folderOf(workspace), { recursive: true });
  return files.flatMap(({ path, after }) => {
    if (after) replaceFile(join(folderOf(workspace), hashOf(after)), after.bytes);
    return after ? { path, sha256: hashOf(after) } : [];
  });
}

/** Those that differ now, as they were. `lost` are the paths of which neither a copy nor a commit has that. */
export async function redFilesThen(workspace: Workspace, files: Part<'redFiles'>) {
  const [then, lost]: [Overlay, string[]] = [new Map(), []];
  for (const { path, sha256 } of files) {
    const { after } = asOnDisk(workspace, path);
    if (after && hashOf(after) === sha256) continue;
    const kept = contentOnDisk(join(folderOf(workspace), sha256));
    const before = kept && hashOf(kept) === sha256 ? kept : await committed(workspace, path, sha256);
    if (!before) lost.push(path);
    // In a Rust file that holds the code too, only the tests go back.
    else if (!path.endsWith('.rs') || /(?:^|\/)tests\//.test(path)) then.set(path, { ...after, bytes: before.bytes });
    else for (const tests of [partedRust({ path, before, after })?.tests ?? []].flat()) then.set(path, tests.before);
  }
  return { then, lost };
}

async function committed(workspace: Workspace, path: string, hash: string): Promise<Content | undefined> {
  const repository = workspace.requireRepository('a workflow');
  const head = await repository.head();
  if (!head) return undefined;
  const last = (await filesFrom(repository, head, [path])).get(path);
  if (last && hashOf(last) === hash) return last;
  for (const blob of await versionsOf(workspace.root, head, path)) {
    const content = { bytes: await repository.object(blob, SOURCE_LIMIT, path) };
    if (hashOf(content) === hash) return content;
  }
  return undefined;
}
