// Where lines alone do not settle whether work is taken back, they say where to ask. The verdict costs a hundred times
// as much, and is asked of these alone.
import * as T from '../thresholds.js';
import { type Edit, type Edits, pairsIn, phrasesIn, shareOf } from './edits.js';
import type { Contact, Mark } from './line-index.js';

/**
 * - `undone`: the old code seems to be back.
 * - `reworded`: so it does where later commits have changed the work's lines.
 * - `rearranged`: lines that it moved or indented are moved or indented again.
 * - `disabled`: its lines stand in a comment now, or may be out of reach.
 * - `taken`: the work goes along with the code around it, which may come back unfixed in another place.
 */
export interface Lead {
  kind: 'undone' | 'reworded' | 'rearranged' | 'disabled' | 'taken';
  mark: Mark;
  edit: Edit;
}

export function leadsTo(mark: Mark, contact: Contact, stands?: (edit: Edit) => boolean): Lead[] {
  if ((mark.added[0] ?? mark.removed[0] ?? 1) < 0 && !mark.isRearranging) return [];
  return (contact.marks.get(mark) ?? []).flatMap((edit) => {
    const isOpen = stands?.(edit) ?? true;
    const kind = isOpen || edit.goneCode > mark.added.length ? leadTo(mark, edit, contact) : undefined;
    return kind && (isOpen || kind === 'taken') ? { kind, mark, edit } : [];
  });
}

function leadTo(mark: Mark, edit: Edit, { step, former }: Contact): Lead['kind'] | undefined {
  const { removed, added, neighbours, was, is } = mark;
  const isAtItsPlace = neighbours.length === 0 || shareOf(neighbours, (key) => edit.isNear(key)) >= T.HALF;
  if (mark.isRearranging && edit.isRearranging) {
    const isSameLines =
      added.length + removed.length === 0
        ? edit.goneCode + edit.comeCode === 0
        : added.concat(removed).some((key) => edit.isNear(key));
    const isShort = mark.last - mark.first <= T.LONGEST_EDIT_TRACED;
    return isAtItsPlace && isSameLines && isShort ? 'rearranged' : undefined;
  }
  if (!isAtItsPlace && was.length + is.length < T.TELLING_TEXT) return undefined;
  const taken = shareOf(added, (key) => edit.gone.has(key));
  const along = shareOf(neighbours, (key) => edit.gone.has(key));
  const back = shareOf(removed, step.isCome);
  const isBackHere = removed.some((key) => step.isCome(key) && edit.come.has(key));
  if (added.length === 0) {
    if (back >= T.HALF && (isAtItsPlace || (back === 1 && removed.length > 1))) return 'undone';
    const isTelling = was.length >= (edit.comeCode > removed.length + 1 ? T.TELLING_TEXT : 1);
    return (back > 0 || isAtItsPlace) && isTelling && isNearerOld(mark, edit.pairs) ? 'undone' : undefined;
  }
  // The work's own lines may have been reworded since, and a stale copy may differ in more than the work.
  if (taken === 0) {
    const isHere = (isBackHere && isAtItsPlace) || shareOf(added, (key) => former.get(key) === true) >= T.HALF;
    return isHere && edit.goneCode > 0 && along <= T.HALF && losesOwnPairs(mark, edit) && bringsLittle(mark, edit)
      ? 'reworded'
      : undefined;
  }
  const isGone = shareOf(added, step.isGone) >= T.HALF;
  if (isBackHere || (back >= T.HALF && isGone)) return 'undone';
  if (!isGone) return taken === 1 && along === 0 && isAtItsPlace ? 'disabled' : undefined;
  if (along > T.HALF) return is.length > T.SHORT_LINE ? 'taken' : undefined;
  // Lines that were only added are undone by an edit that takes away, and not by one that replaces them.
  const closesUp = edit.goneCode - edit.comeCode >= taken * added.length && (edit.comeCode <= 1 || along === 0);
  return (removed.length === 0 ? closesUp && bringsLittle(mark, edit) : isNearerOld(mark, edit.pairs))
    ? 'undone'
    : undefined;
}

const ownOf = (some: Set<number>, others: Set<number>) => [...some].filter((pair) => !others.has(pair));

/** An edit with words that neither it nor the work has taken away is new work. A name or two may have changed. */
function bringsLittle({ was }: Mark, { gone, phrases }: Edit): boolean {
  const known = phrases.words.size > T.MOST_NEW_WORDS ? phrasesIn([was, ...gone.values()]).words : phrases.words;
  return ownOf(phrases.words, known).length <= T.MOST_NEW_WORDS;
}

/** Whether the edit takes away what the work had brought, in whatever words the rest of its lines are now. */
function losesOwnPairs({ was, is }: Mark, edit: Edit): boolean {
  const own = ownOf(pairsIn(is), pairsIn(was));
  const before = shareOf(own, (pair) => edit.oldPairs.has(pair));
  return before >= T.HALF && shareOf(own, (pair) => edit.pairs.has(pair)) <= T.TRACES * before;
}

/** Whether code that left its place turns up in these edits without the work: as it was, or with names changed. */
export function comesUnfixed(
  { mark, edit: source }: Lead,
  { edits, isCome }: Edits,
  stands: (edit: Edit) => boolean,
): boolean {
  const { removed, added, neighbours, was } = mark;
  if (shareOf(added, isCome) >= T.HALF) return false;
  const isUnfixed = ({ gone, come }: Edit) =>
    removed.length > 0
      ? shareOf(removed, (key) => come.has(key)) >= T.HALF
      : shareOf(neighbours, (key) => come.has(key)) > T.HALF || shareOf(added, (key) => gone.has(key)) >= T.HALF;
  const around = neighbours.map((key) => source.gone.get(key) ?? '').join('\n');
  const oldPairs = pairsIn(`${around}\n${was}`);
  const [place, own] = [[...oldPairs], ownOf(pairsIn(mark.is), oldPairs)];
  const isReworded = (edit: Edit) => {
    const share = edit.comeCode > 1 ? shareOf(place, (pair) => edit.pairs.has(pair)) : 0;
    // A long edit has many pairs by chance.
    const least = edit.comeCode > T.LONGEST_EDIT_TRACED ? T.MOST_LINES : T.HALF;
    return share >= least && place.length >= 2 * T.SHORT_LINE && shareOf(own, (pair) => edit.pairs.has(pair)) < T.HALF;
  };
  return edits.some(
    (edit) =>
      edit.comeCode > 0 &&
      stands(edit) &&
      ((isUnfixed(edit) && shareOf(neighbours, (key) => edit.isNear(key)) > T.HALF) || isReworded(edit)),
  );
}

/** Old code that comes back in another layout, or with a name changed, has most of its pairs of tokens still. */
function isNearerOld({ was, is }: Mark, now: Set<number>): boolean {
  const [old, fixed] = [pairsIn(was), pairsIn(is)];
  const share = (pairs: number[]) => shareOf(pairs, (pair) => now.has(pair));
  return share([...old]) >= T.HALF && share(ownOf(old, fixed)) >= Math.max(T.HALF, share(ownOf(fixed, old)));
}
