// A second verifier, written from docs/formats.md alone. It shares no code with the product.
import { createHash, createPrivateKey, createPublicKey, verify } from 'node:crypto';
import { canonicalize } from 'json-canonicalize';
import { expect, test } from 'vitest';
import { BROKEN, CONFIG, FIXED, HISTORY, LIST, MANIFEST, MARKER, Sandbox } from '../support/sandbox.js';
import { lineV1 } from '../support/version-1.js';
import { guardedView, view } from '../support/views.js';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const der = (prefix, hex, type) => ({ key: Buffer.from(prefix + hex, 'hex'), format: 'der', type });
const signedBy = (key, bytes, signature) =>
  verify(null, bytes, createPublicKey(der('302a300506032b6570032100', key, 'spki')), Buffer.from(signature, 'hex'));

function keyOfSeed(seed) {
  const secret = createPrivateKey(der('302e020100300506032b657004220420', seed, 'pkcs8'));
  return createPublicKey(secret).export({ format: 'der', type: 'spki' }).subarray(-32).toString('hex');
}

const ANYONE = keyOfSeed(sha256('git-witness/self-attested'));

function entryOf(line) {
  const { signature, ...body } = JSON.parse(line);
  const payload = canonicalize({ ...body, fixes: Object.entries(body.fixes).sort(([a], [b]) => (a < b ? -1 : 1)) });
  const type = `application/vnd.git-witness.${body.disowned ? 'disowning' : 'snapshot'}+json`;
  const bytes = Buffer.from(`DSSEv1 ${type.length} ${type} ${Buffer.byteLength(payload)} ${payload}`);
  const signatureHolds = body.v === 1 || signedBy(body.signer, bytes, signature);
  return { parents: [], signer: ANYONE, ...body, id: sha256(payload), signatureHolds };
}

function faults(repo) {
  const keys = repo.has(CONFIG) ? repo.readJson(CONFIG).keys : [];
  const entries = repo.lines().map(entryOf);
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const disowned = new Map();
  const parentsOf = (id) => disowned.get(id)?.parents ?? byId.get(id)?.parents ?? [];
  const upTo = (heads, id) => heads.some((head) => head === id || upTo(parentsOf(head), id));
  const counts = ({ id, signer }) =>
    signer === ANYONE
      ? keys.length === 0 || keys.some((key) => upTo(key.selfAttestedUpTo ?? [], id))
      : keys.some((key) => key.publicKey === signer && (!key.revoked || upTo(key.revoked.heads, id)));
  for (const entry of entries.filter((one) => one.signatureHolds && counts(one))) {
    for (const disowning of entry.disowned ?? []) disowned.set(disowning.entry, disowning);
  }

  const heads = entries.filter(({ id }) => !entries.some(({ parents }) => parents.includes(id)));
  const owned = entries.filter(({ id }) => !disowned.has(id));
  const snapshots = (id) =>
    disowned.has(id) || byId.get(id)?.disowned ? parentsOf(id).flatMap(snapshots) : (byId.get(id) ?? []);
  const { manifest, integrity } = repo.readJson(MANIFEST);
  const { manifestHash, publicKey, signature } = integrity;
  const signer = publicKey === keyOfSeed(sha256(`${manifest.gitCommit}:ruflo-witness/v1`)) ? ANYONE : publicKey;
  const checks = {
    signature: owned.every((entry) => entry.signatureHolds),
    signer: owned.every(counts),
    parent: owned.every(({ parents }) => parents.every((id) => byId.has(id) || disowned.has(id))),
    seal: !owned.some((entry) => entry.v === 1 && heads.includes(entry)),
    manifestHash: sha256(canonicalize(manifest)) === manifestHash && sha256(JSON.stringify(manifest)) === manifestHash,
    manifestSignature: signedBy(publicKey, Buffer.from(manifestHash, 'hex'), signature),
    patch: manifest.fixes.every(
      ({ patch }) =>
        !patch || sha256(canonicalize(repo.readJson(`.witness/patches/${patch}.json`))).slice(0, 32) === patch,
    ),
    recorded: heads
      .flatMap(({ id }) => snapshots(id))
      .some((head) => head.manifestHash === manifestHash && head.signer === signer),
  };
  return Object.keys(checks).filter((name) => !checks[name]);
}

test('it agrees with ours through a migration, keys, a revocation, damage and a disowning', () => {
  const fixes = ['CART-1', '__proto__', 'toJSON', '10', '9', 'é😀'].map((id) => ({ id, file: 'a.js', marker: MARKER }));
  const repo = Sandbox.repository({ 'a.js': FIXED, [LIST]: { fixes }, [HISTORY]: [lineV1(1, { 'CART-1': true })] });
  const agree = (...expected) => {
    expect(faults(repo)).toEqual(expected);
    expect(repo.witness('history', 'audit').status).toBe(Number(expected.length > 0));
  };
  repo.sign();
  agree();
  const def = sha256(canonicalize({ file: 'a.js', marker: MARKER })).slice(0, 16);
  expect(JSON.parse(repo.lines()[1]).fixes['CART-1'].def).toBe(def);
  expect(repo.json(0, 'history', 'list').map(({ entry }) => entry)).toEqual(
    repo.lines().map((line) => entryOf(line).id),
  );

  repo.trust('old');
  repo.write({ 'a.js': BROKEN }).sign();
  repo.trust('new');
  repo.ok('key', 'revoke', 'old', '--reason', 'Rotated');
  for (const text of [BROKEN, FIXED]) repo.write({ 'a.js': text }).sign();
  agree();

  const lines = repo.lines();
  repo.write({ [HISTORY]: lines.slice(0, -1) });
  agree('recorded');
  repo.write({ [HISTORY]: [...lines, lineV1(2, {})] });
  agree('signer', 'seal');
  repo.write({ [HISTORY]: lines.with(3, lines[3].replace('false', 'true')) });
  agree('signature', 'parent');
  repo.ok('history', 'disown', '4', '--reason', 'Edited');
  agree();
  repo.editJson(CONFIG, ({ keys }) => Object.assign(keys[0].revoked, { heads: [] }));
  agree('signer');
});

test('it agrees with ours on a whole fix: its patch, its digest and its rewrite', () => {
  const repo = guardedView().write({ 'src/view.js': view('return render(template, props);') });
  const signed = () => repo.readJson(MANIFEST).manifest.fixes[0];
  repo.sign();
  expect(signed()).toMatchObject({ markerVerified: false, unchecked: true, reason: 'rewritten' });
  repo.ok('amend', 'VIEW', '--pin', '--reason', 'It matters');
  repo.sign();
  expect([faults(repo), signed().reason, signed().unchecked]).toEqual([[], 'rewritten', undefined]);
  const { commit, file, patch, pin } = signed();
  const def = sha256(canonicalize({ commit, file, patch, pin })).slice(0, 16);
  expect(JSON.parse(repo.lines().at(-1)).fixes.VIEW.def).toBe(def);

  repo.editJson(`.witness/patches/${patch}.json`, ({ hunks }) => hunks.pop());
  expect([faults(repo), repo.json(1, 'verify').problems]).toMatchObject([['patch'], [{ code: 'bad-patch' }]]);
});
