import { once } from '../base/memo.js';
import type { Ancestor } from './backend.js';
import type { Repository } from './repository.js';

export interface GraphCommit {
  oid: string;
  /** Counts up from the tip, so that a parent's rank is greater than its child's. */
  rank: number;
  parents: GraphCommit[];
}

/** The commits that lead to one tip. */
export class CommitGraph {
  readonly commits: GraphCommit[];
  readonly tip: GraphCommit;
  readonly #byOid = new Map<string, GraphCommit>();

  /** It also has those that lead to `others`, for questions of what the tip has in common with them. */
  static async of(repository: Repository, tip: string, others: string[] = []): Promise<CommitGraph> {
    return new CommitGraph(tip, await (await repository.backend()).ancestry([tip, ...others]));
  }

  private constructor(tip: string, ancestry: Ancestor[]) {
    this.commits = ancestry.map(({ oid }, rank) => ({ oid, rank, parents: [] }));
    for (const commit of this.commits) this.#byOid.set(commit.oid, commit);
    for (const commit of this.commits) {
      const parents = ancestry[commit.rank]?.parents ?? [];
      commit.parents = parents.map((oid) => this.get(oid)).filter((parent) => parent !== undefined);
    }
    this.tip = this.get(tip) ?? this.commits[0] ?? { oid: tip, rank: 0, parents: [] };
  }

  get(oid: string): GraphCommit | undefined {
    return this.#byOid.get(oid);
  }

  /** Whether `ancestor` is `commit` or leads to it. */
  leadsTo(ancestor: GraphCommit, commit: GraphCommit): boolean {
    const [landings, reached] = [this.#landings(), new Set([commit])];
    for (const next of reached) {
      const landing = landings[next.rank] as number;
      // No commit lands before its ancestors, and one of the first-parent line has all that have landed by then.
      if (next.rank > ancestor.rank || landing > (landings[ancestor.rank] as number)) continue;
      if (next === ancestor || landing === next.rank) return true;
      for (const parent of next.parents) reached.add(parent);
    }
    return false;
  }

  /** The newest common ancestor. */
  mergeBase(a: GraphCommit, b: GraphCommit): GraphCommit | undefined {
    const [ofA, ofB] = [new Set([a]), new Set([b])];
    for (let rank = Math.min(a.rank, b.rank), commit = this.commits[rank]; commit; commit = this.commits[++rank]) {
      if (ofA.has(commit) && ofB.has(commit)) return commit;
      for (const side of [ofA, ofB]) if (side.has(commit)) for (const parent of commit.parents) side.add(parent);
    }
    return undefined;
  }

  /** The commits that lead to `commit` and not to `other`. */
  exclusive(commit: GraphCommit, other: GraphCommit): GraphCommit[] {
    const [pending, shared] = [new Set([commit]), new Set([other])];
    const found: GraphCommit[] = [];
    for (let rank = Math.min(commit.rank, other.rank); pending.size > 0 && rank < this.commits.length; rank++) {
      const next = this.commits[rank] as GraphCommit;
      const own = pending.delete(next) && !shared.has(next);
      if (own) found.push(next);
      for (const parent of next.parents) (own ? pending : shared.has(next) ? shared : undefined)?.add(parent);
    }
    return found;
  }

  /** The commit on the tip's first-parent line that brought `commit` to it. */
  landingOf(commit: GraphCommit): GraphCommit {
    return this.commits[this.#landings()[commit.rank] ?? 0] ?? this.tip;
  }

  /** The merges that `commit` went through on its way to the tip's first-parent line, the earliest first. */
  mergesOf(commit: GraphCommit): GraphCommit[] {
    const merges: GraphCommit[] = [];
    for (let merge = this.#merges().get(commit); merge; merge = this.#merges().get(merge)) merges.push(merge);
    return merges;
  }

  /** Each commit of a side branch, with the merge that was the first to bring it in. */
  readonly #merges = once(() => {
    const [merges, seen] = [new Map<GraphCommit, GraphCommit>(), new Set<GraphCommit>()];
    const pending: [GraphCommit, GraphCommit?][] = [[this.tip]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [, merge] = next;
      for (let commit: GraphCommit | undefined = next[0]; commit && !seen.has(commit); commit = commit.parents[0]) {
        seen.add(commit);
        if (merge) merges.set(commit, merge);
        for (const side of commit.parents.slice(1)) pending.push([side, commit]);
      }
    }
    return merges;
  });

  /**
   * For each commit's rank, the rank of its landing, or -1 if it does not lead to the tip. A commit of the first-parent
   * line lands by itself, and any other with the first of its children to land.
   */
  readonly #landings = once(() => {
    const landings = new Int32Array(this.commits.length).fill(-1);
    for (let commit: GraphCommit | undefined = this.tip; commit; commit = commit.parents[0])
      landings[commit.rank] = commit.rank;
    for (const { rank, parents } of this.commits)
      for (const parent of parents)
        landings[parent.rank] = Math.max(landings[parent.rank] as number, landings[rank] as number);
    return landings;
  });
}
