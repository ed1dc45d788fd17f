import { command } from '../../command.js';
import { reason, TASK } from '../../options.js';
import { runLines } from '../../render/evidence.js';

export const accept = command({
  name: 'accept',
  summary: 'Tick a task on your word; it shows as manual for good',
  options: { ...TASK, reason, run: { type: 'string', describe: 'The run whose work you accept' } },
  example: "task accept tasks.md 2.1 --reason 'Checked on the device'",
  run: async (args) => (await import('../../../src/agents/tasks/accept.js')).acceptTask(args),
  text: runLines,
});
