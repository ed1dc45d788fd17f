// A gap is what stands between two tokens and is a formatter's to change: spaces, line breaks, commas, semicolons.
// These rules say when the marker's gap and the file's mean the same. When in doubt, they do not.
import { isBoundary, isSpace, isWordCharacter, wordBefore } from '../../source/boundaries.js';
import type { Language } from '../../source/languages.js';
import { Part } from '../../source/parts.js';
import type { Source } from '../../source/source.js';
import type { Span } from '../../source/text.js';

export interface Gap extends Span {
  /** The text that the gap is in. */
  text: string;
  spaces: number;
  /** Holds a line break that no backslash cancels. */
  breaks: boolean;
  commas: number;
  semicolons: number;
}

/** Two gaps at the same place. */
export interface GapPair {
  source: Source;
  language: Language;
  marker: Gap;
  file: Gap;
  /** The marker ends here, so whatever follows in the file is none of its business. */
  last: boolean;
}

const STOPS_AT_LINE_END = /^(?:return|throw|break|continue|yield|async)$/;
const NOT_A_CALLEE =
  /^(?:return|yield|in|not|and|or|if|elif|else|is|assert|for|while|lambda|await|case|match|let|mut)$/;
/** Where a line break need not end a statement, these carry the one above on. */
const CARRIES_ON = /^(?:[([`*/%.?:&|^<>=]|!=|\+(?!\+)|-(?!-)|(?:in|instanceof|as)\b)/;

/** Without a language, as in comments and prose, a gap is only space. */
export function gapAt(text: string, start: number, language: Language | undefined): Gap {
  const gap = { text, start, end: start, spaces: 0, breaks: false, commas: 0, semicolons: 0 };
  for (; ; gap.end++) {
    const character = text[gap.end];
    if (isSpace(character)) {
      gap.spaces++;
      gap.breaks ||= character === '\n';
    } else if (character === ',' && language?.trailingCommas) gap.commas++;
    else if (character === ';' && language?.optionalSemicolons) gap.semicolons++;
    else if (character === '\\' && (text[gap.end + 1] ?? '\n') === '\n' && language)
      gap.end = Math.min(gap.end + 1, text.length - 1);
    else return gap;
  }
}

const RULES = [commasAgree, semicolonsAgree, spacesAgree, breaksAgree];

export function gapsAgree(pair: GapPair): boolean {
  return RULES.every((rule) => rule(pair));
}

function commasAgree({ source, language, marker, file, last }: GapPair): boolean {
  if (marker.commas === file.commas || (last && marker.commas + marker.semicolons === 0)) return true;
  const { text } = file;
  const next = source.nextCode(file.end);
  const closer = text[next] ?? '';
  if (marker.commas + file.commas !== 1 || !/[)\]}]/.test(closer) || /[([{]/.test(text[file.start - 1] ?? ''))
    return false;
  if (language.trailingCommas === 'always' || closer === '}') return true;

  const opener = source.openerAt(next);
  for (let at = file.start - 1; at > opener; at--) {
    if (text[at] === ',' && source.partAt(at) === Part.Code && source.openerAt(at) === opener) return true;
  }
  // With one element, `(a,)` and `x[a,]` hold a tuple, while `f(a,)` and `[a,]` do not.
  const before = text[opener - 1] ?? '';
  const applied = /[)\]]/.test(before) || (isWordCharacter(before) && !NOT_A_CALLEE.test(wordBefore(text, opener)));
  return closer === ')' ? applied || /[!>]/.test(before) : !applied;
}

function semicolonsAgree({ source, language, marker, file, last }: GapPair): boolean {
  if (marker.semicolons === file.semicolons || (last && marker.semicolons === 0)) return true;
  const { text, start } = file;
  if (marker.semicolons + file.semicolons !== 1 || marker.commas + file.commas > 0) return false;
  if (language.spaces !== 'always' && /[([]/.test(text[source.openerAt(start)] ?? '')) return false;
  const next = source.nextCode(file.end);
  if (text[next] === '}' || next === text.length) return true;
  if (language.optionalSemicolons === 'before-brace') return false;
  // In `if (a);` the semicolon is the whole body.
  const head = wordBefore(text, text[start - 1] === ')' ? source.openerAt(start - 1) : start);
  if (/^(?:if|for|while|else|do)$/.test(head)) return false;

  const endsLine = (gap: Gap) =>
    gap.breaks || (gap === marker && last) || source.text.slice(file.end, next).includes('\n');
  // `if a: b; c` has both statements in its block.
  if (language.indentation) return endsLine(marker) && endsLine(file);
  if (!endsLine(marker.semicolons === 0 ? marker : file)) return false;
  return language.lineBreaks ? text[next] !== '.' : !CARRIES_ON.test(text.slice(next, next + 12));
}

function spacesAgree({ source, language, marker, file, last }: GapPair): boolean {
  if (last) return true;
  const [left = '', right = ''] = [file.text[file.start - 1], file.text[file.end]];
  const separates = (gap: Gap) => gap.spaces + gap.commas + gap.semicolons > 0;
  if (language.spaces === 'text') {
    const opener = source.openerAt(file.start);
    // Within `key: [a, b]` and `- {a: b}`, unlike `run: test [ a ]`.
    const flow = /[-:,[] *$/.test(file.text.slice(Math.max(0, opener - 20), Math.max(0, opener)));
    if (flow && (/[,[{]/.test(left) || /[,\]}]/.test(right))) return true;
    const structural =
      /[:-]/.test(left) || right === '#' || file.breaks || marker.breaks || source.inComment(file.start);
    if (!structural) return marker.spaces === file.spaces;
  }
  if (separates(marker) === separates(file)) return true;
  if (language.spaces === 'always' || language.spaces === 'text') return false;
  const closed = separates(marker) ? file : marker;
  if (!isBoundary(closed.text, closed.start)) return false;
  if ([file.start - 1, file.end].every((at) => source.partAt(at) === Part.Prose)) return false;
  if (language.spaces === 'selectors')
    return !(/[\w)\]&*%]/.test(left) && /[\w.#:[(*-]/.test(right)) && !/[.#-]/.test(left);
  // `#define F (x)` takes no argument.
  if (
    language.directives &&
    right === '(' &&
    /define[ \t]+\w+$/.test(file.text.slice(Math.max(0, file.start - 200), file.start))
  )
    return false;
  // `f "x"` is not `f"x"`.
  return !(isWordCharacter(left) && /['"`]/.test(right) && wordBefore(file.text, file.start).length <= 2);
}

function breaksAgree(pair: GapPair): boolean {
  const { source, language, marker, file, last } = pair;
  if (last && marker.text.endsWith('\\')) return !file.breaks;
  if (marker.breaks === file.breaks || (last && !marker.breaks)) return true;
  const { text, start } = file;
  const [left = '', right = '}'] = [text[start - 1], text[file.end]];
  // Joining lines would pull code into a line comment.
  if (source.inComment(start - 1)) return false;
  if (language.directives && (right === '#' || inDirective(source, start))) return false;
  const ends = (gap: Gap) => gap.breaks || gap.semicolons > 0;
  if (ends(marker) === ends(file)) return !language.indentation;
  if (last)
    return /[)\]}]/.test(right) || /[([{;]/.test(left) || marker.commas + file.commas > 0 || source.inComment(file.end);
  return !breakEndsStatement(pair, left, right);
}

function inDirective(source: Source, position: number): boolean {
  let start = source.lineStart(position);
  while (source.text[start - 2] === '\\') start = source.lineStart(start - 1);
  return source.text.slice(start, position).trimStart().startsWith('#');
}

function breakEndsStatement({ source, language, marker, file }: GapPair, left: string, right: string): boolean {
  const { text, start } = file;
  const opener = text[source.openerAt(start)];
  const bracketed = opener === '(' || opener === '[';
  if (language.lineBreaks === 'always') return language.indentation !== undefined || !/[|&]/.test(left);
  if (language.lineBreaks === 'unbracketed') {
    if (language.indentation) return opener === undefined;
    return !(bracketed || marker.commas > 0 || /[{+\-*/&|=.]/.test(left) || /[.}]/.test(right));
  }
  if (language.optionalSemicolons !== 'at-ends' || right === '}' || marker.commas > 0) return false;
  if (STOPS_AT_LINE_END.test(wordBefore(text, start))) return true;
  const afterOperand = isWordCharacter(left) || /[)\]'"`]/.test(left);
  if (bracketed) return false;
  // `a ++ b` is two statements, and the line break says which of them counts up.
  if (/^(?:\+\+|--)/.test(text.slice(file.end, file.end + 2))) return afterOperand;
  if (/^(?:\+\+|--)/.test(text.slice(start - 2, start))) return isWordCharacter(right);
  return language.lineBreaks === 'before-operands' && afterOperand && /[([+\-*]/.test(right);
}
