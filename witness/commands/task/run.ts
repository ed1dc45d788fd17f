import { command } from '../../command.js';
import { TASK, verify } from '../../options.js';
import { runLines } from '../../render/evidence.js';

export const run = command({
  name: 'run',
  summary: 'Run a runner on a task, and tick it if the evidence holds',
  options: {
    ...TASK,
    timeoutMs: { type: 'count', describe: 'How long the runner may take' },
    verify,
    argv: { type: 'argv', required: true, describe: 'the runner and its arguments' },
  },
  example: "task run tasks.md 2.1 -- claude -p 'Do task 2.1'",
  supervised: true,
  run: async (args) => (await import('../../../src/agents/tasks/run.js')).runTask(args),
  text: runLines,
});
