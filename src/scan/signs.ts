// The signs of an accident. Any one of them fails: docs/scan.md has them in words.
import type { Spot } from '../match/back/spot.js';
import { isData, roleOf } from '../source/role.js';
import {
  ABOUT,
  ALL,
  AT_WORK,
  BUSY,
  DAY,
  type Facts,
  isCode,
  isOld,
  isOpen,
  isUntended,
  MUCH,
  NEARLY_ABOUT,
  PLAINLY_ABOUT,
  SLIVER,
  SOME,
  WELL_ABOUT,
  YOUNG,
} from './facts.js';
import { isSecurityFix } from './fix-commits.js';
import { speaksOfRemoval } from './topic.js';

/** Characters. A longer message is that of a squash, which names an advisory in passing. */
const LONG_MESSAGE = 1500;

const UPDATE =
  /\b(?:updat|upgrad|bump|sync|(?:re-?)?vendor|import|re-?generat|refresh)\w*(?: (?:the|to|our|bundled|vendored|embedded))* ?([\w-]*)/i;
const VENDORED = /(?:^|\/)(?:vendor(?:ed)?|third[-_]?party|3rd[-_]?party|deps|extern(?:al)?s?|generated)\//i;

/** What a package manager or an import writes beside the code, and a local patch leaves alone. */
const MANIFEST = /\/(?:modules\.txt|go\.mod|package\.json|Cargo\.toml|\.cargo-checksum\.json|installed\.json|VERSION)$/;
const MOST_PATCHED_FILES = 10;

export const isUpdate = (subject: string) => UPDATE.test(subject);

/** In words, if it holds. `all` are the commits that the same undoer takes back. */
type Sign = (one: Facts, all: Facts[]) => string | false;

const lately = (age: number) => (age <= DAY ? 'the last day' : `the last ${Math.ceil(age / DAY)} days`);
const isStale = (one: Facts) => one.rewound !== undefined && isOpen(one);

const securityFix: Sign = ({ work, undone, displaced, isFix, isAside, isTogether, isReworked, whole }) => {
  const counts = (spot: Spot) =>
    !spot.isMinor &&
    isCode(spot) &&
    (isFix || !isData(spot.shown.file)) &&
    (!isReworked || spot.back !== '' || spot.isGuard);
  const isSecurity = isSecurityFix(work) && (isFix || work.message.length < LONG_MESSAGE);
  const isLost = !isAside && [...undone, ...displaced].some(counts) && (!isTogether || whole >= MUCH);
  return isSecurity && isLost && 'it is a security fix';
};

const oneSide: Sign = ({ isOneSided, major, displaced, whole, isReworked, about }) => {
  if (!isOneSided || isReworked) return false;
  // A file that the other side has deleted takes some of the work with it.
  if (about < PLAINLY_ABOUT && major.some(({ trace }) => trace.left || whole >= ALL))
    return 'only one side of this merge had it, and the merge leaves it out';
  return (
    about < ABOUT && displaced.length > 0 && 'both sides have added code at this place, and the merge keeps only one'
  );
};

const severalAtOnce: Sign = (one, all) => {
  const counts = (other: Facts) =>
    isStale(other) &&
    !isOld(other) &&
    (other.isOldBack ? other.about < PLAINLY_ABOUT : other.about < WELL_ABOUT && other.whole >= MUCH);
  const stale = counts(one) ? all.filter(counts) : [];
  const requests = new Set(stale.map(({ work, landings }) => landings[0]?.oid ?? work.oid));
  const oldest = Math.max(...stale.map(({ age }) => age));
  return requests.size > 1 && `${stale.length} separate commits of ${lately(oldest)} go at once`;
};

const overtaken: Sign = (one) =>
  isStale(one) && one.isOvertaken && one.about < PLAINLY_ABOUT && 'it landed after this change was written';

/** People rework their own changes far more often than those of others. */
const staleCopy: Sign = (one) => {
  const { rewound, age, about, isByOther, isAside, isOldBack, extent, whole } = one;
  if (!isStale(one) || age >= YOUNG || about >= WELL_ABOUT) return false;
  const isMuch = whole >= MUCH || (isOldBack && extent >= SOME && about < ABOUT);
  const whose = isByOther ? "another author's" : 'a';
  return (
    (isByOther || (isMuch && !isAside)) && `its copy of ${rewound} is from before ${whose} change of ${lately(age)}`
  );
};

const wholeCommit: Sign = (one) =>
  isStale(one) && one.whole >= ALL && !isOld(one) && one.about < ABOUT && 'the whole commit goes';

/** A guard that gives way to other code is mostly done in another way. */
const displacement: Sign = (one) =>
  isOpen(one) &&
  one.age < YOUNG &&
  one.about < NEARLY_ABOUT &&
  (one.isByOther || one.whole >= ALL) &&
  one.displaced.some(({ isGuard, lines }) => !isGuard && lines > 1) &&
  `unrelated code stands in the place of a change of ${lately(one.age)}`;

const wipedPatch: Sign = ({ major, work, paths, undoer, isTogether, isReworked, about }) => {
  const file = major.find(({ share }) => share >= ALL)?.shown.file;
  const [, named] = UPDATE.exec(undoer.subject) ?? [];
  if (!file || named === undefined || isTogether || isUpdate(work.subject) || about >= WELL_ABOUT) return false;
  const vendored = paths.filter((path) => VENDORED.test(path));
  if (vendored.length > MOST_PATCHED_FILES || vendored.some((path) => MANIFEST.test(path))) return false;
  const isNamed = file.toLowerCase().split('/').slice(0, -1).includes(named.toLowerCase());
  const isVendored = VENDORED.test(file) || (isNamed && !isReworked && !['test', 'doc'].includes(roleOf(file)));
  return isVendored && `an update of ${file} wipes this local patch`;
};

const lostFix: Sign = (one) =>
  one.isFix &&
  isOpen(one) &&
  one.about < ABOUT &&
  isPlainlyLost(one) &&
  'a fix is taken back, and nothing shows that the change is about it';

function isPlainlyLost(one: Facts): boolean {
  const { major, code, whole, extent, about, undoer, isByOther, isOldBack } = one;
  const isFaint = about < NEARLY_ABOUT;
  if (whole >= ALL && isFaint && major.some((spot) => spot.back !== '' && isUntended(spot))) return true;
  if (extent < SLIVER && !isByOther && !isOldBack) return false;
  const isWhole = extent >= ALL && code.some(({ trace }) => trace.left);
  if (!isOld(one))
    return code.some(({ back, beside }) =>
      isWhole ? beside <= BUSY : back !== '' ? beside <= AT_WORK : beside === 0 && isFaint,
    );
  // Old fixes are retired as their code is worked on.
  if (about > NEARLY_ABOUT || (speaksOfRemoval(undoer.subject) && !isWhole)) return false;
  const isSource = ({ shown: { file } }: Spot) => roleOf(file) !== 'test' && !isData(file);
  const isTelling = (spot: Spot) => isWhole && isSource(spot) && (spot.back !== '' || spot.isGuard);
  return code.some((spot) =>
    isTelling(spot) ? spot.beside <= AT_WORK : isUntended(spot) && (isWhole || isSource(spot)),
  );
}

const lostGuard: Sign = (one) => {
  const { isFix, guard, age, extent, about } = one;
  const isDropped = guard !== undefined && guard.fate !== 'replaced' && !guard.isTakenOver && guard.beside > AT_WORK;
  const counts = isFix && age < YOUNG && extent >= SOME && about < ABOUT && isOpen({ ...one, isReworked: false });
  return isDropped && counts && 'the guard of a recent fix is gone, and the code that it guarded stays';
};

const SIGNS = [
  securityFix,
  oneSide,
  severalAtOnce,
  overtaken,
  staleCopy,
  wholeCommit,
  displacement,
  wipedPatch,
  lostFix,
  lostGuard,
];

export function signsOf(one: Facts, all: Facts[]): string[] {
  return one.isAnnounced ? [] : SIGNS.flatMap((sign) => sign(one, all) || []);
}
