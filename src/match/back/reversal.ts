import { memoized } from '../../base/memo.js';
import { HALF, LONGEST_GUARD, MOST_LINES, SHORT_LINE, TELLING_LINES, TELLING_TEXT } from '../thresholds.js';
import { type Edit, type Edits, type Lines, shareOf } from './edits.js';
import type { Contact, Mark, Work } from './line-index.js';

const GUARD_WORD = /\b(?:if(?:n?def)?|unless|assert\w*|try|finally|catch|except|defer)\b/g;

/**
 * - `undone`: its old lines are back, or its neighbours have closed up.
 * - `along`: it goes with the code around it.
 * - `replaced`: other code stands in its place.
 */
export type Fate = 'undone' | 'along' | 'replaced';

export interface Reversal {
  mark: Mark;
  /** The main one of the edits that reverse it. */
  edit: Edit;
  /** The keys of its lines that go, and of the old ones that return. */
  went: number[];
  came: number[];
  fate: Fate;
}

/** Whether it brings a condition or a handler, and little else. */
export function isGuard({ added, was, is }: Mark): boolean {
  const count = (text: string) => text.match(GUARD_WORD)?.length ?? 0;
  return (added[0] ?? 0) > 0 && added.length <= LONGEST_GUARD && count(is) > count(was);
}

/** The oldest first. */
export function reversalsIn(contact: Contact, counts: (work: Work) => boolean): Reversal[] {
  const { step, former } = contact;
  const found: Reversal[] = [];
  /** The lines of the marks that are reversed. */
  const explained = new Set<number>();
  const mayBeGone = (key: number) => step.isGone(key) || former.has(key);
  const possible = [...contact.marks].filter(
    ([{ added, removed, isRearranging }]) =>
      !isRearranging &&
      HALF * (added.length || removed.length) <= step.size + former.size &&
      (added.length > 0 ? shareOf(added, mayBeGone) : shareOf(removed, step.isCome)) >= HALF,
  );
  for (const [mark, touching] of possible.sort(([a], [b]) => a.work.order - b.work.order)) {
    const { added, removed, work } = mark;
    const isLong = added.length + removed.length >= TELLING_LINES;
    const edits = isLong ? touching : editsAt(mark, touching, contact);
    const isBack = (key: number) => step.isCome(key) && (isLong || edits.some(({ come }) => come.has(key)));
    const goes = (key: number) => step.isGone(key) && (isLong || edits.some(({ gone }) => gone.has(key)));
    const came = removed.filter(isBack);
    const isGone = (key: number) =>
      step.isGone(key) ? goes(key) : former.has(key) && (came.length > 0 || former.get(key) === true);
    if (edits.length === 0 || (added.length > 0 ? shareOf(added, isGone) : came.length / removed.length) < HALF)
      continue;
    const isLeft = (key: number) => !isGone(key) && !isOverwritten(contact, work, key, 'removersOf');
    if (shareOf(added, isLeft) > 1 - MOST_LINES || !counts(work)) continue;
    // Old lines cannot return where the work that wrote them is taken back too, or where they have returned already.
    const isMissing = (key: number) =>
      !isBack(key) && !explained.has(key) && !isOverwritten(contact, work, key, 'writersOf');
    const isWhole = shareOf(removed, isMissing) <= 1 - MOST_LINES;
    if (isWhole) for (const key of added.concat(removed)) explained.add(key);
    else if (came.length > 0 || !isGuard(mark)) continue;
    const went = added.filter(goes);
    const fate = came.length > 0 ? 'undone' : isWhole ? 'along' : 'replaced';
    found.push({ mark, edit: mainOf(edits, went, came), went, came, fate });
  }
  const othersIn = memoized(Infinity, (edit: Edit) => unexplainedIn(edit, step, explained));
  for (const one of found) if (one.mark.removed.length === 0) one.fate = fateOfInsertion(one, othersIn(one.edit), step);
  return found;
}

/** A line or two count only beside one of their old neighbours, unless no other edit has written them. */
function editsAt(mark: Mark, touching: Edit[], { life, end }: Contact): Edit[] {
  const { added, neighbours, is } = mark;
  const placed = touching.filter((edit) => shareOf(neighbours, (key) => edit.isNear(key)) >= HALF);
  if (placed.length > 0) return placed;
  const isOwn = (key: number) => life.writersOf(key).every((one) => one === mark || one.work.order >= end);
  return neighbours.length === 0 || (is.length >= TELLING_TEXT && added.every(isOwn)) ? touching : [];
}

/** The one with most of the first lines. */
function mainOf(edits: Edit[], went: number[], came: number[]): Edit {
  const [gone, come] = [went.slice(0, LONGEST_GUARD), came.slice(0, LONGEST_GUARD)];
  const share = (edit: Edit) => shareOf(gone, (key) => edit.gone.has(key)) + shareOf(come, (key) => edit.come.has(key));
  return edits.reduce((best, edit) => (share(edit) > share(best) ? edit : best));
}

/** How many other lines an edit takes away and brings: of code or, if it takes away no code, of comments too. */
export function unexplainedIn(edit: Edit, step: Edits, explained: Set<number>, withNotes = edit.goneCode === 0) {
  const others = (lines: Lines, isNet: (key: number) => boolean) =>
    [...lines].filter(
      ([key, line]) => (key > 0 || withNotes) && isNet(key) && !explained.has(key) && line.trim().length > SHORT_LINE,
    ).length;
  return { gone: others(edit.gone, step.isGone), come: others(edit.come, step.isCome) };
}

/** Whether later work had removed a line of this work, or written one that it removed. */
function isOverwritten({ life, end }: Contact, { order }: Work, key: number, by: 'removersOf' | 'writersOf'): boolean {
  return life[by](key).some(({ work }) => work.order > order && work.order < end);
}

function fateOfInsertion({ mark, edit }: Reversal, { gone, come }: Record<'gone' | 'come', number>, step: Edits): Fate {
  if (shareOf(mark.neighbours, (key) => edit.gone.has(key) && step.isGone(key)) > HALF) return 'along';
  // A neighbour may be reworded in the same edit.
  if (come > Math.min(gone, 1)) return 'replaced';
  return gone - come > mark.added.length ? 'along' : 'undone';
}

/** The lines of a work that the step could have taken back: those of the marks that later work has left standing. */
export function standingLines(work: Work, contact: Contact, reversed: Set<Mark>): number {
  const isUntouched = ({ added, removed }: Mark) =>
    added.length > 0
      ? shareOf(added, (key) => isOverwritten(contact, work, key, 'removersOf')) < HALF
      : shareOf(removed, (key) => isOverwritten(contact, work, key, 'writersOf')) < HALF;
  return sizeOf(work.marks.filter((mark) => reversed.has(mark) || (!mark.isRearranging && isUntouched(mark))));
}

export const linesOf = ({ added, removed }: Mark) => Math.max(1, added.length + removed.length);

export const sizeOf = (marks: Mark[]) => marks.reduce((total, mark) => total + linesOf(mark), 0);

/** The earlier work that this mark had reversed, and that comes back as it goes. */
export function reversedBy({ work, added, removed }: Mark): Work | undefined {
  const earlier = removed[0] === undefined ? work.life.removersOf(added[0] ?? 0) : work.life.writersOf(removed[0]);
  const areAlike = (a: number[], b: number[]) => {
    const [least, most] = [Math.min(a.length, b.length), Math.max(a.length, b.length)];
    const ofB = new Set(least >= HALF * most ? b : []);
    return a.filter((key) => ofB.has(key)).length >= MOST_LINES * least && least >= HALF * most;
  };
  const inverses = earlier.filter(
    (other) => other.work.order < work.order && areAlike(other.added, removed) && areAlike(other.removed, added),
  );
  return inverses.sort((a, b) => b.work.order - a.work.order)[0]?.work;
}
