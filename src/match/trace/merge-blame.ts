import type { CommitGraph, GraphCommit } from '../../git/graph.js';

/**
 * A merge of a side that has a fix with sides that lack it has lost the fix itself, unless their merge base had it too:
 * then it only carries over a loss. These are the sides that it carries one over from. In a shallow clone, so is a side
 * whose merge base is cut off.
 */
export async function sidesThatLost(
  graph: CommitGraph,
  sides: { having: GraphCommit; others: GraphCommit[]; isShallow?: boolean },
  has: (commit: GraphCommit) => Promise<boolean>,
): Promise<GraphCommit[]> {
  const found: GraphCommit[] = [];
  for (const side of sides.others) {
    if (await has(side)) continue;
    const base = graph.mergeBase(sides.having, side);
    if (base ? await has(base) : sides.isShallow) found.push(side);
  }
  return found;
}
