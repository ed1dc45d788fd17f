import { expect, test } from 'vitest';
import { CODE, FINDING, prompt, review, reviewed } from '../support/flows.js';
import { BROKEN, CONFIG, Sandbox } from '../support/sandbox.js';
import { attempt, planned, WORK } from '../support/tasks.js';
import { shown, viewed } from './chromium.js';

test('only a key that is trusted today gets a tick', async () => {
  const repo = Sandbox.signed({ 'tasks.md': ['- [ ] 1. Ship'] });
  const unkeyed = await viewed(repo);
  expect(await unkeyed.texts('.verdict .badge, #signatures .badge')).toEqual([
    '○ Manifest self-attested',
    '○ Manifest self-attested',
    '○ History self-attested',
  ]);
  expect(await unkeyed.page.locator('.emblem.hollow').count()).toBe(1);

  repo.trust('old');
  repo.sign();
  repo.ok('task', 'accept', 'tasks.md', '1', '--reason', 'Seen');
  repo.ok('flow', 'start', 'limits');
  const keyed = await viewed(repo);
  expect(await keyed.texts('#signatures .badge')).toEqual([
    '✓ Manifest signed',
    '✓ History signed',
    '○ History self-attested',
  ]);
  expect(await keyed.text('.signing')).toMatch(/^Signed by a trusted key 1 of 2$/);
  expect(await keyed.page.locator('.emblem.hollow').count()).toBe(0);

  repo.ok('key', 'revoke', 'old', '--reason', 'Lost laptop');
  const { text, page } = await viewed(repo);
  for (const section of ['#signatures', '#tasks', '#workflows']) {
    expect(await text(section)).toContain('signed by the key old, which has since been revoked');
    expect(await text(section)).not.toContain('trusted key');
  }
  expect(repo.ok('history', 'audit').stdout).toContain('2 entries · 1 signed by a key since revoked · 1 self-attested');
  expect(await page.locator('#signatures .passed, .verdict .badge.passed').count()).toBe(0);
});

test('a key that the change itself brings in gets no tick', async () => {
  const repo = Sandbox.signed({ 'tasks.md': ['- [ ] 1. Ship'] }).branch('work');
  repo.trust('mine');
  repo.sign();
  repo.ok('task', 'accept', 'tasks.md', '1', '--reason', 'Seen');
  repo.ok('flow', 'start', 'limits');
  const { text, page } = await viewed(repo, '--base', 'main');
  for (const section of ['#signatures', '#tasks', '#workflows'])
    expect(await text(section)).toContain('signed by the key mine, whose trust this very change adds');
  expect(await page.locator('#signatures .passed, .verdict .badge.passed').count()).toBe(0);
});

test.each([
  ['Amended', 'amend', '--marker', 'export function total'],
  ['Retired', 'retire'],
])('a lost fix that is %s gets no solid tick until that is signed', async (fact, command, ...flags) => {
  const repo = Sandbox.signed({ 'kept.js': ['guardTheRest(order);'] });
  repo.ok('add', 'KEPT', '--file', 'kept.js', '--marker', 'guardTheRest(order)');
  repo.trust('release');
  repo.sign();
  repo.write({ 'src/cart.js': BROKEN }).ok(command, 'CART-1', ...flags, '--reason', 'Not needed');
  const { text, page } = await viewed(repo);
  expect(await text('.verdict')).toMatch(/Holds.*✓ Manifest signed \? 1 not signed yet/);
  expect(await page.locator('.emblem.hollow').count()).toBe(1);
  expect(await text('.map details:has-text("CART-1")')).toMatch(new RegExp(`${fact} Not needed.*Signed not yet`));
  repo.sign();
  expect(await (await viewed(repo)).page.locator('.emblem.hollow').count()).toBe(0);
});

test('a task that was unticked or reworded is no longer shown as verified', async () => {
  const repo = planned();
  attempt(repo, WORK);
  const ticked = repo.read('tasks.md');
  for (const [list, badge] of [
    [ticked, '✓ Verified'],
    [ticked.replace('[x]', '[ ]'), '? Unticked since'],
    [ticked.replace('the total', 'the tax'), '○ No longer listed'],
  ]) {
    const { texts } = await viewed(repo.write({ 'tasks.md': list }));
    expect((await texts('#tasks summary .badge'))[0]).toBe(badge);
  }
  repo.write({ 'tasks.md': ticked.replace('[x]', '[ ]') }).ok('task', 'accept', 'tasks.md', '1.1', '--reason', 'Seen');
  expect(await (await viewed(repo)).texts('#tasks summary .badge:first-child')).toEqual([
    '✎ Accepted by hand',
    '○ Superseded',
  ]);
});

test("a route is shown as it was written, and a machine's path is not", async () => {
  const repo = planned();
  const routes = '/shop/v2/basket, /home/feed/latest, GET /home/feed/new and /workspaces/:id/members';
  const reason = `${routes} answer; see /home/ci/logs/run.txt`;
  repo.ok('task', 'accept', 'tasks.md', '2', '--reason', reason);
  expect(await (await viewed(repo)).text('#tasks')).toContain(`${routes} answer; see …/run.txt`);
});

test('every review keeps its findings, and "By hand" finds an overridden one in a workflow that is open', async () => {
  const repo = reviewed('BROKEN', [FINDING]);
  repo.write({ 'src/total.js': [...CODE['src/total.js'], 'round();'] });
  review(repo, 'AMBIGUOUS');
  prompt(repo, 'Override: seen on the device');
  const { page, text } = await viewed(repo);
  expect(await text('#workflows dl')).toMatch(
    /Review 2 AMBIGUOUS.* Review 1 BROKEN.*HIGH Off by one src\/total\.js:2 AC-2/,
  );
  await page.selectOption('#status', { label: 'By hand' });
  expect(await shown(page)).toEqual(['total']);
});

test('a review that the code has outrun is shown as stale, as `flow status` has it', async () => {
  const repo = reviewed('VERIFIED');
  expect(await (await viewed(repo)).text('#workflows dl')).toContain('Gate ✓ Open VERIFIED');
  repo.write({ 'src/total.js': [...CODE['src/total.js'], 'round();'] });
  const { gate } = repo.json(0, 'flow', 'status');
  expect(await (await viewed(repo)).text('#workflows dl')).toContain(`Gate ✗ Shut ${gate.why}`);
});

test('a workflow says who has approved its spec, and who has overridden which review', async () => {
  const repo = reviewed('BROKEN', [FINDING]);
  repo.write({ 'src/total.js': [...CODE['src/total.js'], 'round();'] });
  review(repo, 'AMBIGUOUS');
  prompt(repo.withEnv({ GIT_AUTHOR_NAME: 'Release Owner' }), 'Override: seen on the device');
  const account = await (await viewed(repo)).text('#workflows dl');
  expect(account).toMatch(/Spec ✓ Approved \S+\.mdapproved by Test Author, \d{4}/);
  expect(account).toMatch(
    /Review 2 AMBIGUOUS✎ Overridden by Release Owner, [\d-]+: seen on the device Review 1 BROKEN/,
  );
  expect(account).not.toContain('@');
});

test('boxes that are ticked by hand are shown where their list has no run', async () => {
  const many = Array.from({ length: 7 }, (_, at) => `- [x] ${at}. Step`);
  const repo = Sandbox.signed({
    'plan.md': ['- [x] 1. Ship', '- [ ] 2. Rest'],
    'specs/cart/tasks.md': many,
    'notes.md': many,
  });
  const { texts } = await viewed(repo.write({ [CONFIG]: { tasks: ['plan.md'] } }));
  expect(await texts('#tasks .statement, #tasks summary')).toEqual([
    '✗ Ticked, no evidence Ship (plan.md:1)',
    '✗ Ticked, no evidence 7 boxes in specs/cart/tasks.md',
  ]);
});
