// The history before a base, of which only as much is read as one change needs.
import { groupBy, mapPooled } from '../base/collections.js';
import { once } from '../base/memo.js';
import { pathspecsOf, type Stretch, type Touch, walkHistory } from '../git/file-history.js';
import { CommitGraph } from '../git/graph.js';
import { patches } from '../git/patches.js';
import { runGit } from '../git/process.js';
import { changesOf } from '../git/raw-diffs.js';
import type { Repository } from '../git/repository.js';
import { bringsBlock } from '../match/back/drops.js';
import type { Work } from '../match/back/line-index.js';
import type { StepFiles } from '../match/back/step.js';
import { type Past, TakeBack } from '../match/back/take-back.js';
import { typeOf } from '../match/find/candidates.js';
import { LONGEST_ABSENCE } from '../match/thresholds.js';
import { isData } from '../source/role.js';
import { readBlob } from '../workspace/change.js';
import type { Workspace } from '../workspace/workspace.js';
import { isFixBy, ofFixBranches, patternOf, readingOf, readMessages } from './fix-commits.js';

/** More than any file has commits under one name. */
const STRETCH = 1e6;
/** Git compares a file's versions in full. Of each file it is given the latest that come to so many bytes, or so many. */
const MOST_BYTES = 24 * 1024 * 1024;
const FEWEST_VERSIONS = 20;
/** Before those, this many times as many fixes. */
const FIXES_BEYOND = 3;
const PROCESSES = 2;

export class PastOfBase implements Past {
  readonly takeBack: TakeBack;
  /** A shallow clone has cut off the history of some file. */
  isCut = false;
  /** The files of whose older history only the fixes were read. */
  readonly abridged = new Set<string>();
  /** Going by their subjects. */
  readonly fixes = new Set<string>();
  readonly #repository: Repository;
  readonly #base: string;
  readonly #head: string;
  readonly #grep: string | undefined;
  readonly #pattern: RegExp | undefined;
  readonly #walked = new Map<string, Promise<unknown>>();
  readonly #completed = new Map<string, Promise<unknown>>();

  constructor(workspace: Workspace, base: string, head: string, { grep, all }: { grep?: string; all?: boolean }) {
    [this.#repository, this.#base, this.#head, this.#grep] = [workspace.requireRepository('scan'), base, head, grep];
    this.takeBack = new TakeBack(this.#repository, (path) => workspace.kindOf(path), this, all);
    this.#pattern = patternOf(grep);
  }

  readonly graph = once(() => CommitGraph.of(this.#repository, this.#head, [this.#base]));

  mayBeFix(): boolean {
    return true;
  }

  async isFix(oid: string): Promise<boolean> {
    const reading = readingOf((await this.#repository.commit(oid)).message, this.#pattern);
    return isFixBy(reading, reading.isFix || (await this.#ofFixBranches()).has(oid));
  }

  readonly #ofFixBranches = once(async () => {
    const graph = await this.graph();
    const merges = graph.commits.flatMap(({ oid, parents }) => (parents.length > 1 ? oid : []));
    return ofFixBranches(graph, await readMessages(this.#repository, merges, [], this.#grep, ['--no-walk=unsorted']));
  });

  /** Records the work in these files up to `tip`, through their renames, as earlier than the order `end`. */
  async read(tip: string, paths: string[], end: number, onProgress?: (share: number) => void): Promise<void> {
    const [repository, { takeBack }] = [this.#repository, this];
    const fresh = paths.filter((path) => !this.#walked.has(path));
    let [asked, done] = [0, 0];
    const visit = async ({ commits, names, depth }: Stretch) => {
      const orders = new Map(commits.map(({ oid }, at) => [oid, end - 1 - depth * STRETCH - at]));
      for (const { oid, subject } of commits) if (readingOf(subject, this.#pattern).isFix) this.fixes.add(oid);
      const touched = new Set(commits.flatMap(({ oid, files }) => files.map(({ path }) => `${oid} ${path}`)));
      for (const [old, name] of names) takeBack.index.files.set(old, takeBack.index.lifeOf(name));
      await mapPooled(await this.#portionsOf(commits, names), PROCESSES, async ({ oids, paths }) => {
        asked += oids.size;
        for await (const run of patches(repository, [...oids], {
          only: pathspecsOf(paths),
          onLacking: takeBack.lacks,
        })) {
          for (const { commit, files } of run) {
            // What another commit does under a file's older name belongs to an older stretch.
            const own = files.filter(({ path }) => touched.has(`${commit} ${path}`));
            await takeBack.record(commit, orders.get(commit) as number, takeBack.stepOf(own));
          }
          done += run.length;
          onProgress?.(done / asked);
        }
      });
    };
    const names = new Map(fresh.map((path) => [path, path]));
    const walked = fresh.length > 0 ? walkHistory({ repository, visit }, tip, names) : Promise.resolve(false);
    for (const path of fresh) this.#walked.set(path, walked);
    if ((await Promise.all(paths.map((path) => this.#walked.get(path)))).includes(true)) this.isCut = true;
  }

  /** A large file with a long history is a portion of its own, and only its later work and its fixes are read. */
  async #portionsOf(commits: Touch[], names: Map<string, string>) {
    const touches = commits.flatMap((commit) => commit.files.map((file) => ({ commit, file })));
    const rest = { oids: new Set<string>(), paths: new Set<string>() };
    const portions = [rest];
    for (const [name, all] of groupBy(touches, ({ file }) => names.get(file.path) as string)) {
      const blob = all.length > FEWEST_VERSIONS && (all[0]?.file.after ?? all[0]?.file.before);
      const bytes = blob ? ((await readBlob(this.#repository, blob).catch(() => undefined))?.length ?? Infinity) : 0;
      const most = Math.max(FEWEST_VERSIONS, Math.floor(MOST_BYTES / bytes));
      const fixes = all.slice(most).filter(({ commit }) => this.fixes.has(commit.oid));
      const read = [...all.slice(0, most), ...fixes.slice(0, FIXES_BEYOND * most)];
      if (read.length < all.length) this.abridged.add(name);
      const portion = read.length < all.length ? { oids: new Set<string>(), paths: new Set<string>() } : rest;
      for (const { commit } of read) portion.oids.add(commit.oid);
      for (const { file } of read) portion.paths.add(file.path);
      if (portion !== rest) portions.push(portion);
    }
    return portions;
  }

  /** Has the latest commits noted for code that they have dropped, if the change brings any of that type. */
  async readDrops({ files }: StepFiles): Promise<void> {
    const [repository, { takeBack }] = [this.#repository, this];
    const types = new Set(
      files.flatMap(({ path, edits }) =>
        edits?.edits.some(bringsBlock) && takeBack.isSource(path) && !isData(path) ? typeOf(path) : [],
      ),
    );
    if (types.size === 0) return;
    const args = ['rev-list', '--min-parents=1', '--max-parents=1', '--reverse', `-${LONGEST_ABSENCE}`, this.#base];
    const commits = (await runGit(repository.root, args)).match(/\w+/g) ?? [];
    const changes = await changesOf(repository.root, commits);
    const only = pathspecsOf(
      new Set(changes.flat().flatMap(({ path }) => (types.has(typeOf(path)) && takeBack.wants(path) ? path : []))),
    );
    const alike = commits.filter((_, at) => changes[at]?.some(({ path, before }) => before && types.has(typeOf(path))));
    for await (const run of patches(repository, alike, { only, onLacking() {} }))
      for (const { commit, files } of run)
        takeBack.drops.note(commit, takeBack.stepOf(files.filter(({ path }) => types.has(typeOf(path)))));
  }

  async extend(works: Pick<Work, 'commit' | 'path' | 'order'>[]): Promise<void> {
    for (const { commit, path, order } of works)
      await this.read(order < 0 ? commit : this.#base, [path], Math.min(order + 1, 0));
  }

  /** The branch's own commits, whose order is not negative, are recorded whole. A first commit has moved nothing. */
  async complete(oids: string[]): Promise<void> {
    const [repository, { takeBack }] = [this.#repository, this];
    const orderOf = (oid: string) => takeBack.index.works.get(oid)?.[0]?.order ?? 0;
    const fresh = [...new Set(oids)].filter((oid) => !this.#completed.has(oid) && orderOf(oid) < 0);
    const read = (async () => {
      const commits = await Promise.all(fresh.map((oid) => repository.commit(oid)));
      const later = commits.flatMap(({ oid, parents }) =>
        parents.length > 0 && !repository.boundary().has(oid) ? oid : [],
      );
      for await (const run of patches(repository, later, { onLacking: takeBack.lacks }))
        for (const { commit, files } of run) await takeBack.record(commit, orderOf(commit), takeBack.stepOf(files));
    })();
    for (const oid of fresh) this.#completed.set(oid, read);
    await Promise.all([read, ...oids.map((oid) => this.#completed.get(oid))]);
  }
}
