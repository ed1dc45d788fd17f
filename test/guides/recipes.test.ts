import { expect, test } from 'vitest';
import { gitLabJob, mergeRef, protect, readYaml, runSteps, shallowCheckout } from '../support/ci-jobs.js';
import { junitSuite, sarifRun, workflowCommands } from '../support/ci-readers.js';
import { builtProject, copyOfProject, NPM, withoutTestTools } from '../support/project.js';
import { BROKEN, FIXED, HISTORY, LIST, MANIFEST, Sandbox } from '../support/sandbox.js';
import { LAYOUT, view } from '../support/views.js';

const ACTION = readYaml('action.yml');
const GATE = readYaml('examples/ci/github-gate.yml').jobs.gate;
const SIGN = readYaml('examples/ci/github-sign.yml').jobs.sign;
const PIPELINE = readYaml('examples/ci/gitlab-ci.yml');
const GITLAB = gitLabJob(PIPELINE, 'witness');
const GITLAB_SIGN = gitLabJob(PIPELINE, 'witness-sign');

const INSTALLS = { timeout: 300_000 };

/** Main has moved on since two branches left it, of which one loses the fix. */
function project() {
  const origin = Sandbox.signed();
  const base = origin.head();
  origin.branch('harmless').commit('Tidy', { 'src/cart.js': `${FIXED}more();\n` });
  origin.branch('losing', 'main').commit('Lose it', { 'src/cart.js': BROKEN });
  origin.commit('Go on', { 'other.js': '' });
  origin.checkout('main').commit('Ahead', { 'ahead.js': '' });
  return { origin, base };
}

function expectStatus({ status, output }, expected) {
  expect(status, output).toBe(expected);
  return output;
}

test('no expression stands in a script, and only the step that signs has the key', () => {
  for (const { run = '' } of [...ACTION.runs.steps, ...GATE.steps, ...SIGN.steps]) expect(run).not.toContain('${{');
  const having = (secret) => SIGN.steps.filter((step) => JSON.stringify(step).includes(`secrets.${secret}`));
  expect(having('WITNESS_SIGNING_KEY')).toMatchObject([{ name: 'Sign' }]);
  expect(having('')).toMatchObject([
    { with: { 'ssh-key': expect.stringContaining('WITNESS_DEPLOY_KEY') } },
    { name: 'Sign' },
  ]);
  expect(SIGN.env).toBeUndefined();
});

test("the action builds itself and gates GitHub's shallow merge checkout", INSTALLS, () => {
  const { origin, base } = project();
  const action = copyOfProject();
  const [build, ...checking] = ACTION.runs.steps;
  const job = (branch, inputs = {}, steps = checking, prepare = () => {}, event = 'pull_request') => {
    const pull = { base: { ref: 'main', sha: base }, head: { sha: origin.git('rev-parse', branch) } };
    const run = { event: 'pull_request', head_sha: pull.head.sha, pull_requests: [pull] };
    const payload = event === 'workflow_run' ? { workflow_run: run } : { pull_request: pull };
    const runner = new Sandbox().write({ 'event.json': payload, summary: '' });
    const ref = event === 'pull_request' ? mergeRef(origin, branch, 'refs/pull/1/merge') : 'refs/heads/main';
    const depth = GATE.steps[0].with?.['fetch-depth'] ?? 1;
    const workspace = shallowCheckout(origin, ref, depth).withEnv({
      ...(steps.includes(build) && NPM),
      GITHUB_ACTIONS: 'true',
      GITHUB_EVENT_NAME: event,
      GITHUB_BASE_REF: event === 'workflow_run' ? '' : 'main',
      GITHUB_EVENT_PATH: runner.path('event.json'),
      GITHUB_STEP_SUMMARY: runner.path('summary'),
    });
    prepare(workspace);
    const given = { ...GATE.steps.at(-1).with, ...inputs };
    const values = Object.entries(ACTION.inputs).map(([name, input]) => [
      `inputs.${name}`,
      given[name] ?? input.default,
    ]);
    const context = { ...Object.fromEntries(values), 'github.action_path': action.root, 'github.event.before': '' };
    return { ...runSteps(workspace, steps, context), workspace, summary: runner.read('summary') };
  };

  const losing = job('losing', { 'sarif-file': 'a b.sarif' }, [build, ...checking]);
  expect(workflowCommands(expectStatus(losing, 1))).toMatchObject([
    { command: 'error', file: 'src/cart.js', line: '2', message: expect.stringContaining('"Lose it"') },
  ]);
  expect(losing.summary.match(/^## .*/gm)).toEqual(['## ✗ Failed: witness ci']);
  expect(sarifRun(losing.workspace.read('a b.sarif')).results).toHaveLength(1);

  expect(workflowCommands(expectStatus(job('harmless'), 0))).toEqual([]);
  expectStatus(job('harmless', { command: 'verify', 'source-only': 'true', root: '.' }), 0);
  expectStatus(job('harmless', { command: 'verify', strict: 'true' }), 1);
  for (const inputs of [
    { command: 'regen' },
    { strict: 'yes' },
    { scan: 'yes' },
    { prove: 'yes' },
    { 'require-proof': 'true' },
  ])
    expectStatus(job('harmless', inputs), 2);

  expectStatus(job('harmless', { prove: 'all', 'require-proof': 'true' }), 0);

  const odd = job('harmless', { base: '"; touch made; $(touch made)' });
  expectStatus(odd, 2);
  expect(odd.workspace.has('made')).toBe(false);

  // A fix that the list does not have is scanned for.
  origin.commit('Add the view', { 'src/view.js': view(LAYOUT.old) });
  origin.commit('Fix the width', { 'src/view.js': view() });
  const undo = (branch) => {
    origin.branch(branch, 'main').commit('Tidy', { 'src/view.js': view(LAYOUT.old) });
    origin.checkout('main');
  };
  undo('unregistered');
  expectStatus(job('unregistered'), 1);
  expectStatus(job('unregistered', { scan: 'false' }), 0);

  const cutOff = job('losing', {}, checking, (workspace) => workspace.git('remote', 'remove', 'origin'));
  expect(workflowCommands(expectStatus(cutOff, 2))).toMatchObject([{ command: 'warning' }, { command: 'error' }]);

  for (const [event, inputs] of [
    ['pull_request_target', {}],
    ['workflow_run', { base: 'origin/main' }],
  ]) {
    const [{ message }] = workflowCommands(expectStatus(job('losing', inputs, checking, undefined, event), 2));
    expectStatus(
      job('losing', inputs, checking, (workspace) => workspace.follow(message, 'git fetch'), event),
      1,
    );
  }

  origin.commit('Drop the list', { [LIST]: null, [MANIFEST]: null, [HISTORY]: null });
  undo('unlisted');
  expect(workflowCommands(expectStatus(job('unlisted'), 1))).toMatchObject([
    { command: 'error', file: 'src/view.js', line: '4', message: expect.stringContaining('"Tidy"') },
  ]);
  expectStatus(job('unlisted', { scan: 'false' }), 2);
  origin.branch('clean').commit('More', { 'src/view.js': `${view()}more();\n` });
  origin.checkout('main');
  expect(expectStatus(job('clean'), 0)).toContain('earlier work scanned');
});

test.each([
  [0, {}],
  [1, { 'src/cart.js': BROKEN }],
])('the action fetches the commit before a forced push, and exits %i', (status, files) => {
  const origin = Sandbox.repository({ 'src/cart.js': BROKEN });
  const before = origin.commit('Fix empty orders', { 'src/cart.js': FIXED });
  origin.write(files).git('commit', '--all', '--amend', '--allow-empty', '-m', 'Reworded');
  origin.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
  const event = new Sandbox().write({
    'event.json': { before, forced: true, ref: 'refs/heads/main', repository: { default_branch: 'main' } },
  });
  const job = origin
    .clone('--depth=1')
    .withEnv({ GITHUB_EVENT_NAME: 'push', GITHUB_EVENT_PATH: event.path('event.json') });
  expectStatus(
    runSteps(job, [ACTION.runs.steps[1]], { 'github.event.before': before, 'inputs.working-directory': '.' }),
    0,
  );
  expect(job.json(status, 'ci').base).toBe(before);
});

test("the signing job signs a protected branch, and runs none of the project's code", INSTALLS, () => {
  const trap = new Sandbox();
  const touch = `touch ${trap.path('ran')}`;
  const author = Sandbox.signed({ 'package.json': { scripts: { prepare: touch, postinstall: touch, build: touch } } });
  const { seed, publicKey } = author.trust();
  author.addFix('B').commit('Add B');
  const origin = protect(author.clone('--bare'));
  const temp = new Sandbox().root;
  const checkoutAt = SIGN.steps.findIndex(({ uses }) => uses?.startsWith('actions/checkout'));
  expect(SIGN.steps[checkoutAt].with['fetch-depth']).toBe(0);
  const env = { RUNNER_TEMP: temp, GITHUB_REF: 'refs/heads/main' };
  const source = { WITNESS_SOURCE: `git+file://${builtProject().root}#main` };
  expectStatus(
    runSteps(
      new Sandbox().withEnv({ ...NPM, ...env }),
      SIGN.steps.slice(0, checkoutAt),
      { 'runner.temp': temp },
      source,
    ),
    0,
  );
  // The checkout leaves its `ssh-key` with Git, and a deploy key may bypass the branch's rules.
  const sign = (key, checkout = origin.clone(), deployKey = SIGN.steps[checkoutAt].with['ssh-key']) =>
    runSteps(checkout.keyless().withEnv({ ...env, MAY_PUSH: deployKey }), SIGN.steps.slice(checkoutAt), {
      'secrets.WITNESS_SIGNING_KEY': key,
    });

  expect(expectStatus(sign(''), 1)).toContain('is not set');
  expect(expectStatus(sign(seed, origin.clone(), ''), 1)).toMatch(/Set WITNESS_DEPLOY_KEY.*declined/s);

  const overtaken = origin.clone();
  const newer = author.commit('Newer');
  origin.git('fetch', '-q', author.root, 'main:main');
  expectStatus(sign(seed, overtaken), 0);
  expect(origin.git('rev-parse', 'HEAD~')).toBe(newer);

  expect(expectStatus(sign(seed), 0)).not.toContain(seed);
  const signed = origin.head();
  expect(origin.clone().json(0, 'verify', '--public-key', publicKey).summary.pass).toBe(2);
  expectStatus(sign(seed), 0);
  expect(origin.head()).toBe(signed);
  expect(trap.has('ran')).toBe(false);
});

test("GitLab's jobs gate a merge request, also in a fork, and sign a protected branch", INSTALLS, () => {
  const installing = new Sandbox().withEnv({
    ...NPM,
    TMPDIR: new Sandbox().root,
    WITNESS_SOURCE: `git+file://${builtProject().root}#main`,
  });
  expect(GITLAB_SIGN.before_script).toEqual(GITLAB.before_script);
  expectStatus(runSteps(installing, script([...GITLAB.before_script, 'printf %s "$PATH" >path']), {}), 0);
  gatesOnGitLab(installing.read('path'));
  signsOnGitLab(installing.read('path'));
});

const script = (lines) => [{ shell: 'bash', run: lines.join('\n') }];

function gatesOnGitLab(PATH) {
  const { origin, base } = project();
  const gate = (checkout, status, env) => {
    const job = checkout.withEnv({
      PATH,
      CI_COMMIT_SHA: checkout.head(),
      CI_PROJECT_ID: '1',
      CI_MERGE_REQUEST_PROJECT_ID: '1',
      CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
      CI_MERGE_REQUEST_TARGET_BRANCH_SHA: '',
      ...env,
    });
    expectStatus(runSteps(job, script(GITLAB.script), {}), status);
    const { cases } = junitSuite(job.read(GITLAB.artifacts.reports.junit));
    expect(cases).toContainEqual(expect.objectContaining({ classname: 'fix-not-undone' }));
    expect(cases.some((one) => one.status === 'failure')).toBe(status === 1);
  };
  for (const [branch, status] of [
    ['losing', 1],
    ['harmless', 0],
  ]) {
    gate(shallowCheckout(origin, `refs/heads/${branch}`, 1), status);
    const merged = shallowCheckout(origin, mergeRef(origin, branch, 'refs/pipelines/1'), 1);
    gate(merged, status, { CI_MERGE_REQUEST_TARGET_BRANCH_SHA: origin.head() });
  }

  // One request comes from the fork's own main, and one is for a branch that the fork lacks.
  const fork = origin.clone('--bare');
  fork.git('update-ref', 'refs/heads/main', 'losing');
  gate(shallowCheckout(fork, 'refs/heads/main', 1), 1, { CI_PROJECT_ID: '2' });
  gate(shallowCheckout(fork, 'refs/heads/harmless', 1), 0, {
    CI_PROJECT_ID: '2',
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'next',
  });
}

function signsOnGitLab(PATH) {
  expect(GITLAB_SIGN).toMatchObject({ inherit: { default: false }, dependencies: [], variables: { GIT_DEPTH: '0' } });
  const author = Sandbox.signed();
  const { seed, publicKey } = author.trust();
  const started = author.commit('Trust');
  author.addFix('B').commit('Add B');
  const origin = protect(author.clone('--bare'));
  const sign = (env, meanwhile = 'true') => {
    const job = origin.clone().checkout(started).keyless();
    // Only the address with the token leads to the repository, and nothing leaves this machine.
    job.git('config', `url.file://${origin.root}.insteadOf`, 'https://witness:token@host.invalid/team/shop.git');
    job.git('config', 'remote.origin.pushurl', job.path('read-only'));
    const lines = GITLAB_SIGN.script.map((lines) => lines.replace('git add', `${meanwhile}\ngit add`));
    const variables = {
      PATH,
      GIT_ALLOW_PROTOCOL: 'file',
      CI_DEFAULT_BRANCH: 'main',
      CI_SERVER_HOST: 'host.invalid',
      CI_PROJECT_URL: 'https://host.invalid/team/shop',
      WITNESS_SIGNING_KEY: seed,
      WITNESS_PUSH_TOKEN: 'token',
      MAY_PUSH: 'yes',
    };
    return runSteps(job.withEnv({ ...variables, ...env }), script(lines), {});
  };

  for (const name of ['WITNESS_SIGNING_KEY', 'WITNESS_PUSH_TOKEN'])
    expect(sign({ [name]: '' })).toMatchObject({ status: 1, output: expect.stringContaining(`${name}: is not set`) });
  expect(expectStatus(sign({ MAY_PUSH: '' }), 1)).toContain('declined');
  const newer = author.commit('Newer');
  expectStatus(sign({}, `git -C '${origin.root}' fetch -q '${author.root}' main:main`), 0);
  expect(origin.git('rev-parse', 'HEAD~')).toBe(newer);

  expect(expectStatus(sign({}), 0)).not.toContain(seed);
  const signed = origin.head();
  expect(origin.clone().json(0, 'verify', '--public-key', publicKey).summary.pass).toBe(2);
  expectStatus(sign({}), 0);
  expect(origin.head()).toBe(signed);
}

test('the hook installs as pre-commit installs it, and fails on a lost fix', INSTALLS, () => {
  const [hook] = readYaml('.pre-commit-hooks.yaml');
  expect(hook).toMatchObject({ language: 'node', always_run: true, pass_filenames: false });
  const home = new Sandbox();
  const install = ['install', '--allow-git=root', '--install-links', '-g', `git+file://${withoutTestTools().root}`];
  expectStatus(
    home.withEnv({ ...NPM, NPM_CONFIG_PREFIX: home.root, npm_config_prefix: home.root }).run('npm', install),
    0,
  );
  const [program, ...args] = hook.entry.split(' ');
  const repo = Sandbox.signed();
  expectStatus(repo.run(home.path(`bin/${program}`), args), 0);
  expectStatus(repo.write({ src: null }).run(home.path(`bin/${program}`), args), 1);
});
