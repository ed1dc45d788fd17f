import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { decide } from '../../src/proof/decision.js';
import { filesFrom } from '../../src/proof/overlay.js';
import { resultOf, runTests } from '../../src/proof/run-tests.js';
import { Scratch } from '../../src/proof/scratch.js';
import { besideTestSettings } from '../../src/proof/test-settings.js';
import { Workspace } from '../../src/workspace/workspace.js';
import { EVERY_FAILURE, everyFailure, fixed, outcomes } from '../support/proofs.js';
import { CLI, CONFIG, Sandbox, temporaryFolder } from '../support/sandbox.js';

const HEAD = "const { after, beforeEach, describe, it } = require('node:test');";
const BROKEN = { 'one.js': 'exports.one = () => 0;\n' };
const FIX = { 'one.js': 'exports.one = () => 1;\n' };
const CHECK = "assert.equal(require('../one.js').one(), 1);";
const file = (...lines) => [HEAD, "const assert = require('node:assert');", "const fs = require('node:fs');", ...lines];
const one = (...body) => ({
  'test/one.test.js': file("it('is one', async () => {", ...body.map((line) => `  ${line}`), '});'),
});

test('node --test: a failure of the code is told from one to reach it', () => {
  const proof = everyFailure(HEAD).withEnv({ NODE_TEST_CONTEXT: 'child-v8' }).json(0, 'prove', 'HEAD');
  expect(outcomes(proof)).toEqual(EVERY_FAILURE);
  expect(proof).toMatchObject({ ok: true, verdict: 'proven', why: '2 tests fail without the fix and pass with it' });
});

test("the working tree's change is proven through a workspace link, and nothing of the user's is touched", () => {
  const repo = Sandbox.repository({
    '.gitignore': 'node_modules\n',
    'lib/index.js': BROKEN['one.js'],
    'data.txt': 'kept',
  });
  repo.write({
    'node_modules/via/index.js': "module.exports = require('lib');\n",
    'node_modules/.cache/old': '',
    'lib/index.js': FIX['one.js'],
    ...one(
      "assert.equal(fs.readFileSync('data.txt', 'utf8'), 'kept');",
      'assert.equal(process.env.WITNESS_SIGNING_KEY, undefined);',
      "for (const path of ['data.txt', 'node_modules/via/new', 'full/new']) fs.writeFileSync(path, 'written');",
      "assert.equal(require('via').one(), 1);",
    ),
  });
  symlinkSync(repo.path('lib'), repo.path('node_modules/lib'));
  symlinkSync(repo.path('lib'), repo.path('full'));
  repo.git('add', 'full');
  repo.git('commit', '-qm', 'Link');
  const TMPDIR = temporaryFolder();
  const state = () => [
    repo.snapshot(),
    ['.git/index', 'lib/index.js', 'lib', 'data.txt'].map((path) => statSync(repo.path(path)).mtimeMs),
    repo.git('worktree', 'list'),
    repo.git('for-each-ref'),
  ];
  const before = state();
  const { stdout } = repo
    .in('lib')
    .withEnv({ TMPDIR, WITNESS_SIGNING_KEY: '11'.repeat(32) })
    .ok('prove');
  expect(stdout).toContain('✓ test/one.test.js  is one\n    fails without the fix, passes with it\n');
  expect(state()).toEqual(before);
  expect(readdirSync(TMPDIR)).toEqual([expect.stringMatching(/^witness-kept-/)]);
});

test('a branch and a registered id are changes too, and --hunks names what no test needs', () => {
  const lines = (value, spare, comment) => [
    `exports.one = () => ${value};`,
    '',
    `exports.spare = ${spare};`,
    '',
    `// ${comment}`,
  ];
  const repo = Sandbox.repository({ 'one.js': lines(0, 0, 'old') }).branch('topic');
  repo.commit('Fix', { 'one.js': lines(1, 1, 'new'), 'README.md': 'Fixed.\n' });
  repo.ok('init');
  repo.ok('add', '--from', 'HEAD', 'ONE');
  expect(repo.json(1, 'prove', 'ONE').verdict).toBe('no-test');
  repo.commit('Test', one(CHECK));
  expect(repo.json(1, 'prove', 'HEAD^{/Fix}', '--base', 'main').verdict).toBe('no-test');
  expect(repo.json(0, 'prove', '--base', 'main', '--hunks').hunks).toEqual([
    { file: 'one.js', line: 1, added: 1, removed: 1, text: 'exports.one = () => 1;', needed: true },
    { file: 'one.js', line: 3, added: 1, removed: 1, text: 'exports.spare = 1;', needed: false },
  ]);
});

test.each([
  ['passes without the fix', one(), 1, 'not-proven', '1 test passes without the fix too'],
  ['fails with the fix', one('assert.fail();'), 1, 'not-proven', '1 test fails with the fix'],
  ['is to do', { 'test/one.test.js': file(`it.todo('is one', () => { ${CHECK} });`) }, 1, 'not-proven', 'is skipped'],
  [
    'records its own answer',
    one(
      "const value = String(require('../one.js').one());",
      "if (!fs.existsSync('seen')) fs.writeFileSync('seen', value);",
      "assert.equal(fs.readFileSync('seen', 'utf8'), value);",
    ),
    1,
    'not-proven',
    'passes without',
  ],
  [
    'needs a new fixture',
    { ...one("fs.readFileSync('test/fixtures/a.log');"), 'test/fixtures/a.log': '' },
    1,
    'not-proven',
    'passes without',
  ],
  [
    'needs a new file',
    { ...one("fs.readFileSync('rates.json');"), 'rates.json': '', 'load.js': ["load('rates.json');"] },
    2,
    'inconclusive',
    'it needs rates.json',
  ],
  [
    'compares with a new file that no code reads',
    { ...one("assert.equal(fs.readFileSync('wanted.csv', 'utf8'), '1');"), 'wanted.csv': '1' },
    1,
    'not-proven',
    'passes without',
  ],
  [
    'does not load',
    {
      'two.mjs': '',
      'test/two.test.mjs': ["import '../two.mjs';", "import { it } from 'node:test';", "it('loads', () => {});"],
    },
    2,
    'inconclusive',
    "Cannot find module 'two.mjs'",
  ],
  [
    'has a last hook that fails',
    { 'test/one.test.js': [...one(CHECK)['test/one.test.js'], 'after(() => assert.fail());'] },
    2,
    'inconclusive',
    'did not run with the fix',
  ],
  ['is only data', { 'test/fixtures/a.json': '{}' }, 1, 'no-test', 'none is in test/fixtures/a.json'],
  [
    'is in the source file',
    { 'src/lib.zig': ['fn one() void {}', 'test "one" {}'] },
    2,
    'inconclusive',
    'src/lib.zig holds its own tests',
  ],
])('a test that %s is no proof', (_, files, status, verdict, why) => {
  const proof = fixed(BROKEN, { ...FIX, ...files }).json(status, 'prove', 'HEAD');
  expect(proof).toMatchObject({ ok: false, verdict, why: expect.stringContaining(why) });
});

test.each(['answer.txt', 'node_modules/p/answer.txt'])('what a run writes into %s does not decide the next', (path) => {
  const first = one(
    `const old = fs.readFileSync('${path}', 'utf8');`,
    `fs.appendFileSync('${path}', 'x');`,
    "assert.notEqual(old, '');",
  );
  const repo = fixed({ ...BROKEN, [path]: '' }, { ...FIX, ...first });
  expect(outcomes(repo.json(1, 'prove', 'HEAD'))).toEqual({ 'is one': 'failed failed' });
});

test('a test that the change leaves alone is no proof of it', () => {
  const repo = fixed(
    { ...BROKEN, ...one(CHECK) },
    { ...FIX, 'test/one.test.js': [...one(CHECK)['test/one.test.js'], "it('is idle', () => {});"] },
  );
  expect(outcomes(repo.json(1, 'prove', 'HEAD'))).toEqual({ 'is idle': 'passed passed' });
});

test.each([
  ['under another name', "const { TWO: pair } = require('../one.js');"],
  ['through a value of its own', "const lib = require('../one.js');\nconst pair = lib.TWO * 1;"],
])('a new export that a test reads %s proves nothing', (_, head) => {
  const test = file(head, "it('is two', () => assert.equal(pair, 2));");
  const repo = fixed(BROKEN, { 'one.js': 'exports.TWO = 2;\n', 'test/one.test.js': test });
  expect(repo.json(2, 'prove', 'HEAD').why).toContain('it needs TWO, which the fix adds');
});

test('a new row in a table alters the tests that read it', () => {
  const table = (...rows) => ({
    'test/one.test.js': file(
      `const rows = [${rows}];`,
      "it('reads the rows', () => {",
      "  for (const row of rows) assert.equal(require('../one.js').one() * row, row);",
      '});',
      "it('needs a database', () => assert.fail());",
    ),
  });
  const repo = fixed({ ...BROKEN, ...table(0) }, { ...FIX, ...table(0, 1) });
  expect(outcomes(repo.json(0, 'prove', 'HEAD'))).toEqual({ 'reads the rows': 'failed passed' });
});

test('a test that fails every other time is flaky', () => {
  const count = JSON.stringify(join(temporaryFolder(), 'count'));
  const flaky = one(`fs.appendFileSync(${count}, 'x');`, `assert.equal(fs.statSync(${count}).size % 2, 0);`);
  expect(fixed(BROKEN, { ...FIX, ...flaky }).json(2, 'prove', 'HEAD').why).toBe('1 test differs on a repeat');
});

test('a test that fails by chance in its first three runs without the fix is flaky', () => {
  const count = JSON.stringify(join(temporaryFolder(), 'count'));
  const flaky = one(
    "if (require('../one.js').one() === 1) return;",
    `fs.appendFileSync(${count}, 'x');`,
    `assert.ok(fs.statSync(${count}).size > 3);`,
  );
  expect(fixed(BROKEN, { ...FIX, ...flaky }).json(2, 'prove', 'HEAD').why).toBe('1 test differs on a repeat');
});

const IDLE = { 'one.js': 'exports.one = () => 0 + 0;\n' };
const manifest = (flags, more) => ({ 'package.json': { scripts: { test: `node ${flags} --test` }, ...more } });

test.each([
  ['a flag of the test script', manifest(''), manifest('--expose-gc'), 'gc.name;'],
  [
    'a flag beside a new version',
    manifest('', { version: '1' }),
    manifest('--expose-gc', { version: '2' }),
    'assert.ok(global.gc);',
  ],
  [
    'a file that the script preloads',
    { ...manifest('-r ./tools/boot.js'), 'tools/boot.js': '' },
    { 'tools/boot.js': 'global.ready = true;\n' },
    'assert.ok(global.ready);',
  ],
  [
    'a helper among the sources',
    { 'src/fake-clock.js': 'exports.now = 0;\n' },
    { 'src/fake-clock.js': 'exports.now = 1;\n' },
    "assert.ok(require('../src/fake-clock.js').now);",
  ],
])('a test that only needs %s is no proof', (_, before, after, body) => {
  const proof = fixed({ ...BROKEN, ...before }, { ...IDLE, ...after, ...one(body) }).json(1, 'prove', 'HEAD');
  expect(outcomes(proof)).toEqual({ 'is one': 'passed passed' });
});

test("a helper that the product imports and a manifest's own keys are taken out", () => {
  const repo = fixed(
    {
      'one.js': "exports.one = require('./helpers.js').one;\n",
      'helpers.js': BROKEN['one.js'],
      ...manifest('', { size: 0 }),
    },
    { 'helpers.js': FIX['one.js'], ...manifest('--expose-gc', { size: 1 }) },
  );
  const tests = file(
    `it('is one', () => { ${CHECK} });`,
    "it('has a size', () => assert.ok(require('../package.json').size));",
  );
  const proof = repo.write({ 'test/one.test.js': tests }).json(0, 'prove', '--base', 'HEAD^');
  expect(outcomes(proof)).toEqual({ 'is one': 'failed passed', 'has a size': 'failed passed' });
});

test('an entry point beside a preloaded file is still the fix', () => {
  const start = { ...manifest('-r ./src/boot.js'), 'src/boot.js': '', 'src/index.js': BROKEN['one.js'] };
  const change = { 'src/index.js': FIX['one.js'], ...one("assert.ok(require('../src').one());") };
  expect(fixed(start, change).json(0, 'prove', 'HEAD').verdict).toBe('proven');
});

test('a helper that is all that changes beside the tests is named', () => {
  const change = { 'src/orders.js': "exports.order = require('node:test').mock.fn();\n", ...one(CHECK) };
  expect(fixed(FIX, change).json(1, 'prove', 'HEAD')).toMatchObject({
    why: expect.stringContaining('no fix to take out'),
    notes: [expect.stringContaining('not taken out: src/orders.js')],
  });
});

test('the cause is found before a long stack', () => {
  const script =
    "console.error('Error: no database\\n' + '    at load (a.js:1:1)\\n'.repeat(400)); process.exitCode = 1;";
  const runners = [{ files: ['test/*.js'], argv: ['node', '-e', script, '{report}'] }];
  const repo = fixed({ ...BROKEN, [CONFIG]: { prove: { runners } } }, { ...FIX, ...one(CHECK) });
  expect(repo.json(2, 'prove', 'HEAD').why).toContain('Error: no database');
});

test.each([
  ['pyproject.toml', '[project]', '[tool.pytest.ini_options]'],
  ['setup.cfg', '[metadata]', '[tool:pytest]'],
  ['tox.ini', '[tox]', '[pytest]'],
])("pytest's section of %s stays when the rest is taken out", (path, own, tests) => {
  const content = (version, strict) => ({ bytes: Buffer.from(`${own}\nv = ${version}\n\n${tests}\ns = ${strict}\n`) });
  const rest = besideTestSettings({ path, before: content(1, 0), after: content(2, 1) });
  expect(rest.before.bytes.toString()).toBe(content(1, 1).bytes.toString());
  expect(besideTestSettings({ path, before: content(1, 0), after: content(1, 1) })).toBeUndefined();
});

test('a run that takes too long is no failure', () => {
  const slow = one("while (require('../one.js').one() !== 2);");
  const repo = fixed({ ...BROKEN, [CONFIG]: { prove: { timeoutMs: 200 } } }, { ...FIX, ...slow });
  expect(repo.json(2, 'prove', 'HEAD').why).toContain('timed out after 200 ms. Raise prove.timeoutMs');
});

test('ignored build output is named as the cause', () => {
  const change = { ...FIX, 'test/one.test.js': file("require('../dist/one.js');", "it('loads', () => {});") };
  const repo = fixed({ ...BROKEN, '.gitignore': 'dist\n' }, change).write({ 'dist/one.js': '' });
  expect(repo.json(2, 'prove', 'HEAD').why).toContain('dist/ is ignored by Git');
  repo.write({ 'one.js': '', ...one("fs.readFileSync('dist/one.js');") });
  expect(repo.json(2, 'prove').why).toContain('dist/ is ignored by Git');
});

test('a file without a runner gets one from the config', () => {
  const script = [
    'grep -q "=> 1" one.js || failure=\'<failure message="not one"/>\'',
    'echo "<testsuite><testcase classname=\'one\' name=\'is_one\'>$failure</testcase></testsuite>" > "$1"',
  ];
  const repo = fixed(BROKEN, { ...FIX, 'test/one_test.sh': script });
  expect(repo.json(2, 'prove', 'HEAD').why).toContain('Add one to prove.runners');
  repo.write({ [CONFIG]: { prove: { runners: [{ files: ['*_test.sh'], argv: ['sh', '{file}'] }] } } });
  expect(repo.json(2, 'prove', 'HEAD').error.message).toContain('put {report} into "argv"');
  repo.write({ [CONFIG]: { prove: { runners: [{ files: ['*_test.sh'], argv: ['./absent', '{report}'] }] } } });
  expect(repo.json(2, 'prove', 'HEAD').why).toMatch(/could not be started.*Install it/);
  repo.write({ [CONFIG]: { prove: { runners: [{ files: ['*_test.sh'], argv: ['sh', '{file}', '{report}'] }] } } });
  expect(outcomes(repo.json(0, 'prove', 'HEAD'))).toEqual({ is_one: 'failed passed' });
});

test('what cannot be proven says what to do', () => {
  const repo = Sandbox.signed();
  expect(repo.json(1, 'prove').why).toContain('witness prove HEAD');
  expect(repo.json(2, 'prove', 'CART-1').error.message).toContain('registered without a commit');
  expect(repo.json(2, 'prove', 'nothing').error.code).toBe('not-found');
  expect(repo.write(one()).json(1, 'prove').why).toContain('no fix to take out');
  mkdirSync(repo.path('tmp'));
  expect(
    repo
      .write(FIX)
      .withEnv({ TMPDIR: repo.path('tmp') })
      .json(2, 'prove').error.message,
  ).toContain('Set TMPDIR');
});

test('after a kill -9 the tests end, and the copy is deleted', async () => {
  const [TMPDIR, mark] = [temporaryFolder(), join(temporaryFolder(), 'started')];
  const waits = one(
    `fs.writeFileSync(${JSON.stringify(`${mark}.new`)}, String(process.pid));`,
    `fs.renameSync(${JSON.stringify(`${mark}.new`)}, ${JSON.stringify(mark)});`,
    `while (fs.existsSync(${JSON.stringify(mark)})) await new Promise((go) => setTimeout(go, 20));`,
  );
  const repo = fixed(BROKEN, { ...FIX, ...waits }).withEnv({ TMPDIR });
  const child = spawn(process.execPath, [CLI, 'prove', 'HEAD'], {
    cwd: repo.root,
    env: { ...process.env, ...repo.env },
  });
  await vi.waitUntil(() => existsSync(mark), { timeout: 60_000 });
  const isRunning = () => /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', readFileSync(mark, 'utf8')]).stdout);
  expect(isRunning()).toBe(true);
  child.kill('SIGKILL');
  await once(child, 'exit');
  await vi.waitUntil(() => !isRunning() && readdirSync(TMPDIR).length === 0, { timeout: 60_000 });
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
  repo.write({ 'one.js': '', ...one() }).json(1, 'prove');
  expect(readdirSync(TMPDIR)).toEqual([expect.stringMatching(/^witness-kept-/)]);
});

test("named tests of one tree run against another's code", async () => {
  const tests = {
    'test/one.test.js': file(
      "describe('a', () => {",
      `  it('is (one)', () => { ${CHECK} });`,
      "  it('other', () => {});",
      '});',
    ),
  };
  const repo = fixed({ ...FIX, ...tests }, { ...BROKEN, test: null });
  await Workspace.use(repo.options, async (workspace) => {
    const scratch = await Scratch.of(workspace);
    const overlay = await filesFrom(workspace.repository, repo.git('rev-parse', 'HEAD^'), Object.keys(tests));
    const file = 'test/one.test.js';
    const result = await runTests(scratch, file, { overlay });
    expect(resultOf(result, 'a > is (one)').outcome).toBe('failed');
    expect(resultOf(result, 'gone').outcome).toBe('not-run');
    expect(await runTests(scratch, file)).toMatchObject({ tests: [], why: 'test/one.test.js does not exist' });
    expect(readFileSync(join(scratch.root, 'one.js'), 'utf8')).toBe(BROKEN['one.js']);
  });
});

test('of all pairs of outcomes, one is a proof', () => {
  const sides = ['passed', 'failed', 'skipped', 'not-run', 'flaky'];
  const pairs = sides.flatMap((without) => sides.map((withFix) => ({ file: 'a', name: 'b', without, with: withFix })));
  const proof = { file: 'a', name: 'b', without: 'failed', with: 'passed' };
  expect(pairs.filter((pair) => decide([pair], []).verdict === 'proven')).toEqual([proof]);
  expect(decide([proof, { ...proof, with: 'failed' }], []).verdict).toBe('not-proven');
});

test('code in a folder that is named as tests are is taken out once the config lists it', () => {
  const path = 'src/exams/tests/one.js';
  const repo = fixed(
    { [path]: BROKEN['one.js'] },
    {
      [path]: FIX['one.js'],
      'src/exams/tests/one.test.js': file("it('is one', () => assert.equal(require('./one.js').one(), 1));"),
    },
  );
  expect(repo.json(1, 'prove', 'HEAD').notes.at(-1)).toMatch(
    /of the tests: src.exams.tests.one.js\. .*"prove.sources"/,
  );
  repo.write({ [CONFIG]: { prove: { sources: ['src/exams/tests/'] } } });
  expect(outcomes(repo.json(0, 'prove', 'HEAD'))).toEqual({ 'is one': 'failed passed' });
});
