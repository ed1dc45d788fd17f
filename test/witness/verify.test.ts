import { describe, expect, test } from 'vitest';
import { BROKEN, FIXED, HISTORY, LIST, MANIFEST, MARKER, Sandbox, temporaryFolder } from '../support/sandbox.js';
import { sha256 } from '../support/version-1.js';

test('passes, with the documented JSON', () => {
  const result = Sandbox.signed().json(0, 'verify');
  expect(result).toMatchObject({
    ok: true,
    status: 'passed',
    scope: 'full',
    signature: {
      manifestHashOk: true,
      publicKeyReproducible: true,
      signatureValid: true,
      authenticity: 'self-attested',
    },
    results: [
      {
        id: 'CART-1',
        desc: 'Reject empty orders',
        file: 'src/cart.js',
        marker: MARKER,
        sha256: sha256(FIXED),
        localSha256: sha256(FIXED),
        status: 'pass',
        reason: null,
        sha256Match: true,
        markerPresent: true,
        signed: true,
      },
    ],
  });
  expect(result.summary).toEqual({ pass: 1, drift: 0, regressed: 0, missing: 0, skippedGenerated: 0 });
});

test.each([
  ['drift', 'content', 0, `${FIXED}more();\n`],
  ['drift', 'layout', 0, FIXED.replace(MARKER, 'items.length===0')],
  ['regressed', 'marker-gone', 1, BROKEN],
  ['regressed', 'commented-out', 1, FIXED.replace('if (', '// if (')],
  ['missing', null, 1, null],
])('%s / %s exits %i, and 1 under --strict', (status, reason, exit, content) => {
  const repo = Sandbox.signed().write({ 'src/cart.js': content });
  expect(repo.json(exit, 'verify').results).toMatchObject([{ status, reason, sha256Match: false }]);
  expect(repo.json(1, 'verify', '--strict').status).toBe('failed');
});

test('checks `count` and `absent`', () => {
  const repo = Sandbox.repository({ 'a.js': 'lock();\nlock();\n' });
  repo.ok('add', 'twice', '--file', 'a.js', '--marker', 'lock()', '--count', '2');
  repo.ok('add', 'without', '--file', 'a.js', '--absent', 'eval(');
  repo.sign();
  repo.ok('verify', '--strict');
  expect(
    repo
      .write({ 'a.js': 'lock();\neval(x);\n' })
      .json(1, 'verify')
      .results.map((result) => result.reason),
  ).toEqual(['count', 'came-back']);
});

test.each([
  [
    'bad-hash',
    ({ manifest }) => Object.assign(manifest, { branch: 'other' }),
    { manifestHashOk: false, signatureValid: true },
  ],
  [
    'bad-signature',
    ({ integrity }) => Object.assign(integrity, { signature: '0'.repeat(128) }),
    { manifestHashOk: true, signatureValid: false },
  ],
  [
    'bad-signature',
    ({ integrity }) => Object.assign(integrity, { publicKey: '0'.repeat(64), signature: '0'.repeat(128) }),
    { signatureValid: false },
  ],
  ['bad-signature', ({ integrity }) => Object.assign(integrity, { publicKey: 'xyz' }), { signatureValid: false }],
])('fails on %s', (code, edit, signature) => {
  const repo = Sandbox.signed().editJson(MANIFEST, edit);
  expect(repo.json(1, 'verify', '--manifest', MANIFEST)).toMatchObject({ signature, problems: [{ code }] });
  expect(repo.ok('regen').stderr).toMatch(/did not verify/);
  repo.ok('verify');
});

test('a manifest that a formatter has been over still verifies', () => {
  const repo = Sandbox.signed();
  const { manifest, integrity } = repo.readJson(MANIFEST);
  const reversed = Object.fromEntries(Object.entries(manifest).reverse());
  repo
    .write({
      [MANIFEST]: `\ufeff${JSON.stringify({ manifest: reversed, integrity }, null, '\t').replaceAll('\n', '\r\n')}`,
    })
    .ok('verify');
});

test('works from the list alone, and checks fixes added since the last regen', () => {
  const fresh = Sandbox.repository().addFix('A');
  expect(fresh.json(0, 'verify', '--strict')).toMatchObject({
    signature: null,
    results: [{ status: 'pass', signed: false }],
  });
  const repo = Sandbox.signed().addFix('A').write({ 'src/A.js': '' });
  expect(repo.json(1, 'verify').results).toMatchObject([
    { id: 'A', status: 'regressed', signed: false },
    { signed: true },
  ]);
});

test('checks the signed definition while the list has dropped or changed it without a reason', () => {
  for (const fixes of [[], [{ id: 'CART-1', file: 'src/cart.js', marker: 'sum' }]]) {
    const repo = Sandbox.signed().write({ [LIST]: { fixes } });
    expect(repo.ok('verify').stderr).toMatch(/CART-1 was (dropped|changed)/);
    expect(repo.write({ 'src/cart.js': BROKEN }).json(1, 'verify').results).toMatchObject([
      { marker: MARKER, status: 'regressed' },
    ]);
    expect(repo.write({ [MANIFEST]: null }).json(1, 'verify').results).toMatchObject([
      { marker: MARKER, status: 'regressed' },
    ]);
  }
});

test('nothing registered is no pass', () => {
  const repo = Sandbox.repository();
  expect(repo.json(2, 'verify')).toMatchObject({ ok: false, status: 'nothing-registered' });
  repo.ok('init');
  repo.ok('regen');
  expect(repo.json(2, 'verify').status).toBe('nothing-registered');
});

test.each(['--manifest', '--fixes', '--history'])('a %s that does not exist is an error', (flag) => {
  expect(Sandbox.signed().json(2, 'verify', flag, 'typo.json').error.message).toMatch(/typo.json does not exist/);
});

test('--at checks a revision, whatever the working tree has', () => {
  const repo = Sandbox.signed();
  repo.commit('Lose it', { 'src/cart.js': BROKEN });
  repo.ok('verify', '--at', 'HEAD~1', '--strict');
  expect(repo.write({ 'src/cart.js': FIXED }).json(1, 'verify', '--at', 'HEAD').results[0].culprit.subject).toBe(
    'Lose it',
  );
});

test('works outside a repository, as in an unpacked release', () => {
  const repo = Sandbox.signed().write({ '.git': null });
  repo.in('src').ok('verify');
  repo.write({ 'src/cart.js': BROKEN });
  expect(new Sandbox(temporaryFolder()).json(1, 'verify', '--root', repo.root).results[0].culpritNote).toMatch(
    /no Git repository/,
  );
});

test('fails when an older manifest is put back, or the history is cut', () => {
  const repo = Sandbox.signed();
  const [manifest, history] = [repo.read(MANIFEST), repo.read(HISTORY)];
  repo.ok('regen');
  for (const files of [{ [MANIFEST]: manifest }, { [HISTORY]: history }, { [HISTORY]: '' }]) {
    const current = { [MANIFEST]: repo.read(MANIFEST), [HISTORY]: repo.read(HISTORY) };
    expect(repo.write(files).json(1, 'verify').problems).toMatchObject([{ code: 'not-recorded' }]);
    repo.write(current);
  }
  // A copy of the old line at the end does not make it a head again.
  expect(
    repo.write({ [MANIFEST]: manifest, [HISTORY]: repo.read(HISTORY) + history }).json(1, 'verify').problems,
  ).toMatchObject([{ code: 'not-recorded' }]);
});

describe('generated files', () => {
  function built() {
    const repo = Sandbox.signed({ '.gitignore': 'out/\n' }).write({
      'out/a.js': 'a()',
      'pkg/dist/b.js': 'b()',
      '.git/info/exclude': '',
    });
    repo.ok('add', 'a', '--file', 'out/a.js', '--marker', 'a()');
    repo.ok('add', 'b', '--file', 'pkg/dist/b.js', '--marker', 'b()');
    repo.ok('regen');
    return repo;
  }

  test('none built is exit 2, and a failure outranks that', () => {
    const repo = built().write({ out: null, pkg: null });
    expect(repo.json(2, 'verify')).toMatchObject({
      ok: false,
      status: 'not-built',
      summary: { pass: 1, missing: 0, skippedGenerated: 2 },
    });
    expect(repo.witness('verify').stdout).toMatch(/\? 2 fixes not checked \(not built\)/);
    expect(repo.write({ 'src/cart.js': BROKEN }).json(1, 'verify').status).toBe('failed');
  });

  test('if some are built, the absent ones are missing', () => {
    expect(built().write({ out: null }).json(1, 'verify').summary).toMatchObject({ pass: 2, missing: 1 });
  });

  test('--source-only leaves them out, built or not, but cannot pass on nothing', () => {
    const repo = built().write({ 'out/a.js': '', pkg: null });
    expect(repo.json(0, 'verify', '--source-only')).toMatchObject({
      scope: 'source-only',
      summary: { pass: 1, skippedGenerated: 2 },
    });
    repo.ok('retire', 'CART-1', '--reason', 'x');
    expect(repo.json(2, 'verify', '--source-only').status).toBe('no-source-entries');
  });

  test('a file that was tracked when it was signed is missing, even once it is ignored', () => {
    const repo = Sandbox.signed();
    repo.commit('Hide it', { 'src/cart.js': null, '.gitignore': 'src\n' });
    for (const step of ['before', 'after']) {
      expect(repo.json(1, 'verify', '--source-only').summary.missing, `${step} a regen`).toBe(1);
      repo.sign();
    }
  });

  test('a tracked file under dist is not generated', () => {
    const repo = Sandbox.repository({
      'dist/a.js': 'a()',
      [LIST]: { fixes: [{ id: 'a', file: 'dist/a.js', marker: 'a()' }] },
    });
    expect(repo.write({ dist: null }).json(1, 'verify').summary.missing).toBe(1);
  });
});
