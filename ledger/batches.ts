// Reads a ledger from its end and says where a reader may stop.
//
// A line is anchored when it stands at the offset that it was written at, right below one of its parents: then the
// file above it is what its writer saw, and all of that is its ancestry. Merges, duplicated lines and CRLF checkouts
// shift lines, so those cost a longer read and nothing else. A batch ends at an anchored line once the parents of all
// shifted lines have been seen too, since a shifted line may be the copy of one that stands higher up.
//
// An anchor can mislead where a duplicate above it has given way to a foreign line of exactly its size. That line then
// stays a head that only full reads see, which is still a valid ledger.
import type { Entry } from './entry.js';
import { parentsFirst } from './order.js';

/** Unsigned lines have no anchor. A reader that needs only the newest of them looks this far back for copies. */
const UNSIGNED_WINDOW = 16;

export interface Batch<T> {
  /** Children before parents, each entry once. */
  entries: Entry<T>[];
  /** Whether every line above the batch is known to be an ancestor of an entry in it. */
  closed: boolean;
}

export function* batches<T>(lastFirst: Iterator<Entry<T>, void>): Generator<Batch<T>, void> {
  const delivered = new Set<string>();
  let batch = new Map<string, Entry<T>>();
  let awaited = new Set<string>();
  let sawShiftedRoot = false;
  let unsignedRun = 0;

  for (let entry = lastFirst.next().value; entry; ) {
    const above = lastFirst.next().value;
    if (!delivered.has(entry.id)) {
      batch.delete(entry.id);
      batch.set(entry.id, entry);
    }
    awaited.delete(entry.id);
    const anchored =
      entry.kind === 'signed' && entry.writtenAt === entry.offset && entry.parents.includes(above?.id ?? '');
    if (!anchored) {
      for (const parent of entry.parents) awaited.add(parent);
      sawShiftedRoot ||= entry.parents.length === 0;
    }
    unsignedRun = entry.kind === 'unsigned' ? unsignedRun + 1 : 0;

    const closed = !above || (anchored && awaited.size === 0 && !sawShiftedRoot);
    if (closed || unsignedRun === UNSIGNED_WINDOW) {
      for (const id of batch.keys()) delivered.add(id);
      yield { entries: parentsFirst([...batch.values()].reverse()).reverse(), closed };
      batch = new Map();
      awaited = new Set();
      sawShiftedRoot = false;
      unsignedRun = 0;
    }
    entry = above;
  }
}
