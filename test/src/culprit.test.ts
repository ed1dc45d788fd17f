import fc from 'fast-check';
import { expect, test } from 'vitest';
import { historyRegressions } from '../../src/index.js';
import { LIST, Sandbox } from '../support/sandbox.js';

const FIXES = [0, 1, 2, 3, 4, 5];
const commit = fc.record({
  back: fc.nat(2),
  merges: fc.option(fc.nat(5), { freq: 2 }),
  flips: fc.subarray(FIXES, { maxLength: 2 }),
});

/** Commits with numbered parents. A merge has what a three-way merge gives, and then its own flips. */
function graphOf(plan) {
  const commits = [];
  for (const [number, { back, merges, flips }] of plan.entries()) {
    const picks = [back, ...(merges === null ? [] : [merges])].map((steps) => Math.max(0, number - 1 - steps));
    const parents = number === 0 ? [] : [...new Set(picks)].map((index) => commits[index]);
    const ancestors = new Set([number, ...parents.flatMap((parent) => [...parent.ancestors])]);
    const [ours, theirs = ours] = parents;
    const common = commits.filter((one) => ours.ancestors.has(one.number) && theirs.ancestors.has(one.number));
    const base = common.at(-1);
    const has = FIXES.map((fix) => {
      const merged = ours ? (ours.has[fix] === base.has[fix] ? theirs : ours).has[fix] : true;
      return merged !== flips.includes(fix);
    });
    commits.push({ number, parents, ancestors, base, has });
  }
  return commits;
}

function build(commits) {
  const repo = Sandbox.repository();
  const data = (text) => `data ${text.length}\n${text}\n`;
  const script = commits.map(({ number, parents, has }) => [
    `commit refs/heads/main\nmark :${number + 1}\ncommitter T <t@example.com> ${number + 1} +0000\n${data(`${number}`)}`,
    ...parents.map((parent, index) => `${index === 0 ? 'from' : 'merge'} :${parent.number + 1}\n`),
    ...[0, 1].map((file) => {
      const lines = FIXES.filter((fix) => fix % 2 === file && has[fix]).map((fix) => `guard(${fix});\n`);
      return `M 644 inline ${file}.js\n${data(lines.join(''))}`;
    }),
  ]);
  expect(repo.run('git', ['fast-import', '--quiet'], { input: script.flat().join('') }).stderr).toBe('');
  repo.git('reset', '-q', '--hard');
  return repo.write({ [LIST]: { fixes: FIXES.map((id) => ({ id, file: `${id % 2}.js`, marker: `guard(${id})` })) } });
}

/** Looks at every commit: those that took the fix away, and from which the loss runs unbroken to the tip. */
function bruteForce(commits, fix) {
  const unbroken = new Set([commits.at(-1)]);
  const culprits = [];
  for (const one of commits.toReversed().filter(({ has }) => !has[fix])) {
    if (!unbroken.has(one)) continue;
    const lacking = one.parents.filter(({ has }) => !has[fix]);
    const carriedOver = lacking.length > 0 && (lacking.length === one.parents.length || one.base.has[fix]);
    if (carriedOver) for (const parent of lacking) unbroken.add(parent);
    else if (one.parents.length > 0) culprits.push(one);
  }
  return culprits.filter((one) => !culprits.some((later) => later !== one && later.ancestors.has(one.number)));
}

test('on random merge histories the culprit is the one that a brute-force search finds', async () => {
  const seen = { merge: 0, landedLater: 0, never: 0 };
  const property = fc.asyncProperty(fc.array(commit, { minLength: 4, maxLength: 24, size: 'max' }), async (plan) => {
    const commits = graphOf(plan);
    const repo = build(commits);
    const numberOf = (oid) => Number(repo.git('log', '-1', '--format=%s', oid));
    const { regressions } = await historyRegressions(repo.options);
    expect(regressions.map(({ id }) => Number(id))).toEqual(FIXES.filter((fix) => !commits.at(-1).has[fix]));

    for (const { id, culprit, culpritNote } of regressions) {
      const latest = bruteForce(commits, Number(id)).map(({ number }) => number);
      if (latest.length === 0) {
        expect([culprit, culpritNote]).toEqual([null, expect.stringContaining('never present')]);
        seen.never++;
        continue;
      }
      const found = Number(culprit.subject);
      expect(latest).toContain(found);
      let landing = commits.at(-1);
      while (landing.parents[0]?.ancestors.has(found)) landing = landing.parents[0];
      expect(numberOf(culprit.landedIn)).toBe(landing.number);
      seen.merge += commits[found].parents.length - 1;
      seen.landedLater += Number(landing.number !== found);
    }
  });
  await fc.assert(property, { numRuns: Number(process.env.RUNS ?? 60) });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});
