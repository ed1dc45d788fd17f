import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { script } from '../support/scripts.js';
import { attempt, planned, WORK } from '../support/tasks.js';

test.each([
  ['moves', "fs.renameSync('sub', 'other')"],
  ['makes a repository of', "git('init', '-q', 'sub')"],
])('a run that %s the folder it was started from is decided all the same', (_, code) => {
  const repo = planned({}, { 'sub/a.js': ['a'] });
  repo.in('sub').ok('task', 'run', '../tasks.md', '1.1', '--', ...script(WORK + code));
  expect(repo.json(0, 'task', 'audit', 'tasks.md').tasks).toMatchObject([{ id: '1.1', evidence: 'verified' }]);
});

test.runIf(process.platform !== 'win32')("a name that reads like a path of Windows' is kept as it is", () => {
  const [repo, names] = [planned(), ['..\\x', 'C:\\out', 'a\\b', 'src/total.js']];
  const code = `const names = ${JSON.stringify(names)}; for (const name of names) write(name, name);`;
  const { status, runId } = attempt(repo, `${code} report({ outcome: 'completed', changedFiles: names })`);
  expect([status, repo.json(0, 'task', 'show', runId).changes.map(({ path }) => path)]).toEqual(['verified', names]);
  expect(repo.json(0, 'task', 'audit', 'tasks.md').tasks).toMatchObject([{ stale: false }]);
});

test('a finish that could not decide can be tried again', () => {
  const repo = planned();
  const { runId } = repo.json(0, 'task', 'start', 'tasks.md', '1.1');
  const misnamed = Buffer.concat([Buffer.from(repo.path('caf')), Buffer.from([0xe9])]);
  writeFileSync(misnamed, 'x');
  expect(repo.write({ 'src/total.js': ['total'] }).json(2, 'task', 'finish').error.message).toContain('not UTF-8');
  rmSync(misnamed);
  expect(repo.json(2, 'task', 'finish', '--root', 'src').error.message).toContain('another folder');
  expect(repo.json(0, 'task', 'finish')).toMatchObject({ runId, status: 'verified' });
});
