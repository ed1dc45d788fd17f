import type { ParentBlobs } from './backend.js';
import type { CommitGraph, GraphCommit } from './graph.js';
import type { Repository } from './repository.js';

/** A file as one commit has it. */
export interface Version {
  commit: GraphCommit;
  blob: string | undefined;
}

/** How some paths change across a graph, from one pass that goes only as far back as it is asked to. */
export class PathHistory {
  readonly #runs: AsyncGenerator<ParentBlobs[], void>;
  /** One for each commit and parent, in the graph's order. */
  readonly #compared: ParentBlobs[] = [];
  /** For each commit, the place of its first pair. */
  readonly #starts: number[] = [];
  #reading: Promise<void> | undefined;

  constructor(repository: Repository, graph: CommitGraph, paths: string[]) {
    const pairs: [string, string][] = [];
    for (const commit of graph.commits) {
      this.#starts.push(pairs.length);
      for (const parent of commit.parents) pairs.push([commit.oid, parent.oid]);
    }
    this.#runs = repository.compare(pairs, paths);
  }

  async close(): Promise<void> {
    await this.#runs.return();
  }

  /**
   * From `version` back along first parents to the nearest commit that is a merge, a root or a change to `path`:
   * that commit, and the file in each of its parents.
   */
  async lastEvent(path: string, version: Version): Promise<{ commit: GraphCommit; parents: Version[] }> {
    const { blob } = version;
    for (let { commit } = version; ; ) {
      commit = this.#pastUnchanged(path, commit);
      const start = this.#starts[commit.rank] ?? 0;
      if (this.#compared.length < start + commit.parents.length) {
        await this.#readMore();
        continue;
      }
      const parents = commit.parents.map((parent, index) => {
        const differing = this.#compared[start + index];
        return { commit: parent, blob: differing?.has(path) ? differing.get(path) : blob };
      });
      return { commit, parents };
    }
  }

  /** As far as has been read. By itself, since V8 is slow to optimize a loop that awaits. */
  #pastUnchanged(path: string, from: GraphCommit): GraphCommit {
    let commit = from;
    while (commit.parents.length === 1 && this.#compared[this.#starts[commit.rank] ?? 0]?.has(path) === false)
      commit = commit.parents[0] as GraphCommit;
    return commit;
  }

  #readMore(): Promise<void> {
    this.#reading ??= this.#runs.next().then(({ value }) => {
      if (!value) throw new Error('Git ended its list of changes early');
      for (const differing of value) this.#compared.push(differing);
      this.#reading = undefined;
    });
    return this.#reading;
  }
}

/** The commits on the first-parent line of a graph that change one of `paths`, newest first, and then the oldest. */
export async function* changesTo(repository: Repository, graph: CommitGraph, paths: string[]): AsyncGenerator<string> {
  const pairs: [string, string][] = [];
  let oldest = graph.tip;
  for (let [parent] = oldest.parents; parent; [parent] = oldest.parents) {
    pairs.push([oldest.oid, parent.oid]);
    oldest = parent;
  }
  const commits = pairs.values();
  for await (const run of repository.compare(pairs, paths)) {
    for (const differing of run) {
      const [commit] = commits.next().value ?? [];
      if (commit && differing.size > 0) yield commit;
    }
  }
  yield oldest.oid;
}
