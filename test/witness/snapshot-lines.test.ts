import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeEntry, decodeParsed, encodeEntry } from '../../ledger/entry.js';
import { selfAttestedKey } from '../../ledger/keys.js';
import { snapshotFormat } from '../../src/fixes/snapshot.js';
import { HISTORY, Sandbox } from '../support/sandbox.js';
import { sha256 } from '../support/version-1.js';

const IDS = [...Array.from({ length: 30 }, (_, at) => `BUG-${at}`), '__proto__', 'toJSON', '7', '10', 'é"\\,"fixes":{'];

/** `edits` has, by id, the state's own members, or null for a fix that is left out. */
function lineOf(edits = [], place = { parents: [], offset: 0 }) {
  const own = new Map(edits);
  const states = IDS.filter((id) => own.get(id) !== null).map((id) => [
    id,
    { markerVerified: true, sha256: sha256(id), ...own.get(id) },
  ]);
  const record = {
    branch: 'main',
    commit: 'c',
    fixes: Object.fromEntries(states),
    issuedAt: '2026',
    summary: {},
    v: 2,
  };
  return encodeEntry(snapshotFormat(), record, place, selfAttestedKey());
}

function historyOf(length, editsAt) {
  let place = { parents: [], offset: 0 };
  return Array.from({ length }, (_, at) => {
    const { id, text } = lineOf(editsAt(at), place);
    place = { parents: [id], offset: place.offset + Buffer.byteLength(text) + 1 };
    return text;
  });
}

const edits = fc.array(
  fc.tuple(
    fc.constantFrom(...IDS),
    fc.constantFrom(null, { sha256: '' }, { sha256: sha256('') }, { markerVerified: false }),
  ),
  { maxLength: 4 },
);

/** Puts text in at a place where JSON has a joint, and may take some out. */
const damage = fc.tuple(
  fc.nat(),
  fc.constantFrom(
    '',
    ' ',
    ',',
    '}',
    '{',
    '"',
    '"BUG-3":{"markerVerified":false},',
    '"fixes":{},',
    '"z":{"a":0,',
    '"toJSON":1,',
  ),
  fc.nat(2),
);

function damaged(text, [place, inserted, removed]) {
  const joints = [...text.matchAll(/(?<=[{},])/g)];
  const { index } = joints[place % joints.length];
  return text.slice(0, index) + inserted + text.slice(index + removed);
}

test('the quick parser makes of a line just what the usual reading does, whatever came before it', () => {
  const parse = snapshotFormat().quickParser();
  const seen = ({ entry, signatureHolds }) => ({
    entry: { ...entry, value: { ...entry.value, rehashed: undefined } },
    order: [...(entry.value?.ids ?? [])],
    holds: signatureHolds(),
  });
  fc.assert(
    fc.property(edits, fc.option(damage, { freq: 3 }), (changes, harm) => {
      const text = harm ? damaged(lineOf(changes).text, harm) : lineOf(changes).text;
      const line = { text: text.trim(), offset: 0, length: Buffer.byteLength(text) };
      let quick: unknown;
      try {
        quick = decodeParsed(snapshotFormat(), parse(Buffer.from(text)), line);
      } catch (error) {
        if (harm) return;
        throw error;
      }
      expect(seen(quick)).toEqual(seen(decodeEntry(snapshotFormat(), line)));
    }),
    { numRuns: 400 },
  );
});

test('far up in a long history, an edit that makes a line like its neighbour is found, and so is drift', () => {
  const lines = historyOf(20, (at) => [
    ['BUG-1', { sha256: sha256(String(at)) }],
    ['BUG-2', { markerVerified: at !== 4, sha256: sha256(String(at)) }],
    ['BUG-3', at < 3 ? null : { sha256: sha256(String(Math.max(at, 5))) }],
  ]);
  const folder = new Sandbox().write({ [HISTORY]: lines });
  const problems = () =>
    JSON.parse(folder.witness('history', 'audit', '--json').stdout).problems.map(({ line, code }) => [line, code]);
  expect(problems()).toEqual([]);
  expect(folder.json(0, 'history', 'trends')).toMatchObject({
    alwaysDrifting: [
      { id: 'BUG-1', changes: 19, steps: 19 },
      { id: 'BUG-2', changes: 17, steps: 17 },
      { id: 'BUG-3', changes: 14, steps: 16 },
    ],
    repairs: [{ id: 'BUG-2' }],
  });
  folder.write({ [HISTORY]: lines.with(4, lines[4].replace('false', 'true')) });
  expect(problems()).toEqual([
    [5, 'bad-signature'],
    [6, 'missing-parent'],
  ]);
});

test('an audit finds every bad signature, whether its lines stand where they were written or have been shifted', () => {
  const forge = (text) => text.replace(/"signature":"(.)/, (_, digit) => `"signature":"${digit === '0' ? '1' : '0'}`);
  const lines = historyOf(40, () => []).map(forge);
  for (const ending of ['\n', '\r\n']) {
    const { problems } = new Sandbox().write({ [HISTORY]: lines.join(ending) + ending }).json(1, 'history', 'audit');
    expect(problems.map(({ line, code }) => [line, code])).toEqual(lines.map((_, at) => [at + 1, 'bad-signature']));
  }
});
