import type { FixDefinition } from '../fixes/fix.js';
import { readRecords } from '../fixes/records.js';
import { isKnown } from '../fixes/register.js';
import { Capture } from '../fixes/whole/capture.js';
import { definitionOf } from '../fixes/whole/register.js';
import { saveWhole } from '../fixes/whole/save.js';
import type { NewPatch } from '../fixes/whole/store.js';
import type { Repository } from '../git/repository.js';
import { standingOf } from '../match/cut/patch.js';
import { policyOf } from '../signing/trust.js';
import type { Workspace } from '../workspace/workspace.js';
import { isCosmetic } from './fix-commits.js';

/** One entry for each fix commit that is not registered yet, and of which the project's own source still has a hunk. */
export function registerIntact(
  workspace: Workspace,
  repository: Repository,
  commits: string[],
  onProgress?: (share: number) => void,
): Promise<FixDefinition[]> {
  return workspace.locked(async () => {
    const records = await readRecords(workspace, policyOf(workspace), 'write');
    const entries = records.list?.entries ?? [];
    const registered = (oid: string) => entries.some(({ commit }) => commit !== undefined && oid.startsWith(commit));
    const capture = new Capture(workspace);
    const [added, patches] = [[] as FixDefinition[], [] as NewPatch[]];
    // A fix that was picked onto a branch and merged back is two commits with one patch.
    const taken = new Set(entries.map(({ patch }) => patch));
    for (const [done, oid] of commits.entries()) {
      onProgress?.(done / commits.length);
      const commit = await repository.commit(oid);
      if (registered(oid) || isCosmetic(commit.subject) || repository.boundary().has(oid)) continue;
      const located = await capture.locate(
        commit,
        ({ file }) => standingOf(file, (path) => workspace.kindOf(path)) === 'source',
      );
      const captured = await capture.of(located, commit.oid);
      const fix = captured && definitionOf(commit, captured);
      if (!fix || isKnown(records, fix.id) || taken.has(fix.id) || taken.has(fix.patch)) continue;
      taken.add(fix.id).add(fix.patch);
      added.push(fix);
      patches.push(captured.patch);
    }
    if (added.length > 0)
      await saveWhole(
        workspace,
        records.list,
        added.map((fix) => ({ ...fix })),
        patches,
      );
    return added;
  });
}
