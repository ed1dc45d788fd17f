import { counted, sample } from '../../src/base/wording.js';
import { EVIDENCE_WORDS } from '../../src/fixes/evidence.js';
import { type FixResult, isRewrittenResult } from '../../src/fixes/results.js';
import type { VerifyResult } from '../../src/fixes/verify.js';
import { type Description, type Finding, findings, type Judgement, type Rule } from '../../src/gate/finding.js';
import {
  FIX_PRESENT,
  inFile,
  inList,
  lostFix,
  rewrittenFindings,
  uncheckedFindings,
} from '../../src/gate/fix-findings.js';

const NOT_CHECKED = {
  'not-built': 'generated files are not built. Build first, or pass --source-only.',
  'nothing-registered': 'nothing is registered. Start with `witness regen --track` or `witness add`.',
  'no-source-entries': 'every fix is in a generated file. Build, and leave out --source-only.',
  'definition-lost': 'the history has fixes that the list has dropped or changed.',
};

const MANIFEST_VERIFIES: Rule = {
  id: 'manifest-verifies',
  summary: 'The manifest is whole, the newest, and signed by a key that counts',
  help: 'Restore the manifest and the history from Git, or run `witness regen` with a trusted key.',
};

const FIX_AS_SIGNED: Rule = {
  id: 'fix-as-signed',
  summary: "A fix's file is as it was signed",
  help: 'Run `witness regen`, after `witness repin` if the fix has moved.',
};

export function judgementOf(result: VerifyResult, { strict = false, withPasses = true }): Judgement {
  const { status } = result;
  const findings = [...findingsOf(result, strict), ...(withPasses ? passesOf(result, strict) : [])];
  if (status === 'passed' || status === 'failed')
    return { outcome: status, verdict: [...evidenceLine(result), tallyOf(result)], findings };
  const tally = result.results.length > 0 ? [tallyOf(result)] : [];
  return { outcome: 'not-run', verdict: [...tally, `not verified: ${NOT_CHECKED[status]}`], findings };
}

function inManifest({ code, message }: { code: string; message: string }): Description {
  return { subject: code, title: message, place: { own: 'manifest' } };
}

function findingsOf({ results, summary, problems }: VerifyResult, strict: boolean): Finding[] {
  const having = (...statuses: FixResult['status'][]) => results.filter((result) => statuses.includes(result.status));
  const drift = having('drift');
  const rewritten = drift.filter((fix) => isRewrittenResult(fix) && !fix.tracked);
  // The next `regen --track` follows a tracked fix, and needs nobody for that.
  const isWorthALine = (fix: FixResult) => (fix.tracked ? isRewrittenResult(fix) : fix.reason !== 'content');
  const drifted = drift.filter((fix) => !rewritten.includes(fix) && (strict || isWorthALine(fix)));
  const leftOut = summary.skippedGenerated - results.filter(({ reason }) => reason === 'not-built').length;
  const generated = (count: number) =>
    inList('', 'Fixes in generated files', [`not checked: --source-only leaves out ${counted(count, 'fix', 'fixes')}`]);
  return [
    ...findings(problems, inManifest, { rule: MANIFEST_VERIFIES, outcome: 'failed' }),
    ...findings(having('regressed', 'missing'), lostFix, { rule: FIX_PRESENT, outcome: 'failed' }),
    ...findings(drifted, (fix) => inFile(fix, driftOf(fix)), {
      rule: FIX_AS_SIGNED,
      outcome: strict ? 'failed' : 'notice',
    }),
    ...rewrittenFindings(rewritten, strict ? 'failed' : 'notice'),
    ...uncheckedFindings(having('unchecked')),
    // The terminal leaves these to the verdict, since the user has asked for it.
    ...findings(leftOut > 0 ? [leftOut] : [], generated, { rule: FIX_PRESENT, outcome: 'not-run', brief: [] }),
  ];
}

function passesOf({ results, problems, signature }: VerifyResult, strict: boolean): Finding[] {
  const seal = signature && problems.length === 0 ? [{ code: 'signature', message: sealOf(signature) }] : [];
  const present = results.filter((result) => (strict ? result.status === 'pass' : result.markerPresent));
  return [
    ...findings(seal, inManifest, { rule: MANIFEST_VERIFIES, outcome: 'passed' }),
    ...findings(present, (fix) => inFile(fix, fix.evidence ? `present (${EVIDENCE_WORDS[fix.evidence]})` : 'present'), {
      rule: FIX_PRESENT,
      outcome: 'passed',
    }),
  ];
}

function driftOf({ reason, file, movedTo }: FixResult): string {
  if (reason === 'rewritten')
    return `rewritten or undone on purpose in ${file}; \`witness regen --track\` records that`;
  if (reason === 'moved') return `moved from ${file} to ${movedTo}; \`witness repin\` records that`;
  return reason === 'layout' ? `laid out anew in ${file}` : `${file} has changed since it was signed`;
}

/** Where every fix has a marker, there is nothing to tell apart. */
function evidenceLine({ results }: VerifyResult): string[] {
  if (!results.some(({ evidence }) => evidence)) return [];
  const kinds = Object.entries(EVIDENCE_WORDS).flatMap(([kind, words]) => {
    const ids = results.filter(({ evidence = 'marker' }) => evidence === kind).map(({ id }) => id);
    return ids.length > 0 ? `${words}: ${sample(ids)}` : [];
  });
  return [`guarded by ${kinds.join(' · ')}`];
}

function tallyOf({ results, summary, problems, signature }: VerifyResult): string {
  const unsigned = signature ? results.filter((result) => !result.signed).length : 0;
  const notChecked =
    summary.skippedGenerated +
    results.filter(({ status, reason }) => status === 'unchecked' && reason !== 'not-built').length;
  const counts = [
    `${summary.pass} pass`,
    ...(['drift', 'regressed', 'missing'] as const)
      .filter((name) => summary[name] > 0)
      .map((name) => `${summary[name]} ${name}`),
    ...(notChecked > 0 ? [`${notChecked} not checked`] : []),
    ...(unsigned > 0 ? [`${unsigned} not signed yet`] : []),
  ];
  return `${counts.join(' · ')} (${problems.length === 0 ? sealOf(signature) : 'the manifest does not verify'})`;
}

function sealOf(signature: VerifyResult['signature']): string {
  if (!signature) return 'no manifest: checked from the fix list alone';
  if (signature.authenticity === 'self-attested') return 'self-attested: a checksum, which anyone can make';
  return `signed by ${signature.publicKey.slice(0, 16)}`;
}
