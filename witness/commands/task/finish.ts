import { command } from '../../command.js';
import { key, root, verify } from '../../options.js';
import { runLines } from '../../render/evidence.js';

export const finish = command({
  name: 'finish',
  summary: 'End the task that was started, and tick it if the evidence holds',
  options: { verify, key, root },
  example: 'task finish',
  supervised: true,
  run: async (args) => (await import('../../../src/agents/tasks/run.js')).finishTask(args),
  text: runLines,
});
