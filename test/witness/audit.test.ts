import { describe, expect, test } from 'vitest';
import { BROKEN, codes, FIXED, HISTORY, ids, LIST, MANIFEST, MARKER, Sandbox } from '../support/sandbox.js';
import { lineV1 } from '../support/version-1.js';

/** Two version 1 lines, then three signed ones of which the middle one records a loss. */
function ledger() {
  const repo = Sandbox.repository({
    'src/cart.js': FIXED,
    [LIST]: { fixes: [{ id: 'CART-1', file: 'src/cart.js', marker: MARKER }] },
    [HISTORY]: [lineV1(1, { 'CART-1': true }), lineV1(2, { 'CART-1': true })],
  });
  repo.trust();
  for (const text of [FIXED, BROKEN, FIXED]) repo.write({ 'src/cart.js': text }).sign();
  return repo;
}

const edit = (repo, change) => repo.write({ [HISTORY]: change(repo.lines()) });
const faults = (repo) => repo.json(1, 'history', 'audit').problems.map(({ line, code }) => `${line} ${code}`);
const flip = (line) => line.replace(/"markerVerified":(\w+)/, (_, was) => `"markerVerified":${was !== 'true'}`);

test('a sound history passes, and says what vouches for it', () => {
  expect(ledger().json(0, 'history', 'audit')).toMatchObject({
    ok: true,
    entries: 5,
    signers: { trusted: 3, selfAttested: 0, unsigned: 2 },
    problems: [],
  });
});

test('duplicate lines, CRLF, blank lines, a BOM and other key order are harmless', () => {
  const repo = ledger();
  const before = repo.json(0, 'history', 'list');
  const lines = repo.lines();
  const reordered = JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(lines[3])).reverse()));
  repo.write({ [HISTORY]: `\ufeff${[...lines, '', lines[2], reordered, lines[0]].join('\r\n')}` });
  expect(repo.json(0, 'history', 'audit').entries).toBe(5);
  expect(repo.json(0, 'history', 'list')).toEqual(before);
  repo.ok('verify');
});

describe.each([
  ['an edited line', (lines) => lines.with(3, flip(lines[3])), ['4 bad-signature', '5 missing-parent']],
  ['an edited last line', (lines) => lines.with(4, flip(lines[4])), ['5 bad-signature']],
  ['a forged line', (lines) => [...lines, flip(lines[4])], ['6 bad-signature']],
  ['a removed line', (lines) => lines.toSpliced(3, 1), ['4 missing-parent']],
  [
    'an edited version 1 line',
    (lines) => lines.with(0, flip(lines[0])),
    ['1 downgrade', '1 unsealed', '3 missing-parent'],
  ],
  ['a removed version 1 line', (lines) => lines.slice(1), ['2 missing-parent']],
  ['swapped version 1 lines', (lines) => [lines[1], lines[0], ...lines.slice(2)], ['1 reordered']],
  ['an added version 1 line', (lines) => [...lines, lineV1(3, { 'CART-1': false })], ['6 downgrade', '6 unsealed']],
  ['a line that is not JSON', (lines) => lines.toSpliced(3, 0, 'oops'), ['4 unreadable']],
  ['a line cut short', (lines) => lines.with(3, lines[3].slice(0, 99)), ['4 unreadable', '5 missing-parent']],
])('%s', (_, change, expected) => {
  test('is named from the file alone, fails the gate, and can be disowned', () => {
    const repo = edit(ledger().branch('work'), change);
    expect(faults(repo.write({ [MANIFEST]: null }))).toEqual(expected);
    repo.git('checkout', MANIFEST);
    expect(repo.json(1, 'ci', '--base', 'main').ledgerProblems).not.toEqual([]);

    const damaged = repo.lines();
    repo.follow(repo.witness('history', 'audit').stdout, 'witness history disown');
    expect(repo.lines().slice(0, damaged.length)).toEqual(damaged);
    expect(repo.json(0, 'history', 'audit').disowned).not.toEqual([]);
    repo.ok('verify');
    repo.ok('regen');
    repo.ok('history', 'audit');
    repo.ok('history', 'list');
  });
});

test('a later regen does not launder an added version 1 line', () => {
  const repo = edit(ledger(), (lines) => [...lines, lineV1(3, { 'CART-1': false })]);
  repo.ok('regen');
  expect(faults(repo)).toEqual(['6 downgrade']);
});

test('a cut tail is caught through the manifest', () => {
  const repo = edit(ledger(), (lines) => lines.slice(0, -1));
  expect(faults(repo)).toEqual(['null cut-tail']);
  expect(codes(repo.json(1, 'verify').problems)).toEqual(['not-recorded']);
});

test('an older manifest that is put back fails verify and the gate', () => {
  const repo = ledger().branch('work');
  repo.git('checkout', 'HEAD~2', '--', MANIFEST);
  expect(codes(repo.json(1, 'verify').problems)).toEqual(['not-recorded']);
  expect(codes(repo.json(1, 'ci', '--base', 'main').ledgerProblems)).toEqual(['not-recorded']);
});

test('an older manifest does not pass by a forged line that records it', () => {
  const repo = ledger();
  repo.git('checkout', 'HEAD~2', '--', MANIFEST);
  const { manifestHash } = repo.readJson(MANIFEST).integrity;
  edit(repo, (lines) => [...lines, JSON.stringify({ ...JSON.parse(lines[4]), manifestHash })]);
  expect(codes(repo.json(1, 'verify').problems)).toEqual(['bad-entry']);
  edit(repo, (lines) => lines.with(5, lineV1(3, { 'CART-1': true }, manifestHash)));
  expect(codes(repo.json(1, 'verify').problems)).toEqual(['bad-entry']);
});

test('a disowned entry leaves every result', () => {
  const repo = ledger();
  const { entry } = repo.json(0, 'history', 'list')[3];
  repo.ok('history', 'disown', entry.slice(0, 8), '--reason', 'A bad checkout');
  expect(repo.json(0, 'history', 'list').map((row) => row.entry)).not.toContain(entry);
  expect(repo.json(0, 'history', 'timeline', '--id', 'CART-1').map(({ status }) => status)).toEqual(
    Array(4).fill('pass'),
  );
  expect(repo.json(0, 'history', 'summary')).toMatchObject({ entries: 4, newlyPassing: [] });
  expect(repo.json(0, 'history', 'trends').repairs).toEqual([]);
  expect(repo.json(0, 'history', 'audit').disowned).toEqual([{ entry, reason: 'A bad checkout' }]);
  repo.ok('verify');
  expect(ids(repo.json(0, 'ci', '--base', 'HEAD').disowned)).toEqual([entry]);
  expect(repo.json(2, 'history', 'disown', entry, '--reason', 'Again').error.message).toContain('already');
});

test('a disowning without a trusted signature takes nothing out', () => {
  const repo = ledger();
  const config = repo.read('witness.config.json');
  repo.write({ 'witness.config.json': null }).ok('history', 'disown', '4', '--reason', 'Hide the loss');
  repo.write({ 'witness.config.json': config });
  expect(repo.json(0, 'history', 'timeline', '--id', 'CART-1').map(({ status }) => status)).toContain('regressed');
  expect(faults(repo)).toContain('6 downgrade');
});

test('disown refuses a key that would not count, and takes a pinned one', () => {
  const repo = Sandbox.signed();
  const { path, publicKey } = repo.json(0, 'key', 'new', '--name', 'mine');
  repo.write({ [HISTORY]: [...repo.lines(), 'garbage'] });
  const before = repo.snapshot();
  const disown = ['history', 'disown', '2', '--reason', 'Damaged', '--key', path];
  expect(repo.json(2, ...disown).error.message).toContain(`witness key trust ${publicKey}`);
  expect(repo.snapshot()).toEqual(before);

  const pinning = repo.withEnv({ WITNESS_PUBLIC_KEY: publicKey });
  pinning.ok(...disown);
  pinning.ok('history', 'audit');
  pinning.ok('verify');
  pinning.ok('regen', '--key', path);
});

test('damage on the base does not fail a branch that leaves it alone or mends it', () => {
  const repo = ledger();
  const sound = repo.lines();
  edit(repo, (lines) => lines.with(3, flip(lines[3]))).commit('Damage');
  repo.branch('work').addFix('NEW-1').sign();
  repo.ok('ci', '--base', 'main');
  edit(repo.branch('mend', 'main'), () => sound).ok('ci', '--base', 'main');
});

test("an unreadable line on the base does not excuse a branch's edit of the manifest", () => {
  const repo = Sandbox.signed();
  repo.commit('Damage', { [HISTORY]: [...repo.lines(), 'garbage'] });
  repo.branch('work').editJson(MANIFEST, ({ manifest }) => Object.assign(manifest, { branch: 'edited' }));
  expect(codes(repo.json(1, 'ci', '--base', 'main').ledgerProblems)).toEqual(['bad-hash']);
});

test('a key that stands twice in the manifest is an edit, whichever of the two is hashed', () => {
  const repo = Sandbox.signed();
  repo.write({ [MANIFEST]: repo.read(MANIFEST).replace('"branch"', '"branch": "other", "branch"') });
  expect(codes(repo.json(1, 'verify').problems)).toEqual(['bad-hash']);
});
