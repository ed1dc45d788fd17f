// Lines that a commit has moved into a file have had their work in another.
import { groupBy } from '../../base/collections.js';
import { memoized } from '../../base/memo.js';
import { isData } from '../../source/role.js';
import { HALF, LONGEST_EDIT_TRACED, TELLING_LINES } from '../thresholds.js';
import type { Contact, LineIndex, Work } from './line-index.js';

/** Lines at which a step is at work, and the work that brought them. */
export interface Arrival {
  work: Work;
  /** For each edit of the step, the keys of those lines. */
  places: number[][];
}

export function arrivalsIn({ life, marks }: Contact): Arrival[] {
  const arrivals: Arrival[] = [];
  for (const [mark, edits] of marks) {
    if (mark.added.length < TELLING_LINES || isData(mark.work.path)) continue;
    const isOwn = (key: number) => key > 0 && life.writersOf(key).includes(mark);
    const places = edits
      .filter(({ goneCode }) => goneCode <= LONGEST_EDIT_TRACED)
      .map(({ gone, neighbours }) => [...gone.keys(), ...neighbours].filter(isOwn))
      .filter(({ length }) => length > 1);
    if (places.length > 0) arrivals.push({ work: mark.work, places });
  }
  return arrivals;
}

/** For each file that the lines came from, the latest work that took them out of it. Their commits must be whole. */
export function originsIn(index: LineIndex): (arrivals: Arrival[]) => Work[] {
  const removedBy = memoized(1024, (commit) => {
    const removed = new Map<number, Work>();
    for (const work of index.works.get(commit) ?? [])
      for (const mark of work.marks) for (const key of mark.removed) removed.set(key, work);
    return removed;
  });
  return (arrivals) => {
    const sources = arrivals.flatMap(({ work, places }) => {
      const removed = removedBy(work.commit);
      return places.flatMap((keys) =>
        [...groupBy(keys, (key) => removed.get(key))].flatMap(([source, { length }]) =>
          source && source.life !== work.life && length > Math.max(1, HALF * keys.length) ? source : [],
        ),
      );
    });
    return [...new Map(sources.sort((a, b) => a.order - b.order).map((work) => [work.life, work])).values()];
  };
}
