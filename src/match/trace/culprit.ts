// Finds the commit that took a fix away, from content alone. Going back from a commit that lacks the fix:
//
//   - a commit whose parents all have it is the culprit;
//   - so is a merge that carries over no loss from one of its sides (see merge-blame.ts); otherwise the search goes on
//     on that side, under the file's name there;
//   - where several sides have a loss, the first parent's counts, unless another's descends from it.

import { memoized } from '../../base/memo.js';
import type { CommitGraph, GraphCommit } from '../../git/graph.js';
import type { FileChange } from '../../git/objects.js';
import { PathHistory, type Version } from '../../git/path-history.js';
import { otherName } from '../../git/renames.js';
import type { Repository } from '../../git/repository.js';
import { type SourceText, textIfReadable } from '../../source/text.js';
import { committedChange, readBlob } from '../../workspace/change.js';
import { holdsIn, type Pattern } from '../marker/presence.js';
import type { Loss } from './loss.js';
import { sidesThatLost } from './merge-blame.js';

type Verdict =
  | { kind: 'commit'; commit: GraphCommit; parent: GraphCommit; path: string }
  | Extract<Loss, { kind: 'shallow' }>
  | undefined;

/** A marker, or any test of a file's text, which is undefined where there is no file. */
type Sought = Pattern | ((text: SourceText | undefined) => Promise<boolean>);

/** One search: for one pattern in one path. */
interface PathSearch {
  path: string;
  pattern: Sought;
  history: PathHistory;
  has(blob: string | undefined): Promise<boolean>;
  verdicts: Map<GraphCommit, Verdict>;
}

/** Searches may run at once. Those for `paths` share one pass over the history. */
export class CulpritSearch {
  readonly #repository: Repository;
  readonly #graph: CommitGraph;
  readonly #histories = new Map<string, PathHistory>();

  constructor(repository: Repository, graph: CommitGraph, paths: string[]) {
    this.#repository = repository;
    this.#graph = graph;
    const shared = new PathHistory(repository, graph, [...new Set(paths)]);
    for (const path of paths) this.#histories.set(path, shared);
  }

  /** Keyed by a blob's id and its path, with a space between. */
  readonly #source = memoized(64, async (key) => {
    const space = key.indexOf(' ');
    return textIfReadable(key.slice(space + 1), await readBlob(this.#repository, key.slice(0, space)));
  });

  /** The same object as the search has used, if that was lately, so that its tokens are known. */
  textOf(blob: string, path: string): Promise<SourceText | undefined> {
    return this.#source(`${blob} ${path}`);
  }

  async close(): Promise<void> {
    for (const history of new Set(this.#histories.values())) await history.close();
  }

  /** 'uncommitted' if the graph's tip has the pattern in `path`. */
  async find(pattern: Sought, path: string): Promise<Loss> {
    const search = this.#searchFor(pattern, path);
    const tip = await this.#version(this.#graph.tip, path);
    if (await search.has(tip.blob)) return { kind: 'uncommitted' };
    if (tip.blob !== undefined && !(await this.textOf(tip.blob, path))) return { kind: 'unreadable' };
    const verdict = await this.#acrossRenames(search, tip);
    if (verdict?.kind !== 'commit') return verdict ?? { kind: 'never' };
    const read = ({ oid }: GraphCommit) => this.#repository.commit(oid);
    const [commit, landedIn, ...merges] = await Promise.all([
      read(verdict.commit),
      read(this.#graph.landingOf(verdict.commit)),
      ...this.#graph.mergesOf(verdict.commit).slice(0, -1).reverse().map(read),
    ]);
    return { kind: 'commit', commit, parent: verdict.parent.oid, path: verdict.path, landedIn, merges };
  }

  #searchFor(pattern: Sought, path: string): PathSearch {
    const history = this.#histories.get(path) ?? new PathHistory(this.#repository, this.#graph, [path]);
    this.#histories.set(path, history);
    const holds = typeof pattern === 'function' ? pattern : (text?: SourceText) => holdsIn(pattern, text);
    const inBlob = memoized(4096, async (blob) => holds(await this.textOf(blob, path)));
    const has = (blob: string | undefined) => (blob === undefined ? holds(undefined) : inBlob(blob));
    return { path, pattern, history, has, verdicts: new Map() };
  }

  async #version(commit: GraphCommit, path: string): Promise<Version> {
    return { commit, blob: await this.#repository.blobAt(commit.oid, path) };
  }

  /** A path that has never had the fix may be the new name of a file that had. */
  async #acrossRenames(search: PathSearch, start: Version): Promise<Verdict> {
    const verdict = await this.#before(search, start);
    if (verdict || start.blob === undefined) return verdict;

    let birth = await search.history.lastEvent(search.path, start);
    for (;;) {
      const older = birth.parents.find(({ blob }) => blob !== undefined);
      if (!older) break;
      birth = await search.history.lastEvent(search.path, older);
    }
    const parent = birth.parents[0]?.commit;
    const old = parent && (await this.#oldName(search.path, parent, birth.commit));
    if (!parent || !old) return undefined;
    const earlier = this.#searchFor(search.pattern, old.path);
    if (await earlier.has(old.before)) return { kind: 'commit', commit: birth.commit, parent, path: old.path };
    return this.#acrossRenames(earlier, { commit: parent, blob: old.before });
  }

  /** The verdict for a version that lacks the fix. It loops along first parents, and recurses only into other sides. */
  async #before(search: PathSearch, start: Version): Promise<Verdict> {
    const passed: { commit: GraphCommit; sides: Version[]; had: Version | undefined }[] = [];
    let verdict: Verdict;
    for (let version: Version | undefined = start; version; ) {
      const { commit, parents }: { commit: GraphCommit; parents: Version[] } = await search.history.lastEvent(
        search.path,
        version,
      );
      if (search.verdicts.has(commit)) {
        verdict = search.verdicts.get(commit);
        break;
      }
      const having = await Promise.all(parents.map(({ blob }) => search.has(blob)));
      const had = parents.find((_, index) => having[index]);
      const lacking = parents.filter((_, index) => !having[index]);
      const suspects = had ? await this.#sidesThatLost(search, had, lacking) : lacking;
      version = suspects[0] === parents[0] ? suspects[0] : undefined;
      passed.push({ commit, sides: suspects.slice(version ? 1 : 0), had });
      if (had && suspects.length === 0) {
        verdict = await this.#underOldName(search, commit, had, lacking);
        verdict ??= { kind: 'commit', commit, parent: had.commit, path: search.path };
      } else if (parents.length === 0) verdict = await this.#atRoot(search, commit);
    }

    for (const { commit, sides, had } of passed.reverse()) {
      for (const side of sides) verdict = this.#later(verdict, await this.#before(search, side));
      // In a shallow clone a side can be suspect merely because its merge base is cut off.
      if (had && !verdict) verdict = { kind: 'shallow' };
      if (had && verdict?.kind === 'shallow')
        verdict = { kind: 'shallow', across: { parent: had.commit.oid, commit: commit.oid } };
      search.verdicts.set(commit, verdict);
    }
    return verdict;
  }

  async #sidesThatLost(search: PathSearch, had: Version, lacking: Version[]): Promise<Version[]> {
    const others = lacking.map(({ commit }) => commit);
    const isShallow = this.#repository.boundary().size > 0;
    const has = async (commit: GraphCommit) => search.has((await this.#version(commit, search.path)).blob);
    const sides = await sidesThatLost(this.#graph, { having: had.commit, others, isShallow }, has);
    return lacking.filter(({ commit }) => sides.includes(commit));
  }

  /** Git carries a loss on one side of a merge into the file that the other side has renamed. */
  async #underOldName(search: PathSearch, merge: GraphCommit, had: Version, lacking: Version[]): Promise<Verdict> {
    for (const { commit } of lacking.filter(({ blob }) => blob === undefined)) {
      const base = this.#graph.mergeBase(had.commit, commit);
      const old = base && (await this.#oldName(search.path, commit, merge));
      if (!base || !old) continue;
      const earlier = this.#searchFor(search.pattern, old.path);
      if ((await earlier.has((await this.#version(base, old.path)).blob)) && !(await earlier.has(old.before)))
        return this.#before(earlier, { commit, blob: old.before });
    }
    return undefined;
  }

  async #oldName(path: string, parent: GraphCommit, commit: GraphCommit): Promise<FileChange | undefined> {
    return otherName(await committedChange(this.#repository, parent.oid, commit.oid), path, 'before');
  }

  /** The boundary of a shallow clone looks like a first commit, and is never blamed. Its parent may have been fetched. */
  async #atRoot(search: PathSearch, commit: GraphCommit): Promise<Verdict> {
    const repository = this.#repository;
    const [parent] = repository.boundary().has(commit.oid) ? (await repository.commit(commit.oid)).parents : [];
    if (parent === undefined) return undefined;
    const had =
      (await repository.resolve(parent)) !== undefined &&
      (await search.has(await repository.blobAt(parent, search.path)));
    return { kind: 'shallow', across: had ? { parent, commit: commit.oid } : undefined };
  }

  #later(first: Verdict, other: Verdict): Verdict {
    const supersedes =
      first?.kind === 'commit' && other?.kind === 'commit' && this.#graph.leadsTo(first.commit, other.commit);
    return supersedes || !first ? other : first;
  }
}
