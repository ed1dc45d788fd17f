import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scan } from '../../src/index.js';
import { Sandbox } from '../support/sandbox.js';

const NAMES = ['refund', 'invoice', 'parcel', 'coupon', 'ledger', 'basket'];
const SUBJECTS = { fix: 'Fix crash when formatting refunds', other: 'Tidy' };

/** Each function's body in the states that a commit can give it. */
const BODIES = {
  unfixed: () => '',
  guarded: (name) => `  if (${name}Total > account.limit) throw new RangeError('${name} is over the limit');\n`,
  disabled: (name) => `  if (false) {\n  ${BODIES.guarded(name)}  }\n`,
  falsified: (name) => BODIES.guarded(name).replace('limit)', 'limit && false)'),
  commented: (name) => `  /*\n${BODIES.guarded(name)}  */\n`,
  replaced: (name) => `  enforcePolicy(account.owner, rules.${name});\n`,
};
const code = (name, { body, isCapped }) =>
  `export function ${name}(order, account) {\n  const ${name}Total = priceOf(order.${name}s, account.currency);\n${BODIES[body](name)}` +
  `  journal.record(account.id, ${name}Total);\n  const ${name}Rest = ${isCapped ? `Math.max(0, account.credit - ${name}Total)` : `account.credit - ${name}Total`};\n` +
  `  return receiptFor(order, ${name}Rest);\n}\n`;

/** A project of six functions in two files, and the commits that change it. */
function shop() {
  const state = Object.fromEntries(NAMES.map((name, at) => [name, { body: 'unfixed', isCapped: false, file: at % 2 }]));
  const paths = ['src/a.js', 'src/b.js'];
  const files = () =>
    Object.fromEntries(
      paths.map((path, file) => [
        path,
        NAMES.flatMap((name) => (state[name].file === file ? code(name, state[name]) : [])).join('\n'),
      ]),
    );
  const repo = Sandbox.repository(files());
  const commit = (subject, edits, renamed) => {
    for (const [name, edit] of edits) Object.assign(state[name], edit);
    if (renamed !== undefined) {
      repo.write({ [paths[renamed]]: null });
      paths[renamed] = `next/${paths[renamed]}`;
    }
    return repo.commit(subject, files());
  };
  return { repo, commit };
}

const pairsOf = ({ lost }) =>
  lost.map(({ fix, undoneBy, files, extent }) => `${fix.commit} by ${undoneBy.commit}: ${extent} in ${files}`);

test.each([
  ['is deleted', 'unfixed'],
  ['is wrapped in `if (false)`', 'disabled'],
  ['gets `&& false`', 'falsified'],
  ['is put into a comment', 'commented'],
])('a guard that %s fails both scans, whatever its subject speaks of', async (_, body) => {
  const { repo, commit } = shop();
  const fix = commit(SUBJECTS.fix, [['refund', { body: 'guarded' }]]);
  const undo = commit(SUBJECTS.other, [['refund', { body }]]);
  for (const base of [undefined, 'HEAD~']) {
    const result = await scan({ ...repo.options, base });
    expect([result.ok, pairsOf(result)]).toEqual([false, [`${fix} by ${undo}: 1 in src/a.js`]]);
  }
});

test('a fix is lost where its file gives way to a copy that goes back', async () => {
  const [fixed, unfixed] = [true, false].map((isCapped) => code('refund', { body: 'unfixed', isCapped }));
  const rest = code('invoice', { body: 'unfixed' });
  const repo = Sandbox.repository({ 'a.js': unfixed + rest });
  const fix = repo.commit('Fix the rest of a refund', { 'a.js': fixed + rest });
  repo.commit('Start to split the file', { 'b.js': fixed });
  const undo = repo.commit('Finish the split', { 'a.js': rest, 'b.js': unfixed });
  for (const base of [undefined, 'HEAD~'])
    expect(pairsOf(await scan({ ...repo.options, base }))).toEqual([`${fix} by ${undo}: 1 in b.js`]);
});

test('deleted code is back, though it has only one line as it was', async () => {
  const stamp = (call) =>
    `  const clock = openClock(zone.name);\n  ${call}(clock.now(), entry.day, entry.hour);\n  clock.release(${call});\n`;
  const archive = (middle) =>
    `export function add(entry, zone) {\n  validateName(entry.name, zone.limits);\n${middle}  return write(entry.name, entry.bytes);\n}\n`;
  const repo = Sandbox.repository({ 'zip.js': archive(stamp('stampEntry')) });
  const fix = repo.commit('Fix archives that differ by the time of day', { 'zip.js': archive('') });
  const undo = repo.commit('Update', { 'zip.js': archive(stamp('stampEntryUtc')) });
  expect(pairsOf(await scan({ ...repo.options, base: 'HEAD~' }))).toEqual([`${fix} by ${undo}: 1 in zip.js`]);
});

const REFUND = code('refund', { body: 'unfixed' });
const GUARD = BODIES.guarded('refund');
const [GUARDED, CAPPED] = [{ body: 'guarded' }, { body: 'unfixed', isCapped: true }].map((one) => code('refund', one));
const before = (line) => REFUND.replace('  journal', `${line}  journal`);
const stale = (test, more) => before(`  if (${test}) {\n${more}    items = [options.fallback];\n  }\n`);

test.each([
  ['moves below the return', REFUND, GUARDED, { 'a.js': REFUND.replace(/}\n$/, `${GUARD}}\n`) }],
  ['is put into a template', REFUND, GUARDED, { 'a.js': before(`  const note = \`\n${GUARD}  \`;\n`) }],
  [
    'goes back as its function moves and is reworded',
    REFUND,
    CAPPED,
    {
      'a.js': 'start();\n',
      'b.js': NAMES.map((name) => `load${name}();\n`).join('') + REFUND.replaceAll('account', 'payer'),
    },
  ],
  [
    'has deleted a line that returns with a comment',
    before('  release(order);\n'),
    REFUND,
    { 'a.js': before('  release(order); /* done */\n') },
  ],
  [
    'has deleted a line that returns wrapped',
    before('  release(pool, order);\n'),
    REFUND,
    { 'a.js': before('  release(pool,\n    order);\n') },
  ],
  [
    'has replaced a short line that returns',
    stale('!k', ''),
    stale('items.length === 0', '    if (!options.fallback) return undefined;\n'),
    { 'a.js': stale('!k', '') },
  ],
])('both scans fail a fix that %s', async (_, unfixed, fixed, undone) => {
  const repo = Sandbox.repository({ 'a.js': unfixed });
  const commit = repo.commit('Fix refunds', { 'a.js': fixed });
  repo.commit('Tidy', undone);
  for (const base of [undefined, 'HEAD~'])
    expect((await scan({ ...repo.options, base })).lost).toMatchObject([{ fix: { commit } }]);
});

test('the scan of a history finds in each step what the scan of that step finds', async () => {
  const edit = fc.tuple(
    fc.constantFrom(...NAMES.slice(0, 4)),
    fc.record(
      {
        body: fc.constantFrom('guarded', 'unfixed', ...Object.keys(BODIES)),
        isCapped: fc.boolean(),
        file: fc.nat(1),
      },
      { requiredKeys: [] },
    ),
  );
  const step = fc.tuple(
    fc.constantFrom(...Object.values(SUBJECTS)),
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    fc.option(fc.nat(1), { nil: undefined, freq: 2 }),
  );
  let undos = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 8 }), async (steps) => {
      const { repo, commit } = shop();
      const fixing = NAMES.slice(0, 2).map((name) => [name, { body: 'guarded', isCapped: true }]);
      for (const one of [[SUBJECTS.fix, fixing], ...steps]) {
        const head = commit(...one);
        const [whole, last] = await Promise.all([undefined, 'HEAD~'].map((base) => scan({ ...repo.options, base })));
        const lost = whole.lost.filter(({ undoneBy }) => undoneBy.commit === head);
        expect(pairsOf({ lost }).sort()).toEqual(pairsOf(last).sort());
        undos += lost.length;
      }
    }),
    { numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true },
  );
  expect(undos).toBeGreaterThan(10);
});
