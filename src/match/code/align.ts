// Pairs the tokens of a piece of code, in order, with those of a stretch of a file that has been edited since.

import type { Span } from '../../source/text.js';
import { Kind, kindOf, weightOf } from './tokens.js';

/** Against these, passing over a token of the file costs 1, which settles ties for the closer match. */
const [PER_WEIGHT, PER_RENAME] = [64, 16];
/** More than one word earns, so that a token counts only beside another. */
const PER_RUN = 3.5 * PER_WEIGHT;
const IMPOSSIBLE = -1 << 24;
const NONE: number[] = [];

/** For each token of a piece, the index of its partner in the file, or -1. */
export type Alignment = Int32Array;

/** The best score for so many tokens of each: of any pairing, and of one that pairs the last two. Kept between calls. */
let tables = { best: new Int32Array(), paired: new Int32Array() };

/**
 * A name that the window lacks may be paired with a name that the `vocabulary` lacks. That earns next to nothing, and
 * keeps a run from breaking at a rename.
 */
export function align(piece: Int32Array, file: Int32Array, { start, end }: Span, vocabulary?: Set<number>): Alignment {
  const window = file.subarray(start, end);
  const width = window.length + 1;
  const cells = (piece.length + 1) * width;
  if (tables.best.length < cells) tables = { best: new Int32Array(cells), paired: new Int32Array(cells) };
  const [best, paired] = [tables.best.fill(0, 0, width), tables.paired.fill(IMPOSSIBLE, 0, cells)];
  const { columnsOf, newNames } = indexOf(window, vocabulary);
  // A piece of one or two tokens could never pay for its run.
  const perRun = piece.length < 3 ? 0 : PER_RUN;
  let top = 0;
  for (let row = 0; row < piece.length; row++) {
    const id = piece[row] as number;
    const same = columnsOf.get(id);
    const gain = same ? PER_WEIGHT * weightOf(id) : PER_RENAME;
    const first = (row + 1) * width;
    // A row is the one above it, but for the few cells that pair two tokens and those that they lead to.
    best.copyWithin(first, first - width, first);
    for (const column of same ?? (kindOf(id) === Kind.Name ? newNames : NONE)) {
      const before = first - width + column;
      let cell = first + column + 1;
      let score = Math.max(paired[before] as number, (best[before] as number) - perRun) + gain;
      paired[cell] = score;
      if (score > (best[top] as number) || (score === best[top] && top > first)) top = cell;
      while (cell < first + width && score > (best[cell] as number)) best[cell++] = score--;
    }
  }

  const partners = new Int32Array(piece.length).fill(-1);
  for (let cell = top, inRun = false; inRun || (best[cell] as number) > 0; ) {
    if (inRun || paired[cell] === best[cell]) {
      partners[Math.floor(cell / width) - 1] = start + (cell % width) - 1;
      cell -= width + 1;
      inRun = (paired[cell] as number) >= (best[cell] as number) - perRun;
    } else cell -= best[cell] === best[cell - width] ? width : 1;
  }
  return partners;
}

/** Where each token stands, and each name that the vocabulary lacks. The last first, so that a cell is seldom raised twice. */
function indexOf(window: Int32Array, vocabulary: Set<number> | undefined) {
  const [columnsOf, newNames] = [new Map<number, number[]>(), [] as number[]];
  for (let column = window.length - 1; column >= 0; column--) {
    const id = window[column] as number;
    if (!columnsOf.get(id)?.push(column)) columnsOf.set(id, [column]);
    if (kindOf(id) === Kind.Name && vocabulary?.has(id) === false) newNames.push(column);
  }
  return { columnsOf, newNames };
}
