import { counted, sample } from '../../base/wording.js';
import { entryOf } from '../../fixes/fix.js';
import type { Inspection } from '../../fixes/inspection.js';
import { declaredBy, describeUnexplained } from '../../fixes/reconcile.js';
import { resultOf } from '../../fixes/results.js';
import { patchProblems } from '../../fixes/whole/store.js';
import { describeDefinition } from '../../fixes/wording.js';
import { byText } from '../compared.js';
import { type GateContext, shared } from '../context.js';
import { type Finding, findings, type Rule } from '../finding.js';
import { FIX_PRESENT, inFile, inList, lostFix, rewrittenFindings, uncheckedFindings } from '../fix-findings.js';
import { lackingFindings } from './ledger.js';

const CHANGE_EXPLAINED: Rule = {
  id: 'change-explained',
  summary: 'A fix is dropped or changed only with a reason',
  help: 'Undo the edit, or give the reason with `witness amend` or `witness retire`.',
};

const FIX_AMENDED: Rule = {
  id: 'fix-amended',
  summary: "A change to a fix's definition needs review",
  help: 'Check that the new definition still shows that the bug is fixed.',
};

const FIX_RETIRED: Rule = {
  id: 'fix-retired',
  summary: 'The retirement of a fix needs review',
  help: 'Check that the bug cannot come back without the fix.',
};

const FIX_MOVED: Rule = {
  id: 'fix-moved',
  summary: 'A fix that has moved to another file needs review',
  help: 'Check that the new file is in use. `witness repin` records the move.',
};

const PATCH_INTACT: Rule = {
  id: 'patch-intact',
  summary: "A whole fix's patch is committed as it was written",
  help: 'Commit `.witness/patches/` with the fix list, or restore it from Git.',
};

/** Where tests were run, they decide. */
const compared = shared(async (gate) => {
  const text = await byText(gate);
  return gate.proving ? (await import('./proofs.js')).afterRuns(gate, text) : text;
});

const resultsOf = (inspections: Inspection[]) => inspections.map((inspection) => resultOf(inspection, undefined));

export async function lostFixes(gate: GateContext): Promise<Finding[]> {
  const fixes = await compared(gate);
  const unexplained = (key: 'dropped' | 'changed') =>
    findings(
      fixes[key].map(entryOf),
      ({ id }) => inList(id, describeUnexplained({ dropped: [], changed: [], [key]: [id] }).join()),
      { rule: CHANGE_EXPLAINED, outcome: 'failed', key, tally: 'changed without a reason' },
    );
  return findings(resultsOf(fixes.newlyRegressed), lostFix, {
    rule: FIX_PRESENT,
    outcome: 'failed',
    key: 'newlyRegressed',
    tally: 'newly regressed',
    advice: FIX_PRESENT.help,
  }).concat(unexplained('dropped'), unexplained('changed'));
}

export async function fixesForReview(gate: GateContext): Promise<Finding[]> {
  const { rewritten, amended, retired, moved } = await compared(gate);
  const forReview = <Key extends string>(rule: Rule, key: Key) => ({ rule, outcome: gate.review, key, tally: key });
  const amendment = ({ id, reason, from, to }: (typeof amended)[number]) => {
    const details = [...describeDefinition(from ?? {}, 'was: '), ...describeDefinition(to ?? {}, 'now: ')];
    return inList(id, `amended ${id}: ${reason}`, details);
  };
  return [
    ...rewrittenFindings(resultsOf(rewritten), gate.review),
    ...findings(amended, amendment, forReview(FIX_AMENDED, 'amended')),
    ...findings(retired, ({ id, reason }) => inList(id, `retired ${id}: ${reason}`), forReview(FIX_RETIRED, 'retired')),
    ...findings(resultsOf(moved), (fix) => inFile(fix, `moved from ${fix.file} to ${fix.movedTo}`), {
      ...forReview(FIX_MOVED, 'moved'),
      outcome: 'notice',
      advice: FIX_MOVED.help,
    }),
  ];
}

/** Once merged, a patch that is missing would leave its fix unchecked for everyone. */
export async function damagedPatches({ workspace, list }: GateContext): Promise<Finding[]> {
  const untracked = declaredBy(list).fixes.filter(({ tracked }) => !tracked);
  const problems = (await patchProblems(workspace, untracked)).map((problem) => ({ ...problem, line: null }));
  return lackingFindings(problems, PATCH_INTACT, 'without a patch');
}

/** Those that are not there and not held against the branch: the base had lost them, or they cannot be checked. */
export async function unjudgedFixes(gate: GateContext): Promise<Finding[]> {
  const { stillRegressed, unchecked, doubt } = await compared(gate);
  for (const { verdict } of unchecked)
    if (verdict.state === 'unreadable') gate.doubts.push({ error: verdict.error, told: true });
  if (doubt) gate.doubts.push({ error: doubt });
  const ids = stillRegressed.map(({ fix }) => fix.id);
  return findings(resultsOf(stillRegressed), (fix) => lostFix(fix, 'lost on the base already'), {
    rule: FIX_PRESENT,
    outcome: 'notice',
    key: 'stillRegressed',
    tally: 'lost before',
    brief: [{ title: `lost on the base already: ${sample(ids, 20)}` }],
  }).concat(uncheckedFindings(resultsOf(unchecked)));
}

/** The gate counts the fixes that it finds, and does not name them. */
export async function presentFixes(gate: GateContext): Promise<Finding[]> {
  const { present } = await compared(gate);
  const describe = (count: number) => inList('', 'Fixes that are present', [counted(count, 'fix', 'fixes')]);
  return findings(present > 0 ? [present] : [], describe, { rule: FIX_PRESENT, outcome: 'passed', key: 'present' });
}
