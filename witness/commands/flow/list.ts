import type { FlowList } from '../../../src/agents/workflow/status.js';
import { command } from '../../command.js';
import { root } from '../../options.js';
import { type Line, orElse } from '../../render/terminal.js';

export const list = command({
  name: 'list',
  summary: 'Show every workflow',
  options: { root },
  example: 'flow list',
  run: async (args) => (await import('../../../src/agents/workflow/status.js')).listFlows(args),
  text: ({ workflows }) => orElse(workflows.map(workflowLine), 'There is no workflow.'),
});

function workflowLine({ id, active, started_at, preset, phase, outcome }: FlowList['workflows'][number]): Line {
  return `${active ? '*' : ' '} ${started_at.slice(0, 10)}  ${id}  ${preset}  ${outcome ?? `in ${phase}`}`;
}
