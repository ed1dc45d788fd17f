import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import type { Noted } from '../../base/options.js';
import { failed, notRun, type Outcome, passed } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import { matcher } from '../../config/patterns.js';
import { indexOf, unignoredPaths } from '../../git/checkout.js';
import { attempt } from '../../workspace/committed.js';
import { isOwn } from '../../workspace/file-kinds.js';
import { Workspace } from '../../workspace/workspace.js';
import { localPermit, type Permit } from './blessings.js';
import { type Checked, findingsOf, type RuleFinding, runCheck } from './executor.js';
import type { RuleOptions } from './fixtures.js';
import { chosenRules, loadRule, type Rule } from './rule.js';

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
    const leftOut = [...(await leftOutOf(workspace)).keys()];
    const results: { id: string; checked: Checked }[] = [];
    for (const id of ids) {
      const rule = await runnableRule(workspace, id, permit);
      if (typeof rule === 'string') {
        results.push({ id, checked: { kind: 'broken', why: rule } });
        continue;
      }
      const checked = await runCheck(rule, workspace.root, paths, options);
      results.push({ id, checked: findingsOf(checked).length > 0 ? checked : (unseenBy(rule, leftOut) ?? checked) });
    }
    const findings = results.flatMap(({ checked }) => findingsOf(checked));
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

/** The rule, or why it cannot run. */
export async function runnableRule(workspace: Workspace, id: string, permit: Permit): Promise<Rule | string> {
  const rule = permit(id) ?? (await attempt(() => loadRule(workspace, id)));
  return rule instanceof WitnessError ? rule.message : rule;
}

/** The blobs of the files that a sparse checkout leaves out, by their paths. */
export async function leftOutOf(workspace: Workspace): Promise<Map<string, string>> {
  const files = [...(await indexOf(workspace.root))].filter(
    ([path, { sparse, mode }]) =>
      sparse && mode.startsWith('100') && !isOwn(path, workspace.config()) && !existsSync(join(workspace.root, path)),
  );
  return new Map(files.map(([path, { blob }]) => [path, blob]));
}

/** To find nothing in some of a rule's files is no pass. */
export function unseenBy(rule: Rule, leftOut: string[]): Extract<Checked, { kind: 'broken' }> | undefined {
  const unseen = leftOut.filter(matcher(rule.files));
  if (unseen.length === 0) return undefined;
  return { kind: 'broken', why: `the sparse checkout leaves out ${sample(unseen)}. Run: git sparse-checkout disable` };
}

function outcomeOf(checked: Checked): Outcome {
  if (checked.kind !== 'ran')
    return (checked.kind === 'unreached' && checked.by === 'contains' ? passed : notRun)(checked.why);
  const { findings, files } = checked;
  return (findings.length > 0 ? failed : passed)(`${counted(findings.length, 'finding')} in ${counted(files, 'file')}`);
}

/** For copies of other trees, until the work ends. Below the Git directory, a check still finds the checkout's node_modules. */
export function folderForCopies(workspace: Workspace): string {
  mkdirSync(workspace.localState, { recursive: true });
  const folder = mkdtempSync(join(workspace.localState, 'base-'));
  workspace.closeLater({ close: () => rmSync(folder, { recursive: true, force: true }) });
  return folder;
}
