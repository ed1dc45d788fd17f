// Cuts the difference between two versions of a file into hunks.
import { isSpace } from '../../source/boundaries.js';
import { Source } from '../../source/source.js';
import { fromBytes, type SourceText, type Span } from '../../source/text.js';
import { type Code, codeOf } from '../code/code.js';
import { type Difference, differences } from '../code/diff.js';
import { occurrences } from '../marker/layout.js';
import { LONG_LINE, LONGEST_HOP, MOST_TOKENS, SURROUNDINGS } from '../thresholds.js';
import type { Hunk } from './hunk.js';

export interface Cutting {
  /** Comments and layout count too. */
  everything?: boolean;
  /** The versions are only the lines that a patch file shows, and the first of the fixed ones has this number. */
  firstLine?: number;
}

/** A very long line counts as many. */
export const piecesOf = (line: string) => (line.length > LONG_LINE ? line.split(/(?<=[;{},]|\. )/) : [line]);

/** One version of a file. Its spans are of characters. */
class Version {
  readonly file: SourceText;
  readonly everything: boolean;
  readonly code: Code;

  constructor(file: SourceText, everything: boolean) {
    [this.file, this.everything] = [file, everything];
    this.code = codeOf(file, { comment: everything });
  }

  /** Those that are not blank. Two lines with the same `key` are the same line. */
  lines({ start, end }: Span): (Span & { key: string })[] {
    const keepsIndent = this.everything || !this.file.language || this.file.language.indentation;
    const lines: (Span & { key: string })[] = [];
    let at = start;
    for (const line of this.code.text.slice(start, end).split('\n')) {
      for (const piece of piecesOf(line)) {
        let [first, last] = [0, piece.length];
        while (isSpace(piece[first])) first++;
        while (last > first && isSpace(piece[last - 1])) last--;
        const key = piece.slice(keepsIndent ? 0 : first, this.everything ? undefined : last);
        if (last > first) lines.push({ start: at, end: at + (piece === line ? last : piece.length), key });
        at += piece.length;
      }
      at++;
    }
    return lines;
  }

  text(span: Span): string {
    const { text } = this.code;
    const lineEnd = /[ \t\r\f]*(?:\n|$)/y;
    return this.lines(span).reduce((all, { start, end }) => {
      lineEnd.lastIndex = end;
      return all + text.slice(start, end) + (lineEnd.test(text) ? '\n' : '');
    }, '');
  }

  tokens({ start, end }: Span): Int32Array {
    return this.code.ids.subarray(this.code.tokenFrom(start), this.code.tokenFrom(end));
  }

  /** Whole lines on each side, with at least that many tokens where the file has them. */
  around({ start, end }: Span, tokens: number): Span {
    const { code } = this;
    const first = Math.min(start, code.startOf(code.tokenFrom(start) - tokens));
    const last = Math.max(end, code.startOf(code.tokenFrom(end) + tokens - 1));
    const before = code.text.slice(Math.max(0, first - LONG_LINE), first);
    const [lineStart, rest] = [before.lastIndexOf('\n') + 1, code.text.substr(last, LONG_LINE)];
    return {
      start: lineStart > 0 || first < LONG_LINE ? first - before.length + lineStart : first,
      end: last + (rest.includes('\n') ? rest.indexOf('\n') : rest.length < LONG_LINE ? rest.length : 0),
    };
  }

  surroundings(span: Span): [above: string, below: string] {
    const { start, end } = this.around(span, SURROUNDINGS);
    return [this.text({ start, end: span.start }), this.text({ start: span.end, end })];
  }
}

/** It may need the parser: see `Source.ask`. */
export function hunksBetween(before: SourceText, after: SourceText, cutting: Cutting = {}): Hunk[] {
  const { everything = false, firstLine } = cutting;
  const [old, now] = [new Version(before, everything), new Version(after, everything)];
  return withReorderings(editsOf(old, now), old, now).flatMap((edit) => {
    const [oldIds, newIds] = [old.tokens(edit.was), now.tokens(edit.is)];
    const exact = oldIds.length === newIds.length && oldIds.every((id, at) => id === newIds[at]);
    if (exact && !everything && isLayout(old, edit.was, after)) return [];
    const count = Math.ceil(Math.max(1, oldIds.length, newIds.length) / MOST_TOKENS);
    const [oldParts, newParts] = [partsOf(old, edit.was, count), partsOf(now, edit.is, count)];
    return oldParts.flatMap((was, index): Hunk | [] => {
      const is = newParts[index] as Span;
      const [removed, added] = [old.text(was), now.text(is)];
      if (removed === added) return [];
      const [[oldAbove, oldBelow], [above, below]] = [old.surroundings(was), now.surroundings(is)];
      return {
        file: after.path,
        line: (firstLine ?? 1) - 1 + now.code.lineAt(Math.min(is.start, after.text.length - 1)),
        above,
        removed,
        added,
        below,
        oldAbove: oldAbove === above ? undefined : oldAbove,
        oldBelow: oldBelow === below ? undefined : oldBelow,
        exact,
        comment: everything,
        origin: [
          { file: after, ...is },
          { file: before, ...was },
        ],
        isExcerpt: firstLine !== undefined,
      };
    });
  });
}

/** The paragraphs that differ, and then the lines that differ in those. */
function editsOf(old: Version, now: Version): Difference[] {
  const spanOf = ({ code: { offsets } }: Version, { start, end }: Span) => ({
    start: offsets[start] as number,
    end: offsets[end] as number,
  });
  const regions: Difference[] = [];
  const [oldTexts = [], newTexts = []] = [old, now].map(({ code }) => code.paragraphs.map(({ text }) => text));
  for (const { was, is } of differences(oldTexts, newTexts)) {
    const [region, last] = [{ was: spanOf(old, was), is: spanOf(now, is) }, regions.at(-1)];
    // Blank lines, or a bracket, are the same by chance, and would tear one edit apart.
    if (last && old.tokens({ start: last.was.end, end: region.was.start }).length <= SURROUNDINGS)
      [last.was.end, last.is.end] = [region.was.end, region.is.end];
    else regions.push(region);
  }
  return regions.flatMap((region) => {
    const [oldLines, newLines] = [old.lines(region.was), now.lines(region.is)];
    const [oldKeys = [], newKeys = []] = [oldLines, newLines].map((lines) => lines.map(({ key }) => key));
    return differences(oldKeys, newKeys).map(({ was, is }) => ({
      was: spanning(oldLines, was, region.was),
      is: spanning(newLines, is, region.is),
    }));
  });
}

/** The characters of some of these lines. Without any, where the next one starts. */
function spanning(lines: Span[], { start, end }: Span, all: Span): Span {
  const first = lines[start]?.start ?? all.end;
  return { start: first, end: end > start ? (lines[end - 1]?.end ?? first) : first };
}

function partsOf(version: Version, span: Span, count: number): Span[] {
  if (count === 1) return [span];
  const lines = version.lines(span);
  const at = (part: number) => Math.round((lines.length * part) / count);
  return Array.from({ length: count }, (_, part) => spanning(lines, { start: at(part), end: at(part + 1) }, span));
}

/** The two halves of a reordering are one edit, since each is the other's surroundings. */
function withReorderings(edits: Difference[], old: Version, now: Version): Difference[] {
  const keysOf = (version: Version, span: Span) => version.lines(span).map(({ key }) => key.trim());
  const hops = (lines: string[], to: string[], beside: string[]) =>
    lines.every((line) => to.includes(line)) && !lines.every((line) => beside.includes(line));
  const joined: Difference[] = [];
  for (const { was, is } of edits) {
    const last = joined.at(-1);
    const isNear =
      last &&
      old.tokens({ start: last.was.end, end: was.start }).length <= LONGEST_HOP &&
      now.tokens(is).length + old.tokens(was).length <= MOST_TOKENS;
    const [removed, added] = isNear ? [keysOf(old, was), keysOf(now, is)] : [[], []];
    const [earlier, later] = isNear ? [keysOf(old, last.was), keysOf(now, last.is)] : [[], []];
    if (last && (hops(earlier, added, removed) || hops(removed, later, earlier)))
      [last.was.end, last.is.end] = [was.end, is.end];
    else joined.push({ was, is });
  }
  return joined;
}

/** With a line on each side first, since indentation means something only beside that of other lines. */
function isLayout(old: Version, was: Span, after: SourceText): boolean {
  const isFound = ({ start, end }: Span) =>
    !occurrences(fromBytes(old.file.text.slice(start, end)), Source.unread(after), {}).next().done;
  return isFound(old.around(was, 1)) || (was.start < was.end && !after.language?.indentation && isFound(was));
}
