// Whether a run has thrown away work that was not committed when it began. Going on with that work is no discard.
import { once } from '../base/memo.js';
import type { Edit } from '../source/lines.js';
import { compare, type Step, sameBytes } from './steps.js';

/** A line that keeps this share of its text, at its two ends, has been edited and not replaced. */
const SURVIVING_SHARE = 0.8;
/** Lines have a character for each byte, so the letters of other scripts are those past ASCII. */
const WORD = /[\w\x80-\xff]/;
/** Words and operators. The rest is a formatter's to change: spaces, quotes, separators and brackets. */
const TOKEN = /[\w\x80-\xff]+|[^ \t\r\n'"`,;(){}]/g;
/** A line is looked for only this near its place, or the time would grow with the square of a rewrite's length. */
const NEAR_LINES = 100;

interface Replacement {
  successors: string[];
  /** Of the neighbouring edits too, since a blank line that is kept can part a line from what it has become. */
  tokensNear(): string;
}

/** In the function that it returns, `earlier` leads from HEAD to the baseline, and `run` on from there. */
export function discardsAmong(runSteps: Step[]) {
  /** Every line that the run has written anywhere: work that it has moved to another file is not lost. */
  const allWritten = once(async () => {
    const written = new Set<string>();
    for (const step of runSteps) for (const line of addedBy((await compare(step)).edits)) written.add(line);
    return written;
  });

  return async (earlier: Step, run: Step): Promise<boolean> => {
    const [committed, now] = [earlier.before, run.after];
    // The user's deletion is undone only by the return of what was deleted.
    if (!earlier.after) {
      return now?.blob === committed?.blob || (await compare({ ...run, before: committed })).edits?.length === 0;
    }
    if (committed && sameBytes(committed, earlier.after)) return now?.mode === committed.mode;
    if (now && sameBytes(earlier.after, now)) return false;

    const [theirs, ours] = [(await compare(earlier)).edits, (await compare(run)).edits];
    if (!theirs || !ours) return true;
    const written = await allWritten();
    const replacedBy = replacementsIn(ours);
    const returned = new Set(addedBy(ours));
    let shift = 0;
    return theirs.some(({ start, removed, added }) => {
      const first = start + shift;
      shift += added.length - removed.length;
      const [own, replaced] = [added, removed].map(meaningful) as [string[], string[]];
      const undone = replaced.length > 0 && replaced.every((line) => returned.has(line));
      if (own.length === 0) return undone;
      const survives = (line: string, at: number) => {
        const { successors, tokensNear } = replacedBy.get(first + at) ?? {};
        // A formatter splits and joins lines.
        if (!undone && WORD.test(line) && tokensNear?.().includes(tokensOf(line))) return true;
        return (
          !successors || written.has(line) || (!undone && successors.some((other) => resembles(line, other.trim())))
        );
      };
      // A closing brace outlives any rewrite, so it has a say only where there is nothing else.
      const telling = own.some((line) => WORD.test(line)) ? WORD : /./;
      const fates = added.flatMap((line, at) => (telling.test(line.trim()) ? survives(line.trim(), at) : []));
      return fates.filter(Boolean).length < fates.length / 2;
    });
  };
}

/** What stands in the place of each removed line, by its number. */
function replacementsIn(edits: Edit[]): Map<number, Replacement> {
  const all = edits.flatMap(({ added }) => added);
  const around = (lines: string[], from: number, to: number) =>
    lines.slice(Math.max(0, from - NEAR_LINES), to + NEAR_LINES);
  const replacements = new Map<number, Replacement>();
  let offset = 0;
  for (const { start, removed, added } of edits) {
    const placeOf = (at: number) => Math.round((at * added.length) / removed.length);
    for (let first = 0; first < removed.length; first += NEAR_LINES) {
      const end = Math.min(first + NEAR_LINES, removed.length);
      const near = around(all, offset + placeOf(first), offset + placeOf(end));
      const successors = around(added, placeOf(first), placeOf(end));
      const replacement = { successors, tokensNear: once(() => tokensOf(near.join(' '))) };
      for (let at = first; at < end; at++) replacements.set(start + at, replacement);
    }
    offset += added.length;
  }
  return replacements;
}

function meaningful(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter(Boolean);
}

function addedBy(edits: Edit[] = []): string[] {
  return edits.flatMap(({ added }) => meaningful(added));
}

function tokensOf(text: string): string {
  return ` ${text.match(TOKEN)?.join(' ')} `;
}

function resembles(a: string, b: string): boolean {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return head + tail >= SURVIVING_SHARE * a.length;
}
