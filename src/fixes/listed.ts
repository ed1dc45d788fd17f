import type { Case } from '../scan/facts.js';
import { asBytes } from '../source/text.js';
import type { FixList } from './list.js';

/**
 * A fix that the base has registered with its whole patch is the list's business, and so is one that the branch retires
 * or amends with a reason. An entry that the branch adds is not: it may guard only the hunks that the branch has left.
 * Nor is a tracked one.
 */
export function isListedIn(bases: (FixList | undefined)[], list: FixList | undefined): (one: Case) => boolean {
  const entries = bases.flatMap((base) => base?.entries ?? []).filter(({ tracked }) => !tracked);
  const now = new Map(list?.entries.map((entry) => [entry.id, entry]));
  const explained = entries.filter(
    ({ id, amended }) =>
      now.get(id)?.retired !== undefined || (now.get(id)?.amended !== amended && now.get(id)?.amended),
  );
  const commits = [...explained, ...entries.filter(({ patch }) => patch)].flatMap(({ commit }) => commit ?? []);
  const packed = (text: string) => text.replace(/[\s;,'"]/g, '');
  const markers = explained.flatMap(({ marker }) => (marker ? packed(asBytes(marker, { text: '' })) : []));
  return ({ work, spots }) =>
    commits.some((commit) => work.oid.startsWith(commit)) ||
    spots.some(({ lost }) => markers.some((marker) => packed(lost).includes(marker)));
}
