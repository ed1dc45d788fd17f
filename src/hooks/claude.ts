// Answers the events of Claude Code, and of the agents that load its settings.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { ifExists, messageOf } from '../../ledger/errors.js';
import { flowRootAround, gitDirsOf, readPointer } from '../agents/workflow/pointer.js';
import { pathInside } from '../base/paths.js';
import { type Location, locate, nearestFolder } from '../git/location.js';
import { Workspace, type WorkspaceOptions, withRealFolder } from '../workspace/workspace.js';
import { activeFlow, mayHaveActiveFlow } from './active-flow.js';
import { type Edit, type HookEvent, type Host, readEvent } from './events.js';
import { shellObjection } from './persons-commands.js';

const PROMPT_FILE = /[/\\]\.claude[/\\]scheduled_tasks\.json$/;

/** With none of them, the hook has no objection. */
export interface HookAnswer {
  block?: string;
  /** For the model. */
  context?: string;
  /** For the person: the hook has failed, where nothing calls for blocking. */
  warning?: string;
}

export async function claudeHook(
  input: Uint8Array,
  options: WorkspaceOptions = {},
): Promise<HookAnswer & { host?: Host; kind?: HookEvent['kind'] }> {
  const places = [resolve(options.cwd ?? '.', options.root ?? '.')];
  let event: HookEvent | undefined;
  const answer = await (async () => {
    event = readEvent(input);
    return answerTo(event, places, { ...options, cwd: resolve(places[0] ?? '.', event.cwd ?? '.') });
  })().catch((error): HookAnswer => {
    const message = `the hook could not do its check: ${messageOf(error)}`;
    return !event || places.some(mayHaveActiveFlow) ? { block: message } : { warning: message };
  });
  return { ...answer, host: event?.host, kind: event?.kind };
}

/** `places` gains each folder that may have a workflow. */
async function answerTo(
  event: HookEvent,
  places: string[],
  options: WorkspaceOptions & { cwd: string },
): Promise<HookAnswer> {
  places.push(options.cwd);
  if (event.kind === 'prompt') return onPrompt(event.prompt, options);
  if (event.kind === 'stop') return (await import('./stop.js')).onStop(options, event.said);
  if (event.kind === 'shell') return { block: shellObjection(event.command) };
  if (event.kind === 'send') return onSend(event, options);
  const sessions = places
    .filter(mayHaveActiveFlow)
    .flatMap((place) => locate(ifExists(() => realpathSync.native(place)) ?? place) ?? []);
  for (const edit of event.kind === 'edit' ? event.edits : []) {
    const typed = resolve(options.cwd, edit.file);
    const file = ifExists(() => realpathSync.native(typed)) ?? withRealFolder(typed);
    if (PROMPT_FILE.test(file))
      return { block: `${edit.file} holds prompts that would pass for the person's, and is protected.` };
    const folder = nearestFolder(dirname(file), existsSync) ?? options.cwd;
    const location = locate(folder) ?? locate(options.cwd);
    if (!location) continue;
    places.push(folder);
    if (isGitsOwn(location, file)) return { block: `${edit.file} is Git's own, and protected.` };
    const root = options.root === undefined ? undefined : places[0];
    const answer = await onEdit({ file, edit, location }, sessions, { ...options, root });
    if (answer.block) return answer;
  }
  return {};
}

/**
 * The file's own worktree decides first. Where that has no workflow, the session's workflow still holds: in a repository
 * nested in its worktree, and in the other worktrees of its repository.
 */
async function onEdit(
  { file, edit, location }: { file: string; edit: Edit; location: Location },
  sessions: Location[],
  options: WorkspaceOptions,
): Promise<HookAnswer> {
  const { editObjection } = await import('./edit-check.js');
  const judge = ({ top }: Location, target: string) => {
    const flowRoot = flowRootAround(top);
    const root = options.root ?? (flowRoot && pathInside(flowRoot, target) ? flowRoot : undefined);
    return Workspace.use({ ...options, cwd: top, root }, async (workspace) => {
      const path = pathInside(workspace.root, target);
      if (path === undefined) return {};
      const flow = await activeFlow(workspace);
      return { flow, block: await editObjection(workspace, flow, path, edit, target !== file) };
    });
  };
  const own = await judge(location, file);
  const session = sessions.findLast(({ top }) => top !== location.top);
  if (own.block || own.flow || !session) return { block: own.block };
  const isSibling = realpathSync.native(session.commonDir) === realpathSync.native(location.commonDir);
  return { block: (await judge(session, isSibling ? join(session.top, relative(location.top, file)) : file)).block };
}

/** A bare repository's worktrees may lie inside its folder. */
function isGitsOwn({ top, commonDir }: Location, file: string): boolean {
  const within = (folder: string, path: string) => `${path}${sep}`.startsWith(`${folder}${sep}`);
  return basename(file) === '.git' || (within(commonDir, file) && !(within(commonDir, top) && within(top, file)));
}

async function onPrompt(prompt: string, options: WorkspaceOptions): Promise<HookAnswer> {
  if (!mayHaveActiveFlow(options.cwd ?? '.')) return {};
  const root = options.root ?? flowRootAround(options.cwd ?? '.');
  return { context: await (await import('./prompt.js')).obeyKeywords(prompt, { ...options, root }) };
}

/** A workflow may begin before a scheduled prompt fires. A message arrives at once, so it matters only if one is open. */
async function onSend(
  { prompt, message }: HookEvent & { kind: 'send' },
  options: WorkspaceOptions,
): Promise<HookAnswer> {
  const location = locate(options.cwd ?? '.');
  const isHeard = () => location && gitDirsOf(location).some((gitDir) => readPointer(gitDir)?.closed === false);
  const text = prompt ?? (message !== undefined && isHeard() ? message : undefined);
  if (text === undefined) return {};
  const { readsAsKeyword } = await import('./prompt.js');
  const root = options.root ?? flowRootAround(options.cwd ?? '.');
  if (!(await readsAsKeyword(text, { ...options, root }))) return {};
  return {
    block: "This would come back as a prompt, and pass for the person's approval or override. Word it differently.",
  };
}
