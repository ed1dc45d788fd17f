// One commit that is taken back, as the full scan and the scan of a change both give it.
import { groupBy } from '../base/collections.js';
import type { Commit } from '../git/objects.js';
import type { ShownHunk } from '../match/shown.js';
import { isSecurityFix } from './fix-commits.js';
import type { Weighed } from './weigh.js';

const MOST_HUNKS = 10;
const LONGEST_PURPOSE = 300;
const STANDINGS = ['fails', 'notice', 'ordinary'];

export interface LostFix {
  /** The work that is taken back, whether or not it is a fix. */
  fix: { commit: string; subject: string };
  undoneBy: { commit: string; subject: string };
  files: string[];
  /** The share of its lines that was undone, from 0 to 1. */
  extent: number;
  stillLost: boolean;
  /** Whether a message says that this commit is taken back. */
  announced: boolean;
  /** Whether it fails the scan, and the reasons for that or against it. */
  fails: boolean;
  signs: string[];
  /** What a trailer gives as the reason. */
  reason?: string;
  /** Set where the old code is not back, and other code has taken the work's place. */
  rewritten?: true;
  security?: true;
  /** With `base`: how the work's own message explains it, if it does. */
  purpose?: string;
  /** With `base`, the lines behind it. */
  hunks?: ShownHunk[];
}

type Listed = Weighed & { stillLost?: boolean };

/** Those that fail come first, and what one commit takes back stands together. */
export function lostFixes(all: Listed[], { strict = false, withHunks = false }): LostFix[] {
  const rankOf = ({ standing, stillLost, score }: Listed) =>
    1000 * ((stillLost === false ? 0 : 3) - STANDINGS.indexOf(standing)) + score;
  const ranked = all.toSorted((a, b) => rankOf(b) - rankOf(a));
  return [...groupBy(ranked, ({ undoer, standing, stillLost }) => `${undoer.oid} ${standing} ${stillLost}`).values()]
    .flat()
    .map((one) => lostFix(one, strict, withHunks));
}

/** The first paragraph of the body that is no list of trailers. */
function purposeOf({ message }: Commit): string | undefined {
  const [, ...paragraphs] = message.trim().split(/\r?\n\s*\n/);
  const text = paragraphs.find((one) => !/^(?:\w+(?:-\w+)+: |#.*$|<!--)/.test(one))?.replace(/\s+/g, ' ');
  return text && text.length > LONGEST_PURPOSE ? `${[...text].slice(0, LONGEST_PURPOSE).join('')}…` : text;
}

function lostFix(one: Listed, strict: boolean, withHunks: boolean): LostFix {
  const { stillLost = true, work, undoer, spots, extent, reason, standing, signs } = one;
  return {
    fix: { commit: work.oid, subject: work.subject },
    undoneBy: { commit: undoer.oid, subject: undoer.subject },
    files: [...new Set(spots.map(({ shown }) => shown.file))].sort(),
    extent: Math.max(0.01, Math.round(100 * extent) / 100),
    stillLost,
    announced: one.isAnnounced,
    fails: stillLost && (standing === 'fails' || (strict && standing === 'notice')),
    signs,
    ...(reason !== undefined && { reason }),
    ...(spots.every(({ fate }) => fate !== 'undone') && { rewritten: true }),
    ...(isSecurityFix(work) && { security: true }),
    ...(withHunks && purposeOf(work) && { purpose: purposeOf(work) }),
    ...(withHunks && { hunks: spots.slice(0, MOST_HUNKS).map(({ shown }) => shown) }),
  };
}
