import { command } from '../../command.js';
import { FLOW, operand } from '../../options.js';
import { statusOutput } from '../../render/flow.js';

export const phase = command({
  name: 'phase',
  summary: 'Move to a phase, if its gates hold',
  options: {
    name: operand('The phase'),
    spec: { type: 'string', describe: 'Name the spec now' },
    ...FLOW,
  },
  example: 'flow phase phase6_implement',
  async run(args) {
    const { enterPhaseBy } = await import('../../../src/agents/workflow/phases.js');
    return statusOutput(await enterPhaseBy(process.stdin.isTTY ? 'manual' : 'command', args));
  },
});
