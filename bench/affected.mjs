// How well does `contains` tell the releases that a bug affects?
//
//   npm run build && node bench/affected.mjs <questions.jsonl> <clones> [--introduced] [--every N] [--keep FILE]
//
// A line of the questions is {id, repo, fix: [commits], introduced, all: [tags], affected: [tags]}.
// docs/figures.md describes the method. The clones are only read.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { contains } from '../dist/src/index.js';

const { values, positionals } = parseArgs({
  options: { introduced: { type: 'boolean' }, every: { type: 'string', default: '1' }, keep: { type: 'string' } },
  allowPositionals: true,
});
const questions = readFileSync(positionals[0], 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter((one, at) => at % Number(values.every) === 0 && (!values.introduced || one.introduced));

/** Those of one repository are asked together, as a folder of OSV records. */
async function answersIn(repo) {
  const [own, folder] = [
    questions.filter((one) => one.repo === repo),
    mkdtempSync(join(tmpdir(), 'witness-affected-')),
  ];
  for (const { id, fix, introduced } of own) {
    const events = [{ introduced: values.introduced ? introduced : '0' }, ...fix.map((fixed) => ({ fixed }))];
    const record = { id, modified: '2026-01-01T00:00:00Z', affected: [{ ranges: [{ type: 'GIT', repo, events }] }] };
    writeFileSync(join(folder, `${id}.json`), JSON.stringify(record));
  }
  const tags = [...new Set(own.flatMap(({ all }) => all))].map((tag) => `refs/tags/${tag}`);
  const asked = contains({ cwd: join(positionals[1], basename(repo)), fix: folder, in: tags });
  return (await asked.finally(() => rmSync(folder, { recursive: true }))).results;
}

const answers = new Map();
for (const repo of new Set(questions.map((one) => one.repo))) answers.set(repo, await answersIn(repo));
if (values.keep) writeFileSync(values.keep, JSON.stringify([...answers.values()].flat()));

const sum = { exact: 0, right: 0, extra: 0, missed: 0, present: 0 };
for (const { id, repo, all, affected } of questions) {
  const results = answers.get(repo).filter(({ fix, target }) => fix === id && all.includes(target));
  const [truly, others] = [true, false].map((is) => results.filter(({ target }) => affected.includes(target) === is));
  const [missed, extra] = [truly.filter((one) => !one.affected), others.filter((one) => one.affected)];
  const present = missed.filter(({ verdict }) => verdict === 'present');
  sum.exact += Number(missed.length + extra.length === 0);
  sum.right += truly.length - missed.length;
  sum.missed += missed.length;
  sum.extra += extra.length;
  sum.present += present.length;
  for (const [name, some] of Object.entries({ missed, extra, present }))
    if (some.length > 0) console.log(`${id} ${name} ${some.length}, such as ${some.at(-1).target}: ${some.at(-1).why}`);
}
console.table({
  vulnerabilities: questions.length,
  'exactly right': sum.exact,
  'F1 over releases': ((2 * sum.right) / (2 * sum.right + sum.extra + sum.missed)).toFixed(3),
  '`present` in an affected release': sum.present,
});
