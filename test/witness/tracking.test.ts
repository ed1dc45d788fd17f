import { execFile } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { CLI, HISTORY, ids, LIST, PROJECT, Sandbox } from '../support/sandbox.js';
import { CAPPED, on, PLATFORM, refund, shop, ticket, WALLET } from '../support/shop.js';

const FIX = 'Fix: never refund more than was paid';
const UNDO = { 'refund.js': refund() };
const idOf = (commit) => `fix-${commit.slice(0, 7)}`;

function track(repo) {
  const { tracked } = repo.json(0, 'regen', '--track');
  on(repo, 0, 'Bot').commit('Sign');
  return tracked.map(({ change, id, commit }) => [change, id, commit]);
}

function tracked(files = { 'refund.js': CAPPED }) {
  const repo = shop();
  const fix = on(repo, 0).commit(FIX, files);
  const snapshot = repo.head();
  expect(track(repo)).toEqual([['registered', idOf(fix), fix]]);
  return { repo, fix, id: idOf(fix), snapshot };
}

const statuses = (repo, id) => repo.json(0, 'history', 'timeline', '--id', id).map(({ status }) => status);

describe('the first run', () => {
  test('needs no init, and registers only the fixes that are present', () => {
    const repo = shop();
    const kept = on(repo, 0).commit('Fix: name the platform', { 'ticket.js': ticket(PLATFORM) });
    on(repo, 1).commit(FIX, { 'refund.js': CAPPED });
    on(repo, 2).commit('Add wallets', { ...UNDO, 'wallet.js': WALLET });
    expect(track(repo)).toEqual([['registered', idOf(kept), kept]]);
    expect(repo.json(0, 'verify', '--strict').results).toMatchObject([{ status: 'pass', tracked: true }]);
    expect(repo.json(0, 'history', 'audit').entries).toBe(1);
  });

  test('writes nothing in a dry run, and refuses a shallow clone', () => {
    const repo = shop();
    on(repo, 0).commit(FIX, { 'refund.js': CAPPED });
    const before = repo.snapshot();
    expect(repo.json(0, 'regen', '--track', '--dry-run').tracked).toMatchObject([{ change: 'registered' }]);
    expect(repo.snapshot()).toEqual(before);
    expect(repo.clone('--depth', '1').json(2, 'regen', '--track').error.message).toContain('--unshallow');
  });
});

test('a run writes nothing while no fix has changed, even if its file has', () => {
  const { repo } = tracked();
  on(repo, 1).commit('Add wallets', { 'refund.js': CAPPED + WALLET });
  const before = repo.snapshot();
  expect(repo.json(0, 'regen', '--track')).toMatchObject({ status: 'unchanged', tracked: [] });
  expect(repo.snapshot()).toEqual(before);
});

test('a line of the history has only the fixes whose state changes', () => {
  const { repo, id } = tracked();
  const next = on(repo, 1).commit('Fix: name the platform', { 'ticket.js': ticket(PLATFORM) });
  track(repo);
  expect(repo.read(HISTORY).split('\n')[1]).not.toContain(id);
  expect([statuses(repo, id), statuses(repo, idOf(next))]).toEqual([
    ['pass', 'pass'],
    ['absent', 'pass'],
  ]);
  expect(repo.json(0, 'history', 'summary')).toMatchObject({ added: [idOf(next)], removed: [] });
});

describe('a change that the gate lets through', () => {
  const lowest = refund('lowest(limitsOf(order), request)');
  test.each([
    ['followed', 'moved in', 'Move refunds', { 'refund.js': null, 'pay/back.js': CAPPED }],
    ['followed', 'rewritten in', 'Take the refund cap from the limits of the order', { 'refund.js': lowest }],
    ['retired', 'its code is gone', 'Remove refunds', { 'refund.js': null }],
    ['retired', 'The bank caps it', 'Tidy\n\nUndoes-Fix: FIX The bank caps it', UNDO],
    ['retired', 'announced', 'Revert it\n\nThis reverts commit FIX.', UNDO],
    ['retired', 'the gate lets through', 'Allow a refund of more than was paid, for goodwill', UNDO],
  ])('is %s: %s', (change, reason, message, files) => {
    const { repo, id, fix } = tracked();
    const commit = on(repo, 60, 'Bob').commit(message.replace('FIX', fix), files);
    on(repo, 61).commit('Add wallets', { 'wallet.js': WALLET });
    const gate = repo.json(0, 'ci', '--base', `${commit}~`);
    expect([gate.rewritten, gate.moved, gate.newlyRegressed]).toEqual([[], [], []]);
    expect(repo.json(0, 'verify').summary).toMatchObject({ regressed: 0, drift: 1 });
    expect(repo.ok('verify').stdout.includes('rewritten or undone on purpose')).toBe(reason !== 'moved in');
    expect(repo.json(0, 'history', 'regressions')).toEqual([]);

    expect(track(repo)).toEqual([[change, id, commit]]);
    expect(JSON.parse(repo.read(HISTORY).split('\n')[1]).tracked).toMatchObject([
      { id, commit, reason: expect.stringContaining(reason), status: change === 'retired' ? 'absent' : 'pass' },
    ]);
    expect(repo.json(0, 'regen', '--track').status).toBe('unchanged');
    expect(readdirSync(repo.path('.witness/patches'))).toHaveLength(change === 'retired' ? 0 : 1);
  });

  test('is guarded in its new form', () => {
    const { repo, id } = tracked();
    on(repo, 1).commit('Move refunds', { 'refund.js': null, 'pay/back.js': CAPPED });
    track(repo);
    const culprit = on(repo, 2, 'Bob').commit('Tidy', { 'pay/back.js': refund() });
    expect(track(repo)).toEqual([['lost', id, culprit]]);
  });

  test('is not missed where a plain regen has signed in between', () => {
    const { repo, id, fix } = tracked();
    const commit = on(repo, 1).commit(`Tidy\n\nUndoes-Fix: ${fix} Not needed`, UNDO);
    repo.sign();
    expect(track(repo)).toEqual([['retired', id, commit]]);
  });
});

describe('a loss that the gate would fail', () => {
  test.each([
    ['undone', { 'refund.js': CAPPED }, UNDO],
    ['deleted with its new file', { 'wallet.js': WALLET }, { 'wallet.js': null }],
    [
      'put under a false condition',
      { 'ticket.js': ticket(PLATFORM) },
      { 'ticket.js': ticket('if (false) {', PLATFORM, '}') },
    ],
  ])('is signed as regressed, and bracketed: %s', (_, fixed, undone) => {
    const { repo, id, snapshot } = tracked(fixed);
    const culprit = on(repo, 2, 'Bob').commit('Add a probe', { ...undone, 'probe.js': 'pong();\n' });
    expect(repo.json(1, 'ci', '--base', 'HEAD~')).toMatchObject({ newlyRegressed: [], undone: [{ fails: true }] });
    expect(repo.json(1, 'verify').summary.regressed).toBe(1);
    expect(track(repo)).toEqual([['lost', id, culprit]]);
    on(repo, 3).commit('More', { 'probe.js': 'pang();\n' });
    expect(track(repo)).toEqual([]);
    const bracket = { id, lastPassCommit: snapshot, regressedAtCommit: culprit };
    expect(repo.json(1, 'history', 'regressions')).toMatchObject([{ ...bracket, culprit: { commit: culprit } }]);
    expect(repo.json(1, 'history', 'regressions', '--recorded')).toMatchObject([bracket]);
    expect(repo.json(0, 'ci', '--base', 'HEAD~').stillRegressed).toEqual([]);
  });

  test('also where the fix and its loss came between two snapshots', () => {
    const { repo } = tracked({ 'ticket.js': ticket(PLATFORM) });
    const fix = on(repo, 1).commit(FIX, { 'refund.js': CAPPED });
    const culprit = on(repo, 1, 'Bob').commit('Add wallets', { ...UNDO, 'wallet.js': WALLET });
    const head = on(repo, 1).commit('More', { 'probe.js': 'pang();\n' });
    expect(track(repo)).toEqual([['lost', idOf(fix), culprit]]);
    expect(repo.json(1, 'history', 'regressions')).toMatchObject([
      { id: idOf(fix), lastPassCommit: fix, regressedAtCommit: head, culprit: { commit: culprit } },
    ]);
  });

  test('also where a merge has kept the other side', () => {
    const { repo, id } = tracked();
    on(repo.branch('old', 'main~2'), -1, 'Bob').commit('Log', { 'refund.js': refund('request.sum') });
    on(repo.checkout('main'), 2, 'Bob').merge('old', undefined, UNDO);
    const merge = repo.head();
    expect(track(repo)).toEqual([['lost', id, merge]]);
  });

  test('stays when its place is rewritten, and ends with its return or with a trailer', () => {
    const { repo, id, fix } = tracked();
    on(repo, 2, 'Bob').commit('Tidy', UNDO);
    track(repo);
    on(repo, 3).commit('Take the sum from the form', { 'refund.js': refund('form.field("sum").value') });
    expect(track(repo)).toEqual([]);
    expect(ids(repo.json(1, 'history', 'regressions'))).toEqual([id]);

    const announced = on(repo.branch('announced'), 4).commit(`Say so\n\nUndoes-Fix: ${fix} The bank caps it`);
    expect(track(repo)).toEqual([['retired', id, announced]]);
    const repair = on(repo.checkout('main'), 4).commit('Cap again', { 'refund.js': CAPPED });
    expect(track(repo)).toEqual([['restored', id, repair]]);
    expect(statuses(repo, id)).toEqual(['pass', 'regressed', 'pass']);
    expect(repo.json(0, 'history', 'trends').repairs).toHaveLength(1);
  });

  test('shows before it is committed, and in a copy without Git', () => {
    const { repo } = tracked();
    expect(repo.write(UNDO).json(1, 'verify').results[0].culpritNote).toContain('not committed');
    expect(repo.json(0, 'regen', '--track', '--dry-run').tracked).toEqual([]);
    expect(repo.write({ '.git': null }).json(1, 'verify').summary.regressed).toBe(1);
  });
});

describe("a person's entry", () => {
  test.each([
    ['pinned', ({ id }) => ['amend', id, '--pin', '--reason', 'It matters']],
    ['added under the same id', ({ fix }) => ['add', '--from', fix]],
  ])('is never changed for them: %s', (_, command) => {
    const made = tracked();
    const { repo, id, fix } = made;
    repo.ok(...command(made));
    track(repo);
    const list = repo.read(LIST);
    expect(list).not.toContain('"tracked"');
    on(repo, 1).commit(`Tidy\n\nUndoes-Fix: ${fix} Not needed`, UNDO);
    expect(ids(repo.json(1, 'ci', '--base', 'HEAD~').newlyRegressed)).toEqual([id]);
    expect([track(repo), repo.read(LIST)]).toEqual([[], list]);
  });

  test('does not become a tracked one without a reason', () => {
    const repo = shop();
    on(repo, 0).commit(FIX, { 'refund.js': CAPPED });
    repo.ok('add', 'PAY-1', '--from', 'HEAD');
    repo.commit('Register');
    expect(track(repo)).toEqual([]);
    repo.editJson(LIST, ({ fixes }) => Object.assign(fixes[0], { tracked: true }));
    expect(ids(repo.json(1, 'ci', '--base', 'HEAD').changed)).toEqual(['PAY-1']);
  });

  test('that is retired is not registered again', () => {
    const { repo, id } = tracked();
    repo.ok('retire', id, '--reason', 'Of no interest');
    expect(track(repo)).toEqual([]);
    expect(statuses(repo, id)).toEqual(['pass', 'absent']);
  });
});

test('a fix that is reverted and applied again is tracked again', () => {
  const { repo } = tracked();
  repo.git('revert', '--no-edit', 'HEAD~');
  track(repo);
  repo.git('revert', '--no-edit', 'HEAD~');
  const again = repo.head();
  expect(track(repo)).toEqual([['registered', idOf(again), again]]);
});

test('an undo in one of many twin files is no move', () => {
  const twins = (text) =>
    Object.fromEntries(['a', 'b', 'c', 'd', 'e', 'f'].map((name) => [`${name}.js`, text.replaceAll('refund', name)]));
  const repo = shop(twins(refund()));
  const id = idOf(on(repo, 0).commit(FIX, twins(CAPPED)));
  track(repo);
  const culprit = on(repo, 1, 'Bob').commit('Tidy', { 'b.js': twins(refund())['b.js'] });
  expect(track(repo)).toEqual([['lost', id, culprit]]);
});

test('a patch that has been deleted is made anew', () => {
  const { repo } = tracked();
  repo.commit('Clean up', { '.witness': null });
  repo.json(1, 'verify');
  track(repo);
  repo.json(0, 'verify', '--strict');
});

test('a squash of the branch that has tracked loses nothing', () => {
  const repo = shop().branch('work');
  const id = idOf(on(repo, 0).commit(FIX, { 'refund.js': CAPPED }));
  track(repo);
  repo.checkout('main').git('merge', '--squash', 'work');
  const squash = on(repo, 1).commit(FIX);
  const culprit = on(repo, 2, 'Bob').commit('Tidy', UNDO);
  expect(track(repo.clone('--single-branch', '--no-local'))).toEqual([
    ['retired', id, squash],
    ['lost', idOf(squash), culprit],
  ]);
});

describe('a day that follows one fix and loses another', () => {
  function day() {
    const { repo, id } = tracked();
    on(repo, 1).commit('Move refunds', { 'refund.js': null, 'pay/back.js': CAPPED });
    const lost = idOf(on(repo, 1).commit('Fix: name the platform', { 'ticket.js': ticket(PLATFORM) }));
    on(repo, 1, 'Bob').commit('Tidy', { 'ticket.js': ticket() });
    const check = (copy) => {
      expect(copy.json(1, 'verify')).toMatchObject({ problems: [], summary: { pass: 1, regressed: 1 } });
      const states = copy.lines().flatMap((line) => JSON.parse(line).tracked);
      expect(states.map((one) => `${one.id} ${one.status}`).sort()).toEqual(
        [`${id} pass`, `${id} pass`, `${lost} regressed`].sort(),
      );
    };
    return { repo, check };
  }

  test('loses nothing to a kill at any step', () => {
    const { repo, check } = day();
    const faults = join(PROJECT, 'test/support/faults.cjs');
    for (let step = 1; ; step += 4) {
      const copy = new Sandbox();
      cpSync(repo.root, copy.root, { recursive: true });
      const run = copy
        .withEnv({ FAULT: `kill:${step}` })
        .run(process.execPath, ['-r', faults, CLI, 'regen', '--track']);
      copy.ok('regen', '--track');
      check(copy);
      if (run.stderr.includes('no such step')) break;
    }
  });

  test('is recorded once by rival runs', async () => {
    const { repo, check } = day();
    const run = () => promisify(execFile)(process.execPath, [CLI, 'regen', '--track'], { cwd: repo.root });
    await Promise.all([run(), run(), run()]);
    check(repo);
  });
});
