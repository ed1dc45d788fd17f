// The definitions that fixes have had before they were amended.
import { byId } from '../base/collections.js';
import { validVersions } from '../workspace/committed.js';
import type { Workspace } from '../workspace/workspace.js';
import { digestOf, type Fix } from './fix.js';
import { storedList } from './list-store.js';
import { readManifest } from './records.js';

/** With a commit that has its patch, if it has one that the working tree may lack. */
export type EarlierForm = { fix: Fix; storedIn?: string };

/** By id, the newest first. A tracked fix changes too often for its past to be read, and has only its own commit. */
export async function earlierForms(workspace: Workspace, fixes: Fix[]): Promise<Map<string, EarlierForm[]>> {
  const amended = fixes.filter((fix) => fix.amended !== undefined);
  const forms = new Map(amended.map((fix) => [fix.id, new Map<string, EarlierForm>([[digestOf(fix), { fix }]])]));
  const add = (fix: Fix, storedIn?: string) => {
    const known = forms.get(fix.id);
    if (known && !known.has(digestOf(fix))) known.set(digestOf(fix), { fix, storedIn });
  };
  const open = new Set(amended.flatMap(({ id, tracked }) => (tracked ? [] : id)));
  const head = open.size > 0 && (await workspace.repository?.head());
  for (const fix of open.size > 0 ? (readManifest(workspace)?.fixes ?? []) : []) if (open.has(fix.id)) add(fix);
  const versions = head ? validVersions(workspace, head, storedList(workspace, workspace.files().fixes)) : [];
  for await (const { commit, value } of versions) {
    const entries = byId(value.entries);
    for (const id of open) {
      const entry = entries.get(id);
      if (entry && entry.retired === undefined) add(entry, commit);
      if (!entry || (entry.amended ?? entry.retired) === undefined) open.delete(id);
    }
    if (open.size === 0) break;
  }
  for (const { id, desc, file, commit } of amended) if (commit) add({ id, desc, file, commit });
  return new Map([...forms].map(([id, known]) => [id, [...known.values()].slice(1)]));
}
