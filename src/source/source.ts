import type { Node } from 'web-tree-sitter';
import { WitnessError } from '../../ledger/errors.js';
import { firstWhere } from '../base/collections.js';
import { isBoundary, isSpace } from './boundaries.js';
import type { Language } from './languages.js';
import { MOST_PARSED_BYTES, MOST_SECONDS, ParserNeeded, parse, startParser } from './parser.js';
import { isComment, Part, withoutComments } from './parts.js';
import { type SourceText, type Span, spanBefore, textIfReadable } from './text.js';
import { type Tokenized, tokenize, tokenizePlainly } from './tokenizer.js';

export interface Token extends Span {
  kind: 'code' | 'string' | 'comment';
}

const KINDS = ['code', 'comment', 'comment', 'string', 'string', 'string', 'string', 'string'] as const;

/** By character code: 1 for an opening bracket, -1 for a closing one. */
const BRACKETS = Int8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  return Number('([{'.includes(character)) - Number(')]}'.includes(character));
});

const sources = new WeakMap<SourceText, Source>();

/** A file with its tokens. Its grammar is loaded only when a question cannot be settled without. */
export class Source implements SourceText {
  readonly path: string;
  readonly text: string;
  readonly language: Language | undefined;
  /** Null past the parser's limits, for which the file's other fixes must not each wait again. */
  #tokenized: Tokenized | null | undefined;
  #isParsed = false;
  #openers: Int32Array | undefined;

  private constructor({ path, text, language }: SourceText) {
    this.path = path;
    this.text = text;
    this.language = language;
  }

  /** For any number of questions. It starts the parser, which takes as long as starting Node. */
  static async of(text: SourceText): Promise<Source> {
    if (text.language?.grammar || text.language?.embeds) await startParser();
    return Source.ask(text, (source) => source);
  }

  /** For use inside `ask`, beside the source that is asked. */
  static unread(text: SourceText): Source {
    const source = sources.get(text) ?? new Source(text);
    sources.set(text, source);
    return source;
  }

  /** For one question, which is asked again if it turns out to need the parser. One text has one source. */
  static async ask<T>(text: SourceText, question: (source: Source) => T): Promise<T> {
    const source = Source.unread(text);
    try {
      return question(source);
    } catch (error) {
      if (!(error instanceof ParserNeeded)) throw error;
      await startParser();
      return question(source);
    }
  }

  /** A string or a comment is one token, but for the code that it interpolates. Space is none. */
  *tokens(from = 0, to = this.text.length): Generator<Token, void> {
    const { text } = this;
    const parts = this.#read()?.parts ?? [];
    for (let start = from, end = from; start < to; start = end) {
      const kind = KINDS[parts[end++] ?? Part.Code] ?? 'code';
      if (kind === 'code' && isSpace(text[start])) continue;
      const goesOn = (part: number) =>
        KINDS[part] === kind && (kind === 'code' ? !isBoundary(text, end) : part !== Part.CommentStart);
      while (end < to && goesOn(parts[end] ?? Part.Code)) end++;
      yield { start, end, kind };
    }
  }

  /** The text with spaces in place of its comments. */
  liveText(): string {
    return withoutComments(this.text, this.#read()?.parts);
  }

  partAt(position: number): number {
    return this.#read()?.parts[position] ?? Part.Code;
  }

  /** In a page, that of the script or the style sheet at `position`. */
  languageAt(position: number): Language | undefined {
    return this.#pieceAt(position).language;
  }

  inComment(position: number): boolean {
    return isComment(this.partAt(position));
  }

  /** Whether the text from `start` to `end` begins inside a comment, or is nothing but comments. */
  isCommentedOut(start: number, end: number): boolean {
    let first = start;
    while (first < end - 1 && isSpace(this.text[first])) first++;
    return this.inComment(first) && (this.partAt(first) === Part.Comment || this.nextCode(first, end) >= end);
  }

  /** Whether the text from `start` to `end` lies between the quotes of one string, and is no more than text there. */
  isQuoted(start: number, end: number): boolean {
    const text = this.text.slice(start, end).trim();
    const first = this.text.indexOf(text, start);
    for (let at = first; at < first + text.length; at++)
      if (this.partAt(at) !== Part.Literal && (this.partAt(at) !== Part.Prose || this.language?.prism === 'markup'))
        return false;
    // A word in the shell means the same in quotes, and so does any value in YAML.
    const spaces = this.languageAt(first)?.spaces;
    return spaces === 'text' ? /^[\w.-]+:\s/.test(text) : spaces !== 'always' || /\s/.test(text);
  }

  /** The first position from `position` on that is neither space nor comment. */
  nextCode(position: number, limit = Infinity): number {
    const end = Math.min(limit, this.text.length);
    let at = position;
    while (at < end && (isSpace(this.text[at]) || this.inComment(at))) at++;
    return at;
  }

  /** The position of the innermost bracket that is open at `position`, or -1. */
  openerAt(position: number): number {
    this.#openers ??= openersIn(this.text, (at) => this.partAt(at) === Part.Code);
    return this.#openers[position] ?? -1;
  }

  lineStart(position: number): number {
    return position === 0 ? 0 : this.text.lastIndexOf('\n', position - 1) + 1;
  }

  /**
   * The nodes around `position`, from the root inwards. None in a language without a grammar.
   * @internal The parser's types need more than a user of the library has installed.
   */
  syntaxAt(position: number): (Span & { node: Node })[] {
    const { start: offset, end, language } = this.#pieceAt(position);
    if (!language?.grammar) return [];
    const { root, spanOf } = parse(language.grammar, this.text.slice(offset, end)) ?? this.#pastLimits();
    const path: (Span & { node: Node })[] = [];
    for (let node: Node | undefined = root; node; ) {
      const span = spanOf(node);
      path.push({ node, start: offset + span.start, end: offset + span.end });
      const children: Node[] = node.namedChildren;
      node = children[firstWhere(children, (child) => spanOf(child).end > position - offset)];
      if (node && spanOf(node).start > position - offset) break;
    }
    return path;
  }

  /** Whether its tokens took the parser, so that its syntax costs no more. */
  isParsed(): boolean {
    return this.#read() !== undefined && this.#isParsed;
  }

  #pieceAt(position: number): Span & { language: Language | undefined } {
    const piece = spanBefore(this.#read()?.embedded ?? [], position);
    return piece && position < piece.end ? piece : { start: 0, end: Infinity, language: this.language };
  }

  #read(): Tokenized | undefined {
    if (this.#tokenized === undefined && this.language) {
      const plain = tokenizePlainly(this.text, this.language);
      this.#tokenized = plain ?? tokenize(this.text, this.language) ?? null;
      this.#isParsed = !plain;
    }
    return this.#tokenized === null ? this.#pastLimits() : this.#tokenized;
  }

  #pastLimits(): never {
    throw new WitnessError(
      'limit',
      `${this.path} cannot be parsed within the limits of ${MOST_PARSED_BYTES >> 20} MiB and ${MOST_SECONDS} seconds. Amend its fixes with --exact --comment, which match plainly.`,
    );
  }
}

/** For each position, that of the innermost open bracket, or -1. A closing bracket is within its pair. */
export function openersIn(text: string, isCode: (position: number) => boolean): Int32Array {
  const openers = new Int32Array(text.length + 1);
  let open = -1;
  for (let at = 0; at < text.length; at++) {
    openers[at] = open;
    const bracket = BRACKETS[text.charCodeAt(at)];
    if (bracket && isCode(at)) open = bracket > 0 ? at : (openers[open] ?? -1);
  }
  openers[text.length] = open;
  return openers;
}

/** For searches: undefined where there are no bytes, or none in which anything can be matched. */
export async function sourceOf(path: string, bytes: Buffer | undefined): Promise<Source | undefined> {
  const text = textIfReadable(path, bytes);
  return text && Source.of(text);
}
