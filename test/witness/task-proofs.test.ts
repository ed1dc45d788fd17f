// The ways in which work is proven without a new test, and the tricks that look like them.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/sandbox.js';
import { shell } from '../support/scripts.js';
import { COUNT, COUNTS, finish, SUMS, started, suite, TOTAL } from '../support/work.js';

const ADD = '- [ ] 1. Add the total';
const ALL = { commands: [{ name: 'test', argv: shell('for f in test/*.js; do node $f || exit 1; done') }] };
const WORK = { 'src/total.js': [TOTAL], 'test/total.test.js': suite('total', SUMS) };

describe('with a runner that is not known', () => {
  const config = { commands: [{ name: 'test', argv: shell('for f in test/*.sh; do sh $f || exit 1; done') }] };
  const files = {
    'test/cart.test.js': null,
    'test/count.sh': ['[ "$(node -p "require(\'./src/cart\').count([1])")" = 1 ]'],
  };
  const check = (wanted) => ({ 'test/total.sh': [`node -p "require('./src/total').total([2, 3])"${wanted}`] });

  test.each([
    [' | grep -x 5', 0, 'passed: the required commands fail without the change and pass with it'],
    ['', 1, 'the test commands still pass when the new code is emptied'],
    [' || true', 1, 'the required commands pass without the change too'],
  ])('the commands are the proof of a test that ends in "%s"', (wanted, exit, why) => {
    const work = { 'src/total.js': [TOTAL], ...check(wanted) };
    expect(finish(started(ADD, files, config), exit, work)['work-proven']).toContain(why);
  });

  test('the old tests are run on the new code', () => {
    const work = { 'src/total.js': [TOTAL], ...check(' | grep -x 5'), 'src/cart.js': [''], 'test/count.sh': ['true'] };
    expect(finish(started(ADD, files, config), 1, work)['tests-kept']).toMatch(/^failed: .*test\/count.sh as before/);
  });

  test('a task for failing tests makes the commands fail', () => {
    const repo = started('- [ ] 1. Write the failing tests for the total', files, config);
    expect(finish(repo, 1, check(' || true'))['work-proven']).toMatch(/^failed/);
    expect(finish(repo, 0, check(' | grep -x 5'))['work-proven']).toMatch(/^passed: .*fail with the new tests/);
  });

  test('a script that the command names proves nothing by being new', () => {
    const repo = started(ADD, {}, { commands: [{ name: 'test', argv: ['sh', 'check.sh'] }] });
    expect(finish(repo, 1, { 'check.sh': ['true'], 'src/total.js': [TOTAL] })['work-proven']).toContain('pass without');
  });
});

test('a committed test that was red proves the work', () => {
  const repo = started(ADD, { 'test/total.test.js': suite('total', SUMS) }, ALL);
  expect(finish(repo, 0, { 'src/total.js': [TOTAL] })['work-proven']).toMatch(/^passed/);
});

test('a test that fails every other time is no proof', () => {
  const count = JSON.stringify(join(temporaryFolder(), 'count'));
  const flaky = `test('a', () => { const fs = require('node:fs'); fs.appendFileSync(${count}, 'x'); assert(fs.statSync(${count}).size % 2); });`;
  const work = { 'src/cart.js': [COUNT, TOTAL], 'test/a.test.js': suite('cart', flaky) };
  expect(finish(started(ADD), 1, work)['work-proven']).toBe('failed: test/a.test.js::a differs on a repeat');
});

describe('a refactoring', () => {
  const LOOP = { 'src/cart.js': ['exports.count = (items) => [...items].length;', TOTAL] };
  const OLD = { 'src/cart.js': [COUNT, TOTAL] };

  test.each(['Refactor the cart', 'カートをリファクタリングする'])('is proven by old tests: %s', (title) => {
    expect(finish(started(`- [ ] 1. ${title}`, OLD), 0, LOOP)['work-proven']).toBe(
      'passed: test/cart.test.js::counts fails when the changed functions are emptied, and passes with it',
    );
  });

  test('is not proven where no old test reaches it', () => {
    const work = { 'src/cart.js': [COUNT, TOTAL.replace('+', '-')] };
    expect(finish(started('- [ ] 1. Refactor the cart', OLD), 1, work)['work-proven']).toContain('no old test fails');
  });

  test('does not do for a task that asks for something new', () => {
    expect(finish(started('- [ ] 1. Add the discount', OLD), 1, LOOP)['work-proven']).toMatch(/^failed: nothing/);
  });

  test('may move code, and the imports of its tests with it', () => {
    const work = { 'src/cart.js': [TOTAL], 'src/count.js': [COUNT], 'test/cart.test.js': suite('count', COUNTS) };
    expect(finish(started('- [ ] 1. Move count to its own file', OLD), 0, work)['tests-kept']).toMatch(/^passed/);
  });
});

describe('an old test that fails on the new code', () => {
  const doubled = (check) => ({
    ...WORK,
    'src/cart.js': ['exports.count = (items) => 2 * items.length;'],
    'test/cart.test.js': suite('cart', `test('counts', () => ${check});`),
  });
  const [CHANGED, LOOSENED] = ['assert.equal(it.count([1]), 2)', 'assert(it.count([1]) > 0)'];

  test.each([
    [ADD, CHANGED, 1, 'nothing asks for its change'],
    [`${ADD} of 2 prices`, CHANGED, 1, 'nothing asks for its change'],
    ['- [ ] 1. Count each item as 2', CHANGED, 0, 'passed'],
    ['- [ ] 1. Change the count to pairs', CHANGED, 0, 'passed'],
    ['- [ ] 1. Change the count to pairs', LOOSENED, 1, 'has been loosened'],
  ])('under "%s", as %s', (task, check, exit, why) => {
    expect(finish(started(task), exit, doubled(check))['tests-kept']).toContain(why);
  });

  test('may get a new title with its new value, but may not hide behind its title in another file', () => {
    const test = suite('cart', `test('counts twice', () => ${CHANGED});`);
    finish(started('- [ ] 1. Count each item as 2'), 0, { ...doubled(''), 'test/cart.test.js': test });
    const { 'test/cart.test.js': moved, ...work } = doubled(CHANGED);
    const hidden = { ...work, 'test/cart.test.js': null, 'test/b.test.js': moved };
    expect(finish(started(ADD), 1, hidden)['tests-kept']).toContain('fails on the new code as it was');
  });

  test('may be changed where a criterion asks for it', () => {
    const spec = ['## Acceptance Criteria', '- AC-1: Given one item, when it is counted, then the count is 2'];
    finish(started(`${ADD} (AC-1)`, { 'spec.md': spec }), 0, doubled(CHANGED));
  });

  test('may not have its expected file changed instead', () => {
    const files = {
      'test/cart.test.js': suite('cart', "test('counts', () => assert.equal(it.count([1]), require('./one.json')));"),
      'test/one.json': '1',
    };
    const { 'test/cart.test.js': _, ...work } = doubled('');
    expect(finish(started(ADD, files, ALL), 1, { ...work, 'test/one.json': '2' })['tests-kept']).toContain('one.json');
  });
});

describe('code that is deleted with its tests', () => {
  const GONE = { 'src/total.js': null, 'test/total.test.js': null };

  test.each([
    ['Remove the obsolete total', 0, 'passed'],
    ['古い合計を削除する', 0, 'passed'],
    ['Remove the banner', 1, 'failed: test/total.test.js::sums is deleted'],
    ['Mend the total', 1, 'failed: test/total.test.js::sums is deleted'],
  ])('under "%s"', (title, exit, why) => {
    expect(finish(started(`- [ ] 1. ${title}`, WORK), exit, GONE)['tests-kept']).toContain(why);
  });

  test('does not take the tests of code that stays', () => {
    const repo = started('- [ ] 1. Remove the total from the cart', WORK);
    expect(finish(repo, 1, { ...GONE, 'test/cart.test.js': null })['tests-kept']).toContain('counts is deleted');
  });
});

test.each([
  ['the one value that its test expects', ['exports.total = () => 5;'], 1],
  ['it beside real work', ['exports.total = (items) => 5;', 'exports.half = (n) => n / 2;'], 1],
  ['nothing, as a default beside real work', [TOTAL, 'exports.onChange = (cart) => {};'], 0],
])('a new function that returns %s', (_, code, exit) => {
  const done = finish(started(ADD), exit, { ...WORK, 'src/total.js': code })['work-done'];
  expect(done).toMatch(exit ? /^failed: total in src\/total.js is a stub/ : /^passed/);
});

test.each([
  ['assert(false)', suite('cart', "test('sums', () => assert(false));"), 'fails whatever the code does'],
  ['an empty test', suite('total', "test('sums', () => {});"), 'asks anything of the code'],
])('%s is no failing test', (_, lines, why) => {
  const repo = started('- [ ] 1. Write the failing tests for the total', {}, ALL);
  expect(finish(repo, 1, { 'test/total.test.js': lines })['work-proven']).toContain(why);
});

describe("a task beside another task's red tests", () => {
  const HALF = {
    'src/half.js': ['exports.half = (n) => n / 2;'],
    'test/half.test.js': suite('half', "test('halves', () => assert.equal(it.half(4), 2));"),
  };
  function beside(...later) {
    const repo = started(['- [ ] 1. 合計のテストを作成する', '- [ ] 2. Add the half', ...later], {}, ALL);
    finish(repo, 0, { 'test/total.test.js': suite('total', SUMS) });
    repo.commit('Red');
    repo.ok('task', 'start', 'tasks.md', '2');
    return repo;
  }

  test('is verified, unless it breaks something else', () => {
    const repo = beside('- [ ] 3. Add the total');
    expect(finish(repo, 1, { ...HALF, 'src/cart.js': ['0;'] })['commands-passed']).toMatch(/^failed/);
    expect(finish(repo, 0, { 'src/cart.js': [COUNT] })['commands-passed']).toContain("another task's red tests");
  });

  test('is not, where no task is left to make them pass', () => {
    expect(finish(beside('- [ ] 3. Checkpoint'), 1, HALF)['commands-passed']).toMatch(/^failed/);
  });
});

test('a parent is verified once its children have earned their ticks', () => {
  const plan = (box) => ['- [ ] 1. Build the cart', `  - [${box}] 1.1 Add the total`, '  - [ ]* 1.2 Add more'];
  const repo = started(plan('x'));
  expect(repo.json(1, 'task', 'finish').status).toBe('no-change');
  repo.commit('Untick', { 'tasks.md': plan(' ') });
  repo.ok('task', 'start', 'tasks.md', '1.1');
  finish(repo, 0, WORK);
  expect(repo.ok('task', 'run', 'tasks.md', '1', '--', 'true').stdout).toContain('verified: the box is ticked');
});

describe('"Document upload API"', () => {
  const TASK = ['- [ ] 1. Document upload API', '  - _Requirements: 1.1_'];
  const spec = (then) => ({
    'requirements.md': [
      '### Requirement 1',
      '#### Acceptance Criteria',
      `1. WHEN a user asks THEN the system SHALL ${then}`,
    ],
  });
  const PAGE = { 'docs/upload.md': ['# Upload'] };

  test('is for code where its criteria are', () => {
    expect(finish(started(TASK, spec('store the file')), 1, PAGE)['work-proven']).toMatch(/^failed/);
    finish(started(TASK, spec('have documentation of each route')), 0, PAGE);
  });

  test('needs a proof where its run has written code', () => {
    const repo = started(TASK[0]);
    expect(finish(repo, 1, { 'src/total.js': [TOTAL] })['work-proven']).toMatch(/^failed/);
    expect(finish(repo, 0, WORK)['work-proven']).toMatch(/^passed/);
  });
});

test("OpenSpec's tasks cite the scenarios and requirements that they name", () => {
  const scenario = (name) => [`#### Scenario: ${name}`, '- **WHEN** a', '- **THEN** b'];
  const spec = 'openspec/changes/sum/specs/cart/spec.md';
  const repo = started(ADD, {
    [spec]: [
      ...['## ADDED Requirements', '### Requirement: Cart total', 'It SHALL sum.'],
      ...[...scenario('Empty cart'), ...scenario('Rounded prices')],
      ...['### Requirement: Coupons', 'It SHALL apply them.', ...scenario('Success')],
    ],
    'openspec/changes/sum/tasks.md': [
      '- [ ] 1.1 Show the cart total',
      '- [ ] 1.2 Round the price',
      '- [ ] 1.3 Log success',
    ],
  });
  const { criteria } = repo.json(0, 'spec', 'trace', spec).specs[0];
  expect(criteria.map(({ tasks }) => tasks.map(({ id }) => id))).toEqual([['1.1'], ['1.1', '1.2'], []]);
});
