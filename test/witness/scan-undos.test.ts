import { describe, expect, test } from 'vitest';
import { scan } from '../../src/index.js';
import { BROKEN, FIXED, Sandbox } from '../support/sandbox.js';

const FILE = 'src/cart.js';
const lostIn = async (repo) => (await scan({ ...repo.options, all: true })).lost;
const failingIn = async (repo) => (await lostIn(repo)).filter(({ fails }) => fails);
const steps = (name) => Array.from({ length: 6 }, (_, index) => `${name}(${index});`);
/** A file with the given lines in two places that are far enough apart to merge cleanly. */
const source = (first, second = []) => [...steps('open'), ...first, ...steps('work'), ...second, ...steps('close')];
const [OLD, NEW] = ['const limit = 10;', 'const limit = Math.min(size, 100);'];
const GUARD = 'if (!user) throw new Error("signed out");';

function history(broken, fixed, later, others = {}) {
  const repo = Sandbox.repository({ [FILE]: broken });
  repo.commit('Fix the cart', { [FILE]: fixed });
  repo.commit('Work on', { [FILE]: later, ...others });
  return repo;
}

describe('what is an undo', () => {
  const crlf = (lines) => lines.map((line) => `${line}\r`);
  test.each([
    ['the old line is back', source([OLD]), source([NEW]), source([OLD], ['more();'])],
    ['an added line is gone', source([]), source([GUARD]), source([], ['more();'])],
    ['an added line is commented out', source([]), source([GUARD]), source([`// ${GUARD}`])],
    ['an added line is put in a block comment', source([]), source([GUARD]), source(['/*', GUARD, '*/'])],
    ['an added line is gone and its twin stays', source([GUARD]), source([GUARD], [GUARD]), source([GUARD])],
    ['a deleted line is back', source(['retry();']), source([]), source(['retry();'])],
    ['a moved line is back', source([], [GUARD]), source([GUARD]), source([], [GUARD])],
    ['the old line is back in a new style', source(['say("a", b);']), source([NEW]), source(["\tsay('a',b)"])],
    ['the file has CRLF', crlf(source([OLD])), crlf(source([NEW])), crlf(source([OLD]))],
    ['the undoer turns to CRLF', source([OLD]), source([NEW]), crlf(source([OLD]))],
    ['the file is one line without an end', OLD, NEW, OLD],
  ])('%s', async (_, ...versions) => {
    expect(await lostIn(history(...versions))).toMatchObject([{ extent: 1, stillLost: true, announced: false }]);
  });

  test.each([
    ['a rewrite of a changed line', source([OLD]), source([NEW]), source(['const limit = clamp(size);'])],
    ['the old line in another place', source([OLD]), source([NEW]), source(['clamp();'], [OLD])],
    ['a move within the file', source([]), source([GUARD]), source([], [GUARD])],
    ['a move to another file', source([]), source([GUARD]), source([]), { 'src/auth.js': [GUARD] }],
    ['a block comment beside the fix', source([]), source([GUARD]), source([GUARD, '/*'], ['*/'])],
    ['wrapping a longer line', source([OLD]), source(['const limit = 10, at;']), source(['const limit = 10,', 'at;'])],
    ['a bare declaration', source(['let a;']), source(['let a, b;'], [GUARD]), source(['let a;'], [GUARD])],
    ['a Go import', source(['"fmt"']), source([], [GUARD]), source(['"fmt"'], [GUARD])],
    ['brackets beside the fix', source(['f(a);']), source(['f((a));'], [GUARD]), source(['f(a);'], [GUARD])],
    ['a fix that is spread over new lines', source([OLD]), source([NEW]), source([OLD, 'cap(Math.min(size, 100));'])],
    ['an import that is no longer needed', source([]), source(["import a from 'a';"], ['a();']), source([], ['a();'])],
    ['a line that goes in a rewrite', source([], [OLD]), source(['let a;'], [NEW]), source([], ['clamp();'])],
  ])('%s is not one', async (_, ...versions) => {
    expect(await lostIn(history(...versions))).toEqual([]);
  });

  test.each([
    ['deleting the file', source([OLD]), source([NEW]), null],
    ['a comment that goes', source([]), source(['// mind the limit']), source([])],
    ['wrapping', source(['f(a, b);']), source(['f(', 'a,', 'b,', ');']), source(['f(a, b);'])],
  ])('%s fails nothing', async (_, ...versions) => {
    expect(await lostIn(history(...versions))).toMatchObject([{ fails: false }]);
  });

  test('a guard that other code has replaced is a notice', async () => {
    const repo = history(source([]), source([GUARD]), source(['requireSession(session);']));
    expect(await scan(repo.options)).toMatchObject({ ok: true, lost: [{ rewritten: true, stillLost: true }] });
  });

  test('a guard that moves into a backup is lost', async () => {
    const repo = history(source([]), source([GUARD]), source([]), { 'src/cart.old.js': source([GUARD]) });
    expect(await failingIn(repo)).toMatchObject([{ files: [FILE] }]);
  });

  test.each([
    ['is split', { [FILE]: steps('close') }],
    ['is deleted', { [FILE]: null, 'src/rest.js': [...steps('close'), ...steps('stop'), ...steps('wait')] }],
  ])('old code comes back in another file when the fixed one %s', async (_, rest) => {
    const part = (line) => [...steps('open').slice(3), line, ...steps('work').slice(0, 3)];
    const repo = Sandbox.repository({ [FILE]: [...part(OLD), ...steps('close')] });
    repo.commit('Fix the cart', { [FILE]: [...part(NEW), ...steps('close')] });
    const commit = repo.commit('Split', { ...rest, 'src/limit.js': [...part(OLD), ...steps('a'), ...steps('b')] });
    expect(await scan(repo.options)).toMatchObject({
      ok: false,
      lost: [{ undoneBy: { commit }, files: ['src/limit.js'], stillLost: true }],
    });
  });

  test('a statement is moved out of the block that the fix moved it into', async () => {
    const [outside, inside] = [
      ['locked(() => {', '  read(file);', '});', 'write(file, text);'],
      ['locked(() => {', '  read(file);', '  write(file, text);', '});'],
    ];
    const repo = history(source(outside), source(inside), source(outside, ['more();']));
    expect(await scan(repo.options)).toMatchObject({ ok: false, lost: [{ extent: 1 }] });
  });

  test('deleted code comes back with a new name in it', async () => {
    const cached = (name) =>
      source(['const entry = cache.get(key);', `if (entry) return ${name}(entry, key, options);`]);
    const repo = history(cached('reuse'), source([]), cached('recycle'));
    expect(await scan(repo.options)).toMatchObject({ ok: false, lost: [{ stillLost: true }] });
  });

  test('an undo is found in a patch that is too large to read', async () => {
    const table = Array.from({ length: 6000 }, (_, index) => `// ${`row ${index} `.repeat(11)}`);
    const repo = history(source([OLD]), source([NEW]), [...source([OLD]), ...table]);
    expect(await scan(repo.options)).toMatchObject({ ok: false, lost: [{ extent: 1 }] });
  });

  test('the extent is the share of the lines that were undone', async () => {
    const repo = history(source([OLD]), source([NEW], [GUARD, 'audit(user);']), source([OLD], [GUARD, 'audit(user);']));
    expect(await lostIn(repo)).toMatchObject([{ extent: 0.5 }]);
  });

  test('a long fix with repeated lines is undone as a whole, and not by losing a few of them', async () => {
    const checks = Array.from({ length: 200 }, (_, index) => `check(${index % 70});`);
    expect(await lostIn(history(source([OLD]), source(checks), source([OLD])))).toMatchObject([{ extent: 1 }]);
    expect(await lostIn(history(source([OLD]), source(checks), source([OLD, ...checks.slice(20)])))).toEqual([]);
  });

  test("a change to a fix's test does not undo the fix", async () => {
    const repo = Sandbox.repository({ [FILE]: BROKEN, 'test/cart.js': source(['plan(1);']) });
    repo.commit('Fix empty orders', { [FILE]: FIXED, 'test/cart.js': source(['plan(2);']) });
    repo.commit('Split tests', { 'test/cart.js': source(['plan(1);']) });
    expect(await lostIn(repo)).toMatchObject([{ fails: false, signs: ['its source stays'] }]);
  });

  test('a file is followed through renames before, in and after the undo', async () => {
    const repo = history(source([OLD]), source([NEW]), null, { 'b.js': source([NEW]) });
    const commit = repo.commit('Move on', { 'b.js': null, 'c.js': source([OLD]) });
    repo.commit('Move again', { 'c.js': null, 'd.js': source([OLD]) });
    expect(await lostIn(repo)).toMatchObject([{ undoneBy: { commit }, files: ['c.js'], stillLost: true }]);
    repo.commit('Drop the cart', { 'd.js': null });
    expect(await lostIn(repo)).toMatchObject([{ stillLost: false }]);
  });

  test('a whole undo comes before one that rewrites the rest of the fix', async () => {
    const [old, fixed] = ['send(order, address);', 'send(order, checked(address), retries);'];
    const repo = Sandbox.repository({ 'a.js': source([OLD], [old]), 'b.js': source([OLD]) });
    repo.commit('Fix it', { 'b.js': source([NEW]) });
    repo.commit('Fix it', { 'a.js': source([NEW], [fixed]) });
    repo.commit('Simplify', { 'a.js': source([OLD], ['queue.push(job);']), 'b.js': source([OLD]) });
    expect((await lostIn(repo)).map(({ files }) => files[0])).toEqual(['b.js', 'a.js']);
  });

  test('code that is overwritten comes before a typo, and that before a deliberate removal', async () => {
    const repo = Sandbox.repository({ 'README.md': 'teh cart\n', 'a.js': source([]), 'b.js': source([OLD]) });
    repo.commit('Fix a typo', { 'README.md': 'the cart\n' });
    repo.commit('Fix signing out', { 'a.js': source([GUARD]) });
    repo.commit('Fix the limit', { 'b.js': source([NEW]) });
    repo.commit('Reword', { 'README.md': 'teh cart\n' });
    repo.commit('Remove the check for signing out', { 'a.js': source([]) });
    repo.commit('Sync helpers', { 'b.js': source([OLD]) });
    expect((await lostIn(repo)).map(({ files }) => files[0])).toEqual(['b.js', 'README.md', 'a.js']);
  });
});

describe('merges', () => {
  function diverged(subject = 'Fix the limit') {
    const repo = Sandbox.repository({ [FILE]: source([OLD]) });
    repo.branch('feature').commit('Add more', { [FILE]: source([OLD], ['more();']) });
    return { repo, fix: repo.checkout('main').commit(subject, { [FILE]: source([NEW]) }) };
  }
  const STALE = { [FILE]: source([OLD], ['more();']) };

  test('a clean merge of a branch that never had the fix loses nothing', async () => {
    const { repo } = diverged();
    repo.merge('feature');
    expect(await lostIn(repo)).toEqual([]);
  });

  test('a merge that takes the stale side is the undoer', async () => {
    const { repo, fix } = diverged();
    const merge = repo.merge('feature', undefined, STALE);
    expect(await lostIn(repo)).toMatchObject([{ fix: { commit: fix }, undoneBy: { commit: merge }, stillLost: true }]);
  });

  test('a merge into a branch is blamed, and not the merge that lands it', async () => {
    const { repo } = diverged();
    const commit = repo.checkout('feature').merge('main', undefined, STALE);
    repo.checkout('main').merge('feature');
    expect(await lostIn(repo)).toMatchObject([{ undoneBy: { commit }, stillLost: true }]);
  });

  test('a merge can undo a fix that both sides have', async () => {
    const repo = history(source([OLD]), source([NEW]), source([NEW]));
    repo.branch('feature').commit('Add more', { 'more.js': 'more();\n' });
    const commit = repo.checkout('main').merge('feature', undefined, { [FILE]: source([OLD]) });
    expect(await lostIn(repo)).toMatchObject([{ undoneBy: { commit }, extent: 1 }]);
  });

  test('a merge loses a fix in a file that the other side has renamed', async () => {
    const repo = Sandbox.repository({ [FILE]: source([OLD]) });
    repo.branch('feature').commit('Move', { [FILE]: null, 'b.js': source([OLD]) });
    repo.checkout('main').commit('Fix the limit', { [FILE]: source([NEW]) });
    const commit = repo.merge('feature', undefined, { 'b.js': source([OLD]) });
    expect(await lostIn(repo)).toMatchObject([{ undoneBy: { commit }, files: ['b.js'], stillLost: true }]);
  });

  test.each([
    ['the other side has rewritten too much of for Git to follow', true],
    ['it renames itself', false],
  ])('a merge deletes the fixed file, and keeps a stale one that %s', async (_, onBranch) => {
    const moved = { [FILE]: null, 'b.js': [...source([OLD]), ...['a', 'b', 'c', 'd', 'e', 'f'].flatMap(steps)] };
    const repo = Sandbox.repository({ [FILE]: source([OLD]) });
    repo.branch('feature').commit('Move', onBranch ? moved : { 'c.js': ['more();'] });
    repo.checkout('main').commit('Fix the limit', { [FILE]: source([NEW]) });
    const commit = repo.merge('feature', undefined, moved);
    expect(await scan(repo.options)).toMatchObject({ ok: false, lost: [{ undoneBy: { commit }, files: ['b.js'] }] });
  });

  test('a branch that makes and drops the same change on its own has not undone the fix', async () => {
    const { repo } = diverged();
    repo.checkout('feature').commit('Try a limit', { [FILE]: source([NEW], ['more();']) });
    repo.commit('Leave the limit', STALE);
    repo.checkout('main').merge('feature');
    expect((await scan(repo.options)).lost).toEqual([]);
  });

  test('an undo is announced by the merge that lands it', async () => {
    const { repo } = diverged('Fix the limit (#8)');
    const commit = repo.branch('other').commit('Lower the limit', { [FILE]: source([OLD]) });
    repo.checkout('main').merge('other', 'Merge pull request #9 from ann/revert-8-fix-limit');
    expect(await lostIn(repo)).toMatchObject([{ undoneBy: { commit }, announced: true }]);
  });
});

describe('what is a fix', () => {
  test.each([
    ["Merge branch 'bugfix/limit'", 1],
    ['Merge pull request #8 from ann/fix-limit', 1],
    ["Merge pull request 'Fix the limit' (#8) from limit into main", 1],
    ['Merged PR 8: Fix the limit', 1],
    ['Merge pull request #8 from fix-it/prefix', 0],
    ["Merge branch 'main' into fix/limit", 0],
  ])('the commits of "%s" count %i times', async (message, count) => {
    const repo = Sandbox.repository({ [FILE]: source([OLD]) });
    repo.branch('side').commit('Bound the limit', { [FILE]: source([NEW]) });
    repo.checkout('main').merge('side', message);
    expect((await scan(repo.options)).fixes).toBe(count);
  });

  test('subjects', async () => {
    const repo = Sandbox.repository({ [FILE]: BROKEN });
    for (const subject of [
      'Add a prefix',
      'Add fixtures',
      'Revert "Fix a"',
      'fix: Revert b',
      'fixup! Fix a',
      'perf: avoid a copy',
      'ci: do not cache',
    ])
      repo.commit(subject);
    expect((await scan(repo.options)).fixes).toBe(0);
    const fixes = [
      'fix(cart): a',
      'Hotfix for b',
      'Patch CVE-2024-1',
      'cart: prevent a crash',
      "Don't lose c",
      'cart, tax: do not round',
    ];
    for (const subject of fixes) repo.commit(subject);
    expect((await scan(repo.options)).fixes).toBe(fixes.length);
  });
});
