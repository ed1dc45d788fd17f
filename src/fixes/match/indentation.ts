import { widthOf } from './gaps.js';
import type { Source } from './source.js';

/** The indentation of one line, in the marker and in the file. */
export interface Indents {
  marker: number;
  file: number;
}

/** Whether the lines of a match at `start` stand in the same blocks as the marker's. `later` is from the second on. */
export function indentationAgrees(marker: string, source: Source, start: number, later: Indents[]): boolean {
  const [second] = later;
  if (!second) return true;
  const lineStart = source.lineStart(start);
  const first = indentOf(source.text.slice(lineStart, start));
  const stated = /^(?:[ \t]*\n)*([ \t]*)/.exec(marker);
  // A single space before the marker is more likely to follow a token than to indent a line.
  if (stated && stated[0] !== '' && stated[0] !== ' ')
    return keepsOrder([{ marker: widthOf(stated[1] ?? ''), file: first }, ...later]);
  if (later.every((line) => line.marker === line.file)) return true;
  if (!keepsOrder(later)) return false;

  // The marker does not say how deep its first line stood. That is known if the line opens a block.
  const opensBlock = /^\s*-\s|(?::|[|>][+-]?|\b(?:do|where|of)|[={])[ \t]*(?:#.*)?$/.test(
    marker.slice(0, marker.indexOf('\n')),
  );
  const levels = enclosingLevels(source, lineStart, first);
  if (opensBlock && second.file > first)
    return !later.some((line) => line.file > first && line.marker < second.marker && line.file >= second.file);
  if (opensBlock && !/^\s*-\s/.test(marker)) return false;
  // Otherwise it stood level with the second, unless that one has since been pulled in from an enclosing block.
  return second.file === first && !levels.has(second.marker);
}

function indentOf(line: string): number {
  return widthOf(/^[ \t]*/.exec(line)?.[0] ?? '');
}

function keepsOrder(lines: Indents[]): boolean {
  const sorted = lines.toSorted((a, b) => a.marker - b.marker);
  return sorted.every((line, index) => {
    const before = sorted[index - 1];
    return !before || Math.sign(line.marker - before.marker) === Math.sign(line.file - before.file);
  });
}

function enclosingLevels(source: Source, lineStart: number, indent: number): Set<number> {
  const levels = new Set<number>();
  let least = indent;
  for (let end = lineStart - 1; end > 0 && least > 0; ) {
    const start = source.lineStart(end);
    const line = source.text.slice(start, end);
    if (line.trim() !== '' && indentOf(line) < least) {
      least = indentOf(line);
      levels.add(least);
    }
    end = start - 1;
  }
  return levels;
}
