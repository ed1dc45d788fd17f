// How much of a run's work a tree has taken back. Evidence has only the hash of each file that the run left, so the
// code itself is looked up in the history.
import { lstatSync } from 'node:fs';
import { sha256 } from '../../../ledger/canonical.js';
import { ifExists } from '../../../ledger/errors.js';
import { groupBy } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import { hashMatcher } from '../../fixes/examine.js';
import { filesOf } from '../../fixes/whole/stored-patch.js';
import { CommitGraph } from '../../git/graph.js';
import { otherName } from '../../git/renames.js';
import type { Repository } from '../../git/repository.js';
import type { Hunk } from '../../match/cut/hunk.js';
import { patchBetween } from '../../match/cut/of-commits.js';
import { standingOf } from '../../match/cut/patch.js';
import { worstOf } from '../../match/decide.js';
import { locate } from '../../match/find/in-tree.js';
import { Judge } from '../../match/judge.js';
import { CommitTree, readIfReadable, type Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import { RUNS, type RunRecord } from './evidence.js';

type Change = RunRecord['changes'][number];

/** As little as this shows that a file lives on under another name. */
const RELATED = 0.25;

const hasHash = (bytes: Buffer | undefined, hash: string | null) =>
  bytes && hash !== null ? hashMatcher(bytes)(hash).matches : !bytes && hash === null;

export class Reverts {
  readonly #workspace: Workspace;
  readonly #repository: Repository;
  readonly #base: CommitTree | undefined;
  readonly #byPath: Map<string, { run: RunRecord; change: Change }[]>;
  readonly #judge = new Judge();
  readonly #filesOf = memoized(Infinity, (tree: Tree) => filesOf(this.#workspace, tree));

  /** `runs` are all that have earned a box. */
  constructor(workspace: Workspace, base: CommitTree | undefined, runs: RunRecord[]) {
    this.#workspace = workspace;
    this.#repository = workspace.requireRepository('a base');
    this.#base = base;
    const steps = runs.flatMap((run) => run.changes.map((change) => ({ run, change })));
    this.#byPath = groupBy(steps, ({ change }) => change.path);
  }

  /** Its changes to source files or, where it has none, to any that are not ours. */
  workOf({ changes, tasksFile }: RunRecord): Change[] {
    const kindOf = (path: string) => this.#workspace.kindOf(path);
    const all = changes.filter(({ path }) => path !== tasksFile && !path.startsWith('.witness/'));
    const source = all.filter(({ path }) => standingOf(path, kindOf) === 'source');
    return source.length > 0 ? source : all;
  }

  /** `share` is from 0 to 1, by the lines that the run changed. With `isCutOff`, a shallow clone lacks what some file was. */
  async undone(run: RunRecord, tree: Tree) {
    const result = { paths: [] as string[], isCutOff: false };
    const work = this.workOf(run);
    const weightOf = ({ added, deleted }: Change) => Math.max(1, added + deleted);
    let weight = 0;
    for (const change of work) {
      const share = await this.#shareIn(run, change, tree);
      if (share === undefined) result.isCutOff ||= this.#repository.boundary().size > 0;
      if (share) result.paths.push(change.path);
      weight += (share ?? 0) * weightOf(change);
    }
    return { ...result, share: weight && weight / work.reduce((sum, change) => sum + weightOf(change), 0) };
  }

  /** Undefined where nothing shows what the file was before. */
  async #shareIn(run: RunRecord, change: Change, tree: Tree): Promise<number | undefined> {
    const { path, kind } = change;
    const now = await readIfReadable(tree, path);
    if (hasHash(now, change.sha256)) return 0;
    // A link or a submodule is there, and has no text to judge.
    if (!now && (await this.#hasEntry(tree, path))) return 0;
    if (!now && change.from !== null) return Number(await this.#hasEntry(tree, change.from));
    // To delete a file that the run has only edited is more than to take the edit back.
    if (!now) return Number(kind === 'added' && !(await this.#hasMoved(run, change, tree)));
    if (kind === 'added' && now.toString().trim() === '') return 1;
    const isEarlier = this.#byPath.get(path)?.some((one) => one.run.at < run.at && hasHash(now, one.change.sha256));
    if (isEarlier) return 1;

    const { from, to } = await this.#landingOf(run, change);
    if (from === undefined) return kind === 'added' ? 0 : undefined;
    const before = await this.#read(from, change.from ?? path);
    if (kind !== 'added' && before && hasHash(now, sha256(before))) return 1;
    if (to === undefined) return 0;
    const patch = await patchBetween(this.#workspace, this.#judge, from, to, new Set([path]));
    const { located } = await locate(this.#judge, patch, this.#filesOf(tree), 'none');
    const absent = [...groupBy(located, ({ hunk }) => hunk)].filter(([, copies]) => worstOf(copies) === 'absent');
    const sizeOf = (hunks: Hunk[]) => hunks.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
    return absent.length && sizeOf(absent.map(([hunk]) => hunk)) / sizeOf(patch.hunks);
  }

  async #hasMoved(run: RunRecord, change: Change, tree: Tree): Promise<boolean> {
    const { path } = change;
    for (const { change: later } of [...this.#byPath.values()].flat())
      if (later.from === path && (await this.#hasEntry(tree, later.path))) return true;
    const { from, to } = await this.#landingOf(run, change);
    const fresh: string[] = [];
    for (const other of (await this.#filesOf(tree).list()).keys())
      if (from === undefined || !(await this.#repository.blobAt(from, other))) fresh.push(other);
    const others = fresh.filter((other) => !run.changes.some((own) => own.path === other));
    for (const other of others) if (hasHash(await readIfReadable(tree, other), change.sha256 ?? '')) return true;
    const bytes = to === undefined ? undefined : await this.#read(to, path);
    if (!bytes) return false;
    const files = [{ path, before: 'then' }, ...others.map((other) => ({ path: other, after: 'now' }))];
    const read = async (file: { path: string }) => (file.path === path ? bytes : readIfReadable(tree, file.path));
    return (await otherName({ files, read }, path, 'after', RELATED)) !== undefined;
  }

  /**
   * The commits between which a file got the run's work, as far as the history shows them. `to` is the first since the run
   * that has the file as the run left it. A squash has none, and has the evidence.
   */
  async #landingOf(run: RunRecord, { path, sha256: hash }: Change): Promise<{ from?: string; to?: string }> {
    const graph = await this.#graph();
    const start = graph?.get(run.head ?? '');
    for (const { commit, parent } of await this.#commitsTo(path)) {
      const node = graph?.get(commit);
      if (start && node && graph?.leadsTo(node, start)) continue;
      if (hasHash(await this.#read(commit, path), hash)) return { from: parent ?? start?.oid, to: commit };
    }
    const evidence = RUNS.pathOf(run.runId);
    const [first] = await this.#commitsTo(evidence);
    const beforeEvidence = (await this.#base?.tracks(evidence)) ? first?.parent : this.#base?.commit;
    return { from: start?.oid ?? beforeEvidence, to: first?.commit };
  }

  readonly #graph = once(async () => {
    const head = await this.#repository.head();
    return head === undefined ? undefined : CommitGraph.of(this.#repository, head);
  });

  /** Those that change a path, oldest first. */
  readonly #commitsTo = memoized(Infinity, async (path) => {
    const commits = (await this.#graph())?.commits.toReversed() ?? [];
    const found: { commit: string; parent?: string }[] = [];
    const pairs: [string, string][] = [];
    for (const { oid, parents } of commits) {
      if (parents[0]) pairs.push([oid, parents[0].oid]);
      else if (await this.#repository.blobAt(oid, path)) found.push({ commit: oid });
    }
    const pending = pairs.values();
    for await (const run of this.#repository.compare(pairs, [path])) {
      for (const differing of run) {
        const [commit, parent] = pending.next().value ?? [];
        if (commit && differing.size > 0) found.push({ commit, parent });
      }
    }
    return found;
  });

  #read(commit: string, path: string): Promise<Buffer | undefined> {
    return readIfReadable(new CommitTree(this.#repository, commit), path);
  }

  async #hasEntry(tree: Tree, path: string): Promise<boolean> {
    if (tree.commit !== undefined) return tree.tracks(path);
    return ifExists(() => lstatSync(this.#workspace.fileAt(path).absolute)) !== undefined;
  }
}
