// A file as tokens. Versions of a file share nearly all of their paragraphs, so each paragraph is read once.
import { placeOf } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import { endsInDeadCode, markDeadCode } from '../../source/dead-code.js';
import type { Language } from '../../source/languages.js';
import { withoutComments } from '../../source/parts.js';
import { readParagraph } from '../../source/plain.js';
import { Source } from '../../source/source.js';
import { detached, type SourceText } from '../../source/text.js';
import { type Grain, lex, type Tokens } from './tokens.js';

/** The text of the paragraphs that are remembered. With their tokens they take about five times this. */
const MOST_KEPT_BYTES = 12 * 1024 * 1024;

/** Lines up to a blank one, with spaces in place of their comments. No comment or literal crosses its ends. */
interface Paragraph extends Tokens {
  written: string;
}

export class Code implements Tokens {
  readonly text: string;
  readonly ids: Int32Array;
  readonly starts: Int32Array;
  readonly paragraphs: string[];
  /** Where each paragraph starts, and the last one ends. */
  readonly offsets: Int32Array;

  constructor(paragraphs: Tokens[]) {
    this.paragraphs = paragraphs.map(({ text }) => text);
    this.text = this.paragraphs.join('');
    this.offsets = new Int32Array(paragraphs.length + 1);
    const length = paragraphs.reduce((sum, { ids }) => sum + ids.length, 0);
    const [allIds, allStarts] = [new Int32Array(length), new Int32Array(length)];
    for (let [index, count, offset] = [0, 0, 0]; index < paragraphs.length; index++) {
      const { text, ids, starts } = paragraphs[index] as Tokens;
      allIds.set(ids, count);
      for (let at = 0; at < starts.length; at++) allStarts[count++] = (starts[at] as number) + offset;
      offset += text.length;
      this.offsets[index + 1] = offset;
    }
    [this.ids, this.starts] = [allIds, allStarts];
  }

  /** The first token at or after a position of the text. */
  tokenFrom(position: number): number {
    return placeOf(this.starts, position);
  }

  /** Where a token starts. Past the last one, the text ends. */
  startOf(token: number): number {
    return this.starts[Math.max(0, token)] ?? this.text.length;
  }

  /** Counted from 1. */
  lineAt(position: number): number {
    return placeOf(this.#breaks(), position) + 1;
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

function paragraphsOf(file: SourceText, withComments: boolean): Paragraph[] {
  const { text, language } = file;
  // A page's scripts have comments of their own.
  const isPage = language?.embeds !== undefined && language.grammar === undefined;
  const read = withComments ? split(text) : isPage ? undefined : split(text, language);
  return read ?? split(Source.unread(file).liveText()) ?? [];
}

/** For each language, by their text up to the first blank line. */
const newShelves = () => memoized(Infinity, (_: Language | undefined) => new Map<string, Paragraph>());
let [shelfOf, keptBytes] = [newShelves(), 0];

/** Undefined where only a parser can tell the comments. */
function split(text: string, language?: Language): Paragraph[] | undefined {
  if (keptBytes > MOST_KEPT_BYTES) [shelfOf, keptBytes] = [newShelves(), 0];
  const [shelf, paragraphs] = [shelfOf(language), [] as Paragraph[]];
  const parts = once(() => new Uint8Array(text.length));
  for (let start = 0; start < text.length; ) {
    const blank = text.indexOf('\n\n', start) + 1 || text.length;
    let paragraph = shelf.get(text.slice(start, blank));
    const end = start + (paragraph?.written.length ?? 0);
    const fits = end === blank || (text.slice(start, end) === paragraph?.written && (text[end] ?? '\n') === '\n');
    if (!paragraph || !fits) {
      paragraph = language ? read(text, start, language, parts()) : plain(detached(text.slice(start, blank)));
      if (!paragraph) return undefined;
      // The last one may end within a comment.
      if (start + paragraph.written.length < text.length)
        shelf.set(paragraph.written.slice(0, blank - start), paragraph);
      keptBytes += paragraph.written.length;
    }
    paragraphs.push(paragraph);
    start += paragraph.written.length;
  }
  return paragraphs;
}

const plain = (written: string, live = written): Paragraph => ({ ...lex(live), written });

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
