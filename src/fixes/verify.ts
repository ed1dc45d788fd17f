import { byId } from '../base/collections.js';
import type { Noted } from '../base/options.js';
import { type PinOption, policyOf } from '../signing/trust.js';
import type { Tree } from '../workspace/tree.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { evidenceOf, provenAmong } from './evidence.js';
import { generatedAmong, trackedWhenSigned } from './generated.js';
import { inspect, placeLosses, throwIfUnreadable } from './inspect.js';
import type { Inspection, InspectOptions } from './inspection.js';
import type { SignatureReport } from './manifest.js';
import { describeUnexplained } from './reconcile.js';
import { type Records, readRecords } from './records.js';
import { type FixResult, type FixStatus, resultOf, resultWithoutDefinition } from './results.js';
import { checkSeal, type SealProblem } from './seal.js';
import { patchProblems } from './whole/store.js';

export interface VerifyOptions extends WorkspaceOptions, PinOption {
  /** Fail on drift too. */
  strict?: boolean;
  /** Leave out the fixes in generated files. */
  sourceOnly?: boolean;
  /** Check today's fixes against this revision's files. */
  at?: string;
}

export interface VerifyResult extends Noted {
  ok: boolean;
  /** Besides 'passed' and 'failed', each says why the claim could not be checked. */
  status: 'passed' | 'failed' | 'not-built' | 'nothing-registered' | 'no-source-entries' | 'definition-lost';
  /** The name that ruflo's toolkit has for a `status` that could not be checked. */
  precondition?: 'dist-not-built' | 'no-source-entries';
  scope: 'full' | 'source-only';
  /** Null where there is no manifest. */
  signature: SignatureReport | null;
  /** What is wrong with the manifest. */
  problems: SealProblem[];
  /** `skippedGenerated` counts the fixes in generated files that were left out or are not built. */
  summary: { pass: number; drift: number; regressed: number; missing: number; skippedGenerated: number };
  results: FixResult[];
  /** Ids that the list has dropped or changed without a reason. Their earlier definitions were checked. */
  dropped: string[];
  changed: string[];
}

/** Checks the manifest's signature, and that each fix is still in its file. */
export function verify(options: VerifyOptions = {}): Promise<VerifyResult> {
  return Workspace.use(options, async (workspace) => {
    const files = workspace.files();
    workspace.requireIfExplicit(files.fixes, files.manifest, files.history);
    const policy = policyOf(workspace, options);
    const records = await readRecords(workspace, policy, 'read');
    const { signature, problems } = checkSeal(records.manifest, records.history, policy);
    const signer = policy.keys.find(({ publicKey }) => publicKey === signature?.publicKey);
    if (signer?.revoked && problems.length === 0)
      workspace.note(
        `The key ${signer.name} has been revoked since it signed ${files.manifest.name}. Run \`witness regen\` with a trusted key.`,
      );
    for (const { code, message } of await patchProblems(workspace, records.declared.fixes))
      problems.push({ code, message });
    const proofs = await provenAmong(workspace, records.reconciled.fixes);
    for (const message of proofs.problems) problems.push({ code: 'bad-proof', message });
    const tree = await workspace.treeAt(options.at);
    const relyOnSigned = problems.length === 0;
    const { inspections, leftOut } = await judge(workspace, tree, records, { ...options, relyOnSigned });
    await placeLosses(workspace, tree, inspections);

    const { dropped, changed, undefinedIds } = records.reconciled;
    const signed = byId(records.manifest?.fixes ?? []);
    const results = inspections
      .map((inspection): FixResult => {
        const result = resultOf(inspection, signed.get(inspection.fix.id));
        const evidence = evidenceOf(inspection.fix, proofs.proven.has(result.id));
        return evidence ? { ...result, evidence } : result;
      })
      .concat(undefinedIds.map(resultWithoutDefinition));
    const count = (status: FixStatus) => results.filter((result) => result.status === status).length;
    const unbuilt = inspections.filter(({ verdict }) => verdict.state === 'unbuilt').length;
    const summary = {
      pass: count('pass'),
      drift: count('drift'),
      regressed: count('regressed'),
      missing: count('missing'),
      skippedGenerated: leftOut + unbuilt,
    };

    let status: VerifyResult['status'] = 'passed';
    if (problems.length + summary.regressed + summary.missing + (options.strict ? summary.drift : 0) > 0)
      status = 'failed';
    else if (unbuilt > 0) status = 'not-built';
    else if (undefinedIds.length > 0) status = 'definition-lost';
    else if (results.length === 0) status = leftOut > 0 ? 'no-source-entries' : 'nothing-registered';
    if (status !== 'failed') throwIfUnreadable(inspections, summary.pass + summary.drift);

    noteOddities(workspace, records);
    for (const { verdict } of inspections) if (verdict.state === 'unreadable') workspace.note(verdict.error.message);
    return {
      ok: status === 'passed',
      status,
      ...(status === 'not-built' && { precondition: 'dist-not-built' }),
      ...(status === 'no-source-entries' && { precondition: status }),
      scope: options.sourceOnly ? 'source-only' : 'full',
      signature,
      problems,
      summary,
      results,
      dropped,
      changed,
      notes: workspace.notes,
    };
  });
}

/** The fixes in force against a tree. Once any generated file is built, the build has run, and the rest are missing. */
export async function judge(
  workspace: Workspace,
  tree: Tree,
  records: Records,
  { sourceOnly, relyOnSigned }: { sourceOnly?: boolean } & Pick<InspectOptions, 'relyOnSigned'> = {},
): Promise<{ inspections: Inspection[]; leftOut: number }> {
  const { fixes } = records.reconciled;
  const wasTracked = trackedWhenSigned(workspace, records.lastSigned);
  const generated = (paths: string[]) => generatedAmong(workspace, tree, paths, wasTracked);
  const skipped = sourceOnly ? await generated(fixes.map((fix) => fix.file)) : undefined;
  const wanted = skipped ? fixes.filter((fix) => !skipped.has(fix.file)) : fixes;
  const inspections = await inspect(workspace, tree, wanted, records.lastSigned, { wasTracked, relyOnSigned });

  const unbuilt = inspections.filter(({ verdict }) => verdict.state === 'unbuilt');
  const existing = inspections.filter(
    ({ fix, verdict, movedTo }) => 'hash' in verdict && movedTo === undefined && fix.patch === undefined,
  );
  if (unbuilt.length > 0 && (await generated(existing.map(({ fix }) => fix.file))).size > 0) {
    for (const inspection of unbuilt)
      Object.assign(inspection, { verdict: { state: 'missing' }, loss: { kind: 'generated' } });
  }
  return { inspections, leftOut: fixes.length - inspections.length };
}

function noteOddities(workspace: Workspace, { list, manifest, history, reconciled }: Records): void {
  const files = workspace.files();
  if (!list && reconciled.dropped.length > 0)
    workspace.note(`${files.fixes.name} does not exist, so the signed definitions were checked.`);
  else for (const text of describeUnexplained(reconciled)) workspace.note(text);
  if (!manifest && history?.latest().length)
    workspace.note(`${files.manifest.name} is gone, so no signature was checked. Restore it from Git.`);
  if (manifest?.version === 2 && history && !history.ledger.file.exists) {
    workspace.note(`${files.history?.name} does not exist, so nothing shows that this manifest is the newest.`);
  }
}
