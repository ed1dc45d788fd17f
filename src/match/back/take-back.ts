// From one step between two trees to the earlier commits that it takes back. `scan --base` is one step, and `scan` is
// every step. Lines settle most of it, and the verdict is asked where they leave a doubt.

import { WitnessError } from '../../../ledger/errors.js';
import { groupBy, mapPooled } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import type { FilePatch } from '../../git/patches.js';
import type { Repository } from '../../git/repository.js';
import { isMachineMade, isNewsFragment, isText } from '../../source/role.js';
import { Source } from '../../source/source.js';
import type { FileKind } from '../../workspace/file-kinds.js';
import { FILES_AT_ONCE } from '../cut/patch.js';
import { typeOf } from '../find/candidates.js';
import { disabledBy, mayDisable } from './disabling.js';
import { Drops } from './drops.js';
import { type Edit, Edits, editOfIds } from './edits.js';
import { exactSpots } from './exact.js';
import { HunkJudge } from './judged.js';
import { comesUnfixed, type Lead } from './leads.js';
import { type Contact, type FileLife, LineIndex, type Work } from './line-index.js';
import { isAllOf, isJudged, type Meeting, meetingsIn, reworkedAt, spotsAt } from './meeting.js';
import { arrivalsIn, originsIn } from './moved.js';
import { countBeside, type Spot } from './spot.js';
import { StepFile, StepFiles } from './step.js';

/** What a step does to one earlier commit. */
export interface Undo {
  commit: string;
  spots: Spot[];
  /** For each of its files in which the step rewrites other lines of it, how many. */
  reworked: Map<string, number>;
}

/** The history before a step. Where it is not all in the index, it is read as it is needed. */
export interface Past {
  /** False where that is known without reading anything. */
  mayBeFix(commit: string): boolean;
  isFix(commit: string): Promise<boolean>;
  /** Has these commits recorded in all of their files. */
  complete?(commits: string[]): Promise<void>;
  /** Has the earlier work in the files of these recorded. */
  extend?(works: Pick<Work, 'commit' | 'path' | 'order'>[]): Promise<void>;
}

export interface Question {
  /** Only work before this order counts, and of that only some. */
  order: number;
  counts(work: Work, file: StepFile): boolean;
  /** The other files can only receive code. */
  watched?: StepFile[];
  /** Those were changed by an earlier commit, and all that is asked is whether their code returns unfixed. */
  isReturn?: boolean;
  sieve?: Sieve;
}

/** Where there are many steps, it spares the work on what cannot be worth a word. */
export interface Sieve {
  isRecent(commit: string): boolean;
  /** Whether what the edit has left is still there in the end. */
  stands(edit: Edit): boolean;
  matters(commit: string, meetings: Meeting[]): boolean;
}

const NO_SIEVE: Sieve = { isRecent: () => true, stands: () => true, matters: () => true };

export class TakeBack {
  readonly index = new LineIndex();
  readonly drops = new Drops();
  /** By path, why a file could not be judged. */
  readonly unread = new Map<string, WitnessError>();
  /** Generated files that were known only by their content. */
  readonly bundles = new Set<string>();
  readonly repository: Repository;
  readonly #judge: HunkJudge;
  readonly past: Past;
  readonly #originsOf = originsIn(this.index);
  readonly wants: (path: string) => boolean;
  readonly isSource: (path: string) => boolean;

  /** A thorough search also takes in generated and lock files, and the fragments of a changelog. */
  constructor(repository: Repository, kindOf: (path: string) => FileKind, past: Past, isThorough = false) {
    this.wants = memoized(
      1 << 16,
      (path) => kindOf(path) !== 'own' && (isThorough || !(isMachineMade(path) || isNewsFragment(path))),
    );
    this.isSource = memoized(1 << 16, (path) => kindOf(path) !== 'test' && !isText(path) && !isMachineMade(path));
    [this.repository, this.past, this.#judge] = [repository, past, new HunkJudge(repository, this.isSource)];
  }

  stepOf(files: FilePatch[]): StepFiles {
    const wanted = files.flatMap((file) => (this.wants(file.path) ? new StepFile(file) : []));
    return new StepFiles(this.repository, wanted);
  }

  /** Guards what a commit has done from here on. */
  async record(commit: string, order: number, { files }: StepFiles): Promise<void> {
    for (const file of files) {
      const { path, before, after, patch } = file;
      const edits = file.edits ?? (await this.#read(file));
      if (edits) this.index.record({ commit, path, order, isWholeFile: !patch.pointers && !before !== !after }, edits);
    }
  }

  async by(step: StepFiles, question: Question): Promise<Undo[]> {
    const returns = question.watched ? [] : [...this.drops.returnsIn(step)];
    const undos = await this.#within(step, question);
    for (const [{ commit, file }, receivers] of returns) {
      await this.past.extend?.([{ commit, path: file.patch.oldPath, order: 0 }]);
      const order = this.index.files.get(file.patch.oldPath)?.works.get(commit)?.order ?? question.order;
      const received = [...receivers].map(
        ({ patch }) => new StepFile({ ...patch, before: patch.path === file.path ? undefined : patch.before }),
      );
      const both = new StepFiles(this.repository, [file, ...received]);
      for (const undo of await this.#within(both, { ...question, order, watched: [file], isReturn: true }))
        if (!undos.some(({ commit }) => commit === undo.commit)) undos.push(undo);
    }
    return undos;
  }

  async #within(step: StepFiles, question: Question): Promise<Undo[]> {
    const { order, counts, isReturn, watched = step.files } = question;
    const { isRecent, stands, matters } = question.sieve ?? NO_SIEVE;
    const known = watched.flatMap((file) => {
      const life = this.index.files.get(file.patch.oldPath);
      return life?.works.size ? { file, life } : [];
    });
    const unread = known.filter(({ file }) => !file.edits);
    await mapPooled(unread, FILES_AT_ONCE, ({ file }) => this.#read(file));
    for (const { file, life } of known) if (file.patch.pointers) await this.#settlePointer(file, life);
    const mayMove = once(() =>
      step.files.some(({ edits }) => edits?.edits.some((edit) => edit.comeCode > 1 && stands(edit)) ?? true),
    );
    const isOpen = (edit: Edit) => stands(edit) || (edit.goneCode > edit.comeCode + 1 && mayMove());
    const own = known.flatMap(({ file, life }) =>
      file.edits && (file.isOpaque || file.edits.edits.some(isOpen))
        ? { file, contact: life.contactWith(file.edits, order) }
        : [],
    );
    const meetings: Meeting[] = [];
    for (const { file, contact } of [...own, ...(await this.#beforeMoves(own, counts))]) {
      const disabling = file.before
        ? contact.step.edits.filter((edit) => stands(edit) && mayDisable(file.path, edit.raw))
        : [];
      const disabled = disabling.length > 0 ? await this.#disabledBy(disabling, file, contact) : [];
      // Of other work than a fix, only all of a recent one is worth the verdict.
      const isWorthLeads = ({ commit }: Work, isAll: boolean) =>
        this.past.mayBeFix(commit) || (isAll && isRecent(commit));
      const interest = { counts: (work: Work) => counts(work, file), isWorthLeads, stands };
      for (const one of meetingsIn(file, contact, disabled, interest))
        meetings.push(
          isReturn ? { ...one, reversals: [], leads: one.leads.filter(({ kind }) => kind === 'taken') } : one,
        );
    }
    const commits = [...groupBy(meetings, ({ work }) => work.commit)].filter(
      ([commit, some]) =>
        some.some(({ reversals, leads }) => reversals.length + leads.length > 0) && matters(commit, some),
    );
    const undos = await mapPooled(commits, FILES_AT_ONCE, ([commit, some]) => this.#undoOf(step, commit, some, stands));
    const found = undos.flatMap((undo) => undo.spots);
    const spots = groupBy(found, ({ shown }) => shown.file);
    for (const { path, edits } of spots.size > 0 ? step.files : [])
      if (edits && spots.has(path)) countBeside(spots.get(path) ?? [], edits);
    return undos.filter((undo) => undo.spots.length > 0);
  }

  /** A submodule that is checked out can tell that a commit which it never pointed to is from before one that it did. */
  async #settlePointer(file: StepFile, { works }: FileLife): Promise<void> {
    const [[before, after], submodule] = [file.patch.pointers ?? [], this.repository.submodule(file.path)];
    if (!before || !after || !(await submodule?.holds(before, after))) return;
    const marks = [...works.values()].sort((a, b) => a.order - b.order).flatMap((work) => work.marks);
    for (const { was, is } of marks) {
      if (was === '' || !(await submodule?.holds(before, is.trim())) || (await submodule?.holds(after, is.trim())))
        continue;
      file.edits = new Edits(file.path, editOfIds([before, was.trim()]));
      return;
    }
  }

  async #beforeMoves(contacts: { file: StepFile; contact: Contact }[], counts: Question['counts']) {
    const all = contacts.map(({ file, contact }) => ({
      file,
      step: contact.step,
      arrivals: file.isOpaque || !file.after ? [] : arrivalsIn(contact).filter(({ work }) => counts(work, file)),
    }));
    await this.past.complete?.(all.flatMap(({ arrivals }) => arrivals.map(({ work }) => work.commit)));
    const moves = all.flatMap(({ arrivals, ...rest }) =>
      this.#originsOf(arrivals).map((source) => ({ source, ...rest })),
    );
    await this.past.extend?.(moves.map(({ source }) => source));
    return moves.map(({ file, step, source }) => ({ file, contact: source.life.contactWith(step, source.order) }));
  }

  /** Code that has left its place is asked about only if it turns up unfixed. */
  async #worthAsking(step: StepFiles, { work, file, leads }: Meeting, stands: Sieve['stands']): Promise<Lead[]> {
    const isAll = isAllOf(work, new Set(leads.map(({ mark }) => mark)).size);
    // What else can happen to other work than a fix, its lines show.
    const isHidden = leads.some(({ kind }) => kind !== 'undone');
    if (!(isAll && isHidden) && !(await this.past.isFix(work.commit))) return [];
    const isLike = (path: string) =>
      typeOf(path) === typeOf(file.path) && this.isSource(path) === this.isSource(file.path);
    const others = leads.some(({ kind }) => kind === 'taken') ? await step.destinations(isLike) : [];
    return leads.filter((lead) =>
      lead.kind === 'taken' ? others.some(({ edits }) => comesUnfixed(lead, edits as Edits, stands)) : file.after,
    );
  }

  async #disabledBy(disabling: Edit[], file: StepFile, { life, end }: Contact): Promise<Lead[]> {
    const text = await this.#unlessUnreadable(file, () => this.#judge.textOf(file));
    if (!text) return [];
    const writersOf = (key: number) => life.writersOf(key).filter(({ work }) => work.order < end);
    const found = await Source.ask(text, () => disabledBy(disabling, text, (key) => writersOf(key).length > 0));
    const replaced = disabling.flatMap((edit) => [...edit.gone.keys()].map((key) => ({ key, edit })));
    return [...found, ...replaced].flatMap(({ key, edit }) =>
      writersOf(key).map((mark) => ({ kind: 'disabled', mark, edit })),
    );
  }

  async #undoOf(step: StepFiles, commit: string, met: Meeting[], stands: Sieve['stands']): Promise<Undo> {
    const meetings: (Meeting & { spots: Spot[] })[] = [];
    for (const one of met) {
      const spots = one.reversals.length > 0 ? await exactSpots(step, one.file, one.contact, one.reversals) : [];
      const isSettled =
        one.leads.length === 0 || (spots[0]?.share === 1 && spots.every(({ fate }) => fate === 'undone'));
      meetings.push({ ...one, spots, leads: isSettled ? [] : await this.#worthAsking(step, one, stands) });
    }
    const asked = meetings.find(({ leads }) => leads.length > 0);
    const suspects = asked ? meetings.filter(({ file, work }) => isJudged(file, work)) : [];
    const judged = asked && (await this.#unlessUnreadable(asked.file, () => this.#judge.spotsOf(step, suspects)));
    const [spots, reworked] = [[] as Spot[], new Map<string, number>()];
    const byWork = groupBy(judged || [], ({ work }) => work);
    for (const one of meetings) {
      const own = spotsAt(one, one.spots, judged && (byWork.get(one.work) ?? []));
      const others = reworkedAt(one, own);
      for (const spot of own) spots.push(spot);
      if (others > 0) reworked.set(one.work.path, others);
    }
    return { commit, spots, reworked };
  }

  #read(file: StepFile) {
    return this.#unlessUnreadable(file, () => file.read(this.repository));
  }

  async #unlessUnreadable<T>({ path }: StepFile, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof WitnessError)) throw error;
      return void this.lacks(path, error);
    }
  }

  readonly lacks = (path: string, error: WitnessError) => this.unread.set(path, error);
}
