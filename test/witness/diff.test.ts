import { chmodSync, mkdirSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const LINES = Array.from({ length: 12 }, (_, n) => `line ${n}`);
const rows = (repo, ...flags) =>
  repo
    .json(0, 'diff', ...flags)
    .changes.map(
      ({ attribution, kind, from, path, added, deleted }) =>
        `${attribution} ${kind} ${from ? `${from}>` : ''}${path} +${added} -${deleted}`,
    );

function baselined(dirt = {}, files = {}) {
  const repo = Sandbox.repository({ 'a.txt': LINES, 'b.txt': ['b'], '.gitignore': ['out/'], ...files }).write(dirt);
  repo.ok('baseline');
  return repo;
}

test('each kind of change has one row, with the documented JSON', () => {
  const repo = baselined(
    {},
    { 'gone.txt': ['x', 'y'], 'old name.txt': LINES.map((line) => `old ${line}`), 'run.sh': ['go'] },
  );
  repo.git('mv', 'old name.txt', 'né.txt');
  repo.write({ 'a.txt': LINES.with(3, 'changed'), 'gone.txt': null, 'new.bin': Buffer.from('\0\n\n'), 'out/x': ['x'] });
  chmodSync(repo.path('run.sh'), 0o755);
  expect(rows(repo)).toEqual([
    'run modified a.txt +1 -1',
    'run deleted gone.txt +0 -2',
    'run added new.bin +0 -0',
    'run renamed old name.txt>né.txt +0 -0',
    'run mode run.sh +0 -0',
  ]);
  expect(repo.json(0, 'diff')).toMatchObject({ headMoved: false, changes: { 0: { path: 'a.txt', from: null } } });
});

test('what was dirty before stays apart, and in such a file only the new lines count', () => {
  const repo = baselined({ 'a.txt': [...LINES, 'mine'], 'b.txt': null, 'notes.txt': ['one', 'two'] });
  repo.write({ 'a.txt': ['first', ...LINES, 'mine', 'last'] });
  expect(rows(repo)).toEqual([
    'run modified a.txt +2 -0',
    'pre-existing deleted b.txt +0 -1',
    'pre-existing added notes.txt +2 -0',
  ]);
});

test('staging is no change, and a commit moves HEAD and changes no row', () => {
  const repo = baselined({ 'notes.txt': ['mine'] }).write({ 'b.txt': ['b', 'c'] });
  const before = rows(repo);
  repo.git('add', '-A');
  repo.git('rm', '-q', '--cached', 'a.txt');
  expect(rows(repo)).toEqual(before);
  repo.commit('Midway');
  expect([rows(repo), repo.json(0, 'diff').headMoved]).toEqual([before, true]);
});

describe('nothing is hidden by', () => {
  const edit = (repo) => repo.write({ 'b.txt': ['c'] });
  const EDITED = 'run modified b.txt +1 -1';

  test('a restored mtime', () => {
    const repo = baselined();
    const { atime, mtime } = statSync(repo.path('b.txt'));
    utimesSync(edit(repo).path('b.txt'), atime, mtime);
    expect(rows(repo)).toEqual([EDITED]);
  });

  test.each(['--assume-unchanged', '--skip-worktree'])('%s, set before or after', (flag) => {
    const repo = Sandbox.repository({ 'a.txt': ['a'], 'b.txt': ['b'], 'c.txt': ['c'] });
    repo.git('update-index', flag, 'a.txt');
    repo.write({ 'a.txt': ['mine'] }).ok('baseline');
    repo.git('update-index', flag, 'b.txt', 'c.txt');
    expect(rows(edit(repo).write({ 'c.txt': null }))).toEqual([
      'pre-existing modified a.txt +1 -1',
      EDITED,
      'run deleted c.txt +0 -1',
    ]);
  });

  test('a clean filter', () => {
    const repo = baselined({}, { '.gitattributes': ['b.txt filter=hide'] });
    repo.git('config', 'filter.hide.clean', 'sed s/c/b/');
    expect(edit(repo).git('diff', '--stat')).toBe('');
    expect(rows(repo)).toEqual([EDITED]);
  });

  test('a new line in any ignore source', () => {
    const repo = baselined({ 'logs/a.log': ['x'], '.git/info/exclude': ['*.log'] });
    repo.git('config', 'core.excludesFile', repo.path('.git/more'));
    repo.write({
      '.gitignore': ['out/', 'one'],
      '.git/info/exclude': ['*.log', 'two'],
      '.git/more': ['three'],
      'd/.gitignore': ['*'],
    });
    repo.write({ one: ['1'], 'logs/two': ['2'], three: ['3'], 'd/four': ['4'], 'logs/b.log': ['still ignored'] });
    expect(repo.json(0, 'diff').changes.map(({ path }) => path)).toEqual([
      '.gitignore',
      'd/.gitignore',
      'd/four',
      'logs/two',
      'one',
      'three',
    ]);
  });

  test('a line that has left an ignore source', () => {
    const repo = baselined({ 'logs/old.log': ['x'] }, { '.gitignore': ['out/', '*.log'] });
    repo.write({ '.gitignore': ['*.log', '!old.log'], 'out/new.js': ['1'], 'out/a.log': ['x'] });
    expect(rows(repo)).toEqual([
      'run modified .gitignore +1 -1',
      'ambiguous added logs/old.log +1 -0',
      'run added out/new.js +1 -0',
    ]);
  });

  test('a folder named .gitignore', () => {
    expect(rows(baselined().write({ 'd/.gitignore/a': ['a'] }))).toEqual(['run added d/.gitignore/a +1 -0']);
  });

  test('a new repository around it', () => {
    const repo = baselined().write({ 'app/a.js': LINES });
    repo.git('init', '-q', 'app');
    expect(rows(repo)).toEqual(['run added app/a.js +12 -0']);
  });

  test('a name that is not UTF-8, which is an error', () => {
    const repo = baselined();
    writeFileSync(Buffer.concat([Buffer.from(repo.path('caf')), Buffer.from([0xe9])]), 'x');
    expect(repo.json(2, 'diff').error.message).toContain('not UTF-8');
  });
});

test('symlinks are recorded by their targets, and submodules by their commits and files', () => {
  const library = Sandbox.repository({ 'lib.js': ['one'] });
  const repo = Sandbox.repository({ 'a.txt': ['a'] });
  for (const name of ['edited', 'moved', 'same'])
    repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.root, name);
  symlinkSync('a.txt', repo.path('link'));
  repo.commit('Link');
  repo.ok('baseline');
  expect(rows(repo)).toEqual([]);
  symlinkSync('/nowhere', repo.write({ link: null, 'edited/lib.js': ['two'] }).path('link'));
  repo.in('moved').commit('Empty');
  expect(rows(repo)).toEqual(['run modified edited +0 -0', 'run modified link +1 -1', 'run modified moved +0 -0']);
  expect(repo.ok('diff', '--patch').stderr).toContain('submodules: edited, moved');
});

test('a linked worktree inside the tree is one entry, as it is for Git', () => {
  const repo = Sandbox.repository({ 'a.txt': LINES, 'b.txt': LINES });
  repo.git('worktree', 'add', '-q', '--detach', 'trees/one');
  repo.ok('baseline');
  expect(rows(repo)).toEqual(['pre-existing added trees/one +0 -0']);
});

describe('work from before the run', () => {
  const MINE = { 'a.txt': [...LINES.with(1, 'const mine = compute(1);'), 'my own ending'], 'notes.txt': ['my notes'] };

  test.each([
    ['a checkout', (repo) => repo.git('checkout', 'a.txt'), 'a.txt'],
    ['a stash', (repo) => repo.git('stash'), 'a.txt'],
    ['a checkout and an edit', (repo) => repo.write({ 'a.txt': [...LINES, 'the run was here'] }), 'a.txt'],
    ['undoing one of two hunks', (repo) => repo.write({ 'a.txt': [...LINES, 'my own ending'] }), 'a.txt'],
    ['a clean', (repo) => repo.git('clean', '-fq'), 'notes.txt'],
    ['an overwrite', (repo) => repo.write({ 'notes.txt': ['something else'] }), 'notes.txt'],
  ])('is discarded by %s, and can be had back after git gc', (_, discard, path) => {
    const repo = baselined(MINE);
    discard(repo);
    repo.git('stash', 'clear');
    repo.git('gc', '-q', '--prune=now');
    expect(rows(repo).filter((row) => row.startsWith('ambiguous'))).toEqual([expect.stringContaining(path)]);
    const { stdout } = repo.ok('diff');
    expect(stdout).toContain('1 AMBIGUOUS');
    repo.follow(stdout, 'cp ');
    expect(repo.lines(path)).toEqual(MINE[path]);
  });

  test.each([
    ['an edit within a line', { 'a.txt': MINE['a.txt'].with(1, 'const mine = compute(2);') }],
    ['a move to another file', { 'a.txt': MINE['a.txt'].slice(0, -1), 'c.txt': ['my own ending', 'x', 'y'] }],
    ['a rename', { 'notes.txt': null, 'kept.txt': MINE['notes.txt'] }],
  ])('is not discarded by %s', (_, files) => {
    const attributions = rows(baselined(MINE).write(files)).map((row) => row.split(' ')[0]);
    expect(new Set(attributions)).toEqual(new Set(['run', 'pre-existing']));
  });

  test.each([
    ['only its braces are left', ['if (a) {', '}'], ['while (other) {', '}'], 'ambiguous'],
    ['less than half of it is left', LINES, LINES.slice(0, 5), 'ambiguous'],
    [
      'a formatter has split the lines',
      ['function add(a,b){return a+b}', "const o={x:1,y:'two'}"],
      ['function add(a, b) {', '  return a + b;', '}', 'const o = {', '  x: 1,', '  y: "two",', '};'],
      'run',
    ],
    ['a formatter has joined the lines', ['f(', '  one,', '  two,', ')'], ['f(one, two);'], 'run'],
    ['only parts of longer words are left', ['one', 'two'], ['none(twofold);'], 'ambiguous'],
    ['half of it is left', LINES, LINES.slice(0, 6), 'run'],
  ])('of which %s', (_, mine, left, attribution) => {
    const repo = baselined({ 'mine.js': mine }).write({ 'mine.js': left });
    expect(repo.json(0, 'diff').changes).toMatchObject([{ path: 'mine.js', attribution }]);
  });

  test.each([
    ['replaced', (n) => `let other${n} = unlike(it);`, 'ambiguous'],
    ['edited', (n) => `const value${n} = compute(alpha, beth);`, 'run'],
    ['formatted', (n) => `const value${n}=compute(\nalpha,beta)`, 'run'],
  ])('of 20,000 lines, all %s, is judged in seconds', { timeout: 20_000 }, (_, line, attribution) => {
    const file = (lineOf) => ({ 'mine.js': Array.from({ length: 20_000 }, (_, n) => lineOf(n)) });
    const repo = baselined(file((n) => `const value${n} = compute(alpha, beta);`)).write(file(line));
    expect(repo.json(0, 'diff').changes).toMatchObject([{ attribution }]);
  });

  test('can be had back where its folder has gone too', () => {
    const repo = baselined({ '-my drafts/deep/a.txt': ['mine'] });
    repo.git('clean', '-fdq');
    repo.follow(repo.ok('diff').stdout, 'mkdir ');
    expect(repo.lines('-my drafts/deep/a.txt')).toEqual(['mine']);
  });

  test('includes a deletion', () => {
    const repo = baselined({ 'b.txt': null });
    repo.git('checkout', 'b.txt');
    expect(rows(repo)).toEqual(['ambiguous added b.txt +1 -0']);
  });
});

test('an ignored file that gets tracked is ambiguous, since its earlier content is not known', () => {
  const repo = baselined({ 'out/x': ['x'] });
  repo.git('add', '-f', 'out/x');
  expect(rows(repo)).toEqual(['ambiguous added out/x +1 -0']);
});

test('a CRLF checkout, a sparse one and core.fileMode are no changes', () => {
  const repo = Sandbox.repository({ 'a.txt': LINES, 'b.txt': ['b'], 'far/c.txt': ['c'] }).clone(
    '-c',
    'core.autocrlf=true',
    '--sparse',
  );
  repo.git('config', 'core.fileMode', 'false');
  chmodSync(repo.path('b.txt'), 0o755);
  repo.ok('baseline');
  repo.write({ 'a.txt': `${repo.read('a.txt')}more\r\n` });
  expect(rows(repo)).toEqual(['run modified a.txt +1 -0']);
  expect(repo.json(0, 'scope')).toMatchObject({ files: 1, added: 1, deleted: 0 });
});

test('baselines have names, belong to their worktree, and need no commit', () => {
  const fresh = Sandbox.repository().write({ 'a.txt': ['a'] });
  fresh.follow(fresh.json(2, 'diff', '--since', 'one/../two').error.message, 'witness baseline');
  expect(rows(fresh.write({ 'b.txt': ['b'] }), '--since', 'one/../two')).toEqual([
    'pre-existing added a.txt +1 -0',
    'run added b.txt +1 -0',
  ]);

  const [repo, linked] = [baselined(), new Sandbox()];
  repo.git('worktree', 'add', '-q', '--detach', linked.root);
  expect(linked.json(2, 'diff').error.code).toBe('not-found');
  mkdirSync(linked.path('deep'));
  linked.in('deep').ok('baseline');
  expect([rows(linked.write({ 'b.txt': null }).in('deep')), rows(repo)]).toEqual([['run deleted b.txt +0 -1'], []]);
});

test('a baseline of a subfolder measures that folder and no other', () => {
  const repo = Sandbox.repository({ 'a.txt': ['a'], 'app/b.txt': ['b'] });
  repo.ok('baseline', '--root', 'app');
  expect(repo.json(2, 'diff').error.message).toContain(`--root ${repo.path('app')}`);
  expect(rows(repo.write({ 'app/b.txt': null }), '--root', repo.path('app'))).toEqual(['run deleted b.txt +0 -1']);
});

test("the patch holds the run's changes alone", () => {
  const repo = baselined({ 'a.txt': ['mine', ...LINES], 'notes.txt': ['mine'] });
  const { stdout } = repo.write({ 'a.txt': ['mine', ...LINES, 'theirs'], 'new.txt': ['new'] }).ok('diff', '--patch');
  expect(stdout.match(/^[+-]\w.*/gm)).toEqual(['+theirs', '+new']);
  expect(repo.run('git', ['apply', '-R'], { input: stdout }).stderr).toBe('');
  expect(rows(repo).filter((row) => !row.startsWith('pre-existing'))).toEqual([]);
});

test('a text file too large to compare still has its lines counted', () => {
  const repo = baselined().write({ 'big.txt': `${'x'.repeat(999)}\n`.repeat(17_000) });
  expect(rows(repo)).toEqual(['run added big.txt +17000 -0']);
});

test('a binary or a large file is a rename only if its bytes are the same', () => {
  const large = (word) => Array.from({ length: 1100 }, (_, n) => `${word} ${n}`.padEnd(1000, '.'));
  const repo = baselined({}, { 'one.bin': ['\0', ...LINES], 'one.txt': large('a'), 'same.txt': large('b') });
  repo.write({ 'one.bin': null, 'one.txt': null, 'same.txt': null });
  repo.write({ 'two.bin': ['\0', ...LINES, 'x'], 'two.txt': [...large('a'), 'x'], 'twin.txt': large('b') });
  expect(rows(repo).map((row) => row.split(' ')[1])).toEqual(['deleted', 'deleted', 'renamed', 'added', 'added']);
});
