import { command } from '../../command.js';
import { FLOW } from '../../options.js';
import { directiveLines, directiveOutput } from '../../render/flow.js';

export const next = command({
  name: 'next',
  summary: 'Print what is to be done next, and whose turn it is',
  options: FLOW,
  example: 'flow next --json',
  run: async (args) => (await import('../../../src/agents/workflow/supervisor.js')).nextDirective(args),
  text: directiveLines,
  output: directiveOutput,
});
