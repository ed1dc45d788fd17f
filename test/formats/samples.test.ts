// Each sample is all that a release has stored in one repository, by path. Samples are never rewritten: whatever users
// have stored must open in every later release.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Flow } from '../../src/agents/workflow/flow.js';
import { Workspace } from '../../src/workspace/workspace.js';
import { CONFIG, ids, Sandbox } from '../support/sandbox.js';
import { outcomes } from '../support/scripts.js';

function restored(release) {
  const repo = Sandbox.repository({}, '--template=');
  const files = JSON.parse(readFileSync(new URL(`samples/${release}.json`, import.meta.url), 'utf8'));
  for (const [path, text] of Object.entries(files)) repo.write({ [path]: text.replaceAll('<root>', repo.root) });
  return repo;
}

describe('what 0.1 has stored', () => {
  test('the fix list, the config, the manifest and the history', () => {
    const repo = restored('0.1');
    expect(repo.json(0, 'verify', '--strict')).toMatchObject({
      signature: { authenticity: 'external-key' },
      summary: { pass: 1 },
    });
    expect(repo.json(0, 'list')).toMatchObject([
      { id: 'CART-1', absent: 'eval(', amended: 'Shorter' },
      { id: 'OLD-1', retired: 'Gone' },
    ]);
    expect(repo.json(0, 'history', 'audit')).toMatchObject({
      entries: 5,
      signers: { trusted: 3, selfAttested: 1 },
      disowned: [{ reason: 'A trial' }],
    });
    expect(repo.json(0, 'key', 'list').map(({ status }) => status)).toEqual(['revoked', 'trusted']);
  });

  test('runs, approvals, ratifications and blessings', () => {
    const repo = restored('0.1');
    expect(repo.json(0, 'task', 'audit', 'tasks.md')).toMatchObject({
      problems: [],
      tasks: [{ evidence: 'verified', stale: false }, { evidence: 'manually-accepted' }],
    });
    expect(repo.json(0, 'spec', 'status').specs).toMatchObject([{ status: 'approved', authenticity: 'external-key' }]);
    expect(
      JSON.parse(repo.witness('spec', 'audit', 'spec.md', '--intent', 'request.txt', '--json').stdout).ratified,
    ).toMatchObject([{ claim: '30 seconds' }]);
    expect(repo.json(0, 'rule', 'test', '--public-key', repo.readJson(CONFIG).keys[1].publicKey).tested).toBe(1);
  });

  test('workflows and their logs', () => {
    const repo = restored('0.1');
    expect(ids(repo.json(0, 'flow', 'list').workflows)).toEqual(['round', 'next']);
    expect(repo.json(0, 'flow', 'status')).toMatchObject({
      id: 'next',
      active: true,
      waiting: { why: 'Which branch?' },
      notes: [],
    });
    const row = {
      workflow_id: 'round',
      outcome: 'success',
      tdd_red_confirmed: true,
      adversary_findings_false_positives: 1,
    };
    expect(repo.json(0, 'flow', 'stats').rows).toMatchObject([{ ...row, source: 'ledger' }]);
    expect(repo.write({ '.witness/workflows': null }).json(0, 'flow', 'stats').rows).toMatchObject([
      { ...row, source: 'log' },
    ]);
  });

  test('a baseline, a run that is under way, and what a refused one has left', () => {
    const repo = restored('0.1');
    expect(repo.json(1, 'task', 'finish').changes).toMatchObject([{ path: 'ci/a', attribution: 'run' }]);
    expect(outcomes(restored('0.1').json(1, 'task', 'finish').conditions, 'failed')).toContain('protected-untouched');
    const { changes } = repo.write({ 'cart.js': ['guard(items);', 'limit(10);', 'more();'] }).json(0, 'diff');
    expect(changes).toContainEqual(
      expect.objectContaining({ path: 'cart.js', attribution: 'run', added: 1, deleted: 0 }),
    );
    const refused = restored('0.1').write({ '.git/witness/run.json': null });
    expect(refused.json(1, 'task', 'start', 'tasks.md', '3').error.message).toContain('ci/a');
  });
});

describe('what 0.2 has stored', () => {
  test('a list with one file for each fix, a whole fix with its proof, and a marker in a string', () => {
    const repo = restored('0.2');
    expect(repo.json(0, 'verify', '--strict').results).toMatchObject([
      { id: 'PAY-1', status: 'pass', evidence: 'proven' },
      { id: 'SQL-1', status: 'pass' },
    ]);
    expect(repo.json(0, 'list')).toMatchObject([
      { id: 'PAY-1', pin: true, tests: [{ file: 'test/refund.test.mjs', name: 'a refund is capped' }] },
      { id: 'SQL-1', string: true },
    ]);
    expect(repo.json(0, 'history', 'audit').entries).toBe(1);
  });

  test("the patch still guards the hunk that the entry's marker does not name", () => {
    const unfixed = ['export function audit(log, entry) {', '  log.push(entry);', '  return log.length;', '}'];
    const { results } = restored('0.2').write({ 'audit.mjs': unfixed }).json(1, 'verify');
    expect(results).toMatchObject([{ id: 'PAY-1', status: 'regressed' }, { status: 'pass' }]);
  });

  test('an attempt that was not verified', () => {
    const { run, changes } = restored('0.2').json(0, 'task', 'status');
    expect(run).toMatchObject({ state: 'unverified', task: { text: 'Add the total' } });
    expect(changes).toMatchObject([{ path: 'total.mjs', attribution: 'run' }]);
  });
});

describe('what 0.2 has stored of work that is under way', () => {
  test("a workflow's red tests", async () => {
    const { options } = restored('0.2-under-way');
    const redTests = await Workspace.use(options, async (workspace) => Flow.named(workspace, 'sum').state.redTests);
    expect(redTests).toEqual([{ file: 'test/sum.test.js', name: 'sums' }]);
  });

  test('a run that was never decided', () => {
    const killed = restored('0.2-under-way').write({ '.git/witness/run.json': null, 'ci/a': 'b\n' });
    expect(killed.json(1, 'task', 'start', 'tasks.md', '2').error.message).toContain('never decided: ci/a. Undo');
  });
});

describe('what 0.5 has stored', () => {
  test('a patch with a sealed string', () => {
    const repo = restored('0.5');
    expect(repo.json(0, 'verify').results).toMatchObject([{ id: 'DB-1', status: 'pass' }]);
    repo.write({ 'db.js': repo.read('db.js').replace('process.env.DB_PASSWORD', "'made-up-value'") });
    expect(repo.json(1, 'verify').results).toMatchObject([{ reason: 'absent' }]);
  });

  test("a run with a digest of its agent's arguments, and a workflow with the hashes of its red tests", async () => {
    const repo = restored('0.5');
    const [{ runId, evidence }] = repo.json(0, 'task', 'audit', 'tasks.md').tasks;
    expect(evidence).toBe('verified');
    expect(repo.json(0, 'task', 'show', runId).runner).toMatchObject({ argv: ['sh'], argvSha256: expect.any(String) });
    const files = await Workspace.use(repo.options, async (workspace) => Flow.named(workspace, 'tax').state.redFiles);
    expect(files).toMatchObject([{ path: 'tax.test.js' }]);
  });
});

describe('what 0.4 has stored', () => {
  test('tracked fixes with packed patches, and a history of their changes', () => {
    const repo = restored('0.4');
    const { problems, results } = repo.json(1, 'verify');
    expect([problems, results.map(({ desc, status }) => `${desc}: ${status}`).sort()]).toEqual([
      [],
      ['Fix: name the platform: regressed', 'Fix: never refund more than was paid: pass'],
    ]);
    const { id } = results.find(({ status }) => status === 'regressed');
    expect(repo.json(0, 'history', 'timeline', '--id', id).map(({ status }) => status)).toEqual(['pass', 'regressed']);
    expect(repo.json(0, 'history', 'audit').entries).toBe(2);
    repo.write({ 'pay.js': repo.read('pay.js').replace('Math.min(request.amount, order.paid)', 'request.amount') });
    expect(repo.json(1, 'verify').summary.regressed).toBe(2);
  });
});

describe('what 0.3 has stored', () => {
  test('a whole fix without a marker, whose patch tells its place from a twin', () => {
    const repo = restored('0.3');
    expect(repo.json(0, 'verify', '--strict').results).toMatchObject([{ id: 'ADMIN-1', evidence: 'patch' }]);
    const [text, guard] = [repo.read('admin.mjs'), '  if (!user.admin) throw new Forbidden(request.path);\n'];
    const inTwin = text.lastIndexOf(guard);
    repo.write({ 'admin.mjs': text.slice(0, inTwin) + text.slice(inTwin + guard.length) }).json(0, 'verify');
    expect(repo.write({ 'admin.mjs': text.replace(guard, '') }).json(1, 'verify').results).toMatchObject([
      { status: 'regressed', reason: 'absent' },
    ]);
  });
});

describe('what 1.0 has stored', () => {
  /** A baseline leaves committed contents to Git. */
  function withObjects() {
    const repo = restored('1.0');
    repo.write({ 'ci/a': 'a\n' }).git('hash-object', '-w', 'ci/a');
    return repo.write({ 'ci/a': 'b\n' });
  }

  test('a split list with every kind of fix, and a history with keys and a disowned line', () => {
    const repo = restored('1.0');
    expect(repo.json(0, 'verify', '--strict')).toMatchObject({
      signature: { authenticity: 'external-key' },
      results: [{ id: 'CART-1', evidence: 'proven' }, { id: 'DB-1' }, { id: 'fix-52b7bc5' }, { id: 'TLS-1' }],
    });
    expect(repo.json(0, 'list').at(-1)).toMatchObject({ id: 'OLD-1', retired: 'Gone' });
    expect(repo.json(0, 'history', 'audit').disowned).toMatchObject([{ reason: 'Pasted by mistake' }]);
    expect(repo.json(0, 'key', 'list').map(({ status }) => status)).toEqual(['revoked', 'trusted']);
    repo.write({
      'cart.js': repo.read('cart.js').replace(', 0', ''),
      'db.js': repo.read('db.js').replace('process.env.DB_PASSWORD', "'made-up-value'"),
      'refund.js': repo.read('refund.js').replace('Math.min(amount, order.paid)', 'amount'),
      'server.js': repo.read('server.js').replace('true', 'false'),
    });
    expect(repo.json(1, 'verify').summary).toMatchObject({ pass: 0, regressed: 4 });
  });

  test('runs, approvals, ratifications, a blessing and two workflows', () => {
    const repo = withObjects();
    const { tasks } = repo.json(0, 'task', 'audit', 'tasks.md');
    expect(tasks.map(({ evidence }) => evidence)).toEqual(['verified', 'manually-accepted']);
    expect(repo.json(0, 'spec', 'status').specs.map(({ path }) => path)).toEqual(['half.md', 'sale.md']);
    // The tests have the number too, which would leave nothing to ask.
    const untested = restored('1.0').write({ 'half.test.js': null, 'sale.test.js': null });
    expect(untested.json(0, 'spec', 'audit', 'half.md', '--intent', 'request.txt').ratified).toHaveLength(1);
    expect(repo.json(0, 'rule', 'test', '--public-key', repo.readJson(CONFIG).keys[1].publicKey).tested).toBe(1);
    expect(repo.json(0, 'flow', 'validate', '.claude/workflows/_log/2027-01-02_half.yaml').workflow_id).toBe('half');
    expect(repo.json(0, 'flow', 'status')).toMatchObject({ id: 'sale', active: true, tdd_red_confirmed: true });
  });

  test('a baseline, and what a refused run has left', () => {
    const repo = withObjects();
    const { changes } = repo.json(0, 'diff');
    expect(changes).toContainEqual(expect.objectContaining({ path: 'fee.js', attribution: 'run' }));
    expect(changes).toContainEqual(expect.objectContaining({ path: 'notes.txt', attribution: 'pre-existing' }));
    expect(repo.json(0, 'task', 'status').run).toMatchObject({ state: 'unverified', task: { id: '3' } });
    expect(repo.json(1, 'task', 'start', 'tasks.md', '3').error.message).toContain('ci/a');
  });
});
