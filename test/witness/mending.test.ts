import { chmodSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { merge } from '../../src/scan/mend/merge.js';
import { BROKEN, CLI, FIXED, Sandbox } from '../support/sandbox.js';
import { CAPPED, on, PLATFORM, refund, shop, ticket, WALLET } from '../support/shop.js';

const FIX = 'Fix: never refund more than was paid';
const BEEP = 'speaker.beep(tones.ready);';

/** Applies what the command prints, and returns what it says besides. */
function mend(repo, ...args) {
  const before = repo.snapshot();
  const printed = repo.run(process.execPath, [CLI, ...args, '--patch'], { encoding: 'latin1' });
  expect([printed.status, repo.snapshot()]).toEqual([1, before]);
  if (printed.stdout)
    expect(repo.run('git', ['apply'], { input: Buffer.from(printed.stdout, 'latin1') }).status).toBe(0);
  return printed.stderr;
}

function stale(works, files) {
  const repo = shop();
  for (const [subject, changed] of Object.entries(works)) on(repo, 0).commit(subject, changed);
  on(repo.branch('work'), 1, 'Bob').commit('Add a probe', { 'probe.js': 'pong();\n', ...files });
  return repo;
}

describe('scan --base --patch', () => {
  test("puts several commits back, and keeps the change's own lines beside them", () => {
    const works = {
      [FIX]: { 'refund.js': CAPPED },
      'Name the platform': { 'ticket.js': ticket(PLATFORM) },
      'Add wallets': { 'wallet é.js': WALLET },
    };
    const traced = (text) => text.replace("log.info('refund'", "log.trace('refund'");
    const repo = stale(works, { 'refund.js': traced(refund()), 'ticket.js': ticket(BEEP), 'wallet é.js': null });
    expect(mend(repo, 'scan', '--base', 'main')).toBe('');
    expect(['refund.js', 'ticket.js', 'wallet é.js', 'probe.js'].map((path) => repo.read(path))).toEqual([
      traced(CAPPED),
      ticket(PLATFORM, BEEP),
      WALLET,
      'pong();\n',
    ]);
    expect(repo.witness('scan', '--base', 'main', '--patch')).toMatchObject({ status: 0, stdout: '' });
    repo.commit('Mend');
    repo.json(0, 'ci', '--base', 'main');
  });

  test('leaves out what is announced', () => {
    const repo = stale(
      { [FIX]: { 'refund.js': CAPPED }, 'Name the platform': { 'ticket.js': ticket(PLATFORM) } },
      { 'refund.js': refund(), 'ticket.js': ticket() },
    );
    repo.commit(`Say so\n\nUndoes-Fix: ${repo.git('rev-parse', 'main')} Platforms change`);
    mend(repo, 'scan', '--base', 'main');
    expect([repo.read('refund.js'), repo.read('ticket.js')]).toEqual([CAPPED, ticket()]);
  });

  test('keeps bytes, line endings and modes', () => {
    const odd = (text) => Buffer.from(`// caf\xe9\n${text}`.replaceAll('\n', '\r\n').trimEnd(), 'latin1');
    const image = Buffer.from([137, 0, 0, 1, 0, 0, 2, 255]);
    const repo = shop({ 'refund.js': odd(refund()) });
    chmodSync(repo.write({ 'run.sh': 'exec node refund.js "$@"\n' }).path('run.sh'), 0o755);
    on(repo, 0).commit(FIX, { 'refund.js': odd(CAPPED), 'logo.png': image });
    on(repo, 1, 'Bob').commit('Tidy', { 'refund.js': odd(refund()), 'logo.png': null, 'run.sh': null });
    mend(repo, 'scan', '--base', 'HEAD~');
    repo.git('add', '-A');
    expect([repo.git('diff', '--cached', 'HEAD~'), statSync(repo.path('run.sh')).mode & 0o100]).toEqual(['', 0o100]);
  });

  test('puts back two commits that have changed one line, and an empty file', () => {
    const both = refund('Math.max(0, Math.min(request.amount, order.paid))');
    const works = {
      [FIX]: { 'refund.js': CAPPED },
      'Fix: no negative sums': { 'refund.js': both },
      'Add wallets': { 'w/a.js': WALLET, 'w/empty': '' },
    };
    const repo = stale(works, { 'refund.js': refund(), w: null });
    expect(mend(repo, 'scan', '--base', 'main')).toBe('');
    expect([repo.read('refund.js'), repo.has('w/empty')]).toEqual([both, true]);
  });

  test('does not write again what a later commit has added beside the lost code', () => {
    const [own, later] = ['refunds', 'errors'].map(
      (name) => `test('${name}', () => {\n  const shop = open();\n  check(shop.${name}());\n});\n\n`,
    );
    const works = { [FIX]: { 'refund.js': CAPPED + own }, 'Test errors': { 'refund.js': CAPPED + own + later } };
    const repo = stale(works, { 'refund.js': refund() + later });
    mend(repo, 'scan', '--base', 'main');
    expect(repo.read('refund.js')).toBe(CAPPED + own + later);
  });

  test('mends code that has come back unfixed in another file', () => {
    const repo = stale(
      { [FIX]: { 'refund.js': CAPPED } },
      { 'refund.js': null, 'pay.js': WALLET + ticket() + refund() },
    );
    mend(repo, 'scan', '--base', 'main');
    expect(repo.read('pay.js')).toBe(WALLET + ticket() + CAPPED);
  });
});

describe('an older loss', () => {
  function lost(later) {
    const repo = shop();
    on(repo, 0).commit(FIX, { 'refund.js': CAPPED });
    repo.sign('--track');
    on(repo, 1, 'Bob').commit('Tidy', { 'refund.js': refund() });
    on(repo, 2).commit('Go on', later);
    return repo;
  }

  test.each([[['scan']], [['history', 'regressions']]])('is carried to the file as it is today by %j', (command) => {
    const repo = lost({ 'refund.js': null, 'pay.js': `import './log.js';\n${refund()}` });
    expect(mend(repo, ...command)).toBe('');
    expect(repo.read('pay.js')).toBe(`import './log.js';\n${CAPPED}`);
    repo.json(0, 'verify');
  });

  test('is named where it cannot be merged', () => {
    const repo = lost({});
    repo.sign('--track');
    repo.commit('Take the sum from the form', { 'refund.js': refund('form.field("sum").value') });
    expect(mend(repo, 'history', 'regressions')).toMatch(/not in the patch: what fix-\w+ had in refund\.js:3/);
    expect(repo.git('status', '--short')).toBe('');
  });

  test('is left alone where a name that it needs is gone', () => {
    const repo = lost({ 'refund.js': refund().replaceAll('order', 'sale') });
    expect(mend(repo, 'history', 'regressions')).toContain('not in the patch');
    expect(repo.git('status', '--short')).toBe('');
  });

  test("comes back with the fix's imports and tests", () => {
    const fixed = {
      'refund.js': `import { least } from './sums.js';\n${refund('least(request.amount, order.paid)')}`,
      'refund.test.js': 'check(refund);\n',
    };
    const repo = shop();
    on(repo, 0).commit(FIX, fixed);
    repo.sign('--track');
    on(repo, 1, 'Bob').commit('Tidy', { 'refund.js': refund(), 'refund.test.js': null });
    mend(repo, 'history', 'regressions');
    expect(Object.keys(fixed).map((path) => repo.read(path))).toEqual(Object.values(fixed));
  });

  test('of a marker is put back, committed or not', () => {
    for (const isCommitted of [true, false]) {
      const repo = Sandbox.signed().write({ 'src/cart.js': BROKEN + WALLET });
      if (isCommitted) repo.commit('Add wallets');
      mend(repo, 'history', 'regressions');
      expect(repo.read('src/cart.js')).toBe(FIXED + WALLET);
    }
  });
});

test('a merge of edits to different lines has all of them', () => {
  const edit = fc.record({
    side: fc.constantFrom('ours', 'theirs', 'both', 'none'),
    kind: fc.constantFrom('change', 'drop', 'add'),
  });
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 12 }), (edits) => {
      const textOf = (...sides) =>
        edits
          .map(({ side, kind }, at) => {
            const lines = { change: `new${at}\n`, drop: '', add: `line${at}\nmore${at}\n` };
            return `${sides.includes(side) ? lines[kind] : `line${at}\n`}end${at}\n`;
          })
          .join('');
      expect(merge(textOf(), textOf('ours', 'both'), textOf('theirs', 'both'))).toEqual({
        text: textOf('ours', 'theirs', 'both'),
        conflicts: [],
      });
    }),
    { seed: Number(process.env.SEED ?? 1) },
  );
});
