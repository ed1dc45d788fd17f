import { expect, test } from 'vitest';
import { isConstant } from '../../src/source/assertions.js';
import { emptied } from '../../src/source/emptied.js';
import { newFunctions } from '../../src/source/stubs.js';
import { sourceText } from '../../src/source/text.js';

test.each([
  [
    'a.ts',
    'class A { old() { return 1; } }',
    'class A { old() { return 2; } b(): number { return 3; } }',
    'class A { old() { return 1; } b(): number {} }',
  ],
  ['a.js', 'on(() => a());', 'on(() => a()); on(() => b());', 'on(() => a()); on(() => {});'],
  [
    'a.py',
    '',
    'class A:\n    @x\n    def b(self):\n        c()\n        return 1\nd = 1\n',
    'class A:\n    @x\n    def b(self):\n        pass\nd = 1\n',
  ],
  [
    'a.go',
    '',
    'package a\nfunc A() (int, error) { return b() }\nfunc B() (n int) { return 1 }\n',
    'package a\nfunc A() (int, error) { return *new(int), *new(error); return b() }\nfunc B() (n int) { return ; return 1 }\n',
  ],
  ['a.js', 'const a = () => 1;', 'const a = () => 1, b = 2;', undefined],
  [
    'A.java',
    'class A { int b() { return 1; } }',
    'class A { int b() { return 1; } String b(int c) { return d(c); } }',
    'class A { int b() { return 1; } String b(int c) { if (true) return null; return d(c); } }',
  ],
  [
    'a.rs',
    '',
    'fn a() -> u8 { 1 }\nfn b() -> B { B }\n#[cfg(test)]\nmod t { fn c() { a(); } }',
    'fn a() -> u8 { if true { return Default::default(); } 1 }\nfn b() -> B { if true { panic!(); } B }\n#[cfg(test)]\nmod t { fn c() { a(); } }',
  ],
  ['a.c', '', 'int a() { return 1; }', undefined],
])('new bodies in %s are emptied, and changed ones put back', async (path, before, after, wanted) => {
  const text = (code) => sourceText(path, Buffer.from(code));
  expect(await emptied(text(before), text(after), 'bodies')).toBe(wanted);
});

test.each([
  ['a.js', 'exports.a = (n) => 2;', 'constant'],
  ['a.ts', 'function a(n: number) { const total = { sum: 5 }; return total; }', 'constant'],
  ['a.js', 'function a(n) { throw new Error("Not implemented"); }', 'unwritten'],
  ['a.py', 'def a(n):\n    """Adds."""\n    return [1, 2]\n', 'constant'],
  ['a.py', 'def a(n):\n    raise NotImplementedError\n', 'unwritten'],
  ['a.go', 'package p\nfunc a(n int) (int, error) { return 5, nil }', 'constant'],
  ['A.java', 'class A { int a(int n) { return 5; } }', 'constant'],
  ['a.rs', 'fn a(n: u8) -> u8 { todo!() }', 'unwritten'],
  ['a.rs', 'fn a(n: u8) -> u8 { 5 }', 'constant'],
  ['a.js', 'exports.a = (n) => ({ n });', undefined],
  ['a.js', 'exports.a = (n) => `of ${n}`;', undefined],
  ['a.js', 'class A { a(n) { return this.size; } }', undefined],
  ['a.js', 'function a(n) { throw new RangeError("closed"); }', undefined],
  ['a.py', 'def a(n):\n    return RATE\n', undefined],
  ['a.rs', 'fn a(n: u8) -> String { format!("{n}") }', undefined],
])('in %s, `%s` is the stub %s', async (path, code, stub) => {
  expect(await newFunctions(undefined, sourceText(path, Buffer.from(code)))).toEqual([
    { name: 'a', hasParameters: true, stub },
  ]);
});

test.each([
  ["test('a', () => { assert(false); });", true],
  ["test('a', () => require('node:assert').equal(1, 2));", true],
  ["it('a', () => {\n  total([]);\n  expect(true).toBe(false);\n});", true],
  ["test('a', function () { throw new Error('TODO'); });", true],
  ["test('a', () => {});", true],
  ['def test_a(self):\n    cart = Cart()\n    self.fail("later")', true],
  ['def test_a():\n    assert False', true],
  ['func TestA(t *testing.T) {\n\tt.Fatal("later")\n}', true],
  ['fn a() {\n    assert!(false);\n}', true],
  ["test('a', () => assert.equal(toCents(1), 100));", false],
  ["test('a', () => assert.equal(require('./a.js'), 1));", false],
  ["test('a', () => {\n  assert(true);\n  assert.equal(\n    total([]),\n    0,\n  );\n});", false],
  ["test('a', () => { try { pay(); assert.fail('no error'); } catch (error) { assert(error.code); } });", false],
  ['def test_a(self):\n    self.assertEqual(self.cart.total(), 3)', false],
  ['func TestA(t *testing.T) {\n\tif A() != 1 {\n\t\tt.Fatal("no")\n\t}\n}', false],
])('`%s` ends the same whatever the code does: %s', (code, wanted) => expect(isConstant(code)).toBe(wanted));
