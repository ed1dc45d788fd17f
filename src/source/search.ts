// No input may make a search run away. Past the limit a file counts as "could not be checked", never as a verdict.
import { WitnessError } from '../../ledger/errors.js';

const MOST_STEPS = 30_000_000;
/** Beyond this length the engine's own search can take time in proportion to the product of both lengths. */
export const LONGEST_PROBE = 200;
/** Indexing a text costs about as much as this many searches through it. */
export const SEARCHES_PER_INDEX = 64;
/** An index takes up to twelve times the memory of its text. */
const MOST_INDEXED_BYTES = 16 * 1024 * 1024;
/** A 32-bit hash that shifts by 4 for each character has forgotten all but this many. */
const RUN = 8;

export interface Searched {
  readonly text: string;
}

type Spend = (steps: number) => void;

const searches = new WeakMap<Searched, number | RunIndex>();

/** Counts the characters that a search compares in vain. */
export function stepCounter(path: string): Spend {
  let left = MOST_STEPS;
  return (steps) => {
    left -= steps;
    if (left >= 0) return;
    throw new WitnessError(
      'limit',
      `${path} repeats the marker's text so often that the search passes the limit of ${MOST_STEPS} steps. Choose a marker that is more distinct.`,
    );
  };
}

/** `text.indexOf(needle, from)`, with the work on near misses counted. */
export function indexOf(searched: Searched, needle: string, from: number, spend: Spend): number {
  const { text } = searched;
  const probe = needle.slice(0, LONGEST_PROBE);
  const first = indexFor(searched)?.find(probe, from) ?? text.indexOf(probe, from);
  if (probe === needle) return first;
  for (let at = first; at >= 0; at = text.indexOf(probe, at + 1)) {
    let same = LONGEST_PROBE;
    while (same < needle.length && text[at + same] === needle[same]) same++;
    if (same === needle.length) return at;
    spend(same);
  }
  return -1;
}

/** A text that is searched often gets one, or the time for a file would grow with its length times its fixes. */
function indexFor(searched: Searched): RunIndex | undefined {
  const known = searches.get(searched) ?? 0;
  if (typeof known !== 'number') return known;
  const isWorthIt = known >= SEARCHES_PER_INDEX && searched.text.length <= MOST_INDEXED_BYTES;
  searches.set(searched, isWorthIt ? new RunIndex(searched.text) : known + 1);
  return undefined;
}

/** Where each run of characters starts in a text, by its hash. */
class RunIndex {
  static readonly #MOST_CANDIDATES = 256;
  readonly #text: string;
  readonly #shift: number;
  readonly #counts: Int32Array;
  /** The first start of each hash, and for each start the next one. */
  readonly #first: Int32Array;
  readonly #next: Int32Array;

  constructor(text: string) {
    const shift = Math.clz32(text.length | 0xff) + 1;
    const [counts, first] = [new Int32Array(2 ** (32 - shift)), new Int32Array(2 ** (32 - shift))];
    const next = new Int32Array(text.length);
    for (let at = text.length - 1, hash = 0; at >= 0; at--) {
      hash = ((hash << 4) + text.charCodeAt(at)) | 0;
      const slot = slotOf(hash, shift);
      next[at] = first[slot] as number;
      first[slot] = at;
      (counts[slot] as number)++;
    }
    [this.#text, this.#shift, this.#counts, this.#first, this.#next] = [text, shift, counts, first, next];
  }

  /** Undefined where the needle has no rare run, so that a plain search is as quick. */
  find(needle: string, from: number): number | undefined {
    let [offset, start, fewest] = [-1, 0, RunIndex.#MOST_CANDIDATES];
    for (let at = needle.length - 1, hash = 0; at >= 0; at--) {
      hash = ((hash << 4) + needle.charCodeAt(at)) | 0;
      const slot = slotOf(hash, this.#shift);
      if (at + RUN > needle.length || (this.#counts[slot] as number) >= fewest) continue;
      [offset, start, fewest] = [at, this.#first[slot] as number, this.#counts[slot] as number];
    }
    if (offset < 0) return undefined;
    for (; fewest-- > 0; start = this.#next[start] as number)
      if (start - offset >= from && this.#text.startsWith(needle, start - offset)) return start - offset;
    return -1;
  }
}

function slotOf(hash: number, shift: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> shift;
}
