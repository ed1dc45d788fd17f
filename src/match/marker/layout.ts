// Finds a marker in code that a formatter has been over. A marker is a fragment that no tokenizer can be trusted with,
// so where the file has its words the two are compared character by character,
// and the file's tokens decide what may differ where.
import { isBoundary, isQuote, isSpace, isWordCharacter } from '../../source/boundaries.js';
import { Part } from '../../source/parts.js';
import type { Source } from '../../source/source.js';
import { asBytes, type Span } from '../../source/text.js';
import { gapAt, gapsAgree } from './gaps.js';
import { type Indents, indentAt, indentationAgrees } from './indentation.js';
import { unwrapped } from './parentheses.js';
import { LAYOUT, LONGEST_PROBE, lettersOf, type Spend, stepCounter, wordsAt } from './search.js';

/** A marker and the file's text, both as written or both without their spare parentheses. */
interface Pair {
  marker: string;
  text: string;
}

const unwrappedTexts = new WeakMap<Source, string>();

/** The places that have the text letter for letter, and then those that have it in another layout. None overlap. */
export function* occurrences(
  text: string,
  source: Source,
  rules: { exact?: boolean; word?: boolean },
): Generator<Span & { relaid: boolean }, void> {
  const needle = asBytes(text, source);
  const found: Span[] = [];
  const spend = stepCounter(source.path);
  for (const start of lettersOf(needle, source, spend)) {
    if (start < (found.at(-1)?.end ?? 0)) spend(needle.length / LONGEST_PROBE);
    else if (rules.word && !isWhole(needle, source, start)) spend(needle.length);
    else {
      found.push({ start, end: start + needle.length });
      yield { start, end: start + needle.length, relaid: false };
    }
  }
  if (rules.exact || !source.language) return;
  let next = 0;
  for (const span of relaidOccurrences(needle, source)) {
    while ((found[next]?.end ?? Infinity) <= span.start) next++;
    if ((found[next]?.start ?? Infinity) >= span.end) yield { ...span, relaid: true };
  }
}

/** Whether no token is cut in two. Where indentation has meaning, that of a block's first line is a token. */
function isWhole(needle: string, { text, language }: Source, start: number): boolean {
  const cutsIndentation = language?.indentation && /^[ \t].*\n/.test(needle) && /[ \t]/.test(text[start - 1] ?? '');
  return !cutsIndentation && isBoundary(text, start) && isBoundary(text, start + needle.length);
}

/** Where the marker stands apart from its layout, in order and without overlap. */
function* relaidOccurrences(marker: string, source: Source): Generator<Span, void> {
  const { text } = source;
  const spend = stepCounter(source.path);
  let pairs: Pair[] | undefined;
  let reached = 0;
  for (const start of candidates(marker, source, spend)) {
    if (start < reached || !isBoundary(text, start)) continue;
    pairs ??= pairsOf(marker, source);
    for (const pair of pairs) {
      const end = matchEnd(pair, source, start, spend);
      if (end === undefined) continue;
      yield { start, end };
      reached = end;
      break;
    }
  }
}

function pairsOf(marker: string, source: Source): Pair[] {
  const written = { marker, text: source.text };
  if (!source.language?.wrapsInParentheses) return [written];
  const text = unwrappedTexts.get(source) ?? unwrapped(source.text, (at) => source.partAt(at));
  unwrappedTexts.set(source, text);
  return [written, { marker: unwrapped(marker, () => Part.Code), text }];
}

/** The places from which the file has the marker's words, and what comes before its first. */
function* candidates(marker: string, source: Source, spend: Spend): Generator<number, void> {
  const { text } = source;
  const first = marker[gapAt(marker, 0, undefined).end] ?? '';
  const lead = [...marker].findIndex(isWordCharacter);
  const signs = [...marker.slice(0, Math.max(0, lead))].filter((character) => !LAYOUT.test(character)).length;
  const sign = [...marker].find((character) => !LAYOUT.test(character));
  if (sign === undefined) return;
  for (const anchor of lead < 0 ? lettersOf(sign, source, spend) : wordsAt(marker, source, spend)) {
    // The marker may start with layout, and so anywhere in the run of it before the rest.
    let [start, own] = [anchor, anchor];
    for (let left = signs; start > 0 && (LAYOUT.test(text[start - 1] ?? '') || left > 0); start--)
      if (!LAYOUT.test(text[start - 1] ?? '') && left-- > 0) own = start - 1;
    spend(anchor - start);
    for (let at = start; at <= own; at++)
      if (text[at] === first || (isQuote(text[at]) && isQuote(first)) || (at === own && first === '(')) yield at;
  }
}

function matchEnd({ marker, text }: Pair, source: Source, start: number, spend: Spend): number | undefined {
  const language = source.languageAt(start);
  const lead = gapAt(marker, 0, undefined).end;
  const inLiteral = (at: number) => source.partAt(at) === Part.Literal || source.partAt(at) === Part.CloseQuote;
  if (!language || (inLiteral(start) && !text.startsWith(marker.slice(0, lead), start - lead))) return undefined;
  const indents: Indents[] = [];
  /** The quote with which the marker opened the string that we are in, if the file's may differ. */
  let quote: string | undefined;
  let raw = false;
  let [i, j] = [lead, start];
  spend(lead);

  while (i < marker.length) {
    if (j > start && !inLiteral(j)) {
      const spaceOnly = source.partAt(j) === Part.Comment || source.partAt(j) === Part.Prose;
      const own = gapAt(marker, i, spaceOnly ? undefined : language);
      const file = gapAt(text, j, spaceOnly ? undefined : language);
      const last = own.end === marker.length;
      spend(own.end - i + file.end - j);
      if ((own.end > i || file.end > j) && !gapsAgree({ source, language, last, marker: own, file })) return undefined;
      if (last) break;
      [i, j] = [own.end, file.end];
      const startsLine = language.indentation && own.breaks && file.breaks && !source.inComment(j);
      if (startsLine && (language.lineBreaks === 'always' || source.openerAt(j) < 0))
        indents.push({ marker: indentAt(marker, i, language), file: indentAt(text, j, language) });
    }

    const part = source.partAt(j);
    if (part === Part.OpenQuote || part === Part.CloseQuote) {
      if (!isQuote(marker[i]) || (part === Part.CloseQuote && quote !== undefined && marker[i] !== quote))
        return undefined;
      const tripled = source.partAt(j + 1) === part || source.partAt(j - 1) === part;
      quote = part === Part.OpenQuote && !tripled ? marker[i] : undefined;
      raw = /\b[bf]?r[bf]?$/i.test(text.slice(Math.max(0, j - 3), j));
    } else if (part === Part.Literal && quote !== undefined) {
      const [own, theirs] = [unitAt(marker, i), unitAt(text, j)];
      if (own === quote || (raw ? own !== theirs : unescaped(own) !== unescaped(theirs))) return undefined;
      i += own.length - 1;
      j += theirs.length - 1;
    } else if (marker[i] !== text[j] && !(source.inComment(j) && inTripleQuote(marker, i) && inTripleQuote(text, j))) {
      return undefined;
    }
    i++;
    j++;
    spend(1);
  }
  const whole = isBoundary(text, j) || isSpace(text[j - 1]);
  return whole && indentationAgrees(marker, source, start, indents) ? j : undefined;
}

/** A character of a string, or an escape. */
function unitAt(text: string, position: number): string {
  return text.slice(position, position + (text[position] === '\\' ? 2 : 1));
}

/** Changing a string's quotes changes which quotes in it need a backslash. */
function unescaped(unit: string): string {
  return isQuote(unit[1]) ? unit.slice(1) : unit;
}

/** A docstring counts as a comment, and its quotes are a formatter's all the same. */
function inTripleQuote(text: string, position: number): boolean {
  return /"""|'''/.test(text.slice(Math.max(0, position - 2), position + 3));
}
