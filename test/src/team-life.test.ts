import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addFix, historyAudit, historyList, listFixes, regen, resolve, verify } from '../../src/index.js';
import { ids, Sandbox } from '../support/sandbox.js';

const BRANCHES = ['main', 'a', 'b'];
const GIT = {
  merge: (other) => ['merge', '--no-edit', other],
  squash: (other) => ['merge', '--squash', other],
  rebase: (other) => ['rebase', other],
  'cherry-pick': (other) => ['cherry-pick', '-m', '1', other],
  revert: () => ['revert', '--no-edit', '-m', '1', 'HEAD'],
};
const step = fc.record({
  kind: fc.constantFrom('regen', 'add', 'add', 'branch', ...Object.keys(GIT)),
  on: fc.constantFrom(...BRANCHES),
  other: fc.constantFrom(...BRANCHES),
});

async function stateOf(repo) {
  const { entries } = await historyList(repo.options);
  return { entries: entries.map(({ entry }) => entry), fixes: ids(await listFixes(repo.options)) };
}

/** Does what a person would: runs Git, and `witness resolve` wherever it stops and once more at the end. */
async function operate(repo, kind, other) {
  const before = repo.head();
  let { status } = repo.tryGit(...GIT[kind](other));
  const settle = async (base) => {
    const result = await resolve({ ...repo.options, base });
    expect(result, JSON.stringify(result)).toMatchObject({ ok: true });
    repo.commit(`Settle the ${kind}`);
  };
  while (kind === 'rebase' && status !== 0) {
    await settle();
    status = repo.tryGit('rebase', '--continue').status;
  }
  await settle({ revert: before, 'cherry-pick': other }[kind]);
}

test.each([
  ['with the union driver and a key', (repo) => repo.trust()],
  ['with neither', (repo) => repo.write({ '.gitattributes': null })],
])('whatever a team does with Git, %s, no entry and no fix is lost', async (_, prepare) => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), async (steps) => {
    const repo = Sandbox.signed({ 'all.js': steps.map((_, index) => `guard(${index});`) });
    prepare(repo);
    repo.sign();
    const start = repo.commit('Begin');
    for (const name of BRANCHES.slice(1)) repo.git('branch', name);
    const states = {};
    for (const name of BRANCHES) states[name] = await stateOf(repo);

    for (const [index, { kind, on, other }] of steps.entries()) {
      const kept = [states[on], ...(['merge', 'squash', 'rebase'].includes(kind) ? [states[other]] : [])];
      repo.checkout(on);
      if (kind === 'branch') {
        repo.git('reset', '-q', '--hard', other);
        kept[0] = states[other];
      } else if (kind in GIT) {
        if (repo.git('rev-parse', kind === 'revert' ? 'HEAD' : other) !== start) await operate(repo, kind, other);
      } else {
        if (kind === 'add')
          await addFix({ ...repo.options, id: `F-${index}`, file: 'all.js', marker: `guard(${index})` });
        await regen(repo.options);
        repo.commit(`Step ${index}`);
      }
      states[on] = await stateOf(repo);
      expect(states[on].entries).toEqual(expect.arrayContaining(kept.flatMap(({ entries }) => entries)));
      expect(states[on].fixes).toEqual(expect.arrayContaining(kept.flatMap(({ fixes }) => fixes)));
      expect((await historyAudit(repo.options)).problems).toEqual([]);
      expect(await verify(repo.options)).toMatchObject({ ok: true, dropped: [], changed: [] });
    }
  });
  await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 5), endOnFailure: true });
});
