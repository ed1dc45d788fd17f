import { expect, test } from 'vitest';
import { BROKEN, CONFIG, FIXED, ids, MARKER, Sandbox } from '../support/sandbox.js';
import { script } from '../support/scripts.js';

const FILES = {
  'src/cart.js': BROKEN,
  'far/away.js': ['guard("far");'],
  'tasks.md': ['- [ ] 1. Work'],
  [CONFIG]: { commands: [{ name: 'test', argv: script('') }], runner: { requireProof: false } },
};

function origin(...flags) {
  return Sandbox.shared(['origin', FILES, flags], () => {
    const repo = Sandbox.repository(FILES, ...flags);
    repo.commit('Older');
    repo.git('config', 'uploadpack.allowFilter', 'true');
    repo.ok('add', 'FAR-1', '--file', 'far/away.js', '--marker', 'guard("far")');
    repo.sign();
    return repo;
  });
}

const UNUSUAL = [
  ...[
    'diff.noprefix=true',
    'diff.mnemonicPrefix=true',
    'diff.renames=copies',
    'diff.external=false',
    'color.ui=always',
  ],
  ...[
    'log.showSignature=true',
    'core.quotePath=true',
    'core.abbrev=5',
    'status.showUntrackedFiles=no',
    'index.version=4',
  ],
];

const KINDS = {
  'a linked worktree': () => {
    const linked = new Sandbox();
    origin().git('worktree', 'add', '-q', '-b', 'linked', linked.root);
    return linked;
  },
  'a submodule': () => {
    const outer = Sandbox.repository({ a: 'a' });
    outer.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', origin().root, 'inner');
    return outer.in('inner');
  },
  'a shallow clone': () => origin().clone('--depth=1'),
  'a partial clone': () => origin().clone('--filter=blob:none'),
  'a sparse clone': () => {
    const clone = origin().clone('--sparse');
    clone.git('sparse-checkout', 'set', '--sparse-index', 'src', '.witness');
    return clone;
  },
  'a SHA-256 repository': () => origin('--object-format=sha256'),
  'a checkout with core.autocrlf': () => origin().clone('-c', 'core.autocrlf=true'),
  'a clone with unusual settings': () => origin().clone(...UNUSUAL.flatMap((setting) => ['-c', setting])),
  'a folder with spaces and other letters': () => {
    const parent = new Sandbox();
    parent.git('clone', '-q', origin().root, 'my köln 日本 [1]');
    return parent.in('my köln 日本 [1]');
  },
};

test.each(Object.keys(KINDS))('the main commands work in %s', (kind) => {
  const repo = KINDS[kind]();
  const asCheckedOut = (text) => (repo.read('src/cart.js').includes('\r') ? text.replaceAll('\n', '\r\n') : text);
  const inner = repo.in('src');
  expect(inner.json(0, 'verify', '--strict').summary.pass).toBe(1);
  repo.commit('Fix: reject empty orders', { 'src/cart.js': asCheckedOut(FIXED) });
  inner.ok('add', 'CART-1', '--file', 'cart.js', '--marker', MARKER);
  repo.sign();
  const base = repo.head();

  inner.ok('baseline');
  inner.ok('hook', 'install', 'git');
  repo.write({ 'src/cart.js': asCheckedOut(BROKEN) });
  expect(inner.json(0, 'diff').changes).toMatchObject([
    { path: 'src/cart.js', attribution: 'run', added: 0, deleted: 1 },
  ]);
  expect(inner.json(0, 'scope')).toMatchObject({ files: 1, net: -1 });
  expect(repo.run('git', ['apply', '--check', '-R'], { input: inner.ok('diff', '--patch').stdout }).stderr).toBe('');
  expect(repo.tryGit('commit', '-am', 'Lose it').output).toContain('CART-1');
  repo.git('commit', '--no-verify', '-am', 'Lose it');

  expect(ids(inner.json(1, 'ci', '--base', base).newlyRegressed)).toEqual(['CART-1']);
  expect(inner.json(1, 'history', 'regressions')).toMatchObject([{ id: 'CART-1', culprit: { commit: repo.head() } }]);
  expect(inner.json(1, 'scan').lost).toMatchObject([{ undoneBy: { commit: repo.head() } }]);
  inner.ok(
    'task',
    'run',
    '../tasks.md',
    '1',
    '--',
    ...script(`write('src/cart.js', ${JSON.stringify(asCheckedOut(FIXED))})`),
  );
  inner.ok('regen');
  expect(inner.json(0, 'history', 'audit').entries).toBe(3);
});

test('a range where one commit is wanted is refused in our words', () => {
  const repo = Sandbox.signed({ 'tasks.md': '- [ ] 1. Do it\n' });
  for (const words of [
    'verify --at',
    'regen --at',
    'ci --base',
    'scope --base',
    'resolve --base',
    'task audit tasks.md --base',
    'add --from',
    'scan --since',
    'contains CART-1 --in',
    'history similar',
  ]) {
    expect(repo.json(2, ...words.split(' '), 'main~1..main').error, words).toEqual({
      code: 'usage',
      message: '"main~1..main" is a range. Name one commit, such as main',
    });
  }
  for (const range of ['main~1...main', 'main~1..', '..main'])
    expect(repo.json(2, 'verify', '--at', range).error.message).toContain('is a range');
  for (const other of ['nope..main', 'main^!', 'main^@', 'main^-'])
    expect(repo.json(2, 'verify', '--at', other).error.message).toContain('is not a commit');
  repo.ok('verify', '--at', 'main');
});
