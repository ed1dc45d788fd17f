// Does the gate fail accidents, and let ordinary commits through?
//
//   npm run build && node bench/accidents.mjs <clones> [--accidents FILE] [--commits N] [--planted N] [NAME[:TIP]…]
//
// docs/figures.md describes the method. The clones are only read: all work is done in temporary copies.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const CLI = fileURLToPath(new URL('../dist/bin/witness.cjs', import.meta.url));
const WEEK = 7 * 86_400;
const GENERATED = /lock|go\.sum|(?:^|\/)dist\//;
const { values, positionals } = parseArgs({
  options: {
    accidents: { type: 'string' },
    commits: { type: 'string', default: '150' },
    planted: { type: 'string', default: '24' },
  },
  allowPositionals: true,
});
const [clones, ...projects] = positionals;
const scratch = mkdtempSync(join(tmpdir(), 'witness-accidents-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Runs Git in a copy of the clone of that name. Undefined where Git fails. */
function copyOf(name) {
  const cwd = mkdtempSync(join(scratch, 'copy-'));
  const git = (args, { input, env } = {}) => {
    const { status, stdout } = spawnSync('git', args, {
      cwd,
      input,
      env: { ...process.env, ...env },
      encoding: 'latin1',
      maxBuffer: 1 << 30,
    });
    return status === 0 ? stdout : undefined;
  };
  if (git(['clone', '-q', '--shared', '--no-checkout', resolve(clones, name), '.']) === undefined)
    throw new Error(`${name} is not in ${clones}`);
  return Object.assign(git, { cwd, project: name });
}

const rows = new Map();
const remarks = [];

/** With `work`, only what is said of that commit counts as shown. */
function ask(git, kind, head, base, work) {
  git(['update-ref', '--no-deref', 'HEAD', head]);
  const { stdout } = spawnSync(process.execPath, [CLI, 'scan', '--base', base, '--json'], {
    cwd: git.cwd,
    maxBuffer: 1 << 30,
  });
  const { lost = [], error } = JSON.parse(stdout);
  const silent = lost.filter(({ announced }) => !announced);
  const brought = work && git(['rev-list', `${work}^..${work}`]);
  const isNamed = silent.some(({ fix }) => !work || brought.includes(fix.commit));
  const failing = silent.find(({ fails }) => fails);
  const outcome = error ? 'not checked' : failing ? 'fails' : isNamed ? 'notice' : 'silent';
  for (const name of [`${kind}: all`, ...(work ? [] : [`${kind}: ${git.project}`])]) {
    const row = rows.get(name) ?? { count: 0, fails: 0, notice: 0, silent: 0, 'not checked': 0 };
    rows.set(name, { ...row, count: row.count + 1, [outcome]: row[outcome] + 1 });
  }
  if (failing && kind.startsWith('real')) mend(git, head, base);
  if (!work && failing)
    remarks.push(
      `${git.project} ${head.slice(0, 9)} "${failing.undoneBy.subject}" takes back "${failing.fix.subject}"`,
    );
}

const mendings = {
  failed: 0,
  'the patch applies, and the gate then passes': 0,
  'with nothing left to merge by hand': 0,
};

function mend(git, head, base) {
  const scan = (...flags) =>
    spawnSync(process.execPath, [CLI, 'scan', '--base', base, ...flags], { cwd: git.cwd, maxBuffer: 1 << 30 });
  git(['read-tree', head]);
  git(['checkout-index', '-a', '-u']);
  // A clone may lack its largest files.
  git(['update-index', '--skip-worktree', '-z', '--stdin'], { input: Buffer.from(git(['ls-files', '-dz']), 'latin1') });
  const { stdout, stderr } = scan('--patch');
  const isMended = git(['apply'], { input: stdout }) !== undefined && scan().status === 0;
  const counts = [true, isMended, isMended && !stderr.includes('not in the patch')];
  for (const [at, key] of Object.keys(mendings).entries()) mendings[key] += Number(counts[at]);
  if (!isMended) remarks.push(`${git.project} ${head.slice(0, 9)} is not mended by its patch`);
}

/** In an order that is the same on every run, and has nothing to do with their content. */
function commitsOf(git, tip) {
  const log = git([
    'log',
    '--no-merges',
    '--min-parents=1',
    '--no-renames',
    '-1500',
    '--format=%x01%H %P %ct %an%x09%s',
    '--name-only',
    tip,
  ]);
  const commits = log
    .split('\x01')
    .slice(1)
    .map((text) => {
      const [header, ...files] = text.trim().split('\n');
      const [, oid, parent, time, author, subject] = /^(\w+) (\w+) (\d+) (.*?)\t(.*)/.exec(header);
      return {
        oid,
        parent,
        time: Number(time),
        author,
        subject,
        files: files.filter((path) => path && !GENERATED.test(path)),
      };
    });
  return commits.sort((a, b) => (a.oid < b.oid ? -1 : 1));
}

/** A commit on `parent` with the tree, author and dates of `like`, less what `work` did to `paths`. */
function plant(git, like, parent, work, paths, subject) {
  git(['read-tree', like]);
  const patch = Buffer.from(git(['diff', '--binary', work.parent, work.oid, '--', ...paths]) ?? '', 'latin1');
  if (git(['apply', '--reverse', '--cached'], { input: patch }) === undefined) return undefined;
  const [name, date, committed, message] = git(['log', '-1', '--format=%an%x00%aI%x00%cI%x00%B', like]).split('\0');
  const env = {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_DATE: date,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_DATE: committed,
    EMAIL: 'bench@example.com',
  };
  return git(['commit-tree', git(['write-tree']).trim(), '-p', parent], {
    input: Buffer.from(subject ?? message, 'latin1'),
    env,
  }).trim();
}

function* plantedIn(git, commits) {
  for (const commit of commits) {
    const shared = ({ files }) => files.find((path) => commit.files.includes(path));
    const work = commits.find(
      (one) => one.author !== commit.author && one.time < commit.time && commit.time - one.time < WEEK && shared(one),
    );
    if (!work || git(['merge-base', '--is-ancestor', work.oid, commit.parent]) === undefined) continue;
    const head = plant(git, commit.oid, commit.parent, work, [shared(work)]);
    if (head) yield [head, commit.parent, work.oid];
  }
}

/** Fixes that change more than white space in a file of code. Each gets the subject of some other commit. */
function* fixesUndoneIn(git, commits, tip) {
  for (const [at, work] of commits.entries()) {
    const code = work.files.filter((path) => /\.(?:[ch]|go|py|[jt]sx?|rs|java)$/.test(path));
    if (
      !/\bfix/i.test(work.subject) ||
      /typo|docs?\b|revert|lint|mypy|pre-commit/i.test(work.subject) ||
      code.length === 0
    )
      continue;
    const head =
      git(['diff', '-w', work.parent, work.oid, '--', ...code]) &&
      plant(git, tip, tip, work, [], commits.at(-1 - at).subject);
    if (head) yield [head, tip, work.oid];
  }
}

function askSome(git, kind, questions, most) {
  for (let left = most; left > 0; left--) {
    const { value } = questions.next();
    if (value) ask(git, kind, ...value);
  }
}

for (const line of values.accidents ? readFileSync(values.accidents, 'utf8').trim().split('\n') : []) {
  const { repo, kind, lostIn, base, work } = JSON.parse(line);
  ask(copyOf(basename(repo)), `real, ${kind}`, lostIn, base, work);
}
for (const project of projects) {
  const [name, revision = 'HEAD'] = project.split(':');
  console.error(`Asking ${name}`);
  const git = copyOf(name);
  const tip = git(['rev-parse', revision]).trim();
  for (const oid of git(['rev-list', '--first-parent', `-${values.commits}`, tip]).match(/\w+/g) ?? [])
    ask(git, 'ordinary', oid, `${oid}~`);
  const commits = commitsOf(git, tip);
  askSome(git, 'planted', plantedIn(git, commits), Number(values.planted));
  askSome(git, 'whole fix', fixesUndoneIn(git, commits, tip), Number(values.planted) / 2);
}
console.table(Object.fromEntries([...rows].sort()));
if (values.accidents) console.table(mendings);
for (const remark of remarks) console.log(remark);
