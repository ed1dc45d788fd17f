// Hooks may be committed and shared, so they hold no path of this machine. They look for a launcher in the Git
// directory, which does, and then for an installed witness. For a teammate who has neither they do nothing.
import { accessSync, chmodSync, constants, existsSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import * as v from 'valibot';
import { WitnessError } from '../../ledger/errors.js';
import { replaceFile } from '../../ledger/replace.js';
import { JsonDocument } from '../base/json/document.js';
import { JsonEditor } from '../base/json/edit.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { shellWord } from '../base/wording.js';
import { settingsOf } from '../git/checkout.js';
import { readFile } from '../workspace/files.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { EDIT_TOOLS, PROMPT_TOOLS } from './events.js';
import { GIT_HOOKS, managerEntries } from './managers.js';
import { DENY_RULES } from './persons-commands.js';

const FIND = [
  'w="$(git rev-parse --git-common-dir 2>/dev/null)/witness/launch"',
  '[ -x "$w" ] || w=node_modules/.bin/git-witness',
  '[ -x "$w" ] || w="$(command -v git-witness)" || exit 0',
].join('; ');

const CLAUDE_COMMAND = `cd "\${CLAUDE_PROJECT_DIR:-.}"; ${FIND}; "$w" hook claude`;

const gitCommand = (words: string) => `(${FIND}; "$w" hook ${words}) || exit 1`;
/** The scan is left to the hook that can read the message, if Git is going to run ours. */
const SCAN_LATER = `$([ -n "\${GIT_INDEX_FILE-}" ] && grep -qs "hook commit-[m]sg" "\${0%/*}/commit-msg" && echo --no-scan)`;
const scriptOf = (hook: string) => gitCommand(hook === 'commit-msg' ? 'commit-msg "$1"' : `pre-commit ${SCAN_LATER}`);

const OUR_BLOCK = /^# git-witness: begin\r?\n[\s\S]*?^# git-witness: end\r?\n/m;
const SHEBANG = '#!/bin/sh\n';
const SET_ASIDE = '.before-witness';
const CHAIN = `[ ! -x "$0${SET_ASIDE}" ] || exec "$0${SET_ASIDE}" "$@"\n`;

/**
 * Adds our hook to what is there or, without `program`, the command line's own file, takes it out and leaves the rest.
 * To do either twice changes nothing.
 */
export function setHook(options: WorkspaceOptions & { target: string; program?: string }) {
  return Workspace.useLocked(options, async (workspace) => {
    const { target, program } = options;
    if (target !== 'git' && target !== 'claude')
      throw new WitnessError('usage', 'there are hooks for git and for claude');
    const { top, commonDir } = workspace.requireRepository('a hook').location;
    if (program !== undefined) writeLauncher(join(commonDir, 'witness', 'launch'), program);
    if (target === 'claude') {
      const file = setClaudeHooks(join(top, '.claude', 'settings.json'), program !== undefined);
      return { ok: true, ...file, files: [file], managers: [] };
    }
    const hooks = resolve(top, (await settingsOf(workspace.root)).hooksPath ?? join(commonDir, 'hooks'));
    const set = program === undefined ? removeGitHook : addGitHook;
    const files = GIT_HOOKS.map((name) => join(hooks, name)).map((path) => ({ path, changed: set(path) }));
    const managers = program === undefined ? [] : managerEntries(top, hooks, gitCommand);
    return { ok: true, path: join(hooks, GIT_HOOKS[0]), changed: files.some((file) => file.changed), files, managers };
  });
}

/** A version manager may take this Node away, and then the one on PATH will do. */
function writeLauncher(path: string, program: string): void {
  const [node, script] = [process.execPath, program].map((file) => shellWord(file.replaceAll('\\', '/')));
  const gone = `echo 'witness has moved. Run witness hook install again, or delete' "$0" >&2; exit 1`;
  replaceFile(
    path,
    `${SHEBANG}[ -f ${script} ] || { ${gone}; }\nnode=${node}\n[ -x "$node" ] || node=node\nexec "$node" ${script} "$@"\n`,
  );
  chmodSync(path, 0o755);
}

const textAt = (path: string) => readFile(path, path, DOCUMENT_LIMIT)?.toString('latin1');

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** At the top of a shell script, which may end in `exit` or `exec`. Any other hook is set aside, and run after ours. */
function addGitHook(path: string): boolean {
  const [text, stats] = [textAt(path), lstatSync(path, { throwIfNoEntry: false })];
  const block = `# git-witness: begin\n${scriptOf(basename(path))}\n# git-witness: end\n`;
  if (text?.includes(block)) return false;
  const shebang = /^#!.*\b(?:ba|da|z|k)?sh\b.*\n/.exec(text ?? '')?.[0];
  let script = SHEBANG + block;
  if (text !== undefined && shebang && stats?.isFile() && isExecutable(path)) {
    script = shebang + block + text.slice(shebang.length).replace(OUR_BLOCK, '');
  } else if (stats) {
    if (existsSync(path + SET_ASIDE))
      throw new WitnessError('usage', `both ${path} and ${path}${SET_ASIDE} exist. Keep one of them.`);
    renameSync(path, path + SET_ASIDE);
    script += CHAIN;
  }
  replaceFile(path, Buffer.from(script, 'latin1'));
  if (!isExecutable(path)) chmodSync(path, 0o755);
  return true;
}

function removeGitHook(path: string): boolean {
  const text = textAt(path);
  if (text === undefined || !OUR_BLOCK.test(text)) return false;
  const rest = text.replace(OUR_BLOCK, '');
  if (rest === SHEBANG + CHAIN && lstatSync(path + SET_ASIDE, { throwIfNoEntry: false }))
    renameSync(path + SET_ASIDE, path);
  else if (rest === SHEBANG) rmSync(path);
  else replaceFile(path, Buffer.from(rest, 'latin1'));
  return true;
}

const Group = v.looseObject({ hooks: v.optional(v.array(v.looseObject({ command: v.optional(v.unknown()) }))) });
const Settings = v.looseObject({
  hooks: v.optional(v.record(v.string(), v.array(Group))),
  permissions: v.optional(v.looseObject({ deny: v.optional(v.array(v.string())) })),
});
type Settings = v.InferInput<typeof Settings>;
type Permissions = NonNullable<Settings['permissions']>;
type Hooks = NonNullable<Settings['hooks']>;

export function claudeHooks(): Hooks {
  const hooks = [{ type: 'command', command: CLAUDE_COMMAND }];
  // A witness that cannot start holds up these tools alone. Elsewhere a 2 would erase every prompt, and never let a turn end.
  const guard = [{ type: 'command', command: `${CLAUDE_COMMAND} || exit 2` }];
  return {
    PreToolUse: [
      ...[EDIT_TOOLS, PROMPT_TOOLS].map((tools) => ({ matcher: tools.join('|'), hooks: guard })),
      // `if` spares other shell commands the start of a process.
      ...['Bash', 'PowerShell'].map((matcher) => ({
        matcher,
        hooks: hooks.map((hook) => ({ ...hook, if: `${matcher}(*witness*)` })),
      })),
      { matcher: 'Monitor', hooks },
    ],
    UserPromptSubmit: [{ hooks }],
    Stop: [{ hooks }],
  };
}

function setClaudeHooks(path: string, wanted: boolean): { path: string; changed: boolean } {
  const document = new JsonDocument(path, readFile(path, path, DOCUMENT_LIMIT) ?? Buffer.from('{}\n'));
  document.check(Settings);
  const { hooks: before = {}, permissions: granted = {}, ...others } = document.value as Settings;
  const isOurs = ({ command }: { command?: unknown }) => /witness\/launch.* hook claude/.test(String(command));
  const ours = wanted ? claudeHooks() : {};
  const hooks: Hooks = {};
  for (const event of new Set([...Object.keys(before), ...Object.keys(ours)])) {
    const theirs = (before[event] ?? []).flatMap((group): Hooks[string] => {
      const kept = group.hooks?.filter((hook) => !isOurs(hook));
      return kept?.length === group.hooks?.length ? [group] : kept?.length ? [{ ...group, hooks: kept }] : [];
    });
    const groups = [...theirs, ...(ours[event] ?? [])];
    if (groups.length > 0 || before[event]?.length === 0) hooks[event] = groups;
  }
  const permissions = withDenials(granted, wanted);
  const members = [
    ['hooks', before, hooks],
    ['permissions', granted, permissions],
  ] as const;
  const changed = members.filter(([, old, now]) => JSON.stringify(old) !== JSON.stringify(now));
  if (changed.length === 0) return { path, changed: false };
  const isEmpty = (value: object) => Object.keys(value).length === 0;
  const edits = Object.fromEntries(changed.map(([key, , now]) => [key, isEmpty(now) ? undefined : now]));
  if ([hooks, permissions, others].every(isEmpty)) rmSync(path);
  else replaceFile(path, new JsonEditor(document).setMembers(edits).text);
  return { path, changed: true };
}

function withDenials(permissions: Permissions, wanted: boolean): Permissions {
  const { deny = [], ...others } = permissions;
  if (wanted) return { ...permissions, deny: [...new Set([...deny, ...DENY_RULES])] };
  const kept = deny.filter((rule) => !DENY_RULES.includes(rule));
  if (kept.length === deny.length) return permissions;
  return kept.length > 0 ? { ...permissions, deny: kept } : others;
}
