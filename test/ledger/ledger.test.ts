import { chmodSync, mkdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendRecord, auditLedger, readRecords, signingKey } from '../../ledger/index.js';
import { Ledger } from '../../ledger/ledger.js';
import { replaceFile } from '../../ledger/replace.js';
import { codes, temporaryFolder } from '../support/sandbox.js';

const format = { payloadType: 'application/x.note+json', read: (record) => record.note };
const key = signingKey('11'.repeat(32));
const trust = { keys: [{ publicKey: key.publicKey }] };
const linesOf = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean);

test('records come back in order, linked, with their signers', async () => {
  const path = join(temporaryFolder(), 'new/notes.jsonl');
  const first = await appendRecord(path, format, { note: 'one' }, { key });
  const second = await appendRecord(path, format, { note: 'two' });
  expect(readRecords(path, format)).toMatchObject([
    { id: first, parents: [], signer: key.publicKey, value: 'one' },
    { id: second, parents: [first], value: 'two' },
  ]);
  expect(auditLedger(path, format, { trust }).signers).toEqual({ trusted: 1, selfAttested: 1, unsigned: 0 });
  expect(codes(auditLedger(path, format).problems)).toEqual(['unknown-key']);
  await expect(appendRecord(path, format, { parents: [] })).rejects.toMatchObject({ code: 'usage' });
});

test('a signature does not hold for another kind of record', async () => {
  const path = join(temporaryFolder(), 'notes.jsonl');
  await appendRecord(path, format, { note: 'one' });
  expect(codes(auditLedger(path, { ...format, payloadType: 'other' }).problems)).toEqual(['bad-signature']);
});

test('a lock from a host that cannot be asked expires', async () => {
  const path = join(temporaryFolder(), 'notes.jsonl');
  const owner = `${path}.lock/1.00.elsewhere`;
  mkdirSync(`${path}.lock`);
  writeFileSync(owner, '');
  utimesSync(owner, 1, 1);
  await appendRecord(path, format, { note: 'one' });
  expect(linesOf(path)).toHaveLength(1);
});

test('a replaced file keeps its mode and the symlink to it', () => {
  const [real, link] = ['real', 'link'].map((name) => join(temporaryFolder(), name));
  writeFileSync(real, 'old');
  chmodSync(real, 0o640);
  symlinkSync(real, link);
  replaceFile(link, 'new');
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual(['new', 0o640]);
});

test('reading from the end finds the heads that reading everything finds, however copies were joined', async () => {
  const copy = fc.nat(2);
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.record({ append: copy }) },
    { weight: 2, arbitrary: fc.record({ into: copy, from: copy, how: fc.constantFrom('union', 'cat', 'before') }) },
  );
  const property = fc.asyncProperty(fc.array(step, { maxLength: 25, size: 'max' }), async (steps) => {
    const paths = [0, 1, 2].map(() => join(temporaryFolder(), 'notes.jsonl'));
    for (const path of paths) writeFileSync(path, '');
    for (const [note, { append, into, from, how }] of steps.entries()) {
      const path = paths[append ?? into];
      if (append === undefined) {
        const [ours, theirs] = [linesOf(path), linesOf(paths[from])];
        const joined = how === 'before' ? [...theirs, ...ours] : [...ours, ...theirs];
        writeFileSync(path, (how === 'cat' ? joined : [...new Set(joined)]).map((line) => `${line}\n`).join(''));
      } else await appendRecord(path, format, { note: 'x'.repeat(note ** 3) });

      const records = readRecords(path, format);
      const named = records.flatMap(({ parents }) => parents);
      const ledger = new Ledger(path, format, trust);
      expect(new Set(ledger.heads().map(({ id }) => id))).toEqual(
        new Set(records.map(({ id }) => id).filter((id) => !named.includes(id))),
      );
      ledger.close();
      expect(records).toHaveLength(new Set(linesOf(path)).size);
      for (const [index, { parents }] of records.entries()) {
        expect(records.slice(0, index).map(({ id }) => id)).toEqual(expect.arrayContaining(parents));
      }
    }
    for (const path of paths) expect(auditLedger(path, format).problems).toEqual([]);
  });
  await fc.assert(property, { numRuns: 60 });
});
