import type { Task } from '../../src/agents/specs/task-list.js';
import type { AuditedTask } from '../../src/agents/tasks/audit.js';
import { clipped, counted, sample } from '../../src/base/wording.js';
import { command, EXIT } from '../command.js';
import { key, operand, reason, root } from '../options.js';
import { changeLines, runLines, signedAs } from '../render/evidence.js';
import { detail, failed, type Line, notable, orElse, paragraphs, passed } from '../render/terminal.js';

const BOXES = { open: '[ ]', done: '[x]', 'in-progress': '[-]' };

const NEXT = {
  running: 'It is under way, and will be decided when it ends.',
  started: 'When the work is done, run `witness task finish`. To give it up, run `witness task abort`.',
  unverified: 'It was not verified. Mend the work and run `witness task finish`, or run `witness task abort`.',
};

const tasksFile = operand('The tasks file');
const TASK = {
  file: tasksFile,
  id: operand("The task's id, or L and its line"),
  key,
  root,
} as const;
const verify = {
  type: 'boolean',
  describe: 'Run the trusted commands; --no-verify leaves the task unverified',
} as const;

export const task = {
  name: 'task',
  summary: 'Tick tasks only on evidence',
  commands: [
    command({
      name: 'list',
      summary: 'Show the tasks of a Kiro, spec-kit or OpenSpec file',
      options: { file: tasksFile, root },
      example: 'task list tasks.md',
      run: async (args) => (await import('../../src/agents/tasks/audit.js')).listTasks(args),
      text: ({ tasks }) => orElse(tasks.map(taskLine), 'There is no task.'),
      output: ({ warnings }, { file }) => ({
        notes: warnings.map(({ line, message }) => `${file}:${line}: ${message}`),
      }),
    }),
    command({
      name: 'run',
      summary: 'Run an agent on a task, and tick it if the evidence holds',
      options: {
        ...TASK,
        timeoutMs: { type: 'count', describe: 'How long the agent may take' },
        verify,
        argv: { type: 'argv', required: true, describe: 'The agent and its arguments' },
      },
      example: "task run tasks.md 2.1 -- claude -p 'Do task 2.1'",
      supervised: true,
      run: async (args) => (await import('../../src/agents/tasks/run.js')).runTask(args),
      text: runLines,
    }),
    command({
      name: 'start',
      summary: 'Begin a task that is done by hand or in an editor',
      options: TASK,
      example: 'task start tasks.md 2.1',
      run: async (args) => (await import('../../src/agents/tasks/run.js')).startTask(args),
      text: (result) => [
        passed(`started ${result.task.id}  ${clipped(result.task.text)}`),
        'Do the work without committing or changing the plan. Then run: witness task finish',
      ],
    }),
    command({
      name: 'status',
      summary: 'Show the task that is open here, and what it has changed so far',
      options: { root },
      example: 'task status',
      run: async (args) => (await import('../../src/agents/tasks/status.js')).taskStatus(args),
      text: ({ run, changes }) =>
        run
          ? paragraphs(
              [`Task ${run.task.id}  ${clipped(run.task.text)}`, `in ${run.tasksFile}, since ${run.startedAt}`],
              changes.flatMap(changeLines),
              [NEXT[run.state]],
            )
          : ['No task is open in this worktree.'],
    }),
    command({
      name: 'finish',
      summary: 'End the task that was started, and tick it if the evidence holds',
      options: { verify, key, root },
      example: 'task finish',
      supervised: true,
      run: async (args) => (await import('../../src/agents/tasks/run.js')).finishTask(args),
      text: runLines,
    }),
    command({
      name: 'abort',
      summary: 'Give up the task that was started, and leave its changes in place',
      options: { root },
      example: 'task abort',
      run: async (args) => (await import('../../src/agents/tasks/status.js')).abortTask(args),
      text: ({ run: { task } }) => [
        passed(`aborted ${task.id}  ${clipped(task.text)}`),
        "Its changes are still in the tree, and count for the task's next run.",
      ],
    }),
    command({
      name: 'accept',
      summary: 'Tick a task on your word; it shows as manual for good',
      options: { ...TASK, reason, run: { type: 'string', describe: 'The run whose work you accept' } },
      example: "task accept tasks.md 2.1 --reason 'Checked on the device'",
      run: async (args) => (await import('../../src/agents/tasks/accept.js')).acceptTask(args),
      text: runLines,
    }),
    command({
      name: 'show',
      summary: "Check a run's signature and print its evidence",
      options: {
        runId: operand("The run's id, or its start"),
        root,
      },
      example: 'task show 20260304-101500-4f2a91',
      run: async (args) => (await import('../../src/agents/tasks/show.js')).showTask(args),
      text: runLines,
      output: () => ({ exit: EXIT.holds }),
    }),
    command({
      name: 'audit',
      summary: 'Fail on boxes that are ticked without evidence',
      options: {
        file: tasksFile,
        base: { type: 'string', describe: 'Look only at the boxes ticked since this revision' },
        root,
      },
      example: 'task audit tasks.md --base origin/main',
      run: async (args) => (await import('../../src/agents/tasks/audit.js')).auditTasks(args),
      text({ ok, tasks, problems }) {
        const count = (evidence: string) => tasks.filter((task) => task.evidence === evidence).length;
        const tally = `${counted(tasks.length, 'box', 'boxes')} ticked · ${count('verified')} verified · ${count('manually-accepted')} manual · ${count('none')} without evidence`;
        return paragraphs(tasks.flatMap(auditedLines), problems.map(notable), [
          ...(ok ? [] : ['Untick those, or say why with `witness task accept`.']),
          (ok ? passed : failed)(tally),
        ]);
      },
    }),
  ],
};

function taskLine({ id, text, state, optional, parent }: Task): Line {
  return `${parent === null ? '' : '  '}${BOXES[state]}${optional ? '*' : ''} ${id}  ${clipped(text)}`;
}

function auditedLines(task: AuditedTask): Line[] {
  const { id, text, evidence, runId, authenticity, reason, unproven, stale, changedSince } = task;
  const title = `${id}  ${clipped(text)}`;
  if (evidence === 'none') return [failed(title), detail('ticked without valid evidence')];
  return [
    (reason === null && !stale ? passed : notable)(title),
    detail(`${evidence} in ${runId}, ${signedAs(authenticity)}${reason === null ? '' : `: ${reason}`}`),
    ...(unproven === null ? [] : [detail(unproven)]),
    ...(stale ? [detail(`stale, changed since: ${sample(changedSince)}`)] : []),
  ];
}
