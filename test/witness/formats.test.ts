import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { lineHashes } from '../../witness/formats/line-hashes.js';
import { junitSuite, sarifRun, validSarif, workflowCommands } from '../support/ci-readers.js';
import { BROKEN, FIXED, HISTORY, LIST, MANIFEST, MARKER, Sandbox } from '../support/sandbox.js';

const COMMANDS = [[['verify']], [['ci', '--base', 'main', '--no-scan']]];
const GATE = ['ci', '--base', 'main', '--no-scan'];

const losing = () => Sandbox.signed().branch('work').write({ 'src/cart.js': BROKEN });

function printed(repo, status, args, format) {
  const result = repo.witness(...args, '--format', format);
  expect(result.status, result.output).toBe(status);
  return result.stdout;
}

/** What each format makes of one run. */
function readings(repo, status, args) {
  return {
    markdown: printed(repo, status, args, 'markdown'),
    github: workflowCommands(printed(repo, status, args, 'github')),
    sarif: sarifRun(printed(repo, status, args, 'sarif')),
    junit: junitSuite(printed(repo, status, args, 'junit')),
  };
}

function onGitHub(repo, summary = '') {
  const runner = new Sandbox().write({ summary });
  const job = repo.withEnv({ GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: runner.path('summary') });
  return { job, summary: () => runner.read('summary') };
}

describe.each(COMMANDS)('%s', (args) => {
  test('--format json is --json, for errors too, and --format text is the default', () => {
    const repo = losing();
    for (const more of [[], ['--fixes', 'absent.json'], ['--nonsense']]) {
      const expected = repo.witness(...args, ...more, '--json');
      expect(JSON.parse(expected.stdout).ok).toBe(false);
      expect(repo.witness(...args, ...more, '--format', 'json')).toEqual(expected);
      expect(repo.witness(...args, ...more, '--format=json')).toEqual(expected);
    }
    expect(repo.witness(...args, '--format', 'text')).toEqual(repo.witness(...args));
    expect(repo.json(2, ...args, '--format', 'sarif').error.code).toBe('usage');
    expect(repo.witness(...args, '--format', 'xml')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('junit'),
    });
  });

  test('a pass has no alert in any format', () => {
    const { markdown, github, sarif, junit } = readings(Sandbox.signed().branch('work'), 0, args);
    expect(markdown).toMatch(/^## ✓ Passed/);
    expect(github).toEqual([]);
    expect(sarif).toMatchObject({ results: [], invocations: [{ executionSuccessful: true }] });
    expect(new Set(junit.cases.map(({ status }) => status))).toEqual(new Set(['passed']));
  });

  test('a lost fix fails at its line in every format, with what code scanning requires', () => {
    const { markdown, github, sarif, junit } = readings(losing(), 1, args);
    const title = 'CART-1  Reject empty orders';
    const message = expect.stringContaining(`marker gone from src/cart.js: ${MARKER}\n`);
    const text = { text: expect.stringMatching(/\w/) };
    expect(markdown).toMatch(/^## ✗ Failed.*`src\/cart.js:2`/s);
    expect(github).toEqual([{ command: 'error', file: 'src/cart.js', line: '2', title, message }]);
    expect(junit).toMatchObject({ failures: '1', errors: '0', tests: String(junit.cases.length) });
    expect(junit.cases[0]).toMatchObject({ name: title, file: 'src/cart.js', status: 'failure', text: message });
    expect(sarif.tool.driver.name).toBe('git-witness');
    expect(sarif.tool.driver.rules[0]).toEqual({
      id: 'fix-present',
      shortDescription: text,
      fullDescription: text,
      help: text,
    });
    const region = { startLine: 2, startColumn: 1, endLine: 2, endColumn: 1 };
    expect(sarif.results).toEqual([
      {
        ruleId: 'fix-present',
        level: 'error',
        message: { text: message },
        locations: [{ physicalLocation: { artifactLocation: { uri: 'src/cart.js' }, region } }],
        partialFingerprints: {
          primaryLocationLineHash: lineHashes(BROKEN)[1],
          'witnessFinding/v1': expect.stringMatching(/^\w{16}:1$/),
        },
      },
    ]);
  });

  test('an error leaves a document that says so', () => {
    const { markdown, github, sarif, junit } = readings(losing(), 2, [...args, '--root', 'nowhere']);
    const why = expect.stringContaining('is not a folder');
    expect(markdown).toMatch(/^## \? Not checked/);
    expect(github).toMatchObject([{ command: 'error', message: why }]);
    expect(sarif).toMatchObject({
      results: [{ level: 'error', message: { text: why } }],
      invocations: [{ executionSuccessful: false }],
    });
    expect(junit).toMatchObject({ errors: '1', cases: [{ status: 'error', text: why }] });
  });

  test("users' text stays text", () => {
    const id = '::error::a,b%0A\n::warning::`<img src=x>`';
    const marker = '##[error]</failure>]]>&[x](http://example.com){0}\x01\x1b\uffff\n```\n::notice::# @team';
    const file = 'a b,c::%#&.txt';
    const repo = Sandbox.repository({
      [file]: `first\n${marker}\n`,
      [LIST]: { fixes: [{ id, desc: '**b**\r', file, marker }] },
    });
    const { job, summary } = onGitHub(repo.branch('work').write({ [file]: 'first\nother\n' }));
    const { markdown, github, sarif, junit } = readings(repo, 1, args);

    const title = '\\::error::a,b%0A\\n::warning::`<img src=x>`  **b**\\r';
    expect(github).toEqual([
      { command: 'error', file, line: '2', title, message: expect.stringContaining('##\\[error]') },
    ]);
    expect(junit.cases).toMatchObject([{ name: title, file, text: expect.stringContaining('</failure>]]>&[x]') }]);
    expect(sarif.results[0].message.text).toContain('\\[x\\](http://example.com){{0}}');
    expect(decodeURIComponent(sarif.results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(file);
    const html = new MarkdownIt({ html: true, linkify: true }).render(markdown);
    expect(html).toContain('&lt;img src=x&gt;');
    expect(html.replace(/<code.*?<\/code>/gs, '')).not.toMatch(/img|team|example|error|\*|`/);

    for (const format of ['json', 'markdown', 'sarif', 'junit'])
      expect(workflowCommands(printed(job, 1, args, format))).toEqual([]);
    expect(workflowCommands(summary())).toEqual([]);
  });
});

test('the SARIF schema refuses what is not SARIF', () => {
  expect(
    validSarif({ version: '2.1.0', runs: [{ tool: { driver: { name: 'x' } }, results: [{ level: 'fatal' }] }] }),
  ).toBe(false);
});

test('what was not checked is never passed', () => {
  const fixes = [
    { id: 'A', file: 'a.js', marker: MARKER },
    { id: 'BUILT', file: 'dist/a.js', marker: MARKER },
  ];
  const repo = Sandbox.repository({ 'a.js': FIXED, [LIST]: { fixes } }).branch('work');
  for (const [args, exit, status, level] of [
    [['verify'], 2, 'error', 'error'],
    [['verify', '--source-only'], 0, 'skipped', 'warning'],
    [GATE, 0, 'skipped', 'warning'],
  ]) {
    const { markdown, github, sarif, junit } = readings(repo, exit, args);
    const why = expect.stringContaining('not checked');
    expect(markdown).toContain('### ? Not checked');
    expect(github.at(-1)).toMatchObject({ command: level, message: why });
    expect(sarif.results.at(-1)).toMatchObject({ level, message: { text: why } });
    expect(junit.cases.slice(-2)).toMatchObject([{ status, text: why }, { status: 'passed' }]);
    expect(junit.cases.filter((one) => one.status === 'passed')).toHaveLength(1);
  }
  const empty = Sandbox.repository({ [LIST]: { fixes: [] } });
  expect(junitSuite(printed(empty, 2, ['verify'], 'junit')).cases).toMatchObject([{ status: 'error' }]);
});

test('a fix that the base had lost is a notice, and no pass', () => {
  const repo = Sandbox.signed();
  repo.commit('Lose it', { 'src/cart.js': BROKEN });
  const { github, junit } = readings(repo.branch('work'), 0, GATE);
  expect(github).toMatchObject([
    { command: 'notice', line: '2', message: expect.stringContaining('on the base already') },
  ]);
  expect(junit.cases).toMatchObject([{ status: 'skipped' }]);
});

test('what concerns our own files points at them', () => {
  const repo = Sandbox.signed().addFix('B').addFix('C');
  repo.sign();
  repo.branch('work').ok('retire', 'B', '--reason', 'Gone');
  repo.editJson(LIST, ({ fixes }) => Object.assign(fixes[1], { marker: 'guard' }));
  repo.write({ 'src/cart.js': null, [HISTORY]: [...repo.lines(), 'junk'] });
  const lineOf = (id) => String(repo.lines(LIST).findIndex((line) => line.includes(`"id": "${id}"`)) + 1);
  expect(workflowCommands(printed(repo, 1, GATE, 'github'))).toMatchObject([
    { command: 'error', file: LIST, line: lineOf('CART-1'), message: expect.stringContaining('is gone') },
    { command: 'error', file: LIST, line: lineOf('C'), message: expect.stringContaining('without a new reason') },
    { command: 'error', file: HISTORY, line: '3' },
    { command: 'notice', file: LIST, line: lineOf('B'), message: 'retired B: Gone' },
  ]);
  expect(workflowCommands(printed(repo, 1, [...GATE, '--strict'], 'github')).at(-1).command).toBe('error');
});

test('a manifest that does not verify fails, and so does drift under --strict', () => {
  const repo = Sandbox.signed().write({ 'src/cart.js': `${FIXED}more();\n` });
  repo.editJson(MANIFEST, ({ manifest }) => Object.assign(manifest, { branch: 'other' }));
  expect(junitSuite(printed(repo, 1, ['verify', '--strict'], 'junit')).cases).toMatchObject([
    { classname: 'manifest-verifies', file: MANIFEST, status: 'failure' },
    { classname: 'fix-as-signed', status: 'failure' },
  ]);
});

test('paths start at the top of the repository, and a fingerprint outlasts a change of line', () => {
  const fixes = [{ id: 'A', file: 'a.js', marker: MARKER }];
  const repo = Sandbox.repository({ 'app/a.js': FIXED, [`app/${LIST}`]: { fixes } });
  const [first, second] = [BROKEN, `\n\n${BROKEN}`].map(
    (text) => sarifRun(printed(repo.write({ 'app/a.js': text }), 1, ['verify', '--root', 'app'], 'sarif')).results[0],
  );
  expect(second.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'app/a.js' },
    region: { startLine: 4 },
  });
  expect(second.partialFingerprints).toEqual(first.partialFingerprints);
  expect(second.partialFingerprints.primaryLocationLineHash).toBe(lineHashes(BROKEN)[1]);
});

// The values are those that the tests of github/codeql-action expect.
test("a line's hash is the one that code scanning computes", () => {
  const end = 'c129715d7a2bc9a3:1';
  expect(lineHashes('')).toEqual([end]);
  for (const eol of ['\n', '\r', '\r\n']) {
    expect(lineHashes([' a', 'b', '  \t\tc', ' d'].join(eol))).toEqual([
      '271789c17abda88f:1',
      '54703d4cd895b18:1',
      '180aee12dab6264:1',
      'a23a3dc5e078b07b:1',
    ]);
  }
  const repeated = lineHashes('Lorem ipsum dolor sit amet.\n'.repeat(10));
  expect([0, 5, 6, 10].map((line) => repeated[line])).toEqual([
    'a7f2ff13bc495cf2:1',
    'a7f2ff13bc495cf2:6',
    'a7f2ff1481e87703:1',
    end,
  ]);
});

test('SARIF keeps within what code scanning takes, and the failure is kept', () => {
  const unbuilt = Array.from({ length: 25_001 }, (_, n) => ({ id: n, file: 'dist/a.js', marker: 'a' }));
  const repo = new Sandbox().write({
    'a.js': '',
    [LIST]: { fixes: [...unbuilt, { id: 'A', file: 'a.js', marker: 'a' }] },
  });
  const [{ results, invocations }] = JSON.parse(printed(repo, 1, ['verify'], 'sarif')).runs;
  expect([results.length, results[0].level]).toEqual([25_000, 'error']);
  expect(invocations[0].toolExecutionNotifications.at(-1).message.text).toBe('2 more results are left out.');
});

describe('on GitHub Actions', () => {
  test('ci annotates and adds to the summary unasked; verify and --format text do not', () => {
    const repo = losing();
    const { job, summary } = onGitHub(repo, 'Earlier');
    expect(workflowCommands(job.witness('verify').output + job.witness(...GATE, '--format', 'text').output)).toEqual(
      [],
    );
    const { status, stdout } = job.witness(...GATE);
    expect([status, workflowCommands(stdout)]).toMatchObject([1, [{ command: 'error', line: '2' }]]);
    expect(stdout).toContain(printed(repo, 1, GATE, 'text'));
    expect(summary()).toBe(`Earlier\n\n${printed(repo, 1, GATE, 'markdown')}`);
  });

  test.each(['json', 'sarif', 'junit'])('%s stays one document, and the annotations go to stderr', (format) => {
    const repo = losing();
    const { stdout, stderr } = onGitHub(repo).job.witness(...GATE, '--format', format);
    expect(stdout).toBe(printed(repo, 1, GATE, format));
    expect(workflowCommands(stderr)).toMatchObject([{ command: 'error', line: '2' }]);
  });

  test('annotations and the summary keep within the limits, and count what they leave out', () => {
    const fixes = Array.from({ length: 30 }, (_, n) => ({
      id: `F${n}`.padEnd(300, 'é'),
      file: 'a.js',
      marker: MARKER,
    }));
    const repo = Sandbox.repository({ 'a.js': FIXED, [LIST]: { fixes } })
      .branch('work')
      .write({ 'a.js': BROKEN });
    const { job, summary } = onGitHub(repo, 'x'.repeat(2 ** 20 - 5000));
    const annotations = workflowCommands(job.witness(...GATE).stdout);
    expect(annotations).toHaveLength(10);
    expect(annotations[0].title).toHaveLength(255);
    expect(annotations[9].message).toMatch(/^21 more/);
    expect(Buffer.byteLength(summary())).toBeLessThanOrEqual(2 ** 20);
    const shown = summary().match(/```text/g).length;
    expect(summary()).toContain(`No room for ${30 - shown + 1} more entries`);

    const retiring = Sandbox.signed().branch('work');
    retiring.ok('retire', 'CART-1', '--reason', 'long '.repeat(1000));
    expect(workflowCommands(printed(retiring, 0, GATE, 'github'))[0].message).toHaveLength(4096);
  });

  test('a summary that is full or cannot be written changes no verdict', () => {
    const repo = Sandbox.signed().branch('work');
    expect(onGitHub(repo, 'x'.repeat(2 ** 20)).job.ok(...GATE).stderr).toContain('summary is full');
    const job = repo.withEnv({ GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: repo.path('no/such') });
    expect(job.ok(...GATE).stderr).toContain('could not be written');
  });
});
