// Cursor and Copilot CLI load Claude Code's settings too. Each has its own names for events, tools and their inputs.
import * as v from 'valibot';
import { WitnessError } from '../../ledger/errors.js';
import { JsonDocument } from '../base/json/document.js';

export const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit', 'Delete'];
/** What an agent gives these comes back as a prompt, and nothing in that event need say that it is not the person's. */
export const PROMPT_TOOLS = ['CronCreate', 'ScheduleWakeup', 'SendMessage'];

const Text = v.nullish(v.string());
const EventSchema = v.object({
  hook_event_name: v.string(),
  cwd: Text,
  workspace_roots: v.optional(v.array(v.string())),
  cursor_version: Text,
  timestamp: v.optional(v.unknown()),
  tool_name: Text,
  tool_input: v.optional(v.unknown()),
  prompt: Text,
  source: Text,
  agent_id: Text,
  stop_hook_active: v.nullish(v.boolean()),
  last_assistant_message: Text,
  loop_count: v.nullish(v.number()),
  status: Text,
});

/** Editors' names for a file, for all of its new text, and for the two sides of a replacement. */
const PATH = ['file_path', 'notebook_path', 'path', 'filePath', 'target_file'];
const CONTENT = ['content', 'contents', 'file_text'];
const OLD = ['old_string', 'old_str', 'oldString'];
const NEW = ['new_string', 'new_str', 'newString', 'new_source', 'insert_text'];

export type Host = 'claude' | 'cursor' | 'copilot';

export interface Edit {
  /** As the agent has typed it. */
  file: string;
  /** All of the new text, or else what is replaced. */
  content?: string;
  replacements: { from: string; to: string; everywhere?: boolean }[];
}

type Action =
  | { kind: 'none' }
  | { kind: 'prompt'; prompt: string }
  | { kind: 'stop'; said?: string }
  | { kind: 'shell'; command: string }
  | { kind: 'send'; prompt?: string; message?: string }
  | { kind: 'edit'; edits: Edit[] };

export type HookEvent = Action & { host: Host; cwd?: string };

export function readEvent(input: Uint8Array): HookEvent {
  const event = new JsonDocument('the hook event', input).check(EventSchema);
  const isCursor = event.cursor_version || event.workspace_roots || /^[a-z]/.test(event.hook_event_name);
  const host = isCursor ? 'cursor' : event.timestamp === undefined ? 'claude' : 'copilot';
  return { host, cwd: event.cwd || event.workspace_roots?.[0], ...actionOf(event) };
}

function actionOf(event: v.InferOutput<typeof EventSchema>): Action {
  switch (event.hook_event_name) {
    case 'UserPromptSubmit':
    case 'beforeSubmitPrompt':
      // `source` is undocumented and often absent, so the keywords are also kept out of the prompts that agents make.
      return !event.agent_id && ['user', 'sdk'].includes(event.source ?? 'user')
        ? { kind: 'prompt', prompt: event.prompt ?? '' }
        : { kind: 'none' };
    case 'Stop':
    case 'stop':
      return event.stop_hook_active || event.loop_count || (event.status ?? 'completed') !== 'completed'
        ? { kind: 'none' }
        : { kind: 'stop', said: event.last_assistant_message ?? undefined };
    case 'PreToolUse':
    case 'preToolUse':
      return callOf(event.tool_name ?? unreadable('names no tool'), event.tool_input);
  }
  // These only tell of what has happened, or ask for what `PreToolUse` has judged.
  if (/^(?:post|after|session|subagent|notification|preCompact|permission|setup)/i.test(event.hook_event_name))
    return { kind: 'none' };
  return unreadable(`is a ${event.hook_event_name}, which it does not judge`);
}

function unreadable(why: string): never {
  throw new WitnessError('invalid-input', `the hook event ${why}`);
}

/** A tool that we do not know is judged by what its input looks like. */
function callOf(tool: string, input: unknown): Action {
  const textOf = (keys: string[], from = input) =>
    keys.map((key) => Object(from)[key]).find((one) => typeof one === 'string');
  if (PROMPT_TOOLS.includes(tool)) return { kind: 'send', prompt: textOf(['prompt']), message: textOf(['message']) };
  const [command, file] = [textOf(['command']), textOf(PATH)];
  const patch = typeof input === 'string' ? input : (textOf(['input', 'patch']) ?? '');
  if (patch.includes('*** Begin Patch')) return { kind: 'edit', edits: editsInPatch(patch) };
  if (file !== undefined && command === 'view') return { kind: 'none' };

  const content = tool === 'Delete' ? '' : textOf(CONTENT);
  const replacements = [Object(input).edits ?? input].flat().flatMap((one) => {
    const to = textOf(NEW, one);
    return to === undefined ? [] : { from: textOf(OLD, one) ?? '', to, everywhere: one.replace_all === true };
  });
  const writes = EDIT_TOOLS.includes(tool) || content !== undefined || replacements.length > 0;
  if (file !== undefined && writes) return { kind: 'edit', edits: [{ file, content, replacements }] };
  if (EDIT_TOOLS.includes(tool)) unreadable('names no file');
  if (command !== undefined) return { kind: 'shell', command };
  // A monitor may watch a socket instead.
  return /^(?:bash|powershell|shell)$/i.test(tool) ? unreadable('has no command') : { kind: 'none' };
}

/** The input of `apply_patch` has a section for each file. */
function editsInPatch(patch: string): Edit[] {
  const edits = patch
    .split(/^\*\*\* (?=(?:Add|Update|Delete) File: |Move to: )/m)
    .slice(1)
    .map((section): Edit => {
      const [, verb, file = ''] = /^(\w+) \w+: (.*)/.exec(section) ?? [];
      const side = (text: string, signs: string) =>
        (text.match(new RegExp(`(?<=^[${signs}]).*`, 'gm')) ?? []).map((line) => `${line}\n`).join('');
      const replacements = section
        .split(/^@@.*/m)
        .flatMap((hunk) => (/^[+-]/m.test(hunk) ? { from: side(hunk, ' -'), to: side(hunk, ' +') } : []));
      return { file: file.trim(), content: verb === 'Delete' ? '' : undefined, replacements };
    });
  return edits.length > 0 ? edits : unreadable('has a patch that names no file');
}
