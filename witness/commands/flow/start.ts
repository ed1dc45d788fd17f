import { command } from '../../command.js';
import { FLOW, flowId } from '../../options.js';
import { statusLines } from '../../render/flow.js';

export const start = command({
  name: 'start',
  summary: 'Take a baseline, and begin a workflow in this worktree',
  options: {
    id: flowId,
    preset: { type: 'string', describe: 'openspec (the default), spec-build, spec-forge, or one from the config' },
    spec: { type: 'string', describe: 'The spec, which need not exist yet' },
    intent: { type: 'string', describe: 'A file with the request in your own words' },
    ...FLOW,
  },
  example: 'flow start cart-limits --spec specs/cart.md',
  run: async (args) => (await import('../../../src/agents/workflow/start.js')).startFlow(args),
  text: statusLines,
});
