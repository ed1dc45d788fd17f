// The ways of commenting code out that are no comments to a tokenizer.
import { isSpace } from './boundaries.js';
import type { Language } from './languages.js';
import { isComment, markComment, Part, type Reading } from './parts.js';

const IF_0 = /#[ \t]*if[ \t]+(?:0|false)[ \t]*(?=$|\/[/*])/m;
const CONDITIONAL = /^[ \t]*#[ \t]*(if|el|endif).*/gm;
const NESTING = Int8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return Number('([{'.includes(character)) - Number(')]}'.includes(character));
});

/** Marks dead code as comment. */
export function markDeadCode<T extends Reading>(reading: T): T {
  const { parts, text, language } = reading;
  if (language.deadCode === 'if-0' && IF_0.test(text)) markIf0(parts, text);
  if (language.deadCode === 'bare-strings') markBareStrings(parts, text);
  if (language.deadCode === 'in-literals') markCommentsInLiterals(parts, text, language);
  return reading;
}

/** Whether the text ends within `#if 0`. */
export function endsInDeadCode(text: string, { deadCode }: Language): boolean {
  const dead = deadCode === 'if-0' ? text.search(IF_0) : -1;
  const keywords = dead < 0 ? [] : [...text.slice(dead).matchAll(CONDITIONAL)].map(([, keyword]) => keyword);
  return keywords.filter((one) => one === 'if').length > keywords.filter((one) => one === 'endif').length;
}

function markIf0(parts: Uint8Array, text: string): void {
  let [start, depth] = [0, 0];
  for (const { 0: line, 1: keyword, index } of text.matchAll(CONDITIONAL)) {
    const hash = index + line.indexOf('#');
    if (parts[hash] !== Part.Code) continue;
    if (depth === 0) {
      if (index + line.search(IF_0) === hash) [start, depth] = [hash, 1];
    } else if (keyword === 'if') depth++;
    else if ((keyword === 'endif' || depth === 1) && --depth === 0)
      markComment(parts, start, keyword === 'endif' ? index + line.length : index - 1);
  }
}

/** Python's docstrings, and code that is put between triple quotes: a long string that is a statement by itself. */
function markBareStrings(parts: Uint8Array, text: string): void {
  let [depth, counted] = [0, 0];
  for (const { 0: head, index } of text.matchAll(/[rRuU]?(?:"""|''')/g)) {
    for (; counted < index; counted++)
      if (parts[counted] === Part.Code) depth += NESTING[text.charCodeAt(counted)] ?? 0;
    const inside = index + head.length;
    if (depth > 0 || parts[inside - 1] === Part.Code || !startsStatement(parts, text, index)) continue;
    const end = literalEnd(parts, inside);
    if (/^[ \t]*(?:$|[\n#])/.test(text.slice(end, end + 200))) markComment(parts, index, end);
  }
}

function startsStatement(parts: Uint8Array, text: string, start: number): boolean {
  if (isComment(parts[start])) return false;
  for (let at = start - 1; at >= 0; at--) {
    if (text[at] === '\n' && text[at - 1] !== '\\') return true;
    if (!isSpace(text[at] ?? '') && !isComment(parts[at])) return false;
  }
  return true;
}

function literalEnd(parts: Uint8Array, inside: number): number {
  let end = inside;
  while (parts[end] === Part.Literal || parts[end] === Part.CloseQuote) end++;
  return end;
}

/**
 * In these languages a literal of several lines is mostly a script, as in a workflow's `run: |` or a here-document.
 * They are also the ones in which a tokenizer most easily takes code for a string.
 */
function markCommentsInLiterals(parts: Uint8Array, text: string, { comments }: Language): void {
  const opener = comments[0]?.open ?? '#';
  const comment = new RegExp(`^[ \\t]*${opener}(?![!{])|[ \\t]${opener} `);
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    // A here-document starts with its first line.
    const inside = parts[index] === Part.Literal || (parts[index] === Part.LiteralStart && !/^['"]/.test(line));
    const found = inside ? comment.exec(line) : null;
    const start = found ? index + line.indexOf(opener, found.index) : -1;
    if (parts[start] === Part.Literal || start === index) markComment(parts, start, index + line.length);
  }
}
