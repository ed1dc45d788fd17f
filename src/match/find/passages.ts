import { once } from '../../base/memo.js';
import type { Span } from '../../source/text.js';
import { type Alignment, align } from '../code/align.js';
import { lex, type Tokens } from '../code/tokens.js';
import type { Hunk } from '../cut/hunk.js';

/** Some code between its surroundings. */
export interface Passage {
  ids: Int32Array;
  /** The tokens that are not surroundings. */
  core: Span;
}

/** A hunk between one choice of surroundings: on each side those from before the fix, or from after. */
export interface Variant extends Passage {
  fixed: Passage & Tokens;
  unfixed: Passage & Tokens;
  /** For each token of one side, its partner in the other. */
  pairing(): Record<'fixed' | 'unfixed', Alignment>;
}

export function variantOf({ removed, added, exact }: Hunk, above: string, below: string): Variant {
  const passageOf = (core: string) => {
    const tokens = lex(above + core + below, exact);
    const [start = 0, end = 0] = [0, core.length].map((length) => tokens.tokenFrom(above.length + length));
    return Object.assign(tokens, { core: { start, end } });
  };
  const [fixed, unfixed] = [passageOf(added), passageOf(removed)];
  const pairing = once(() => {
    const partners = tightened(unfixed, align(unfixed.ids, fixed.ids, { start: 0, end: fixed.ids.length }), fixed.ids);
    const back = new Int32Array(fixed.ids.length).fill(-1);
    for (const [at, partner] of partners.entries()) if (partner >= 0) back[partner] = at;
    return { unfixed: partners, fixed: back };
  });
  const { ids, core } = passageOf('');
  return { ids, core, fixed, unfixed, pairing };
}

interface Sought {
  variants: Variant[];
  /** Every token that it has. */
  vocabulary: Set<number>;
  /** The tokens of its longer side. */
  length: number;
}

const known = new WeakMap<Hunk, Sought>();

export function soughtOf(hunk: Hunk): Sought {
  const cached = known.get(hunk);
  if (cached) return cached;
  const aboves = new Set([hunk.above, hunk.oldAbove ?? hunk.above]);
  const belows = new Set([hunk.below, hunk.oldBelow ?? hunk.below]);
  const variants = [...aboves].flatMap((above) => [...belows].map((below) => variantOf(hunk, above, below)));
  const passages = variants.flatMap(({ fixed, unfixed }) => [fixed, unfixed]);
  const vocabulary = new Set<number>();
  for (const passage of [passages[0], passages.at(-1)]) for (const id of passage?.ids ?? []) vocabulary.add(id);
  const sought = { variants, vocabulary, length: Math.max(...passages.map(({ core }) => core.end - core.start)) };
  known.set(hunk, sought);
  return sought;
}

/** New code that ends as the line above it does can be paired with that line's end. This gives each line its own back. */
export function tightened({ ids, core }: Passage, partners: Alignment, file: Int32Array): Alignment {
  const pull = (at: number, step: number) => {
    const anchor = partners[at - step] as number;
    if (anchor >= 0 && (partners[at] as number) >= 0 && file[anchor + step] === ids[at]) partners[at] = anchor + step;
  };
  for (let at = 1; at < core.start; at++) pull(at, 1);
  for (let at = ids.length - 2; at >= core.end; at--) pull(at, -1);
  return partners;
}
