import { clipped } from '../../../src/base/wording.js';
import { command } from '../../command.js';
import { TASK } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const start = command({
  name: 'start',
  summary: 'Begin a task that is done by hand or in an editor',
  options: TASK,
  example: 'task start tasks.md 2.1',
  run: async (args) => (await import('../../../src/agents/tasks/run.js')).startTask(args),
  text: (result) => [
    passed(`started ${result.task.id}  ${clipped(result.task.text)}`),
    'Do the work without committing or changing the plan. Then run: witness task finish',
  ],
});
