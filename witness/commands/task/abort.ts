import { clipped } from '../../../src/base/wording.js';
import { command, outputOf } from '../../command.js';
import { root } from '../../options.js';
import { passed } from '../../render/terminal.js';

export const abort = command({
  name: 'abort',
  summary: 'Give up the task that was started, and leave its changes in place',
  options: { root },
  example: 'task abort',
  async run(args) {
    const result = await (await import('../../../src/agents/tasks/status.js')).abortTask(args);
    const { id, text } = result.run.task;
    return outputOf(result, () => [
      passed(`aborted ${id}  ${clipped(text)}`),
      "Its changes are still in the tree, and count for the task's next run.",
    ]);
  },
});
