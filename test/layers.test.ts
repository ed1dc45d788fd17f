import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from './support/sandbox.js';

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');

/** The table in the manual is the order, so the two cannot part. */
const ORDER = [...read('docs/architecture.md').matchAll(/^\| `((?:ledger|src|witness)[\w/]*)\/` /gm)].map(
  ([, folder]) => folder,
);
const FILES = ['ledger', 'src', 'witness'].flatMap((top) =>
  readdirSync(join(PROJECT, top), { recursive: true }).flatMap((name) =>
    name.endsWith('.ts') ? `${top}/${name}` : [],
  ),
);
const layerOf = (path) => ORDER.findIndex((folder) => path.startsWith(`${folder}/`));

/** Static, dynamic and type imports alike. */
function importsOf(path, text) {
  return [...text.matchAll(/\b(?:from|import)[ (]\s*'(\.[^']*)'/g)].map(([, to]) => posix.join(dirname(path), to));
}

function backwardImports(path, text) {
  return importsOf(path, text).filter((target) => layerOf(target) < 0 || layerOf(target) > layerOf(path));
}

/** One way round for each import that closes a cycle. `texts` has each file by its path. */
function cyclesAmong(texts) {
  const [cycles, done] = [[], new Set()];
  const visit = (path, trail) => {
    if (trail.includes(path)) cycles.push([...trail.slice(trail.indexOf(path)), path].join(' → '));
    if (trail.includes(path) || done.has(path)) return;
    for (const to of new Set(importsOf(path, texts[path] ?? ''))) visit(to.replace(/\.js$/, '.ts'), [...trail, path]);
    done.add(path);
  };
  for (const path of Object.keys(texts)) visit(path, []);
  return cycles;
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

test('no file imports itself, by however long a way', () => {
  expect(cyclesAmong(Object.fromEntries(FILES.map((path) => [path, read(path)])))).toEqual([]);
});

test.each([
  "import { a } from '../a.js';",
  "import type { A } from '../a.js';",
  "export { a } from '../a.js';",
  "await import('../a.js');",
  "type A = import('../a.js').A;",
  "import '../a.js';",
])('%s closes a cycle', (text) => {
  const texts = { 'src/a.ts': "import './b.js'; import './in/c.js';", 'src/b.ts': "import './in/c.js';" };
  expect(cyclesAmong({ ...texts, 'src/in/c.ts': '' })).toEqual([]);
  expect(cyclesAmong({ ...texts, 'src/in/c.ts': text })).toEqual(['src/a.ts → src/b.ts → src/in/c.ts → src/a.ts']);
});
