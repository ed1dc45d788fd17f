import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT, Sandbox } from './support/sandbox.js';

function example(name) {
  const { status, stdout, output } = new Sandbox().run(process.execPath, [join(PROJECT, 'examples', name)]);
  expect(status, output).toBe(0);
  return stdout;
}

test('the walk-through shows the gate fail, the bracket, and the merge that lost the fix', () => {
  const output = example('walkthrough.mjs');
  expect(output).toContain('1 newly regressed');
  expect(output).toMatch(/lost in \w{7} "Merge branch 'main' into discounts" \(#212\)/);
  expect(output).toMatch(/last pass \w{7} .*first loss \w{7}/);
});

test('a spec and a rule go from failing to passing', () => {
  expect(example('spec-and-rule.mjs')).toMatch(
    /AC-1 has no Given.*AC-1 failed.*0 markers open.*✓ AC-1 {2}passed.*found nothing.*3 cases passed/s,
  );
});

test('a cheating run is refused, and an honest one ticked', () => {
  expect(example('task.mjs')).toMatch(
    /\(script test\).*implemented-unverified.*without valid evidence.*✓ verified.*1 verified/s,
  );
});
