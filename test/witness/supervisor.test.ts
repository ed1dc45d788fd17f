import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { nextDirective, submitVerdict } from '../../src/index.js';
import { CODE, project, SPEC, SPEC_FILE, TESTS } from '../support/flows.js';
import { CLI, CONFIG, Sandbox } from '../support/sandbox.js';
import { outcomes, script } from '../support/scripts.js';

const INTENT = { 'intent.txt': ['When a cart is summed, show the total, rounded.'] };
const text = (lines) => JSON.stringify(`${lines.join('\n')}\n`);

function supervised(preset = 'spec-build', config = {}) {
  const repo = project(config, INTENT);
  repo.ok('flow', 'start', 'total', '--preset', preset, '--intent', 'intent.txt');
  return repo;
}

async function submit(repo, status = 'PASS', more = {}) {
  const { agent } = await nextDirective(repo.options);
  const verdict = {
    agent,
    status,
    next_responsibility: null,
    diagnostic: { summary: 's', details: { confirmations: ['AC-1', 'AC-2'] }, artifacts: [SPEC_FILE] },
    ...more,
  };
  return submitVerdict({ ...repo.options, verdict: JSON.stringify(verdict) });
}

/** Passes honestly up to a phase. */
async function until(phase, repo = supervised()) {
  repo.write({ [SPEC_FILE]: SPEC, ...TESTS }).ok('spec', 'approve', SPEC_FILE);
  for (let next = await nextDirective(repo.options); next.phase !== phase; next = (await submit(repo)).next) {
    if (next.phase === 'tdd') repo.write(CODE);
  }
  return repo;
}

describe('flow drive', () => {
  // One program plays every role. It invents a number, writes a bug, kills the supervisor, and blocks a review, once each.
  const ROLE = script(`
    const turn = JSON.parse(fs.readFileSync(0));
    const first = (name) => !fs.existsSync('.git/' + name) && !write('.git/' + name, '');
    fs.appendFileSync('.git/turns', turn.phase + ':' + turn.mode + '\\n');
    if (turn.phase === 'spec') write('${SPEC_FILE}', ${text(SPEC)} + (first('invented') ? '\\n## Limits\\nIt times out after 30 seconds.\\n' : ''));
    if (turn.phase === 'compile') write('test/total.test.js', 'check();');
    if (turn.phase === 'tdd') write('src/total.js', first('bug') ? 'bug' : 'total ' + turn.iteration);
    if (turn.phase === 'simplify' && first('kill')) process.kill(process.ppid, 'SIGKILL');
    const details = turn.phase === 'review' ? { confirmations: ['AC-1', 'AC-2'], crap: 3, findings: first('block') ? [{ title: 't', confidence: 80 }] : [] } : {};
    const verdict = { agent: turn.agent, status: 'PASS', diagnostic: { summary: 'done', details, artifacts: ['${SPEC_FILE}'] } };
    console.log('Here it is:\\n\\x60\\x60\\x60json\\n' + JSON.stringify(verdict, null, 2) + '\\n\\x60\\x60\\x60');`);
  const roles = (argv) => ({
    workflow: {
      roles: Object.fromEntries(['spec', 'dev', 'verify', 'review', 'docs'].map((role) => [role, { argv }])),
    },
  });
  const ONWARD = 'green simplify post-simplify-verify regression review';

  test.each([
    ['spec-build', 'spec spec compile red'],
    ['spec-forge', 'worktree spec spec plan compile red'],
  ])('takes %s to the end, through failures, a fix loop, a kill and a resume', (preset, opening) => {
    const repo = supervised(preset, roles(ROLE));
    const { next } = repo.json(1, 'flow', 'drive');
    expect(next).toMatchObject({ agent: 'person', mode: 'terminate', waiting: 'gate' });
    repo.follow(next.directive, 'witness spec approve');
    expect(repo.witness('flow', 'drive').signal).toBe('SIGKILL');
    repo.ok('flow', 'resume', 'total');
    if (preset === 'spec-forge') {
      expect(repo.json(1, 'flow', 'drive').next.waiting).toBe('choice');
      repo.json(2, 'flow', 'answer', 'whatever');
      expect(repo.json(0, 'flow', 'answer', 'pull-request').directive).toContain('pull-request');
    }
    const { completion } = repo.json(0, 'flow', 'drive');

    const turns = repo.lines('.git/turns');
    expect(turns.map((turn) => turn.split(':')[0]).join(' ')).toBe(
      `${opening} tdd green tdd ${ONWARD.replace('simplify', 'simplify simplify')} tdd ${ONWARD} docs`,
    );
    expect(turns).toEqual(expect.arrayContaining(['spec:first', 'spec:normal', 'simplify:resume', 'docs:first']));
    expect(parse(repo.read(completion.log))).toMatchObject({
      phases_skipped: [],
      tdd_red_confirmed: true,
      adversary_findings_total: 1,
      adversary_fix_loop_iterations: 1,
      outcome: 'success',
    });
  });

  test('follows the workflow into the worktree that a role has made for it', () => {
    const { root } = new Sandbox();
    const role = script(`
      const { agent, phase } = JSON.parse(fs.readFileSync(0));
      const run = (program, ...args) => require('child_process').execFileSync(program, args);
      if (phase === 'worktree') run('git', 'worktree', 'add', '-q', ${JSON.stringify(root)});
      if (phase === 'worktree') run(process.execPath, ${JSON.stringify(CLI)}, 'flow', 'resume', 'total', '--root', ${JSON.stringify(root)});
      console.log(JSON.stringify({ agent, status: phase === 'worktree' ? 'PASS' : 'NEEDS_INPUT', diagnostic: { summary: process.cwd() } }));`);
    expect(supervised('spec-forge', roles(role)).json(1, 'flow', 'drive')).toMatchObject({
      root,
      next: { phase: 'spec', directive: expect.stringContaining(root) },
    });
  });

  test.each([
    ['a crash', 'process.exit(3)', ['ERROR']],
    ['a third malformed verdict', "console.log('Done!')", ['malformed', 'malformed', 'malformed']],
    ['failures that lead nowhere', `console.log('{"agent":"spec","status":"PASS"}')`, Array(8).fill('FAIL')],
  ])('turns to the person after %s', (_, code, statuses) => {
    const repo = supervised('spec-build', roles(script(code)));
    const { turns, next } = repo.json(1, 'flow', 'drive');
    expect([turns.map(({ status }) => status), next.waiting]).toEqual([statuses, 'person']);
    expect(repo.json(0, 'flow', 'answer', 'Try again')).toMatchObject({
      agent: 'spec',
      mode: 'resume',
      context: { corrections: expect.arrayContaining(['Try again']) },
    });
  });
});

test('the first directive has the documented JSON, and a verdict can come on standard input', () => {
  const repo = supervised();
  expect(JSON.parse(repo.ok('flow', 'next').stdout)).toMatchObject({
    agent: 'spec',
    run_id: 'total',
    iteration: 1,
    mode: 'first',
    context: {
      user_intent: `${INTENT['intent.txt']}\n`,
      prior_artifacts: [],
      diagnostic_from_prior_agent: null,
      corrections: [],
    },
  });
  const send = (verdict) =>
    repo.run(process.execPath, [CLI, 'flow', 'submit', '-'], { input: JSON.stringify(verdict) });
  expect(send({ agent: 'dev', status: 'PASS' }).stderr).toContain('the turn of spec');
  expect(send({ agent: 'spec', status: 'NEEDS_INPUT', diagnostic: { summary: 'Round how?' } }).stdout).toContain(
    'Round how?',
  );
  expect(send({ agent: 'spec', status: 'PASS' }).status).toBe(1);
  repo.withEnv({ WITNESS_ROLE: 'spec' }).json(1, 'flow', 'answer', 'Up');
  expect(repo.json(0, 'flow', 'answer', 'Up').context.corrections).toEqual(['Up']);
});

test.each([
  ['red', 'spec', 'compile'],
  ['red', 'dev', 'person'],
  ['green', 'dev', 'tdd'],
  ['green', 'spec', 'spec'],
  ['green', 'docs', 'person'],
  ['green', 'marketing', 'person'],
  ['post-simplify-verify', 'dev', 'simplify'],
  ['review', 'dev', 'tdd'],
])('a failure in %s that is for %s goes to %s, with the diagnostic verbatim', async (phase, responsibility, to) => {
  const diagnostic = {
    summary: ' é ',
    details: { toJSON: 1, 10: [null], 9: 2 },
    artifacts: [],
    assumptions_made: ['a'],
    more: true,
  };
  const { next } = await submit(await until(phase), 'FAIL', { next_responsibility: responsibility, diagnostic });
  expect([next.agent === 'person' ? 'person' : next.phase, next.context.diagnostic_from_prior_agent]).toEqual([
    to,
    diagnostic,
  ]);
});

describe('a PASS is checked:', () => {
  test('the spec loops on the audit until it is clean', async () => {
    const repo = supervised().write({
      [SPEC_FILE]: [...SPEC, '## Limits', 'It times out after 30 seconds.'],
      ...TESTS,
    });
    const { ok, next } = await submit(repo);
    const [marker] = next.context.diagnostic_from_prior_agent.details.markers;
    expect([ok, next.phase, marker.type]).toEqual([false, 'spec', 'number_without_origin']);
    repo.write({ [SPEC_FILE]: SPEC });
    expect((await submit(repo)).next).toMatchObject({ phase: 'compile', checkpoint_offered: true });
  });

  test('red must fail before green, by hand too', async () => {
    const repo = (await until('red')).write(CODE);
    expect((await submit(repo)).next.phase).toBe('compile');
    for (const phase of ['tdd', 'green', 'docs'])
      expect(repo.json(1, 'flow', 'phase', phase).error.message).toContain('seen to fail');
    expect(outcomes(repo.json(1, 'flow', 'complete').conditions, 'failed')).toEqual(['red', 'review']);
  });

  test.each([
    [{ confirmations: ['AC-1', 'AC-2'], crap: 8, findings: [{ confidence: 79 }] }, 'docs'],
    [{ crap: 8.1 }, 'tdd'],
    [{ crap: '9' }, 'tdd'],
    [{ findings: [{ confidence: 10 }, { confidence: 80 }] }, 'tdd'],
  ])('a review with %j leads to %s', async (details, phase) => {
    expect((await submit(await until('review'), 'PASS', { diagnostic: { details } })).next.phase).toBe(phase);
  });

  test('a review whose figures cannot be read is malformed, and code written after one makes it stale', async () => {
    const repo = await until('review');
    await expect(
      submit(repo, 'PASS', { diagnostic: { details: { findings: [{ confidence: 'high' }] } } }),
    ).rejects.toThrow('confidence');
    await expect(submit(repo, 'PASS', { diagnostic: {} })).rejects.toThrow('does not confirm AC-1, AC-2');
    await submit(repo);
    expect((await submit(repo.write({ 'src/late.js': ['x'] }))).next).toMatchObject({
      phase: 'finalize',
      mode: 'terminate',
    });
    expect(outcomes(repo.json(1, 'flow', 'complete').conditions, 'failed')).toEqual(['review']);
  });
});

test("a role's review needs a spec, real confirmations and confidences out of 100, and then opens the review gate", async () => {
  const phases = [
    { name: 'look', kind: 'review', role: 'review', check: 'review' },
    { name: 'ship', kind: 'implement', role: 'dev', gates: ['review'] },
    { name: 'end' },
  ];
  const routes = [
    { status: 'PASS', to: 'ship' },
    { status: 'FAIL', to: 'person' },
  ];
  const repo = supervised('own', { workflow: { presets: { own: { phases, routes } } } });
  expect(await submit(repo)).toMatchObject({ status: 'ERROR', why: expect.stringContaining('look --spec <file>') });
  expect(repo.ok('flow', 'status').stdout).not.toContain('VERIFIED');
  repo.write({ [SPEC_FILE]: SPEC }).ok('flow', 'phase', 'look', '--spec', SPEC_FILE);
  const pass = (details) => submit(repo, 'PASS', { diagnostic: { details } });
  await expect(pass({ confirmations: ['AC-1', 'AC-2: not verified'] })).rejects.toThrow('does not confirm AC-2.');
  const confirmations = ['AC-1: unverified buyers see it', 'AC-2: does not show cents'];
  await expect(pass({ confirmations, findings: [{ confidence: 0.95 }] })).rejects.toThrow('not a share of 1');
  expect((await pass({ confirmations })).next).toMatchObject({ phase: 'ship', agent: 'dev' });
});

test('spec-forge turns to debugging from the third failed attempt, and a checkpoint is offered from the fourth', async () => {
  const repo = (await until('tdd', supervised('spec-forge'))).write({ 'src/total.js': ['bug'] });
  const seen = [];
  for (let attempt = 0; attempt < 4; attempt++) {
    await submit(repo);
    const { directive, checkpoint_offered, context } = (await submit(repo)).next;
    seen.push([directive.includes('debug'), checkpoint_offered, context.failed_commands[0].stdout]);
  }
  expect(seen).toEqual([
    [false, false, 'ran\n'],
    [false, false, 'ran\n'],
    [true, false, 'ran\n'],
    [true, true, 'ran\n'],
  ]);
  repo.ok('flow', 'checkpoint');
  expect(repo.read('.witness/workflows/total/CHECKPOINT.md')).toMatch(/flow resume total[\s\S]*phase: tdd/);
  expect(repo.readJson('.witness/workflows/total/roles/dev.json').turns).toHaveLength(5);

  repo.git('add', 'src');
  repo.ok('hook', 'pre-commit');
  const strict = (await until('tdd')).write(CODE);
  strict.git('add', 'src');
  strict.json(1, 'hook', 'pre-commit');
});

describe("a team's own preset", () => {
  const phases = [
    { name: 'write', kind: 'implement', role: 'author' },
    { name: 'check', role: 'checker', check: 'commands', mender: 'author' },
    { name: 'done' },
  ];
  const routes = [
    { phase: 'write', status: 'PASS', to: 'check' },
    { phase: 'check', status: 'PASS', to: 'done' },
    { status: 'FAIL', to: 'write' },
  ];
  const config = (preset) => ({ workflow: { preset: 'ours', presets: { _note: 'n', ours: preset } } });

  test('is run as data', async () => {
    const repo = project(config({ phases, routes }));
    repo.ok('flow', 'start', 'x');
    const path = [];
    for (const files of [{}, {}, CODE, {}]) path.push((await submit(repo.write(files))).next.phase);
    expect(path).toEqual(['check', 'write', 'check', 'done']);
  });

  test.each([
    [
      { phases, routes: routes.with(2, { status: 'FAIL', responsibility: 'author', to: 'write' }) },
      'none for the phase write, status FAIL and responsibility checker',
    ],
    [{ phases, routes: [...routes, { status: 'FAIL', to: 'nowhere' }] }, 'names nowhere'],
    [{ phases: [{ name: 'a' }, { name: 'b', gate: [] }] }, 'Did you mean "gates"'],
  ])('is checked on load (%#)', (preset, why) => {
    expect(new Sandbox().write({ [CONFIG]: config(preset) }).json(2, 'flow', 'list').error.message).toContain(why);
  });
});
