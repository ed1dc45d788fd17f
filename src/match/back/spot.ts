// One place at which a step takes back some work, in a form that keeps no file in memory.

import { firstWhere } from '../../base/collections.js';
import { memoized } from '../../base/memo.js';
import type { FilePatch } from '../../git/patches.js';
import { excerpt, type ShownHunk } from '../shown.js';
import { AROUND, HALF, LIVES_ON, LONGEST_LINEAGE, MOST_LINES_KEPT, TRACES } from '../thresholds.js';
import { type Edit, type Edits, keyOrNote, keysIn, phrasesIn, shareOf, unitsOf } from './edits.js';
import { type FileLife, rewords, type Work } from './line-index.js';
import { type Fate, unexplainedIn } from './reversal.js';
import type { StepFile } from './step.js';

export interface Spot {
  work: Work;
  fate: Fate;
  shown: ShownHunk;
  /** The lines of the work that go, and the old ones that return. */
  lost: string;
  back: string;
  /** How many of the work's lines that is, and the share of all that stood of it in this file. */
  lines: number;
  share: number;
  /** How many other lines of code the step changes around it. */
  beside: number;
  /** New code among those has its words. */
  isTakenOver?: boolean;
  /** Hardly a word of it is in the change's new code. */
  isTraceless?: boolean;
  /** The verdict has found it, and has read the edit that it stands in. */
  isJudged?: boolean;
  isGuard: boolean;
  /** Comments, imports, declarations or a version number. */
  isMinor: boolean;
  /** The earlier work that the lost lines had taken back, and that is restored. */
  restores?: Work;
  trace: Trace;
}

/** What tells another version of the file with the loss from one without. */
export interface Trace {
  /** The file as it was before the step, with the work in it. */
  from: Pick<FilePatch, 'oldPath' | 'before' | 'pointers'>;
  /** The blob that the step has left. Undefined if it deletes the file. */
  left: string | undefined;
  went: number[];
  came: number[];
  place: number[];
}

export function shownOf(file: string, { raw }: Edit, fixed: string[], found: string[]): ShownHunk {
  const at = Math.max(0, raw.added.indexOf(found[0] ?? ''));
  return { file, line: Math.max(1, raw.line + at), found: excerpt(found), fixed: excerpt(fixed) };
}

/** Where no line has gone or come, since the work was moved or disabled, the order of the lines tells. */
export function traceOf({ patch, version: left }: StepFile, edit: Edit, went: number[], came: number[]): Trace {
  const { oldPath, before, pointers } = patch;
  const trace = { from: { oldPath, before, pointers }, left, went, came, place: edit.neighbours };
  if (went.length + came.length > 0) return trace;
  const { above, removed, added, below } = edit.raw;
  const was = pairsOf([...above, ...removed, ...below]);
  const is = pairsOf([...above, ...added, ...below]);
  return { ...trace, went: was.filter((one) => !is.includes(one)), came: is.filter((one) => !was.includes(one)) };
}

function pairsOf(lines: string[]): number[] {
  const keys = lines.flatMap((line) => keyOrNote(line) || (line.trim().charCodeAt(0) ?? 0) || []);
  return keys.slice(1).map((key, at) => (Math.imul(keys[at] as number, 31) + key) >> 2);
}

/** `spots` are all that a step has in one file. */
export function countBeside(spots: Spot[], step: Edits): void {
  const { edits } = step;
  const own = new Set(spots.flatMap(({ fate, trace }) => (fate === 'undone' ? trace.went.concat(trace.came) : [])));
  const counts = memoized(Infinity, (edit: Edit) => {
    const { gone, come } = unexplainedIn(edit, step, own, false);
    return gone + come;
  });
  for (const spot of spots) {
    const { line } = spot.shown;
    const first = firstWhere(edits, ({ raw }) => raw.line + raw.added.length >= line - AROUND);
    const end = firstWhere(edits, ({ raw }) => raw.line > line + AROUND);
    const near = edits.slice(first, end);
    const isRead = ({ raw }: Edit) => spot.isJudged && raw.line - 1 <= line && line <= raw.line + raw.added.length;
    spot.beside = near.reduce((total, edit) => total + (isRead(edit) ? 0 : counts(edit)), 0);
    const othersOn = (side: 'gone' | 'come') =>
      near
        .flatMap((edit) => [...edit[side]].flatMap(([key, text]) => (key > 0 && !own.has(key) ? text : [])))
        .slice(0, MOST_LINES_KEPT);
    if (spot.beside === 0 || spot.beside >= MOST_LINES_KEPT) continue;
    const { words } = phrasesIn(othersOn('come'));
    // A reworded neighbour had its words before, and any new code there has those of the lines that stay.
    const here = near.filter(({ raw }) => raw.line <= line && line <= raw.line + raw.added.length);
    const stay = here.flatMap(({ raw }) => [...raw.above, ...raw.below]);
    const lost = ownWordsOf(spot.lost, spot.back, ...othersOn('gone'), ...stay);
    spot.isTakenOver = shareOf(lost, (word) => words.has(word)) >= LIVES_ON;
  }
}

/** The later wordings of the old lines that have returned, in none of which the work's own words are back. */
export function rewordingsOf({ work, trace, lost, back }: Spot, life: FileLife): number[][] {
  const own = ownWordsOf(lost, back);
  const later = (keys: number[], order: number, depth: number): number[][] =>
    (depth < LONGEST_LINEAGE && own.length > 0 ? life.removersOf(keys[0] ?? 0) : []).flatMap((mark) => {
      const { words } = phrasesIn([mark.is]);
      const isUnfixed = mark.work.order > order && rewords(mark) && shareOf(own, (word) => words.has(word)) < TRACES;
      return isUnfixed && trace.went.every((key) => !mark.added.includes(key))
        ? [mark.added, ...later(mark.added, mark.work.order, depth + 1)]
        : [];
    });
  return later(trace.came, work.order, 0);
}

function ownWordsOf(lost: string, ...others: string[]): number[] {
  const { words } = phrasesIn(others);
  return [...phrasesIn([lost]).words].filter((word) => !words.has(word));
}

/** Follows spots into other versions of their files. */
export class Versions {
  readonly #countsIn: (id: string) => Promise<Map<number, number>>;

  /** `read` gives a version's lines by its id. */
  constructor(read: (id: string) => Promise<string[]>) {
    this.#countsIn = memoized(128, async (id) => {
      const [blob = '', path = ''] = id.split('\0');
      const [lines, counts] = [unitsOf(path, await read(blob)), new Map<number, number>()];
      for (const keys of [lines.flatMap(keysIn), pairsOf(lines)])
        for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
      return counts;
    });
  }

  /** Whether a version has the work, is without it as the step left it, or has changed at that place. */
  async stateOf(path: string, trace: Trace, id: string | undefined): Promise<'kept' | 'lost' | 'changed'> {
    const { left, went, came, place } = trace;
    if (id === left) return 'lost';
    if (id === undefined) return 'changed';
    const now = await this.#countsIn(`${id}\0${path}`);
    // Mostly none of the lost lines is there, and the file that the step left need not be read.
    const isPlain = went.length > 0 && shareOf(went, (key) => now.has(key)) < HALF;
    const then = left === undefined || isPlain ? undefined : await this.#countsIn(`${left}\0${path}`);
    const gain = (key: number) => (now.get(key) ?? 0) - (then?.get(key) ?? 0);
    const hasOldLines = came.length === 0 || shareOf(came, (key) => now.has(key) && gain(key) >= 0) >= HALF;
    if (went.length > 0 ? shareOf(went, (key) => gain(key) > 0) >= HALF : !hasOldLines) return 'kept';
    return hasOldLines && (came.length > 0 || place.length === 0 || place.some((key) => now.has(key)))
      ? 'lost'
      : 'changed';
  }
}
