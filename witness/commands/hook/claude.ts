import { command, EXIT } from '../../command.js';
import { root } from '../../options.js';
import { standardInput } from '../../standard-input.js';

export const claude = command({
  name: 'claude',
  summary: 'Answer the event on standard input; Claude Code runs this',
  options: { root },
  example: 'hook claude < event.json',
  async run(args) {
    const answer = await (await import('../../../src/hooks/claude.js')).claudeHook(await standardInput(), args);
    const { block, context, warning } = answer;
    // Claude Code takes 2, and no other status, for a refusal.
    if (block !== undefined)
      return { json: answer, text: () => [], complaints: [`witness: ${block}`], exit: EXIT.unchecked };
    const raw = warning === undefined ? undefined : `${JSON.stringify({ systemMessage: `witness: ${warning}` })}\n`;
    return { json: answer, text: () => (context === undefined ? [] : [`witness: ${context}`]), raw };
  },
});
