import { command } from '../../command.js';
import { key, root, verify } from '../../options.js';
import { runOutput } from '../../render/evidence.js';
import { supervised } from '../../supervision.js';

export const finish = command({
  name: 'finish',
  summary: 'End the task that was started, and tick it if the evidence holds',
  options: { verify, key, root },
  example: 'task finish',
  async run(args) {
    const { finishTask } = await import('../../../src/agents/tasks/run.js');
    return runOutput(await supervised((supervision) => finishTask({ ...args, ...supervision })));
  },
});
