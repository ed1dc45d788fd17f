import { createPublicKey, verify } from 'node:crypto';
import { expect } from 'vitest';

/** The statement in an envelope, after DSSE's steps for verifying it. */
export function opened({ payloadType, payload, signatures }, publicKey) {
  const body = Buffer.from(payload, 'base64');
  const signed = Buffer.concat([Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${body.length} `), body]);
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(publicKey, 'hex').toString('base64url') };
  expect(
    verify(null, signed, createPublicKey({ key: jwk, format: 'jwk' }), Buffer.from(signatures[0].sig, 'base64')),
  ).toBe(true);
  expect([payloadType, signatures[0].keyid]).toEqual(['application/vnd.in-toto+json', publicKey]);
  return JSON.parse(body.toString());
}
