import { chmodSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { saysApproved } from '../../src/hooks/keywords.js';
import { CODE, hook, implementing, project, prompt, review, reviewed, SPEC_FILE, started } from '../support/flows.js';
import { BROKEN, CLI, CONFIG, FIXED, LIST, PROJECT, Sandbox } from '../support/sandbox.js';

const commit = (repo, ...paths) => {
  repo.git('add', ...paths);
  const { status, output } = repo.tryGit('commit', '-m', 'Try');
  return status === 0 ? 'committed' : output;
};
const hooked = (repo) => [repo.ok('hook', 'install', 'git'), repo][1];

describe('hook install git', () => {
  test.each([
    ['a shell script', '#!/bin/sh\necho theirs >> .git/ran\nexit 0\n', '.git/hooks'],
    [
      'a script of another kind',
      `#!${process.execPath}\nrequire('fs').appendFileSync('.git/ran', 'theirs\\n');\n`,
      '.git/hooks',
    ],
    ['core.hooksPath', '#!/usr/bin/env bash\necho theirs >> .git/ran\n', 'our hooks'],
  ])('adds to %s, once, and uninstall leaves it as it was', (_, text, folder) => {
    const path = `${folder}/pre-commit`;
    const repo = Sandbox.signed().write({ [path]: text });
    chmodSync(repo.path(path), 0o755);
    if (folder !== '.git/hooks') repo.git('config', 'core.hooksPath', folder);
    expect([1, 2].map(() => repo.json(0, 'hook', 'install', 'git').changed)).toEqual([true, false]);
    expect(repo.read(path)).not.toContain(PROJECT);
    expect([commit(repo.write({ a: 'a' }), 'a'), repo.read('.git/ran')]).toEqual(['committed', 'theirs\n']);
    expect(commit(repo.write({ 'src/cart.js': BROKEN }), 'src')).toContain('CART-1');
    repo.ok('hook', 'uninstall', 'git');
    expect([repo.read(path), commit(repo, 'src')]).toEqual([text, 'committed']);
  });

  test('works in a linked worktree, and before the first commit', () => {
    const [repo, linked] = [hooked(Sandbox.signed()), new Sandbox()];
    repo.git('worktree', 'add', '-q', '--detach', linked.root);
    expect(linked.write({ 'src/cart.js': BROKEN }).tryGit('commit', '-am', 'Lose').output).toContain('CART-1');
    expect(commit(hooked(Sandbox.repository()).write({ a: 'a' }), 'a')).toBe('committed');
  });
});

describe('pre-commit', () => {
  test('judges what is staged, not the working tree', () => {
    const repo = hooked(Sandbox.signed());
    expect(commit(repo.write({ 'src/cart.js': BROKEN, a: 'a' }), 'a')).toBe('committed');
    repo.git('add', 'src');
    expect(commit(repo.write({ 'src/cart.js': FIXED, a: 'b' }), 'a')).toContain('CART-1');
    repo.ok('retire', 'CART-1', '--reason', 'r');
    expect(commit(repo, 'a')).toContain('CART-1');
    expect(commit(repo, LIST)).toBe('committed');
  });

  test('lets a move and an old loss through', () => {
    const repo = hooked(Sandbox.signed());
    expect(commit(repo.write({ 'src/cart.js': BROKEN, 'src/guard.js': FIXED }), '-A')).toBe('committed');
    repo.write({ 'src/guard.js': BROKEN }).git('commit', '--no-verify', '-am', 'Lose');
    expect(commit(repo.write({ a: 'a' }), 'a')).toBe('committed');
  });

  test("blocks a workflow's code until a review opens the gate for that very content", () => {
    const repo = project().write({ 'src/earlier.js': ['mine'] });
    repo.ok('flow', 'start', 'other');
    expect(commit(hooked(repo), 'src/earlier.js')).toBe('committed');

    const flow = hooked(implementing()).write({ 'README.md': ['docs'] });
    expect(commit(flow, 'specs', 'test', 'README.md', '.witness')).toBe('committed');
    expect(commit(flow, 'src')).toContain('there is no review');
    review(flow, 'AMBIGUOUS');
    expect(commit(flow, 'src')).toContain('AMBIGUOUS');
    flow.write({ 'src/total.js': ['unreviewed'], 'src/cart.js': ['smuggled'] }).git('add', 'src');
    review(flow.write({ ...CODE, 'src/cart.js': ['cart();'] }));
    expect(commit(flow, 'README.md')).toContain('not what was reviewed, in src/cart.js, src/total.js');
    expect(commit(flow, 'src')).toBe('committed');
  });

  test('a review opens nothing without an approved spec', () => {
    const repo = hooked(started()).write(CODE);
    review(repo);
    expect(commit(repo, 'src')).toContain('is not approved');
  });

  test('blocks a completed workflow until its log is staged, and is done with it after that', () => {
    const repo = hooked(reviewed());
    repo.ok('flow', 'complete');
    repo.follow(commit(repo, 'src'), 'witness flow log');
    expect(commit(repo.write({ 'src/total.js': ['late'] }), 'src')).toContain('not what was reviewed');
    expect(commit(repo.write(CODE), '-A')).toBe('committed');
    expect(commit(repo.write({ 'src/total.js': ['other work'] }), 'src')).toBe('committed');
  });

  test.each([
    ['complete', '--outcome', 'partial'],
    ['abandon', '--reason', 'r'],
  ])('flow %s is logged, and opens no gate', (...args) => {
    const repo = hooked(reviewed());
    repo.ok('flow', ...args);
    expect(commit(repo, '-A')).toContain('opens no gate');
    repo.git('reset', '-q', 'src');
    expect(commit(repo, '.claude')).toBe('committed');
    expect(commit(repo, 'src')).toContain('opens no gate');
  });
});

describe('hook install claude', () => {
  const SETTINGS = '.claude/settings.json';

  test('adds to the settings, once, and uninstall leaves the rest', () => {
    const theirs = { model: 'm', hooks: { Stop: [{ hooks: [{ type: 'command', command: 'theirs' }] }], Other: [] } };
    const repo = started().write({ [SETTINGS]: theirs });
    expect([1, 2].map(() => repo.json(0, 'hook', 'install', 'claude').changed)).toEqual([true, false]);
    const { hooks } = repo.readJson(SETTINGS);
    expect([hooks.Stop.length, hooks.PreToolUse[0].matcher]).toEqual([2, 'Edit|Write|MultiEdit|NotebookEdit|Delete']);
    expect(hooks.PreToolUse[1]).toEqual({ ...hooks.PreToolUse[0], matcher: 'CronCreate|ScheduleWakeup|SendMessage' });

    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      tool_name: 'Write',
      tool_input: { file_path: repo.path('src/a.js'), content: '' },
    });
    const elsewhere = new Sandbox().withEnv({ CLAUDE_PROJECT_DIR: repo.root });
    expect(elsewhere.run('sh', ['-c', hooks.PreToolUse[0].hooks[0].command], { input })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('spec gate'),
    });
    repo.ok('hook', 'uninstall', 'claude');
    expect(repo.readJson(SETTINGS)).toEqual(theirs);
  });

  test('a witness that has moved holds up edits, and neither prompts nor the end of a turn', () => {
    const repo = project();
    repo.ok('hook', 'install', 'claude');
    repo.write({ '.git/witness/launch': repo.read('.git/witness/launch').replaceAll('witness.cjs', 'gone.cjs') });
    const { PreToolUse, UserPromptSubmit, Stop } = repo.readJson(SETTINGS).hooks;
    const run = ([{ hooks }]) =>
      repo.withEnv({ CLAUDE_PROJECT_DIR: repo.root }).run('sh', ['-c', hooks[0].command]).status;
    expect([PreToolUse, UserPromptSubmit, Stop].map(run)).toEqual([2, 1, 1]);
  });

  test('leaves broken settings alone', () => {
    const repo = project().write({ [SETTINGS]: '{"hooks": ' });
    expect([repo.json(2, 'hook', 'install', 'claude').error.code, repo.read(SETTINGS)]).toEqual([
      'invalid-input',
      '{"hooks": ',
    ]);
  });
});

describe('PreToolUse', () => {
  const use = (repo, tool_name, tool_input) => hook(repo, { hook_event_name: 'PreToolUse', tool_name, tool_input });
  const verdict = ({ status, stdout, stderr }) => (status === 0 ? stdout + stderr || 'silent' : `${status} ${stderr}`);
  const write = (repo, path, lines = 1) =>
    verdict(use(repo, 'Write', { file_path: repo.path(path), content: 'x\n'.repeat(lines) }));

  test('denies protected paths, also through a symlink', () => {
    const repo = implementing({ protectedPaths: ['ci/'] });
    symlinkSync(CONFIG, repo.path('alias'));
    for (const path of [
      CONFIG,
      'alias',
      'src/../ci/new/a.yml',
      LIST,
      '.witness/workflows/total.jsonl',
      '.git/hooks/pre-commit',
      '.claude/settings.json',
    ]) {
      expect(write(repo, path), path).toMatch(/^2 .*protected/);
    }
  });

  test("tells a worktree inside a bare repository from Git's own files", () => {
    const bare = project().clone('--bare');
    bare.git('worktree', 'add', '-q', 'main');
    expect(['src/a.js', '../config'].map((path) => write(bare.in('main'), path))).toEqual([
      'silent',
      expect.stringContaining("Git's own"),
    ]);
  });

  test('denies code before the spec gate, and lets specs, tests, docs and ignored files be written', () => {
    const repo = started({}, { '.gitignore': ['tmp/'] });
    expect([SPEC_FILE, 'test/a.js', 'README.md', 'tmp/a.js', '../outside.js'].map((path) => write(repo, path))).toEqual(
      Array(5).fill('silent'),
    );
    expect(write(repo, 'src/a.js')).toMatch(/^2 .*not approved/);
    expect(verdict(use(repo, 'NotebookEdit', { notebook_path: repo.path('a.ipynb'), new_source: 'x' }))).toMatch(/^2 /);
    repo.ok('spec', 'approve', SPEC_FILE);
    expect(write(repo, 'src/a.js')).toMatch(/^2 .*phase6_implement/);
    repo.ok('flow', 'red');
    repo.ok('flow', 'phase', 'phase6_implement');
    expect([write(repo, 'src/a.js'), verdict(use(repo, 'Bash', { command: 'git commit' }))]).toEqual([
      'silent',
      'silent',
    ]);
  });

  test("denies code in another worktree, until the session's workflow has moved there", () => {
    const [repo, other] = [implementing(), new Sandbox()];
    repo.git('worktree', 'add', '-q', other.root);
    const input = (path) => ({ file_path: other.path(path), content: 'x' });
    const stray = (path) => verdict(use(repo, 'Write', input(path)));
    expect(['src/a.js', '.claude/settings.json', 'README.md'].map(stray)).toEqual([
      expect.stringMatching(/^2 .*another worktree/),
      expect.stringMatching(/^2 .*protected/),
      'silent',
    ]);
    const afterCd = { hook_event_name: 'PreToolUse', cwd: other.root, tool_name: 'Write', tool_input: input('a.js') };
    expect([hook(repo, afterCd).status, hook(other, afterCd).status]).toEqual([2, 0]);
    other.write({ [SPEC_FILE]: repo.read(SPEC_FILE) }).follow(stray('src/a.js'), 'witness flow resume');
    expect(stray('src/a.js')).not.toContain('another worktree');
  });

  test('keeps the spec gate shut in a nested repository, and leaves an unrelated one alone', () => {
    const [repo, unrelated] = [started(), project()];
    repo.git('init', '-q', 'vendor');
    expect(write(repo, 'vendor/a.js')).toMatch(/^2 .*spec gate/);
    expect(verdict(use(repo, 'Write', { file_path: unrelated.path('a.js'), content: 'x' }))).toBe('silent');
  });

  test("denies a prompt of the agent's own that would come back as the person's keyword", () => {
    const [repo, idle] = [started(), project()];
    const cron = (prompt) => ['CronCreate', { cron: '* * * * *', prompt, recurring: false }];
    const wakeup = (prompt) => ['ScheduleWakeup', { delaySeconds: 60, reason: 'r', prompt }];
    const message = (message) => ['SendMessage', { to: 'lead', message }];
    const statuses = (where, calls) => calls.map((call) => use(where, ...call).status);
    const keywords = [
      cron('approved'),
      wakeup('Looks good. Approved.'),
      cron('override it is fine'),
      message('approved'),
    ];
    expect([statuses(repo, keywords), statuses(idle, keywords)]).toEqual([
      [2, 2, 2, 2],
      [2, 2, 2, 0],
    ]);
    const others = [
      cron('See whether the spec is approved'),
      ['ScheduleWakeup', { stop: true }],
      message({ type: 't' }),
    ];
    expect(statuses(repo, others)).toEqual([0, 0, 0]);
    expect([write(idle, '.claude/scheduled_tasks.json'), write(repo, '.claude/loop.md')]).toEqual(
      Array(2).fill(expect.stringMatching(/^2 .*protected/)),
    );
  });

  test('denies an edit that would pass the budget, and allows one that shrinks the change', () => {
    const repo = implementing({ scope: { maxLoc: 10, maxFiles: 2 } });
    expect([write(repo, 'src/a.js', 8), write(repo, 'src/a.js', 9)]).toEqual([
      'silent',
      expect.stringMatching(/^2 .*\+11 LoC/),
    ]);
    repo.commit('Midway', { 'src/a.js': 'x\r\n'.repeat(20) });
    const edit = (old_string, new_string, replace_all) =>
      verdict(use(repo, 'Edit', { file_path: repo.path('src/a.js'), old_string, new_string, replace_all }));
    expect([edit('x\nx\n', ''), edit('x', 'y', true), edit('x', 'x\nx')]).toEqual([
      'silent',
      'silent',
      expect.stringMatching(/^2 /),
    ]);
    expect([write(repo, 'src/cart.js', 0), write(repo, 'test/b.js', 99)]).toEqual([
      expect.stringMatching(/^2 .*3\/2 files/),
      'silent',
    ]);
  });

  test("lets an agent tick its own box in Kiro's protected list, and change nothing else there", () => {
    const list = '.kiro/specs/cart/tasks.md';
    const repo = project();
    repo.commit('Plan', { [list]: ['- [ ] 1. Sum', '- [ ] 2. Tax'] });
    repo.ok('task', 'start', list, '1');
    const edit = (old_string, new_string) =>
      verdict(use(repo, 'Edit', { file_path: repo.path(list), old_string, new_string }));
    expect(edit('[ ] 1.', '[x] 1.')).toBe('silent');
    for (const other of [edit('[ ] 2.', '[x] 2.'), edit('[ ] 1. Sum', '[x] 1. Skip')])
      expect(other).toMatch(/^2 .*is protected/);
  });

  test('blocks on an event that it cannot read, and on its own errors in an active workflow', () => {
    const garbage = (repo) => repo.run(process.execPath, [CLI, 'hook', 'claude'], { input: 'not json' });
    expect(garbage(started()).status).toBe(2);
    expect(write(implementing().write({ [CONFIG]: '{' }), 'src/a.js')).toMatch(/^2 .*could not/);
    expect(garbage(project())).toMatchObject({ status: 2, stderr: expect.stringContaining('the hook event') });
    expect(['src/a.js', '.kiro/specs/a.md'].map((path) => write(project(), path, 999))).toEqual(['silent', 'silent']);
  });
});

describe('UserPromptSubmit', () => {
  test.each([
    'approved',
    'APPROVED!',
    'Looks good. Approved.',
    'Approved, go ahead',
    'ok, the spec is approved 👍',
    '**approved**',
    'Looks good, approved - write the tests',
  ])('%j approves', (text) => {
    expect(saysApproved(text, ['approved'])).toBe(true);
  });

  test.each([
    ...[
      'not approved',
      "It isn't approved",
      'unapproved',
      'disapproved',
      'Approved?',
      'approved, but change AC-2',
      'Approved. Not!',
      'if it is fine, approved',
    ],
    ...[
      '"approved"',
      '“approved”',
      "'approved'",
      '`approved`',
      '> approved',
      '```\napproved\n```',
      'She wrote:\napproved',
      '- [ ] Approved',
      'status: approved',
    ],
    ...[
      'I will say approved later',
      'Add an approved column',
      'Add the states draft, approved, rejected',
      'Approved, rejected and draft are the states',
      'Add two states\n- draft\n- approved',
      'The other PR is merged, approved',
    ],
  ])('%j does not', (text) => expect(saysApproved(text, ['approved'])).toBe(false));

  test('takes no keyword from a prompt that is marked as scheduled, or as from a subagent', () => {
    const repo = started();
    for (const more of [{ source: 'schedule_wakeup' }, { source: 'loop_wakeup' }, { agent_id: 'a' }])
      expect(prompt(repo, 'approved', more)).toMatchObject({ status: 0, output: '' });
    repo.json(1, 'spec', 'status', SPEC_FILE);
  });

  test("takes the config's keywords, and prints nothing for other prompts", () => {
    const repo = started({ workflow: { keywords: { approve: ['freigegeben'] } } });
    for (const text of ['approved', 'nicht freigegeben'])
      expect(prompt(repo, text)).toMatchObject({ status: 0, output: '' });
    repo.json(1, 'spec', 'status', SPEC_FILE);
    prompt(repo, 'Freigegeben.');
    repo.ok('spec', 'status', SPEC_FILE);
  });
});

test('Stop reports newly lost fixes, and respects stop_hook_active', () => {
  const repo = Sandbox.signed();
  const stop = (stop_hook_active) => hook(repo, { hook_event_name: 'Stop', stop_hook_active });
  expect(stop(false)).toMatchObject({ status: 0, output: '' });
  repo.ok('flow', 'start', 'x');
  repo.commit('Lose', { 'src/cart.js': BROKEN });
  expect([stop(false), stop(true)]).toMatchObject([
    { status: 2, stderr: expect.stringContaining('CART-1') },
    { status: 0, output: '' },
  ]);
});
