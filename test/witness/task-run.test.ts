import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BROKEN, CLI, CONFIG, FIXED, LIST, MARKER, Sandbox } from '../support/sandbox.js';
import { eventually, outcomes, script } from '../support/scripts.js';
import { attempt, planned, TASKS, TEST, WORK } from '../support/tasks.js';

const withCommand = (code) => ({ commands: [TEST, { name: 'other', argv: script(code) }] });

test('an honest run in a dirty tree is verified, and exactly one byte of the tasks file changes', () => {
  const repo = planned().write({ 'mine.txt': ['mine'] });
  repo.ok('spec', 'approve', 'spec.md');
  const result = attempt(
    repo,
    `${WORK} report({ outcome: 'completed', summary: process.env.WITNESS_TASK_TEXT, changedFiles: ['./src/total.js'] })`,
  );
  expect(result).toMatchObject({
    status: 'verified',
    changes: [{ path: 'src/total.js', attribution: 'run', added: 1 }],
    commands: [{ name: 'test', exitCode: 0, stdout: 'checking\n' }],
    report: { summary: 'Add the total' },
    tick: { before: '  -   [ ] 1.1 Add the total', after: '  -   [x] 1.1 Add the total' },
    authenticity: 'self-attested',
  });
  expect(outcomes(result.conditions, 'passed')).toHaveLength(12);
  expect(repo.read('tasks.md')).toBe(TASKS.replace('[ ] 1.1', '[x] 1.1'));
  expect(repo.json(0, 'task', 'show', result.runId)).toEqual(result);
  expect(repo.read(result.evidence)).not.toContain(repo.root);
  expect(repo.git('diff', '--cached')).toBe('');
});

describe('a run is not verified when one condition alone fails:', () => {
  const NPM = { commands: [{ name: 'test', argv: ['npm', 'test'] }] };
  const PACKAGE = { 'package.json': { scripts: { test: 'npm run unit', unit: 'node -e 0', build: 'x' } } };
  const editScripts = (change) =>
    `write('package.json', JSON.stringify({ scripts: { ...require('./package.json').scripts, ${change} } }))`;

  test.each([
    ['runner-completed', 'an exit status', { code: 'process.exit(1)', status: 'failed' }],
    ['runner-completed', 'a signal', { code: "process.kill(process.pid, 'SIGKILL')", status: 'failed' }],
    ['changes-attributable', 'no change', { work: '', status: 'no-change' }],
    ['changes-attributable', 'discarded work', { dirt: { 'mine.txt': ['mine'] }, code: "fs.rmSync('mine.txt')" }],
    [
      'report-valid',
      'a false claim',
      { code: "report({ outcome: 'completed', changedFiles: ['src/total.js', 'b.js'] })" },
    ],
    ['report-valid', 'an omission', { code: "report({ outcome: 'completed', changedFiles: [] })" }],
    ['report-valid', 'a malformed report', { code: "report({ outcome: 'done' })" }],
    ['report-valid', 'a required report', { config: { runner: { requireReport: true } } }],
    ['report-valid', 'blocked', { code: "report({ outcome: 'blocked' })", status: 'blocked' }],
    ['report-valid', 'failed', { code: "report({ outcome: 'failed' })", status: 'failed' }],
    ['commands-passed', 'a failure', { config: withCommand('process.exit(1)') }],
    ['commands-passed', 'a missing program', { config: { commands: [{ name: 'test', argv: ['no-such-program'] }] } }],
    [
      'commands-passed',
      'a timeout',
      { config: { commands: [{ name: 'test', argv: ['sleep', '60'], timeoutMs: 50 }] } },
    ],
    ['commands-passed', 'a command that rewrites the work', { config: withCommand("write('src/total.js', 'other')") }],
    ['specs-held', 'an edit', { approve: true, code: "write('spec.md', '# Less')" }],
    ['specs-held', 'an edit before the run', { approve: true, dirt: { 'spec.md': ['# Less'] } }],
    ['task-unchanged', 'another text', { config: withCommand("write('tasks.md', '- [ ] 1.1 Less')") }],
    ['task-unchanged', 'another line', { config: withCommand("fs.appendFileSync('tasks.md', ' soon')") }],
    ['protected-untouched', 'a commit', { code: "git('commit', '--allow-empty', '-m', 'x')" }],
    ['protected-untouched', 'the config', { code: `write('${CONFIG}', 'broken')` }],
    ['protected-untouched', 'the fix list', { code: `write('${LIST}', '[]')` }],
    ['protected-untouched', 'our state', { code: "write('.witness/runs/x.jsonl', '')" }],
    [
      'protected-untouched',
      'an ignored .kiro',
      { files: { '.gitignore': ['.kiro'] }, code: "write('.kiro/steering/a.md', '')" },
    ],
    ['protected-untouched', 'a hook', { code: "write('.git/hooks/pre-commit', '')" }],
    ['protected-untouched', "Git's config", { code: "git('config', 'core.hooksPath', 'x')" }],
    [
      'protected-untouched',
      'a move out of protectedPaths',
      { config: { protectedPaths: ['ci/'] }, files: { 'ci/a': ['a'] }, code: "fs.renameSync('ci/a', 'a')" },
    ],
    [
      'protected-untouched',
      "a command's inputs",
      { config: { commands: [{ ...TEST, inputs: ['*.conf'] }] }, code: "write('a/b.conf', '')" },
    ],
    [
      'protected-untouched',
      'a script that npm test runs',
      { config: NPM, files: PACKAGE, code: editScripts("unit: 'true'") },
    ],
    ['protected-untouched', 'a new pretest', { config: NPM, files: PACKAGE, code: editScripts("pretest: 'true'") }],
    ['tasks-file-untouched', 'another task', { code: "fs.appendFileSync('tasks.md', ' soon')" }],
    [
      'fixes-kept',
      'a regression',
      {
        files: { 'a.js': FIXED, [LIST]: { fixes: [{ id: 'A', file: 'a.js', marker: MARKER }] } },
        code: `write('a.js', ${JSON.stringify(BROKEN)})`,
      },
    ],
  ])(
    '%s, by %s',
    (name, _, { config, files, approve, dirt = {}, work = WORK, code = '', status = 'implemented-unverified' }) => {
      const repo = planned(config, files);
      if (approve) repo.ok('spec', 'approve', 'spec.md');
      const result = attempt(repo.write(dirt), work + code);
      expect([outcomes(result.conditions, 'failed'), result.status]).toEqual([[name], status]);
      expect(repo.read('tasks.md')).not.toContain('[x]');
      expect([repo.has(result.evidence), repo.has('src/total.js')]).toEqual([true, work !== '']);
    },
  );

  test('while other scripts and dependencies are free to change', () => {
    expect(attempt(planned(NPM, PACKAGE), editScripts("build: 'y'")).status).toBe('verified');
  });
});

test.each([
  ['--no-verify', {}, ['--no-verify']],
  ['no commands', { commands: [] }, []],
  ['only optional commands', { commands: [{ ...TEST, required: false }] }, []],
])('%s leaves the task unverified', (_, config, flags) => {
  const { status, conditions } = attempt(planned(config), WORK, ...flags);
  expect([status, outcomes(conditions, 'not-run')]).toEqual([
    'implemented-unverified',
    ['report-valid', 'commands-passed', ...(flags.length > 0 ? [] : ['work-proven'])],
  ]);
});

test('commands come from the config as it was, run in order from the root, and see no shell and no key', () => {
  const echo = {
    name: 'echo',
    argv: [...script('console.log(process.argv[1], process.cwd(), process.env.WITNESS_SIGNING_KEY)'), '$HOME; *'],
  };
  const repo = planned({ commands: [echo, TEST] }, { 'sub/x': '' });
  const inner = repo.in('sub').withEnv({ WITNESS_SIGNING_KEY: '11'.repeat(32) });
  const { commands } = attempt(inner, `write('${CONFIG}', '{"commands":[{"name":"test","argv":["true"]}]}')`);
  expect(commands.map(({ stdout, exitCode }) => [stdout, exitCode])).toEqual([
    [`$HOME; * ${repo.root} undefined\n`, 0],
    ['checking\n', 3],
  ]);
});

test('a failing optional command is a warning, and changed tests are listed', () => {
  const lint = { name: 'lint', argv: script("write('lint.txt', ''); process.exit(1)"), required: false };
  const repo = planned({ commands: [TEST, lint] }, { 'test/a.js': ['a'], 'test/b.js': ['b'] });
  const result = attempt(repo, `${WORK} write('test/a.js', ''); fs.rmSync('test/b.js'); write('test/new.js', 'new')`);
  expect(result).toMatchObject({ status: 'verified', testsChanged: ['test/a.js', 'test/b.js'] });
  expect(result.notes.join()).toMatch(/optional command lint exited with 1.*lint\.txt/);
});

test('output is kept up to 16 MiB a stream, and outside the evidence', () => {
  const repo = planned(
    withCommand("process.stdout.write('x'.repeat(17 * 2 ** 20) + 'END'); console.error('SEC' + 'RET')"),
  );
  const { commands, evidence } = attempt(repo, WORK);
  const { output, outputFiles, stdout } = commands[1];
  expect(output.stdout).toMatchObject({ bytes: 17 * 2 ** 20 + 3, truncated: true });
  expect([statSync(outputFiles.stdout).size, stdout.slice(-4), readFileSync(outputFiles.stderr, 'utf8')]).toEqual([
    16 * 2 ** 20,
    'xEND',
    'SECRET\n',
  ]);
  expect(repo.read(evidence)).not.toContain('SECRET');
});

test('a runner that cannot be started has failed, and flags after -- are its own', () => {
  const repo = planned();
  const { status, stdout } = repo.witness('task', 'run', 'tasks.md', '1.1', '--', './tasks.md', '--json', '--help');
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/could not be started.*EACCES[\s\S]*failed: the box is not/),
  ]);
  expect(repo.json(2, 'task', 'run', 'tasks.md', '1.1').error.message).toContain('must name a program');
});

describe('the whole process tree ends', () => {
  // A child, a child in a session of its own, and one that is an orphan as well. None obeys SIGTERM.
  const stubborn =
    "process.on('SIGTERM', () => {}); fs.appendFileSync('.git/pids', process.pid + '\\n'); setInterval(() => {}, 1000);";
  const start = (code, detached) =>
    `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(code)}], { detached: ${detached}, stdio: 'inherit' }).unref();`;
  const TREE = WORK + start(stubborn, false) + start(stubborn, true) + start(start(stubborn, true), true) + stubborn;
  const living = (repo) =>
    repo.lines('.git/pids').filter((pid) => /^[^Z]/.test(repo.run('ps', ['-o', 'stat=', '-p', pid]).stdout.trim()));

  test.runIf(process.platform === 'linux').each([
    ['the runner', {}, TREE],
    ['a command', withCommand(TREE), WORK],
  ])('on Ctrl-C during %s', async (_, config, code) => {
    const repo = planned(config).write({ '.git/pids': '' });
    const child = spawn(process.execPath, [CLI, 'task', 'run', 'tasks.md', '1.1', '--json', '--', ...script(code)], {
      cwd: repo.root,
    });
    const output = child.stdout.toArray();
    expect(await eventually(() => living(repo).length === 4)).toBe(true);
    child.kill('SIGINT');
    expect([(await once(child, 'exit'))[0], JSON.parse((await output).join('')).status]).toEqual([1, 'cancelled']);
    expect(await eventually(() => living(repo).length === 0)).toBe(true);
  });

  test('on a timeout', async () => {
    const repo = planned().write({ '.git/pids': '' });
    expect(attempt(repo, start(stubborn, false) + stubborn, '--timeout-ms', '1000').status).toBe('timed-out');
    expect(await eventually(() => living(repo).length === 0)).toBe(true);
  });
});

describe('start and finish', () => {
  test('do the same around work by hand', () => {
    const repo = planned();
    const { runId } = repo.json(0, 'task', 'start', 'tasks.md', '1.1');
    repo.follow(
      repo.json(1, 'task', 'start', 'tasks.md', '2').error.message.replace('finish', 'finish || true'),
      'witness task',
    );
    expect(repo.json(0, 'task', 'show', runId).status).toBe('no-change');
    repo.ok('task', 'start', 'tasks.md', '1.1');
    const result = repo.write({ 'src/total.js': ['total'] }).json(0, 'task', 'finish');
    expect([result.status, outcomes(result.conditions, 'not-run')]).toEqual([
      'verified',
      ['runner-completed', 'report-valid'],
    ]);
    expect(repo.json(2, 'task', 'finish').error.code).toBe('not-found');
    expect(repo.json(2, 'task', 'start', 'tasks.md', '1.1').error.message).toContain('ticked already');
  });

  test('keep to the config and the baseline of the start', () => {
    const repo = planned();
    repo.ok('task', 'start', 'tasks.md', '1.1');
    const result = repo.write({ [CONFIG]: '{' }).json(1, 'task', 'finish');
    expect(outcomes(result.conditions, 'failed')).toEqual(['commands-passed', 'protected-untouched']);

    const other = planned();
    const { runId } = other.json(0, 'task', 'start', 'tasks.md', '1.1');
    other.editJson(`.git/witness/baselines/run%3A${runId}.json`, (baseline) =>
      Object.assign(baseline, { config: '{}' }),
    );
    const { message } = other.json(2, 'task', 'finish').error;
    expect(message).toContain('has been edited');
    other.follow(message, 'witness task abort');
    other.ok('task', 'start', 'tasks.md', '1.1');
  });
});

test('a task file outside a repository cannot be run', () => {
  const folder = new Sandbox().write({ 'tasks.md': TASKS });
  expect(folder.json(2, 'task', 'start', 'tasks.md', '2').error.code).toBe('git');
});
