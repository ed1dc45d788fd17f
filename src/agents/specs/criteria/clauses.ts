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
  const found = capitals.includes(undefined) ? keywordsIn(masked, keywords, false) : capitals;
  return clausesOf((_, index) => {
    const [own, next] = [found[index], found.slice(index + 1).find(Boolean)];
    return own && text.slice(own.index + own[0].length, next?.index);
  }, keywords);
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
