// One finding, as the full scan and the scan of a change both give it.

import type { Commit } from '../git/objects.js';
import type { Repository } from '../git/repository.js';
import { sizeOf } from '../match/back/edits.js';
import type { TakeBack } from '../match/back/take-back.js';
import type { Located } from '../match/decide.js';
import type { ShownHunk } from '../match/shown.js';
import { announces, isSecurityFix, reasonFor, revertsOthers } from './fix-commits.js';

export interface LostFix {
  fix: { commit: string; subject: string };
  undoneBy: { commit: string; subject: string };
  files: string[];
  /** The share of the fix's lines that was undone, from 0 to 1. */
  extent: number;
  stillLost: boolean;
  /** Whether the undoing commit says that it reverts. */
  announced: boolean;
  /** What a trailer gives as the reason. */
  reason?: string;
  /** Set where the unfixed code is not back, and other code has taken the fix's place. */
  rewritten?: true;
  security?: true;
  /** With `base`, the lines behind it. */
  hunks?: ShownHunk[];
}

export interface Loss {
  fix: Commit;
  undoer: Commit;
  /** The merge that brought the undoer to the first-parent line. */
  landedIn: Commit | undefined;
  undone: Located[];
  /** The messages in which a trailer may give a reason. */
  said: string[];
}

export async function lostFix(repository: Repository, takeBack: TakeBack, loss: Loss): Promise<LostFix> {
  const { fix, undoer, landedIn, undone, said } = loss;
  const reason = said.map((message) => reasonFor(message, fix)).find(Boolean);
  const extent =
    sizeOf(undone.map(({ hunk }) => hunk)) /
    (await takeBack.sizeOf(
      fix.oid,
      undone.map(({ hunk }) => hunk.file),
    ));
  const paths = undone.flatMap(({ path, hunk }) => [path, hunk.file]);
  const saysSo = [undoer, landedIn].some((commit) => commit && announces(commit, fix));
  return {
    fix: { commit: fix.oid, subject: fix.subject },
    undoneBy: { commit: undoer.oid, subject: undoer.subject },
    files: [...new Set(undone.map(({ path }) => path))].sort(),
    extent: Math.min(1, Math.max(0.01, Math.round(100 * extent) / 100)),
    stillLost: true,
    announced: reason !== undefined || (saysSo && !(await revertsOthers(repository, undoer, fix, paths))),
    ...(reason !== undefined && { reason }),
    ...(undone.every(({ verdict }) => verdict === 'rewritten') && { rewritten: true }),
    ...(isSecurityFix(fix) && { security: true }),
  };
}
