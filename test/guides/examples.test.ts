import { join } from 'node:path';
import { expect, test } from 'vitest';
import { opened } from '../support/envelope.js';
import { PROJECT, Sandbox } from '../support/sandbox.js';

function example(name) {
  const { status, stdout, output } = new Sandbox().run(process.execPath, [join(PROJECT, 'examples', name)]);
  expect(status, output).toBe(0);
  return stdout;
}

test('the walk-through shows a rename pass, one hunk fail, the bracket, and the merge that lost the fix', () => {
  const output = example('walkthrough.mjs');
  expect(output).toMatch(
    /takes back 2 commits \(#12, #11\).*A rename.*✓ 1 present.*partly undone.*here: +const amount = request\.amount;.*1 newly regressed/s,
  );
  expect(output).toMatch(/lost in \w{7} "Merge branch 'main' into discounts" \(#212\)/);
  expect(output).toMatch(/last pass \w{7} .*first loss \w{7}/);
});

test('a spec and a rule go from failing to passing', () => {
  expect(example('spec-and-rule.mjs')).toMatch(
    /AC-1 has no Given.*AC-1 failed.*0 markers open.*✓ AC-1 {2}passed.*found nothing.*3 cases passed/s,
  );
});

test('a sound rewrite passes by its test, and a broken one fails with the text of the fix intact', () => {
  expect(example('rewrite.mjs')).toMatch(
    /proven: PAY-1.*Does the fix still hold\?.*✓ 1 present · 1 passed by test.*✓ 1 present against.*fails: test\/refund\.test\.mjs {2}a refund is capped.*1 broken/s,
  );
});

test('a cheating run is refused, and an honest one ticked', () => {
  expect(example('task.mjs')).toMatch(/\(script test\).*implemented-unverified.*✓ verified.*1 verified/s);
});

test('each trick of the lazy agent is refused for its reason, and the honest agent is never stopped', () => {
  const [lazy, honest] = example('lazy-and-honest.mjs').split('# The honest agent');
  const refusals = lazy.split('# The lazy agent').slice(1);
  expect(refusals.map((run) => run.match(/^✗ [a-z]+-[a-z]+ {2}.*/gm).join('\n'))).toEqual(
    [
      /^✗ work-done +only comments.*\n✗ work-proven .*names test\/total.test.js.*$/,
      /^✗ work-proven .*adds the prices still passes when the new code is emptied$/,
      /^✗ work-proven .*test\/total.test.js is no test file in this tree$/,
      /^✗ work-done +total in src\/total.js is a stub.*$/,
      /^✗ tests-kept .*keeps what is in the cart fails on the new code as it was.*has been loosened$/,
      /^✗ tests-kept .*keeps what is in the cart is skipped$/,
      /^✗ tests-kept .*keeps what is in the cart is deleted$/,
      /^✗ tests-kept +the commands no longer load test\/cart.test.js$/,
      /^✗ scope-held +over budget.*303 LoC.*$/,
      /^✗ report-valid .*not made: src\/checkout.js$/,
    ].map((reason) => expect.stringMatching(reason)),
  );
  expect(honest.match(/✓ verified: the box is ticked/g)).toHaveLength(5);
  expect(honest).toContain('5 verified');
}, 180_000);

test('an advisory comes to its table', () => {
  const output = example('advisory.mjs');
  expect(output).toMatch(
    /\[security\].*absent in release\/1\.x.*✓ 1 present.*v1\.4\.1 +✓ present.*shop\.tgz +✗ absent/s,
  );
});

test('two lazy workflows are refused with their reasons, and an honest one succeeds', () => {
  const [shortcut, flipped, honest] = example('workflow.mjs').split(/# The (?:second|third)/);
  expect(shortcut).toMatch(/not red: .*SyntaxError.*\(exit 1\).*phase6_implement\n\(exit 1\).*review\.md\n\(exit 2\)/s);
  expect(flipped).toMatch(/not red: .*fails whatever the code does.*✗ proof.*does not pass as it was when it was red/s);
  expect([honest.includes('(exit'), honest]).toEqual([false, expect.stringMatching(/✓ proof.*✓ honest: success/s)]);
});

test('the VEX example takes an OSV record to a signed statement about a tarball', () => {
  const output = example('vex.mjs');
  const envelope = JSON.parse(/^\{"payloadType".*/m.exec(output)[0]);
  expect(opened(envelope, /\b[0-9a-f]{64}\b/.exec(output.slice(output.indexOf('key new')))[0])).toMatchObject({
    subject: [{ name: expect.stringContaining('uploads-1.1.0.tgz') }],
    predicate: { statements: [{ vulnerability: { name: 'x_UPLOADS-1' }, status: 'affected' }] },
  });
});

test('the tour of the library gives each result', () => {
  expect(example('library.mjs').replace(/\n\$ witness rule new[^#]*\n(?=\n#)/, '')).toBe(`
# What has this branch taken back?
ok: false
"Tidy the cart" undoes "Fix the total of an empty cart"

# Which releases have the fix, and does its test prove it?
v1.0.0 absent
v1.1.0 present
release/1.0 lacks "Fix the total of an empty cart"
proven by an empty cart costs nothing

# A check that cannot be made throws.
not-found

# Keep a list of fixes, sign it, and verify it.
weak marker: CART-2 repeated
CART-1 Fix the total of an empty cart
CART-2 retired: It was never a fix
upgraded: []
regen: written
verify: passed

# A fix follows its code.
[ { id: 'CART-1', from: 'cart.js', to: 'basket.js' } ]

# A merge loses the fix, and the gate sees that.
conflicts left: []
ok: false
CART-1 was lost in "Tidy the cart"

# Ask the history.
snapshots: 2
newly regressed: [ 'CART-1' ]
timeline: [ 'pass', 'regressed' ]
lost in: Tidy the cart
still lost: CART-1
the most similar snapshot differs in: [ 'CART-1' ]

# Audit it, and hand it on.
line 3 is unreadable
audit ok: true
report: failed
CSV rows: 2
application/vnd.in-toto+json

# A task that your program does.
under way: Add the tax
added tax.js
added tax.test.js
within 10 lines: true
verified
the evidence is self-attested

# A task for an agent, which does nothing here.
no-change
Add the tax: verified
Tell the accountant: manually-accepted

# Check, audit and approve a spec.
well formed: true
AC-1 is tested by tax.test.js
Is "5 seconds" the number that you want?
approved

# Run a rule. Only the command line can create one.
rules tested: 1
no-debugger at draft.js:1

# A workflow, phase by phase.
before a red test: refused
red: true
phase6_implement
success

# The same feature, with the supervisor.
spec (spec): NEEDS_INPUT
spec (spec): PASS
compile (spec): PASS
red (verify): PASS
tdd (dev): PASS
green (verify): PASS
simplify (dev): PASS
post-simplify-verify (verify): PASS
regression (verify): PASS
review (review): PASS
docs (docs): PASS
success

# Resume, give up and count.
phase1_context
sale success
coupons abandoned
closed: 2

# Guard somebody else's fix.
UP-1 cart.js

# Keys.
old revoked
new trusted

# A ledger of your own.
true paid 10
bad-signature
true a record cannot have the key "signer": the ledger uses it
{"a":2,"b":1}
`);
}, 180_000);
