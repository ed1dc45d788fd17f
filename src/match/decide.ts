// From what was found to the verdict. It is pure, and `decide` has the last word: nothing overrules it.
import { groupBy } from '../base/collections.js';
import type { Span } from '../source/text.js';
import { lex, totalWeight } from './code/tokens.js';
import type { Hunk } from './cut/hunk.js';
import { workingOf } from './cut/support.js';
import type { Evidence } from './find/evidence.js';
import * as T from './thresholds.js';

export type HunkVerdict = 'present' | 'absent' | 'rewritten' | 'no-code';
export type PatchVerdict = HunkVerdict | 'partial';

/** What one file has of one hunk. Without evidence it has nothing. */
export interface Finding {
  evidence?: Evidence;
  /** What stands in the hunk's place: its first line, from 1, and its characters. */
  line?: number;
  span?: Span;
  /** It was found by its own lines, without its surroundings. */
  isAlone?: boolean;
  /** The fixed code is there, and does not run. */
  isShelved?: boolean;
  /** Some of what the fix added stands in another place, or under the name of what it replaced. */
  hasStrayed?: boolean;
  /** It is as the fix left it, with no need to look: its file is still deleted, or the step has not touched it. */
  isKept?: boolean;
}

export const NOTHING: Finding = {};

/** A hunk in one copy of its code. Where nothing was found, `path` is the fix's own. */
export interface Sighting extends Finding {
  hunk: Hunk;
  path: string;
  /** Where the question is what one step has done: how the hunk stood before it. */
  earlier?: Finding;
}

export interface Located extends Sighting {
  verdict: HunkVerdict;
}

export interface Decision {
  verdict: PatchVerdict;
  /** At least one for each hunk, in the patch's order. */
  located: Located[];
}

export function decide(sightings: Sighting[]): Decision {
  const seen = sightings.map((one): Located => ({ ...one, verdict: looksOf(one) }));
  const isReworked = seen.some(({ verdict }) => verdict === 'absent') ? reworkIn(seen) : () => false;
  const doubted = new Set(
    seen.filter((one) =>
      one.verdict === 'absent' ? isReworked(one) : one.verdict === 'rewritten' && one.evidence?.altered,
    ),
  );
  for (const one of doubted) one.verdict = 'rewritten';

  const { present, absent, rewritten, 'no-code': gone } = sizesOf(seen);
  let verdict: PatchVerdict = present + rewritten > 0 ? 'rewritten' : 'no-code';
  if (absent > 0) verdict = present > 0 ? 'partial' : 'absent';
  else if (isMostlyPresent(seen) && sizesOf([...doubted]).rewritten < T.MOST_DOUBTED * present) {
    const working = rewritten + gone > 0 && new Set(workingOf([...new Set(seen.map(({ hunk }) => hunk))]));
    if (!working || isMostlyPresent(seen.filter(({ hunk }) => working.has(hunk)))) verdict = 'present';
  }
  return { verdict, located: seen };
}

function isMostlyPresent(seen: Located[]): boolean {
  const { present, rewritten, 'no-code': gone } = sizesOf(seen);
  const isCorroborated = new Set(seen.flatMap(({ verdict, hunk }) => (verdict === 'present' ? hunk : []))).size > 1;
  // Code that a fix deletes is also missing from a tree that never had it.
  const isAdded = seen.some(({ verdict, evidence }) => verdict === 'present' && evidence && adds(evidence));
  return present > rewritten * (isCorroborated ? T.REWRITTEN_COUNTS : 1) + gone * (isAdded ? T.GONE_COUNTS : 1);
}

/** Whether a hunk that looks unfixed by itself is, taken with the others, part of a rewrite. */
function reworkIn(seen: Located[]): (one: Located) => boolean {
  const { present, absent, rewritten, 'no-code': gone } = sizesOf(seen);
  const isSliver = rewritten > 0 && absent < T.SLIVER * present;
  const isOldCodeBack = seen.some(({ verdict, evidence }) => verdict === 'absent' && evidence && restores(evidence));
  // Of thousands of old fixes, some lose a line in any rework. That is an undo if old code is back, or nothing else goes.
  const goesWithMore = ({ earlier, evidence, path, hunk, isShelved }: Located) =>
    earlier !== undefined &&
    !isShelved &&
    !isOldCodeBack &&
    (rewritten + gone > 0 || (path === hunk.file && (evidence?.share ?? 0) < shareOf(earlier) - T.SLACK));
  // A helper that is gone, while no code that used it is unfixed again, has been renamed or is no longer needed.
  const working = new Set(workingOf([...new Set(seen.map(({ hunk }) => hunk))]));
  const isAtWork = seen.some(({ verdict, hunk }) => verdict === 'absent' && working.has(hunk));
  return (one) =>
    one.hasStrayed || isSliver || (present > 0 && !isFirm(one)) || (!isAtWork && !one.isShelved) || goesWithMore(one);
}

/** Whether the verdict rests on code that stands almost to the letter, and not on much that has changed around it. */
export function isPlain({ verdict, located }: Decision): boolean {
  if (verdict === 'present') return located.every((one) => one.verdict === 'present' && (isFirm(one) || one.isKept));
  const working = new Set(workingOf([...new Set(located.map(({ hunk }) => hunk))]));
  const own = located.filter(({ hunk }) => working.has(hunk));
  const isBack = (one: Located) =>
    isFirm(one) || (one.evidence && restores(one.evidence) && one.evidence.unfixed.share === 1);
  const { present, rewritten, 'no-code': gone } = sizesOf(own);
  const back = own.filter((one) => one.verdict === 'absent' && isBack(one));
  if (back.length > 0 && sizesOf(back).absent >= T.HALF * (present + rewritten + gone)) return true;
  return rewritten + gone === 0 && back.some((one) => shareOf(one) === 1);
}

const WORST_FIRST: HunkVerdict[] = ['absent', 'rewritten', 'present', 'no-code'];

export function worstOf(findings: { verdict: HunkVerdict }[]): HunkVerdict {
  return WORST_FIRST.find((verdict) => findings.some((one) => one.verdict === verdict)) ?? 'no-code';
}

export const isUnfixed = (verdict: string) => verdict === 'absent' || verdict === 'partial';

/** Of several copies of a hunk the worst counts. A long hunk counts not much more than a short one. */
function sizesOf(located: Located[]): Record<HunkVerdict, number> {
  const sizes = { present: 0, absent: 0, rewritten: 0, 'no-code': 0 };
  for (const [{ added, removed }, copies] of groupBy(located, (one) => one.hunk))
    sizes[worstOf(copies)] += Math.sqrt(
      1 + totalWeight(lex(added).ids) + T.DELETION_COUNTS * totalWeight(lex(removed).ids),
    );
  return sizes;
}

// One place, taken by itself. The search asks these too, to know when it can stop.

export function looksOf({ evidence, isShelved, isKept }: Finding): HunkVerdict {
  if (!evidence) return isKept ? 'present' : 'no-code';
  return isShelved ? 'absent' : readingOf(evidence);
}

export function readingOf(seen: Evidence): Exclude<HunkVerdict, 'no-code'> {
  const { fixed, unfixed } = seen;
  if (hasFixed(seen) && (!restores(seen) || Math.min(unfixed.words, unfixed.share) <= T.TRACES)) return 'present';
  const isRecognizable = isToTheLetter(seen) || seen.share >= T.HALF;
  // Beside old code that stands to the letter, the fix's brackets and common words are those of other lines.
  const left = unfixed.isFlanked ? Math.min(fixed.share, fixed.words) : fixed.share;
  if (hasUnfixed(seen) && (!adds(seen) || left <= T.TRACES) && isRecognizable) return 'absent';
  return 'rewritten';
}

const adds = ({ fixed, unfixed }: Evidence) => fixed.own >= Math.min(T.TELLING, Math.max(1, unfixed.own));
/** Whether the fix removed code, which an undo brings back. Otherwise what it added is only missing. */
export const restores = ({ fixed, unfixed }: Evidence) => unfixed.own >= Math.min(T.TELLING, Math.max(1, fixed.own));

function hasFixed(seen: Evidence): boolean {
  const { fixed, share } = seen;
  if (fixed.isFlanked && !seen.unfixed.isFlanked) return true;
  // A short insertion is like many others, and one side of it does not tell which, unless it is part of a longer line.
  const isBare = fixed.own < T.MUCH && !restores(seen) && seen.paired.length < 2 * Math.max(1, fixed.found.length);
  if (isBare && !seen.enclosed && share < T.LEFT_BY_DELETION) return false;
  if (!adds(seen)) return seen.enclosed && Math.min(share, seen.kept) >= T.LEFT_BY_DELETION;
  // A few new tokens can be paired with anything, unless the rest of their lines is there.
  if (fixed.own < T.MUCH && seen.kept < T.HALF) return false;
  // Where no old code has gone, only its own words tell an insertion from the next line of a list.
  if (!restores(seen) && (fixed.hasWords ? fixed.words <= T.HALF : fixed.share < T.PLAINLY_FIXED)) return false;
  const needed = Math.max(T.HALF, Math.min(1, T.FIXED_IN_PLACE - share));
  return fixed.share >= needed && fixed.words >= T.HALF && !seen.altered;
}

/** Where the fix only inserts, its neighbours must have closed up. Where it mostly inserts, too. */
function hasUnfixed(seen: Evidence): boolean {
  const { fixed, unfixed, foreign } = seen;
  if (!restores(seen)) return foreign === 0 && seen.missing <= T.MOST_MISSING;
  const mostlyInserts = unfixed.own <= T.LITTLE && unfixed.own < T.HALF * fixed.own;
  return unfixed.share >= T.RESTORED && unfixed.words >= T.HALF && !(mostlyInserts && foreign > 0);
}

function isToTheLetter({ unlike, unfixed, share, fillsFile }: Evidence): boolean {
  if (fillsFile && unlike === 0) return true;
  return unfixed.isFlanked || (share >= T.FIRM_SHARE && unlike <= 1 + unfixed.own / T.WEIGHT_PER_ODD_TOKEN);
}

/** Whether the code that it looks like stands here almost to the letter. */
export function isFirm({ evidence, isAlone, isShelved }: Finding): boolean {
  if (!evidence || isShelved) return isShelved === true;
  if (isAlone) return evidence.unlike <= 1 && evidence.weight >= T.UNMISTAKABLE;
  const reading = readingOf(evidence);
  return reading === 'present' ? evidence.fixed.isFlanked : reading === 'absent' && isToTheLetter(evidence);
}

/** The share of the hunk's surroundings that is here. */
export const shareOf = ({ evidence, isAlone }: Finding) => (evidence && !isAlone ? evidence.share : 0);

/** Whether nothing in another place could change how it looks. Code that is missing or replaced may have moved. */
export function isFinal(finding: Finding): boolean {
  const [{ evidence, isAlone }, looks] = [finding, looksOf(finding)];
  if (!evidence || isAlone) return isAlone === true;
  if (looks === 'absent' && !finding.isShelved) return restores(evidence) || evidence.fixed.own < T.MOVABLE;
  return looks !== 'rewritten' || evidence.altered;
}

/** Whether enough of it is here to know it in a file of another name. */
export function isKnown(finding: Finding): boolean {
  const [{ evidence, isAlone }, looks] = [finding, looksOf(finding)];
  if (!evidence || isAlone) return (evidence?.weight ?? 0) >= T.UNMISTAKABLE;
  const weight =
    evidence.weight + (looks === 'rewritten' ? 0 : evidence[looks === 'present' ? 'fixed' : 'unfixed'].own);
  // All that a small file has.
  if (evidence.share === 1 && looks !== 'rewritten') return weight >= T.HALF * T.KNOWN_WEIGHT;
  const least = looks === 'present' ? T.KNOWN_SHARE : T.COPY_SHARE;
  return (isFirm(finding) || evidence.share >= least) && weight >= T.KNOWN_WEIGHT;
}
