import { command } from '../../command.js';
import { FLOW } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const checkpoint = command({
  name: 'checkpoint',
  summary: "Write CHECKPOINT.md and each role's state",
  options: FLOW,
  example: 'flow checkpoint',
  run: async (args) => (await import('../../../src/agents/workflow/checkpoint.js')).checkpointFlow(args),
  text: ({ written }) => written.map((path) => passed(`wrote ${path}`)),
});
