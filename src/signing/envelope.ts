// An in-toto Statement (v1), in a DSSE envelope with one Ed25519 signature.
import { preAuthentication } from '../../ledger/entry.js';
import type { SigningKey } from '../../ledger/keys.js';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

export interface Envelope {
  payloadType: string;
  payload: string;
  signatures: { keyid: string; sig: string }[];
}

export interface Attestation {
  subject: { name?: string; digest: Record<string, string> }[];
  predicateType: string;
  predicate: unknown;
}

export function envelopeOf(attestation: Attestation, { publicKey, sign }: SigningKey): Envelope {
  const payload = JSON.stringify({ _type: 'https://in-toto.io/Statement/v1', ...attestation });
  const sig = Buffer.from(sign(preAuthentication(PAYLOAD_TYPE, payload)), 'hex').toString('base64');
  return {
    payloadType: PAYLOAD_TYPE,
    payload: Buffer.from(payload).toString('base64'),
    signatures: [{ keyid: publicKey, sig }],
  };
}
