// The tests that a fix keeps: running them, and telling whether their code is as it was.
import { groupBy } from '../base/collections.js';
import { memoized } from '../base/memo.js';
import type { ProvingTest } from '../fixes/fix.js';
import { sourceOf } from '../source/source.js';
import { blocksOf, outlineOf } from '../source/test-outline.js';
import { readIfReadable, type Tree } from '../workspace/tree.js';
import { type FileResult, type RunOptions, resultOf, runTests, type TestResult } from './run-tests.js';
import type { Scratch } from './scratch.js';

export interface KeptResult extends TestResult {
  file: string;
  /** Its file does not exist, or has run and has no such test. */
  isGone: boolean;
}

export type RunKept = (tests: ProvingTest[], read?: (result: FileResult) => FileResult) => Promise<KeptResult[]>;

/** Each file runs whole, as in the proof, and once however many fixes keep a test of it. */
export function keptRunner(scratch: () => Promise<Scratch>, options: RunOptions): RunKept {
  const run = memoized(Infinity, async (file) => runTests(await scratch(), file, options));
  return async (tests, read = (result) => result) => {
    const all: KeptResult[] = [];
    for (const [file, some] of groupBy(tests, (test) => test.file)) {
      const result = await run(file);
      const isWhole = result.why === undefined || result.why === `${file} does not exist`;
      for (const { name } of some) {
        const isGone = isWhole && !result.tests.some((test) => test.name === name);
        all.push({ ...resultOf(read(result), name), file, isGone });
      }
    }
    return all;
  };
}

export const titleOf = ({ file, name }: ProvingTest) => `${file}  ${name}`;

/** The title that its declaration has, without its groups. */
export const ownTitleOf = (name: string) => chainOf(name).at(-1) ?? name;

const chainOf = (name: string) => name.replace(/ #\d+$/, '').split(' > ');

/** Those whose own code differs in more than layout. Where a test's declaration is not found, its file stands for it. */
export async function editedBetween(before: Tree, after: Tree, tests: ProvingTest[]): Promise<ProvingTest[]> {
  const codeIn = async (tree: Tree, { file, name }: ProvingTest) => {
    const source = await sourceOf(file, await readIfReadable(tree, file));
    const blocks = blocksOf(outlineOf(source), chainOf(name));
    const code = blocks.length > 0 ? blocks.map(({ text }) => text).join() : source?.text;
    return code?.replace(/[\s;]/g, '').replaceAll('"', "'");
  };
  const edited: ProvingTest[] = [];
  for (const test of tests) if ((await codeIn(before, test)) !== (await codeIn(after, test))) edited.push(test);
  return edited;
}
