// Reads a JUnit XML report into its tests, each with its place and its outcome.
import type { XmlComment, XmlElement } from '@rgrove/parse-xml';
import { messageOf, WitnessError } from '../../../ledger/errors.js';
import { SOURCE_LIMIT } from '../../base/limits.js';
import { utf8Text } from '../../base/text.js';
import { readFile } from '../../workspace/files.js';
import type { OwnFile } from '../../workspace/workspace.js';
import { type Entry, withOuterFailures } from './outer-failures.js';
import { placeOf, type Runner, runnerOf } from './places.js';
import { groupsAround, type TestCase } from './test-case.js';

export async function readReport(
  { absolute, name }: Pick<OwnFile, 'absolute' | 'name'>,
  { verbatim = false } = {},
): Promise<TestCase[]> {
  const bytes = readFile(absolute, name, { ...SOURCE_LIMIT, of: 'a test report' });
  if (!bytes) throw new WitnessError('not-found', `${name} does not exist. Run the tests with a JUnit reporter first.`);
  // Runners copy colour codes from a test's output, which XML does not allow.
  const text = utf8Text(name, bytes).replace(/[^\P{Cc}\t\r\n]/gu, '');
  const { parseXml } = await import('@rgrove/parse-xml');
  try {
    const { root } = parseXml(text, { preserveComments: true });
    if (root && /^testsuites?$/.test(root.name)) {
      const runner = countIn(root, 'cancelled') === undefined ? runnerOf(root) : 'node';
      const entries = entriesIn(root, [], { name, runner });
      if (verbatim) for (const { element, one } of entries) one.written = writtenIn(element);
      return withDoubts(root, withOuterFailures(entries));
    }
    throw new Error(`its root is <${root?.name}>, not <testsuites>`);
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    throw new WitnessError('invalid-input', `${name} is no JUnit report: ${cause}. Run the tests again to write it.`);
  }
}

/** Node closes its report with counts, in comments. After a file's hook has failed, they are in an element `undefined`. */
function countIn(root: XmlElement, name: string): number | undefined {
  const comments = [root, ...elementsIn(root).filter((child) => child.name === 'undefined')]
    .flatMap(({ children }) => children)
    .filter((child): child is XmlComment => child.type === 'comment');
  const count = comments
    .map(({ content }) => new RegExp(`^\\s*${name} (\\d+)\\s*$`).exec(content)?.[1])
    .findLast(Boolean);
  return count === undefined ? undefined : Number(count);
}

/** Node writes no case for a test that fails after its subtests have passed. Only its closing count gives that away. */
function withDoubts(root: XmlElement, cases: TestCase[]): TestCase[] {
  // A test that times out counts as cancelled.
  const counted = (countIn(root, 'fail') ?? 0) + (countIn(root, 'cancelled') ?? 0);
  const failures = cases.filter(({ outcome }) => outcome === 'failed');
  if (counted <= failures.length + groupsAround(failures).size) return cases;
  return cases.map((one) => (one.outcome === 'passed' && one.chain.length > 1 ? { ...one, outcome: 'in-doubt' } : one));
}

function elementsIn({ children }: XmlElement): XmlElement[] {
  return children.filter((child): child is XmlElement => child.type === 'element');
}

function entriesIn(element: XmlElement, suites: XmlElement[], report: { name: string; runner: Runner }): Entry[] {
  if (element.name === 'testcase') {
    const place = placeOf(element, suites, report.runner);
    return [{ element, one: { report: report.name, ...place, outcome: outcomeOf(element) } }];
  }
  const around = element.name === 'testsuite' ? [...suites, element] : suites;
  return elementsIn(element).flatMap((child) => entriesIn(child, around, report));
}

function writtenIn(testcase: XmlElement): TestCase['written'] {
  const failures = elementsIn(testcase)
    .filter(({ name }) => name === 'failure' || name === 'error')
    .map(({ name, attributes, text }) => ({ tag: name, message: attributes.message ?? '', text }));
  return { name: testcase.attributes.name ?? '', failures };
}

function outcomeOf(testcase: XmlElement): TestCase['outcome'] {
  const { status = '', result = '' } = testcase.attributes;
  // Node lets a test that is marked as to do fail.
  if (elementsIn(testcase).some(({ name, attributes }) => name === 'skipped' && attributes.type === 'todo'))
    return 'not-run';
  const marks = [...elementsIn(testcase).map(({ name }) => name), status, result];
  if (marks.some((mark) => /^(?:fail|error)/i.test(mark))) return 'failed';
  return marks.some((mark) => /^(?:skip|not.?run|disabled|ignored|pending|todo)/i.test(mark)) ? 'not-run' : 'passed';
}
