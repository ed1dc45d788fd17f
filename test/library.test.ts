import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SPEC_FILE, started } from './support/flows.js';
import { CLI, PROJECT, Sandbox } from './support/sandbox.js';

const library = await import('git-witness');

const BLOCKS = [...readFileSync(join(PROJECT, 'docs/library.md'), 'utf8').matchAll(/^```(\w+)\n(.*?)^```/gms)].map(
  ([, language, code]) => ({ language, code }),
);
const codeIn = (wanted) => BLOCKS.flatMap(({ language, code }) => (language === wanted ? code : []));

test("the library's examples print what the page says, when they are run as it says", () => {
  const folder = new Sandbox().write({ 'node_modules/.bin/witness': `#!/bin/sh\nexec node "${CLI}" "$@"\n` });
  chmodSync(folder.path('node_modules/.bin/witness'), 0o755);
  symlinkSync(PROJECT, folder.path('node_modules/git-witness'));

  // One process runs them all, so that the library is loaded once. The page's first program stands before its set-up.
  const [first, setUp, ...rest] = BLOCKS.filter(({ language }) => language !== 'text');
  const steps = [setUp, first, ...rest].map(({ language, code }, at) => {
    if (language === 'sh') return `execFileSync('sh', ['-ec', ${JSON.stringify(code.replaceAll(' && ', '; '))}]);`;
    folder.write({ [`${at}.mjs`]: code });
    return `await import('./${at}.mjs'); process.stdout.write('\\f');`;
  });
  folder.write({
    'all.mjs': [
      "import { execFileSync } from 'node:child_process';",
      steps[0],
      "process.chdir('shop');",
      ...steps.slice(1),
    ],
  });
  const { status, stdout, stderr } = folder.run(process.execPath, ['all.mjs']);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout.split('\f').slice(0, -1)).toEqual(codeIn('text'));
});

test.each(['git-witness', 'git-witness/ledger'])('every export of %s is used in an example', async (entry) => {
  const programs = codeIn('js').filter((code) => code.includes(`from '${entry}';`));
  const code = programs.join('').replace(/\/\/ .*/g, '');
  const isUsed = (name) => new RegExp(`(?<![\\w.])${name}\\(|instanceof ${name}\\b`).test(code);
  expect(Object.keys(await import(entry)).filter((name) => !isUsed(name))).toEqual([]);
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
