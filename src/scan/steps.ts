// Some commits as steps, oldest first, and what each takes back.

import { once } from '../base/memo.js';
import { sample } from '../base/wording.js';
import type { CommitGraph, GraphCommit } from '../git/graph.js';
import type { FileChange } from '../git/objects.js';
import { changesFromParents, type FilePatch, patches } from '../git/patches.js';
import type { FileLife, LineIndex, Work } from '../match/back/line-index.js';
import type { Sieve, TakeBack, Undo } from '../match/back/take-back.js';
import type { Workspace } from '../workspace/workspace.js';

/** The stream of patches is held back only when the verdicts fall this far behind. */
const STEPS_AT_ONCE = 32;
/** Where these are committed they are most of Git's work. Wildcards would cost more than they save. */
const BULKY = ['dist/', 'node_modules/', 'package-lock.json', 'yarn.lock', 'pnpm-lock.yaml', 'Cargo.lock', 'go.sum'];

export interface History {
  graph: CommitGraph;
  takeBack: TakeBack;
  /** Where only some commits are asked about. */
  isAsked?(commit: string): boolean;
  /** Where only some steps are judged. The others are recorded all the same. */
  asks?(commit: GraphCommit): boolean;
  sieveOf?(commit: GraphCommit): Sieve;
}

export interface Step {
  commit: GraphCommit;
  /** Undefined for the first commit. */
  parent: GraphCommit | undefined;
  files: FilePatch[];
  /** Of a merge: the files in which it may have lost something by itself, and the work that it may have lost there. */
  watched?: Map<string, (work: Work) => boolean>;
}

export function noteLeftOut(workspace: Workspace, { wants, bundles }: TakeBack, paths: string[]): void {
  const leftOut = paths.filter((path) => (!wants(path) || bundles.has(path)) && workspace.kindOf(path) !== 'own');
  if (leftOut.length > 0)
    workspace.note(`The scan left out generated and lock files, and changelog fragments: ${sample(leftOut.sort())}`);
}

/** Records each of the commits, which are oldest first, and gives `take` what it takes back of the work before it. */
export async function walk<T>(
  history: History,
  commits: GraphCommit[],
  take: (step: Step, undos: Undo[]) => Promise<T[]>,
  onProgress?: (share: number) => void,
): Promise<T[]> {
  const { graph, takeBack, isAsked, asks, sieveOf } = history;
  const { index } = takeBack;
  const [found, running] = [[] as Promise<T[]>[], new Set<Promise<unknown>>()];
  for await (const step of stepsOf(history, commits)) {
    const { commit, parent, watched } = step;
    const [files, order] = [takeBack.stepOf(step.files), found.length];
    const isEarlier = ({ commit }: Work) =>
      parent !== undefined && isAsked?.(commit) !== false && graph.leadsTo(graph.get(commit) ?? parent, parent);
    const undos = takeBack
      .by(asks?.(commit) === false ? takeBack.stepOf([]) : files, {
        order,
        counts: (work, { path }) => (watched?.get(path)?.(work) ?? true) && isEarlier(work),
        watched: watched && files.files.filter(({ path }) => watched.has(path)),
        sieve: sieveOf?.(commit),
      })
      .then((some) => (some.length > 0 ? take(step, some) : []));
    const done: Promise<unknown> = undos.then(() => running.delete(done));
    // A failure waits in `found`.
    done.catch(() => {});
    found.push(undos);
    running.add(done);
    for (const { oldPath, path } of watched ? [] : step.files) if (oldPath !== path) index.rename(oldPath, path);
    if (!watched) await takeBack.record(commit.oid, order, files);
    if (!watched) takeBack.drops.note(commit.oid, files);
    if (running.size >= STEPS_AT_ONCE) await Promise.race(running);
    onProgress?.(Math.min(1, found.length / commits.length));
  }
  return (await Promise.all(found)).flat();
}

/** Merges come from a second process, which is read in step with the first so that neither piles up in memory. */
async function* stepsOf({ graph, takeBack }: History, commits: GraphCommit[]): AsyncGenerator<Step, void> {
  const { repository } = takeBack;
  const oidsOf = (some: GraphCommit[]) => some.map(({ oid }) => oid);
  const merges = commits.filter(({ parents }) => parents.length > 1);
  const ancestors = merges.map(({ oid, parents }) => ({ oid, parents: oidsOf(parents) }));
  const changes = changesFromParents(repository, ancestors);
  merges.reverse();
  async function* mergesBefore(rank: number) {
    for (let merge = merges.at(-1); merge && merge.rank > rank; merge = merges.at(-1)) {
      merges.pop();
      yield* stepsOfMerge(graph, takeBack.index, merge, (await changes.next()).value ?? []);
    }
  }

  try {
    const ordinary = oidsOf(commits.filter(({ parents }) => parents.length <= 1));
    const leftOut = BULKY.filter((path) => !takeBack.wants(path));
    for await (const run of patches(repository, ordinary, { leftOut, onLacking: takeBack.lacks })) {
      for (const { commit: oid, files } of run) {
        const commit = graph.get(oid) as GraphCommit;
        if ((merges.at(-1)?.rank ?? -1) > commit.rank) yield* mergesBefore(commit.rank);
        yield { commit, parent: commit.parents[0], files };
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
function stepsOfMerge(graph: CommitGraph, index: LineIndex, commit: GraphCommit, sides: FileChange[][]): Step[] {
  const differing = sides.map((changes) => byLife(index, changes));
  return commit.parents.flatMap((parent, at) => {
    const others = commit.parents.filter((other) => other !== parent);
    const own = once(() => new Set(others.flatMap((other) => graph.exclusive(parent, other).map(({ oid }) => oid))));
    const lives = once(() => new Set([...own()].flatMap((oid) => index.works.get(oid) ?? []).map(({ life }) => life)));
    const [watched, files] = [new Map() as NonNullable<Step['watched']>, [] as FilePatch[]];
    for (const [life, file] of differing[at] ?? []) {
      const isFromNeither = at === 0 && differing.every((side) => side.has(life));
      if ((file.before === file.after && !file.pointers) || !(isFromNeither || lives().has(life))) continue;
      watched.set(file.path, (work) => isFromNeither || own().has(work.commit));
      files.push(file);
    }
    if (files.length === 0) return [];
    const names = new Set(files.flatMap(({ oldPath, path }) => [oldPath, path]));
    const rest = (sides[at] ?? []).flatMap((file) => (names.has(file.path) ? [] : unread(file)));
    return { commit, parent, files: [...files, ...rest], watched };
  });
}

const unread = (file: FileChange, oldPath = file.path): FilePatch => ({ ...file, oldPath, edits: () => undefined });

/** The files that have had work. One that the other side has renamed comes as a deletion and an addition. */
function byLife(index: LineIndex, changes: FileChange[]): Map<FileLife, FilePatch> {
  const found = new Map<FileLife, FilePatch>();
  for (const change of changes) {
    const life = index.files.get(change.path);
    if (!life) continue;
    const other = found.get(life);
    if (!other || (change.before && change.after)) found.set(life, unread(change));
    else if (!other.after) found.set(life, unread({ ...change, before: other.before }, other.oldPath));
    else if (!other.before) found.set(life, unread({ ...other, before: change.before }, change.path));
  }
  return found;
}
