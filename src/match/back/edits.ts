// A history is too long to tokenize, so its lines are compared by key: a hash of what is left without space, semicolons,
// quote style and comments. A line that says nothing by itself (a blank, a bracket) has the key 0, and a line of comment
// a negative one.
import { crc32 } from 'node:zlib';
import { CONTEXT, type LineEdit } from '../../git/patches.js';
import { differences } from '../code/diff.js';
import { lex } from '../code/tokens.js';
import { piecesOf } from '../cut/cut.js';
import { LONG_LINE } from '../thresholds.js';

const COMMENT = /(?<=^[ \t]*)(?:\/[/*]|\*(?:[\s/]|$)|#(?:[\s#]|$)|<!-|-- )|(?<= )(?:# |\/\/ |\/\*[^*]*\*\/\s*$)/y;
const LATE_COMMENT = / (?:# |\/[/*])/;
const BRACKETS = /^[\s;,]*[()[\]{}][\s;,()[\]{}]*$/;

const tableOf = (entry: (character: string) => number | boolean) =>
  Int32Array.from({ length: 256 }, (_, code) => Number(entry(String.fromCharCode(code))));
/** Without its NULs, a line of UTF-16 is much like any other. */
const LAYOUT = /[ \t\v\f\r;,\0]/;
const IS_WORD = tableOf((one) => /[\w\x80-\xff]/.test(one));
const MAY_OPEN = tableOf((one) => /[/*#<-]/.test(one));
// A character takes the hash to `hash * factor + term`, which for layout changes nothing. A branch would be mispredicted.
const FACTORS = tableOf((one) => (LAYOUT.test(one) ? 1 : 0x9e3779b1));
const TERMS = tableOf((one) => (LAYOUT.test(one) ? 0 : Math.imul(one.replace('"', "'").charCodeAt(0) + 1, 0x85ebca6b)));

/** Of the code in a line. */
export const keyOf = (line: string) => hashOf(line, false);

/** Cut to 30 bits, so that it is stored unboxed. */
function hashOf(line: string, withComments: boolean): number {
  // A record of data has no layout to speak of, and there may be gigabytes of them.
  if (line.length > 2 * LONG_LINE) return crc32(line.trim()) & 0x3fffffff || 1;
  let [hash, telling] = [0, 0];
  for (let at = 0; at < line.length; at++) {
    const code = line.charCodeAt(at);
    if (MAY_OPEN[code] === 1 && !withComments && (hash === 0 || line.charCodeAt(at - 1) === 0x20)) {
      COMMENT.lastIndex = at;
      if (COMMENT.test(line)) break;
    }
    hash = (Math.imul(hash, FACTORS[code] as number) + (TERMS[code] as number)) | 0;
    telling |= IS_WORD[code] as number;
  }
  return telling === 0 ? 0 : (hash ^ (hash >>> 15)) & 0x3fffffff || 1;
}

export const keyOrNote = (line: string) => keyOf(line) || noteOf(line);
const noteOf = (line: string) => 0 - hashOf(line, true);

/** All that a line can go by. */
export const keysIn = (line: string) => [...new Set([keyOf(line), noteOf(line)])];

/** A very long line counts as many, unless each line of the file is a record. */
export function unitsOf(path: string, lines: string[]): string[] {
  return lines.some(({ length }) => length > LONG_LINE) && !/\.(?:jsonl|ndjson|[ct]sv)$/.test(path)
    ? lines.flatMap(piecesOf)
    : lines;
}

/** By key. */
export type Lines = ReadonlyMap<number, string>;
const NO_LINES: Lines = new Map();

export const codeIn = (lines: Lines) => [...lines].flatMap(([key, line]) => (key > 0 ? line : []));

/** One run of changed lines. */
export class Edit {
  readonly raw: LineEdit;
  /** The lines that it takes away, and those that it brings. A line on both sides has only been indented anew. */
  gone = NO_LINES;
  come = NO_LINES;
  /** How many of those are code. */
  goneCode = 0;
  comeCode = 0;
  /** It only moves lines, indents them, or opens and closes blocks. */
  isRearranging = false;
  readonly #keys: [removed: Lines, added: Lines];
  #neighbours: number[] | undefined;
  #pairs: Set<number> | undefined;
  #oldPairs: Set<number> | undefined;
  #phrases: Phrases | undefined;

  /** Adds to `gains` how often each line comes, less how often it goes. */
  constructor(path: string, raw: LineEdit, gains: Map<number, number>) {
    this.raw = raw;
    this.#keys = [keyed(unitsOf(path, raw.removed), gains, -1), keyed(unitsOf(path, raw.added), gains, 1)];
  }

  /** Once the `gains` of the whole file are known. */
  settle(gains: Map<number, number>): void {
    const [removed, added] = this.#keys;
    const less = (lines: Lines, others: Lines, sign: number) => {
      const stays = (key: number) => others.has(key) && sign * (gains.get(key) ?? 0) <= 0;
      for (const key of others.size > 0 ? lines.keys() : [])
        if (stays(key)) return new Map([...lines].filter(([one]) => !stays(one)));
      return lines;
    };
    [this.gone, this.come] = [less(removed, added, -1), less(added, removed, 1)];
    let changes = 0;
    for (const key of this.gone.keys())
      [this.goneCode, changes] = [this.goneCode + +(key > 0), changes | +(key > 0 && gains.get(key) !== 0)];
    for (const key of this.come.keys())
      [this.comeCode, changes] = [this.comeCode + +(key > 0), changes | +(key > 0 && gains.get(key) !== 0)];
    this.isRearranging =
      this.goneCode + this.comeCode > 0
        ? changes === 0
        : this.gone.size + this.come.size === 0 &&
          [...this.raw.removed, ...this.raw.added].some((line) => keyOf(line) !== 0 || BRACKETS.test(line));
  }

  /** The keys of the code around it or, if there is none, of the comments. */
  get neighbours(): number[] {
    if (this.#neighbours) return this.#neighbours;
    const lines = this.raw.above.concat(this.raw.below);
    const code = lines.map((line) => keyOf(line)).filter(Boolean);
    this.#neighbours = code.length > 0 ? code : lines.map(noteOf).filter(Boolean);
    return this.#neighbours;
  }

  /** The keys of all of its lines, and of those around it. */
  get near(): number[] {
    return [...new Set([...this.#keys[0].keys(), ...this.#keys[1].keys(), ...this.neighbours])];
  }

  isNear(key: number): boolean {
    return this.#keys[0].has(key) || this.#keys[1].has(key) || this.neighbours.includes(key);
  }

  /** The pairs of tokens in the code that it brings. */
  get pairs(): Set<number> {
    this.#pairs ??= pairsIn(codeIn(this.come).join('\n'));
    return this.#pairs;
  }

  /** Those in the code that it takes away. */
  get oldPairs(): Set<number> {
    this.#oldPairs ??= pairsIn(codeIn(this.gone).join('\n'));
    return this.#oldPairs;
  }

  get phrases(): Phrases {
    this.#phrases ??= phrasesIn(codeIn(this.come));
    return this.#phrases;
  }
}

function keyed(lines: string[], gains: Map<number, number>, gain: number): Lines {
  if (lines.length === 0) return NO_LINES;
  const byKey = new Map<number, string>();
  const take = (key: number, line: string) => {
    byKey.set(key, line);
    gains.set(key, (gains.get(key) ?? 0) + gain);
  };
  let isInComment = false;
  for (const line of lines) {
    let key: number = isInComment ? 0 : keyOf(line);
    if (key === 0) {
      isInComment = (isInComment || /^\s*\/\*/.test(line)) && !line.includes('*/');
      key = noteOf(line);
      if (key === 0) continue;
    }
    take(key, line);
    // A comment at the end of a line is a line of its own.
    if (key > 0 && line.length <= LONG_LINE && LATE_COMMENT.test(line) && noteOf(line) !== -key)
      take(noteOf(line), line);
  }
  return byKey;
}

/** The edits of one file, and what they come to: a line that only moves within the file is neither gone nor come. */
export class Edits {
  readonly edits: Edit[];
  #lines: Lines | undefined;
  readonly #gains = new Map<number, number>();

  constructor(path: string, raws: LineEdit[]) {
    this.edits = raws.map((raw) => new Edit(path, raw, this.#gains));
    for (const edit of this.edits) edit.settle(this.#gains);
  }

  readonly isGone = (key: number) => (this.#gains.get(key) ?? 0) < 0;
  readonly isCome = (key: number) => (this.#gains.get(key) ?? 0) > 0;

  /** The text of a line that is gone or come. */
  lineOf(key: number): string {
    this.#lines ??= new Map(this.edits.flatMap(({ gone, come }) => [...gone, ...come]));
    return this.#lines.get(key) ?? '';
  }

  get size(): number {
    return this.#gains.size;
  }
}

/** A binary file or a submodule is one line, which is its id. So each of its versions is known, and no more. */
export function editOfIds([before, after]: (string | undefined)[]): LineEdit[] {
  return [{ line: 1, above: [], removed: before ? [before] : [], added: after ? [after] : [], below: [] }];
}

/** Whether each of the `wanted` lines is part of the code in these lines, and not just of a comment. */
export function holdsAll(lines: string[], wanted: string[]): boolean {
  const packed = (line: string) => line.replace(/\s(?:\/\/|#) .*|[\s;,]/g, '');
  const code = codeIn(keyed(lines, new Map(), 1)).map(packed);
  return wanted.every((line) => code.some((one) => one.includes(packed(line))));
}

export const shareOf = (keys: number[], holds: (key: number) => boolean) =>
  keys.reduce((count, key) => count + Number(holds(key)), 0) / (keys.length || 1);

/** Each word, and each pair of words that follow each other in a line. Code that is reworded keeps many. */
export function phrasesIn(lines: string[]): Phrases {
  const [words, pairs, text] = [new Set<number>(), new Set<number>(), lines.join('\n')];
  let [last, word] = [0, 0];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 10;
    if (IS_WORD[code] === 1) word = (Math.imul(word, 0x9e3779b1) + code) | 0;
    else if (word !== 0) {
      words.add(word >> 2);
      if (last !== 0) pairs.add((Math.imul(last, 31) + word) >> 2);
      [last, word] = [word, 0];
    }
    if (code === 10) last = 0;
  }
  return { words, pairs };
}

type Phrases = Record<'words' | 'pairs', Set<number>>;

export function pairsIn(text: string): Set<number> {
  const [{ ids }, pairs] = [lex(text), new Set<number>()];
  for (let at = 0; at <= ids.length; at++) pairs.add((Math.imul(ids[at - 1] ?? 0, 31) + (ids[at] ?? 0)) >> 2);
  return pairs;
}

/** For two versions of which Git has given no patch. */
export function lineEditsBetween(old: string[], now: string[]): LineEdit[] {
  return differences(old, now).map(({ was, is }) => ({
    line: is.start + 1,
    above: now.slice(Math.max(0, is.start - CONTEXT), is.start),
    removed: old.slice(was.start, was.end),
    added: now.slice(is.start, is.end),
    below: now.slice(is.end, is.end + CONTEXT),
  }));
}
