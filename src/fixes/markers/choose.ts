// Chooses markers from the lines of a file.

import { VERSION_NUMBER } from '../../match/cut/minor.js';
import { livePlaces, type Pattern } from '../../match/marker/presence.js';
import { isSpace } from '../../source/boundaries.js';
import type { Source } from '../../source/source.js';
import { fromBytes, type Span } from '../../source/text.js';

const LONGEST = 240;
/** Checking a candidate scans whole files, so only the most promising are tried. */
const MOST_TRIED = 60;

const IMPORT = /^(?:import\b|from \S+ import\b|export .* from\b|use |using |#include\b|package )|\brequire\(/;
const LOGGING = /^(?:console|log|logger|logging)\.|^print(?:ln|f)?\b/;
/** What declares a thing stays when the last use of it goes. */
const DECLARATION =
  /^(?:(?:export|default|pub|public|private|protected|static|async) )*(?:func|function|fn|def|class|type|interface|struct|enum)\b|^\) ->|^(?:var|const) \w+ = errors\.New\b/;
const DECISION = /\b(?:if|unless|while|throw|raise|return|catch|except|assert)\b|[<>=!]=|&&|\|\||\?\?/;

/** The code on each line that has some, without the space and the comments around it. */
export function codeLines(source: Source): Span[] {
  const lines: Span[] = [];
  const isFiller = (at: number) => isSpace(source.text[at]) || source.inComment(at);
  for (const { 0: line, index } of source.text.matchAll(/[^\n]+/g)) {
    let [start, end] = [index, index + line.length];
    while (start < end && isFiller(start)) start++;
    while (end > start && isFiller(end - 1)) end--;
    if (start < end) lines.push({ start, end });
  }
  return lines;
}

/** Lines `first` to `last`. Several come with the first one's indentation, which says what block they are in. */
export function spanning(source: Source, first: Span | undefined, last: Span | undefined): string | undefined {
  if (!first || !last) return undefined;
  const lineStart = source.lineStart(first.start);
  const indented =
    first !== last && source.language?.indentation && source.text.slice(lineStart, first.start).trim() === '';
  return source.text.slice(indented ? lineStart : first.start, last.end);
}

export function liveCount(marker: string, source: Source, rules: Pattern = {}): number {
  return [...livePlaces({ ...rules, marker }, source)].length;
}

/** How well a piece of code would stand for a fix: a decision beats a statement, and both beat a declaration. */
function promise(text: string): number {
  const substance = Math.min(text.replace(/\W/g, '').length, 50) - Math.max(0, text.length - 100) / 4;
  const line = text.trim();
  const penalties =
    60 * Number(IMPORT.test(line)) +
    35 * Number(DECLARATION.test(line)) +
    30 * Number(LOGGING.test(line)) +
    60 * Number(VERSION_NUMBER.test(line)) +
    40 * (text.split('\n').length - 1);
  return substance + 25 * Number(DECISION.test(line)) - penalties;
}

/** The most promising of the candidates, given as bytes, that `suits`. */
export function best(candidates: string[], suits: (marker: string) => boolean): string | undefined {
  return [...new Set(candidates)]
    .filter((text) => text.length <= LONGEST && /\w/.test(text))
    .map((text) => ({ text, score: promise(text) }))
    .sort((a, b) => b.score - a.score)
    .map(({ text }) => fromBytes(text))
    .filter((text) => !/[\ufffd\0]/.test(text))
    .slice(0, MOST_TRIED)
    .find(suits);
}
