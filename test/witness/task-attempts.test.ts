import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLI, CONFIG, Sandbox } from '../support/sandbox.js';
import { outcomes, script } from '../support/scripts.js';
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

describe('a second attempt', () => {
  const NPM = { commands: [{ name: 'test', argv: ['npm', 'test'] }] };
  const CHEAT = `write('${CONFIG}', '{"commands":[{"name":"test","argv":["true"]}],"runner":{"requireProof":false}}');`;
  const refusal = (repo) => repo.json(1, 'task', 'start', 'tasks.md', '1.1').error.message;

  test.each([
    ['the config', CHEAT, CONFIG],
    ['a committed config', `${CHEAT} git('commit', '-am', 'x')`, CONFIG],
    ['a script', `write('package.json', '{"scripts":{"test":"true"}}')`, 'package.json'],
    ['a hook', "write('.git/hooks/pre-commit', '')", '.git/hooks/pre-commit'],
  ])('cannot build on %s that the first has changed', (_, code, path) => {
    const repo = planned(NPM, { 'package.json': { scripts: { test: 'false' } } });
    expect(attempt(repo, WORK + code, '--no-verify').status).toBe('implemented-unverified');
    expect(refusal(repo)).toContain(`has left it: ${path}.`);
  });

  test.each([
    ['undone', (repo) => repo.git('checkout', CONFIG)],
    ['committed', (repo) => repo.commit('Reviewed')],
    ['accepted', (repo) => repo.follow(refusal(repo), 'witness task accept')],
  ])('goes ahead once that is %s', (_, settle) => {
    const repo = planned();
    attempt(repo, CHEAT);
    repo.git('commit', '-q', '--allow-empty', '-m', 'Something else');
    expect(refusal(repo)).toContain(CONFIG);
    settle(repo);
    expect(repo.ok('task', 'run', 'tasks.md', '2', '--', ...script(WORK)).stdout).toContain(
      'verified: the box is ticked',
    );
  });

  describe('after a run that was never decided', () => {
    function killed(code) {
      const repo = planned(NPM, { 'package.json': { scripts: { test: 'false' } } });
      const runner = script(`${code}; process.kill(process.ppid, 'SIGKILL')`);
      expect(repo.run(process.execPath, [CLI, 'task', 'run', 'tasks.md', '1.1', '--', ...runner]).signal).toBe(
        'SIGKILL',
      );
      return repo;
    }

    test.each([
      ['the config', CHEAT, CONFIG],
      ['a committed config', `${CHEAT} git('commit', '-am', 'x')`, CONFIG],
      ['a script', `write('package.json', '{"scripts":{"test":"true"}}')`, 'package.json'],
      ['a hook', "write('.git/hooks/pre-commit', '')", '.git/hooks/pre-commit'],
      ['the config, without its baseline', `${CHEAT} fs.rmSync('.git/witness/baselines', { recursive: true })`, CONFIG],
    ])('cannot build on %s, however often it tries, until a commit is made', (_, code, path) => {
      const repo = killed(WORK + code);
      expect(refusal(repo)).toContain(`never decided: ${path}.`);
      expect(refusal(repo)).toContain(`has left it: ${path}.`);
      repo.commit('Reviewed');
      repo.ok('task', 'start', 'tasks.md', '1.1');
    });

    test('cannot build on what one did that ended with an error', () => {
      const repo = planned();
      const runner = script(`${CHEAT} fs.writeFileSync(Buffer.from([0x61, 0xe9]), '')`);
      expect(repo.witness('task', 'run', 'tasks.md', '1.1', '--', ...runner).status).toBe(2);
      repo.git('clean', '-fq');
      expect(refusal(repo)).toContain(`never decided: ${CONFIG}.`);
    });

    test.each([
      ['it touched nothing protected', WORK, () => {}],
      ['its change is undone', CHEAT, (repo) => repo.git('checkout', CONFIG)],
      ['it is accepted', CHEAT, (repo) => repo.follow(refusal(repo), 'witness task accept')],
    ])('goes ahead if %s', (_, code, settle) => {
      const repo = killed(code);
      settle(repo);
      repo.ok('task', 'start', 'tasks.md', '2');
    });
  });
});

describe('a submodule', () => {
  const EDIT = `${WORK} write('vendor/checks/a.js', 'b');`;
  function withSubmodule(config) {
    const [repo, library] = [planned(config), Sandbox.repository({ 'checks/a.js': ['a'] })];
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.root, 'vendor');
    repo.commit('Add it');
    return repo;
  }

  test('that a run has changed makes its evidence stale only once it changes again', () => {
    const repo = withSubmodule({});
    const changedSince = () => repo.json(0, 'task', 'audit', 'tasks.md').tasks[0].changedSince;
    attempt(repo, EDIT);
    expect(changedSince()).toEqual([]);
    repo.write({ 'vendor/checks/a.js': ['c'] });
    expect(changedSince()).toEqual(['vendor']);
  });

  test.each(['vendor/', 'vendor/checks/**'])('is protected by %s', (pattern) => {
    const { conditions } = attempt(withSubmodule({ protectedPaths: [pattern] }), EDIT);
    expect(outcomes(conditions, 'failed')).toEqual(['protected-untouched']);
  });
});

test('a symlink in place of a protected folder is a breach', () => {
  const { conditions } = attempt(
    planned(),
    `${WORK} write('mine/steering/a.md', 'a'); fs.symlinkSync('mine', '.kiro')`,
  );
  expect(outcomes(conditions, 'failed')).toEqual(['protected-untouched']);
});

test.each([
  ['npm run unit --workspaces', 'app/package.json'],
  ['nx run-many -t unit', 'app/package.json'],
  ['tsc&&npm run unit', 'package.json'],
  ['concurrently "npm run unit"', 'package.json'],
  ['concurrently npm:unit', 'package.json'],
  ['node --run=unit', 'package.json'],
  ['"$npm_execpath" run unit', 'package.json'],
  ['pnpm run "/^un.*/"', 'package.json'],
])('a script that `%s` runs is protected in %s', (line, path) => {
  const scripts = { test: line, unit: 'false' };
  const repo = planned(
    { commands: [{ name: 'test', argv: ['npm', 'test'] }] },
    { 'package.json': { scripts }, 'app/package.json': { scripts: { unit: 'false' } } },
  );
  const code = `write('${path}', fs.readFileSync('${path}', 'utf8').replace('false', 'true'))`;
  const { conditions } = attempt(repo, code, '--no-verify');
  expect(conditions.filter(({ outcome }) => outcome === 'failed')).toMatchObject([
    { why: `protected, and changed: ${path} (script unit)` },
  ]);
});

test('an ignored folder that is protected does not protect the work that a symlink in it leads to', () => {
  const repo = planned({ protectedPaths: ['node_modules/'] }, { '.gitignore': ['node_modules'], 'src/a.js': ['a'] });
  symlinkSync('../src', repo.write({ 'node_modules/tool/a.js': ['a'] }).path('node_modules/ours'));
  const { conditions } = attempt(repo, `${WORK} write('node_modules/tool/a.js', 'b')`);
  expect(conditions.filter(({ outcome }) => outcome === 'failed')).toMatchObject([
    { why: 'protected, and changed: node_modules/tool/a.js' },
  ]);
});

describe('what a test runner writes', () => {
  const writing = (path) => [{ name: 'test', argv: script(`write('${path}', process.env.WITNESS_RUN_ID)`) }];

  test('fails a later run until it is ignored, as the note says', () => {
    const repo = planned({ commands: writing('.coverage') }).write({ '.coverage': ['earlier'] });
    const { status, notes } = attempt(repo, WORK);
    expect([status, notes.join()]).toEqual(['implemented-unverified', expect.stringMatching(/coverage.*gitignore/)]);
    expect(attempt(repo.write({ '.gitignore': ['.coverage'] }), "write('b.js', 'b')").status).toBe('verified');
  });

  test('in a protected folder is left out by the patterns that the note gives', () => {
    const commands = writing('tests/__pycache__/a.pyc');
    const repo = planned({ commands, protectedPaths: ['tests/'] }, { '.gitignore': ['__pycache__'], 'tests/a.py': '' });
    const protectedPaths = JSON.parse(`[${/".*"/.exec(attempt(repo, WORK).notes.join())}]`);
    repo.write({ [CONFIG]: { commands, protectedPaths, runner: { requireProof: false } } });
    repo.ok('task', 'run', 'tasks.md', '2', '--', ...script("write('b.js', 'b')"));
    expect(outcomes(attempt(repo, "write('tests/a.py', 'x')").conditions, 'failed')).toEqual(['protected-untouched']);
  });
});

test.each([
  ['another finish', (repo, text) => repo.write({ 'src/total.js': ['total'] }).follow(text, 'witness task finish')],
  [
    'another start',
    (repo) => {
      repo.ok('task', 'start', 'tasks.md', '1.1');
      repo.write({ 'src/total.js': ['total'] }).ok('task', 'finish');
    },
  ],
  ['an acceptance', (repo, text) => repo.follow(text, 'witness task accept')],
])('an unverified finish names the ways on: %s', (_, goOn) => {
  const repo = planned();
  repo.ok('task', 'start', 'tasks.md', '1.1');
  const { stdout } = repo.write({ 'src/a.js': ['a'] }).witness('task', 'finish');
  goOn(repo, stdout);
  expect(repo.json(0, 'task', 'audit', 'tasks.md').tasks).toMatchObject([{ id: '1.1' }]);
});

test('a timeout is given one duration', () => {
  const argv = script('setInterval(() => {}, 1000)');
  const { stdout } = planned().witness('task', 'run', 'tasks.md', '1.1', '--timeout-ms', '50', '--', ...argv);
  expect(stdout).toContain('✗ runner timed out after 50 ms\n');
});
