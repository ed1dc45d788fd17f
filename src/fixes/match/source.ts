import { WitnessError } from '../../../ledger/errors.js';
import { type Language, languageOf } from './languages.js';
import { Part, partsOf } from './tokenizer.js';

const UTF8_BOM = '\xef\xbb\xbf';

/** Text as its UTF-8 bytes, one character for each, with LF line endings: the form in which all matching is done. */
export function asBytes(text: string): string {
  return /[^\n\t -~]/.test(text) ? Buffer.from(text).toString('latin1').replaceAll('\r\n', '\n') : text;
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

/** A file's bytes, ready for matching. It is tokenized only when a question cannot be settled without. */
export class Source {
  /** One character for each byte, so that any encoding that extends ASCII works, and binary files too. */
  readonly text: string;
  readonly language: Language | undefined;
  #parts: Uint8Array | undefined;
  #openers: Int32Array | undefined;

  constructor(path: string, bytes: Buffer) {
    const text = bytes.toString('latin1');
    if (text.startsWith('\xff\xfe') || text.startsWith('\xfe\xff')) {
      throw new WitnessError('invalid-input', `${path} is UTF-16, in which no marker can be found. Save it as UTF-8.`);
    }
    const body = text.startsWith(UTF8_BOM) ? text.slice(UTF8_BOM.length) : text;
    this.text = body.includes('\r') ? body.replaceAll('\r\n', '\n') : body;
    this.language = languageOf(path);
  }

  partAt(position: number): number {
    if (!this.language) return Part.Code;
    this.#parts ??= partsOf(this.text, this.language);
    return this.#parts[position] ?? Part.Code;
  }

  inComment(position: number): boolean {
    const part = this.partAt(position);
    return part === Part.Comment || part === Part.CommentStart;
  }

  /** Whether the text from `start` to `end` begins inside a comment, or is nothing but comments. */
  isCommentedOut(start: number, end: number): boolean {
    let first = start;
    while (first < end - 1 && isSpace(this.text[first])) first++;
    if (!this.#mayBeInComment(first)) return false;
    if (this.partAt(first) === Part.Comment) return true;
    for (let at = first; at < end; at++) if (!this.inComment(at) && !isSpace(this.text[at])) return false;
    return true;
  }

  /** The position of the innermost bracket that is open at `position`, or -1. */
  openerAt(position: number): number {
    if (!this.#openers) {
      this.#openers = new Int32Array(this.text.length + 1);
      const open: number[] = [];
      for (let at = 0; at <= this.text.length; at++) {
        this.#openers[at] = open.at(-1) ?? -1;
        const character = this.partAt(at) === Part.Code ? this.text[at] : undefined;
        if (character === '(' || character === '[' || character === '{') open.push(at);
        else if (character === ')' || character === ']' || character === '}') open.pop();
      }
    }
    return this.#openers[position] ?? -1;
  }

  lineStart(position: number): number {
    return position === 0 ? 0 : this.text.lastIndexOf('\n', position - 1) + 1;
  }

  lineNumber(position: number): number {
    return this.text.slice(0, position).split('\n').length;
  }

  /** False is certain: every comment has an opener before it that nothing has closed. */
  #mayBeInComment(position: number): boolean {
    const { language, text } = this;
    if (!language) return false;
    let start = this.lineStart(position);
    // In C and in makefiles a backslash carries a comment over to the next line.
    while (text[start - 2] === '\\') start = this.lineStart(start - 1);
    if (language.lineComments.some((opener) => text.slice(start, position + opener.length).includes(opener)))
      return true;
    return language.blockComments.some(([open, close]) => {
      const opened = this.#mentions(open) ? text.lastIndexOf(open, position) : -1;
      if (opened < 0 || language.nesting) return opened >= 0;
      const closed = text.indexOf(close, opened + open.length);
      return closed < 0 || closed + close.length > position;
    });
  }

  /** Searching backwards is slow, and most files have few kinds of comment. */
  readonly #mentioned = new Map<string, boolean>();

  #mentions(opener: string): boolean {
    const mentioned = this.#mentioned.get(opener) ?? this.text.includes(opener);
    this.#mentioned.set(opener, mentioned);
    return mentioned;
  }
}

export function isSpace(character: string | undefined): boolean {
  return character === ' ' || character === '\n' || character === '\t' || character === '\r' || character === '\f';
}

/** For searches: undefined where there are no bytes, or none in which anything can be matched. */
export function sourceOf(path: string, bytes: Buffer | undefined): Source | undefined {
  try {
    return bytes && new Source(path, bytes);
  } catch (error) {
    if (error instanceof WitnessError) return undefined;
    throw error;
  }
}
