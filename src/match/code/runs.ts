// An index of a file by its runs of three tokens. It says where a piece of code stands token for token, and where most
// of one stands, in time that does not depend on the file's length.
import type { Span } from '../../source/text.js';
import { type Tokens, weightOf } from './tokens.js';

/** A run that a file has more often says nothing of a place, and is passed over if the piece has a rarer one. */
const COMMON = 64;
/** With this many runs as rare as this, the others are not needed. */
const [ENOUGH_RUNS, RARE] = [12, 12];
/** A hit is one number, with its position above this and its run below. */
const MOST_RUNS = 4096;

const runAt = (ids: Int32Array, at: number) =>
  Math.imul(
    Math.imul(Math.imul(ids[at] as number, 31) + (ids[at + 1] as number), 31) + (ids[at + 2] as number),
    0x9e3779b1,
  );

class RunIndex {
  readonly #ids: Int32Array;
  readonly #shift: number;
  /** Counted from 1: the first place of each hash, and for each place the next one. */
  readonly #first: Int32Array;
  readonly #next: Int32Array;

  constructor(ids: Int32Array) {
    const shift = Math.clz32(ids.length | 0xff) + 1;
    const [first, next] = [new Int32Array(2 ** (32 - shift)), new Int32Array(ids.length)];
    for (let at = ids.length - 3; at >= 0; at--) {
      const slot = runAt(ids, at) >>> shift;
      next[at] = first[slot] as number;
      first[slot] = at + 1;
    }
    [this.#ids, this.#shift, this.#first, this.#next] = [ids, shift, first, next];
  }

  /** In order. Undefined if its hash has more than `most`. */
  placesOf(run: number, most: number): number[] | undefined {
    const places: number[] = [];
    let left = most;
    for (let at = (this.#first[run >>> this.#shift] as number) - 1; at >= 0; at = (this.#next[at] as number) - 1) {
      if (--left < 0) return undefined;
      if (runAt(this.#ids, at) === run) places.push(at);
    }
    return places;
  }
}

const indexes = new WeakMap<Int32Array, RunIndex>();

function indexOf(ids: Int32Array): RunIndex {
  const index = indexes.get(ids) ?? new RunIndex(ids);
  indexes.set(ids, index);
  return index;
}

/** The places of the piece's rarest run, and where in the piece that is. */
function rarestRun(piece: Int32Array, ids: Int32Array): { offset: number; places: number[] } {
  if (piece.length < 3) {
    const places = piece.length === 0 ? [0] : [];
    for (let at = ids.indexOf(piece[0] ?? Number.NaN); at >= 0; at = ids.indexOf(piece[0] as number, at + 1))
      places.push(at);
    return { offset: 0, places };
  }
  const index = indexOf(ids);
  let rarest: { offset: number; places: number[] } | undefined;
  for (let offset = 0; offset < piece.length - 2 && !(rarest && rarest.places.length <= 1); offset++) {
    const places = index.placesOf(runAt(piece, offset), COMMON);
    if (places && places.length < (rarest?.places.length ?? Infinity)) rarest = { offset, places };
  }
  return rarest ?? { offset: 0, places: index.placesOf(runAt(piece, 0), Infinity) ?? [] };
}

/** Where the piece stands token for token, in order. `spend` is told of the tokens that were compared. */
export function exactly(piece: Int32Array, { ids }: Pick<Tokens, 'ids'>, spend?: (steps: number) => void): number[] {
  const { offset, places } = rarestRun(piece, ids);
  return places
    .map((at) => at - offset)
    .filter((start) => {
      const differing = piece.findIndex((id, at) => ids[start + at] !== id);
      spend?.(differing < 0 ? piece.length : differing);
      return differing < 0;
    });
}

export interface Wanted {
  /** No stretch meets it. */
  barred?: Span;
  /** Of equals, those near this token come first. */
  near?: number;
  /** The share of the pieces' telling runs that a stretch must have. */
  least?: number;
}

/** Up to `most` stretches of `length` tokens that have many runs of the pieces, the best first. None overlap. */
export function windows(
  pieces: Int32Array[],
  { ids }: Pick<Tokens, 'ids'>,
  length: number,
  most: number,
  { barred, near = 0, least = 0 }: Wanted,
): Span[] {
  const { hits, weights, total } = hitsOf(pieces, indexOf(ids), barred);
  if (hits.length === 0 && ids.length <= length && !barred) return [{ start: 0, end: ids.length }];
  const inside = new Int32Array(weights.length);
  const found: (Span & { score: number })[] = [];
  let top = 0;
  for (let [last, first, score] = [0, 0, 0]; last < hits.length; last++) {
    const [at, run] = [Math.floor((hits[last] as number) / MOST_RUNS), (hits[last] as number) % MOST_RUNS];
    if ((inside[run] as number)++ === 0) score += weights[run] as number;
    for (; ; first++) {
      const oldest = (hits[first] as number) % MOST_RUNS;
      if ((hits[first] as number) >= (at - length + 1) * MOST_RUNS && inside[oldest] === 1) break;
      if (--(inside[oldest] as number) === 0) score -= weights[oldest] as number;
    }
    top = Math.max(top, score);
    if (score * 2 >= top) found.push({ start: Math.floor((hits[first] as number) / MOST_RUNS), end: at + 3, score });
  }

  const chosen: Span[] = [];
  const good = found.filter(({ score }) => score >= Math.max(top / 2, least * total));
  for (const { start, end } of good.sort(
    (a, b) =>
      b.score - a.score || a.end - a.start - (b.end - b.start) || Math.abs(a.start - near) - Math.abs(b.start - near),
  )) {
    if (chosen.length === most) break;
    if (chosen.every((other) => end <= other.start + 2 || other.end <= start + 2)) chosen.push({ start, end });
  }
  return chosen;
}

const seen = new Uint8Array(1 << 17);

/** How many runs of one stretch another has too, give or take one in a few hundred. */
export function runsShared(ids: Int32Array, others: Int32Array): number {
  for (let at = 0; at < others.length - 2; at++) seen[runAt(others, at) >>> 15] = 1;
  let shared = 0;
  for (let at = 0; at < ids.length - 2; at++) shared += seen[runAt(ids, at) >>> 15] as number;
  for (let at = 0; at < others.length - 2; at++) seen[runAt(others, at) >>> 15] = 0;
  return shared;
}

function hitsOf(pieces: Int32Array[], index: RunIndex, barred: Span | undefined) {
  const runs = new Map<number, number>();
  for (const piece of pieces)
    for (let at = 0; at < piece.length - 2 && runs.size < MOST_RUNS; at++)
      runs.set(runAt(piece, at), weightOf(piece[at] as number) + weightOf(piece[at + 1] as number));
  const [hits, weights] = [[] as number[], [] as number[]];
  let total = 0;
  for (const most of [RARE, COMMON, COMMON * COMMON]) {
    [hits.length, weights.length, total] = [0, 0, 0];
    for (const [run, weight] of runs) {
      const [places, before] = [index.placesOf(run, most), hits.length];
      if (places) total += weight;
      for (const at of places ?? [])
        if (!barred || at + 3 <= barred.start || at >= barred.end) hits.push(at * MOST_RUNS + weights.length);
      if (hits.length > before) weights.push(weight);
      if (hits.length > COMMON * COMMON) break;
    }
    if (weights.length > (most === RARE ? ENOUGH_RUNS : 0)) break;
  }
  return { hits: new Float64Array(hits).sort(), weights, total };
}
