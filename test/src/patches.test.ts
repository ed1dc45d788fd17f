import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesFromParents, messages, patches } from '../../src/git/patches.js';
import { Repository } from '../../src/git/repository.js';
import { Sandbox } from '../support/sandbox.js';

async function collect(repo, read) {
  const repository = Repository.at(repo.root);
  const found = [];
  try {
    for await (const run of read(repository)) found.push(run);
    return found;
  } finally {
    await repository.close();
  }
}

const patchesOf = async (repo, ...commits) =>
  (await collect(repo, (repository) => patches(repository, commits))).flat();

/** Text that looks like the syntax around it. */
const line = fc.oneof(
  fc.constantFrom('', 'a', 'b', 'c\r', '-- a/x', '++ b/x', '@@ -1 +1 @@', 'diff --git a/x b/x', '\x01abc', 'é'),
  fc.constantFrom('\\ No newline at end of file', 'rename from x', 'index 1..2 120000'),
  // Longer than a pipe's buffer when there are a few, so that sections straddle chunks.
  fc.nat(40_000).map((length) => 'x'.repeat(length)),
);
const content = fc.array(line, { maxLength: 6 }).map((lines) => lines.join('\n'));
const NAMES = [
  'a.js',
  'with space',
  'a b/c d',
  'naïve/日本.js',
  'quo"te',
  'back\\slash',
  'tab\t',
  'new\nline',
  'x 120000',
];
const history = fc.array(fc.dictionary(fc.constantFrom(...NAMES), content, { minKeys: 2 }), {
  minLength: 2,
  maxLength: 4,
});
const linesOf = (text) => (text === '' ? [] : Buffer.from(text).toString('latin1').replace(/\n$/, '').split('\n'));

test('the hunks are those of git log -p, and turn each old file into the new one', async () => {
  const property = fc.asyncProperty(history, async (steps) => {
    const state = Object.fromEntries(NAMES.map((name) => [name, 'start\n']));
    const repo = Sandbox.repository(state);
    const commits = [];
    const expected = [];
    for (const files of steps) {
      const commit = repo.commit('Change', files);
      commits.push(commit);
      for (const [path, text] of Object.entries(files))
        if (text !== state[path]) expected.push({ commit, path, was: state[path], is: text });
      Object.assign(state, files);
    }

    const found = await patchesOf(repo, ...commits);
    expect(found.length).toBe(expected.length);
    for (const { commit, path, was, is } of expected) {
      const patch = found.find((other) => other.commit === commit && other.path === path);
      const lines = linesOf(was);
      for (const { oldStart, newStart, removed, added } of patch.hunks()) {
        expect(linesOf(was).slice(oldStart, oldStart + removed.length)).toEqual(removed);
        lines.splice(newStart, removed.length, ...added);
      }
      expect(lines).toEqual(linesOf(is));
    }
    const log = repo.run('git', ['log', '--reverse', '-p', '-U0', `HEAD~${commits.length}..`], { encoding: 'latin1' });
    const headers = [...log.stdout.matchAll(/\n@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))?/g)];
    expect(found.flatMap((patch) => patch.hunks()).map(({ removed, added }) => [removed.length, added.length])).toEqual(
      headers.map(([, removed = 1, added = 1]) => [Number(removed), Number(added)]),
    );
  });
  await fc.assert(property, { numRuns: 20 });
});

test('a rename has both names and its blobs; added and deleted files are left out', async () => {
  const lines = Array.from({ length: 10 }, (_, index) => `line ${index}`);
  const repo = Sandbox.repository({ 'ol"d é': lines, same: 'kept as it is\n', gone: 'x\n' });
  const commit = repo.commit('Move', {
    'ol"d é': null,
    'new\tname': [...lines, 'more'],
    same: null,
    twin: 'kept as it is\n',
    gone: null,
    fresh: 'y\n',
  });
  const found = await patchesOf(repo, commit);
  expect(found).toMatchObject([
    {
      oldPath: 'ol"d é',
      path: 'new\tname',
      before: repo.git('rev-parse', 'HEAD~:ol"d é'),
      after: repo.git('rev-parse', 'HEAD:new\tname'),
    },
    { oldPath: 'same', path: 'twin', before: undefined, after: undefined },
  ]);
  expect(found[0].hunks()).toEqual([{ oldStart: 10, newStart: 10, removed: [], added: ['more'] }]);
});

test('binary files, links and huge patches have no hunks, and the file after them is read', async () => {
  const repo = Sandbox.repository();
  const [, commit] = ['one', 'two'].map((word) => {
    repo.write({ 'a.bin': `\0${word}`, 'b.txt': `${word}\n`.repeat(100_000), 'z.js': `${word}\n` });
    repo.run('ln', ['-sfn', word, 'link']);
    return repo.commit(word);
  });
  expect((await patchesOf(repo, commit)).map((patch) => [patch.path, patch.hunks().length])).toEqual([
    ['a.bin', 0],
    ['b.txt', 0],
    ['link', 0],
    ['z.js', 1],
  ]);
});

test('a blob that is missing is an error that names it', async () => {
  const repo = Sandbox.repository({ a: 'one\n' });
  const commit = repo.commit('Change', { a: 'two\n' });
  const blob = repo.git('rev-parse', 'HEAD:a');
  repo.write({ a: null, [`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]: null });
  await expect(patchesOf(repo, commit)).rejects.toMatchObject({ code: 'git', message: expect.stringContaining(blob) });
});

test('a message that looks like a header stays a message', async () => {
  const repo = Sandbox.repository({ a: 'one\n' });
  const since = repo.head();
  const message = `First\n\ncommit ${since}\nnaïve`;
  const oid = repo.commit(message);
  const found = await collect(repo, (repository) => messages(repository, oid, since));
  expect(found.flat()).toEqual([{ oid, message: `${message}\n` }]);
});

test('a merge has one list of changes for each parent, even an empty one', async () => {
  const repo = Sandbox.repository({ ':a': 'one\n' });
  const [start, before] = repo.git('rev-parse', 'HEAD', 'HEAD::a').split('\n');
  const side = repo.branch('side').commit('Change', { ':a': 'two\n' });
  const oid = repo.checkout('main').merge('side');
  const merges = [{ oid, parents: [start, side] }];
  expect(await collect(repo, (repository) => changesFromParents(repository, merges))).toEqual([
    [[{ path: ':a', before, after: repo.git('rev-parse', 'HEAD::a') }], []],
  ]);
});
