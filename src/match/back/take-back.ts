// From one step between two trees to the earlier commits that it takes back. `scan --base` is one step, and `scan` is
// every step.
import { groupBy, mapPooled } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import type { FilePatch } from '../../git/patches.js';
import type { Repository } from '../../git/repository.js';
import { isData } from '../../source/role.js';
import { Source } from '../../source/source.js';
import { readBlob } from '../../workspace/change.js';
import { attempt } from '../../workspace/committed.js';
import type { FileKind } from '../../workspace/file-kinds.js';
import { blobFiles, type FileSet } from '../../workspace/file-set.js';
import type { Hunk } from '../cut/hunk.js';
import { majorOf, withoutMinor } from '../cut/minor.js';
import { changedFilesOf } from '../cut/of-commits.js';
import { hunksIn } from '../cut/patch.js';
import { decide, type Finding, type Located, looksOf, shareOf } from '../decide.js';
import { typeOf } from '../find/candidates.js';
import { sightingsOf } from '../find/in-tree.js';
import { Judge } from '../judge.js';
import { MOST_HUNKS_JUDGED } from '../thresholds.js';
import { disabledBy, mayDisable } from './disabling.js';
import { type Edits, editsOf, keyOf, lineEditsBetween, sizeOf } from './edits.js';
import { comesUnfixed, type FileLife, isGuard, type Lead, LineIndex, type Work } from './line-index.js';

const FILES_AT_ONCE = 8;

/** The files in which one tree differs from an earlier one. */
export type Step = FilePatch[];

/** What a step does to one earlier commit. */
export interface Undo {
  commit: string;
  /** For some of its files, by their names then, what the step does to them. */
  files: Map<string, FilePatch>;
  /** Where each of its hunks that held before the step stands after it. Each hunk has the file's name in that commit. */
  located: Located[];
  /** Those whose unfixed code is back and, if the search is thorough, the guards that other code has replaced. */
  lost: Located[];
}

export class TakeBack {
  readonly index = new LineIndex();
  readonly judge = new Judge();
  readonly #repository: Repository;
  readonly #kindOf: (path: string) => FileKind;
  readonly #isThorough: boolean;
  readonly #edits = new WeakMap<FilePatch, Edits | Promise<Edits>>();

  /** A thorough search also takes in docs, generated and lock files, and guards that other code has replaced. */
  constructor(repository: Repository, kindOf: (path: string) => FileKind, isThorough = false) {
    [this.#repository, this.#kindOf, this.#isThorough] = [repository, memoized(1 << 16, kindOf), isThorough];
  }

  /** Whether a file counts without a thorough search. */
  isUsual(path: string): boolean {
    return ['source', 'test'].includes(this.#kindOf(path));
  }

  wants(path: string): boolean {
    return this.#isThorough ? this.#kindOf(path) !== 'own' : this.isUsual(path);
  }

  /** Guards what a commit has done from here on. */
  record(commit: string, step: Step): void {
    for (const file of this.#weighing(step)) {
      const edits = file.before && file.after && file.edits() && this.#editsOf(file);
      if (edits && 'edits' in edits) this.index.lifeOf(file.path).record({ commit, path: file.path }, edits);
    }
  }

  /** Of the work that `counts`, what the step takes back. A file that is not `watched` can only receive code. */
  async by(step: Step, counts: (work: Work, file: FilePatch) => boolean = () => true, watched = step): Promise<Undo[]> {
    const known = watched.filter(({ oldPath, before }) => before && this.index.files.get(oldPath)?.works.length);
    if (known.length === 0) return [];
    const lives = known.map((file) => ({ file, life: this.index.lifeOf(file.oldPath) }));
    const suspects = await mapPooled(lives, FILES_AT_ONCE, async ({ file, life }) =>
      [...new Set(await this.#suspectsIn(step, file, life))].filter((work) => counts(work, file)),
    );
    const commits = new Set(suspects.flat().map(({ commit }) => commit));
    if (commits.size === 0) return [];
    const met = lives.flatMap(({ file, life }) =>
      life.works.flatMap((work) => (commits.has(work.commit) && counts(work, file) ? { ...work, file } : [])),
    );
    const sides = sidesOf(this.#repository, step);
    const undos = await mapPooled([...groupBy(met, ({ commit }) => commit)], FILES_AT_ONCE, ([commit, works]) =>
      this.verdictOn(commit, new Map(works.map(({ path, file }) => [path, file])), sides),
    );
    return undos.filter(({ lost }) => lost.length > 0);
  }

  async verdictOn(commit: string, files: Map<string, FilePatch>, { before, after }: Sides): Promise<Undo> {
    const held = new Map<Hunk, { hunk: Hunk; earlier: Finding }>();
    for (const [name, hunks] of groupBy(await this.#hunksOf(commit, files), (hunk) => hunk.file)) {
      const file = files.get(name) as FilePatch;
      for (const hunk of await this.#touched(hunks, file)) {
        const earlier = await this.judge.inFile(hunk, before, file.oldPath);
        if (looksOf(earlier) === 'present')
          held.set(file.path === name ? hunk : { ...hunk, file: file.path }, { hunk, earlier });
      }
    }
    const isLookAlike = async (hunk: Hunk, path: string) => {
      const [was, is] = [await this.judge.inFile(hunk, before, path), await this.judge.inFile(hunk, after, path)];
      return looksOf(was) === looksOf(is) && shareOf(was) >= shareOf(is);
    };
    const sightings = await sightingsOf({
      judge: this.judge,
      patch: { hunks: [...held.keys()], isLookAlike },
      files: after,
      copies: 'none',
    });
    const { located: decided } = decide(sightings.map((one) => ({ ...one, earlier: held.get(one.hunk)?.earlier })));
    const located = decided.map((one) => ({ ...one, hunk: held.get(one.hunk)?.hunk ?? one.hunk }));
    const isLost = ({ verdict, hunk }: Located) =>
      verdict === 'absent' || (this.#isThorough && verdict === 'rewritten' && isGuard(hunk.removed, hunk.added));
    return { commit, files, located, lost: located.filter(isLost) };
  }

  /** The number of lines that a commit changes: in the files that people write or, if none is among `paths`, in those. */
  async sizeOf(commit: string, paths: string[]): Promise<number> {
    const all = [...(await this.#cut(commit)).keys()];
    const isAlike = (path: string) => this.isUsual(path) === paths.some((one) => this.isUsual(one));
    return sizeOf(await this.#hunksOf(commit, new Set(all.filter(isAlike))));
  }

  async #suspectsIn(step: Step, file: FilePatch, life: FileLife): Promise<Work[]> {
    const own = this.#editsOf(file);
    const edits = 'edits' in own ? own : await own;
    const leads = groupBy(life.leadsIn(edits), ({ kind }) => kind);
    const taken = leads.get('taken') ?? [];
    const isReplaced = this.#isThorough && this.isUsual(file.path);
    const found: Lead[] = [...(leads.get('undone') ?? []), ...((isReplaced && leads.get('replaced')) || [])];
    const isAlike = ({ path, after }: FilePatch) =>
      after && typeOf(path) === typeOf(file.path) && this.#kindOf(path) === this.#kindOf(file.path);
    for (const other of taken.length > 0 ? step.filter(isAlike).slice(0, MOST_HUNKS_JUDGED) : []) {
      const theirs = await this.#editsOf(other);
      found.push(...taken.filter((lead) => comesUnfixed(lead, theirs)));
    }
    const disabling = edits.edits.find(({ raw }) => mayDisable(file.path, raw))?.raw;
    const text =
      disabling &&
      (await attempt(() => this.judge.textOf(file.after, file.path, () => readBlob(this.#repository, file.after))));
    const isWanted = (key: number) => life.authorsOf(key).length > 0;
    const keys =
      disabling && text && 'text' in text
        ? await attempt(() => Source.ask(text, (source) => disabledBy(disabling, source, isWanted)))
        : [];
    return [
      ...found.map(({ mark }) => mark.work),
      ...(Array.isArray(keys) ? keys : []).flatMap((key) => life.authorsOf(key)),
    ];
  }

  #editsOf(file: FilePatch): Edits | Promise<Edits> {
    const ofBlobs = async () => {
      const [before, after] = await Promise.all(
        [file.before, file.after].map((blob) => readBlob(this.#repository, blob)),
      );
      return editsOf(lineEditsBetween(before, after));
    };
    const raws = this.#edits.has(file) ? undefined : file.edits();
    const edits = this.#edits.get(file) ?? (raws ? editsOf(raws) : ofBlobs());
    this.#edits.set(file, edits);
    return edits;
  }

  /** Where a commit changes source files, its tests and docs do not count. */
  #weighing<T extends { path: string }>(files: T[]): T[] {
    const hasSource = files.some(({ path }) => this.#kindOf(path) === 'source');
    return files.filter(({ path }) => this.wants(path) && !(hasSource && ['test', 'doc'].includes(this.#kindOf(path))));
  }

  /** The hunks of each of a commit's files that count, cut when they are asked for. */
  readonly #cut = memoized(16, async (commit) => {
    const changed = await this.#repository.changedFiles((await this.#repository.commit(commit)).parents[0], commit);
    const files = this.#weighing(changedFilesOf(this.#repository, this.judge, changed)).filter(
      ({ deleted }) => !deleted,
    );
    return new Map(files.map((file) => [file.path, once(() => hunksIn(file, false))]));
  });

  async #hunksOf(commit: string, asked: { has(path: string): boolean }): Promise<Hunk[]> {
    const files = [...(await this.#cut(commit))];
    const hunks = (
      await mapPooled(
        files.filter(([path]) => asked.has(path)),
        FILES_AT_ONCE,
        ([, cut]) => cut(),
      )
    ).flat();
    const hasMore = files.some(([path]) => !asked.has(path) && !isData(path) && this.#kindOf(path) === 'source');
    return hasMore ? majorOf(hunks) : withoutMinor(hunks);
  }

  /** Of a great many hunks in one file, those that have a line in common with the step. */
  async #touched(hunks: Hunk[], file: FilePatch): Promise<Hunk[]> {
    if (hunks.length <= MOST_HUNKS_JUDGED) return hunks;
    const { gone, come } = await this.#editsOf(file);
    const has = (text: string, keys: Set<number>) =>
      text
        .split(/\n|(?<=[;{},])/)
        .concat(text.split('\n'))
        .some((line) => keys.has(keyOf(line)));
    const [back, lost] = [
      hunks.filter(({ removed }) => has(removed, come)),
      hunks.filter(({ added }) => has(added, gone)),
    ];
    return [...new Set([...back, ...lost])].slice(0, MOST_HUNKS_JUDGED);
  }
}

/** The two sides of a step. Code can have gone only into the files that it has written. */
export type Sides = Record<'before' | 'after', FileSet>;

export function sidesOf(repository: Repository, step: Omit<FilePatch, 'edits'>[]): Sides {
  const filesOf = (entries: [string, string | undefined][]) =>
    blobFiles(
      repository,
      once(async () => new Map(entries.filter((entry): entry is [string, string] => entry[1] !== undefined))),
    );
  return {
    before: filesOf(
      step.flatMap(({ oldPath, path, before }): [string, string | undefined][] => [
        [path, before],
        [oldPath, before],
      ]),
    ),
    after: filesOf(step.map(({ path, after }) => [path, after])),
  };
}
