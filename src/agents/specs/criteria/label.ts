import { LEAD } from '../markdown.js';
import type { Keywords } from './keywords.js';

const ID = String.raw`AC-(?:[A-Z]{1,20}-){0,3}[A-Z]{0,9}\d{1,9}[A-Z]?(?:[-.][A-Z]{0,9}\d{1,9}[A-Z]?){0,5}(?![A-Z\d])`;
const NOTE = String.raw`(?:\s{0,9}(?:\((?:[^()]|\([^()]{0,99}\)){0,300}\)|\[[^\]]{0,99}\]))?`;
const LABEL = new RegExp(
  String.raw`^([*_]{0,3})\[?(${ID})\]?${NOTE}([*_]{0,3})${NOTE}(\s{0,9}[:：]|\s{1,9}[-–—](?=\s)|[.)](?=[\s*_]|$))?[*_]{0,3}`,
  'i',
);

/** What is meant as a label, such as `AC1:` or `AC-N:`. */
export const LABEL_LIKE = /^[*_]{0,3}AC(?:[-_ ‑–#]{0,2}\d{1,9}|-[A-Z?]{1,3})[*_]{0,3}:/i;

export interface Item {
  /** It has a bullet or a number. */
  listed: boolean;
  boxed: boolean;
  /** Without bullet, box, emoji and the marks of a heading. */
  text: string;
}

export function itemOf(line: string): Item {
  const lead = LEAD.exec(line)?.[0] ?? '';
  const [marks = '', box] =
    /^(?:#{1,6}\s+(?:\d[\d.]{0,9}\s+)?)?(\[[ xX~-]\]\s+)?(?:\p{Extended_Pictographic}\ufe0f?\s+)?/u.exec(
      line.slice(lead.length),
    ) ?? [];
  return { listed: /[^\s>]/.test(lead), boxed: box !== undefined, text: line.slice(lead.length + marks.length).trim() };
}

export interface Label {
  id: string;
  rest: string;
  /** A colon or a dash follows the id. */
  delimited: boolean;
  /** A full stop or a bracket follows it, or it is in bold, as may also be so in a sentence. */
  marked: boolean;
}

/** The id that a text starts with. Whether that declares a criterion depends on the text's place. */
export function labelOf(text: string): Label | undefined {
  const [whole, opening, id, , delimiter = ''] = LABEL.exec(text) ?? [];
  if (whole === undefined || id === undefined) return undefined;
  return {
    id: `AC${id.slice(2)}`,
    rest: text.slice(whole.length).trim(),
    delimited: /[:：–—-]/.test(delimiter),
    marked: Boolean(opening || delimiter) || /[)\]]$/.test(whole),
  };
}

export function startsWithGiven(text: string, keywords: Keywords): boolean {
  return (
    text
      .slice(0, 100)
      .replace(/^[*_]+/, '')
      .search(keywords.clauses.given) === 0
  );
}
