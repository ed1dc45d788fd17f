import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EVERY_FAILURE, everyFailure, fixed, lacks, outcomes } from '../support/proofs.js';
import { CLI, CONFIG, PROJECT } from '../support/sandbox.js';

const ONE = { 'one.js': 'exports.one = () => 0;\n' };
const FIX = { 'one.js': 'exports.one = () => 1;\n' };

describe.each([
  ['vitest', "import { afterAll, beforeEach, describe, it } from 'vitest';"],
  ['jest', ''],
  ['mocha', ''],
])('%s', (runner, head) => {
  const tried = test.skipIf(runner !== 'vitest' && lacks(runner, '--version'));
  const project = { 'package.json': { scripts: { test: runner } }, [CONFIG]: { prove: { linkPackages: true } } };
  const prove = (repo, status) => {
    symlinkSync(join(PROJECT, 'node_modules'), repo.path('node_modules'));
    return repo.json(status, 'prove', 'HEAD');
  };

  tried('tells a failure of the code from one to reach it', () => {
    const proof = prove(everyFailure(head, project), 0);
    expect(outcomes(proof)).toEqual(EVERY_FAILURE);
  });

  tried('a file that does not load proves nothing', () => {
    const test = [head, "require('../two.js');", "it('loads', () => {});"];
    const proof = prove(fixed(project, { 'two.js': '', 'test/two.test.js': test }), 2);
    expect(outcomes(proof)).toEqual({ loads: 'not-run passed' });
    expect(proof.why).toContain("Cannot find module '../two.js'");
  });

  tried('a test whose last hook fails has not passed', () => {
    const test = [
      head,
      `${runner === 'mocha' ? 'after' : 'afterAll'}(() => { throw new Error('left open'); });`,
      "it('is one', () => require('node:assert').equal(require('../one.js').one(), 1));",
    ];
    expect(prove(fixed({ ...project, ...ONE }, { ...FIX, 'test/one.test.js': test }), 2).verdict).toBe('inconclusive');
  });

  if (runner === 'vitest')
    test.each([
      ['only tests call proves the fix', '() => {}', 0],
      ['a hook calls too does not', '() => checked()', 2],
    ])('a failure in an async helper that %s', (_, hook, status) => {
      const test = [
        head,
        'async function checked() {',
        '  await new Promise(setImmediate);',
        "  require('node:assert').equal(require('../one.js').one(), 1);",
        '}',
        `beforeEach(${hook});`,
        "it.each(['one'])('is %s', checked);",
      ];
      const proof = prove(fixed({ ...project, ...ONE }, { ...FIX, 'test/one.test.js': test }), status);
      expect(outcomes(proof)).toEqual({ 'is one': status === 0 ? 'failed passed' : 'not-run passed' });
    });

  if (runner === 'mocha')
    tried("the project's reporter and its options do not take our report", () => {
      const settings = { '.mocharc.json': { reporter: 'xunit', 'reporter-option': ['output=report.xml'] } };
      const test = "it('is one', () => require('node:assert').equal(require('../one.js').one(), 1));";
      const proof = prove(fixed({ ...project, ...ONE, ...settings }, { ...FIX, 'test/one.test.js': test }), 0);
      expect(outcomes(proof)).toEqual({ 'is one': 'failed passed' });
    });

  if (runner !== 'mocha')
    tried('a snapshot that nobody has recorded proves nothing', () => {
      const test = [
        head.replace('afterAll', 'expect'),
        "it('is one', () => {",
        "  expect(require('../one.js').one()).toMatchSnapshot();",
        '});',
      ];
      const proof = prove(fixed({ ...project, ...ONE }, { ...FIX, 'test/one.test.js': test }), 1);
      expect(outcomes(proof)).toEqual({ 'is one': 'failed failed' });
    });
});

test.skipIf(!process.env.NEW_NODE)('a Node that takes its arguments for globs runs a file under [id]', () => {
  const test = "require('node:test')('is one', () => require('node:assert').equal(require('../../one.js').one(), 1));";
  const repo = fixed(ONE, { ...FIX, 'app/[id]/one.test.js': test });
  const { stdout } = repo.run(process.env.NEW_NODE, [CLI, 'prove', 'HEAD', '--json']);
  expect(outcomes(JSON.parse(stdout))).toEqual({ 'is one': 'failed passed' });
});
