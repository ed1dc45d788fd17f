import { describe, expect, test } from 'vitest';
import { BROKEN, CLI, FIXED, LIST, Sandbox } from '../support/sandbox.js';
import { on } from '../support/shop.js';

const FILE = 'src/cart.js';

function undone({ file = FILE, subject = 'Fix empty orders', undoing = 'Update helpers' } = {}, ...initFlags) {
  const repo = Sandbox.repository({ [file]: BROKEN }, ...initFlags);
  const fix = repo.commit(subject, { [file]: FIXED });
  return { repo, fix, undoer: repo.commit(undoing, { [file]: BROKEN }) };
}

const subjects = ({ lost }) => lost.map(({ fix }) => fix.subject);

describe('the report', () => {
  test('a silent undo exits 1 with both commits, and writes nothing', () => {
    const { repo, fix, undoer } = undone();
    const files = repo.snapshot();
    expect(repo.json(1, 'scan')).toEqual({
      ok: false,
      commits: 3,
      fixes: 1,
      lost: [
        {
          fix: { commit: fix, subject: 'Fix empty orders' },
          undoneBy: { commit: undoer, subject: 'Update helpers' },
          files: [FILE],
          extent: 1,
          stillLost: true,
          announced: false,
          fails: true,
          signs: [
            expect.stringContaining(`its copy of ${FILE} is from before`),
            'the whole commit goes',
            'a fix is taken back, and nothing shows that the change is about it',
          ],
        },
      ],
      added: [],
      notes: [],
    });
    const { status, stdout, stderr } = repo.in('src').witness('scan');
    expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
    expect(stdout).toContain(
      `✗ ${fix.slice(0, 7)} Fix empty orders\n    undone by ${undoer.slice(0, 7)} "Update helpers"`,
    );
    expect(stdout).toContain('1 undone · 3 commits scanned');
    repo.follow(stdout, 'git show');
    expect(repo.snapshot()).toEqual(files);
  });

  test('an announced revert is shown only with --all, and exits 0', () => {
    const repo = Sandbox.repository({ [FILE]: BROKEN });
    repo.commit('Fix empty orders', { [FILE]: FIXED, 'test/cart.test.js': 'check(total);\n' });
    repo.git('revert', '--no-edit', 'HEAD');
    expect(repo.json(0, 'scan')).toMatchObject({ ok: true, fixes: 1, lost: [], hidden: 1 });
    const all = repo.json(0, 'scan', '--all');
    expect(all.lost).toMatchObject([{ announced: true, stillLost: true, extent: 1 }]);
    expect(all).not.toHaveProperty('hidden');
    expect(repo.ok('scan').stdout).toMatch(/1 more hidden.*Run: witness scan --all/);
  });

  test('a reverted security fix is shown until it is restored, and exits 0', () => {
    const { repo } = undone({
      subject: 'fix(security): check orders',
      undoing: 'Revert "fix(security): check orders"',
    });
    expect(repo.json(0, 'scan').lost).toMatchObject([{ security: true, announced: true, stillLost: true }]);
    repo.commit('Check orders again', { [FILE]: FIXED });
    expect(repo.json(0, 'scan')).toMatchObject({ lost: [], hidden: 2 });
  });

  test('a fix that is restored is no longer lost, and of two losses the latest holds', () => {
    const { repo, fix, undoer } = undone();
    repo.commit('Check orders again', { [FILE]: FIXED });
    expect(repo.json(0, 'scan').lost).toEqual([]);
    expect(repo.ok('scan', '--all').stdout).toMatch(/^~ .*changed again since/ms);
    const again = repo.commit('Update helpers again', { [FILE]: BROKEN });
    expect(repo.json(1, 'scan', '--all').lost.filter((one) => one.fix.commit === fix)).toMatchObject([
      { undoneBy: { commit: again }, stillLost: true },
      { undoneBy: { commit: undoer }, stillLost: false },
    ]);
  });

  test('generated and lock files are shown only with --all, and do not dilute the extent', () => {
    const all = (text) => ({ 'dist/cart.js': text, 'yarn.lock': text });
    const repo = Sandbox.repository({ ...all(BROKEN), [FILE]: BROKEN });
    repo.commit('Fix empty orders', { ...all(FIXED), [FILE]: FIXED });
    repo.commit('Build', all(BROKEN));
    expect(repo.json(0, 'scan').lost).toEqual([]);
    expect(repo.json(0, 'scan', '--all').lost).toMatchObject([{ files: ['dist/cart.js', 'yarn.lock'] }]);
    repo.commit('Update helpers', { [FILE]: BROKEN });
    expect(repo.json(1, 'scan', '--all').lost[0]).toMatchObject({ files: [FILE], extent: 1 });
  });

  test('control characters in subjects stay text', () => {
    const subject = 'Fix \x1b[2Jorders \x01 ##[error]';
    const { repo } = undone({ subject, undoing: 'Update\x07 \u202ehelpers' });
    expect(subjects(repo.json(1, 'scan'))).toEqual([subject]);
    const { stdout } = repo.witness('scan');
    expect(stdout).toContain('Fix \\u001b[2Jorders \\u0001 ##\\[error]');
    expect(stdout).toContain('Update\\u0007 \\u202ehelpers');
  });

  test('progress goes to stderr when that is a terminal', () => {
    const { repo } = undone();
    repo.write({ '.git/terminal.cjs': 'process.stderr.isTTY = true;\n' });
    const { stdout, stderr } = repo.run(process.execPath, ['-r', './.git/terminal.cjs', CLI, 'scan', '--json']);
    expect(stderr).toMatch(/^(?:\rScanning \d+%)+\r/);
    expect(JSON.parse(stdout).lost).toHaveLength(1);
  });
});

describe('flags', () => {
  test('--grep replaces the usual words, and reads the whole message', () => {
    const repo = Sandbox.repository({ [FILE]: BROKEN });
    on(repo, 0).commit('Reject empty orders\n\nCloses CART-7', { [FILE]: FIXED });
    repo.commit('Update helpers', { [FILE]: BROKEN });
    expect(repo.json(0, 'scan')).toMatchObject({ fixes: 0, lost: [{ fails: false }] });
    repo.commit('Fix something else');
    expect(repo.json(1, 'scan', '--grep', '^closes CART-\\d+')).toMatchObject({ fixes: 1, lost: [{ extent: 1 }] });
    expect(repo.json(2, 'scan', '--grep', '(').error.message).toMatch(/--grep is not a regular expression/);
  });

  test('--since leaves out the revision and what leads to it', () => {
    const { repo, fix } = undone();
    expect(repo.json(1, 'scan', '--since', `${fix}~`)).toMatchObject({ commits: 2, fixes: 1 });
    expect(repo.json(0, 'scan', '--since', fix)).toMatchObject({ commits: 1, fixes: 0 });
    expect(repo.json(0, 'scan', '--since', 'HEAD')).toMatchObject({ commits: 0 });
    expect(repo.json(2, 'scan', '--since=--all').error.message).toMatch(/"--all" is not a commit/);
  });

  test('--add registers the intact fixes once, and they verify', () => {
    const { repo } = undone();
    repo.commit('Add tax', { 'src/tax.js': 'export const tax = (net) => net * rate;\n' });
    const commit = repo.commit('Fix rounding', {
      'src/tax.js': 'export const tax = (net) => Math.round(net * rate);\n',
    });
    expect(repo.json(1, 'scan', '--add').added).toMatchObject([{ desc: 'Fix rounding', file: 'src/tax.js', commit }]);
    const list = repo.read(LIST);
    expect(repo.witness('scan', '--add').stdout).toContain('registered 0 intact fixes');
    expect(repo.read(LIST)).toBe(list);
    repo.sign();
    repo.ok('verify');
    repo.commit('Simplify', { 'src/tax.js': 'export const tax = (net) => net * rate;\n' });
    expect(repo.witness('verify').status).toBe(1);
  });
});

describe('repositories', () => {
  test('a folder without Git, a repository without commits and a machine without git cannot be scanned', () => {
    expect(new Sandbox().json(2, 'scan').error.message).toMatch(/Git repository/);
    expect(Sandbox.repository().json(2, 'scan').error.message).toMatch(/no commit yet/);
    expect(undone().repo.withEnv({ PATH: '' }).json(2, 'scan').error.message).toMatch(/needs the git program/);
  });

  test('a shallow clone says what it did not see, and never takes its boundary for a fix', () => {
    const { repo } = undone();
    expect(repo.clone('--depth=1').json(2, 'scan').error.message).toMatch(/git fetch --unshallow/);
    const clone = repo.clone('--depth=2');
    const { fixes, notes } = clone.json(0, 'scan');
    expect(fixes).toBe(0);
    clone.follow(notes[0], 'git fetch');
    expect(clone.json(1, 'scan').notes).toEqual([]);
  });

  test("the user's Git settings change nothing", () => {
    const { repo } = undone({ file: 'src/naïve 日本.js', subject: 'Fix café orders' });
    const plain = repo.json(1, 'scan');
    expect(plain.lost).toMatchObject([{ files: ['src/naïve 日本.js'], fix: { subject: 'Fix café orders' } }]);
    repo.git('notes', 'add', '-m', 'diff --git a/x b/x', 'HEAD~');
    const settings = [
      '[diff]\nnoprefix = true\nmnemonicPrefix = true\nexternal = false\ncontext = 9\ninterHunkContext = 9',
      'renames = copies\nrenameLimit = 1\nalgorithm = patience\norderFile = absent',
      '[diff "upper"]\ntextconv = false\n[color]\nui = always\n[core]\nquotePath = true\nabbrev = 5',
      '[log]\nshowSignature = true\ndecorate = full\n[format]\npretty = oneline\n[i18n]\nlogOutputEncoding = UTF-16',
    ];
    repo.write({ '.git/config': [repo.read('.git/config'), ...settings], '.git/info/attributes': '* diff=upper\n' });
    expect(repo.withEnv({ GIT_EXTERNAL_DIFF: 'false', GIT_DIFF_OPTS: '-u9' }).json(1, 'scan')).toEqual(plain);
  });

  test.each([
    ['-diff', { '.gitattributes': '*.js -diff\n' }],
    ['binary', { '.git/info/attributes': '* binary\n' }],
    ['a binary driver', { '.gitattributes': '* diff=opaque\n' }, 'diff.opaque.binary', 'true'],
    ['a low threshold for big files', {}, 'core.bigFileThreshold', '1'],
  ])('%s hides no loss', (_, files, ...setting) => {
    const { repo } = undone({ file: 'cart.js' });
    if (setting.length > 0) repo.git('config', ...setting);
    expect(repo.write(files).json(1, 'scan').lost).toMatchObject([{ files: ['cart.js'] }]);
  });

  test('--root keeps to a folder, in a SHA-256 repository too', () => {
    const { repo } = undone({ file: 'shop/cart.js' }, '--object-format=sha256');
    repo.commit('Add a blog', { 'blog/index.js': 'start();\n' });
    expect(repo.json(1, 'scan', '--root', 'shop').lost).toMatchObject([{ files: ['cart.js'] }]);
    expect(repo.json(0, 'scan', '--root', 'blog').lost).toEqual([]);
  });
});
