// Writes and checks version 1 files from the format's description, with node:crypto alone.
import { createHash, createPrivateKey, createPublicKey, sign } from 'node:crypto';

export const sha256 = (data) => createHash('sha256').update(data).digest('hex');

export function keyOfSeed(seed) {
  const secret = createPrivateKey({
    key: Buffer.from(`302e020100300506032b657004220420${seed}`, 'hex'),
    format: 'der',
    type: 'pkcs8',
  });
  const publicKey = createPublicKey(secret).export({ format: 'der', type: 'spki' }).subarray(-32).toString('hex');
  return { publicKey, sign: (bytes) => sign(null, bytes, secret).toString('hex') };
}

export function manifestV1(repo, fixes, { schema = 'ruflo-witness/v1', seed, releases = {} } = {}) {
  const gitCommit = repo.head();
  const entries = fixes.map(({ id, desc = '', file, marker }) => {
    const text = repo.has(file) ? repo.read(file) : undefined;
    return {
      id,
      desc,
      file,
      sha256: text === undefined ? '' : sha256(text),
      marker,
      markerVerified: text?.includes(marker) ?? false,
    };
  });
  const summary = { totalFixes: fixes.length, verified: fixes.length, failed: 0 };
  const manifest = {
    schema,
    issuedAt: '2026-01-01T00:00:00.000Z',
    gitCommit,
    branch: 'main',
    releases,
    summary,
    fixes: entries,
  };
  const manifestHash = sha256(JSON.stringify(manifest));
  const key = keyOfSeed(seed ?? sha256(`${gitCommit}:${schema}`));
  return {
    manifest,
    integrity: { manifestHash, publicKey: key.publicKey, signature: key.sign(Buffer.from(manifestHash, 'hex')) },
  };
}

/** `states` has, for each id, whether its marker was there. */
export function lineV1(number, states, manifestHash = sha256(String(number))) {
  const fixes = Object.fromEntries(
    Object.entries(states).map(([id, markerVerified]) => [id, { sha256: sha256(id), markerVerified }]),
  );
  const issuedAt = new Date(Date.UTC(2026, 0, number)).toISOString();
  return JSON.stringify({
    v: 1,
    commit: `commit-${number}`,
    issuedAt,
    branch: 'main',
    manifestHash,
    summary: { totalFixes: Object.keys(fixes).length },
    fixes,
  });
}
