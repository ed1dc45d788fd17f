import { fileURLToPath } from 'node:url';
import { describeLost } from '../../src/fixes/wording.js';
import type { ManagerEntry } from '../../src/hooks/managers.js';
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
      options: { root },
      example: 'hook pre-commit',
      run: async (args) => (await import('../../src/hooks/pre-commit.js')).preCommit(args),
      output({ ok, newlyRegressed, objections, notes }) {
        const lost = marked(failed, newlyRegressed.map(describeLost));
        const advice =
          'Put the code back, or say why with `witness amend` or `witness retire`, and stage the fix list.';
        return {
          complaints: paragraphs(lost, [lost.length > 0 && advice], objections.map(failed)),
          notes: ok ? [] : notes,
        };
      },
    }),
    command({
      name: 'claude',
      summary: 'Answer the event on standard input; Claude Code runs this',
      options: { root },
      example: 'hook claude < event.json',
      run: async (args) => (await import('../../src/hooks/claude.js')).claudeHook(await standardInput(), args),
      text: ({ block, context }) => [block === undefined && context !== undefined && `witness: ${context}`],
      output({ block, warning }) {
        // Claude Code takes 2, and no other status, for a refusal.
        if (block !== undefined) return { complaints: [`witness: ${block}`], exit: EXIT.unchecked };
        return {
          raw: warning === undefined ? undefined : `${JSON.stringify({ systemMessage: `witness: ${warning}` })}\n`,
        };
      },
    }),
  ],
};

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
