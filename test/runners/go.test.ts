import { describe, expect, test } from 'vitest';
import { fixed, lacks, outcomes } from '../support/proofs.js';

const module = (name, ...more) => [`module example.com/${name}`, 'go 1.20', ...more];
const BROKEN = ['package cart', 'func First(items []int) int { return items[0] }', 'func One() int { return 0 }'];
const FIXED = [
  'package cart',
  'func First(items []int) int { return append(items, 0)[0] }',
  'func One() int { return 1 }',
  'const Most = 9',
];
const tests = (...lines) => ['package cart', 'import "testing"', ...lines];

describe.skipIf(lacks('go', 'version'))('go test', () => {
  const start = { 'go.mod': module('cart'), 'cart.go': BROKEN };

  test('a failed subtest and a panic prove the fix', () => {
    const test = tests(
      'func TestOne(t *testing.T) {',
      '\tt.Run("idle", func(t *testing.T) {})',
      '\tt.Run("is one", func(t *testing.T) { if One() != 1 { t.Fatal("not one") } })',
      '}',
      'func TestSkipped(t *testing.T) { t.Skip() }',
      'func TestEmpty(t *testing.T) { First(nil) }',
    );
    expect(outcomes(fixed(start, { 'cart.go': FIXED, 'cart_test.go': test }).json(0, 'prove', 'HEAD'))).toEqual({
      'TestOne > idle': 'passed passed',
      'TestOne > is_one': 'failed passed',
      TestSkipped: 'skipped skipped',
      TestEmpty: 'failed passed',
    });
  });

  test('a file with a build tag is run with it', () => {
    const test = [
      '//go:build unit && !slow',
      '',
      ...tests('func TestOne(t *testing.T) { if One() != 1 { t.Fail() } }'),
    ];
    const proof = fixed(start, { 'cart.go': FIXED, 'cart_test.go': test }).json(0, 'prove', 'HEAD');
    expect(outcomes(proof)).toEqual({ TestOne: 'failed passed' });
  });

  test("a suite's method is run through the test that starts the suite", () => {
    const suite = tests(
      'type S struct{ t *testing.T }',
      'func TestSuite(t *testing.T) { t.Run("TestOne", func(t *testing.T) { (&S{t}).TestOne() }) }',
    );
    const method = (body) => ({ 'one_test.go': ['package cart', `func (s *S) TestOne() { ${body} }`] });
    const repo = fixed(
      { ...start, 'suite_test.go': suite, ...method('') },
      { 'cart.go': FIXED, ...method('if One() != 1 { s.t.Fail() }') },
    );
    expect(outcomes(repo.json(0, 'prove', 'HEAD'))).toEqual({ 'TestSuite > TestOne': 'failed passed' });
  });

  test('a test that does not compile proves nothing', () => {
    const test = tests('func TestMost(t *testing.T) { if Most != 9 { t.Fail() } }');
    const proof = fixed(start, { 'cart.go': FIXED, 'cart_test.go': test }).json(2, 'prove', 'HEAD');
    expect(proof.why).toContain('undefined: Most');
  });

  test.each([
    [
      'a replace directive',
      (repo) => ({
        'app/go.mod': module(
          'app',
          'require example.com/cart v0.0.0',
          `replace example.com/cart => ${repo.path('cart')}`,
        ),
      }),
    ],
    [
      'an ignored go.work',
      (repo) => ({
        '.gitignore': 'go.work\n',
        'go.work': ['go 1.20', 'use (', '\t./app', `\t${repo.path('cart')}`, ')'],
      }),
    ],
  ])("%s with the user's path leads into the copy", (_, files) => {
    const repo = fixed({ 'cart/go.mod': module('cart'), 'cart/cart.go': BROKEN, 'app/go.mod': module('app') }, {});
    repo.commit('Join them', files(repo));
    const test = [
      'package app',
      'import ("testing"; "example.com/cart")',
      'func TestOne(t *testing.T) { if cart.One() != 1 { t.Fail() } }',
    ];
    repo.write({ 'cart/cart.go': FIXED, 'app/app_test.go': test });
    expect(outcomes(repo.json(0, 'prove'))).toEqual({ TestOne: 'failed passed' });
  });
});
