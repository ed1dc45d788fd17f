// Ed25519 (RFC 8032). Keys and signatures are lower-case hex. noble derives private keys, signs with them, and decides
// which public keys are sound, since OpenSSL accepts those of small order. node:crypto verifies, many times faster.
import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { promisify } from 'node:util';
import * as noble from '@noble/ed25519';
import { sha512 } from '@noble/hashes/sha2.js';
import { sha256 } from './canonical.js';
import { WitnessError } from './errors.js';

/** RFC 8410's PKCS #8 wrapping of a seed. */
const PKCS8_PREFIX = '302e020100300506032b657004220420';

export interface SigningKey {
  readonly publicKey: string;
  sign(message: Uint8Array): string;
}

/** Keys that are known to be sound, ready for use. */
const verifiers = new Map<string, KeyObject>();

export function isKeyHex(text: string): boolean {
  return /^[0-9a-f]{64}$/i.test(text);
}

/** The key with this seed of 64 hex digits. The seed stays in a closure, where no log or report can reach it. */
export function signingKey(seed: string): SigningKey {
  if (!isKeyHex(seed)) throw new WitnessError('key', 'a private key is a seed of 64 hex digits');
  noble.hashes.sha512 ??= sha512;
  const secret = Buffer.from(seed, 'hex');
  const hex = noble.etc.bytesToHex;
  return { publicKey: hex(noble.getPublicKey(secret)), sign: (message) => hex(noble.sign(message, secret)) };
}

/**
 * The key whose seed is the hash of a text that everyone knows, so that its signature is a checksum and names nobody.
 * `verify` and the hooks derive such keys on every run, and noble's first key costs more than the rest of that run.
 */
export function checksumKey(text: string): SigningKey {
  const secret = createPrivateKey({
    key: Buffer.from(PKCS8_PREFIX + sha256(text), 'hex'),
    format: 'der',
    type: 'pkcs8',
  });
  const verifier = createPublicKey(secret);
  const publicKey = Buffer.from(verifier.export({ format: 'jwk' }).x ?? '', 'base64url').toString('hex');
  verifiers.set(publicKey, verifier);
  return { publicKey, sign: (message) => sign(null, message, secret).toString('hex') };
}

/** Most commands only compare with it, so it is written out. */
const EVERYONES_PUBLIC_KEY = 'c97e0b75b40332bcd97c18a459040c683f302f99cb6a5a97e6e7315229f7b712';
let everyonesKey: SigningKey | undefined;

/** The key of self-attested entries. */
export function selfAttestedKey(): SigningKey {
  return {
    publicKey: EVERYONES_PUBLIC_KEY,
    sign(message) {
      everyonesKey ??= checksumKey('git-witness/self-attested');
      return everyonesKey.sign(message);
    },
  };
}

/** False for bytes that are no point on the curve, and for a point of small order, under which anyone can sign. */
export function isSoundKey(publicKey: string): boolean {
  try {
    return isKeyHex(publicKey) && !noble.Point.fromHex(publicKey, false).isSmallOrder();
  } catch {
    return false;
  }
}

export function signatureHolds(publicKey: string, message: Uint8Array, signature: string): boolean {
  const verifier = verifierFor(publicKey, signature);
  return verifier !== undefined && verify(null, message, verifier, Buffer.from(signature, 'hex'));
}

/** As `signatureHolds`, on one of Node's own threads, which gets a copy of the message at once. */
export async function signatureHoldsAside(publicKey: string, message: Uint8Array, signature: string): Promise<boolean> {
  const verifier = verifierFor(publicKey, signature);
  return verifier !== undefined && promisify(verify)(null, message, verifier, Buffer.from(signature, 'hex'));
}

/** Undefined where the key or the form of the signature already rules it out. */
function verifierFor(publicKey: string, signature: string): KeyObject | undefined {
  if (!verifiers.has(publicKey) && (publicKey === EVERYONES_PUBLIC_KEY || isSoundKey(publicKey))) {
    const x = Buffer.from(publicKey, 'hex').toString('base64url');
    verifiers.set(publicKey, createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' }));
  }
  return /^[0-9a-f]{128}$/.test(signature) ? verifiers.get(publicKey) : undefined;
}
