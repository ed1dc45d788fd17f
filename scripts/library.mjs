// To import the library's hundreds of modules takes ten times as long as Node's start. So its two entries lead into the
// bundle of the command line, which is compiled already, and a function's modules are started on its first call.
import { readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';

/** The values that src/index.ts exports, each with its module. */
function exportsOfIndex() {
  const statements = readFileSync('src/index.ts', 'utf8').matchAll(/^export \{([^}]*)\} from '(.*)'/gm);
  return [...statements].flatMap(([, names, path]) =>
    (names.replace(/\btype \w+/g, '').match(/\w+/g) ?? []).map((name) => ({ name, path: posix.join('../src', path) })),
  );
}

/** Code for the bundle. */
export function lazyExports() {
  const getters = exportsOfIndex().map(({ name, path }) => `get ${name}() { return require('${path}').${name}; }`);
  return `export const library = { ${getters.join(', ')} }; export const ledger = () => require('../ledger/index.js');`;
}

/** In place of what tsc has made of them. Both share one instance of the bundle, and so one `WitnessError`. */
export async function writeEntries() {
  const write = (path, lines) => writeFileSync(path, `${lines.join('\n')}\n`);
  const ofLedger = Object.keys(await import('../dist/ledger/index.js'));
  write('dist/bin/library.mjs', [
    "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    "export const { library, ledger } = require('./load.cjs').load();",
    "Object.defineProperty(library.WitnessError, 'name', { value: 'WitnessError' });",
  ]);
  write('dist/ledger/index.js', [
    "import { ledger } from '../bin/library.mjs';",
    `export const { ${ofLedger.join(', ')} } = ledger();`,
  ]);
  write('dist/src/index.js', [
    "import { library } from '../bin/library.mjs';",
    ...exportsOfIndex().map(({ name }) =>
      name === 'WitnessError'
        ? `export const { ${name} } = library;`
        : `export const ${name} = async (...args) => library.${name}(...args);`,
    ),
  ]);
}
