// How often does `witness contains` answer a labelled question rightly, beside `git cherry` and `git apply --check`?
//
//   npm run build && node bench/accuracy.mjs <questions.jsonl> <clones> [packages]
//
// A question is a line {repo, fix, kind, tree, present}, and each clone is named after the last part of its `repo`. The
// `tree` of the kind `backport` or `tip` is a commit, of `npm` a package such as qs@6.8.1, whose tarball is among the
// packages, and of `vendored` a commit of `treeRepo` with a copy under `subdir`.
//
// docs/figures.md describes the labels and the counting. The clones are only read: the index that
// `git apply` needs is in a temporary folder.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { extract } from 'tar';
import { contains, WitnessError } from '../dist/src/index.js';

const [file, clones, packages = clones] = process.argv.slice(2).map((path) => resolve(path));
if (!clones) {
  console.error('usage: node bench/accuracy.mjs <questions.jsonl> <clones> [packages]');
  process.exit(2);
}
const scratch = mkdtempSync(join(tmpdir(), 'witness-accuracy-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const git = (cwd, args, env) => execFileSync('git', args, { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 30 });
const cloneOf = (repo) => join(clones, basename(repo));
/** As `npm pack` names it. */
const tarballOf = (tree) => join(packages, `${tree.replace(/^@/, '').replace(/[@/]/g, '-')}.tgz`);
const patchOf = ({ repo, fix }) =>
  git(cloneOf(repo), [
    'diff',
    '--no-ext-diff',
    '--no-color',
    '--binary',
    '--src-prefix=a/',
    '--dst-prefix=b/',
    `${fix}^`,
    fix,
  ]);

/** The tree of another repository is packed whole, so that finding the copy in it is part of the question. */
async function verdictOf({ repo, fix, kind, tree, treeRepo }) {
  const packed = join(scratch, 'tree.tar');
  if (treeRepo) git(cloneOf(treeRepo), ['archive', '-o', packed, tree]);
  const target = kind === 'npm' ? tarballOf(tree) : treeRepo ? packed : tree;
  try {
    const { results } = await contains({ cwd: cloneOf(repo), fix, in: [target] });
    return results[0].verdict;
  } catch (error) {
    if (error instanceof WitnessError) return `error: ${error.message}`;
    throw error;
  }
}

/** It prints nothing for an ancestor, and "-" for a commit whose patch id is there. It needs a shared history. */
function byCherry({ repo, fix, kind, tree, treeRepo }) {
  if (kind === 'npm' || treeRepo) return undefined;
  return !git(cloneOf(repo), ['cherry', tree, fix, `${fix}^`])
    .toString()
    .startsWith('+');
}

/** Present if the patch applies only backwards, and not if it applies only forwards. */
function byApply(question) {
  const { repo, kind, tree, treeRepo, subdir } = question;
  const folder = join(scratch, 'apply');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const cwd = kind === 'npm' ? folder : cloneOf(treeRepo ?? repo);
  const env = { GIT_INDEX_FILE: join(folder, 'index'), GIT_CEILING_DIRECTORIES: scratch };
  if (kind === 'npm') extract({ file: tarballOf(tree), cwd, strip: 1, sync: true });
  else git(cwd, ['read-tree', subdir ? `${tree}:${subdir}` : tree], env);
  // A copy leaves files out, such as tests, and whoever patches one leaves them out too.
  const leftOut = kind === 'npm' || subdir ? lacking(question, cwd, env) : [];
  const flags = [...(kind === 'npm' ? [] : ['--cached']), ...leftOut.map((path) => `--exclude=${path}`)];
  const options = { cwd, env: { ...process.env, ...env }, input: patchOf(question) };
  const [forwards, backwards] = [[], ['--reverse']].map(
    (way) => spawnSync('git', ['apply', '--check', ...flags, ...way], options).status === 0,
  );
  return forwards === backwards ? undefined : backwards;
}

function lacking({ repo, fix, kind }, cwd, env) {
  const names = (output) => output.toString().split('\0').filter(Boolean);
  const listed = kind === 'npm' ? [] : names(git(cwd, ['ls-files', '-z'], env));
  return names(git(cloneOf(repo), ['diff', '--name-only', '-z', `${fix}^`, fix])).filter((path) =>
    kind === 'npm' ? !existsSync(join(cwd, path)) : !listed.includes(path),
  );
}

const questions = readFileSync(file, 'utf8')
  .split('\n')
  .filter((line) => line.trim())
  .map((line) => JSON.parse(line));
const needed = questions.flatMap(({ repo, treeRepo = repo, kind, tree }) => [
  cloneOf(repo),
  kind === 'npm' ? tarballOf(tree) : cloneOf(treeRepo),
]);
const missing = [...new Set(needed)].filter((path) => !existsSync(path));
if (missing.length > 0) {
  console.error(`Clone or \`npm pack\` these first:\n${missing.join('\n')}`);
  process.exit(2);
}

const groups = new Map();
for (const question of questions) {
  const { repo, fix, kind, tree, present, adapted } = question;
  const verdict = await verdictOf(question);
  const answers = {
    'witness contains': { present: true, absent: false, partial: false }[verdict],
    'git cherry': byCherry(question),
    'git apply --check': byApply(question),
  };
  if (answers['witness contains'] !== present)
    console.error(
      `${repo} ${fix.slice(0, 12)} in ${tree} (${kind}): labelled ${present ? 'present' : 'not present'}, ${verdict}`,
    );
  for (const group of [kind, ...(adapted ? [`${kind}, adapted`] : []), ...(kind === 'tip' ? [] : ['all but tips'])])
    groups.set(group, [...(groups.get(group) ?? []), { present, answers }]);
}

console.log(
  '| questions | method | right | undecided | wrong | false present |\n| --- | --- | --- | --- | --- | --- |',
);
for (const [group, rows] of [...groups].sort(([a], [b]) => (a < b ? -1 : 1)))
  for (const method of Object.keys(rows[0].answers)) {
    const share = (holds) => {
      const { length } = rows.filter(({ present, answers }) => holds(answers[method], present));
      return `${length} (${((100 * length) / rows.length).toFixed(1)}%)`;
    };
    const cells = [
      share((answer, label) => answer === label),
      share((answer) => answer === undefined),
      share((answer, label) => answer === !label),
      share((answer, label) => answer === true && !label),
    ];
    console.log(`| ${group} (${rows.length}) | ${method} | ${cells.join(' | ')} |`);
  }
