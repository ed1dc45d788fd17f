import { describe, expect, test } from 'vitest';
import {
  BROKEN,
  CONFIG,
  FIXED,
  HISTORY,
  ids,
  LIST,
  MANIFEST,
  MARKER,
  Sandbox,
  temporaryFolder,
} from '../support/sandbox.js';
import { manifestV1 } from '../support/version-1.js';

const gate = (repo, status, ...flags) => repo.json(status, 'ci', '--base', 'main', ...flags);

function losing() {
  const repo = Sandbox.signed().branch('work');
  repo.commit('Lose it', { 'src/cart.js': BROKEN });
  return repo;
}

test('passes a harmless change, with the documented JSON', () => {
  const repo = Sandbox.signed();
  const base = repo.head();
  repo.branch('work').commit('More', { 'src/cart.js': `${FIXED}more();\n` });
  expect(gate(repo, 0, '--strict')).toMatchObject({
    ok: true,
    base,
    newlyRegressed: [],
    stillRegressed: [],
    dropped: [],
    changed: [],
    amended: [],
    retired: [],
    unchecked: [],
  });
});

test.each([
  ['nothing', () => {}],
  ['a regen', (repo) => repo.ok('regen')],
  ['a second regen', (repo) => [repo.sign(), repo.sign()]],
  ['editing the manifest', (repo) => repo.editJson(MANIFEST, ({ manifest }) => manifest.fixes.pop())],
  ['deleting all our files', (repo) => repo.write({ [MANIFEST]: null, [HISTORY]: null, [LIST]: null })],
  ['dropping the fix', (repo) => repo.write({ [LIST]: { fixes: [] } })],
  ['changing its marker', (repo) => repo.editJson(LIST, ({ fixes }) => Object.assign(fixes[0], { marker: 'sum' }))],
  [
    'a reason with no new definition',
    (repo) => repo.editJson(LIST, ({ fixes }) => Object.assign(fixes[0], { amended: 'fine' })),
  ],
  [
    'an amendment to a marker that is not there',
    (repo) => repo.editJson(LIST, ({ fixes }) => Object.assign(fixes[0], { marker: 'nope', amended: 'fine' })),
  ],
  [
    'pointing the config elsewhere',
    (repo) => repo.write({ [CONFIG]: { fixes: 'empty.json', manifest: 'm', history: 'h' }, 'empty.json': '[]' }),
  ],
  ['deleting and ignoring the file', (repo) => repo.write({ src: null, '.gitignore': 'src' })],
  [
    'a version 1 manifest and a comment',
    (repo) =>
      repo.write({ 'src/cart.js': `// ${MARKER}` }).write({ [MANIFEST]: manifestV1(repo, repo.readJson(LIST).fixes) }),
  ],
  [
    'replacing the base commit',
    (repo) => repo.git('replace', 'main', repo.git('commit-tree', '-m', 'x', 'HEAD^{tree}')),
  ],
])('%s does not clear a new regression', (_, attempt) => {
  const repo = losing();
  attempt(repo);
  repo.commit('Try');
  expect(ids(gate(repo, 1).newlyRegressed)).toEqual(['CART-1']);
});

test('an amendment or a retirement clears it, is listed, and fails under --strict', () => {
  const amending = losing();
  amending.ok('amend', 'CART-1', '--marker', 'sum(items)', '--reason', 'sum checks now');
  expect(gate(amending, 0).amended).toMatchObject([
    { id: 'CART-1', reason: 'sum checks now', from: { marker: MARKER }, to: { marker: 'sum(items)' } },
  ]);
  gate(amending, 1, '--strict');
  const retiring = losing();
  retiring.ok('retire', 'CART-1', '--reason', 'allowed now');
  expect(retiring.ok('ci', '--base', 'main').stdout).toContain('retired CART-1: allowed now');
  gate(retiring, 1, '--strict');
});

test('dropping or changing a fix fails even while its code is there', () => {
  const repo = Sandbox.signed().branch('work');
  expect(
    gate(
      repo.editJson(LIST, ({ fixes }) => Object.assign(fixes[0], { marker: 'sum' })),
      1,
    ),
  ).toMatchObject({ changed: [{ id: 'CART-1' }], newlyRegressed: [] });
  expect(gate(repo.write({ [LIST]: '[]' }), 1)).toMatchObject({ dropped: [{ id: 'CART-1' }] });
});

test('what the base has lost or dropped already is not blamed on the branch', () => {
  const repo = Sandbox.signed();
  repo.commit('Lose and drop it', { 'src/cart.js': BROKEN, [LIST]: '[]' });
  repo.branch('work').commit('Other', { x: 'x' });
  expect(gate(repo, 0)).toMatchObject({
    stillRegressed: [{ id: 'CART-1' }],
    dropped: [],
    notes: [expect.stringMatching(/base has dropped/)],
  });
});

test('needs no manifest, and a new fix must be present', () => {
  const repo = Sandbox.repository({ 'src/cart.js': FIXED }).branch('work').addFix('A');
  repo.commit('Add');
  expect(gate(repo, 0)).toMatchObject({ present: 1, notes: [expect.stringMatching(/every fix counts as new/)] });
  expect(ids(gate(repo.write({ 'src/A.js': '' }), 1).newlyRegressed)).toEqual(['A']);
});

test('a version 1 manifest does not loosen the definitions of a base that has no manifest', () => {
  const fixes = [{ id: 'CART-1', file: 'src/cart.js', marker: MARKER }];
  const repo = Sandbox.repository({ 'src/cart.js': FIXED, [LIST]: { fixes } }).branch('work');
  repo.write({ 'src/cart.js': `// ${MARKER}` });
  for (const signed of [[], fixes]) {
    repo.write({ [MANIFEST]: manifestV1(repo, signed) });
    expect(gate(repo, 1).newlyRegressed).toMatchObject([{ id: 'CART-1', reason: 'commented-out' }]);
  }
});

test('an empty --base, as from a variable that is not set, is a usage error', () => {
  expect(Sandbox.signed().json(2, 'ci', '--base', '').error).toEqual({
    code: 'usage',
    message: '--base must not be empty',
  });
});

test("the base's side is read though the config in the working tree is half edited", () => {
  Sandbox.signed()
    .write({ [CONFIG]: '{' })
    .ok('hook', 'pre-commit');
});

test('with no list on either side and no scan there is no pass', () => {
  expect(Sandbox.repository({ a: 'a' }).json(2, 'ci', '--base', 'main', '--no-scan').error.message).toMatch(
    /nothing is registered/,
  );
});

describe('a branch that is behind', () => {
  test('is not blamed for fixes it never had', () => {
    const repo = Sandbox.signed();
    repo.branch('work').commit('Other', { x: 'x' });
    repo
      .checkout('main')
      .addFix('later')
      .write({ 'src/cart.js': FIXED.replace(MARKER, 'isEmpty(items)') });
    repo.ok('amend', 'CART-1', '--marker', 'isEmpty(items)', '--reason', 'helper');
    repo.sign();
    expect(gate(repo.checkout('work'), 0, '--strict')).toMatchObject({
      newlyRegressed: [],
      dropped: [],
      ledgerProblems: [],
    });
  });

  test('is blamed for code that it had, though the base registered it later', () => {
    const repo = Sandbox.repository({ 'src/cart.js': FIXED });
    repo.branch('work').commit('Lose it', { 'src/cart.js': BROKEN });
    repo.checkout('main').ok('add', 'CART-1', '--file', 'src/cart.js', '--marker', MARKER);
    repo.commit('Register');
    expect(gate(repo.checkout('work'), 1)).toMatchObject({
      newlyRegressed: [{ id: 'CART-1' }],
      notes: [expect.stringMatching(/merge the base first/)],
    });
    repo.merge('main');
    repo.ok('retire', 'CART-1', '--reason', 'allowed');
    gate(repo, 0);
  });

  test('is blamed for code that it had, though the old marker was lost and the base has amended it later', () => {
    const repo = Sandbox.signed();
    repo.commit('Use the helper', { 'src/cart.js': FIXED.replace(MARKER, 'isEmpty(items)') });
    repo.branch('work').commit('Lose it', { 'src/cart.js': BROKEN });
    repo.checkout('main').ok('amend', 'CART-1', '--marker', 'isEmpty(items)', '--reason', 'helper');
    repo.commit('Amend');
    expect(gate(repo.checkout('work'), 1)).toMatchObject({
      newlyRegressed: [{ id: 'CART-1', marker: 'isEmpty(items)' }],
      stillRegressed: [],
    });
  });

  test('is judged as merged while it merges the base', () => {
    const repo = Sandbox.signed().branch('behind');
    repo.commit('Work', { 'other.js': 'other();\n' });
    repo.checkout('main').addFix('NEW');
    const base = repo.commit('Lose one, add one', { 'src/cart.js': BROKEN });
    repo.checkout('behind').git('merge', '--no-commit', 'main');
    expect(repo.json(0, 'ci', '--base', 'main')).toMatchObject({ base, stillRegressed: [{ id: 'CART-1' }] });
    repo.write({ 'src/NEW.js': null }).git('checkout', 'HEAD', '--', LIST);
    expect(ids(repo.json(1, 'ci', '--base', 'main').dropped)).toEqual(['NEW']);
  });

  test('is not blamed for a fix that the base has retired since', () => {
    const repo = losing().checkout('main');
    repo.ok('retire', 'CART-1', '--reason', 'allowed');
    repo.commit('Retire');
    expect(gate(repo.checkout('work'), 0).newlyRegressed).toEqual([]);
  });
});

test('an unbuilt file is not checked; a built one without its marker is new unless the base records the loss', () => {
  const repo = Sandbox.repository({
    '.gitignore': 'dist',
    [LIST]: { fixes: [{ id: 'D', file: 'dist/a.js', marker: 'ok' }] },
  });
  const build = (content) => repo.write({ 'dist/a.js': content });
  build('ok').sign();
  expect(gate(build(null), 0)).toMatchObject({ present: 0, unchecked: [{ id: 'D' }] });
  expect(ids(gate(build('no'), 1).newlyRegressed)).toEqual(['D']);
  build(null).sign();
  expect(ids(gate(build('no'), 1).newlyRegressed)).toEqual(['D']);
  for (const content of ['no', null]) {
    build(content).sign();
    expect(ids(gate(build('no'), 0).stillRegressed)).toEqual(['D']);
  }
});

test('a broken list on the base does not block its repair, and its last valid version still guards', () => {
  const repo = Sandbox.repository().addFix('A').addFix('B');
  repo.commit('Two fixes');
  const valid = repo.read(LIST);
  repo.commit('Break it', { [LIST]: `${valid}}` });
  repo.commit('Break it more', { [LIST]: '<<<<<<< HEAD' });
  repo.branch('work').commit('Repair', { [LIST]: valid });
  expect(gate(repo, 0).notes).toEqual([expect.stringMatching(/broken on the base, so its last valid version/)]);
  expect(
    ids(
      gate(
        repo.editJson(LIST, ({ fixes }) => fixes.pop()),
        1,
      ).dropped,
    ),
  ).toEqual(['B']);

  const shallow = repo.clone('--depth=2');
  const { message } = shallow.json(2, 'ci', '--base', 'HEAD~1').error;
  shallow.follow(message, 'git fetch');
  shallow.ok('ci', '--base', 'HEAD~1');
});

describe('finding the base', () => {
  const github = (repo, payload, env = {}) => {
    const event = new Sandbox(temporaryFolder()).write({
      'event.json': { repository: { default_branch: 'main' }, ...payload },
    });
    return repo.withEnv({ GITHUB_ACTIONS: 'true', GITHUB_EVENT_PATH: event.path('event.json'), ...env });
  };
  const gitlab = (repo, env) =>
    repo.withEnv({ GITLAB_CI: 'true', CI_DEFAULT_BRANCH: 'main', CI_COMMIT_BEFORE_SHA: '0'.repeat(40), ...env });
  const pushes = {
    github: (repo, branch, before, forced = false) => github(repo, { ref: `refs/heads/${branch}`, before, forced }),
    gitlab: (repo, branch, before) =>
      gitlab(repo, { CI_PIPELINE_SOURCE: 'push', CI_COMMIT_BRANCH: branch, CI_COMMIT_BEFORE_SHA: before }),
  };

  test('a base that is absent is exit 2, with a fetch command that works', () => {
    const origin = losing();
    origin.checkout('main').commit('Ahead');
    for (const flags of [['--depth=1'], ['--depth=1', '--no-single-branch'], ['--single-branch']]) {
      origin.checkout('work').commit('More');
      const clone = origin.clone('-b', 'work', ...flags);
      clone.follow(clone.json(2, 'ci', '--base', 'origin/main').error.message, 'git fetch');
      expect(ids(clone.json(1, 'ci', '--base', 'origin/main').newlyRegressed)).toEqual(['CART-1']);
    }
  });

  test("without a service it is origin's default branch, or must be named", () => {
    const origin = losing();
    expect(origin.json(2, 'ci').error.code).toBe('no-base');
    expect(origin.checkout('main').clone().checkout('work').json(1, 'ci').baseRef).toBe('origin/HEAD');
  });

  test("a pull request on GitHub is measured against its merge's first parent, not the event's stale base", () => {
    const origin = Sandbox.signed().addFix('B');
    const stale = origin.commit('B');
    const head = origin.branch('work').commit('Lose B', { 'src/B.js': '' });
    const target = origin.checkout('main').commit('Lose the cart', { 'src/cart.js': BROKEN });
    origin.branch('merge').merge('work');
    const event = { pull_request: { base: { sha: stale, ref: 'main' }, head: { sha: head } } };
    const checkout = (depth) =>
      github(origin.clone(`--depth=${depth}`, '-b', 'merge'), event, { GITHUB_BASE_REF: 'main' });
    const expected = { base: target, newlyRegressed: [{ id: 'B' }], stillRegressed: [{ id: 'CART-1' }] };
    expect(checkout(2).json(1, 'ci')).toMatchObject(expected);
    const thin = checkout(1);
    thin.follow(thin.json(2, 'ci').error.message, 'git fetch');
    expect(thin.json(1, 'ci')).toMatchObject(expected);
  });

  test('a merge queue on GitHub, and both kinds of merge request on GitLab', () => {
    const repo = losing();
    const base = repo.git('rev-parse', 'main');
    const jobs = [
      github(repo, { merge_group: { base_sha: base } }),
      gitlab(repo, {
        CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
        CI_MERGE_REQUEST_TARGET_BRANCH_SHA: '',
        CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
      }),
      gitlab(repo, {
        CI_MERGE_REQUEST_DIFF_BASE_SHA: repo.git('rev-parse', 'main~1'),
        CI_MERGE_REQUEST_TARGET_BRANCH_SHA: base,
      }),
    ];
    for (const job of jobs) expect(job.json(1, 'ci').base).toBe(base);
  });

  test('pull requests on Bitbucket, Azure, Jenkins and Gitea are measured against their target', () => {
    const origin = Sandbox.repository({ 'src/cart.js': BROKEN }).branch('release');
    const target = origin.commit('Fix empty orders', { 'src/cart.js': FIXED });
    const head = origin.branch('work').commit('Tidy', { 'src/cart.js': BROKEN });
    const clone = origin.checkout('main').clone().checkout('work');
    const pull = { base: { ref: 'release', sha: target, repo: { id: 1 } }, head: { sha: head, repo: { id: 1 } } };
    const bitbucket = {
      BITBUCKET_PR_DESTINATION_BRANCH: 'release',
      BITBUCKET_PR_DESTINATION_COMMIT: target.slice(0, 12),
    };
    const azure = { SYSTEM_PULLREQUEST_TARGETBRANCH: 'refs/heads/release', SYSTEM_PULLREQUEST_SOURCECOMMITID: head };
    const primary = { BRANCH_NAME: 'work', BRANCH_IS_PRIMARY: 'true', GIT_PREVIOUS_SUCCESSFUL_COMMIT: target };
    const jobs = [
      bitbucket,
      azure,
      { SYSTEM_PULLREQUEST_TARGETBRANCH: 'release' },
      { CHANGE_TARGET: 'release' },
      primary,
    ];
    for (const job of [
      ...jobs.map((env) => clone.withEnv(env)),
      github(clone, { pull_request: pull }, { GITEA_ACTIONS: 'true' }),
    ])
      expect(job.json(1, 'ci').base).toBe(target);

    // Bitbucket clones the source branch alone, and Azure checks out a merge.
    clone.git('update-ref', '-d', 'refs/remotes/origin/release');
    expect(clone.withEnv(bitbucket).json(1, 'ci').base).toBe(target);
    clone.branch('merge', target).merge('work');
    expect(clone.withEnv(azure).json(1, 'ci').base).toBe(target);
    clone.follow(clone.withEnv({ CHANGE_TARGET: 'release' }).json(2, 'ci').error.message, 'git fetch');
    clone.withEnv({ CHANGE_TARGET: 'release' }).json(1, 'ci');
  });

  /** `work` loses a fix that only `release`, the branch that it is for, has. Main is checked out. */
  function proposed() {
    const origin = Sandbox.signed().branch('release').addFix('B');
    const target = origin.commit('B');
    const head = origin
      .branch('work')
      .editJson(LIST, ({ fixes }) => fixes.shift())
      .commit('Drop B');
    origin.git('update-ref', 'refs/pull/7/head', head);
    const pull = { base: { ref: 'release', sha: target, repo: { id: 1 } }, head: { sha: head } };
    const job = (name, payload) =>
      github(
        origin.clone(),
        { repository: { id: 1, default_branch: 'main' }, ...payload },
        { GITHUB_EVENT_NAME: name, GITHUB_SHA: origin.head() },
      );
    origin.checkout('main');
    return { job, pull, head, dropped: { base: target, dropped: [{ id: 'B' }] } };
  }
  const refusal = (job, ...args) => job.json(2, 'ci', ...args).error.message;

  test('where GitHub checks out the default branch, the gate refuses until the head is checked out', () => {
    const { job, pull, head, dropped } = proposed();
    const outward = { ...pull, base: { ref: 'main', sha: head, repo: { id: 2 } } };
    for (const checkout of [
      job('pull_request_target', { pull_request: pull }),
      job('workflow_run', { workflow_run: { event: 'pull_request', head_sha: head, pull_requests: [outward, pull] } }),
    ]) {
      expect(refusal(checkout, '--base', 'HEAD~1')).toContain(`lacks the commit ${head.slice(0, 7)}`);
      checkout.follow(refusal(checkout), 'git fetch');
      expect(checkout.json(1, 'ci')).toMatchObject(dropped);
    }
  });

  test('an event that names no target needs the head and --base', () => {
    const { job, head, dropped } = proposed();
    for (const checkout of [
      job('workflow_run', { workflow_run: { event: 'pull_request', head_sha: head, pull_requests: [] } }),
      job('issue_comment', { issue: { number: 7, pull_request: {} } }),
    ]) {
      checkout.follow(refusal(checkout, '--base', 'HEAD~1'), 'git fetch');
      expect(refusal(checkout)).toContain('witness ci --base origin/');
      expect(checkout.json(1, 'ci', '--base', 'origin/release')).toMatchObject(dropped);
    }
    job('issue_comment', { issue: { number: 8 } }).ok('ci');
  });

  test('a run that follows pull_request_target has the default branch as its head, which proves nothing', () => {
    const { job, pull, dropped } = proposed();
    const main = job('push', {}).head();
    const checkout = job('workflow_run', { workflow_run: { event: 'pull_request_target', head_sha: main } });
    const args = ['--base', 'origin/release'];
    expect(refusal(checkout, ...args)).toContain('run the job on pull_request');
    expect(refusal(checkout.checkout(pull.base.sha), ...args)).toContain('lacks the change');
    expect(checkout.checkout('work').json(1, 'ci', ...args)).toMatchObject(dropped);
  });

  test('on pull_request a checkout of the base is refused, and a rebase or an open merge is judged', () => {
    const { job, pull, dropped } = proposed();
    const checkout = job('pull_request', { pull_request: pull }).checkout('release');
    checkout.ok('ci', '--base', 'origin/release');
    checkout.git('merge', '--no-ff', '--no-commit', 'origin/work');
    expect(checkout.json(1, 'ci')).toMatchObject(dropped);
    checkout.git('merge', '--abort');
    refusal(checkout);
    checkout.git('update-ref', 'refs/remotes/origin/release', checkout.commit('Newer than the event'));
    checkout.follow(refusal(checkout), 'git fetch');
    checkout.git('commit', '--amend', '-m', 'Rebased');
    expect(checkout.json(1, 'ci')).toMatchObject(dropped);
  });

  test("a fork's branch of the target's name is not the target", () => {
    const origin = losing();
    const base = origin.git('rev-parse', 'main');
    const lost = origin.head();
    const head = origin.commit('More');
    const clone = origin.clone('-b', 'work');
    const request = { CI_MERGE_REQUEST_DIFF_BASE_SHA: base, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main' };
    const pipelineIn = (id) => gitlab(clone, { ...request, CI_MERGE_REQUEST_PROJECT_ID: '1', CI_PROJECT_ID: id });
    const pull = {
      base: { ref: 'main', sha: base, repo: { full_name: 'team/shop' } },
      head: { sha: head, repo: { full_name: 'Other/shop' } },
    };
    const pullRequest = github(clone, { pull_request: pull });
    clone.git('remote', 'set-url', 'origin', 'git@host.invalid:team/shop.git');
    for (const job of [pipelineIn('1'), pullRequest]) expect(job.json(1, 'ci').baseRef).toBe('origin/main');

    clone.git('remote', 'set-url', 'origin', 'git@host.invalid:other/shop.git');
    clone.git('update-ref', 'refs/remotes/origin/main', lost);
    for (const job of [pipelineIn('2'), pullRequest]) expect(job.json(1, 'ci').base).toBe(base);
    // Nor is one that a runner has kept from an earlier job, or one that the request is merged into by now.
    for (const tip of [`${base}~1`, head]) {
      clone.git('update-ref', 'refs/remotes/origin/main', tip);
      expect(pipelineIn('1').json(1, 'ci').base).toBe(base);
    }
  });

  describe.each(['github', 'gitlab'])('a push on %s', (service) => {
    const push = pushes[service];

    test('is measured against the commit before; a first or forced one against the merge base', () => {
      const origin = losing();
      const before = origin.head();
      origin.commit('More');
      const clone = origin.clone('-b', 'work');
      expect(push(clone, 'work', before).json(0, 'ci').base).toBe(before);
      const base = origin.git('rev-parse', 'main');
      expect(push(clone, 'work', '0'.repeat(40)).json(1, 'ci').base).toBe(base);
      expect(push(clone, 'work', 'f'.repeat(40), true).json(1, 'ci').base).toBe(base);
      expect(push(origin.clone('--depth=1', '-b', 'work'), 'work', before).json(2, 'ci').error.message).toMatch(
        /git fetch --unshallow/,
      );
    });

    test('the default branch is never compared with itself', () => {
      const origin = Sandbox.signed();
      const before = origin.head();
      origin.git('branch', 'old');
      origin.write({ 'src/cart.js': BROKEN }).git('commit', '-a', '--amend', '--no-edit');
      const clone = origin.clone('--single-branch');
      clone.follow(push(clone, 'main', before, true).json(2, 'ci').error.message, 'git fetch');
      expect(push(clone, 'main', before, true).json(1, 'ci').base).toBe(before);
      expect(push(clone, 'main', '0'.repeat(40)).json(1, 'ci')).toMatchObject({
        base: null,
        newlyRegressed: [{ id: 'CART-1' }],
      });
    });
  });
});
