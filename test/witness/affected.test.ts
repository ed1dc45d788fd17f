import { describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { BEFORE, OPEN, SAFE, states, upload, uploads } from '../support/uploads.js';

const oid = (repo, name) => repo.git('rev-parse', name);

test('a release is affected from the bug on, however its lines looked, until its line has the fix', () => {
  const repo = uploads();
  const answer = repo.json(1, 'contains', 'fix', '--in', 'v*');
  expect(states(answer)).toEqual({
    'v1.0.0': false,
    'v1.1.0': true,
    'v1.2.0': true,
    'v1.2.1': false,
    'v2.0.0-rc.1': true,
    'v2.0.0': true,
    'v2.0.1': true,
    'v2.0.2': false,
  });
  expect(answer.results[0]).toMatchObject({ introduced: oid(repo, 'bug'), why: expect.stringContaining('before') });
  expect(answer.results[3].fixedBy).toBe(oid(repo, 'backport'));
  const { stdout } = repo.witness('contains', 'fix', '--in', 'v*', '--in', 'deploy-17');
  expect(stdout.match(/affected: .*/g)).toEqual([
    'affected: v1.1.0 to v1.2.0 (fixed in v1.2.1)',
    'affected: v2.0.0-rc.1 to v2.0.1 (fixed in v2.0.2)',
  ]);
  const origin = `introduced by ${oid(repo, 'bug').slice(0, 7)}`;
  expect(stdout).toContain(`${origin} (an estimate`);
  expect(repo.witness('contains', 'fix', '--in', 'v*', '--introduced', 'bug').stdout).toContain(`${origin}\n`);
});

test('an archive that is a copy of a tag has the place of that tag', () => {
  const repo = uploads();
  repo.git('archive', '--prefix=package/', '-o', 'old.tgz', 'v1.0.0');
  expect(repo.json(0, 'contains', 'fix', '--in', 'old.tgz').results[0].why).toContain('it comes before');
});

test('any other archive of an old release is told by the old lines', () => {
  const repo = uploads();
  for (const tag of ['v1.0.0', 'v1.1.0', 'fix']) repo.git('archive', '--prefix=package/', '-o', `${tag}.tgz`, tag);
  repo.git('tag', '-d', 'v1.0.0', 'v1.1.0', 'bug');
  expect(states(repo.json(1, 'contains', 'fix', '--in', 'v1.1.0.tgz', 'fix.tgz'))).toEqual({
    'v1.1.0.tgz': true,
    'fix.tgz': false,
  });
  expect(repo.witness('contains', 'fix', '--in', 'v1.0.0.tgz').status).not.toBe(1);
});

describe('the commit that brought the bug in', () => {
  test('may be given', () => {
    const repo = uploads();
    const answer = repo.json(1, 'contains', 'fix', '--in', 'v1.2.0', 'v2.0.0', '--introduced', 'v2.0.0');
    expect(states(answer)).toEqual({ 'v1.2.0': false, 'v2.0.0': true });
    expect(answer.results[0]).toMatchObject({ verdict: 'absent', introduced: oid(repo, 'v2.0.0') });
    expect(repo.json(2, 'contains', 'fix', '--in', 'v1.2.0', '--introduced', 'none').error.code).toBe('not-found');
    expect(repo.json(2, 'contains', 'fix', '--in', 'v1.2.0', '--introduced', 'fix').error.message).toContain(
      'before the fix',
    );
    expect(repo.json(2, 'contains', 'fix', 'bug', '--in', 'main', '--introduced', 'bug').error.code).toBe('usage');
  });

  test('counts on a line that has taken it over in silence', () => {
    const repo = Sandbox.repository({ 'a.js': BEFORE });
    repo.git('branch', 'stable');
    const bug = repo.commit('Keep uploads on disk', { 'a.js': OPEN });
    repo.commit('Fix traversal', { 'a.js': SAFE });
    repo.checkout('stable').commit('Catch up', { 'a.js': OPEN });
    const answer = repo.json(1, 'contains', 'main', '--in', 'stable', 'stable~', '--introduced', bug);
    expect(states(answer)).toEqual({ stable: true, 'stable~': false });
  });

  test("is the one that the fix's message blames", () => {
    const repo = Sandbox.repository({ 'a.js': OPEN });
    const bug = repo.commit('Let guests upload', { 'routes.js': ['route(store);'] });
    repo.commit(`Fix traversal\n\nFixes: ${bug.slice(0, 12)} ("Let guests upload")`, { 'a.js': SAFE });
    expect(states(repo.json(1, 'contains', 'main', '--in', 'main~2', 'main~'))).toEqual({
      'main~2': false,
      'main~': true,
    });
  });

  test.each([
    ['a line', SAFE],
    [
      'a guard',
      OPEN.replace('  fs.write', "  if (!dest.startsWith(options.dir)) throw new Error('outside');\n  fs.write"),
    ],
  ])('is the one that took away %s which the fix puts back', (_, safe) => {
    const repo = Sandbox.repository({ 'a.js': safe });
    const bug = repo.commit('Simplify', { 'a.js': OPEN });
    repo.commit('Fix traversal', { 'a.js': safe });
    expect(repo.json(1, 'contains', 'main', '--in', 'main~2', 'main~').results).toMatchObject([
      { affected: false, introduced: bug },
      { affected: true },
    ]);
  });
});

test('code that is rewritten after the fix, or like the fix on another line, is not decided', () => {
  const repo = uploads();
  repo.commit('Use the vault', { 'src/upload.js': upload('  vault.place(options.dir, file).commit();') });
  repo.branch('other', 'v1.2.0').commit('Rework', {
    'src/upload.js': upload('  disk.write(leafOf(file, [sanitized, basename]));'),
  });
  expect(states(repo.json(2, 'contains', 'fix', '--in', 'main', 'other'))).toEqual({ main: null, other: null });
});

test('a target without the code is not affected only where something shows that it is the right one', () => {
  const repo = uploads().write({ 'other/a.js': ['start();'], 'built/A.class': 'x' });
  expect(repo.json(2, 'contains', 'fix', '--in', 'other').results[0].why).toContain('right target');
  expect(states(repo.json(2, 'contains', 'fix', '--in', 'other', 'built', 'fix'))).toEqual({
    other: false,
    built: null,
    fix: false,
  });
});

describe('A+B', () => {
  const check = (limit) =>
    `export function accept(request) {\n  const size = sizeOf(request.body);\n${limit}  return queue.push(request, size);\n}\n`;
  const [LIMITED, MENDED] = ['size > 1000', 'size > quota.of(request.user)'].map((test) =>
    check(`  if (${test}) throw new RangeError('too large');\n`),
  );

  test('needs both commits, and nothing that lies between them', () => {
    const repo = Sandbox.repository({ 'a.js': OPEN, 'b.js': check(''), 'c.js': BEFORE });
    const first = repo.commit('Fix traversal', { 'a.js': SAFE });
    repo.commit('Count uploads', { 'c.js': BEFORE.replace('  audit', '  metrics.count(options.owner);\n  audit') });
    const second = repo.commit('Limit the size', { 'b.js': LIMITED });
    repo.branch('both', 'main~3').commit('Backport', { 'a.js': SAFE, 'b.js': LIMITED });
    const { results } = repo.json(1, 'contains', `${first}+${second}`, '--in', 'main~3', first, 'both');
    expect(results.map(({ verdict }) => verdict)).toEqual(['absent', 'partial', 'present']);
    expect(repo.json(2, 'contains', `${first}+nothing`, '--in', 'both').error.message).toContain('"nothing"');
  });

  test('is their sum where the second mends the first', () => {
    const repo = Sandbox.repository({ 'b.js': check('') });
    const fix = `${repo.commit('Limit the size', { 'b.js': LIMITED })}+${repo.commit('Use the quota', { 'b.js': MENDED })}`;
    expect(states(repo.json(1, 'contains', fix, '--in', 'main~2', 'main~', 'main'))).toEqual({
      'main~2': true,
      'main~': true,
      main: false,
    });
  });
});

test('several fixes are named before --in, and a folder has one for each patch', () => {
  const repo = uploads();
  const asked = (...fixes) =>
    repo.json(1, 'contains', ...fixes, '--in', 'v1.2.0').results.map(({ fix, verdict }) => `${fix} ${verdict}`);
  expect(asked('fix', 'v1.2.0')).toEqual(['fix absent', 'v1.2.0 present']);
  repo.git('format-patch', '--cover-letter', '-o', 'patches', 'v1.2.0..fix');
  expect(asked('patches')).toEqual([
    'patches/0001-Add-a-limit.patch no-code',
    'patches/0002-Fix-path-traversal-in-uploads.patch absent',
  ]);
});
