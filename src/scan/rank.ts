// Says how much an undo looks like a fix that was lost by accident.

import type { Commit } from '../git/objects.js';
import { sizeOf } from '../match/back/edits.js';
import { IMPORT, VERSION_NUMBER } from '../match/cut/minor.js';
import { isFirm, type Located } from '../match/decide.js';
import { soundsLikeFix } from './fix-commits.js';

export interface Case {
  fix: Commit;
  undoer: Commit;
  undone: Located[];
  inSource: Located[];
  /** The share of the fix that is undone. */
  share: number;
  /** The fix's other hunks in these files that the undoer rewrites or deletes. */
  rewritten: Located[];
  /** The fix and its undoing reached the first-parent line together, as work in progress does. */
  landedTogether: boolean;
  /** How many other fixes the undoer takes back, as a stale copy of a file does. */
  otherFixes: number;
}

const SETTINGS_FILE = /\.(?:json|ya?ml|toml|ini|cfg)$|(?:^|\/)\.[^/]+$/;
const CHORE =
  /\b(?:typos?|lint\w*|format\w*|docs?|readme|changelog|ci|build|tests?|spelling|style|deps?|warnings?|try|attempt|temp\w*|wip|debug\w*|unused|clean\w*|dead code)\b|^(?:feat|chore|perf|refactor)\b/i;
const BULK = /\b(?:sync\w*|regenerat\w*|vendor\w*|import|upgrade|update|merge|checkpoint|snapshot|release|bump)\b/i;
const DELIBERATE =
  /\b(?:remove[sd]?|drop|restore[sd]?|re-?enable|re-?add|disable|back|no longer|unnecessary|unused|unneeded|redundant|simplify|refactor\w*|duplicated?|optimi[sz]\w*|instead|clean\w*)\b/i;
const DAY_MS = 86_400_000;
const SMALL_SHARE = 0.1;

const isSwap = ({ hunk }: Located) => hunk.removed !== '' && hunk.added !== '';
const isPurposeful = ({ subject }: Commit) => soundsLikeFix(subject) || DELIBERATE.test(subject);
const weightOf = (some: Located[]) => sizeOf(some.map(({ hunk }) => hunk));
const linesOf = (some: Located[], side: 'removed' | 'added') =>
  some.flatMap(({ hunk }) => hunk[side].match(/\S.*/g) ?? []);

/** Each says how much more, or less, a case looks like a fix that was lost by accident. */
const SIGNS: ((found: Case) => number)[] = [
  ({ share }) => 5 * Math.sqrt(share),
  // A stray hunk of a wide commit is seldom the fix.
  ({ share }) => (share < SMALL_SHARE ? -3 : 0),
  // Old lines that return letter for letter are hardly ever typed anew.
  ({ undone }) => Math.min(3, Math.log2(1 + linesOf(undone, 'removed').join('').length / 20)),
  ({ undone }) => (undone.some(isSwap) ? 2 : 0),
  // New code beside the old lines, from a commit that speaks of fixing or tidying, mends the bug in another way.
  ({ undone, undoer }) =>
    ((isPurposeful(undoer) ? -3 : -1) * weightOf(undone.filter((one) => !isFirm(one)))) / weightOf(undone),
  ({ undone, rewritten }) => (-3 * weightOf(rewritten)) / (weightOf(rewritten) + weightOf(undone)),
  ({ inSource }) => (inSource.length > 0 ? 0 : -7),
  ({ inSource }) => (inSource.some(({ path }) => !SETTINGS_FILE.test(path)) ? 0 : -3),
  ({ undone }) =>
    [...linesOf(undone, 'removed'), ...linesOf(undone, 'added')].every(
      (line) => VERSION_NUMBER.test(line) || IMPORT.test(line),
    )
      ? -6
      : 0,
  ({ fix }) => (CHORE.test(fix.subject) ? -2 : soundsLikeFix(fix.subject) ? 0 : -2),
  ({ undoer }) => (undoer.parents.length > 1 ? 2 : BULK.test(undoer.subject) ? 1 : 0),
  ({ undoer }) => (isPurposeful(undoer) ? -1 : 0),
  ({ fix, undoer }) => -Math.min(3, sharedWords(fix.subject, undoer.message)) / 2,
  ({ fix, undoer }) =>
    fix.author === undoer.author && Date.parse(undoer.date) - Date.parse(fix.date) < DAY_MS ? -1 : 0,
  ({ landedTogether }) => (landedTogether ? -2 : 0),
  ({ otherFixes }) => Math.min(2, otherFixes) / 2,
];

export function conviction(found: Case): number {
  return SIGNS.reduce((total, sign) => total + sign(found), 0);
}

/** A commit that speaks of the same things as the fix has probably looked at it. */
function sharedWords(subject: string, message: string): number {
  const words = (text: string) => new Set(text.toLowerCase().match(/[a-z]{5,}|#\d+/g));
  const spoken = words(message.slice(0, 2000));
  return [...words(subject)].filter((word) => spoken.has(word)).length;
}
