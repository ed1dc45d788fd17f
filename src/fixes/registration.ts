import { byId } from '../base/collections.js';
import { holdsIn } from '../match/marker/presence.js';
import { textIfReadable } from '../source/text.js';
import { ifValid, validVersions } from '../workspace/committed.js';
import { CommitTree, readIfReadable } from '../workspace/tree.js';
import { type Fix, sameTerms } from './fix.js';
import type { Inquiry, Inspection } from './inspection.js';
import { storedList } from './list-store.js';

/** Those of the fixes that held strictly in the first commit to list them, or in the one at which they were last signed. */
export async function onceStrict({ workspace, tree, manifest }: Inquiry, loose: Inspection[]): Promise<Inspection[]> {
  const { repository } = workspace;
  const tip = tree.commit ?? (await repository?.head());
  if (!repository || !tip) return [];

  const first = new Map<Fix, { commit: string; file: string }>();
  const list = storedList(workspace, workspace.files().fixes);
  const note = (commit: string, entries: Map<string, Partial<Fix>>) => {
    for (const { fix } of loose) {
      const { marker, file } = entries.get(fix.id) ?? {};
      if (marker === fix.marker && file !== undefined) first.set(fix, { commit, file });
    }
  };
  for await (const { commit, value } of validVersions(workspace, tip, list)) note(commit, byId(value.entries));
  // A shallow clone may have fetched the base apart from the commit that follows it.
  for (const edge of repository.boundary()) {
    const [parent] = [...first.values()].some(({ commit }) => commit === edge)
      ? (await repository.commit(edge)).parents
      : [];
    if (!parent || !(await repository.resolve(parent))) continue;
    const earlier = await ifValid(() => list.at(parent));
    if (earlier) note(parent, byId(earlier.entries));
  }

  const signed = byId(manifest?.fixes ?? []);
  const signedAt = manifest && /^[0-9a-f]+$/.test(manifest.gitCommit) && (await repository.resolve(manifest.gitCommit));
  const found = new Set<Fix>();
  for (const { fix } of loose) {
    const entry = signed.get(fix.id);
    const places = [first.get(fix) ?? { commit: tip, file: fix.file }];
    if (signedAt && entry && sameTerms(entry, fix) && !manifest.dirty.includes(entry.movedTo ?? fix.file))
      places.push({ commit: signedAt, file: entry.movedTo ?? fix.file });
    for (const { commit, file } of places) {
      const text = textIfReadable(file, await readIfReadable(new CommitTree(repository, commit), file));
      if (await holdsIn({ ...fix, absent: undefined, strict: true }, text)) found.add(fix);
    }
  }
  return loose.filter(({ fix }) => found.has(fix));
}
