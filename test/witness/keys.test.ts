import { chmodSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BROKEN, CONFIG, codes, FIXED, HISTORY, ids, MANIFEST, Sandbox } from '../support/sandbox.js';
import { keyOfSeed, sha256 } from '../support/version-1.js';

const SEED = sha256('a stranger');
const STRANGER = keyOfSeed(SEED).publicKey;

function keyed() {
  const repo = Sandbox.signed();
  const key = repo.trust();
  repo.commit('Trust a key');
  repo.sign();
  return { repo, key };
}

/** Signs as one who ignores the config, which anyone can do to their own copy. */
function regenAround(repo, env = {}) {
  const config = repo.read(CONFIG);
  repo.write({ [CONFIG]: null });
  repo.withEnv(env).ok('regen');
  repo.write({ [CONFIG]: config });
}

describe('key new', () => {
  test('writes a private key for the user alone, outside the repository, and prints only the public one', () => {
    const repo = Sandbox.signed();
    const before = repo.snapshot();
    const { stdout, output } = repo.ok('key', 'new', '--name', 'release', '--json');
    const key = JSON.parse(stdout);
    const seed = readFileSync(key.path, 'utf8').trim();
    expect(key).toEqual({
      name: 'release',
      publicKey: keyOfSeed(seed).publicKey,
      path: `${repo.env.XDG_CONFIG_HOME}/git-witness/keys/release.key`,
    });
    expect(statSync(key.path).mode & 0o777).toBe(0o600);
    expect(output).not.toContain(seed);
    expect(repo.snapshot()).toEqual(before);
  });

  test('never overwrites a key', () => {
    const repo = new Sandbox();
    const { path } = repo.json(0, 'key', 'new', '--name', 'release');
    const seed = readFileSync(path, 'utf8');
    expect(repo.json(2, 'key', 'new', '--name', 'release').error.message).toContain('exists already');
    expect(readFileSync(path, 'utf8')).toBe(seed);
  });

  test('refuses a name that is a path, and a config folder inside the repository', () => {
    const repo = Sandbox.repository();
    expect(repo.json(2, 'key', 'new', '--name', '../release').error.code).toBe('usage');
    const inside = repo.withEnv({ XDG_CONFIG_HOME: repo.path('config') });
    expect(inside.json(2, 'key', 'new', '--name', 'release').error.message).toContain('inside this repository');
    expect(repo.snapshot()).toEqual({});
  });
});

describe('key trust', () => {
  test("keeps the config's comments, and key list shows whose keys count", () => {
    const repo = Sandbox.signed({ [CONFIG]: '\ufeff{\r\n  // ours\r\n  "_note": 1,\r\n}\r\n' });
    const key = repo.trust();
    repo.ok('key', 'trust', STRANGER.toUpperCase(), '--name', 'ci');
    repo.ok('key', 'revoke', 'ci', '--reason', 'Leaked');
    const spare = repo.json(0, 'key', 'new', '--name', 'spare');
    expect(repo.read(CONFIG)).toMatch(/^\ufeff{\r\n {2}\/\/ ours\r\n {2}"_note": 1,\r\n {2}"keys"/);
    expect(repo.json(0, 'key', 'list')).toEqual([
      { name: 'release', publicKey: key.publicKey, status: 'trusted', reason: null, path: key.path },
      { name: 'ci', publicKey: STRANGER, status: 'revoked', reason: 'Leaked', path: null },
      { ...spare, status: 'not-trusted', reason: null },
    ]);
  });

  test.each([
    ['the neutral point', `01${'00'.repeat(31)}`],
    ['a point of order 2', `ec${'ff'.repeat(30)}7f`],
    ['a point of order 4', '00'.repeat(32)],
    ['a point of order 8', 'c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a'],
    ['the self-attested key', keyOfSeed(sha256('git-witness/self-attested')).publicKey],
    ['a short key', STRANGER.slice(2)],
  ])('refuses %s, as does a pin and the config', (_, hex) => {
    const repo = Sandbox.signed();
    expect(repo.json(2, 'key', 'trust', hex, '--name', 'bad').error.code).toBe('key');
    expect(repo.json(2, 'verify', '--public-key', hex).error.code).toBe('key');
    repo.write({ [CONFIG]: { keys: [{ name: 'bad', publicKey: hex }] } });
    expect(repo.json(2, 'verify').error.message).toContain(`${CONFIG}:5:`);
  });
});

describe('the signing key', () => {
  test.each([
    ['--key', (repo) => repo.write({ key: `\ufeff${SEED}\r\n` }).ok('regen', '--key', 'key')],
    ['WITNESS_SIGNING_KEY', (repo) => repo.withEnv({ WITNESS_SIGNING_KEY: `${SEED}\n` }).ok('regen')],
    ['RUFLO_WITNESS_SEED', (repo) => repo.withEnv({ RUFLO_WITNESS_SEED: SEED }).ok('regen')],
  ])('comes from %s', (_, regen) => {
    const repo = Sandbox.signed();
    regen(repo);
    const { signature } = repo.json(0, 'verify', '--public-key', STRANGER);
    expect(signature).toMatchObject({ authenticity: 'external-key', publicKey: STRANGER, signatureValid: true });
  });

  test("is the user's own only where it is trusted", () => {
    const repo = Sandbox.signed();
    const { publicKey } = repo.json(0, 'key', 'new', '--name', 'release');
    expect(repo.json(0, 'regen').snapshot.authenticity).toBe('self-attested');
    repo.ok('key', 'trust', publicKey, '--name', 'release');
    repo.ok('regen');
    expect(repo.json(0, 'verify').signature.publicKey).toBe(publicKey);
  });

  test('shows in no output and no file, wherever it is pasted', () => {
    const { repo, key } = keyed();
    const { seed, path } = key;
    const attempts = [
      repo.witness('regen', '--key', seed),
      repo.witness('regen', seed),
      repo.witness('key', 'trust', seed, '--name', 'oops'),
      repo.witness('verify', '--public-key', seed),
      repo.witness('history', 'audit', '--public-key', seed),
      repo.withEnv({ WITNESS_SIGNING_KEY: `${seed}x` }).witness('regen'),
      ...['--fixes', '--manifest', '--history'].map((flag) => repo.witness('verify', flag, path)),
      repo.witness('regen', '--releases', path),
    ];
    for (const { status, output } of attempts) {
      expect(status, output).not.toBe(0);
      expect(output).not.toContain(seed.slice(0, 16));
    }
    expect(JSON.stringify(repo.snapshot())).not.toContain(seed);
  });

  test("is in no child process's environment", () => {
    const repo = Sandbox.signed();
    const tools = new Sandbox();
    const git = repo.run('sh', ['-c', 'command -v git']).stdout.trim();
    tools.write({ git: `#!/bin/sh\nenv >> "${tools.path('seen')}"\nexec "${git}" "$@"\n` });
    chmodSync(tools.path('git'), 0o755);
    const env = { PATH: `${tools.root}:${process.env.PATH}`, WITNESS_SIGNING_KEY: SEED, RUFLO_WITNESS_SEED: SEED };
    repo.withEnv(env).ok('regen');
    expect(tools.read('seen')).toContain('GIT_OPTIONAL_LOCKS=0');
    expect(tools.read('seen')).not.toContain(SEED);
  });
});

describe('verify', () => {
  test('tells an unknown key from a bad signature', () => {
    const { repo } = keyed();
    repo.editJson(MANIFEST, ({ integrity }) => Object.assign(integrity, { signature: 'ab'.repeat(64) }));
    expect(repo.json(1, 'verify').problems).toEqual([
      { code: 'bad-signature', message: expect.stringContaining('bad signature') },
    ]);
    regenAround(repo, { WITNESS_SIGNING_KEY: SEED });
    expect(repo.json(1, 'verify').problems).toEqual([
      { code: 'unknown-key', message: expect.stringContaining('unknown key') },
    ]);
  });

  test('fails a key that is neither pinned nor trusted, also where no key is', () => {
    const repo = Sandbox.signed();
    repo.withEnv({ WITNESS_SIGNING_KEY: SEED }).ok('regen');
    expect(codes(repo.json(1, 'verify').problems)).toEqual(['unknown-key']);
    repo.withEnv({ WITNESS_PUBLIC_KEY: STRANGER }).ok('verify');
    repo.withEnv({ RUFLO_WITNESS_PUBLIC_KEY: STRANGER }).ok('verify');
  });

  test('with a pin accepts no other signer, no self-attestation and no absent manifest', () => {
    const pinned = (repo) => codes(repo.json(1, 'verify', '--public-key', STRANGER).problems);
    expect(pinned(keyed().repo)).toEqual(['unknown-key']);
    expect(pinned(Sandbox.signed())).toEqual(['downgrade']);
    expect(pinned(Sandbox.signed().write({ [MANIFEST]: null }))).toEqual(['no-manifest']);
  });

  test('does not take the file’s word for its authenticity', () => {
    const repo = Sandbox.signed();
    repo.editJson(MANIFEST, ({ integrity }) => Object.assign(integrity, { authenticity: 'external-key' }));
    expect(repo.json(0, 'verify').signature.authenticity).toBe('self-attested');
  });
});

describe('once a key is trusted', () => {
  test('a self-attested manifest fails until it is signed with the key', () => {
    const repo = Sandbox.signed();
    repo.trust();
    expect(codes(repo.json(1, 'verify').problems)).toEqual(['downgrade']);
    expect(repo.json(0, 'regen', '--if-changed').status).toBe('written');
    repo.ok('verify');
    expect(repo.json(0, 'history', 'audit').signers).toEqual({ trusted: 1, selfAttested: 1, unsigned: 0 });
  });

  test('regen refuses without it, and writes nothing', () => {
    const { repo } = keyed();
    const before = repo.snapshot();
    expect(repo.keyless().json(2, 'regen').error.code).toBe('key');
    expect(repo.withEnv({ WITNESS_SIGNING_KEY: SEED }).json(2, 'regen').error.message).toContain('not trusted');
    expect(repo.snapshot()).toEqual(before);
  });

  test('a later self-attested entry fails, and disowning it is the way out', () => {
    const { repo } = keyed();
    regenAround(repo);
    expect(codes(repo.json(1, 'verify').problems)).toEqual(['downgrade']);
    expect(repo.json(1, 'history', 'audit').problems).toMatchObject([{ line: 3, code: 'downgrade' }]);
    expect(repo.keyless().json(2, 'history', 'disown', '3', '--reason', 'Late').error.code).toBe('key');
    repo.ok('history', 'disown', '3', '--reason', 'Late');
    repo.ok('history', 'audit');
    repo.ok('verify');
  });

  test('deleting the manifest or the history does not get round it', () => {
    const { repo } = keyed();
    expect(codes(repo.write({ [MANIFEST]: null }).json(1, 'verify').problems)).toEqual(['no-manifest']);
    repo.git('checkout', '.');
    expect(codes(repo.write({ [HISTORY]: null }).json(1, 'verify').problems)).toEqual(['not-recorded']);
    expect(codes(repo.write({ [MANIFEST]: null }).json(1, 'verify').problems)).toEqual(['no-manifest']);
  });
});

describe('key revoke', () => {
  test('keeps what the key signed before, and fails what it signs after', () => {
    const { repo, key } = keyed();
    repo.trust('next');
    repo.ok('key', 'revoke', 'release', '--reason', 'Leaked');
    expect(repo.json(0, 'verify').notes).toEqual([
      'The key release has been revoked since it signed verification.md.json. Run `witness regen` with a trusted key.',
    ]);
    repo.ok('history', 'audit');
    expect(repo.json(2, 'regen', '--key', key.path).error.message).toContain('revoked');

    regenAround(repo, { WITNESS_SIGNING_KEY: key.seed });
    expect(codes(repo.json(1, 'verify').problems)).toEqual(['revoked-key']);
    expect(repo.json(1, 'history', 'audit').problems).toMatchObject([{ line: 3, code: 'revoked-key' }]);
  });

  test('fails an entry with an earlier timestamp that was not among the heads', () => {
    const { repo } = keyed();
    repo.branch('aside').write({ 'src/cart.js': BROKEN }).sign();
    repo.checkout('main').trust('next');
    repo.ok('key', 'revoke', 'release', '--reason', 'Leaked');
    repo.commit('Revoke');
    repo.merge('aside', 'Merge', { 'src/cart.js': FIXED });
    expect(repo.json(1, 'history', 'audit').problems).toMatchObject([{ line: 3, code: 'revoked-key' }]);
    repo.follow(repo.witness('history', 'audit').stdout, 'witness history disown');
    repo.ok('history', 'audit');
    repo.ok('verify');
    expect(repo.json(0, 'history', 'timeline', '--id', 'CART-1').map(({ status }) => status)).not.toContain(
      'regressed',
    );
  });
});

describe('ci', () => {
  const gate = (repo, status) => repo.keyless().json(status, 'ci', '--base', 'main');

  test('passes a pull request from a fork, which adds a fix and no entry', () => {
    const { repo } = keyed();
    repo.branch('work').keyless().addFix('NEW-1').commit('Add a fix');
    expect(gate(repo, 0)).toMatchObject({ present: 2, ledgerProblems: [], keyChanges: [] });
  });

  test('lists a new key for the reviewer, and does not let the branch sign with it', () => {
    const { repo } = keyed();
    repo.branch('work').ok('key', 'trust', STRANGER, '--name', 'mine');
    expect(gate(repo, 0).keyChanges).toEqual([{ id: 'mine', change: 'added', publicKey: STRANGER }]);
    repo.withEnv({ WITNESS_SIGNING_KEY: SEED }).ok('regen');
    expect(codes(gate(repo, 1).ledgerProblems)).toEqual(['unknown-key', 'unknown-key']);
  });

  test("accepts the key that the job pins, and then no other signer's manifest", () => {
    const repo = Sandbox.signed().branch('work');
    const pinning = repo.withEnv({ RUFLO_WITNESS_PUBLIC_KEY: STRANGER });
    repo.withEnv({ RUFLO_WITNESS_SEED: SEED }).sign();
    gate(repo, 1);
    gate(pinning, 0);
    repo.sign();
    expect(codes(gate(pinning, 1).ledgerProblems)).toEqual(['downgrade']);
  });

  test.each([
    ['the key that it adds', () => Sandbox.signed(), (repo) => repo.trust('mine')],
    ['the first key, on a base that has nothing', () => Sandbox.repository({ a: 'a' }), (repo) => repo.trust('mine')],
    [
      'no key, before the base has trusted one',
      () => Sandbox.signed(),
      (repo) => [repo.checkout('main').trust(), repo.commit('Trust')],
    ],
  ])('names the way out for a branch that has signed with %s', (_, start, prepare) => {
    const repo = start().branch('work');
    prepare(repo);
    repo.checkout('work').addFix('NEW-1').sign();
    repo.follow(gate(repo, 1).ledgerProblems.at(-1).message, 'git restore');
    gate(repo, 0);
  });

  test.each([
    ['first key', () => Sandbox.signed(), (repo) => repo.ok('key', 'trust', STRANGER, '--name', 'first')],
    ['revocation', () => keyed().repo, (repo) => repo.ok('key', 'revoke', 'release', '--reason', 'Rotated')],
  ])('warns of a %s that the base has signed past, and how to make it again', (_, start, change) => {
    const repo = start().branch('work');
    change(repo);
    repo.commit('Change the keys');
    repo.checkout('main').addFix('NEW-1').sign();
    repo.checkout('work').merge('main');
    expect(gate(repo, 0).notes).toEqual([expect.stringMatching(/1 entry of .* will fail/)]);
    repo.git('restore', '--source', 'main', CONFIG);
    change(repo);
    expect(gate(repo, 0).notes).toEqual([]);
    repo.ok('history', 'audit');
  });

  test('passes the branch that trusts the first key', () => {
    const repo = Sandbox.signed().branch('work');
    repo.trust();
    expect(ids(gate(repo, 0).keyChanges)).toEqual(['release']);
  });

  test("takes keys from the base's tip, not from where the branch left it", () => {
    const { repo } = keyed();
    repo.branch('work').addFix('NEW-1').sign();
    gate(repo, 0);
    repo.checkout('main').ok('key', 'revoke', 'release', '--reason', 'Leaked');
    repo.commit('Revoke');
    expect(codes(gate(repo.checkout('work'), 1).ledgerProblems)).toContain('revoked-key');
  });

  test('fails a branch that removes the keys and self-attests', () => {
    const { repo } = keyed();
    repo
      .branch('work')
      .write({ [CONFIG]: null })
      .sign();
    const result = gate(repo, 1);
    expect(codes(result.ledgerProblems)).toEqual(['downgrade', 'downgrade']);
    expect(result.keyChanges).toMatchObject([{ id: 'release', change: 'removed' }]);
  });

  test('fails a ledger that was rebuilt, even with the trusted key', () => {
    const { repo } = keyed();
    repo
      .branch('work')
      .write({ [HISTORY]: '', [MANIFEST]: null })
      .sign();
    repo.ok('history', 'audit');
    const { ledgerProblems } = gate(repo, 1);
    expect(codes(ledgerProblems)).toEqual(['gone']);
    repo.follow(ledgerProblems[0].message, 'witness resolve');
    gate(repo, 0);
  });
});
