// The manifest is `{manifest, integrity}`, the format of ruflo's witness toolkit. `integrity.manifestHash` is the
// SHA-256 of `manifest`: of JSON.stringify's form in version 1, and of RFC 8785's in version 2. The Ed25519 signature
// covers the hash's 32 bytes. We write keys in canonical order, so both rules give the same hash for our files.
import * as v from 'valibot';
import { canonicalJson, sha256 } from '../../ledger/canonical.js';
import { checksumKey, type SigningKey, signatureHolds } from '../../ledger/keys.js';
import type { JsonDocument } from '../base/json/document.js';
import { DOCUMENT_LIMIT, MAX_FIXES, tooLarge } from '../base/limits.js';
import { once } from '../base/memo.js';
import { RootPath } from '../config/values.js';
import { AS_SIGNED, isAsWritten } from './as-written.js';
import { type Fix, termsOf } from './fix.js';
import { FixSchema, faultOf, Marker, refuseDuplicates } from './list.js';

const SCHEMA = 'git-witness/v2';
const SEED_SUFFIX = 'ruflo-witness/v1';

/** A fix and what was found of it. */
export type SignedFix = Fix & v.InferOutput<typeof SignedFixSchema>;

/** The hash is empty where there is no such file. */
export interface HashedFile {
  file: string;
  sha256: string;
}

export interface Summary {
  missing: number;
  totalFixes: number;
  verified: number;
}

export interface ManifestBody {
  branch: string;
  dirty: string[];
  fixes: SignedFix[];
  gitCommit: string;
  issuedAt: string;
  os: string;
  releases: Record<string, unknown>;
  summary: Summary;
  /** The commit up to which `regen --track` has read the history. */
  trackedTo?: string;
}

export interface SignatureReport {
  manifestHashOk: boolean;
  publicKeyReproducible: boolean;
  signatureValid: boolean;
  /** From the key itself, whatever the file claims. */
  authenticity: 'self-attested' | 'external-key';
  publicKey: string;
}

/** Its `hash` is as the file states it. */
export type Manifest = ReturnType<typeof parseManifest>;

const { retired: _, ...definitionKeys } = FixSchema.entries;

export const SignedFixSchema = v.object({
  ...definitionKeys,
  file: RootPath,
  // Version 1 verifiers need a marker, so a fix that has only `absent` gets an empty one.
  marker: v.optional(
    v.pipe(
      v.string(),
      v.transform((marker) => marker || undefined),
      v.optional(Marker),
    ),
  ),
  /** Empty where the file has never been seen. */
  sha256: v.optional(v.string(), ''),
  markerVerified: v.optional(v.boolean(), false),
  /** How it was lost. An unchecked fix keeps the reason from the last check. */
  reason: v.optional(v.string()),
  generated: v.optional(v.boolean()),
  unchecked: v.optional(v.boolean()),
  /** A record of its proof has verified. */
  proven: v.optional(v.boolean()),
  movedTo: v.optional(RootPath),
  /** The further files of a whole fix. */
  otherFiles: v.optional(v.array(v.object({ file: RootPath, sha256: v.string() }))),
});

export const Releases = v.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  'must be an object of names and versions',
);

const ManifestSchema = v.object({
  manifest: v.object({
    schema: v.string(),
    gitCommit: v.string(),
    trackedTo: v.optional(v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/, 'must be the id of a commit'))),
    dirty: v.optional(v.array(v.unknown()), []),
    releases: v.optional(Releases, {}),
    fixes: v.pipe(v.array(v.unknown()), v.maxLength(MAX_FIXES, `has more entries than the limit of ${MAX_FIXES}`)),
  }),
  integrity: v.object({
    manifestHash: v.string(),
    publicKey: v.string(),
    signature: v.string(),
    canonicalization: v.optional(
      v.literal('RFC8785', 'names a rule that this version does not know. Upgrade git-witness.'),
    ),
  }),
});

export function parseManifest(document: JsonDocument) {
  const { manifest, integrity } = document.check(ManifestSchema);
  if (manifest.schema !== SCHEMA && !manifest.schema.endsWith('/v1')) {
    throw document.error(
      ['manifest', 'schema'],
      `this version cannot read the schema ${JSON.stringify(manifest.schema)}. Upgrade git-witness.`,
    );
  }
  const version: 1 | 2 = manifest.schema === SCHEMA ? 2 : 1;
  const fixes = manifest.fixes.map((item, index) => {
    const whole = version === 2 && isAsWritten(item, AS_SIGNED) && 'sha256' in item && 'markerVerified' in item;
    const fix: SignedFix = whole
      ? // The document's own value is what is hashed, and stays as it is.
        { ...(item as SignedFix), marker: (item as SignedFix).marker || undefined }
      : document.check(SignedFixSchema, item, ['manifest', 'fixes', index]);
    const fault = faultOf(fix);
    if (fault) throw document.error(['manifest', 'fixes', index], `fix ${JSON.stringify(fix.id)}: ${fault}`);
    if (version === 1) fix.plain = true;
    return fix;
  });
  refuseDuplicates(document, ['manifest', 'fixes'], fixes);

  const signature = once((): SignatureReport => {
    const body = (document.value as { manifest: unknown }).manifest;
    const hashed = integrity.canonicalization ? canonicalJson(body) : JSON.stringify(body);
    const { manifestHash, publicKey } = integrity;
    const publicKeyReproducible = [SEED_SUFFIX, manifest.schema].some(
      (suffix) => keyOfCommit(manifest.gitCommit, suffix).publicKey === publicKey,
    );
    return {
      // No signer writes a key twice, and readers disagree on which of the two counts.
      manifestHashOk: !document.repeatedKey && sha256(hashed) === manifestHash,
      publicKeyReproducible,
      signatureValid: signatureHolds(publicKey, Buffer.from(manifestHash, 'hex'), integrity.signature),
      authenticity: publicKeyReproducible ? 'self-attested' : 'external-key',
      publicKey,
    };
  });
  return { ...manifest, document, version, fixes, hash: integrity.manifestHash, signature };
}

function keyOfCommit(commit: string, suffix = SEED_SUFFIX): SigningKey {
  return checksumKey(`${commit}:${suffix}`);
}

/** A fix as the manifest stores it, in canonical order. */
export function storedFix(fix: SignedFix) {
  const terms = termsOf(fix);
  return {
    absent: terms.absent,
    amended: fix.amended,
    comment: terms.comment,
    commit: terms.commit,
    count: terms.count,
    desc: fix.desc,
    exact: terms.exact,
    file: terms.file,
    generated: fix.generated || undefined,
    id: fix.id,
    lost: terms.lost,
    marker: terms.marker ?? '',
    markerVerified: fix.markerVerified,
    movedTo: fix.movedTo,
    otherFiles: fix.otherFiles?.length ? fix.otherFiles : undefined,
    patch: terms.patch,
    pin: terms.pin,
    proven: fix.proven || undefined,
    reason: fix.reason,
    sha256: fix.sha256,
    string: terms.string,
    tests: terms.tests,
    tracked: terms.tracked,
    unchecked: fix.unchecked || undefined,
    word: terms.word,
  };
}

/** Without a key the manifest is self-attested. */
export function formatManifest(body: ManifestBody, key: SigningKey | undefined): { text: string; hash: string } {
  const { summary, trackedTo, ...rest } = body;
  const canonical = canonicalJson({ ...rest, fixes: body.fixes.map(storedFix), schema: SCHEMA, summary, trackedTo });
  const hash = sha256(canonical);
  const signer = key ?? keyOfCommit(body.gitCommit);
  const integrity = {
    authenticity: key ? 'external-key' : 'self-attested',
    canonicalization: 'RFC8785',
    manifestHash: hash,
    manifestHashAlgo: 'sha256',
    publicKey: signer.publicKey,
    seedDerivation: key ? 'none: a private key' : `sha256(gitCommit + ':${SEED_SUFFIX}')`,
    signature: signer.sign(Buffer.from(hash, 'hex')),
    signatureAlgo: 'ed25519',
  };
  const text = `${JSON.stringify({ integrity, manifest: JSON.parse(canonical) }, null, 2)}\n`;
  if (Buffer.byteLength(text) > DOCUMENT_LIMIT.bytes) throw tooLarge('the new manifest', DOCUMENT_LIMIT);
  return { text, hash };
}
