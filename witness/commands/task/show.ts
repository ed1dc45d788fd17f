import { command, EXIT } from '../../command.js';
import { operand, root } from '../../options.js';
import { runOutput } from '../../render/evidence.js';

export const show = command({
  name: 'show',
  summary: "Check a run's signature and print its evidence",
  options: {
    runId: operand("The run's id, or its start"),
    root,
  },
  example: 'task show 20260304-101500-4f2a91',
  async run(args) {
    return runOutput(await (await import('../../../src/agents/tasks/show.js')).showTask(args), EXIT.holds);
  },
});
