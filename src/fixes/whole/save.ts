import type { Workspace } from '../../workspace/workspace.js';
import type { FixList } from '../list.js';
import { type EntryChange, saveEntries } from '../list-edit.js';
import { readList } from '../records.js';
import { deletePatch, type NewPatch, writePatch } from './store.js';

/** New patches are written before the list and replaced ones deleted after it, so that no entry is ever without its own. */
export async function saveWhole(
  workspace: Workspace,
  list: FixList | undefined,
  changes: EntryChange[],
  patches: NewPatch[],
): Promise<void> {
  for (const patch of patches) writePatch(workspace, patch);
  saveEntries(workspace, list, changes);
  const used = new Set(readList(workspace)?.entries.map(({ patch }) => patch));
  for (const { patch } of list?.entries ?? [])
    if (patch !== undefined && !used.has(patch)) deletePatch(workspace, patch);
}
