import { strictEqual } from 'node:assert';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { witness } from './measure.mjs';
import { lengthenHistory, signedProject, write } from './projects.mjs';

const FILES = 60;

/** As in a project that is worked on, each snapshot finds another file changed, and so new hashes for its fixes. */
function changeOneFile(fixes, snapshot) {
  const sha256 = hash('sha256', String(snapshot), 'hex');
  for (let fix = snapshot % FILES; `BUG-${fix}` in fixes; fix += FILES) fixes[`BUG-${fix}`].sha256 = sha256;
}

/** The report audits the history, so the audit is the least that it can cost. */
export function* report(scratch, scale) {
  for (const [fixes, snapshots] of [
    [117, 1000 * scale],
    [1000, 1000 * scale],
  ]) {
    const root = signedProject(scratch, fixes, FILES);
    lengthenHistory(root, snapshots, 2, 1, changeOneFile);
    write(root, 'src/0.js', readFileSync(join(root, 'src/0.js'), 'utf8').replace('total0 >', 'total0 <'));
    const ours = witness(root, ['report']);
    strictEqual(ours.json().repositories[0].why, '1 fix lost');
    const name = `report, ${fixes} fixes in ${snapshots} snapshots`;
    yield { name, ours, unit: 'history audit', against: witness(root, ['history', 'audit']) };
  }
}
