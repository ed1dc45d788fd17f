import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { init } from '../../src/index.js';
import { CONFIG, Sandbox } from '../support/sandbox.js';

const NODE = { 'package.json': { scripts: { test: 'node total.js' } } };

test.each([
  ['npm test', NODE],
  ['pnpm test', { ...NODE, 'pnpm-lock.yaml': '' }],
  ['bun run test', { ...NODE, 'bun.lock': '' }],
  ['yarn test', { 'package.json': { packageManager: 'yarn@4.1.0', scripts: { test: 'jest' } } }],
  ['go test ./...', { 'go.mod': '', 'package.json': { scripts: { build: 'x' } } }],
  ['cargo test', { 'Cargo.toml': '', 'tests/test_cli.py': '' }],
  ['python3 -m pytest', { 'tests/test_cart.py': '' }],
  ['uv run python -m pytest', { 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }],
  ['./gradlew test', { gradlew: '', 'build.gradle': '' }],
  ['make test', { Makefile: 'all:\ntest: all\n', test: 'a file' }],
])('init finds %s', async (command, files) => {
  const folder = new Sandbox().write(files);
  expect((await init(folder.options)).created).toContain(CONFIG);
  expect(folder.readJson(CONFIG).commands).toMatchObject([{ name: 'test', argv: command.split(' ') }]);
});

test.each([
  [{ 'package.json': { scripts: { test: 'echo "Error: no test specified" && exit 1' } } }],
  [{ 'package.json': '{', 'pyproject.toml': '[project]', Makefile: 'test := 1\n' }],
])('init writes no config for %j', async (files) => {
  const folder = new Sandbox().write(files);
  expect((await init(folder.options)).created).not.toContain(CONFIG);
  expect(folder.has(CONFIG)).toBe(false);
});

test('init leaves a config alone, and a link to one that is not there', async () => {
  const folder = new Sandbox().write({ ...NODE, [CONFIG]: '{} // mine' });
  await init(folder.options);
  expect(folder.read(CONFIG)).toBe('{} // mine');
  symlinkSync('elsewhere.json', folder.write({ [CONFIG]: null }).path(CONFIG));
  await expect(init(folder.options)).rejects.toThrow(CONFIG);
  expect(folder.has('elsewhere.json')).toBe(false);
});

test('the config that init writes verifies a task', () => {
  const repo = Sandbox.repository({ ...NODE, 'tasks.md': ['- [ ] 1. Add the total'] });
  repo.ok('task', 'start', 'tasks.md', '1');
  const refused = repo.write({ 'total.js': ['exports.total = 1;'] }).witness('task', 'finish');
  expect(refused.status).toBe(1);
  repo.follow(refused.stdout, 'witness init');
  repo.ok('task', 'start', 'tasks.md', '1');
  const run = repo.json(0, 'task', 'finish');
  expect(run.commands).toMatchObject([{ argv: ['npm', 'test'], outcome: 'passed' }]);
});
