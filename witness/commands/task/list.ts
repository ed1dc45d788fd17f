import { clipped } from '../../../src/base/wording.js';
import { command } from '../../command.js';
import { root, tasksFile } from '../../options.js';

const BOXES = { open: '[ ]', done: '[x]', 'in-progress': '[-]' };

export const list = command({
  name: 'list',
  summary: 'Show the tasks of a Kiro, spec-kit or OpenSpec file',
  options: { file: tasksFile, root },
  example: 'task list tasks.md',
  async run(args) {
    const result = await (await import('../../../src/agents/tasks/audit.js')).listTasks(args);
    const lines = result.tasks.map(
      ({ id, text, state, optional, parent }) =>
        `${parent === null ? '' : '  '}${BOXES[state]}${optional ? '*' : ''} ${id}  ${clipped(text)}`,
    );
    const notes = result.warnings.map(({ line, message }) => `${args.file}:${line}: ${message}`);
    return { json: result, text: () => (lines.length === 0 ? ['There is no task.'] : lines), notes };
  },
});
