// What the signs of an accident are read from, and their thresholds. They were set on real accidents and real commits.
import type { Commit } from '../git/objects.js';
import type { Spot } from '../match/back/spot.js';
import { IMPORT } from '../match/cut/minor.js';
import { isData, isText } from '../source/role.js';
import { claimsIn, names } from './announcement.js';
import { isSameJob, isSameSubject, type Overlap, speaksOfRemoval } from './topic.js';

export const DAY = 86_400_000;
/** A stale copy mostly lacks the work of the last week, and seldom that of more than a month. */
export const YOUNG = 8 * DAY;
export const RECENT = 31 * DAY;
/** Of what a commit did to a file, or of the whole commit. The rest has changed in between, or is like other lines. */
export const ALL = 0.8;
export const MUCH = 0.5;
/** Authors take back less than this of their own work in passing, and with no old line back, more than a sliver. */
export const SOME = 0.2;
export const SLIVER = 0.1;
/** How much a message must share with the work to outweigh a faint sign, a weak one, a strong one, and any. */
export const NEARLY_ABOUT = 0.5;
export const ABOUT = 1;
export const WELL_ABOUT = 1.5;
export const PLAINLY_ABOUT = 2.5;
/** Other lines that change around a place. With more, someone is at work there; with many more, has rewritten it. */
export const AT_WORK = 4;
export const BUSY = 12;

/** One earlier commit, and what an undoer does to it. */
export interface Case {
  work: Commit;
  undoer: Commit;
  spots: Spot[];
  /** How many of its other lines the undoer rewrites, and whether some are of its tests. */
  reworked: number;
  isRetested: boolean;
  /** The lost share of its source, and of all of it. */
  extent: number;
  whole: number;
  /** Its source stays, and only tests or prose go. */
  isAside: boolean;
  /** The files that it has changed. */
  paths: string[];
  /** The merges that brought it in. */
  landings: Commit[];
  isFix: boolean;
  /** The undoer is a merge, of which only one side had the work. */
  isOneSided: boolean;
  /** Both are of one branch. */
  isTogether: boolean;
  /** What the work had taken back itself, and is now restored. */
  restored: Commit | undefined;
  reason: string | undefined;
  isAnnounced: boolean;
  about: Overlap;
}

export const isCode = ({ shown: { file } }: Spot) => !isText(file) && !file.endsWith('.svg');

export const linesIn = (spots: Spot[]) => spots.reduce((total, { lines }) => total + lines, 0);

export function factsOf(one: Case) {
  const { work, undoer, landings, restored } = one;
  // A job that writes its state into the repository goes back and forth.
  const isRoutine = isSameJob(work.subject, undoer.subject);
  const spots = one.spots.filter(({ shown }) => !(isRoutine && isData(shown.file)));
  const undone = spots.filter(({ fate }) => fate === 'undone');
  // Where a fix swaps a dependency, the import is its code.
  const isSwap = ({ lost, back }: Spot) =>
    one.isFix && one.extent >= MUCH && [lost, back].every((text) => IMPORT.test(text.trim()));
  const major = undone.filter((spot) => (!spot.isMinor || isSwap(spot)) && !spot.isTakenOver);
  const displaced = spots.filter(
    ({ fate, isTraceless, isMinor, share }) => fate === 'replaced' && isTraceless && !isMinor && share >= ALL,
  );
  const landed = Math.max(work.time, ...landings.map(({ time }) => time));
  const age = Math.max(0, undoer.time - landed);
  const isOldBack = major.some(({ back }) => back !== '');
  // Lines only go, under a subject that speaks of taking something away and has a word of theirs.
  const isCutOut = !isOldBack && speaksOfRemoval(undoer.subject) && one.about.weight >= NEARLY_ABOUT;
  const isByOther = work.author !== undoer.author;
  const isFollowUp = !isByOther && age < RECENT && isSameSubject(work.subject, undoer.subject, one.whole < ALL);
  return {
    ...one,
    spots,
    undone,
    major,
    /** All that it did to a file has given way to code that has nothing in common with it. */
    displaced,
    /** Of the major ones, those that can be a fix. */
    code: one.isAside ? [] : major.filter(isCode),
    age,
    about: one.about.weight + (one.isRetested ? WELL_ABOUT : 0) + (isCutOut ? ABOUT : 0),
    words: one.about.words,
    /** The file of which all that the work had done is gone. */
    rewound: major.find(({ share, back, beside }) => share >= ALL && beside <= (back ? BUSY : AT_WORK))?.shown.file,
    /** Whole files go, under a message that speaks of removal or has some of their words. */
    isRemoval:
      (speaksOfRemoval(undoer.subject) || one.about.weight >= NEARLY_ABOUT) &&
      major.length > 0 &&
      major.every(({ trace }) => !trace.left),
    isOldBack,
    isByOther,
    isFollowUp,
    isReworked: one.reworked > MUCH * linesIn(major),
    // An author's own commits may be rebased together, which says nothing of their order.
    isOvertaken: Date.parse(undoer.date) < (isByOther ? landed : Date.parse(work.date)),
    guard: one.isAside ? undefined : spots.find((spot) => spot.isGuard && isCode(spot)),
    isRepair:
      restored !== undefined &&
      linesIn(major.filter(({ restores }) => restores)) >= ALL * linesIn(major) &&
      work.time - restored.time < RECENT &&
      (one.about.weight >= NEARLY_ABOUT || mayHaveSlipped(one, restored)),
  };
}

/** Whether the work may have taken `restored` back by accident itself. A fix that does nothing else has meant to. */
function mayHaveSlipped({ work, undoer, isFix, whole }: Case, restored: Commit): boolean {
  const isMeant = isSameSubject(work.subject, restored.subject, false) || names(claimsIn(work.message), restored, []);
  return !isMeant && (!isFix || whole < ALL || (undoer.author === restored.author && undoer.author !== work.author));
}

export type Facts = ReturnType<typeof factsOf>;

/** Nothing shows yet that it is meant. */
export const isOpen = (one: Facts) =>
  !(one.isTogether || one.isRepair || one.isAnnounced || one.isReworked || one.isRemoval || one.isFollowUp);
export const isOld = (one: { age: number }) => one.age >= RECENT;
/** Nobody has been at work there. */
export const isUntended = ({ beside }: Spot) => beside === 0;
