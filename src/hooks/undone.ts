// The earlier work that a commit or an agent's turn is about to take back. Nothing need be registered.
import { listIn } from '../fixes/list-store.js';
import { isListedIn } from '../fixes/listed.js';
import { readBaseSide } from '../gate/base-side.js';
import { UNCOMMITTED } from '../git/draft.js';
import { beingMerged } from '../git/operation.js';
import { isOnTrunk } from '../git/refs.js';
import { type LostFix, lostFixes } from '../scan/lost-fix.js';
import { type Pending, scanPending } from '../scan/pending.js';
import type { Weighed } from '../scan/weigh.js';
import type { ListedTree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';

/** What would fail the gate. `tree` gives the files that are judged, for the fix list among them. */
export async function undoneSince(
  workspace: Workspace,
  since: string | undefined,
  tree: () => Promise<ListedTree>,
  pending: Pending,
): Promise<LostFix[]> {
  const repository = workspace.requireRepository('a commit');
  const [head, [merged]] = await Promise.all([repository.head(), beingMerged(repository)]);
  if (!head || !since) return [];
  // What has landed on the main branch is not held against those who merge it.
  const isCatchingUp = merged !== undefined && (await isOnTrunk(repository, merged));
  const base = isCatchingUp ? merged : since;
  const { found, doubts } = await scanPending(workspace, base, head, pending);
  for (const { message } of doubts) workspace.note(message);

  const failing: Weighed[] = [];
  for (const one of found.filter(({ standing }) => standing === 'fails')) {
    if (isCatchingUp && one.undoer.oid !== UNCOMMITTED) continue;
    // A branch may rework what it has made itself.
    const isUnfinished =
      pending.isStaged && !merged && !one.isFix && (await isOnTrunk(repository, one.work.oid)) === false;
    if (!isUnfinished) failing.push(one);
  }
  if (failing.length === 0) return [];
  const { list, files } = await readBaseSide(workspace, since);
  const isListed = isListedIn([list], await listIn(await tree(), files.fixes));
  return lostFixes(
    failing.filter((one) => !isListed(one)),
    { withHunks: true },
  );
}
