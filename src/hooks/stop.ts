// What an agent may not leave behind at the end of its turn.

import { activeRun, openRun } from '../agents/tasks/attempts.js';
import type { Flow } from '../agents/workflow/flow.js';
import { flowRootAround } from '../agents/workflow/pointer.js';
import { short } from '../base/wording.js';
import { stepsSinceCommit } from '../changes/scope.js';
import { ruleIds } from '../checks/rules/rule.js';
import { describeLoss } from '../fixes/wording.js';
import { describeHunks } from '../match/shown.js';
import { byUndoer, describeLoss as describeUndo, mending } from '../scan/wording.js';
import { ROLE_VARIABLE } from '../workspace/current-run.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { activeFlow } from './active-flow.js';
import { newRuleFindings, overLimits, runOverBudget, scopedConfigAt } from './limits.js';
import { newlyLost, undoneSince } from './losses.js';

/** `said` is the agent's last message, which stands in for that of a commit. */
export function onStop(options: WorkspaceOptions, said?: string): Promise<{ block?: string }> {
  return Workspace.use(options, async (workspace) => {
    const { repository } = workspace;
    if (!repository) return {};
    const flow = await activeFlow(workspace);
    // Against the commit that the workflow started on, so that a commit hides nothing. Without one, against HEAD.
    const start = flow?.state.start.head;
    const commit = (start && (await repository.resolve(start))) || (await repository.head());
    const root = flowRootAround(workspace.root) ?? workspace.root;
    const objections = [
      ...(await Promise.all([lostFixes(workspace, commit), undoneWork(workspace, commit, said)])).flat(),
      ...openTask(workspace),
      ...(await runOverBudget(workspace)),
      ...(root === workspace.root
        ? await unfinished(flow)
        : await Workspace.use({ ...options, root }, async (its) => unfinished(await activeFlow(its)))),
      ...(await againstLimits(workspace, commit, flow)),
    ];
    return objections.length === 0 ? {} : { block: objections.join(' Also, ') };
  });
}

async function lostFixes(workspace: Workspace, commit: string | undefined): Promise<string[]> {
  const lost = await newlyLost(workspace, workspace.tree, commit);
  const lines = lost.map(({ id, desc, file, movedTo, marker, absent, reason, hunks }) => {
    if (!hunks)
      return `${id} (${desc}) in ${file}: ${reason === 'came-back' ? `${absent} is back` : `${marker} is gone`}`;
    const shown = describeHunks(hunks).map((line) => line.trim());
    return `${id} (${desc}) is ${describeLoss(reason, movedTo ?? file)}: ${shown.join(' | ')}`;
  });
  if (lost.length === 0) return [];
  return [`These fixes have been lost. Put them back, or tell the person why not: ${lines.join('; ')}`];
}

async function undoneWork(workspace: Workspace, commit: string | undefined, said = ''): Promise<string[]> {
  const message = said ? `Work of an agent\n\n${said}` : undefined;
  const undone = await undoneSince(workspace, commit, async () => workspace.tree, { message });
  if (!commit || undone.length === 0) return [];
  const lines = byUndoer(undone)
    .map(describeUndo)
    .flatMap(({ title, details }) => [title, ...details.map((line) => `    ${line}`)]);
  const advice = 'If that is meant, tell the person, with the trailer above in your message and in the commit.';
  return [['This change takes back earlier work.', ...lines, mending(short(commit)), advice].join('\n')];
}

/** The runner of a `task run` must end for its work to be judged, so only a task that was started by hand is open. */
function openTask(workspace: Workspace): string[] {
  const open = openRun(workspace);
  if (!open || open.state === 'running') return [];
  const { tasksFile } = open.run;
  return [`a task of ${tasksFile} is still open. Do it and run \`witness task finish\`, or tell the person why not.`];
}

/** A role hands on to the next by ending its turn, and a workflow that waits for the person can only be left to them. */
async function unfinished(flow: Flow | undefined): Promise<string[]> {
  if (!flow) return [];
  const { id, state, workspace } = flow;
  const scope = await new (await import('../agents/workflow/gates.js')).Gates(flow).scope();
  const canMend = !workspace.env[ROLE_VARIABLE] && !state.waiting && !state.exhausted;
  const objections = scope.outcome === 'failed' ? [`${id} is over its budget. ${scope.why}`] : [];
  const broken = `the review of ${id} is BROKEN. Mend what it has found and have it reviewed again, or tell the person why not.`;
  return canMend && state.verdict === 'BROKEN' ? [broken, ...objections] : objections;
}

/** A run or a workflow has a budget of its own, and so has what a success has left to be committed. */
async function againstLimits(workspace: Workspace, commit: string | undefined, flow?: Flow): Promise<string[]> {
  const scoped = flow || activeRun(workspace) ? undefined : await scopedConfigAt(workspace, commit);
  if (!scoped && ruleIds(workspace).length === 0) return [];
  const steps = await stepsSinceCommit(workspace, commit ?? null);
  const last = scoped && (await import('../agents/workflow/flow.js')).Flow.current(workspace)?.state.closed;
  const passed = last?.outcome === 'success' ? last.change : [];
  const rest = steps.filter(
    ({ path, after }) => !passed.some((bound) => bound.path === path && bound.sha256 === (after?.sha256 ?? null)),
  );
  return [
    ...(scoped ? await overLimits(rest, scoped) : []),
    ...(await newRuleFindings(workspace, steps, commit, 'working tree')),
  ];
}
