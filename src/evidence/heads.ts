import { join } from 'node:path';
import { readRecords } from '../../ledger/index.js';
import { attempt } from '../workspace/committed.js';
import { entriesUnder } from '../workspace/entries.js';
import type { Workspace } from '../workspace/workspace.js';

/** The newest entry that a key has signed in each ledger of evidence, which its revocation must leave valid. */
export async function evidenceHeads(workspace: Workspace, publicKey: string): Promise<string[]> {
  const folder = workspace.fileAt('.witness').absolute;
  const heads: string[] = [];
  for (const { path } of entriesUnder(folder).filter((one) => one.path.endsWith('.jsonl'))) {
    // An entry's id does not depend on its kind.
    const records = await attempt(() => readRecords(join(folder, path), { payloadType: '', read() {} }));
    const newest = Array.isArray(records) ? records.findLast(({ signer }) => signer === publicKey) : undefined;
    if (newest) heads.push(newest.id);
  }
  return heads;
}
