// No false `present`: every copy counts, and so does the hunk that does the work.
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { OPEN, SAFE, uploads } from '../support/uploads.js';

const filler = (count, word) =>
  Array.from({ length: count }, (_, at) => `function ${word}${at}(a) {\n  return ${word}Of(a, ${at});\n}\n`).join('');
const bundle = (code) =>
  `${filler(50, 'left')}${code.replace('export function store', 'function store$1')}${filler(50, 'right')}`;
const absentIn = ({ results }) =>
  results[0].hunks.flatMap(({ file, verdict }) => (verdict === 'absent' ? file : [])).sort();
const installed = () => uploads().write({ 'app/node_modules/up/src/upload.js': SAFE });

describe('a fixed package does not hide an unfixed copy', () => {
  test('in bundles, of which each is listed', () => {
    const paths = [1, 2, 3, 4, 5, 6].map((at) => `node_modules/tool${at}/dist/chunk.js`);
    const repo = installed().write(Object.fromEntries(paths.map((path) => [`app/${path}`, bundle(OPEN)])));
    expect(absentIn(repo.json(1, 'contains', 'fix', '--in', 'app'))).toEqual(paths);
    repo.write(Object.fromEntries(paths.map((path) => [`app/${path}`, bundle(SAFE)])));
    expect(repo.json(0, 'contains', 'fix', '--in', 'app').results[0].hunks).toHaveLength(7);
  });

  test.each([
    ['after a fixed one in the same file', 'dist/all.js', bundle(SAFE) + bundle(OPEN)],
    ['before a fixed one in the same file', 'dist/all.js', OPEN + SAFE],
    ['in a script without an extension', 'bin/store', `#!/usr/bin/env node\n${OPEN}`],
    ['in a page', 'index.html', `<script type="module">\n${OPEN}</script>\n`],
  ])('%s', (_, path, text) => {
    expect(
      absentIn(
        installed()
          .write({ [`app/${path}`]: text })
          .json(1, 'contains', 'fix', '--in', 'app'),
      ),
    ).toEqual([path]);
  });

  test('behind a link, which may also lead round or nowhere', () => {
    const repo = installed().write({ 'store/old/src/upload.js': OPEN });
    for (const [link, to] of Object.entries({ old: '../../store/old', round: '..', loop: 'loop', gone: 'none' }))
      symlinkSync(to, repo.path(`app/node_modules/${link}`));
    expect(absentIn(repo.json(1, 'contains', 'fix', '--in', 'app'))).toEqual(['node_modules/old/src/upload.js']);
  });

  test('in an archive in an archive, of a folder or of a commit', () => {
    const repo = uploads().write({ 'inner/keep': '' });
    repo.git('archive', '-o', 'inner/old.zip', 'v1.2.0');
    execFileSync('tar', ['czf', 'cache.tgz', 'inner'], { cwd: repo.root });
    repo.commit('Vendor', { 'inner/old.zip': null });
    for (const target of ['.', 'HEAD'])
      expect(absentIn(repo.json(1, 'contains', 'fix', '--in', target))).toEqual([
        'cache.tgz!/inner/old.zip!/src/upload.js',
      ]);
  });
});

test.each([
  ['old.tar.xz', 'xz'],
  ['old.js.gz', gzipSync(OPEN)],
  ['old.tgz', gzipSync('not a tar'.repeat(100))],
])('%s, which cannot be opened, is no pass, unless it is what a test reads', (name, bytes) => {
  const repo = installed().write({ 'app/test/keep': '' });
  writeFileSync(repo.path(`app/test/${name}`), bytes);
  repo.ok('contains', 'fix', '--in', 'app');
  writeFileSync(repo.path(`app/${name}`), bytes);
  expect(repo.json(2, 'contains', 'fix', '--in', 'app').results).toMatchObject([
    { affected: null, why: expect.stringContaining(name) },
  ]);
});

test('archives are opened only so deep', () => {
  const repo = installed();
  repo.git('archive', '-o', '0.tgz', 'v1.2.0');
  for (const depth of [1, 2, 3]) execFileSync('tar', ['czf', `${depth}.tgz`, `${depth - 1}.tgz`], { cwd: repo.root });
  expect(absentIn(repo.json(1, 'contains', 'fix', '--in', '3.tgz'))).toEqual(['2.tgz!/1.tgz!/0.tgz!/src/upload.js']);
  writeFileSync(repo.path('app/3.tgz'), readFileSync(repo.path('3.tgz')));
  expect(repo.json(2, 'contains', 'fix', '--in', 'app').results[0].why).toContain('0.tgz could not be opened');
});

test('a zip may have an entry for its root, or one that leads out of it', () => {
  const repo = uploads().write({ 'z/src/upload.js': OPEN });
  repo.commit('Pack');
  const zip = execFileSync('git', ['archive', '--format=zip', 'HEAD', 'z'], { cwd: repo.root }).toString('latin1');
  writeFileSync(repo.path('a.jar'), zip.replaceAll('z/src/', '/../s/').replaceAll('z/UT', '//UT'), 'latin1');
  expect(absentIn(repo.json(1, 'contains', 'fix', '--in', 'a.jar'))).toEqual(['s/upload.js']);
});

test('a helper that is left over does not stand for its use', () => {
  const helper = `export function isInside(folder, candidate) {\n  const relative = path.relative(folder, path.resolve(candidate));\n  return relative !== '' && !relative.startsWith('..') && !path.isAbsolute(relative);\n}\n`;
  const repo = Sandbox.repository({ 'a.js': OPEN, 'paths.js': filler(3, 'walk') });
  const fix = repo.commit('Fix traversal', {
    'a.js': OPEN.replace('  fs.write', '  assert(isInside(options.dir, dest));\n  fs.write'),
    'paths.js': filler(3, 'walk') + helper,
  });
  repo.commit('Use the vault', { 'a.js': 'export const store = (file) => vault.place(file);\n' });
  expect(repo.json(2, 'contains', fix, '--in', 'HEAD').results).toMatchObject([
    { verdict: 'rewritten', affected: null },
  ]);
});

describe('a guard is not present', () => {
  const CHECK =
    "  if (dest.includes('..') || path.isAbsolute(file.name) || isDevice(file.name)) {\n    throw new RangeError('outside of ' + options.dir);\n  }\n";
  const guarded = (check) => OPEN.replace('  fs.write', `${check}  fs.write`);
  test.each([
    ['without a part of its condition', guarded(CHECK.replace(' || path.isAbsolute(file.name)', ''))],
    ['without its throw', guarded(CHECK.replace(/ +throw.*\n/, ''))],
    ['with a warning for its throw', guarded(CHECK.replace('throw new RangeError', 'console.warn'))],
    ['after what it guards', OPEN.replace('  audit', `${CHECK}  audit`)],
  ])('%s', (_, code) => {
    const repo = Sandbox.repository({ 'a.js': OPEN });
    const fix = repo.commit('Fix traversal', { 'a.js': guarded(CHECK) });
    repo.commit('Tidy', { 'a.js': code });
    expect(repo.json(2, 'contains', fix, '--in', 'HEAD').results[0].verdict).toBe('rewritten');
  });
});

test('a name that is imported under the one which it replaced is no unfixed code', () => {
  const reader = (from, call) =>
    `${from}\n\n\ndef read(path):\n    with open(path) as stream:\n        settings = ${call}(stream)\n    return validate(settings, path)\n`;
  const repo = Sandbox.repository({ 'a.py': reader('from yaml import load', 'load') });
  const fix = repo.commit('Fix', { 'a.py': reader('from yaml import safe_load', 'safe_load') });
  repo.commit('Shorten', { 'a.py': reader('from yaml import safe_load as load', 'load') });
  expect(repo.json(2, 'contains', fix, '--in', 'HEAD').results[0].verdict).toBe('rewritten');
});

describe('a patch file', () => {
  function patched() {
    const repo = Sandbox.repository({ 'dist/a.js': OPEN, 'src/a.ts': OPEN });
    repo.commit('Fix', { 'dist/a.js': SAFE, 'src/a.ts': SAFE });
    return { repo, mail: `${repo.git('format-patch', '-1', '--stdout')}\n`, diff: `${repo.git('diff', 'HEAD~')}\n` };
  }

  test('needs its change to what is built, where the target has that', () => {
    const { repo, diff } = patched();
    repo.write({ 'a.patch': diff, 'stale/dist/a.js': OPEN, 'stale/src/a.ts': SAFE, 'source/src/a.ts': SAFE });
    expect(absentIn(repo.json(1, 'contains', 'a.patch', '--in', 'stale'))).toContain('dist/a.js');
    repo.ok('contains', 'a.patch', '--in', 'source');
  });

  test('is refused wherever it is cut off, if anything shows that', () => {
    const { repo, mail, diff } = patched();
    const cutsOf = (text, least) => {
      const lines = text.split('\n');
      const [first, last] = [
        lines.findLastIndex((line) => line.startsWith('diff ')),
        lines.findLastIndex((line) => line.startsWith('+ ')),
      ];
      return lines.slice(first + least, last + 1).map((_, at) => `${lines.slice(0, first + least + at).join('\n')}\n`);
    };
    const cuts = [...cutsOf(mail, 0), ...cutsOf(diff, 1)];
    expect(cuts.length).toBeGreaterThan(12);
    for (const cut of cuts)
      expect(repo.write({ 'a.patch': cut }).witness('contains', 'a.patch', '--in', 'HEAD').stderr, cut).toContain(
        'a.patch is ',
      );
  });
});
