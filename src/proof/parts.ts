// Parts a change into its fix, which is taken out, and its tests, which stay.
import { posix } from 'node:path';
import { sample } from '../base/wording.js';
import { matcher } from '../config/patterns.js';
import type { ProveConfig } from '../config/prove.js';
import { possibleNamesIn } from '../source/declarations.js';
import { languageOf } from '../source/languages.js';
import { isData, roleOf } from '../source/role.js';
import { sourceOf } from '../source/source.js';
import { blocksOf, outlineOf, type TestOutline } from '../source/test-outline.js';
import { textIfReadable } from '../source/text.js';
import type { Workspace } from '../workspace/workspace.js';
import { type ChangedFile, textOf } from './change.js';
import { changesInlineTest, hasRustTests, partedRust } from './inline-tests.js';
import { besideTestSettings } from './test-settings.js';

export interface Parts {
  fix: ChangedFile[];
  /** The files that hold tests, and are still there. */
  tests: ChangedFile[];
  /** Their helpers, data and settings. */
  support: ChangedFile[];
  /** The files of the fix in which tests have changed too, and cannot be parted from it. */
  mixed: string[];
}

/** What serves the tests without having their role. Taken out, it would fail them for no fault of the code. */
const SUPPORT =
  /(?:^|\/)(?:testing\/|mocks\/|test[-_]?(?:utils?|helpers?|support|data|files|cases)(?:\/|\.\w+$))|(?:^|\/)(?:(?:jest|vitest)[.-](?:[\w-]+\.)?(?:config|setup|workspace|preset)\.|\.mocharc\.|mocha\.opts$|setupTests\.|\.?pytest\.(?:ini|toml)$)|\.golden$/i;
/** The settings of tools that load code for a runner. The tests' may be among them, and cannot be told from the rest. */
const TOOLING = /(?:^|\/)(?:(?:vite|babel)\.config\.\w+|\.babelrc(?:\.\w+)?|\.swcrc|[tj]sconfig(?:\.[\w-]+)?\.json)$/;
const DATA_FOLDER = /(?:^|\/)(?:testdata|_*(?:fixtures?|mocks|snapshots)_*|node_modules)\//;
const TEST_NAME = /[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*\.py$|[a-z]Tests?\.\w+$/;

export function partsOf(files: ChangedFile[], { runners, sources }: ProveConfig): Parts {
  const isListed = matcher(sources);
  const isConfigured = matcher(runners.flatMap((runner) => runner.files));
  const parts: Parts = { fix: [], tests: [], support: [], mixed: [] };
  for (const file of files) {
    const { path, after } = file;
    const isSource = isListed(path) && !TEST_NAME.test(path);
    const isCode = isSource || !servesTests(path);
    const parted = isCode ? partedRust(file) : undefined;
    if (parted) {
      parts.tests.push(parted.tests);
      if (parted.fix) parts.fix.push(parted.fix);
      continue;
    }
    // What follows Rust's tests in their file is code, and they are known to be as they were.
    if (isCode && !hasRustTests(path, textOf(after)) && changesInlineTest(file)) parts.mixed.push(path);
    if (parts.mixed.includes(path) || isSource || !(servesTests(path) || isConfigured(path))) {
      const rest = besideTestSettings(file);
      if (rest) parts.fix.push(rest);
      else parts.support.push(file);
    } else parts[after && (isConfigured(path) || holdsTests(path, after.bytes)) ? 'tests' : 'support'].push(file);
  }
  return parts;
}

/** For a proof that has not held: the code in, say, `src/exams/tests/` may be the fix itself. */
export function noteSourcesAmong(workspace: Workspace, { tests, support }: Parts, within?: 'task' | 'workflow'): void {
  const isByInnerFolder = (path: string) =>
    !servesTests(posix.basename(path)) && !servesTests(`${path.split('/')[0]}/x`) && servesTests(path);
  const paths = [...tests, ...support]
    .map(({ path }) => path)
    .filter((path) => isByInnerFolder(path) && !isData(path) && languageOf(path, ''));
  if (paths.length > 0)
    workspace.note(
      `The name of a folder makes these a part of the tests: ${sample(paths)}. If they are the product's code, list that folder under "prove.sources" in witness.config.json${within ? `. That counts from the next start of a ${within}` : ''}.`,
    );
}

/** By its folders too, since a log or a patch among the fixtures has another role. */
export function servesTests(path: string): boolean {
  const folders = path.split('/').map((_, at, names) => `${names.slice(0, at).join('/')}/x`);
  return SUPPORT.test(path) || TOOLING.test(path) || [path, ...folders].some((one) => roleOf(one) === 'test');
}

function holdsTests(path: string, bytes: Buffer): boolean {
  if (DATA_FOLDER.test(path) || isData(path) || roleOf(path) !== 'test' || /\.snap$|\.(?:test-)?d\.ts$/.test(path))
    return false;
  const text = textIfReadable(path, bytes);
  if (!text) return false;
  if (path.endsWith('.go')) return /^func (?:(?:\([^()]*\) )?Test(?!Main\()|Example|Fuzz)/m.test(text.text);
  if (path.endsWith('.py'))
    return !path.endsWith('conftest.py') && (TEST_NAME.test(path) || /\bdef test/.test(text.text));
  if (/\.[cm]?[jt]sx?$/.test(path))
    return (
      TEST_NAME.test(path) ||
      (possibleNamesIn(text).length > 0 && /(?<![\w.])(?:test|it|describe|suite)[.(]/.test(text.text))
    );
  return TEST_NAME.test(path) || text.language !== undefined;
}

/** The test file that a snapshot belongs to. */
export function ownerOfSnapshot(path: string): string | undefined {
  const folder = posix.dirname(path);
  const isSnapshot = posix.basename(folder) === '__snapshots__' && path.endsWith('.snap');
  return isSnapshot ? posix.join(folder, '..', posix.basename(path, '.snap')) : undefined;
}

/** `altered` is also what is new. What a `shared` test has in common with others has changed: a table, say, or a helper. */
export type Involvement = 'altered' | 'shared' | 'untouched';

export interface TestFile {
  path: string;
  text: string;
  outline: TestOutline;
  involvementOf(chain: string[]): Involvement;
}

export async function testFileOf({ path, before, after }: ChangedFile, isSupportChanged: boolean): Promise<TestFile> {
  const old = outlineOf(await sourceOf(path, before?.bytes));
  const outline = outlineOf(await sourceOf(path, after?.bytes));
  const known = new Set(old.tests.map(({ text }) => text));
  const involvementOf = (chain: string[]): Involvement => {
    const blocks = blocksOf(outline, chain);
    if (!before || blocks.some(({ text }) => !known.has(text))) return 'altered';
    return blocks.length === 0 || isSupportChanged || old.shared !== outline.shared ? 'shared' : 'untouched';
  };
  return { path, text: textOf(after), outline, involvementOf };
}
