import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from './support/sandbox.js';

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');

/** The table in the manual is the order, so the two cannot part. */
const ORDER = [...read('docs/architecture.md').matchAll(/^\| `([\w/]+)\/` /gm)].map(([, folder]) => folder);
const FILES = ['ledger', 'src', 'witness'].flatMap((top) =>
  readdirSync(join(PROJECT, top), { recursive: true }).flatMap((name) =>
    name.endsWith('.ts') ? `${top}/${name}` : [],
  ),
);
const layerOf = (path) => ORDER.findIndex((folder) => path.startsWith(`${folder}/`));

/** Static, dynamic and type imports alike. */
function backwardImports(path, text) {
  const targets = [...text.matchAll(/\b(?:from|import)[ (]\s*'(\.[^']*)'/g)].map(([, to]) =>
    posix.join(dirname(path), to),
  );
  return targets.filter((target) => layerOf(target) < 0 || layerOf(target) > layerOf(path));
}

test('every file but the index is in a folder that the manual lists', () => {
  expect(FILES.filter((path) => layerOf(path) < 0)).toEqual(['src/index.ts']);
  expect(ORDER.filter((_, layer) => !FILES.some((path) => layerOf(path) === layer))).toEqual([]);
});

test('a folder imports only from those before it', () => {
  const layered = FILES.filter((path) => layerOf(path) >= 0);
  expect(layered.flatMap((path) => backwardImports(path, read(path)).map((to) => `${path} → ${to}`))).toEqual([]);
});

test.each([
  "import { ci } from '../gate/gate.js';",
  "import type { GateResult } from '../gate/gate.js';",
  "export { ci } from '../gate/gate.js';",
  "await import('../gate/gate.js');",
])('%s is a backward import in src/fixes', (text) => {
  expect(backwardImports('src/fixes/a.ts', text)).toEqual(['src/gate/gate.js']);
});
