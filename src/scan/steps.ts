// A history as its steps, oldest first.
import { once } from '../base/memo.js';
import type { CommitGraph, GraphCommit } from '../git/graph.js';
import type { FileChange } from '../git/objects.js';
import { changesFromParents, type FilePatch, patches } from '../git/patches.js';
import type { Repository } from '../git/repository.js';
import type { FileLife, Work } from '../match/back/line-index.js';
import type { Step, TakeBack } from '../match/back/take-back.js';

/** Where these are committed they are most of Git's work. Wildcards would cost more than they save. */
const BULKY = [
  'dist/',
  'node_modules/',
  'docs/',
  'doc/',
  'package-lock.json',
  'yarn.lock',
  'pnpm-lock.yaml',
  'Cargo.lock',
  'CHANGELOG.md',
  'README.md',
];

export interface HistoryStep {
  commit: GraphCommit;
  parent: GraphCommit;
  files: Step;
  /** Of a merge: the files in which it may have lost something by itself, and the work that it may have lost there. */
  watched?: Step;
  counts?(work: Work, file: FilePatch): boolean;
}

/** Merges come from a second process, which is read in step with the first so that neither piles up in memory. */
export async function* stepsOf(
  repository: Repository,
  graph: CommitGraph,
  commits: GraphCommit[],
  takeBack: TakeBack,
): AsyncGenerator<HistoryStep, void> {
  const oidsOf = (some: GraphCommit[]) => some.map(({ oid }) => oid);
  const merges = commits.filter(({ parents }) => parents.length > 1);
  const changes = changesFromParents(
    repository,
    merges.map(({ oid, parents }) => ({ oid, parents: oidsOf(parents) })),
  );
  merges.reverse();
  async function* mergesBefore(rank: number) {
    for (let merge = merges.at(-1); merge && merge.rank > rank; merge = merges.at(-1)) {
      merges.pop();
      yield* stepsOfMerge(graph, takeBack.index.files, merge, (await changes.next()).value ?? []);
    }
  }

  try {
    const ordinary = oidsOf(commits.filter(({ parents }) => parents.length === 1));
    for await (const run of patches(repository, ordinary, { leftOut: BULKY.filter((path) => !takeBack.wants(path)) })) {
      for (const { commit: oid, files } of run) {
        const commit = graph.get(oid) as GraphCommit;
        if ((merges.at(-1)?.rank ?? -1) > commit.rank) yield* mergesBefore(commit.rank);
        yield { commit, parent: commit.parents[0] as GraphCommit, files };
      }
    }
    yield* mergesBefore(-1);
  } finally {
    await changes.return();
  }
}

/**
 * A merge has no patch of its own. It can lose work that only one side has, in a file that it does not take from that
 * side; and any work, in a file that it takes from neither. `sides` has its differences from each parent.
 */
function stepsOfMerge(
  graph: CommitGraph,
  lives: Map<string, FileLife>,
  commit: GraphCommit,
  sides: FileChange[][],
): HistoryStep[] {
  const differing = sides.map((changes) => byLife(lives, changes));
  return commit.parents.flatMap((parent, index) => {
    const others = commit.parents.filter((other) => other !== parent);
    const own = once(() => new Set(others.flatMap((other) => graph.exclusive(parent, other).map(({ oid }) => oid))));
    const isFromNeither = (life: FileLife) => index === 0 && differing.every((side) => side.has(life));
    const counts = (work: Work, life: FileLife | undefined) =>
      life !== undefined && (isFromNeither(life) || own().has(work.commit));
    const watched = [...(differing[index] ?? [])].flatMap(([life, file]) =>
      file.before && file.before !== file.after && life.works.some((work) => counts(work, life)) ? file : [],
    );
    if (watched.length === 0) return [];
    const names = new Set(watched.flatMap(({ oldPath, path }) => [oldPath, path]));
    const files = [...watched, ...(sides[index] ?? []).flatMap((file) => (names.has(file.path) ? [] : unread(file)))];
    return { commit, parent, files, watched, counts: (work, file) => counts(work, lives.get(file.oldPath)) };
  });
}

export const unread = (file: FileChange, oldPath = file.path): FilePatch => ({
  ...file,
  oldPath,
  edits: () => undefined,
});

/** The files that have had work. One that the other side has renamed comes as a deletion and an addition. */
function byLife(lives: Map<string, FileLife>, changes: FileChange[]): Map<FileLife, FilePatch> {
  const found = new Map<FileLife, FilePatch>();
  for (const change of changes) {
    const life = lives.get(change.path);
    if (!life?.works.length) continue;
    const other = found.get(life);
    if (!other || (change.before && change.after)) found.set(life, unread(change));
    else if (!other.after) found.set(life, unread({ ...change, before: other.before }, other.oldPath));
    else if (!other.before) found.set(life, unread({ ...other, before: change.before }, change.path));
  }
  return found;
}
