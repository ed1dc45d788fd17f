// A gap is what stands between two tokens and is a formatter's to change: spaces, line breaks, commas, semicolons.
// These rules say when the marker's gap and the file's mean the same. When in doubt, they do not.
import { fuse, isWordCharacter, wordBefore } from './boundaries.js';
import type { Language } from './languages.js';
import type { Source } from './source.js';
import { Part } from './tokenizer.js';

export interface Gap {
  end: number;
  spaced: boolean;
  /** Holds a line break that no backslash cancels. */
  breaks: boolean;
  commas: number;
  semicolons: number;
  /** The width of the space after the last line break. */
  indent: number;
}

/** Two gaps at the same place. The file's starts at `at`. */
export interface Joint {
  source: Source;
  language: Language;
  at: number;
  marker: Gap;
  file: Gap;
  /** The marker ends here, so whatever follows in the file is none of its business. */
  last: boolean;
}

const GAP = /(?:[ \t\n\r\f,;]|\\\n)*/y;
const SPACE = /[ \t\n\r\f]*/y;
const STOPS_AT_LINE_END = /^(?:return|throw|break|continue|yield|async)$/;
const NOT_A_CALLEE =
  /^(?:return|yield|in|not|and|or|if|elif|else|is|assert|for|while|lambda|await|case|match|let|mut)$/;

export function gapAt(text: string, position: number, inComment: boolean): Gap {
  const pattern = inComment ? SPACE : GAP;
  pattern.lastIndex = position;
  const gap = pattern.exec(text)?.[0] ?? '';
  return {
    end: position + gap.length,
    spaced: /\s/.test(gap),
    breaks: /(?<!\\)\n/.test(gap),
    commas: gap.split(',').length - 1,
    semicolons: gap.split(';').length - 1,
    indent: widthOf(gap.slice(gap.lastIndexOf('\n') + 1)),
  };
}

export function widthOf(indentation: string): number {
  return indentation.replaceAll('\t', ' '.repeat(8)).length;
}

export function gapsAgree(joint: Joint): boolean {
  return [commasAgree, semicolonsAgree, spacesAgree, breaksAgree].every((rule) => rule(joint));
}

function commasAgree({ source, language, at, marker, file, last }: Joint): boolean {
  if (marker.commas === file.commas || (last && marker.commas === 0)) return true;
  const { text } = source;
  const closer = text[file.end] ?? '';
  if (
    !language.trailingCommas ||
    marker.commas + file.commas !== 1 ||
    !/[)\]}]/.test(closer) ||
    /[([{]/.test(text[at - 1] ?? '')
  ) {
    return false;
  }
  if (language.trailingCommas === 'always' || closer === '}') return true;

  const opener = source.openerAt(file.end);
  for (let comma = text.indexOf(',', opener); comma >= 0 && comma < at; comma = text.indexOf(',', comma + 1)) {
    if (source.partAt(comma) === Part.Code && source.openerAt(comma) === opener) return true;
  }
  // With one element, `(a,)` and `x[a,]` hold a tuple, while `f(a,)` and `[a,]` do not.
  const before = text[opener - 1] ?? '';
  const applied = /[)\]]/.test(before) || (isWordCharacter(before) && !NOT_A_CALLEE.test(wordBefore(text, opener)));
  return closer === ')' ? applied || /[!>]/.test(before) : !applied;
}

function semicolonsAgree({ source, language, at, marker, file, last }: Joint): boolean {
  if (marker.semicolons === file.semicolons || (last && marker.semicolons === 0)) return true;
  if (!language.optionalSemicolons || marker.semicolons + file.semicolons !== 1) return false;
  const { text } = source;
  const next = text[file.end] ?? '}';
  if (next === '}') return true;
  // In `if (a);` the semicolon is the whole body.
  const head = wordBefore(text, text[at - 1] === ')' ? source.openerAt(at - 1) : at);
  if (/^(?:if|for|while|else|do)$/.test(head)) return false;
  if (source.partAt(file.end) === Part.CommentStart) return true;
  const without = marker.semicolons === 0 ? marker : file;
  // Where a line break need not end a statement, these carry the one above on.
  return without.breaks && (language.lineBreaks !== undefined || !/[([`+\-*/%.?:&|^<>=]/.test(next));
}

function spacesAgree({ source, language, at, marker, file, last }: Joint): boolean {
  const separates = (gap: Gap) => gap.spaced || gap.commas + gap.semicolons > 0;
  if (last || separates(marker) === separates(file)) return true;
  const [left, right] = [source.text[at - 1], source.text[file.end]];
  if (language.spaces === 'always' || fuse(left, right)) return false;
  if (language.spaces === 'selectors')
    return (
      !(/[\w)\]&*]/.test(left ?? '') && /[\w.#:[(*-]/.test(right ?? '') && right !== undefined) &&
      !/[.#-]/.test(left ?? '')
    );
  // `f "x"` is not `f"x"`.
  return !(isWordCharacter(left) && /['"`]/.test(right ?? '') && wordBefore(source.text, at).length <= 2);
}

function breaksAgree({ source, language, at, marker, file, last }: Joint): boolean {
  if (marker.breaks === file.breaks || (last && !marker.breaks)) return true;
  const { text } = source;
  const [left, right] = [text[at - 1] ?? '', text[file.end] ?? '}'];
  // Joining lines would pull code into a line comment.
  if (source.inComment(at - 1)) return false;
  const ends = (gap: Gap) => gap.breaks || gap.semicolons > 0;
  if (ends(marker) === ends(file)) return true;
  if (last)
    return (
      /[)\]}]/.test(right) ||
      file.commas > 0 ||
      source.partAt(file.end) === Part.CommentStart ||
      /[{([]/.test(left) ||
      marker.commas > 0
    );
  if (language.lineBreaks === 'always') return /[|&]/.test(left);
  if (language.lineBreaks === 'unbracketed') {
    const opener = text[source.openerAt(at)];
    const carriedOn = marker.commas > 0 || /[{+\-*/&|=.]/.test(left) || /[.}]/.test(right);
    return language.indentation ? opener !== undefined : opener === '(' || opener === '[' || carriedOn;
  }
  return !(language.optionalSemicolons && STOPS_AT_LINE_END.test(wordBefore(text, at)) && right !== '}');
}
