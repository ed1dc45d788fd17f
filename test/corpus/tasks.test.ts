import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CORPUS, corpusJson } from '../support/corpus.js';
import { Sandbox } from '../support/sandbox.js';

test.each(Object.entries(corpusJson('tasks/expected.json')))(
  '%s has its tasks, and a tick is one byte',
  (name, counts) => {
    const before = readFileSync(join(CORPUS, 'tasks', name));
    const repo = Sandbox.repository({ 'tasks.md': before });
    const { tasks } = repo.json(0, 'task', 'list', 'tasks.md');
    const count = (state) => tasks.filter((task) => task.state === state).length;
    expect({ open: count('open'), done: count('done'), 'in-progress': count('in-progress') }).toEqual(counts);

    const last = tasks.findLast(({ state }) => state === 'open') ?? tasks[0];
    repo.ok('task', 'accept', 'tasks.md', last.id, '--reason', 'r');
    const after = readFileSync(repo.path('tasks.md'));
    expect([after.length, after.filter((byte, at) => byte !== before[at]).length]).toEqual([
      before.length,
      Number(last.state === 'open'),
    ]);
    expect(repo.json(0, 'task', 'list', 'tasks.md').tasks).toContainEqual({ ...last, state: 'done' });
  },
);
