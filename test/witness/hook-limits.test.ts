// What the hooks hold an agent to, beyond lost fixes and the gates of a workflow.
import { describe, expect, test } from 'vitest';
import { shellObjection } from '../../src/hooks/persons-commands.js';
import { CODE, hook, implementing, project, review, reviewed } from '../support/flows.js';

const BIG = { 'src/big.js': Array(300).fill('x();') };

function stop(repo) {
  const { status, output } = hook(repo, { hook_event_name: 'Stop' });
  expect(status).toBe(output === '' ? 0 : 2);
  return output;
}

function commit(repo) {
  repo.git('add', '-A');
  return JSON.parse(repo.witness('hook', 'pre-commit', '--json').stdout).objections.join('\n');
}

const both = (repo) => [stop(repo), commit(repo)];
const twice = (text) => Array(2).fill(expect.stringContaining(text));

describe('scope limits', () => {
  test('bind nobody who has set none', () => {
    expect(both(project({ scope: { exclude: ['vendor/'] } }).write(BIG))).toEqual(['', '']);
  });

  test('hold as they are committed', () => {
    const repo = project({ scope: { maxLoc: 10 } }).write({
      ...BIG,
      'witness.config.json': { scope: { maxLoc: 300 } },
    });
    expect(both(repo)).toEqual(twice('+300 LoC (limit: 10)'));
    repo.git('commit', '-m', 'Raise the limit', 'witness.config.json');
    expect(both(repo)).toEqual(['', '']);
  });

  test("are a workflow's own, until its success is committed", () => {
    const repo = implementing({ scope: { maxLoc: 10 } }).write(BIG);
    review(repo);
    expect(both(repo)).toEqual(twice('total is over its budget'));
    repo.ok('flow', 'limit', '--loc', '400', '--reason', 'r');
    expect(both(repo)).toEqual(['', '']);
    repo.ok('flow', 'complete');
    expect(both(repo)).toEqual(['', '']);
  });
});

test('Stop allows no open task, which has a budget too', () => {
  const repo = project({}, { 'tasks.md': ['- [ ] 1. Sum'] });
  repo.ok('task', 'start', 'tasks.md', '1');
  expect(stop(repo)).toContain('witness task finish');
  expect(both(repo.write(BIG))).toEqual(twice('over its budget'));
  repo.json(1, 'task', 'finish');
  expect(stop(repo)).toContain('still open');
  repo.write({ 'src/big.js': null, ...CODE }).ok('task', 'finish');
  expect(stop(repo)).toBe('');
});

test('Stop allows no BROKEN review, except to a role', () => {
  const repo = reviewed('BROKEN');
  expect([stop(repo), stop(repo.withEnv({ WITNESS_ROLE: 'review' }))]).toEqual([expect.stringContaining('BROKEN'), '']);
  review(repo);
  expect(stop(repo)).toBe('');
});

test('a blessed rule holds for new findings, and at a commit for what is staged', () => {
  const repo = project({}, { 'src/old.js': ['debugger;', 'old();'] });
  repo.ok('rule', 'new', 'debug');
  expect(both(repo.write({ 'src/new.js': ['debugger;'] }))).toEqual(['', '']);
  repo.trust();
  repo.ok('rule', 'bless', 'debug');
  expect(both(repo)).toEqual(twice('finds in src/new.js:1'));
  repo.write({ 'src/new.js': ['fine();'] }).json(1, 'hook', 'pre-commit');
  expect(both(repo.write({ 'src/old.js': null, 'src/moved.js': ['debugger;', 'old();'] }))).toEqual(['', '']);
});

test("a fixture can be hidden from the project's test runner", () => {
  const [repo, fixture] = [project(), '.witness/rules/debug/.tests/fail/statement/cart.test.js'];
  const run = () => repo.json(0, 'rule', 'test', '--dangerously-run-scripts');
  repo.ok('rule', 'new', 'debug');
  repo.write({ [fixture]: ['debugger;', 'throw 1;'], [fixture.replace('cart.test', 'example')]: null });
  expect([repo.run('node', ['--test']).status, run().notes]).toEqual([1, [expect.stringContaining('Add .fixture')]]);
  repo.write({ [`${fixture}.fixture`]: repo.read(fixture), [fixture]: null });
  const { notes, rules } = run();
  expect([repo.run('node', ['--test']).status, notes]).toEqual([0, []]);
  expect(rules[0].cases.flatMap(({ findings }) => findings)).toMatchObject([{ file: 'cart.test.js' }]);
});

describe("a person's commands", () => {
  test.each([
    ['git witness spec approve a.md', true],
    ['cd a && npx git-witness  task accept 1 --reason "it is fine"', true],
    ['witness rule bless no-debugger', true],
    [`bash -lc 'witness "spec" approve a.md'`, true],
    ['git commit -m "Explain witness spec approve"', false],
    ['witness spec approve --help', false],
    ['witness spec status', false],
  ])('%s', (line, isDenied) => expect(shellObjection(line) !== undefined).toBe(isDenied));

  test('are denied by the hook, and by the settings beside those that are there', () => {
    const [file, theirs] = ['.claude/settings.json', { permissions: { allow: ['Read'], deny: ['WebFetch'] } }];
    const repo = project().write({ [file]: theirs });
    const event = {
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command: 'witness task accept 1' },
    };
    expect(hook(repo, event)).toMatchObject({ status: 2, stderr: expect.stringContaining('for a person') });
    repo.ok('hook', 'install', 'claude');
    expect(repo.readJson(file).permissions.deny).toEqual(
      expect.arrayContaining(['WebFetch', 'Bash(git witness task accept *)', 'Bash(witness spec approve *)']),
    );
    repo.ok('hook', 'uninstall', 'claude');
    expect(repo.readJson(file)).toEqual(theirs);
  });
});
