// npm start: registers and signs a fix, loses it in a merge, and lets witness find out.
import { commit, git, say, witness } from './stage.mjs';

const cart = (guard, sum) => ({ 'src/cart.js': `export function total(items) {\n  ${guard}\n  return ${sum};\n}\n` });
const LENIENT = 'if (!items) return 0;';
const STRICT = "if (!items || items.length === 0) throw new Error('empty order');";

commit('Add the cart', cart(LENIENT, 'sum(items)'));
git('branch', 'discounts');

say('Empty orders get through. We fix that, register the fix and sign.');
commit('Fix: reject empty orders', cart(STRICT, 'sum(items)'));
witness(0, 'init');
witness(0, 'add', 'CART-1', '--file', 'src/cart.js', '--marker', 'items.length === 0', '--desc', 'Reject empty orders');
witness(0, 'regen');
commit('Witness the fix');
witness(0, 'verify');

say('An older branch merges main, and settles the conflict with its own version of the file.');
git('checkout', 'discounts');
commit('Apply discounts', cart(LENIENT, 'discounted(sum(items))'));
git('merge', '-X', 'ours', '-m', "Merge branch 'main' into discounts", 'main');

say('The gate fails, and names the merge.');
witness(1, 'ci', '--base', 'main');

say('Suppose it lands anyway. The next regen records the loss.');
git('checkout', 'main');
git('merge', '--no-ff', '-m', 'Merge pull request #212 from shop/discounts', 'discounts');
witness(0, 'regen');
commit('Sign');

say('Triage shows the two snapshots around the loss, the merge that did it, and the pull request.');
witness(1, 'history', 'regressions');

say('Put the fix back, and all is well.');
commit('Restore the check for empty orders', cart(STRICT, 'discounted(sum(items))'));
witness(0, 'regen');
witness(0, 'history', 'timeline', '--id', 'CART-1');
witness(0, 'history', 'audit');
