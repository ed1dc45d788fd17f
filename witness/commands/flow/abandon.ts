import { command } from '../../command.js';
import { FLOW, reason } from '../../options.js';
import { completionLines } from '../../render/flow.js';

export const abandon = command({
  name: 'abandon',
  summary: 'Close the workflow without a result',
  options: { reason, ...FLOW },
  example: "flow abandon --reason 'No longer wanted'",
  run: async (args) => (await import('../../../src/agents/workflow/complete.js')).abandonFlow(args),
  text: completionLines,
});
