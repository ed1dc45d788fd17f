import { command } from '../../command.js';
import { flowId, root } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const log = command({
  name: 'log',
  summary: "Write a closed workflow's log again, from its ledger",
  options: { id: flowId, root },
  example: 'flow log cart-limits',
  run: async (args) => (await import('../../../src/agents/workflow/complete.js')).restoreLog(args),
  text: ({ log }) => [passed(`wrote ${log}`)],
});
