import type { FileKind } from '../../file-kinds.js';
import { VERSION_NUMBER } from '../../fixes/markers/choose.js';
import type { Commit } from '../../git/objects.js';
import type { Edit } from './confirm.js';
import { soundsLikeFix } from './fix-commits.js';

export interface Case {
  fix: Commit;
  undoer: Commit;
  /** The undone edits, each with the kind of its file. */
  edits: { edit: Edit; path: string; kind: FileKind }[];
  extent: number;
  /** The fix and its undoing reached the first-parent line together, as work in progress does. */
  landedTogether: boolean;
  /** How many files the undoer changes besides those of the fix. */
  otherFiles: number;
}

const CHORE =
  /\b(?:typos?|lint\w*|format\w*|docs?|readme|changelog|ci|build|tests?|spelling|style|deps?|warnings?|try|attempt|temp\w*|wip|debug\w*)\b/i;
const BULK = /\b(?:sync\w*|regenerat\w*|vendor\w*|import|upgrade|update|merge|checkpoint|snapshot|release|bump)\b/i;
const DELIBERATE =
  /\b(?:remove[sd]?|drop|restore[sd]?|re-?enable|re-?add|disable|back|no longer|unnecessary|unused|unneeded|redundant|simplify|instead|clean\w*)\b/i;
const DAY_MS = 86_400_000;

/** Each says how much more, or less, a case looks like a fix that was lost by accident. */
const SIGNS: ((found: Case) => number)[] = [
  ({ extent }) => 4 * extent,
  // Old lines that return letter for letter are hardly ever typed anew.
  ({ edits }) => Math.min(3, Math.log2(1 + sum(edits.map(({ edit }) => edit.removed.join('').length)) / 20)),
  ({ edits }) => (edits.some(({ edit }) => edit.removed.length > 0 && edit.added.length > 0) ? 1 : 0),
  ({ edits }) => (edits.some(({ kind }) => kind === 'source') ? 0 : -4),
  ({ edits }) => (edits.every(({ path }) => /\.(?:json|ya?ml|toml)$|(?:^|\/)\./.test(path)) ? -2 : 0),
  ({ edits }) =>
    edits.every(({ edit }) => [...edit.added, ...edit.removed].every((line) => VERSION_NUMBER.test(line))) ? -3 : 0,
  ({ fix }) => (CHORE.test(fix.subject) ? -2 : 0),
  ({ undoer }) => (undoer.parents.length > 1 ? 3 : BULK.test(undoer.subject) ? 1 : 0),
  ({ undoer }) => (soundsLikeFix(undoer.subject) || DELIBERATE.test(undoer.subject) ? -2 : 0),
  ({ fix, undoer }) => -Math.min(3, sharedWords(fix.subject, undoer.message)),
  ({ fix, undoer }) =>
    fix.author === undoer.author && Date.parse(undoer.date) - Date.parse(fix.date) < DAY_MS ? -1.5 : 0,
  ({ landedTogether }) => (landedTogether ? -2 : 0),
  ({ otherFiles }) => Math.min(2, Math.log2(1 + otherFiles) / 2),
];

export function conviction(found: Case): number {
  return sum(SIGNS.map((sign) => sign(found)));
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** A commit that speaks of the same things as the fix has probably looked at it. */
function sharedWords(subject: string, message: string): number {
  const words = (text: string) => new Set(text.toLowerCase().match(/[a-z]{5,}|#\d+/g));
  const spoken = words(message.slice(0, 2000));
  return [...words(subject)].filter((word) => spoken.has(word)).length;
}
