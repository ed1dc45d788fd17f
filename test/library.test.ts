import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SPEC_FILE, started } from './support/flows.js';
import { blocks } from './support/guides.js';
import { PROJECT, Sandbox } from './support/sandbox.js';

const library = await import('git-witness');

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');

test("the manual's programs print what it says", () => {
  const [{ code: setUp }] = blocks(read('docs/scan.md'), 'sh');
  const folder = new Sandbox().write({ 'node_modules/.keep': '' });
  symlinkSync(PROJECT, folder.path('node_modules/git-witness'));
  const programs = blocks(read('docs/library.md'), 'js').map(({ code }, at) => [`${at}.mjs`, code]);
  folder.write(Object.fromEntries(programs)).run('sh', ['-ec', setUp]);
  const printed = programs.map(
    ([name]) => folder.run('sh', ['-c', `cd shop && "$0" ../${name}`, process.execPath]).output,
  );
  expect(printed).toEqual(blocks(read('docs/library.md'), 'text').map(({ code }) => code));
});

test.each(['git-witness', 'git-witness/ledger'])('every export of %s is in the manual and the tour', async (entry) => {
  const [page, tour] = [read('docs/library.md'), read('examples/library.mjs').replace(/\/\/ .*/g, '')];
  const isUsed = (name) => new RegExp(`(?<![\\w.])${name}\\(|instanceof ${name}\\b`).test(tour);
  const isNamed = (name) => new RegExp(`\`${name}\`|${name}\\(`).test(page);
  expect(Object.keys(await import(entry)).filter((name) => !isUsed(name) || !isNamed(name))).toEqual([]);
});

test.each([
  ['approveSpecs', { files: [SPEC_FILE] }],
  ['ratifySpec', { spec: SPEC_FILE, marker: 'rounded' }],
  ['acceptTask', { file: 'tasks.md', id: '1', reason: 'Done' }],
  ['answerFlow', { text: 'Yes' }],
  ['enterPhase', { name: 'phase3_spec' }],
  ['recordReview', { file: SPEC_FILE }],
  ['resolveFinding', { n: 1, resolution: 'accept' }],
])('a role is refused %s, as it is refused the command', async (name, options) => {
  const role = started().withEnv({ WITNESS_ROLE: 'dev' });
  await expect(library[name]({ ...role.options, ...options })).rejects.toMatchObject({
    code: 'refused',
    message: expect.stringContaining('the role dev cannot'),
  });
});

test('a program cannot put on record that a person at a terminal has changed the phase', async () => {
  const status = await library.enterPhase({ ...started().options, name: 'phase3_spec', manual: true });
  expect(status.phase_transitions.at(-1)).toMatchObject({ to: 'phase3_spec', trigger: 'command' });
});

test('a step of a workflow that lacks its argument is a usage error', async () => {
  const { options } = started();
  for (const name of ['enterPhase', 'recordReview', 'resolveFinding', 'answerFlow', 'resumeFlow', 'abandonFlow'])
    await expect(library[name](options), name).rejects.toMatchObject({ name: 'WitnessError', code: 'usage' });
});

test.each(['cwd', 'root', 'fixes', 'manifest', 'history'])(
  'a list in place of the path %s is a usage error',
  async (key) => {
    await expect(library.contains({ [key]: ['4f2a91c'], in: ['v1'] })).rejects.toMatchObject({
      code: 'usage',
      message: `the option ${key} must be a path`,
    });
  },
);
