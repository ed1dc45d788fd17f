import type { Workspace } from '../workspace/workspace.js';
import type { Fix } from './fix.js';

/** What a whole fix has. Any other has its marker. */
export type Evidence = 'patch' | 'proven';

export const EVIDENCE_WORDS = { marker: 'marker', patch: 'whole patch', proven: 'proven' };

/** The ids of the proven fixes, and the records that do not verify. Where no fix lists tests, it reads nothing. */
export async function provenAmong(workspace: Workspace, fixes: Fix[]) {
  const found = { proven: new Set<string>(), problems: [] as string[] };
  if (!fixes.some(({ tests }) => tests)) return found;
  const { describeUnproven, standingsOf } = await import('./whole/proofs.js');
  for (const [id, standing] of standingsOf(workspace, fixes)) {
    if (standing.records.length > 0) found.proven.add(id);
    else if (standing.problem) found.problems.push(describeUnproven(id, standing));
    else workspace.note(describeUnproven(id, standing));
  }
  return found;
}

export function evidenceOf({ patch }: Fix, isProven: boolean | undefined): Evidence | undefined {
  if (patch === undefined) return undefined;
  return isProven ? 'proven' : 'patch';
}
