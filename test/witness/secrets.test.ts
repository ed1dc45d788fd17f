import { describe, expect, test } from 'vitest';
import { streamMask } from '../../src/base/secrets.js';
import { fixed } from '../support/proofs.js';
import { Sandbox, temporaryFolder } from '../support/sandbox.js';
import { script } from '../support/scripts.js';
import { planned, WORK } from '../support/tasks.js';

const SECRET = 'made-up-value-9';
const holders = (repo, folder) => repo.run('grep', ['-rl', SECRET, folder, '--exclude-dir=.git']).stdout;

test("evidence has the agent's name and a digest of its arguments, and no secret of its report", () => {
  const repo = planned().withEnv({ API_TOKEN: SECRET });
  const argv = [...script(`${WORK} report({ outcome: 'completed', summary: process.env.API_TOKEN })`), SECRET];
  const { runner, report } = JSON.parse(repo.ok('task', 'run', 'tasks.md', '1.1', '--json', '--', ...argv).stdout);
  expect([runner.argv, report.summary]).toEqual([['node'], '***']);
  expect(runner.argvSha256).toMatch(/^[0-9a-f]{64}$/);
  expect(holders(repo, '.')).toBe('');
});

describe('a string that a fix has removed is not written down, and its return is still found', () => {
  const around = (line) => [
    "const pg = require('pg');",
    line,
    "module.exports = new pg.Pool({ user: 'app', password });",
  ];
  test.each([
    ['db.js', around(`const password = '${SECRET}';`), around('const password = process.env.DB_PASSWORD;')],
    [
      'db.yml',
      ['database:', `  password: ${SECRET}`, '  port: 5'],
      ['database:', '  password_file: /run/db', '  port: 5'],
    ],
    ['db.sh', ['set -e', `connect --password ${SECRET}`, 'migrate'], ['set -e', 'connect --ask-password', 'migrate']],
  ])('in %s', (path, before, after) => {
    const repo = Sandbox.repository({ [path]: before });
    repo.commit('Fix the leak', { [path]: after });
    repo.ok('add', 'DB', '--from', 'HEAD');
    repo.ok('regen');
    expect(holders(repo, '.')).toBe('');
    repo.json(0, 'verify');
    expect(repo.write({ [path]: before }).json(1, 'verify').results).toMatchObject([{ reason: 'absent' }]);
  });
});

describe('the tests of a proof', () => {
  const TEST = [
    "const { one } = require('./one.js');",
    "require('node:test')('is one', () => require('assert').equal(one(), 1, `with ${process.env.API_TOKEN}`));",
  ];
  const proven = () =>
    fixed({ 'one.js': ['exports.one = () => 0;'] }, { 'one.js': ['exports.one = () => 1;'], 'one.test.js': TEST });

  test.each(['text', 'json', 'sarif', 'junit', 'markdown'])('print no secret variable into %s', (format) => {
    const repo = proven().withEnv({ API_TOKEN: SECRET });
    repo.ok('add', 'ONE', '--from', 'HEAD', '--prove');
    repo.commit('Guard it');
    repo.branch('work').commit('Break it', { 'one.js': ['exports.one = () => 1;', 'exports.one = () => 2;'] });
    const { status, output } = repo.witness('ci', '--base', 'main', '--prove', '--format', format);
    expect([status, output.includes(SECRET), holders(repo, '.')]).toEqual([1, false, '']);
    expect(output).toMatch(/with (?:\\?\*){3}/);
  });

  test('leave no untracked file in the copy that is kept', () => {
    const TMPDIR = temporaryFolder();
    const repo = proven().withEnv({ TMPDIR });
    repo.write({ '.env': [`KEY=${SECRET}`] }).ok('add', 'ONE', '--from', 'HEAD', '--prove');
    expect([repo.run('ls', [TMPDIR]).stdout, holders(repo, TMPDIR)]).toEqual([expect.stringContaining('kept'), '']);
  });
});

test('a secret is masked wherever a stream is cut', ({ onTestFinished }) => {
  process.env.MADE_UP_TOKEN = SECRET;
  onTestFinished(() => void delete process.env.MADE_UP_TOKEN);
  const text = Buffer.from(`a ${SECRET} made-up`);
  for (let at = 0; at <= text.length; at++) {
    const mask = streamMask();
    expect([mask(text.subarray(0, at)), mask(text.subarray(at)), mask()].join('')).toBe('a *** made-up');
  }
});
