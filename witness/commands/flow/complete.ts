import { command } from '../../command.js';
import { FLOW } from '../../options.js';
import { completionOutput } from '../../render/flow.js';
import { supervised } from '../../supervision.js';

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
  async run(args) {
    const { completeFlow } = await import('../../../src/agents/workflow/complete.js');
    return completionOutput(await supervised((supervision) => completeFlow({ ...args, ...supervision })));
  },
});
