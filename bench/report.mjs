import { strictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { witness } from './measure.mjs';
import { lengthenHistory, signedProject, write } from './projects.mjs';

/** The report audits the history, so the audit is the least that it can cost. */
export function* report(scratch, scale) {
  for (const [fixes, snapshots] of [
    [117, 1000 * scale],
    [1000, 1000 * scale],
  ]) {
    const root = signedProject(scratch, fixes, 60);
    lengthenHistory(root, snapshots, 2, 1);
    write(root, 'src/0.js', readFileSync(join(root, 'src/0.js'), 'utf8').replace('total0 >', 'total0 <'));
    const ours = witness(root, ['report']);
    strictEqual(ours.json().repositories[0].why, '1 fix lost');
    const name = `report, ${fixes} fixes in ${snapshots} snapshots`;
    yield { name, ours, unit: 'history audit', against: witness(root, ['history', 'audit']) };
  }
}
