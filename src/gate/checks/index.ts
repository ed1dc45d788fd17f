import { existsSync } from 'node:fs';
import { CommitTree } from '../../workspace/tree.js';
import type { GateContext } from '../context.js';
import type { Finding } from '../finding.js';
import { damagedPatches, fixesForReview, lostFixes, presentFixes, unjudgedFixes } from './fixes.js';
import { changedKeys, disownedEntries, ledgerProblems } from './ledger.js';

interface Check {
  /** For what most repositories do not have. Where it holds, the gate has something to judge even with no fix list. */
  when?(gate: GateContext): Promise<boolean>;
  run(gate: GateContext): Promise<Finding[]>;
}

/** They run in this order, and their findings are shown in it. */
export const CHECKS: Check[] = [
  { run: lostFixes },
  { run: async (gate) => (gate.proving ? (await import('./proofs.js')).provingTests(gate) : []) },
  {
    when: async ({ proving }) => proving?.isRequired === true,
    run: async (gate) => (await import('./fix-commits.js')).fixCommits(gate),
  },
  { when: async ({ scans }) => scans, run: async (gate) => (await import('./scan.js')).undoneFixes(gate) },
  { run: ledgerProblems },
  { run: damagedPatches },
  {
    when: async ({ list }) => list?.entries.some(({ tests }) => tests) === true,
    run: async (gate) => (await import('./proof-records.js')).proofRecords(gate),
  },
  { run: fixesForReview },
  { run: changedKeys },
  { run: disownedEntries },
  { run: unjudgedFixes },
  { when: eitherSideHas('.witness/rules'), run: async (gate) => (await import('./rules.js')).rules(gate) },
  { when: eitherSideHas('.witness/workflows'), run: async (gate) => (await import('./workflows.js')).workflows(gate) },
  { when: hasTasks, run: async (gate) => (await import('./tasks.js')).tasks(gate) },
  { run: presentFixes },
];

async function hasTasks({ config, tip }: GateContext): Promise<boolean> {
  return config.tasks.length + tip.config.tasks.length > 0;
}

function eitherSideHas(path: string): Check['when'] {
  return async ({ workspace, found }) =>
    existsSync(workspace.fileAt(path).absolute) ||
    (found !== undefined && new CommitTree(workspace.requireRepository('a base'), found.tip).tracks(path));
}
