// What is not committed yet: the scan of the working tree, Git's hooks, the end of an agent's turn, and a task's run.
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLI } from '../support/sandbox.js';
import { CAPPED, on, PLATFORM, refund, shop, ticket, WALLET } from '../support/shop.js';
import { attempt, planned, WORK } from '../support/tasks.js';

const [FIX, WHY] = ['Fix: never refund more than was paid', 'A customer got 500 back on an order of 20.'];
const UNDO = { 'refund.js': refund() };

function fixed(repo = shop()) {
  return {
    repo,
    fix: repo.commit(`${FIX}\n\n${WHY}\n\nSigned-off-by: Ann <ann@example.com>`, { 'refund.js': CAPPED }),
  };
}

describe('scan --base', () => {
  test('judges the working tree, and writes nothing into the repository', () => {
    const { repo, fix } = fixed();
    repo.write({ ...UNDO, 'secret.env': 'key\n' });
    const stored = () => [readdirSync(repo.path('.git'), { recursive: true }).sort(), repo.read('.git/index')];
    const before = stored();
    expect(repo.json(1, 'scan', '--base', 'HEAD')).toMatchObject({
      commits: 0,
      lost: [{ fix: { commit: fix }, undoneBy: { commit: '0'.repeat(40) }, purpose: WHY }],
    });
    expect(stored()).toEqual(before);
  });

  test('passes once the working tree has mended what a commit has lost', () => {
    const { repo } = fixed();
    repo.branch('work').commit('Tidy', UNDO);
    repo.json(1, 'scan', '--base', 'main');
    expect(repo.write({ 'refund.js': CAPPED }).json(0, 'scan', '--base', 'main').lost).toEqual([]);
  });

  test('follows code into a file that is not tracked yet, and sees it unfixed there', () => {
    const { repo } = fixed();
    expect(repo.write({ 'refund.js': null, 'pay/back.js': CAPPED }).json(0, 'scan', '--base', 'HEAD').lost).toEqual([]);
    repo.write({ 'pay/back.js': refund() }).in('pay').json(1, 'scan', '--base', 'HEAD');
  });

  test('sees a submodule that is staged at an earlier commit', () => {
    const repo = shop({ '.gitmodules': '' });
    const point = (digit) => repo.git('update-index', '--add', '--cacheinfo', `160000,${digit.repeat(40)},lib`);
    for (const [digit, subject] of [
      ['1', 'Add lib'],
      ['2', 'Fix the crash in lib'],
    ]) {
      point(digit);
      repo.git('commit', '-qm', subject);
    }
    repo.write({ 'lib/.keep': '' });
    point('1');
    expect(repo.json(1, 'scan', '--base', 'HEAD').lost).toMatchObject([{ files: ['lib'] }]);
  });

  test('takes a clone without a checkout for its commit', () => {
    const { repo } = fixed();
    expect(repo.clone('--no-checkout').json(0, 'scan', '--base', 'HEAD~').lost).toEqual([]);
  });
});

describe("Git's hooks", () => {
  function hooked() {
    const made = fixed();
    made.repo.ok('hook', 'install', 'git');
    return made;
  }
  const commit = (repo, ...args) => repo.tryGit('commit', '-qa', ...args);

  test('refuse an undo, and say what was lost and why it was there', () => {
    const { repo, fix } = hooked();
    const { status, output } = commit(repo.write(UNDO), '-m', 'Tidy');
    expect([status, repo.head()]).toEqual([1, fix]);
    for (const text of [FIX, WHY, 'Math.min', `Undoes-Fix: ${fix.slice(0, 7)}`, '--patch'])
      expect(output).toContain(text);
  });

  test.each([
    ['a trailer', (fix) => `Tidy\n\nUndoes-Fix: ${fix.slice(0, 7)} The bank caps it`],
    ['a message that is about the work', () => 'Allow a refund of more than was paid, for goodwill'],
  ])('let through what the gate does: %s', (_, message) => {
    const { repo, fix } = hooked();
    expect(commit(repo.write(UNDO), '-m', message(fix)).status).toBe(0);
    repo.json(0, 'scan', '--base', fix);
  });

  test("take neither Git's comments nor the diff below them for the message", () => {
    const { repo } = hooked();
    expect(commit(repo.write(UNDO).withEnv({ GIT_EDITOR: 'true' }), '-v', '-e', '-m', 'Tidy').status).toBe(1);
  });

  test('judge what is staged', () => {
    const { repo } = hooked();
    repo.write({ ...UNDO, 'wallet.js': WALLET }).git('add', 'wallet.js');
    expect(repo.tryGit('commit', '-m', 'Add wallets').status).toBe(0);
  });

  test.each([true, false])('let `git revert` through, with commit-msg: %s', (isThere) => {
    const { repo, fix } = hooked();
    if (!isThere) repo.write({ '.git/hooks/commit-msg': null });
    repo.git('revert', '--no-commit', fix);
    expect(commit(repo, '-m', 'Tidy').status).toBe(0);
  });

  test('scan in pre-commit where commit-msg is not ours, and take a variable for the trailer', () => {
    const { repo, fix } = hooked();
    repo.write({ ...UNDO, '.git/hooks/commit-msg': '#!/bin/sh\n' });
    expect(commit(repo, '-m', 'Tidy').output).toContain(`WITNESS_UNDOES='${fix.slice(0, 7)} <reason>'`);
    expect(commit(repo.withEnv({ WITNESS_UNDOES: `${fix.slice(0, 7)} Not needed` }), '-m', 'Tidy').status).toBe(0);
  });

  test('let a branch rework what it has made itself', () => {
    const { repo } = hooked();
    repo.branch('work').commit('Name the platform', { 'ticket.js': ticket(PLATFORM) });
    expect(commit(repo.write({ 'ticket.js': ticket() }), '-m', 'wip').status).toBe(0);
  });

  test('refuse the merge of a stale branch, but not of what has landed on the main one', () => {
    const { repo, fix } = fixed();
    repo.branch('stale').commit('Tidy', UNDO);
    repo.checkout('main').commit('Add wallets', { 'wallet.js': WALLET });
    repo.branch('work', fix).commit('Pong', { 'probe.js': 'pong();\n' });
    repo.checkout('main').ok('hook', 'install', 'git');
    expect(repo.tryGit('merge', '--no-edit', 'stale').output).toContain(FIX);
    repo.git('commit', '--no-edit', '--no-verify');
    expect(repo.checkout('work').tryGit('merge', '--no-edit', 'main').status).toBe(0);
  });

  test("refuse a merge that drops the main branch's work", () => {
    const { repo, fix } = fixed();
    repo.branch('work', `${fix}~`).commit('Pong', { 'probe.js': 'pong();\n' });
    repo.ok('hook', 'install', 'git');
    expect(repo.tryGit('merge', '--no-edit', '-s', 'ours', 'main').output).toContain(FIX);
  });
});

describe("an agent's event", () => {
  const CURSOR = { cursor_version: '2.4', workspace_roots: ['.'] };
  const COPILOT = { timestamp: '2026-01-01T00:00:00Z' };
  const send = (repo, event) => repo.run(process.execPath, [CLI, 'hook', 'claude'], { input: JSON.stringify(event) });
  const call = (repo, host, tool_name, tool_input) =>
    repo.piped(
      JSON.stringify({
        ...host,
        hook_event_name: host === CURSOR ? 'preToolUse' : 'PreToolUse',
        tool_name,
        tool_input,
      }),
      'hook',
      'claude',
    );

  test('sends it back for an undo, in the form that its host reads', () => {
    const { repo, fix } = fixed();
    const stop = { hook_event_name: 'Stop' };
    expect(send(repo.write(UNDO), stop)).toMatchObject({ status: 2, stderr: expect.stringContaining(WHY) });
    expect(JSON.parse(send(repo, { ...COPILOT, ...stop }).stdout)).toEqual({
      decision: 'block',
      reason: expect.stringContaining(FIX),
    });
    const ofCursor = { ...CURSOR, hook_event_name: 'stop', status: 'completed', loop_count: 0 };
    expect(JSON.parse(send(repo, ofCursor).stdout).followup_message).toContain(FIX);
    for (const event of [
      { ...ofCursor, loop_count: 1 },
      { ...stop, stop_hook_active: true },
      { ...stop, last_assistant_message: `Done.\n\nUndoes-Fix: ${fix} You asked for it` },
    ])
      expect(send(repo, event)).toMatchObject({ status: 0, output: '' });
  });

  test.each([
    [{}, 'PowerShell', { command: 'Witness.cmd task `\r\n accept 1' }],
    [{}, 'PowerShell', { command: '& "C:\\Program Files\\node\\witness.ps1" spec approve a.md' }],
    [{}, 'PowerShell', { command: 'pwsh -Command "witness rule bless x"' }],
    [{}, 'Monitor', { command: 'witness task accept 1', description: 'x' }],
    [CURSOR, 'Shell', { command: 'npx git-witness task accept 1' }],
    [COPILOT, 'Bash', { command: 'witness task accept 1' }],
    [CURSOR, 'Write', { file_path: 'witness.config.json', content: '{}' }],
    [CURSOR, 'Delete', { file_path: 'witness.config.json' }],
    [COPILOT, 'Write', { path: 'witness.config.json', file_text: '{}' }],
    [COPILOT, 'Edit', { path: 'witness.config.json', old_str: '{', new_str: '{ "x": 1,' }],
    [
      COPILOT,
      'Edit',
      '*** Begin Patch\n*** Add File: a.js\n+a();\n*** Update File: witness.config.json\n@@\n-{\n+[\n*** End Patch',
    ],
  ])('is denied: %j %s %j', (host, tool, input) => {
    const { status, stdout, stderr } = call(planned(), host, tool, input);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/is for a person|is protected/)]);
    if (host.timestamp) expect(JSON.parse(stdout).permissionDecision).toBe('deny');
    if (host.cursor_version) expect(JSON.parse(stdout).permission).toBe('deny');
  });

  test.each([
    [{}, 'Monitor', { ws: { url: 'ws://localhost' } }],
    [{}, 'PowerShell', { command: 'git commit -m "Ask for witness task accept"' }],
    [COPILOT, 'Edit', { command: 'view', path: 'witness.config.json' }],
    [CURSOR, 'Write', { file_path: 'a.js', content: 'a();' }],
  ])('is allowed: %j %s %j', (host, tool, input) => {
    expect(call(planned(), host, tool, input)).toMatchObject({ status: 0, output: '' });
  });

  test.each([
    { toolName: 'bash', toolArgs: '{"command":"witness task accept 1"}' },
    { hook_event_name: 'beforeShellExecution', command: 'witness task accept 1' },
    { hook_event_name: 'preToolUse', tool_name: 'Write', tool_input: { where: 'a.js' } },
    { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: 'ls' },
  ])('is refused where it cannot be read: %j', (event) => {
    expect(planned().piped(JSON.stringify(event), 'hook', 'claude')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('the hook event'),
    });
  });
});

describe("a task's run", () => {
  const undoing = `write('refund.js', ${JSON.stringify(refund())});`;
  const failures = ({ conditions }) =>
    conditions.flatMap(({ name, outcome, why }) => (outcome === 'failed' ? `${name}: ${why}` : []));
  const project = () => fixed(on(planned({}, UNDO), 0)).repo;

  test('fails for an undo, also in its next attempt', () => {
    const repo = project();
    for (const code of [WORK + undoing, "write('src/more.js', 'more\\n');"])
      expect(failures(attempt(repo, code))).toEqual([expect.stringMatching(`^earlier-work-kept: .*${FIX}.*${WHY}`)]);
  });

  test('is not blamed for one that was there before it', () => {
    const more = `write('refund.js', ${JSON.stringify(refund() + WALLET)});`;
    expect(failures(attempt(project().write(UNDO), WORK + more)).join()).not.toContain('earlier-work-kept');
  });
});
