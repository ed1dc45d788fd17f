// Whether an agent may make an edit, judged before it is made. The final gates judge what was really done.
import { sha256 } from '../../ledger/canonical.js';
import { activeRun } from '../agents/tasks/attempts.js';
import { differInOwnBox } from '../agents/tasks/tick.js';
import { classifier, likelySteps, scopeOf, stepsOf, suspectsOf } from '../agents/workflow/change.js';
import type { Flow } from '../agents/workflow/flow.js';
import { Gates } from '../agents/workflow/gates.js';
import { broughtIn } from '../agents/workflow/trunk.js';
import { shellWord } from '../base/wording.js';
import { Contents, contentOfBytes, type Version } from '../changes/contents.js';
import { stateOf } from '../changes/hashing.js';
import { describeScope, usedBy } from '../changes/scope-line.js';
import type { Step } from '../changes/steps.js';
import { protectionOf } from '../checks/protection.js';
import { REGULAR } from '../git/checkout.js';
import { readIfReadable } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Edit } from './events.js';

/**
 * `path` is from the root, and with `elsewhere` the edit is to that path in another worktree. Without a workflow or a
 * run, people have their agents write specs, rules and scripts.
 */
export async function editObjection(
  workspace: Workspace,
  flow: Flow | undefined,
  path: string,
  edit: Edit,
  elsewhere: boolean,
): Promise<string | undefined> {
  // Git goes through the tree while the rest is checked.
  const suspects = flow && !elsewhere ? suspectsOf(flow) : undefined;
  const config = workspace.config();
  const run = activeRun(workspace);
  const before = (await readIfReadable(workspace.tree, path))?.toString() ?? '';
  const after = edit.content ?? edited(before, edit);
  if (run?.tasksFile === path && !elsewhere && differInOwnBox(run, before, after)) return undefined;
  const working = flow !== undefined || run !== undefined;
  const implementing = flow?.state.isImplementing;
  const protection = protectionOf(working ? config : { ...config, commands: [] });
  const exempt = flow
    ? path.startsWith('.kiro/') && (path === flow.state.spec || (!implementing && path.startsWith('.kiro/specs/')))
    : !working && /^\.(?:kiro|witness\/rules)\//.test(path);
  const step = stepOf(workspace, path, Buffer.from(after));
  const isAgentSetting = working && /^\.claude\/(?:settings(?:\.local)?\.json|loop\.md)$/.test(path);
  const breaches = isAgentSetting || exempt ? [] : await protection.breaches(workspace, [step]);
  const breach = isAgentSetting ? path : breaches[0];
  if (breach !== undefined)
    return `${breach} is protected. Ask the person to make this change, or use the witness command for it.`;
  const objection =
    flow &&
    (suspects
      ? ((await gateObjection(flow, path)) ?? (await budgetObjection(flow, step, suspects)))
      : strayObjection(flow, path));
  // An ignored file is no part of the change. Asking costs a process, so that comes last.
  return objection !== undefined && (await isIgnored(workspace, path)) ? undefined : objection;
}

/** Even past the spec gate, since no budget and no review would see it. */
function strayObjection({ state, id, workspace }: Flow, path: string): string | undefined {
  return classifier(state)(path) === 'code'
    ? `${path} is code in another worktree, where the gates of ${id} do not see it. Write it in ${workspace.root}, or move the workflow by running this in the other one: \`witness flow resume ${shellWord(id)}\``
    : undefined;
}

async function gateObjection(flow: Flow, path: string): Promise<string | undefined> {
  const { state, id } = flow;
  if (classifier(state)(path) !== 'code') return undefined;
  const approval = await new Gates(flow).approval();
  if (approval.outcome !== 'passed') return `${path} is code, and the spec gate of ${id} is shut: ${approval.why}`;
  const phase = state.phaseOfKind('implement')?.name;
  return state.isImplementing
    ? undefined
    : `${path} is code, and ${id} is still in ${state.phase.name}. Code is written from ${phase} on.`;
}

async function isIgnored(workspace: Workspace, path: string): Promise<boolean> {
  const ignored = await (await workspace.requireRepository('a workflow').backend()).ignored([path]);
  return ignored.size > 0 && !(await workspace.tree.tracks(path));
}

/** The quick count takes what the main branch has brought in for the workflow's own, so only then is all hashed. */
async function budgetObjection(
  flow: Flow,
  step: Step,
  suspects: Promise<string[] | undefined>,
): Promise<string | undefined> {
  const objection = await overBudget(flow, step, await likelySteps(flow, step.path, suspects));
  return objection && (await broughtIn(flow)) ? overBudget(flow, step, { steps: await stepsOf(flow) }) : objection;
}

async function overBudget(
  flow: Flow,
  { path, before, after }: Step,
  { steps, recorded }: { steps: Step[]; recorded?: Step['before'] },
): Promise<string | undefined> {
  const earlier = steps.find((step) => step.path === path);
  const edited = { path, before: earlier ? earlier.before : (recorded ?? before), after };
  const undone = edited.before?.path === path && edited.before.sha256 === after?.sha256;
  const then = await scopeOf(flow.state, [...steps.filter((step) => step !== earlier), ...(undone ? [] : [edited])]);
  if (then.ok) return undefined;
  const now = await scopeOf(flow.state, steps);

  if (then.exceeded.every((limit) => usedBy(then)[limit] <= usedBy(now)[limit])) return undefined;
  return `This edit would pass the budget of ${flow.id}. ${describeScope(then)}. Make the change smaller, or ask the person to run \`witness flow limit\`.`;
}

/** From the file as it is to the file as the edit would leave it. */
function stepOf(workspace: Workspace, path: string, bytes: Buffer): Step {
  const state = stateOf(workspace.fileAt(path).absolute, 'sha1');
  const hash = sha256(bytes);
  const after: Version = {
    path,
    mode: state?.mode ?? REGULAR,
    blob: hash,
    sha256: hash,
    content: async () => contentOfBytes(bytes),
  };
  return { path, before: state && new Contents(workspace).working(path, state), after };
}

function edited(original: string, { replacements }: Edit): string {
  const endings = (text: string) => (original.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text);
  let text = original;
  for (const one of replacements) {
    const [from, to] = [endings(one.from), endings(one.to)];
    // The tool matches more loosely than we do. Where we cannot place the new text, all of it counts as added.
    if (from === '' || !text.includes(from)) text = `${text}${/[^\n]$/.test(text.slice(-1)) ? '\n' : ''}${to}`;
    else text = one.everywhere ? text.replaceAll(from, () => to) : text.replace(from, () => to);
  }
  return text;
}
