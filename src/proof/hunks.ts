// Takes one hunk of the fix out at a time, to find those that no test needs.
import { editsBetween, linesOf } from '../source/lines.js';
import { isAccessory, roleOf } from '../source/role.js';
import { sourceOf } from '../source/source.js';
import { type ChangedFile, textOf } from './change.js';
import type { ProvedTest } from './decision.js';
import type { Content } from './overlay.js';
import { type FileResult, resultOf } from './run-tests.js';

export interface TriedHunk {
  file: string;
  /** In the fixed file, from 1. */
  line: number;
  added: number;
  removed: number;
  /** Its first line that is not blank. */
  text: string;
  /** Whether a test stops passing without it. Null where the run did not finish. */
  needed: boolean | null;
}

interface Hunk extends Omit<TriedHunk, 'needed'> {
  /** The file with all of the fix but this. */
  undone: Content | null;
}

const isShipped = (path: string) => !['doc', 'lock'].includes(roleOf(path)) && !isAccessory(path);

/** Without those of comments, docs, lock files, examples and tools' settings, which nobody expects a test for. */
export async function hunksOf(fix: ChangedFile[]): Promise<Hunk[]> {
  const hunks: Hunk[] = [];
  for (const { path, before, after } of fix.filter((file) => isShipped(file.path))) {
    const [old, now] = [linesOf(before?.bytes), linesOf(after?.bytes)];
    const edits = editsBetween(old, now);
    const isText = [before, after].every((side) => textOf(side) !== '' && !side?.bytes.includes(0));
    if (!after || !isText || edits.length === 0) {
      hunks.push({ file: path, line: 1, added: now.length, removed: old.length, text: '', undone: before });
      continue;
    }
    const fixed = await codeIn(path, after.bytes);
    let shift = 0;
    for (const { start, removed, added } of edits) {
      const at = start + shift;
      shift += added.length - removed.length;
      const bytes = Buffer.from([...now.slice(0, at), ...removed, ...now.slice(at + added.length)].join(''), 'latin1');
      if ((await codeIn(path, bytes)) === fixed) continue;
      const first = [...added, ...removed].find((line) => line.trim()) ?? '';
      const text = Buffer.from(first, 'latin1').toString().trim();
      const undone = { ...after, bytes };
      hunks.push({ file: path, line: at + 1, added: added.length, removed: removed.length, text, undone });
    }
  }
  return hunks;
}

async function codeIn(path: string, bytes: Buffer): Promise<string> {
  const source = await sourceOf(path, bytes);
  return source ? source.liveText().replace(/\s*\n/g, '\n').replace(/^\n/, '') : bytes.toString('latin1');
}

/** `passing` are the tests that pass with the whole fix. One that no longer loads needs the hunk too. */
export function isNeeded(passing: ProvedTest[], results: FileResult[]): boolean | null {
  const stops = (result: FileResult) =>
    passing.some(({ file, name }) => file === result.file && resultOf(result, name).outcome !== 'passed');
  if (results.some((result) => !result.isUnfinished && stops(result))) return true;
  return results.some(({ isUnfinished }) => isUnfinished) ? null : false;
}
