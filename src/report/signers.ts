// What a signature that holds is worth to a reader.
import type { Policy } from '../signing/trust.js';

const WEAKEST_FIRST = ['unsigned', 'self-attested', 'revoked', 'pinned', 'trusted'] as const;

export interface Signer {
  kind: (typeof WEAKEST_FIRST)[number];
  /** A key's name in the config, or else the key. */
  name?: string;
}

/** A key that nobody vouches for proves no more than self-attestation. */
export function signerOf(publicKey: string | undefined, { keys, pinned }: Policy): Signer {
  if (publicKey === undefined) return { kind: 'unsigned' };
  const known = keys.find((key) => key.publicKey === publicKey);
  if (known) return { kind: known.revoked ? 'revoked' : 'trusted', name: known.name };
  return publicKey === pinned ? { kind: 'pinned', name: publicKey } : { kind: 'self-attested' };
}

/** Evidence of several records is worth what its weakest is. */
export function signerOfAll(records: { signer: string }[], { keys }: Policy): Signer {
  const rank = ({ kind }: Signer) => WEAKEST_FIRST.indexOf(kind);
  const signers = records.map(({ signer }) => signerOf(signer, { keys }));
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
    pinned: `signed by the pinned key ${name}`,
    trusted: `signed by the trusted key ${name}`,
  }[kind];
}
