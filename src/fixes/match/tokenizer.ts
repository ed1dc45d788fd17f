import { createRequire } from 'node:module';
import type { Token, TokenStream } from 'prismjs';
import type { Language } from './languages.js';

/** What a character of a file is part of. */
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
} as const;

const LITERAL_TYPE = /string|char|regex|heredoc|scalar|url|cdata/;

/** The part of each character of `text`. Prism and the grammar are loaded on first use. */
export function partsOf(text: string, language: Language): Uint8Array {
  const load = createRequire(import.meta.url);
  const prism: typeof import('prismjs') = load('prismjs');
  const loadGrammars: (names: string[]) => void = load('prismjs/components/index.js');
  const absent = language.grammars.filter((name) => !prism.languages[name]);
  if (absent.length > 0) loadGrammars(absent);

  const parts = new Uint8Array(text.length);
  const mark = (stream: TokenStream, start: number, inLiteral: boolean): number => {
    if (typeof stream === 'string') return start + stream.length;
    if (Array.isArray(stream)) return stream.reduce((at: number, child) => mark(child, at, inLiteral), start);
    const end = start + lengthOf(stream);
    if (isComment(stream, text, start, language)) {
      parts.fill(Part.Comment, start, end)[start] = Part.CommentStart;
      return end;
    }
    const literal = !inLiteral && isLiteral(stream, text, start);
    if (literal) markLiteral(parts, start, text.slice(start, end), language);
    return mark(stream.content, start, inLiteral || literal);
  };
  mark(prism.tokenize(text, prism.languages[language.grammars.at(-1) ?? ''] ?? {}), 0, false);
  return parts;
}

function lengthOf(stream: TokenStream): number {
  if (typeof stream === 'string') return stream.length;
  return Array.isArray(stream)
    ? stream.reduce((sum: number, child) => sum + lengthOf(child), 0)
    : lengthOf(stream.content);
}

function typesOf(token: Token): string {
  return `${token.type} ${token.alias ?? ''}`;
}

/** Grammars serve highlighting, and paint as comments some things that are none, such as `#!` and SQL's `#>`. */
function isComment(token: Token, text: string, start: number, language: Language): boolean {
  if (!typesOf(token).includes('comment') || (start === 0 && text.startsWith('#!'))) return false;
  if (language.spacedComments && /\S/.test(text[start - 1] ?? '')) return false;
  const openers = [...language.lineComments, ...language.blockComments.map(([open]) => open)];
  return openers.some((opener) => text.startsWith(opener, start));
}

function isLiteral(token: Token, text: string, start: number): boolean {
  if (LITERAL_TYPE.test(typesOf(token))) return true;
  return /property|key|attr-value/.test(token.type) && /^=?["']/.test(text.slice(start, start + 2));
}

function markLiteral(parts: Uint8Array, start: number, literal: string, language: Language): void {
  const [, prefix = '', quote, content = ''] = /^(=?[A-Za-z]{0,2})('''|"""|'|")(.*)\2$/s.exec(literal) ?? [];
  const end = start + literal.length;
  parts.fill(Part.Literal, start, end)[start] = Part.LiteralStart;
  const interchangeable =
    language.quotes === 'always' ? !(/r/i.test(prefix) && /\\['"]/.test(content)) : !/[$@#\\`!'"]/.test(content);
  if (!quote || !language.quotes || !interchangeable) return;
  parts.fill(Part.Code, start, start + prefix.length);
  parts.fill(Part.OpenQuote, start + prefix.length, start + prefix.length + quote.length);
  parts.fill(Part.CloseQuote, end - quote.length, end);
}
