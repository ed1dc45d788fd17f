// Code as a row of numbers, one for each token, for comparing pieces that need not be equal. With its comments blanked
// out, any piece of a file splits in the same way by itself as it does in the file, so a patch can be stored as text.
import { placeOf } from '../../base/collections.js';
import { isInOperator, isSpace } from '../../source/boundaries.js';

/** The low bits of a token's number. A `Value` is a number or a keyword: unlike a name, it cannot be renamed. */
export const Kind = { Punctuation: 0, Operator: 1, Name: 2, Value: 3 } as const;

/** What counts besides the tokens of the code. */
export interface Grain {
  /** Spaces, indentation, commas, semicolons and the kind of quote. */
  exact?: boolean;
  comment?: boolean;
}

export interface Tokens {
  text: string;
  ids: Int32Array;
  startOf(token: number): number;
  tokenFrom(position: number): number;
}

class Lexed implements Tokens {
  readonly text: string;
  readonly ids: Int32Array;
  readonly #starts: Int32Array;

  constructor(text: string, ids: Int32Array, starts: Int32Array) {
    [this.text, this.ids, this.#starts] = [text, ids, starts];
  }

  startOf(token: number): number {
    return this.#starts[token] ?? this.text.length;
  }

  tokenFrom(position: number): number {
    return placeOf(this.#starts, position);
  }
}

const VALUES = `true false True False TRUE FALSE null NULL nullptr None nil undefined not and or is in if else unless
  while for return throw raise break continue await`;

const [SKIPPED, SPACE, WORD, OPERATOR, PUNCTUATION] = [0, 1, 2, 3, 4];
const CLASSES = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (isSpace(character)) return SPACE;
  if (/[\w$\x80-\xff]/.test(character)) return WORD;
  return /[,;]/.test(character) ? SKIPPED : /[()[\]{}.:'"`]/.test(character) ? PUNCTUATION : OPERATOR;
});

/** All bits for a character of a word, and none for any other. */
export const IN_WORD = Int32Array.from(CLASSES, (type) => (type === WORD ? -1 : 0));

/** Reading past the end of a text would slow down the whole loop around it. */
const classAt = (text: string, at: number) => (at < text.length ? CLASSES[text.charCodeAt(at)] : SKIPPED);

export const FIRST_HASH = 0x811c9dc5 | 0;
export const hashedOn = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);
const mixed = (hash: number) => (hash ^ (hash >>> 15)) << 2;

function hashOf(text: string, start = 0, end = text.length): number {
  let hash = FIRST_HASH;
  for (let at = start; at < end; at++) hash = hashedOn(hash, text.charCodeAt(at));
  return mixed(hash);
}

const KEYWORDS = new Set(VALUES.split(/\s+/).map((word) => hashOf(word)));

export const kindOf = (id: number) => id & 3;
export const isWord = (id: number) => kindOf(id) >= Kind.Name;
/** How much it says that two pieces have this token in common. */
export const weightOf = (id: number) => Math.min(3, kindOf(id) + 1);

export function totalWeight(ids: Int32Array): number {
  let total = 0;
  for (let at = 0; at < ids.length; at++) total += weightOf(ids[at] as number);
  return total;
}

/** Serves all but very long texts, which would keep their room for good. */
const SCRATCH = { ids: new Int32Array(1 << 16), starts: new Int32Array(1 << 16) };

/** `text` has one character for each byte. */
export function lex(text: string, exact = false): Tokens {
  const { ids, starts } =
    text.length <= SCRATCH.ids.length
      ? SCRATCH
      : { ids: new Int32Array(text.length), starts: new Int32Array(text.length) };
  let count = 0;
  let indent = 0;
  for (let start = 0, end = 1; start < text.length; start = end++) {
    const code = text.charCodeAt(start);
    const type = CLASSES[code];
    let id: number;
    if (type === WORD) {
      while (classAt(text, end) === WORD) end++;
      id = hashOf(text, start, end);
      id |= (code >= 48 && code <= 57) || KEYWORDS.has(id) ? Kind.Value : Kind.Name;
    } else if (type === SPACE) {
      while (classAt(text, end) === SPACE) end++;
      if (!exact || end === text.length) continue;
      const space = text.slice(start, end);
      const width = space.length - space.lastIndexOf('\n') - 1;
      // A line's indentation is its difference from the line before, so that a block may move as a whole.
      id = hashOf(width < space.length ? `\n${width - indent}` : space) | Kind.Operator;
      if (width < space.length || start === 0) indent = width;
      if (start === 0) continue;
    } else if (!exact && (type === SKIPPED || (code === 92 && text[end] === '\n'))) continue;
    else {
      while (end < text.length && isInOperator(text, end)) end++;
      id = code === 39 && !exact ? hashOf('"') : hashOf(text, start, end);
      id |= type === PUNCTUATION && !exact ? Kind.Punctuation : Kind.Operator;
    }
    ids[count] = id;
    starts[count++] = start;
  }
  return new Lexed(text, ids.slice(0, count), starts.slice(0, count));
}

/** A word or an operator as it is written. */
export function tokenAt(tokens: Tokens, index: number): string {
  return /^(?:[\w$\x80-\xff]+|[^\w\s]{1,3})/.exec(tokens.text.substr(tokens.startOf(index), 200))?.[0] ?? '';
}

export const wordsOf = ({ ids }: Tokens) => new Set(ids.filter(isWord));
