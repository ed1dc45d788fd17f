import { existsSync } from 'node:fs';
import type { Entry } from '../../ledger/entry.js';
import { WitnessError } from '../../ledger/errors.js';
import { Ledger } from '../../ledger/ledger.js';
import { Lineage, type RecordEntry } from '../../ledger/lineage.js';
import { type Policy, trustOf } from '../signing/trust.js';
import type { OwnFile, Workspace } from '../workspace/workspace.js';
import { type Snapshot, type StoredSnapshot, snapshotFormat } from './snapshot.js';

export type History = Lineage<Snapshot>;
export type SnapshotEntry = RecordEntry<Snapshot>;

export function openHistory(workspace: Workspace, file: OwnFile, policy: Policy): History {
  if (!existsSync(file.absolute) && workspace.leftOut(file))
    throw new WitnessError(
      'not-found',
      `the sparse checkout leaves out ${file.name}. Run: git sparse-checkout disable`,
    );
  return historyIn(workspace, file, workspace.closeLater(new Ledger(file.absolute, snapshotFormat(), trustOf(policy))));
}

export function historyIn(workspace: Workspace, file: OwnFile, ledger: Ledger<Snapshot>): History {
  const lineOf = (offset: number) => ledger.file.lineNumbers([offset]).get(offset);
  if (ledger.torn) {
    workspace.note(
      `${file.name}:${lineOf(ledger.torn.offset)}: the last line is unfinished, as after a crash, and is left out. The next \`witness regen\` removes it.`,
    );
  }
  return new Lineage(ledger, ({ offset, why }) => {
    const line = lineOf(offset);
    const remedy = why.includes('conflict')
      ? 'Run `witness resolve`.'
      : `Restore it from Git, or run: witness history disown ${line} --reason "…"`;
    return `${file.name}:${line}: ${why}. ${remedy}`;
  });
}

/** All that a line holds. Queries keep only part of it in memory. */
export function storedSnapshot(ledger: Ledger<Snapshot>, entry: Entry<Snapshot>): StoredSnapshot {
  return JSON.parse(ledger.file.text(entry));
}
