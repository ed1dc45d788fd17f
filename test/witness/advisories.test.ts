import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { sarifRun } from '../support/ci-readers.js';
import { opened } from '../support/envelope.js';
import { Sandbox } from '../support/sandbox.js';
import { OPEN, SAFE, states, upload, uploads } from '../support/uploads.js';

const HOME = 'https://example.com/shop/uploads';
const oid = (repo, name) => repo.git('rev-parse', name);
const record = (id, events, more = {}, repo = HOME) => ({
  id,
  modified: '2026-01-01T00:00:00Z',
  affected: [{ ranges: [{ type: 'GIT', repo, events: [{ introduced: '0' }, ...events] }] }],
  ...more,
});
function advised() {
  const repo = uploads();
  const more = { aliases: ['GHSA-2222-3333-4444'], summary: 'Path traversal' };
  return repo.write({ 'a.json': record('CVE-2030-1234', [{ fixed: oid(repo, 'fix') }], more) });
}
const RANGE = { 'v1.0.0': false, 'v1.1.0': true, 'v1.2.0': true, 'v1.2.1': false };

describe('a record', () => {
  test('is read as JSON or YAML, and "introduced": "0" says nothing', () => {
    const repo = advised();
    repo.write({ 'a.yaml': stringify(repo.readJson('a.json')).replace('"0"', '0') });
    repo.write({
      'list/a.json': JSON.stringify([repo.readJson('a.json')]),
      'api/a.json': { vulns: [repo.readJson('a.json')] },
    });
    repo.write({ 'two.yaml': `---\nid: X-9\n---\n${repo.read('a.yaml')}` });
    for (const file of ['a.json', 'a.yaml', 'list', 'api', 'two.yaml']) {
      const answer = repo.json(1, 'contains', file, '--in', 'v1.*');
      expect(states(answer)).toEqual(RANGE);
      expect(answer.results[0]).toMatchObject({ fix: 'CVE-2030-1234', subject: 'Path traversal' });
    }
  });

  test('may say where the bug came in', () => {
    const repo = uploads();
    repo.write({ 'a.json': record('X-1', [{ introduced: oid(repo, 'v1.2.0') }, { fixed: oid(repo, 'fix') }]) });
    expect(states(repo.json(1, 'contains', 'a.json', '--in', 'v1.*'))).toEqual({ ...RANGE, 'v1.1.0': false });
  });

  test.each(['/commit/ID', '/-/commit/ID', '/+/ID', '/commit/?id=ID', '/pull/7/commits/ID', ';a=commit;h=ID'])(
    'may refer to its fix as %s',
    (page) => {
      const repo = uploads();
      const references = [
        { type: 'FIX', url: HOME + page.replace('ID', oid(repo, 'fix')) },
        { type: 'WEB', url: `${HOME}/commit/${oid(repo, 'bug')}` },
      ];
      expect(
        states(repo.write({ 'a.json': { id: 'X-1', references } }).json(1, 'contains', 'a.json', '--in', 'v1.*')),
      ).toEqual(RANGE);
    },
  );

  test('may refer to a pull request', () => {
    const repo = Sandbox.repository({ 'a.js': OPEN });
    repo.git('remote', 'add', 'origin', 'git@example.com:shop/uploads.git');
    repo.commit('Fix traversal (#7)', { 'a.js': SAFE });
    repo.write({ 'a.json': { id: 'X-1', references: [{ type: 'FIX', url: `${HOME}/pull/7` }] } });
    expect(states(repo.json(1, 'contains', 'a.json', '--in', 'main~', 'main'))).toEqual({ 'main~': true, main: false });
  });

  test('has one commit for each line, or several that are all needed, and a release is neither', () => {
    const repo = Sandbox.repository({ 'a.js': OPEN, 'package.json': { version: '1.0.0' } });
    const other = repo
      .branch('stable')
      .commit('Refuse', { 'a.js': upload("  throw new Error('uploads are switched off');") });
    const first = repo.checkout('main').commit('Fix traversal', { 'a.js': SAFE });
    const second = repo.commit('Fix links', {
      'a.js': SAFE.replace('  return', '  assertNoLink(dest, options.dir);\n  return'),
    });
    const release = repo.commit('Release', { 'package.json': { version: '1.0.1' } });
    repo.write({
      'a.json': record(
        'X-1',
        [second, release, other, first].map((fixed) => ({ fixed })),
      ),
    });
    const { results } = repo.json(1, 'contains', 'a.json', '--in', 'stable~', first, second, 'stable');
    expect(results.map(({ affected }) => affected)).toEqual([true, true, false, false]);
  });

  test.each([
    ['a.json', '{"id": "X-1", "affected": ['],
    ['a.json', '{"name": "shop"}'],
    ['a.yaml', 'id: [X-1'],
    ['a.yaml', 'id: X-1\nreferences: none'],
  ])('%s with %j is refused by name', (name, text) => {
    const { error } = uploads()
      .write({ [name]: text })
      .json(2, 'contains', name, '--in', 'main');
    expect(error).toEqual({ code: 'invalid-input', message: expect.stringContaining(name) });
  });
});

test("a folder's records of other repositories are counted, and one whose commit is lacking is not checked", () => {
  const repo = uploads();
  const [fixed, lacking] = [oid(repo, 'fix'), 'ab'.repeat(20)];
  repo.write({
    'db/1.json': record('X-1', [{ fixed }]),
    'db/deep/2.json': record('X-2', [{ fixed: lacking }]),
    'db/3.json': record('X-3', [{ fixed: lacking }], {}, 'https://example.com/other/thing'),
    'db/4.json': record('X-4', [{ fixed }], { withdrawn: '2026-02-01T00:00:00Z' }),
    'db/5.json': record('X-5', [{ fixed }, { fixed: lacking }]),
    'db/index.json': { home: HOME },
    'db/README.md': 'Advisories',
  });
  const { results, notes } = repo.json(2, 'contains', 'db', '--in', 'main');
  expect(results.map(({ fix, verdict, affected }) => [fix, verdict, affected])).toEqual([
    ['X-1', 'present', false],
    ['X-5', 'present', null],
    ['X-2', 'not-checked', null],
  ]);
  expect(results[2].why).toMatch(/^not checked: this clone lacks abababa/);
  expect(notes.join()).toMatch(/1 record of other repositories.*1 withdrawn record.*1 file in another format/);
  repo.write({ 'db/6.json': '{"id": "X-6", "modi' });
  expect(repo.json(2, 'contains', 'db', '--in', 'main').error.message).toContain('db/6.json');
});

describe('a statement', () => {
  function stated(...flags) {
    const repo = advised();
    repo.git('remote', 'add', 'origin', 'https://ann:secret@example.com/shop/uploads.git');
    repo.commit('Use the vault', { 'src/upload.js': upload('  vault.place(options.dir, file).commit();') });
    repo.git('archive', '-o', 'shop 1.tgz', 'v1.2.0');
    const targets = ['shop 1.tgz', 'v1.0.0', 'v1.2.1', 'main'];
    const ask = (fixes, ...more) => repo.witness('contains', ...fixes, ...more, ...flags, '--in', ...targets);
    return {
      repo,
      ask,
      sha256: createHash('sha256')
        .update(readFileSync(repo.path('shop 1.tgz')))
        .digest('hex'),
    };
  }

  test('in OpenVEX has a status for each target, and names an archive by its digest', () => {
    const { ask, sha256 } = stated('--format', 'openvex');
    const { status, stdout } = ask(['a.json']);
    const vulnerability = { name: 'CVE-2030-1234', aliases: ['GHSA-2222-3333-4444'] };
    expect([status, JSON.parse(stdout).statements]).toMatchObject([
      1,
      [
        {
          vulnerability,
          status: 'affected',
          action_statement: expect.stringContaining('src/upload.js'),
          products: [{ '@id': `pkg:generic/shop%201.tgz?checksum=sha256:${sha256}`, hashes: { 'sha-256': sha256 } }],
        },
        { status: 'not_affected', justification: 'vulnerable_code_not_present' },
        { status: 'fixed', products: [{ '@id': expect.stringMatching(/^pkg:generic\/uploads@v1\.2\.1\?commit=/) }] },
        { status: 'under_investigation' },
      ],
    ]);
  });

  test('in OSV has the range with each backport, and no password', () => {
    const { repo, ask } = stated('--format', 'osv');
    const events = [{ introduced: oid(repo, 'bug') }, { fixed: oid(repo, 'fix') }, { fixed: oid(repo, 'backport') }];
    expect(JSON.parse(ask(['fix']).stdout)).toMatchObject({
      id: 'x_fix',
      affected: [{ ranges: [{ type: 'GIT', repo: `${HOME}.git`, events }], versions: ['shop 1.tgz'] }],
    });
  });

  // A folder with validation/schema.json of ossf/osv-schema as osv.json, and openvex_json_schema.json of openvex/spec as openvex.json.
  test.skipIf(!process.env.PUBLISHED_SCHEMAS).each(['openvex', 'osv'])(
    'in %s agrees with the published schema',
    (format) => {
      const schema = JSON.parse(readFileSync(join(process.env.PUBLISHED_SCHEMAS, `${format}.json`), 'utf8'));
      const formats = { uri: URL.canParse, iri: URL.canParse, 'date-time': /^\d{4}-\d\d-\d\dT[\d:.]+Z$/ };
      const validate = new Ajv({ strict: false, formats }).compile(schema);
      const { repo, ask } = stated('--format', format);
      repo.write({
        'b.json': record('CVE-2030-5', [{ fixed: 'ab'.repeat(20) }]),
        'a.patch': `${repo.git('show', 'fix')}\n`,
      });
      for (const one of [JSON.parse(ask(['a.json', 'b.json', 'fix', 'a.patch']).stdout)].flat())
        expect(validate(one), JSON.stringify(validate.errors)).toBe(true);
      expect(validate({})).toBe(false);
    },
  );

  test("is signed only with the user's key", () => {
    const { repo, ask, sha256 } = stated();
    expect(ask(['a.json'], '--format', 'openvex', '--sign')).toMatchObject({ status: 2, stdout: '' });
    const { publicKey, path } = repo.json(0, 'key', 'new', '--name', 'vex');
    expect(ask(['a.json'], '--key', path).stderr).toContain('--format openvex');
    expect(opened(JSON.parse(ask(['a.json'], '--format', 'openvex', '--key', path).stdout), publicKey)).toMatchObject({
      subject: { 0: { digest: { sha256 } }, 1: { digest: { gitCommit: oid(repo, 'v1.0.0') } } },
      predicateType: 'https://openvex.dev/ns/v0.2.0',
      predicate: { statements: { 0: { status: 'affected' } } },
    });
  });

  test('in SARIF has a result at each unfixed place', () => {
    const repo = advised().write({ 'vendor/up/upload.js': OPEN });
    expect(
      sarifRun(repo.witness('contains', 'a.json', '--in', 'vendor', 'fix', '--format', 'sarif').stdout).results,
    ).toMatchObject([
      {
        level: 'error',
        message: { text: expect.stringContaining('vendor is affected by CVE-2030-1234') },
        locations: [
          { physicalLocation: { artifactLocation: { uri: 'vendor/up/upload.js' }, region: { startLine: 3 } } },
        ],
      },
    ]);
  });
});

describe('add --from', () => {
  const statusOf = (repo, exit) =>
    repo.json(exit, 'verify').results.map(({ id, status, file }) => `${id} ${status} ${file}`);

  test('takes a patch that a vendored copy lacks, and guards it once it is applied', () => {
    const repo = Sandbox.repository({ 'vendor/up/src/upload.js': OPEN });
    repo
      .write({ 'fixes/UP-1.patch': `${uploads().git('format-patch', '-1', '--stdout', 'fix')}\n` })
      .commit('Note the fix');
    expect(repo.json(0, 'add', '--from', 'fixes/UP-1.patch').notes.join()).toContain('This tree lacks UP-1');
    repo.ok('regen');
    repo.commit('Sign');
    expect(statusOf(repo, 1)).toEqual(['UP-1 regressed vendor/up/src/upload.js']);
    repo.commit('Other work', { 'b.js': ['start();'] });
    repo.ok('ci', '--base', 'HEAD~');
    repo.commit('Apply it', { 'vendor/up/src/upload.js': SAFE });
    repo.ok('regen');
    repo.commit('Sign');
    expect(statusOf(repo, 0)).toEqual(['UP-1 pass vendor/up/src/upload.js']);
    repo.commit('Update', { 'vendor/up/src/upload.js': OPEN });
    expect(repo.witness('ci', '--base', 'HEAD~', '--no-scan')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('UP-1'),
    });
  });

  test('takes a record, and refuses one whose code is not there', () => {
    const repo = advised();
    expect(repo.json(0, 'add', '--from', 'a.json').fixes).toMatchObject([
      { id: 'CVE-2030-1234', desc: 'Path traversal' },
    ]);
    repo.write({ 'src/upload.js': ['start();'] });
    expect(repo.json(1, 'add', 'OTHER', '--from', 'a.json').error.code).toBe('refused');
  });
});
