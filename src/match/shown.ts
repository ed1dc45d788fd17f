// A hunk as people read it: what stands in its place, beside what the fix has there.
import { clipped, sample } from '../base/wording.js';
import { fromBytes } from '../source/text.js';
import type { FileSet } from '../workspace/file-set.js';
import type { Located } from './decide.js';
import type { Judge } from './judge.js';

const MOST_LINES = 8;
const MOST_HUNKS = 10;
const MOST_DESCRIBED = 3;

export interface ShownHunk {
  file: string;
  line: number;
  /** The lines that stand in its place. None where the fix's lines are simply missing, or the place is gone. */
  found: string[];
  /** The lines that the fix has there. None where it only deletes. */
  fixed: string[];
}

export function excerpt(lines: string[]): string[] {
  const telling = lines.filter((line) => line.trim() !== '');
  const indent = telling.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const unindented = (line: string) => line.slice(indent, indent + 500).replaceAll('\t', '  ');
  const shown = telling.slice(0, MOST_LINES).map((line) => clipped(fromBytes(unindented(line).trimEnd())));
  return telling.length > MOST_LINES ? [...shown, '…'] : shown;
}

export async function shownHunks(
  judge: Judge,
  files: FileSet,
  located: Located[],
  most = MOST_HUNKS,
): Promise<ShownHunk[]> {
  const shown: ShownHunk[] = [];
  for (const { hunk, path, line, span } of located.slice(0, most)) {
    const text = span && span.end > span.start ? ((await judge.text(files, path))?.text ?? '') : '';
    const lineStart = text.lastIndexOf('\n', span?.start) + 1;
    // Of a very long line, only the part that matters.
    const start = span && span.start - lineStart > 200 ? span.start : lineStart;
    const found = text.slice(start, text.indexOf('\n', span?.end) >>> 0).split('\n');
    shown.push({ file: path, line: line ?? hunk.line, found: excerpt(found), fixed: excerpt(hunk.added.split('\n')) });
  }
  return shown;
}

export function describeHunks(hunks: ShownHunk[] = []): string[] {
  const rest = hunks.slice(MOST_DESCRIBED).map(({ file, line }) => `${file}:${line}`);
  return [
    ...hunks.slice(0, MOST_DESCRIBED).flatMap(describeHunk),
    ...(rest.length > 0 ? [`also in ${sample(rest)}`] : []),
  ];
}

/** As a diff from what is there to what the fix has. */
export function describeHunk({ file, line, found, fixed }: ShownHunk): string[] {
  return [
    `${file}:${line}`,
    ...found.map((text) => `  here:  ${text}`),
    ...fixed.map((text) => `  fixed: ${text}`),
    ...(fixed.length === 0 ? ['  (the fix deletes this)'] : []),
  ];
}
