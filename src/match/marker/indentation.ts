import type { Language } from '../../source/languages.js';
import type { Source } from '../../source/source.js';

/** The indentation of one line, in the marker and in the file. */
export interface Indents {
  marker: number;
  file: number;
}

const OPENS_BLOCK = /(?::|[|>][+-]?|\b(?:do|where|of)|[={])[ \t]*(?:#.*)?$/;

/** The indentation of the line that `position` is on. */
export function indentAt(text: string, position: number, language: Language): number {
  const indentation = language.indentation === 'lists' ? /[ \t]*(?:- +)*/y : /[ \t]*/y;
  indentation.lastIndex = position === 0 ? 0 : text.lastIndexOf('\n', position - 1) + 1;
  return (indentation.exec(text)?.[0] ?? '').replaceAll('\t', ' '.repeat(8)).length;
}

/** Whether the lines of a match at `start` stand in the same blocks as the marker's. `later` is from the second on. */
export function indentationAgrees(marker: string, source: Source, start: number, later: Indents[]): boolean {
  const [second] = later;
  const { language } = source;
  if (!second || !language) return true;
  const first = indentAt(source.text, start, language);
  const agreesFrom = (indent: number) => nestsAlike({ marker: indent, file: first }, later);
  const lead = marker.length - marker.trimStart().length;
  // A single space before the marker is more likely to follow a token than to indent a line.
  if (lead > 0 && marker.slice(0, lead) !== ' ') return agreesFrom(indentAt(marker, lead, language));
  if (later.every((line) => line.marker === line.file)) return true;
  if (second.marker === second.file && second.file <= first) return agreesFrom(first);

  // The marker does not say how deep its first line stood, so that must follow from the second.
  const opensBlock = OPENS_BLOCK.test(marker.slice(0, marker.indexOf('\n')).slice(-200));
  // A key may be empty, and then the second line may have stood level with it, or in an enclosing block.
  if (!opensBlock || language.indentation === 'lists') {
    if (levelsAround(source, start, language).has(second.marker)) return false;
    if (!opensBlock) return agreesFrom(second.marker);
  }
  const shifted = first - second.file + second.marker;
  const scaled = (first * second.marker) / second.file;
  return (
    second.file > first &&
    [shifted, scaled].some((indent) => Number.isInteger(indent) && indent >= 0 && agreesFrom(indent))
  );
}

/** Whether each line opens a block, stays in one, or returns to the same one on both sides. */
function nestsAlike(first: Indents, later: Indents[]): boolean {
  const open = [first];
  return later.every((line) => {
    if (open.some((level) => Math.sign(line.marker - level.marker) !== Math.sign(line.file - level.file))) return false;
    while ((open.at(-1)?.marker ?? -1) >= line.marker) open.pop();
    open.push(line);
    // How many blocks a line leaves that began before the marker shows only in the distance.
    const shifted = first.marker - line.marker === first.file - line.file;
    return line.marker >= first.marker || shifted || line.marker * first.file === line.file * first.marker;
  });
}

/** The indentation of the line at `position`, and of each block that encloses it. */
function levelsAround(source: Source, position: number, language: Language): Set<number> {
  let least = indentAt(source.text, position, language);
  const levels = new Set([least]);
  for (let end = source.lineStart(position) - 1; end > 0 && least > 0; end = source.lineStart(end) - 1) {
    const start = source.lineStart(end);
    if (source.nextCode(start) >= end) continue;
    least = Math.min(least, indentAt(source.text, start, language));
    levels.add(least);
  }
  return levels;
}
