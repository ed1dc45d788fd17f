import { expect, test } from 'vitest';
import { script } from '../support/scripts.js';
import { planned, WORK } from '../support/tasks.js';

test.each([
  ['moves', "fs.renameSync('sub', 'other')"],
  ['makes a repository of', "git('init', '-q', 'sub')"],
])('a run that %s the folder it was started from is decided all the same', (_, code) => {
  const repo = planned({}, { 'sub/a.js': ['a'] });
  repo.in('sub').ok('task', 'run', '../tasks.md', '1.1', '--', ...script(WORK + code));
  expect(repo.json(0, 'task', 'audit', 'tasks.md').tasks).toMatchObject([{ id: '1.1', evidence: 'verified' }]);
});
