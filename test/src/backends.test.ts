import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { embeddedBackend } from '../../src/git/embedded.js';
import { locate } from '../../src/git/location.js';
import { programBackend } from '../../src/git/program.js';
import { Repository } from '../../src/git/repository.js';
import { BROKEN, FIXED, MANIFEST, Sandbox, temporaryFolder } from '../support/sandbox.js';

const BACKENDS = [
  ['the git program', (root) => programBackend(root)],
  ['isomorphic-git', (root, prefix = '') => embeddedBackend(locate(root), prefix, new Set())],
];

describe.each(BACKENDS)('%s', (_, open) => {
  test.each(['loose', 'packed'])('reads %s refs, commits and blobs as Git does', async (storage) => {
    const repo = Sandbox.repository({ 'a.txt': 'one\n', 'é/ü.bin': Buffer.from([0, 255]) });
    const root = repo.head();
    repo.git('tag', '-a', '-m', 'Tag', 'v1');
    const side = repo.branch('side').commit('Side', { 'b.txt': 'two\n' });
    const main = repo.checkout('main').commit('Main', { 'a.txt': 'three\n' });
    const merge = repo.merge('side');
    if (storage === 'packed') repo.git('gc', '-q');
    const backend = await open(repo.root);

    for (const revision of ['HEAD', 'side', 'v1', 'HEAD^2', 'HEAD~2', 'main^2^', side.slice(0, 9)]) {
      expect(await backend.resolve(revision), revision).toBe(repo.git('rev-parse', `${revision}^{commit}`));
    }
    const blob = repo.git('rev-parse', 'HEAD:é/ü.bin');
    for (const revision of ['nope', 'HEAD~9', '--all', 'f'.repeat(40), blob]) {
      expect(await backend.resolve(revision), revision).toBeUndefined();
    }
    expect(await backend.branch()).toBe('main');
    expect(await backend.originUrl()).toBeUndefined();
    repo.git('remote', 'add', 'origin', '../team/shop');
    expect(await backend.originUrl()).toBe('../team/shop');
    expect(await backend.object(blob, 2)).toEqual(Buffer.from([0, 255]));
    expect(await backend.object(blob, 1)).toBe('too-large');
    expect(await backend.object('f'.repeat(40), 9)).toBeUndefined();
    await backend.saveBlob(blob, repo.path('saved'));
    expect(readFileSync(repo.path('saved'))).toEqual(Buffer.from([0, 255]));
    expect(await backend.mergeBase(main, side)).toBe(root);
    const ancestry = await backend.ancestry([merge]);
    expect([ancestry.length, ancestry[0], ancestry[3]]).toEqual([
      4,
      { oid: merge, parents: [main, side] },
      { oid: root, parents: [] },
    ]);
    backend.close();
  });

  test('knows what is tracked, ignored and touched, from a root below the top', async () => {
    const repo = Sandbox.repository({ '.gitignore': 'out/\n', 'top.txt': '', 'app/a.txt': '', 'app/é.txt': '' });
    repo.write({ 'app/a.txt': 'changed', 'app/new/b.txt': '', 'app/out/c.txt': '', '.git/info/exclude': '*.tmp\n' });
    const backend = await open(repo.path('app'), 'app/');
    expect([...(await backend.index()).keys()]).toEqual(['a.txt', 'é.txt']);
    expect(await backend.ignored(['a.txt', 'out/unbuilt.js', ':x.tmp'])).toEqual(new Set(['out/unbuilt.js', ':x.tmp']));
    const touched = await backend.touchedPaths();
    expect(touched.filter((path) => path !== 'é.txt').sort()).toEqual(['a.txt', 'new/b.txt']);
    backend.close();
  });
});

describe('without a git program', () => {
  const slim = (repo) => repo.withEnv({ PATH: temporaryFolder() });

  test('regen, verify, history and ci give the same answers', () => {
    const repo = Sandbox.signed();
    repo.addFix('MOVED-1').sign();
    repo.branch('work').branch('side').commit('Lose it', { 'src/cart.js': BROKEN });
    repo.commit('Move', { 'src/MOVED-1.js': null, 'src/new.js': 'guard("MOVED-1");\n' });
    repo.checkout('work').merge('side');
    repo.git('gc', '-q');
    for (const command of [['verify'], ['history', 'regressions'], ['ci', '--base', 'main', '--no-scan']]) {
      expect(slim(repo).json(1, ...command)).toEqual(repo.json(1, ...command));
    }
    slim(repo).ok('verify', '--at', 'main');
    repo.write({ 'src/cart.js': FIXED });
    expect(slim(repo).json(2, 'ci', '--base', 'main').error.message).toMatch(/--no-scan.*needs the git program/);
    slim(repo).ok('regen');
    expect(repo.readJson(MANIFEST).manifest).toMatchObject({
      gitCommit: repo.head(),
      branch: 'work',
      dirty: ['src/cart.js'],
    });
  });

  test.each(['baseline', 'scope', 'scan', 'rule run', 'flow start a', 'ci --base HEAD'])(
    '%s says that it needs the git program',
    (command) => {
      const repo = Sandbox.signed();
      repo.ok('rule', 'new', 'demo');
      repo.commit('Add a rule');
      const { error } = slim(repo).json(2, ...command.split(' '));
      expect(error).toEqual({ code: 'git', message: 'this needs the git program, which is not on PATH. Install Git.' });
    },
  );

  test('what isomorphic-git cannot read is exit 2, by name', () => {
    const repo = Sandbox.signed();
    const [linked, shared] = [new Sandbox(), new Sandbox()];
    repo.git('worktree', 'add', '-q', '--detach', linked.root);
    shared.git('clone', '-q', '--shared', repo.root, '.');
    const cases = {
      'linked worktree': linked,
      alternates: shared,
      'SHA-256': Sandbox.signed({}, '--object-format=sha256'),
    };
    for (const [name, one] of Object.entries(cases)) {
      expect(slim(one).json(2, 'regen').error.message).toContain(name);
      one.ok('regen');
    }
  });
});

test('a question that comes after the repository is closed leaves no process running', async () => {
  const repo = Sandbox.repository({ 'a.txt': 'one\n' });
  const repository = Repository.at(repo.root);
  await repository.close();
  await expect(repository.object(repo.head())).rejects.toThrow('git cat-file has ended');
});

test("a repository that Git refuses is reported in Git's words, and not as one without commits", () => {
  const repo = Sandbox.repository({ 'a.txt': 'one\n' });
  repo.write({ '.git/config': '[core\n' });
  expect(repo.json(2, 'scan').error).toMatchObject({ code: 'git', message: expect.stringContaining('bad config') });
});
