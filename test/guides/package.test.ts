import { lstatSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOfProject, NPM, withoutTestTools } from '../support/project.js';
import { BROKEN, FIXED, MARKER, PROJECT, Sandbox } from '../support/sandbox.js';

function npm(folder, ...args) {
  const { status, stdout, output } = folder.withEnv(NPM).run('npm', [...args, '--no-audit', '--no-fund']);
  expect(status, output).toBe(0);
  return stdout;
}

const SOURCES = {
  'npm pack': () => {
    const copy = copyOfProject();
    // The test of the action builds after an `npm ci` of its own.
    symlinkSync(join(PROJECT, 'node_modules'), copy.path('node_modules'));
    return copy.path(npm(copy, 'pack').trim().split('\n').at(-1));
  },
  'a git+file URL': () => `git+file://${withoutTestTools().root}`,
};

const PROGRAM = `
import { type VerifyResult, verify, WitnessError } from 'git-witness';
import { canonicalJson } from 'git-witness/ledger';
const result: VerifyResult = await verify({ strict: true });
// @ts-expect-error: types that had decayed to any would let this pass
export const wrong: string = result.summary.pass;
console.log(canonicalJson({ pass: result.summary.pass, error: WitnessError.name }));
`;

/** To declare a wrapper of a function, tsc must be able to name every type in that function's signature. */
async function wrappersOf(entry) {
  const functions = Object.keys(await import(entry)).filter((name) => name !== 'WitnessError');
  return [
    `import * as all from '${entry}';`,
    'const wrap = <A extends unknown[], R>(call: (...args: A) => R) => (...args: A) => call(...args);',
    ...functions.map((name) => `export const ${name} = wrap(all.${name});`),
  ];
}

const TEST = [
  "import { throws } from 'node:assert';",
  "import test from 'node:test';",
  "import { total } from '../src/cart.js';",
  "test('rejects an empty order', () => throws(() => total([]), /empty order/));",
];

/** With the package that `user` has installed, in a repository of its own. */
function keepsALedger(user, node) {
  const repo = Sandbox.repository({ 'src/cart.js': BROKEN });
  const fix = repo.commit('Fix empty orders', { 'src/cart.js': FIXED });
  const answerOf = (expected, ...args) => {
    const { status, stdout, output } = repo.run(node, [user.path('node_modules/.bin/witness'), ...args, '--json']);
    expect(status, `${node}: ${output}`).toBe(expected);
    return JSON.parse(stdout);
  };
  expect(answerOf(0, 'regen', '--track').tracked).toMatchObject([{ change: 'registered', commit: fix }]);
  const signed = repo.commit('Sign');
  expect(answerOf(0, 'verify').summary.pass).toBe(1);
  const undo = repo.commit('Add a banner', { 'src/cart.js': BROKEN });
  expect(answerOf(1, 'history', 'regressions')).toMatchObject([{ culprit: { commit: undo } }]);
  expect(answerOf(1, 'ci', '--base', signed).undone).toMatchObject([{ fix: { commit: fix }, fails: true }]);
}

const filesIn = (folder) => readdirSync(folder, { recursive: true }).sort();

test.each(Object.keys(SOURCES))(
  'installed from %s, the bins answer the three questions, and the typed imports work',
  { timeout: 300_000 },
  async (name) => {
    const user = Sandbox.repository({
      '.gitignore': 'node_modules\n',
      'package.json': { type: 'module' },
      'src/cart.js': BROKEN,
      'use.ts': PROGRAM,
      'main.ts': await wrappersOf('git-witness'),
      'ledger.ts': await wrappersOf('git-witness/ledger'),
      'tsconfig.json': {
        compilerOptions: { strict: true, declaration: true, module: 'nodenext', target: 'es2022' },
        include: ['*.ts'],
      },
    });
    const fix = user.commit('Fix empty orders', { 'src/cart.js': FIXED, 'test/cart.test.js': TEST });
    npm(user, 'install', SOURCES[name]());
    // Without its code cache the command line would still work, and only start slowly.
    expect(filesIn(user.path('node_modules/git-witness/dist'))).toEqual(filesIn(join(PROJECT, 'dist')));
    const installed = user.withEnv({ PATH: `${user.path('node_modules/.bin')}:${process.env.PATH}` });
    const outputOf = (program, ...args) => {
      const { status, output } = installed.run(program, args);
      expect(status, output).toBe(0);
      return output;
    };
    outputOf('witness', 'add', 'CART-1', '--file', 'src/cart.js', '--marker', MARKER);
    outputOf('git', 'witness', 'regen');
    expect(outputOf('history', 'list')).toContain('1 of 1 present');
    outputOf(join(PROJECT, 'node_modules/.bin/tsc'));
    expect(outputOf('node', 'use.js')).toBe('{"error":"WitnessError","pass":1}\n');

    for (const node of [process.execPath, process.env.NEW_NODE ?? []].flat()) keepsALedger(user, node);

    // These load the tokenizer and isomorphic-git, which the bundle leaves in node_modules.
    user.write({ 'src/cart.js': `/*\n${FIXED}*/\n` });
    const slim = user.withEnv({ PATH: '' }).run(process.execPath, ['node_modules/.bin/witness', 'verify']);
    expect(slim.stdout).toContain('only in a comment');
    expect(user.has('node_modules/git-witness/schemas/fixes.schema.json')).toBe(true);

    const undo = user.commit('Tidy', { 'src/cart.js': BROKEN });
    const answerOf = (expected, ...args) => {
      const { status, stdout, output } = installed.run('witness', [...args, '--json']);
      expect(status, output).toBe(expected);
      return JSON.parse(stdout);
    };
    expect(answerOf(1, 'scan', '--base', fix).lost).toMatchObject([
      { fix: { commit: fix }, undoneBy: { commit: undo } },
    ]);
    // An archive and a reformatted copy need the tar reader and a grammar.
    user.write({ 'package/src/cart.js': FIXED.replaceAll("'", '"').replaceAll(' === ', '\n===\n') });
    outputOf('tar', '-czf', 'shop.tgz', 'package');
    const { results } = answerOf(1, 'contains', fix, '--in', 'shop.tgz', '--in', 'main');
    expect(Object.fromEntries(results.map(({ target, verdict }) => [target, verdict]))).toEqual({
      'shop.tgz': 'present',
      main: 'absent',
    });
    expect(answerOf(0, 'prove', fix)).toMatchObject({ verdict: 'proven', tests: [{ name: 'rejects an empty order' }] });
  },
);

// recipes.test.ts follows the remedy, since that is how pre-commit installs.
test('a global install from Git that would leave only a dead link fails, and names the flag that it needs', ({
  skip,
}) => {
  const home = new Sandbox();
  skip(Number.parseInt(npm(home, '--version'), 10) > 11, 'this npm needs no flag');
  const source = Sandbox.repository({
    'package.json': { name: 'git-witness', version: '0.0.0', scripts: { prepare: 'node scripts/prepare.mjs' } },
    'scripts/prepare.mjs': new Sandbox(PROJECT).read('scripts/prepare.mjs'),
  });
  const install = ['install', '--global', '--prefix', home.root, '--no-audit', `git+file://${source.root}`];
  const { status, stderr } = home.withEnv(NPM).run('npm', install);
  expect([status, stderr]).toEqual([1, expect.stringContaining('Run it again with --install-links')]);
  expect(lstatSync(home.path('lib/node_modules/git-witness'), { throwIfNoEntry: false })).toBeUndefined();
});
