import { command, EXIT } from '../../command.js';
import { root } from '../../options.js';
import { standardInput } from '../../standard-input.js';

export const claude = command({
  name: 'claude',
  summary: 'Answer the event on standard input; Claude Code runs this',
  options: { root },
  example: 'hook claude < event.json',
  run: async (args) => (await import('../../../src/hooks/claude.js')).claudeHook(await standardInput(), args),
  text: ({ block, context }) => [block === undefined && context !== undefined && `witness: ${context}`],
  output({ block, warning }) {
    // Claude Code takes 2, and no other status, for a refusal.
    if (block !== undefined) return { complaints: [`witness: ${block}`], exit: EXIT.unchecked };
    return { raw: warning === undefined ? undefined : `${JSON.stringify({ systemMessage: `witness: ${warning}` })}\n` };
  },
});
