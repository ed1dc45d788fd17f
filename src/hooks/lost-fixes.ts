import { throwIfUnreadable } from '../fixes/inspect.js';
import { listIn } from '../fixes/list-store.js';
import { declaredBy } from '../fixes/reconcile.js';
import { type FixResult, resultOf } from '../fixes/results.js';
import { patchProblems } from '../fixes/whole/store.js';
import { layoutAt, readBaseSide } from '../gate/base-side.js';
import { compareFixes } from '../gate/fix-comparison.js';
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
  return (
    await patchProblems(
      workspace,
      declaredBy(list).fixes.filter(({ tracked }) => !tracked),
      index,
    )
  ).map(({ message }) => message);
}
