import { symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CONFIG, ids, Sandbox } from '../support/sandbox.js';
import { keyOfSeed, sha256 } from '../support/version-1.js';

const RULE = '.witness/rules/debug';
const UNSAFE = '--dangerously-run-scripts';
const BAD = 'run();\n  debugger;\n';

/** The template's rule, which also leaves a trace whenever it runs. */
function ruled(files = {}) {
  const repo = Sandbox.repository({ 'src/a.js': 'run();\n', ...files });
  repo.ok('rule', 'new', 'debug');
  const trace = "(await import('node:fs')).appendFileSync(process.env.TRACE, process.cwd() + '\\n');\n";
  repo.write({ [`${RULE}/check.mjs`]: repo.read(`${RULE}/check.mjs`) + trace });
  return repo.withEnv({ TRACE: repo.path('.git/trace') });
}

function blessed(files) {
  const repo = ruled(files);
  const key = repo.trust();
  repo.ok('rule', 'bless', 'debug');
  repo.commit('Bless');
  return Object.assign(repo.write({ '.git/trace': null }), { key });
}

const tested = (repo, status, ...flags) => repo.json(status, 'rule', 'test', ...flags);

describe('rule test', () => {
  test("passes the template, from the rule's folder, with the documented JSON", () => {
    const repo = ruled();
    expect(tested(repo, 0, UNSAFE)).toMatchObject({
      ok: true,
      tested: 1,
      rules: [
        {
          id: 'debug',
          outcome: 'passed',
          coverage: 'both',
          cases: [{ name: 'pass/mention' }, { name: 'fail/statement' }],
        },
      ],
    });
    expect(repo.lines('.git/trace')).toEqual([repo.path(RULE), repo.path(RULE)]);
    expect(repo.json(2, 'rule', 'new', 'debug').error.message).toContain('exists already');
  });

  const check = (code) => ({ 'check.mjs': code });
  const FINDING = "console.log(JSON.stringify({ findings: [{ file: 'example.js', line: 1, message: 'm' }] }));";
  test.each([
    ['no fail case', { '.tests/fail': null }, 'pass-only', 'fail has no case'],
    ['no pass case', { '.tests/pass': null }, 'fail-only', 'pass has no case'],
    ['no fixtures', { '.tests': null }, 'none', 'has no case'],
    [
      'a file in place of a folder',
      { '.tests/fail/statement': null, '.tests/fail': null, '.tests/fail\0': '' },
      null,
      'cannot be read',
    ],
    ['a loose file', { '.tests/pass/stray.js': '' }, 'both', 'pass/stray.js is a loose file'],
    [
      'a fail case without a finding',
      { '.tests/fail/quiet/a.js': '// debugger' },
      'both',
      'fail/quiet: the rule found nothing',
    ],
    ['a pass case with one', { '.tests/pass/loud/a.js': BAD }, 'both', 'pass/loud: the rule found a.js'],
    [
      'a pass case that no pattern matches',
      { '.tests/pass/other/a.py': BAD },
      'both',
      'pass/other: a defect of the fixture',
    ],
    [
      'a fail case without the substring',
      { '.tests/fail/other/a.js': 'x' },
      'both',
      'fail/other: a defect of the fixture',
    ],
    [
      'a crash after a finding',
      check(`${FINDING} throw new Error('boom');`),
      'both',
      'fail/statement: the check exited with 1',
    ],
    ['malformed output', check("console.log('found it')"), 'both', 'fail/statement: the check did not print'],
    [
      'a timeout',
      { 'rule.json': { files: '*.js', argv: ['sleep', '60'], timeoutMs: 50 } },
      'both',
      'fail/statement: the check timed out',
    ],
    [
      'a misspelt key',
      { 'rule.json': { files: ['*.js'], argv: ['x'], contain: 'x' } },
      'both',
      'Did you mean "contains"',
    ],
  ])('fails %s, and bless refuses it', (_, files, coverage, why) => {
    const repo = ruled();
    for (const [path, content] of Object.entries(files)) repo.write({ [`${RULE}/${path.replace('\0', '')}`]: content });
    expect(tested(repo, 1, UNSAFE).rules).toMatchObject([
      { outcome: 'failed', coverage, why: expect.stringContaining(why) },
    ]);
    repo.withEnv({ WITNESS_SIGNING_KEY: sha256('mine') }).json(1, 'rule', 'bless', 'debug');
    expect(repo.has('.witness/blessings')).toBe(false);
  });

  test('a symlink that leads nowhere fails by its name, and the other rules are tested', () => {
    const repo = ruled();
    symlinkSync('nowhere', repo.path(`${RULE}2`));
    expect(tested(repo, 1).rules).toMatchObject([{ outcome: 'not-run' }, { id: 'debug2', outcome: 'failed' }]);
  });

  test('a rule that did not run has its own mark, is not counted, and fails only --strict', () => {
    const repo = ruled();
    expect(tested(repo, 0)).toMatchObject({ ok: true, tested: 0, rules: [{ outcome: 'not-run', coverage: 'both' }] });
    expect(repo.ok('rule', 'test').stdout).toMatch(/^\? debug/);
    tested(repo, 1, '--strict');
    expect(repo.has('.git/trace')).toBe(false);
  });
});

describe('rule run', () => {
  test('narrows to unignored files, never to fixtures, and fails on findings', () => {
    const repo = blessed({ '.gitignore': ['out/'] });
    expect(repo.json(0, 'rule', 'run').rules).toMatchObject([{ outcome: 'passed' }]);
    repo.write({ 'deep/é.ts': BAD, 'out/a.js': BAD, 'a.py': BAD });
    expect(repo.in('deep').json(1, 'rule', 'run').findings).toEqual([
      { id: 'debug', file: 'deep/é.ts', line: 2, message: 'Remove this debugger statement' },
    ]);
  });

  test('a finding on line 0 has no line', () => {
    const finding = "console.log(JSON.stringify({ findings: [{ file: 'b.js', line: 0, message: 'm' }] }));";
    const repo = ruled({ 'b.js': BAD }).write({ [`${RULE}/check.mjs`]: finding });
    expect(repo.json(1, 'rule', 'run', UNSAFE).findings).toMatchObject([{ line: null }]);
  });

  test('is no pass where a file cannot be named to the check', () => {
    const repo = ruled();
    writeFileSync(Buffer.concat([Buffer.from(repo.path('caf')), Buffer.from('é.js', 'latin1')]), BAD);
    expect(repo.json(2, 'rule', 'run', UNSAFE).rules).toMatchObject([{ why: expect.stringContaining('not UTF-8') }]);
  });

  test('is no pass where nothing was examined', () => {
    const repo = ruled({ 'b.js': BAD });
    expect(repo.json(2, 'rule', 'run')).toMatchObject({ ok: false, rules: [{ outcome: 'not-run' }] });
    expect(repo.has('.git/trace')).toBe(false);
    repo.write({ [`${RULE}/check.mjs`]: 'throw 1' }).json(2, 'rule', 'run', UNSAFE);
    repo.write({ 'b.js': null, src: null }).json(2, 'rule', 'run', UNSAFE);
    Sandbox.repository().json(2, 'rule', 'run');
  });
});

describe('a blessing', () => {
  const runs = (repo, ...flags) => [tested(repo, 0, ...flags).tested === 1, repo.has('.git/trace')];

  test('needs a real key, and without one nothing runs', () => {
    const repo = ruled();
    for (const env of [{}, { WITNESS_SIGNING_KEY: sha256('git-witness/self-attested') }]) {
      expect(repo.withEnv(env).json(2, 'rule', 'bless', 'debug').error.message).toContain('blesses nothing');
    }
    expect(repo.has('.git/trace')).toBe(false);
  });

  test.each(['check.mjs', 'rule.json', '.tests/pass/mention/example.js', 'node_modules/new.js'])(
    'is voided by an edit of %s',
    (name) => {
      const repo = blessed({ '.gitignore': ['node_modules'] });
      const path = `${RULE}/${name}`;
      repo.write({ [path]: `${repo.has(path) ? repo.read(path) : ''}\n` });
      expect(runs(repo)).toEqual([false, false]);
      repo.follow(tested(repo, 0).rules[0].why, 'witness rule bless');
      expect(runs(repo)).toEqual([true, true]);
    },
  );

  test("by a key that only the clone's own config vouches for runs nothing, until that key is pinned", () => {
    const origin = blessed({ 'b.js': BAD });
    const clone = origin.clone('-c', 'core.autocrlf=true').keyless();
    clone.env.TRACE = clone.path('.git/trace');
    clone.json(2, 'rule', 'run');
    expect(runs(clone)).toEqual([false, false]);
    expect(runs(clone, '--public-key', origin.key.publicKey)).toEqual([true, true]);
  });

  test('does not pass to a copy under another id, nor cover a symlink', () => {
    const repo = blessed();
    repo.git('mv', RULE, `${RULE}2`);
    expect(runs(repo)).toEqual([false, false]);
    symlinkSync('../../../src/a.js', repo.path(`${RULE}2/lib.js`));
    expect(repo.json(1, 'rule', 'bless', 'debug2').error.message).toContain('symlink');
  });
});

describe('ci', () => {
  const gate = (repo, status) => repo.keyless().json(status, 'ci', '--base', 'main');

  test('fails on new findings, by rule, file and message and not by line', () => {
    const repo = blessed({ 'old.js': BAD }).branch('work');
    expect(gate(repo.write({ 'old.js': `\n\n${BAD}` }), 0)).toMatchObject({
      ruleFindings: [],
      rulesRun: [{ id: 'debug' }],
    });
    repo.write({ 'old.js': BAD + BAD, 'new.js': BAD });
    expect(gate(repo, 1).ruleFindings.map(({ file }) => file)).toEqual(['new.js', 'old.js']);
    expect(repo.witness('ci', '--base', 'main', '--format', 'github').stdout).toMatch(/^::error file=new\.js,line=2/m);
    expect(repo.git('status', '--porcelain')).toBe('M old.js\n?? new.js');
  });

  test('takes an old finding along where its file is renamed, and no new one', () => {
    const repo = blessed({ 'old.js': BAD }).branch('work');
    repo.commit('Move', { 'old.js': null, 'lib/new.js': BAD });
    expect(gate(repo, 0).ruleFindings).toEqual([]);
    expect(gate(repo.write({ 'lib/new.js': BAD + BAD }), 1).ruleFindings).toMatchObject([
      { file: 'lib/new.js', line: 4 },
    ]);
  });

  test.each([
    ['editing', (repo) => repo.write({ [`${RULE}/check.mjs`]: 'console.log(\'{"findings":[]}\')' }), 'changed'],
    ['unblessing', (repo) => repo.write({ '.witness/blessings': null }), 'changed'],
    ['deleting', (repo) => repo.write({ '.witness': null, [CONFIG]: null }), 'removed'],
  ])("runs the base's rule, so that %s it switches nothing off", (_, change, listed) => {
    const repo = change(blessed().branch('work')).write({ 'new.js': BAD });
    expect(gate(repo, 1)).toMatchObject({
      ruleFindings: [{ file: 'new.js' }],
      ruleChanges: [{ id: 'debug', change: listed }],
    });
  });

  test('says that an edited rule stops running once merged, until it is blessed again', () => {
    const repo = blessed().branch('work');
    repo.commit('Edit', { [`${RULE}/README`]: 'Why.' });
    repo.follow(gate(repo, 0).notes.join('\n'), 'witness rule bless');
    expect(gate(repo, 0).notes).toEqual([]);
  });

  test('runs no rule that the branch adds, nor one whose key the base does not trust', () => {
    const repo = ruled({ 'b.js': BAD });
    const seed = sha256('a stranger');
    repo.branch('work').ok('key', 'trust', keyOfSeed(seed).publicKey, '--name', 'mine');
    repo.withEnv({ WITNESS_SIGNING_KEY: seed }).ok('rule', 'bless', 'debug');
    expect(gate(repo.write({ '.git/trace': null }), 0).ruleChanges).toEqual([{ id: 'debug', change: 'added' }]);
    repo.checkout('main').commit('Land without the key', { [CONFIG]: null });
    expect(ids(gate(repo.write({ 'c.js': BAD }), 0).rulesNotRun)).toEqual(['debug']);
    expect(repo.has('.git/trace')).toBe(false);
  });

  test('a file that a sparse checkout leaves out is no pass, unless it is as on the base', () => {
    const repo = blessed({ 'lib/old.js': BAD }).branch('work');
    repo.git('sparse-checkout', 'set', '.witness', 'src');
    expect(ids(gate(repo, 0).rulesRun)).toEqual(['debug']);
    expect(repo.json(2, 'rule', 'run').rules).toMatchObject([{ why: expect.stringContaining('lib/old.js') }]);
    repo.commit('Debug', { 'src/a.js': BAD });
    repo.git('sparse-checkout', 'set', '.witness');
    repo.follow(gate(repo, 2).error.message, 'git sparse-checkout');
    expect(gate(repo, 1).ruleFindings).toMatchObject([{ file: 'src/a.js' }]);
  });

  test('a rule that breaks is no pass, and does not block its own repair', () => {
    const repo = blessed({ 'old.js': BAD }).branch('work').withEnv({ TRACE: '/no/such/folder' });
    expect(gate(repo, 2).error.message).toContain('the rule debug could not be checked');
    expect(ids(gate(repo.write({ [`${RULE}/check.mjs`]: '' }), 0).rulesNotRun)).toEqual(['debug']);
  });
});
