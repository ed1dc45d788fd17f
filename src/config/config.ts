import * as v from 'valibot';
import { isSoundKey, selfAttestedKey } from '../../ledger/keys.js';
import { JsonDocument } from '../base/json/document.js';
import { ProveSchema } from './prove.js';
import { SpecsSchema } from './specs.js';
import { Argv, about, Limit, listOf, Milliseconds, Patterns, RootPath, Text } from './values.js';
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
  name: about('Whose it is', Text),
  publicKey: about('64 hex digits', PublicKey),
  selfAttestedUpTo: about("On the first key: the history's heads when it was trusted", v.optional(EntryIds)),
  revoked: about("Why, and the ledgers' heads at that time", v.optional(v.object({ reason: Text, heads: EntryIds }))),
});

const CommandSchema = v.object({
  name: about('`flow red` runs the one named `test`', Text),
  argv: about('Such as `["npm", "test"]`', Argv),
  timeoutMs: about('How long it may take', v.optional(Milliseconds, 600_000)),
  required: about('If false, its failure is only a warning', v.optional(v.boolean(), true)),
  inputs: about('Patterns for the files that decide what it checks, which are protected', v.optional(Patterns, [])),
});

const Counting = v.picklist(['added', 'changed', 'net'], 'must be "added", "changed" or "net"');

const ScopeSchema = v.object({
  maxFiles: about('Files that are neither tests nor excluded', v.optional(Limit, 5)),
  maxLoc: about('Lines in those', v.optional(Limit, 250)),
  maxTestLoc: about('Lines in tests', v.optional(Limit, 500)),
  count: about('Which lines count', v.optional(Counting, 'added')),
  exclude: about("Patterns to leave out, besides lock files and witness's own", v.optional(Patterns, [])),
  tests: about('Patterns for tests, in place of the usual names', v.optional(Patterns)),
});

const CommitId = v.pipe(
  v.string(),
  v.trim(),
  v.toLowerCase(),
  v.regex(/^[0-9a-f]{7,64}$/, "must be a commit's id, of 7 digits or more"),
);

const NotWantedSchema = v.object({
  fix: about("The commit's id, in 7 digits or more", CommitId),
  in: about('The release line, or a glob', Text),
  reason: about('Shown beside the fix', Text),
});

const BackportsSchema = v.object({
  notWanted: about('Fixes that a release line should not get', listOf(NotWantedSchema)),
});

const RunnerSchema = v.object({
  requireReport: about('A run without a report is not verified', v.optional(v.boolean(), false)),
  requireProof: about('Work that no test proves does not succeed', v.optional(v.boolean(), true)),
  timeoutMs: about('How long the agent may take', v.optional(Milliseconds)),
});

export const ConfigSchema = v.object({
  $schema: v.optional(v.string()),
  fixes: about('The fix list. Patches stay in `.witness/patches/`', v.optional(RootPath, DEFAULT_PATHS.fixes)),
  manifest: about('The manifest', v.optional(RootPath, DEFAULT_PATHS.manifest)),
  history: about('The history', v.optional(RootPath, DEFAULT_PATHS.history)),
  keys: about('Whose signatures count. `witness key` writes these', v.optional(v.array(KeySchema), [])),
  requireTrustedKey: about('Self-attested evidence does not count, even old evidence', v.optional(v.boolean(), false)),
  commands: about('The checks of tasks and workflows. They run in order, from the root', listOf(CommandSchema)),
  backports: about('For `witness backports`', v.optional(BackportsSchema, {})),
  workflow: about('For `witness flow`', v.optional(WorkflowSchema, {})),
  protectedPaths: about('Patterns for files that a run must leave alone', v.optional(Patterns, [])),
  prove: about('How tests are run for a proof', v.optional(ProveSchema, {})),
  scope: about('The budget of a change', v.optional(ScopeSchema, {})),
  specs: about('How specs are read. Words add to the English ones', v.optional(SpecsSchema, {})),
  tasks: about('Patterns for the task lists that `ci` checks', v.optional(Patterns, [])),
  runner: about("For a task's agent", v.optional(RunnerSchema, {})),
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
