// The scope limits outside a workflow. Their defaults bind only those who have started a run.

import * as v from 'valibot';
import { activeRun, baselineOf } from '../agents/tasks/attempts.js';
import { surveySince } from '../changes/attribution.js';
import { measure } from '../changes/scope.js';
import { describeScope } from '../changes/scope-line.js';
import type { Step } from '../changes/steps.js';
import { CONFIG_FILE, type Config, parseConfig } from '../config/config.js';
import { documentAt, ifValid } from '../workspace/committed.js';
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
  const measured = await measure(
    steps.filter(({ path }) => path !== run.tasksFile),
    baseline.config,
  );
  return measured.ok ? [] : [`the run ${run.runId} is over its budget. ${describeScope(measured)}. Make it smaller.`];
}
