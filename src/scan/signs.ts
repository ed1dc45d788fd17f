// Whether what a commit takes back looks like an accident. It is pure: docs/scan.md has the rules in words.
import { clipped, duration, sample, short } from '../base/wording.js';
import type { Commit } from '../git/objects.js';
import type { Spot } from '../match/back/spot.js';
import { IMPORT } from '../match/cut/minor.js';
import { isData, isText, roleOf } from '../source/role.js';
import { claimsIn, names } from './announcement.js';
import { isSecurityFix } from './fix-commits.js';
import { isSameJob, isSameSubject, type Overlap, speaksOfRemoval } from './topic.js';

const DAY = 86_400_000;
/** A stale copy mostly lacks the work of the last week, and seldom that of more than a month. */
const YOUNG = 8 * DAY;
export const RECENT = 31 * DAY;
/** Of what a commit did to a file, or of the whole commit. The rest has changed in between, or is like other lines. */
export const ALL = 0.8;
const MUCH = 0.5;
const SOME = 0.2;
const SLIVER = 0.1;
/** How much a message must share with the work to outweigh a weak sign, a strong one, and any. */
const ABOUT = 1;
const WELL_ABOUT = 1.5;
const PLAINLY_ABOUT = 2.5;

/** Other lines that change around a place. With more, someone is at work there; with many more, has rewritten it. */
const AT_WORK = 4;
const BUSY = 12;

/** Characters. A longer message is that of a squash, which names an advisory in passing. */
const LONG_MESSAGE = 1500;

const UPDATE =
  /\b(?:updat|upgrad|bump|sync|(?:re-?)?vendor|import|re-?generat|refresh)\w*(?: (?:the|to|our|bundled|vendored|embedded))* ?([\w-]*)/i;
const VENDORED = /(?:^|\/)(?:vendor(?:ed)?|third[-_]?party|3rd[-_]?party|deps|extern(?:al)?s?|generated)\//i;

export const isUpdate = (subject: string) => UPDATE.test(subject);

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

export interface Weighed extends Case {
  /** `ordinary` is what most commits do to older ones, and is listed only on request. */
  standing: 'fails' | 'notice' | 'ordinary';
  signs: string[];
  /** The greater, the more it looks like an accident. */
  score: number;
}

function factsOf(one: Case) {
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
  const isCutOut = !isOldBack && speaksOfRemoval(undoer.subject) && one.about.weight >= MUCH;
  const isByOther = work.author !== undoer.author;
  const isFollowUp = !isByOther && age < RECENT && isSameSubject(work.subject, undoer.subject, one.whole < ALL);
  const isCode = ({ shown: { file } }: Spot) => !isText(file) && !file.endsWith('.svg');
  return {
    ...one,
    spots,
    undone,
    major,
    /** All that it did to a file has given way to code that has nothing in common with it. */
    displaced,
    /** Of those, what can be a fix. */
    code: one.isAside ? [] : major.filter(isCode),
    age,
    about: one.about.weight + (one.isRetested ? WELL_ABOUT : 0) + (isCutOut ? ABOUT : 0),
    words: one.about.words,
    /** The file of which all that the work had done is gone. */
    rewound: major.find(({ share, back, beside }) => share >= ALL && beside <= (back ? BUSY : AT_WORK))?.shown.file,
    /** Whole files go, under a message that speaks of removal or has some of their words. */
    isRemoval:
      (speaksOfRemoval(undoer.subject) || one.about.weight >= MUCH) &&
      major.length > 0 &&
      major.every(({ trace }) => !trace.left),
    isOldBack,
    isByOther,
    isFollowUp,
    isReworked: one.reworked > MUCH * major.reduce((total, { lines }) => total + lines, 0),
    // An author's own commits may be rebased together, which says nothing of their order.
    isOvertaken: Date.parse(undoer.date) < (isByOther ? landed : Date.parse(work.date)),
    guard: one.isAside ? undefined : spots.find((spot) => spot.isGuard && isCode(spot)),
    isRepair:
      restored !== undefined &&
      major.every(({ restores }) => restores) &&
      work.time - restored.time < RECENT &&
      (one.about.weight >= MUCH || mayHaveSlipped(one, restored)),
  };
}

/** Whether the work may have taken `restored` back by accident itself. A fix that does nothing else has meant to. */
function mayHaveSlipped({ work, undoer, isFix, whole }: Case, restored: Commit): boolean {
  const isMeant = isSameSubject(work.subject, restored.subject, false) || names(claimsIn(work.message), restored, []);
  return !isMeant && (!isFix || whole < ALL || (undoer.author === restored.author && undoer.author !== work.author));
}

type Facts = ReturnType<typeof factsOf>;

interface Sign {
  /** The overlap of the message with the work from which the sign no longer counts. */
  outweighedBy: number;
  /** In words, if it holds. `all` are the commits that the same undoer takes back. */
  of(facts: Facts, all: Facts[]): string | false | undefined;
}

const lately = (age: number) => (age <= DAY ? 'the last day' : `the last ${Math.ceil(age / DAY)} days`);
const isOpen = (one: Facts) =>
  !(one.isTogether || one.isRepair || one.isAnnounced || one.isReworked || one.isRemoval || one.isFollowUp);
const isStale = (one: Facts) => one.rewound !== undefined && isOpen(one);
const isOld = (one: Facts) => one.age >= RECENT;
/** Nobody has been at work there. */
const isUntended = ({ beside }: Spot) => beside === 0;

const FIX_LOST = 'a fix is taken back, and nothing shows that the change is about it';

/** Any one of these fails. */
const SIGNS: Sign[] = [
  {
    outweighedBy: ABOUT,
    of: ({ isOneSided, displaced, isReworked }) =>
      isOneSided &&
      displaced.length > 0 &&
      !isReworked &&
      'both sides have added code at this place, and the merge keeps only one',
  },
  {
    outweighedBy: MUCH,
    of: (one) =>
      isOpen(one) &&
      one.age < YOUNG &&
      (one.isByOther || one.whole >= ALL) &&
      one.displaced.some(({ isGuard, lines }) => !isGuard && lines > 1) &&
      `unrelated code stands in the place of a change of ${lately(one.age)}`,
  },
  {
    outweighedBy: Infinity,
    of: ({ work, code, isFix, isTogether, isReworked }) =>
      isSecurityFix(work) &&
      (isFix || work.message.length < LONG_MESSAGE) &&
      code.some(
        ({ shown, back, isGuard }) => (isFix || !isData(shown.file)) && (!isReworked || back !== '' || isGuard),
      ) &&
      !isTogether &&
      'it is a security fix',
  },
  {
    outweighedBy: PLAINLY_ABOUT,
    of: ({ isOneSided, major, whole, isReworked, restored }) =>
      isOneSided &&
      !isReworked &&
      !(restored && major.every(({ restores }) => restores)) &&
      major.some(({ trace }) => trace.left || whole >= ALL) &&
      'only one side of this merge had it, and the merge leaves it out',
  },
  {
    outweighedBy: PLAINLY_ABOUT,
    of(one, all) {
      const counts = (other: Facts) =>
        isStale(other) &&
        !isOld(other) &&
        other.about < (other.isOldBack ? PLAINLY_ABOUT : WELL_ABOUT) &&
        (other.isOldBack || other.whole >= MUCH);
      const stale = counts(one) ? all.filter(counts) : [];
      const requests = new Set(stale.map(({ work, landings }) => landings[0]?.oid ?? work.oid));
      const oldest = Math.max(...stale.map(({ age }) => age));
      return requests.size > 1 && `${stale.length} separate commits of ${lately(oldest)} go at once`;
    },
  },
  {
    outweighedBy: PLAINLY_ABOUT,
    of: (one) => isStale(one) && one.isOvertaken && 'it landed after this change was written',
  },
  {
    outweighedBy: WELL_ABOUT,
    of: (one) =>
      isStale(one) &&
      one.age < YOUNG &&
      one.isByOther &&
      `its copy of ${one.rewound} is from before another author's change of ${lately(one.age)}`,
  },
  {
    outweighedBy: WELL_ABOUT,
    of: (one) =>
      isStale(one) &&
      one.age < YOUNG &&
      !one.isByOther &&
      !one.isAside &&
      (one.isOldBack ? one.extent >= SOME : one.whole >= MUCH) &&
      (one.about < ABOUT || one.whole >= MUCH) &&
      `its copy of ${one.rewound} is from before a change of ${lately(one.age)}`,
  },
  {
    outweighedBy: ABOUT,
    of: (one) => isStale(one) && one.whole >= ALL && !isOld(one) && 'the whole commit goes',
  },
  {
    outweighedBy: WELL_ABOUT,
    of({ major, work, undoer, isTogether, isReworked }) {
      const rewound = major.find(({ share }) => share >= ALL)?.shown.file;
      const [, named] = UPDATE.exec(undoer.subject) ?? [];
      if (!rewound || isTogether || named === undefined || UPDATE.test(work.subject)) return false;
      const isNamed =
        rewound.toLowerCase().split('/').slice(0, -1).includes(named.toLowerCase()) &&
        !isReworked &&
        !roleOf(rewound).match(/test|doc/);
      return (VENDORED.test(rewound) || isNamed) && `an update of ${rewound} wipes this local patch`;
    },
  },
  {
    outweighedBy: ABOUT,
    of(one) {
      const { isFix, code, extent, undoer, about } = one;
      if (!isFix || !isOpen(one) || (extent < SLIVER && !one.isByOther && !one.isOldBack)) return false;
      if (one.whole >= ALL && about < MUCH && one.major.some((spot) => spot.back !== '' && isUntended(spot)))
        return FIX_LOST;
      const isWhole = extent >= ALL && code.some(({ trace }) => trace.left);
      const isTelling = ({ back, isGuard, shown: { file } }: Spot) =>
        (back !== '' || isGuard) && roleOf(file) !== 'test' && !isData(file);
      // Old fixes are retired as their code is worked on.
      const isRetired = about > MUCH || (speaksOfRemoval(undoer.subject) && !isWhole);
      const isLost = isOld(one)
        ? !isRetired &&
          code.some((spot) =>
            isWhole && isTelling(spot) ? spot.beside <= AT_WORK : isUntended(spot) && (isWhole || isTelling(spot)),
          )
        : code.some(
            (spot) =>
              (isWhole && spot.beside <= BUSY) ||
              (spot.back !== '' ? spot.beside <= AT_WORK : isUntended(spot) && about < MUCH),
          );
      return isLost && FIX_LOST;
    },
  },
  {
    outweighedBy: ABOUT,
    of: (one) =>
      one.isFix &&
      one.guard &&
      one.guard.fate !== 'replaced' &&
      !one.guard.isTakenOver &&
      one.guard.beside > AT_WORK &&
      one.age < YOUNG &&
      isOpen({ ...one, isReworked: false }) &&
      one.extent >= SOME &&
      'the guard of a recent fix is gone, and the code that it guarded stays',
  },
];

/** What is not ordinary, though it may be meant. */
function isNotable(one: Facts): boolean {
  const { undone, major, code, rewound, age, isFix, isOldBack, whole, guard, about } = one;
  if (one.isRepair && about >= MUCH) return false;
  if (one.isTogether) return code.length > 0 && isFix && whole >= MUCH;
  if (age < YOUNG && one.isByOther && undone.some(({ share }) => share >= MUCH)) return true;
  if (age < YOUNG && (one.isByOther || whole >= ALL) && one.displaced.length > 0) return true;
  if (guard && guard.share >= MUCH && !one.isReworked && about < (isFix || guard.lines <= 2 ? PLAINLY_ABOUT : MUCH))
    return true;
  const isQuiet = undone.some(({ beside }) => beside <= (isOld(one) ? AT_WORK : BUSY));
  if (isFix && code.length > 0 && (one.extent >= MUCH ? isQuiet || !isOld(one) : isOldBack && isQuiet && about < ABOUT))
    return true;
  return (
    isQuiet &&
    ((whole >= ALL && (major.length > 0 || !isOld(one))) || (rewound !== undefined && isOldBack && !isOld(one)))
  );
}

/** What speaks for intent, in words. */
function intentIn(one: Facts): string[] {
  const { words, restored, reason, major, guard } = one;
  const reasons = [
    one.isAnnounced &&
      (reason === undefined ? 'a message says that it is taken back' : `a trailer says: ${clipped(reason)}`),
    one.isRepair && restored && `it restores ${short(restored.oid)}, which that commit had taken back`,
    one.undone.some(({ isTakenOver }) => isTakenOver) && 'new code beside it has its words',
    major.length === 0 && guard && 'a guard is gone, and the code around it is reworked',
    major.length === 0 &&
      !guard &&
      one.undone.every(({ isMinor }) => isMinor) &&
      (one.undone.length > 0 ? 'only comments, imports, layout or a version go back' : 'no old code is back'),
    one.isRetested && 'its tests are changed to the new behaviour',
    one.about >= MUCH && words.length > 0 && `the message speaks of ${sample(words, 3)}`,
    one.isFollowUp && 'its author is still at work on the same subject',
    one.isTogether && 'it was made on the same branch',
    (one.isReworked || (major.length > 0 && !major.some(isUntended))) && 'the change reworks the code around it',
    one.isAside && 'its source stays',
    isOld(one) && `it is ${duration(one.age / 1000)} old`,
  ].filter((text) => typeof text === 'string');
  return reasons.length > 0
    ? reasons
    : [one.isByOther ? 'the file has not gone back as a whole' : 'it is by the same author'];
}

/** `cases` are all that one commit takes back. Those that only go with the code around them are left out. */
export function weigh(cases: Case[]): Weighed[] {
  (globalThis as any).dump?.(cases);
  const all = cases.map(factsOf);
  const signsOf = (one: Facts) =>
    one.isAnnounced ? [] : SIGNS.flatMap(({ outweighedBy, of }) => (one.about < outweighedBy && of(one, all)) || []);
  const found = all.map(signsOf);
  const rewound = new Set(
    all.flatMap((one, at) => (found[at]?.length && !isOld(one) && one.about < ABOUT && one.rewound) || []),
  );
  return cases.flatMap((one, at) => {
    const [facts, signs] = [all[at] as Facts, found[at] as string[]];
    const goesAlong =
      isOpen(facts) &&
      !isOld(facts) &&
      facts.about < WELL_ABOUT &&
      facts.spots.some(({ shown, share }) => share >= ALL && rewound.has(shown.file));
    if (signs.length === 0 && goesAlong) signs.push('it goes with the rest of a stale file');
    if (
      signs.length === 0 &&
      facts.undone.length === 0 &&
      !facts.guard &&
      facts.displaced.length === 0 &&
      one.whole < ALL
    )
      return [];
    const isNotice = one.isAnnounced || isNotable(facts);
    const standing = signs.length > 0 ? 'fails' : isNotice ? 'notice' : 'ordinary';
    const score = signs.length + one.whole + Number(facts.isOldBack) + Number(facts.code.length > 0) - facts.about;
    return { ...one, standing, signs: signs.length > 0 ? signs : intentIn(facts), score };
  });
}
