// Makes a whole fix follow its code: what stands in a hunk's place today becomes its fixed side, and the unfixed side stays.

import { hunksBetween } from '../../match/cut/cut.js';
import type { Hunk } from '../../match/cut/hunk.js';
import { type Located, looksOf } from '../../match/decide.js';
import { Source } from '../../source/source.js';
import type { Capture } from './capture.js';

export async function refitted(capture: Capture, located: Located[]): Promise<Located[]> {
  const kept: Located[] = [...located];
  for (const { path, ...one } of located.filter(({ verdict }) => verdict === 'rewritten'))
    for (const hunk of await cutAnew(capture, { path, ...one }))
      kept.push({ hunk, path, verdict: looksOf(await capture.judge.inFile(hunk, capture.files, path)) });
  return kept;
}

async function cutAnew({ judge, files }: Capture, { hunk, path, span }: Located): Promise<Hunk[]> {
  const today = await judge.text(files, path);
  if (!today || !span) return [];
  const { start, end } = linesAround(today.text, span);
  const unfixed = { ...today, text: today.text.slice(0, start) + hunk.removed + today.text.slice(end) };
  return Source.ask(today, () => hunksBetween(unfixed, today));
}

/** The whole lines in whose place a hunk's unfixed side would stand. */
export function linesAround(text: string, span: NonNullable<Located['span']>): { start: number; end: number } {
  const start = text.lastIndexOf('\n', span.start - 1) + 1;
  const end = span.end > span.start ? (text.indexOf('\n', span.end - 1) >>> 0) + 1 : start;
  return { start, end: Math.min(end, text.length) };
}
