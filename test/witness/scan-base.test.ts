import { describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { fixedView, guardedView, LAYOUT, SHADE, view } from '../support/views.js';

const FILE = 'src/view.js';
const UNDO = { [FILE]: view(LAYOUT.old) };
const scanned = (repo, exit) => repo.json(exit, 'scan', '--base', 'main');

test.each([
  ['a hunk', UNDO],
  ['an insertion', { [FILE]: view(undefined, SHADE.old) }],
  ['a hunk by a comment', { [FILE]: view(undefined, `/*\n  ${SHADE.fixed}\n  */`) }],
  ['a hunk by a constant condition', { [FILE]: view(undefined, `if (false) {\n  ${SHADE.fixed}\n  }`) }],
  ['a hunk in a file that it renames', { [FILE]: null, 'lib/scene.js': view(LAYOUT.old) }],
])('fails a commit that undoes %s, with nothing registered', (_, change) => {
  const repo = fixedView().branch('work');
  const commit = repo.commit('Add an undo button', change);
  repo.commit('More', { 'src/other.js': ['more();'] });
  expect(scanned(repo, 1)).toMatchObject({
    commits: 2,
    fixes: 1,
    lost: [{ fix: { commit: repo.git('rev-parse', 'fix') }, undoneBy: { commit }, announced: false, stillLost: true }],
  });
  expect(repo.git('status', '--porcelain')).toBe('');
});

test.each([
  ['a rename', { [FILE]: view().replaceAll('area', 'region') }],
  ['a rewrite', { [FILE]: view('return render(template, props);') }],
  ['a move', { [FILE]: view().split('\n\n').slice(1).join('\n\n'), 'src/layout.js': view().split('\n\n')[0] }],
  ['a guard that goes with the code around it', { [FILE]: view(undefined, '').replace('  return area.id;\n', '') }],
  ['a deleted file', { [FILE]: null }],
])('passes %s', (_, change) => {
  const repo = fixedView().branch('work');
  repo.commit('Work', change);
  expect(scanned(repo, 0).lost).toEqual([]);
});

test('does not hold against a branch what the base has lost', () => {
  const repo = fixedView();
  repo.commit('Tidy', UNDO);
  repo.branch('work').commit('More', { [FILE]: `${view(LAYOUT.old)}more();\n` });
  expect(scanned(repo, 0).lost).toEqual([]);
});

test('finds a fix that was made under an earlier name, and one from a fix branch', () => {
  const repo = Sandbox.repository({ 'a.js': view(LAYOUT.old) }).branch('bugfix/width');
  const commit = repo.commit('Stretch the text', { 'a.js': view() });
  repo.checkout('main').merge('bugfix/width');
  repo.commit('Rename', { 'a.js': null, [FILE]: view() });
  repo.branch('work').commit('Tidy', UNDO);
  expect(scanned(repo, 1).lost).toMatchObject([{ fix: { commit }, files: [FILE], extent: 1 }]);
});

test('names the merge that kept the stale side', () => {
  const repo = fixedView().branch('work', 'fix~');
  repo.commit('More', { 'src/other.js': ['more();'] });
  const commit = repo.merge('main', undefined, { [FILE]: view(LAYOUT.old, SHADE.old) });
  expect(scanned(repo, 1).lost).toMatchObject([{ undoneBy: { commit } }]);
});

describe('an undo that says so is shown, and passes:', () => {
  test('a revert', () => {
    const repo = fixedView().branch('work');
    repo.git('revert', '--no-edit', 'fix');
    expect(scanned(repo, 0).lost).toMatchObject([{ announced: true }]);
  });

  test('the trailer that the message names, with this fix and a reason', () => {
    const repo = fixedView().branch('work');
    repo.commit('Tidy', UNDO);
    const key = /([\w-]+): <the lost commit> <reason>/.exec(repo.witness('scan', '--base', 'main').stdout)[1];
    const fix = repo.git('rev-parse', '--short', 'fix');
    repo.commit(`Explain\n\n${key}: ${fix}\n${key}: 0123456 Another fix`);
    scanned(repo, 1);
    repo.commit(`Explain\n\n${key}: ${fix} The font has one width now`);
    expect(scanned(repo, 0).lost).toMatchObject([{ announced: true, reason: 'The font has one width now' }]);
  });
});

describe('words about something else announce nothing:', () => {
  test.each(['Undoes-Fix: 0123456 Another fix', 'Undoes-Fix: FIX', 'Undoes-Fix:', 'Reverts-Fix: 0123456 Another fix'])(
    '%s on the undoing commit',
    (trailer) => {
      const repo = fixedView().branch('work');
      repo.commit(`Tidy\n\n${trailer.replace('FIX', repo.git('rev-parse', 'fix'))}`, UNDO);
      expect(scanned(repo, 1).lost).toMatchObject([{ announced: false }]);
      expect(repo.json(1, 'scan').lost).toMatchObject([{ announced: false }]);
    },
  );

  test.each(['vendor/widgets#12', 'https://example.com/vendor/widgets/pull/12'])(
    "another project's request, as in %s",
    (request) => {
      const repo = Sandbox.repository({ [FILE]: view(LAYOUT.old) });
      repo.commit('Fix the layout (#12)', { [FILE]: view() });
      repo.git('remote', 'add', 'origin', 'git@example.com:fork/shop.git');
      repo.branch('work').commit(`Tidy\n\nReverts ${request}`, UNDO);
      expect(scanned(repo, 1).lost).toMatchObject([{ announced: false }]);
      repo.git('commit', '--amend', '-m', `Tidy\n\nReverts ${request.replace('widgets', 'Shop')}`);
      expect(scanned(repo, 0).lost).toMatchObject([{ announced: true }]);
    },
  );

  test('the revert of a commit to other files, until it names this one too', () => {
    const repo = fixedView();
    repo.commit('Add a style', { 'a.css': ['a {}'] });
    repo.branch('work').git('revert', '--no-edit', 'HEAD');
    repo.write(UNDO).git('commit', '--all', '--amend', '--no-edit');
    const says = (more) => repo.git('commit', '--amend', '-m', repo.git('log', '-1', '--format=%B'), '-m', more);
    says('Also revert the rest.');
    expect(scanned(repo, 1).lost).toMatchObject([{ announced: false }, { announced: true, files: ['a.css'] }]);
    says('Also revert "Fix two reports".');
    expect(scanned(repo, 0).lost).toMatchObject([{ announced: true }, { announced: true }]);
  });
});

test('the revert of a merge announces the undo of its fixes, also after a rename', () => {
  const repo = Sandbox.repository({ 'a.js': view(LAYOUT.old) }).branch('width');
  repo.commit('Fix the width', { 'a.js': view() });
  const merge = repo.checkout('main').merge('width');
  repo.commit('Rename', { 'a.js': null, [FILE]: view() });
  repo.branch('work').git('revert', '--no-edit', '-m', '1', merge);
  expect(scanned(repo, 0).lost).toMatchObject([{ announced: true }]);
});

test('the wrong name for the main branch gets the right one', () => {
  const clone = fixedView().clone();
  const said = (base) => clone.json(2, 'scan', '--base', base).error.message;
  expect(said('origin/master')).toContain('Did you mean origin/main?');
  expect(said('origin/trunk')).not.toContain('Did you mean');
});

test('a shallow clone is no pass, and the remedy works', () => {
  const repo = fixedView();
  repo.commit('More', { 'src/other.js': ['more();'] });
  repo.branch('work').commit('Tidy', UNDO);
  const clone = repo.clone('--depth=2');
  clone.follow(clone.json(2, 'scan', '--base', 'HEAD~').error.message, 'git fetch');
  clone.json(1, 'scan', '--base', 'HEAD~');
});

describe('the gate', () => {
  test('scans with no fix list, in every format', () => {
    const repo = fixedView().branch('work');
    const gate = (...flags) => repo.witness('ci', '--base', 'main', ...flags);
    repo.commit('More', { [FILE]: `${view()}more();\n` });
    expect([gate().status, gate('--scan').status, gate('--no-scan').status]).toEqual([0, 0, 2]);
    repo.commit('Tidy', UNDO);
    expect(repo.json(1, 'ci', '--base', 'main')).toMatchObject({
      scanned: 1,
      undone: [{ files: [FILE] }],
    });
    for (const format of ['text', 'github', 'sarif', 'junit', 'markdown'])
      expect(gate('--format', format)).toMatchObject({
        status: 1,
        stdout: expect.stringContaining(LAYOUT.fixed),
      });
    expect(gate('--format', 'markdown').stdout).toContain(
      `Undoes-Fix: ${repo.git('rev-parse', '--short=7', 'fix')} <reason>`,
    );
  });

  test('still scans once another fix is registered, unless it is told not to', () => {
    const repo = fixedView();
    repo.ok('add', 'START', '--file', 'src/other.js', '--marker', 'start();');
    repo.commit('Set up');
    repo.branch('work').commit('Tidy', UNDO);
    expect(repo.json(1, 'ci', '--base', 'main').undone).toMatchObject([{ files: [FILE], fails: true }]);
    expect(repo.json(0, 'ci', '--base', 'main', '--no-scan').undone).toEqual([]);
  });

  test('leaves a registered fix to the list', () => {
    const repo = guardedView();
    repo.commit('Tidy', UNDO);
    expect(repo.json(1, 'ci', '--base', 'main', '--scan')).toMatchObject({
      newlyRegressed: [{ id: 'VIEW' }],
      undone: [],
    });
    repo.ok('retire', 'VIEW', '--reason', 'The font has one width now');
    repo.json(0, 'ci', '--base', 'main', '--scan');
  });
});
