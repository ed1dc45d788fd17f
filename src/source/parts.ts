// What each character of a file is part of, and how the readers write that down.
import type { CommentKind, Language } from './languages.js';

export const Part = {
  Code: 0,
  CommentStart: 1,
  Comment: 2,
  /** The first character of a literal whose delimiters must stay as they are. */
  LiteralStart: 3,
  Literal: 4,
  /** The delimiters of a string that would mean the same in the other kind of quote. */
  OpenQuote: 5,
  CloseQuote: 6,
  /** What a page says between its tags: it may be wrapped anew, and has no punctuation to spare. */
  Prose: 7,
} as const;

/** A text in one language, with the part of each character. It may be a piece of a file, whose parts it then shares. */
export interface Reading {
  text: string;
  language: Language;
  parts: Uint8Array;
}

export function pieceOf({ text, parts }: Reading, start: number, end: number, language: Language): Reading {
  return { text: text.slice(start, end), parts: parts.subarray(start, end).fill(Part.Code), language };
}

export function isComment(part: number | undefined): boolean {
  return part === Part.Comment || part === Part.CommentStart;
}

/** The text with spaces in place of its comments. */
export function withoutComments(text: string, parts: Uint8Array | undefined): string {
  if (!parts?.includes(Part.CommentStart)) return text;
  const bytes = Buffer.from(text, 'latin1');
  for (let at = 0; at < bytes.length; at++) if (isComment(parts[at]) && bytes[at] !== 0x0a) bytes[at] = 0x20;
  return bytes.toString('latin1');
}

export function markComment(parts: Uint8Array, start: number, end: number): void {
  parts.fill(Part.Comment, start, end)[start] = Part.CommentStart;
}

export function markLiteral({ text, parts, language }: Reading, start: number, end: number): void {
  parts.fill(Part.Literal, start, end)[start] = Part.LiteralStart;
  if (!language.quotes) return;
  const literal = text.slice(start, end);
  const [opening = '', prefix = '', quote] = /^([A-Za-z]{0,2}|url\()('''|"""|'|")/.exec(literal) ?? [];
  const closing = prefix === 'url(' ? `${quote})` : quote;
  if (!quote || !closing || !literal.endsWith(closing) || literal.length < opening.length + closing.length) return;
  if (language.quotes.test(prefix + literal.slice(opening.length, -closing.length))) return;
  parts.fill(Part.Code, start, start + prefix.length);
  parts.fill(Part.OpenQuote, start + prefix.length, start + opening.length);
  parts.fill(Part.CloseQuote, end - closing.length, end);
  parts.fill(Part.Code, end - closing.length + quote.length, end);
}

/** The code of an interpolation, which stands from `start` to `end` with its brackets. The literal goes on after it. */
export function interpolated(reading: Reading, start: number, end: number): Reading {
  reading.parts[end - 1] = Part.LiteralStart;
  return pieceOf(reading, start + reading.text.slice(start, end).search(/[{(`]/) + 1, end - 1, reading.language);
}

/** A pattern for the openers of comments, with a group for each kind. */
export function commentOpeners({ comments }: Language): string {
  return comments.map(({ open, where }) => `(?:${where?.source ?? ''})(${open.replace(/[*[{]/g, '\\$&')})`).join('|');
}

/** Where the comment ends that a pattern has found, if that starts with `commentOpeners` and has found one. */
export function commentEnd(found: RegExpExecArray, { comments }: Language): number | undefined {
  const kind = comments.find((_, index) => found[index + 1]);
  return kind && endOf(found.input, found.index, kind);
}

function endOf(text: string, start: number, { open, close, continues, nests }: CommentKind): number {
  if (close === undefined) {
    let end = text.indexOf('\n', start);
    while (continues && text[end - 1] === '\\') end = text.indexOf('\n', end + 1);
    return end < 0 ? text.length : end;
  }
  let at = start + open.length;
  let opener = nests ? text.indexOf(open, at) : -1;
  let closer = text.indexOf(close, at);
  for (let depth = 1; closer >= 0; ) {
    const opens = opener >= 0 && opener < closer;
    at = opens ? opener + open.length : closer + close.length;
    depth += opens ? 1 : -1;
    if (depth === 0) return at;
    if (opener >= 0 && opener < at) opener = text.indexOf(open, at);
    if (closer < at) closer = text.indexOf(close, at);
  }
  return text.length;
}

/** Marks each comment that opens in what counts as code so far. */
export function markCommentsInCode({ text, parts, language }: Reading): void {
  const openers = new RegExp(commentOpeners(language), 'g');
  for (let found = openers.exec(text); found; found = openers.exec(text)) {
    if (parts[found.index] !== Part.Code) continue;
    openers.lastIndex = commentEnd(found, language) ?? text.length;
    markComment(parts, found.index, openers.lastIndex);
  }
}
