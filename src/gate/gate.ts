import { WitnessError } from '../../ledger/errors.js';
import { short } from '../base/wording.js';
import { Workspace } from '../workspace/workspace.js';
import { CHECKS } from './checks/index.js';
import { contextOf, type GateContext, type GateOptions } from './context.js';
import { byKind, type Finding, type Judgement } from './finding.js';
import { type GateResult, viewOf } from './result.js';

export type { GateOptions };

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
    const verdict = [tallyOf(gate, result, findings)];
    return { result, judgement: { outcome: ok ? 'passed' : 'failed', verdict, findings } };
  });
}

/** With nothing to judge, a wrong path would pass for ever. */
async function checksFor(gate: GateContext): Promise<typeof CHECKS> {
  const { workspace, base, tip, list, manifest } = gate;
  const isListed = [base.list, base.manifest, tip.list, list, manifest].some(Boolean);
  const checks: typeof CHECKS = [];
  for (const check of CHECKS) if (!check.when || (await check.when(gate))) checks.push(check);
  // A list in a folder below the root is what was meant, whatever the scan would say.
  if (isListed || (checks.some(({ when }) => when) && !workspace.overlookedRoot())) return checks;
  throw new WitnessError(
    'not-found',
    `nothing is registered: neither this branch nor its base has ${workspace.files().fixes.name}. ${workspace.overlookedRoot() ?? 'Check the path, run `witness init`, or leave out --no-scan.'}`,
  );
}

function tallyOf(gate: GateContext, { present, base, baseRef }: GateResult, findings: Finding[]): string {
  const isKept = [...(gate.list?.entries ?? []), ...gate.base.reconciled.fixes].some(({ tracked }) => !tracked);
  const counts = byKind(findings).flatMap(([{ tally }, { length }]) => (tally ? `${length} ${tally}` : []));
  const checked = gate.scans && present === 0 && !isKept ? 'earlier work scanned' : `${present} present`;
  const tally = [checked, ...counts].join(' · ');
  if (base === null) return `${tally} with no earlier commit`;
  return `${tally} against ${baseRef}${baseRef?.startsWith(short(base)) ? '' : ` (${short(base)})`}`;
}
