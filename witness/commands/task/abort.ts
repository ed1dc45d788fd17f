import { clipped } from '../../../src/base/wording.js';
import { command } from '../../command.js';
import { root } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const abort = command({
  name: 'abort',
  summary: 'Give up the task that was started, and leave its changes in place',
  options: { root },
  example: 'task abort',
  run: async (args) => (await import('../../../src/agents/tasks/status.js')).abortTask(args),
  text: ({ run: { task } }) => [
    passed(`aborted ${task.id}  ${clipped(task.text)}`),
    "Its changes are still in the tree, and count for the task's next run.",
  ],
});
