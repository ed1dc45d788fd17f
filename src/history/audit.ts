import { append } from '../../ledger/append.js';
import { type Audit, openAudited, type Problem, type ProblemCode } from '../../ledger/audit.js';
import { disowningsFor } from '../../ledger/disown.js';
import { WitnessError } from '../../ledger/errors.js';
import { selfAttestedKey } from '../../ledger/keys.js';
import type { Ledger } from '../../ledger/ledger.js';
import { type Noted, type ProgressOption, requireText } from '../base/options.js';
import { describeUnexplained } from '../fixes/reconcile.js';
import { readManifest } from '../fixes/records.js';
import { signSnapshot } from '../fixes/regen.js';
import { checkSeal } from '../fixes/seal.js';
import { type Snapshot, type StoredSnapshot, snapshotFormat } from '../fixes/snapshot.js';
import { openHistory, storedSnapshot } from '../fixes/snapshot-ledger.js';
import { type KeyOption, signerFor } from '../signing/private-keys.js';
import { type PinOption, policyOf, trustOf } from '../signing/trust.js';
import { attempt } from '../workspace/committed.js';
import { type OwnFile, Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { requireHistoryFile } from './queries.js';

export interface HistoryProblem extends Omit<Problem, 'code' | 'line'> {
  /** Null for what is wrong with the history as a whole. */
  line: number | null;
  code: ProblemCode | 'cut-tail';
}

export interface HistoryAudit extends Omit<Audit, 'problems'>, Noted {
  problems: HistoryProblem[];
  /** How many of `signers.trusted` are by a key that has been revoked since. */
  revokedSince: number;
}

export interface DisownResult extends Noted {
  ok: true;
  /** The id of the entry that does the disowning. */
  entry: string;
  disowned: string[];
}

/** Checks every line's signature, signer and links, and that the history reaches as far as the manifest. */
export function historyAudit(options: WorkspaceOptions & PinOption & ProgressOption = {}): Promise<HistoryAudit> {
  return Workspace.use(options, async (workspace) => (await auditIn(workspace, options)).audit);
}

/** The ledger has been read to its start, for those who want the snapshots too. */
export async function auditIn(workspace: Workspace, options: PinOption & ProgressOption) {
  const file = requireHistoryFile(workspace);
  workspace.requireIfExplicit(workspace.files().manifest);
  const policy = policyOf(workspace, options);
  const manifest = manifestBeside(workspace, file);
  const checks = { trust: trustOf(policy), onProgress: options.onProgress };
  const { audit, ledger } = await openAudited(file.absolute, snapshotFormat(), checks);
  workspace.closeLater(ledger);
  const recorded = ledger.all().some((one) => one.kind !== 'unreadable' && one.value.manifestHash === manifest?.hash);

  const problems: HistoryProblem[] = [...audit.problems];
  if (manifest?.version === 2 && !recorded) {
    const message = `no line records ${manifest.document.name}: the end of the history was cut off or edited`;
    problems.push({ line: null, entry: null, code: 'cut-tail', message });
  }
  // A pinned key comes with no record of where self-attestation ended, so the least to ask is that it signed the newest.
  if (policy.pinned !== undefined && problems.length === 0) {
    const heads = openHistory(workspace, file, policy).latest();
    const foreign = heads.filter((head) => head.kind !== 'signed' || head.signer !== policy.pinned);
    const message = 'the newest entry is not signed by the pinned key';
    for (const { id } of foreign) problems.push({ line: null, entry: id, code: 'downgrade', message });
  }
  if (!manifest) workspace.note('There is no manifest to compare with, so a cut tail would not show.');
  const revoked = new Set(policy.keys.flatMap(({ publicKey, revoked }) => (revoked ? publicKey : [])));
  const faulty = new Set(audit.problems.map(({ entry }) => entry));
  const byRevoked = ledger.all().filter((one) => one.kind === 'signed' && revoked.has(one.signer));
  const revokedSince = byRevoked.filter((one) => !faulty.has(one.id) && ledger.standing(one) === 'trusted').length;
  return { audit: { ...audit, ok: problems.length === 0, problems, revokedSince, notes: workspace.notes }, ledger };
}

/** The usual manifest does not belong to a history from somewhere else. */
function manifestBeside(workspace: Workspace, history: OwnFile) {
  return workspace.files().manifest.explicit || history.path === workspace.config().paths.history
    ? readManifest(workspace)
    : undefined;
}

/** Takes an entry out of all results, by a signed entry that says why. `entry` is a line number or the start of an id. */
export function historyDisown(
  options: WorkspaceOptions & KeyOption & { entry: string; reason: string },
): Promise<DisownResult> {
  return Workspace.useLocked(options, async (workspace) => {
    const file = requireHistoryFile(workspace);
    const key = signerFor(workspace, options);
    const policy = policyOf(workspace);
    if (key && policy.keys.length === 0 && key.publicKey !== policy.pinned) {
      throw new WitnessError(
        'key',
        `the signing key is neither trusted nor pinned here, so it can disown nothing. If it is yours, run: witness key trust ${key.publicKey} --name <name>`,
      );
    }
    const { ledger } = openHistory(workspace, file, policy);
    const disowned = disowningsFor(ledger, options.entry, requireText(options.reason, '--reason'));
    const ids = disowned.map(({ entry }) => entry);
    const entry = append(ledger, { ...lastSoundSnapshot(ledger, ids), disowned }, key ?? selfAttestedKey());

    // The manifest may be the disowned entry's, or one that no entry records any more.
    const renewed = await attempt(() => {
      const manifest = manifestBeside(workspace, file);
      const { problems } = checkSeal(manifest, openHistory(workspace, file, policy), policy);
      return manifest && problems.length > 0 ? signSnapshot(workspace, key) : undefined;
    });
    if (renewed instanceof WitnessError)
      workspace.note(`The manifest could not be checked or renewed: ${renewed.message}`);
    else if (renewed?.ok) workspace.note('The manifest no longer held, and has been signed anew.');
    else if (renewed)
      workspace.note(
        `The manifest no longer holds. Run \`witness regen\` after this: ${describeUnexplained(renewed).join(' ')}`,
      );
    return { ok: true, entry, disowned: ids, notes: workspace.notes };
  });
}

/** Version 1 readers take every line for a snapshot, so a disowning entry repeats the last one that stands. */
function lastSoundSnapshot(ledger: Ledger<Snapshot>, disowned: string[]): StoredSnapshot {
  const last = ledger
    .all()
    .findLast(({ id, kind }) => kind !== 'unreadable' && !disowned.includes(id) && !ledger.disowning(id));
  const { commit = '', fixes = {}, manifestHash, summary = {} } = last ? storedSnapshot(ledger, last) : {};
  return { commit, fixes, issuedAt: new Date().toISOString(), manifestHash, summary, v: 2 };
}
