import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backports, contains } from '../../dist/src/index.js';
import { CLI, Sandbox, temporaryFolder } from '../support/sandbox.js';

const FIXES = 160;
const code = (n, isFixed) =>
  `export function step${n}(input${n}) {\n  const value${n} = read(input${n});\n${isFixed ? `  if (!value${n}) throw new Error('no ${n}');\n` : ''}  return finish(value${n});\n}\n`;
const each = (count) => Array.from({ length: count }, (_, n) => n);

/** Main fixes one file in each commit, which is tagged. `stable` has every third fix. */
const fixed = (count) =>
  Sandbox.shared(['fixed', count], () => {
    const filesOf = (some, isFixed) => Object.fromEntries(some.map((n) => [`src/${n}.js`, code(n, isFixed)]));
    const repo = Sandbox.repository(filesOf(each(count), false));
    const thirds = each(count).filter((n) => n % 3 === 0);
    repo.branch('stable').commit('Backports', filesOf(thirds, true));
    const data = (text) => `data ${text.length}\n${text}\n`;
    const commits = each(count).map(
      (n) =>
        `commit refs/heads/main\nmark :${n + 1}\ncommitter A <a@example.com> ${2e9 + n} +0000\n${data(`Fix ${n}`)}` +
        `${n === 0 ? 'from refs/heads/main^0\n' : ''}M 644 inline src/${n}.js\n${data(code(n, true))}` +
        `reset refs/tags/v${n}\nfrom :${n + 1}\n\n`,
    );
    expect(repo.run('git', ['fast-import', '--quiet'], { input: commits.join('') }).output).toBe('');
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
    return repo.checkout('main');
  });

test('many fixes, or many tags, get their own answers in order, and progress is told', async () => {
  const [{ options }, shares] = [fixed(FIXES), []];
  const { results } = await backports({
    ...options,
    from: 'main',
    to: ['stable'],
    onProgress: (one) => shares.push(one),
  });
  expect(results.map(({ subject, verdict }) => `${subject} ${verdict}`)).toEqual([
    ...each(FIXES).flatMap((n) => (n % 3 ? `Fix ${n} absent` : [])),
    ...each(FIXES).flatMap((n) => (n % 3 ? [] : `Fix ${n} present`)),
  ]);
  expect([shares.length > 1, shares.at(-1)]).toEqual([true, 1]);

  const inTags = await contains({ ...options, fix: 'v100', in: ['v*'] });
  expect(inTags.results.map(({ target, verdict }) => `${target} ${verdict}`)).toEqual(
    each(FIXES).map((n) => `v${n} ${n < 100 ? 'absent' : 'present'}`),
  );
});

test('the bundled command line starts its threads too', () => {
  const { status, stdout, stderr } = fixed(FIXES).run(process.execPath, [CLI, 'contains', 'v100', '--in', 'v*']);
  expect([status, stderr]).toEqual([1, '']);
  expect(stdout).toContain('60 present · 100 absent');
});

test.each([
  [0, 'scan', '--base', 'HEAD~'],
  [0, 'scan'],
  [1, 'backports', 'main', 'origin/stable'],
  [1, 'contains', 'v20', '--in', 'v*'],
])('a blobless clone fetches in a few batches: %#', (status, ...args) => {
  const clone = fixed(30).clone('--filter=blob:none');
  const touched = each(30).map((n) => [`src/${n}.js`, `${code(n, true)}more();\n`]);
  clone.commit('More', Object.fromEntries(touched));
  const trace = new Sandbox();
  clone.withEnv({ GIT_TRACE: trace.path('log') }).json(status, ...args);
  expect(trace.lines('log').filter((line) => /built-in: git.* fetch/.test(line)).length).toBeLessThanOrEqual(5);
});

test.each([
  [true, 'present', 0],
  [false, 'absent', 1],
])('a file of an archive that is read in parts gets the right verdict and line: %s', (isFixed, verdict, status) => {
  const [repo, lines] = [fixed(30), 300_000];
  repo.write({ 'package/src/20.js': `${'render(page, theme);\n'.repeat(lines)}${code(20, isFixed)}` });
  repo.run('tar', ['-cf', 'large.tar', 'package']);
  expect(repo.json(status, 'contains', 'v20', '--in', 'large.tar').results[0].hunks).toEqual([
    { file: 'package/src/20.js', line: lines + 3, verdict },
  ]);
});

test('an unfixed copy in a file that is read in parts is not hidden by the fixed one', () => {
  const [repo, filler] = [fixed(30), 'render(page, theme);\n'.repeat(150_000)];
  repo.write({ 'package/src/20.js': code(20, true) + filler + filler + code(20, false) });
  repo.run('tar', ['-cf', 'large.tar', 'package']);
  expect(repo.json(1, 'contains', 'v20', '--in', 'large.tar').results[0].verdict).toBe('absent');
});

test('an archive leaves nothing in the temporary folder', () => {
  const [repo, folder] = [fixed(30), temporaryFolder()];
  repo.git('archive', '-o', 'old.tgz', 'v3');
  const result = repo.withEnv({ TMPDIR: folder }).run(process.execPath, [CLI, 'contains', 'v20', '--in', 'old.tgz']);
  expect([result.status, readdirSync(folder)]).toEqual([1, []]);
});
