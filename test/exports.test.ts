import { expect, test } from 'vitest';

// A name may join these lists. None may ever leave them.
test.each([
  [
    'git-witness',
    `WitnessError abortTask acceptTask addFix addFromCommit addFromFile amendFix approveSpecs auditSpec auditTasks backports baseline checkSpecs
     ci completeFlow contains diff exportCsv exportInToto finishTask flowStats flowStatus historyAudit historyDisown
     historyList historyRegressions historySimilar historySummary historyTimeline historyTrends init lint
     listFixes listFlows listKeys listTasks newKey nextDirective prove ratifySpec regen repin report resolve retireFix
     revokeKey runRules runTask scan scope showTask specStatus startFlow startTask submitVerdict taskStatus testRules
     traceSpecs trustKey upgrade verify
     abandonFlow answerFlow confirmRed enterPhase recordReview resolveFinding resumeFlow`,
  ],
  ['git-witness/ledger', 'WitnessError appendRecord auditLedger canonicalJson readRecords signingKey'],
])('%s exports what it has promised, and nothing by accident', async (name, promised) => {
  expect(Object.keys(await import(name)).sort()).toEqual(promised.split(/\s+/).sort());
});

test('both entries throw one class of error, under its name', async () => {
  const [library, ledger] = await Promise.all([import('git-witness'), import('git-witness/ledger')]);
  expect(ledger.WitnessError.name).toBe('WitnessError');
  await expect(library.backports({})).rejects.toBeInstanceOf(ledger.WitnessError);
});
