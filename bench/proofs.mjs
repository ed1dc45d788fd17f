// Compares the verdicts of `prove` on real fixes with plain runs of their tests, which use none of the product's code.
//   node bench/proofs.mjs FOLDER [project…]
// FOLDER has a clone of each project, with its packages installed. The clones' working trees are overwritten. pytest,
// go, cargo and mvn are on PATH. With SKIP=n, the newest n fixes of each project are left out, and with COUNT=n, n are taken.
import { spawnSync } from 'node:child_process';
import { join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { git } from './measure.mjs';

const CLI = fileURLToPath(new URL('../dist/bin/witness.cjs', import.meta.url));

/** `kept` stays in both runs. `unloaded` is what the runner prints when a test has not reached the code. */
const python = {
  tests: /^tests\/test_\w+\.py$/,
  kept: /^tests\//,
  code: /\.py$/,
  argv: (files) => ['python3', '-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider', ...files],
  unloaded: /ImportError|ModuleNotFoundError|errors? during collection/,
};
const go = {
  tests: /_test\.go$/,
  kept: /_test\.go$|^testdata\//,
  code: /\.go$/,
  argv: (files) => ['go', 'test', '-count=1', '-vet=off', ...new Set(files.map((file) => `./${parse(file).dir}`))],
  unloaded: /\[(?:build|setup) failed\]/,
};
const workspace = {
  tests: /^packages\/(?!.*\be2e\b).*\.(?:spec|test)\.ts$/,
  kept: /\.(?:spec|test)\.ts|__(?:tests|snapshots|fixtures)__/,
  code: /\.ts$/,
  argv: (files) => ['node_modules/.bin/vitest', 'run', ...files],
  unloaded: /Cannot find module|is not a function|Failed to load/,
};
const cargo = {
  tests: /^tests\/\w+\.rs$/,
  kept: /^tests\//,
  code: /\.rs$/,
  argv: (files) => ['cargo', 'test', ...files.map((file) => `--test=${parse(file).name}`)],
  unloaded: /could not compile/,
};
const maven = {
  tests: /\/src\/test\/.*Test\.java$/,
  kept: /\/src\/test\//,
  code: /\.java$/,
  argv: (files) => [
    ...['mvn', '-q', 'test', '-am', '-pl', files.map((file) => file.split('/')[0]).join()],
    ...[`-Dtest=${files.map((file) => parse(file).name).join()}`, '-Dsurefire.failIfNoSpecifiedTests=false'],
  ],
  unloaded: /COMPILATION ERROR/,
};

const INSTALL = ['pnpm', 'install', '--frozen-lockfile', '--ignore-scripts', '--trust-lockfile'];

const PROJECTS = {
  core: { ...workspace, tip: 'e2bede961', count: 18 },
  changesets: { ...workspace, tip: '5322174b', count: 6, install: INSTALL, build: ['pnpm', 'run', 'build'] },
  click: { ...python, tip: '2c8cd3ac', count: 12 },
  chi: { ...go, tip: '735ae2b', count: 10 },
  'xml-rs': { ...cargo, tip: 'e2b391a', count: 5 },
  'json-rust': { ...cargo, tip: '0775592', count: 5 },
  'commonmark-java': { ...maven, tip: 'main', count: 8 },
};

/** Mostly for want of an old dependency. Such a fix is shown, and does not count towards the share that is decided. */
const UNUSABLE = 'fails with the fix';

const start = (cwd, [program, ...args]) => spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1 << 30 });

/** The newest commits that call themselves a fix, and change both a test and other code. */
function* fixesOf(root, { tip, tests, kept, code }) {
  for (const line of git(root, 'log', '--no-merges', '--format=%h %s', tip).split('\n')) {
    if (!/\bfix/i.test(line) || /\b(?:typos?|lint\w*|docs?)\b/i.test(line)) continue;
    const [commit] = line.split(' ');
    const changed = (filter) =>
      git(root, 'diff', '--name-only', '--no-renames', `--diff-filter=${filter}`, `${commit}^`, commit).split('\n');
    const files = changed('AM').filter((path) => tests.test(path));
    const fix = changed('AMD').filter((path) => !kept.test(path));
    if (files.length > 0 && fix.some((path) => code.test(path))) yield { commit, files, fix };
  }
}

function plainRuns(root, { argv, unloaded, install, build }, { commit, files, fix }) {
  git(root, 'checkout', '-qf', '--detach', commit);
  if (install) start(root, install);
  const run = () => {
    if (build) start(root, build);
    return start(root, argv(files));
  };
  const after = run();
  git(root, 'restore', `--source=${commit}^`, '--staged', '--worktree', '--', ...fix);
  const before = run();
  git(root, 'reset', '-q', '--hard');
  if (after.status !== 0) return UNUSABLE;
  if (before.status === 0) return 'passes without';
  return unloaded.test(before.stdout + before.stderr) ? 'does not load without' : 'fails without';
}

const [folder, ...chosen] = process.argv.slice(2);
const skip = Number(process.env.SKIP ?? 0);
const rows = [];
for (const name of chosen.length > 0 ? chosen : Object.keys(PROJECTS)) {
  const [root, project] = [join(folder, name), PROJECTS[name]];
  const count = Number(process.env.COUNT ?? project.count);
  let [seen, usable] = [0, 0];
  for (const fix of fixesOf(root, project)) {
    if (++seen <= skip) continue;
    if (usable === count || seen > skip + 2 * count) break;
    const plain = plainRuns(root, project, fix);
    if (plain !== UNUSABLE) usable++;
    const proof = JSON.parse(start(root, [process.execPath, CLI, 'prove', fix.commit, '--json']).stdout);
    rows.push({ plain, verdict: proof.verdict ?? 'error' });
    console.log([name, fix.commit, plain, rows.at(-1).verdict, proof.why ?? proof.error.message].join(' | '));
  }
}

const count = (holds) => rows.filter(holds).length;
const table = {};
for (const { plain, verdict } of rows)
  table[plain] = { ...table[plain], [verdict]: (table[plain]?.[verdict] ?? 0) + 1 };
console.table(table);
const unconfirmed = count(({ plain, verdict }) => verdict === 'proven' && plain !== 'fails without');
const usable = count(({ plain }) => plain !== UNUSABLE);
const decided = count(({ plain, verdict }) => plain !== UNUSABLE && !['inconclusive', 'error'].includes(verdict));
console.log(`${decided} of ${usable} decided, ${unconfirmed} proven that the plain runs do not confirm`);
process.exitCode = unconfirmed === 0 && decided >= 0.9 * usable ? 0 : 1;
