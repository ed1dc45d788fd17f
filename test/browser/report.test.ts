import { expect, test } from 'vitest';
import { HOSTILE_FIELDS, hostile, hostileRecords, hostileRepository, reported } from '../support/report.js';
import { BROKEN, HISTORY, Sandbox } from '../support/sandbox.js';
import { lineV1 } from '../support/version-1.js';
import { focused, open, openAll, shown } from './chromium.js';

/** CART-1 is lost, PAY-2 is kept, and a task was accepted by hand. */
function shop() {
  const repo = Sandbox.signed({ 'tasks.md': ['- [ ] 1. Ship'] }).addFix('PAY-2');
  repo.ok('task', 'accept', 'tasks.md', '1', '--reason', 'Seen on the device');
  repo.sign();
  repo.commit('Update helpers', { 'src/cart.js': BROKEN });
  return repo;
}

test('hostile text stays text, even without the policy, and no request leaves the page', async () => {
  const repo = hostileRepository();
  const { path } = reported(repo, '.', hostileRecords().root, hostile('gone'));
  for (const bypassCSP of [false, true]) {
    const { page, requests, errors } = await open(path, { bypassCSP });
    await openAll(page);
    const text = await page.locator('main').textContent();
    for (const field of [...HOSTILE_FIELDS, 'author']) expect(text).toContain(`${field}"'`);
    for (const field of ['id', 'desc', 'marker', 'code', 'subject', 'command']) expect(text).toContain(hostile(field));
    expect(text).not.toContain('\u202e');
    await page.fill('#search', hostile('desc'));
    expect(await shown(page)).toEqual([hostile('id'), hostile('id')]);
    expect(await page.locator('script').count()).toBe(1);
    expect(await page.locator('img, [onerror], [onclick], [src], [href]:not([href^="#"])').count()).toBe(0);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    expect({ requests, errors }).toEqual({ requests: [], errors: [] });
  }
});

test('the policy stops a script and an image that are put into the file', async () => {
  const folder = new Sandbox();
  folder.write({
    'dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>',
    'page.html': reported(folder).page.replace('<main>', '<main><script>window.ran=1</script><img src="dot.svg">'),
  });
  const effects = async (bypassCSP) => {
    const { page } = await open(folder.path('page.html'), { bypassCSP });
    return page.evaluate(() => [window.ran ?? 0, document.images[0].naturalWidth]);
  };
  expect(await effects(true)).toEqual([1, 1]);
  expect(await effects(false)).toEqual([0, 0]);
});

test('opens on the loss, fits a narrow window, and reads without a script', async () => {
  const { path } = reported(shop());
  const { page } = await open(path);
  const { y, height } = await page.locator('.diff .removed').boundingBox();
  expect(y + height).toBeLessThan(page.viewportSize().height);
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  const still = (await open(path, { javaScriptEnabled: false })).page;
  expect(await shown(still)).toEqual(['CART-1', 'CART-1', 'PAY-2', '1']);
  expect(await still.isVisible('#search')).toBe(false);
});

test('search and filters choose items, say what they hide, and leave the verdict', async () => {
  const { page } = await open(reported(shop(), '.', 'gone').path);
  await page.fill('#search', 'HELPERS update');
  expect(await shown(page)).toEqual(['CART-1']);
  expect(await page.textContent('#matches')).toMatch(/^Showing 1 of \d+/);
  await page.fill('#search', '');
  for (const [label, ids] of [
    ['Broken', ['CART-1', 'CART-1']],
    ['By hand', ['1']],
    ['Passed', ['PAY-2']],
  ]) {
    await page.selectOption('#status', { label });
    expect(await shown(page)).toEqual(ids);
  }
  expect(await page.innerText('#now')).toContain('1 hidden by the search or the filter');
  expect(await page.innerText('h1')).toBe('2 repositories: 1 broken, 1 not checked');
  await page.keyboard.press('Escape');
  await page.selectOption('#repository', { label: 'gone' });
  expect(await shown(page)).toEqual([]);
  expect(await page.innerText('#now')).toContain('gone is not a folder');
});

test('works by keyboard alone', async () => {
  const { page } = await open(reported(shop()).path);
  const { keyboard } = page;
  await keyboard.press('Tab');
  expect(await focused(page)).toBe('Broken now');
  await keyboard.type('jjj');
  expect(await focused(page)).toContain('PAY-2');
  await keyboard.press('Enter');
  expect(await page.getByText('guard("PAY-2")').isVisible()).toBe(true);
  await keyboard.press('k');
  expect(await focused(page)).toContain('CART-1');
  await keyboard.type('/seen on the');
  expect(await page.inputValue('#search')).toBe('seen on the');
  await keyboard.press('Enter');
  expect(await focused(page)).toContain('Accepted by hand');
  await keyboard.press('Escape');
  expect(await shown(page)).toHaveLength(4);
});

test("follows the system's theme, switches, and keeps text readable in both", async () => {
  const { path } = reported(shop(), '.', 'gone');
  const luminance = (colour) =>
    colour
      .match(/\d+/g)
      .reduce((sum, value, at) => sum + [0.2126, 0.7152, 0.0722][at] * ((value / 255 + 0.055) / 1.055) ** 2.4, 0);
  for (const colorScheme of ['light', 'dark']) {
    const { page } = await open(path, { colorScheme });
    const styles = async (selector, name) =>
      (await page.locator(selector).evaluateAll((all, key) => all.map((one) => getComputedStyle(one)[key]), name)).map(
        luminance,
      );
    const [card] = await styles('.card', 'backgroundColor');
    expect(card < 0.5).toBe(colorScheme === 'dark');
    const contrasts = (await styles('.badge, .dim, dd', 'color')).map(
      (text) => (Math.max(text, card) + 0.05) / (Math.min(text, card) + 0.05),
    );
    expect(contrasts.sort((a, b) => a - b)[0]).toBeGreaterThan(4.5);
    await page.keyboard.press('t');
    expect((await styles('.card', 'backgroundColor'))[0] < 0.5).toBe(colorScheme === 'light');
    await page.click('#theme');
    expect(await page.getAttribute('#theme', 'aria-pressed')).toBe(String(colorScheme === 'dark'));
  }
});

test('one loss among many snapshots is seen first, by its shape, and the page does not grow with them', async () => {
  const history = (length) => {
    const lines = Array.from({ length }, (_, at) => lineV1(at + 1, { kept: true, once: at !== length / 2 }));
    return reported(new Sandbox().write({ [HISTORY]: lines })).path;
  };
  const [short, long] = [(await open(history(100))).page, (await open(history(10_000))).page];
  expect(await long.locator('*').count()).toBe(await short.locator('*').count());
  expect(await shown(long)).toEqual(['once', 'kept']);
  await long.locator('.map').scrollIntoViewIfNeeded();
  const [loss, pass] = [
    await long.locator('.map .regressed').boundingBox(),
    await long.locator('.map .pass').first().boundingBox(),
  ];
  expect(loss.width).toBeGreaterThan(8);
  expect(loss.height).toBeGreaterThan(1.5 * pass.height);
});
