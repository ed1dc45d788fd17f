import { byId } from '../../base/collections.js';
import { declaredBy } from '../../fixes/reconcile.js';
import { claimOf, describeUnproven, standingsOf } from '../../fixes/whole/proofs.js';
import { suspectPaths } from '../../git/checkout.js';
import type { GateContext } from '../context.js';
import type { Finding, Rule } from '../finding.js';
import { lackingFindings } from './ledger.js';

const PROOF_RECORDED: Rule = {
  id: 'proof-recorded',
  summary: 'A fix that lists tests has a record of its proof that verifies',
  help: 'Commit `.witness/proofs/` with the fix list, or prove the fix with `witness amend --prove`.',
};

/** It runs nothing. A fix that lacks its record on the base too is not held against the branch. */
export async function proofRecords({ workspace, found, base, list }: GateContext): Promise<Finding[]> {
  const { fixes } = declaredBy(list);
  const [now, had] = [byId(fixes), byId(base.declared.fixes)];
  const lacking = [...standingsOf(workspace, fixes)].filter(([, { records }]) => records.length === 0);
  const touched = lacking.length > 0 && found ? await suspectPaths(workspace.root, found.commit) : [];
  const problems = lacking.flatMap(([id, standing]) => {
    const [claim, old] = [now, had].map((side) => claimOf(side.get(id) ?? { id }));
    const isNew = claim !== old || touched.some((path) => path.startsWith(`.witness/proofs/${claim}`));
    return isNew ? { id, code: 'bad-proof', line: null, message: describeUnproven(id, standing) } : [];
  });
  return lackingFindings(problems, PROOF_RECORDED, 'without a proof');
}
