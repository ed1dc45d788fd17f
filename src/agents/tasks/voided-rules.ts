// A rule that is not blessed does not run, so to edit a blessed one would be a way past it. During a run rules are
// protected. This is for what has happened to them before.
import { WitnessError } from '../../../ledger/errors.js';
import { shellWord } from '../../base/wording.js';
import type { Baseline } from '../../changes/baseline.js';
import { isVoided } from '../../checks/rules/blessings.js';
import { RULES, ruleIds } from '../../checks/rules/rule.js';
import type { Workspace } from '../../workspace/workspace.js';

export function refuseVoidedRules(workspace: Workspace, { dirty }: Baseline): void {
  const ids = ruleIds(workspace);
  const edited = ids.find((id) => isVoided(workspace, id));
  if (edited !== undefined)
    throw new WitnessError(
      'refused',
      `the rule ${edited} was edited since it was blessed, so it would not check this task. Undo the edit, or have a person read it and run: witness rule bless ${shellWord(edited)}`,
    );
  // Once a deletion is committed it is the project's decision, and `ci` shows it.
  const deleted = [...dirty.keys()]
    .flatMap((path) => (path.startsWith(`${RULES}/`) && path.endsWith('/rule.json') ? (path.split('/')[2] ?? []) : []))
    .find((id) => !ids.includes(id) && isVoided(workspace, id));
  if (deleted !== undefined)
    throw new WitnessError(
      'refused',
      `the blessed rule ${deleted} was deleted, so it would not check this task. Put ${RULES}/${deleted} back, or commit its deletion.`,
    );
}
