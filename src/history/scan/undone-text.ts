// The few pieces that are found undone are read once more as text, which ranking needs and keys cannot give.
import type { FileKind } from '../../file-kinds.js';
import type { Confirmer, Undoing } from './confirm.js';
import { type Piece, tellingLines, unwrapped } from './pieces.js';

export interface UndonePiece extends Piece {
  path: string;
  kind: FileKind;
  /** The telling lines that the fix removed, and those that it added. */
  removed: string[];
  added: string[];
  /** Nothing new stands next to what is back. */
  exact: boolean;
}

/** Each piece once, though a merge may lose it from both sides. */
export async function undonePieces(
  confirmer: Confirmer,
  parts: Undoing[],
  kindOf: (path: string) => FileKind,
): Promise<UndonePiece[]> {
  const linesOf = async (blob: string) => (await confirmer.read(blob)).toString('latin1').split('\n');
  const pieces = new Map<Piece, UndonePiece>();
  for (const { change, edits, path, after } of parts) {
    const [broken, fixed, undone] = await Promise.all([
      linesOf(change.oldBlob),
      linesOf(change.newBlob),
      linesOf(after),
    ]);
    const version = await confirmer.lines(after);
    for (const { piece, isExactlyUndoneIn } of edits) {
      const removed = textOf(broken, piece.oldStart, piece.oldCount);
      const added = textOf(fixed, piece.newStart, piece.newCount);
      if (!isWrappedIn(undone, removed, added))
        pieces.set(piece, {
          ...piece,
          path,
          kind: kindOf(change.path),
          removed,
          added,
          exact: isExactlyUndoneIn(version),
        });
    }
  }
  return [...pieces.values()];
}

function textOf(lines: string[], start: number, count: number): string[] {
  return tellingLines(lines.slice(start, start + count)).map(({ text }) => text.trim());
}

/** A fix that lengthens a line looks undone when a formatter breaks the line just where it used to end. */
function isWrappedIn(version: string[], removed: string[], added: string[]): boolean {
  const [was, is] = [unwrapped(removed), unwrapped(added)];
  if (was === '' || was === is || !is.includes(was)) return false;
  const flat = unwrapped(version);
  return flat.split(is).length === flat.split(was).length;
}
