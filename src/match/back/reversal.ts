import { HALF, LONGEST_GUARD, MOST_LINES, SHORT_LINE, TELLING_LINES, TELLING_TEXT } from '../thresholds.js';
import { type Edit, type Lines, shareOf } from './edits.js';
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
  /** Those of the step that reverse it, the main one first. */
  edits: [Edit, ...Edit[]];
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
  const possible = [...contact.marks].filter(
    ([{ added, removed, isRearranging }]) =>
      !isRearranging && HALF * (added.length || removed.length) <= step.size + former.size,
  );
  for (const [mark, touching] of possible.sort(([a], [b]) => a.work.order - b.work.order)) {
    const { added, removed, work } = mark;
    const edits = editsAt(mark, touching, contact);
    const isBack = (key: number) => step.isCome(key) && edits.some(({ come }) => come.has(key));
    const back = shareOf(removed, isBack);
    const isGone = (key: number) =>
      step.isGone(key)
        ? edits.some(({ gone }) => gone.has(key))
        : former.has(key) && (back > 0 || former.get(key) === true);
    if (!edits[0] || (added.length > 0 ? shareOf(added, isGone) : back) < HALF) continue;
    const isLeft = (key: number) => !isGone(key) && !isOverwritten(contact, work, key, 'removersOf');
    if (shareOf(added, isLeft) > 1 - MOST_LINES || !counts(work)) continue;
    // Old lines cannot return where the work that wrote them is taken back too, or where they have returned already.
    const isMissing = (key: number) =>
      !isBack(key) && !explained.has(key) && !isOverwritten(contact, work, key, 'writersOf');
    const isWhole = shareOf(removed, isMissing) <= 1 - MOST_LINES;
    if (isWhole) for (const key of added.concat(removed)) explained.add(key);
    if (isWhole || (back === 0 && isGuard(mark)))
      found.push({
        mark,
        edits: [edits[0], ...edits.slice(1)],
        fate: back > 0 ? 'undone' : isWhole ? 'along' : 'replaced',
      });
  }
  for (const one of found) if (one.mark.removed.length === 0) one.fate = fateOfInsertion(one, explained, contact);
  return found;
}

/** Text that stands in many places counts only beside one of its old neighbours. */
function editsAt(mark: Mark, touching: Edit[], { life, end }: Contact): Edit[] {
  const { added, removed, neighbours, is } = mark;
  const isUnique =
    is.length >= TELLING_TEXT &&
    added.every((key) => life.writersOf(key).every((one) => one === mark || one.work.order >= end));
  const isTelling = isUnique || neighbours.length === 0 || added.length + removed.length >= TELLING_LINES;
  const lines = ({ gone, come }: Edit) =>
    shareOf(added, (key) => gone.has(key)) + shareOf(removed, (key) => come.has(key));
  const place = (edit: Edit) => shareOf(neighbours, (key) => edit.isNear(key));
  const placed = touching.filter((edit) => place(edit) >= HALF);
  const edits =
    isTelling && (placed.length === 0 || added.length + removed.length >= TELLING_LINES) ? touching : placed;
  return edits.length > 1 ? edits.toSorted((a, b) => lines(b) - lines(a)) : edits;
}

/** Whether later work had removed a line of this work, or written one that it removed. */
function isOverwritten({ life, end }: Contact, { order }: Work, key: number, by: 'removersOf' | 'writersOf'): boolean {
  return life[by](key).some(({ work }) => work.order > order && work.order < end);
}

function fateOfInsertion({ mark, edits: [edit] }: Reversal, explained: Set<number>, { step }: Contact): Fate {
  const isCode = (mark.added[0] ?? 0) > 0;
  const others = (lines: Lines, isNet: (key: number) => boolean) =>
    [...lines].filter(
      ([key, line]) => (key > 0 || !isCode) && isNet(key) && !explained.has(key) && line.trim().length > SHORT_LINE,
    ).length;
  const [gone, come] = [others(edit.gone, step.isGone), others(edit.come, step.isCome)];
  if (shareOf(mark.neighbours, (key) => edit.gone.has(key) && step.isGone(key)) > HALF) return 'along';
  // A neighbour may be reworded in the same edit.
  if (come > Math.min(gone, 1)) return 'replaced';
  return gone - come > mark.added.length ? 'along' : 'undone';
}

/** The lines of a work that the step could have taken back: those of the marks that later work has left standing. */
export function standingLines(work: Work, contact: Contact, reversed: Set<Mark>): number {
  const stands = (mark: Mark) => {
    const [keys, by] =
      mark.added.length > 0 ? [mark.added, 'removersOf' as const] : [mark.removed, 'writersOf' as const];
    return (
      reversed.has(mark) ||
      (!mark.isRearranging && shareOf(keys, (key) => isOverwritten(contact, work, key, by)) < HALF)
    );
  };
  return work.marks.reduce((total, mark) => total + (stands(mark) ? linesOf(mark) : 0), 0);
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
