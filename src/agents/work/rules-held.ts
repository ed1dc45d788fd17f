// Whether the work brings a new finding of a rule.
import { failed, type Outcome, unless } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import { localPermit } from '../../checks/rules/blessings.js';
import { findingsOf, type RuleFinding, runCheck } from '../../checks/rules/executor.js';
import { newSince } from '../../checks/rules/new-findings.js';
import { ruleIds } from '../../checks/rules/rule.js';
import { candidatesIn, runnableRule } from '../../checks/rules/run.js';
import type { States } from '../../proof/states.js';
import type { KeyOption } from '../../signing/private-keys.js';

/** What a rule found before the run is not the run's. Undefined where there is no rule. */
export async function rulesHeld(
  states: States,
  renames: Map<string, string>,
  options: KeyOption,
): Promise<Outcome | undefined> {
  const { workspace, supervision, changed } = states;
  const ids = ruleIds(workspace);
  if (ids.length === 0) return undefined;
  const permit = localPermit(workspace, options);
  const paths = [...new Set([...(await candidatesIn(workspace)), ...changed.map(({ path }) => path)])];
  const copy = async () => {
    const scratch = await states.scratch();
    await scratch.reset(states.before);
    return { root: scratch.root, paths };
  };
  const fresh: RuleFinding[] = [];
  const unrun: string[] = [];
  for (const id of ids) {
    const rule = await runnableRule(workspace, id, permit);
    if (typeof rule === 'string') {
      unrun.push(`${id}: ${rule}`);
      continue;
    }
    const checked = await runCheck(rule, workspace.root, paths, supervision);
    if (checked.kind === 'broken') return failed(`the rule ${id} could not be checked: ${checked.why}`);
    fresh.push(...(await newSince({ copy, renamed: renames }, rule, findingsOf(checked), supervision)));
  }
  const said = fresh.map(({ id, file, line, message }) => `${file}${line ? `:${line}` : ''} ${message} (${id})`);
  return unless(
    [said.length > 0 && sample(said, 3), unrun.length > 0 && `did not run: ${sample(unrun, 3)}`],
    `${counted(ids.length, 'rule')} found nothing new`,
  );
}
