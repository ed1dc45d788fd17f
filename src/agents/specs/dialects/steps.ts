// Cuts a criterion into its clauses where, unlike in our own dialect, only the outcome is a must.
// A text with none of the tool's keywords has none.
import { type Clauses, clausesOf } from '../criteria/clauses.js';
import type { Keywords } from '../criteria/keywords.js';
import { trimmed, withoutCode } from '../inline.js';

/** The first keyword before `end`. One in small letters may be a plain word, and so comes second or not at all. */
function keywordIn(text: string, patterns: RegExp[], end: number, smallToo: boolean): RegExpExecArray | undefined {
  const found = patterns
    .flatMap((pattern) => [...text.slice(0, end).matchAll(pattern)])
    .sort((a, b) => a.index - b.index);
  const start = text.search(/[^*_\s]/);
  return found.find((one) => one.index === start || !/^\p{Ll}/u.test(one[0])) ?? (smallToo ? found[0] : undefined);
}

const after = (keyword: RegExpExecArray) => keyword.index + keyword[0].length;

export function scenarioSteps(text: string, keywords: Keywords): Clauses | undefined {
  const masked = withoutCode(text);
  const then = keywordIn(masked, [keywords.clauses.then], text.length, true);
  const when = keywordIn(masked, [keywords.clauses.when], then?.index ?? text.length, then !== undefined);
  const given = keywordIn(masked, [keywords.clauses.given], (when ?? then)?.index ?? text.length, false);
  const found = [given, when, then];
  if (!found.some(Boolean)) return undefined;
  return clausesOf(
    (_, at) => found[at] && text.slice(after(found[at]), found.slice(at + 1).find(Boolean)?.index),
    keywords,
  );
}

/** EARS: WHILE and WHERE give the state, WHEN and IF the event, and the rest says what the system SHALL do. */
export function earsSteps(text: string, keywords: Keywords): Clauses | undefined {
  const masked = withoutCode(text);
  const shall = keywordIn(masked, [/\b(?:shall|must|should)\b/gi], text.length, true);
  const then = keywordIn(
    masked,
    [keywords.clauses.then, /\bTHEN\b|\bTHE\b(?= [^\0-~])/g],
    shall?.index ?? text.length,
    true,
  );
  const end = (then ?? shall)?.index ?? text.length;
  const when = keywordIn(masked, [keywords.clauses.when, /\bif\b/gi], end, false);
  const given = keywordIn(masked, [keywords.clauses.given, /\b(?:while|where)\b/gi], end, false);
  if (!shall && !then && !when && !given) return undefined;
  // Without THEN, the outcome starts with its subject.
  const before = masked.slice(0, end);
  const subject = [/\bTHE\b/g, /(?<=, )the\b/gi, /(?<=, )/g, /\bthe\b/gi].map(
    (one) => [...before.matchAll(one)].at(-1)?.index,
  );
  const cut = then?.index ?? (shall && (when || given ? (subject.find(Boolean) ?? end) : 0));
  const isBlank = shall && keywords.isPlaceholder(trimmed(text.slice(after(shall)), '*_:', '*_.'));
  const outcome = cut === undefined || isBlank ? undefined : text.slice(then ? after(then) : cut);
  const condition = (own?: RegExpExecArray, other?: RegExpExecArray) =>
    own && text.slice(after(own), other && other.index > own.index ? other.index : cut);
  return clausesOf((_, at) => [condition(given, when), condition(when, given), outcome][at], keywords);
}
