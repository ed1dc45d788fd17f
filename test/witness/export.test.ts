import { createHash } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { exportCsv } from '../../src/index.js';
import { opened } from '../support/envelope.js';
import { BROKEN, CLI, FIXED, HISTORY, LIST, MANIFEST, MARKER, Sandbox } from '../support/sandbox.js';

const IN_TOTO = ['export', '--format', 'in-toto'];
const CSV = ['export', '--format', 'csv'];

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

describe('in-toto', () => {
  test('the manifest is the predicate of a Statement that the trusted key signs', () => {
    const repo = Sandbox.signed().editJson(LIST, ({ fixes }) => Object.assign(fixes[0], { desc: 'Größe ✓' }));
    const { publicKey, seed } = repo.trust();
    const gitCommit = repo.sign();
    const before = repo.snapshot();
    const { stdout, stderr, output } = repo.ok(...IN_TOTO);
    expect(opened(JSON.parse(stdout), publicKey)).toEqual({
      _type: 'https://in-toto.io/Statement/v1',
      subject: [
        { name: MANIFEST, digest: { sha256: sha256(repo.read(MANIFEST)) } },
        { digest: { gitCommit } },
        { name: 'src/cart.js', digest: { sha256: sha256(FIXED) } },
      ],
      predicateType: 'urn:git-witness:manifest:v2',
      predicate: repo.readJson(MANIFEST).manifest,
    });
    expect(stderr).toContain(`signed by ${publicKey}`);
    expect(output).not.toContain(seed);
    expect(repo.snapshot()).toEqual(before);
    expect(repo.keyless().json(2, ...IN_TOTO).error.code).toBe('key');
  });

  test('without a key it is self-attested and says so; a key over such a manifest is warned', () => {
    const repo = Sandbox.signed();
    const { authenticity, publicKey, envelope } = repo.json(0, ...IN_TOTO);
    expect(authenticity).toBe('self-attested');
    expect(opened(envelope, publicKey).predicate.summary.verified).toBe(1);
    expect(repo.ok(...IN_TOTO).stderr).toContain('self-attested: a checksum');
    expect(repo.withEnv({ WITNESS_SIGNING_KEY: '1'.repeat(64) }).json(0, ...IN_TOTO)).toMatchObject({
      authenticity: 'external-key',
      notes: [expect.stringContaining('only self-attested')],
    });
  });

  test.each([
    ['a lost fix', (repo) => repo.commit('Lose it', { 'src/cart.js': BROKEN }), [MANIFEST]],
    ['a deleted file', (repo) => repo.commit('Delete it', { src: null }), [MANIFEST]],
    [
      'changes that are not committed',
      (repo) => repo.write({ 'src/cart.js': `${FIXED}\n` }),
      [MANIFEST, 'src/cart.js'],
    ],
  ])('with %s, the commit is no subject', (_, change, names) => {
    const repo = Sandbox.signed();
    change(repo);
    repo.sign();
    const { envelope, publicKey } = repo.json(0, ...IN_TOTO);
    expect(opened(envelope, publicKey).subject.map(({ name }) => name)).toEqual(names);
  });

  test.each([
    ['edited', 1, (repo) => repo.editJson(MANIFEST, ({ manifest }) => manifest.fixes.pop())],
    ['self-attested where a key is trusted', 1, (repo) => repo.trust()],
    ['not the newest', 1, (repo) => [repo.sign(), repo.git('checkout', 'HEAD~1', '--', MANIFEST)]],
    ['absent', 2, (repo) => repo.write({ [MANIFEST]: null })],
  ])('a manifest that is %s is not signed', (_, status, spoil) => {
    const repo = Sandbox.signed();
    spoil(repo);
    const result = repo.witness(...IN_TOTO);
    expect(result).toMatchObject({ status, stdout: '' });
    repo.follow(result.stderr, 'witness regen');
    repo.ok(...IN_TOTO);
  });

  test('a pinned key must be the signer', () => {
    const repo = Sandbox.signed();
    const { publicKey } = repo.json(0, 'key', 'new', '--name', 'other');
    expect(repo.json(1, ...IN_TOTO, '--public-key', publicKey).error.code).toBe('refused');
  });
});

describe('CSV', () => {
  const rowsOf = (repo) => parse(repo.ok(...CSV).stdout, { columns: true, record_delimiter: '\r\n' });

  test('has one row for each entry and fix, oldest first', () => {
    const repo = Sandbox.signed().editJson(LIST, ({ fixes }) =>
      fixes.push({ id: 'D', file: 'dist/d.js', marker: 'd' }),
    );
    repo.commit('Lose it', { 'src/cart.js': BROKEN });
    repo.sign();
    const [first, second] = repo.json(0, 'history', 'list').map(({ summary: _, ...entry }) => entry);
    expect(rowsOf(repo)).toMatchObject([
      { ...first, branch: 'main', id: 'CART-1', status: 'pass', sha256: sha256(FIXED) },
      { ...second, id: 'CART-1', status: 'regressed', sha256: sha256(BROKEN) },
      { ...second, id: 'D', status: 'unchecked' },
    ]);
  });

  test('a cell is never a formula, and holds any text', () => {
    const formulas = ['=1+1', '+1', '-1', '@SUM(A1)', ' =1', '\t1'];
    const texts = ['a,"b"\r\nc', 'a;=1', '__proto__', 'é'];
    const fixes = [...formulas, ...texts].map((id) => ({ id, file: 'a.js', marker: MARKER }));
    const repo = Sandbox.repository({ 'a.js': FIXED, [LIST]: { fixes } });
    repo.sign();
    expect(new Set(rowsOf(repo).map(({ id }) => id))).toEqual(new Set([...formulas.map((id) => `'${id}`), ...texts]));
  });

  test('a history that cannot be read prints no row, and a gap is noted', () => {
    const repo = Sandbox.signed();
    repo.sign();
    const lines = repo.lines();
    expect(repo.write({ [HISTORY]: [...lines, 'junk'] }).witness(...CSV)).toMatchObject({ status: 2, stdout: '' });
    expect(repo.write({ [HISTORY]: lines.slice(1) }).ok(...CSV).stderr).toContain('may be incomplete');
  });

  test('a long history goes out entry by entry, at the pace of its reader', async () => {
    const fixes = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`F${n}`, { markerVerified: true }]));
    const lineOf = (_, n) => JSON.stringify({ v: 1, commit: `c${n}`, issuedAt: 'then', summary: {}, fixes });
    const repo = Sandbox.repository().write({ [HISTORY]: Array.from({ length: 500 }, lineOf) });
    const events = [];
    const write = async (text) => {
      events.push(text.split('\r\n').length - 1);
      await new Promise(setImmediate);
      events.push('taken');
    };
    expect(await exportCsv({ ...repo.options, write })).toMatchObject({ entries: 500, rows: 10_000 });
    expect(events).toEqual([1, ...Array(500).fill(20)].flatMap((rows) => [rows, 'taken']));
    expect(rowsOf(repo)).toHaveLength(10_000);
    const early = repo.run('bash', ['-o', 'pipefail', '-c', '"$@" | head -n 1', '-', process.execPath, CLI, ...CSV]);
    expect(early).toMatchObject({ status: 0, stderr: '', stdout: expect.stringMatching(/^entry,.*\r\n$/) });
  });

  test.each([[[]], [['--format', 'xml']], [['--format', 'csv']]])('export %j --json is refused', (flags) => {
    expect(Sandbox.repository().json(2, 'export', ...flags).error.code).toBe('usage');
  });
});
