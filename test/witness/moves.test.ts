import { describe, expect, test } from 'vitest';
import { BROKEN, FIXED, ids, LIST, MANIFEST, MARKER, Sandbox } from '../support/sandbox.js';
import { manifestV1 } from '../support/version-1.js';

const CHECK = `export function check(items) {\n  if (${MARKER}) fail();\n}\n`;
const CART = { id: 'CART-1', desc: 'Reject empty orders', file: 'src/cart.js', marker: MARKER, word: true };
const SPLIT = { 'src/cart.js': BROKEN, 'src/check.js': CHECK };

/** Unsigned, which spares most tests a regen. */
const listed = (files = {}, fix = CART) =>
  Sandbox.repository({ 'src/cart.js': FIXED, [LIST]: { fixes: [fix] }, ...files });
const found = (repo, exit) => repo.json(exit, 'verify').results[0];
const movedTo = (file) => ({ status: 'drift', reason: 'moved', movedTo: file });

describe('a move', () => {
  test.each([
    ['to a new file', {}, SPLIT],
    ['to an old file', { 'src/check.js': 'other();\n' }, SPLIT],
    ['with its file', {}, { 'src/cart.js': null, 'src/check.js': FIXED }],
    ['in another layout', {}, { ...SPLIT, 'src/check.js': CHECK.replace(' === ', '===') }],
    ['beside a copy in a test', {}, { ...SPLIT, 'test/check.js': CHECK }],
    ['beside an older copy', { 'src/old.js': CHECK }, { ...SPLIT, 'src/old.js': `${CHECK}more();\n` }],
  ])('%s is followed, committed or not', (_, start, change) => {
    const repo = listed(start).write(change);
    expect(found(repo, 0)).toMatchObject(movedTo('src/check.js'));
    repo.commit('Split');
    expect(found(repo, 0)).toMatchObject(movedTo('src/check.js'));
  });

  test('in two commits, the copy and then the trim, is followed', () => {
    const body = ['function check(items) {', '  prepare(items);', `  if (${MARKER}) fail();`, '  finish(items);', '}'];
    const repo = listed({ 'src/cart.js': ['start();', ...body] });
    repo.commit('Copy', { 'src/check.js': body });
    repo.commit('Trim', { 'src/cart.js': ['start();'] });
    expect(found(repo, 0)).toMatchObject(movedTo('src/check.js'));
  });

  test('is printed by the gate, which it does not fail', () => {
    const repo = listed().branch('work');
    repo.commit('Split', SPLIT);
    const { output } = repo.ok('ci', '--base', 'main', '--strict');
    expect(output).toContain('moved from src/cart.js to src/check.js');
    expect(repo.json(0, 'ci', '--base', 'main').moved).toMatchObject([{ id: 'CART-1', movedTo: 'src/check.js' }]);
    repo.follow(output, 'witness repin');
    expect(repo.json(0, 'ci', '--base', 'main').moved).toEqual([]);
  });

  test("into a component's script is followed", () => {
    const repo = listed().write({ 'src/cart.js': BROKEN, 'src/Cart.vue': `<script>\n${CHECK}</script>\n` });
    expect(found(repo, 0)).toMatchObject(movedTo('src/Cart.vue'));
  });

  test('is followed along a chain, to a loss at its end', () => {
    const repo = listed();
    repo.commit('Split', SPLIT);
    repo.commit('Rename', { 'src/check.js': null, 'lib/check.js': CHECK });
    repo.write({ 'lib/check.js': 'other();\n', 'lib/guard.js': CHECK });
    expect(found(repo, 0)).toMatchObject(movedTo('lib/guard.js'));
    repo.commit('Move again');
    const commit = repo.commit('Tidy', { 'lib/guard.js': 'other();\n' });
    expect(found(repo, 1)).toMatchObject({ status: 'regressed', culprit: { commit } });
  });

  test('is not blamed for text that comes back later', () => {
    const repo = listed({}, { ...CART, absent: 'eval(' });
    repo.commit('Split', SPLIT);
    repo.write({ 'src/cart.js': `${BROKEN}eval(a);\n` });
    expect(found(repo, 1)).toMatchObject({ culprit: null, culpritNote: expect.stringContaining('not committed') });
    const commit = repo.commit('Evaluate');
    expect(found(repo, 1)).toMatchObject({ reason: 'came-back', culprit: { commit } });
  });

  test('of a file after its loss leaves the loss in the diff that the message names', () => {
    const repo = listed();
    repo.commit('Tidy', { 'src/cart.js': BROKEN });
    repo.commit('Rename', { 'src/cart.js': null, 'src/order.js': BROKEN });
    repo.commit('Rename again', { 'src/order.js': null, 'src/basket.js': BROKEN });
    expect(found(repo, 1).culprit).toMatchObject({ subject: 'Tidy', file: 'src/cart.js' });
    for (const args of [['verify'], ['history', 'regressions']]) {
      const command = /see: git (.*)/.exec(repo.witness(...args).stdout)[1];
      expect(repo.git(...command.split(' '))).toContain(`-  if (${MARKER})`);
    }
  });

  test('is followed through a merge', () => {
    const repo = listed().branch('split');
    repo.commit('Split', SPLIT);
    repo.checkout('main').commit('Other', { 'src/other.js': 'other();\n' });
    repo.merge('split');
    expect(found(repo, 0)).toMatchObject(movedTo('src/check.js'));
  });

  test('of a file takes an `absent` fix along', () => {
    const repo = listed({}, { id: 'SAFE', file: 'src/cart.js', absent: 'eval(' });
    repo.commit('Rename', { 'src/cart.js': null, 'src/order.js': FIXED });
    expect(found(repo, 0)).toMatchObject(movedTo('src/order.js'));
    expect(found(repo.write({ 'src/order.js': `${FIXED}eval(a);\n` }), 1).reason).toBe('came-back');
  });
});

describe('no move', () => {
  test.each([
    ['a copy that was already elsewhere', { 'src/old.js': CHECK }, { 'src/old.js': `${CHECK}more();\n` }],
    ['such a copy under a new name', { 'src/old.js': CHECK }, { 'src/old.js': null, 'src/new.js': CHECK }],
    ['two destinations', {}, { 'src/a.js': CHECK, 'src/b.js': CHECK }],
    ['tests', {}, { 'src/cart.test.js': CHECK }],
    ['docs', {}, { 'docs/cart.js': CHECK }],
    ['our own files', {}, { '.witness/note.js': CHECK }],
    ['generated files', {}, { 'dist/cart.js': CHECK }],
    ['a comment', {}, { 'src/check.js': `// ${MARKER}\n` }],
    ['a data file', {}, { 'src/rules.json': { removed: MARKER } }],
    ['the text of a page', {}, { 'out.html': `<pre>marker gone: ${MARKER}</pre>` }],
    ['another language', {}, { 'check.py': `print('gone: ${MARKER}')\n` }],
    ['a string', {}, { 'src/notes.js': `export const NOTES = ['removed: ${MARKER}'];\n` }],
    ['dead code', {}, { 'src/check.js': `if (false) {\n  if (${MARKER}) fail();\n}\n` }],
    ...['src/cart.js.bak', 'src/cart.orig.js', 'src/cart copy.js', 'src/old/cart.js', 'backup/src/cart.js'].map(
      (path) => [path, {}, { [path]: FIXED }],
    ),
    ['a file of unknown kind', {}, { 'src/cart.js.disabled': CHECK }],
  ])('%s, committed or not', (_, start, change) => {
    const repo = listed(start).write({ 'src/cart.js': BROKEN, ...change });
    expect(found(repo, 1)).toMatchObject({ status: 'regressed', reason: 'marker-gone' });
    const commit = repo.commit('Tidy');
    expect(found(repo, 1)).toMatchObject({ status: 'regressed', culprit: { commit } });
  });

  test('a copy that a later commit makes', () => {
    const repo = listed();
    repo.commit('Lose', { 'src/cart.js': BROKEN });
    repo.commit('Other', { 'src/check.js': CHECK });
    expect(found(repo, 1).status).toBe('regressed');
  });

  test('a renamed look-alike of a deleted file', () => {
    const copy = `${FIXED}more();\n`;
    const repo = listed({ 'src/old.js': copy });
    repo.commit('Tidy', { 'src/cart.js': null, 'src/old.js': null, 'src/new.js': copy });
    expect(found(repo, 1).status).toBe('missing');
  });

  test.each(['test/cart.js', 'src/cart.js.disabled'])('a file that is renamed to %s', (name) => {
    const repo = listed();
    repo.commit('Shelve', { 'src/cart.js': null, [name]: FIXED });
    expect(found(repo, 1).status).toBe('missing');
  });
});

describe.each([
  ['main', 'other'],
  ['other', 'main'],
])('where %s renames a file and %s edits it', (renaming, editing) => {
  function merged(edit, ownDoing = {}) {
    const repo = listed().branch('other');
    repo.checkout(renaming).commit('Rename', { 'src/cart.js': null, 'src/order.js': FIXED });
    const edited = repo.checkout(editing).commit('Edit', edit);
    return { repo, edited, merge: repo.checkout('main').merge('other', 'Merge', ownDoing) };
  }

  test('the edit that loses the fix is blamed, not the merge', () => {
    const { repo, edited } = merged({ 'src/cart.js': FIXED.replace(MARKER, 'false') });
    expect(found(repo, 1)).toMatchObject({ movedTo: 'src/order.js', culprit: { commit: edited } });
  });

  test('a merge that loses the fix itself is blamed', () => {
    const { repo, merge } = merged({ 'src/cart.js': `${FIXED}more();\n` }, { 'src/order.js': BROKEN });
    expect(found(repo, 1).culprit.commit).toBe(merge);
  });

  test('an edit that moves the fix is followed', () => {
    const { repo } = merged({ 'src/cart.js': FIXED.replace(MARKER, 'check(items)'), 'src/check.js': CHECK });
    expect(found(repo, 0)).toMatchObject(movedTo('src/check.js'));
  });
});

describe('the gate', () => {
  test('accepts a move on the branch, and sees a loss after a move on the base', () => {
    const repo = Sandbox.signed().branch('split');
    repo.commit('Split', SPLIT);
    expect(repo.json(0, 'ci', '--base', 'main')).toMatchObject({ present: 1, newlyRegressed: [], stillRegressed: [] });
    repo.branch('tidy').commit('Tidy', { 'src/check.js': 'other();\n' });
    expect(ids(repo.json(1, 'ci', '--base', 'split').newlyRegressed)).toEqual(['CART-1']);
  });

  test('in a shallow clone does not wave such a loss through', () => {
    const repo = Sandbox.signed();
    repo.commit('Split', SPLIT);
    repo.commit('Other');
    const clone = repo.clone('--depth=1').branch('tidy');
    clone.commit('Tidy', { 'src/check.js': 'other();\n' });
    clone.follow(clone.json(2, 'ci', '--base', 'main').error.message, 'git fetch');
    expect(ids(clone.json(1, 'ci', '--base', 'main').newlyRegressed)).toEqual(['CART-1']);
  });

  test.each([
    ['an `absent` fix', { file: 'src/cart.js', absent: 'eval(' }, 'src/order.js', `${FIXED}eval(a);\n`],
    ['a fix in a test', { file: 'test/cart.js', marker: MARKER }, 'test/order.js', BROKEN],
  ])('in a shallow clone does not wave through the loss of %s whose file was renamed', (_, fix, name, undone) => {
    const repo = listed({ [fix.file]: FIXED }, { id: 'A', ...fix });
    repo.commit('Rename', { [fix.file]: null, [name]: FIXED });
    repo.commit('Other');
    const clone = repo.clone('--depth=1').branch('tidy');
    clone.commit('Harmless', { [name]: `${FIXED}more();\n` });
    clone.ok('ci', '--base', 'main', '--no-scan');
    clone.commit('Tidy', { [name]: undone });
    clone.follow(clone.json(2, 'ci', '--base', 'main', '--no-scan').error.message, 'git fetch');
    expect(ids(clone.json(1, 'ci', '--base', 'main').newlyRegressed)).toEqual(['A']);
  });
});

describe('a shallow clone', () => {
  test('says that it cannot tell, and its remedy works', () => {
    const repo = listed();
    repo.commit('Split', SPLIT);
    const clone = repo.clone('--depth=1');
    const result = found(clone, 1);
    expect(result).toMatchObject({ culprit: null, culpritNote: expect.stringContaining('only moved') });
    expect(clone.json(0, 'repin')).toMatchObject({ moved: [], notes: [expect.stringContaining('--unshallow')] });
    clone.follow(result.culpritNote, 'git fetch');
    expect(found(clone, 0)).toMatchObject(movedTo('src/check.js'));
  });

  test('follows a move that regen has recorded', () => {
    const repo = Sandbox.signed();
    repo.commit('Split', SPLIT);
    expect(repo.json(0, 'regen').regressed).toEqual([]);
    repo.commit('Sign');
    const clone = repo.clone('--depth=1');
    expect(found(clone, 0).movedTo).toBe('src/check.js');
    expect(found(clone.write({ 'src/check.js': 'other();\n' }), 1).status).toBe('regressed');
  });
});

describe('repin', () => {
  test('writes each move as an amendment that the gate and regen accept', () => {
    const repo = Sandbox.signed().branch('split');
    repo.commit('Split', SPLIT);
    const before = repo.snapshot();
    const moved = [{ id: 'CART-1', from: 'src/cart.js', to: 'src/check.js' }];
    expect(repo.json(0, 'repin', '--dry-run').moved).toEqual(moved);
    expect(repo.snapshot()).toEqual(before);

    expect(repo.ok('repin').stdout).toContain('CART-1  src/cart.js → src/check.js');
    expect(repo.readJson(LIST).fixes).toEqual([
      { ...CART, file: 'src/check.js', amended: 'moved from src/cart.js to src/check.js' },
    ]);
    expect(ids(repo.json(0, 'ci', '--base', 'main').amended)).toEqual(['CART-1']);
    repo.sign();
    expect(found(repo, 0).status).toBe('pass');
  });

  test('allows a comment only for the version 1 marker that stands in one', () => {
    const repo = Sandbox.repository({ 'src/cart.js': `// never empty\n${FIXED}` });
    repo.commit('Old toolkit', {
      [MANIFEST]: manifestV1(repo, [CART, { ...CART, id: 'NOTE', marker: 'never empty' }]),
    });
    repo.commit('Split', { ...SPLIT, 'src/check.js': `// never empty\n${CHECK}` });
    repo.ok('repin');
    expect(repo.readJson(LIST).fixes.map(({ file, comment }) => [file, comment])).toEqual([
      ['src/check.js', undefined],
      ['src/check.js', true],
    ]);
    repo.ok('verify');
  });

  test('leaves a lost fix alone', () => {
    const repo = listed();
    repo.commit('Split', SPLIT);
    repo.commit('Tidy', { 'src/check.js': 'other();\n' });
    expect(repo.json(0, 'repin').moved).toEqual([]);
    expect(repo.readJson(LIST).fixes).toEqual([CART]);
  });
});
