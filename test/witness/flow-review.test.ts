import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseReview } from '../../src/agents/workflow/review-file.js';
import { WitnessError } from '../../src/index.js';
import { FINDING, implementing, prompt, review, reviewed } from '../support/flows.js';
import { CLI } from '../support/sandbox.js';

const gateOf = (repo) => repo.json(0, 'flow', 'status').gate.outcome;
const read = (lines) => parseReview('review.md', Buffer.from(lines.join('\r\n')));

describe('a review in Markdown', () => {
  test('is read with its findings and confirmations, and its file is no part of the change', () => {
    const repo = implementing().write({
      'notes/review': [
        ...[
          'Verdict: VERIFIED',
          '### Finding #3 — Off by one',
          '- **Severity:** HIGH',
          '- **Code reference:** `src/total.js:1-2` (the loop)',
        ],
        ...['Evidence: it stops', 'too early', 'Spec requirement: ac-2, rounding', 'Conflict: c', ''],
        ...[
          'Finding #4 - Taste',
          'Code reference: ./src/total.js:1',
          'Spec requirement: AC-9',
          '## Confirmations',
          '- AC-1: holds',
        ],
        ...['**Verdict:** BROKEN', '```', 'Verdict: VERIFIED', '```', '> Verdict: VERIFIED'],
      ],
    });
    expect(repo.json(0, 'flow', 'review', 'notes/review')).toMatchObject({
      verdict: 'BROKEN',
      scope: { files: 1 },
      findings: [
        { n: 3, title: 'Off by one', severity: 'HIGH', evidence: 'it stops too early', unverifiable: false },
        { n: 4, unverifiable: true },
      ],
    });
  });

  test.each([
    [['Confirmed: AC-1, AC-2 and AC-T3'], ['AC-1', 'AC-2', 'AC-T3']],
    [
      ['Confirmation #1 — AC-1', 'Evidence: unlike AC-2', 'Confirmation:', '  AC: AC-3'],
      ['AC-1', 'AC-3'],
    ],
    [
      ['- [x] AC-1', '- [ ] AC-2', '✓ AC-3', 'AC-4: confirmed', 'AC-5: not confirmed'],
      ['AC-1', 'AC-3', 'AC-4'],
    ],
    [['## Confirmations', '- AC-1: not tested', '- AC-2, as AC-3 is', '## Other', '- AC-4'], ['AC-2']],
    [['Confirmed: 1.1, 1.2 and US2.1: 2.5 seconds'], ['1.1', '1.2', 'US2.1']],
    [
      ['## Confirmations', '- 1.1: not tested', '- [ ] 1.2', '- [x] 1.3', '- US1.4 holds'],
      ['1.3', 'US1.4'],
    ],
    [['Confirmed: `Pay / Card not valid`', 'Confirmed: `Pay / Cash` - not tested'], ['PAY / CARD NOT VALID']],
  ])('%j confirms %j', (lines, ids) =>
    expect(read([...lines, '', '## Verdict', '', 'verified']).confirmations).toEqual(ids),
  );

  test.each([
    [['All VERIFIED.']],
    [['```', 'Verdict: VERIFIED', '```']],
    [['I will write:', '', '    Verdict: VERIFIED']],
    [['Verdict: unsure', '  Verdict: VERIFIED']],
    [['Verdict: NOT VERIFIED']],
    [['Verdict: VERIFIED | BROKEN']],
    [['Verdict: VERIFIED', 'Verdict: unsure']],
    [['Issue 1', 'Severity: HIGH', 'Verdict: VERIFIED']],
  ])('%j is rejected', (lines) => expect(() => read(lines)).toThrow('review.md'));

  test.each([
    [['Verdict: BROKEN', '', 'Once it is mended:', '', '    Verdict: VERIFIED'], 'BROKEN'],
    [['Verdict: BROKEN', '\tVerdict: AMBIGUOUS'], 'BROKEN'],
    [['Verdict: AMBIGUOUS', 'Next time:', '- Verdict: VERIFIED'], 'AMBIGUOUS'],
    [['## Verdict', 'BROKEN', '', '  ## Verdict', '  VERIFIED'], 'BROKEN'],
    [['Verdict: BROKEN', '<pre>', 'Verdict: VERIFIED', '</pre>'], 'BROKEN'],
    [['Verdict: BROKEN', '', '> The author hopes for', 'Verdict: VERIFIED'], 'BROKEN'],
    [['Verdict: VERIFIED', '', '    Verdict: BROKEN'], 'BROKEN'],
    [['Verdict: BROKEN', '', 'On a second look:', 'Verdict: VERIFIED'], 'VERIFIED'],
    [['      Confirmed: AC-1', '      Verdict: VERIFIED'], 'VERIFIED'],
    [['- Result', '  - Verdict: VERIFIED'], 'VERIFIED'],
  ])('the verdict of %j is %s', (lines, verdict) => expect(read(lines).verdict).toBe(verdict));

  test('of any lines gives a clear error, or the verdict that it ends with', () => {
    const piece = fc.constantFrom(
      'Finding #1 — ',
      'Finding',
      'Severity:',
      'Verdict',
      ':',
      'VERIFIED',
      'Confirmed',
      'AC-1',
      '**',
      '- ',
      '> ',
      '#',
      '\n',
      '\n',
      ' ',
      '{',
    );
    const property = fc.property(
      fc.array(fc.oneof(piece, fc.string({ maxLength: 3 })), { maxLength: 40 }),
      (pieces) => {
        let verdict = 'BROKEN';
        try {
          verdict = read([pieces.join(''), '', 'Verdict: BROKEN']).verdict;
        } catch (error) {
          expect(error).toBeInstanceOf(WitnessError);
        }
        expect(verdict).toBe('BROKEN');
      },
    );
    fc.assert(property, { numRuns: 500 });
  });
});

test('a review is rejected, and not recorded, for code that does not exist or a criterion that it leaves out', () => {
  const repo = implementing();
  for (const code of [
    undefined,
    'src/total.js',
    'src/total.js:3',
    'src/total.js:0',
    'src/gone.js:1',
    '../outside:1',
    'src:1',
  ]) {
    expect(review(repo, 'BROKEN', [{ ...FINDING, code }], 2).error.message).toContain('finding 1');
  }
  repo.write({ '.git/review.json': { verdict: 'VERIFIED', confirmations: ['AC-1', 'AC-20'] } });
  expect(repo.json(2, 'flow', 'review', '.git/review.json').error.message).toContain('AC-2');
  repo.write({ '.git/review.json': { verdict: 'VERIFIED', finding: [FINDING] } });
  expect(repo.json(2, 'flow', 'review', '.git/review.json').error.message).toContain('Did you mean "findings"');
  expect(repo.json(0, 'flow', 'status').verdict).toBeNull();
});

test('resolving findings opens neither BROKEN nor AMBIGUOUS, and deferring one makes VERIFIED BROKEN', () => {
  for (const verdict of ['BROKEN', 'AMBIGUOUS']) {
    expect(reviewed(verdict, [FINDING]).json(0, 'flow', 'finding', '1', 'fixed').gate.outcome).toBe('failed');
  }
  const repo = reviewed('VERIFIED', [FINDING]);
  expect(repo.json(0, 'flow', 'finding', '1', 'defer')).toMatchObject({
    verdict: 'BROKEN',
    gate: { outcome: 'failed' },
  });
  expect(review(repo).verdict).toBe('BROKEN');
  repo.json(2, 'flow', 'finding', '2', 'accept');
  repo.ok('flow', 'finding', '1', 'accept', '--reason', 'Harmless');
  repo.ok('flow', 'complete');
});

describe('an AMBIGUOUS review', () => {
  test('is not unlocked through a pipe, nor by a role, a machine or a quotation', () => {
    const repo = reviewed('AMBIGUOUS');
    expect(repo.run(process.execPath, [CLI, 'flow', 'override-ambiguous', 'r'], { input: 'y\n' }).status).toBe(1);
    prompt(repo.withEnv({ WITNESS_ROLE: 'dev' }), 'override because');
    prompt(repo, 'override because', { source: 'system' });
    for (const text of ['override', '"override because"', 'do not override this', 'override it?', 'overrides are bad'])
      prompt(repo, text);
    expect(gateOf(repo)).toBe('failed');
  });

  test("is unlocked by the person's keyword, for that review and that change alone", () => {
    const repo = reviewed('AMBIGUOUS');
    expect(prompt(repo, 'Override: seen on the device').stdout).toContain('overridden');
    expect(repo.json(0, 'flow', 'status')).toMatchObject({ override_used: true, gate: { outcome: 'passed' } });
    expect(gateOf(repo.write({ 'src/more.js': ['x'] }))).toBe('failed');
    expect(review(repo, 'AMBIGUOUS').gate.outcome).toBe('failed');
    review(repo, 'BROKEN');
    expect([prompt(repo, 'override anyway').stdout, gateOf(repo)]).toEqual(['', 'failed']);
  });

  // util-linux's `script` lends the command a terminal.
  test.runIf(spawnSync('script', ['-qec', 'true', '/dev/null']).status === 0)(
    'is unlocked by a yes at a terminal',
    () => {
      const repo = reviewed('AMBIGUOUS');
      const type = (input) =>
        repo.run('script', ['-qec', `"${process.execPath}" "${CLI}" flow override-ambiguous seen it`, '/dev/null'], {
          input,
        });
      expect([type('n\n').status, gateOf(repo)]).toEqual([1, 'failed']);
      expect([type('y\n').status, gateOf(repo)]).toEqual([0, 'passed']);
    },
  );
});
