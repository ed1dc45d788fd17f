// A long history in a few cells. Each cell shows the worst of its snapshots, so a single loss stays visible.
import type { RecordedStatus } from '../fixes/snapshot.js';

const WORST_FIRST = ['regressed', 'unchecked', 'pass'] as const;

/** At most `most` groups of neighbours, whose sizes differ by one at most. */
export function bucketsOf<T>(items: T[], most: number): T[][] {
  const length = Math.min(items.length, most);
  const start = (bucket: number) => Math.floor((bucket * items.length) / length);
  return Array.from({ length }, (_, bucket) => items.slice(start(bucket), start(bucket + 1)));
}

export function stripOf(statuses: RecordedStatus[], width: number): RecordedStatus[] {
  return bucketsOf(statuses, width).map(worstOf);
}

export function worstOf(statuses: RecordedStatus[]): RecordedStatus {
  return WORST_FIRST.find((status) => statuses.includes(status)) ?? 'absent';
}
