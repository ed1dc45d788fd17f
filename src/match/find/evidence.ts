// What one stretch of a file says of a hunk. Both of its sides are aligned with the stretch, and each is credited with
// the tokens that only it can account for. These are facts: decide.ts says what they mean.
import type { Span } from '../../source/text.js';
import { type Alignment, align } from '../code/align.js';
import { isWord, Kind, kindOf, type Tokens, tokenAt, totalWeight, weightOf } from '../code/tokens.js';
import { HALF, NEAR } from '../thresholds.js';
import { type Passage, tightened, type Variant } from './passages.js';
import type { Likeness, Place } from './place.js';

const DECISIVE = /^(?:[<>]=?|[!=]==?|!|&&|\|\||[+-]|not$|and$|or$)/;
const OPPOSITES = [
  ['min', 'max'],
  ['floor', 'ceil'],
  ['first', 'last'],
  ['start', 'end'],
  ['left', 'right'],
  ['lower', 'upper'],
  ['some', 'every'],
  ['any', 'all'],
  ['allow', 'deny'],
  ['enable', 'disable'],
  ['encode', 'decode'],
  ['break', 'continue'],
] as const;
const WAY_OUT = /^(?:throw|raise|return|goto|abort|exit|panic|reject|assert)/;

export interface SideEvidence {
  /** The weight of the tokens that only this side has, and the share of it that is here. */
  own: number;
  share: number;
  /** The indexes of those tokens in the file. */
  found: number[];
  /** The share that is here of the words that the other side does not have at all. */
  words: number;
  hasWords: boolean;
  /** It stands here token for token, with some of its surroundings on each side, as at the end of a function that has moved. */
  isFlanked: boolean;
}

/** Its share and weight are those of the hunk's surroundings. */
export interface Evidence extends Likeness {
  enclosed: boolean;
  /** The surroundings that are here make up most of the file, which so has no room for the rest of them. */
  fillsFile: boolean;
  fixed: SideEvidence;
  unfixed: SideEvidence;
  /** Where the fix inserts code: how many other tokens stand there, and how many of the neighbours are gone. */
  foreign: number;
  missing: number;
  /** The tokens near the hunk, here or in the unfixed code, that the other of the two lacks. */
  unlike: number;
  /** The fixed code is here but for a comparison, a negation, a value, an opposite word, a part of a condition or its `throw`. */
  altered: boolean;
  /** The tokens of the file that stand where the hunk does, and those that are paired with its fixed side. */
  span: Span;
  paired: number[];
  /** The share of the fixed side's tokens that are paired, its own or not. */
  kept: number;
}

/** With `whole`, that side is known to stand at the place token for token, and nothing need be aligned. */
export function evidenceAt(
  place: Omit<Place<Variant>, 'gap'>,
  file: Tokens,
  vocabulary: Set<number>,
  whole?: 'fixed' | 'unfixed',
): Evidence {
  const { fixed, unfixed } = place.around;
  const pairing = place.around.pairing();
  const alignmentOf = (side: 'fixed' | 'unfixed'): Alignment => {
    const passage = place.around[side];
    if (!whole) return tightened(passage, align(passage.ids, file.ids, place, vocabulary), file.ids);
    return pairing[side].map((partner, at) =>
      side === whole ? place.start + at : partner < 0 ? -1 : place.start + partner,
    );
  };
  const [ofFixed, ofUnfixed] = [alignmentOf('fixed'), alignmentOf('unfixed')];
  const renames = renamesIn(file, [fixed, ofFixed], [unfixed, ofUnfixed]);
  const standsFor = (id: number, partner: number) =>
    partner >= 0 && (file.ids[partner] === id || file.ids[partner] === renames.get(id));

  // Within the hunk, a name in the place of another is other code, unless it is known to be a rename.
  const strictly = ({ ids, core }: Passage, partners: Alignment) =>
    partners.map((partner, at) =>
      at < core.start || at >= core.end || standsFor(ids[at] as number, partner) ? partner : -1,
    );

  const sideOf = (name: 'fixed' | 'unfixed', partners: Alignment, other: Passage, theirs: Alignment): SideEvidence => {
    const side = place.around[name];
    const shared = pairing[name];
    const [found, words] = [[] as number[], new Map<number, boolean>()];
    let [own, weight] = [0, 0];
    for (let at = 0; at < side.ids.length; at++) {
      const [id, partner, twin] = [side.ids[at] as number, partners[at] as number, shared[at] as number];
      const isHere = standsFor(id, partner);
      if (twin < 0) own += weightOf(id);
      if (twin < 0 && isWord(id) && !other.ids.includes(id)) words.set(id, isHere || words.get(id) === true);
      if (!isHere || theirs[twin] === partner || theirs.includes(partner)) continue;
      weight += weightOf(id);
      found.push(partner);
    }
    return {
      own,
      found,
      share: own === 0 ? 0 : Math.min(1, weight / own),
      words: words.size === 0 ? 1 : [...words.values()].filter(Boolean).length / words.size,
      hasWords: words.size > 0,
      isFlanked: side.core.end > side.core.start && isFlanked(side, strictly(side, partners)),
    };
  };

  const paired = [...ofFixed.subarray(fixed.core.start, fixed.core.end)].filter((partner) => partner >= 0);
  const inUnfixed = strictly(unfixed, ofUnfixed);
  const isPaired = (partner: number) => partner >= 0;
  const start =
    (ofUnfixed.subarray(0, unfixed.core.start).findLast(isPaired) ?? (ofUnfixed.find(isPaired) ?? place.start) - 1) + 1;
  const end =
    ofUnfixed.subarray(unfixed.core.end).find(isPaired) ??
    Math.max(start, (ofUnfixed.findLast(isPaired) ?? -1) + 1, (paired.at(-1) ?? -1) + 1);
  const { foreign, missing } = atInsertion(pairing.unfixed, fixed.ids.length, inUnfixed, place);
  const kept = fixed.core.end === fixed.core.start ? 1 : paired.length / (fixed.core.end - fixed.core.start);
  return {
    share: place.share,
    weight: place.weight,
    enclosed: place.enclosed,
    fillsFile: file.ids.length < place.weight && place.weight >= HALF * totalWeight(file.ids),
    fixed: sideOf('fixed', ofFixed, unfixed, ofUnfixed),
    unfixed: sideOf('unfixed', ofUnfixed, fixed, ofFixed),
    foreign,
    missing,
    unlike: unlikeNear(unfixed, inUnfixed),
    altered:
      isAltered(fixed, ofFixed, pairing.fixed, file) ||
      (kept > HALF && isWeakened(fixed, ofFixed, pairing.fixed, file)),
    span: { start, end },
    paired,
    kept,
  };
}

/** Whether a side stands token for token within three lines' worth of its surroundings, some of them on each side. */
function isFlanked({ ids, core }: Passage, partners: Alignment): boolean {
  const offset = (partners[core.start] ?? -1) - core.start;
  const isInLine = (at: number) => (partners[at] ?? -1) >= 0 && partners[at] === at + offset;
  let [start, end] = [core.start, core.start];
  while (isInLine(start - 1)) start--;
  while (isInLine(end)) end++;
  const isEnclosed = (start < core.start || start === 0) && (end > core.end || end === ids.length);
  return isEnclosed && end - start - (core.end - core.start) >= 3 * NEAR;
}

function unlikeNear({ core, ids }: Passage, partners: Alignment): number {
  const near = partners.subarray(Math.max(0, core.start - NEAR), Math.min(ids.length, core.end + NEAR));
  const paired = near.filter((partner) => partner >= 0);
  return near.length - 2 * paired.length + ((paired.at(-1) ?? -1) - (paired[0] ?? 0) + 1);
}

/** Of the places at which the fix inserts code, the one at which it inserts most. */
function atInsertion(inFixed: Alignment, fixedLength: number, inFile: Alignment, window: Span) {
  let widest = { at: 0, width: -1 };
  for (let at = 0, previous = -1; at <= inFixed.length; at++) {
    const partner = inFixed[at] ?? fixedLength;
    if (partner < 0) continue;
    if (partner - previous > widest.width) widest = { at, width: partner - previous };
    previous = partner;
  }
  const before = inFile.subarray(0, widest.at).findLastIndex((partner) => partner >= 0);
  const after = inFile.findIndex((partner, at) => at >= widest.at && partner >= 0);
  return {
    foreign: (inFile[after] ?? window.end) - (inFile[before] ?? window.start - 1) - 1,
    missing: (after < 0 ? inFile.length : after) - before - 1,
  };
}

/** One name in the place of another is a rename if it is so twice, or if the two are much alike and the old one is gone. */
function renamesIn(file: Tokens, ...sides: [Tokens, Alignment][]): Map<number, number> {
  const seen = new Map<number, { name: string; partners: Set<number> }>();
  for (const [side, partners] of sides) {
    for (let at = 0; at < partners.length; at++) {
      const [id, partner] = [side.ids[at] as number, partners[at] as number];
      if (partner < 0 || file.ids[partner] === id) continue;
      const entry = seen.get(id) ?? { name: tokenAt(side, at), partners: new Set() };
      seen.set(id, entry);
      entry.partners.add(partner);
    }
  }
  const renames = new Map<number, number>();
  for (const [id, { name, partners }] of seen) {
    const [first = 0, ...others] = partners;
    if (others.some((partner) => file.ids[partner] !== file.ids[first]) || areOpposite(name, tokenAt(file, first)))
      continue;
    if (others.length > 0 || (areAlike(name, tokenAt(file, first)) && !file.ids.includes(id)))
      renames.set(id, file.ids[first] ?? 0);
  }
  return renames;
}

/** Whether one is the other in another style, or with a short beginning or end added. */
function areAlike(...names: [string, string]): boolean {
  const [short = '', long = ''] = names
    .map((name) => name.toLowerCase().replaceAll('_', ''))
    .sort((a, b) => a.length - b.length);
  return long.includes(short) && short.length * 2 >= long.length;
}

/** As `Math.min` and `Math.max`, or `escape` and `unescape`. */
function areOpposite(...names: [string, string]): boolean {
  const [one = '', other = ''] = names.map((name) => name.toLowerCase());
  const turns = (from: string, to: string) =>
    from === `un${to}` ||
    OPPOSITES.some(([word, opposite]) => from.includes(word) && from.replace(word, opposite) === to);
  return turns(one, other) || turns(other, one);
}

function isAltered(fixed: Tokens, partners: Alignment, shared: Alignment, file: Tokens): boolean {
  const decides = (within: Tokens, at: number) =>
    kindOf(within.ids[at] ?? 0) === Kind.Value
      ? /^\d|^(?:true|false|not|and|or|throw|raise)$/i.test(tokenAt(within, at))
      : DECISIVE.test(tokenAt(within, at));
  return shared.some((twin, at) => {
    if (twin >= 0) return false;
    const [before = -1, own = -1, after = -1] = [partners[at - 1], partners[at], partners[at + 1]];
    if (before < 0) return false;
    const isReplaced = after === before + 2 && file.ids[before + 1] !== fixed.ids[at];
    if (isReplaced && areOpposite(tokenAt(fixed, at), tokenAt(file, before + 1))) return true;
    const isNot = (at: number) => at < own && /^(?:!(?!=)|not$)/.test(tokenAt(file, at));
    if (own >= 0) return own <= before + 3 && (isNot(before + 1) || isNot(before + 2));
    const isSwapped = decides(file, before + 1) && (after === before + 2 || at + 1 === fixed.ids.length);
    return decides(fixed, at) && (after === before + 1 || isSwapped);
  });
}

/** Whether a part of a condition is gone with nothing in its place, or a `throw` with no other way out in its place. */
function isWeakened(fixed: Tokens, partners: Alignment, shared: Alignment, file: Tokens): boolean {
  return shared.some((twin, at) => {
    const partner = partners[at] as number;
    if (twin >= 0 || file.ids[partner] === fixed.ids[at]) return false;
    const token = tokenAt(fixed, at);
    if (!/^(?:\|\||&&|and|or|throw|raise)$/.test(token)) return false;
    const before = partners.subarray(0, at).findLast((one) => one >= 0);
    const after = partners.subarray(at + 1).find((one) => one >= 0);
    if (before === undefined) return false;
    if (!WAY_OUT.test(token)) return after === before + 1;
    for (let near = before - NEAR; near <= (after ?? before) + NEAR; near++)
      if (near >= 0 && near < file.ids.length && WAY_OUT.test(tokenAt(file, near))) return false;
    return true;
  });
}
