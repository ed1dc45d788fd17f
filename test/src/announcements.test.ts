import { expect, test } from 'vitest';
import { mergeOf } from '../../src/git/merge-messages.js';
import { claimsIn, names } from '../../src/scan/announcement.js';

const commit = (oid, message) => ({ oid: oid.padEnd(40, '0'), subject: message.split('\n')[0], message });
const SQUASH = commit('4f2a91cd', 'Fix: cap the refund (#212)');
const WORK = commit('4f2a91cd', 'Cap the refund');
const LANDING = commit('77b3e01a', 'Merge pull request #212 from shop/cap\n\nNever refund too much');
const announces = (message, work = SQUASH, ...landings) => names(claimsIn(message), work, landings);

test.each([
  `Revert "Fix: cap the refund (#212)"\n\nThis reverts commit ${SQUASH.oid}.`,
  'Allow it again\n\nThis reverts commit 4f2a91c (Fix: cap the refund, 2026-03-04).',
  'Revert "Fix: cap the refund" (#230)',
  'Allow it again (#230)\n\nReverts shop/shop#212',
  'Allow it again\n\nThis reverts merge request !212',
  'Merge pull request #230 from shop/revert-212-cap',
  "Merge branch 'revert-4f2a91cd' into 'main'",
  'Add the export (#42)\n\n* Add export\n* Revert "Fix: cap the refund (#212)"',
  'Roll back #212, which the bank does for us',
  'Back out 4F2A91C',
  'Undo PR 212',
  'This takes back https://example.com/shop/shop/pull/212',
  'Simplify\n\nThis partly reverts\ncommit 4f2a91cd, since the bank caps refunds.',
  'Revert these:\n- 1234567\n- 4f2a91c',
  'Simplify\n\nWith this, #212 is reverted.',
  'Reverting fix: cap the refund',
  'This takes #212 back.',
  'fix(shop): revert #212',
  'Revert the banner, and revert #212',
  'Merged PR 230: Revert "Fix: cap the refund"',
])('%j announces it', (message) => {
  expect(announces(message)).toBe(true);
});

test.each([
  'feat: undo button',
  'Add the export\n\nRollback plan: redeploy #212',
  'Add the export (#42)\n\n* Revert "wip"\n* Follow up on #212',
  'Revert the banner. See #212',
  'Revert the banner, which broke after #212',
  'Revert to 4f2a91c',
  'Do not revert #212',
  'Sync, without reverting 4f2a91c',
  'Revert #2120',
  'Revert 4f2a91',
  'Revert "Fix: cap the refund of coupons"',
  `Revert "Add a banner"\n\nThis reverts commit ${'1'.repeat(40)}.`,
  'Follow up on 4f2a91c',
  'Export\n\nRollback plan: revert #212 and redeploy',
  'Add rollback support for #212',
  'Rollback support for #212',
  'Export\n\nIf this breaks, we can revert #212.',
  'Export\n\nRevert #212 if this breaks.',
  'Export\n\nThis avoids having to revert #212.',
  'Export\n\nTODO: revert #212',
  'Export\n\nShould we revert #212?',
  'Revert "Revert "Fix: cap the refund (#212)""',
  'Revert "Follow up on #212"',
])('%j does not', (message) => {
  expect(announces(message)).toBe(false);
});

test('to take back a merge is to take back what it brought, unless it only pulled the work of others', () => {
  const revert = (merge) =>
    `Revert "${merge.subject}"\n\nThis reverts commit ${merge.oid}, reversing\nchanges made to 99.`;
  expect(
    [revert(LANDING), 'Revert #212', 'Revert "Never refund too much"'].map((one) => announces(one, WORK, LANDING)),
  ).toEqual([true, true, true]);
  for (const subject of [
    "Merge branch 'main' of example.com:shop",
    "Merge remote-tracking branch 'origin/main'",
    "Merge branch 'main' into cap",
  ]) {
    const pull = commit('77b3e01a', subject);
    expect([subject, announces(revert(pull), WORK, pull)]).toEqual([subject, false]);
  }
});

test('the revert of a commit announces its backport', () => {
  const backport = commit('9999', `Cap refunds\n\n(cherry picked from commit ${SQUASH.oid})`);
  expect(announces('Revert 4f2a91c', backport)).toBe(true);
});

test.each([
  ['Merge pull request #3 from ann/fix/cap\n\nCap refunds', '#3', 'fix/cap', 'Cap refunds'],
  [
    "Merge branch 'fix/cap' into 'main'\n\nCap refunds\n\nSee merge request shop/shop!3",
    '!3',
    'fix/cap',
    'Cap refunds',
  ],
  ["Merge pull request 'Cap refunds' (#3) from ann/shop:fix/cap into main", '#3', 'fix/cap', 'Cap refunds'],
  ['Merged in fix/cap (pull request #3)\n\nCap refunds', '#3', 'fix/cap', 'Cap refunds'],
  ['Merge pull request #3 in SHOP/shop from fix/cap to main', '#3', 'fix/cap', undefined],
  ['Pull request #3: Cap refunds\n\nMerge in SHOP/shop from fix/cap to main', '#3', 'fix/cap', 'Cap refunds'],
  ['Merged PR 3: Cap refunds', '#3', undefined, 'Cap refunds'],
  ['Cap refunds (#3)', '#3', undefined, 'Cap refunds (#3)'],
  ["Merge branch 'fix/cap'", undefined, 'fix/cap', undefined],
])('the merge message %j is read', (message, ...parts) => {
  const { request, branch, title } = mergeOf(message);
  expect([request, branch, title]).toEqual(parts);
});
