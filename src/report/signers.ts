// What a signature that holds is worth to a reader.
import type { Policy } from '../signing/trust.js';

const WEAKEST_FIRST = ['unsigned', 'self-attested', 'revoked', 'proposed', 'pinned', 'trusted'] as const;

export interface Signer {
  kind: (typeof WEAKEST_FIRST)[number];
  /** A key's name in the config, or else the key. */
  name?: string;
}

export interface ProposedKeys {
  /** The public keys whose entry in the config the judged change adds or alters. A change cannot vouch for itself. */
  proposed: string[];
}

/** A key that nobody vouches for proves no more than self-attestation. */
export function signerOf(publicKey: string | undefined, { keys, pinned, proposed }: Policy & ProposedKeys): Signer {
  if (publicKey === undefined) return { kind: 'unsigned' };
  const known = keys.find((key) => key.publicKey === publicKey);
  if (known?.revoked) return { kind: 'revoked', name: known.name };
  if (known && !proposed.includes(publicKey)) return { kind: 'trusted', name: known.name };
  if (known && publicKey !== pinned) return { kind: 'proposed', name: known.name };
  return publicKey === pinned ? { kind: 'pinned', name: publicKey } : { kind: 'self-attested' };
}

/** Evidence of several records is worth what its weakest is. */
export function signerOfAll(records: { signer: string }[], { keys }: Policy, { proposed }: ProposedKeys): Signer {
  const rank = ({ kind }: Signer) => WEAKEST_FIRST.indexOf(kind);
  const signers = records.map(({ signer }) => signerOf(signer, { keys, proposed }));
  return signers.sort((a, b) => rank(a) - rank(b))[0] ?? { kind: 'unsigned' };
}

export function isVouchedFor({ kind }: Signer): boolean {
  return kind === 'trusted' || kind === 'pinned';
}

export function describeSigner({ kind, name }: Signer): string {
  return {
    unsigned: 'unsigned',
    'self-attested': 'self-attested',
    revoked: `signed by the key ${name}, which has since been revoked`,
    proposed: `signed by the key ${name}, whose trust this very change adds or alters`,
    pinned: `signed by the pinned key ${name}`,
    trusted: `signed by the trusted key ${name}`,
  }[kind];
}
