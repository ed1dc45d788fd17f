// Finds where a hunk belongs in a file, by its surroundings alone: a fix often makes the same change twice, and the
// change itself would lead to the other place.
import type { Span } from '../../source/text.js';
import { align } from '../code/align.js';
import { exactly, runsShared, type Wanted, windows } from '../code/runs.js';
import { type Tokens, totalWeight, weightOf } from '../code/tokens.js';
import { ANCHORED, GROWTH, GROWTH_TOKENS, MOST_PLACES, NEAR, PLACED } from '../thresholds.js';
import { type Passage, tightened } from './passages.js';

/** How much of something is here, from 0 to 1, and the weight of that. */
export interface Likeness {
  share: number;
  weight: number;
}

/** From `start` to `end` stand the surroundings that were found, and what may be the hunk. */
export interface Place<P = Passage> extends Span, Likeness {
  /** The surroundings that suit it best. */
  around: P;
  /** What stands between them. */
  gap: Span;
  /** Whether they are here on both sides. */
  enclosed: boolean;
}

/** The best first. The passages have no core, and `length` tokens belong between their halves. */
export function placesOf<P extends Passage>(
  arounds: P[],
  length: number,
  file: Pick<Tokens, 'ids'>,
  { vocabulary, most = MOST_PLACES, ...wanted }: { vocabulary?: Set<number>; most?: number } & Wanted = {},
): Place<P>[] {
  const reach = Math.ceil(GROWTH * length) + GROWTH_TOKENS;
  const pieces = arounds.map(({ ids }) => ids);
  const width = reach + Math.max(...pieces.map((ids) => ids.length));
  const clamped = (start: number, end: number) => ({ start: Math.max(0, start), end: Math.min(file.ids.length, end) });

  const measure = (window: Span, around: P): Place<P> => {
    const { ids, core } = around;
    const partners = tightened(around, align(ids, file.ids, window, vocabulary), file.ids);
    const halfOf = (from: number, to: number) => {
      const half = { weight: 0, total: 0, first: -1, last: -1 };
      for (let at = from; at < to; at++) {
        const [id, partner] = [ids[at] as number, partners[at] as number];
        half.total += weightOf(id);
        if (partner < 0) continue;
        if (file.ids[partner] === id) half.weight += weightOf(id);
        if (half.first < 0) half.first = partner;
        half.last = partner;
      }
      return { ...half, anchored: half.total > 0 && half.weight >= ANCHORED * half.total };
    };
    const [upper, lower] = [halfOf(0, core.start), halfOf(core.start, ids.length)];
    const weight = upper.weight + lower.weight;
    const { start, end } = clamped(
      upper.anchored ? upper.first : lower.anchored ? lower.first - reach - core.start : window.start,
      lower.anchored ? lower.last + 1 : upper.anchored ? upper.last + reach + ids.length - core.start : window.end,
    );
    const [top, bottom] = [upper.last + 1, lower.first];
    return {
      start,
      end,
      around,
      weight,
      share: ids.length === 0 ? 1 : weight / (upper.total + lower.total),
      gap: { start: upper.anchored ? top : bottom, end: lower.anchored ? bottom : top },
      enclosed: [upper, lower].every(({ anchored, total }) => anchored || total === 0),
    };
  };

  // Where twins follow each other, the end of one and the start of the next have as many runs as either.
  const upper = arounds[0]?.ids.subarray(0, arounds[0].core.start) ?? new Int32Array();
  const twins = upper.length > NEAR ? exactly(upper, file) : [];
  const distance = (at: number) => Math.abs(at - (wanted.near ?? 0));
  const nearest = twins.length < 2 ? [] : twins.sort((a, b) => distance(a) - distance(b)).slice(0, most);
  const ofTwins = nearest.map((start) => clamped(start, start + width));
  const ofRuns = windows(pieces, file, width, most, wanted).map(({ start, end }) => {
    const slack = Math.max(GROWTH_TOKENS / 2, width - (end - start));
    return clamped(start - slack, end + slack);
  });
  return [...ofTwins, ...ofRuns]
    .map((window) => {
      const fits = pieces.map((ids) => {
        const count = pieces.length > 1 ? runsShared(ids, file.ids.subarray(window.start, window.end)) : 0;
        // Where both fit, the longer surroundings leave less unexplained.
        return count / Math.max(1, ids.length - 2) + count * Number.EPSILON;
      });
      return measure(window, arounds[fits.indexOf(Math.max(...fits))] as P);
    })
    .filter(
      ({ share, gap }, at, all) =>
        share >= PLACED && all.findIndex((one) => one.gap.start === gap.start && one.share >= share) === at,
    )
    .sort((a, b) => b.share - a.share);
}

/** The stretch outside `barred` that has most of a piece, wherever it stands. */
export function findAlone(piece: Int32Array, file: Tokens, barred?: Span): (Span & Likeness) | undefined {
  const [found] = windows([piece], file, Math.ceil(GROWTH * piece.length), 1, { barred });
  if (!found) return undefined;
  const window = { start: Math.max(0, found.start - NEAR), end: found.end + NEAR };
  if (barred && found.start >= barred.end) window.start = Math.max(window.start, barred.end);
  else if (barred) window.end = Math.min(window.end, barred.start);
  const partners = align(piece, file.ids, window).filter((partner) => partner >= 0);
  const weight = totalWeight(partners.map((partner) => file.ids[partner] as number));
  const share = weight / (totalWeight(piece) || 1);
  return { start: partners[0] ?? 0, end: (partners.at(-1) ?? -1) + 1, weight, share };
}
