// Does the ledger keep itself? Real commits land as squashes, with no command but those of the two CI recipes.
//
//   npm run build && node bench/tracking.mjs <clone> [--tip REV] [--commits N] [--no-gate] [--keep FOLDER]
//
// docs/figures.md describes the method. The clone is only read: all work is done in a temporary copy.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI, git, medians, nodeStart, run, witness } from './measure.mjs';

const { values, positionals } = parseArgs({
  options: {
    tip: { type: 'string', default: 'HEAD' },
    commits: { type: 'string', default: '300' },
    'no-gate': { type: 'boolean' },
    keep: { type: 'string' },
  },
  allowPositionals: true,
});
const cwd = values.keep ?? mkdtempSync(join(tmpdir(), 'witness-tracking-'));
if (!values.keep) process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));
git('.', 'clone', '-q', '--shared', '--no-checkout', resolve(positionals[0]), cwd);

const format = '--format=%H%x00%an%x00%aI%x00%cI%x00%B%x01';
const [start, ...commits] = git(
  cwd,
  'log',
  '--first-parent',
  '--reverse',
  `-${Number(values.commits) + 1}`,
  format,
  values.tip,
)
  .split('\x01')
  .slice(0, -1)
  .map((text) => text.trim().split('\0'))
  .map(([oid, author, written, date, message]) => ({ oid, author, written, date, message }));

function commit({ author, written, date }, message) {
  const [GIT_AUTHOR_NAME, GIT_AUTHOR_DATE, GIT_COMMITTER_DATE] = [author, written, date];
  const variables = {
    GIT_AUTHOR_NAME,
    GIT_AUTHOR_DATE,
    GIT_COMMITTER_DATE,
    GIT_COMMITTER_NAME: 'Forge',
    EMAIL: 'bench@example.com',
  };
  run(cwd, ['git', 'commit', '-q', '--allow-empty', '--allow-empty-message', '-F', '-'], { input: message, variables });
  return git(cwd, 'rev-parse', 'HEAD');
}

function ask(...args) {
  const began = performance.now();
  const { status, stdout } = spawnSync(process.execPath, [CLI, ...args, '--json'], { cwd, maxBuffer: 1 << 30 });
  const answer = JSON.parse(stdout);
  if (answer.error) throw new Error(`${args.join(' ')}: ${answer.error.message}`);
  return { status, answer, ms: performance.now() - began };
}

const [runs, changes, failed] = [[], {}, new Set()];
function sign(day) {
  const { answer, ms } = ask('regen', '--track');
  runs.push(ms);
  for (const { change } of answer.tracked) changes[change] = (changes[change] ?? 0) + 1;
  if (answer.status !== 'written') return;
  git(cwd, 'add', '--force', '--', ...answer.written);
  // The project's later commits may change this file too, and would conflict with our line.
  if (answer.written.includes('.gitattributes')) git(cwd, 'restore', '--source=HEAD', '-SW', '.gitattributes');
  git(cwd, 'add', '--update');
  commit({ ...day, author: 'git-witness' }, 'Sign the state of the fixes');
}

function land(one, message) {
  const oid = commit(one, message);
  if (!values['no-gate'] && ask('ci', '--base', 'HEAD~').status === 1) failed.add(oid);
  return oid;
}

/** The newest tracked fix that reverts cleanly in files which no later commit changes. It lands as if the gate had been overruled. */
function plant(one) {
  const busy = new Set(
    git(cwd, 'log', '--format=', '--name-only', '--no-renames', '-m', `${one.oid}..${commits.at(-1).oid}`).split('\n'),
  );
  const tracked = new Map(ask('list').answer.flatMap((fix) => (fix.retired || fix.lost ? [] : [[fix.commit, fix]])));
  for (const oid of git(cwd, 'rev-list', 'HEAD').split('\n')) {
    const fix = tracked.get(oid);
    const files = fix ? git(cwd, 'diff', '--name-only', `${oid}^`, oid).split('\n') : [];
    if (!fix || files.some((file) => busy.has(file))) continue;
    const input = run(cwd, ['git', 'diff', '--binary', oid, `${oid}^`]).stdout;
    if (spawnSync('git', ['apply', '--index'], { cwd, input }).status === 0)
      return { id: fix.id, oid: land(one, 'Tidy') };
  }
  return undefined;
}

git(cwd, 'checkout', '-q', '-B', 'main', start.oid);
sign(start);
let [last, planted] = [start, undefined];
for (const [at, one] of commits.entries()) {
  if (one.date.slice(0, 10) !== last.date.slice(0, 10)) sign(last);
  git(cwd, 'read-tree', '-m', '-u', last.oid, one.oid);
  land(one, one.message.replace(/^Merge pull request (#\d+) .*\n\n(.*)/, '$2 ($1)'));
  if (at >= commits.length * 0.8 && at % 10 === 0) planted ??= plant(one);
  last = one;
}
sign(last);
if (!planted) throw new Error('no fix can be undone cleanly');

const sizeOf = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0)
    : statSync(path).size;
const ours = ['.witness', 'witness-fixes.json', 'verification.md.json', 'verification-history.jsonl'];
const bytes = ours.reduce((sum, name) => sum + sizeOf(join(cwd, name)), 0);
const inForce = ask('list').answer.filter(({ retired }) => !retired).length;
const regressions = ask('history', 'regressions').answer;
const found = regressions.find(({ id }) => id === planted.id);
const [node, verifying] = medians([nodeStart, witness(cwd, ['verify'], { status: Number(regressions.length > 0) })]);
const [first, ...days] = runs;
const ratio = (share) => Math.round(days.toSorted((a, b) => a - b)[Math.floor(share * (days.length - 1))] / node);
console.table({
  'commits, and daily runs': `${commits.length}, ${days.length}`,
  'fixes in force at the end': inForce,
  ...changes,
  'KB for each fix in force': (bytes / inForce / 1000).toFixed(1),
  'the first run, in seconds': (first / 1000).toFixed(1),
  "a day's run in `node -e 0`: median, 9 in 10, slowest": [0.5, 0.9, 1].map(ratio).join(', '),
  '`verify` in `node -e 0`': (verifying / node).toFixed(1),
  'commits that the gate fails': values['no-gate'] ? 'not run' : failed.size,
  'regressions, and those whose culprit it has failed': `${regressions.length}, ${regressions.filter(({ culprit }) => failed.has(culprit?.commit)).length}`,
  'the planted undo is found, with its culprit': found?.culprit?.commit === planted.oid,
});
process.exitCode = found?.culprit?.commit === planted.oid ? 0 : 1;
