// A cart with one tested function, and a task that has been started on it.
import { CONFIG, Sandbox } from './sandbox.js';

export const PASSES = { name: 'test', argv: ['true'] };
export const FAILS = { name: 'test', argv: ['false'] };
export const LAX = { runner: { requireProof: false } };
const HEAD = ["const assert = require('node:assert');", "const { test } = require('node:test');"];
export const suite = (module, ...tests) => [...HEAD, `const it = require('../src/${module}.js');`, ...tests];
export const COUNTS = "test('counts', () => assert.equal(it.count([1]), 1));";
export const SUMS = "test('sums', () => assert.equal(it.total([2, 3]), 5));";
export const COUNT = 'exports.count = (items) => items.length;';
export const TOTAL = 'exports.total = (items) => items[0] + items[1];';

export function started(task, files = {}, config = {}) {
  const repo = Sandbox.repository({
    'tasks.md': [task].flat(),
    'src/cart.js': [COUNT],
    'test/cart.test.js': suite('cart', COUNTS),
    [CONFIG]: { commands: [PASSES], ...config },
    ...files,
  });
  repo.ok('task', 'start', 'tasks.md', '1');
  return repo;
}

/** Each condition as `outcome: why`. */
export function finish(repo, exit, files = {}) {
  const { conditions } = repo.write(files).json(exit, 'task', 'finish');
  return Object.fromEntries(conditions.map(({ name, outcome, why }) => [name, `${outcome}: ${why}`]));
}
