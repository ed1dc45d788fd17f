// Whether what a commit takes back fails, is a notice, or is ordinary. It is pure.
import { clipped, duration, sample, short } from '../base/wording.js';
import {
  ABOUT,
  ALL,
  AT_WORK,
  BUSY,
  type Case,
  type Facts,
  factsOf,
  isOld,
  isOpen,
  isUntended,
  MUCH,
  NEARLY_ABOUT,
  PLAINLY_ABOUT,
  WELL_ABOUT,
  YOUNG,
} from './facts.js';
import { signsOf } from './signs.js';

/** Lines. */
const BARE_GUARD = 2;

export interface Weighed extends Case {
  /** `ordinary` is what most commits do to older ones, and is listed only on request. */
  standing: 'fails' | 'notice' | 'ordinary';
  signs: string[];
  /** The greater, the more it looks like an accident. */
  score: number;
}

/** What is not ordinary, though it may be meant. */
function isNotable(one: Facts): boolean {
  const { undone, major, code, rewound, age, isFix, isOldBack, whole, guard, about } = one;
  if (one.isRepair && about >= NEARLY_ABOUT) return false;
  if (one.isTogether) return code.length > 0 && isFix && whole >= MUCH;
  if (age < YOUNG && one.isByOther && undone.some(({ share }) => share >= MUCH)) return true;
  if (age < YOUNG && (one.isByOther || whole >= ALL) && one.displaced.length > 0) return true;
  if (guard && !one.isReworked) {
    // A bare condition says more than a block that starts with one.
    const isBare = guard.lines <= BARE_GUARD;
    const isMuch = guard.share >= MUCH || (isFix && isBare);
    if (isMuch && about < (isFix || isBare ? PLAINLY_ABOUT : NEARLY_ABOUT)) return true;
  }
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
    one.about >= NEARLY_ABOUT && words.length > 0 && `the message speaks of ${sample(words, 3)}`,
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
  const all = cases.map(factsOf);
  const found = all.map((one) => signsOf(one, all));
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
    const isLost = facts.undone.length > 0 || facts.guard || facts.displaced.length > 0;
    if (signs.length === 0 && !isLost && one.whole < ALL) return [];
    const isNotice = one.isAnnounced || isNotable(facts);
    const standing = signs.length > 0 ? 'fails' : isNotice ? 'notice' : 'ordinary';
    const score = signs.length + one.whole + Number(facts.isOldBack) + Number(facts.code.length > 0) - facts.about;
    return { ...one, standing, signs: signs.length > 0 ? signs : intentIn(facts), score };
  });
}
