// The flat keys of `ci --json`, as a view of the findings.

import { byCodeUnits } from '../../ledger/canonical.js';
import { groupBy } from '../base/collections.js';
import type { Noted } from '../base/options.js';
import { fileNameFor } from '../base/wording.js';
import type { RuleFinding } from '../checks/rules/executor.js';
import type { Explained, FixDefinition, ProvingTest } from '../fixes/fix.js';
import type { FixResult } from '../fixes/results.js';
import type { ProofVerdict } from '../proof/decision.js';
import type { LostFix } from '../scan/lost-fix.js';
import type { GateContext } from './context.js';

export interface TestRun extends ProvingTest {
  /** `lost-before` is a test that on the base is gone, is skipped, or passes without the fix. */
  outcome: 'passed' | 'failed' | 'not-run' | 'failed-before' | 'lost-before';
  why?: string;
}

export interface ProofRun {
  id: string;
  /** The worst of its tests'. */
  outcome: TestRun['outcome'];
  tests: TestRun[];
}

export interface GateResult extends Noted {
  ok: boolean;
  /** The commit that the working tree was compared with; null on the first push of the default branch. */
  base: string | null;
  /** What the base was called. */
  baseRef: string | null;
  /** How many fixes were found to be there. */
  present: number;
  /** Those of them that were followed to another file. */
  moved: FixResult[];
  newlyRegressed: FixResult[];
  stillRegressed: FixResult[];
  /** The whole fixes of which this branch rewrites or deletes a hunk. */
  rewritten: FixResult[];
  /** How many earlier fixes the changed files have had, and the earlier commits that this branch takes back. */
  scanned: number;
  undone: LostFix[];
  /** With `prove`: the fixes whose tests were run, what the branch has done to those tests, and its own fix commits. */
  proofs: ProofRun[];
  testChanges: (ProvingTest & { id: string; change: 'edited' | 'gone' | 'skipped' | 'weakened' })[];
  fixCommits: { id: string; subject: string; verdict: ProofVerdict; why: string }[];
  unchecked: FixResult[];
  /** The base's definitions of what this branch drops or changes without a reason. */
  dropped: FixDefinition[];
  changed: FixDefinition[];
  amended: (Explained & { from: FixDefinition | null; to: FixDefinition | null })[];
  retired: Explained[];
  /** `id` is the entry at fault, or the manifest's name. `code` is 'gone', or one of `history audit` or of `verify`. */
  ledgerProblems: { id: string; code: string; line: number | null; message: string }[];
  disowned: Explained[];
  /** `id` is the key's name. */
  keyChanges: { id: string; change: 'added' | 'removed' | 'revoked' | 'changed'; publicKey: string }[];
  /** Those that the base does not have. */
  ruleFindings: RuleFinding[];
  rulesRun: { id: string }[];
  rulesNotRun: { id: string; why: string }[];
  ruleChanges: { id: string; change: 'added' | 'changed' | 'removed' }[];
  /** They fail the gate. */
  workflowProblems: { id: string; message: string }[];
  /** Those that the branch has closed, for the reviewer. */
  workflows: { id: string; outcome: string; override_used: boolean; phases_skipped: string[] }[];
  /** They fail the gate. `id` is a task's, or the file's path. */
  taskProblems: { id: string; code: string; file: string; line: number | null; message: string }[];
  /** For the reviewer. */
  taskNotices: GateResult['taskProblems'];
}

type Key = keyof GateResult;
/** One finding has all that one commit takes back. */
type ValueUnder<K extends Key> = K extends 'undone' ? LostFix[] : GateResult[K] extends (infer V)[] ? V : GateResult[K];

/** The keys under which a value of this type may stand. */
export type KeyFor<V> = { [K in Key]: V extends ValueUnder<K> ? K : never }[Key];

/** What the view reads of a finding. */
type Keyed = { kind: { key?: string }; value?: unknown };

export function viewOf({ workspace, found }: GateContext, ok: boolean, findings: Keyed[]): GateResult {
  const byKey = groupBy(findings, ({ kind }) => kind.key);
  const under = <K extends Key>(key: K) => (byKey.get(key) ?? []).map(({ value }) => value as ValueUnder<K>);
  const lists = <K extends Key>(...keys: K[]) =>
    Object.fromEntries(keys.map((key) => [key, under(key)])) as { [One in K]: ValueUnder<One>[] };
  // A rule that has found something has run too, though it has not passed.
  const rulesRun = new Set([...under('rulesRun'), ...under('ruleFindings')].map(({ id }) => id));
  return {
    ok,
    base: found?.commit ?? null,
    baseRef: found?.ref ?? null,
    present: under('present')[0] ?? 0,
    ...lists('moved', 'newlyRegressed', 'stillRegressed', 'rewritten'),
    scanned: under('scanned')[0] ?? 0,
    undone: under('undone').flat(),
    ...lists('proofs', 'testChanges', 'fixCommits'),
    ...lists('dropped', 'changed', 'amended', 'retired', 'unchecked'),
    ...lists('ledgerProblems', 'disowned', 'keyChanges', 'ruleFindings'),
    rulesRun: [...rulesRun].sort(byCodeUnits).map((id) => ({ id })),
    ...lists('rulesNotRun', 'ruleChanges', 'workflowProblems'),
    // In the order of their ledgers, however they have ended.
    workflows: under('workflows').sort((a, b) => byCodeUnits(fileNameFor(a.id), fileNameFor(b.id))),
    ...lists('taskProblems', 'taskNotices'),
    notes: workspace.notes,
  };
}
