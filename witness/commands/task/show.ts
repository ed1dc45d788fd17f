import { command, EXIT } from '../../command.js';
import { operand, root } from '../../options.js';
import { runLines } from '../../render/evidence.js';

export const show = command({
  name: 'show',
  summary: "Check a run's signature and print its evidence",
  options: {
    runId: operand("The run's id, or its start"),
    root,
  },
  example: 'task show 20260304-101500-4f2a91',
  run: async (args) => (await import('../../../src/agents/tasks/show.js')).showTask(args),
  text: runLines,
  output: () => ({ exit: EXIT.holds }),
});
