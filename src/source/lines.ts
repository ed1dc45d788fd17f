import { diffArrays } from 'diff';

/**
 * The search takes time with the square of the edits among lines that both sides have. Past this many, all from the
 * first change to the last counts as replaced: too high a count, with the right net.
 */
const MOST_EDITS = 2000;

/** Lines that give way to others. They have their endings, and one character for each byte. */
export interface Edit<T = string> {
  /** Counted from 0, in the earlier file. */
  start: number;
  removed: T[];
  added: T[];
}

export function linesOf(text: Buffer | string | undefined): string[] {
  return text?.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Counted from 0. */
export function lineAt(text: string, position: number): number {
  let line = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < position; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

export function editsBetween<T>(before: T[], after: T[], mostEdits = MOST_EDITS): Edit<T>[] {
  let [start, oldEnd, newEnd] = [0, before.length, after.length];
  while (start < oldEnd && start < newEnd && before[start] === after[start]) start++;
  while (start < oldEnd && start < newEnd && before[oldEnd - 1] === after[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];

  const [old, now] = [before.slice(start, oldEnd), after.slice(start, newEnd)];
  const edits: Edit<T>[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const [oldKept, newKept] of [...keptLines(old, now, mostEdits), [old.length, now.length] as const]) {
    if (oldKept > oldAt || newKept > newAt) {
      edits.push({ start: start + oldAt, removed: old.slice(oldAt, oldKept), added: now.slice(newAt, newKept) });
    }
    [oldAt, newAt] = [oldKept + 1, newKept + 1];
  }
  return edits;
}

/** A line that only one side has cannot be kept, so leaving those out of the search changes nothing but its cost. */
function keptLines<T>(old: T[], now: T[], maxEditLength: number): [number, number][] {
  const shared = (lines: T[], others: Set<T>) => [...lines.keys()].filter((at) => others.has(lines[at] as T));
  const [oldPlaces, newPlaces] = [shared(old, new Set(now)), shared(now, new Set(old))];
  const runs = diffArrays(
    oldPlaces.map((at) => old[at]),
    newPlaces.map((at) => now[at]),
    { maxEditLength },
  );
  const kept: [number, number][] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of runs ?? []) {
    for (let step = 0; !added && !removed && step < count; step++)
      kept.push([oldPlaces[oldAt + step] ?? 0, newPlaces[newAt + step] ?? 0]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return kept;
}
