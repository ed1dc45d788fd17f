import { describe, expect, test } from 'vitest';
import { checkSpec } from '../../src/agents/specs/check.js';
import { checkSpecs, traceSpecs } from '../../src/index.js';
import { Workspace } from '../../src/workspace/workspace.js';
import { CONFIG, codes, Sandbox } from '../support/sandbox.js';
import { specOf } from '../support/specs.js';

const TESTS = {
  'test/cart.test.js': [
    "describe('cart', () => {",
    "  it('pays, at last', () => check('mentioned'));",
    "  // it('commented out', () => {});",
    '});',
    'function helper() {}',
  ],
  'tests/test_cart.py': [
    'class TestCart:',
    '    def test_pay(self): pass',
    'class TestTax:',
    '    def test_rate(self): pass',
  ],
  'src/test/CartTest.java': ['class CartTest {', '  @Test', '  void paysTwice() {}', '}'],
  'src/lib.rs': ['mod tests {', '    #[test]', '    fn adds_up() {}', '}'],
  'src/cart.js': 'export function total() {}\n',
};
const paths = ({ specs }) => specs.map(({ path }) => path);
const severities = ({ specs }) =>
  specs.map(({ path, problems }) => [path, ...problems.map(({ severity }) => severity)]);

describe('spec check', () => {
  test('gives each criterion, and without a report none has passed', () => {
    const repo = Sandbox.repository({ ...TESTS, 'specs/a.md': specOf('TestCart.test_pay') });
    const { ok, specs } = repo.in('specs').json(0, 'spec', 'check', 'a.md');
    expect([ok, specs[0].path, specs[0].problems]).toEqual([true, 'specs/a.md', []]);
    expect(JSON.stringify(specs[0].criteria)).toBe(
      '[{"id":"AC-1","line":2,"given":"a cart","when":"I pay","then":"it is empty","tests":["TestCart.test_pay"],"outcome":"not-run"}]',
    );
    expect(repo.ok('spec', 'check', 'specs').stdout).toContain('? tests: 0 passed · 0 failed · 1 not run');
  });

  test('a missing, placeholder or dangling reference warns, and fails under --require-tests', async () => {
    const repo = Sandbox.repository({ 'a.md': specOf(null, 'TBD', 'test/gone.test.js') });
    expect(severities(repo.json(0, 'spec', 'check', 'a.md'))).toEqual([['a.md', 'warning', 'warning', 'warning']]);
    const { ok, specs } = repo.json(1, 'spec', 'check', 'a.md', '--require-tests');
    expect([ok, codes(specs[0].problems)]).toEqual([false, ['missing-test', 'missing-test', 'test-not-found']]);
    expect(await Workspace.use(repo.options, (open) => checkSpec(open, 'a.md', { requireTests: true }))).toEqual(
      specs[0],
    );
  });

  test('a folder gives its Markdown files, without the ignored, the excluded and the deleted', async () => {
    const spec = specOf(null);
    const repo = Sandbox.repository({ 's/a.md': spec, 's/gone.md': spec, 's/tasks.md': 'x', '.gitignore': 'draft.md' });
    repo.write({
      's/in/b.MD': spec,
      's/draft.md': 'x',
      's/gone.md': null,
      [CONFIG]: { specs: { exclude: ['tasks.md'] } },
    });
    expect(paths(repo.json(0, 'spec', 'check', 's/', 's/a.md'))).toEqual(['s/a.md', 's/in/b.MD']);
    expect(paths(repo.withEnv({ PATH: '' }).json(0, 'spec', 'check', '.'))).toEqual(['s/a.md', 's/in/b.MD']);
    const plain = new Sandbox().write({ 's/a.md': spec });
    expect(paths(await checkSpecs({ ...plain.options, files: ['s'] }))).toEqual(['s/a.md']);
  });

  test('what cannot be checked is exit 2, unless something else fails', () => {
    const repo = Sandbox.repository({
      'a.md': specOf(null),
      'bad.md': 'x',
      'none/x.js': '',
      'latin.md': Buffer.from([0xe4]),
    });
    const error = (...args) => repo.json(2, 'spec', 'check', 'a.md', ...args).error.code;
    expect([error('none'), error('gone.md'), error('latin.md'), error('--base', 'nowhere')]).toEqual([
      'not-found',
      'not-found',
      'invalid-input',
      'no-base',
    ]);
    expect(codes(repo.json(1, 'spec', 'check', 'latin.md', 'bad.md').specs[0].problems)).toEqual(['unreadable']);
  });

  test('a heading in another language works once the config lists it', () => {
    const repo = Sandbox.repository({ 'a.md': specOf(null).with(0, '## Abnahme') });
    expect(repo.witness('spec', 'check', 'a.md').stdout).toContain('"specs.headings"');
    repo.write({ [CONFIG]: { specs: { headings: ['Abnahme'] } } }).ok('spec', 'check', 'a.md');
  });

  test('with --base, new specs must comply and existing ones only warn', () => {
    const repo = Sandbox.repository({ 's/old.md': '# Old', 's/moved.md': '# Moved' }).branch('work');
    repo.commit('Archive', { 's/moved.md': null, 's/archive/moved.md': '# Moved' });
    repo.ok('spec', 'check', 's', '--base', 'main');
    repo.commit('Copy', { 's/copy.md': '# Old' });
    repo.write({ 's/untracked.md': '# New' });
    expect(severities(repo.json(1, 'spec', 'check', 's', '--base', 'main'))).toEqual([
      ['s/archive/moved.md', 'warning'],
      ['s/copy.md', 'error'],
      ['s/old.md', 'warning'],
      ['s/untracked.md', 'error'],
    ]);
  });
});

describe('references', () => {
  async function filesOf(references, files = {}) {
    const repo = Sandbox.repository({
      ...TESTS,
      ...files,
      'spec/a.md': specOf(...references.map((one) => `\`${one}\``)),
    });
    const { specs } = await traceSpecs({ ...repo.options, files: ['spec/a.md'] });
    return Object.fromEntries(specs[0]?.criteria.map(({ trace }) => [trace[0]?.test, trace[0]?.files.join()]) ?? []);
  }

  test('are resolved in each form', async () => {
    const [js, py] = ['test/cart.test.js', 'tests/test_cart.py'];
    const expected = {
      [js]: js,
      'cart.test.js': js,
      '../test/cart.test.js': js,
      '.\\test\\cart.test.js:2': js,
      [`${js}::pays, at last`]: js,
      [`${js} > cart > pays, at last`]: js,
      'pays, at last': js,
      [`${py}::TestCart::test_pay`]: py,
      'TestCart.test_pay': py,
      'tests.test_cart.TestTax.test_rate': py,
      test_rate: py,
      'CartTest#paysTwice()': 'src/test/CartTest.java',
      'tests::adds_up': 'src/lib.rs',
    };
    expect(await filesOf(Object.keys(expected))).toEqual(expected);
  });

  test('are not met by a mention, a comment, a helper, another class, a source, the spec, prose or evidence', async () => {
    const said = "def test_ghost(): pass\ntest('test_ghost', () => {})\n";
    const references = [
      ...['mentioned', 'commented out', 'helper', 'pays', 'TestCart.test_rate', 'test/cart.test.js::test_pay'],
      ...['src/cart.js', 'total', 'spec/a.md', 'spec/a.md::AC-1', 'tests/plan.md', 'test_ghost', '.witness/tests/a.py'],
    ];
    const found = await filesOf(references, {
      'tests/plan.md': said,
      'tests/plan.txt': said,
      '.witness/tests/a.py': said,
    });
    expect(found).toEqual(Object.fromEntries(references.map((one) => [one, ''])));
  });

  test('a spec that is named like a test does not meet its own reference', () => {
    const repo = Sandbox.repository({ 'test/cart.spec': specOf('test/cart.spec') });
    const { specs } = repo.json(1, 'spec', 'check', 'test/cart.spec', '--require-tests');
    expect(codes(specs[0].problems)).toEqual(['test-not-found']);
  });
});

test('spec trace prints the table', () => {
  const repo = Sandbox.repository({ ...TESTS, 'a.md': specOf('test_pay, test_gone', null) });
  expect(repo.ok('spec', 'trace', 'a.md').stdout.split('\n').slice(0, 4)).toEqual([
    'a.md',
    '? AC-1  not run    test_pay  in tests/test_cart.py',
    '? AC-1  not found  test_gone',
    '? AC-2  not run    (no test)',
  ]);
});
