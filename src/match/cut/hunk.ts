import type { SourceText, Span } from '../../source/text.js';
import type { Grain } from '../code/tokens.js';

export const SIDES = ['added', 'removed'] as const;
export type Side = (typeof SIDES)[number];

/** Where a hunk stands in a file. */
export interface Seat extends Span {
  file: SourceText;
}

/**
 * One contiguous change of a fix, with all that is needed to judge it in any version of the code. Its texts have one
 * character for each byte and, unless `comment` is set, no comments.
 */
export interface Hunk extends Grain {
  file: string;
  /** In the fixed file, from 1. */
  line: number;
  above: string;
  removed: string;
  added: string;
  below: string;
  /** What stood around it before the fix, where the fix's other hunks change that. */
  oldAbove?: string;
  oldBelow?: string;
  /** The fixed file and the unfixed one, as far as they are known. They show what else looked like the hunk. */
  origin: [fixed: Seat, unfixed: Seat];
  /** Its origin is only what a patch file shows. */
  isExcerpt?: boolean;
  /** What it adds does not run in the fix itself. Unset where the origin can tell. */
  inert?: boolean;
  deletesFile?: boolean;
  /** A stored patch of version 1 has these in place of its look-alikes: see docs/formats.md. */
  echoes?: Partial<Record<Side, number>>;
  rivals?: Partial<Record<'present' | 'absent' | 'rewritten', number>>;
}
