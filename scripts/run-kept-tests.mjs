// The runner that witness.config.json names for our own proofs: node scripts/run-kept-tests.mjs <test file> <report>
//
// Our tests drive the built command line, so each side of a proof is built first. That is without the type check, since
// code with a fix taken out need not pass one. Our test files are long, so where the fix list keeps tests of the file,
// only those run.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const [file, report] = process.argv.slice(2);
execFileSync(process.execPath, ['scripts/build.mjs', '--bundles-only'], { stdio: 'inherit' });

const { fixes } = JSON.parse(readFileSync('witness-fixes.json', 'utf8'));
const kept = fixes.flatMap(({ tests = [] }) => tests).filter((test) => test.file === file);
const pattern = kept
  .map(({ name }) =>
    name
      .split(' > ')
      .at(-1)
      .replace(/[^\w ]/g, '.'),
  )
  .join('|');
const flags = [
  '--project=main',
  '--project=programs',
  '--reporter=junit',
  `--outputFile=${report}`,
  ...(pattern ? ['-t', pattern] : []),
];
process.exitCode =
  spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', file, ...flags], { stdio: 'inherit' }).status ??
  1;
