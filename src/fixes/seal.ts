import { describeStanding } from '../../ledger/audit.js';
import { counts } from '../../ledger/trust.js';
import type { Policy } from '../signing/trust.js';
import type { Manifest, SignatureReport } from './manifest.js';
import type { History, SnapshotEntry } from './snapshot-ledger.js';

export interface SealProblem {
  code:
    | 'no-manifest'
    | 'bad-hash'
    | 'bad-signature'
    | 'unknown-key'
    | 'revoked-key'
    | 'downgrade'
    | 'not-recorded'
    | 'bad-entry'
    | 'bad-patch'
    | 'bad-proof';
  message: string;
}

interface Sealed {
  manifest: Manifest;
  signature: SignatureReport;
  history: History | undefined;
  /** The heads of the history that record the manifest. */
  recording: SnapshotEntry[];
  policy: Policy;
}

const CONDITIONS = [hashHolds, signatureHolds, signerCounts, isRecorded, entryHolds];

/** Whether the manifest is whole, comes from a signer who counts, and is the newest that the history records. */
export function checkSeal(manifest: Manifest | undefined, history: History | undefined, policy: Policy) {
  if (!manifest) {
    const needed = policy.pinned !== undefined || policy.keys.length > 0;
    const message =
      'there is no manifest for the key to vouch for. Restore it from Git, or run `witness regen` with the key.';
    const problems: SealProblem[] = needed ? [{ code: 'no-manifest', message }] : [];
    return { signature: null, problems };
  }
  const signature = manifest.signature();
  const recording = history?.latest().filter((head) => head.value.manifestHash === manifest.hash) ?? [];
  const problems = CONDITIONS.flatMap((condition) => {
    const problem = condition({ manifest, signature, history, recording, policy });
    return problem ? { ...problem, message: `${manifest.document.name}: ${problem.message}` } : [];
  });
  return { signature, problems };
}

const RESTORE = 'Restore it from Git, or run `witness regen`.';

function hashHolds({ signature }: Sealed): SealProblem | undefined {
  if (signature.manifestHashOk) return undefined;
  return { code: 'bad-hash', message: `bad hash: it was edited after it was signed. ${RESTORE}` };
}

function signatureHolds({ signature }: Sealed): SealProblem | undefined {
  if (signature.signatureValid) return undefined;
  return { code: 'bad-signature', message: `bad signature: the key that it names did not sign it. ${RESTORE}` };
}

function signerCounts({ signature, history, recording, policy }: Sealed): SealProblem | undefined {
  const { publicKey } = signature;
  const problem = (code: 'downgrade' | 'unknown-key' | 'revoked-key', remedy: string) => ({
    code,
    message: `${describeStanding(code, publicKey)}. ${remedy}`,
  });
  if (signature.authenticity === 'self-attested') {
    return policy.pinned === undefined && policy.keys.length === 0
      ? undefined
      : problem('downgrade', 'Run `witness regen` with that key.');
  }
  if (!signature.signatureValid) return undefined;
  if (policy.pinned !== undefined && policy.pinned !== publicKey) {
    return { code: 'unknown-key', message: `unknown key: ${publicKey} is not the pinned key.` };
  }
  const trusted = policy.keys.find((key) => key.publicKey === publicKey);
  if (!trusted && policy.pinned === undefined) {
    return problem('unknown-key', 'If you know whose it is, pass it to --public-key or to `witness key trust`.');
  }
  const signedInTime = recording.some((head) => history && counts(history.ledger.standing(head)));
  return trusted?.revoked && !signedInTime
    ? problem('revoked-key', 'Run `witness regen` with a trusted key.')
    : undefined;
}

function isRecorded({ manifest, history, recording, policy }: Sealed): SealProblem | undefined {
  if (!history || recording.length > 0) return undefined;
  // A manifest may travel without its history, and version 1 did not keep the two in step.
  if (!history.ledger.file.exists && policy.keys.length === 0) return undefined;
  if (manifest.version === 1 && history.latest().every((head) => head.kind === 'unsigned')) return undefined;
  return {
    code: 'not-recorded',
    message:
      'it is not the manifest that the newest history entry records: an older one was put back, the history was cut, or a regen was stopped. Restore both from Git, or run `witness regen`.',
  };
}

function entryHolds({ manifest, signature, history, recording }: Sealed): SealProblem | undefined {
  const holds = (head: SnapshotEntry) => {
    // Anyone can add an unsigned line, so one vouches only for its own kind of manifest, and only where it counts.
    if (head.kind === 'unsigned') return manifest.version === 1 && history && counts(history.ledger.standing(head));
    const sameSigner = signature.authenticity === 'self-attested' || head.signer === signature.publicKey;
    return sameSigner && history?.ledger.signatureHolds(head);
  };
  if (recording.length === 0 || recording.some(holds)) return undefined;
  return {
    code: 'bad-entry',
    message: "the history entry that records it is not signed by the manifest's signer. Run `witness history audit`.",
  };
}
