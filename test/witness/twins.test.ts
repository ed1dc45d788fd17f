import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const GUARD = "  if (amount > order.paid) throw new Error('too much');\n";
const refund = (name, guard = '') =>
  `export function ${name}(order, request) {\n  const account = lookup(order.customer);\n  const amount = request.amount;\n${guard}  log.info('refund', order.id);\n  return gateway.send(order.card, amount);\n}\n`;
const [CARD, CASH, GIFT] = ['byCard', 'byCash', 'byGift'].map((name) => refund(name));

/** The fix guards the second of three functions that differ only in their names. */
function fixed() {
  const repo = Sandbox.repository({ 'a.js': CARD + CASH + GIFT });
  repo.git('tag', 'fix', repo.commit('Fix refunds in cash', { 'a.js': CARD + refund('byCash', GUARD) + GIFT }));
  return repo;
}

test.each([
  ['is undone', CARD + CASH + GIFT, 'absent', 'absent'],
  ['goes to a twin', CARD + CASH + refund('byGift', GUARD), 'absent', 'absent'],
  ['is deleted with its function', CARD, 'no-code', 'rewritten'],
  ['is all that is left', refund('byCash', GUARD), 'present', 'content'],
])('a fix among twins that %s', (_, text, verdict, reason) => {
  const repo = fixed();
  repo.ok('add', 'PAY-1', '--from', 'fix');
  repo.sign();
  repo.commit('Tidy', { 'a.js': text });
  const first = (...args) => JSON.parse(repo.witness(...args, '--json').stdout).results[0];
  expect([first('contains', 'fix', '--in', 'HEAD').verdict, first('verify').reason]).toEqual([verdict, reason]);
});
