import { command } from '../../command.js';
import { FLOW, flowId } from '../../options.js';
import { statusLines } from '../../render/flow.js';

export const resume = command({
  name: 'resume',
  summary: 'Continue a workflow here, from its ledger',
  options: { id: flowId, ...FLOW },
  example: 'flow resume cart-limits',
  run: async (args) => (await import('../../../src/agents/workflow/start.js')).resumeFlow(args),
  text: statusLines,
});
