// How often does the gate go red on a project's real commits, and how often does it sleep through a real undo?
//
//   npm run build && node bench/replay.mjs <replays.jsonl> <clones> [flags]
//
// Each line of the file is {repo, adoptAt, tip}. The clones are only read: all work is done in temporary copies.
//
// 1. At `adoptAt`, `scan --add` registers the fixes of the last `--window` first-parent commits.
// 2. Each of the `--commits` up to `tip` is applied, and `ci --no-scan` runs against the one before, if it touches a
//    fix's file or with `--every`. A fix is retired after it has failed, as a team would do, and nothing is repinned.
// 3. `scan --base` is timed on nine of those commits.
// 4. Back at `adoptAt`, up to `--undos` fixes are applied in reverse, whole and by each of Git's hunks. Each undo is
//    committed as "Tidy", and judged by `ci` and by `scan --base`. One that Git cannot apply is left out and counted.
//
// `--parts` takes any of ci, undos and time, and `--repo` names the clones to use.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { patchPath } from '../dist/src/fixes/fix.js';
import { ci, retireFix, scan, WitnessError } from '../dist/src/index.js';
import { git, medians, nodeStart, run, witness } from './measure.mjs';
import { commitAll, write } from './projects.mjs';
import { undosOf } from './undos.mjs';

const PARTS = ['ci', 'undos', 'time'];
const TIMED_COMMITS = 9;
const { values, positionals } = parseArgs({
  options: {
    window: { type: 'string', default: '1000' },
    commits: { type: 'string', default: 'Infinity' },
    undos: { type: 'string', default: 'Infinity' },
    parts: { type: 'string', default: PARTS.join() },
    repo: { type: 'string', multiple: true },
    every: { type: 'boolean' },
  },
  allowPositionals: true,
});
const [file, clones] = positionals.map((path) => resolve(path));
const parts = values.parts.split(',');
const [window, mostCommits, mostUndos] = [values.window, values.commits, values.undos].map(Number);
if (!clones || parts.some((part) => !PARTS.includes(part)) || !(Math.min(window, mostCommits, mostUndos) >= 1)) {
  console.error(
    `usage: node bench/replay.mjs <replays.jsonl> <clones> [--window N] [--commits N] [--undos N] [--parts ${PARTS}] [--repo NAME] [--every]`,
  );
  process.exit(2);
}
const scratch = mkdtempSync(join(tmpdir(), 'witness-replay-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const lines = (text) => text.split('\n').filter(Boolean);
const cloneOf = (repo) => join(clones, basename(repo));
const titleOf = (cwd, commit) => git(cwd, 'log', '-1', '--format=%h "%s"', commit);
const placesOf = ({ hunks = [] }) => hunks.map(({ file, line }) => `${file}:${line}`).join(' ');
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** At most that many, at even distances. */
function spread(items, most) {
  const length = Math.min(most, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)]);
}

function copyOf(repo, commit) {
  const cwd = mkdtempSync(join(scratch, 'copy-'));
  git(cwd, 'clone', '-q', '--shared', '--no-checkout', cloneOf(repo), '.');
  for (const setting of ['user.name=Bench', 'user.email=bench@example.com', 'gc.auto=0'])
    git(cwd, 'config', ...setting.split('='));
  git(cwd, 'checkout', '-q', '--detach', commit);
  return cwd;
}

/** "Could not check" is neither red nor green, and has a row of its own. */
async function ask(check, cwd, base, { errors }, about) {
  try {
    return await check({ cwd, base, scan: false, env: { PATH: process.env.PATH } });
  } catch (error) {
    if (!(error instanceof WitnessError)) throw error;
    errors.push(`${about}: ${error.message}`);
    return {};
  }
}

async function adopt(cwd) {
  const [since] = lines(git(cwd, 'rev-list', '--first-parent', `--skip=${window}`, '-1', 'HEAD'));
  const { added, fixes } = await scan({ cwd, since, add: true });
  if (added.length === 0) throw new Error('no fix was registered: pass a larger --window');
  git(cwd, 'add', '-f', 'witness-fixes.json', '.witness');
  commitAll(cwd, 'Adopt the gate');
  return { added, fixes, adopted: git(cwd, 'rev-parse', 'HEAD') };
}

async function gateCommits(cwd, { repo, adoptAt }, commits, added, found) {
  const hunksOf = ({ patch }) => JSON.parse(readFileSync(join(cwd, patchPath(patch)), 'utf8')).hunks;
  const watched = new Set(added.flatMap(hunksOf).map(({ file }) => file));
  let [applied, moves] = [adoptAt, ''];
  // A merge of two trees leaves the fix list and the patches in place.
  const apply = (commit) => {
    git(cwd, 'read-tree', '-m', '-u', applied, commit);
    git(cwd, 'commit', '-q', '--allow-empty', '--allow-empty-message', '-C', commit);
    applied = commit;
  };
  for (const [index, commit] of commits.entries()) {
    const parent = commits[index - 1] ?? adoptAt;
    const changed = git(cwd, 'diff', '--name-only', '--no-renames', '-z', parent, commit).split('\0');
    if (!values.every && !changed.some((path) => watched.has(path))) {
      found.gated.push({ ok: true, rewritten: [] });
      continue;
    }
    if (applied !== parent) apply(parent);
    apply(commit);
    const about = `${repo} ${titleOf(cwd, commit)}`;
    const result = await ask(ci, cwd, 'HEAD~', found, `ci, ${about}`);
    const { newlyRegressed = [], rewritten = [], moved = [] } = result;
    found.gated.push({ ok: result.ok, rewritten, ran: true });
    // Code that has moved is in one of the files that this commit wrote.
    const movesNow = moved.map(({ id, movedTo }) => id + movedTo).join();
    if (rewritten.length > 0 || movesNow !== moves) for (const path of changed) watched.add(path);
    moves = movesNow;
    if (result.ok !== false) continue;
    const losses = newlyRegressed.map((fix) => `\n  - ${fix.id} "${fix.desc}": ${fix.reason}, ${placesOf(fix)}`);
    found.reds.push(`ci, ${about}${losses.join('')}`);
    for (const { id } of newlyRegressed) await retireFix({ cwd, id, reason: 'Accepted after its red' });
    if (newlyRegressed.length > 0) commitAll(cwd, 'Retire');
  }
}

/** `scan --base` reads commits alone, so only HEAD has to move. */
const pointAt = (cwd, commit) => git(cwd, 'update-ref', '--no-deref', 'HEAD', commit);

async function timeScans(cwd, commits, found) {
  for (const commit of spread(commits, TIMED_COMMITS)) {
    pointAt(cwd, commit);
    const { ok } = await ask(scan, cwd, 'HEAD~', found, `timing ${commit}`);
    if (ok === undefined) continue;
    const ours = witness(cwd, ['scan', '--base', 'HEAD~'], { status: Number(!ok) });
    const [time, start] = medians([ours, nodeStart], 0);
    found.ratios.push(time / start);
  }
}

/** The list holds only the fix that is undone, so no other can go red in its place. */
async function undoFixes(cwd, { repo }, { added, adopted }, found) {
  git(cwd, 'reset', '-q', '--hard', adopted);
  const all = await undosOf(cwd, added);
  for (const kind of ['whole', 'hunk']) {
    for (const { fix, patch, place, isMinor } of spread(all[kind], mostUndos)) {
      git(cwd, 'reset', '-q', '--hard', adopted);
      write(cwd, 'witness-fixes.json', JSON.stringify({ fixes: [fix] }));
      git(cwd, 'commit', '-qam', 'Keep one');
      run(cwd, ['git', 'apply', '--reverse', '--index'], { input: patch });
      const row = isMinor() ? 'minor' : kind;
      git(cwd, 'commit', '-qm', 'Tidy');
      const about = `${repo} ${fix.id}, ${place}`;
      const gate = await ask(ci, cwd, 'HEAD~', found, `ci, undo of ${about}`);
      const scanned = await ask(scan, cwd, 'HEAD~', found, `scan --base, undo of ${about}`);
      const undo = { fails: gate.ok === false, noticed: gate.rewritten?.length > 0, caught: scanned.ok === false };
      found[row].push(undo);
      const [byGate, byScan] = [
        undo.fails ? 'fails' : undo.noticed ? 'notice' : 'silent',
        undo.caught ? 'fails' : 'silent',
      ];
      if (row !== 'minor' && !(undo.fails && undo.caught)) found.misses.push(`${about}: ci ${byGate}, scan ${byScan}`);
    }
  }
  found.unapplied.push(...all.unapplied);
}

const LISTS = 'fixes added gated ratios whole hunk minor unapplied reds misses errors'.split(' ');
const gather = (listOf) => Object.fromEntries(LISTS.map((name) => [name, listOf(name)]));

async function replay(project) {
  const { repo, adoptAt, tip } = project;
  const found = gather(() => []);
  const cwd = copyOf(repo, adoptAt);
  const commits = lines(git(cwd, 'rev-list', '--first-parent', '--reverse', `${adoptAt}..${tip}`)).slice(
    0,
    mostCommits,
  );
  if (parts.includes('ci') || parts.includes('undos')) {
    const adoption = await adopt(cwd);
    found.fixes.push(adoption.fixes);
    found.added.push(...adoption.added);
    if (parts.includes('ci')) await gateCommits(cwd, project, commits, adoption.added, found);
    if (parts.includes('undos')) await undoFixes(cwd, project, adoption, found);
    git(cwd, 'reset', '-q', '--hard', adoptAt);
  }
  if (parts.includes('time')) await timeScans(cwd, commits, found);
  rmSync(cwd, { recursive: true });
  return found;
}

function share(items, holds) {
  const { length } = items.filter(holds);
  return items.length === 0 ? '' : `${length} of ${items.length} (${((100 * length) / items.length).toFixed(1)}%)`;
}

const ROWS = {
  [`fixes registered, of those in the last ${window} commits`]: ({ added, fixes }) =>
    added.length === 0 ? '' : `${added.length} of ${fixes.reduce((a, b) => a + b)}`,
  'real commits that needed a run of `ci`': ({ gated }) => share(gated, ({ ran }) => ran),
  'real commits that go red': ({ gated }) => share(gated, ({ ok }) => ok === false),
  'real commits with a `rewritten` notice': ({ gated }) => share(gated, ({ rewritten }) => rewritten.length > 0),
  'whole undos that fail': ({ whole }) => share(whole, ({ fails }) => fails),
  'one-hunk undos that fail': ({ hunk }) => share(hunk, ({ fails }) => fails),
  'one-hunk undos that fail or are noticed': ({ hunk }) => share(hunk, ({ fails, noticed }) => fails || noticed),
  '`scan --base`: whole undos caught': ({ whole }) => share(whole, ({ caught }) => caught),
  '`scan --base`: one-hunk undos caught': ({ hunk }) => share(hunk, ({ caught }) => caught),
  '`scan --base`: median time, in `node -e 0`': ({ ratios }) => median(ratios)?.toFixed(1) ?? '',
  'undos of only comments, imports or declarations that fail': ({ minor }) => share(minor, ({ fails }) => fails),
  'undos that Git cannot apply, and that are left out': ({ unapplied }) => String(unapplied.length || ''),
  'runs that could not check': ({ errors }) => String(errors.length),
};

const projects = lines(readFileSync(file, 'utf8'))
  .map((line) => JSON.parse(line))
  .filter(({ repo }) => values.repo?.includes(basename(repo)) ?? true);
const missing = projects.map(({ repo }) => cloneOf(repo)).filter((path) => !existsSync(path));
if (missing.length > 0 || projects.length === 0) {
  console.error(missing.length > 0 ? `Clone these first:\n${missing.join('\n')}` : `${file} has no such replay`);
  process.exit(2);
}

const columns = [];
for (const project of projects) {
  console.error(`Replaying ${project.repo}`);
  columns.push(await replay(project));
}
const all = gather((name) => columns.flatMap((found) => found[name]));
const heads = ['', ...projects.map(({ repo }) => basename(repo)), 'all'];
const rows = Object.entries(ROWS).map(([name, cellOf]) => [name, ...[...columns, all].map(cellOf)]);
for (const cells of [heads, heads.map(() => '---'), ...rows.filter((cells) => cells.at(-1) !== '')])
  console.log(`| ${cells.join(' | ')} |`);
for (const [title, items] of Object.entries({ Red: all.reds, Missed: all.misses, 'Not checked': all.errors }))
  if (items.length > 0) console.log(`\n${title}:\n\n${items.map((item) => `- ${item}`).join('\n')}`);
