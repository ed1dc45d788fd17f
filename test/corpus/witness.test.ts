import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../ledger/index.js';
import { CORPUS, corpusJson } from '../support/corpus.js';
import { codes, HISTORY, ids, LIST, MANIFEST, Sandbox } from '../support/sandbox.js';

const expected = corpusJson('witness/expected.json');
const file = (name) => join(CORPUS, 'witness', name);

/** A repository with each marker of a manifest in its file. */
function projectOf(manifest) {
  const files = {};
  for (const fix of manifest.fixes) files[fix.file] = [...(files[fix.file] ?? []), fix.marker];
  return Sandbox.repository(files);
}

test.each(Object.entries(expected.manifests))('%s has the right signature report', (name, { fixes, signature }) => {
  const { manifest, integrity } = corpusJson(`witness/${name}`);
  const pin = signature.publicKeyReproducible ? [] : ['--public-key', integrity.publicKey];
  const result = projectOf(manifest).json(signature.manifestHashOk ? 0 : 1, 'verify', '--manifest', file(name), ...pin);
  expect(result.signature).toMatchObject(signature);
  expect(codes(result.problems)).toEqual(signature.manifestHashOk ? [] : ['bad-hash']);
  expect(result.results.filter(({ markerPresent }) => markerPresent)).toHaveLength(fixes);
});

test.each(Object.entries(expected.histories))('%s gets the answers of the older toolkit', (name, answers) => {
  const ask = (status, query) => new Sandbox().json(status, 'history', query, '--history', file(name));
  expect(ask(0, 'summary')).toEqual(answers.summary);
  expect(ask(Number(answers.regressions.length > 0), 'regressions')).toMatchObject(answers.regressions);
  expect(ask(0, 'list')).toHaveLength(answers.summary.entries);
  expect(ask(0, 'audit').ok).toBe(true);
});

test.each(['root-layout', 'partial-list', 'fork-schema'])('the migration of %s loses nothing and passes ci', (name) => {
  const { manifest } = corpusJson(`witness/${name}.manifest.json`);
  const known = new Set(ids(manifest.fixes));
  const unsigned = corpusJson(`witness/${name}.fixes.json`).fixes.filter(({ id }) => !known.has(id));
  const repo = projectOf({ fixes: [...manifest.fixes, ...unsigned] });
  const [list, signed, history] = ['fixes.json', 'manifest.json', 'history.jsonl'].map((kind) =>
    readFileSync(file(`${name}.${kind}`), 'utf8'),
  );
  repo.commit('Version 1', { [LIST]: list, [MANIFEST]: signed, [HISTORY]: history });
  repo.branch('migrate').sign();

  const definitions = manifest.fixes.map(({ id, file, marker }) => expect.objectContaining({ id, file, marker }));
  expect(repo.json(0, 'list')).toEqual(expect.arrayContaining(definitions));
  expect(repo.read(HISTORY).startsWith(history)).toBe(true);
  expect(repo.json(0, 'verify', '--strict').summary.pass).toBe(known.size + unsigned.length);
  repo.ok('history', 'audit');
  repo.ok('ci', '--base', 'main', '--strict');
});

const vectors = readdirSync(join(CORPUS, 'rfc8785')).filter((name) => name.endsWith('.input.json'));

test.each(vectors)('%s canonicalizes to its output', (name) => {
  const output = readFileSync(join(CORPUS, 'rfc8785', name.replace('input', 'output')), 'utf8');
  expect(canonicalJson(corpusJson(`rfc8785/${name}`))).toBe(output);
  expect(canonicalJson(JSON.parse(output))).toBe(output);
});
