import { WitnessError } from '../../ledger/errors.js';
import { declaredBy } from '../fixes/reconcile.js';
import { readList, readManifest } from '../fixes/records.js';
import { baseOfCheckout } from '../workspace/checkout.js';
import { isIndirect } from '../workspace/ci-event.js';
import { CommitTree } from '../workspace/tree.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import { readBaseSide } from './base-side.js';

export interface GateOptions extends WorkspaceOptions {
  /** By default what the CI service is running for, or else origin's default branch. */
  base?: string;
  /** Fail on amendments, retirements and workflows that did not succeed, too. */
  strict?: boolean;
  /** False leaves out the scan for earlier work that the branch takes back. */
  scan?: boolean;
  /** Run the tests that prove each fix which the change may affect. With 'all', those of every fix. */
  prove?: boolean | 'all';
  /** With `prove`: fail unless the branch's own fix commits are proven. */
  requireProof?: boolean;
  /** Ends the tests that are running. */
  signal?: AbortSignal;
}

/** What every check is given. */
export type GateContext = Awaited<ReturnType<typeof contextOf>>;

export async function contextOf(workspace: Workspace, options: GateOptions) {
  checkProving(workspace, options);
  const { prove, requireProof, signal } = options;
  const found = await baseOfCheckout(workspace, options.base);
  const [list, manifest] = [readList(workspace), readManifest(workspace)];
  workspace.requireRootOf(declaredBy(list, manifest).fixes.map(({ file }) => file));
  const base = await readBaseSide(workspace, found?.commit);
  const tip = found && found.tip !== found.commit ? await readBaseSide(workspace, found.tip) : base;
  // How tests are run is no more the branch's to choose than the tests are.
  if (prove && found) workspace.adopt({ ...workspace.config(), prove: tip.config.prove });
  const isRequired = requireProof === true || workspace.config().prove.required;
  return {
    workspace,
    /** This branch's. The workspace's own is the base's once a check has adopted that. */
    config: workspace.config(),
    /** Undefined on the first push of the default branch. */
    found,
    /** The files of the merge base. */
    baseTree: found && new CommitTree(workspace.requireRepository('a base'), found.commit),
    /** Our files at the merge base, at the base's tip, and on this branch. */
    base,
    tip,
    list,
    manifest,
    /** Whether to look for earlier work that the branch takes back. */
    scans: options.scan !== false,
    /** Set only where the project's tests may be run. */
    proving: prove ? { all: prove === 'all', isRequired, signal } : undefined,
    /** The outcome of what a person must review, which `--strict` makes a failure. */
    review: options.strict ? ('failed' as const) : ('notice' as const),
    /** Why the gate cannot pass. A failure outranks them: each is then a note, unless a finding has `told` it. */
    doubts: [] as { error: WitnessError; told?: true }[],
  };
}

function checkProving(workspace: Workspace, { prove, requireProof }: GateOptions): void {
  if (requireProof && !prove) throw new WitnessError('usage', '--require-proof runs tests, and so needs --prove');
  const event = workspace.env.GITHUB_EVENT_NAME;
  if (!prove || !isIndirect(event)) return;
  const danger = `--prove runs the branch's code, and under ${event} a fork's code would get this repository's secrets and token. Run this job on pull_request.`;
  if (event === 'pull_request_target') throw new WitnessError('usage', danger);
  workspace.note(danger);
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
