import * as v from 'valibot';
import { isSoundKey, selfAttestedKey } from '../../ledger/keys.js';
import type { JsonDocument } from '../json/document.js';
import { normalizePath } from '../workspace/paths.js';

export const CONFIG_FILE = 'witness.config.json';

export const DEFAULT_PATHS = {
  fixes: 'witness-fixes.json',
  manifest: 'verification.md.json',
  history: 'verification-history.jsonl',
};

export const Text = v.pipe(v.string(), v.regex(/\S/, 'must not be empty'));

export const RootPath = v.pipe(
  Text,
  v.transform((typed) => normalizePath(typed)),
  v.string('leaves the repository. Give a path from its root.'),
);

export const Count = v.pipe(v.number(), v.safeInteger('must be a whole number'), v.minValue(1, 'must be at least 1'));

const EntryIds = v.array(v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/, 'must list entry ids')));

export const PublicKey = v.pipe(
  v.string(),
  v.regex(/^\s*[0-9a-fA-F]{64}\s*$/, 'must be 64 hex digits'),
  v.transform((typed) => typed.trim().toLowerCase()),
  v.check(isSoundKey, 'is not a usable Ed25519 public key: it is of small order, or not on the curve'),
  v.check((key) => key !== selfAttestedKey().publicKey, 'is the self-attested key, with which anyone can sign'),
);

const KeySchema = v.object({
  name: Text,
  publicKey: PublicKey,
  selfAttestedUpTo: v.optional(EntryIds),
  revoked: v.optional(v.object({ reason: Text, heads: EntryIds })),
});

export const ConfigSchema = v.object({
  $schema: v.optional(v.string()),
  fixes: v.optional(RootPath, DEFAULT_PATHS.fixes),
  manifest: v.optional(RootPath, DEFAULT_PATHS.manifest),
  history: v.optional(RootPath, DEFAULT_PATHS.history),
  keys: v.optional(v.array(KeySchema), []),
});

export interface TrustedKey {
  name: string;
  publicKey: string;
  /** The history's heads when the first key was trusted. */
  selfAttestedUpTo?: string[];
  /** `heads` are the history's when the key was revoked. */
  revoked?: { reason: string; heads: string[] };
}

export interface Config {
  paths: typeof DEFAULT_PATHS;
  keys: TrustedKey[];
}

export function parseConfig(document: JsonDocument | undefined): Config {
  if (!document) return { paths: DEFAULT_PATHS, keys: [] };
  const { fixes, manifest, history, keys } = document.checkKeys(ConfigSchema);
  if (new Set([fixes, manifest, history, CONFIG_FILE]).size < 4) {
    throw document.error([], '"fixes", "manifest" and "history" must each name a file of their own');
  }
  for (const [index, key] of keys.entries()) {
    const twin = keys.slice(0, index).find((other) => other.name === key.name || other.publicKey === key.publicKey);
    if (twin)
      throw document.error(
        ['keys', index],
        `this key has the name or the value of "${twin.name}" above. Keep one of them.`,
      );
  }
  return { paths: { fixes, manifest, history }, keys };
}
