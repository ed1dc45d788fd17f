import { expect, test } from 'vitest';
import { BROKEN, FIXED, ids, LIST, Sandbox } from '../support/sandbox.js';

const GUARD = "if (items.length === 0) throw new Error('empty order');";

function fixed(before, after) {
  const repo = Sandbox.repository(before);
  repo.commit('Reject empty orders', after);
  return repo;
}

const cart = (more = {}) => fixed({ 'src/cart.js': BROKEN }, { 'src/cart.js': FIXED, ...more });
const added = (repo, ...args) => repo.json(0, 'add', '--from', ...args).fixes;

test('registers a patch that fails on the parent and holds on the commit', () => {
  const repo = cart();
  const commit = repo.head();
  repo.ok('add', '--from', 'HEAD');
  expect(repo.readJson(LIST).fixes).toEqual([
    {
      id: `fix-${commit.slice(0, 7)}`,
      desc: 'Reject empty orders',
      file: 'src/cart.js',
      commit,
      patch: expect.stringMatching(/^[0-9a-f]{32}$/),
    },
  ]);
  repo.ok('verify', '--at', commit);
  repo.json(1, 'verify', '--at', `${commit}~`);
  repo.ok('lint');
  expect(repo.json(2, 'add', '--from', 'HEAD').error.message).toContain('is taken');
});

test.each([
  ['code, not its comment', 'a.js', ['a();'], ['// if this is missing, all is lost', 'a();', 'b(); // why'], 'b();'],
  ['code, not a docstring', 'a.py', ['a()'], ['"""', 'Raise if this is missing.', '"""', 'a()', 'b()'], 'b()'],
  ['a use, not an import', 'a.js', ['a();', 'b();'], ["import { c } from './c.js';", 'a();', 'b();', 'c();'], 'c();'],
  [
    'a line that the file has twice',
    'a.js',
    ['lock();', 'a();', 'b();'],
    ['lock();', 'a();', 'b();', 'lock();'],
    'lock();',
  ],
  ['a new order', 'a.js', ['use();', 'check();'], ['check();', 'use();'], 'check();\nuse();'],
  ['code that was commented out', 'a.js', ['// check();'], ['check();'], 'check();'],
  ['a number that got shorter', 'a.py', ['limit = 1000'], ['limit = 100'], 'limit = 100'],
  ['a deletion', 'a.js', ['a();', 'eval(b);'], ['a();'], ''],
  ['a line that got shorter', 'a.sh', ['curl $url --insecure'], ['curl $url'], 'curl $url'],
])('guards %s', (_, file, before, after, code) => {
  const repo = fixed({ [file]: before }, { [file]: after });
  const [{ patch }] = added(repo, 'HEAD');
  expect(repo.readJson(`.witness/patches/${patch}.json`).hunks.map((hunk) => hunk.added.trim())).toEqual([code]);
  repo.ok('verify');
  expect(repo.write({ [file]: before }).json(1, 'verify').results).toMatchObject([{ status: 'regressed' }]);
});

test('makes one fix of a commit, without its tests, docs, lock files and release numbers', () => {
  const repo = fixed(
    { 'src/cart.js': BROKEN, 'src/version.js': "export const VERSION = '1.2.3';\n" },
    {
      'src/cart.js': FIXED,
      'src/api.js': 'validate(order);\n',
      'src/version.js': "export const VERSION = '1.2.4';\n",
      'test/cart.js': 'expectFailure();\n',
      'README.md': 'Empty orders fail.\n',
      'package-lock.json': { name: 'shop' },
    },
  );
  const fixes = added(repo, 'HEAD', 'CART', '--desc', 'Mine');
  expect(fixes).toMatchObject([{ id: 'CART', desc: 'Mine', file: 'src/cart.js' }]);
  const { hunks } = repo.readJson(`.witness/patches/${fixes[0].patch}.json`);
  expect(hunks.map(({ file }) => file)).toEqual(['src/api.js', 'src/cart.js']);
});

test('picks the change, not the code that moves to another file with it', () => {
  const repo = fixed({ 'a.js': [GUARD, 'a();', 'b();', 'n = 1;'] }, { 'a.js': null, 'b.js': [GUARD, 'n = 2;'] });
  expect(added(repo, 'HEAD')).toMatchObject([{ file: 'b.js' }]);
  repo.git('revert', '--no-edit', 'HEAD');
  repo.json(1, 'verify');
});

test('takes a version number where that is all, with a warning', () => {
  const repo = fixed({ 'package.json': { qs: '6.1.0' } }, { 'package.json': { qs: '6.1.1' } });
  expect(repo.json(0, 'add', '--from', 'HEAD')).toMatchObject({
    fixes: [{ file: 'package.json' }],
    notes: [expect.stringContaining('version number')],
  });
});

test('picks what is still there today, under the name that the file has now', () => {
  const repo = fixed({ 'a.js': BROKEN }, { 'a.js': `${FIXED}audit();\n` });
  repo.commit('Rework', { 'a.js': null, 'b.js': `${BROKEN}audit();\n` });
  expect(added(repo, 'HEAD~')).toMatchObject([{ file: 'b.js' }]);
});

test('takes a merged pull request as a whole, with its title', () => {
  const repo = Sandbox.repository({ 'src/cart.js': BROKEN }).branch('fix');
  repo.commit('Try', { 'src/cart.js': FIXED });
  repo.checkout('main').merge('fix', 'Merge pull request #7 from a/fix\n\nReject empty orders');
  expect(added(repo, 'HEAD')).toMatchObject([{ desc: 'Reject empty orders', file: 'src/cart.js' }]);
});

test.each([
  ['changes only a comment', { 'a.js': `// Careful.\n${FIXED}` }, {}],
  ['changes only layout', { 'a.js': FIXED.replace(' === ', '===') }, {}],
  ['only renames', { 'a.js': null, 'b.js': FIXED }, {}],
  ['only deletes a file', { 'a.js': null }, {}],
  ['deletes a file, and adds a test', { 'a.js': null, 'test/a.js': 'c();\n' }, {}],
  ['has been undone, though its test stays', { 'a.js': `${FIXED}b();\n`, 'test/a.js': 'c();\n' }, { 'a.js': FIXED }],
  ['has been commented out', { 'a.js': `${FIXED}b();\n` }, { 'a.js': `${FIXED}// b();\n` }],
  ['deletes what has come back', { 'a.js': BROKEN }, { 'a.js': FIXED }],
])('adds nothing for a commit that %s', (_, change, since) => {
  const repo = fixed({ 'a.js': FIXED }, change).write(since);
  expect(repo.json(1, 'add', '--from', 'HEAD').error.message).toContain('nothing was added');
  expect(repo.has(LIST)).toBe(false);
});

test('in a shallow clone asks for the parent', () => {
  const clone = cart().clone('--depth=1');
  clone.follow(clone.json(2, 'add', '--from', 'HEAD').error.message, 'git fetch');
  expect(ids(added(clone, 'HEAD', 'CART'))).toEqual(['CART']);
});

test('refuses an unknown revision, and flags that choose a marker', () => {
  const repo = cart();
  expect(repo.json(2, 'add', '--from', 'nowhere').error.message).toContain('nowhere');
  expect(repo.json(2, 'add', '--from', 'HEAD', '--marker', 'a').error.code).toBe('usage');
});
