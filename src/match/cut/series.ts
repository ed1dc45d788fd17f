// Sums up a series of patches without the files that they change. Judged one by one, a step that a later patch takes
// back would be missing from the fixed code.
import type { StructuredPatchHunk } from 'diff';

/** Consecutive lines of a file, before the series and after. `start` counts from 1, in the file as it is after. */
export interface Stretch {
  start: number;
  before: string[];
  after: string[];
}

export function stretchOf({ lines, newStart }: StructuredPatchHunk): Stretch {
  const without = (sign: string) =>
    lines.flatMap((line) => (line[0] === sign || line[0] === '\\' ? [] : `${line.slice(1)}\n`));
  return { start: Math.max(1, newStart), before: without('+'), after: without('-') };
}

/** What is `known`, with one more hunk applied. Undefined if that does not fit the lines which it meets. */
export function followedBy(known: Stretch[], next: Stretch): Stretch[] | undefined {
  const end = next.start + next.before.length;
  const above = known.filter(({ start, after }) => start + after.length < next.start);
  const below = known.filter(({ start }) => start > end);
  const met = known.slice(above.length, known.length - below.length);
  const start = Math.min(next.start, met[0]?.start ?? Infinity);

  const between: string[] = [];
  for (const part of [...met, { start: next.start, after: next.before }])
    for (const [index, line] of part.after.entries()) {
      const at = part.start - start + index;
      if ((between[at] ?? line) !== line) return undefined;
      between[at] = line;
    }
  const replaced = (lines: string[], at: number, old: string[], now: string[]) =>
    lines.slice(0, at - start).concat(now, lines.slice(at - start + old.length));
  const shift = next.after.length - next.before.length;
  return [
    ...above,
    {
      start,
      before: met.reduceRight((lines, one) => replaced(lines, one.start, one.after, one.before), between),
      after: replaced(between, next.start, next.before, next.after),
    },
    ...below.map((one) => ({ ...one, start: one.start + shift })),
  ];
}
