// A whole fix is compared with its earlier self hunk by hunk, so that one loss does not excuse the next.
import { groupBy } from '../../base/collections.js';
import { type HunkVerdict, worstOf } from '../../match/decide.js';
import type { Inspection } from '../inspection.js';

/** One for each hunk, in the patch's order. */
export function verdictsOf(inspection: Inspection | undefined): HunkVerdict[] {
  return [...groupBy(inspection?.located ?? [], ({ hunk }) => hunk).values()].map(worstOf);
}

/** Whether a hunk is absent that was not before, or has stopped being present. */
export function isWorse(inspection: Inspection, was: HunkVerdict[]): boolean {
  const now = verdictsOf(inspection);
  const isUndone = now.includes('absent');
  return now.some((verdict, index) =>
    isUndone
      ? verdict === 'absent' && was[index] !== 'absent'
      : verdict !== 'present' && !['rewritten', 'no-code'].includes(was[index] ?? ''),
  );
}
