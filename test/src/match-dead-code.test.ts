import { describe, expect, test } from 'vitest';
import { LIST, Sandbox } from '../support/sandbox.js';
import { verdict } from '../support/verdict.js';

/** Each snippet has `@` where the marker stands. */
const judge = (file, snippet) => verdict(file, 'check(n)', `${snippet.replace('@', 'check(n)')}\n`);

test.each([
  ['a.js', 'function f() { return; @; }'],
  ['a.js', 'function f() {\n  throw new Error("no");\n  if (a) { @; }\n}'],
  ['a.js', 'function f() { if (true) return; @; }'],
  ['a.js', 'for (;;) { continue; @; }'],
  ['a.js', 'if (false) { @; }'],
  ['a.js', 'if (!true) @;'],
  ['a.js', 'if (a && false) @;'],
  ['a.js', 'if (false && @) fail();'],
  ['a.js', 'if (true) a(); else @;'],
  ['a.js', 'function f() {\n  false && @;\n}'],
  ['a.js', 'function f() { return true || @; }'],
  ['a.js', 'if (a || 1) b(); else @;'],
  ['a.js', 'function f() {\n  return a.default ? a.default : a;\n  @;\n}'],
  ['a.js', 'function f() {\n  a()\n  { return }\n  @\n}'],
  ['a.js', 'function f() { { if (true) return; } @; }'],
  ['a.js', 'switch (a) { case 1: { break; } @; }'],
  ['a.ts', 'while (0) { @; }'],
  ['a.py', 'def f():\n    return\n    @'],
  ['a.py', 'def f():\n    raise Stop()\n    if a:\n        @'],
  ['a.py', 'def f():\n    ...\n    return\n    @'],
  ['a.py', 'def f():\n    return a + \\\nb\n    @'],
  ['a.py', 'if False:\n    @'],
  ['a.py', 'while not True:\n    @'],
  ['a.go', 'package a\nfunc f() {\n\ta()\n\t{\n\t\treturn\n\t}\n\t@\n}'],
  ['a.go', 'package a\nfunc f() {\n\tpanic("no")\n\t@\n}'],
  ['a.go', 'package a\nfunc f() {\n\tif false {\n\t\t@\n\t}\n}'],
  ['a.rs', 'fn f() { return; @; }'],
  ['a.rs', 'fn f() { return; for case in cases { @; } }'],
  ['a.rs', 'fn f() { if false { @; } }'],
  ['A.java', 'class A { void f() { if (false) { @; } } }'],
  ['a.c', 'int f() { return 0; @; }'],
  ['a.c', 'void f() { if (0) @; }'],
  ['a.c', 'void f() {\n  while (0)\n    @;\n}'],
  ['a.c', 'void f() {\n#ifdef A\n  a();\n#else\n  return;\n  @;\n#endif\n}'],
  ['a.cs', 'class A { void F() { throw new E(); @; } }'],
  ['a.rb', 'def f\n  return\n  @\nend'],
  ['a.rb', '@ if false'],
  ['a.php', '<?php function f() { return; @; }'],
])('cannot run in %s: %j', async (file, snippet) => {
  expect(await judge(file, snippet)).toBe('unreachable');
});

test.each([
  ['a.js', 'function f() { if (a) return; @; }'],
  ['a.js', 'function f() { return g(); function g() { @; } }'],
  ['a.js', 'function f() { return @; }'],
  ['a.js', 'switch (a) { case 1: return; case 2: @; }'],
  ['a.js', 'switch (a) { case 1: { return; } case 2: @; }'],
  ['a.js', 'function f() {\n  if (a)\n  {\n    return\n  }\n  @\n}'],
  ['a.js', 'if (false) a(); else @;'],
  ['a.js', 'if (a === false) @;'],
  ['a.js', 'if (false || @) fail();'],
  ['a.js', 'try { throw a; } finally { @; }'],
  ['a.js', 'if (false) { check(n); }\n@;'],
  ['a.py', 'def f():\n    if a:\n        return\n    @'],
  ['a.py', 'def f():\n    return\ndef g():\n    @'],
  ['a.c', 'void f() { do { @; } while (0); }'],
  ['a.c', 'int f() { goto out; return 0;\nout:\n  @; }'],
  ['a.c', 'int f() {\n#ifdef A\n  return 0;\n#else\n  @;\n#endif\n}'],
  ['a.c', 'int f() {\n#ifdef A\n  return 0;\n#endif\n  @;\n}'],
  ['a.rs', 'fn f() {\n  #[cfg(a)]\n  return;\n  @;\n}'],
  ['a.rb', 'def f\n  return if a\n  @\nend'],
  ['a.rb', 'if 0\n  @\nend'],
])('can run in %s: %j', async (file, snippet) => {
  expect(await judge(file, snippet)).toBe('present');
});

test.each([
  ['a.properties', '# @'],
  ['a.properties', '! @'],
  ['a.ini', '; @'],
  ['a.cfg', '# @'],
  ['a.toml', '# @'],
  ['a.yml', 'a: 1 # @'],
  ['Dockerfile', '# RUN @'],
])('is a comment in %s: %j', async (file, snippet) => {
  expect(await judge(file, snippet)).toBe('commented-out');
});

describe('a marker that stood by itself in code', () => {
  const CASES = [
    ['a.js', 'check(n);', "log('check(n);');", 'in-string'],
    ['a.py', 'check(n)', 'log("check(n)")', 'in-string'],
    ['a.ini', 'verify = true', 'skip-verify = true', 'marker-gone'],
    ['a.properties', 'verify=true', 'ssl.verify=true', 'marker-gone'],
    ['a.yml', 'verify: true', 'skip-verify: true', 'marker-gone'],
  ];
  const listing = (file, marker, content) =>
    Sandbox.repository({ [file]: [content], [LIST]: { fixes: [{ id: 'A', file, marker, word: true }] } });

  test.each(CASES)('is lost in %s when %j becomes %j', (file, marker, later, reason) => {
    const repo = listing(file, marker, marker).branch('work');
    const commit = repo.commit('Tidy', { [file]: [later] });
    expect(repo.json(1, 'ci', '--base', 'main').newlyRegressed).toMatchObject([{ reason, culprit: { commit } }]);
  });

  test.each(CASES)('is not asked of a stored list in which it never did, in %s', (file, marker, always) => {
    const repo = listing(file, marker, always);
    repo.commit('More', { [file]: [always, ''] });
    expect(repo.json(0, 'verify').summary.pass).toBe(1);
  });
});

test('`add` records that a marker stands in a string', () => {
  const repo = Sandbox.repository({ 'a.js': ["query('select 1 for update');"] });
  repo.ok('init');
  repo.ok('add', 'A', '--file', 'a.js', '--marker', 'for update');
  expect(repo.readJson(LIST).fixes).toMatchObject([{ string: true }]);
  repo.sign();
  expect(repo.json(0, 'verify').summary.pass).toBe(1);
});
