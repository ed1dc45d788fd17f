import { CommitGraph } from '../../git/graph.js';
import { lossesOf } from '../../match/trace/of-hunks.js';
import type { Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Inspection } from '../inspection.js';

/** Gives each its `loss`. */
export async function blame(workspace: Workspace, tree: Tree, lost: Inspection[]): Promise<void> {
  const { repository } = workspace;
  const tip = tree.commit ?? (await repository?.head());
  const worst = lost.map(
    ({ located = [] }) =>
      located.find(({ verdict }) => verdict === 'absent') ?? located.find(({ verdict }) => verdict !== 'present'),
  );
  const losses =
    repository && tip
      ? await lossesOf(
          repository,
          await CommitGraph.of(repository, tip),
          worst.flatMap((one) => one ?? []),
        )
      : [];
  for (const [index, inspection] of lost.entries())
    inspection.loss = losses[index] ?? { kind: repository ? 'never' : 'no-repository' };
}
