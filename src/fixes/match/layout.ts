// Finds a marker in code that a formatter has been over. A marker is a fragment that no tokenizer can be trusted with,
// so the two are compared character by character and the file's tokens decide what may differ where.
import { isBoundary } from './boundaries.js';
import { gapAt, gapsAgree } from './gaps.js';
import { type Indents, indentationAgrees } from './indentation.js';
import type { Language } from './languages.js';
import { isSpace, type Source } from './source.js';
import { Part } from './tokenizer.js';

export interface Span {
  start: number;
  end: number;
}

const NEGOTIABLE = String.raw`[ \t\n\r\f'",;\\]`;

/** Where the marker stands apart from its layout, in order and without overlap. */
export function* relaidOccurrences(marker: string, source: Source): Generator<Span, void> {
  const { language, text } = source;
  const lead = /^[ \t\n\r\f]*/.exec(marker)?.[0].length ?? 0;
  if (!language || !hasSkeleton(marker, text)) return;
  const first = marker[lead] ?? '';
  const starts = new RegExp(isQuote(first) ? `['"]` : escaped(first), 'g');
  for (let found = starts.exec(text); found; found = starts.exec(text)) {
    const start = found.index;
    if (!isBoundary(text, start)) continue;
    const inText = source.partAt(start) === Part.Literal;
    if (inText && !text.startsWith(marker.slice(0, lead), start - lead)) continue;
    const end = matchEnd(marker, lead, source, language, start);
    if (end === undefined) continue;
    yield { start, end };
    starts.lastIndex = end;
  }
}

/** Whether the characters that no formatter touches follow each other. It spares most files the tokenizer. */
function hasSkeleton(marker: string, text: string): boolean {
  const skeleton = [...marker.replace(new RegExp(NEGOTIABLE, 'g'), '').slice(0, 200)];
  return skeleton.length > 0 && new RegExp(skeleton.map(escaped).join(`${NEGOTIABLE}*`)).test(text);
}

function escaped(character: string): string {
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}

function isQuote(character: string | undefined): boolean {
  return character === '"' || character === "'";
}

function matchEnd(marker: string, lead: number, source: Source, language: Language, start: number): number | undefined {
  const { text } = source;
  const indents: Indents[] = [];
  /** The quote with which the marker opened the string that we are in, if the file's may differ. */
  let quote: string | undefined;
  let [i, j] = [lead, start];

  while (i < marker.length) {
    let part = source.partAt(j);
    if (j > start && part !== Part.Literal && part !== Part.CloseQuote) {
      const inComment = part === Part.Comment;
      const gaps = { marker: gapAt(marker, i, inComment), file: gapAt(text, j, inComment) };
      const last = gaps.marker.end === marker.length;
      if ((gaps.marker.end > i || gaps.file.end > j) && !gapsAgree({ source, language, at: j, last, ...gaps }))
        return undefined;
      if (last) break;
      [i, j] = [gaps.marker.end, gaps.file.end];
      part = source.partAt(j);
      if (language.indentation && gaps.marker.breaks && gaps.file.breaks && part !== Part.CommentStart) {
        if (language.lineBreaks === 'always' || source.openerAt(j) < 0)
          indents.push({ marker: gaps.marker.indent, file: gaps.file.indent });
      }
    }

    if (part === Part.OpenQuote || part === Part.CloseQuote) {
      if (!isQuote(marker[i]) || (part === Part.CloseQuote && quote !== undefined && marker[i] !== quote))
        return undefined;
      const tripled = part === Part.OpenQuote ? source.partAt(j + 1) === part || source.partAt(j - 1) === part : false;
      quote = part === Part.OpenQuote && !tripled ? marker[i] : undefined;
    } else if (part === Part.Literal && quote !== undefined) {
      if (marker[i] === quote) return undefined;
      // Changing a string's quotes changes which quotes in it need a backslash.
      if (marker[i] === '\\' && (isQuote(marker[i + 1]) || text.startsWith('\\\\', j))) i++;
      else if (marker[i] === '\\' && text[j] !== '\\') return undefined;
      if (text[j] === '\\' && (isQuote(text[j + 1]) || (text[j + 1] === '\\' && marker[i - 1] === '\\'))) j++;
      if (marker[i] !== text[j]) return undefined;
    } else if (marker[i] !== text[j]) {
      return undefined;
    }
    i++;
    j++;
  }
  const whole = isBoundary(text, j) || isSpace(text[j - 1]);
  return whole && indentationAgrees(marker, source, start, indents) ? j : undefined;
}
