// The hook for merges, and the programs that write Git's hooks themselves.
import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { CODE, reviewed, started } from '../support/flows.js';
import { BROKEN, FIXED, MARKER, Sandbox } from '../support/sandbox.js';

const MERGE_HOOK = '.git/hooks/pre-merge-commit';

/** On main, beside a branch `side` that has these files. */
function withSide(repo, files) {
  repo.branch('side').commit('Theirs', files);
  return repo.checkout('main');
}

function merge(repo, ...flags) {
  const { status, output } = repo.tryGit('merge', '--no-ff', ...flags, 'side');
  return status === 0 ? 'merged' : output;
}

function completed() {
  const repo = reviewed();
  repo.ok('flow', 'complete');
  return repo;
}

describe('a merge without conflicts', () => {
  test('is refused if it loses a fix, until the hook is taken out', () => {
    const repo = withSide(Sandbox.signed(), { 'src/cart.js': BROKEN });
    const head = repo.head();
    repo.ok('hook', 'install', 'git');
    expect(merge(repo)).toContain('CART-1');
    expect([repo.tryGit('commit', '-m', 'Anyway').status, repo.head()]).toEqual([1, head]);
    repo.git('merge', '--abort');
    repo.ok('hook', 'uninstall', 'git');
    expect([repo.has(MERGE_HOOK), merge(repo)]).toEqual([false, 'merged']);
  });

  test("is refused if it drops the other side's new fix", () => {
    const repo = Sandbox.repository({ 'src/cart.js': BROKEN }).branch('side');
    repo.write({ 'src/cart.js': FIXED }).ok('add', 'CART-1', '--file', 'src/cart.js', '--marker', MARKER);
    repo.commit('Fix');
    repo.checkout('main').commit('Ours', { 'src/cart.js': BROKEN.replace('sum', 'add') });
    repo.ok('hook', 'install', 'git');
    expect(merge(repo, '-X', 'ours')).toContain('CART-1');
  });

  test.each([
    ['whose gate is shut', started],
    ['whose log is not committed yet', completed],
  ])("brings others' code past a workflow %s", (_, make) => {
    const [repo, other] = [make(), new Sandbox()];
    repo.git('worktree', 'add', '-q', '-b', 'side', other.root);
    other.commit('Theirs', { 'src/theirs.js': ['theirs();'] });
    repo.ok('hook', 'install', 'git');
    expect(merge(repo)).toBe('merged');

    // As a post-merge hook would commit, with the merge's environment.
    repo.write(CODE).git('add', 'src');
    repo.withEnv({ [`GITHEAD_${other.head()}`]: 'side' }).json(1, 'hook', 'pre-commit');
  });

  test('is covered once a hook for commits alone is installed again', () => {
    const repo = withSide(Sandbox.signed(), { 'src/cart.js': BROKEN });
    repo.ok('hook', 'install', 'git');
    const before = repo.write({ [MERGE_HOOK]: null }).read('.git/hooks/pre-commit');
    repo.ok('hook', 'install', 'git');
    expect(repo.read('.git/hooks/pre-commit')).toBe(before);
    expect(merge(repo)).toContain('CART-1');
  });

  test('keeps a link from its hook to the one for commits', () => {
    const repo = withSide(Sandbox.signed(), { 'src/cart.js': BROKEN });
    chmodSync(repo.write({ '.git/hooks/pre-commit': '#!/bin/sh\ntrue\n' }).path('.git/hooks/pre-commit'), 0o755);
    symlinkSync('pre-commit', repo.path(MERGE_HOOK));
    expect(repo.json(0, 'hook', 'install', 'git').files.map(({ changed }) => changed)).toEqual([true, false, true]);
    expect(merge(repo)).toContain('CART-1');
  });
});

describe('a hook manager', () => {
  const lefthook = (entry) => ['pre-commit', 'pre-merge-commit'].map((hook) => parse(entry)[hook].commands.witness.run);
  const preCommit = (entry) => {
    const [hook] = parse(entry).repos[0].hooks;
    expect(hook).toMatchObject({ always_run: true, pass_filenames: false, stages: ['pre-commit', 'pre-merge-commit'] });
    return [hook.entry];
  };

  test.each([
    ['husky', '.husky/pre-push', ['.husky/pre-commit', '.husky/pre-merge-commit'], (entry) => [entry]],
    ['husky', 'web/.husky/_/h', ['web/.husky/pre-commit', 'web/.husky/pre-merge-commit'], (entry) => [entry]],
    ['lefthook', 'lefthook.yml', ['lefthook.yml'], lefthook],
    ['lefthook', '.config/lefthook-local.toml', ['.config/lefthook-local.toml'], lefthook],
    ['pre-commit', '.pre-commit-config.yaml', ['.pre-commit-config.yaml'], preCommit],
  ])('%s, known by %s, gets an entry that refuses a lost fix', (name, sign, files, commandsOf) => {
    const repo = Sandbox.signed().write({ [sign]: '' });
    if (sign.endsWith('/_/h')) repo.git('config', 'core.hooksPath', sign.slice(0, -2));
    const { managers } = repo.json(0, 'hook', 'install', 'git');
    expect(managers[0]).toMatchObject({ name, files });
    expect(repo.ok('hook', 'install', 'git').stdout).toContain(`\n${managers[0].entry}\n`);
    repo.ok('hook', 'uninstall', 'git');
    const statuses = () => new Set(commandsOf(managers[0].entry).map((line) => repo.run('sh', ['-ec', line]).status));
    expect(statuses()).toEqual(new Set([0]));
    repo.write({ 'src/cart.js': BROKEN }).git('add', 'src');
    expect(statuses()).toEqual(new Set([1]));
  });

  test('that leaves our hook alone gets none, as Husky before version 9', () => {
    const repo = Sandbox.signed().write({ '.husky/_/husky.sh': '' });
    repo.git('config', 'core.hooksPath', '.husky');
    expect(repo.json(0, 'hook', 'install', 'git').managers).toEqual([]);
  });
});
