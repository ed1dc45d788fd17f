// Builds the library with tsc and the command line with esbuild. The command line is one CommonJS file, since that
// starts in about half the time of the same code as modules.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

rmSync('dist', { recursive: true, force: true });
const typescript = createRequire(import.meta.url).resolve('typescript/package.json');
const tsc = join(dirname(typescript), readJson(typescript).bin.tsc);
execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { stdio: 'inherit' });

const { metafile } = await build({
  entryPoints: { witness: 'witness/witness.ts', history: 'witness/history.cts' },
  outdir: 'dist/bin',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  metafile: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  // Large and seldom needed: Node loads them from node_modules on first use.
  external: ['isomorphic-git', './witness.cjs'],
  // Turns `import('node:…')` into `require`, which spares starting the module loader.
  supported: { 'dynamic-import': false },
  alias: { 'string-width': './scripts/string-width.mjs' },
  define: { VERSION: JSON.stringify(readJson('package.json').version), 'import.meta.url': 'moduleUrl' },
  banner: {
    js: `#!/usr/bin/env node\n"use strict";const moduleUrl=require("node:url").pathToFileURL(__filename).href;`,
  },
  logLevel: 'warning',
});

const bundled = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const notices = [...bundled].sort().map((folder) => {
  const { name, license } = readJson(join(folder, 'package.json'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
});
writeFileSync('dist/bin/THIRD-PARTY-LICENSES.txt', notices.join('\n---\n\n'));
