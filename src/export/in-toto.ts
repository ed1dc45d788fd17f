// The manifest as the predicate of an in-toto Statement (v1), in a DSSE envelope with one Ed25519 signature.
import { sha256 } from '../../ledger/canonical.js';
import { WitnessError } from '../../ledger/errors.js';
import { selfAttestedKey } from '../../ledger/keys.js';
import { groupBy } from '../base/collections.js';
import type { Noted } from '../base/options.js';
import { sample } from '../base/wording.js';
import type { Manifest } from '../fixes/manifest.js';
import { readHistory, readManifest } from '../fixes/records.js';
import { checkSeal } from '../fixes/seal.js';
import { type Attestation, type Envelope, envelopeOf } from '../signing/envelope.js';
import { type KeyOption, signerFor } from '../signing/private-keys.js';
import { type PinOption, policyOf } from '../signing/trust.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';

export interface InTotoOptions extends WorkspaceOptions, KeyOption, PinOption {}

export interface InTotoResult extends Noted {
  ok: true;
  /** Of the envelope's signature. */
  authenticity: 'self-attested' | 'external-key';
  publicKey: string;
  envelope: Envelope;
}

/** Refuses a manifest that does not verify, to which a new signature would lend what it lacks. */
export function exportInToto(options: InTotoOptions = {}): Promise<InTotoResult> {
  return Workspace.use(options, async (workspace) => {
    const manifest = verifiedManifest(workspace, options);
    const key = signerFor(workspace, options);
    if (key && manifest.signature().authenticity === 'self-attested')
      workspace.note('The manifest is only self-attested, so your key now vouches for what anyone could have written.');
    const absent = manifest.fixes.filter((fix) => !fix.markerVerified).map(({ id }) => id);
    if (absent.length > 0) workspace.note(`The manifest records ${sample(absent)} as lost or not checked.`);

    const signer = key ?? selfAttestedKey();
    return {
      ok: true,
      authenticity: key ? 'external-key' : 'self-attested',
      publicKey: signer.publicKey,
      envelope: envelopeOf(statementOf(manifest, workspace.files().manifest.path), signer),
      notes: workspace.notes,
    };
  });
}

function verifiedManifest(workspace: Workspace, options: PinOption): Manifest {
  const files = workspace.files();
  workspace.requireIfExplicit(files.manifest, files.history);
  const manifest = readManifest(workspace);
  if (!manifest)
    throw new WitnessError('not-found', `${files.manifest.name} does not exist. Run \`witness regen\` first.`);
  const policy = policyOf(workspace, options);
  const { problems } = checkSeal(manifest, readHistory(workspace, policy), policy);
  if (problems.length > 0)
    throw new WitnessError('refused', `nothing was exported. ${problems.map(({ message }) => message).join(' ')}`);
  return manifest;
}

/** A policy may ask only whether an artifact has a statement, so nothing with a lost or unchecked fix is a subject. */
function statementOf({ document, version, fixes, gitCommit }: Manifest, path: string | undefined): Attestation {
  const { manifest: predicate } = document.value as { manifest: { dirty?: unknown[] } };
  const places = fixes.flatMap(({ file, movedTo, sha256, otherFiles = [], markerVerified }) =>
    [{ file: movedTo ?? file, sha256 }, ...otherFiles].map((place) => ({ ...place, markerVerified })),
  );
  const files = [...groupBy(places, ({ file }) => file)].flatMap(([name, inFile]) => {
    const hash = inFile[0]?.sha256 ?? '';
    return /^[0-9a-f]{64}$/.test(hash) && inFile.every((fix) => fix.markerVerified)
      ? { name, digest: { sha256: hash } }
      : [];
  });
  // Version 1 does not say whether the files were the commit's.
  const ofCommit =
    predicate.dirty?.length === 0 && /[1-9a-f]/.test(gitCommit) && fixes.every((fix) => fix.markerVerified);
  const text = document.hasBom ? `\ufeff${document.text.slice(1)}` : document.text;
  return {
    subject: [
      { name: path, digest: { sha256: sha256(text) } },
      ...(ofCommit ? [{ digest: { gitCommit } }] : []),
      ...files,
    ],
    predicateType: `urn:git-witness:manifest:v${version}`,
    predicate,
  };
}
