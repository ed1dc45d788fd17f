// A history is too long to tokenize, so its lines are compared by key: a hash of what is left without space, semicolons,
// quote style and comments. A line that says nothing by itself (a blank, a comment, a bracket) has the key 0.
import { once } from '../../base/memo.js';
import { CONTEXT, type LineEdit } from '../../git/patches.js';
import { differences } from '../code/diff.js';
import { lex } from '../code/tokens.js';
import { piecesOf } from '../cut/cut.js';
import { LONG_LINE } from '../thresholds.js';

const COMMENT = /(?<=^[ \t]*)(?:\/[/*]|\*(?:[\s/]|$)|#(?:[\s#]|$)|<!-|-- )|(?<= )(?:# |\/\/ |\/\*[^*]*\*\/\s*$)/y;
const BRACKETS = /^[\s;,]*[()[\]{}][\s;,()[\]{}]*$/;

const tableOf = (entry: (character: string) => number | boolean) =>
  Int32Array.from({ length: 256 }, (_, code) => Number(entry(String.fromCharCode(code))));
const LAYOUT = /[ \t\v\f\r;,]/;
const IS_WORD = tableOf((one) => /[\w\x80-\xff]/.test(one));
const MAY_OPEN = tableOf((one) => /[/*#<-]/.test(one));
// A character takes the hash to `hash * factor + term`, which for layout changes nothing. A branch would be mispredicted.
const FACTORS = tableOf((one) => (LAYOUT.test(one) ? 1 : 0x9e3779b1));
const TERMS = tableOf((one) => (LAYOUT.test(one) ? 0 : Math.imul(one.replace('"', "'").charCodeAt(0) + 1, 0x85ebca6b)));

/** Cut to 30 bits, so that it is stored unboxed. */
export function keyOf(line: string): number {
  let [hash, telling] = [0, 0];
  for (let at = 0; at < line.length; at++) {
    const code = line.charCodeAt(at);
    if (MAY_OPEN[code] === 1 && (hash === 0 || line.charCodeAt(at - 1) === 0x20)) {
      COMMENT.lastIndex = at;
      if (COMMENT.test(line)) break;
    }
    hash = (Math.imul(hash, FACTORS[code] as number) + (TERMS[code] as number)) | 0;
    telling |= IS_WORD[code] as number;
  }
  return telling === 0 ? 0 : (hash ^ (hash >>> 15)) & 0x3fffffff || 1;
}

/** By key. */
export type Lines = Map<number, string>;

/** One run of changed lines. */
export interface Edit {
  raw: LineEdit;
  /** The telling lines that it takes away, and those that it brings. A line on both sides has only been indented anew. */
  gone: Lines;
  come: Lines;
  /** The keys of all of its lines, and of those around it. */
  near(): Set<number>;
  neighbours(): number[];
  /** The pairs of tokens in the lines that it brings. */
  pairs(): Set<number>;
  /** It only moves lines, indents them, or opens and closes blocks. */
  isRearranging: boolean;
}

/** The edits of one file, and what they come to: a line that only moves within the file is neither gone nor come. */
export interface Edits {
  edits: Edit[];
  gone: Set<number>;
  come: Set<number>;
}

export function editsOf(raws: LineEdit[]): Edits {
  const inFile = new Map<number, number>();
  const edits = raws.map((raw) => editOf(raw, inFile));
  const [gone, come] = [new Set<number>(), new Set<number>()];
  for (const [key, gain] of inFile) if (gain !== 0) (gain < 0 ? gone : come).add(key);
  for (const edit of edits) {
    const keys = edit.gone.size + edit.come.size > 0 ? [...edit.gone.keys(), ...edit.come.keys()] : undefined;
    edit.isRearranging = keys
      ? keys.every((key) => inFile.get(key) === 0)
      : [...edit.raw.removed, ...edit.raw.added].some((line) => keyOf(line) !== 0 || BRACKETS.test(line));
  }
  return { edits, gone, come };
}

function editOf(raw: LineEdit, inFile: Map<number, number>): Edit {
  const [gone, come, gains] = [new Map(), new Map(), new Map()] as [Lines, Lines, Map<number, number>];
  const count = (lines: string[], into: Lines, gain: number) => {
    let isInComment = false;
    for (const line of lines.some(({ length }) => length > LONG_LINE) ? lines.flatMap(piecesOf) : lines) {
      const key: number = isInComment ? 0 : keyOf(line);
      if (key === 0) {
        isInComment = (isInComment || line.trimStart().startsWith('/*')) && !line.includes('*/');
        continue;
      }
      into.set(key, line);
      gains.set(key, (gains.get(key) ?? 0) + gain);
    }
  };
  count(raw.removed, gone, -1);
  count(raw.added, come, 1);
  for (const [key, gain] of gains) {
    if (gain >= 0) gone.delete(key);
    if (gain <= 0) come.delete(key);
    if (gain !== 0) inFile.set(key, (inFile.get(key) ?? 0) + gain);
  }
  const neighbours = once(() => [...raw.above, ...raw.below].map(keyOf).filter(Boolean));
  return {
    raw,
    gone,
    come,
    neighbours,
    near: once(() => new Set([...gains.keys(), ...neighbours()])),
    pairs: once(() => pairsIn([...come.values()].join('\n'))),
    isRearranging: false,
  };
}

export function pairsIn(text: string): Set<number> {
  const [{ ids }, pairs] = [lex(text), new Set<number>()];
  for (let at = 0; at <= ids.length; at++) pairs.add((Math.imul(ids[at - 1] ?? 0, 31) + (ids[at] ?? 0)) >> 2);
  return pairs;
}

/** For two versions of which Git has given no patch. */
export function lineEditsBetween(before: Buffer | undefined, after: Buffer | undefined): LineEdit[] {
  const [old = [], now = []] = [before, after].map((bytes) => bytes?.toString('latin1').split('\n'));
  return differences(old, now).map(({ was, is }) => ({
    line: is.start + 1,
    above: now.slice(Math.max(0, is.start - CONTEXT), is.start),
    removed: old.slice(was.start, was.end),
    added: now.slice(is.start, is.end),
    below: now.slice(is.end, is.end + CONTEXT),
  }));
}

/** The number of telling lines that these hunks change, and at least one for each. */
export function sizeOf(hunks: { removed: string; added: string }[]): number {
  return [...new Set(hunks)].reduce((total, { removed, added }) => {
    const { gone, come } = editOf(
      { line: 1, above: [], removed: removed.split('\n'), added: added.split('\n'), below: [] },
      new Map(),
    );
    return total + Math.max(1, gone.size + come.size);
  }, 0);
}
