import type { Task } from '../../../src/agents/specs/task-list.js';
import { clipped } from '../../../src/base/wording.js';
import { command } from '../../command.js';
import { root, tasksFile } from '../../options.js';
import { type Line, orElse } from '../../render/terminal.js';

const BOXES = { open: '[ ]', done: '[x]', 'in-progress': '[-]' };

export const list = command({
  name: 'list',
  summary: 'Show the tasks of a Kiro, spec-kit or OpenSpec file',
  options: { file: tasksFile, root },
  example: 'task list tasks.md',
  run: async (args) => (await import('../../../src/agents/tasks/audit.js')).listTasks(args),
  text: ({ tasks }) => orElse(tasks.map(taskLine), 'There is no task.'),
  output: ({ warnings }, { file }) => ({ notes: warnings.map(({ line, message }) => `${file}:${line}: ${message}`) }),
});

function taskLine({ id, text, state, optional, parent }: Task): Line {
  return `${parent === null ? '' : '  '}${BOXES[state]}${optional ? '*' : ''} ${id}  ${clipped(text)}`;
}
