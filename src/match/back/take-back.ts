// From one step between two trees to the earlier commits that it takes back. `scan --base` is one step, and `scan` is
// every step.

import { groupBy, mapPooled } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import { CONTEXT, type FilePatch } from '../../git/patches.js';
import type { Repository } from '../../git/repository.js';
import { isData } from '../../source/role.js';
import { Source } from '../../source/source.js';
import { readBlob } from '../../workspace/change.js';
import type { FileKind } from '../../workspace/file-kinds.js';
import { blobFiles, type FileSet } from '../../workspace/file-set.js';
import { codeOf } from '../code/code.js';
import type { Hunk } from '../cut/hunk.js';
import { majorOf, withoutMinor } from '../cut/minor.js';
import { changedFilesOf } from '../cut/of-commits.js';
import { hunksIn } from '../cut/patch.js';
import { decide, type Finding, type Located, looksOf, type Sighting, shareOf } from '../decide.js';
import { typeOf } from '../find/candidates.js';
import { sightingsOf } from '../find/in-tree.js';
import { findIn, Judge } from '../judge.js';
import { MOST_DESTINATIONS, MOST_HUNKS_JUDGED } from '../thresholds.js';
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
  /** Only a thorough search comes upon it. */
  isRemote?: boolean;
}

/** A hunk that looks lost by itself. */
interface Suspect {
  commit: string;
  label: string;
  isRemote: boolean;
}

export class TakeBack {
  readonly index = new LineIndex();
  readonly judge = new Judge();
  readonly #repository: Repository;
  readonly #kindOf: (path: string) => FileKind;
  readonly #isThorough: boolean;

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
    const suspects = await mapPooled(lives, FILES_AT_ONCE, async ({ file, life }) => {
      const found: Suspect[] = [];
      const all = await this.#leadsIn(step, file, life, ({ mark }) => counts(mark.work, file));
      for (const [work, leads] of groupBy(all, ({ mark }) => mark.work))
        found.push(...(await this.#seemingLost(work, leads, file)));
      return found;
    });
    const commits = groupBy(suspects.flat(), ({ commit }) => commit);
    if (commits.size === 0) return [];
    const met = lives.flatMap(({ file, life }) =>
      life.works.flatMap((work) => (commits.has(work.commit) && counts(work, file) ? { ...work, file } : [])),
    );
    const sides = sidesOf(this.#repository, step);
    const undos = await mapPooled([...groupBy(met, ({ commit }) => commit)], FILES_AT_ONCE, async ([commit, works]) => {
      const suspect = new Set(commits.get(commit)?.map(({ label }) => label));
      const isTouched = async (hunk: Hunk, file: FilePatch) => {
        const { gone, come } = await this.#editsOf(file);
        return (
          suspect.has(labelOf(hunk)) || (hunk.added === '' ? hasLine(hunk.removed, come) : hasLine(hunk.added, gone))
        );
      };
      const undo = await this.verdictOn(commit, new Map(works.map(({ path, file }) => [path, file])), sides, isTouched);
      return { ...undo, isRemote: commits.get(commit)?.every(({ isRemote }) => isRemote) };
    });
    return undos.filter(({ lost }) => lost.length > 0);
  }

  /** A hunk that the step has not touched stands as it did, and is not looked for. */
  async verdictOn(
    commit: string,
    files: Map<string, FilePatch>,
    { before, after }: Sides,
    isTouched: (hunk: Hunk, file: FilePatch) => Promise<boolean> | boolean,
  ): Promise<Undo> {
    const [held, kept] = [new Map<Hunk, { hunk: Hunk; earlier: Finding }>(), [] as Sighting[]];
    for (const [name, hunks] of groupBy(await this.#hunksOf(commit, files), (hunk) => hunk.file)) {
      const file = files.get(name) as FilePatch;
      let judged = 0;
      for (const hunk of hunks) {
        const isJudged = judged < 2 * MOST_HUNKS_JUDGED && (await isTouched(hunk, file));
        const earlier = isJudged ? await this.judge.inFile(hunk, before, file.oldPath) : undefined;
        judged += Number(isJudged);
        if (!earlier) kept.push({ hunk, path: file.path, isKept: true });
        else if (looksOf(earlier) === 'present')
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
    const { located: decided } = decide([
      ...sightings.map((one) => ({ ...one, earlier: held.get(one.hunk)?.earlier })),
      ...kept,
    ]);
    const located = decided.map((one) => ({ ...one, hunk: held.get(one.hunk)?.hunk ?? one.hunk }));
    return { commit, files, located, lost: located.filter((one) => this.#isLost(one)) };
  }

  /** The number of lines that a commit changes: in the files that people write or, if none is among `paths`, in those. */
  async sizeOf(commit: string, paths: string[]): Promise<number> {
    const all = [...(await this.#cut(commit)).keys()];
    const isAlike = (path: string) => this.isUsual(path) === paths.some((one) => this.isUsual(one));
    return sizeOf(await this.#hunksOf(commit, new Set(all.filter(isAlike))));
  }

  /** Those of the hunks that the leads point to that look lost by themselves. Mostly none does, and the rest is spared. */
  async #seemingLost({ commit, path }: Work, leads: Lead[], file: FilePatch): Promise<Suspect[]> {
    const [all = [], text] = await Promise.all([
      this.#cut(commit).then((files) => files.get(path)?.()),
      this.#textOf(file),
    ]);
    const keys = new Set(leads.flatMap(({ mark }) => [...mark.added, ...mark.removed]));
    const lost: Suspect[] = [];
    let left = MOST_HUNKS_JUDGED;
    for (const hunk of all) {
      const last = codeOf(hunk.origin[0].file).lineAt(hunk.origin[0].end);
      const own = leads.filter(({ mark }) => mark.first <= last + CONTEXT && hunk.line <= mark.last + CONTEXT);
      // One very long line may have any number of hunks.
      if (own.length === 0 || (all.length > MOST_HUNKS_JUDGED && !hasLine(hunk.removed + hunk.added, keys))) continue;
      if (left-- === 0) break;
      const isElsewhere = own.some(({ kind }) => kind === 'taken' || kind === 'disabled');
      const finding = isElsewhere ? undefined : await findIn(hunk, text, { isRunning: true });
      const verdict = finding ? looksOf(finding) : 'absent';
      const isRemote = verdict !== 'absent' || own.every(({ kind }) => kind === 'replaced');
      if (this.#isLost({ ...finding, hunk, verdict })) lost.push({ commit, label: labelOf(hunk), isRemote });
    }
    return lost;
  }

  #isLost({ verdict, hunk, hasStrayed }: Omit<Located, 'path'>): boolean {
    if (verdict !== 'rewritten') return verdict === 'absent';
    return this.#isThorough && !hasStrayed && isGuard(hunk.removed, hunk.added);
  }

  #textOf({ path, after }: FilePatch) {
    return this.judge.texts.of(after, path, () => readBlob(this.#repository, after));
  }

  async #leadsIn(step: Step, file: FilePatch, life: FileLife, counts: (lead: Lead) => boolean): Promise<Lead[]> {
    const own = this.#editsOf(file);
    const edits = 'edits' in own ? own : await own;
    const leads = groupBy(life.leadsIn(edits).filter(counts), ({ kind }) => kind);
    const kinds = [
      'undone',
      ...(this.isUsual(file.path) ? ['rearranged', 'disabled', this.#isThorough && 'replaced'] : []),
    ];
    const found = file.after ? [...leads].flatMap(([kind, some]) => (kinds.includes(kind) ? some : [])) : [];

    const taken = leads.get('taken') ?? [];
    const isAlike = ({ path, after }: FilePatch) =>
      after && typeOf(path) === typeOf(file.path) && this.#kindOf(path) === this.#kindOf(file.path);
    for (const other of taken.length > 0 ? step.filter(isAlike).slice(0, MOST_DESTINATIONS) : []) {
      const theirs = await this.#editsOf(other);
      found.push(...taken.filter((lead) => comesUnfixed(lead, theirs)));
    }

    const disabling = edits.edits.filter(({ raw }) => mayDisable(file.path, raw));
    const text = disabling.length > 0 && (await this.#textOf(file));
    const leadsTo = (key: number) => life.leadsTo(key).filter(counts);
    const keys = text
      ? await Source.ask(text, () => disabledBy(disabling, text, (key) => leadsTo(key).length > 0))
      : [];
    return [...found, ...[...keys, ...disabling.flatMap(({ gone }) => [...gone.keys()])].flatMap(leadsTo)];
  }

  /** They are kept on the file: a WeakMap would carry each step's lines through a collection. */
  #editsOf(file: FilePatch & { keyed?: Edits | Promise<Edits> }): Edits | Promise<Edits> {
    const ofBlobs = async () => {
      const [before, after] = await Promise.all(
        [file.before, file.after].map((blob) => readBlob(this.#repository, blob)),
      );
      return editsOf(lineEditsBetween(before, after));
    };
    const raws = file.keyed ? undefined : file.edits();
    file.keyed ??= raws ? editsOf(raws) : ofBlobs();
    return file.keyed;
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
}

/** The same for a hunk however often its commit is cut. */
export const labelOf = ({ file, origin: [fixed, unfixed] }: Hunk) => `${fixed.start} ${unfixed.start} ${file}`;

/** A part of a very long line counts as one. */
const hasLine = (text: string, keys: Set<number>) =>
  [...text.split('\n'), ...text.split(/\n|(?<=[;{},])/)].some((line) => keys.has(keyOf(line)));

/** The two sides of a step. Code can have gone only into the files that it has written. */
export type Sides = Record<'before' | 'after', FileSet>;

export function sidesOf(repository: Repository, step: Step): Sides {
  const byPath = once(() => new Map(step.map((file) => [file.path, file])));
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
    after: {
      ...filesOf(step.map(({ path, after }) => [path, after])),
      gained: (path) =>
        byPath()
          .get(path)
          ?.edits()
          ?.flatMap(({ above, added, below }) => (added.length > 0 ? [...above, ...added, ...below] : []))
          .join('\n'),
    },
  };
}
