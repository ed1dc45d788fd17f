import { expect, test } from 'vitest';
import { BROKEN, FIXED, LIST, MARKER, Sandbox } from '../support/sandbox.js';
import { shown, viewed } from './chromium.js';

/** The branch `work` reverts the commit that had both the fix and its entry. */
function reverted() {
  return Sandbox.shared(['report reverted'], () => {
    const kept = { id: 'KEPT', file: 'kept.js', marker: 'guard()' };
    const repo = Sandbox.repository({ 'src/cart.js': BROKEN, 'kept.js': ['guard();'], [LIST]: { fixes: [kept] } });
    const fix = { id: 'CART-1', desc: 'Reject empty orders', file: 'src/cart.js', marker: MARKER };
    repo.commit('Fix', { 'src/cart.js': FIXED, [LIST]: { fixes: [kept, fix] } });
    repo.branch('work').git('revert', '--no-edit', 'HEAD');
    return repo;
  });
}

test("with a base the verdict is the gate's, and a fix that went with its entry is shown as lost", async () => {
  const repo = reverted();
  const tally = repo.witness('ci', '--base', 'main').stdout.trim().split('\n').at(-1);
  const { page, text, verdict } = await viewed(repo, '--base', 'main');
  expect(`✗ ${verdict.why}`).toBe(tally);
  expect(verdict.outcome).toBe('failed');
  expect(await text('h1')).toBe(`Fails the gate: ${verdict.why}`);
  expect(await text('#change')).toContain('Fails the gate CART-1 Reject empty orders');
  expect(await text('#now .removed')).toContain(MARKER);
  expect(await shown(page)).toEqual(['CART-1', 'CART-1', 'KEPT']);
});

test('a branch that reverts the only fix is not told to register one', async () => {
  const repo = Sandbox.repository({ 'src/cart.js': BROKEN, [LIST]: { fixes: [] } });
  repo.commit('Fix', {
    'src/cart.js': FIXED,
    [LIST]: { fixes: [{ id: 'CART-1', file: 'src/cart.js', marker: MARKER }] },
  });
  repo.branch('work').git('revert', '--no-edit', 'HEAD');
  const now = await (await viewed(repo, '--base', 'main')).text('#now');
  expect(now).toContain('CART-1');
  expect(now).not.toContain('No fix is registered');
});

test("it takes the gate's flags, and says which it had", async () => {
  const unlisted = Sandbox.repository({ 'src/cart.js': BROKEN });
  unlisted.commit('Fix: reject empty orders', { 'src/cart.js': FIXED });
  unlisted.branch('work').commit('Tidy', { 'src/cart.js': BROKEN });
  const retiring = Sandbox.signed().branch('work');
  retiring.ok('retire', 'CART-1', '--reason', 'Gone');
  for (const [repo, ...flags] of [[unlisted], [retiring, '--strict'], [retiring, '--strict', '--no-scan']]) {
    repo.json(1, 'ci', '--base', 'main', ...flags);
    const { text, verdict } = await viewed(repo, '--base', 'main', ...flags);
    expect(verdict.outcome).toBe('failed');
    expect(await text('#change')).toMatch(
      new RegExp(`Fails the gate.*findings of .?${['witness ci', ...flags].join(' ')}\\b`),
    );
  }
  expect((await viewed(retiring, '--base', 'main')).verdict.outcome).toBe('passed');
  expect(await (await viewed(unlisted, '--base', 'main', '--scan')).text('.tallies')).toMatch(/^1 Lost/);
});

test('a base that is not there is "could not check", as it is for the gate', async () => {
  const repo = reverted();
  const { error } = repo.json(2, 'ci', '--base', 'nowhere');
  const { text, verdict } = await viewed(repo, '--base', 'nowhere');
  expect(verdict.outcome).toBe('not-run');
  expect(await text('h1')).toMatch(/^Not checked/);
  expect(await text('#change')).toContain(error.message);
  expect(repo.ok('report', '--base', 'nowhere').stderr).toContain(error.message);
});

test("the gate's pass does not hide what the base had lost, and a scheduled job has no change to pass", async () => {
  const repo = Sandbox.signed();
  repo.commit('Lose it', { 'src/cart.js': BROKEN });
  const scheduled = repo.clone().withEnv({ CI_DEFAULT_BRANCH: 'main', CI_PIPELINE_SOURCE: 'schedule' });
  expect((await viewed(scheduled)).verdict).toMatchObject({ outcome: 'failed', why: '1 fix lost' });

  const { text, verdict } = await viewed(repo.branch('work'), '--base', 'main');
  expect(verdict.outcome).toBe('passed');
  expect(await text('.verdict')).toMatch(
    /Passes the gate: 0 present · 1 lost before.*✗ The repository as it is: 1 fix lost/,
  );
  const team = await viewed(repo, '--base', 'main', '.', Sandbox.signed().root);
  expect(await team.text('h1')).toBe('2 repositories: 2 pass the gate');
});

test('in CI it finds the base, and names the request whose merge is checked out', async () => {
  const repo = reverted().clone();
  const base = repo.git('rev-parse', 'origin/main');
  repo.checkout(base).merge('origin/work', `Merge ${repo.git('rev-parse', 'origin/work')} into ${base}`);
  const github = { GITHUB_ACTIONS: 'true', GITHUB_BASE_REF: 'main', GITHUB_REF: 'refs/pull/303/merge' };
  const gitlab = { CI_MERGE_REQUEST_TARGET_BRANCH_SHA: base, CI_MERGE_REQUEST_IID: '302' };
  for (const [env, request] of [
    [github, '#303'],
    [gitlab, '!302'],
  ]) {
    const { text, verdict } = await viewed(repo.withEnv(env));
    expect(verdict.outcome).toBe('failed');
    expect(await text('#now dd')).toContain(`Revert "Fix" (${request})`);
  }
  // The job's event is about its own checkout alone.
  const { repositories } = await viewed(repo.withEnv(gitlab), '.', Sandbox.signed().root);
  expect(repositories).toMatchObject([{ outcome: 'failed' }, { outcome: 'passed', why: '1 fix in place' }]);
});

test.each([
  ['#30', 'Merge pull request #30 from shop/tidy'],
  ['!302', "Merge branch 'tidy' into 'main'\n\nSee merge request shop/cart!302"],
])('a loss that came with %s keeps that number when it is merged into another branch', async (request, message) => {
  const repo = Sandbox.signed().branch('work');
  repo.commit('Other', { other: 'x' });
  repo.branch('tidy', 'main').commit('Tidy, as #303 asks', { 'src/cart.js': BROKEN });
  repo.checkout('main').merge('tidy', message);
  repo.checkout('work').merge('main');
  expect(await (await viewed(repo)).text('#now dd')).toContain(`Tidy, as #303 asks (${request})`);
  expect(repo.witness('verify').stdout).toContain(`"Tidy, as #303 asks" (${request})`);
});

test("against an older base, a loss on the target is not given to the job's request", async () => {
  const repo = Sandbox.signed();
  const release = repo.git('rev-parse', 'HEAD');
  repo.commit('Tidy', { 'src/cart.js': BROKEN });
  const env = { CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git('rev-parse', 'HEAD'), CI_MERGE_REQUEST_IID: '302' };
  repo.branch('work').commit('Other', { other: 'x' });
  const { texts } = await viewed(repo.withEnv(env), '--base', release);
  expect(await texts('#now dd b')).toEqual(['Tidy']);
});

test("a path or a hash in a fix's description and markers is shown as it is", async () => {
  const [folder, hash] = ["under('/etc/ssl/private/')", `sum('${'e3'.repeat(32)}')`];
  const fixes = [folder, hash].map((marker, at) => ({
    id: `F-${at}`,
    desc: 'Hide /etc/ssl/keys',
    file: 'a.js',
    marker,
  }));
  const repo = Sandbox.repository({ 'a.js': [folder, hash], [LIST]: { fixes } }).branch('work');
  repo
    .write({ 'a.js': ["under('/etc/ssh/');"] })
    .ok('amend', 'F-0', '--marker', "under('/etc/ssh/')", '--reason', 'Moved');
  const change = await (await viewed(repo, '--base', 'main')).text('#change');
  for (const kept of [folder, hash, '/etc/ssh/', 'Hide /etc/ssl/keys']) expect(change).toContain(kept);
});
