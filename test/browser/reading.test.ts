import { expect, test } from 'vitest';
import { FINDING, reviewed } from '../support/flows.js';
import { reported } from '../support/report.js';
import { LIST, Sandbox } from '../support/sandbox.js';
import { focused, open, openAll, shown, viewed } from './chromium.js';

const LONG = 'Reject an order whose quantity is zero before the stock is reserved, and tell the customer why';

/** Thirty fixes with long descriptions, in three releases, and one that was retired before any snapshot. */
function store() {
  return Sandbox.shared(['report store'], () => {
    const fixes = Array.from({ length: 30 }, (_, at) => ({
      id: `BUG-${at}`,
      desc: `${LONG} ${['(#303)', '(#3031)', '(#1303)'][at] ?? ''}`,
      file: 'guards.js',
      marker: `guard(${at + 500})`,
    }));
    const old = {
      id: 'OLD',
      desc: 'Escape coupon codes of the cafe\u0301 since 4f2a91c',
      retired: 'Vouchers have replaced them',
    };
    const repo = Sandbox.repository({
      'guards.js': fixes.map(({ marker }) => `${marker};`),
      [LIST]: { fixes: [...fixes, old] },
    });
    repo.sign();
    for (const tag of ['v1.0.0', 'v1.1.0', 'v2.0.0-candidate.1']) repo.git('tag', tag);
    return repo;
  });
}

test('nothing is cut off or runs off the screen, and the header covers nothing that a link leads to', async () => {
  const { page } = await open(reported(store(), '.', reviewed('BROKEN', [FINDING]).root).path);
  await openAll(page);
  await page
    .locator('.map > details')
    .evaluateAll((all) => all.map((one) => one.style.setProperty('content-visibility', 'visible')));
  for (const width of [320, 390, 800, 1000, 1280]) {
    await page.setViewportSize({ width, height: 500 });
    const cut = await page
      .locator('body, body *')
      .evaluateAll((all) =>
        all
          .filter(
            (one) =>
              (one.clientWidth > 0 && one.scrollWidth > one.clientWidth + 1) ||
              one.getBoundingClientRect().right > innerWidth,
          )
          .map((one) => `${one.tagName}.${one.className}`),
      );
    expect([...new Set(cut)], `at ${width} px`).toEqual([]);
    for (const [link, target] of [
      ['nav [href="#history"]', '#history-title'],
      ['#roll-up a >> nth=1', '#now .card >> nth=1'],
    ]) {
      await page.click(link);
      const [header, { y }] = [await page.locator('header').boundingBox(), await page.locator(target).boundingBox()];
      expect(y, `${target} at ${width} px`).toBeGreaterThanOrEqual(Math.max(0, header.y + header.height));
      expect(y).toBeLessThan(200);
    }
  }
});

test('search finds retired fixes and whole numbers, and passes over labels', async () => {
  const { page } = await viewed(store());
  for (const [words, ids] of [
    ['coupon', ['OLD']],
    ['vouchers', ['OLD']],
    ['café', ['OLD']],
    ['4f2a91c07be3', ['OLD']],
    ['#303', ['BUG-0']],
    ['303', ['BUG-0']],
    ['bug-1', ['BUG-1']],
    ['guard(507)', ['BUG-7']],
    ...['file', 'marker', 'history', 'present', 'snapshot', 'pass'].map((label) => [label, []]),
  ]) {
    await page.fill('#search', words);
    expect(await shown(page), words).toEqual(ids);
  }
});

test('Enter goes to the first result, also where that is above the view', async () => {
  const { page } = await viewed(store());
  await page.setViewportSize({ width: 1280, height: 400 });
  await page.locator('footer').scrollIntoViewIfNeeded();
  await page.keyboard.type('/quantity');
  await page.keyboard.press('Enter');
  expect(await focused(page)).toContain('BUG-0');
  const [header, { y }] = [await page.locator('header').boundingBox(), await page.locator(':focus').boundingBox()];
  expect(y).toBeGreaterThanOrEqual(header.height);
  expect(y).toBeLessThan(400);
});

test('a click anywhere in a row of the roll-up leads to its repository, even if the filter hid that', async () => {
  const { page } = await viewed(Sandbox.signed(), '.', 'gone');
  await page.selectOption('#repository', { index: 2 });
  await page.locator('#roll-up tr', { hasText: 'gone' }).click();
  expect(await page.innerText(':target')).toContain('gone is not a folder');
  expect(await page.isVisible(':target')).toBe(true);
});

test('search finds a commit, a word without its accent, and a phrase in quotes', async () => {
  const repo = Sandbox.repository({ 'menu.js': ['const price = menu.priceOf(item);', 'send(order, price);'] });
  const fix = repo.commit('Round the Café prices', {
    'menu.js': ['const price = Math.round(menu.priceOf(item));', 'send(order, price);'],
  });
  repo.ok('add', 'MENU', '--from', 'HEAD');
  repo.ok('add', 'SEND', '--file', 'menu.js', '--marker', 'send(order, price)', '--desc', 'Prices of the round');
  repo.sign();
  const { page } = await viewed(repo);
  const snapshot = JSON.parse(repo.lines().at(-1)).commit;
  for (const [typed, ids] of [
    ['cafe', ['MENU']],
    ['round prices', ['MENU', 'SEND']],
    ['"the round"', ['SEND']],
    ['“round  the cafe” prices', ['MENU']],
    [`${fix} cafe`, ['MENU']],
    [snapshot.slice(0, 7), ['MENU', 'SEND']],
  ]) {
    await page.fill('#search', typed);
    expect(await shown(page), typed).toEqual(ids);
  }
});
