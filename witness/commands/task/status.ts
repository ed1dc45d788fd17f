import { clipped } from '../../../src/base/wording.js';
import { command } from '../../command.js';
import { root } from '../../options.js';
import { changeLines } from '../../render/evidence.js';
import { paragraphs } from '../../render/terminal.js';

const NEXT = {
  running: 'It is under way, and will be decided when it ends.',
  started: 'When the work is done, run `witness task finish`. To give it up, run `witness task abort`.',
  unverified: 'It was not verified. Mend the work and run `witness task finish`, or run `witness task abort`.',
};

export const status = command({
  name: 'status',
  summary: 'Show the task that is open here, and what it has changed so far',
  options: { root },
  example: 'task status',
  run: async (args) => (await import('../../../src/agents/tasks/status.js')).taskStatus(args),
  text: ({ run, changes }) =>
    run
      ? paragraphs(
          [`Task ${run.task.id}  ${clipped(run.task.text)}`, `in ${run.tasksFile}, since ${run.startedAt}`],
          changes.flatMap(changeLines),
          [NEXT[run.state]],
        )
      : ['No task is open in this worktree.'],
});
