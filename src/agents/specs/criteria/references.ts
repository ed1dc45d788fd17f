import { codeSpans, splitWhere, trimmed, withoutCode } from '../inline.js';
import type { Keywords } from './keywords.js';

/** Quotes and brackets, within which a comma separates nothing. */
const ENCLOSED = /"[^"]{0,300}"|“[^“”]{0,300}”|\([^()]{0,300}\)|\[[^[\]]{0,300}\]/g;
/** A title may hold an "and", so that separates only a path from a path or from code. */
const SEPARATOR =
  /[,;]|<br ?\/?>|(?<=\ufffc|\w\.\w{1,9}) (?:and|&) (?=[\w./-]{1,200}\.[a-z])|(?<=\w\.\w{1,9}) (?:and|&) (?=\ufffc)/g;
const LINK = /^\[[^[\]]*\]\(([^()\s]+)\)$/;
/** What a template leaves in place of a path or a name. */
const TEMPLATE = /^(?:[\w./-]*[<{][^<>}]*[>}]\S*$|path\/to\/|\S*(?:\.{3}|…)$)|::\s?(?:<[^<>]*>|TBD|TODO)$/;

/** The tests that the text after `Test:` names. Placeholders and remarks are left out. */
export function referencesIn(text: string, keywords: Keywords): string[] {
  // What follows a placeholder, as in "TBD, ask Kim", is a remark unless it looks like code.
  if (keywords.isPlaceholder(unwrapped(text)) && !/[,;].{0,99}(?:`|\w[./_]\w)/.test(text)) return [];
  return splitWhere(text, masked(text), SEPARATOR)
    .map(unwrapped)
    .filter((part) => !keywords.isPlaceholder(part))
    .flatMap(namedIn)
    .filter((name) => !keywords.isPlaceholder(name, text.includes(`\`${name}\``)) && !TEMPLATE.test(name));
}

/** One word, then perhaps the name of a test in it: after `::` or `>` and without a second sentence, or quoted. */
const ONLY_A_NAME = /^[^\s。，；]*(?:(?:::| [>›→] )(?:(?![.!?] | [-–—] )[^。，；])+|[ :–—-]{1,3}\ufffc+)?$/;

/** Whether the text after `Test:` says nothing but which tests. Words that stand free might be any statement. */
export function onlyNamesTests(text: string): boolean {
  if (text.length > 5000) return false;
  const quoted = withoutCode(text).replace(/"[^"]*"|“[^“”]*”/g, (found) => '\ufffc'.repeat(found.length));
  return splitWhere(quoted, masked(text), SEPARATOR).every((part) => ONLY_A_NAME.test(unwrapped(part)));
}

function masked(text: string): string {
  return withoutCode(text).replace(ENCLOSED, (found) => '\ufffc'.repeat(found.length));
}

/** Without emphasis. An underscore at one end only belongs to the name, as do those of `__tests__/`. */
function unwrapped(text: string): string {
  const bare = trimmed(text, '*', '*.');
  return bare.startsWith('_') && bare.endsWith('_') ? trimmed(bare, '_') : bare;
}

function namedIn(part: string): string[] {
  // No test has such a name, and the patterns below are not linear.
  if (part.length > 5000) return [part.slice(0, 5000)];
  const link = LINK.exec(part)?.[1];
  if (link) return [link];
  const [said = ''] = splitWhere(part, withoutCode(part), / \((?=[^()]{0,300}\)$)/g);
  const spans = codeSpans(said);
  const [first, second] = spans;
  if (!first) return [said.replace(/^(\S+\.\w+) [-–—] .*/s, '$1').replace(/(^|::)["“'](.*)["”']$/s, '$1$2')];
  const after = said.slice(first.end, second?.start);
  const name = /^ ?(?:::|[>›→]) ?["“]?([^"”]*)|^[ :–—-]{0,3}["“]([^"”]+)["”]/.exec(after);
  if (name && spans.length <= 2) return [`${first.code}::${name[1] || name[2] || second?.code || ''}`];
  return spans.map(({ code }) => code);
}
