import { expect, test } from 'vitest';
import { submitVerdict } from '../../src/index.js';
import { project, SPEC, SPEC_FILE } from '../support/flows.js';
import { shell } from '../support/scripts.js';

const PRESET = {
  phases: [
    { name: 'review', role: 'review', check: 'review', mender: 'dev' },
    { name: 'mend', kind: 'implement', role: 'dev' },
    { name: 'done' },
  ],
  routes: [
    { status: 'PASS', to: 'done' },
    { status: 'FAIL', to: 'mend' },
  ],
};
const REPORT = 'coverage/lcov.info';
const branching = (name, count) => [
  `function ${name}(a) {`,
  ...Array.from({ length: count }, (_, index) => `  if (a === ${index}) return 1;`),
  '}',
];
const lcov = (path, ...counts) => [
  `SF:${path}`,
  ...counts.map((count, at) => `DA:${at + 1},${count}`),
  'end_of_record',
];

/** The test command copies `.git/lcov` to the report, where there is one. */
function review(files, { crap, named = true } = {}) {
  const repo = project(
    {
      commands: [{ name: 'test', argv: shell(`mkdir -p coverage; cp .git/lcov ${REPORT}; true`) }],
      workflow: { presets: { own: PRESET }, coverage: named ? REPORT : undefined },
    },
    {
      [SPEC_FILE]: SPEC,
      '.gitignore': ['coverage/'],
      'src/old.js': [...branching('legacy', 9), ...branching('untouched', 4)],
    },
  );
  repo.ok('flow', 'start', 'total', '--preset', 'own', '--spec', SPEC_FILE);
  repo.write({ 'src/total.js': branching('total', 4), ...files });
  const verdict = JSON.stringify({
    agent: 'review',
    status: 'PASS',
    diagnostic: { details: { crap, confirmations: ['AC-1', 'AC-2'] } },
  });
  return submitVerdict({ ...repo.options, verdict });
}

test('the measured figure counts, whatever is reported, and the mender is told the function', async () => {
  const { status, next } = await review({ '.git/lcov': lcov('src/total.js', 1, 1, 1, 0, 0) }, { crap: 1 });
  // 5² × 0.5³ + 5
  const functions = [{ file: 'src/total.js', line: 1, name: 'total', complexity: 5, coverage: 0.5, crap: 8.13 }];
  expect([status, next.agent]).toEqual(['FAIL', 'dev']);
  expect(next.context.diagnostic_from_prior_agent.details).toEqual({
    crap: 8.13,
    functions,
    confirmations: ['AC-1', 'AC-2'],
  });
});

test('sections are joined, and old functions do not count while they do not grow', async () => {
  const { status, why } = await review(
    {
      '.git/lcov': [...lcov('src/total.js', 1, 1, 1, 0, 0), ...lcov('./src/total.js', 1, 0, 0, 1, 0)],
      'src/old.js': [...branching('untouched', 4), ...branching('legacy', 8)],
    },
    { crap: 99 },
  );
  expect([status, why]).toEqual(['PASS', expect.stringContaining('(5.4: complexity 5, 75% covered)')]);
});

test.each([
  ['a file that the report leaves out', { '.git/lcov': lcov('src/cart.js', 1) }, true, 'FAIL', '0% covered'],
  [
    'a function that was never called',
    { '.git/lcov': ['SF:src/total.js', 'FN:1,6,total', 'FNDA:0,total', 'DA:1,1'] },
    true,
    'FAIL',
    '(30:',
  ],
  [
    'a report that was only left there',
    { [REPORT]: lcov('src/total.js', 1, 1, 1, 1, 1) },
    true,
    'ERROR',
    'not written',
  ],
  ["another project's report", { '.git/lcov': lcov('/elsewhere/a.js', 1) }, true, 'ERROR', 'covers no file'],
  ['the usual report', { [REPORT]: '', '.git/lcov': lcov('src/total.js', 1, 0) }, false, 'FAIL', '(30:'],
  ['no report', {}, false, 'PASS', 'not measured in src/total.js'],
  ['no report, and great complexity', { 'src/total.js': branching('total', 8) }, false, 'FAIL', 'complexity 9'],
])('%s', async (_, files, named, status, why) => {
  expect(await review(files, { named })).toMatchObject({ status, why: expect.stringContaining(why) });
});
