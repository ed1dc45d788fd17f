import * as noble from '@noble/ed25519';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sha256 } from '../../ledger/canonical.js';
import { checksumKey, isSoundKey, selfAttestedKey, signatureHolds, signingKey } from '../../ledger/keys.js';

const hex = (bytes) => Buffer.from(bytes).toString('hex');
const bytes = (text) => Buffer.from(text, 'hex');

// RFC 8032, section 7.1: tests 1 to 3.
test.each([
  [
    '9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60',
    'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a',
    '',
    'e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b',
  ],
  [
    '4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb',
    '3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c',
    '72',
    '92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00',
  ],
  [
    'c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7',
    'fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025',
    'af82',
    '6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a',
  ],
])('the seed %s gives the key and signature of RFC 8032', (seed, publicKey, message, signature) => {
  const key = signingKey(seed);
  expect([key.publicKey, key.sign(bytes(message))]).toEqual([publicKey, signature]);
  expect(signatureHolds(publicKey, bytes(message), signature)).toBe(true);
  expect(signatureHolds(publicKey, bytes(`${message}00`), signature)).toBe(false);
});

test("node:crypto agrees with noble's strict mode, on sound signatures and on any flipped bit", () => {
  const property = fc.property(fc.string(), fc.uint8Array(), fc.nat(96 * 8 - 1), (text, message, bit) => {
    const [byNoble, byNode] = [signingKey(sha256(text)), checksumKey(text)].map(
      (key) => key.publicKey + key.sign(message),
    );
    expect(byNoble).toBe(byNode);
    const sound = bytes(byNoble);
    const flipped = Buffer.from(sound);
    flipped[bit >> 3] ^= 1 << (bit & 7);
    for (const both of [sound, flipped]) {
      const [publicKey, signature] = [both.subarray(0, 32), both.subarray(32)];
      const strict = noble.verify(signature, message, publicKey, { zip215: false });
      expect([signatureHolds(hex(publicKey), message, hex(signature)), strict]).toEqual([
        both === sound,
        both === sound,
      ]);
    }
  });
  fc.assert(property, { numRuns: 40 });
});

test('nobody can sign with the neutral point, under which the equation holds for any message', () => {
  const neutral = `01${'00'.repeat(31)}`;
  expect(isSoundKey(neutral)).toBe(false);
  expect(signatureHolds(neutral, bytes('72'), neutral + '00'.repeat(32))).toBe(false);
});

test('a key shows nothing of its seed', () => {
  const seed = 'ab'.repeat(32);
  expect(JSON.stringify(signingKey(seed))).not.toContain(seed);
});

test('the self-attested key is that of its published seed', () => {
  const { publicKey, sign } = signingKey(sha256('git-witness/self-attested'));
  expect([selfAttestedKey().publicKey, selfAttestedKey().sign(bytes('72'))]).toEqual([publicKey, sign(bytes('72'))]);
});
