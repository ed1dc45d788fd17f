// Takes a registered fix out of a later tree, by putting each hunk's unfixed side where its code stands now.
import { groupBy } from '../base/collections.js';
import { missingIn } from '../checks/runners/failures.js';
import { linesAround } from '../fixes/whole/refit.js';
import type { Located } from '../match/decide.js';
import { textIfReadable } from '../source/text.js';
import { readIfReadable, type Tree } from '../workspace/tree.js';
import type { Overlay } from './overlay.js';
import type { FileResult, TestResult } from './run-tests.js';

const WORD = /[\w$]+/g;

/** Empty where no hunk has a place. */
export async function withoutFix(tree: Tree, located: Located[]): Promise<Overlay> {
  const overlay: Overlay = new Map();
  const placed = located.flatMap(({ span, ...one }) => (span && one.verdict !== 'absent' ? { ...one, span } : []));
  for (const [path, hunks] of groupBy(placed, (one) => one.path)) {
    let text = textIfReadable(path, await readIfReadable(tree, path))?.text;
    if (text === undefined) continue;
    for (const { hunk, span, verdict } of hunks.sort((a, b) => b.span.start - a.span.start)) {
      const { start, end } = linesAround(text, span);
      const names = verdict === 'present' ? renames(hunk.added, text.slice(start, end)) : undefined;
      text = text.slice(0, start) + hunk.removed.replace(WORD, (word) => names?.get(word) ?? word) + text.slice(end);
    }
    overlay.set(path, { bytes: Buffer.from(text, 'latin1') });
  }
  return overlay;
}

function renames(fixed: string, today: string): Map<string, string | undefined> {
  const [was, is] = [fixed.match(WORD) ?? [], today.match(WORD) ?? []];
  return new Map(was.length === is.length ? was.map((word, at) => [word, is[at]]) : []);
}

/** Old code may use a name that is gone. It would then fail any test, and that proves nothing. */
export function withoutMisfits(result: FileResult): FileResult {
  const tests = result.tests.map((test): TestResult => {
    const isMisfit = test.outcome === 'failed' && missingIn(test.detail ?? '') !== undefined;
    return isMisfit ? { ...test, outcome: 'not-run', why: `the unfixed code no longer fits: ${test.why}` } : test;
  });
  return { ...result, tests };
}
