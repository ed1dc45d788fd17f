// What a commit or an agent's turn is about to lose: registered fixes, and earlier work that need not be registered.

import { throwIfUnreadable } from '../fixes/inspect.js';
import { listIn } from '../fixes/list-store.js';
import { isListedIn } from '../fixes/listed.js';
import { declaredBy } from '../fixes/reconcile.js';
import { type FixResult, resultOf } from '../fixes/results.js';
import { patchProblems } from '../fixes/whole/store.js';
import { layoutAt, readBaseSide } from '../gate/base-side.js';
import { compareFixes } from '../gate/fix-comparison.js';
import { UNCOMMITTED } from '../git/draft.js';
import { beingMerged } from '../git/operation.js';
import { isOnTrunk } from '../git/refs.js';
import { type LostFix, lostFixes } from '../scan/lost-fix.js';
import { type Pending, scanPending } from '../scan/pending.js';
import type { Weighed } from '../scan/weigh.js';
import type { ListedTree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';

/** The fixes that `tree` has newly lost against a commit, by the gate's own rules and the fix list that `tree` has. */
export async function newlyLost(
  workspace: Workspace,
  tree: ListedTree,
  commit: string | undefined,
): Promise<FixResult[]> {
  const base = await readBaseSide(workspace, commit);
  const declared = declaredBy(await listIn(tree, base.files.fixes), base.manifest);
  const { newlyRegressed, unchecked } = await compareFixes(workspace, { tree, commit, base, tip: base, declared });
  if (newlyRegressed.length === 0) throwIfUnreadable(unchecked);
  return newlyRegressed.map((finding) => resultOf(finding, undefined));
}

/** `git commit -a` takes the fix list along, and leaves a new patch behind. */
export async function patchesLeftOut(
  workspace: Workspace,
  index: ListedTree,
  head: string | undefined,
): Promise<string[]> {
  const list = await listIn(index, (await layoutAt(workspace, head)).files.fixes);
  const registered = declaredBy(list).fixes.filter(({ tracked }) => !tracked);
  return (await patchProblems(workspace, registered, index)).map(({ message }) => message);
}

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
  const unlisted = failing.filter((one) => !isListed(one));
  return lostFixes(unlisted, { withHunks: true });
}
