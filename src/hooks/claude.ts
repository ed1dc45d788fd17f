// Answers Claude Code's hook events. Only exit 2 blocks, with the reason on stderr; any other failure lets the action
// through. What a UserPromptSubmit hook prints on stdout goes to the model.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import * as v from 'valibot';
import { ifExists, messageOf, WitnessError } from '../../ledger/errors.js';
import { flowRootAround, gitDirsOf, readPointer } from '../agents/workflow/pointer.js';
import { JsonDocument } from '../base/json/document.js';
import { pathInside } from '../base/paths.js';
import { type Location, locate, nearestFolder } from '../git/location.js';
import { Workspace, type WorkspaceOptions, withRealFolder } from '../workspace/workspace.js';
import { activeFlow, mayHaveActiveFlow } from './active-flow.js';
import type { Edit } from './edit-check.js';
import { shellObjection } from './persons-commands.js';

const EventSchema = v.object({
  hook_event_name: v.string(),
  cwd: v.optional(v.string()),
  tool_name: v.optional(v.string()),
  tool_input: v.optional(v.unknown()),
  prompt: v.optional(v.string(), ''),
  source: v.optional(v.string()),
  agent_id: v.optional(v.string()),
  stop_hook_active: v.optional(v.boolean()),
});

type HookEvent = v.InferOutput<typeof EventSchema>;

export const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
/** What an agent gives these comes back as a prompt, and nothing in that event need say that it is not the person's. */
export const PROMPT_TOOLS = ['CronCreate', 'ScheduleWakeup', 'SendMessage'];

const PROMPT_FILE = /[/\\]\.claude[/\\]scheduled_tasks\.json$/;

const ShellSchema = v.object({ command: v.string() });
const SentSchema = v.object({ prompt: v.optional(v.string()), message: v.optional(v.unknown()) });

/** With none of them, the hook has no objection. */
export interface HookAnswer {
  block?: string;
  /** For the model. */
  context?: string;
  /** For the person: the hook has failed, where nothing calls for blocking. */
  warning?: string;
}

export async function claudeHook(input: Uint8Array, options: WorkspaceOptions = {}): Promise<HookAnswer> {
  const places = [resolve(options.cwd ?? '.', options.root ?? '.')];
  try {
    const document = new JsonDocument('the hook event', input);
    const event = document.check(EventSchema);
    const cwd = resolve(places[0] ?? '.', event.cwd ?? '.');
    places.push(cwd);
    if (event.hook_event_name === 'UserPromptSubmit') return await onPrompt(event, { ...options, cwd });
    if (event.hook_event_name === 'Stop')
      return event.stop_hook_active ? {} : await (await import('./stop.js')).onStop({ ...options, cwd });
    if (event.hook_event_name !== 'PreToolUse') return {};
    if (event.tool_name === 'Bash')
      return { block: shellObjection(document.check(ShellSchema, event.tool_input, ['tool_input']).command) };
    if (PROMPT_TOOLS.includes(event.tool_name ?? ''))
      return await onSend(document.check(SentSchema, event.tool_input, ['tool_input']), { ...options, cwd });
    if (!EDIT_TOOLS.includes(event.tool_name ?? '')) return {};

    const { EditSchema } = await import('./edit-check.js');
    const edit = document.check(EditSchema, event.tool_input, ['tool_input']);
    const typed = edit.file_path ?? edit.notebook_path;
    if (typed === undefined) throw new WitnessError('invalid-input', 'the hook event names no file');
    const file = ifExists(() => realpathSync.native(resolve(cwd, typed))) ?? withRealFolder(resolve(cwd, typed));
    if (PROMPT_FILE.test(file))
      return { block: `${typed} holds prompts that would pass for the person's, and is protected.` };
    const sessions = places
      .filter(mayHaveActiveFlow)
      .flatMap((place) => locate(ifExists(() => realpathSync.native(place)) ?? place) ?? []);
    const folder = nearestFolder(dirname(file), existsSync) ?? cwd;
    const location = locate(folder) ?? locate(cwd);
    if (!location) return {};
    places.push(folder);
    if (isGitsOwn(location, file)) return { block: `${typed} is Git's own, and protected.` };
    return await onEdit({ file, edit, location }, sessions, options);
  } catch (error) {
    const message = `the hook could not do its check: ${messageOf(error)}`;
    return places.some(mayHaveActiveFlow) ? { block: message } : { warning: message };
  }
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

async function onPrompt(
  { prompt, source = 'user', agent_id }: HookEvent,
  options: WorkspaceOptions,
): Promise<HookAnswer> {
  // `source` is undocumented and often absent, so `onSend` keeps the keywords out of the prompts that agents make.
  if (agent_id !== undefined || !['user', 'sdk'].includes(source) || !mayHaveActiveFlow(options.cwd ?? '.')) return {};
  const root = options.root ?? flowRootAround(options.cwd ?? '.');
  return { context: await (await import('./prompt.js')).obeyKeywords(prompt, { ...options, root }) };
}

/** A workflow may begin before a scheduled prompt fires. A message arrives at once, so it matters only if one is open. */
async function onSend(
  { prompt, message }: v.InferOutput<typeof SentSchema>,
  options: WorkspaceOptions,
): Promise<HookAnswer> {
  const location = locate(options.cwd ?? '.');
  const isHeard = () => location && gitDirsOf(location).some((gitDir) => readPointer(gitDir)?.closed === false);
  const text = prompt ?? (typeof message === 'string' && isHeard() ? message : undefined);
  if (text === undefined) return {};
  const { readsAsKeyword } = await import('./prompt.js');
  const root = options.root ?? flowRootAround(options.cwd ?? '.');
  return (await Workspace.use({ ...options, root }, (workspace) => readsAsKeyword(workspace, text)))
    ? {
        block: "This would come back as a prompt, and pass for the person's approval or override. Word it differently.",
      }
    : {};
}
