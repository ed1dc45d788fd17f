import { command, outputOf } from '../../command.js';
import { root } from '../../options.js';

export const list = command({
  name: 'list',
  summary: 'Show every workflow',
  options: { root },
  example: 'flow list',
  async run(args) {
    const result = await (await import('../../../src/agents/workflow/status.js')).listFlows(args);
    const lines = result.workflows.map(
      ({ id, active, started_at, preset, phase, outcome }) =>
        `${active ? '*' : ' '} ${started_at.slice(0, 10)}  ${id}  ${preset}  ${outcome ?? `in ${phase}`}`,
    );
    return outputOf(result, () => (lines.length === 0 ? ['There is no workflow.'] : lines));
  },
});
