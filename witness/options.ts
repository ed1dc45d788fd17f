import type { Arguments } from './command.js';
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

export const id = operand("The fix's id");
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

export const pin = { type: 'boolean', describe: 'Fail where the whole fix is rewritten, too' } as const;

export const DEFINITION = {
  file: { type: 'string', describe: 'The file that holds the fix' },
  marker: { type: 'string', describe: 'A piece of the fixed code' },
  desc: { type: 'string', describe: 'What the fix does' },
  absent: { type: 'string', describe: 'Text that must not come back' },
  count: { type: 'count', describe: 'How often the marker must occur, at least' },
  comment: { type: 'boolean', describe: 'The marker may stand in a comment' },
  exact: { type: 'boolean', describe: 'Allow no change of layout' },
} as const;

export const since = { type: 'string', describe: "The baseline's name" } as const;
export const tasksFile = operand('The tasks file');
export const TASK = {
  file: tasksFile,
  id: operand("The task's id, or L and its line"),
  key,
  root,
} as const;
export const verify = {
  type: 'boolean',
  describe: 'Run the trusted commands; --no-verify leaves the task unverified',
} as const;

export const ruleId = operand("The rule's id");
export const RULE_RUN = {
  ids: { type: 'list', positional: true, describe: 'The rules (default: all)' },
  dangerouslyRunScripts: { type: 'boolean', describe: 'Run rules that are not blessed; they can do whatever you can' },
  publicKey: { type: 'string', describe: 'Also run the rules that this key has blessed (default: WITNESS_PUBLIC_KEY)' },
  key,
  root,
} as const;

export const FLOW = { key, root } as const;
export const flowId = operand("The workflow's id");
export const sinceRevision = { type: 'string', describe: 'Look only at the commits after this revision' } as const;
export const grep = { type: 'string', describe: 'A regular expression for the messages of fix commits' } as const;

/** What `ci` fails on, short of running tests. */
export const GATE = {
  strict: {
    type: 'boolean',
    describe: 'Fail on rewritten fixes, amendments, retirements and unsuccessful workflows too',
  },
  scan: { type: 'boolean', describe: 'Also fail where a commit silently undoes an earlier fix; needs no fix list' },
  scanIfUnlisted: { type: 'boolean', describe: 'As --scan, in a repository that has registered no fix' },
} as const;

export function scanOf({ scan, scanIfUnlisted }: Arguments<typeof GATE>): boolean | 'auto' | undefined {
  return scan ?? (scanIfUnlisted && 'auto');
}
