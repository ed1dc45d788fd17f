// npm run bench -- [--scale N] [--toolkit FOLDER] [--tree REPOSITORY] [group…]
// Prints each time as a ratio to something else that is timed in the same run. Targets hold for a scale of 1.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as changes from './changes.mjs';
import * as growth from './growth.mjs';
import * as history from './history.mjs';
import * as ledger from './ledger.mjs';
import { medians } from './measure.mjs';
import { real } from './real.mjs';
import * as report from './report.mjs';
import * as specs from './specs.mjs';
import * as wholeFixes from './whole-fixes.mjs';

const GROUPS = { ...ledger, ...wholeFixes, ...history, ...growth, ...changes, ...specs, ...report, real };
const { values, positionals } = parseArgs({
  options: { scale: { type: 'string', default: '1' }, toolkit: { type: 'string' }, tree: { type: 'string' } },
  allowPositionals: true,
});
const scale = Number(values.scale);
const unknown = positionals.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) throw new Error(`there is no group "${unknown}", only ${Object.keys(GROUPS).join(', ')}`);

const figure = (number) => String(Number(number.toPrecision(number < 100 ? 2 : 3)));
const within = (value, most, unit = '') =>
  `${figure(value)}${unit}${most === undefined || scale !== 1 ? '' : ` (${value <= most ? 'within' : 'MISSES'} ${figure(most)})`}`;

console.log('| work | time, as a ratio | to | ms | peak memory |\n| --- | --- | --- | --- | --- |');
for (const group of positionals.length > 0 ? positionals : Object.keys(GROUPS)) {
  const scratch = mkdtempSync(join(tmpdir(), 'witness-bench-'));
  try {
    for (const { name, ours, less, against, unit, most, mostMegabytes } of GROUPS[group](scratch, scale, values)) {
      const [whole, baseline, notOurs = 0] = medians([ours, against, ...(less ? [less] : [])]);
      const time = whole - notOurs;
      const memory = within(ours.megabytes(), mostMegabytes, ' MB');
      console.log(`| ${name} | ${within(time / baseline, most)} | ${unit} | ${figure(time)} | ${memory} |`);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
