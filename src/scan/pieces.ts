// The hunks of a fix as line keys. They tell which commits deserve the verdict, and decide nothing.
import { IMPORT } from '../fixes/patch/minor.js';
import type { Hunk } from '../git/patches.js';
import { withoutLayout } from '../source/bare-text.js';
import { keysOf, type Lines } from '../source/line-keys.js';

const GUARD_WORD = /\b(?:if|unless|assert\w*|try|finally|catch|except|defer)\b/g;
/** Of a deletion, that many lines are watched, since some may come back in other words. */
const MOST_WATCHED = 3;

/** One hunk of a fix, by position: its lines are read from the blobs again if it comes under suspicion. */
export interface Piece {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
  /** The number of telling lines that it adds and removes. */
  weight: number;
  /** The keys of the longest line that it adds and of the longest that it removes; 0 where there is none. */
  newKey: number;
  oldKey: number;
  /** The keys that an undo must touch one of. */
  watched: number[];
  guards: boolean;
  /** Where it only moves lines into or out of a block: by how much it indents the line of `newKey`. */
  shift: number;
}

interface KeyedLine {
  text: string;
  key: number;
}

type Sides = Pick<Hunk, 'removed' | 'added'>;

function tellingLines(lines: string[]): KeyedLine[] {
  return keysOf(lines)
    .map((key, index) => ({ text: lines[index] ?? '', key }))
    .filter(({ key }) => key !== 0);
}

/** The telling lines that only one side has. A line on both sides has only been indented anew. */
export function changedLines(hunk: Sides): Record<keyof Sides, KeyedLine[]> {
  const [before, after] = [tellingLines(hunk.removed), tellingLines(hunk.added)];
  const flat = (lines: KeyedLine[]) => withoutLayout(lines.map(({ text }) => text).join('')).replace(/[[\]{}]+/g, '');
  if (before.length === 0 || after.length === 0) return { removed: before, added: after };
  if (before.length !== after.length && flat(before) === flat(after)) return { removed: [], added: [] };
  return { removed: without(before, after), added: without(after, before) };
}

function without(lines: KeyedLine[], others: KeyedLine[]): KeyedLine[] {
  const keys = new Set(others.map(({ key }) => key));
  return lines.filter(({ key }) => !keys.has(key));
}

const longestFirst = (lines: KeyedLine[]) =>
  lines.toSorted((a, b) => b.text.length - a.text.length).map(({ key }) => key);

/** Whether a hunk only inserts, or brings a new condition or handler. */
export function isGuard(removed: string, added: string): boolean {
  return removed === '' || (added.match(GUARD_WORD)?.length ?? 0) > (removed.match(GUARD_WORD)?.length ?? 0);
}

/** By how much these hunks indent each line that they both remove and add. */
export function shiftsIn(hunks: Sides[]): Map<number, number> {
  const depthsOf = (side: keyof Sides) =>
    new Map(tellingLines(hunks.flatMap((hunk) => hunk[side])).map(({ key, text }) => [key, text.search(/\S/)]));
  const was = depthsOf('removed');
  return new Map([...depthsOf('added')].map(([key, depth]) => [key, depth - (was.get(key) ?? depth)]));
}

/** Imports count only where a fix changes nothing else in the file, and indentation only where it has no new line. */
export function piecesOf(hunks: Hunk[]): Piece[] {
  const isImport = ({ removed, added }: Hunk) =>
    [...removed, ...added].every((line) => line.trim() === '' || IMPORT.test(line.trim()));
  const major = hunks.flatMap((hunk) => (isImport(hunk) ? [] : (changeOf(hunk) ?? [])));
  const pieces = major.length > 0 ? major : hunks.flatMap((hunk) => changeOf(hunk) ?? []);
  const removed = new Set(pieces.map(({ oldKey }) => oldKey));
  if (pieces.some(({ newKey }) => newKey !== 0 && !removed.has(newKey))) return pieces;
  const shifts = shiftsIn(hunks);
  return [...pieces, ...hunks.flatMap((hunk) => indentingOf(hunk, shifts) ?? [])];
}

function placeOf({ oldStart, removed, newStart, added }: Hunk) {
  return { oldStart, oldCount: removed.length, newStart, newCount: added.length };
}

function changeOf(hunk: Hunk): Piece | undefined {
  const { removed, added } = changedLines(hunk);
  if (removed.length + added.length === 0) return undefined;
  const [oldKeys, [newKey = 0]] = [longestFirst(removed), longestFirst(added)];
  const textOf = (lines: KeyedLine[]) => lines.map(({ text }) => text).join('\n');
  return {
    ...placeOf(hunk),
    weight: removed.length + added.length,
    newKey,
    oldKey: oldKeys[0] ?? 0,
    watched: newKey ? [newKey] : oldKeys.slice(0, MOST_WATCHED),
    guards: isGuard(textOf(removed), textOf(added)),
    shift: 0,
  };
}

function indentingOf(hunk: Hunk, shifts: Map<number, number>): Piece | undefined {
  const [key = 0] = longestFirst(tellingLines(hunk.added));
  const shift = shifts.get(key);
  if (!shift) return undefined;
  return { ...placeOf(hunk), weight: 1, newKey: key, oldKey: key, watched: [key], guards: false, shift };
}

/** A piece with its neighbours, which can be looked for in any version of any file. */
export interface Trace {
  onlyInserts: boolean;
  /** Whether a step takes its lines from a file. */
  goes(before: Lines, after: Lines): boolean;
  /** Whether a step brings them to a file. */
  arrives(before: Lines, after: Lines): boolean;
  /** Whether a step puts the old lines beside an old neighbour or, where there were none, closes the neighbours up. */
  returns(before: Lines, after: Lines): boolean;
  /** Whether a much later version has the fix again, or seems to have the old code still. */
  matters(before: Lines, later: Lines): boolean;
}

/** Keeps only keys of the two versions, so that they need not stay in memory. */
export function traceOf(piece: Piece, broken: Lines, fixed: Lines): Trace {
  const was = broken.around(piece.oldStart, piece.oldCount);
  const is = fixed.around(piece.newStart, piece.newCount);
  const added = is.run.map((line) => [line]).filter((run) => fixed.count(run) > broken.count(run));
  // Lines that the fix has only moved are known by their new neighbours.
  const runs = added.length > 0 || piece.newKey === 0 ? added : [[is.above, ...is.run, is.below]];
  const marks = runs.map((run) => ({ run, count: fixed.count(run) }));
  const replaces = was.run.some((line) => broken.count([line]) > fixed.count([line]));
  // Of a deletion either end will do.
  const [top, bottom] = piece.newKey === 0 ? [was.run.slice(0, 1), was.run.slice(-1)] : [was.run, was.run];
  const places = replaces
    ? [
        [was.above, ...top],
        [...bottom, was.below],
      ]
    : [[was.above, ...was.run, was.below]];
  const dwindles = (before: Lines, after: Lines) =>
    marks.filter(({ run }) => after.count(run) < before.count(run)).length * 2 >= marks.length;
  const goes = (before: Lines, after: Lines) =>
    marks.every(({ run, count }) => after.count(run) < count) && dwindles(before, after);
  const returns = (before: Lines, after: Lines) => places.some((run) => after.count(run) > before.count(run));
  return {
    onlyInserts: piece.oldKey === 0,
    goes,
    arrives: (before, after) => marks.length === 0 || dwindles(after, before),
    returns,
    matters: (before, later) =>
      returns(before, later) ||
      (replaces && later.count([piece.oldKey]) > before.count([piece.oldKey])) ||
      (marks.length > 0 ? !dwindles(before, later) : later.count([is.above, is.below]) > 0),
  };
}

export function weightOf(pieces: { weight: number }[]): number {
  return pieces.reduce((total, { weight }) => total + weight, 0);
}
