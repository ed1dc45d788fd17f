import { fileURLToPath } from 'node:url';
import { short } from '../../src/base/wording.js';
import { describeLost } from '../../src/fixes/wording.js';
import type { ManagerEntry } from '../../src/hooks/managers.js';
import type { LostFix } from '../../src/scan/lost-fix.js';
import { command, EXIT } from '../command.js';
import { operand, root } from '../options.js';
import { failed, type Line, marked, notable, paragraphs, passed, standardInput } from '../render/terminal.js';

export const hook = {
  name: 'hook',
  summary: 'Enforce the gates in Git and in Claude Code',
  commands: [
    command({
      name: 'install',
      summary: 'Add the hook to those that are there',
      options: { target: operand('git or claude'), root },
      example: 'hook install git',
      run: async (args) =>
        (await import('../../src/hooks/install.js')).setHook({ ...args, program: fileURLToPath(import.meta.url) }),
      text(result) {
        const files = result.files.map(({ path, changed }) => passed(`${changed ? 'added to' : 'already in'} ${path}`));
        return paragraphs(files, ...result.managers.flatMap(managerAdvice));
      },
    }),
    command({
      name: 'uninstall',
      summary: 'Take the hook out, and leave the others',
      options: { target: operand('git or claude'), root },
      example: 'hook uninstall claude',
      run: async (args) => (await import('../../src/hooks/install.js')).setHook(args),
      text: ({ files }) => files.map(({ path, changed }) => passed(`${changed ? 'taken out of' : 'not in'} ${path}`)),
    }),
    command({
      name: 'pre-commit',
      summary: "Judge what is staged; Git's hook runs this",
      options: {
        scan: { type: 'boolean', describe: 'With --no-scan, leave earlier work to the commit-msg hook' },
        root,
      },
      example: 'hook pre-commit',
      run: async (args) => (await import('../../src/hooks/pre-commit.js')).preCommit(args),
      async output({ ok, newlyRegressed, undone, objections, notes }) {
        const lost = marked(failed, newlyRegressed.map(describeLost));
        const advice =
          'Put the code back, or say why with `witness amend` or `witness retire`, and stage the fix list.';
        const meant = (id: string) =>
          `put that trailer into the message, and run: WITNESS_UNDOES='${id} <reason>' git commit`;
        return {
          complaints: paragraphs(
            lost,
            [lost.length > 0 && advice],
            await refusal(undone, meant),
            objections.map(failed),
          ),
          notes: ok ? [] : notes,
        };
      },
    }),
    command({
      name: 'commit-msg',
      summary: "Scan what is staged under its message; Git's hook runs this",
      options: { file: operand('The file with the message'), root },
      example: 'hook commit-msg .git/COMMIT_EDITMSG',
      run: async (args) => (await import('../../src/hooks/pre-commit.js')).commitMessage(args),
      output: async ({ ok, undone, notes }) => ({
        complaints: await refusal(undone, (id) => `end the message with the line: Undoes-Fix: ${id} <reason>`),
        notes: ok ? [] : notes,
      }),
    }),
    command({
      name: 'claude',
      summary: 'Answer the event on standard input; Claude Code, Cursor and Copilot CLI run this',
      options: { root },
      example: 'hook claude < event.json',
      run: async (args) => (await import('../../src/hooks/claude.js')).claudeHook(await standardInput(), args),
      text: ({ block, context, host }) => [
        host === 'claude' && !block && context !== undefined && `witness: ${context}`,
      ],
      output({ block, warning, host = 'claude', kind }) {
        const raw = (value: object) => `${JSON.stringify(value)}\n`;
        if (block === undefined)
          return warning === undefined
            ? {}
            : { raw: raw({ systemMessage: `witness: ${warning}` }), notes: host === 'claude' ? [] : [warning] };
        const reason = `witness: ${block}`;
        // Only Claude Code takes a status for an answer to the end of a turn.
        if (kind === 'stop' && host !== 'claude')
          return { raw: raw(host === 'cursor' ? { followup_message: reason } : { decision: 'block', reason }) };
        const denial = {
          claude: undefined,
          cursor: { permission: 'deny', agent_message: reason, user_message: reason },
          copilot: { permissionDecision: 'deny', permissionDecisionReason: reason },
        }[host];
        // Each takes 2 for a refusal.
        return { complaints: reason.split('\n'), raw: denial && raw(denial), exit: EXIT.unchecked };
      },
    }),
  ],
};

async function refusal(undone: LostFix[], meant: (id: string) => string): Promise<Line[]> {
  if (!undone[0]) return [];
  const { byUndoer, describeLoss, mending } = await import('../../src/scan/wording.js');
  return paragraphs(marked(failed, byUndoer(undone).map(describeLoss)), [
    mending('HEAD'),
    `Then stage the result. If the undo is meant, ${meant(short(undone[0].fix.commit))}`,
  ]);
}

function managerAdvice({ name, files, entry, command }: ManagerEntry): Line[][] {
  const what = files.some((file) => /\.(?:toml|jsonc?)$/.test(file)) ? 'the equivalent of this YAML' : 'this';
  return [
    [
      notable(
        `${name} replaces these hooks when it installs its own. To keep ours, have ${what} in ${files.join(' and ')}:`,
      ),
    ],
    entry.split('\n'),
    command ? [`Then run: ${command}`] : [],
  ];
}
