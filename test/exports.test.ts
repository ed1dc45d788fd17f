import { expect, test } from 'vitest';

// A name may join these lists. None may ever leave them.
test.each([
  [
    'git-witness',
    `WitnessError addFix addFromCommit amendFix ci historyAudit historyDisown historyList historyRegressions
     historySimilar historySummary historyTimeline historyTrends init lint listFixes listKeys newKey regen repin resolve
     retireFix revokeKey scan trustKey verify`,
  ],
  ['git-witness/ledger', 'WitnessError appendRecord auditLedger canonicalJson readRecords signingKey'],
])('%s exports what it has promised, and nothing by accident', async (name, promised) => {
  expect(Object.keys(await import(name)).sort()).toEqual(promised.split(/\s+/).sort());
});
