import { WitnessError } from '../../ledger/errors.js';
import { short } from '../base/wording.js';
import { declaredBy } from '../fixes/reconcile.js';
import { readList, readManifest } from '../fixes/records.js';
import { baseOfCheckout } from '../workspace/checkout.js';
import { isIndirect } from '../workspace/ci-event.js';
import { CommitTree } from '../workspace/tree.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { readBaseSide } from './base-side.js';
import { CHECKS } from './checks/index.js';
import type { GateContext } from './context.js';
import { byKind, type Finding, type Judgement } from './finding.js';
import { type GateResult, viewOf } from './result.js';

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

/** Fails on what this branch makes worse than its base, and on nothing else. It needs no key and no regen. */
export async function ci(options: GateOptions = {}): Promise<GateResult> {
  return (await runGate(options)).result;
}

export function runGate(options: GateOptions): Promise<{ result: GateResult; judgement: Judgement }> {
  return Workspace.use(options, async (workspace) => {
    const gate = await contextOf(workspace, options);
    let findings: Finding[] = [];
    for (const { run } of await checksFor(gate)) findings = findings.concat(await run(gate));

    const ok = findings.every(({ kind }) => kind.outcome !== 'failed');
    for (const { error, told } of gate.doubts) {
      if (ok) throw error;
      if (!told) workspace.note(error.message);
    }
    if (gate.found && gate.found.commit === (await workspace.repository?.head())) {
      workspace.note(
        `HEAD is part of ${gate.found.ref}, so only changes that are not committed were judged. \`witness verify\` checks every fix.`,
      );
    }
    const result = viewOf(gate, ok, findings);
    return {
      result,
      judgement: { outcome: ok ? 'passed' : 'failed', verdict: [tallyOf(result, findings, gate)], findings },
    };
  });
}

async function contextOf(workspace: Workspace, options: GateOptions): Promise<GateContext> {
  checkProving(workspace, options);
  const found = await baseOfCheckout(workspace, options.base);
  const [list, manifest] = [readList(workspace), readManifest(workspace)];
  workspace.requireRootOf(declaredBy(list, manifest).fixes.map(({ file }) => file));
  const base = await readBaseSide(workspace, found?.commit);
  const tip = found && found.tip !== found.commit ? await readBaseSide(workspace, found.tip) : base;
  const isListed = [base.list, base.manifest, tip.list, list, manifest].some(Boolean);
  // How tests are run is no more the branch's to choose than the tests are.
  if (options.prove && found) workspace.adopt({ ...workspace.config(), prove: tip.config.prove });
  const proving = options.prove
    ? {
        all: options.prove === 'all',
        isRequired: options.requireProof === true || workspace.config().prove.required,
        signal: options.signal,
      }
    : undefined;
  return {
    workspace,
    config: workspace.config(),
    found,
    baseTree: found && new CommitTree(workspace.requireRepository('a base'), found.commit),
    base,
    tip,
    list,
    manifest,
    isListed,
    scans: options.scan !== false,
    proving,
    review: options.strict ? 'failed' : 'notice',
    doubts: [],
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

/** With nothing to judge, a wrong path would pass for ever. */
async function checksFor(gate: GateContext): Promise<typeof CHECKS> {
  const { workspace, isListed } = gate;
  const checks: typeof CHECKS = [];
  for (const check of CHECKS) if (!check.when || (await check.when(gate))) checks.push(check);
  // A list in a folder below the root is what was meant, whatever the scan would say.
  if (isListed || (checks.some(({ when }) => when) && !workspace.overlookedRoot())) return checks;
  throw new WitnessError(
    'not-found',
    `nothing is registered: neither this branch nor its base has ${workspace.files().fixes.name}. ${workspace.overlookedRoot() ?? 'Check the path, run `witness init`, or leave out --no-scan.'}`,
  );
}

function tallyOf(
  { present, base, baseRef }: GateResult,
  findings: Finding[],
  { list, base: before, scans }: GateContext,
): string {
  const isKept = [...(list?.entries ?? []), ...before.reconciled.fixes].some(({ tracked }) => !tracked);
  const counts = byKind(findings).flatMap(([{ tally }, { length }]) => (tally ? `${length} ${tally}` : []));
  const tally = [scans && present === 0 && !isKept ? 'earlier work scanned' : `${present} present`, ...counts].join(
    ' · ',
  );
  if (base === null) return `${tally} with no earlier commit`;
  return `${tally} against ${baseRef}${baseRef?.startsWith(short(base)) ? '' : ` (${short(base)})`}`;
}
