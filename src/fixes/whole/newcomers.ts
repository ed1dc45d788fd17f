// Fix commits that the list does not have yet.
import type { ProgressOption } from '../../base/options.js';
import { short } from '../../base/wording.js';
import { isCosmetic } from '../../scan/fix-commits.js';
import { policyOf } from '../../signing/trust.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { FixDefinition } from '../fix.js';
import { type Records, readRecords } from '../records.js';
import { Capture } from './capture.js';
import { definitionOf } from './register.js';
import { saveWhole } from './save.js';
import type { NewPatch } from './store.js';

/** Those of the commits that have a hunk in the project's own source, and are no fixes of spelling, docs or style. */
export async function* newcomersAmong(
  capture: Capture,
  { list, earlier }: Records,
  commits: string[],
  { onProgress }: ProgressOption,
) {
  const { workspace } = capture;
  const repository = workspace.requireRepository('a fix that is a commit');
  const entries = list?.entries ?? [];
  const registered = new Set(entries.map(({ commit }) => commit));
  const lengths = [...new Set(entries.flatMap(({ commit }) => commit?.length ?? []))];
  const ids = new Map<string, string | undefined>([
    ...earlier.map(({ id }) => [id, undefined] as const),
    ...entries.map(({ id, commit }) => [id, commit] as const),
  ]);
  for (const [done, oid] of commits.entries()) {
    onProgress?.(done / commits.length);
    // Among thousands of fixes, two commits have the same short id.
    const id = `fix-${ids.get(`fix-${short(oid)}`) ? oid.slice(0, 12) : short(oid)}`;
    if (ids.has(id) || lengths.some((length) => registered.has(oid.slice(0, length)))) continue;
    const commit = await repository.commit(oid);
    if (isCosmetic(commit.subject) || repository.boundary().has(oid)) continue;
    const located = await capture.inSource(commit);
    ids.set(id, oid);
    if (located.length > 0) yield { id, commit, located };
  }
}

/** One entry for each of these fix commits of which a hunk is present. */
export function registerIntact(workspace: Workspace, commits: string[], options: ProgressOption) {
  return workspace.locked(async () => {
    const records = await readRecords(workspace, policyOf(workspace), 'write');
    const [capture, added, patches] = [new Capture(workspace), [] as FixDefinition[], [] as NewPatch[]];
    // A fix that was picked onto a branch and merged back is two commits with one patch.
    const taken = new Set(records.list?.entries.map(({ patch }) => patch));
    for await (const { id, commit, located } of newcomersAmong(capture, records, commits, options)) {
      const captured = await capture.of(located, commit.oid);
      if (!captured || taken.has(captured.patch.digest)) continue;
      taken.add(captured.patch.digest);
      added.push(definitionOf(commit, captured, { id }));
      patches.push(captured.patch);
    }
    if (added.length > 0) await saveWhole(workspace, records.list, added, patches);
    return added;
  });
}
