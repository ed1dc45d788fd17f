import { command } from '../../command.js';
import { FLOW } from '../../options.js';
import { completionLines } from '../../render/flow.js';

export const complete = command({
  name: 'complete',
  summary: 'Close the workflow and write its log; a success must pass every gate',
  options: {
    outcome: {
      type: 'string',
      choices: ['success', 'partial', 'reverted'],
      describe: 'How it has ended (default: success)',
    },
    ...FLOW,
  },
  example: 'flow complete',
  supervised: true,
  run: async (args) => (await import('../../../src/agents/workflow/complete.js')).completeFlow(args),
  text: completionLines,
});
