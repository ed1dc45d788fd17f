// Cuts a criterion into its clauses. In other tools' dialects only the outcome is a must, and a text without keywords has none.

import { trimmed, withoutCode } from '../inline.js';
import { CLAUSES, type Clause, type Keywords } from './keywords.js';

/** Null for a clause that is absent, empty or a placeholder. */
export type Clauses = Record<Clause, string | null>;

export function clausesOf(read: (clause: Clause, index: number) => string | undefined, keywords: Keywords): Clauses {
  const entries = CLAUSES.map((clause, index) => {
    const text = trimmed(read(clause, index) ?? '', '*_:：,、', '*_/,;、，|—–→-');
    // "Then none" and "Given null" say something, though they would name no test.
    const isBlank =
      keywords.isPlaceholder(trimmed(text, '', '.')) &&
      !/^(?:none|null|nil|no|missing|pending|unknown|manual)/i.test(text);
    return [clause, isBlank ? null : text];
  });
  return Object.fromEntries(entries);
}

/** Cuts a criterion's text at its keywords. Those in code are none. */
export function splitClauses(text: string, keywords: Keywords): Clauses {
  const masked = withoutCode(text);
  // In "Given a user who pays when asked, When …" the capital tells the keyword from the word.
  const capitals = keywordsIn(masked, keywords, true);
  return cutAt(capitals.includes(undefined) ? keywordsIn(masked, keywords, false) : capitals, text, keywords);
}

const after = (keyword: RegExpExecArray) => keyword.index + keyword[0].length;

function cutAt(found: (RegExpExecArray | undefined)[], text: string, keywords: Keywords): Clauses {
  const endOf = (at: number) => found.slice(at + 1).find(Boolean)?.index;
  return clausesOf((_, at) => found[at] && text.slice(after(found[at]), endOf(at)), keywords);
}

function keywordsIn(text: string, { clauses }: Keywords, capitalsOnly: boolean): (RegExpExecArray | undefined)[] {
  let from = 0;
  return CLAUSES.map((clause) => {
    const pattern = new RegExp(clauses[clause]);
    pattern.lastIndex = from;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (capitalsOnly && /^\p{Ll}/u.test(match[0])) continue;
      from = pattern.lastIndex;
      return match;
    }
    return undefined;
  });
}

/** The first keyword before `end`. One in small letters may be a plain word, and so comes second or not at all. */
function keywordIn(
  text: string,
  patterns: RegExp[],
  end: number | undefined,
  smallToo: boolean,
): RegExpExecArray | undefined {
  const found = patterns
    .flatMap((pattern) => [...text.slice(0, end).matchAll(pattern)])
    .sort((a, b) => a.index - b.index);
  const start = text.search(/[^*_\s]/);
  return found.find((one) => one.index === start || !/^\p{Ll}/u.test(one[0])) ?? (smallToo ? found[0] : undefined);
}

export function scenarioSteps(text: string, keywords: Keywords): Clauses | undefined {
  const masked = withoutCode(text);
  const then = keywordIn(masked, [keywords.clauses.then], text.length, true);
  const when = keywordIn(masked, [keywords.clauses.when], then?.index, then !== undefined);
  const given = keywordIn(masked, [keywords.clauses.given], (when ?? then)?.index, false);
  return given || when || then ? cutAt([given, when, then], text, keywords) : undefined;
}

/** EARS: WHILE and WHERE give the state, WHEN and IF the event, and the rest says what the system SHALL do. */
export function earsSteps(text: string, keywords: Keywords): Clauses | undefined {
  const masked = withoutCode(text);
  const shall = keywordIn(masked, [/\b(?:shall|must|should)\b/gi], text.length, true);
  const then = keywordIn(masked, [keywords.clauses.then, /\bTHEN\b|\bTHE\b(?= [^\0-~])/g], shall?.index, true);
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
