import * as v from 'valibot';
import { isSoundKey, selfAttestedKey } from '../../ledger/keys.js';
import { JsonDocument } from '../base/json/document.js';
import { ProveSchema } from './prove.js';
import { SpecsSchema } from './specs.js';
import { Argv, Limit, Milliseconds, Patterns, RootPath, Text } from './values.js';
import { WorkflowSchema } from './workflow.js';

export const CONFIG_FILE = 'witness.config.json';

export const DEFAULT_PATHS = {
  fixes: 'witness-fixes.json',
  manifest: 'verification.md.json',
  history: 'verification-history.jsonl',
};

/** The folder beside a fix list that has one file for each fix. Not `.d`, which C projects ignore. */
export function entriesFolderOf(list: string): string {
  return `${list.replace(/\.json$/, '')}.entries`;
}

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
  /** The history's heads when the first key was trusted. */
  selfAttestedUpTo: v.optional(EntryIds),
  /** `heads` are the history's when the key was revoked. */
  revoked: v.optional(v.object({ reason: Text, heads: EntryIds })),
});

const CommandSchema = v.object({
  name: Text,
  argv: Argv,
  timeoutMs: v.optional(Milliseconds, 600_000),
  required: v.optional(v.boolean(), true),
  inputs: v.optional(Patterns, []),
});

const ScopeSchema = v.object({
  maxFiles: v.optional(Limit, 5),
  maxLoc: v.optional(Limit, 250),
  maxTestLoc: v.optional(Limit, 500),
  count: v.optional(v.picklist(['added', 'changed', 'net'], 'must be "added", "changed" or "net"'), 'added'),
  exclude: v.optional(Patterns, []),
  tests: v.optional(Patterns),
});

const NotWantedSchema = v.object({
  fix: v.pipe(
    v.string(),
    v.trim(),
    v.toLowerCase(),
    v.regex(/^[0-9a-f]{7,64}$/, "must be a commit's id, of 7 digits or more"),
  ),
  in: Text,
  reason: Text,
});

export const ConfigSchema = v.object({
  $schema: v.optional(v.string()),
  fixes: v.optional(RootPath, DEFAULT_PATHS.fixes),
  manifest: v.optional(RootPath, DEFAULT_PATHS.manifest),
  history: v.optional(RootPath, DEFAULT_PATHS.history),
  keys: v.optional(v.array(KeySchema), []),
  requireTrustedKey: v.optional(v.boolean(), false),
  commands: v.optional(v.array(CommandSchema, 'must be a list, in [ ]'), []),
  backports: v.optional(
    v.object({ notWanted: v.optional(v.array(NotWantedSchema, 'must be a list, in [ ]'), []) }),
    {},
  ),
  workflow: v.optional(WorkflowSchema, {}),
  protectedPaths: v.optional(Patterns, []),
  prove: v.optional(ProveSchema, {}),
  scope: v.optional(ScopeSchema, {}),
  specs: v.optional(SpecsSchema, {}),
  tasks: v.optional(Patterns, []),
  runner: v.optional(
    v.object({
      requireReport: v.optional(v.boolean(), false),
      requireProof: v.optional(v.boolean(), true),
      timeoutMs: v.optional(Milliseconds),
    }),
    {},
  ),
});

export type TrustedKey = v.InferOutput<typeof KeySchema>;

export type TrustedCommand = v.InferOutput<typeof CommandSchema>;

export type ScopeLimits = Omit<v.InferOutput<typeof ScopeSchema>, 'exclude' | 'tests'>;

export interface Config extends Omit<v.InferOutput<typeof ConfigSchema>, keyof typeof DEFAULT_PATHS> {
  paths: typeof DEFAULT_PATHS;
}

export function parseConfig(document = new JsonDocument(CONFIG_FILE, Buffer.from('{}'))): Config {
  const { fixes, manifest, history, ...rest } = document.checkKeys(ConfigSchema);
  if (new Set([fixes, manifest, history, CONFIG_FILE]).size < 4) {
    throw document.error([], '"fixes", "manifest" and "history" must each name a file of their own');
  }
  const refuseTwins = <T extends { name: string }>(list: 'keys' | 'commands', items: T[], key: keyof T & string) => {
    const index = items.findIndex((item, at) => items.slice(0, at).some((other) => other[key] === item[key]));
    if (index >= 0) throw document.error([list, index, key], `an entry above has the same "${key}". Keep one of them.`);
  };
  refuseTwins('keys', rest.keys, 'name');
  refuseTwins('keys', rest.keys, 'publicKey');
  refuseTwins('commands', rest.commands, 'name');
  return { ...rest, paths: { fixes, manifest, history } };
}

export function configFromText(text: string | null): Config {
  return parseConfig(text === null ? undefined : new JsonDocument(CONFIG_FILE, Buffer.from(text)));
}
