// A diff in time that grows with the length alone. Items that each side has once pin the two together, and only the
// short gaps between those are searched. It need not be minimal.
import { firstWhere } from '../../base/collections.js';
import { editsBetween } from '../../source/lines.js';
import type { Span } from '../../source/text.js';

/** The search takes time with the square of its edits. */
const MOST_SEARCHED = 200;

/** A stretch of the old side, and the one that takes its place. */
export interface Difference {
  was: Span;
  is: Span;
}

export function differences<T>(old: T[], now: T[]): Difference[] {
  const found: Difference[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const [oldEnd, newEnd] of [...anchorsOf(old, now), [old.length, now.length] as const]) {
    const isSame = oldEnd === oldAt && newEnd === newAt;
    let shift = newAt;
    for (const edit of isSame ? [] : editsBetween(old.slice(oldAt, oldEnd), now.slice(newAt, newEnd), MOST_SEARCHED)) {
      const { start, removed, added } = edit;
      found.push({
        was: { start: oldAt + start, end: oldAt + start + removed.length },
        is: { start: shift + start, end: shift + start + added.length },
      });
      shift += added.length - removed.length;
    }
    [oldAt, newAt] = [oldEnd + 1, newEnd + 1];
  }
  return found;
}

/** The longest row of items that each side has once, and in the same order. None where the change is short. */
function anchorsOf<T>(old: T[], now: T[]): [number, number][] {
  let [start, oldEnd, newEnd] = [0, old.length, now.length];
  while (start < oldEnd && start < newEnd && old[start] === now[start]) start++;
  for (; start < oldEnd && start < newEnd && old[oldEnd - 1] === now[newEnd - 1]; newEnd--) oldEnd--;
  if (oldEnd + newEnd - 2 * start <= MOST_SEARCHED) return [];

  const placesIn = (items: T[], end: number) => {
    const places = new Map<T, number>();
    for (let at = start; at < end; at++) places.set(items[at] as T, places.has(items[at] as T) ? -1 : at);
    return places;
  };
  type Link = { oldAt: number; newAt: number; previous: Link | undefined };
  const [inNew, tails] = [placesIn(now, newEnd), [] as Link[]];
  for (const [item, oldAt] of placesIn(old, oldEnd)) {
    const newAt = inNew.get(item) ?? -1;
    if (oldAt < 0 || newAt < 0) continue;
    const length = (tails.at(-1)?.newAt ?? -1) < newAt ? tails.length : firstWhere(tails, (one) => one.newAt > newAt);
    tails[length] = { oldAt, newAt, previous: tails[length - 1] };
  }
  const anchors: [number, number][] = [];
  for (let link = tails.at(-1); link; link = link.previous) anchors.push([link.oldAt, link.newAt]);
  return anchors.reverse();
}
