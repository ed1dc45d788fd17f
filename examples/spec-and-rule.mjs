// Takes a spec and a rule from failing to passing.
import { commit, node, read, say, witness, write } from './stage.mjs';

const spec = (...lines) => ({ 'specs/cart.md': `# Empty orders\n\n## Acceptance Criteria\n\n${lines.join('\n')}\n` });
const cart = (guard) => ({ 'src/cart.mjs': `export function total(items) {\n  ${guard}\n  return items.length;\n}\n` });
const runTests = (status) => node(status, '--test', '--test-reporter=junit', '--test-reporter-destination=junit.xml');

commit('Add the cart', {
  ...cart('if (!items) return 0;'),
  'request.txt': 'Reject empty orders.\n',
  '.gitignore': 'junit.xml\n',
});

say('The first draft does not say what done means.');
write(spec('- AC-1: Empty orders are rejected.', '  - Test: TBD'));
witness(1, 'spec', 'check', 'specs', '--require-tests');

say('The second does, and names its test. The test fails, and so does the criterion.');
write({
  ...spec(
    '- AC-1: Given an empty order, when it is totalled, then it is rejected within 50 ms.',
    '  - Test: `test/cart.test.mjs::rejects an empty order`',
  ),
  'test/cart.test.mjs': `import { throws } from 'node:assert';
import { test } from 'node:test';
import { total } from '../src/cart.mjs';

test('rejects an empty order', () => throws(() => total([])));
`,
});
runTests(1);
witness(1, 'spec', 'check', 'specs', '--junit', 'junit.xml');

say('Nobody asked for 50 ms. A person says yes to it, and the audit is clean.');
witness(1, 'spec', 'audit', 'specs/cart.md', '--intent', 'request.txt');
witness(0, 'spec', 'ratify', 'specs/cart.md', '50 ms');
witness(0, 'spec', 'audit', 'specs/cart.md', '--intent', 'request.txt');

say('With the code in place, the criterion passes.');
commit('Reject empty orders', cart("if (items.length === 0) throw new Error('empty order');"));
runTests(0);
witness(0, 'spec', 'trace', 'specs', '--require-tests', '--junit', 'junit.xml');

say('A rule must prove that it fires. This one is given a case that it misses.');
witness(0, 'rule', 'new', 'no-debugger');
const rule = (path, text) => write({ [`.witness/rules/no-debugger/${path}`]: text });
rule('.tests/fail/inline/example.js', 'if (slow) debugger;\n');
witness(1, 'rule', 'test', '--dangerously-run-scripts');

say('With a better pattern it passes. Once it is blessed, it runs without the flag.');
rule(
  'check.mjs',
  read('.witness/rules/no-debugger/check.mjs').replace(String.raw`/^\s*debugger\b/`, String.raw`/\bdebugger;/`),
);
witness(0, 'key', 'new', '--name', 'example');
witness(0, 'rule', 'bless', 'no-debugger', '--key', '../git-witness/keys/example.key');
witness(0, 'rule', 'test', '--strict');
