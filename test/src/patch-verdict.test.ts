import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inFile, locatedIn, verdictIn } from '../support/patch-verdict.js';

const order = (body) => `import { ledger } from './ledger.js';

export function charge(order, account) {
  const amount = priceOf(order.items, account.currency);
${body}
  ledger.record(account.id, amount);
  return receiptFor(order, amount);
}

export function refund(order) {
  return ledger.reverse(order.receipt);
}
`;
const GUARD = "  if (amount > account.limit) throw new RangeError('over the limit');";
const [UNGUARDED, GUARDED] = [order(''), order(GUARD)];

const hosts = (secure) =>
  JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, name: `host${id}`, secure: id !== 1500 || secure })));

describe.each([
  ['inserts', 'a.js', UNGUARDED, GUARDED],
  ['deletes', 'a.js', order('  console.log(account.cardNumber);'), UNGUARDED],
  ['replaces', 'a.js', order('  notify(eval(order.note));'), order('  notify(JSON.parse(order.note));')],
  ['changes an operator', 'a.js', order('  if (amount < 0) return;'), order('  if (amount <= 0) return;')],
  ['adds a negation', 'a.js', order('  if (account.open) return;'), order('  if (!account.open) return;')],
  [
    'reorders',
    'a.js',
    order('  debit(account, amount);\n  lock(account);'),
    order('  lock(account);\n  debit(account, amount);'),
  ],
  [
    'moves a statement into a block',
    'a.js',
    order('  if (order.paid) {\n    ship(order);\n  }\n  close(order);'),
    order('  if (order.paid) {\n    ship(order);\n    close(order);\n  }'),
  ],
  [
    'indents a statement',
    'a.py',
    'def pay(order):\n    if order.paid:\n        ship(order)\n    close(order)\n    return order\n',
    'def pay(order):\n    if order.paid:\n        ship(order)\n        close(order)\n    return order\n',
  ],
  [
    'changes the spaces in a string',
    'a.js',
    order("  send(order.tags.join(', '));"),
    order("  send(order.tags.join(','));"),
  ],
  [
    'adds a missing comma',
    'a.py',
    "NAMES = [\n    'read'\n    'write',\n    'admin',\n]\n",
    "NAMES = [\n    'read',\n    'write',\n    'admin',\n]\n",
  ],
  ['changes only a comment', 'a.js', order('  // rounds up'), order('  // rounds down, as the tax office wants')],
  [
    'changes only docs',
    'README.md',
    '# Shop\n\nRun it as root.\n\nThen log in.\n',
    '# Shop\n\nNever run it as root.\n\nThen log in.\n',
  ],
  [
    'is in no known language',
    'a.erl',
    'pay(Order) ->\n  ship(Order),\n  ok.\n',
    'pay(Order) ->\n  check(Order),\n  ship(Order),\n  ok.\n',
  ],
  ['is the whole file', 'a.js', 'limit = 100;\n', 'limit = 1000;\n'],
  ['changes part of one long line', 'a.json', hosts(false), hosts(true)],
])('a fix that only %s', (_, path, before, after) => {
  test('is present after it, and absent before', async () => {
    expect([await inFile(path, before, after, after), await inFile(path, before, after, before)]).toEqual([
      'present',
      'absent',
    ]);
  });

  test('is found below another folder, with CRLF', async () => {
    const vendored = (text) =>
      verdictIn({ [path]: before }, { [path]: after }, { [`vendor/shop/${path}`]: text.replaceAll('\n', '\r\n') });
    expect([await vendored(after), await vendored(before)]).toEqual(['present', 'absent']);
  });
});

test.each([
  [
    'reformatted',
    order('  if (amount > account.limit)\n    throw new RangeError(\n      "over the limit",\n    )'),
    'present',
  ],
  ['with a variable renamed', GUARDED.replaceAll('amount', 'total'), 'present'],
  ['with two renamed', GUARDED.replaceAll('amount', 'total').replaceAll('account', 'payer'), 'present'],
  ['with a wider condition', order(GUARD.replace('limit)', 'limit || account.frozen)')), 'present'],
  ['among new lines', order(`  audit(order);\n${GUARD}\n  trace(account);`), 'present'],
  [
    'moved into a helper',
    `${order('  check(amount, account);')}function check(amount, account) {\n${GUARD}\n}\n`,
    'present',
  ],
  ['with its comparison turned round', order(GUARD.replace('>', '<')), 'rewritten'],
  ['replaced by other code', order('  enforcePolicy(order.customer, rules.spending);'), 'rewritten'],
  ['commented out', order(`  // ${GUARD}`), 'absent'],
  ['in a block comment', order(`  /*\n${GUARD}\n  */`), 'absent'],
  ['under a constant condition', order(`  if (false) {\n${GUARD}\n  }`), 'absent'],
  ['in a string', order(`  log("${GUARD}");`), 'absent'],
  ['undone, with a variable renamed', UNGUARDED.replaceAll('amount', 'total'), 'absent'],
  ['in a file of other code', 'export const colours = pick(theme.palette, 3);\n', 'no-code'],
])('a guard %s', async (_, target, verdict) => {
  expect(await inFile('a.js', UNGUARDED, GUARDED, target)).toBe(verdict);
});

test('a value that is neither the old nor the new is rewritten', async () => {
  const [before, after, other] = [100, 1000, 500].map((limit) => order(`  retry(order, ${limit});`));
  expect(await inFile('a.js', before, after, other)).toBe('rewritten');
});

test('deleted code that returns under a longer name is back', async () => {
  const stamped = (name) => order(`  const now = readClock();\n  ${name}(now, order.day, order.hour);`);
  expect(await inFile('a.js', stamped('stampEntry'), UNGUARDED, stamped('stampEntryUtc'))).toBe('absent');
});

test('a fix of two hunks is not present while one of them is neither', async () => {
  const both = (guard, reverse) => order(guard).replace('ledger.reverse(order.receipt)', reverse);
  const [before, after] = [UNGUARDED, both(GUARD, 'order.receipt ? ledger.reverse(order.receipt) : null')];
  expect(await inFile('a.js', before, after, after.replace('amount > account', 'amount < account'))).toBe('rewritten');
});

describe('a fix that makes the same change twice', () => {
  const handler = (name, check) =>
    `function ${name}(request) {\n  const session = sessions.find(request.cookies.id, request.origin);\n  const user = users.load(session.userId, { fresh: true });\n${check}  const result = store.apply(user, request.body, { audit: true });\n  return reply(request, result, { cache: false });\n}\n`;
  const CHECK = '  if (!user.admin) throw new Forbidden(request.path);\n';
  const both = (first, second) => handler('save', first) + handler('remove', second);

  test.each([
    [CHECK, CHECK, 'present', ['present', 'present']],
    [CHECK, '', 'partial', ['present', 'absent']],
    ['', CHECK, 'partial', ['absent', 'present']],
    ['', '', 'absent', ['absent', 'absent']],
  ])('is judged in each place: %#', async (first, second, verdict, hunks) => {
    const { verdict: whole, located } = await locatedIn(
      { 'a.js': both('', '') },
      { 'a.js': both(CHECK, CHECK) },
      { 'a.js': both(first, second) },
    );
    expect([whole, located.map((one) => one.verdict)]).toEqual([verdict, hunks]);
  });

  test('is not absent from a look-alike that never needed it', async () => {
    expect(await inFile('a.js', both('', ''), both(CHECK, ''), handler('remove', ''))).toBe('no-code');
  });

  test('is not present in a look-alike that always had it', async () => {
    expect(await inFile('a.js', both('', CHECK), both(CHECK, CHECK), both('', CHECK))).toBe('absent');
    expect(await inFile('a.js', both('', CHECK), both(CHECK, CHECK), handler('remove', CHECK))).toBe('no-code');
  });
});

describe('the files', () => {
  const [before, after] = [{ 'lib/pay.js': UNGUARDED }, { 'lib/pay.js': GUARDED }];

  test.each([
    ['renamed', (text) => ({ 'src/billing.ts': text })],
    [
      'split',
      (text) => ({
        'lib/pay.js': text.slice(text.indexOf('export function refund')),
        'lib/charge.js': text.split('export function refund')[0],
      }),
    ],
    ['only built', (text) => ({ 'dist/index.js': `start();\n${text}` })],
  ])('are found by content when %s', async (_, tree) => {
    expect([await verdictIn(before, after, tree(GUARDED)), await verdictIn(before, after, tree(UNGUARDED))]).toEqual([
      'present',
      'absent',
    ]);
  });

  test.each(['vendor/old/lib/pay.js', 'node_modules/shop/lib/pay.js', 'third_party/shop.js'])(
    'of which a copy in %s is unfixed, are',
    async (path) => {
      const { verdict: whole, located } = await locatedIn(before, after, { ...after, [path]: UNGUARDED });
      expect([whole, located.map((one) => [one.path, one.verdict])]).toEqual([
        'absent',
        [
          ['lib/pay.js', 'present'],
          [path, 'absent'],
        ],
      ]);
    },
  );

  test('may have a guard by itself, which is no undo', async () => {
    const guard = "  if (!order.user) throw new Error('signed out');";
    expect(await verdictIn(before, { 'lib/pay.js': order(guard) }, { ...before, 'lib/auth.js': `${guard}\n` })).toBe(
      'rewritten',
    );
  });

  test('may be a split that has the code from before the fix', async () => {
    const head = 'class Store {\n public:\n  void load(Item item, int room);\n  int count;\n  int capacity;\n};\n';
    const body = (size) =>
      `void Store::load(Item item, int room) {\n  prepare(item);\n  Buffer buffer(item.data, ${size});\n  commit(buffer);\n}\n`;
    const [old, fixed] = [{ 'store.hpp': head + body('room - 2') }, { 'store.hpp': head + body('room') }];
    const split = (size) =>
      verdictIn(old, fixed, { 'store.hpp': head, 'store.cpp': `#include "store.hpp"\n${body(size)}` });
    expect([await split('room - 2'), await split('room')]).toEqual(['absent', 'present']);
  });

  test('do not include other code that has one passage in common', async () => {
    const more = (name) =>
      ['open', 'close', 'list', 'count', 'sort', 'print'].map((verb) => `${verb}${name}();\n`).join('');
    const tree = (text) => ({ 'lib/pay.js': text + more('Payment') });
    const target = { ...tree(GUARDED), 'lib/gift.js': UNGUARDED + more('Gift') };
    expect(await verdictIn(tree(UNGUARDED), tree(GUARDED), target)).toBe('present');
  });

  test.each(['lib/pay.orig.js', 'test/pay.js', 'docs/pay.js'])('do not include %s', async (path) => {
    expect(await verdictIn(before, after, { [path]: GUARDED })).toBe('no-code');
  });

  test('of tests, docs and locks carry no weight, nor do imports and comments', async () => {
    const fixed = {
      'lib/pay.js': `import { RangeError } from 'errors';\n// Checks limits.\n${GUARDED}`,
      'test/pay.js': 'check();\n',
      'CHANGELOG.md': 'Fixed\n',
      'yarn.lock': 'a\n',
    };
    expect(await verdictIn(before, fixed, after)).toBe('present');
    expect(await verdictIn(before, fixed, { ...fixed, ...before })).toBe('absent');
  });

  test('may be deleted by the fix', async () => {
    const kept = { 'lib/index.js': 'start();\n' };
    const verdicts = [kept, { ...kept, ...before }, { 'lib/a.js': 'a();\n' }].map((target) =>
      verdictIn({ ...kept, ...before }, kept, target),
    );
    expect(await Promise.all(verdicts)).toEqual(['present', 'absent', 'no-code']);
  });
});

test('any edit of lines is present after it, and unfixed before', async () => {
  const name = fc.constantFrom('a', 'b', 'size', 'next', 'limit');
  const line = fc
    .tuple(name, name, fc.nat(3))
    .map(([callee, argument, number]) => `${callee}(${argument}, ${number});\n`);
  const edit = fc.tuple(
    fc.array(line, { minLength: 1, maxLength: 40 }),
    fc.nat(40),
    fc.nat(3),
    fc.array(line, { maxLength: 3 }),
  );
  await fc.assert(
    fc.asyncProperty(edit, async ([lines, at, count, added]) => {
      const [before, after] = [lines, lines.toSpliced(at, count, ...added)].map((some) => `start();\n${some.join('')}`);
      fc.pre(before !== after);
      expect(await inFile('a.js', before, after, after)).toBe('present');
      expect(['absent', 'partial']).toContain(await inFile('a.js', before, after, before));
    }),
    { numRuns: 150 },
  );
});
