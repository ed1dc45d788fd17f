import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CONFIG, Sandbox } from '../support/sandbox.js';
import { shell } from '../support/scripts.js';

const SETTINGS = {
  tasks: ['tasks.md'],
  commands: [{ name: 'test', argv: shell('true') }],
  runner: { requireProof: false },
};
const LIST = 'plan/tasks.md';
const GUARD = "  if (items.length === 0) throw new Error('empty order');";
const cart = (...middle) => [
  'export function checkout(items, customer) {',
  '  const address = customer.shippingAddress();',
  ...middle,
  '  const total = items.reduce((sum, item) => sum + item.price, 0);',
  '  return submitOrder(address, total);',
  '}',
];
const TAX = ['export function tax(total, rate) {', '  const due = total * rate;', '  return Math.round(due);', '}'];
const MORE = ['export const version = 2;'];

const planned = () =>
  Sandbox.shared('gate-tasks planned', () => {
    const repo = Sandbox.repository({
      [CONFIG]: SETTINGS,
      [LIST]: ['- [x] 0. From before', '- [ ] 1. Reject empty orders', '- [ ] 2. Add tax'],
      'spec.md': ['# Orders', 'No order is empty.'],
      'src/cart.js': cart(),
    });
    repo.ok('spec', 'approve', 'spec.md');
    repo.commit('Approve');
    return repo.branch('work');
  });

function run(repo, id, files) {
  repo.ok('task', 'start', LIST, id);
  repo.write(files).ok('task', 'finish');
  return repo;
}

const worked = () => Sandbox.shared('gate-tasks worked', () => run(planned(), '1', { 'src/cart.js': cart(GUARD) }));

/** Both tasks are on the base. */
const merged = (squash = false) =>
  Sandbox.shared(['gate-tasks merged', squash], () => {
    const repo = worked();
    repo.commit('Task 1');
    run(repo, '2', { 'src/tax.js': TAX }).commit('Task 2');
    if (squash) repo.commit('More', { 'src/cart.js': [...cart(GUARD), ...MORE] });
    repo.checkout('main').git('merge', squash ? '--squash' : '--ff-only', 'work');
    if (squash) repo.commit('Orders');
    return repo.branch('later');
  });

const gate = (repo, status, ...flags) => repo.json(status, 'ci', '--base', 'main', ...flags);
const codes = (remarks) => remarks.map(({ id, code }) => `${id} ${code}`);
const problems = (repo) => codes(gate(repo, 1).taskProblems);
const tick = (repo, id) => repo.write({ [LIST]: repo.read(LIST).replace(`[ ] ${id}.`, `[x] ${id}.`) });

describe('ticks', () => {
  test('an earned box passes, one without evidence fails, and a person can accept it', () => {
    const repo = worked();
    expect(repo.ok('ci', '--base', 'main', '--strict').stdout).toContain('1 ticked with evidence');
    const { taskProblems } = gate(tick(repo, 2), 1);
    expect(taskProblems).toMatchObject([{ id: '2', code: 'no-evidence', file: LIST, line: 3 }]);
    repo.follow(taskProblems[0].message, 'witness task accept');
    expect(codes(gate(repo, 0).taskNotices)).toEqual(['2 accepted']);
    gate(repo, 1, '--strict');
  });

  test.each([
    ['taking the patterns out', { [CONFIG]: {} }],
    ['a negation', { [CONFIG]: { tasks: ['tasks.md', '!plan/tasks.md'] } }],
  ])('%s does not switch the check off', (_, files) => {
    const result = gate(tick(planned(), 2).write(files), 1);
    expect(codes([...result.taskProblems, ...result.taskNotices])).toEqual(['2 no-evidence', `${LIST} unwatched`]);
  });

  test('nor does a rename, or a tick that is no task', () => {
    const repo = tick(planned(), 2);
    repo.commit('Rename', { [LIST]: null, 'plan/todo.md': `${repo.read(LIST)}- [✓] 3. Ship\n` });
    expect(problems(repo)).toEqual(['L4 unread-tick', '2 no-evidence']);
  });

  test("the keys are the base's", () => {
    const repo = planned().checkout('main');
    repo.commit('Require a key', { [CONFIG]: { ...SETTINGS, requireTrustedKey: true } });
    repo
      .branch('loose')
      .write({ [CONFIG]: SETTINGS })
      .ok('task', 'accept', LIST, '2', '--reason', 'r');
    expect(problems(repo)).toEqual(['2 no-evidence']);
  });

  test('patterns that match nothing are shown as not run, and are no pass for a strict gate', () => {
    const repo = Sandbox.repository({ [CONFIG]: { tasks: ['taks.md'] } });
    expect(repo.ok('ci', '--base', 'main').stdout).toContain('? no file matches "tasks"');
    expect(repo.json(2, 'ci', '--base', 'main', '--strict').error.message).toContain('no file matches "tasks"');
  });
});

describe('specs', () => {
  const EDIT = { 'spec.md': ['# Orders', 'An order may be empty.'] };

  test('an edit fails until it is approved, and deleting the approval does not help', () => {
    const repo = planned().write(EDIT);
    const { taskProblems } = gate(repo, 1);
    expect(codes(taskProblems)).toEqual(['spec.md spec-edited']);
    expect(problems(repo.write({ '.witness/approvals': null }))).toEqual(['spec.md approval-gone']);
    repo.follow(taskProblems[0].message, 'witness spec approve');
    expect(codes(gate(repo, 0).taskNotices)).toEqual(['spec.md approved-anew']);
  });

  test('an edit on the base is not blamed on the branch, unless it follows a new approval', () => {
    const repo = planned().checkout('main');
    repo.commit('Edit', EDIT);
    gate(repo.branch('next'), 0, '--strict');
    repo.ok('spec', 'approve', 'spec.md');
    expect(problems(repo.write({ 'spec.md': ['# Other'] }))).toEqual(['spec.md spec-edited']);
  });
});

describe('reverts', () => {
  test('work that is taken back on its own branch fails, committed or not', () => {
    expect(problems(worked().write({ 'src/cart.js': cart() }))).toEqual(['1 reverted']);
    const repo = worked();
    repo.commit('Task 1');
    repo.commit('Tidy', { 'src/cart.js': [...cart(), ...MORE] });
    expect(problems(repo)).toEqual(['1 reverted']);
    gate(repo.write({ [LIST]: repo.read(LIST).replace('[x] 1.', '[ ] 1.') }), 0);
  });

  test.each([
    ['1 reverted', { 'src/cart.js': [...MORE, ...cart()] }],
    ['1 reverted', { 'src/cart.js': cart(`  // ${GUARD}`) }],
    ['2 reverted', { 'src/tax.js': null }],
    ['1 no-evidence,2 no-evidence', { 'src/cart.js': cart(), '.witness/runs': null }],
  ])("the base's work: %s", (expected, files) => {
    expect(problems(merged().write(files)).join()).toBe(expected);
  });

  test.each([
    ['an edit of its lines', { 'src/cart.js': cart("  if (!items?.length) throw new RangeError('no items');") }],
    ['a rewrite of a new file', { 'src/tax.js': ['export const tax = (sum) => lookUp(sum);'] }],
    ['a rename with an edit', { 'src/tax.js': null, 'lib/vat.js': [...TAX, ...MORE] }],
    ['a move', { 'src/cart.js': MORE, 'src/checkout.js': cart(GUARD) }],
  ])('%s is none', (_, files) => {
    gate(merged().write(files), 0, '--strict');
  });

  test('a revert that the base has, or that a person accepts, passes', () => {
    const repo = merged().write({ 'src/cart.js': cart() });
    repo.commit('Revert');
    repo.write({ 'src/cart.js': [...cart(), ...MORE] }).ok('ci', '--base', 'HEAD');
    repo.follow(gate(repo, 1).taskProblems[0].message, 'witness task accept');
    expect(codes(gate(repo, 0).taskNotices)).toEqual(['1 accepted']);
  });

  test('a revert is found after a squash, and a shallow clone says that it cannot tell', () => {
    const repo = merged(true);
    repo.commit('Revert', { 'src/cart.js': [...cart(), ...MORE] });
    expect(problems(repo)).toEqual(['1 reverted']);
    const clone = repo.clone('--depth=2');
    clone.follow(clone.json(2, 'ci', '--base', 'HEAD~').error.message, 'git fetch');
    clone.json(1, 'ci', '--base', 'HEAD~');
  });
});

test('evidence that 0.1 has stored earns its boxes', () => {
  const stored = JSON.parse(readFileSync(new URL('../formats/samples/0.1.json', import.meta.url), 'utf8'));
  const repo = Sandbox.repository({ [CONFIG]: { ...JSON.parse(stored[CONFIG]), tasks: ['tasks.md'] } }).branch('work');
  const wanted = /^(?:\.witness\/(?:runs|approvals)\/|[\w-]+\.(?:md|js)$)/;
  repo.write(Object.fromEntries(Object.entries(stored).filter(([path]) => wanted.test(path))));
  expect(codes(gate(repo, 0).taskNotices)).toEqual(['2 accepted']);
  const [{ path }] = repo.json(0, 'task', 'show', '20261225-154544-751e5d').changes;
  expect(problems(repo.write({ [path]: null }))).toEqual(['1 reverted']);
});
