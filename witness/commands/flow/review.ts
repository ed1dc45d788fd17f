import { command } from '../../command.js';
import { FLOW, operand } from '../../options.js';
import { statusOutput } from '../../render/flow.js';

export const review = command({
  name: 'review',
  summary: 'Record a review of the change as it is now',
  options: {
    file: operand('The review, as JSON or Markdown'),
    ...FLOW,
  },
  example: 'flow review review.md',
  async run(args) {
    return statusOutput(await (await import('../../../src/agents/workflow/review.js')).recordReview(args));
  },
});
