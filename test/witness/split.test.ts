import { cpSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseConfig } from '../../src/config/config.js';
import { listFixes } from '../../src/index.js';
import { isOwn, kindOf } from '../../src/workspace/file-kinds.js';
import { BROKEN, CLI, CONFIG, FIXED, ids, LIST, MARKER, PROJECT, Sandbox } from '../support/sandbox.js';
import { guardedView, LAYOUT, view } from '../support/views.js';

const FOLDER = 'witness-fixes.entries';
const names = (repo, folder = FOLDER) => readdirSync(repo.path(folder)).filter((name) => name.endsWith('.json'));
const fileOf = (repo, id) => `${FOLDER}/${names(repo).find((name) => name.startsWith(`${id}-`))}`;
const listed = (repo) => ids(repo.json(0, 'list'));
const amend = (repo, marker) => repo.ok('amend', 'CART-1', '--marker', marker, '--reason', `To ${marker}`);

const splitRepo = () =>
  Sandbox.shared('split', () => {
    const repo = Sandbox.signed();
    repo.git('branch', 'old');
    repo.ok('split');
    repo.commit('Split');
    return repo;
  });

test('two branches that each add a fix merge without a conflict', () => {
  const repo = Sandbox.repository({ 'src/cart.js': FIXED });
  expect(repo.json(0, 'init', '--split').created).toContain(`${FOLDER}/.gitkeep`);
  repo.commit('Adopt');
  repo.branch('one').addFix('BUG-10').commit('One');
  repo.branch('two', 'main').addFix('BUG-9').commit('Two');
  repo.git('merge', '--no-edit', 'one');
  expect(listed(repo)).toEqual(['BUG-9', 'BUG-10']);
  expect(repo.json(0, 'ci', '--base', 'main').present).toBe(2);
  expect(repo.readJson(LIST)).toEqual({ fixes: [], split: true });
});

describe('split', () => {
  const entry = (id) => `{ "id": ${id}, "file": "src/cart.js", "marker": "${MARKER}", "_why": "a note" }`;
  const array = `[ // opening\n  // above A\n  ${entry('"A"')}, // beside A\n  /* above 7 */\n  ${entry(7)} /* beside 7 */\n  // closing\n]`;

  test.each([
    ['an object', `// top\n{\n  "_team": "shop",\n  "fixes": ${array.replaceAll('\n', '\n  ')}\n}\n`],
    ['a bare array with a BOM and CRLF', `\ufeff// top _team\n${array}\n`.replaceAll('\n', '\r\n')],
  ])('keeps every comment and note of %s', (_, text) => {
    const repo = Sandbox.repository({ 'src/cart.js': FIXED, [LIST]: text });
    const before = repo.json(0, 'list');
    expect(repo.json(0, 'split').moved).toEqual(['A', '7']);
    expect(repo.json(0, 'list')).toEqual(before.toReversed());
    const read = (name) => repo.read(name).replaceAll('\r', '');
    expect(read(fileOf(repo, 'A'))).toBe(`// above A\n${entry('"A"')} // beside A\n`);
    expect(read(fileOf(repo, '7'))).toBe(`/* above 7 */\n${entry(7)} /* beside 7 */\n`);
    expect(read(LIST)).toMatch(/top.*_team.*opening\s+\/\/ closing.*"split": true/s);
    expect(repo.json(0, 'split').written).toEqual([]);

    repo.ok('retire', 'A', '7', '--reason', 'Gone');
    expect(read(fileOf(repo, 'A'))).toMatch(/above A.*a note.*"retired": "Gone".*beside A/s);
  });

  test('can be killed at any step, and run again', async () => {
    const original = Sandbox.repository({ 'src/cart.js': FIXED, [LIST]: `[\n  // why\n  ${entry('"A"')}\n]\n` });
    const whole = await listFixes(original.options);
    const faults = join(PROJECT, 'test/support/faults.cjs');
    const ends = new Set();
    for (let step = 1; ; step++) {
      const repo = new Sandbox();
      cpSync(original.root, repo.root, { recursive: true });
      const run = repo.withEnv({ FAULT: `kill:${step}` }).run(process.execPath, ['-r', faults, CLI, 'split']);
      expect(await listFixes(repo.options)).toEqual(whole);
      repo.ok('split');
      ends.add(JSON.stringify(repo.snapshot()).replaceAll(repo.root, ''));
      if (run.stderr.includes('no such step')) break;
    }
    expect([...ends]).toEqual([expect.stringContaining('// why')]);
  });

  test('without a list says how to start one', () => {
    const repo = Sandbox.repository({ 'a.js': '' });
    repo.follow(repo.json(2, 'split').error.message, 'witness init');
    expect(repo.readJson(LIST).split).toBe(true);
  });
});

test('any id gets a file of its own on any file system, and no file is written over', () => {
  const repo = splitRepo();
  const odd = ['a', 'A', '\u00e9', 'e\u0301', '../up', 'con.x', '.hidden', '__proto__', 'x'.repeat(400)];
  repo.write({ [LIST]: { split: true, fixes: odd.map((id) => ({ id, file: 'src/cart.js', marker: MARKER })) } });
  repo.ok('split');
  expect(new Set(names(repo).map((name) => name.normalize().toLowerCase())).size).toBe(odd.length + 1);
  expect(names(repo).filter((name) => /^con\.|^\./.test(name))).toEqual([]);

  repo.editJson(fileOf(repo, 'a'), (fix) => Object.assign(fix, { id: 'renamed' })).addFix('a');
  expect(listed(repo).sort()).toEqual([...odd, 'CART-1', 'renamed'].sort());
});

test('the gate passes the branch that splits, and sees what that branch or a later one loses', () => {
  const repo = splitRepo();
  expect(repo.json(0, 'ci', '--base', 'old')).toMatchObject({ present: 1, dropped: [], amended: [] });
  expect(repo.json(0, 'regen', '--if-changed').status).toBe('unchanged');
  repo.addFix('NEW-1').commit('Unsigned');
  repo.branch('work').write({ [fileOf(repo, 'NEW-1')]: null, [fileOf(repo, 'CART-1')]: null });
  expect(ids(repo.json(1, 'ci', '--base', 'old').dropped)).toEqual(['CART-1']);
  expect(ids(repo.json(1, 'ci', '--base', 'main').dropped)).toEqual(['CART-1', 'NEW-1']);
});

test("an annotation points at the fix's file", () => {
  const repo = splitRepo().branch('work');
  amend(repo, 'empty order');
  expect(repo.ok('ci', '--base', 'main', '--format', 'github').stdout).toContain(
    `file=${fileOf(repo, 'CART-1')},line=2`,
  );
});

test.each([
  ['git', {}],
  ['no git program', { PATH: '' }],
])("with %s, history has a broken base's last valid list, and a fix that only it knows", (_, env) => {
  const repo = splitRepo().addFix('NEW-1');
  const file = fileOf(repo, 'NEW-1');
  repo.commit('Add');
  repo.commit('Break', { [file]: '{' });
  repo.branch('work').commit('Drop', { [file]: null });
  const user = repo.withEnv(env);
  const run = (...args) => JSON.parse(user.run(process.execPath, [CLI, ...args, '--json']).stdout);
  expect(ids(run('ci', '--base', 'main').dropped)).toEqual(['NEW-1']);
  expect(run('retire', 'NEW-1', '--reason', 'Gone').fix.file).toBe('src/NEW-1.js');
});

test('the hook judges the staged files of the list', () => {
  const repo = splitRepo().write({ 'src/cart.js': BROKEN });
  repo.git('add', '-A');
  repo.ok('retire', 'CART-1', '--reason', 'Gone');
  expect(repo.witness('hook', 'pre-commit').status).toBe(1);
  repo.git('add', '-A');
  repo.ok('hook', 'pre-commit');
});

test('a split list without its folder is not an empty one', () => {
  const repo = Sandbox.signed();
  repo.ok('split');
  repo.git('add', LIST);
  expect(repo.witness('hook', 'pre-commit')).toMatchObject({ status: 2, output: expect.stringContaining('git add') });
  repo.commit('Split');
  repo.write({ [FOLDER]: null });
  expect(repo.json(2, 'verify').error.message).toContain('which is missing');
});

test('a sparse checkout that leaves out the folder and the patches is judged as a whole one', () => {
  const repo = guardedView();
  repo.ok('split');
  repo.commit('Split');
  repo.git('sparse-checkout', 'set', '--cone', 'src');
  expect([repo.has(FOLDER), repo.has('.witness')]).toEqual([false, false]);
  expect(repo.json(0, 'ci', '--base', 'main')).toMatchObject({ present: 1, ledgerProblems: [] });
  repo.write({ 'src/view.js': view(LAYOUT.old) });
  expect(repo.json(1, 'verify').results).toMatchObject([{ id: 'VIEW', status: 'regressed' }]);
  repo.git('sparse-checkout', 'set', '--no-cone', '/src/');
  repo.follow(repo.json(2, 'verify').error.message, 'git sparse-checkout');
  repo.json(1, 'verify');
});

test('two different entries of one id are refused, naming both', () => {
  const repo = splitRepo();
  const [file, other] = [fileOf(repo, 'CART-1'), { id: 'CART-1', file: 'src/cart.js', marker: 'sum' }];
  repo.write({ [`${FOLDER}/more/copy.json`]: other, [`${FOLDER}/._junk.json`]: 'junk' });
  expect(repo.json(2, 'verify').error.message).toMatch(new RegExp(`more/copy.json:2.*duplicate.*${file}`));
  repo.write({ [`${FOLDER}/more`]: null, [LIST]: { fixes: [other] } });
  expect(repo.json(2, 'verify').error.message).toContain(`defined otherwise in ${file}`);
  repo.write({ [LIST]: { fixes: [] } }).ok('verify');
});

test('the folder follows --fixes, may be a symlink, and is ours', () => {
  const repo = Sandbox.repository({ 'src/cart.js': FIXED });
  const flag = ['--fixes', 'meta/mine.json'];
  repo.ok('init', '--split', ...flag);
  repo.ok('add', 'A', '--file', 'src/cart.js', '--marker', MARKER, ...flag);
  const file = `meta/mine.entries/${names(repo, 'meta/mine.entries')[0]}`;
  expect(repo.json(2, 'add', 'B', '--file', file, '--marker', 'marker', ...flag).error.message).toContain(
    'proves nothing',
  );
  expect(repo.json(2, 'regen', '--manifest', file, ...flag).error.message).toContain("a fix list's folder");

  renameSync(repo.path('meta/mine.entries'), repo.path('kept'));
  symlinkSync('../kept', repo.path('meta/mine.entries'));
  repo.commit('Link', { [CONFIG]: { fixes: 'meta/mine.json' } });
  repo.branch('work').write({ [file]: null });
  expect(ids(repo.json(1, 'ci', '--base', 'main').dropped)).toEqual(['A']);
  expect([kindOf(`pkg/${FOLDER}/a.json`), isOwn(`${FOLDER}/a.json`, parseConfig())]).toEqual(['own', true]);
});

describe('a branch from before the split', () => {
  const diverged = () => {
    const repo = splitRepo().addFix('MAIN-1');
    repo.commit('Add on main');
    amend(repo.checkout('old').addFix('OLD-1'), 'empty order');
    repo.commit('Add and amend');
    return repo;
  };

  test.each([
    ['old', 'merge', 'main'],
    ['main', 'merge', 'old'],
    ['old', 'rebase', 'main'],
    ['main', 'merge --squash', 'old'],
  ])('keeps its fixes and amendments: on %s, git %s %s', (branch, verb, other) => {
    const repo = diverged();
    expect(repo.json(0, 'ci', '--base', 'main').dropped).toEqual([]);
    repo.checkout(branch).tryGit(...verb.split(' '), other);
    repo.git('add', ...repo.json(0, 'resolve').written);
    expect(repo.git('status', '--porcelain')).not.toMatch(/^.[^ ]/m);
    expect(repo.readJson(LIST)).toEqual({ fixes: [], split: true });
    expect(repo.json(0, 'list')).toMatchObject([{ marker: 'empty order' }, { id: 'MAIN-1' }, { id: 'OLD-1' }]);
  });

  test('conflicts where both sides have amended one fix', () => {
    const repo = diverged().checkout('main');
    amend(repo, 'throw new Error');
    repo.commit('Amend');
    repo.tryGit('merge', 'old');
    expect(repo.json(1, 'resolve').conflicts).toEqual(['CART-1']);
    const file = fileOf(repo, 'CART-1');
    expect(repo.read(file)).toMatch(/^<{7}.*throw new Error.*={7}.*empty order/s);
    repo.write({ [file]: repo.git('show', `main:${file}`) }).ok('resolve');
    expect(listed(repo)).toEqual(['CART-1', 'MAIN-1', 'OLD-1']);
  });

  test('takes a picked fix and a picked amendment, and stays as it is otherwise', () => {
    const repo = splitRepo().addFix('MAIN-1');
    amend(repo, 'empty order');
    repo.commit('Add and amend');
    repo.checkout('old').tryGit('cherry-pick', 'main');
    repo.ok('resolve');
    expect(repo.json(0, 'list')).toMatchObject([{ marker: 'empty order' }, { id: 'MAIN-1' }]);
    expect(repo.readJson(LIST)).toEqual({ fixes: [] });
  });
});

test("resolve merges a fix's file by what it says", () => {
  const repo = splitRepo();
  const file = fileOf(repo, 'CART-1');
  repo.branch('layout').commit('Lay out', { [file]: JSON.stringify(repo.readJson(file)) });
  amend(repo.branch('other', 'main'), 'throw new Error');
  repo.commit('Amend');
  amend(repo.checkout('main'), 'empty order');
  repo.commit('Amend');
  repo.tryGit('merge', 'other');
  expect(repo.json(1, 'resolve').conflicts).toEqual(['CART-1']);
  repo.git('merge', '--abort');
  repo.checkout('layout').tryGit('merge', 'main');
  expect(repo.json(0, 'resolve').written).toContain(file);
  expect(repo.readJson(file).marker).toBe('empty order');
});
