// What the history says of each target: whether the fix and the bug lead to it.
import { groupBy } from '../base/collections.js';
import { memoized, once } from '../base/memo.js';
import { CommitGraph, type GraphCommit } from '../git/graph.js';
import { subjectOf } from '../git/objects.js';
import { messages } from '../git/patches.js';
import type { Repository } from '../git/repository.js';

const PICKED =
  /(?:cherry[- ]picked from|backport(?:ed)? (?:of|from)|upstream|^commit)(?: commit)?:? ([0-9a-f]{7,64})\b/gim;

/** The ids of the commits of which a message says that it is a copy. */
const pickedBy = (message: string) => [...message.matchAll(PICKED)].map(([, id]) => id as string);

/** Without what a backport adds to it, as in `[1.x] Fix it (#12)`. */
const plain = (subject: string) => subject.replace(/^(?:\[[^\]]*\]\s*)+|\s*\(#\d+\)/g, '');

export class Descent {
  readonly graph: CommitGraph;
  readonly #repository: Repository;
  readonly #targets: string[];

  /** Not where the clone is shallow, or there is no `git` to read it. */
  static async isKnownIn(repository: Repository): Promise<boolean> {
    return repository.boundary().size === 0 && (await repository.backend()).compare !== undefined;
  }

  static async of(repository: Repository, commits: string[]): Promise<Descent> {
    const graph = await CommitGraph.of(repository, (await repository.head()) ?? commits[0] ?? '', commits);
    return new Descent(repository, graph, commits);
  }

  private constructor(repository: Repository, graph: CommitGraph, targets: string[]) {
    [this.#repository, this.graph, this.#targets] = [repository, graph, targets];
  }

  leadsTo(ancestor: string, commit: string): boolean {
    const [one, other] = [this.graph.get(ancestor), this.graph.get(commit)];
    return one !== undefined && other !== undefined && this.graph.leadsTo(one, other);
  }

  areRelated(a: string, b: string): boolean {
    const [one, other] = [a, b].map((oid) => this.graph.get(oid)) as [GraphCommit, GraphCommit];
    return this.leadsTo(a, b) || this.leadsTo(b, a) || this.graph.mergeBase(one, other) !== undefined;
  }

  /** `commit` if it leads to the target, or else a commit that does and is its copy on another line. */
  async copyIn(commit: string, target: string): Promise<string | undefined> {
    if (this.leadsTo(commit, target)) return commit;
    if (this.leadsTo(target, commit)) return undefined;
    return (await this.#copiesOf(commit)).find((copy) => this.leadsTo(copy, target));
  }

  /** A pick names its source, or keeps its subject. One that many commits have counts only with the author's date. */
  readonly #copiesOf = memoized(1024, async (oid) => {
    const [{ bySubject, bySource }, own] = await Promise.all([this.#said(), this.#repository.commit(oid)]);
    const sources = pickedBy(own.message).flatMap(
      (id) => this.graph.commits.find((one) => one.oid.startsWith(id))?.oid ?? [],
    );
    const copies = [oid, ...sources].flatMap((id) => bySource.get(id.slice(0, 7))?.map((one) => one.oid) ?? []);
    const namesakes = (bySubject.get(plain(own.subject)) ?? []).map((one) => one.oid);
    const isTelling = !namesakes.some((one) => one !== oid && (this.leadsTo(one, oid) || this.leadsTo(oid, one)));
    for (const other of namesakes)
      if (isTelling || (await this.#repository.commit(other)).date === own.date) copies.push(other);
    return [...sources, ...copies];
  });

  readonly #said = once(async () => {
    const all: { oid: string; subject: string; sources: string[] }[] = [];
    for await (const run of messages(this.#repository, this.#targets, []))
      for (const { oid, message } of run)
        all.push({ oid, subject: plain(subjectOf(message)), sources: pickedBy(message) });
    const picks = all.flatMap(({ oid, sources }) => sources.map((source) => ({ oid, source: source.slice(0, 7) })));
    return { bySubject: groupBy(all, ({ subject }) => subject), bySource: groupBy(picks, ({ source }) => source) };
  });
}
