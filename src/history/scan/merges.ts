import { mapPooled } from '../../collections.js';
import type { ParentBlobs } from '../../git/backend.js';
import type { CommitGraph, GraphCommit } from '../../git/graph.js';
import type { Repository } from '../../git/repository.js';
import type { Suspicion, Watch } from './candidates.js';

/**
 * A merge has no patch of its own. It can lose a fix that only one side has, in a file that it does not take from that
 * side; and any fix, in a file that it takes from neither.
 */
export async function suspectMerges(
  repository: Repository,
  graph: CommitGraph,
  range: Set<string>,
  watch: Watch,
): Promise<Suspicion[]> {
  const merges = graph.commits.filter((commit) => commit.parents.length > 1 && range.has(commit.oid));
  if (merges.length === 0 || watch.fixes.size === 0) return [];
  const pairs = merges.flatMap((merge) => merge.parents.map((parent): [string, string] => [merge.oid, parent.oid]));
  const compared: ParentBlobs[] = [];
  for await (const run of repository.compare(pairs, [...watch.files.keys()]))
    for (const differing of run) compared.push(differing);

  const suspicions: Omit<Suspicion, 'after'>[] = [];
  let next = 0;
  for (const undoer of merges) {
    const sides = undoer.parents.map((parent) => ({
      parent,
      differing: compared[next++] ?? new Map<string, string>(),
    }));
    for (const [index, { parent, differing }] of sides.entries()) {
      if (differing.size === 0) continue;
      const own = new Set<GraphCommit>(graph.exclusive(parent, undoer.parents[index === 0 ? 1 : 0] ?? parent));
      for (const [path, before] of differing) {
        const fromNeither = index === 0 && sides.every((side) => side.differing.has(path));
        for (const change of watch.files.get(path)?.fixes ?? []) {
          const { commit } = change.fix;
          if (before && (own.has(commit) || (fromNeither && commit.rank > undoer.rank)))
            suspicions.push({ change, undoer, parent, path, before });
        }
      }
    }
  }
  return mapPooled(suspicions, 32, async (suspicion) => ({
    ...suspicion,
    after: await repository.blobAt(suspicion.undoer.oid, suspicion.path),
  }));
}
