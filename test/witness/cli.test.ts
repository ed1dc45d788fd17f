import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { argumentsFor, findCommand } from '../../witness/arguments.js';
import { TOP } from '../../witness/commands/index.js';
import { BROKEN, CLI, LIST, PROJECT, Sandbox } from '../support/sandbox.js';

const PATHS = TOP.commands.flatMap((entry) =>
  entry.commands ? entry.commands.map((inner) => [[entry.name, inner.name], inner]) : [[[entry.name], entry]],
);

test.each(PATHS)('%j has help with an example', (path) => {
  const help = new Sandbox().ok(...path, '--help').stdout;
  expect(help).toMatch(new RegExp(`Examples:\\s+witness ${path.join(' ')}`));
});

test.each([
  [[]],
  [['verfy']],
  [['verify', '--strct']],
  [['verify', 'extra']],
  [['history']],
  [['verify', '--at']],
  [['ci', '--base', 'a', '--base', 'b']],
  [['history', 'timeline']],
  [['verify', '--no-at']],
  [['verify', '--strict=maybe']],
  [['verify', '--format', 'xml']],
  [['verify', '--at.x=1']],
  [['verify', '--sourceOnly']],
  [['verify', '-json']],
  [['verify', '-h', '-x']],
  [['verify', '--strict', 'false']],
  [['scope', '--max-loc', '-1']],
  [['task', 'run', 'tasks.md', '1', 'true']],
])('%j is a usage error, without a stack trace', (args) => {
  const repo = Sandbox.repository();
  const { status, stdout, stderr } = repo.witness(...args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^witness: [^\n]+\n$/);
  expect(JSON.parse(repo.witness('--json', ...args).stdout)).toMatchObject({ ok: false, error: { code: 'usage' } });
});

test.each([
  '-x',
  '--y',
  '--',
  '--json',
  '--file=a',
  '',
  "'a'",
  '"a"',
  'a=b',
  '007',
  '1e3',
  '__proto__',
  'true',
  'help',
])('the value %j reaches a command as typed', async (value) => {
  const parsed = (...argv) => {
    const { found, path, words } = findCommand(TOP, argv);
    return argumentsFor(found, path, words);
  };
  expect(
    await parsed('add', '--marker', value, `--desc=${value}`, '--no-exact', '--comment=true', '--', value),
  ).toEqual({
    id: value,
    marker: value,
    desc: value,
    exact: false,
    comment: true,
  });
  if (!value.startsWith('-')) expect(await parsed('add', '--exact', value)).toEqual({ id: value, exact: true });
  expect((await parsed('task', 'run', 'a', '1', '--', 'b', value)).argv).toEqual(['b', value]);
});

test('prints its version, and `history` is `witness history`', () => {
  const repo = Sandbox.signed();
  expect(repo.ok('--version').stdout.trim()).toBe(
    JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8')).version,
  );
  expect(repo.run(process.execPath, [CLI.replace(/witness.cjs$/, 'history.cjs'), 'summary']).stdout).toBe(
    repo.ok('history', 'summary').stdout,
  );
});

test("users' text stays text", () => {
  const nasty = '::error::x\n::stop-commands::y\r\x1b[2J\x9b##[error]\u202e';
  const repo = Sandbox.repository({
    'a.txt': nasty,
    [LIST]: { fixes: [{ id: nasty, desc: nasty, file: 'a.txt', marker: nasty }] },
  });
  repo.sign();
  repo.commit(nasty, { 'a.txt': '' });
  repo.ok('regen');
  for (const args of [
    ['list'],
    ['verify'],
    ['regen', '--dry-run'],
    ['history', 'regressions'],
    ['history', 'summary'],
    ['ci', '--base', 'HEAD~1'],
  ]) {
    for (const { output } of [repo.witness(...args), repo.witness(...args, '--json')]) {
      expect(output).toContain('stop-commands');
      expect(output.replaceAll('\n', '')).not.toMatch(/\p{Cc}|\u202e|##\[/u);
      expect(output).not.toMatch(/^\s*::/m);
    }
  }
  expect(repo.json(0, 'list')[0].id).toBe(nasty);
});

test('a large document arrives whole through a pipe, and a closed pipe changes no verdict', () => {
  const fixes = Array.from({ length: 3000 }, (_, id) => ({ id, file: 'a.js', marker: 'sum' }));
  const repo = Sandbox.repository({ 'a.js': BROKEN, [LIST]: { fixes } });
  const shell = (pipe) =>
    repo.run('bash', ['-c', `set -o pipefail; "$0" "$1" verify --json | ${pipe}`, process.execPath, CLI]);
  expect(JSON.parse(shell('(sleep 0.2; cat)').stdout).results).toHaveLength(3000);
  expect(shell('head -c 1')).toMatchObject({ status: 0, stderr: '' });
});

test('the help groups the commands, the three questions first, and a slip gets a suggestion', () => {
  const folder = new Sandbox();
  const { stdout } = folder.ok('--help');
  expect(
    stdout
      .replace(/\n {2}(\S+).*/g, ' $1')
      .split('\n\n')
      .slice(2, 6),
  ).toEqual([
    'Sign your fixes into a ledger, and check it: regen verify history resolve key',
    'Did this change take back earlier work? scan ci',
    'Is this fix in that release? contains backports',
    'Does this test prove it? prove',
  ]);
  const listed = stdout.split('Options:')[0].match(/(?<=^ {2})\S+/gm);
  expect(listed).toEqual([...new Set(TOP.commands.map(({ name }) => name))]);
  expect(folder.ok('help', 'task').stdout).toContain('witness task list');
  expect(folder.witness('histroy').stderr).toContain('Did you mean history?');
  expect(folder.witness('verify', '--stirct=true').stderr).toContain('unknown flag --stirct. Did you mean --strict?');
  expect(folder.witness('verify', '--source').stderr).toContain('unknown flag --source');
});

test.for([
  ['bash', `COMP_WORDS=(witness "$@"); COMP_CWORD=$#; _witness; echo "\${COMPREPLY[*]}"`, ''],
  [
    'zsh',
    'words=(witness "$@"); CURRENT=$#words; _witness',
    `compdef() { :; }; _files() { echo; }; compadd() { shift; set -- \${(M)@:#$words[CURRENT]*}; (( $# )) && echo $@; }`,
  ],
])('%s completes commands, flags and their values', ([shell, ask, stubs], { skip }) => {
  skip(Boolean(spawnSync(shell, ['--version']).error), `${shell} is not installed`);
  // The shell that asks need not be the user's usual one.
  const folder = new Sandbox().withEnv({ SHELL: shell === 'zsh' ? '/bin/bash' : '/bin/zsh' });
  const script = `witness() { "${process.execPath}" "${CLI}" "$@"; }\n${stubs}\n${folder.ok('completion', shell).stdout}\n${ask}`;
  const offered = (...words) => folder.run(shell, ['-c', script, shell, ...words]).output.trim();
  expect([
    offered('ver'),
    offered('history', 'reg'),
    offered('ci', '--strict', '--ba'),
    offered('ci', '--format', 'sa'),
    offered('task', 'list', ''),
    offered('completion', ''),
    offered('hook', ''),
    offered('verify', '--json', '--so'),
    offered('nonsense', ''),
  ]).toEqual([
    'verify',
    'regressions',
    '--base',
    'sarif',
    '',
    'bash zsh',
    'install uninstall pre-commit commit-msg claude',
    '--source-only',
    '',
  ]);
});
