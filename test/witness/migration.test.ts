import { expect, test } from 'vitest';
import { CONFIG, HISTORY, ids, LIST, MANIFEST, Sandbox } from '../support/sandbox.js';
import { lineV1, manifestV1 } from '../support/version-1.js';

const fix = (id, marker, file = 'a.js') => ({ id, desc: `about ${id}`, file, marker });
const SIGNED = [
  fix('only-signed', 'one()'),
  fix('both', 'two()'),
  fix('disputed', 'three()'),
  fix('remark', 'see issue 4'),
];

/** As real projects are: the list has some of the manifest's fixes, disagrees on one, and adds one. */
function oldProject(options) {
  const repo = Sandbox.repository({ 'a.js': 'one();\ntwo();\nthree(); // see issue 4\nfive();\n' });
  const manifest = manifestV1(repo, SIGNED, { releases: { app: '1.0' }, ...options });
  const states = Object.fromEntries(SIGNED.map(({ id }) => [id, true]));
  repo.commit('Old toolkit', {
    [MANIFEST]: manifest,
    [HISTORY]: [lineV1(1, { cut: true }), lineV1(2, states, manifest.integrity.manifestHash)],
    [LIST]: {
      _comment: 'ours',
      fixes: [fix('both', 'two()'), fix('disputed', 'stale()', 'old.js'), fix('only-listed', 'five()')],
    },
  });
  return repo;
}

test.each(['ruflo-witness/v1', 'fork-witness/v1'])(
  "a %s manifest's definitions are in force, with the ids that only the list has",
  (schema) => {
    const { signature, results } = oldProject({ schema }).json(0, 'verify', '--strict');
    expect(signature).toMatchObject({ publicKeyReproducible: true, authenticity: 'self-attested' });
    expect(results.map(({ id, marker, signed }) => [id, marker, signed])).toEqual([
      ...SIGNED.map(({ id, marker }) => [id, marker, true]),
      ['only-listed', 'five()', false],
    ]);
  },
);

test('the first regen writes them into the list, reports that, seals the old lines, and passes the gate', () => {
  const repo = oldProject().branch('migrate');
  const before = repo.snapshot();
  expect(repo.ok('regen', '--dry-run').stdout).toMatch(
    /disputed: the version 1 manifest's definition replaces.*\n.*old.js has: stale\(\)/,
  );
  expect(repo.snapshot()).toEqual(before);

  const { migration, notes } = repo.json(0, 'regen');
  expect(migration).toMatchObject({
    added: ['only-signed', 'remark'],
    replaced: [{ id: 'disputed', was: { marker: 'stale()' } }],
    inComments: ['remark'],
  });
  expect(notes).toEqual([expect.stringMatching(/only in comments/)]);
  expect(repo.readJson(LIST)).toEqual({
    _comment: 'ours',
    fixes: [SIGNED[1], SIGNED[2], fix('only-listed', 'five()'), SIGNED[0], { ...SIGNED[3], comment: true }],
  });
  expect(repo.readJson(MANIFEST).manifest.releases).toEqual({ app: '1.0' });
  expect(JSON.parse(repo.lines().at(-1)).parents).toHaveLength(2);

  repo.commit('Migrate');
  repo.ok('verify', '--strict');
  repo.ok('history', 'audit');
  expect(repo.json(0, 'ci', '--base', 'main', '--strict').present).toBe(5);
  expect(repo.json(0, 'history', 'summary')).toMatchObject({ entries: 3, added: ['only-listed'], removed: [] });
  expect(repo.json(0, 'regen', '--if-changed').status).toBe('unchanged');
});

test('on a version 1 base the gate guards fixes that only the manifest has, against a hand edit too', () => {
  const repo = oldProject().branch('work');
  repo.ok('ci', '--base', 'main');
  repo
    .write({ 'a.js': repo.read('a.js').replace('one();', '') })
    .write({ [MANIFEST]: manifestV1(repo, SIGNED.slice(1)) });
  expect(repo.json(1, 'ci', '--base', 'main')).toMatchObject({
    newlyRegressed: [{ id: 'only-signed' }],
    dropped: [{ id: 'only-signed' }],
  });
});

test('amendments and retirements made before the migration survive it', () => {
  const repo = oldProject();
  repo.ok('amend', 'only-signed', '--marker', 'five()', '--reason', 'a');
  repo.ok('retire', 'remark', '--reason', 'b');
  expect(repo.json(0, 'regen')).toMatchObject({ amended: [{ id: 'only-signed' }], retired: [{ id: 'remark' }] });
  expect(ids(repo.json(0, 'verify').results)).not.toContain('remark');
});

test('a valid signature over a stale hash fails, and regen is the way on', () => {
  const repo = oldProject().editJson(MANIFEST, ({ manifest }) => Object.assign(manifest.fixes[0], { marker: 'one' }));
  expect(repo.json(1, 'verify').signature).toMatchObject({ manifestHashOk: false, signatureValid: true });
  expect(repo.ok('regen').stderr).toMatch(/did not verify \(bad-hash\)/);
  repo.ok('verify');
});

test('a version 1 manifest signed with a private key passes only when that key is pinned', () => {
  const repo = oldProject({ seed: '7'.repeat(64) });
  const { signature, problems } = repo.json(1, 'verify');
  expect(problems).toMatchObject([{ code: 'unknown-key' }]);
  repo.ok('verify', '--public-key', signature.publicKey);
});

test('several manifests can share one list', () => {
  const repo = oldProject();
  repo.write({ 'macos.json': repo.read(MANIFEST) });
  repo.ok('regen');
  repo.ok('regen', '--manifest', 'macos.json');
  expect(repo.json(0, 'regen', '--if-changed').status).toBe('unchanged');
});

test('the gate finds the files that the base has at the paths which the branch is the first to name', () => {
  const repo = oldProject();
  const paths = { fixes: 'v/fixes.json', manifest: 'v/manifest.json', history: 'v/history.jsonl' };
  for (const [name, path] of [
    [LIST, paths.fixes],
    [MANIFEST, paths.manifest],
    [HISTORY, paths.history],
  ])
    repo.write({ [path]: repo.read(name), [name]: null });
  repo.commit('Lose one', { 'a.js': repo.read('a.js').replace('one();', '') });
  repo
    .branch('migrate')
    .write({ [CONFIG]: paths })
    .sign();
  expect(repo.json(0, 'ci', '--base', 'main')).toMatchObject({ stillRegressed: [{ id: 'only-signed' }], notes: [] });

  repo.editJson(paths.fixes, ({ fixes }) => fixes.shift()).write({ [paths.history]: '', [paths.manifest]: null });
  expect(repo.json(1, 'ci', '--base', 'main')).toMatchObject({
    dropped: [{ id: 'both' }],
    ledgerProblems: [{ code: 'gone' }],
  });
});
