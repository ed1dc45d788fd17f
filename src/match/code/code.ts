// A file as tokens. Versions of a file share nearly all of their paragraphs, so each paragraph is read once.
import { placeOf } from '../../base/collections.js';
import { once } from '../../base/memo.js';
import { endsInDeadCode, markDeadCode } from '../../source/dead-code.js';
import type { Language } from '../../source/languages.js';
import { withoutComments } from '../../source/parts.js';
import { readParagraph } from '../../source/plain.js';
import { Source } from '../../source/source.js';
import { detached, type SourceText } from '../../source/text.js';
import { type Grain, lex, type Tokens } from './tokens.js';

/** After so much new text, the paragraphs that have not come up again are forgotten. Each takes five times its text. */
const MOST_NEW_BYTES = 6 * 1024 * 1024;

/** Lines up to a blank one, with spaces in place of their comments. No comment or literal crosses its ends. */
interface Paragraph {
  written: string;
  tokens: Tokens;
  /** Since the last time that room was made. */
  isUsed: boolean;
  /** The one that followed it last. It mostly does again, and to compare costs a fortieth of looking up. */
  next: Paragraph | undefined;
}

export class Code implements Tokens {
  readonly text: string;
  readonly ids: Int32Array;
  readonly paragraphs: Tokens[];
  /** Where each paragraph starts, and the last one ends: in characters, and in tokens. */
  readonly offsets: Int32Array;
  readonly #firsts: Int32Array;

  constructor(paragraphs: Tokens[]) {
    const [offsets, firsts] = [new Int32Array(paragraphs.length + 1), new Int32Array(paragraphs.length + 1)];
    paragraphs.forEach(({ text, ids }, at) => {
      offsets[at + 1] = (offsets[at] as number) + text.length;
      firsts[at + 1] = (firsts[at] as number) + ids.length;
    });
    const ids = new Int32Array(firsts.at(-1) as number);
    for (let at = 0; at < paragraphs.length; at++) ids.set((paragraphs[at] as Tokens).ids, firsts[at]);
    this.text = paragraphs.map(({ text }) => text).join('');
    [this.paragraphs, this.ids, this.offsets, this.#firsts] = [paragraphs, ids, offsets, firsts];
  }

  /** The first token at or after a position of the text. */
  tokenFrom(position: number): number {
    const at = Math.max(0, placeOf(this.offsets, position + 1) - 1);
    return (
      (this.#firsts[at] as number) + (this.paragraphs[at]?.tokenFrom(position - (this.offsets[at] as number)) ?? 0)
    );
  }

  /** Where a token starts. Past the last one, the text ends. */
  startOf(token: number): number {
    const at = placeOf(this.#firsts, Math.max(0, token) + 1) - 1;
    const within = this.paragraphs[at]?.startOf(Math.max(0, token) - (this.#firsts[at] as number));
    return (this.offsets[at] as number) + (within ?? 0);
  }

  /** Counted from 1. */
  lineAt(position: number): number {
    return placeOf(this.#breaks(), position) + 1;
  }

  startOfLine(line: number): number {
    return line <= 1 ? 0 : (this.#breaks()[line - 2] ?? this.text.length) + 1;
  }

  readonly #breaks = once(() => {
    const breaks: number[] = [];
    for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) breaks.push(at);
    return new Int32Array(breaks);
  });
}

const codes = new WeakMap<SourceText, Code[]>();

/** It may need the parser: see `Source.ask`. */
export function codeOf(file: SourceText, { exact = false, comment = false }: Grain = {}): Code {
  const known = codes.get(file) ?? [];
  codes.set(file, known);
  const grain = 2 * Number(exact) + Number(comment);
  known[grain] ??= new Code(exact ? [lex(codeOf(file, { comment }).text, true)] : paragraphsOf(file, comment));
  return known[grain];
}

function paragraphsOf(file: SourceText, withComments: boolean): Tokens[] {
  const { text, language } = file;
  // A page's scripts have comments of their own.
  const isPage = language?.embeds !== undefined && language.grammar === undefined;
  const read = withComments ? split(text) : isPage ? undefined : split(text, language);
  return read ?? split(Source.unread(file).liveText()) ?? [];
}

/** For each language, by their text up to the first blank line. */
const shelves = new Map<Language | undefined, Map<string, Paragraph>>();
let newBytes = 0;

function makeRoom(): void {
  for (const shelf of shelves.values())
    for (const [key, paragraph] of shelf) {
      if (!paragraph.isUsed) shelf.delete(key);
      [paragraph.isUsed, paragraph.next] = [false, undefined];
    }
  newBytes = 0;
}

/** Undefined where only a parser can tell the comments. */
function split(text: string, language?: Language): Tokens[] | undefined {
  if (newBytes > MOST_NEW_BYTES) makeRoom();
  const [shelf, paragraphs] = [shelves.get(language) ?? new Map<string, Paragraph>(), [] as Tokens[]];
  shelves.set(language, shelf);
  const parts = once(() => new Uint8Array(text.length));
  const ifAt = (start: number, known: Paragraph | undefined) => {
    const end = start + (known?.written.length ?? 0);
    return (text[end] ?? '\n') === '\n' && text.slice(start, end) === known?.written ? known : undefined;
  };
  for (let [start, last] = [0, undefined as Paragraph | undefined]; start < text.length; ) {
    let paragraph = ifAt(start, last?.next);
    const blank = paragraph ? 0 : text.indexOf('\n\n', start) + 1 || text.length;
    paragraph ??= ifAt(start, shelf.get(text.slice(start, blank)));
    if (!paragraph) {
      paragraph = language ? read(text, start, language, parts()) : plain(detached(text.slice(start, blank)));
      if (!paragraph) return undefined;
      // The last one may end within a comment.
      if (start + paragraph.written.length < text.length)
        shelf.set(paragraph.written.slice(0, blank - start), paragraph);
      newBytes += paragraph.written.length;
    } else paragraph.isUsed = true;
    paragraphs.push(paragraph.tokens);
    start += paragraph.written.length;
    if (last && start < text.length) last.next = paragraph;
    last = paragraph;
  }
  return paragraphs;
}

const plain = (written: string, live = written): Paragraph => ({
  written,
  tokens: lex(live),
  isUsed: false,
  next: undefined,
});

function read(text: string, start: number, language: Language, parts: Uint8Array): Paragraph | undefined {
  let end: number | undefined = start;
  try {
    do end = readParagraph({ text, language, parts }, end);
    while (end !== undefined && end < text.length && endsInDeadCode(text.slice(start, end), language));
  } catch (error) {
    // A literal of megabytes overflows the stack of a regular expression.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  if (end === undefined) return undefined;
  const own = markDeadCode({ text: detached(text.slice(start, end)), language, parts: parts.subarray(start, end) });
  return plain(own.text, withoutComments(own.text, own.parts));
}
