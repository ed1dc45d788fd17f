import { WitnessError } from '../../../ledger/errors.js';
import { isOwn } from '../../file-kinds.js';
import { unignoredPaths } from '../../git/checkout.js';
import type { Noted } from '../../options.js';
import { failed, notRun, type Outcome, passed } from '../../outcome.js';
import { counted } from '../../wording.js';
import { attempt } from '../../workspace/committed.js';
import { Workspace } from '../../workspace/workspace.js';
import { localPermit } from './blessings.js';
import { type Checked, type RuleFinding, runCheck } from './executor.js';
import type { RuleOptions } from './fixtures.js';
import { chosenRules, loadRule } from './rule.js';

export interface RuleRunResult extends Noted {
  ok: boolean;
  /** 'incomplete' where nothing was found, but a rule was not allowed to run or broke, or none had a file to look at. */
  status: 'passed' | 'failed' | 'incomplete';
  rules: (Outcome & { id: string })[];
  findings: RuleFinding[];
}

/** Runs the rules on the working tree. */
export function runRules(options: RuleOptions = {}): Promise<RuleRunResult> {
  return Workspace.use(options, async (workspace) => {
    const ids = chosenRules(workspace, options.ids);
    const permit = localPermit(workspace, options);
    const paths = await candidatesIn(workspace);
    const results: { id: string; checked: Checked }[] = [];
    for (const id of ids) {
      const rule = permit(id) ?? (await attempt(() => loadRule(workspace, id)));
      const why = rule instanceof WitnessError ? rule.message : rule;
      results.push({
        id,
        checked:
          typeof why === 'string' ? { kind: 'broken', why } : await runCheck(why, workspace.root, paths, options),
      });
    }
    const findings = results.flatMap(({ checked }) => (checked.kind === 'ran' ? checked.findings : []));
    const rules = results.map(({ id, checked }) => ({ id, ...outcomeOf(checked) }));
    const incomplete =
      results.some(({ checked }) => checked.kind === 'broken') || rules.every(({ outcome }) => outcome === 'not-run');
    const status = findings.length > 0 ? 'failed' : incomplete ? 'incomplete' : 'passed';
    return { ok: status === 'passed', status, rules, findings, notes: workspace.notes };
  });
}

/** Our own files hold the fixtures, the checks and the markers, all of which quote what rules look for. */
export async function candidatesIn(workspace: Workspace): Promise<string[]> {
  workspace.requireRepository('a rule');
  return (await unignoredPaths(workspace.root)).filter((path) => !isOwn(path, workspace.config()));
}

function outcomeOf(checked: Checked): Outcome {
  if (checked.kind !== 'ran')
    return (checked.kind === 'unreached' && checked.by === 'contains' ? passed : notRun)(checked.why);
  const { findings, files } = checked;
  return (findings.length > 0 ? failed : passed)(`${counted(findings.length, 'finding')} in ${counted(files, 'file')}`);
}
