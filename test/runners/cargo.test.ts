import { describe, expect, test } from 'vitest';
import { fixed, lacks, outcomes } from '../support/proofs.js';
import { CONFIG } from '../support/sandbox.js';
import { finish, started } from '../support/work.js';

const CRATE = {
  'Cargo.toml': ['[package]', 'name = "cart"', 'version = "0.1.0"', 'edition = "2021"'],
  '.gitignore': ['target', 'Cargo.lock'],
};
const [BROKEN, FIXED] = ['pub fn cap(n: u8) -> u8 { n }', 'pub fn cap(n: u8) -> u8 { n.min(9) }'];
const module = (...tests) => ['#[cfg(test)]', 'mod tests {', '    use super::*;', ...tests.flat(), '}'];
const one = (name, body) => ['    #[test]', `    fn ${name}() {`, `        ${body}`, '    }'];
const OLD = one('keeps', 'assert_eq!(cap(1), 1);');

describe.skipIf(lacks('cargo', '--version'))('cargo test', () => {
  const start = { ...CRATE, 'src/lib.rs': [BROKEN, ...module(OLD)] };

  test('tests in the source file stay while its code is taken out', () => {
    const tests = module(OLD, one('caps', 'assert_eq!(cap(10), 9);'), one('idles', 'assert_eq!(cap(2), 2);'));
    expect(outcomes(fixed(start, { 'src/lib.rs': [FIXED, ...tests] }).json(0, 'prove', 'HEAD'))).toEqual({
      'tests > caps': 'failed passed',
      'tests > idles': 'passed passed',
    });
  });

  test('a file in tests/ proves the fix, unless it needs a new name to compile', () => {
    const proof = (body, status) =>
      fixed(start, {
        'src/lib.rs': [FIXED, 'pub const MOST: u8 = 9;', ...module(OLD)],
        'tests/cap.rs': ['#[test]', `fn caps() { assert_eq!(cart::cap(10), ${body}); }`],
      }).json(status, 'prove', 'HEAD');
    expect(outcomes(proof('9', 0))).toEqual({ caps: 'failed passed' });
    expect(proof('cart::MOST', 2).why).toContain('E0425');
  });

  test("a task's new function is emptied", () => {
    const commands = [{ name: 'test', argv: ['cargo', 'test', '--offline'] }];
    const files = { ...start, 'src/cart.js': null, 'test/cart.test.js': null, [CONFIG]: { commands } };
    const repo = started('- [ ] 1. Add the half', files);
    const work = (body) => ({
      'src/lib.rs': [BROKEN, 'pub fn half(n: u8) -> u8 { n / 2 }', ...module(OLD, one('halves', body))],
    });
    expect(finish(repo, 1, work('half(4);'))['work-proven']).toContain('still passes when the new code is emptied');
    expect(finish(repo, 0, work('assert_eq!(half(4), 2);'))['work-proven']).toMatch(/^passed: .*halves fails when/);
  });
});
