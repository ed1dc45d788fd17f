// What a run's changes amount to: whether they are work, within the budget and the rules, and borne out by tests.
import { failed, notRun, type Outcome, passed, unless } from '../../base/outcome.js';
import { counted, sample } from '../../base/wording.js';
import type { Baseline } from '../../changes/baseline.js';
import { measure } from '../../changes/scope.js';
import { describeScope } from '../../changes/scope-line.js';
import type { Step } from '../../changes/steps.js';
import type { Supervision } from '../../checks/execute.js';
import { localPermit } from '../../checks/rules/blessings.js';
import { findingsOf, type RuleFinding, runCheck } from '../../checks/rules/executor.js';
import { newSince } from '../../checks/rules/new-findings.js';
import { ruleIds } from '../../checks/rules/rule.js';
import { candidatesIn, runnableRule } from '../../checks/rules/run.js';
import { type ChangedFile, filesOfSteps } from '../../proof/change.js';
import { noteSourcesAmong } from '../../proof/parts.js';
import { type States, statesOf } from '../../proof/states.js';
import type { KeyOption } from '../../signing/private-keys.js';
import { roleOf } from '../../source/role.js';
import { sourceOf } from '../../source/source.js';
import { attempt } from '../../workspace/committed.js';
import { isOwn } from '../../workspace/file-kinds.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Brief } from './brief.js';
import { testsKept } from './kept-tests.js';
import { demandsCode, isUnaskedNote } from './kinds.js';
import { proofOfTask } from './proof.js';

export type Work = Awaited<ReturnType<typeof judgeWork>>;

export async function judgeWork(
  workspace: Workspace,
  baseline: Baseline,
  steps: Step[],
  brief: Brief,
  options: Supervision & KeyOption,
) {
  const changed = (await filesOfSteps(steps)).filter(({ path }) => !isOwn(path, baseline.config));
  const states = statesOf(workspace, changed, options);
  const renames = new Map(
    steps.flatMap(({ path, before }) => (before && before.path !== path ? [[before.path, path] as const] : [])),
  );
  const scope = await measure(steps, baseline.config);
  const isCheckpoint = brief.kind === 'checkpoint';
  const proof = isCheckpoint ? undefined : await proofOfTask(states, brief);
  if (proof?.outcome === 'failed') noteSourcesAmong(workspace, states.parts, 'task');
  return {
    substance: isCheckpoint ? undefined : await substanceOf(changed, brief),
    proof,
    testsKept: await testsKept(states, [...baseline.files.keys()], renames),
    scope: (scope.ok ? passed : failed)(describeScope(scope).replace('Scope: ', scope.ok ? '' : 'over budget: ')),
    /** Unset where there is no rule. */
    rules: await rulesHeld(states, renames, options),
  };
}

async function substanceOf(changed: ChangedFile[], { text, kind }: Brief): Promise<Outcome> {
  if (kind === 'docs') return notRun('the title seems to ask for documentation, so comments count as work');
  const paths = changed.map(({ path }) => path);
  if (paths.length > 0 && paths.every((path) => isUnaskedNote(text, path)))
    return failed(`only notes have changed, in ${sample(paths)}`);
  const code = changed.filter(({ path }) => roleOf(path) !== 'doc');
  const isHollow = ({ before, after }: ChangedFile) => !before && after?.bytes.length === 0;
  // A site's pages and scripts may lie in docs/.
  const isProgram = ({ path }: ChangedFile) => roleOf(path) !== 'doc' || !/\.(?:md|markdown|txt)$/i.test(path);
  if (paths.length > 0 && demandsCode(text) && changed.filter(isProgram).every(isHollow))
    return failed(`the task asks for code, and only documents or empty files have changed: ${sample(paths)}`);
  for (const file of code) if (!(await changesOnlyComments(file))) return passed('the change is more than comments');
  if (code.length === 0) return notRun('no code has changed');
  return failed(`only comments or blank lines have changed, in ${sample(code.map(({ path }) => path))}`);
}

async function changesOnlyComments({ path, before, after }: ChangedFile): Promise<boolean> {
  const [old, now] = [await sourceOf(path, before?.bytes), await sourceOf(path, after?.bytes)];
  if (!now?.language || now.text === (old?.text ?? '')) return false;
  // A comment within a line leaves spaces behind, and indentation may be code.
  const codeOf = (text: string) =>
    text
      .replace(/(?<=\S) +/g, ' ')
      .replace(/\s+$/gm, '')
      .replace(/^\n+/, '');
  return (await attempt(() => codeOf(old ? old.liveText() : '') === codeOf(now.liveText()))) === true;
}

/** What a rule found before the run is not the run's. */
async function rulesHeld(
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
  if (fresh.length === 0 && unrun.length > 0) return notRun(sample(unrun, 3));
  const said = fresh.map(({ id, file, line, message }) => `${file}${line ? `:${line}` : ''} ${message} (${id})`);
  return unless([said.length > 0 && sample(said, 3)], `${counted(ids.length, 'rule')} found nothing new`);
}
