import { expect, test } from 'vitest';
import { CONFIG, Sandbox } from '../support/sandbox.js';

const NAMES = ['lacking', 'adapted', 'unsafe', 'clashing', 'reverted', 'undone'];
const code = (name, guard = '', last = 'finish') =>
  `export function ${name}(${name}Input) {\n  const ${name}Value = read(${name}Input);\n${guard}  return ${last}(${name}Value);\n}\n`;
const guarded = (name, last) => code(name, `  if (!${name}Value) throw new Error('no ${name}');\n`, last);

/** Main has one fix of each kind since `stable` left it. Each is tagged with its name. */
const parted = () =>
  Sandbox.shared(['parted'], () => {
    const repo = Sandbox.repository(Object.fromEntries(NAMES.map((name) => [`${name}.js`, code(name)])));
    repo
      .branch('stable')
      .commit('Adapt', { 'adapted.js': guarded('adapted', 'close'), 'clashing.js': code('clashing', '', 'close') });
    repo.checkout('main').commit('Add a feature', { 'novel.js': code('novel') });
    for (const name of [...NAMES, 'novel'])
      repo.git(
        'tag',
        name,
        repo.commit(`Fix ${name}${name === 'unsafe' ? '\n\nCVE-2030-1234' : ' *now*'}`, {
          [`${name}.js`]: guarded(name),
        }),
      );
    repo.git('revert', '--no-edit', 'reverted');
    repo.commit('Rework', { 'reverted.js': 'other();\n', 'undone.js': code('undone') });
    return repo;
  });

const rows = ({ results }) => results.map(({ subject, verdict, applies }) => [subject.split(' ')[1], verdict, applies]);

test('lists what is lacking first, security on top, and leaves out what was reverted', () => {
  const repo = parted();
  const answer = repo.json(1, 'backports', 'main', 'stable');
  expect(rows(answer)).toEqual([
    ['unsafe', 'absent', true],
    ['lacking', 'absent', true],
    ['clashing', 'absent', false],
    ['undone', 'absent', true],
    ['adapted', 'present', null],
    ['novel', 'no-code', null],
  ]);
  expect(answer.results[0]).toMatchObject({ fix: repo.git('rev-parse', 'unsafe'), target: 'stable', security: true });
});

test('its commands work as it says', () => {
  const repo = parted().checkout('stable');
  const picks = [...repo.witness('backports', 'main', 'stable').stdout.matchAll(/git (cherry-pick -x \w+) {2}# (.*)/g)];
  expect(picks.slice(0, 3).map(([, command, fit]) => [fit, repo.tryGit(...command.split(' ')).status])).toEqual([
    ['applies cleanly', 0],
    ['applies cleanly', 0],
    ['conflicts', 1],
  ]);
  expect(rows(repo.json(1, 'backports', 'main', 'stable')).filter(([, verdict]) => verdict === 'absent')).toHaveLength(
    2,
  );
});

test('code that a line does not have is no failure, and --grep and --since choose', () => {
  const repo = parted();
  expect(rows(repo.json(0, 'backports', 'main', 'stable', '--grep', 'novel'))).toEqual([['novel', 'no-code', null]]);
  expect(rows(repo.json(0, 'backports', 'main', 'stable', '--since', 'clashing'))).toEqual([
    ['undone', 'absent', true],
    ['novel', 'no-code', null],
  ]);
});

test('a note in the config excuses one fix on one line', () => {
  const repo = parted();
  repo.git('branch', 'older', 'stable');
  const note = { fix: repo.git('rev-parse', '--short', 'lacking'), in: 'sta*', reason: 'Changes the API' };
  repo.write({ [CONFIG]: { backports: { notWanted: [note] } } });
  expect(repo.ok('backports', 'main', 'stable', '--grep', 'lacking').stdout).toContain(
    'not wanted in stable: Changes the API',
  );
  expect(repo.json(1, 'backports', 'main', 'stable', 'older', '--grep', 'lacking').results).toMatchObject([
    { target: 'older', notWanted: null },
    { target: 'stable', verdict: 'absent', notWanted: 'Changes the API' },
  ]);
  repo.write({ [CONFIG]: { backports: { notWanted: [note, { ...note, in: 'Older' }] } } });
  expect(repo.json(1, 'backports', 'main', 'older', '--grep', 'lacking').notes).toEqual([
    expect.stringContaining('"Older", which matches no branch or tag'),
  ]);
  repo.write({ [CONFIG]: { backports: { notWanted: [{ ...note, reason: undefined }] } } });
  expect(repo.json(2, 'backports', 'main', 'stable').error.message).toContain('reason');
});

test('writes a checklist in which subjects stay text', () => {
  const { status, stdout } = parted().witness('backports', 'main', 'stable', '--format', 'markdown');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^- \[ \] \w{7} \*\*security\*\* `Fix unsafe`: absent\. `git cherry-pick -x \w+` applies cleanly$/m,
  );
  expect(stdout).toMatch(/^- \[x\] \w{7} `Fix adapted \*now\*`: present$/m);
});

test('refuses a line that has no history in common, or none at all', () => {
  const repo = parted();
  expect(repo.json(2, 'backports', 'main', '.').error.message).toContain('witness contains');
  repo.git('checkout', '-q', '--orphan', 'alone');
  repo.commit('Begin');
  expect(repo.json(2, 'backports', 'main', 'alone').error.code).toBe('no-base');
});

/** `stable` leaves main with these files. */
function forked(files) {
  const repo = Sandbox.repository(files);
  repo.git('branch', 'stable');
  return repo;
}
const listed = (repo, status = 1) =>
  repo
    .json(status, 'backports', 'main', 'stable')
    .results.flatMap(({ subject, kind, applies }) => (applies === null ? [] : `${kind}: ${subject}`));

test('lists the revert of what the line has', () => {
  const repo = Sandbox.repository({ 'a.js': guarded('a') });
  repo.commit('Skip the check', { 'a.js': code('a') });
  repo.git('branch', 'stable');
  repo.git('revert', '--no-edit', 'HEAD');
  expect(listed(repo)).toEqual(['revert: Revert "Skip the check"']);
});

test('lists follow-ups by their trailer or their lines, and a fix that names its fault only further down', () => {
  const repo = forked({ 'a.js': code('a'), 'b.js': code('b'), 'c.js': code('c'), 'd.js': code('d') });
  const [root, taken] = [repo.head(), repo.commit('Fix a', { 'a.js': guarded('a') })];
  repo.checkout('stable').git('cherry-pick', '-x', taken);
  repo.checkout('main').commit('Let zero through', { 'a.js': guarded('a').replace('!aValue', 'aValue === undefined') });
  repo.commit(`Tighten b\n\nFixes: ${root.slice(0, 12)} ("Start")`, { 'b.js': guarded('b') });
  repo.commit('Stop early in c\n\nIt crashed on empty input.', { 'c.js': guarded('c') });
  repo.commit('Rename the last step', { 'd.js': code('d', '', 'close') });
  expect(listed(repo)).toEqual(['follow-up: Let zero through', 'follow-up: Tighten b', 'fix: Stop early in c']);
});

test('a small change that may be a fix is shown, and fails nothing', () => {
  const repo = forked({ 'a.js': code('a') });
  repo.commit('Close the stream at the end', { 'a.js': code('a', '', 'close') });
  expect(listed(repo, 0)).toEqual(['other: Close the stream at the end']);
});

test('a change to docs or CI comes last, whatever its message says', () => {
  const steps = (name) => `jobs:\n  test:\n    steps:\n      - run: npm run ${name} --workspaces --if-present\n`;
  const repo = forked({ 'a.js': code('a'), '.github/workflows/ci.yml': steps('tset') });
  repo.commit('Fix the security scan', { '.github/workflows/ci.yml': steps('test') });
  repo.commit('Fix a', { 'a.js': guarded('a') });
  expect(listed(repo)).toEqual(['fix: Fix a', 'fix: Fix the security scan']);
});

test('a line that has the same code at the place lacks nothing', () => {
  const rest = `\n${NAMES.map((name) => code(name)).join('\n')}`;
  const repo = forked({ 'a.js': code('a') + rest });
  repo.commit('Fix a', { 'a.js': guarded('a') + rest });
  const reworked = code('a', '  schema.assertPresent(rules.first, context);\n') + rest;
  repo.commit('Use the schema', { 'a.js': reworked });
  repo.checkout('stable').commit('Catch up', { 'a.js': `${reworked}export const line = 1;\n` });
  expect(listed(repo, 0)).toEqual([]);
  expect(repo.ok('backports', 'main', 'stable').stdout).toContain('1 the same in both');
});

test.each([
  ['Fix a', 0],
  ['Security fix: check a', 1],
])('"%s", which main has lost by accident, is shown with its culprit', (subject, status) => {
  const repo = forked({ 'a.js': code('a') });
  const fix = repo.commit(subject, { 'a.js': guarded('a') });
  const culprit = repo.commit('Sync', { 'a.js': code('a') });
  expect(repo.json(status, 'backports', 'main', 'stable').results).toMatchObject([{ fix, lostIn: culprit }]);
  repo.commit(`Explain\n\nUndoes-Fix: ${fix} the caller checks it`);
  expect(repo.json(0, 'backports', 'main', 'stable').results).toEqual([]);
});

test('unfixed code that has a small file of its own in the line is absent', () => {
  const rest = NAMES.map((name) => code(name)).join('\n');
  const repo = forked({ 'all.js': `${rest}\n${code('price')}\n${code('last')}` });
  repo.commit('Fix the price', { 'all.js': `${rest}\n${guarded('price')}\n${code('last')}` });
  repo.checkout('stable').commit('Split', { 'all.js': `${rest}\n${code('last')}`, 'price.js': code('price') });
  expect(repo.json(1, 'backports', 'main', 'stable').results).toMatchObject([
    { verdict: 'absent', hunks: [{ file: 'price.js' }] },
  ]);
});

test('the commit by which main has lost a fix is not offered to a line that has it', () => {
  const repo = forked({ 'a.js': code('a') });
  const fix = repo.commit('Security fix: check a', { 'a.js': guarded('a') });
  const culprit = repo.commit('Update the notes', { 'a.js': code('a') });
  repo.checkout('stable').git('cherry-pick', '-x', fix);
  const { results, notes } = repo.json(0, 'backports', 'main', 'stable');
  expect([results, notes]).toMatchObject([
    [{ fix, verdict: 'present', lostIn: culprit }],
    [expect.stringContaining('left out')],
  ]);
});
