import { describe, expect, test } from 'vitest';
import { ids, LIST, MANIFEST, Sandbox } from '../support/sandbox.js';
import { fixedView, guardedView, LAYOUT, SHADE, view } from '../support/views.js';

const [FILE, OTHER] = ['src/view.js', 'src/other.js'];
const UNDO = { [FILE]: view(LAYOUT.old) };
const REWRITE = { [FILE]: view(undefined, 'clampToViewport(screen.bounds, 8);') };
const patchOf = (repo) => `.witness/patches/${repo.readJson(LIST).fixes[0].patch}.json`;

/** VIEW is mostly in its own file, and has one hunk in the other. */
function inTwoFiles() {
  const repo = Sandbox.repository({ [FILE]: view(LAYOUT.old, SHADE.old), [OTHER]: ['start();'] });
  repo.commit('Fix both', { [FILE]: view(), [OTHER]: ['check(input);', 'start();'] });
  repo.ok('init');
  repo.ok('add', 'VIEW', '--from', 'HEAD');
  repo.sign();
  return repo;
}

describe('the hooks', () => {
  test('refuse a commit of an entry without its patch', () => {
    const repo = fixedView();
    repo.ok('add', '--from', 'fix');
    repo.git('add', LIST);
    expect(repo.json(1, 'hook', 'pre-commit').objections).toEqual([expect.stringContaining(patchOf(repo))]);
    repo.git('add', patchOf(repo));
    repo.json(0, 'hook', 'pre-commit');
  });

  test.each([LAYOUT, SHADE])('tell an agent which hunk it has undone', ({ old, fixed }) => {
    const repo = guardedView().write({ [FILE]: view().replace(fixed, old) });
    const { status, stderr } = repo.piped('{"hook_event_name":"Stop"}', 'hook', 'claude');
    expect([status, stderr]).toEqual([2, expect.stringContaining(`fixed: ${fixed}`)]);
  });
});

describe('resolve', () => {
  test('brings back the patch of a fix that a revert has taken', () => {
    const repo = fixedView();
    repo.ok('init');
    repo.commit('Start');
    repo.ok('add', 'VIEW', '--from', 'fix');
    repo.sign();
    const patch = patchOf(repo);
    repo.branch('work').git('revert', '--no-edit', 'HEAD');
    expect(repo.json(0, 'resolve', '--base', 'main').written).toContain(patch);
    expect(repo.json(0, 'verify').summary.pass).toBe(1);
  });

  test('settles the patches where both sides have repinned a fix', () => {
    const repo = guardedView();
    const repin = (code) => {
      repo.write({ [FILE]: view(code) }).ok('repin');
      repo.commit('Rework');
      return patchOf(repo);
    };
    const ours = repin('return render(template, props);');
    repo.checkout('main');
    const theirs = repin('return compose(layers, canvas);');
    // Git takes both patches of a larger fix for renames of the old one by itself.
    repo.checkout('work').run('git', ['merge', '-Xfind-renames=10%', 'main']);
    expect(repo.read(ours)).toContain('<<<<<<<');
    repo.git('checkout', '--ours', LIST, FILE);
    repo.git('add', LIST, FILE);
    repo.git('add', ...repo.json(0, 'resolve').written);
    expect([repo.git('ls-files', '--unmerged'), repo.has(ours), repo.has(theirs)]).toEqual(['', true, false]);
    expect(repo.json(0, 'verify').summary.pass).toBe(1);
  });

  test("signs nothing while any of a fix's files is in conflict", () => {
    const repo = inTwoFiles();
    repo.branch('work').commit('Ours', { [OTHER]: ['check(input);', 'start(1);'] });
    repo.checkout('main').commit('Theirs', { [OTHER]: ['check(input);', 'start(2);'] });
    repo.checkout('work').run('git', ['merge', 'main']);
    expect(repo.json(0, 'resolve')).toMatchObject({ manifest: 'kept', notes: [expect.stringContaining(OTHER)] });
  });
});

test('no file of a lost fix is the subject of an attestation', () => {
  const repo = inTwoFiles();
  repo.ok('add', 'START', '--file', OTHER, '--marker', 'start();');
  repo.write({ [FILE]: view(LAYOUT.old), [OTHER]: ['start();'] }).sign();
  const { subject } = JSON.parse(Buffer.from(repo.json(0, 'export', '--format', 'in-toto').envelope.payload, 'base64'));
  expect(subject.map(({ name }) => name)).toEqual([MANIFEST]);
});

test('a recorded loss that has been rewritten since is no regression, as for `verify`', () => {
  const repo = guardedView().write({ [FILE]: view(undefined, SHADE.old) });
  repo.sign();
  repo.commit('Rework', REWRITE);
  expect(repo.witness('history', 'regressions')).toMatchObject({
    status: 0,
    output: expect.stringMatching(/Rewritten.*VIEW/),
  });
});

test('a branch answers for a fix that the base has registered since it left', () => {
  const repo = fixedView();
  repo.git('branch', 'work');
  repo.ok('add', 'VIEW', '--from', 'fix');
  repo.commit('Guard');
  repo.checkout('work').write(REWRITE);
  expect(ids(repo.json(0, 'ci', '--base', 'main').rewritten)).toEqual(['VIEW']);
  expect(ids(repo.write(UNDO).json(1, 'ci', '--base', 'main').newlyRegressed)).toEqual(['VIEW']);
});

test.each([
  ['undoes a second hunk', UNDO, { [FILE]: view(LAYOUT.old, SHADE.old) }, 'failed', 'newly regressed: VIEW'],
  ['leaves an earlier loss alone', UNDO, { [OTHER]: ['more();'] }, 'passed', '0 registered fixes kept'],
  ['rewrites a hunk', {}, REWRITE, 'passed', '0 registered fixes kept; rewritten, for a person to judge: VIEW'],
])('a task run that %s', (_, before, work, outcome, why) => {
  const repo = guardedView();
  repo.commit('Plan', { ...before, 'tasks.md': ['- [ ] 1. Tidy'] });
  repo.ok('task', 'start', 'tasks.md', '1');
  const { conditions } = JSON.parse(repo.write(work).witness('task', 'finish', '--json').stdout);
  expect(conditions).toContainEqual({ name: 'fixes-kept', outcome, why });
});

describe('the scan of a change', () => {
  const undone = (message = 'Tidy') => {
    const repo = fixedView().branch('work');
    repo.commit(message, UNDO);
    return repo;
  };

  test.each([
    ['Add rollback support', 1],
    ['Handle reverted payments', 1],
    ['view: partially revert the stretching', 0],
    ['Draw plainly\n\nThis rolls back the stretching.', 0],
  ])('takes %j for what it says', (message, exit) => {
    expect(undone(message).json(exit, 'scan', '--base', 'main').lost).toMatchObject([
      { announced: false, fails: exit === 1 },
    ]);
  });

  test('does not let the revert of one hunk excuse the undo of another', () => {
    const repo = undone('Revert the stretching');
    const commit = repo.commit('Tidy', { [FILE]: view(LAYOUT.old, SHADE.old) });
    expect(repo.json(1, 'scan', '--base', 'main').lost).toMatchObject([
      { undoneBy: { commit }, fails: true },
      { fails: false },
    ]);
  });

  test('is not escaped by registering what is left', () => {
    const repo = undone();
    repo.ok('add', '--from', 'fix');
    repo.commit('Guard');
    expect(repo.json(1, 'ci', '--base', 'main').undone).toHaveLength(1);
  });

  test('does not blame a branch for the fixes that a merge is about to bring', () => {
    const repo = fixedView().branch('work', 'fix~');
    repo.commit('More', { [OTHER]: ['more();'] });
    repo.git('merge', '--no-commit', 'main');
    expect(repo.json(0, 'scan', '--base', 'main').lost).toEqual([]);
  });

  test('sees what is not committed', () => {
    const repo = fixedView().branch('work').write(UNDO);
    expect(repo.json(1, 'ci', '--base', 'main').undone[0].undoneBy.subject).toBe('Not committed yet');
    repo.commit('Tidy');
    expect(repo.json(1, 'ci', '--base', 'main', '--scan').notes).toEqual([]);
  });
});
