// Finds a marker in code that a formatter has been over. A marker is a fragment that no tokenizer can be trusted with,
// so the two are compared character by character and the file's tokens decide what may differ where.
import { bareTextOf, mayOccur, withoutLayout } from './bare-text.js';
import { isBoundary, isQuote, isSpace } from './boundaries.js';
import { gapAt, gapsAgree } from './gaps.js';
import { type Indents, indentAt, indentationAgrees } from './indentation.js';
import { unwrapped } from './parentheses.js';
import { Part } from './parts.js';
import { indexOf, stepCounter } from './search.js';
import type { Source } from './source.js';
import { asBytes, type Span } from './text.js';

const IS_LAYOUT = Uint8Array.from({ length: 256 }, (_, code) => Number(!withoutLayout(String.fromCharCode(code))));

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
  for (let start = indexOf(source, needle, 0, spend); start >= 0; ) {
    const end = start + needle.length;
    const counts = !rules.word || isWhole(needle, source, start);
    if (counts) {
      found.push({ start, end });
      yield { start, end, relaid: false };
    } else spend(needle.length);
    start = indexOf(source, needle, counts ? Math.max(end, start + 1) : start + 1, spend);
  }
  if (rules.exact || !source.language || !mayOccur(text, source)) return;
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

/** The places from which the file agrees with the marker in all but layout. */
function* candidates(marker: string, source: Source, spend: (steps: number) => void): Generator<number, void> {
  const { text } = source;
  const [needle, bare] = [withoutLayout(marker), bareTextOf(source)];
  if (needle === '') return;
  const first = marker[gapAt(marker, 0, undefined).end];

  let [at, passed] = [0, 0];
  for (let found = indexOf(bare, needle, 0, spend); found >= 0; found = indexOf(bare, needle, found + 1, spend)) {
    for (; passed < found; at++) if (!IS_LAYOUT[text.charCodeAt(at)]) passed++;
    // The marker may start with layout, and so anywhere in the run of it before the rest.
    for (; passed === found; at++) {
      const counts = !IS_LAYOUT[text.charCodeAt(at)];
      if (text[at] === first || (isQuote(text[at]) && isQuote(first)) || (counts && first === '(')) yield at;
      if (counts) passed++;
    }
    spend(needle.length);
  }
}

function matchEnd(
  { marker, text }: Pair,
  source: Source,
  start: number,
  spend: (steps: number) => void,
): number | undefined {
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
