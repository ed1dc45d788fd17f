import type { Policy } from '../signing/trust.js';
import { ifValid, storedDocument } from '../workspace/committed.js';
import type { Workspace } from '../workspace/workspace.js';
import type { FixList } from './list.js';
import { joined, partsOnDisk } from './list-store.js';
import { type Manifest, parseManifest } from './manifest.js';
import { declaredBy, type Earlier, reconcile } from './reconcile.js';
import { type History, openHistory, storedSnapshot } from './snapshot-ledger.js';

/** Our three files as the working tree has them, and what follows from them. */
export type Records = Awaited<ReturnType<typeof readRecords>>;

export function readList(workspace: Workspace): FixList | undefined {
  return joined(partsOnDisk(workspace, workspace.files().fixes));
}

export function readManifest(workspace: Workspace): Manifest | undefined {
  const document = workspace.document(workspace.files().manifest);
  return document && parseManifest(document);
}

export function readHistory(workspace: Workspace, policy: Policy): History | undefined {
  const file = workspace.files().history;
  return file && openHistory(workspace, file, policy);
}

/** A command that writes always looks for a deleted manifest. One that reads does so only if the history says there was one. */
export async function readRecords(workspace: Workspace, policy: Policy, purpose: 'read' | 'write') {
  const list = readList(workspace);
  const manifest = readManifest(workspace);
  const history = readHistory(workspace, policy);
  const heads = history?.latest() ?? [];
  // The manifest or, where that has been deleted, HEAD's: deleting it must not erase what was signed.
  const lastSigned =
    manifest ?? (purpose === 'write' || heads.length > 0 ? await committedManifest(workspace) : undefined);

  const earlier: Earlier[] = [...(lastSigned?.fixes ?? [])];
  for (const head of heads) {
    const inStep = head.value.manifestHash === lastSigned?.hash && lastSigned?.signature().manifestHashOk;
    // Under version 1 a fix left by being cut from the manifest, so those lines speak only where there is none.
    if (!history || inStep || (head.kind === 'unsigned' && lastSigned)) continue;
    for (const [id, state] of Object.entries(storedSnapshot(history.ledger, head).fixes)) {
      earlier.push({ id, digest: state.def, amended: state.amended });
    }
  }
  const declared = declaredBy(list, lastSigned);
  const reconciled = reconcile(earlier, declared);
  workspace.requireRootOf(reconciled.fixes.map(({ file }) => file));
  return { list, manifest, history, lastSigned, declared, earlier, reconciled };
}

async function committedManifest(workspace: Workspace): Promise<Manifest | undefined> {
  const head = await workspace.repository?.head();
  if (head === undefined) return undefined;
  return ifValid(() => storedDocument(workspace, workspace.files().manifest, parseManifest).at(head));
}
