import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { shown, viewed } from './chromium.js';

const PADDING = Array.from({ length: 20 }, (_, at) => `const step${at} = prepare(${at});`);
const guard = (name) => `  if (${name}.length > limits.${name}) throw new RangeError('too many ${name}');`;
const block = (name, isFixed) => [
  `function add${name}(order, ${name}) {`,
  ...(isFixed ? [guard(name)] : []),
  `  order.${name}.push(...${name});`,
  `  return totalOf(order.${name}, order.currency);`,
  '}',
];
const cart = (first, second) => ({ 'cart.js': [...block('items', first), ...PADDING, ...block('coupons', second)] });
const gifts = (isFixed) => ({ 'gifts.js': block('gifts', isFixed) });

function limited() {
  const repo = Sandbox.repository({ ...cart(false, false), ...gifts(false) });
  repo.commit('Fix the limits of an order', { ...cart(true, true), ...gifts(true) });
  return repo;
}

test('a fix that is undone in several places shows each of them, with its own culprit', async () => {
  const repo = limited();
  repo.ok('add', 'LIMITS', '--from', 'HEAD');
  repo.sign();
  const first = repo.branch('work').commit('Tidy the cart', cart(false, false));
  const second = repo.commit('Wrap presents', gifts(false));
  const { text, texts } = await viewed(repo, '--base', 'main');
  expect(await texts('#now .removed')).toEqual(['items', 'coupons', 'gifts'].map((name) => `-${guard(name).slice(1)}`));
  expect(await texts('#now dd b')).toEqual(['Tidy the cart', 'Wrap presents']);
  expect(await text('#now summary')).toContain(`lost in ${first.slice(0, 7)}, ${second.slice(0, 7)}`);
  expect(await text('.tallies')).toMatch(/^1 Lost/);
  expect(repo.witness('verify').stdout).toContain(`in gifts.js, lost in ${second.slice(0, 7)} "Wrap presents"`);
  // What the page shows is all that there is to put back.
  repo.commit('Put it back', { ...cart(true, true), ...gifts(true) });
  repo.json(0, 'ci', '--base', 'main');
});

test('what the scan of a change finds is counted, and is broken now', async () => {
  const repo = limited().branch('work');
  const commit = repo.commit('Add a banner', { ...cart(false, false), ...gifts(false) });
  const { text } = await viewed(repo, '--base', 'main');
  expect(await text('.tallies')).toMatch(/^1 Lost/);
  expect(await text('#now summary')).toBe(`✗ Still lost ${commit.slice(0, 7)} Add a banner takes back 1 commit`);
  expect(await text('#now .removed')).toContain('too many gifts');
});

test('with nothing registered, the page has each accident of the history, and whether its work is still lost', async () => {
  const repo = limited();
  expect((await viewed(repo)).verdict).toMatchObject({
    outcome: 'passed',
    why: 'no work is lost by accident in 2 commits',
  });
  const accident = repo.commit('Add a banner', { ...cart(false, false), ...gifts(false) }).slice(0, 7);
  const lost = await viewed(repo);
  expect(await lost.text('h1')).toBe('Broken: 1 commit taken back by 1 accident');
  expect(await lost.text('.tallies')).toMatch(/^1 Lost/);
  expect(await lost.text('#now')).toMatch(/Still lost.*Add a banner.*Fix the limits of an order.*cart\.js, gifts\.js/);
  expect(await lost.text('#now')).not.toContain('Not checked');
  expect(await shown(lost.page)).toEqual([accident]);
  expect((await viewed(repo, '--no-scan')).verdict.outcome).toBe('not-run');

  repo.commit('Put the limits back', { ...cart(true, true), ...gifts(true) });
  const mended = await viewed(repo);
  expect(mended.verdict.outcome).toBe('passed');
  expect(await mended.text('#now summary')).toContain(`No longer lost ${accident} Add a banner`);
});

test('a shallow clone that hides the lost work is not said to hold', async () => {
  const repo = limited();
  repo.commit('Add a banner', { ...cart(false, false), ...gifts(false) });
  repo.commit('More', { other: 'x' });
  const { verdict, text } = await viewed(repo.clone('--depth', '2'));
  expect(verdict).toMatchObject({ outcome: 'not-run', why: expect.stringContaining('shallow clone') });
  expect(await text('#now')).not.toContain('No accident');
});

test('beside registered fixes, the history is scanned for --scan', async () => {
  const repo = limited();
  repo.commit('Add a banner', { ...cart(false, false), ...gifts(false), 'kept.js': ['guardTheRest(order);'] });
  repo.ok('add', 'KEPT', '--file', 'kept.js', '--marker', 'guardTheRest(order)');
  expect((await viewed(repo)).verdict.outcome).toBe('passed');
  expect((await viewed(repo, '--scan')).verdict.why).toBe('1 commit taken back by 1 accident');
});
