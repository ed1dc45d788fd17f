// A workflow among the everyday moves of Git.
import { describe, expect, test } from 'vitest';
import { CODE, hook, implementing, project, reviewed } from '../support/flows.js';
import { Sandbox } from '../support/sandbox.js';

const THEIRS = { 'src/big.js': Array(400).fill('theirs();'), 'src/cart.js': ['cart();', 'theirs();'] };
const scope = (repo) => repo.json(0, 'flow', 'status').scope;

/** Commits on a branch from another worktree. */
function commitOn(repo, branch, files) {
  const other = new Sandbox();
  repo.git('worktree', 'add', '-q', other.root, branch);
  other.commit('Theirs', files);
  repo.git('worktree', 'remove', other.root);
}

describe('what the main branch brings in', () => {
  test.each(['merge', 'rebase'])('by a %s is neither on the budget nor in the review', (way) => {
    const repo = reviewed().branch('work');
    repo.commit('Midway');
    commitOn(repo, 'main', THEIRS);
    repo.git(way, 'main');
    const tool_input = { file_path: repo.path('src/more.js'), content: 'more();\n' };
    const edit = (more) =>
      hook(repo, { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { ...tool_input, ...more } }).status;
    expect([edit({}), edit({ content: 'more();\n'.repeat(249) })]).toEqual([0, 2]);
    expect(scope(repo)).toMatchObject({ files: 1, added: 2 });
    repo.ok('flow', 'complete');
  });

  test('by a pull on main is not either, while to undo it is', () => {
    const origin = project();
    const repo = origin.clone();
    repo.ok('flow', 'start', 'total');
    origin.commit('Theirs', THEIRS);
    repo.write(CODE).git('pull', '-q');
    expect(scope(repo)).toMatchObject({ files: 1, added: 2 });
    expect(scope(repo.write({ 'src/cart.js': ['cart();'] }))).toMatchObject({ files: 2, added: 2, deleted: 1 });
  });

  test('may have been committed on a visit from this worktree', () => {
    const repo = implementing().branch('work');
    repo.commit('Midway');
    repo.checkout('main').commit('Hotfix', THEIRS);
    repo.checkout('work').merge('main');
    expect(scope(repo)).toMatchObject({ files: 1, added: 2 });
  });

  test("hides neither the workflow's own commits on it, nor another branch's", () => {
    const repo = implementing();
    repo.git('add', 'src');
    repo.git('commit', '-m', 'Without the ledger');
    expect(scope(repo.branch('work'))).toMatchObject({ files: 1, added: 2 });

    const other = implementing().branch('work');
    other.git('branch', 'task');
    commitOn(other, 'task', THEIRS);
    other.git('merge', 'task');
    expect(scope(other)).toMatchObject({ files: 3, added: 403 });
  });
});

test('a clone can resume and close a workflow whose first commit has been rebased away', () => {
  const repo = project().branch('work');
  repo.commit('Earlier', { 'src/earlier.js': ['earlier();'] });
  repo.ok('flow', 'start', 'total');
  repo.commit('Midway', CODE);
  commitOn(repo, 'main', THEIRS);
  repo.git('rebase', 'main');
  const clone = repo.clone();
  expect(clone.json(0, 'flow', 'resume', 'total').scope).toMatchObject({ files: 2, added: 3 });
  clone.ok('flow', 'abandon', '--reason', 'r');
});

/** What the commit gate says of these paths. */
function objections(repo, ...paths) {
  repo.git('add', ...paths);
  return JSON.parse(repo.witness('hook', 'pre-commit', '--json').stdout).objections.join('\n');
}

test('a workflow is active again on its branch, whatever was started elsewhere meanwhile', () => {
  const repo = project().branch('work');
  repo.ok('flow', 'start', 'total');
  repo.commit('Midway');
  repo.checkout('main').ok('flow', 'start', 'hotfix');
  repo.ok('flow', 'abandon', '--reason', 'r');
  repo.commit('Log');
  expect(repo.branch('more', 'work').json(0, 'flow', 'status')).toMatchObject({ id: 'total', active: true });
  repo.checkout('work').merge('main');
  expect(objections(repo.write(CODE), 'src')).toContain('the gate of total is not open');
});

test('a workflow that has left main with its first commit does not block main', () => {
  const repo = project();
  repo.ok('hook', 'install', 'git');
  repo.ok('flow', 'start', 'total');
  repo.branch('work').commit('Midway');
  expect(objections(repo.checkout('main').write(CODE), 'src')).toBe('');
});

test('the next start frees neither the log of a success nor a late edit of its code', () => {
  const repo = reviewed();
  repo.ok('flow', 'complete');
  repo.write({ 'src/total.js': ['late'] }).ok('flow', 'start', 'next');
  repo.follow(objections(repo, 'test'), 'witness flow log');
  expect(objections(repo, 'test')).toBe('');
  expect(objections(repo, 'src')).toContain('the gate of next is not open for src/total.js');
});

test.each(['merge --squash work', 'reset --soft main'])('after a success and later work, git %s commits', (command) => {
  const repo = reviewed().branch('work');
  repo.ok('flow', 'complete');
  repo.commit('Done');
  repo.commit('Later', { 'src/total.js': ['later'] });
  repo.checkout(command.startsWith('merge') ? 'main' : 'work').git(...command.split(' '));
  expect(objections(repo, '-A')).toBe('');
});

test('a review stays fresh when Git converts line endings', () => {
  const repo = reviewed();
  repo.git('config', 'core.autocrlf', 'true');
  repo.git('stash', '-u');
  repo.git('stash', 'pop');
  expect(repo.read('src/total.js')).toContain('\r\n');
  expect(repo.json(0, 'flow', 'status').gate.outcome).toBe('passed');
});

test('a mode that was not reviewed is not committed', () => {
  const repo = reviewed();
  expect(objections(repo, '--chmod=+x', 'src/total.js')).toContain('not what was reviewed');
  repo.git('config', 'core.fileMode', 'false');
  expect(objections(repo, 'src')).toBe('');
});

test("ci names the branch's code that no success has reviewed, and does not fail for it", () => {
  const repo = reviewed().branch('work');
  const notes = () => repo.json(0, 'ci', '--base', 'main', '--no-scan').notes;
  repo.ok('flow', 'complete');
  repo.commit('Done', { 'README.md': ['docs'] });
  commitOn(repo, 'main', THEIRS);
  repo.git('rebase', 'main');
  expect(notes()).toEqual([]);
  repo.commit('Later', { 'src/total.js': ['later'], 'src/more.js': ['more'], 'src/big.js': null });
  expect(notes()).toEqual([expect.stringMatching(/: src\/big.js, src\/more.js, src\/total.js$/)]);
});

test("the remedy for an unfinished workflow works in a teammate's clone", () => {
  const repo = implementing().branch('work');
  repo.commit('Midway');
  const clone = repo.clone();
  clone.follow(clone.json(1, 'ci', '--base', 'origin/main').workflowProblems[0].message, 'witness flow');
  clone.ok('flow', 'abandon', '--reason', 'r');
  clone.ok('ci', '--base', 'origin/main');
});
