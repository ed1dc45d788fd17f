import { strictEqual } from 'node:assert';
import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { job, nodeStart, witness } from './measure.mjs';
import { HISTORY, lengthenHistory, signedProject, write } from './projects.mjs';

const BARE = fileURLToPath(new URL('bare-verify.cjs', import.meta.url));
const CHANGES = { changed: 'export const more = 1;\n', 'changed, and with JSX': 'export const more = <b>1</b>;\n' };

/** With `change`, every file gets that at its end. */
function verifying(root, fixes, change) {
  for (const name of change ? readdirSync(join(root, 'src')) : []) appendFileSync(join(root, 'src', name), change);
  const ours = witness(root, ['verify']);
  strictEqual(ours.json().summary[change ? 'drift' : 'pass'], fixes);
  return ours;
}

export function* verify(scratch, scale, { toolkit }) {
  for (const [fixes, files] of [
    [117 * scale, 60 * scale],
    [10_000 * scale, 1000 * scale],
  ]) {
    const root = signedProject(scratch, fixes, files);
    const [name, ours] = [`verify, ${fixes} fixes in ${files} files`, verifying(root, fixes)];
    const isSmall = fixes === 117 * scale;
    yield { name, ours, unit: 'node -e 0', against: nodeStart, most: isSmall ? 3 : undefined };
    if (!isSmall) yield { name, ours, unit: 'a bare script', against: job(root, [process.execPath, BARE]), most: 1.25 };
    if (!toolkit) continue;
    const against = job(root, [process.execPath, resolve(toolkit, 'verify.mjs'), '--manifest', 'verification.md.json']);
    yield { name, ours, unit: "ruflo's toolkit", against, most: 1 };
  }
  for (const [how, change] of Object.entries(CHANGES)) {
    const ours = verifying(
      signedProject(scratch, 117 * scale, 60 * scale, { path: 'src/**/*.ts' }),
      117 * scale,
      change,
    );
    yield {
      name: `verify, ${117 * scale} fixes, every file ${how}`,
      ours,
      unit: 'node -e 0',
      against: nodeStart,
      most: 8,
    };
  }
}

/** The file grows with its fixes. */
export function* crowded(scratch, scale) {
  for (const [how, change] of [['as signed'], ...Object.entries(CHANGES)]) {
    const [against, ours] = [1000 * scale, 8000 * scale].map((fixes) =>
      verifying(signedProject(scratch, fixes, 1, { bytes: 200 * fixes }), fixes, change),
    );
    yield {
      name: `verify, ${8000 * scale} fixes in one file, ${how}`,
      ours,
      unit: 'an eighth of them',
      against,
      most: 8,
    };
  }
}

export function* regressions(scratch, scale) {
  for (const [lines, version] of [
    [10_000, 1],
    [10_000, 2],
    [45_000, 1],
    [45_000, 2],
  ]) {
    const root = signedProject(scratch, 117, 60);
    lengthenHistory(root, lines * scale, version, 5);
    const ours = witness(root, ['history', 'regressions', '--recorded'], { status: 1 });
    strictEqual(ours.json()[0].regressedAtIssuedAt, new Date((lines * scale - 5) * 60_000).toISOString());
    const name = `regressions, ${lines * scale} version ${version} lines`;
    const limits = { unit: 'node -e 0', against: nodeStart, most: 4, mostMegabytes: 100 };
    yield { name: `${name}, --recorded`, ours, ...limits };

    const text = readFileSync(join(root, 'src/0.js'), 'utf8');
    write(root, 'src/0.js', text.replace('total0 >', 'total0 <'));
    if (version === 2)
      yield {
        name: `${name}, today's tree`,
        ours: witness(root, ['history', 'regressions'], { status: 1 }),
        ...limits,
      };
    truncateSync(join(root, HISTORY));
  }
}

export function* ledger(scratch, scale) {
  const [long, empty] = [0, 1].map(() => signedProject(scratch, 117, 60));
  const entries = 10_000 * scale;
  lengthenHistory(long, entries, 2);
  const audit = witness(long, ['history', 'audit']);
  strictEqual(audit.json().entries, entries);
  yield {
    name: `audit, ${entries} entries`,
    ours: audit,
    unit: 'node -e 0',
    against: nodeStart,
    most: 150,
    mostMegabytes: 150,
  };

  const regen = (root, size) => witness(root, ['regen'], { before: () => truncateSync(join(root, HISTORY), size) });
  const ours = regen(long, statSync(join(long, HISTORY)).size);
  yield { name: `regen, ${entries} entries`, ours, unit: 'regen, empty history', against: regen(empty, 0), most: 4 };
}
