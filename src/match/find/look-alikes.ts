// What else looked like a hunk on the day of the fix. Such a place must not be taken for its own. This is worked out
// only when a place has been found, by looking for that place in the fix's own file.
import type { Span } from '../../source/text.js';
import { type Code, codeOf } from '../code/code.js';
import { exactly, runsShared } from '../code/runs.js';
import { lex, totalWeight } from '../code/tokens.js';
import { type Hunk, type Seat, SIDES, type Side } from '../cut/hunk.js';
import { CLOSE_CALL, DISTINCTIVE, HALF, NEAR, SURROUNDINGS, TWIN, UNMISTAKABLE, WIDER } from '../thresholds.js';
import { soughtOf, type Variant } from './passages.js';
import { findAlone, placesOf } from './place.js';

/** A seat, with the tokens that the hunk has there. */
export function tokensOf(hunk: Hunk, { file, start, end }: Seat): Spot {
  const code = codeOf(file, hunk);
  return { code, own: { start: code.tokenFrom(start), end: code.tokenFrom(end) } };
}

const isApart = (a: Span, b: Span) => a.start > b.end + NEAR || a.end < b.start - NEAR;

/** A stretch of some code, as tokens. */
interface Spot {
  code: Code;
  own: Span;
}

/** The share of what stands within `width` tokens of one spot that stands so around another too. */
function agreement(one: Spot, other: Spot, width: number): number {
  const halvesOf = ({ code: { ids }, own }: Spot, reach: number, slack: number) => [
    ids.subarray(Math.max(0, own.start - reach), Math.max(0, own.start + slack)),
    ids.subarray(Math.max(0, own.end - slack), own.end + reach),
  ];
  const theirs = halvesOf(other, width + NEAR, NEAR);
  return (
    halvesOf(one, width, 0).reduce((sum, half, at) => sum + runsShared(half, theirs[at] as Int32Array), 0) / (2 * width)
  );
}

/** How much of the hunk's widest surroundings a place has. */
export function widerShare(hunk: Hunk, code: Code, own: Span): number {
  return WIDER.reduce((sum, width) => sum + agreement({ code, own }, tokensOf(hunk, hunk.origin[0]), width), 0);
}

/** Whether no other place had the same code above it, or none the same below. */
export function isUnique(hunk: Hunk): boolean {
  const [{ code }, [around]] = [tokensOf(hunk, hunk.origin[0]), soughtOf(hunk).variants];
  const halves = around ? [around.ids.subarray(0, around.core.start), around.ids.subarray(around.core.start)] : [];
  return halves.some((half) => half.length > 0 && exactly(half, code).length === 1);
}

/** Whether what stands around `span` is more like another place in one version of the fix's file than like the hunk's own. */
export function isLookAlike(hunk: Hunk, code: Code, own: Span, version: 0 | 1): boolean {
  const origins = hunk.origin.map((seat) => tokensOf(hunk, seat));
  const above = code.ids.subarray(Math.max(0, own.start - SURROUNDINGS), own.start);
  const below = code.ids.subarray(own.end, own.end + SURROUNDINGS);
  const around = { ids: new Int32Array([...above, ...below]), core: { start: above.length, end: above.length } };
  const ownShare = (width: number) => Math.max(...origins.map((origin) => agreement({ code, own }, origin, width)));
  const least = ownShare(SURROUNDINGS) - 2 * CLOSE_CALL;
  const origin = origins[version] as Spot;
  let others = placesOf([around], own.end - own.start, origin.code, { near: own.start, least })
    .filter(({ gap }) => isApart(gap, origin.own))
    .map(({ gap }) => ({ code: origin.code, own: gap }));
  let lead = 0;
  for (const width of [SURROUNDINGS, ...WIDER]) {
    if (others.length === 0) return false;
    const best = ownShare(width);
    const leads = others.map((other) => agreement({ code, own }, other, width) - best);
    lead = Math.max(...leads);
    if (lead >= CLOSE_CALL) break;
    others = others.filter((_, at) => (leads[at] ?? 0) > -CLOSE_CALL);
  }
  if (others.length === 0 || lead >= CLOSE_CALL) return others.length > 0;
  const longest = (spots: Spot[]) => Math.max(...spots.map((spot) => sameAround({ code, own }, spot)));
  return (longest(others) - longest(origins) || lead) > 0;
}

/** Whether code has gone to a place that looked like its own. That mends the twin, and not the place that it has left. */
export function isInTwin(hunk: Hunk, code: Code, own: Span): boolean {
  const likeness = agreement({ code, own }, tokensOf(hunk, hunk.origin[0]), SURROUNDINGS);
  return likeness >= HALF && isLookAlike(hunk, code, own, 0);
}

/** How many tokens are the same above two spots, and below them. Twins differ first in their names. */
function sameAround(one: Spot, other: Spot): number {
  const same = (from: 'start' | 'end', first: number, step: number) => {
    const at = ({ code, own }: Spot, count: number) => code.ids[own[from] + first + step * count];
    let count = 0;
    while (count < Math.max(...WIDER) && at(one, count) !== undefined && at(one, count) === at(other, count)) count++;
    return count;
  };
  return same('start', -1, -1) + same('end', 0, 1);
}

/** The most of one side that stood in another place. Undefined where it cannot be known without its surroundings. */
export function echoOf(hunk: Hunk, side: Side): number | undefined {
  if (hunk.echoes) return hunk.echoes[side];
  const { ids } = lex(hunk[side], hunk.exact);
  // A patch file does not show the rest of the file, so there it takes a longer text to be sure.
  if (totalWeight(ids) < (hunk.isExcerpt ? UNMISTAKABLE : DISTINCTIVE)) return undefined;
  const shares = hunk.origin.map((seat) => {
    const { code, own } = tokensOf(hunk, seat);
    return findAlone(ids, code, own)?.share ?? 0;
  });
  return Math.max(...shares) < TWIN ? Math.max(...shares) : undefined;
}

/** What a stored hunk keeps of its origin beyond its surroundings. It is empty where nothing looked alike. */
export interface Further {
  furtherAbove?: string;
  furtherBelow?: string;
}

/** The stretches of its origin that could be taken for the hunk, and what tells them from it. */
export function furtherOf(hunk: Hunk): Further {
  const [fixed = [], unfixed = []] = hunk.origin.map((seat, version) => {
    const [{ code, own }, { variants }] = [tokensOf(hunk, seat), soughtOf(hunk)];
    const { ids, core } = variants.at(-version) as Variant;
    const alike = stretchesLike(hunk, code, own);
    return [
      textOf(code, alike, 0, own.start - core.start),
      textOf(code, alike, own.end + ids.length - core.end, Infinity),
    ];
  });
  // The fix's other hunks may have changed a look-alike, which then counts in both forms.
  const changed = unfixed.filter((text, side) => text !== fixed[side]);
  return { furtherAbove: fixed[0] || undefined, furtherBelow: fixed[1] + changed.join('') || undefined };
}

/** The origin that a stored hunk has. */
export function originOf(hunk: Omit<Hunk, 'origin'> & Further): Hunk['origin'] {
  const { above, below, oldAbove = above, oldBelow = below, furtherAbove = '', furtherBelow = '' } = hunk;
  const seat = (before: string, core: string, after: string): Seat => ({
    file: { path: hunk.file, language: undefined, text: before + core + after },
    start: before.length,
    end: before.length + core.length,
  });
  return [
    seat(furtherAbove + above, hunk.added, below + furtherBelow),
    seat(furtherAbove + oldAbove, hunk.removed, oldBelow + furtherBelow),
  ];
}

function stretchesLike(hunk: Hunk, code: Code, own: Span): Span[] {
  const { variants, length } = soughtOf(hunk);
  const widened = ({ start, end }: Span, by: number) => ({ start: start - by, end: end + by });
  // Each side of the hunk is searched by itself, or its own place would hide a twin that is near.
  const sides = [
    [0, Math.max(0, own.start - NEAR)],
    [own.end + NEAR, code.ids.length],
  ] as const;
  const places = sides.flatMap(([from, to]) =>
    placesOf(variants, length, { ids: code.ids.subarray(from, to) }).flatMap(({ start, end, share }) =>
      share >= HALF ? { start: from + start, end: from + end } : [],
    ),
  );
  const echoes = SIDES.flatMap((side) => findAlone(lex(hunk[side], hunk.exact).ids, code, own) ?? []);
  const long = echoes.filter(({ share, weight }) => share >= HALF && weight >= DISTINCTIVE * HALF);
  return [...places, ...(places.length > 0 ? [own] : [])].map((span) => widened(span, Math.max(...WIDER))).concat(long);
}

/** Those of the stretches' tokens that lie from `from` to `to`, each once. */
function textOf(code: Code, stretches: Span[], from: number, to: number): string {
  let [text, reached] = ['', from];
  for (const { start, end } of stretches.toSorted((a, b) => a.start - b.start)) {
    const [first, last] = [Math.max(start, reached), Math.min(end, to)];
    if (first < last) text += `${code.text.slice(code.startOf(first), code.startOf(last))}\n`;
    reached = Math.max(reached, last);
  }
  return text.replace(/(?<![ \t\n])[ \t\n]*\n/g, '\n');
}
