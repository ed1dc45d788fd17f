// The parser reads about a megabyte a second, and most files do not need it: they have only plain strings and comments,
// which can be read one way alone. This reads such files, and gives up at anything else: JSX, a raw string, a stray
// quote, a slash that may start a regular expression. test/src/source.test.ts holds it to the parser's answers.
import { memoized } from '../base/memo.js';
import { isSpace, isWordCharacter, wordBefore } from './boundaries.js';
import type { Language } from './languages.js';
import {
  commentEnd,
  commentOpeners,
  interpolated,
  isComment,
  markComment,
  markLiteral,
  Part,
  type Reading,
} from './parts.js';

const { raw } = String;
const quoted = (quote: string, stop = '\\n') => raw`${quote}[^${quote}\\${stop}]*(?:\\.[^${quote}\\${stop}]*)*${quote}`;
const STRINGS = `${quoted('"')}|${quoted("'")}`;
const CHARACTER = raw`'(?:[^'\\\n]|[\x80-\xff]{2,4}|\\.[^'\n]{0,9})'`;

/** For each grammar: what makes us give up, its plain literals, and what else to stop at. Any other quote ends the reading. */
const SYNTAX: Record<string, [doubt: string, literal: string, other?: string]> = {
  javascript: ['', `${STRINGS}|${quoted('`', '')}`, '/|<<?'],
  tsx: ['', `${STRINGS}|${quoted('`', '')}`, '/|<<?'],
  typescript: ['', `${STRINGS}|${quoted('`', '')}`, '/'],
  python: ['', raw`(?:\b[rRbBuUfFtT]{1,2})?(?:(?<long>"""|''')(?:[^\\]|\\.)*?\k<long>|(?!"""|''')(?:${STRINGS}))`],
  go: ['', `${quoted('"')}|${CHARACTER}|\`[^\`]*\``],
  rust: [raw`\b[bc]?r#*"`, raw`(?:\b[bc])?(?:${quoted('"', '')}|${CHARACTER})`, raw`'\w`],
  java: ['', raw`"""(?:[^\\]|\\.)*?"""|${quoted('"')}|${CHARACTER}`],
  cpp: [raw`R"|\b\d\w*'|/\\`, raw`(?:\b(?:u8|[LuU]))?(?:${STRINGS})`],
  'c-sharp': ['[@$]"|"""', `${quoted('"')}|${CHARACTER}`],
};

const TRIPLE = raw`(?<triple>"""|''').*?\k<triple>`;
/** The literals that can span lines, and that `SYNTAX` leaves to the parser. */
const LONG_LITERALS: Record<string, string> = {
  rust: raw`\b[bc]?r(?<hashes>#*)".*?"\k<hashes>`,
  cpp: raw`\b(?:u8|[LuU])?R"(?<tag>[^(\s]{0,16})\(.*?\)\k<tag>"`,
  'c-sharp': raw`${TRIPLE}|@\$?"(?:[^"]|"")*"`,
  ...Object.fromEntries('kotlin swift scala dart groovy elixir toml graphql'.split(' ').map((name) => [name, TRIPLE])),
};

const INTERPOLATES = /^(?:`|[rR]?[fFtT])/;
const SIMPLE_CODE = raw`(?:[^{}'"\x60\\#/]|'[^'\\\n]*'|"[^"\\\n]*"|/ )*\}`;
/** An interpolation that is simple has the group; one that is not ends the reading. */
const IN_TEMPLATE = new RegExp(raw`\\.|\$\{(${SIMPLE_CODE})?`, 'gs');
const IN_FORMAT = new RegExp(raw`\\N\{|\{\{|\{(${SIMPLE_CODE})?`, 'gs');
const REGEX = /\/(?:[^/[\\\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/[a-z]*/y;
const BEFORE_OPERAND = /^(?:return|typeof|instanceof|in|new|delete|void|throw|case|default|do|else|extends)$/;

const plainPattern = memoized(Infinity, (language: Language) => {
  const [doubt, literal, other = '(?!)'] = SYNTAX[language.grammar ?? ''] ?? [];
  const stops = `^#!/[^\n]*|(?<doubt>${doubt || '(?!)'})|(?<literal>${literal})|${other}|(?<stray>['"\`])`;
  return literal && new RegExp(`${commentOpeners(language)}|${stops}`, 'gs');
});

const roughPattern = memoized(Infinity, (language: Language) => {
  const [, literal = STRINGS, other = '(?!)'] = SYNTAX[language.grammar ?? ''] ?? [];
  const long = LONG_LITERALS[language.grammar ?? language.prism ?? ''] ?? '(?!)';
  const stops = raw`\n(?=\n)|\bhttps?://|</|(?<literal>${long}|${literal})|${other}`;
  return new RegExp(`${commentOpeners(language)}|${stops}`, 'gs');
});

/**
 * Marks the comments and literals from `start` to the next blank line that is in neither, and returns where that is.
 * It passes over a doubt that ends with its line. Undefined at one that may put many lines into a comment by mistake.
 */
export function readParagraph(reading: Reading, start: number): number | undefined {
  const { text, parts, language } = reading;
  const pattern = roughPattern(language);
  for (let at = start; ; ) {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (!found || found[0] === '\n') return found ? found.index + 1 : text.length;
    const { index, 0: token } = found;
    const end = commentEnd(found, language);
    at = end ?? ((token === '/' && afterOperator(reading, index)) || index + token.length);
    if (found.groups?.literal) markLiteral(reading, index, at);
    if (end === undefined) continue;
    // As in `src/*` in the text of an element.
    if (/[\w*/.]/.test(text[index - 1] ?? '') && text.slice(index + 1, end).includes('\n')) return undefined;
    markComment(parts, index, end);
  }
}

/** False where it has given up, and left the parts unfinished. */
export function readPlainly(reading: Reading): boolean {
  const { text, parts, language } = reading;
  const pattern = plainPattern(language);
  if (!pattern) return false;
  for (let at: number | undefined = 0; at !== undefined; ) {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (!found) return true;
    const { index, 0: token, groups = {} } = found;
    at = commentEnd(found, language);
    if (at !== undefined) markComment(parts, index, at);
    else if (groups.literal) at = afterLiteral(reading, index, token);
    else if (token === '/' || token === '<') at = afterOperator(reading, index);
    else if (!groups.doubt && !groups.stray) at = index + token.length;
  }
  return false;
}

function afterLiteral(reading: Reading, start: number, literal: string): number | undefined {
  markLiteral(reading, start, start + literal.length);
  if (INTERPOLATES.test(literal) && reading.language.grammar !== 'go') {
    for (const { 0: found, 1: code, index } of literal.matchAll(literal[0] === '`' ? IN_TEMPLATE : IN_FORMAT)) {
      if (/^(?:\\[^N]|\{\{$)/.test(found)) continue;
      if (!code || !readPlainly(interpolated(reading, start + index, start + index + found.length))) return undefined;
    }
  }
  return start + literal.length;
}

/** Where JavaScript expects an operand, `/` starts a regular expression and `<` an element. */
function afterOperator(reading: Reading, position: number): number | undefined {
  const { text, parts } = reading;
  let before = position - 1;
  while (isSpace(text[before]) || isComment(parts[before])) before--;
  const [previous = '(', word] = [text[before], wordBefore(text, before + 1)];
  const isKeyword = BEFORE_OPERAND.test(word) && text[before - word.length] !== '.';
  const doubtful =
    /^(?:of|yield|await)$/.test(word) || /[)}]$|\+\+|--|[^=]>|[\w)\]]!/.test((text[before - 1] ?? '') + previous);
  if (!doubtful && ((isWordCharacter(previous) && !isKeyword) || previous === ']' || parts[before]))
    return position + 1;
  if (text[position] === '<')
    return previous === ')' && /[ =\d]/.test(text[position + 1] ?? '') ? position + 1 : undefined;
  REGEX.lastIndex = position;
  if (!REGEX.test(text)) return position + 1;
  if (doubtful) return undefined;
  parts.fill(Part.Literal, position, REGEX.lastIndex)[position] = Part.LiteralStart;
  return REGEX.lastIndex;
}
