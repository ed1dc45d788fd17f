// The limits that hold outside a workflow: the rules, and the scope, whose defaults bind only those who have started a run.

import { join } from 'node:path';
import * as v from 'valibot';
import { activeRun, baselineOf } from '../agents/tasks/attempts.js';
import { once } from '../base/memo.js';
import { surveySince } from '../changes/attribution.js';
import { measure } from '../changes/scope.js';
import { describeScope } from '../changes/scope-line.js';
import type { Step } from '../changes/steps.js';
import { localPermit } from '../checks/rules/blessings.js';
import { findingsOf, runCheck } from '../checks/rules/executor.js';
import { newSince } from '../checks/rules/new-findings.js';
import { ruleIds } from '../checks/rules/rule.js';
import { candidatesIn, folderForCopies, runnableRule } from '../checks/rules/run.js';
import { CONFIG_FILE, type Config, parseConfig } from '../config/config.js';
import { matcher } from '../config/patterns.js';
import { copyOfCommit, copyOfIndex } from '../git/checkout.js';
import { documentAt, ifValid } from '../workspace/committed.js';
import { entriesUnder } from '../workspace/entries.js';
import { isOwn } from '../workspace/file-kinds.js';
import type { Workspace } from '../workspace/workspace.js';

const Scoped = v.object({ scope: v.record(v.string(), v.unknown()) });

/** A commit's config, if that sets a limit. One that is broken sets none, or its repair could not be committed. */
export async function scopedConfigAt(workspace: Workspace, commit: string | undefined): Promise<Config | undefined> {
  return ifValid(async () => {
    const document = commit && (await documentAt(workspace, commit, workspace.fileAt(CONFIG_FILE)));
    if (!document || !v.is(Scoped, document.value)) return undefined;
    return Object.keys(document.value.scope).some((key) => key.startsWith('max')) ? parseConfig(document) : undefined;
  });
}

export async function overLimits(steps: Step[], config: Config): Promise<string[]> {
  const measured = await measure(steps, config);
  const remedy = `Make it smaller, or have a higher limit in ${CONFIG_FILE} committed first.`;
  return measured.ok ? [] : [`the change is over its budget. ${describeScope(measured)}. ${remedy}`];
}

/** Of the task run that is under way, if one is, with what its earlier attempts have left. */
export async function runOverBudget(workspace: Workspace): Promise<string[]> {
  const run = activeRun(workspace);
  if (!run) return [];
  const baseline = baselineOf(workspace, run);
  const { steps } = await surveySince(workspace, baseline, 'a task');
  const work = steps.filter(({ path }) => path !== run.tasksFile);
  const measured = await measure(work, baseline.config);
  return measured.ok ? [] : [`the run ${run.runId} is over its budget. ${describeScope(measured)}. Make it smaller.`];
}

/** `steps` lead from `commit` to the index or the working tree. */
export async function newRuleFindings(
  workspace: Workspace,
  steps: Step[],
  commit: string | undefined,
  side: 'index' | 'working tree',
): Promise<string[]> {
  const ids = ruleIds(workspace);
  if (ids.length === 0) return [];
  const permit = localPermit(workspace, {});
  const now = once(async () =>
    side === 'index' ? copied(workspace, copyOfIndex) : { root: workspace.root, paths: await candidatesIn(workspace) },
  );
  const copy = once(() => copied(workspace, async (top, folder) => commit && copyOfCommit(top, commit, folder)));
  const changed = steps.flatMap(({ path, after }) => (after && !isOwn(path, workspace.config()) ? path : []));
  const renamed = new Map(steps.map(({ path, before }) => [before?.path, path]));

  const objections: string[] = [];
  for (const id of ids) {
    const rule = await runnableRule(workspace, id, permit);
    if (typeof rule === 'string') workspace.note(`The rule ${id} was not run: ${rule}`);
    if (typeof rule === 'string' || !changed.some(matcher(rule.files))) continue;
    const { root, paths } = await now();
    const checked = await runCheck(rule, root, paths, {});
    if (checked.kind === 'broken') objections.push(`the rule ${id} could not be checked: ${checked.why}`);
    const found = findingsOf(checked).filter(({ file }) => changed.includes(file));
    for (const { file, line, message } of await newSince({ copy, renamed }, rule, found))
      objections.push(`the rule ${id} finds in ${file}${line === null ? '' : `:${line}`}: ${message}`);
  }
  return objections;
}

async function copied(workspace: Workspace, fill: (top: string, folder: string) => Promise<unknown>) {
  const { location, prefix } = workspace.requireRepository('a rule');
  const folder = folderForCopies(workspace);
  await fill(location.top, join(folder, 'tree'));
  const root = join(folder, 'tree', ...prefix);
  return { root, paths: entriesUnder(root).flatMap(({ path }) => (isOwn(path, workspace.config()) ? [] : path)) };
}
