import { strictEqual } from 'node:assert';
import { appendFileSync, mkdtempSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git, job, nodeStart, witness } from './measure.mjs';
import { commitAll, emptyRepository, filler, range, write } from './projects.mjs';

const pathOf = (file) => `src/part${file % 20}/group${file % 500}/${file}.js`;

/** Files of 9 KB, committed. */
function largeProject(scratch, files, more = {}) {
  const root = emptyRepository(scratch);
  const text = filler(0, 9000).join('');
  for (const file of range(files)) write(root, pathOf(file), `// ${file}\n${text}`);
  for (const [path, content] of Object.entries({ '.gitignore': 'node_modules/\n*.log\ndist/\n', ...more }))
    write(root, path, content);
  commitAll(root, 'Start');
  return root;
}

function changeFifty(root) {
  for (const file of range(50)) appendFileSync(join(root, pathOf(file * 97)), 'changed();\n');
}

const hashingAll = (root) => job(root, ['sh', '-c', 'git ls-files -z | xargs -0 sha256sum']);

/** Of a clone, without the links and submodules at which sha256sum would stop. */
function realBaseline(scratch, tree) {
  const root = join(scratch, 'real');
  git(scratch, 'clone', '-q', resolve(tree), root);
  const others = git(root, 'ls-files', '-z', '--stage').matchAll(/(?<=^|\0)1[26]0000 [^\t]*\t([^\0]*)/g);
  for (const [, path] of others) git(root, '--literal-pathspecs', 'rm', '-q', '--', path);
  const ours = witness(root, ['baseline']);
  return { name: `baseline, ${ours.json().files} real files`, ours, against: hashingAll(root) };
}

export function* changes(scratch, scale, { tree }) {
  const files = 10_000 * scale;
  const root = largeProject(scratch, files);
  const limits = { unit: 'sha256sum of them', against: hashingAll(root), most: 1.2, mostMegabytes: 200 };
  yield { name: `baseline, ${files} files`, ours: witness(root, ['baseline']), ...limits, most: 1 };
  if (tree) yield { ...limits, ...realBaseline(scratch, tree), most: 1 };
  changeFifty(root);
  const diff = witness(root, ['diff']);
  strictEqual(diff.json().changes.length, 50);
  yield { name: `diff, 50 of ${files} files changed`, ours: diff, ...limits };

  const small = emptyRepository(scratch);
  const lines = range(20_000 * scale).map((line) => `line ${line}\n`);
  write(small, 'long.txt', lines.join(''));
  commitAll(small, 'Start');
  witness(small, ['baseline']).work();
  write(small, 'long.txt', lines.reverse().join(''));
  yield {
    name: `diff, ${lines.length} lines reversed`,
    ours: witness(small, ['diff']),
    unit: 'node -e 0',
    against: nodeStart,
    most: 20,
  };

  if (scale > 1) return;
  write(small, 'huge.bin', '');
  truncateSync(join(small, 'huge.bin'), 2 * 1024 ** 3);
  const hashing = job(small, ['sha256sum', 'huge.bin']);
  yield {
    name: 'diff, a new file of 2 GB',
    ours: witness(small, ['diff']),
    unit: 'sha256sum of it',
    against: hashing,
    mostMegabytes: 200,
  };
}

export function* hook(scratch, scale) {
  const root = largeProject(scratch, 10_000 * scale, {
    'witness.config.json': JSON.stringify({
      scope: { maxFiles: 60 },
      commands: [{ name: 'test', argv: [process.execPath, 'total.test.js'] }],
    }),
    'specs/a.md': '## Acceptance Criteria\n- AC-1: Given a cart, when it is summed, then there is a total\n',
  });
  const work = (command) => witness(root, command.split(' ')).work();
  work('flow start a --spec specs/a.md');
  write(root, 'total.test.js', "require('node:test')('sums', () => require('./total.js'));\n");
  for (const command of ['spec approve specs/a.md', 'flow red', 'flow phase phase6_implement']) work(command);
  changeFifty(root);
  const edit = (lines, status) => {
    const tool_input = {
      file_path: join(root, pathOf(1)),
      old_string: '// 1\n',
      new_string: 'more();\n'.repeat(lines),
    };
    return witness(root, ['hook', 'claude'], {
      status,
      input: JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input }),
    });
  };
  edit(300, 2).work();
  yield {
    name: `edit hook, 50 of ${10_000 * scale} files changed`,
    ours: edit(1, 0),
    unit: 'node -e 0',
    against: nodeStart,
    most: 4,
  };
}

export function* prove(scratch, scale) {
  const root = largeProject(scratch, 10_000 * scale, { 'one.js': 'exports.one = 0;\n' });
  write(root, 'one.js', 'exports.one = 1;\n');
  write(root, 'one.test.js', "require('node:test')('is one', () => require('assert').equal(require('./one').one, 1));");
  commitAll(root, 'Fix');
  const temporary = mkdtempSync(join(scratch, 'tmp-'));
  const empty = () => {
    for (const name of readdirSync(temporary)) rmSync(join(temporary, name), { recursive: true });
  };
  for (const [call, before] of [['first call', empty], ['later calls']])
    yield {
      name: `prove, ${call}, ${10_000 * scale} files, less its ten test runs`,
      ours: witness(root, ['prove', 'HEAD'], { before, variables: { TMPDIR: temporary } }),
      less: job(root, ['sh', '-ec', 'for run in 1 2 3 4 5 6 7 8 9 10; do node --test one.test.js; done']),
      unit: 'node -e 0',
      against: nodeStart,
      most: 15,
    };
}
