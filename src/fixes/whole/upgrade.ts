import { groupBy } from '../../base/collections.js';
import type { Noted } from '../../base/options.js';
import type { WorkspaceOptions } from '../../workspace/workspace.js';
import { type Explained, entryOf, type Fix } from '../fix.js';
import { inspect } from '../inspect.js';
import { editList, newReason } from '../register.js';
import { Capture, type Captured } from './capture.js';
import { saveWhole } from './save.js';

export interface UpgradeResult extends Noted {
  ok: true;
  /** With the ids of the same commit's other entries, which are retired. */
  upgraded: { id: string; replaces: string[] }[];
  /** They keep their markers. */
  left: Explained[];
}

/** Gives each entry that has a `commit` that commit's whole patch, as an amendment. */
export function upgrade(options: WorkspaceOptions & { dryRun?: boolean } = {}): Promise<UpgradeResult> {
  return editList(options, async (workspace, records) => {
    const repository = workspace.requireRepository('upgrade');
    const marked = records.reconciled.fixes.filter(({ commit, patch }) => commit !== undefined && patch === undefined);
    const inspections = await inspect(workspace, workspace.tree, marked, records.lastSigned);
    const lost = new Set(inspections.flatMap(({ fix, verdict }) => (verdict.state === 'present' ? [] : fix.id)));
    const oids = new Map<Fix, string | undefined>();
    for (const fix of marked) oids.set(fix, await repository.resolve(fix.commit ?? ''));

    const capture = new Capture(workspace);
    const result: UpgradeResult = { ok: true, upgraded: [], left: [], notes: workspace.notes };
    const [changes, patches] = [[] as Parameters<typeof saveWhole>[2], [] as Captured['patch'][]];
    for (const [oid, fixes] of groupBy(marked, (fix) => oids.get(fix))) {
      const captured = fixes.some(({ id }) => lost.has(id))
        ? 'a marker of its commit is not there: see `witness verify`'
        : await capturedOrWhyNot(capture, oid);
      const [first, ...others] = fixes;
      if (typeof captured === 'string' || !first) {
        result.left.push(...fixes.map(({ id }) => ({ id, reason: String(captured) })));
        continue;
      }
      // A marker that a person has chosen, or one in another file, may guard more than the patch does.
      const replaces = others
        .filter(({ amended, file }) => amended === undefined && captured.hunks.some((hunk) => hunk.file === file))
        .map(({ id }) => id);
      const amended = newReason(records, first.id, 'guards the whole patch of its commit');
      changes.push(
        entryOf({ id: first.id, desc: first.desc, ...captured.terms, amended }),
        ...replaces.map((id) => ({ id, retired: `part of ${first.id}` })),
      );
      patches.push(captured.patch);
      result.upgraded.push({ id: first.id, replaces });
      for (const { id } of others)
        if (!replaces.includes(id))
          result.left.push({ id, reason: `${first.id} has the patch, and this marker may guard more` });
    }
    if (changes.length > 0 && !options.dryRun) await saveWhole(workspace, records.list, changes, patches);
    return result;
  });
}

async function capturedOrWhyNot(capture: Capture, oid: string | undefined): Promise<Captured | string> {
  const repository = capture.workspace.requireRepository('upgrade');
  if (!oid || repository.boundary().has(oid)) return 'this clone lacks its commit, or the parent of that';
  const commit = await repository.commit(oid);
  const located = await capture.locate(commit);
  if (located.some(({ verdict }) => verdict === 'absent'))
    return `part of its commit has been undone: see \`witness contains ${oid.slice(0, 12)} --in .\``;
  return (await capture.of(located, commit.oid)) ?? 'the code of its commit has been rewritten since';
}
