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
  (await collect(repo, (repository) => patches(repository, commits)))
    .flat()
    .flatMap(({ commit, files }) => files.map((file) => ({ commit, ...file })));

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

test('the edits are those of git log -p, and stand between their lines in the old file and in the new', async () => {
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
      const around = (lines, { above, below }) => ['', ...above, ...lines, ...below, ''].join('\n');
      for (const edit of patch.edits()) {
        expect(`\n${linesOf(was).join('\n')}\n`).toContain(around(edit.removed, edit));
        expect(`\n${linesOf(is).join('\n')}\n`).toContain(around(edit.added, edit));
      }
    }
    const log = repo.run('git', ['log', '--reverse', '-p', '-U2', `HEAD~${commits.length}..`], { encoding: 'latin1' });
    const bodies = log.stdout
      .split(/^(?:diff --git|commit) .*\n/m)
      .flatMap((section) => section.split(/^@@ .*\n/m).slice(1));
    const runs = bodies.flatMap((body) => body.replace(/^\\.*\n/gm, '').match(/(?:(?<![^\n])[-+][^\n]*\n)+/g));
    const counts = (run) => ['-', '+'].map((sign) => run.split('\n').filter((one) => one[0] === sign).length);
    expect(found.flatMap((patch) => patch.edits()).map(({ removed, added }) => [removed.length, added.length])).toEqual(
      runs.map(counts),
    );
  });
  await fc.assert(property, { numRuns: 20 });
});

test('a rename has both names and its blobs, and an added or deleted file has one blob', async () => {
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
    { path: 'fresh', before: undefined, after: repo.git('rev-parse', 'HEAD:fresh') },
    { path: 'gone', before: repo.git('rev-parse', 'HEAD~:gone'), after: undefined },
    {
      oldPath: 'ol"d é',
      path: 'new\tname',
      before: repo.git('rev-parse', 'HEAD~:ol"d é'),
      after: repo.git('rev-parse', 'HEAD:new\tname'),
    },
    { oldPath: 'same', path: 'twin', before: undefined, after: undefined },
  ]);
  expect(found[2].edits()).toEqual([
    { line: 11, above: ['line 8', 'line 9'], removed: [], added: ['more'], below: [] },
  ]);
});

test('a link has no blobs, a huge patch is not kept, and the file after them is read', async () => {
  const repo = Sandbox.repository();
  const [, commit] = ['one', 'two'].map((word) => {
    repo.write({ 'b.txt': word.repeat(6_000_000), 'z.js': `${word}\n` });
    repo.run('ln', ['-sfn', word, 'link']);
    return repo.commit(word);
  });
  expect(
    (await patchesOf(repo, commit)).map((patch) => [patch.path, patch.edits()?.length, 'pointers' in patch]),
  ).toEqual([
    ['b.txt', undefined, false],
    ['link', 1, true],
    ['z.js', 1, false],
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
  expect(found.flat()).toEqual([{ oid, time: 1000 * repo.git('log', '-1', '--format=%ct'), message: `${message}\n` }]);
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
