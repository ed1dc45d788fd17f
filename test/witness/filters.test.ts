import { describe, expect, test } from 'vitest';
import { BROKEN, FIXED, ids, MARKER, Sandbox, temporaryFolder } from '../support/sandbox.js';

/** Like both programs, it stores a stand-in that starts with `header`, and gives the content back on checkout. */
function filtered(header) {
  const tools = new Sandbox(temporaryFolder()).write({
    'filter.cjs': `
      const header = ${JSON.stringify(header)};
      const input = require('node:fs').readFileSync(0, 'latin1');
      const smudged = () => Buffer.from(input.slice(header.length), 'hex');
      process.stdout.write(process.argv[2] === 'clean' ? header + Buffer.from(input).toString('hex') : smudged());`,
  });
  const repo = Sandbox.repository();
  for (const step of ['clean', 'smudge'])
    repo.git('config', `filter.store.${step}`, `"${process.execPath}" "${tools.path('filter.cjs')}" ${step}`);
  repo.commit('Fix', { '.gitattributes': ['cart.js filter=store'], 'cart.js': FIXED });
  repo.ok('add', 'CART-1', '--file', 'cart.js', '--marker', MARKER);
  repo.sign();
  return repo;
}

describe.each([
  ['version https://git-lfs.github.com/spec/v1\n', 'git lfs pull'],
  ['\0GITCRYPT\0', 'git-crypt unlock'],
])('a file that Git stores as %j', (header, remedy) => {
  test('fails the gate when its fix goes, and blames no commit on a guess', () => {
    const repo = filtered(header).branch('work');
    repo.commit('More', { 'cart.js': `${FIXED}more();\n` });
    repo.ok('ci', '--base', 'main');
    repo.commit('Lose it', { 'cart.js': BROKEN });
    expect(repo.json(1, 'ci', '--base', 'main').newlyRegressed).toMatchObject([
      { id: 'CART-1', culprit: null, culpritNote: expect.stringContaining('cannot be searched') },
    ]);
  });

  test('does not blame a branch for a loss that the base has recorded', () => {
    const repo = filtered(header);
    repo.commit('Lose it', { 'cart.js': BROKEN });
    repo.sign();
    repo.branch('work').commit('Other work', { 'other.js': ['other();'] });
    expect(ids(repo.json(0, 'ci', '--base', 'main').stillRegressed)).toEqual(['CART-1']);
  });

  test('is not checked, and not regressed, where only the stand-in is at hand', () => {
    const repo = filtered(header);
    expect(repo.json(2, 'verify', '--at', 'HEAD').error.message).toContain(remedy);
    expect(repo.clone().json(2, 'verify').error.message).toContain(remedy);
  });

  test('is judged by the commit hook as the working tree has it', () => {
    const repo = filtered(header);
    repo.write({ 'cart.js': `${FIXED}more();\n` }).git('add', '-A');
    repo.ok('hook', 'pre-commit');
    repo.write({ 'cart.js': BROKEN }).git('add', '-A');
    expect(ids(repo.json(1, 'hook', 'pre-commit').newlyRegressed)).toEqual(['CART-1']);
  });
});
