import { byId, groupBy } from '../base/collections.js';
import { shellWord } from '../base/wording.js';
import { digestOf, type Explained, type Fix, sameTerms } from './fix.js';
import type { FixList } from './list.js';
import type { Manifest } from './manifest.js';

/** What a fix list says today. */
export interface Declared {
  fixes: Fix[];
  retired: Explained[];
}

/** An earlier definition. The history keeps only a digest of it, and its version 1 lines not even that. */
export type Earlier = Fix | { id: string; file?: undefined; digest: string | undefined; amended: string | undefined };

export type Reconciled = ReturnType<typeof reconcile>;

/** Under version 1 the manifest held the definitions, and the list only brought in new ids. */
export function declaredBy(list: FixList | undefined, manifest?: Manifest): Declared {
  const entries = list?.entries ?? [];
  const retired = entries.flatMap(({ id, retired }) => (retired === undefined ? [] : { id, reason: retired }));
  const listed = entries.filter((entry) => entry.retired === undefined);
  if (manifest?.version !== 1) return { fixes: listed, retired };

  const [inList, inManifest] = [byId(entries), byId(manifest.fixes)];
  const signed = manifest.fixes.flatMap((fix): Fix | [] => {
    const entry = inList.get(fix.id);
    if (entry?.retired !== undefined) return [];
    if (entry?.amended !== undefined) return entry;
    return entry?.file === fix.file && entry.marker === fix.marker ? { ...entry, desc: fix.desc, plain: true } : fix;
  });
  const isFromVersion1 = ({ id, desc, file, marker, ...newer }: Fix) => Object.keys(newer).length === 0;
  const unsigned = listed
    .filter(({ id }) => !inManifest.has(id))
    .map((fix) => ({ ...fix, plain: isFromVersion1(fix) }));
  return { fixes: [...signed, ...unsigned], retired };
}

/**
 * A new id is welcome and `desc` may change freely. Any other change needs a new `amended` reason, and a fix leaves
 * only through `retired`. An id may have several earlier definitions, as after a merge: it must follow from each.
 */
export function reconcile(earlier: Earlier[], declared: Declared) {
  const result = {
    /** The definitions in force: the list's, except where it has dropped or changed one without a reason. */
    fixes: [] as Fix[],
    /** Dropped or changed, and known only by their digest, so that they cannot be checked. */
    undefinedIds: [] as string[],
    added: [] as string[],
    amended: [] as Explained[],
    retired: [] as Explained[],
    dropped: [] as string[],
    changed: [] as string[],
  };
  const unmatched = groupBy(earlier, ({ id }) => id);
  const keepEarlier = (id: string, versions: Earlier[], desc?: string) => {
    const fix = versions.find((version) => version.file !== undefined);
    if (fix) result.fixes.push({ ...fix, desc: desc ?? fix.desc });
    else result.undefinedIds.push(id);
  };

  for (const fix of declared.fixes) {
    const versions = unmatched.get(fix.id);
    unmatched.delete(fix.id);
    const differing = versions?.filter((version) => !follows(version, fix)) ?? [];
    const unexplained = differing.filter((version) => fix.amended === undefined || fix.amended === version.amended);
    if (unexplained.length > 0) {
      result.changed.push(fix.id);
      keepEarlier(fix.id, unexplained, fix.desc);
      continue;
    }
    result.fixes.push(fix);
    if (!versions) result.added.push(fix.id);
    else if (differing.length > 0) result.amended.push({ id: fix.id, reason: fix.amended ?? '' });
  }
  result.retired = declared.retired.filter(({ id }) => unmatched.delete(id));
  for (const [id, versions] of unmatched) {
    result.dropped.push(id);
    keepEarlier(id, versions);
  }
  return result;
}

function follows(earlier: Earlier, fix: Fix): boolean {
  if (earlier.file !== undefined) return sameTerms(earlier, fix);
  // A migration that was stopped halfway has recorded `comment` for a marker that is still a plain one.
  const spellings = fix.plain ? [fix, { ...fix, comment: true }] : [fix];
  return earlier.digest === undefined || spellings.some((spelling) => digestOf(spelling) === earlier.digest);
}

/** What is wrong with each unexplained change, and how to put it right. */
export function describeUnexplained({ dropped, changed }: Pick<Reconciled, 'dropped' | 'changed'>): string[] {
  return [
    ...dropped.map(
      (id) =>
        `${id} was dropped from the fix list without a reason. Put it back, or run: witness retire ${shellWord(id)} --reason "…"`,
    ),
    ...changed.map(
      (id) => `${id} was changed without a new reason. Undo that, or run: witness amend ${shellWord(id)} --reason "…"`,
    ),
  ];
}
