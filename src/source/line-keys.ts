// A history is too long to tokenize, so its lines are compared by key: a hash of what is left without space,
// semicolons, quote style and comments. A line that says nothing by itself (a blank, a comment, a bracket) has the key 0. A key sees one line only;
// where `shiftsComments` says that this is too little, `Lines` takes the file's tokens.
import { placeOf } from '../base/collections.js';
import { memoized } from '../base/memo.js';
import { languageOf } from './languages.js';
import type { Source } from './source.js';

const COMMENT_LINE = /^(?:\/[/*]|\*[\s/]|#[\s#]|<!-|-- )/;
const [SPACE, HASH, SLASH] = [0x20, 0x23, 0x2f];
const NEWLINE = 0x0a;
const COMMA = 0x2c;

/** Most versions are asked about a line or two, and a lock file about thousands. */
const SEARCHES_BEFORE_SORTING = 64;

const tableOf = (entry: (character: string) => number | boolean) =>
  Int32Array.from({ length: 256 }, (_, code) => Number(entry(String.fromCharCode(code))));
const LAYOUT = /[ \t\v\f\r;]/;
const TABLES = {
  isWord: tableOf((one) => /[\w\x80-\xff]/.test(one)),
  isStop: tableOf((one) => /[\n,/*#<-]/.test(one)),
  // A character takes the hash to `hash * factor + term`, which for layout changes nothing.
  factors: tableOf((one) => (LAYOUT.test(one) ? 1 : 0x9e3779b1)),
  terms: tableOf((one) => (LAYOUT.test(one) ? 0 : Math.imul(one.replace('"', "'").charCodeAt(0) + 1, 0x85ebca6b))),
};

/** The key of each of these lines, which have one character for each byte. */
export function keysOf(lines: string[]): number[] {
  return lines.length === 0 ? [] : keysIn(Buffer.from(lines.join('\n'), 'latin1'));
}

/**
 * A polynomial hash, cut to 30 bits so that it is stored unboxed. Much of a scan's own time goes here, so layout is
 * left out by arithmetic: a branch on it is mispredicted at every word.
 */
function keysIn(bytes: Buffer): number[] {
  const { isWord, isStop, factors, terms } = TABLES;
  const keys: number[] = [];
  const end = bytes.length;
  let hash = 0;
  let telling = 0;
  let beforeCommas = 0;
  let afterCommas = 0;
  for (let at = 0; at <= end; at++) {
    const code = at < end ? (bytes[at] as number) : NEWLINE;
    if (isStop[code] === 1) {
      const withoutLastCommas = hash === afterCommas ? beforeCommas : hash;
      if (code === NEWLINE) {
        keys.push(telling === 0 ? 0 : (withoutLastCommas ^ (withoutLastCommas >>> 15)) & 0x3fffffff || 1);
        hash = telling = beforeCommas = afterCommas = 0;
        continue;
      }
      if (code === COMMA) {
        beforeCommas = withoutLastCommas;
        afterCommas = (Math.imul(hash, factors[code] as number) + (terms[code] as number)) | 0;
      } else if (hash === 0 ? opensComment(bytes, at) : trailsComment(bytes, at)) {
        while (at + 1 < end && bytes[at + 1] !== NEWLINE) at++;
        continue;
      }
    }
    hash = (Math.imul(hash, factors[code] as number) + (terms[code] as number)) | 0;
    telling |= isWord[code] as number;
  }
  return keys;
}

function opensComment(bytes: Buffer, at: number): boolean {
  return COMMENT_LINE.test(String.fromCharCode(bytes[at] ?? 0, bytes[at + 1] ?? NEWLINE, bytes[at + 2] ?? NEWLINE));
}

/** Only with a space on each side, which a URL, a colour or a private field does not have. */
function trailsComment(bytes: Buffer, at: number): boolean {
  if (bytes[at - 1] !== SPACE) return false;
  if (bytes[at] === HASH) return bytes[at + 1] === SPACE;
  return bytes[at] === SLASH && bytes[at + 1] === SLASH && bytes[at + 2] === SPACE;
}

/** Whether these lines, in place of those, may put others into a comment or take them out of one. */
export function shiftsComments(path: string, removed: string[], added: string[]): boolean {
  const language = languageNamed(path);
  if (!language) return false;
  const gain = (mark: string | RegExp) => countIn(added, mark) - countIn(removed, mark);
  if (language.deadCode === 'if-0' && gain(/#\s*if\s+(?:0|false)\b/) > 0) return true;
  if (language.deadCode === 'bare-strings' && gain(/"""|'''/) % 2 !== 0) return true;
  return language.comments.some(({ open, close }) => close !== undefined && gain(open.trim()) !== gain(close.trim()));
}

const languageNamed = memoized(1024, (path) => languageOf(path, ''));

function countIn(lines: string[], mark: string | RegExp): number {
  let count = 0;
  for (const line of lines)
    if (typeof mark === 'string' ? line.includes(mark) : mark.test(line)) count += line.split(mark).length - 1;
  return count;
}

function keysWithoutComments(source: Source): number[] {
  let end = -1;
  return keysIn(Buffer.from(source.text, 'latin1')).map((key) => {
    const start = end + 1;
    end = source.text.indexOf('\n', start) >>> 0;
    return key !== 0 && source.nextCode(start, end) < Math.min(end, source.text.length) ? key : 0;
  });
}

/** One version of a file, as the keys of its lines. */
export class Lines {
  readonly #all: Int32Array;
  readonly #telling: Int32Array;
  #sorted: Int32Array | undefined;
  #searches = 0;

  constructor(file: Buffer | Source) {
    const keys = file instanceof Buffer ? keysIn(file) : keysWithoutComments(file as Source);
    this.#all = new Int32Array(keys);
    const telling = new Int32Array(keys.length);
    let count = 0;
    for (const key of keys) if (key !== 0) telling[count++] = key;
    this.#telling = telling.subarray(0, count);
  }

  /** The telling lines among `count` from `start`, with the telling line on each side. */
  around(start: number, count: number): { above: number; run: number[]; below: number } {
    return {
      above: this.#all.subarray(0, start).findLast(Boolean) ?? 0,
      run: [...this.#all.subarray(start, start + count)].filter(Boolean),
      below: this.#all.subarray(start + count).find(Boolean) ?? 0,
    };
  }

  /** How often these lines follow each other. The key 0 stands for the start or the end of the file. */
  count(run: number[]): number {
    if (++this.#searches > SEARCHES_BEFORE_SORTING) this.#sorted ??= this.#telling.toSorted();
    const sorted = this.#sorted;
    if (sorted) {
      const occurrences = (line: number) => placeOf(sorted, line + 1) - placeOf(sorted, line);
      if (run.length === 1) return occurrences(run[0] ?? 0);
      if (run.some((line) => line !== 0 && occurrences(line) === 0)) return 0;
    }
    const first = run.findIndex(Boolean);
    const [lines, key] = [this.#telling, run[first] ?? 0];
    let found = 0;
    for (let at = lines.indexOf(key); at >= 0; at = lines.indexOf(key, at + 1)) {
      if (run.length === 1 || run.every((line, index) => (lines[at + index - first] ?? 0) === line)) found++;
    }
    return found;
  }
}
