// Whether every test that ran before a run still runs.
import { groupBy } from '../../base/collections.js';
import { notRun, type Outcome, unless } from '../../base/outcome.js';
import { sample } from '../../base/wording.js';
import { type ChangedFile, textOf } from '../../proof/change.js';
import { loadedFiles } from '../../proof/loaded-files.js';
import type { FileResult } from '../../proof/run-tests.js';
import type { States } from '../../proof/states.js';
import { asserts, withoutTruisms } from '../../source/assertions.js';
import { editsBetween, linesOf } from '../../source/lines.js';
import { isData, roleOf } from '../../source/role.js';
import { sourceOf } from '../../source/source.js';
import { blocksOf, outlineOf } from '../../source/test-outline.js';
import { codebaseOf } from '../specs/codebase.js';
import type { OldAssertions } from './old-assertions.js';

interface Test {
  file: string;
  title: string;
  /** Its code without its title. */
  body: string | undefined;
  /** The functions that it calls, and whether it checks anything by itself. */
  calls: string[];
  asserts: boolean;
  runs: boolean;
}

const SETTINGS = /(?:^|\/)(?:[^/]*\b(?:config|conf|workspace)\.\w+|\.\w+rc\.\w+|conftest\.py|Makefile|[^/]*\.sh)$/;
/** How runners' settings choose tests by name or by mark. */
const NAME_FILTER =
  /testNamePattern|test-(?:name|skip)-pattern|\bf?grep\b|addopts|deselect|modifyitems|python_(?:functions|classes)|(?<!\w)-[km]\b/;
const SKIP_MARK = /\.(?:skip|todo)\b|\bskip\b\s*[:(]|@(?:Disabled|Ignore)\b|#\[ignore|\[Ignore|\bSkip(?:f|Now)?\s*[(=]/;

/** `renames` lead from an old path to a new one. */
export async function testsKept(states: States, renames: Map<string, string>, old: OldAssertions): Promise<Outcome> {
  const touched = states.testFilesAmong(states.changed.map(({ path }) => path));
  const settings = [...states.parts.fix, ...states.parts.support].filter(
    ({ path }) => roleOf(path) !== 'lock' && (isData(path) || SETTINGS.test(path) || states.named.has(path)),
  );
  const isMoved = touched.some(({ path }) => renames.has(path));
  if (touched.length + settings.length === 0)
    return unless([...old.faults.values()], 'no earlier test, and no setting, has changed');
  const paths = async () => [...new Set([...(await codebaseOf(states.workspace)).paths, ...states.before.keys()])];
  const all =
    settings.length > 0 ? states.testFilesAmong((await paths()).filter((path) => roleOf(path) === 'test')) : touched;

  const added = ({ before, after }: ChangedFile) =>
    editsBetween(linesOf(before?.bytes), linesOf(after?.bytes)).flatMap((edit) => edit.added);
  const compared = settings.flatMap(added).some((line) => NAME_FILTER.test(line)) ? all : touched;
  const files = new Map(
    [...compared, ...(compared.length > 0 ? states.parts.tests : [])].map((one) => [one.path, one]),
  );
  const before: Test[] = [];
  const after: Test[] = [];
  const unrun: string[] = [];
  for (const file of files.values()) {
    const then = file.before ? await states.run(file.path, states.before) : undefined;
    const now = file.after ? await states.run(file.path, states.now) : undefined;
    // Reports and declarations name tests differently, so both sides are taken from one of them.
    const isReported = [then, now].every((result) => result?.why === undefined);
    if (then && !isReported) unrun.push(file.path);
    before.push(...(await testsIn(file, 'before', isReported ? then : undefined)));
    after.push(...(await testsIn(file, 'after', isReported ? now : undefined)));
  }
  const excused = new Set([...old.obsolete, ...old.replaced]);
  const isObsolete = ({ file, title }: Test) => excused.has(file) || excused.has(`${file}::${title}`);
  const lost = lostAmong(before, after).filter((test) => !isObsolete(test));
  const isSkipped = (test: Test) =>
    after.some(({ file, title, runs }) => file === test.file && title === test.title && !runs);
  const isDeclared = ({ file, title }: Test) => textOf(files.get(file)?.after ?? null).includes(title);
  const fateOf = (test: Test) => (isSkipped(test) ? 'is skipped' : isDeclared(test) ? 'no longer runs' : 'is deleted');
  const faults = lost.map((test) => `${test.file}::${test.title} ${fateOf(test)}`);
  const isLost = (label: string) => lost.some(({ file, title }) => label === `${file}::${title}`);
  faults.push(...[...old.faults].flatMap(([label, fault]) => (isLost(label) ? [] : fault)));
  faults.push(...guttedAmong(before, after).map(({ file, title }) => `${file}::${title} has lost all its assertions`));

  if (settings.length > 0 || isMoved) {
    const newPath = (path: string) => renames.get(path) ?? path;
    const staying = all.map(({ path }) => path).filter((path) => states.fileAt(newPath(path)).after);
    const then = [...(await loadedFiles(states, states.before, staying))];
    const now = await loadedFiles(states, states.now, then.map(newPath));
    faults.push(...then.flatMap((path) => (now.has(newPath(path)) ? [] : `the commands no longer load ${path}`)));
  }
  if (faults.length === 0 && unrun.length > 0)
    return notRun(`no test is gone from the text of ${sample(unrun)}, but it could not be run before and after`);
  return unless([faults.length > 0 && sample(faults)], 'the tests that ran before still run');
}

async function testsIn(file: ChangedFile, side: 'before' | 'after', result: FileResult | undefined): Promise<Test[]> {
  const source = await sourceOf(file.path, file[side]?.bytes);
  const outline = outlineOf(source);
  const testOf = (chain: string[], text: string | undefined, runs: boolean) => {
    const title = chain.at(-1) ?? '';
    const code = text?.replace(title, '');
    const calls = withoutTruisms(code ?? '').match(/\b\w+(?=\()/g) ?? [];
    return { file: file.path, title, body: code?.replace(/\s+/g, ''), calls, asserts: asserts(code ?? ''), runs };
  };
  if (result)
    return result.tests.map(({ chain, outcome }) =>
      testOf(chain, blocksOf(outline, chain)[0]?.text, outcome !== 'skipped'),
    );
  const lines = source?.text.split('\n') ?? [];
  return outline.tests.map(({ chain, text, start }) => {
    // A mark stands among the annotations above, or in the test's first two lines.
    const above = lines.slice(Math.max(0, start - 2), start).filter((line) => /^\s*[@#[]/.test(line));
    const head = [...above, ...text.split('\n', 2)].join('\n').replace(chain.at(-1) ?? '', '');
    return testOf(chain, text, !SKIP_MARK.test(head));
  });
}

/** One that calls something new may have moved its assertions there. */
function guttedAmong(before: Test[], after: Test[]): Test[] {
  const namesakes = groupBy(after, ({ file, title }) => `${file}\0${title}`);
  return before.filter(({ file, title, runs, asserts, calls }) => {
    const isGutted = (now: Test) =>
      now.runs && now.body !== undefined && !now.asserts && now.calls.every((name) => calls.includes(name));
    return runs && asserts && namesakes.get(`${file}\0${title}`)?.every(isGutted);
  });
}

/** A test may have got another title, or have moved to another file. Each one that runs now stands for one at most. */
function lostAmong(before: Test[], after: Test[]): Test[] {
  const free = new Set(after.filter(({ runs }) => runs));
  const likenesses = [
    (a: Test, b: Test) => a.file === b.file && a.title === b.title,
    (a: Test, b: Test) => a.body !== undefined && a.body === b.body,
    (a: Test, b: Test) => a.title === b.title,
  ];
  return likenesses.reduce(
    (open, isLike) =>
      open.filter((test) => {
        const twin = [...free].find((one) => isLike(test, one));
        return !(twin && free.delete(twin));
      }),
    before.filter(({ runs }) => runs),
  );
}
