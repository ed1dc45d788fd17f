// Would `backports` have listed what a project went on to backport? The history is cut at a date.
//
//   npm run build && node bench/backports.mjs <clone> <from> <line> <date>…
//
// docs/figures.md describes the method. The clone is only read.
import { spawnSync } from 'node:child_process';
import { CLI, git } from './measure.mjs';

const [cwd, from, line, ...dates] = process.argv.slice(2);
const plain = (subject) => subject.replace(/^(?:\[[^\]]*\]\s*)+|\s*\(#\d+\)/g, '');
const log = (...range) =>
  git(cwd, 'log', '--no-merges', '--format=%H%x00%s%x00%B%x01', ...range)
    .split('\x01')
    .slice(0, -1)
    .map((text) => text.trim().split('\0'));

const isCode = (oid) =>
  git(cwd, 'show', '--format=', '--name-only', oid)
    .split('\n')
    .some((path) => /\.(?:[ch]|go|[jt]s|py|java|rs)$/.test(path) && !/test|^vendor\//i.test(path));

const rows = {};
for (const date of dates) {
  const [source, tip] = [from, line].map((ref) =>
    git(cwd, 'rev-list', '-1', '--first-parent', `--before=${date}`, ref),
  );
  const [waiting, later, earlier] = [log(`${tip}..${source}`), log(`${tip}..${line}`), log(`${source}..${tip}`)];
  const isAmong = (picks, [oid, subject]) =>
    picks.some((pick) => plain(pick[1]) === plain(subject) || pick[2].includes(oid));
  const wanted = waiting.filter((one) => isAmong(later, one) && !isAmong(earlier, one));
  const { stdout } = spawnSync(process.execPath, [CLI, 'backports', source, tip, '--json'], {
    cwd,
    maxBuffer: 1 << 30,
  });
  const { results } = JSON.parse(stdout);
  const listed = new Set(results.flatMap(({ fix, applies }) => (applies === null ? [] : fix)));
  const missed = wanted.filter(([oid]) => !listed.has(oid));
  for (const [oid, subject] of missed)
    console.log(oid.slice(0, 9), results.find(({ fix }) => fix === oid)?.verdict ?? 'not judged', subject);
  const ofCode = (some) => some.filter(([oid]) => isCode(oid)).length;
  rows[date] = {
    commits: waiting.length,
    listed: listed.size,
    'backported later': wanted.length,
    'of those, listed': wanted.length - missed.length,
    'with code': ofCode(wanted),
    'with code, and listed': ofCode(wanted) - ofCode(missed),
  };
}
console.table(rows);
