import { command } from '../../command.js';
import { FLOW, operand } from '../../options.js';
import { statusLines } from '../../render/flow.js';

export const review = command({
  name: 'review',
  summary: 'Record a review of the change as it is now',
  options: {
    file: operand('The review, as JSON or Markdown'),
    ...FLOW,
  },
  example: 'flow review review.md',
  run: async (args) => (await import('../../../src/agents/workflow/review.js')).recordReview(args),
  text: statusLines,
});
