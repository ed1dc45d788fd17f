import { WitnessError } from '../../../ledger/errors.js';
import { clipped, short } from '../../base/wording.js';
import { isProse } from '../../proof/base-tests.js';
import { changedFiles } from '../../proof/change.js';
import { partsOf } from '../../proof/parts.js';
import { proofOf } from '../../proof/prove.js';
import { isCosmetic, readMessages } from '../../scan/fix-commits.js';
import type { GateContext } from '../context.js';
import { type Finding, findings, type Outcome, type Rule } from '../finding.js';
import type { GateResult } from '../result.js';

const FIX_PROVEN: Rule = {
  id: 'fix-proven',
  summary: 'A fix commit has a test that fails without it',
  help: 'Put such a test into the same commit as the fix. `witness prove <commit>` shows what each test does.',
};

/** The branch's own commits that say that they fix something, and change more than tests and prose. */
export async function fixCommits({ workspace, found, proving, doubts }: GateContext): Promise<Finding[]> {
  const repository = workspace.requireRepository('a proof');
  const head = await repository.head();
  if (!found || !head) return [];
  const proofs: GateResult['fixCommits'] = [];
  for (const [oid, { isFix }] of await readMessages(repository, head, [found.commit, found.tip], undefined)) {
    const { subject, parents } = await repository.commit(oid);
    if (!isFix || parents.length !== 1 || isCosmetic(subject)) continue;
    const range = { from: parents[0], to: oid };
    const { fix } = partsOf(await changedFiles(workspace, range), workspace.config().prove);
    if (fix.every(({ path }) => isProse(path))) continue;
    const { verdict, why } = await proofOf(workspace, range, { signal: proving?.signal });
    proofs.push({ id: oid, subject, verdict, why });
    const message = `the fix ${short(oid)} could not be proven: ${why}. See: witness prove ${short(oid)}`;
    if (verdict === 'inconclusive') doubts.push({ error: new WitnessError('inconclusive', message), told: true });
  }
  const having = (verdicts: string[], outcome: Outcome, tally: string) =>
    findings(
      proofs.filter(({ verdict }) => verdicts.includes(verdict)),
      ({ id, subject, verdict, why }) => ({
        subject: id,
        title: `${short(id)}  ${clipped(subject)}`,
        details: [`${verdict.replace('-', ' ')}: ${why}`],
        place: { file: '.' },
      }),
      { rule: FIX_PROVEN, outcome, key: 'fixCommits', tally, ...(outcome === 'failed' && { advice: FIX_PROVEN.help }) },
    );
  return [
    ...having(['not-proven', 'no-test'], 'failed', 'not proven'),
    ...having(['inconclusive'], 'not-run', 'inconclusive'),
    ...having(['proven'], 'passed', 'newly proven'),
  ];
}
