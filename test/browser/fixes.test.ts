import { expect, test } from 'vitest';
import { BROKEN, FIXED, HISTORY, Sandbox } from '../support/sandbox.js';
import { viewed } from './chromium.js';

const PADDING = 'pad();\n'.repeat(20);
const cart = (first, guard) => `${first}\n${PADDING}function total(items) {\n${guard}  return sum(items);\n}\n`;
const GUARD = "  if (items.length === 0) throw new Error('empty order');\n";

/** CART-1 is registered from the commit that adds its guard. */
function guarded() {
  return Sandbox.shared(['report guarded'], () => {
    const repo = Sandbox.repository({ 'src/cart.js': cart('first();', '') });
    repo.commit('Reject empty orders', { 'src/cart.js': cart('first();', GUARD) });
    repo.ok('add', 'CART-1', '--from', 'HEAD');
    repo.sign();
    return repo;
  });
}

test.each([
  ['a marker', ['--file', 'src/order.js', '--marker', "check(order, 'id', 'items', 'total', 'currency', 'address')"]],
  ['a whole fix', ['--from', 'HEAD']],
])('after a reformat, the diff for %s has the lines that were lost', async (_, flags) => {
  const fields = ['id', 'items', 'total', 'currency', 'address'];
  const inLine = (names) => `  check(order, ${names.map((name) => `'${name}'`).join(', ')});\n`;
  const spread = (names) => `  check(\n    order,\n${names.map((name) => `    "${name}",\n`).join('')}  );\n`;
  const order = (first, check) => ({ 'src/order.js': cart(first, check) });
  const repo = Sandbox.repository(order('first();', inLine(fields.slice(0, -1))));
  repo.commit('Require an address', order('first();', inLine(fields)));
  repo.ok('add', 'ORDER-1', ...flags);
  repo.commit('Reformat', order('first();', spread(fields)));
  repo.commit('Tidy', order('unrelated();', spread(fields.slice(0, -1))));
  const { text } = await viewed(repo);
  expect(await text('.diff .removed')).toBe('- "address",');
  expect(await text('.diff')).not.toContain('unrelated');
});

test('a shallow clone says that it lacks the diff, and passes no other change off as it', async () => {
  const repo = Sandbox.signed();
  repo.commit('Lose it', { 'src/cart.js': BROKEN });
  const clone = repo.clone('--depth', '1');
  for (const content of [BROKEN, `${BROKEN}unrelated();\n`]) {
    const now = await (await viewed(clone.write({ 'src/cart.js': content }))).text('#now');
    expect(now).toContain('a shallow clone: too little history');
    expect(now).not.toMatch(/no change of text|not committed|unrelated/);
  }
});

test("a branch's older snapshot is no repair, and no second loss either", async () => {
  const repo = Sandbox.signed().branch('early');
  const record = (message, files) => {
    repo.commit(message, files);
    repo.witness('regen');
    repo.commit('Sign');
    return repo.lines().at(-1);
  };
  const [first] = repo.lines();
  const early = record('Other', { other: 'x' });
  repo.checkout('main');
  const lost = record('Lose it', { 'src/cart.js': BROKEN });
  repo.branch('late');
  const late = record('Another', { another: 'x' });
  repo.checkout('main');
  const repaired = record('Repair', { 'src/cart.js': FIXED });

  const spells = async (lines) => {
    const { texts, text } = await viewed(repo.write({ [HISTORY]: lines }));
    return [await texts('.map dd b'), await text('.chart.lost figcaption')];
  };
  expect(await spells([first, lost, early])).toEqual([
    ['lost', 'present'],
    'Lost fixes 1 in the newest snapshot, at most 1',
  ]);
  expect(await spells([first, lost, repaired, late])).toEqual([
    ['present', 'lost', 'present'],
    'Lost fixes 0 in the newest snapshot, at most 1',
  ]);
});

test('the page, the strip and the trends count what two branches have recorded once', async () => {
  const repo = Sandbox.signed().addFix('OLD');
  const record = (message, files) => {
    repo.commit(message, files);
    repo.witness('regen');
    repo.commit('Sign');
  };
  record('Add another');
  repo.branch('early').checkout('main').commit('Lose it', { 'src/cart.js': BROKEN });
  repo.branch('late').checkout('main');
  repo.ok('retire', 'OLD', '--reason', 'Gone');
  record('Retire the other');
  const sides = ['early', 'late'].map((branch) => {
    repo.checkout(branch);
    record('Other', { [branch]: 'x' });
    return repo.lines().at(-1);
  });
  repo.checkout('main');
  record('Repair', { 'src/cart.js': FIXED });
  repo.write({ [HISTORY]: [...repo.lines(), ...sides] }).ok('regen');

  const { texts, text } = await viewed(repo);
  expect(await texts('.map details:has-text("CART-1") dd b')).toEqual(['present', 'lost', 'present']);
  expect(await texts('.map details:has-text("Retired") dd b')).toEqual(['not registered', 'present', 'not registered']);
  expect(await text('.lists')).toMatch(/Lost more than once0.*Repaired, median [^A-Z]*1CART-1/);
  const { stdout } = repo.ok('history', 'timeline', '--id', 'CART-1');
  expect(stdout).toContain('\n✓✓✗✗✗✗✓\n');
  expect(stdout).toContain('regressed, though pass on its own branch');
  expect(repo.json(0, 'history', 'trends')).toMatchObject({ flapping: [], repairs: [{ id: 'CART-1' }] });
});

test('a repair says so if an amendment has made it', async () => {
  const repo = Sandbox.signed();
  const record = (files) => repo.write(files).witness('regen');
  record({ 'src/cart.js': BROKEN });
  repo.ok('amend', 'CART-1', '--marker', 'export function total', '--reason', 'Wider');
  for (const files of [{}, { 'src/cart.js': ['other();'] }, { 'src/cart.js': FIXED }]) record(files);
  expect(repo.json(0, 'history', 'trends').repairs.map(({ amended }) => amended)).toEqual(['Wider', undefined]);
  expect(repo.ok('history', 'trends').stdout).toMatch(/CART-1 +was repaired by an amendment at \w+: Wider/);
  expect((await (await viewed(repo)).texts('.lists li')).at(-1)).toMatch(/^CART-1 after .*, by an amendment: Wider$/);
});

test('a merge that keeps a loss shows no repair', async () => {
  const repo = Sandbox.signed().branch('early');
  repo.commit('Other', { other: 'x' });
  repo.sign();
  repo.checkout('main').commit('Lose it', { 'src/cart.js': BROKEN });
  repo.witness('regen');
  repo.commit('Sign');
  repo.tryGit('merge', '--no-commit', 'early');
  repo.witness('resolve');
  const { texts, text } = await viewed(repo);
  expect(await texts('.map dd b')).toEqual(['lost', 'present']);
  expect(await text('.lists')).toContain('Repaired0');
});

test('a rewritten fix is not counted as drift or said to be there, and shows its code', async () => {
  const repo = guarded().write({
    'src/cart.js': cart('first();', '  requireSome(items, limits.least);\n'),
  });
  const { text, texts } = await viewed(repo);
  expect(await texts('.tallies li')).toEqual(['0 Lost', '1 Rewritten', '0 Not checked', '0 Drift', '0 Pass']);
  expect(await text('#now pre')).toMatch(/here: requireSome.*fixed: if \(items/);
  expect(await text('#history')).not.toMatch(/the fix is there/i);
});

test('a damaged patch is not blamed on the manifest', async () => {
  const repo = guarded();
  const { text, verdict } = await viewed(repo.write({ [repo.git('ls-files', '.witness/patches')]: 'damaged' }));
  expect(verdict).toMatchObject({
    outcome: 'failed',
    why: expect.stringMatching(/^1 file of evidence does not verify/),
  });
  expect(await text('#signatures')).not.toContain('Manifest fails');
});
