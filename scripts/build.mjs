// Builds the types with tsc, and the command line and the library with esbuild. witness/bin/load.ts says why those are
// scripts with their compiled code beside them.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import { build } from 'esbuild';
import { lazyExports, writeEntries } from './library.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

rmSync('dist', { recursive: true, force: true });
/** For scripts/run-kept-tests.mjs: the command line, unchecked and without its compiled code. */
const bundlesOnly = process.argv.includes('--bundles-only');
const typescript = createRequire(import.meta.url).resolve('typescript/package.json');
const tsc = join(dirname(typescript), readJson(typescript).bin.tsc);
if (!bundlesOnly) execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { stdio: 'inherit' });
cpSync('src/report/assets', 'dist/src/report/assets', { recursive: true });

const common = {
  absWorkingDir: process.cwd(),
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  logLevel: 'warning',
};
await build({
  ...common,
  entryPoints: ['witness', 'history', 'load', 'warm-up'].map((name) => `witness/bin/${name}.ts`),
  outdir: 'dist/bin',
  outExtension: { '.js': '.cjs' },
  banner: { js: '#!/usr/bin/env node' },
});

const inputs = [];

/** As it loads, jsonc-parser fills tables for a formatter that we do not use. */
const withoutUnusedTables = {
  name: 'without-unused-tables',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/(?:string-intern|format)(?:\.js)?$/ }, ({ path, resolveDir }) =>
      resolveDir.includes('jsonc-parser')
        ? { path: join(resolveDir, path.replace(/(?:\.js)?$/, '.js')), sideEffects: false }
        : undefined,
    ),
};

/** markdown-it unpacks the table of HTML's entities as it loads, and only its inline rules ask for one. */
const withLateEntities = {
  name: 'with-late-entities',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^entities$/ }, ({ path, resolveDir }) => ({
      path,
      namespace: 'late',
      pluginData: resolveDir,
    }));
    onLoad({ filter: /./, namespace: 'late' }, ({ pluginData }) => ({
      contents: "export const decodeHTMLStrict = (text) => require('entities/decode').decodeHTMLStrict(text);",
      resolveDir: pluginData,
    }));
  },
};

async function bundle(name, contents, options) {
  const { metafile, outputFiles } = await build({
    ...common,
    stdin: { contents, resolveDir: 'witness' },
    write: false,
    metafile: true,
    mainFields: ['module', 'main'],
    // Large and seldom needed: Node loads them from node_modules on first use, and load.ts supplies yargs.
    external: ['isomorphic-git', 'yaml', 'yargs'],
    // The same parser, without what reads files and takes a millisecond to start.
    alias: { 'yargs-parser': 'yargs-parser/browser' },
    plugins: [withoutUnusedTables, withLateEntities],
    // Turns `import('node:…')` into `require`, which spares starting the module loader.
    supported: { 'dynamic-import': false },
    define: {
      OWNS_PROCESS: 'ownsProcess',
      VERSION: JSON.stringify(readJson('package.json').version),
      'import.meta.url': 'moduleMeta.url',
    },
    ...options,
  });
  // esbuild leaves other characters in regular expressions.
  const code = outputFiles[0].text.replace(
    /[\u0080-\uffff]/g,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const head =
    '"use strict";var module={},ownsProcess,moduleMeta={get url(){return require("node:url").pathToFileURL(__filename).href}};';
  writeFileSync(`dist/bin/${name}.js`, `(function(require,__filename){${head}${code}\nreturn module.exports})`);
  inputs.push(...Object.keys(metafile.inputs));
}

/** `top` is the code for the commands that the bundle has. */
const commands = (imports, top) =>
  `import { start as run } from './cli.js'; ${imports};
  export function start(argv) { ownsProcess = true; return run(${top}, argv); }`;

await bundle('yargs-lib', "export { default } from 'yargs'", {
  external: [],
  alias: { 'string-width': './scripts/string-width.mjs' },
});
// Node starts this one by itself, in a thread.
await build({
  ...common,
  entryPoints: ['src/releases/thread-main.ts'],
  outdir: 'dist/bin',
  format: 'esm',
  packages: 'external',
});
await bundle('all', commands("import { TOP } from './commands/index.js'", 'TOP') + lazyExports());
if (bundlesOnly) process.exit();
await writeEntries();
for (const name of ['verify', 'history', 'baseline', 'diff', 'hook']) {
  await bundle(name, commands(`import { ${name} } from './commands/${name}.js'`, `{ commands: [${name}] }`));
}

const manual = "import { TOP } from './commands/index.js'; import { manualOf } from './manual.js';";
await bundle('manual', `${manual} export const page = manualOf(TOP, VERSION);`);
const { page } = runInThisContext(readFileSync('dist/bin/manual.js', 'utf8'))(createRequire(import.meta.url), 'manual');
rmSync('dist/bin/manual.js');
mkdirSync('dist/man/man1', { recursive: true });
writeFileSync('dist/man/man1/git-witness.1', page);

const folder = mkdtempSync(join(tmpdir(), 'witness-build-'));
try {
  execFileSync(process.execPath, [resolve('dist/bin/warm-up.cjs')], {
    cwd: folder,
    // None of the user's keys or Git settings, and no repository that a hook has pointed Git to.
    env: {
      PATH: process.env.PATH,
      SystemRoot: process.env.SystemRoot,
      XDG_CONFIG_HOME: folder,
      HOME: folder,
      GIT_CONFIG_NOSYSTEM: '1',
    },
    input: JSON.stringify({
      hook_event_name: 'PreToolUse',
      tool_name: 'Edit',
      tool_input: { file_path: 'a.js', old_string: 'lost', new_string: 'found' },
    }),
    stdio: 'pipe',
  });
} finally {
  for (const path of [folder, 'dist/bin/warm-up.cjs']) rmSync(path, { recursive: true });
}

const bundled = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = [...bundled].sort().map((folder) => {
  const { name, license } = readJson(join(folder, 'package.json'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
});
writeFileSync('dist/bin/THIRD-PARTY-LICENSES.txt', notices.join('\n---\n\n'));
