import { command } from '../../command.js';
import { FLOW } from '../../options.js';
import { directiveLines, directiveOutput } from '../../render/flow.js';

export const answer = command({
  name: 'answer',
  summary: 'Give the answer that the workflow waits for',
  options: { text: { type: 'list', positional: true, required: true, describe: 'The answer' }, ...FLOW },
  example: "flow answer 'Ten items at most'",
  run: async (args) =>
    (await import('../../../src/agents/workflow/supervisor.js')).answerFlow({ ...args, text: args.text.join(' ') }),
  text: directiveLines,
  output: directiveOutput,
});
