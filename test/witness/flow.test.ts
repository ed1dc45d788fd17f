import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import {
  CODE,
  FINDING,
  implementing,
  project,
  prompt,
  review,
  reviewed,
  SPEC,
  SPEC_FILE,
  started,
  TEST_COMMAND,
  TESTS,
} from '../support/flows.js';
import { CONFIG, ids, Sandbox } from '../support/sandbox.js';
import { outcomes, script } from '../support/scripts.js';

const LEDGER = '.witness/workflows/total.jsonl';
const status = (repo) => repo.json(0, 'flow', 'status');
const refusals = (repo) => outcomes(repo.json(1, 'flow', 'complete').conditions, 'failed');

test('openspec from start to finish, through a failure, a fix loop, a kill and a resume', () => {
  const repo = started();
  for (const phase of ['phase2_analyse', 'phase3_spec']) repo.ok('flow', 'phase', phase);
  expect(prompt(repo, 'Approved, go ahead.').stdout).toContain('phase4_approved');
  repo.ok('flow', 'phase', 'phase5_tdd_red');
  repo.ok('flow', 'red');
  repo.ok('flow', 'phase', 'phase6_implement');
  repo.write(CODE).ok('flow', 'phase', 'phase6b_adversary');
  review(repo, 'BROKEN', [FINDING, { ...FINDING, title: 'Imagined' }]);
  repo.ok('flow', 'finding', '2', 'false-positive');
  repo.ok('flow', 'phase', 'phase6_implement');

  repo.write({ [LEDGER]: `${repo.read(LEDGER)}{"actor":"Te`, '.git/witness/flow.json': null });
  expect(repo.json(0, 'flow', 'resume', 'total').phase).toBe('phase6_implement');
  repo
    .write({ 'src/total.js': [...CODE['src/total.js'], 'mended();'], 'src/cart.js': null })
    .ok('flow', 'phase', 'phase6b_adversary');
  review(repo);
  expect(repo.ok('flow', 'status').stdout).toContain('Scope: 2/5 files, +3 LoC (limit: 250)');
  expect(status(repo).phase_transitions[2]).toEqual({
    from: 'phase3_spec',
    to: 'phase4_approved',
    at: expect.any(String),
    trigger: 'user_keyword',
  });

  const { log } = repo.json(0, 'flow', 'complete');
  const written = parse(repo.read(log));
  expect(log).toBe(`.claude/workflows/_log/${written.completed_at.slice(0, 10)}_total.yaml`);
  expect(written).toEqual({
    workflow_id: 'total',
    project: repo.root.split('/').at(-1),
    completed_at: expect.stringMatching(/Z$/),
    phases_completed: '1_context 2_analyse 3_spec 4_approved 5_tdd_red 6_implement 6b_adversary 7_validate 8_complete'
      .split(' ')
      .map((name) => `phase${name}`),
    phases_skipped: [],
    override_used: false,
    tdd_red_confirmed: true,
    adversary_verdict: 'VERIFIED',
    adversary_findings_total: 2,
    adversary_findings_false_positives: 1,
    adversary_fix_loop_iterations: 1,
    scope_files_changed: 2,
    scope_loc_delta: 2,
    outcome: 'success',
  });
  expect(repo.readJson('.witness/workflows/total/state.json')).toMatchObject({
    phase: 'phase8_complete',
    outcome: 'success',
  });
  expect(repo.read('.witness/workflows/total/timeline.html')).toContain('finding 2: false-positive');
  expect(repo.json(2, 'flow', 'phase', 'phase3_spec').error.code).toBe('not-found');
});

describe('phases', () => {
  test('skipping warns and is recorded, but never gets round the spec gate', () => {
    const repo = started();
    expect(repo.ok('flow', 'phase', 'phase3_spec').stderr).toContain('phase2_analyse');
    for (const phase of ['phase6_implement', 'phase7_validate', 'phase8_complete'])
      repo.json(1, 'flow', 'phase', phase);
    expect(status(repo)).toMatchObject({
      phase: 'phase3_spec',
      phases_skipped: ['phase2_analyse'],
      verdict: null,
      fix_loop_iterations: 0,
    });

    repo
      .write({ [SPEC_FILE]: ['# No criteria'] })
      .follow(repo.json(1, 'flow', 'phase', 'phase6_implement').error.message, 'witness spec approve');
    expect(repo.json(1, 'flow', 'phase', 'phase6_implement').error.message).toContain(`${SPEC_FILE}:`);
    expect(repo.write({ [SPEC_FILE]: SPEC }).json(1, 'flow', 'phase', 'phase6_implement').error.message).toContain(
      'edited since',
    );
  });

  test('the one spec that the workflow has written is found without being named', () => {
    const repo = project();
    repo.ok('flow', 'start', '#1867/é');
    repo.write({ [SPEC_FILE]: SPEC, ...TESTS }).ok('spec', 'approve', SPEC_FILE);
    repo.ok('flow', 'red');
    expect(repo.json(0, 'flow', 'phase', 'phase6_implement')).toMatchObject({ id: '#1867/é', spec: SPEC_FILE });
  });

  test.each([
    ['a pass', script('')],
    ['a timeout', ['sleep', '60']],
    ['a missing program', ['no-such-program']],
    ['a missing program behind a shell', ['sh', '-c', 'no-such-program']],
  ])('%s is not red', (_, argv) => {
    const repo = started({ commands: [{ name: 'test', argv, timeoutMs: argv[0] === 'sleep' ? 50 : 60_000 }] });
    repo.write({ [CONFIG]: { commands: [{ name: 'test', argv: ['false'] }] } });
    expect([repo.json(1, 'flow', 'red').ok, status(repo).tdd_red_confirmed]).toEqual([false, false]);
  });

  test('past the fix loops it fails closed, by any way back, until the limit is raised on the record', () => {
    const repo = reviewed('VERIFIED', [], { workflow: { maxFixLoops: 1 } });
    for (const phase of ['phase6b_adversary', 'phase6_implement', 'phase7_validate']) repo.ok('flow', 'phase', phase);
    repo.json(1, 'flow', 'phase', 'phase6_implement');
    const { message } = repo.json(1, 'flow', 'phase', 'phase3_spec').error;
    expect(refusals(repo)).toEqual(['fix-loops']);
    repo.follow(message, 'witness flow limit');
    expect(repo.json(0, 'flow', 'phase', 'phase6_implement').fix_loop_iterations).toBe(2);
    repo.ok('flow', 'complete');
  });
});

describe('a workflow is active', () => {
  test('only in its own worktree, until another resumes it', () => {
    const [repo, linked] = [implementing(), new Sandbox()];
    repo.json(1, 'flow', 'start', 'second');
    repo.git('worktree', 'add', '-q', '--detach', linked.root);
    linked.json(2, 'flow', 'status');
    expect(linked.json(0, 'flow', 'resume', 'total').phase).toBe('phase6_implement');
    repo.git('merge', linked.commit('Midway'));
    expect(repo.json(0, 'flow', 'list').workflows).toMatchObject([{ id: 'total', active: false }]);
    repo.ok('flow', 'resume', 'total');
    expect(linked.json(0, 'flow', 'list').workflows).toMatchObject([{ id: 'total', active: false }]);
  });

  test('in a clone that resumes it, where the change is measured from its first commit', () => {
    const repo = implementing();
    repo.commit('Midway');
    const clone = repo.clone();
    clone.json(2, 'flow', 'status');
    expect(clone.json(0, 'flow', 'resume', 'total').scope).toMatchObject({ files: 1, added: 2 });
  });

  test.each([
    ['cut', (lines) => lines.slice(0, -1)],
    ['edited', (lines) => lines.map((line) => line.replace('BROKEN', 'VERIFIED'))],
    ['deleted', () => null],
  ])('and fails closed when its ledger is %s, until it is abandoned', (_, damage) => {
    const repo = reviewed('BROKEN');
    repo.write({ [LEDGER]: damage(repo.lines(LEDGER)) });
    for (const command of [
      ['flow', 'complete'],
      ['flow', 'resume', 'total'],
      ['hook', 'pre-commit'],
    ])
      repo.json(2, ...command);
    expect(repo.json(0, 'flow', 'abandon', '--reason', 'r').log).toBeNull();
    repo.ok('hook', 'pre-commit');
  });
});

describe('a success is refused', () => {
  const edit = (files) => (repo) => repo.write(files);
  const again = (files) => (repo) => review(repo.write(files));
  test.each([
    ['approval', again({ [SPEC_FILE]: [...SPEC, '## More'] })],
    [
      'scope',
      again({ 'src/big.js': Array(249).fill('x'), [CONFIG]: { commands: [TEST_COMMAND], scope: { maxLoc: 999 } } }),
    ],
    ['review', edit({ 'src/total.js': ['other'] })],
    ['review', edit({ 'test/total.test.js': [] })],
    ['review', edit({ 'docs/hidden.js': ['x'] })],
    ['review', (repo) => review(repo, 'BROKEN')],
    ['review', (repo) => review(repo, 'AMBIGUOUS')],
    ['findings', (repo) => review(repo, 'VERIFIED', [FINDING])],
    ['findings', (repo) => [review(repo, 'BROKEN', [FINDING]), review(repo)]],
  ])('by %s alone (%#)', (gate, spoil) => {
    const repo = reviewed();
    spoil(repo);
    expect([refusals(repo), status(repo).active, repo.has('.claude')]).toEqual([[gate], true, false]);
  });

  test('by the commands of its start, which then prove nothing either', () => {
    const repo = reviewed();
    again({ 'src/total.js': ['bug'], [CONFIG]: {} })(repo);
    expect(refusals(repo)).toEqual(['commands', 'proof']);
  });

  test('without a review, however green the tests', () => expect(refusals(implementing())).toEqual(['review']));

  test("without test references for a new spec's criteria, though an old spec may lack them", () => {
    const bare = { [SPEC_FILE]: SPEC.filter((line) => !line.includes('Test:')) };
    const ready = (files) => {
      const repo = implementing({}, files).write(bare);
      repo.ok('spec', 'approve', SPEC_FILE);
      review(repo);
      return repo;
    };
    expect(refusals(ready())).toEqual(['criteria']);
    ready(bare).ok('flow', 'complete');
  });

  test('without red, whether its phase was entered or not', () => {
    const repo = started();
    repo.ok('spec', 'approve', SPEC_FILE);
    review(repo.write(CODE));
    expect(refusals(repo)).toEqual(['red']);
    repo.ok('flow', 'phase', 'phase5_tdd_red');
    repo.json(1, 'flow', 'phase', 'phase6_implement');
    expect(refusals(repo)).toEqual(['red']);
  });

  test('not by docs written after the review, nor by a budget that has been raised', () => {
    const repo = reviewed().write({ 'README.md': Array(300).fill('words') });
    expect(refusals(repo)).toEqual(['scope']);
    repo.json(2, 'flow', 'limit', '--loc', '100', '--reason', 'r');
    repo.ok('flow', 'limit', '--loc', '302', '--reason', 'A long manual');
    repo.ok('flow', 'complete');
  });
});

describe('ci', () => {
  const gate = (repo, exit, ...flags) => repo.json(exit, 'ci', '--base', 'main', ...flags);

  test('fails a workflow that the branch has added and left unfinished, or whose log is not its ledger’s', () => {
    const repo = reviewed().branch('work');
    repo.commit('Midway');
    expect(gate(repo, 1).workflowProblems).toEqual([{ id: 'total', message: expect.stringContaining('unfinished') }]);
    const { log } = repo.json(0, 'flow', 'complete');
    expect(gate(repo, 0, '--strict').workflows).toMatchObject([{ id: 'total', outcome: 'success' }]);
    repo.write({ [log]: repo.read(log).replace('iterations: 0', 'iterations: 9') });
    repo.follow(gate(repo, 1).workflowProblems[0].message, 'witness flow log');
    gate(repo, 0);
  });

  test("lists an abandoned one, and does not blame the branch for the base's", () => {
    const repo = started();
    repo.commit('Open on main');
    gate(repo.branch('work'), 0);
    repo.ok('flow', 'abandon', '--reason', 'r');
    expect(ids(gate(repo, 0).workflows)).toEqual(['total']);
    gate(repo, 1, '--strict');
  });
});

test("flow stats sums up ledgers and older tooling's logs, across repositories", () => {
  const repo = reviewed('VERIFIED', [FINDING, { ...FINDING, title: 'b' }], { workflow: { logFolder: 'logs' } });
  repo.ok('flow', 'finding', '1', 'false-positive');
  repo.ok('flow', 'complete', '--outcome', 'partial');
  const old = new Sandbox().write({
    '.claude/workflows/_log/broken.yaml': ['a: [b'],
    '.claude/workflows/_log/old.yaml': [
      ...[
        'workflow_id: =1867',
        'completed_at: 2026-03-04T10:00:00.123456',
        'phases_completed:',
        '  - phase2_analyse',
        'phases_skipped:',
      ],
      ...[
        'override_used: True',
        'tdd_red_confirmed: False',
        'adversary_verdict: VERIFIED:xcodebuild',
        'adversary_findings_total: 8',
      ],
      ...['adversary_fix_loop_iterations: 2', 'scope_files_changed: 1', 'scope_loc_delta: +300', 'outcome: success'],
    ],
  });
  const stats = repo.withEnv({ TZ: 'Asia/Tokyo' }).json(0, 'flow', 'stats', '.', old.root);
  expect(stats).toMatchObject({
    workflows: 2,
    verdicts: [{ verdict: 'VERIFIED', count: 2 }],
    findings: { total: 10, falsePositives: 1, falsePositiveRate: 0.5 },
    scope: { measured: 2, compliance: 0.5 },
    mostLoops: [{ workflow_id: '=1867', loops: 2 }],
    rows: [
      { outcome: 'partial' },
      { completed_at: '2026-03-04T10:00:00.123Z', override_used: true, tdd_red_confirmed: false, phases_skipped: [] },
    ],
    notes: [expect.stringContaining('broken.yaml')],
  });
  expect(stats.phases.filter(({ phase }) => /^phase[12]/.test(phase))).toMatchObject([
    { phase: 'phase1_context', medianSeconds: expect.any(Number) },
    { phase: 'phase2_analyse', skipRate: 0.5 },
  ]);
  expect(old.ok('flow', 'stats', '--csv').stdout.split('\r\n')[1]).toMatch(
    /^"'=1867",.*,true,false,VERIFIED,8,,2,1,300,success,false,log$/,
  );
});
