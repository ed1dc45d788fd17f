// npm start: a stale squash takes back a feature and a fix. Then a registered fix outlasts a rename, loses one hunk in
// a merge, and witness names that merge.
import { commit, git, say, witness } from './stage.mjs';

const [LENIENT, STRICT] = ['if (!items) return 0;', "if (!items?.length) throw new Error('empty order');"];
const [UNCAPPED, CAPPED] = ['const amount = request.amount;', 'const amount = Math.min(request.amount, order.paid);'];
const cart = (guard, amount, list = 'items') => ({
  'src/cart.js': `export function total(items) {
  ${guard}
  return sum(items.map(priceOf));
}

export function refund(order, request) {
  ${amount}
  return gateway.send(order.card, amount);
}
`.replaceAll('items', list),
});

commit('Add the cart', cart(LENIENT, UNCAPPED));
git('branch', 'discounts');

say('A feature and a fix land. Then a third pull request is squashed from a checkout that has neither.');
commit('Add gift notes (#11)', { 'src/gift.js': 'export const giftNote = (order) => wrap(order.note, 40);\n' });
commit('Fix empty orders and excess refunds (#12)', cart(STRICT, CAPPED));
git('checkout', '-b', 'probe');
git('read-tree', '-u', '--reset', 'main~2');
commit('Add a health probe (#9)', { 'src/probe.js': 'export const alive = (db) => db.ping();\n' });

say('The gate fails it, with nothing set up.');
witness(1, 'ci', '--base', 'main');

say('A fix that matters can also be registered with its whole patch, and signed.');
git('checkout', 'main');
witness(0, 'init');
witness(0, 'add', 'CART-1', '--from', 'HEAD');
witness(0, 'regen');
commit('Witness the fix');

say('A rename in the fixed code passes.');
git('checkout', '-b', 'rename');
commit('Call items lines', cart(STRICT, CAPPED, 'lines'));
witness(0, 'ci', '--base', 'main');

say('An older branch merges main, and keeps its own version of one of the two hunks.');
git('checkout', 'discounts');
commit('Apply discounts', { 'src/discounts.js': 'export const RATE = 0.1;\n' });
git('merge', '--no-commit', 'main');
commit("Merge branch 'main' into discounts", cart(STRICT, UNCAPPED));

say('The gate fails, shows the hunk that came back, and names the merge.');
witness(1, 'ci', '--base', 'main');

say('Suppose it lands anyway. The next regen records the loss.');
git('checkout', 'main');
git('merge', '--no-ff', '-m', 'Merge pull request #212 from shop/discounts', 'discounts');
witness(0, 'regen');
commit('Sign');

say('Triage shows the two snapshots around the loss, the merge that did it, and the pull request.');
witness(1, 'history', 'regressions');

say('Put the fix back, and all is well.');
commit('Cap refunds again', cart(STRICT, CAPPED));
witness(0, 'regen');
witness(0, 'history', 'timeline', '--id', 'CART-1');
witness(0, 'history', 'audit');
