import { command } from '../../command.js';
import { FLOW, operand } from '../../options.js';
import { statusLines } from '../../render/flow.js';

export const phase = command({
  name: 'phase',
  summary: 'Move to a phase, if its gates hold',
  options: {
    name: operand('The phase'),
    spec: { type: 'string', describe: 'Name the spec now' },
    ...FLOW,
  },
  example: 'flow phase phase6_implement',
  run: async (args) =>
    (await import('../../../src/agents/workflow/phases.js')).enterPhaseBy(
      process.stdin.isTTY ? 'manual' : 'command',
      args,
    ),
  text: statusLines,
});
