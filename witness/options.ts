// Options that several commands share.

/** A word that must follow the command. */
export const operand = (describe: string) => ({ type: 'string', positional: true, required: true, describe }) as const;

export const root = {
  type: 'string',
  describe: 'The folder that paths start from (default: the top of the repository)',
} as const;
export const history = { type: 'string', describe: 'The history (default: verification-history.jsonl)' } as const;
export const manifest = {
  type: 'string',
  describe: 'The manifest (default: verification.md.json); without --history, no history is used',
} as const;
export const fixes = { type: 'string', describe: 'The fix list (default: witness-fixes.json)' } as const;
export const FILES = { fixes, manifest, history, root };

export const reason = { type: 'string', required: true, describe: 'Why; it is kept for reviewers' } as const;
export const key = {
  type: 'string',
  describe: 'A private key file (default: WITNESS_SIGNING_KEY, or your key that is trusted here)',
} as const;
export const publicKey = {
  type: 'string',
  describe: 'Accept only this signing key (default: WITNESS_PUBLIC_KEY)',
} as const;
export const dryRun = { type: 'boolean', describe: 'Write nothing' } as const;

export const since = { type: 'string', describe: "The baseline's name" } as const;
export const sinceRevision = { type: 'string', describe: 'Look only at the commits after this revision' } as const;
export const grep = { type: 'string', describe: 'A regular expression for the messages of fix commits' } as const;

/** What `ci` fails on, short of running tests. */
export const GATE = {
  strict: {
    type: 'boolean',
    describe: 'Fail on deliberate undos, rewritten fixes, amendments, retirements and unsuccessful workflows too',
  },
  scan: {
    type: 'boolean',
    describe: 'Look for earlier work that the change takes back (default; --no-scan leaves it out)',
  },
} as const;
export const patch = {
  type: 'boolean',
  describe: 'Print a patch for `git apply` that puts the lost work back',
} as const;
