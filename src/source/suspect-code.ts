// Which code may be unable to run, going by words, brackets and indentation alone. It spares most files the parser.
import { isSpace, wordBefore } from './boundaries.js';
import { Part } from './parts.js';
import type { Source } from './source.js';
import { type Span, spanBefore } from './text.js';

export const FALSE = '(?:false|False|FALSE|0|null|NULL|None|nil|undefined)';
export const TRUE = '(?:true|True|TRUE|1)';
/** An exit, which has the group, or a constant condition. */
const SUSPECT = new RegExp(
  [
    String.raw`\b(return|throw|raise|break|continue|goto|panic|unreachable|todo|unimplemented)\b`,
    String.raw`\b(?:if|elif)[\s(!]*(?:not )?(?:${FALSE}|${TRUE})\s*[):{]`,
    String.raw`\bwhile[\s(]*${FALSE}\s*(?:[:{]|\)(?!\s*[;\\]| *\n))`,
    String.raw`(?:[(=&|]|\b(?:if|elif|while|return|and|or))(?<![=!<>]=)\s*(?:${FALSE}\s*(?:&&|and\b|\?)|${TRUE}\s*(?:\|\||or\b|\?))`,
    String.raw`(?:(?:&&|\band)\s*${FALSE}|(?:\|\||\bor)\s*(?:true|True))\s*[):{]`,
  ].join('|'),
  'g',
);

/** The suspects that bear on what stands in one pair of brackets, or in none. */
interface Block {
  firstConstant: number;
  exits: number[];
  /** What the exits may cut off, in order, once that has been asked. */
  cutOff?: Span[];
}

const blocksOf = new WeakMap<Source, Map<number, Block>>();

/** False is certain. Whether a constant condition or an exit stands before `position`, in a block around it. */
export function isBehindSuspect(source: Source, position: number): boolean {
  const blocks = blocksOf.get(source) ?? blocksIn(source);
  blocksOf.set(source, blocks);
  for (let opener = position; opener >= 0; ) {
    opener = source.openerAt(opener);
    const block = blocks.get(opener);
    if (!block) continue;
    block.cutOff ??= cutOffBy(block.exits, source);
    if (block.firstConstant < position || position < (spanBefore(block.cutOff, position)?.end ?? 0)) return true;
  }
  return false;
}

/** By their openers. An exit reaches out of a bare block, and a constant out of parentheses. */
function blocksIn(source: Source): Map<number, Block> {
  const blocks = new Map<number, Block>();
  for (const { index, 1: exit } of source.text.matchAll(SUSPECT)) {
    if (source.partAt(index) !== Part.Code) continue;
    for (let opener = source.openerAt(index); ; opener = source.openerAt(opener)) {
      const block = blocks.get(opener) ?? { firstConstant: Infinity, exits: [] };
      blocks.set(opener, block);
      if (exit) block.exits.push(index);
      else block.firstConstant = Math.min(block.firstConstant, index);
      if (!(exit ? isBareBlock(source, opener) : source.text[opener] === '(')) break;
    }
  }
  return blocks;
}

function isBareBlock(source: Source, opener: number): boolean {
  return source.text[opener] === '{' && /[;{}]/.test(source.text[codeBefore(source, opener)] ?? '');
}

function codeBefore(source: Source, position: number): number {
  let at = position - 1;
  while (isSpace(source.text[at]) || source.inComment(at)) at--;
  return at;
}

function cutOffBy(exits: number[], source: Source): Span[] {
  const spans: Span[] = [];
  for (const exit of exits) {
    const span = exit < (spans.at(-1)?.end ?? 0) || isConditional(source, exit) ? undefined : spanAfter(source, exit);
    if (span) spans.push(span);
  }
  return spans;
}

/** A method that has an exit's name is passed over too. */
function isConditional(source: Source, exit: number): boolean {
  const { text } = source;
  const before = codeBefore(source, exit);
  const head = wordBefore(text, text[before] === ')' ? source.openerAt(before) : before + 1);
  return /^(?:if|for|while|else)$/.test(head) || text[before] === '.';
}

/** From where the exit's statement ends to where another case begins or, going by indentation, its block ends. */
function spanAfter(source: Source, exit: number): Span | undefined {
  const opener = source.openerAt(exit);
  const byIndentation = source.language?.indentation;
  const stops = /[;\n]|\b(?:case\b|default\s*:)/g;
  stops.lastIndex = exit;
  let start: number | undefined;
  for (const { 0: stop, index } of source.text.matchAll(stops)) {
    if (source.openerAt(index) < opener) break;
    if (source.partAt(index) !== Part.Code || source.openerAt(index) !== opener) continue;
    if (byIndentation) return { start: index + 1, end: dedentAfter(source, exit) };
    if (stop.length > 1) return start === undefined ? undefined : { start, end: index + stop.length };
    start ??= index + 1;
  }
  if (isBareBlock(source, opener)) start ??= exit;
  return start === undefined ? undefined : { start, end: Infinity };
}

function dedentAfter(source: Source, exit: number): number {
  const { text } = source;
  const [indent = ''] = /^[ \t]*/.exec(text.slice(source.lineStart(exit), exit)) ?? [];
  if (indent === '') return Infinity;
  const line = new RegExp(`\\n(?!${indent})[ \\t]*(?=[\\w@])`, 'g');
  line.lastIndex = exit;
  while (line.test(text))
    if (source.partAt(line.lastIndex) === Part.Code && source.openerAt(line.lastIndex) < 0) return line.lastIndex;
  return Infinity;
}
