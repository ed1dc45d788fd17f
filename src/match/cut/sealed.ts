// A string that a fix has removed may be a password, so a stored hunk has only its hash, as `__sealed_<digits>__`.
// Where a file has the string again, the hunk gets it back from there. Elsewhere it could not have matched anyway.
import { sha256 } from '../../../ledger/canonical.js';
import { groupBy } from '../../base/collections.js';
import { memoized } from '../../base/memo.js';
import { languageOf } from '../../source/languages.js';
import { Part } from '../../source/parts.js';
import { isData } from '../../source/role.js';
import { Source } from '../../source/source.js';
import type { SourceText } from '../../source/text.js';
import { codeOf } from '../code/code.js';
import type { Hunk } from './hunk.js';

const TEXTS = ['above', 'removed', 'added', 'below', 'oldAbove', 'oldBelow', 'furtherAbove', 'furtherBelow'] as const;
type Texts = Partial<Record<(typeof TEXTS)[number], string>>;

const MARK = '__sealed_';
const SEAL = /(__sealed_[0-9a-f]{24}__)/g;
/** What stands between quotes, tags and the ends of lines. */
const SEGMENT = /[^\s'"`<>](?:[^\n'"`<>]*[^\s'"`<>])?/g;
const SHORTEST = 3;

/** The first digit spares a search the hashing of most strings. */
const hintOf = (piece: string) => MARK + (piece.length % 16).toString(16);
const sealOf = (piece: string) => `${hintOf(piece)}${sha256(`git-witness sealed ${piece}`).slice(0, 23)}__`;

export const withTexts = <T extends Texts>(hunk: T, convert: (text: string) => string): T => ({
  ...hunk,
  ...Object.fromEntries(TEXTS.map((key) => [key, hunk[key] && convert(hunk[key])])),
});

export const hasSeals = (hunk: Texts) => TEXTS.some((key) => hunk[key]?.includes(MARK));

/** What may be a value without quotes: the rest of a line after its key, or else each word. */
function barePieces(segment: string): string[] {
  const value = /^[\w .-]*[=:]\s*(.+)/.exec(segment)?.[1];
  return value ? [value] : segment.split(/\s+/);
}

const isMissing = (piece: string, from: SourceText) =>
  piece.length >= SHORTEST && /[\w\x80-\xff]/.test(piece) && !piece.includes(MARK) && !from.text.includes(piece);

/** The strings of `file` that bear on these texts, and that `later` lacks. */
function stringsGone(file: SourceText, later: SourceText, texts: string[]): Promise<string[]> | string[] {
  const suspects = texts.flatMap((text) => text.match(SEGMENT) ?? []).filter((segment) => isMissing(segment, later));
  if (suspects.length === 0) return [];
  const read = file.language ? file : { ...file, language: languageOf(file.path, '') };
  const isBare = isData(file.path) || !read.language?.grammar || read.language.grammar === 'bash';
  return Source.ask(read, (source) => {
    const live = codeOf(read, {}).text;
    const pieces = [...new Set(suspects)].flatMap((segment) => {
      const isString = (start: number) =>
        [start, start + segment.length - 1].map((at) => source.partAt(at) !== Part.Code);
      const ends = [live.indexOf(segment), live.lastIndexOf(segment)].flatMap((at) => (at < 0 ? [] : [isString(at)]));
      if (ends.some((both) => (isBare ? both.every(Boolean) : both.some(Boolean)))) return segment;
      return isBare && ends.length > 0 ? barePieces(segment) : [];
    });
    return pieces.filter((piece) => isMissing(piece, later));
  });
}

/** `stored` is what is to be written down of `hunk`. Strings that have left its file since the fix are sealed too. */
export async function sealed<T extends Texts>(stored: T, hunk: Hunk, today: SourceText | undefined): Promise<T> {
  const [fixed, unfixed] = hunk.origin;
  const texts = TEXTS.flatMap((key) => stored[key] ?? []);
  const gone = [
    ...(await stringsGone(unfixed.file, fixed.file, texts)),
    ...(today ? await stringsGone(fixed.file, today, texts) : []),
  ].sort((a, b) => b.length - a.length);
  const sealedIn = (text: string, piece: string) =>
    text
      .split(SEAL)
      .map((part, at) => (at % 2 ? part : part.replaceAll(piece, sealOf(piece))))
      .join('');
  return withTexts(stored, (text) => gone.reduce(sealedIn, text));
}

const sealsOfFiles = new WeakMap<SourceText, (hint: string) => Map<string, string>>();

/** For each hint, the strings that a file has under it, by their seals. Many hunks are looked for in one file. */
function sealsIn(file: SourceText) {
  const known = sealsOfFiles.get(file);
  if (known) return known;
  const segments = [...new Set(codeOf(file, {}).text.match(SEGMENT))];
  const byHint = groupBy(new Set([...segments, ...segments.flatMap(barePieces)]), hintOf);
  const seals = memoized(Infinity, (hint) => new Map(byHint.get(hint)?.map((piece) => [sealOf(piece), piece])));
  sealsOfFiles.set(file, seals);
  return seals;
}

/** With those of its strings that `file` has, or the same hunk if it has none. It may need the parser. */
export function opened<T extends Texts>(hunk: T, file: SourceText): T {
  if (!hasSeals(hunk)) return hunk;
  const stringOf = (seal: string) => sealsIn(file)(seal.slice(0, MARK.length + 1)).get(seal);
  const isFound = TEXTS.some((key) => hunk[key]?.match(SEAL)?.some(stringOf));
  return isFound ? withTexts(hunk, (text) => text.replace(SEAL, (seal) => stringOf(seal) ?? seal)) : hunk;
}
