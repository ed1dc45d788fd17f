// What is known of each undo besides its lines: the two commits, how they stand to each other, and what they say.
import { memoized } from '../base/memo.js';
import type { CommitGraph, GraphCommit } from '../git/graph.js';
import { mergeOf } from '../git/merge-messages.js';
import type { Commit } from '../git/objects.js';
import { runGit } from '../git/process.js';
import type { Repository } from '../git/repository.js';
import { holdsAll } from '../match/back/edits.js';
import { type Fate, sizeOf } from '../match/back/reversal.js';
import { rewordingsOf, type Spot, Versions } from '../match/back/spot.js';
import { linesOf } from '../match/back/step.js';
import type { TakeBack, Undo } from '../match/back/take-back.js';
import { DEFINITION } from '../match/cut/support.js';
import { canTakeOver } from '../match/find/moves.js';
import { MOST_CANDIDATES } from '../match/thresholds.js';
import { sidesThatLost } from '../match/trace/merge-blame.js';
import { isText, roleOf } from '../source/role.js';
import { fromBytes } from '../source/text.js';
import { readBlob } from '../workspace/change.js';
import { names, ownClaims, reasonFor } from './announcement.js';
import { type Case, linesIn } from './facts.js';
import { type Overlap, overlapOf } from './topic.js';
import { type Weighed, weigh } from './weigh.js';

/** How the output of esbuild and webpack starts, in lower case. */
const BUNDLE = /^var __(?:create|defprop|commonjs|getownpropnames) = |webpackbootstrap/m;

/** Characters of lost lines that a message is compared with. */
const LONGEST_TOPIC = 4000;

export interface Scene {
  takeBack: TakeBack;
  graph(): Promise<CommitGraph>;
  /** The messages that may speak for an undo, besides its own. */
  said(undoer: Commit): Promise<string[]>;
  /** Those with a trailer, which counts wherever it stands. */
  trailed: string[];
  /** Whether the two reach the main line together, as work in progress does. */
  isTogether(work: string, undoer: string): boolean;
}

export class Cases {
  readonly #scene: Scene;
  readonly #repository: Repository;
  readonly #versions = new Versions((blob) => linesOf(this.#repository, blob, blob));

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#repository = scene.takeBack.repository;
  }

  /** `parent` is the side from which a merge is seen. */
  async of(oid: string, undos: Undo[], parent?: GraphCommit): Promise<Case[]> {
    const { repository, past } = this.#scene.takeBack;
    const undoer = await repository.commit(oid);
    const said = [undoer.message, ...(await this.#scene.said(undoer))];
    const claims = await ownClaims(repository, said);
    await past.complete?.(undos.map(({ commit }) => commit));
    const cases: Case[] = [];
    for (const { commit, reworked, spots: found } of undos) {
      const all = await this.#outsideBundles(found);
      const work = await repository.commit(commit);
      const { spots, isOneSided } =
        undoer.parents.length > 1 ? await this.#ofMerge(oid, commit, all, parent) : { spots: all, isOneSided: false };
      if (spots.length === 0 || work.parents.length === 0 || repository.boundary().has(commit)) continue;
      const landings = await this.#landingsOf(commit, oid);
      const restored = spots.find(({ restores }) => restores)?.restores?.commit;
      const named = [work, ...landings.filter(({ message }) => !mergeOf(message).isPull)];
      const reason = [...said, ...this.#scene.trailed]
        .flatMap((message) => named.map(({ oid }) => reasonFor(message, oid)))
        .find(Boolean);
      cases.push({
        work,
        undoer,
        spots,
        reworked: [...reworked.values()].reduce((total, lines) => total + lines, 0),
        isRetested: this.#isRetested(spots, [...reworked.keys()]),
        ...this.#sizesOf(commit, spots),
        landings,
        isFix: await past.isFix(commit),
        isOneSided,
        // A branch into which requests are merged is a main line of its own.
        isTogether:
          this.#scene.isTogether(commit, oid) && ![work, ...landings].some(({ message }) => mergeOf(message).request),
        restored: restored === undefined ? undefined : await repository.commit(restored),
        reason,
        about: await this.#overlapOf(undoer, work, spots),
        isAnnounced: reason !== undefined || names(claims, work, landings),
      });
    }
    return cases;
  }

  /** The whole tree is searched for a second copy only of what would otherwise fail. */
  async weighed(cases: Case[]): Promise<Weighed[]> {
    const all = weigh(cases);
    const failing = all.filter(({ standing }) => standing === 'fails');
    const [one] = failing;
    return one && failing.length === 1 && (await this.#isCopied(one))
      ? weigh(cases.filter(({ work }) => work !== one.work))
      : all;
  }

  async #isCopied({ spots, undoer }: Case): Promise<boolean> {
    const major = spots.filter(({ isMinor }) => !isMinor);
    if (major.some(({ back, lost }) => back !== '' || !DEFINITION.test(lost))) return false;
    const lines = major.flatMap(({ lost }) => lost.match(/\S.*\S/g) ?? []).sort((a, b) => b.length - a.length);
    const [longest = ''] = lines;
    if (lines.length < 2 || longest.includes('\0')) return false;
    const { repository, wants } = this.#scene.takeBack;
    const grep = ['grep', '-z', '-l', '-I', '-F', '--no-color', '-e', fromBytes(longest).slice(0, 200)];
    const found = await runGit(repository.root, [...grep, undoer.oid, '--'], { accept: [1] });
    const paths = found
      .split('\0')
      .map((name) => name.slice(undoer.oid.length + 1))
      .filter(
        (path) => path && wants(path) && !isText(path) && major.every(({ work }) => canTakeOver(work.path, path)),
      );
    for (const path of paths.slice(0, MOST_CANDIDATES)) {
      const text = (await readBlob(repository, await repository.blobAt(undoer.oid, path)))?.toString('latin1') ?? '';
      if (holdsAll(text.split('\n'), lines)) return true;
    }
    return false;
  }

  /** A bundle may have any name. */
  async #outsideBundles(spots: Spot[]): Promise<Spot[]> {
    const kept: Spot[] = [];
    for (const spot of spots) {
      const { shown, trace } = spot;
      const isBundle =
        /\.[cm]?js$/.test(shown.file) && trace.left && BUNDLE.test((await this.#textOf(trace.left)).slice(0, 2000));
      if (isBundle) this.#scene.takeBack.bundles.add(shown.file);
      else kept.push(spot);
    }
    return kept;
  }

  /** Whether the work's tests get new lines in place of its own, which a stale copy cannot do. */
  #isRetested(spots: Spot[], reworked: string[]): boolean {
    const pathsOf = (wanted: Fate) => spots.flatMap(({ fate, work }) => (fate === wanted ? work.path : []));
    const undone = pathsOf('undone');
    return [...reworked, ...pathsOf('replaced')].some((path) => roleOf(path) === 'test' && !undone.includes(path));
  }

  async #overlapOf({ message }: Commit, { subject }: Commit, spots: Spot[]): Promise<Overlap> {
    const files = new Map(spots.flatMap(({ trace, shown }) => (trace.left ? [[trace.left, shown.file] as const] : [])));
    const texts = await Promise.all(
      [...files].map(async ([blob, path]) => `${path.toLowerCase()}\n${await this.#textOf(blob)}`),
    );
    const [lost = '', back = ''] = (['lost', 'back'] as const)
      .map((side) => spots.map((spot) => spot[side]).join('\n'))
      .map((text) => fromBytes(text.slice(0, LONGEST_TOPIC)));
    return overlapOf(message.replace(`* ${subject}`, ''), { subject, lost, back, texts });
  }

  readonly #textOf = memoized(16, async (blob) =>
    ((await readBlob(this.#repository, blob).catch(() => undefined)) ?? '').toString().toLowerCase(),
  );

  /** The share of a commit that is lost: of its source, unless no source is. */
  #sizesOf(commit: string, spots: Spot[]) {
    const { index, isSource } = this.#scene.takeBack;
    const works = index.works.get(commit) ?? [];
    const shareIn = (counts: (path: string) => boolean) => {
      const lost = linesIn(spots.filter(({ work }) => counts(work.path)));
      return Math.min(1, lost / sizeOf(works.flatMap(({ path, marks }) => (counts(path) ? marks : []))));
    };
    const inSource = spots.some(({ work }) => isSource(work.path));
    return {
      extent: shareIn((path) => !inSource || isSource(path)),
      whole: shareIn(() => true),
      paths: works.map(({ path }) => path),
      isAside: !inSource && works.some(({ path }) => isSource(path)),
    };
  }

  /** The merges that brought a commit in before the undo. */
  async #landingsOf(oid: string, undoer: string): Promise<Commit[]> {
    const graph = await this.#scene.graph();
    const [commit, later] = [graph.get(oid), graph.get(undoer)];
    const earlier = (commit ? graph.mergesOf(commit) : []).filter(
      (merge) => merge !== later && (!later || graph.leadsTo(merge, later)),
    );
    return Promise.all(earlier.map((merge) => this.#repository.commit(merge.oid)));
  }

  /** A merge is not blamed for what it only carries over from a side that has undone it. */
  async #ofMerge(oid: string, commit: string, all: Spot[], parent: GraphCommit | undefined) {
    const graph = await this.#scene.graph();
    const [parents, work] = [graph.get(oid)?.parents ?? [], graph.get(commit) as GraphCommit];
    const sides = parents.filter((side) => graph.leadsTo(work, side));
    const others = sides.filter((side) => side !== parent);
    const spots: Spot[] = [];
    // What one side has brought and taken back by itself is no change of that side's, and Git takes the other's lines.
    const isNetChange = ({ restores }: Spot) =>
      !restores || parents.every((side) => graph.leadsTo(graph.get(restores.commit) ?? side, side));
    for (const spot of all.filter(isNetChange)) {
      const has = async ({ oid }: GraphCommit) => (await this.stateAt(oid, spot)) === 'kept';
      const carried = parent && (await sidesThatLost(graph, { having: parent, others }, has));
      if (!carried?.length) spots.push(spot);
    }
    return { spots, isOneSided: sides.length < parents.length };
  }

  /** How a spot stands in a commit, in its file under the newest of its names that the commit has. */
  async stateAt(oid: string, spot: Spot) {
    const state = await this.#stateAt(oid, spot);
    const came = state === 'changed' ? rewordingsOf(spot, this.#scene.takeBack.index.lifeOf(spot.shown.file)) : [];
    for (const keys of came)
      if ((await this.#stateAt(oid, { ...spot, trace: { ...spot.trace, came: keys } })) === 'lost') return 'lost';
    return state;
  }

  async #stateAt(oid: string, { shown, trace }: Spot) {
    for (const path of this.#scene.takeBack.index.lifeOf(shown.file).names.toReversed()) {
      const names = path.split('/');
      const { entry, depth } = await this.#repository.descend(oid, names);
      if (depth !== names.length || !entry || entry.kind === 'folder') continue;
      const isSame = entry.oid === trace.left;
      return entry.kind === 'file' || isSame ? this.#versions.stateOf(shown.file, trace, entry.oid) : 'kept';
    }
    return this.#versions.stateOf(shown.file, trace, undefined);
  }
}
