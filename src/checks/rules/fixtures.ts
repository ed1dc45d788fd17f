// A rule proves that it fires, and that it can keep quiet, on the folders in `.tests/fail/` and `.tests/pass/`.
import { cpSync, type Dirent, lstatSync, mkdtempSync, readdirSync, renameSync } from 'node:fs';
import { extname, join } from 'node:path';
import { hasCode, messageOf, WitnessError } from '../../../ledger/errors.js';
import type { Noted } from '../../base/options.js';
import { failed, notRun, type Outcome, passed, unless } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import { attempt } from '../../workspace/committed.js';
import { entriesUnder } from '../../workspace/entries.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import type { Supervision } from '../execute.js';
import { localPermit, type PermitOptions } from './blessings.js';
import { type Checked, findingsOf, type RuleFinding, runCheck } from './executor.js';
import { chosenRules, loadRule, ruleFolder } from './rule.js';

/** An ending that hides a fixture from the project's own tools. */
const DISGUISE = '.fixture';
/** What vitest, jest or `node --test` collect by default, also in a hidden folder. pytest and Go enter no such folder. */
const COLLECTED = /(?:[/._-]test|[/.]spec|\/test-[^/]*|(?:^|\/)(?:test|__tests__)\/.*)\.[cm]?[jt]sx?$/;

type Side = 'pass' | 'fail';

export interface RuleOptions extends WorkspaceOptions, PermitOptions, Supervision {
  /** By default all. */
  ids?: string[];
}

export interface RuleTest extends Outcome {
  id: string;
  /** Null where a folder of cases cannot be read. */
  coverage: 'both' | 'pass-only' | 'fail-only' | 'none' | null;
  cases: (Outcome & { name: string; findings: RuleFinding[] })[];
}

export interface RuleTestResult extends Noted {
  ok: boolean;
  /** How many rules were allowed to run. */
  tested: number;
  rules: RuleTest[];
}

/** Runs each rule on its fixtures. One that may not run fails the whole only under `strict`. */
export function testRules(options: RuleOptions & { strict?: boolean } = {}): Promise<RuleTestResult> {
  return Workspace.use(options, async (workspace) => {
    const permit = localPermit(workspace, options);
    const rules: RuleTest[] = [];
    let tested = 0;
    for (const id of chosenRules(workspace, options.ids)) {
      const forbidden = permit(id);
      tested += Number(forbidden === undefined);
      rules.push(await testRule(workspace, id, forbidden, options));
    }
    const ok = rules.every(({ outcome }) => outcome === 'passed' || (outcome === 'not-run' && !options.strict));
    return { ok, tested, rules, notes: workspace.notes };
  });
}

/** What is wrong with a rule's files shows without running it. */
export async function testRule(
  workspace: Workspace,
  id: string,
  forbidden: string | undefined,
  supervision: Supervision,
): Promise<RuleTest> {
  const tests = join(ruleFolder(workspace, id), '.tests');
  const sides = [casesIn(tests, 'pass'), casesIn(tests, 'fail')] as const;
  const [hasPass, hasFail] = sides.map(({ names }) => Number(names?.length) > 0);
  const covered = hasPass && hasFail ? 'both' : hasPass ? 'pass-only' : hasFail ? 'fail-only' : 'none';
  const coverage = sides.every(({ names }) => names) ? covered : null;
  const rule = await attempt(() => loadRule(workspace, id));

  const cases: RuleTest['cases'] = [];
  for (const { side, names = [] } of sides) {
    for (const name of names) {
      const root = caseRoot(workspace, join(tests, side, name));
      const paths = entriesUnder(root).map(({ path }) => path);
      const checked =
        forbidden || rule instanceof WitnessError ? undefined : await runCheck(rule, root, paths, supervision);
      cases.push({
        name: `${side}/${name}`,
        ...(checked ? judge(side, checked) : notRun('the rule was not run')),
        findings: findingsOf(checked),
      });
    }
  }
  const collected = entriesUnder(tests).filter(({ path }) => COLLECTED.test(path.split('/').slice(1).join('/')));
  if (collected.length > 0)
    workspace.note(
      `Your test runner may take these fixtures of ${id} for tests: ${sample(collected.map(({ path }) => `.tests/${path}`))}. Add ${DISGUISE} to each name. The rule sees the file without it.`,
    );
  const verdict = unless(
    [
      rule instanceof WitnessError && rule.message,
      ...sides.flatMap(({ faults }) => faults),
      ...cases.map(({ name, outcome, why }) => outcome === 'failed' && `${name}: ${why}`),
    ],
    `${counted(cases.length, 'case')} passed`,
  );
  return { id, ...(forbidden && verdict.outcome === 'passed' ? notRun(forbidden) : verdict), coverage, cases };
}

/** The case's own folder, or a copy of it in which the disguised files have their real names. */
function caseRoot(workspace: Workspace, folder: string): string {
  const disguised = entriesUnder(folder).filter(({ path }) => extname(path) === DISGUISE);
  if (disguised.length === 0) return folder;
  const copy = mkdtempSync(join(workspace.scratch(), 'case-'));
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
  for (const { path } of disguised) renameSync(join(copy, path), join(copy, path.slice(0, -DISGUISE.length)));
  return copy;
}

/** `names` is unset for a folder that cannot be read. */
function casesIn(tests: string, side: Side): { side: Side; names?: string[]; faults: string[] } {
  const folder = join(tests, side);
  let entries: Dirent[] = [];
  try {
    // A symlink that leads nowhere is not an absent folder.
    if (lstatSync(folder, { throwIfNoEntry: false })) entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const cause = hasCode(error, 'ENOTDIR') ? 'it is not a folder' : messageOf(error);
    return { side, faults: [`.tests/${side} cannot be read: ${cause}`] };
  }
  const names = entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).sort();
  const loose = entries
    .filter((entry) => !entry.isDirectory())
    .map(({ name }) => `.tests/${side}/${name} is a loose file, and each case must be a folder`);
  return { side, names, faults: [...loose, ...(names.length === 0 ? [`.tests/${side} has no case`] : [])] };
}

function judge(side: Side, checked: Checked): Outcome {
  if (checked.kind === 'unreached')
    return failed(`a defect of the fixture: it never reached the check, since ${checked.why}`);
  if (checked.kind === 'broken') return failed(checked.why);
  const [first] = checked.findings;
  if (side === 'fail')
    return first ? passed(counted(checked.findings.length, 'finding')) : failed('the rule found nothing');
  return first ? failed(`the rule found ${first.file}: ${first.message}`) : passed('no finding');
}
