// A day's commits change files that hold hundreds of fixes, and the lines of few. Those few alone need a verdict.
import { CONTEXT } from '../../git/patches.js';
import { mayDisable } from '../../match/back/disabling.js';
import { keyOf, lineEditsBetween } from '../../match/back/edits.js';
import { HALF } from '../../match/thresholds.js';
import type { StoredHunk } from '../whole/store.js';

/** Lines without their comments, and with their depth. A bracket counts as a line. */
function rowsOf(text: string): string[] {
  return text.split('\n').flatMap((line) => {
    const key = keyOf(line) || /^\s*[()[\]{}]+/.exec(line)?.[0].trim();
    return key ? `${line.search(/\S/)} ${key}` : [];
  });
}

/** Whether a hunk that `before` has stands in `now` just as it did. Where this is not plain, it says no. */
export function untouchedBetween(path: string, before: string, now: string): (hunk: StoredHunk) => boolean {
  const edits = lineEditsBetween(before.split('\n'), now.split('\n'));
  if (edits.some((edit) => mayDisable(path, edit))) return () => false;
  const near = new Set(
    edits
      .flatMap(({ above, removed, added, below }) => [...above, ...removed, ...added, ...below])
      .map((line) => keyOf(line)),
  );
  const rows = [before, now].map(rowsOf);
  const [old, texts] = [new Set(rows[0]), rows.map((all) => `\n${all.join('\n')}\n`)];
  const countsOf = (some: string[]) =>
    texts.map((text) => (some.length > 0 ? text.split(`\n${some.join('\n')}\n`).length - 1 : 0));
  return (hunk) => {
    if (hunk.exact || hunk.comment) return false;
    const [above = [], added = [], below = [], removed = []] = [hunk.above, hunk.added, hunk.below, hunk.removed].map(
      rowsOf,
    );
    const placed = [...above.slice(-1), ...added, ...below.slice(0, 1)];
    // It may have been reworded before it was tracked. No edit comes near what is left of it, or of the code around it.
    const wide = [...above.slice(-CONTEXT), ...added, ...below.slice(0, CONTEXT)];
    const isNear = (row: string) => near.has(Number(row.split(' ')[1]));
    if (wide.filter((row) => old.has(row)).length > HALF * wide.length && ![...wide, ...removed].some(isNear))
      return true;
    const [[was = 0, is = 0], [had = 0, has = 0]] = [countsOf(placed), countsOf(removed)];
    return was > 0 && is >= was && has <= had;
  };
}
