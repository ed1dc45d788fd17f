import { command } from '../../command.js';
import { FLOW, operand } from '../../options.js';
import { statusLines } from '../../render/flow.js';

export const finding = command({
  name: 'finding',
  summary: 'Resolve a finding of the newest review',
  options: {
    n: { type: 'count', positional: true, required: true, describe: 'Its number' },
    resolution: operand('fixed, accept, defer or false-positive'),
    reason: { type: 'string', describe: 'Why' },
    ...FLOW,
  },
  example: "flow finding 2 false-positive --reason 'Checked by the caller'",
  run: async (args) => (await import('../../../src/agents/workflow/review.js')).resolveFinding(args),
  text: statusLines,
});
