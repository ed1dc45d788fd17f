import { readFileSync, symlinkSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { byVersion, versionIn } from '../../src/releases/versions.js';
import { BROKEN, FIXED, LIST, MARKER, Sandbox } from '../support/sandbox.js';

const REWRITTEN = BROKEN.replace('\n', '\n  schema.validate(payload, rules.order);\n');
const verdicts = ({ results }) => results.map(({ target, verdict }) => `${target} ${verdict}`);

/** Fixed in 1.10.0, and taken back in 2.0.0. The tag `fix` is the fix. */
const released = () =>
  Sandbox.shared(['released'], () => {
    const repo = Sandbox.repository({ 'README.md': ['Shop'] });
    const release = (tag, message, files) => repo.git('tag', '-a', '-m', tag, tag, repo.commit(message, files));
    release('v0.1.0', 'Plan');
    release('v1.9.0', 'Add the cart', { 'src/cart.js': BROKEN });
    release('fix', 'Fix: reject empty orders', { 'src/cart.js': FIXED, 'test/cart.js': ['check();'] });
    release('v1.10.0', 'Release');
    release('v2.0.0', 'Tidy', { 'src/cart.js': BROKEN });
    release('next', 'Validate', { 'src/cart.js': REWRITTEN });
    return repo;
  });

test('answers by content for each tag, in version order', () => {
  const repo = released();
  const answer = repo.json(1, 'contains', 'fix', '--in', 'v*');
  expect(verdicts(answer)).toEqual(['v0.1.0 no-code', 'v1.9.0 absent', 'v1.10.0 present', 'v2.0.0 absent']);
  expect(answer).toMatchObject({
    ok: false,
    results: { 2: { fix: 'fix', hunks: [{ file: 'src/cart.js', line: 2, verdict: 'present' }] } },
  });
  expect(repo.witness('contains', 'fix', '--in', 'v*').stdout).toMatch(
    /v1\.10\.0 +✓ present.*fixed from v1\.10\.0; lost again in v2\.0\.0.*src\/cart\.js:2\n +fixed: if \(items\.length === 0\)/s,
  );
});

test('the imports of a fix count where the rest of it is in settings', () => {
  const code = (from) => ({
    'lib/body.js': [`const { Buffer } = require('${from}');`, '', 'exports.body = (text) => Buffer.from(text);'],
  });
  const settings = (more) => ({
    'package.json': JSON.stringify(
      { name: 'shop', dependencies: { router: '^2.0.0', ...more, send: '^1.1.0' } },
      null,
      2,
    ),
  });
  const repo = Sandbox.repository({ ...code('old-buffer'), ...settings({ 'old-buffer': '5.2.1' }) });
  const fix = repo.commit('Fix: use the built-in buffer', { ...code('node:buffer'), ...settings() });
  repo.branch('work').commit('Sync', code('old-buffer'));
  expect(verdicts(repo.json(1, 'contains', fix, '--in', 'main', '--in', 'work'))).toEqual([
    'main present',
    'work partial',
  ]);
  expect(repo.json(1, 'scan', '--base', 'main').lost).toMatchObject([{ files: ['lib/body.js'] }]);
});

test('the summary calls no release unfixed that it cannot judge, and does not speak of branches', () => {
  const repo = released();
  for (const tag of ['v3.0.0', 'v3.1.0']) repo.git('tag', tag, 'next');
  const summary = (...targets) =>
    /^fix: (.*)/m.exec(repo.witness('contains', 'fix', ...targets.flatMap((one) => ['--in', one])).stdout)[1];
  expect(summary('v3.*')).toBe('cannot tell from v3.0.0');
  expect(summary('v1.9.0', 'v2.0.0', 'fix')).toBe('fixed in none of these versions');
});

test('a release line that came out before the fix has not lost it', () => {
  const repo = released().branch('old', 'v1.9.0');
  repo.git(
    'tag',
    'v1.8.1',
    repo.withEnv({ GIT_AUTHOR_DATE: '2090-01-01T00:00:00Z' }).commit('Backport', { 'src/cart.js': FIXED }),
  );
  expect(repo.witness('contains', 'fix', '--in', 'v1.*').stdout).toContain(
    'fixed from v1.8.1; unfixed from v1.9.0; fixed from v1.10.0',
  );
});

test('ranges go by version, and an archive has lost a fix only within its own line', () => {
  const repo = released();
  const packed = { '1.10.0': 'v1.9.0', '1.9.0': 'v1.9.0', '1.9.1': 'fix', '1.10.1': 'fix', '1.10.2': 'v1.9.0' };
  for (const [version, tag] of Object.entries(packed)) repo.git('archive', '-o', `a-${version}.tgz`, tag);
  expect(repo.witness('contains', 'fix', '--in', ...Object.keys(packed).map((one) => `a-${one}.tgz`)).stdout).toContain(
    'fix: fixed from a-1.9.1.tgz; unfixed from a-1.10.0.tgz; fixed from a-1.10.1.tgz; lost again in a-1.10.2.tgz\n',
  );
});

test('the archives that a shell makes of a pattern are targets, wherever the fix stands', () => {
  const repo = released().write({ [LIST]: { fixes: [{ id: 'CART-1', file: 'src/cart.js', marker: MARKER }] } });
  repo.git('archive', '-o', 'a.tgz', 'v1.9.0');
  repo.git('archive', '-o', 'b.tgz', 'fix');
  for (const fix of [[], ['fix']])
    expect(repo.json(1, 'contains', '--in', 'a.tgz', 'b.tgz', ...fix).results).toMatchObject([
      { fix: fix[0] ?? 'CART-1', target: 'a.tgz', verdict: 'absent' },
      { target: 'b.tgz', verdict: 'present' },
    ]);
});

test.each([
  [0, ['v1.10.0']],
  [0, ['v1.10.0', 'v0.1.0']],
  [0, ['v0.1.0']],
  [2, ['v1.10.0', 'next']],
  [1, ['next', 'v2.0.0']],
])('exits %i for %j', (exit, targets) => {
  expect(released().json(exit, 'contains', 'fix', ...targets.flatMap((target) => ['--in', target])).ok).toBe(
    exit === 0,
  );
});

test('sorts versions as people do', () => {
  const sorted = ['v1.0.0-alpha', '1.0.0-rc.2', 'v1.0.0-rc.10', 'v1.0.0', '1.1.1', '1.1.1a', '1.2rc1', '1.2', 'v1.10'];
  expect(sorted.toReversed().sort(byVersion)).toEqual(sorted);
  const stages = ['2.0.dev3', '2.0a1', '2.0-beta.2', '2.0-M1', '2.0-RC1', '2.0', '2.0.post1'];
  expect(stages.toReversed().sort(byVersion)).toEqual(stages);
});

test('knows a release by its name', () => {
  const names = [
    'curl-7_19_0',
    'V_9_7_P1',
    'v255',
    'dist/a-1.0-rc1.tar.gz',
    'release/1.x',
    'deploy-17',
    'nightly-2026.12.01',
    'deploy/1.2',
  ];
  expect(names.map(versionIn)).toEqual([
    '7.19.0',
    '9.7_P1',
    '255',
    '1.0-rc1',
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
});

test("finds a fresh clone's branches, and leaves it as it was", () => {
  const repo = released();
  repo.git('branch', 'release/1', 'v1.10.0');
  const clone = repo.clone();
  const before = [clone.snapshot(), clone.git('for-each-ref'), clone.git('count-objects')];
  expect(verdicts(clone.json(0, 'contains', 'fix', '--in', 'release/*'))).toEqual(['origin/release/1 present']);
  expect(verdicts(clone.json(0, 'contains', 'fix', '--in', 'release/1'))).toEqual(['release/1 present']);
  expect([clone.snapshot(), clone.git('for-each-ref'), clone.git('count-objects')]).toEqual(before);
});

describe('the fix', () => {
  const asked = (repo, ...fix) => verdicts(repo.json(1, 'contains', ...fix, '--in', 'v1.*'));
  const WANTED = ['v1.9.0 absent', 'v1.10.0 present'];

  test('may be a range', () => {
    expect(asked(released(), 'v1.9.0..v1.10.0')).toEqual(WANTED);
  });

  test('may be a registered id, or all of them', () => {
    const repo = released().write({ [LIST]: { fixes: [{ id: 'CART-1', file: 'src/cart.js', marker: MARKER }] } });
    expect([asked(repo, 'CART-1'), asked(repo)]).toEqual([WANTED, WANTED]);
  });

  test('that has only a marker is looked for in copies of its file, and not in every file of that name', () => {
    const repo = Sandbox.repository({ 'index.js': FIXED, 'lib/index.js': ["export * from './other.js';"] });
    repo.write({ [LIST]: { fixes: [{ id: 'CART-1', file: 'index.js', marker: MARKER }] } });
    expect(verdicts(repo.json(0, 'contains', '--in', '.'))).toEqual(['. present']);
    expect(
      repo.write({ 'vendor/shop/index.js': BROKEN }).json(1, 'contains', '--in', '.').results[0].hunks,
    ).toMatchObject([
      { file: 'index.js', verdict: 'present' },
      { file: 'vendor/shop/index.js', verdict: 'absent' },
    ]);
  });

  test('may be a series that takes back one of its own steps', () => {
    const repo = released().branch('series', 'v1.9.0');
    repo.commit('Try', {
      'src/cart.js': BROKEN.replace('\n', '\n  console.warn("the order is", items, new Date());\n'),
    });
    repo.commit('Take it back', { 'src/cart.js': BROKEN });
    repo.commit('Fix', { 'src/cart.js': FIXED });
    repo.write({
      'newest-first.patch': `${repo.git('log', '-p', '-2', 'HEAD')}\n`,
      'series.patch': `${repo.git('log', '-p', '--reverse', 'v1.9.0..')}\n`,
    });
    expect(asked(repo, 'series.patch')).toEqual(WANTED);
    expect(repo.json(2, 'contains', 'newest-first.patch', '--in', 'HEAD').error.message).toContain('oldest first');
  });

  test('in a patch file without context is refused, since a deletion would be present in any file', () => {
    const repo = released().write({ 'other/src/cart.js': ['unrelated();'] });
    repo.write({ 'bare.patch': `${repo.git('diff', '-U0', 'fix', 'v1.9.0', '--', 'src')}\n` });
    expect(repo.json(2, 'contains', 'bare.patch', '--in', 'other').error.message).toContain('without -U0');
  });

  test.each([
    ['git format-patch', (repo) => `${repo.git('format-patch', '--stdout', 'v1.9.0..fix')}\n\n`],
    ['a series', (repo) => `${repo.git('format-patch', '--stdout', '--always', 'v1.9.0..v1.10.0')}\n\n`],
    ['git diff', (repo) => repo.git('diff', 'v1.9.0', 'fix')],
    ['git diff without prefixes', (repo) => repo.git('diff', '--no-prefix', 'v1.9.0', 'fix')],
    ['git show, saved on Windows', (repo) => `\ufeff${repo.git('show', 'fix^0').replaceAll('\n', '\r\n')}\r\n`],
    [
      'diff -ru',
      (repo) =>
        repo.write({ 'old/src/cart.js': BROKEN, 'new/src/cart.js': FIXED }).run('diff', ['-ru', 'old', 'new']).stdout,
    ],
    [
      'diff -u against a working copy',
      (repo) =>
        repo
          .write({ 'src/cart.js': BROKEN, 'src/cart.js.new': FIXED })
          .run('diff', ['-u', 'src/cart.js', 'src/cart.js.new']).stdout,
    ],
    [
      'patch-package',
      (repo) =>
        repo.git('diff', '--src-prefix=a/node_modules/shop/', '--dst-prefix=b/node_modules/shop/', 'v1.9.0', 'fix'),
    ],
  ])('may be a file from %s, with no repository', (_, make) => {
    const folder = new Sandbox().write({
      'fix.patch': make(released()),
      'a/src/cart.js': BROKEN,
      'b/node_modules/shop/src/cart.js': FIXED,
    });
    expect(verdicts(folder.json(1, 'contains', 'fix.patch', '--in', 'a', '--in', 'b'))).toEqual([
      'a absent',
      'b present',
    ]);
  });

  test('in a patch file may start inside a comment', () => {
    const commented = (code) => `/**\n * Adds up.\n *\n * It doesn't round.\n */\n${code}`;
    const repo = Sandbox.repository({ 'a.js': commented(BROKEN) }).write({ 'a.js': commented(FIXED) });
    repo.write({ 'fix.patch': repo.git('diff') });
    expect(verdicts(repo.json(1, 'contains', 'fix.patch', '--in', 'HEAD', '--in', '.'))).toEqual([
      'HEAD absent',
      '. present',
    ]);
  });
});

describe('an archive', () => {
  const packed = (format) => {
    const repo = released();
    for (const tag of ['v1.9.0', 'v1.10.0']) repo.git('archive', '--prefix=package/', '-o', `${tag}.${format}`, tag);
    return repo;
  };

  test.each(['tgz', 'tar', 'zip'])('is read as a %s', (format) => {
    const answer = packed(format).json(1, 'contains', 'fix', '--in', `v1.9.0.${format}`, `v1.10.0.${format}`);
    expect(answer.results).toMatchObject([
      { verdict: 'absent', hunks: [{ file: 'package/src/cart.js' }] },
      { target: `v1.10.0.${format}`, verdict: 'present' },
    ]);
  });

  const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);
  test.each([
    ['tgz', 'cut short', (bytes) => bytes.subarray(0, -20)],
    ['tgz', 'with a wrong checksum', (bytes) => flipped(bytes, bytes.length - 6)],
    ['tgz', 'cut between entries', (bytes) => gzipSync(gunzipSync(bytes).subarray(0, 1536))],
    ['tgz', 'empty', () => Buffer.alloc(0)],
    ['tgz', 'a page', () => '<html>Not found</html>'],
    ['zip', 'cut short', (bytes) => bytes.subarray(0, -30)],
    ['zip', 'with a flipped bit', (bytes) => flipped(bytes, bytes.indexOf('package/src/cart.js') + 60)],
  ])('%s, %s, could not be checked', (format, _, damage) => {
    const [repo, name] = [packed(format), `v1.10.0.${format}`];
    repo.write({ [name]: damage(readFileSync(repo.path(name))) });
    expect(repo.json(2, 'contains', 'fix', '--in', name).error).toMatchObject({
      code: 'invalid-input',
      message: expect.stringContaining(`${name} is damaged`),
    });
  });

  test('past the limit is refused before it is unpacked', () => {
    const repo = packed('zip');
    const bytes = readFileSync(repo.path('v1.10.0.zip'));
    bytes.writeUInt32LE(2 ** 32 - 2, bytes.lastIndexOf('package/src/cart.js') - 22);
    expect(repo.write({ 'bomb.zip': bytes }).json(2, 'contains', 'fix', '--in', 'bomb.zip').error.code).toBe('limit');
  });

  test.each(['zip', 'tgz', 'folder'])('or a folder has no link followed: %s', (format) => {
    const repo = released().write({ 'src/cart.js': null, 'elsewhere.txt': FIXED, 'src/.keep': '' });
    symlinkSync('../elsewhere.txt', repo.path('src/cart.js'));
    repo.commit('Link');
    if (format !== 'folder') repo.git('archive', '-o', `a.${format}`, 'HEAD');
    expect(repo.json(2, 'contains', 'fix', '--in', format === 'folder' ? '.' : `a.${format}`).results[0].verdict).toBe(
      'no-code',
    );
  });
});

test.each([
  [['nonsense', '--in', 'HEAD'], 'no revision, registered id or patch file'],
  [['fix', '--in', 'z*'], 'no tag or branch matches z*'],
  [['fix', '--in', 'gone.tgz'], 'gone.tgz does not exist'],
  [['fix', '--in', '*.tgz'], 'leave the quotes off'],
  [['fix', '--in', '../gone'], '../gone does not exist'],
  [['fix', '--in', 'v1.9.0..fix'], 'is a range'],
  [['fix', '--in', 'README.md'], 'README.md is no archive'],
  [['fix', '--in', 'next'], 'both a revision and a path'],
  [['README.md', '--in', 'HEAD'], 'README.md is not a unified diff'],
  [['cut.patch', '--in', 'HEAD'], 'cut.patch is a damaged patch'],
  [['v1.10.0', '--in', 'HEAD'], 'changes no text'],
  [['--in', 'HEAD'], 'nothing is registered'],
  [['fix'], '--in'],
])('names the cause for %j', (args, cause) => {
  const repo = released();
  repo.write({
    'next/a.js': 'a();\n',
    'cut.patch': repo.git('diff', 'v1.9.0', 'fix', '--', 'src').split('\n').slice(0, -2).join('\n'),
  });
  expect(repo.json(2, 'contains', ...args).error.message).toContain(cause);
});

test('`add --from` of a commit that this branch lacks says so, and how to ask', () => {
  const repo = released().branch('old', 'v1.9.0');
  const { message } = repo.json(1, 'add', '--from', 'fix').error;
  expect(message).toContain('this branch lacks');
  expect(verdicts(repo.json(1, ...message.split('run: witness ')[1].split(' ')))).toEqual(['HEAD absent']);
});

test('the report has a table of the latest tags, or of the targets that it is given', () => {
  const repo = released().write({ [LIST]: { fixes: [{ id: '<b>', file: 'src/cart.js', marker: MARKER }] } });
  const tableOf = (...flags) => {
    repo.ok('report', ...flags);
    return /<section id="releases".*?<\/section>/s
      .exec(repo.read('witness-report.html'))[0]
      .replace(/<\/summary>.*?<\/td>/gs, '')
      .replace(/<[^>]*>/g, ' ')
      .replace(/\s+/g, ' ');
  };
  expect(tableOf()).toContain('v0.1.0 v1.9.0 v1.10.0 v2.0.0 &#60;b&#62; ○ no-code ○ absent before the fix ✓ present');
  expect(tableOf('--in', 'fix')).toContain('Fix fix &#60;b&#62; ✓ present');
  expect(tableOf('--in', repo.path('src'))).toContain('Fix src &#60;b&#62; ✗ absent');
  expect(repo.ok('report', '--in', 'nonsense').output).toContain('lacks a column: "nonsense" is not a commit');
});

test('an earlier marker that stood in the unfixed code too makes no release present', () => {
  const repo = released();
  const entry = { id: 'CART', file: 'src/cart.js', commit: repo.git('rev-parse', 'fix^0') };
  repo.commit('Register', { [LIST]: { fixes: [{ ...entry, marker: 'function total', amended: 'Shorter' }] } });
  repo.commit('Amend', { [LIST]: { fixes: [{ ...entry, marker: MARKER, amended: 'That was there before' }] } });
  expect(verdicts(repo.json(1, 'contains', 'CART', '--in', 'v1.*'))).toEqual(['v1.9.0 absent', 'v1.10.0 present']);
});

test('a release that has only the first attempt lacks a fix that was amended to a second', () => {
  const repo = released().branch('line', 'v1.10.0');
  repo.ok('add', 'CART', '--from', 'fix');
  repo.commit('Register');
  const second = "\n  if (items.some(isNegative)) throw new RangeError('negative price');\n";
  repo.commit('Fix the rest', { 'src/cart.js': FIXED.replace('\n', second) });
  repo.ok('amend', 'CART', '--from', 'HEAD', '--reason', 'That was not enough');
  repo.commit('Amend');
  const answer = repo.json(1, 'contains', 'CART', '--in', 'v1.10.0', '--in', 'line');
  expect(verdicts(answer)).toEqual(['v1.10.0 absent', 'line present']);
});
