// Code that is there and does not run: in a comment, in a string, or where nothing reaches it.

import { placeOf } from '../../base/collections.js';
import { memoized } from '../../base/memo.js';
import type { Language } from '../../source/languages.js';
import { Source } from '../../source/source.js';
import { FALSE, TRUE } from '../../source/suspect-code.js';
import { detached, type SourceText } from '../../source/text.js';
import { isUnreachable } from '../../source/unreachable.js';
import { type Code, codeOf } from '../code/code.js';
import { isWord } from '../code/tokens.js';
import { LONG_LINE } from '../thresholds.js';

/** Lines that may put the code after them out of reach. */
export const CONSTANT = new RegExp(
  String.raw`\b(?:if|elif|while|unless)[\s(!]*(?:not )?(?:${FALSE}|${TRUE})\s*(?:[):{;&|]|(?:and|or|then)\b|$)|(?:&&|\band)\s*${FALSE}\s*[):{]|\b(?:false\s*&&|true\s*\|\|)(?<![=!]=\s*\w+\s*..)`,
);
export const ENDLESS = /\bwhile[\s(]*(?:true|True|1)\b|\}\s*while/;
export const EXIT =
  /(?:^|[;{])\s*(?:return|throw|raise|continue|break|next|goto|exit|panic|unreachable|todo|unimplemented)\b/;
/** What comes before it says nothing of whether the code after it runs. */
const LABEL = /^\s*(?:(?:case|default)\b.*:|\w+:\s*$|#\s*(?:el|endif))/;
const CONDITIONAL = /^[\s}]*(?:if|else)\b| (?:if|unless) /;
/** What may have begun a literal or a comment: on the same line, and on an earlier one. */
const OPENS_LINE = /["'`#;{]|\/\//;
const OPENS_LINES = /`|"""|'''|<<[-~<'"A-Z]|\/\*|<!--|=begin/;
/** What can put later declarations out of reach without indenting them. */
const AT_THE_TOP = new RegExp(
  String.raw`^(?:(?:return|throw|raise|exit)\b|(?:if|while)[ (!]*(?:${FALSE}|${TRUE})\b)`,
  'm',
);

/** Whether the tokens `all` lie in a comment or within one string, or those that are the fix's `own` where nothing reaches them. */
export function isShelved(file: SourceText, code: Code, all: number[], own: number[]): boolean {
  const [[first, last], ends] = [all, own].map((tokens) => {
    const words = tokens.filter((at) => isWord(code.ids[at] ?? 0));
    return words.length > 0 ? [code.startOf(words[0] ?? 0), code.startOf(words.at(-1) ?? 0)] : [];
  }) as [number[], number[]];
  if (first === undefined || last === undefined || !file.language) return false;
  const governed = behindConstant(codeOf(file).text, first, last);
  if (governed.length === 0 && !mayBeShelved(codeOf(file), first)) return false;
  const { source, offset } = declarationsAround(file, Math.min(first, ...ends), Math.max(last, ...ends, ...governed));
  return (
    governed.some((position) => isUnreachable(source, position - offset)) ||
    source.isCommentedOut(first - offset, last + 1 - offset) ||
    source.isQuoted(first - offset, last + 1 - offset) ||
    (ends.length > 0 && ends.every((position) => isUnreachable(source, position - offset)))
  );
}

/** The word after a constant condition in these lines themselves, as in a guard with `&& false` added. */
function behindConstant(text: string, first: number, last: number): number[] {
  const start = Math.max(text.lastIndexOf('\n', first), first - LONG_LINE, 0);
  const found = CONSTANT.exec(text.slice(start, Math.min(text.indexOf('\n', last) >>> 0, last + LONG_LINE)));
  const end = found && !ENDLESS.test(found[0]) ? start + found.index + found[0].length : text.length;
  const next = text.slice(end, end + LONG_LINE).search(/\w/);
  return next < 0 ? [] : [end + next];
}

/** Going by the lines before it in the blocks around it. That spares most code the tokenizer, and the parser. */
function mayBeShelved({ text, offsets }: Code, position: number): boolean {
  const lineStart = (at: number) => (at > 0 ? text.lastIndexOf('\n', at - 1) + 1 : 0);
  const indentOf = (line: string) => line.search(/[^ \t]/);
  let start = lineStart(position);
  const lead = text.slice(start, position + 1);
  if (OPENS_LINE.test(lead) || CONSTANT.test(lead)) return true;
  if (OPENS_LINES.test(text.slice(offsets[placeOf(offsets, position + 1) - 1], position))) return true;
  for (let [indent, isOpen] = [indentOf(lead), true]; start > 0 && indent > 0; ) {
    const line = text.slice(lineStart(start - 1), start - 1);
    const own = indentOf(line);
    start -= line.length + 1;
    if (own < 0 || own > indent) continue;
    if (CONSTANT.test(line) || (isOpen && own === indent && EXIT.test(line) && !CONDITIONAL.test(line))) return true;
    if (LABEL.test(line)) isOpen = false;
    else if (own < indent) [indent, isOpen] = [own, true];
  }
  return barrierIn(text) < position;
}

const barrierIn = memoized(4, (text) => text.search(AT_THE_TOP) >>> 0);

/** Versions of a file share most of them. */
const sourcesOf = memoized(Infinity, (language: Language) =>
  memoized(256, (text) => Source.unread({ path: '', text, language })),
);

/** The parser reads a megabyte a second, so it gets only the top-level declarations that hold these positions. */
function declarationsAround(file: SourceText, from: number, to: number): { source: Source; offset: number } {
  const [{ text, language }, code] = [file, codeOf(file)];
  const startsOne = (at: number) =>
    /^\n[^\s})\]]/.test(text.substr(at, 2)) &&
    (language?.indentation !== undefined || /\n[})][);]*\n$/.test(text.slice(Math.max(0, at - 8), at)));
  let [first, last] = [placeOf(code.offsets, from + 1) - 1, placeOf(code.offsets, to + 1)];
  while (first > 0 && !startsOne(code.offsets[first] ?? 0)) first--;
  while (last < code.paragraphs.length && !startsOne(code.offsets[last] ?? 0)) last++;
  const [offset = 0, end = text.length] = [code.offsets[first], code.offsets[last]];
  if (!language?.grammar || language.embeds || barrierIn(code.text) < end)
    return { source: Source.unread(file), offset: 0 };
  return { source: sourcesOf(language)(detached(text.slice(offset, end))), offset };
}
