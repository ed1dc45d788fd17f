import type { WitnessError } from '../../ledger/errors.js';
import type { Config } from '../config/config.js';
import type { FixList } from '../fixes/list.js';
import type { Manifest } from '../fixes/manifest.js';
import type { Base } from '../workspace/base.js';
import type { CommitTree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import type { BaseSide } from './base-side.js';

/** What every check is given. */
export interface GateContext {
  workspace: Workspace;
  /** This branch's. The workspace's own is the base's once a check has adopted that. */
  config: Config;
  /** Undefined on the first push of the default branch. */
  found: Base | undefined;
  /** The files of the merge base. */
  baseTree: CommitTree | undefined;
  /** Our files at the merge base, at the base's tip, and on this branch. */
  base: BaseSide;
  tip: BaseSide;
  list: FixList | undefined;
  manifest: Manifest | undefined;
  /** Whether this branch or its base has a fix list or a manifest. */
  isListed: boolean;
  /** Whether to look for earlier work that the branch takes back. */
  scans: boolean;
  /** Set only where the project's tests may be run. */
  proving: { all: boolean; isRequired: boolean; signal: AbortSignal | undefined } | undefined;
  /** The outcome of what a person must review, which `--strict` makes a failure. */
  review: 'failed' | 'notice';
  /** Why the gate cannot pass. A failure outranks them: each is then a note, unless a finding has `told` it. */
  doubts: { error: WitnessError; told?: true }[];
}

/** For work that several checks read: the first of them does it. */
export function shared<T>(compute: (gate: GateContext) => Promise<T>): (gate: GateContext) => Promise<T> {
  const results = new WeakMap<GateContext, Promise<T>>();
  return (gate) => {
    const result = results.get(gate) ?? compute(gate);
    results.set(gate, result);
    return result;
  };
}
