// Takes a registered fix out of a later tree, by putting each hunk's unfixed side where its code stands now.
import { groupBy } from '../base/collections.js';
import { missingIn } from '../checks/runners/failures.js';
import { linesAround } from '../fixes/whole/refit.js';
import { versionsOf } from '../git/local-history.js';
import type { Hunk } from '../match/cut/hunk.js';
import { hasSeals, opened } from '../match/cut/sealed.js';
import type { Located } from '../match/decide.js';
import { Source } from '../source/source.js';
import { textIfReadable } from '../source/text.js';
import { readBlob } from '../workspace/change.js';
import { readIfReadable, type Tree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Overlay } from './overlay.js';
import type { FileResult, TestResult } from './run-tests.js';

const WORD = /[\w$]+/g;

/** Empty where no hunk has a place, or the history lacks a string that the fix has removed. */
export async function withoutFix(workspace: Workspace, tree: Tree, located: Located[]): Promise<Overlay> {
  const overlay: Overlay = new Map();
  const placed = located.flatMap(({ span, ...one }) => (span && one.verdict !== 'absent' ? { ...one, span } : []));
  for (const [path, hunks] of groupBy(placed, (one) => one.path)) {
    let text = textIfReadable(path, await readIfReadable(tree, path))?.text;
    if (text === undefined) continue;
    for (const { hunk, span, verdict } of hunks.sort((a, b) => b.span.start - a.span.start)) {
      const { start, end } = linesAround(text, span);
      const removed = await unfixedSide(workspace, hunk);
      if (removed === undefined) return new Map();
      const names = verdict === 'present' ? renames(hunk.added, text.slice(start, end)) : undefined;
      text = text.slice(0, start) + removed.replace(WORD, (word) => names?.get(word) ?? word) + text.slice(end);
    }
    overlay.set(path, { bytes: Buffer.from(text, 'latin1') });
  }
  return overlay;
}

async function unfixedSide(workspace: Workspace, { file, removed }: Hunk): Promise<string | undefined> {
  let side = { removed };
  const repository = workspace.requireRepository('a proof');
  for (const blob of hasSeals(side) ? await versionsOf(workspace.root, 'HEAD', file) : []) {
    const text = textIfReadable(file, await readBlob(repository, blob));
    if (text) side = await Source.ask(text, () => opened(side, text));
    if (!hasSeals(side)) break;
  }
  return hasSeals(side) ? undefined : side.removed;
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
