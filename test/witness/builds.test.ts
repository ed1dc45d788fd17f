import { describe, expect, test } from 'vitest';
import { fixed, outcomes } from '../support/proofs.js';
import { CONFIG } from '../support/sandbox.js';
import { shell } from '../support/scripts.js';

const BUILD = 'mkdir -p dist && cp one.js dist/';
const START = { '.gitignore': ['dist'], 'one.js': ['exports.one = () => 0;'] };
const FIXED = ['exports.one = () => 1;'];
const change = (from) => ({
  'one.js': FIXED,
  'one.test.js': [`require('node:test')('is one', () => require('assert').equal(require('${from}').one(), 1));`],
});

describe('each side is built for itself', () => {
  test.each([
    ["the project's script", { 'package.json': { scripts: { build: BUILD } } }],
    ['the config', { [CONFIG]: { prove: { build: shell(BUILD) } } }],
    ['a command named build', { [CONFIG]: { commands: [{ name: 'build', argv: shell(BUILD) }] } }],
  ])("by %s, and the user's output is neither used nor touched", (_, files) => {
    const repo = fixed({ ...START, ...files }, change('./dist/one.js')).write({ 'dist/one.js': FIXED });
    expect(outcomes(repo.json(0, 'prove', 'HEAD'))).toEqual({ 'is one': 'failed passed' });
    expect(repo.read('dist/one.js')).toBe(`${FIXED}\n`);
  });

  test('and a build that fails without the fix is no proof', () => {
    const files = { 'package.json': { scripts: { build: `grep -q 1 one.js && ${BUILD}` } } };
    const proof = fixed({ ...START, ...files }, change('./dist/one.js')).json(2, 'prove', 'HEAD');
    expect(outcomes(proof)).toEqual({ 'is one': 'not-run passed' });
  });

  test('and a build that fails is named, where a package has no entry for want of it', () => {
    const files = { 'package.json': { scripts: { build: 'echo error: no compiler && exit 1' } } };
    const test = ['throw new Error(\'Failed to resolve entry for package "one"\');'];
    const repo = fixed(
      { ...START, ...files },
      { 'one.js': FIXED, 'one.test.js': [...test, ...change('one')['one.test.js']] },
    );
    expect(repo.json(2, 'prove', 'HEAD').why).toContain('the build exited with 1');
  });

  test('but not for tests that pass without a build', () => {
    const repo = fixed({ ...START, 'package.json': { scripts: { build: 'exit 1' } } }, change('./one.js'));
    expect(repo.json(0, 'prove', 'HEAD').verdict).toBe('proven');
  });
});

test('a comment with a new expected file is no fix', () => {
  const test =
    "require('node:test')('t', () => require('assert').equal(require('./one.js').one(), require('./a.json')));";
  const repo = fixed(
    { 'one.js': FIXED, 'a.json': '2' },
    { 'one.js': [...FIXED, '// One.'], 'a.json': '1', 'one.test.js': [test] },
  );
  expect(outcomes(repo.json(1, 'prove', 'HEAD'))).toEqual({ t: 'passed passed' });
});
