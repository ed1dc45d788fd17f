import { command } from '../../command.js';
import { root } from '../../options.js';
import { statusLines } from '../../render/flow.js';

export const status = command({
  name: 'status',
  summary: 'Show the phase, the review and the scope',
  options: {
    id: { type: 'string', positional: true, describe: 'The workflow (default: the one in this worktree)' },
    root,
  },
  example: 'flow status --json',
  run: async (args) => (await import('../../../src/agents/workflow/status.js')).flowStatus(args),
  text: statusLines,
});
