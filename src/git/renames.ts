import { memoized } from '../base/memo.js';
import type { FileChange } from './objects.js';

/** As in Git, a file is a rename of another when half of its content is shared. */
const SIMILAR = 0.5;
const MOST_CANDIDATES = 200;

export type Side = 'before' | 'after';

/** A step from one state of the files to the next: a commit, or what is not committed yet. */
export interface Change {
  files: FileChange[];
  /** Undefined where that side has no such file, or none that can be read. */
  read(file: FileChange, side: Side): Promise<Buffer | undefined>;
}

/** The file that a change renamed to `path` (side 'before'), or renamed `path` to (side 'after'). */
export async function otherName(
  change: Change,
  path: string,
  side: Side,
  similar = SIMILAR,
): Promise<FileChange | undefined> {
  const ownSide = side === 'before' ? 'after' : 'before';
  const own = change.files.find((file) => file.path === path && !file[side]);
  if (!own) return undefined;
  const sameName = (file: FileChange) => Number(file.path.split('/').at(-1) === path.split('/').at(-1));
  const candidates = change.files.filter((file) => !file[ownSide]).sort((a, b) => sameName(b) - sameName(a));
  const identical = candidates.find((file) => file[side] === own[ownSide]);
  if (identical) return identical;

  const lines = await linesOf(change, own, ownSide);
  let best: { file?: FileChange; share: number } = { share: 0 };
  for (const file of candidates.slice(0, MOST_CANDIDATES)) {
    const other = await linesOf(change, file, side);
    if (Math.min(lines.size, other.size) < similar * Math.max(lines.size, other.size)) continue;
    const share = [...lines].filter((line) => other.has(line)).length / Math.max(lines.size, other.size);
    if (share >= similar && share > best.share) best = { file, share };
  }
  return best.file;
}

/** By blob. Each file that a change adds is compared with the same few that it deletes. */
const known = memoized(2 * MOST_CANDIDATES, (_blob) => ({ lines: undefined as Set<string> | undefined }));

/** Without their indentation. */
async function linesOf(change: Change, file: FileChange, side: Side): Promise<Set<string>> {
  const entry = /^[0-9a-f]{40}/.test(file[side] ?? '') ? known(file[side] ?? '') : { lines: undefined };
  entry.lines ??= new Set((await change.read(file, side))?.toString('latin1').match(/\S(?:.*\S)?/g));
  return entry.lines;
}
