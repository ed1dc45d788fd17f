// The least that a verifier does: it parses the three files, and reads, hashes and searches each source once.
const { hash } = require('node:crypto');
const { readFileSync } = require('node:fs');

const [{ manifest }] = ['verification.md.json', 'witness-fixes.json', 'verification-history.jsonl'].map((name) =>
  JSON.parse(readFileSync(name, 'utf8')),
);
const files = new Map();
for (const { file, marker, sha256 } of manifest.fixes) {
  if (!files.has(file)) {
    const bytes = readFileSync(file);
    files.set(file, { text: bytes.toString('latin1'), digest: hash('sha256', bytes) });
  }
  const { text, digest } = files.get(file);
  if (digest !== sha256 || !text.includes(marker)) process.exitCode = 1;
}
