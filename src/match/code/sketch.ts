// A file in a bit or less for each of its bytes: which pairs of neighbouring words it has. That is enough to tell which
// files are worth a closer look. It may claim a pair that the file lacks, and never denies one that it has.
import { ENOUGH_PAIRS } from '../thresholds.js';
import { FIRST_HASH, hashedOn, IN_WORD } from './tokens.js';

export type Sketch = Int32Array;

/** A longer text is taken in parts, which loses one pair at each seam. */
const PART = 1 << 20;
/** Of a long text, these many say as much as all of them. */
const MOST_PAIRS = 48;
const words = new Int32Array(PART / 2 + 2);

/** Good until the next call. Only arithmetic tells where a word ends: a branch there is mispredicted, and doubles the time. */
function pairsIn(bytes: Uint8Array): Int32Array {
  let [count, hash, wasWord] = [0, FIRST_HASH, 0];
  for (let at = 0; at < bytes.length; at++) {
    const code = bytes[at] as number;
    const isWord = IN_WORD[code] as number;
    words[count] = hash;
    count += wasWord & ~isWord & 1;
    hash = (hashedOn(hash, code) & isWord) | (FIRST_HASH & ~isWord);
    wasWord = isWord;
  }
  words[count] = hash;
  count += wasWord & 1;
  for (let at = 0; at < count - 1; at++)
    words[at] = Math.imul(Math.imul(words[at] as number, 31) + (words[at + 1] as number), 0x9e3779b1);
  return words.subarray(0, Math.max(0, count - 1));
}

/** Distinct pairs from all over a piece of code. */
export function pairsOf(text: string): Int32Array {
  const pairs = [...new Set(pairsIn(Buffer.from(text.slice(0, PART), 'latin1')))];
  return new Int32Array(pairs.filter((_, at) => at % Math.ceil(pairs.length / MOST_PAIRS) === 0));
}

export function sketchOf(bytes: Uint8Array): Sketch {
  const shift = Math.clz32(bytes.length | 0xfff) + 1;
  const bits = new Int32Array(2 ** (32 - shift - 5));
  for (let start = 0; start < bytes.length; start += PART) {
    const pairs = pairsIn(bytes.subarray(start, start + PART));
    for (let at = 0; at < pairs.length; at++) {
      const bit = (pairs[at] as number) >>> shift;
      (bits[bit >>> 5] as number) |= 1 << bit;
    }
  }
  return bits;
}

/** Grows with how much the file has of each text. Less than `least` of a text is nothing. */
export function likeness(sketch: Sketch, texts: Int32Array[], least = ENOUGH_PAIRS): number {
  let sum = 0;
  for (const pairs of texts) sum += shareIn(sketch, pairs, least) ** 2 * Math.sqrt(pairs.length);
  return sum;
}

function shareIn(sketch: Sketch, pairs: Int32Array, least: number): number {
  const shift = Math.clz32(sketch.length) - 4;
  const mayLack = pairs.length * (1 - least);
  let lacking = 0;
  for (let at = 0; at < pairs.length && lacking <= mayLack; at++) {
    const bit = (pairs[at] as number) >>> shift;
    lacking += ~((sketch[bit >>> 5] as number) >>> bit) & 1;
  }
  return lacking > mayLack || pairs.length === 0 ? 0 : 1 - lacking / pairs.length;
}
