// Workflows in a project whose tests really run.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CODE, FINDING, implementing, project, review, SPEC, SPEC_FILE, started } from '../support/flows.js';
import { Sandbox } from '../support/sandbox.js';
import { outcomes } from '../support/scripts.js';

const FILE = 'test/total.test.js';
const CONFIG = { commands: [{ name: 'test', argv: ['node', FILE] }] };
const tests = (body, head = '', call = "test('sums'") => ({
  [FILE]: [
    "const assert = require('node:assert'), { test } = require('node:test');",
    head,
    `${call}, () => { ${body} });`,
  ],
});
const CART = "require('../src/cart.js').sum(1, 2)";
const ADDS = `assert.equal(${CART}, 3)`;
const MENDED = { 'src/cart.js': ['exports.sum = (a, b) => a + b;'] };
const IMPORT = "const { total } = require('../src/total.js');";

function approved(files = {}) {
  return Sandbox.shared(['approved', files], () => {
    const repo = project(CONFIG, { 'src/cart.js': ['exports.sum = () => 0;'], [SPEC_FILE]: SPEC, ...files });
    repo.ok('spec', 'approve', SPEC_FILE);
    repo.ok('flow', 'start', 'total', '--spec', SPEC_FILE);
    return repo;
  });
}

function red(files) {
  return Sandbox.shared(['red', files], () => {
    const repo = approved().write(files);
    repo.ok('flow', 'red');
    return repo;
  });
}

function proof(repo, status) {
  review(repo);
  const { conditions } = repo.json(status, 'flow', 'complete');
  expect(outcomes(conditions, 'failed')).toEqual(status ? ['proof'] : []);
  return conditions.find(({ name }) => name === 'proof');
}

describe('flow red', () => {
  test.each([
    ['a package that is not installed', tests('', "require('left-pad');"), 'left-pad'],
    ['a slip in the test', tests('asert(false)'), 'asert is not defined'],
    ['a hook that fails', tests('', "test.beforeEach(() => { throw new Error('no database'); });"), 'a hook failed'],
    ['a test that fails whatever the code does', tests('assert(false)'), 'whatever the code does'],
    ['an empty test of code to come', tests('', IMPORT), 'asks anything of the code'],
    ['no test at all', { 'package.json': { scripts: { test: 'node --test' } } }, 'has written no test'],
  ])('is not earned by %s', (_, files, why) => {
    expect(approved().write(files).json(1, 'flow', 'red')).toMatchObject({
      why: expect.stringContaining(why),
      tdd_red_confirmed: false,
    });
  });

  test('says whose output it shows, with no cross for a command that is meant to fail', () => {
    const { stdout } = approved()
      .write(tests(`assert.equal(${CART}, 3)`))
      .witness('flow', 'red');
    expect(stdout).toMatch(/^The end of the test command's output:\n {4}\| [^✗]*\n✓ 1 red test/);
  });

  test('takes a failing test that the spec names, though it is older than the workflow', () => {
    const repo = approved(tests(`assert.equal(${CART}, 3)`));
    expect(repo.json(0, 'flow', 'red').tests).toEqual([{ file: FILE, name: 'sums' }]);
  });

  test("cannot be skipped, in a team's own preset either", () => {
    const phases = [{ name: 'a' }, { name: 'b', kind: 'red' }, { name: 'c', kind: 'implement' }, { name: 'd' }];
    const repo = started({ workflow: { preset: 'own', presets: { own: { phases } } } });
    repo.ok('spec', 'approve', SPEC_FILE);
    expect(repo.json(1, 'flow', 'phase', 'c').error.message).toContain('witness flow red');
    review(repo.write(CODE));
    expect(outcomes(repo.json(1, 'flow', 'complete').conditions, 'failed')).toEqual(['red']);
    repo.git('add', '-A');
    expect(repo.json(1, 'hook', 'pre-commit').objections).toEqual([expect.stringContaining('witness flow red')]);
  });

  test('a workflow that has no command to be red by says so at its start', () => {
    const repo = project({ commands: [{ name: 'unit', argv: ['true'] }] });
    expect(repo.ok('flow', 'start', 'total').stderr).toContain('no command named "test"');
  });
});

describe('flow complete', () => {
  test.each([
    ['skipped', tests('assert(false)', '', "test.skip('sums'"), 'is skipped'],
    ['made to pass', tests('assert(true)'), 'passes without the change too'],
  ])('refuses a red test that was %s', (_, files, why) => {
    expect(proof(red(tests(ADDS)).write({ ...files, ...MENDED }), 1).why).toContain(why);
  });

  test('refuses a red test that was weakened to ask only whether a new export is there', () => {
    const head = "const cart = require('../src/cart.js');";
    const real = tests('assert.equal(cart.total([1, 2]), 3)', head);
    const code = { 'src/cart.js': ['exports.sum = () => 0;', 'exports.total = ([a, b]) => a + b;'] };
    const repo = red(real).write({ ...code, ...tests("assert.equal(typeof cart.total, 'function')", head) });
    expect(proof(repo, 1).why).toContain('still passes when the new code is emptied');
    expect(proof(repo.write(tests('assert.equal(cart.total?.([1, 2]), 3)', head)), 0).outcome).toBe('passed');
  });

  test('refuses a red test that is gone, until red is run again without the code', () => {
    const repo = red(tests(ADDS)).write({
      ...tests(`assert.equal(${CART}, 3)`, '', "test('adds'"),
      ...MENDED,
    });
    const { why } = proof(repo, 1);
    repo.git('checkout', 'src');
    repo.follow(why, 'witness flow red');
    expect(proof(repo.write(MENDED), 0).outcome).toBe('passed');
  });

  test.each([
    ['only imports new code', 'assert(total)', '(a, b) => a + b', 1, 'failed'],
    ['calls a new function', 'assert.equal(total(1, 2), 3)', 'function (a, b) { return a + b; }', 0, 'passed'],
    ['reads a new constant', 'assert.equal(total, 0)', '0', 0, 'passed'],
  ])('judges a test that %s', (_, body, value, status, outcome) => {
    const repo = red(tests(body, IMPORT)).write({ 'src/total.js': [`exports.total = ${value};`] });
    expect(proof(repo, status).outcome).toBe(outcome);
  });

  describe('refuses a red test that was bent to fit wrong code', () => {
    const BENT = { ...tests(`assert.equal(${CART}, 2)`), 'src/cart.js': ['exports.sum = (a, b) => a * b;'] };
    const AS_IT_WAS = 'sums does not pass as it was when it was red';

    test('by its own copy', () => expect(proof(red(tests(ADDS)).write(BENT), 1).why).toContain(AS_IT_WAS));

    test.each([
      ['by a commit', true, AS_IT_WAS],
      ['or for want of both', false, 'this clone lacks what it was'],
    ])('%s', (_, isCommitted, why) => {
      const repo = red(tests(ADDS)).write({ '.git/witness/red': null });
      if (isCommitted) for (const files of [{}, BENT]) repo.commit('Go on', files);
      expect(proof(repo.write(BENT), 1).why).toContain(why);
    });
  });

  test('refuses a deleted test, a stub and a rule that did not run, as a task does', () => {
    const old = { 'test/old.test.js': tests(`assert.equal(${CART}, 0)`)[FILE] };
    const repo = approved(old).write(tests(ADDS));
    repo.ok('flow', 'red');
    repo.ok('rule', 'new', 'debug');
    review(repo.write({ 'test/old.test.js': null, 'src/cart.js': ['exports.sum = (a, b) => 3;'] }));
    const { conditions } = repo.json(1, 'flow', 'complete');
    expect(outcomes(conditions, 'failed')).toEqual(['work-done', 'tests-kept', 'rules-held']);
  });

  test('does not block a test of ignored build output', () => {
    const repo = approved({ '.gitignore': ['dist/'] });
    repo.write({ ...tests("assert(require('../dist/total.js'))"), 'dist/total.js': ['module.exports = 0;'] });
    expect(repo.json(0, 'flow', 'red')).toMatchObject({
      tests: [],
      notes: [expect.stringContaining('dist/ is ignored')],
    });
  });

  test('takes the commands for the proof where no runner is known, and logs no finished phase as skipped', () => {
    const repo = implementing();
    review(repo);
    const { conditions, log } = repo.json(0, 'flow', 'complete');
    expect(conditions.find(({ name }) => name === 'proof').why).toContain('commands fail without the change');
    expect(parse(repo.read(log)).phases_skipped).toEqual(['phase2_analyse']);
    repo.git('add', '-A');
    expect(repo.git('ls-files', '.witness/workflows')).toBe('.witness/workflows/total.jsonl');
  });
});

test('a VERIFIED review that confirms nothing is not recorded', () => {
  const findings = [FINDING, { ...FINDING, title: 'Other', criterion: 'AC-1' }];
  const repo = implementing().write({ '.git/review.json': { verdict: 'VERIFIED', findings } });
  expect(repo.json(2, 'flow', 'review', '.git/review.json').error.message).toContain('confirms no criterion');
});

test("a review confirms a Kiro spec's criteria by their own ids", () => {
  const spec = '.kiro/specs/cart/requirements.md';
  const criteria = [
    '1. WHEN a cart is summed THEN the system SHALL show it',
    '2. WHEN it is empty THEN the system SHALL say so',
  ];
  const repo = project({}, { [spec]: ['### Requirement 1', '#### Acceptance Criteria', ...criteria] });
  repo.ok('flow', 'start', 'cart', '--spec', spec);
  const record = (status, ...lines) =>
    repo.write({ '.git/review.md': [...lines, 'Verdict: VERIFIED'] }).json(status, 'flow', 'review', '.git/review.md');
  record(2, 'Confirmed: 1.1, not 1.2');
  record(0, 'Confirmed: 1.1, 1.2');
  record(0, '## Confirmed', '- 1.1', '- 1.2');
});

test('plans and specs are on no budget, and a program among them is', () => {
  const long = Array(300).fill('words');
  const repo = implementing().write({ 'PLAN.md': long, 'docs/plans/a.md': long, '.kiro/specs/a/design.md': long });
  expect(repo.json(0, 'flow', 'status').scope).toMatchObject({ ok: true, files: 1, added: 2 });
  expect(repo.write({ 'plans/a.js': long }).json(0, 'flow', 'status').scope.exceeded).toEqual(['maxLoc']);
});

test('flow next leads through the default preset', () => {
  const repo = started();
  const next = () => repo.json(0, 'flow', 'next');
  expect(next()).toMatchObject({ agent: 'person', mode: 'terminate', waiting: 'gate' });
  for (const command of ['spec approve', 'flow red', 'flow phase']) repo.follow(next().directive, `witness ${command}`);
  expect(next()).toMatchObject({ agent: 'agent', directive: expect.stringContaining('Make the tests pass') });
  review(repo.write(CODE), 'BROKEN', [FINDING]);
  expect(next().directive).toContain('BROKEN');
  review(repo);
  expect(next().directive).toContain('open findings (1)');
  repo.ok('flow', 'finding', '1', 'accept');
  repo.follow(next().directive, 'witness flow complete');
  expect(next().directive).toContain('closed: success');
});
