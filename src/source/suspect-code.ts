// Which code may be unable to run, going by words, brackets and indentation alone. It spares most files the parser, so
// in a file without syntax errors it must take in all that unreachable.ts would find.
import { isSpace, wordBefore } from './boundaries.js';
import { Part } from './parts.js';
import type { Source } from './source.js';
import { type Span, spanBefore } from './text.js';

export const FALSE = '(?:false|False|FALSE|0|null|NULL|None|nil|undefined)';
export const TRUE = '(?:true|True|TRUE|1)';
/** A constant that settles what follows it, as in `false && …`. */
const SETTLING = String.raw`(?:${FALSE}\s*(?:&&|and\b|\?)|${TRUE}\s*(?:\|\||or\b|\?))`;
const BEFORE_OPERAND = String.raw`(?:^|[(=&|;{},\n]|=>|\b(?:if|elif|else|while|return|and|or))(?<![=!<>]=)[ \t]*`;
/** An exit, which has the group, or a constant condition. */
const SUSPECT = new RegExp(
  [
    String.raw`\b(return|throw|raise|break|continue|goto|panic|unreachable|todo|unimplemented)\b`,
    String.raw`\b(?:if|elif)[\s(!]*(?:not )?(?:${FALSE}|${TRUE})\s*[):{]`,
    // But for the end of `do { … } while (0)`.
    String.raw`\b(?!(?<=\} ?)while ?\(\w+\) *\n)while[\s(]*(?:${FALSE}|(?:!|not )${TRUE})\s*[):{](?!\s*[;\\])`,
    String.raw`\b(?=${SETTLING})(?<=${BEFORE_OPERAND})\w`,
    String.raw`(?:(?:&&|\band)\s*${FALSE}|(?:\|\||\bor)\s*(?:true|True))\s*[):{]`,
    // Elsewhere `|| 1` is a default value.
    String.raw`(?:\|\||\bor)\s*1(?::|\)\s*[\w{])`,
  ].join('|'),
  'g',
);

/** The suspects that bear on what stands in one pair of brackets, or in none. */
interface Block {
  firstConstant: number;
  /** Where each exit starts, or the bare block that opens with it. */
  exits: number[];
  /** What the exits may cut off, in order, once that has been asked. */
  cutOff?: Span[];
}

const blocksOf = new WeakMap<Source, Map<number, Block>>();

/** Whether a constant condition or an exit stands before `position`, in a block around it. */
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

/** By their openers. A suspect reaches out of a bare block that opens with it, and a constant out of parentheses too. */
function blocksIn(source: Source): Map<number, Block> {
  const blocks = new Map<number, Block>();
  for (const { index, 1: exit } of source.text.matchAll(SUSPECT)) {
    if (source.partAt(index) !== Part.Code) continue;
    for (let start = index, reachesOut = true; reachesOut; ) {
      const opener = source.openerAt(start);
      const block = blocks.get(opener) ?? { firstConstant: Infinity, exits: [] };
      blocks.set(opener, block);
      if (exit) block.exits.push(start);
      else block.firstConstant = Math.min(block.firstConstant, index);
      reachesOut = opensBareBlock(source, start) || (!exit && source.text[opener] === '(');
      start = opener;
    }
  }
  return blocks;
}

function opensBareBlock(source: Source, position: number): boolean {
  const before = codeBefore(source, position);
  return source.text[before] === '{' && startsStatement(source, before);
}

function startsStatement(source: Source, position: number): boolean {
  const before = codeBefore(source, position);
  if (/[;{}:]/.test(source.text[before] ?? ';')) return true;
  // Where statements need a semicolon, a brace that starts a line belongs to the line above.
  const mayFollowLine = source.text[position] !== '{' || source.languageAt(position)?.optionalSemicolons === 'at-ends';
  return mayFollowLine && source.text.slice(before, position).includes('\n');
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

/** A method that has an exit's name is passed over too. `#if` and `#else` govern more than one statement. */
function isConditional(source: Source, exit: number): boolean {
  const { text } = source;
  const before = codeBefore(source, exit);
  if (text[before] === '.') return text[before - 1] !== '.';
  const headEnd = text[before] === ')' ? source.openerAt(before) : before + 1;
  const head = wordBefore(text, headEnd);
  return /^(?:if|for|while|else)$/.test(head) && text[codeBefore(source, text.lastIndexOf(head, headEnd))] !== '#';
}

/** From where the exit's statement ends to where another case begins or, going by indentation, its block ends. */
function spanAfter(source: Source, exit: number): Span | undefined {
  const opener = source.openerAt(exit);
  const byIndentation = source.language?.indentation;
  const stops = /[;\n]|\b(?:case\b|default\s*:)/g;
  stops.lastIndex = exit;
  let start = source.text[exit] === '{' ? exit : undefined;
  for (const { 0: stop, index } of source.text.matchAll(stops)) {
    if (source.openerAt(index) < opener) break;
    if (source.partAt(index) !== Part.Code || source.openerAt(index) !== opener) continue;
    if (byIndentation) return { start: index + 1, end: dedentAfter(source, exit) };
    if (stop.length === 1) start ??= index + 1;
    else if (start !== undefined && startsStatement(source, index)) return { start, end: index + stop.length };
  }
  return start === undefined ? undefined : { start, end: Infinity };
}

function dedentAfter(source: Source, exit: number): number {
  const { text } = source;
  const [indent = ''] = /^[ \t]*/.exec(text.slice(source.lineStart(exit), exit)) ?? [];
  if (indent === '') return Infinity;
  const line = new RegExp(`\\n(?<!\\\\\\n)(?!${indent})[ \\t]*(?=[\\w@])`, 'g');
  line.lastIndex = exit;
  while (line.test(text))
    if (source.partAt(line.lastIndex) === Part.Code && source.openerAt(line.lastIndex) < 0) return line.lastIndex;
  return Infinity;
}
