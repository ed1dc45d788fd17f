import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { kindOf } from '../../src/agents/work/kinds.js';
import { CONFIG, PROJECT, Sandbox } from '../support/sandbox.js';
import { outcomes, shell } from '../support/scripts.js';
import { attempt, planned, TASKS, WORK } from '../support/tasks.js';
import { COUNT, COUNTS, FAILS, finish, LAX, PASSES, SUMS, started, suite, TOTAL } from '../support/work.js';

describe('the proof', () => {
  const TASK = '- [ ] 1. Add the total';

  test('of a named test fails if it passes without the change, is skipped or is not there', () => {
    const repo = started([TASK, '  - Test: test/cart.test.js::counts, `test/a.test.js::sums`, test/b.test.js']);
    const work = { 'src/cart.js': [COUNT, TOTAL], 'test/a.test.js': suite('cart', SUMS.replace('test', 'test.skip')) };
    expect(finish(repo, 1, work)['work-proven']).toMatch(
      /^failed: .*counts passes without the change too, .*sums is skipped, tasks.md names test\/b.test.js, but/,
    );
  });

  test('takes the tests of a criterion that the task cites, and leaves a shared one to the other task', () => {
    const criterion = (n, file) => [`- AC-${n}: Given a, when b, then c`, `  Test: test/${file}.test.js`];
    const spec = ['## Acceptance Criteria', ...criterion(1, 'total'), ...criterion(2, 'later')];
    const repo = started([`${TASK} (AC-1, AC-2)`, '- [ ] 2. Show it (AC-2)'], { 'spec.md': spec });
    expect(finish(repo, 1, { 'src/total.js': [TOTAL] })['work-proven']).toMatch(/^failed: spec.md names test\/total/);
    expect(finish(repo, 0, { 'test/total.test.js': suite('total', SUMS) })['work-proven']).toMatch(
      /^passed: .*sums fails when the new code is emptied/,
    );
  });

  test("takes the tests of a criterion in Kiro's form", () => {
    const criterion = ['1. WHEN a cart is shown THEN the system SHALL sum it', '   - Test: test/total.test.js'];
    const spec = ['## Requirements', '### Requirement 1', '#### Acceptance Criteria', ...criterion];
    const repo = started([TASK, '  - _Requirements: 1.1_'], { 'requirements.md': spec });
    expect(finish(repo, 1, { 'src/total.js': [TOTAL] })['work-proven']).toMatch(/^failed: requirements.md names test/);
  });

  test.each([
    ['only asks whether a function is there', [COUNT, TOTAL], "assert.equal(typeof it.total, 'function')"],
    [
      'tests what a touched function did before',
      [COUNT.replace('length', 'length + 0'), TOTAL],
      'assert(it.total && it.count([1]))',
    ],
    ['only mentions a new value', [COUNT, 'exports.total = 0;'], 'assert(Object.keys(it).length === 2 || it.total)'],
  ])('refuses an added test that %s', (_, code, body) => {
    const work = { 'src/cart.js': code, 'test/a.test.js': suite('cart', `test('a', () => { ${body}; });`) };
    expect(finish(started(TASK), 1, work)['work-proven']).toMatch(
      /^failed: .*still passes when the new code is emptied/,
    );
  });

  test.each([
    ['no test', {}, 'it names no test, and has added none'],
    ['an unknown runner', { 'test/TotalTest.java': ['class TotalTest {}'] }, '.*no runner is known'],
  ])('fails with %s, unless the config requires none', (_, tests, why) => {
    const work = { 'src/total.js': [TOTAL], ...tests };
    const repo = started(TASK);
    expect(finish(repo, 1, work)['work-proven']).toMatch(RegExp(`^failed: nothing proves the work: ${why}`));
    expect(repo.read('tasks.md')).toContain('[ ]');
    expect(finish(started(TASK, {}, LAX), 0, work)['work-proven']).toMatch(/^not-run: nothing proves the work/);
  });

  test('names a folder that makes code a part of the tests, and holds once the config lists it', () => {
    const work = { 'src/tests/total.js': [TOTAL], 'test/a.test.js': suite('tests/total', SUMS) };
    const repo = started(TASK).write(work);
    expect(repo.witness('task', 'finish').stderr).toMatch(/src.tests.total.js.*"prove.sources".*next start of a task/);
    repo.write({ [CONFIG]: { commands: [PASSES], prove: { sources: ['src/tests/'] } } });
    repo.ok('task', 'start', 'tasks.md', '1');
    expect(finish(repo, 0)['work-proven']).toMatch(/^passed/);
  });

  test('of a task that tests old code empties that code', () => {
    const repo = started('- [ ] 1. Write unit tests for the cart');
    expect(finish(repo, 1, { 'test/a.test.js': suite('cart', "test('a', () => {});") })['work-proven']).toMatch(
      /^failed: .*still passes when the code is emptied/,
    );
    finish(repo, 0, { 'test/a.test.js': suite('cart', COUNTS) });
  });

  test('of failing tests wants a failure that is no syntax error, and then excuses the commands, unless code has changed', () => {
    const plan = ['## Tests', 'Write these first, and ensure they FAIL.', '- [ ] 1. [P] Contract test for the total'];
    const repo = started(plan, {}, { commands: [FAILS] });
    const withTest = (line) => ({ 'test/a.test.js': suite('cart', line) });
    expect(finish(repo, 1, withTest(COUNTS))['work-proven']).toMatch(
      /^failed: the new tests must fail: .*counts passes/,
    );
    expect(finish(repo, 1, withTest('test(;'))['work-proven']).toMatch(/^failed: .*SyntaxError/);
    expect(finish(repo, 1, { ...withTest(SUMS), 'src/cart.js': ['bug();'] })['commands-passed']).toMatch(/^failed/);
    expect(finish(repo, 0, { 'src/cart.js': [COUNT] })['commands-passed']).toMatch(/^passed: .*expected while/);
  });

  test('of the next task can be the failing tests that the one before has written', () => {
    const plan = ['- [ ] 1. Write the failing tests', '- [ ] 2. Add the total'];
    const commands = [{ name: 'test', argv: [process.execPath, 'test/a.test.js'] }];
    const repo = started(plan, {}, { commands });
    finish(repo, 0, { 'test/a.test.js': suite('cart', SUMS) });
    repo.commit('Red');
    repo.ok('task', 'start', 'tasks.md', '2');
    expect(finish(repo, 1, { 'src/other.js': ['other();'] })['work-proven']).toMatch(/^failed: nothing proves/);
    const bent = { 'test/a.test.js': suite('cart', SUMS.replace('it.total([2, 3])', '2 + 3')) };
    expect(finish(repo, 1, bent)['work-proven']).toBe('failed: test/a.test.js::sums passes without the change too');
    repo.write({ 'test/a.test.js': suite('cart', SUMS) });
    expect(finish(repo, 0, { 'src/cart.js': [COUNT, TOTAL] })['work-proven']).toMatch(/^passed: .*sums fails/);
  });
});

test('the audit tells a box that no test bears out from one that is proven', () => {
  const audited = (work) => {
    const repo = started('- [ ] 1. Add the total', {}, LAX);
    finish(repo, 0, { 'src/cart.js': [COUNT, TOTAL], ...work });
    return [repo.json(0, 'task', 'audit', 'tasks.md').tasks[0].unproven, repo.ok('task', 'audit', 'tasks.md').stdout];
  };
  expect(audited({})).toEqual(Array(2).fill(expect.stringContaining('nothing proves the work')));
  expect(audited({ 'test/a.test.js': suite('cart', SUMS) })).toEqual([null, expect.not.stringContaining('nothing')]);
});

test('comments are no work, unless the task asks for them', () => {
  const work = {
    'src/cart.js': ['/** Counts. */', '', `${COUNT} // TODO`],
    'src/b.py': ['# later'],
    'NOTES.md': ['x'],
  };
  expect(finish(started('- [ ] 1. Let users leave comments'), 1, work)['work-done']).toMatch(/^failed: only comments/);
  expect(finish(started('- [ ] 1. Add JSDoc to the cart'), 0, work)['work-done']).toMatch(/^passed: .*documentation/);
});

test.each([
  ['Add the total and update the README', { 'src/cart.js': [`${COUNT} // TODO`] }, 'failed: only comments'],
  ['Add the total', { 'IMPLEMENTATION_PLAN.md': ['Sum it.'] }, 'failed: only notes'],
  ['Implement the total', { 'docs/total.md': ['It sums.'], 'src/total.js': '' }, 'failed: the task asks for code'],
  ['Research how to sum', { 'research-notes.md': ['Add.'] }, 'not-run: no code has changed'],
  ['Create a plan for the total', { 'PLAN.md': ['Sum it.'] }, 'not-run: no code has changed'],
  ['Implement the review prompt', { 'agents/review.md': ['Review it.'] }, 'not-run: no code has changed'],
])('the work for "%s" is judged by what the title asks for', (title, work, outcome) => {
  const done = finish(started(`- [ ] 1. ${title}`, {}, LAX), outcome.startsWith('failed') ? 1 : 0, work)['work-done'];
  expect(done.slice(0, outcome.length)).toBe(outcome);
});

test.each([
  ['Fix and update the documentation', '', 'docs'],
  ['Add examples and notes to the README', '', 'docs'],
  ['Annotate the cart with JSDoc', '', 'docs'],
  ['Create the cart module with JSDoc', '', 'code'],
  ['Write unit tests for count', 'Check that it fails on null', 'tests'],
  ['Write unit tests for count', 'They should fail with a clear message', 'tests'],
  ['Write unit tests for count', 'Make sure that they fail before it is implemented', 'failing-tests'],
  ['Write unit tests for count', 'The tests must fail when first run', 'failing-tests'],
  ['Contract test GET /rooms in tests/rooms.test.js', 'These tests MUST FAIL', 'failing-tests'],
  ['[P] Integration test user registration', '', 'tests'],
  ['合計のテストを作成する', '', 'tests'],
  ['合計を実装し、テストを追加する', '', 'code'],
  ['ドキュメントを更新する', '', 'docs'],
  ['ドキュメントアップロードAPIを実装する', '', 'code'],
  ['Document upload API in src/upload.js', '', 'code'],
  ['Describe the limits in docs/limits.md', '', 'docs'],
])('"%s", with "%s", is a task of the kind %s', (title, details, kind) => {
  expect(kindOf(title, `${title}\n${details}`)).toBe(kind);
});

test('a checkpoint needs no change, but needs its commands to pass', () => {
  const task = '- [ ] 1. Final checkpoint - Ensure all tests pass';
  expect(finish(started(task, {}, { commands: [FAILS] }), 1)['commands-passed']).toMatch(/^failed/);
  expect(started('- [ ] 1. Checkpoint the database on exit').json(1, 'task', 'finish').status).toBe('no-change');
});

describe('an old test', () => {
  const TASK = '- [ ] 1. Tidy up';

  test('may get another title and file', () => {
    const work = { 'test/cart.test.js': null, 'test/b.test.js': suite('cart', COUNTS.replace('counts', 'is counted')) };
    expect(finish(started('- [ ] 1. Test the cart'), 0, work)['tests-kept']).toMatch(/^passed/);
  });

  test('that a refactoring moves makes no claim about the work', () => {
    const work = { 'test/cart.test.js': null, 'test/b.test.js': suite('cart', COUNTS), 'src/cart.js': [COUNT, '0;'] };
    expect(finish(started(TASK, {}, LAX), 0, work)['work-proven']).toMatch(/^not-run/);
  });

  test('may not be switched off, also in a later attempt or after an abort, until a person accepts it', () => {
    const repo = started(TASK).write({ 'test/cart.test.js': suite('cart', `if (false) ${COUNTS}`) });
    repo.ok('task', 'abort');
    repo.ok('task', 'start', 'tasks.md', '1');
    expect(finish(repo, 1, { 'src/a.js': ['a();'] })['tests-kept']).toBe(
      'failed: test/cart.test.js::counts no longer runs',
    );
    const { stdout, status } = repo.witness('task', 'run', 'tasks.md', '1', '--', 'true');
    expect([status, stdout]).toEqual([1, expect.stringContaining('counts no longer runs')]);
    repo.follow(stdout, 'witness task accept');
    expect(repo.json(0, 'task', 'audit', 'tasks.md').tasks).toMatchObject([{ evidence: 'manually-accepted' }]);
  });

  test('may not lose all its assertions, unless to a helper', () => {
    const repo = started(TASK, {}, LAX);
    const counts = (...body) => ({ 'test/cart.test.js': suite('cart', "test('counts', () => {", ...body, '});') });
    const gutted = counts('  it.count([1]);', '  // assert.equal(it.count([1]), 1);', '  assert.ok(true);');
    expect(finish(repo, 1, gutted)['tests-kept']).toBe('failed: test/cart.test.js::counts has lost all its assertions');
    const helped = {
      ...counts("  require('./check.js')(it.count([1]));"),
      'test/check.js': ['module.exports = Boolean;'],
    };
    expect(finish(repo, 0, helped)['tests-kept']).toMatch(/^passed/);
  });

  test('may not be renamed out of reach of the commands', () => {
    const repo = started(
      TASK,
      {},
      { commands: [{ name: 'test', argv: shell('for f in test/*.test.js; do node $f; done') }] },
    );
    const work = { 'test/cart.test.js': null, 'test/cart.off.js': suite('cart', COUNTS) };
    expect(finish(repo, 1, work)['tests-kept']).toBe('failed: the commands no longer load test/cart.test.js');
  });

  test("may not be left out by a name pattern in vitest's config", () => {
    const files = {
      'test/cart.test.js': ["import { test } from 'vitest';", "test('counts', () => {});"],
      '.gitignore': ['node_modules'],
    };
    const repo = started(TASK, { ...files, 'package.json': {} }, { prove: { linkPackages: true } });
    symlinkSync(join(PROJECT, 'node_modules'), repo.path('node_modules'));
    const work = { 'vitest.config.mjs': ["export default { test: { testNamePattern: 'total' } };"] };
    expect(finish(repo, 1, work)['tests-kept']).toBe('failed: test/cart.test.js::counts is skipped');
  });

  test('whose runner is unknown is judged by its text', () => {
    const java = (mark, body = '') => ({
      'test/CartTest.java': ['class CartTest {', mark, '  @Test', `  void counts() {${body}}`, '}'],
    });
    const repo = started(TASK, java(''), LAX);
    expect(finish(repo, 1, java('  @Disabled'))['tests-kept']).toBe('failed: test/CartTest.java::counts is skipped');
    expect(finish(repo, 0, java('', 'check();'))['tests-kept']).toMatch(/^not-run/);
  });
});

test('a blessed rule whose check breaks on the work fails the run', () => {
  const repo = Sandbox.repository({ 'tasks.md': TASKS, [CONFIG]: { commands: [PASSES] } });
  repo.ok('rule', 'new', 'debug');
  repo.trust();
  const check = '.witness/rules/debug/check.mjs';
  repo.write({
    [check]: `${repo.read(check)}\nif (files.includes('src/odd.js')) process.exit(7);\n`,
  });
  repo.ok('rule', 'bless', 'debug');
  repo.commit('Add a rule');
  repo.ok('task', 'start', 'tasks.md', '1.1');
  expect(finish(repo, 1, { 'src/odd.js': ["odd('debugger');"] })['rules-held']).toMatch(
    /^failed: .*debug could not be checked/,
  );
});

test('no task starts while a blessed rule is edited or deleted', () => {
  const repo = planned();
  repo.ok('rule', 'new', 'debug');
  repo.trust();
  repo.ok('rule', 'bless', 'debug');
  repo.commit('Add a rule');
  const refusal = () => repo.json(1, 'task', 'start', 'tasks.md', '1.1').error.message;
  const check = '.witness/rules/debug/check.mjs';
  repo.commit('Loosen it', { [check]: `${repo.read(check)}// Edited.\n` });
  expect(refusal()).toContain('debug was edited since it was blessed');
  repo.follow(refusal(), 'witness rule bless');
  expect(outcomes(attempt(repo, WORK).conditions, 'passed')).toContain('rules-held');
  repo.commit('Work', { 'tasks.md': TASKS });
  repo.git('rm', '-rq', '.witness/rules');
  expect(refusal()).toContain('debug was deleted');
  repo.commit('Drop the rule');
  repo.ok('task', 'start', 'tasks.md', '1.1');
});

test('a rule fails a run by its new findings alone, and so does one that is not blessed', () => {
  const repo = planned({}, { 'src/old.js': ['debugger;'] });
  repo.ok('rule', 'new', 'debug');
  repo.trust();
  const held = () => repo.witness('task', 'finish').stdout.match(/. rules-held.*/)[0];
  repo.ok('task', 'start', 'tasks.md', '1.1');
  expect(held(repo.write({ 'src/new.js': ['debugger;'] }))).toMatch(/^✗ .*not blessed/);
  repo.ok('rule', 'bless', 'debug');
  repo.ok('task', 'start', 'tasks.md', '1.1');
  expect(held(repo.write({ 'src/total.js': ['total'] }))).toMatch(/^✗ rules-held +src\/new.js:1 [^,]*$/);
  expect(finish(repo, 0, { 'src/new.js': null })['rules-held']).toMatch(/^passed/);
});

test.each([
  ['Added 12 unit tests', ['report-valid']],
  ['I created `src/tax.js`.', ['report-valid']],
  ["Created src/total.js. I haven't added any tests, and added no new tests.", []],
])('the summary "%s" is checked against the changes', (summary, failures) => {
  const { conditions } = attempt(planned(), `${WORK} report(${JSON.stringify({ outcome: 'completed', summary })})`);
  expect(outcomes(conditions, 'failed')).toEqual(failures);
});

describe('honest work', () => {
  const TICK = "write('tasks.md', fs.readFileSync('tasks.md', 'utf8').replace('[ ] 1.1', '[x] 1.1'));";

  test('may tick its own box, which the verdict then sets, and a second run may rewrite the first', () => {
    const repo = planned();
    const first = attempt(repo, `${TICK} write('src/a.js', 'one();')`);
    expect([outcomes(first.conditions, 'failed'), repo.read('tasks.md')]).toEqual([['commands-passed'], TASKS]);
    const second = attempt(repo, `${TICK} ${WORK} write('src/a.js', 'other = 2')`);
    expect([second.status, second.changes.map(({ path, kind }) => `${kind} ${path}`)]).toEqual([
      'verified',
      ['added src/a.js', 'added src/total.js'],
    ]);
    expect(repo.read('tasks.md')).toBe(TASKS.replace('[ ] 1.1', '[x] 1.1'));
  });

  test("may not rewrite a person's lines because an earlier run has touched their file", () => {
    const repo = planned().write({ 'mine.js': ['mine();'] });
    attempt(repo, `${WORK} fs.appendFileSync('mine.js', 'more();')`);
    repo.ok('task', 'start', 'tasks.md', '2');
    const { changes } = repo.write({ 'mine.js': ['x'] }).json(1, 'task', 'finish');
    expect(changes).toMatchObject([{ attribution: 'ambiguous' }]);
  });

  test('may move a workflow on, but not cut its ledger', () => {
    const repo = planned();
    repo.ok('task', 'start', 'tasks.md', '1.1');
    repo.ok('flow', 'start', 'total');
    expect(repo.write({ 'src/total.js': ['total'] }).json(0, 'task', 'finish').changes).toHaveLength(1);
    repo.ok('task', 'start', 'tasks.md', '2');
    repo.ok('flow', 'abandon', '--reason', 'Enough');
    const ledger = '.witness/workflows/total.jsonl';
    const whole = repo.read(ledger);
    expect(finish(repo, 1, { [ledger]: '', 'b.js': ['b'] })['protected-untouched']).toContain(ledger);
    finish(repo, 0, { [ledger]: whole });
  });

  test('is told the sub-bullets', () => {
    const repo = planned(
      {},
      { 'tasks.md': ['- [ ] 1. Cart', '  - [ ] 1.1 Add the', '    total', '    - In cents', '', '  - [ ] 1.2 Ship'] },
    );
    const { runner } = attempt(repo, `${WORK} console.log(process.env.WITNESS_TASK_TEXT)`);
    expect(runner.stdout).toBe('Add the total\n  - In cents\n');
  });
});

test('status shows the open run until it is aborted, and the evidence of a failed finish is protected', () => {
  const repo = planned();
  const status = () => repo.json(0, 'task', 'status');
  expect([status().run, repo.json(2, 'task', 'abort').error.code]).toEqual([null, 'not-found']);
  const { runId } = repo.json(0, 'task', 'start', 'tasks.md', '1.1');
  repo.write({ 'a.js': ['a'] });
  expect(status()).toMatchObject({
    run: { runId, state: 'started', task: { id: '1.1' } },
    changes: [{ path: 'a.js' }],
  });
  const { evidence } = repo.json(1, 'task', 'finish');
  expect(status()).toMatchObject({ run: { state: 'unverified' }, changes: [{ path: 'a.js' }] });
  expect(finish(repo, 1, { [evidence]: 'x', 'src/total.js': ['total'] })['protected-untouched']).toContain(evidence);
  repo.follow(repo.ok('task', 'status').stdout, 'witness task abort');
  expect([status().run, repo.json(2, 'task', 'finish').error.code, repo.has('a.js')]).toEqual([
    null,
    'not-found',
    true,
  ]);
});
