import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fixed, lacks, outcomes } from '../support/proofs.js';

const BROKEN = ['def total(items):', '    return items[0] + sum(items[1:])', 'def size(items):', '    return 0'];
const FIXED = [
  'def total(items, tax=0):',
  '    return sum(items)',
  'def size(items):',
  '    return len(items)',
  'MOST = 9',
];

describe.skipIf(lacks('pytest', '--version'))('pytest', () => {
  test.each([
    ['prove nothing', 'assert cart.size([1]) == 1', 'assert True', 1, 'passed passed'],
    ['spoil nothing', 'assert False', 'assert cart.size([1]) == 1', 0, 'failed passed'],
  ])('the other files that addopts names %s', (_, other, own, status, outcome) => {
    const file = (name, body) => ({ [`tests/test_${name}.py`]: ['import cart', `def test_${name}():`, `    ${body}`] });
    const start = { 'cart.py': BROKEN, 'pytest.ini': ['[pytest]', 'addopts = tests'], ...file('old', other) };
    const proof = fixed(start, { 'cart.py': FIXED, ...file('new', own) }).json(status, 'prove', 'HEAD');
    expect(outcomes(proof)).toEqual({ test_new: outcome });
  });

  test('names what has stopped a file from loading, whatever was raised', () => {
    const tests = ['import cart', 'raise UserWarning("too old")', 'def test_size():', '    assert cart.size([1]) == 1'];
    const proof = fixed({ 'cart.py': BROKEN }, { 'cart.py': FIXED, 'test_cart.py': tests }).json(2, 'prove', 'HEAD');
    expect(proof.why).toContain('UserWarning: too old');
  });

  test('tells a failure of the code from one to reach it', () => {
    const old = [
      'import pytest, unittest',
      'from shop import cart',
      'def test_old():',
      '    assert cart.total([1]) == 1',
    ];
    const added = `
@pytest.mark.parametrize("count", [0, 2])
def test_asserts(count):
    assert cart.size([1] * count) == count  # no ImportError: here
def test_raises():
    cart.total([])
def test_imports():
    from shop import tax
def test_attribute():
    assert cart.MOST == 9
def test_has():
    assert hasattr(cart, "MOST")
def test_keyword():
    cart.total([1], tax=1)
def test_patch(monkeypatch):
    monkeypatch.setattr(cart, "MOST", 1)
@pytest.fixture
def empty():
    return cart.total([])
def test_fixture(empty):
    pass
class TestCart(unittest.TestCase):
    def setUp(self):
        cart.total([])
    def test_hook(self):
        pass
`;
    const repo = fixed(
      { 'pyproject.toml': '', 'src/shop/__init__.py': '', 'src/shop/cart.py': BROKEN, 'tests/test_cart.py': old },
      { 'src/shop/cart.py': FIXED, 'src/shop/tax.py': '', 'tests/test_cart.py': [...old, added] },
    );
    const unreached = ['imports', 'attribute', 'has', 'keyword', 'patch', 'fixture'].map((name) => `test_${name}`);
    expect(outcomes(repo.json(0, 'prove', 'HEAD'))).toEqual({
      'test_asserts[0]': 'passed passed',
      'test_asserts[2]': 'failed passed',
      test_raises: 'failed passed',
      ...Object.fromEntries([...unreached, 'TestCart > test_hook'].map((name) => [name, 'not-run passed'])),
    });
  });

  test('a file that is not collected proves nothing', () => {
    const test = ['from cart import MOST', 'def test_most():', '    assert MOST == 9'];
    const proof = fixed({ 'cart.py': BROKEN }, { 'cart.py': FIXED, 'test_cart.py': test }).json(2, 'prove', 'HEAD');
    expect(proof.why).toContain("cannot import name 'MOST'");
  });

  const finder = (folder) =>
    `import sys, importlib.util as u; sys.meta_path.insert(0, type("F", (), {"find_spec": staticmethod(lambda name, *_, u=u: u.spec_from_file_location(name, "${folder}/cart.py") if name == "cart" else None)}))`;

  test.each([
    ['path', (folder) => folder],
    ['finder', finder],
  ])("an editable install by a %s in the project's venv leads into the copy", (_, pth) => {
    const test = [
      'import cart, subprocess, sys',
      'def test_size():',
      '    assert cart.size([1]) == 1',
      'def test_child():',
      '    subprocess.run([sys.executable, "-c", "import cart; assert cart.size([1])"], check=True)',
    ];
    const repo = fixed({ 'lib/cart.py': BROKEN }, { 'lib/cart.py': FIXED, 'tests/test_cart.py': test });
    repo.run('python3', ['-m', 'venv', '--without-pip', '--system-site-packages', '.venv']);
    const packages = repo
      .run('.venv/bin/python', ['-Bc', 'import site; print(site.getsitepackages()[0])'])
      .stdout.trim();
    writeFileSync(join(packages, 'cart.pth'), `${pth(repo.path('lib'))}\n`);
    const before = repo.snapshot();
    expect(outcomes(repo.json(0, 'prove', 'HEAD'))).toEqual({
      test_size: 'failed passed',
      test_child: 'failed passed',
    });
    expect(repo.snapshot()).toEqual(before);
  });
});
