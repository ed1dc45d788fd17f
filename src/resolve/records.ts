// Mends what is signed: the history and the manifest.
import { WitnessError } from '../../ledger/errors.js';
import { entriesOf, joinEntries, type Sourced, saveJoined } from '../../ledger/join.js';
import { LineFile } from '../../ledger/lines.js';
import { type Manifest, parseManifest } from '../fixes/manifest.js';
import { readHistory, readManifest } from '../fixes/records.js';
import { checkSeal } from '../fixes/seal.js';
import { snapshotFormat } from '../fixes/snapshot.js';
import { layoutAt } from '../gate/base-side.js';
import { policyOf } from '../signing/trust.js';
import { attempt, spool } from '../workspace/committed.js';
import type { Resolution } from './resolution.js';

export async function joinHistory(resolution: Resolution): Promise<number> {
  const { workspace } = resolution;
  const file = workspace.files().history;
  if (!file) return 0;
  const open = (path: string) => workspace.closeLater(new LineFile(path));
  const old = open(file.absolute);
  const current = entriesOf(old, snapshotFormat());
  const committed: Sourced[][] = [];
  for (const commit of resolution.commits) {
    const { history = file } = (await layoutAt(workspace, commit)).files;
    committed.push(entriesOf(open(await spool(workspace, commit, history)), snapshotFormat()));
  }
  // Committed lines come first, so that the usual file only grows. A damaged line returns only if an entry names it.
  const whole = committed.slice(0, resolution.whole.length).flat();
  const joined = joinEntries([...whole.filter(({ kind }) => kind !== 'unreadable'), ...current], committed.flat());
  const had = new Set(current.map(({ id }) => id));
  if (joined.length > 0 && saveJoined(old, joined)) resolution.written.add(file.name);
  return joined.filter(({ id }) => !had.has(id)).length;
}

/** Leaves a manifest in place that opens, and if possible one that a head records. False if no side has one. */
export async function keepManifest(resolution: Resolution): Promise<boolean> {
  const { workspace } = resolution;
  const file = workspace.files().manifest;
  const policy = policyOf(workspace);
  const current = await attempt(() => readManifest(workspace));
  const others = [
    ...((await resolution.stages(file, parseManifest))?.slice(1) ?? []),
    ...(await resolution.documentsAt(resolution.commits, 'manifest', parseManifest)),
  ];
  const candidates = [current, ...others].filter(
    (one): one is Manifest => one !== undefined && !(one instanceof WitnessError),
  );
  const history = readHistory(workspace, policy);
  const chosen =
    candidates.find((manifest) => checkSeal(manifest, history, policy).problems.length === 0) ?? candidates[0];
  if (!chosen && current instanceof WitnessError) throw current;
  if (chosen && chosen !== current) resolution.write(file, chosen.document.text.trimStart());
  return chosen !== undefined;
}
