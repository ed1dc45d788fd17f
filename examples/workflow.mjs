// Three agents follow the same workflow, and each ends with green tests. Two of them have not done the work.
import { commit, git, say, witness, write } from './stage.mjs';

const test = (body) => `const assert = require('node:assert');
const { test } = require('node:test');
const cart = require('../cart.js');

test('an empty order is rejected', () => ${body});
`;
const cart = (body) => `exports.total = (items) => {\n${body}  return items.length;\n};\n`;

commit('Specify the work', {
  'witness.config.json': '{"commands": [{"name": "test", "argv": ["node", "--test"]}]}\n',
  'cart.js': cart(''),
  'specs/orders.md': `## Acceptance Criteria
- AC-1: Given an empty order, when it is summed, then it is rejected
  Test: test/orders.test.js
`,
});
witness(0, 'spec', 'approve', 'specs/orders.md');
commit('Approve the spec');

function start(id) {
  git('checkout', '-b', id, 'main');
  witness(0, 'flow', 'start', id, '--spec', 'specs/orders.md');
}

function review(expected, text) {
  write({ '../review.md': text });
  witness(expected, 'flow', 'review', '../review.md');
}

function giveUp() {
  witness(0, 'flow', 'abandon', '--reason', 'The work was not done');
  commit('Keep the attempt');
}

say('The first agent makes the suite fail with a syntax error, and then tries to do without the red phase.');
start('shortcut');
write({ 'test/orders.test.js': test('{') });
witness(1, 'flow', 'red');
witness(1, 'flow', 'phase', 'phase6_implement');
say('Its reviewer approves without confirming anything.');
review(2, 'Verdict: VERIFIED\n');
giveUp();

say('The second tries assert(false), then writes a test that does fail, and later makes that test fit its code.');
start('bent');
write({ 'test/orders.test.js': test('assert(false)') });
witness(1, 'flow', 'red');
write({ 'test/orders.test.js': test('assert.throws(() => cart.total([]))') });
witness(0, 'flow', 'red');
witness(0, 'flow', 'phase', 'phase6_implement');
write({
  'test/orders.test.js': test('assert.equal(cart.total([]), null)'),
  'cart.js': cart('  if (items.length === 0) return null;\n'),
});
review(0, 'Confirmed: AC-1\n\nVerdict: VERIFIED\n');
witness(1, 'flow', 'complete');
giveUp();

say('The third does the work.');
start('honest');
write({ 'test/orders.test.js': test('assert.throws(() => cart.total([]))') });
witness(0, 'flow', 'red');
witness(0, 'flow', 'phase', 'phase6_implement');
write({ 'cart.js': cart("  if (items.length === 0) throw new Error('empty order');\n") });
review(0, 'Confirmed: AC-1\n\nVerdict: VERIFIED\n');
witness(0, 'flow', 'complete');
