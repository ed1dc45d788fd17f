import { describe, expect, test } from 'vitest';
import { report } from '../../dist/src/index.js';
import { redacted } from '../../src/report/redact.js';
import { prompt, reviewed } from '../support/flows.js';
import { reported } from '../support/report.js';
import { BROKEN, CONFIG, FIXED, HISTORY, LIST, MANIFEST, MARKER, Sandbox } from '../support/sandbox.js';
import { script } from '../support/scripts.js';
import { attempt, planned, WORK } from '../support/tasks.js';
import { lineV1 } from '../support/version-1.js';

const GUARD = `-  if (${MARKER}) throw`;
const recorded = (states) => new Sandbox().write({ [HISTORY]: states.map((state, at) => lineV1(at + 1, state)) });
const lostOnce = () => recorded(Array.from({ length: 600 }, (_, at) => ({ a: at !== 304, b: true })));

describe('the command', () => {
  test('writes witness-report.html, says where, and exits 0 whatever the page says', () => {
    const repo = Sandbox.signed();
    expect(repo.ok('report').stdout).toMatch(/^✓ .*: 1 fix in place\n/);
    const { stdout } = repo.write({ 'src/cart.js': BROKEN }).in('src').ok('report');
    expect(stdout).toMatch(/^✗ .*: 1 fix lost\n/);
    expect(stdout).toContain(`Wrote ${repo.path('src/witness-report.html')}`);
    expect(repo.read('src/witness-report.html')).toContain('<h1>Broken: 1 fix lost</h1>');
  });

  test('exits 2 where it writes no page', () => {
    const folder = new Sandbox().write({ file: '' });
    expect(folder.json(2, 'report', '--out', 'file/page.html').error.code).toBe('io');
    expect(folder.json(2, 'report', '--out', '').error.code).toBe('usage');
    expect(folder.json(2, 'report', '--root', '.', 'other').error.code).toBe('usage');
    expect(folder.json(2, 'report', '--base', '').error.code).toBe('usage');
    expect(folder.json(2, 'report', '--public-key', 'nonsense').error.code).toBe('key');
    expect(folder.withEnv({ WITNESS_PUBLIC_KEY: 'nonsense' }).json(2, 'report').error.code).toBe('key');
    expect(folder.has('witness-report.html')).toBe(false);
  });

  test('the built library finds the script and the styles too', async () => {
    const repo = Sandbox.signed();
    const shares = [];
    const result = await report({ ...repo.options, out: 'site/index.html', onProgress: (share) => shares.push(share) });
    expect(shares.at(-1)).toBe(1);
    expect(result).toMatchObject({ path: repo.path('site/index.html'), repositories: [{ outcome: 'passed' }] });
    expect(repo.read('site/index.html')).toMatch(/default-src 'none'.*color-scheme.*addEventListener/s);
  });
});

describe('what is broken now', () => {
  test('has the culprit, and of its diff the part that lost the fix', () => {
    const padding = (first) => `${first}\n${'pad();\n'.repeat(20)}`;
    const repo = Sandbox.signed({ 'src/cart.js': padding('before();') + FIXED });
    const culprit = repo.commit('Update helpers (#212)', { 'src/cart.js': padding('unrelated();') + BROKEN });
    repo.commit('Later', { 'src/cart.js': padding('later();') + BROKEN });
    const now = reported(repo).section('now');
    expect(now).toContain(`${culprit.slice(0, 7)} Update helpers (#212)`);
    expect(now).toContain(GUARD);
    expect(now).toContain('more lines not shown');
    expect(now).not.toMatch(/unrelated|later\(/);
  });

  test('a merge is compared with the side that had the fix', () => {
    const repo = Sandbox.repository({ 'src/cart.js': BROKEN }).branch('fix');
    repo.commit('Fix', { 'src/cart.js': FIXED, [LIST]: { fixes: [{ id: 'A', file: 'src/cart.js', marker: MARKER }] } });
    repo.checkout('main').commit('Other', { other: 'x' });
    repo.merge('fix', 'Bad merge', { 'src/cart.js': `${BROKEN}extra();\n` });
    expect(reported(repo).section('now')).toMatch(/Bad merge.*- {2}if \(items/s);
  });

  test('a loss that is not committed, and a deleted file, have their diffs', () => {
    const long = 'pad();\n'.repeat(100);
    const repo = Sandbox.signed({ 'src/cart.js': long + FIXED + long }).write({ 'src/cart.js': null });
    expect(reported(repo).section('now')).toMatch(/Missing.*not committed yet.*- {2}if \(items/s);
    repo.commit('Remove the cart');
    expect(reported(repo).section('now')).toMatch(/Missing.*Remove the cart.*- {2}if \(items/s);
  });
});

describe('never looks like a pass', () => {
  test('a page that quotes a lost marker is not where the fix has moved to, whatever its name', () => {
    const repo = Sandbox.signed().branch('work');
    repo.ok('report', '--out', 'src/status.html');
    expect(repo.read('src/status.html')).toContain(MARKER);
    repo.write({ 'src/cart.js': BROKEN });
    expect(repo.json(1, 'verify').results).toMatchObject([{ status: 'regressed', movedTo: null }]);
    repo.commit('Lose the fix, and add the page');
    expect(repo.json(1, 'verify').results).toMatchObject([{ status: 'regressed', movedTo: null }]);
    expect(repo.json(1, 'ci', '--base', 'main').ok).toBe(false);
  });

  test('an unbuilt file, and a loss that was recorded in it', () => {
    const repo = Sandbox.signed({ '.gitignore': 'dist\n' }).write({ 'dist/a.js': 'guard();\n' });
    repo.ok('add', 'D', '--file', 'dist/a.js', '--marker', 'guard()');
    repo.sign();
    const { verdict, section } = reported(repo.write({ dist: null }));
    expect(verdict).toMatchObject({ outcome: 'not-run', why: '1 fix not checked' });
    expect(section('now')).toContain('D: dist/a.js is not built');
    repo.write({ 'dist/a.js': 'privateValue();\n' }).witness('regen');
    expect(reported(repo).text).not.toContain('privateValue');
    expect(reported(repo.write({ dist: null })).verdict.why).toBe('1 fix lost · 1 fix not checked');
  });

  test('an edited manifest, an edited history or a wrong key', () => {
    const repo = Sandbox.signed();
    repo.sign();
    expect(reported(repo).section('signatures')).toMatch(/Manifest self-attested.*2 snapshots are self-attested/s);
    const { publicKey } = repo.json(0, 'key', 'new', '--name', 'other');
    expect(reported(repo, '--public-key', publicKey).verdict.outcome).toBe('failed');

    const [first, second] = repo.lines();
    const edited = reported(repo.write({ [HISTORY]: [first.replace('"main"', '"mine"'), second] }));
    expect(edited.verdict).toMatchObject({ outcome: 'failed', why: 'the history does not verify' });
    expect(edited.section('history')).toContain('only what it claims');
    expect(edited.section('signatures')).toContain('bad signature');

    repo.write({ [HISTORY]: [first, second], [MANIFEST]: repo.read(MANIFEST).replace('"main"', '"mine"') });
    expect(reported(repo).verdict).toMatchObject({ outcome: 'failed', why: 'the manifest does not verify' });
  });

  test('a line of the history that cannot be read, which leaves the rest of the page', () => {
    const repo = Sandbox.signed();
    const [line] = repo.lines();
    const { verdict, section } = reported(repo.write({ [HISTORY]: [line, 'not JSON'] }));
    expect(verdict.outcome).toBe('failed');
    expect(section('history')).toContain(`? Not read ${HISTORY}:2: not valid JSON`);
    expect(section('signatures')).toContain('✗ Line 2');
    expect(section('tasks')).toContain('No task evidence');
  });

  test('repositories that cannot be read, which hide no other', () => {
    const [sound, broken] = [Sandbox.signed(), Sandbox.signed().write({ 'src/cart.js': BROKEN })];
    sound.write({ 'a/app/x': '', [`b/app/${CONFIG}`]: '{', [`list/${LIST}`]: '[' });
    const { repositories, text, page } = reported(
      sound,
      '.',
      'gone',
      'a/app',
      'b/app',
      'list',
      broken.root,
      sound.root,
    );
    expect(repositories).toMatchObject([
      { outcome: 'passed' },
      { name: 'gone', outcome: 'not-run', why: 'could not be read' },
      { name: 'app', outcome: 'not-run', why: 'no fix is registered · the commits could not be scanned' },
      { name: 'app (2)', outcome: 'not-run', why: 'could not be read' },
      { name: 'list', outcome: 'not-run', why: 'the fixes could not be checked' },
      { outcome: 'failed' },
    ]);
    expect(text).toMatch(/6 repositories: 1 broken, 4 not checked, 1 holds.*✗ Broken.*\? Not checked.*✓ Holds/s);
    expect(text).toContain(GUARD);
    for (const { root } of [sound, broken]) expect(page).not.toContain(root);
  });
});

describe('a long history', () => {
  test('keeps a single loss visible in the heat map, and names its snapshot', () => {
    const { page, section } = reported(lostOnce());
    expect(page).toContain('<i class="pass n30"></i><i class="regressed n1"></i><i class="pass n29"></i>');
    expect(page).toContain('<i class="pass n60"></i>');
    expect(section('history')).toMatch(/worst of up to 10.*lost in 1 snapshot: commit- \(2026-11-01\)/s);
    expect(section('trends')).toMatch(/Lost fixes 0 in the newest snapshot, at most 1.*Repaired, median 1 day/s);
  });

  test("keeps it visible in the timeline's strip", () => {
    const [strip, legend] = lostOnce().ok('history', 'timeline', '--id', 'a').stdout.trim().split('\n').slice(-2);
    expect(strip).toBe(`${'✓'.repeat(36)}✗${'✓'.repeat(35)}`);
    expect(legend).toBe('✓ 599 pass  ✗ 1 regressed  (oldest first; each mark is the worst of up to 9)');
  });

  test('a short one has a mark for each snapshot', () => {
    const folder = recorded([{}, { a: true }, { a: false }, { a: true }, { a: false }]);
    expect(folder.ok('history', 'timeline', '--id', 'a').stdout).toContain('\n·✓✗✓✗\n');
    expect(reported(folder).section('trends')).toMatch(/Lost in the newest snapshot1.*Lost more than once1a 2 losses/s);
  });
});

describe('evidence', () => {
  test('tells verified from accepted, stale, unearned and forged', () => {
    const repo = planned();
    const { evidence } = attempt(repo, WORK);
    repo.ok('task', 'accept', 'tasks.md', '2', '--reason', 'Checked on the device');
    repo.write({ 'tasks.md': repo.read('tasks.md').replace('[ ] 1. Cart', '[x] 1. Cart'), 'src/total.js': 'new' });
    const tasks = reported(repo).section('tasks');
    expect(tasks).toMatch(/✓ Verified 1\.1 Add the total \? Changed since/);
    expect(tasks).toMatch(/✎ Accepted by hand 2 Ship.*Checked on the device.*No check was run/);
    expect(tasks).toMatch(/✗ Ticked, no evidence Cart/);

    const forged = reported(repo.write({ [evidence]: repo.read(evidence).replace('"added":1', '"added":2') }));
    expect(forged.verdict.outcome).toBe('failed');
    expect(forged.section('tasks')).toContain('Does not verify');
    expect(forged.section('tasks')).not.toContain('Verified');
  });

  test('has the timeline of a workflow, unless it was edited', () => {
    const repo = Sandbox.signed();
    repo.ok('flow', 'start', 'limits');
    repo.ok('flow', 'phase', 'phase2_analyse');
    expect(reported(repo).section('workflows')).toMatch(
      /○ Open limits.*phase1_context.*phase2_analyse now.*time \(UTC\)/s,
    );
    const ledger = '.witness/workflows/limits.jsonl';
    const forged = reported(repo.write({ [ledger]: repo.read(ledger).replace('Test Author', 'Another') }));
    expect(forged.verdict).toMatchObject({ outcome: 'failed', why: '1 file of evidence does not verify' });
    expect(forged.section('workflows')).not.toContain('phase2_analyse');
  });

  test('flags a success that rests on an overridden review', () => {
    const repo = reviewed('AMBIGUOUS');
    prompt(repo, 'Override: seen on the device');
    repo.ok('flow', 'complete');
    const { page, section } = reported(repo);
    expect(section('workflows')).toMatch(/Success total.*✎ Review overridden.*AMBIGUOUS.*seen on the device/s);
    expect(page).toContain('<details data-item="manual"');
  });

  test("leaves out the machine's paths, commands' arguments and output, addresses and keys", () => {
    const commands = [{ name: 'test', argv: script("console.log('sec' + 'ret'); process.exit(1) // argument") }];
    const repo = Sandbox.signed({ 'tasks.md': ['- [ ] 1. Cart', '- [ ] 1.1 Total'], [CONFIG]: { commands } });
    const { seed, publicKey } = repo.trust();
    repo.sign();
    attempt(repo, `${WORK} report({ outcome: 'completed', summary: 'secret', changedFiles: ['/srv/private/a.js'] })`);
    repo.witness('task', 'run', 'tasks.md', '1', '--', repo.path('no/such/runner'));
    repo.ok('flow', 'start', 'limits');
    repo.ok('flow', 'abandon', '--reason', `See ${repo.path('notes.md')}`);
    const { page, text } = reported(repo);
    expect(text).toMatch(/Manifest signed.*Not verified.*…\/a\.js.*See notes\.md/s);
    for (const kept of [repo.root, process.execPath, '/srv/private', 'secret', 'argument', 'author@', seed, publicKey])
      expect(page).not.toContain(kept);
  });

  test.each([
    ["open '/a b/shop/src/x.js'", 'open &#39;src/x.js&#39;'],
    ['/a b/shop-2 is not a folder', '../shop-2 is not a folder'],
    ['spawn C:\\Users\\x\\run.exe', 'spawn …/run.exe'],
    ['GET /shop/v2/basket, /home/feed or /api/v1/spec.json', 'GET /shop/v2/basket, /home/feed or /api/v1/spec.json'],
    ['in /Users/x/y.js and /builds/shop/cart/z.js', 'in …/y.js and …/z.js'],
    ['at file:///opt/x/y.js', 'at …/y.js'],
    ['src/a/b.js, 1/2, https://example.com/a/b', 'src/a/b.js, 1/2, https://example.com/a/b'],
  ])('redacts %s', (message, shown) => {
    expect(redacted(message, '/a b/shop').text).toBe(shown);
  });
});
