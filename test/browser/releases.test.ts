import { describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { viewed } from './chromium.js';

const cart = (...guard) => ({
  'cart.js': [
    'function total(order, items) {',
    ...guard,
    '  order.items.push(...items);',
    '  return sumOf(order.items, order.currency);',
    '}',
  ],
});
const GUARD = "  if (items.length === 0) throw new RangeError('empty order');";
const HELPER = '  requireSome(items, limits.least);';
const WAYS = [
  [
    'a marker',
    ['--file', 'cart.js', '--marker', GUARD.trim()],
    ['amend', 'CART', '--marker', HELPER.trim(), '--reason', 'Helper'],
  ],
  ['a whole fix', ['--from', 'HEAD'], ['repin']],
];

/** v1.0 is from before the fix, and v1.1 has it. */
function released(flags) {
  const repo = Sandbox.repository(cart());
  repo.git('tag', 'v1.0');
  repo.commit('Fix empty orders', cart(GUARD));
  repo.ok('add', 'CART', ...flags);
  repo.sign();
  for (const tag of ['v1.1', 'deploy-17', 'nightly-20261201']) repo.git('tag', tag);
  return repo;
}

describe.each(WAYS)('%s', (_, flags, amendment) => {
  test('is present in a release that has it as it was before an amendment', async () => {
    const repo = released(flags);
    repo.commit('Use the helper', cart(HELPER));
    repo.ok(...amendment);
    repo.sign();
    repo.git('tag', 'v1.2');
    const { texts, text } = await viewed(repo);
    expect(await texts('#releases .badge')).toEqual(['○ absent', '✓ present', '✓ present']);
    expect(await text('#releases')).toContain('v1.1: present, it has the fix, as it was before an amendment');
    const { results } = repo.json(1, 'contains', 'CART', '--in', 'v*');
    expect(results.map(({ verdict }) => verdict)).toEqual(['absent', 'present', 'present']);
  });

  test('has cells that tell a release from before it from one that has lost it, and open to the lines', async () => {
    const repo = released(flags);
    repo.branch('old', 'v1.0').commit('Patch the old line', { other: 'x' });
    repo.git('tag', 'v1.0.1');
    repo.checkout('main').commit('Tidy', cart());
    repo.git('tag', 'v1.2');
    const { texts, page } = await viewed(repo);
    expect(await texts('#releases thead th')).toEqual(['Fix', 'v1.0', 'v1.0.1', 'v1.1', 'v1.2']);
    expect(await texts('#releases summary')).toEqual([
      '○ absent before the fix',
      '✗ absent never had it',
      '✓ present',
      '✗ absent lost since',
    ]);
    const cell = page.locator('#releases td').last();
    expect(await cell.locator('.removed').innerText()).toContain('empty order');
    await cell.locator('summary').click();
    expect(await cell.locator('.removed').isVisible()).toBe(false);
  });
});

test('filters and search reach every column', async () => {
  const repo = released(WAYS[0][1]);
  repo.commit('Tidy', cart());
  repo.git('tag', 'v1.2');
  repo.commit('Mend', { ...cart(GUARD), 'kept.js': ['guardTheRest(order);'] });
  repo.ok('add', 'KEPT', '--file', 'kept.js', '--marker', 'guardTheRest(order)');
  repo.git('tag', 'v1.3');
  const { page } = await viewed(repo);
  const rows = async () =>
    (await page.locator('#releases tbody th:visible').allTextContents()).map((text) => text.trim());
  await page.selectOption('#status', { label: 'Broken' });
  expect(await rows()).toEqual(['CART']);
  await page.keyboard.press('Escape');
  await page.fill('#search', '"v1.2: absent"');
  expect(await rows()).toEqual(['CART']);
  await page.fill('#search', 'kept.js');
  expect(await rows()).toEqual(['KEPT']);
});

test('a mistyped target or a damaged archive costs only its own column', async () => {
  const repo = released(WAYS[0][1]).write({ 'shop.tgz': 'no archive' });
  const { texts, text } = await viewed(repo, '--in', 'v1.1', '--in', 'v9.9', '--in', 'shop.tgz');
  expect(await texts('#releases thead th')).toEqual(['Fix', 'v1.1']);
  expect(await text('#releases .statement')).toMatch(/No column.*v9\.9.*\n.*No column.*shop\.tgz/);
});

test('the table has the highest versions, however the tags were named over the years', async () => {
  const repo = released(['--from', 'HEAD']);
  for (const minor of [1, 2, 3, 4, 5, 6]) repo.git('tag', `shop-version-0_${minor}`, 'v1.0');
  const { texts } = await viewed(repo);
  expect(await texts('#releases thead th')).toEqual([
    'Fix',
    ...[3, 4, 5, 6].map((minor) => `shop-version-0_${minor}`),
    'v1.0',
    'v1.1',
  ]);
});
