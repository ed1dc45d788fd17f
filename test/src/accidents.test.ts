import { describe, expect, test } from 'vitest';
import { scan } from '../../src/index.js';
import { Sandbox } from '../support/sandbox.js';
import { CAPPED, on, PLATFORM, refund, shop, standings, stepsOf, ticket, WALLET } from '../support/shop.js';

const FIX = 'Fix: cap the refund';
const FEATURE = 'Show the platform';
const OTHER = { 'probe.js': 'ping({ timeout: 500 });\n' };

/** Some work on day 0, and a later commit. */
function history([subject, work], [day, author, message, later], start = {}) {
  const repo = shop(start);
  on(repo, 0).commit(subject, work);
  on(repo, day, author).commit(message, later);
  return repo;
}
const [fixed, featured] = [
  [FIX, { 'refund.js': CAPPED }],
  [FEATURE, { 'ticket.js': ticket(PLATFORM) }],
];
const [UNFIXED, PLAIN] = [{ 'refund.js': refund() }, { 'ticket.js': ticket() }];

describe('any work is guarded:', () => {
  test.each([
    ['a setting', 'config.yml', 'retries: 2\ntimeout: 30\n', 'retries: 2\ntimeout: 90\n'],
    ['a test', 'test/cart.test.js', ticket(), ticket(PLATFORM)],
    ['a guide', 'docs/guide.md', '# Guide\n\n* Install it.\n', '# Guide\n\n* Install it.\n* Choose a platform.\n'],
    ['a script in a dot folder', '.github/scripts/a.js', ticket(), ticket(PLATFORM)],
    ['source in a folder called coverage', 'app/coverage/a.js', ticket(), ticket(PLATFORM)],
    ['a whole file', 'wallet.js', null, WALLET],
    ['a deletion of a file', 'wallet.js', WALLET, null],
    ['an image', 'logo.png', 'PNG\0\0\0\ra\0\0\0one', 'PNG\0\0\0\ra\0\0\0two'],
    [
      'a file in UTF-16',
      'wide.js',
      ...[ticket(), ticket(PLATFORM)].map((text) => Buffer.from(`\ufeff${text}`, 'utf16le')),
    ],
    [
      'one value on a long line',
      'a.json',
      ...[30, 90].map((timeout) => JSON.stringify({ a: stepsOf('a'), timeout, b: stepsOf('b') })),
    ],
  ])('%s', async (_, path, was, is) => {
    const repo = history(['Work', { [path]: is }], [1, 'Bob', 'Give the probe a deadline', { [path]: was, ...OTHER }], {
      [path]: was,
    });
    expect(await standings(repo)).toEqual(['✗ Work']);
  });

  test.each([
    ['an earlier pointer', 0],
    ['a commit that it never pointed to', 1],
  ])('a submodule that goes back to %s', async (_, back) => {
    const library = Sandbox.repository({ 'a.js': 'a();\n' });
    const commits = [
      library.head(),
      library.commit('B', { 'a.js': 'b();\n' }),
      library.commit('C', { 'a.js': 'c();\n' }),
    ];
    const repo = shop();
    repo.git('clone', '-q', library.root, 'lib');
    for (const [subject, at] of [
      ['Add the library', 0],
      ['Move the library on', 2],
      ['Tidy', back],
    ]) {
      repo.in('lib').git('checkout', '-q', commits[at]);
      repo.commit(subject);
    }
    expect(await standings(repo)).toEqual(['✗ Move the library on']);
  });

  test.each([
    ['renamed a name in it', (text) => ({ 'refund.js': stepsOf('a') + text.replaceAll('request', 'req') })],
    ['moved it to another file', (text) => ({ 'refund.js': stepsOf('a'), 'pay.js': text })],
  ])('a fix, after a later commit has %s', async (_, form) => {
    const repo = history([FIX, { 'refund.js': stepsOf('a') + CAPPED }], [100, 'Ann', 'Restructure', form(CAPPED)], {
      'refund.js': stepsOf('a') + refund(),
    });
    on(repo, 200).commit('Tidy', form(refund()));
    expect(await standings(repo)).toEqual([`✗ ${FIX}`]);
  });

  test.each(['pay.js', 'refund.js'])(
    'a function that one commit drops, and a later one brings back unfixed in %s',
    async (path) => {
      const repo = history(
        [FIX, { 'refund.js': stepsOf('a') + CAPPED }],
        [50, 'Ann', 'Pause payments', { 'refund.js': stepsOf('a') }],
        { 'refund.js': stepsOf('a') + refund() },
      );
      on(repo, 60).commit('Work', OTHER);
      on(repo, 70).commit('Resume payments', { [path]: stepsOf(path === 'pay.js' ? 'b' : 'a') + refund() });
      expect(await standings(repo)).toContain(`✗ ${FIX}`);
      expect((await scan({ ...repo.options, base: 'HEAD~3' })).lost).toMatchObject([{ fails: true, files: [path] }]);
    },
  );

  test('a fix of the same branch is shown, and one that the branch has restored is not', async () => {
    const repo = shop().branch('work');
    repo.commit(...fixed);
    repo.commit('Sync with the old shop', UNFIXED);
    expect(await scan({ ...repo.options, base: 'main' })).toMatchObject({
      ok: true,
      lost: [{ fix: { subject: FIX }, fails: false }],
    });
    repo.commit('Oops', { 'refund.js': CAPPED });
    expect((await scan({ ...repo.options, base: 'main' })).lost).toEqual([]);
  });

  test('generated files are left out, and the result says which', async () => {
    const bundle = (text) => `var __defProp = Object.defineProperty;\n${text}`;
    const built = (text) => ({ 'dist/a.js': text, 'yarn.lock': text, 'bin/cli.cjs': bundle(text) });
    const repo = history([FIX, built(CAPPED)], [1, 'Bob', 'Build', built(refund())], built(refund()));
    for (const base of ['HEAD~', undefined])
      expect(await scan({ ...repo.options, base })).toMatchObject({
        ok: true,
        lost: [],
        notes: [expect.stringMatching(/left out.*bin\/cli.cjs, dist\/a.js, yarn.lock/)],
      });
  });

  test('a file that cannot be read is no pass, and hides no loss in another', async () => {
    const repo = history(featured, [1, 'Bob', 'More', { 'ticket.js': ticket(PLATFORM, 'more();') }]);
    const blob = repo.git('rev-parse', 'HEAD~2:ticket.js');
    repo.write({ [`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]: null });
    for (const base of ['HEAD~', undefined])
      await expect(scan({ ...repo.options, base })).rejects.toThrow(/lacks.*ticket\.js/);
    repo.commit(...fixed);
    repo.commit('Tidy', { ...UNFIXED, 'ticket.js': ticket(PLATFORM) });
    expect(await scan({ ...repo.options, base: 'HEAD~' })).toMatchObject({
      ok: false,
      notes: [expect.stringContaining('ticket.js')],
    });
  });
});

describe('an accident fails:', () => {
  test('a stale squash is one finding, which names each commit', async () => {
    const repo = history(
      [`${FEATURE} (#11)`, featured[1]],
      [1, 'Cy', 'feat: wallet passes (#12)', { 'wallet.js': WALLET }],
    );
    on(repo, 2, 'Bob').commit('Give the probe a deadline (#9)', { ...PLAIN, 'wallet.js': null, ...OTHER });
    expect(await standings(repo)).toEqual([`✗ ${FEATURE} (#11)`, '✗ feat: wallet passes (#12)']);
    const { stdout } = repo.witness('ci', '--base', 'HEAD~');
    expect(stdout.match(/^✗ .*takes back.*/gm)).toEqual([
      expect.stringMatching(/takes back 2 commits \(#1[12], #1[12]\)/),
    ]);
    expect(stdout).toContain('why: 2 separate commits of the last 2 days go at once');
  });

  test.each(['HEAD~', 'main'])('a merge that keeps one side, seen from %s', async (base) => {
    const repo = shop().branch('work');
    on(repo, 0).commit(...featured);
    on(repo.checkout('main'), 1).commit('Number the seats', { 'ticket.js': ticket().replace('Seat', 'Place') });
    const commit = on(repo.checkout('work'), 90).merge('main', undefined, {
      'ticket.js': repo.git('show', 'main:ticket.js'),
    });
    expect((await scan({ ...repo.options, base })).lost).toMatchObject([
      { fix: { subject: FEATURE }, undoneBy: { commit }, fails: true },
    ]);
  });

  test('a merge that deletes a fixed file which the other side had renamed and reworked', async () => {
    const reworked = {
      'refund.js': null,
      'pay/back.js': stepsOf('pay') + refund().replaceAll('order', 'sale').replace('log.info', 'trace'),
    };
    const repo = shop().branch('work');
    on(repo, 0).commit('Restructure payments', reworked);
    on(repo.checkout('main'), 1).commit(...fixed);
    on(repo, 2).merge('work', undefined, reworked);
    expect(await standings(repo)).toEqual([`✗ ${FIX}`]);
  });

  test.each(['vendor/tar/a.js', 'src/tar/a.js'])('an update that wipes an old local patch to %s', async (path) => {
    const repo = history(
      ['Name the platform', { [path]: ticket(PLATFORM) }],
      [700, 'Ann', 'Update tar to 1.3', { [path]: ticket() + stepsOf('tar') }],
      { [path]: ticket() },
    );
    expect(await standings(repo)).toEqual(['✗ Name the platform']);
  });

  test('but not an update that takes back what an earlier update had brought', async () => {
    const [path, listed] = ['vendor/tar/a.js', (version) => ({ 'vendor/modules.txt': `# tar v${version}\n` })];
    const repo = history(
      ['Name the platform', { [path]: ticket(PLATFORM), ...listed('1.2') }],
      [700, 'Ann', 'Update tar to 1.3', { [path]: ticket() + stepsOf('tar'), ...listed('1.3') }],
      { [path]: ticket(), ...listed('1.1') },
    );
    expect((await standings(repo)).filter((one) => one.startsWith('✗'))).toEqual([]);
  });

  test.each(['Tidy', 'Add refund export', 'feat: undo button', 'Revert the banner'])(
    'an old fix that goes under "%s"',
    async (message) => {
      expect(await standings(history(fixed, [700, 'Ann', message, { ...UNFIXED, ...OTHER }]))).toEqual([`✗ ${FIX}`]);
    },
  );

  test.each(['--ours', '--theirs'])('a conflict between two additions that is settled with %s', async (side) => {
    const repo = shop().branch('work');
    on(repo, 0).commit('Beep', { 'ticket.js': ticket('speaker.beep(tones.ready);') });
    on(repo.checkout('main'), 1, 'Bob').commit(...featured);
    repo.tryGit('merge', 'work');
    repo.git('checkout', side, '.');
    on(repo, 2).commit("Merge branch 'work'");
    expect(await standings(repo)).toEqual([side === '--ours' ? '✗ Beep' : `✗ ${FEATURE}`]);
  });

  test.each([
    [
      'new code in the place of a function',
      { 'ticket.js': ticket() + WALLET },
      { 'ticket.js': ticket() + stepsOf('a') },
      {},
    ],
    [
      'an import that is still used',
      { 'a.py': 'import os\nimport time\n\nstart = time.time()\n' },
      { 'a.py': 'import os\n\nstart = time.time()\n' },
    ],
    [
      'two steps in their old order',
      { 'a.yml': 'steps:\n  - run: npm ci\n  - run: npm test\n  - run: npm pack\n' },
      { 'a.yml': 'steps:\n  - run: npm test\n  - run: npm ci\n  - run: npm pack\n' },
    ],
  ])('%s', async (_, work, later, start = later) => {
    expect(await standings(history(['Fix it', work], [1, 'Bob', 'Tidy', { ...later, ...OTHER }], start))).toEqual([
      '✗ Fix it',
    ]);
  });

  test('one line of an old fix, where nothing else changes', async () => {
    const work = { 'refund.js': refund(undefined, 'requireSession(request.cookie);'), 'ticket.js': ticket(PLATFORM) };
    expect(await standings(history(['Fix two reports', work], [700, 'Bob', 'Tidy', UNFIXED]))).toEqual([
      '✗ Fix two reports',
    ]);
  });

  test('a squash whose message lists the fix that it takes back', async () => {
    expect(await standings(history(fixed, [1, 'Bob', `Probe (#9)\n\n* ${FIX}\n* Probe`, UNFIXED]))).toEqual([
      `✗ ${FIX}`,
    ]);
  });

  test('an undo after a revert that was reapplied', async () => {
    const repo = shop();
    repo.commit(...fixed);
    repo.branch('work').git('revert', '--no-edit', 'HEAD');
    repo.commit('Oops', fixed[1]);
    repo.commit('Tidy', UNFIXED);
    expect((await scan({ ...repo.options, base: 'main' })).lost[0]).toMatchObject({
      fix: { subject: FIX },
      fails: true,
    });
  });

  test('a loss still holds after a name in the old line has changed', async () => {
    const repo = history(fixed, [1, 'Bob', 'Tidy', UNFIXED]);
    repo.commit('Shorten', { 'refund.js': refund().replaceAll('request', 'req') });
    expect((await scan(repo.options)).lost).toMatchObject([{ fix: { subject: FIX }, fails: true }]);
  });

  test('a security fix, whatever the message is about, until it is announced', async () => {
    const subject = 'Fix CVE-2024-1234: cap the refund';
    const repo = history([subject, fixed[1]], [9, 'Ann', 'Remove the cap on what was paid', UNFIXED]);
    expect(await standings(repo)).toEqual([`✗ ${subject}`]);
    repo.git(
      'commit',
      '--amend',
      '-m',
      `Remove the cap\n\nUndoes-Fix: ${repo.git('rev-parse', 'HEAD~')} The bank caps it`,
    );
    expect(await standings(repo)).toEqual([`~ ${subject}`]);
  });
});

describe('what looks deliberate passes:', () => {
  const expectation = (value) => ({
    'test/refund.test.js': `test('a large request', () => {\n  expect(refund(order, large).sum).toBe(${value});\n});\n`,
  });
  test.each([
    [
      'a fix that the message is about',
      fixed,
      [3, 'Bob', 'Allow more than was paid: drop the cap', UNFIXED],
      /speaks of/,
    ],
    [
      'a feature that the message is about',
      featured,
      [3, 'Bob', 'Remove the platform from tickets', PLAIN],
      /speaks of platform/,
    ],
    ['a message in Japanese', ['返金の上限を修正', fixed[1]], [3, 'Bob', '返金の上限をなくす', UNFIXED], /speaks of/],
    [
      'a fix whose test gets the new behaviour',
      [FIX, { ...fixed[1], ...expectation('order.paid') }],
      [3, 'Bob', 'Follow the new terms', { ...UNFIXED, ...expectation('large.amount') }],
      /tests are changed/,
    ],
    [
      'a fix that new code takes over',
      fixed,
      [
        3,
        'Bob',
        'Simplify',
        {
          'refund.js': refund().replace(
            "  log.info('refund', order.id);",
            '  request = bounded(request, Math.min, order.paid);\n$&',
          ),
        },
      ],
      /new code beside it/,
    ],
    ['an old feature', featured, [700, 'Bob', 'Slim down', PLAIN], /days old/],
    [
      'an old guard that goes in a refactor',
      ['Stop at the limit', { 'refund.js': refund(undefined, 'if (limits.reached(shopper)) return refuse();') }],
      [700, 'Bob', 'Count sales', { 'refund.js': refund(undefined, 'metrics.count(kinds.sale);') }],
      /guard is gone/,
    ],
  ])('%s is a notice, which strict fails', async (_, work, later, sign) => {
    const repo = history(work, later);
    expect(await standings(repo)).toEqual([`~ ${work[0]}`]);
    expect(await standings(repo, { strict: true })).toEqual([`✗ ${work[0]}`]);
    expect((await scan({ ...repo.options, base: 'HEAD~' })).lost[0].signs.join()).toMatch(sign);
  });

  test.each(['fix: bring the platform back', 'Oops'])(
    'the commit that restores lost work, as "%s"',
    async (message) => {
      const repo = history(featured, [1, 'Bob', 'fix: give the probe a deadline', { ...PLAIN, ...OTHER }]);
      on(repo, 2).commit(message, featured[1]);
      expect((await standings(repo)).filter((one) => one.startsWith('✗'))).toEqual([]);
    },
  );

  test.each([
    ['a line', { 'ticket.js': ticket(PLATFORM) }, { 'ticket.js': ticket(PLATFORM, 'printer.feed();', PLATFORM) }],
    ['a function', { 'ticket.js': WALLET + stepsOf('a') }, { 'ticket.js': WALLET + stepsOf('a') + WALLET }],
    ['a file', { 'wallet.js': WALLET, 'pass.js': null }, { 'pass.js': WALLET }],
  ])('removing one of two copies of %s', async (_, once, twice) => {
    const repo = history(['Fix one', once], [1, 'Bob', 'Fix two', twice]);
    on(repo, 2, 'Cy').commit(
      'Tidy',
      'pass.js' in once
        ? once
        : {
            'ticket.js': twice['ticket.js'].replace(
              /^export function walletPass.*?\n}\n| {2}printer.line\('Platform.*?\n/s,
              '',
            ),
          },
    );
    expect(await standings(repo)).toEqual([]);
  });

  test('a job that writes its state back and forth, and a version number', async () => {
    const state = (status, version) => ({
      'state.json': `{\n  "status": "${status}"\n}\n`,
      'version.py': `__version__ = "${version}"\n`,
    });
    const repo = history(
      ['Backup 1', state('closed', '2.1.0')],
      [1, 'Ann', 'Backup 2', state('pending', '2.1.0.dev')],
      state('pending', '2.1.0.dev'),
    );
    expect((await scan({ ...repo.options, base: 'HEAD~' })).ok).toBe(true);
  });
});

test.each([
  ['.changeset/brave-owls-sing.md', []],
  ['changelog.d/212.bugfix.rst', []],
  ['CHANGES/212.bugfix', []],
  ['.changeset/config.json', ['✗ Work']],
  ['.changeset/changelog.js', ['✗ Work']],
  ['.changeset/pre.json', ['✗ Work']],
])('a release that deletes %s takes back %j', async (path, lost) => {
  const work = ['Work', { [path]: '{ "shop": "patch", "note": "Refunds are capped at what was paid" }\n' }];
  expect(await standings(history(work, [1, 'Bob', 'Version Packages', { [path]: null, ...OTHER }]))).toEqual(lost);
});

test('a fragment of the changelog is named as left out, and `all` judges it', async () => {
  const path = '.changeset/brave-owls-sing.md';
  const work = ['Work', { [path]: 'Refunds are capped at what was paid.\n' }];
  const { options } = history(work, [1, 'Bob', 'Version Packages', { [path]: null, ...OTHER }]);
  expect((await scan({ ...options, base: 'HEAD~' })).notes).toEqual([expect.stringContaining(path)]);
  expect((await scan({ ...options, base: 'HEAD~', all: true })).lost).toMatchObject([{ files: [path] }]);
});
