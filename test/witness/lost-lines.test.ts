import { expect, test } from 'vitest';
import { verify } from '../../src/index.js';
import { LIST, Sandbox } from '../support/sandbox.js';

const GUARD = 'guard(order);';
const BEFORE = ['one();', 'two();', GUARD, 'four();', 'five();'];
const WITHOUT = BEFORE.filter((line) => line !== GUARD);

function having(definition = {}, lines = BEFORE) {
  return Sandbox.repository({
    'a.js': lines,
    [LIST]: { fixes: [{ id: 'A', file: 'a.js', marker: GUARD, ...definition }] },
  });
}

const resultIn = async (repo, options = {}) => (await verify({ ...repo.options, ...options })).results[0];

test.each([
  ['deleted', WITHOUT, 3],
  ['replaced', BEFORE.with(2, 'other();'), 3],
  ['deleted below new lines', ['x();', 'y();', ...WITHOUT], 5],
  ['deleted with the end of the file', ['one();'], 1],
  ['deleted with everything', [], 1],
  ['commented out further down', ['x();', ...BEFORE.with(2, `// ${GUARD}`)], 4],
  ['deleted as the line endings change', ['x();', ...WITHOUT].map((line) => `${line}\r`), 4],
])('a fix that is %s stood at a line that exists today', async (_, lines, line) => {
  const repo = having().write({ 'a.js': lines });
  expect((await resultIn(repo)).line).toBe(line);
  repo.commit('Lose it');
  expect((await resultIn(repo)).line).toBe(line);
});

test('the line follows the edits made since the loss, and --at has its own', async () => {
  const repo = having();
  const lost = repo.commit('Lose it', { 'a.js': WITHOUT });
  repo.commit('Grow', { 'a.js': ['x();', 'y();', 'z();', ...WITHOUT] });
  expect((await resultIn(repo)).line).toBe(6);
  expect((await resultIn(repo, { at: lost })).line).toBe(3);
});

test('the matcher finds it: in another layout, and not in a comment', async () => {
  const repo = having({}, [`// ${GUARD}`, 'one();', 'two();', 'guard( order );', 'five();']);
  expect((await resultIn(repo.write({ 'a.js': ['one();', 'two();', 'five();'] }))).line).toBe(3);
});

test('of several places it is the one that was lost', async () => {
  const repo = having({ count: 2 }, [GUARD, ...BEFORE]).write({ 'a.js': [GUARD, ...WITHOUT] });
  expect(await resultIn(repo)).toMatchObject({ reason: 'count', line: 4 });
});

test('text that came back is where it stands', async () => {
  const repo = having({ absent: 'eval(' }).write({ 'a.js': [...BEFORE, 'eval(text);'] });
  expect(await resultIn(repo)).toMatchObject({ reason: 'came-back', line: 6 });
});

test('a fix that was lost after a move has a line in its new file', async () => {
  const repo = having();
  repo.commit('Move', { 'a.js': null, 'b.js': ['x();', ...BEFORE] });
  repo.commit('Lose it', { 'b.js': ['x();', ...WITHOUT] });
  expect(await resultIn(repo)).toMatchObject({ movedTo: 'b.js', line: 4 });
});

test('there is none for a fix that is present, never was, or has no file', async () => {
  expect(await resultIn(having())).toMatchObject({ status: 'pass', line: null });
  expect(await resultIn(having({}, WITHOUT))).toMatchObject({ status: 'regressed', line: null });
  expect(await resultIn(having().write({ 'a.js': null }))).toMatchObject({ status: 'missing', line: null });
});

test('where every fix passes, no commit is read for it', async () => {
  const repo = having().write({ '.git/objects': null }).write({ '.git/objects/info/none': '' });
  expect(await resultIn(repo)).toMatchObject({ status: 'pass' });
});
