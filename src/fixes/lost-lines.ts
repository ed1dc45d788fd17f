// Finds the line at which a lost fix stood: in the last content that had it, and from there through a diff to today's.

import { groupBy, mapPooled } from '../base/collections.js';
import { memoized } from '../base/memo.js';
import { occurrences } from '../match/marker/layout.js';
import { holds, livePlaces } from '../match/marker/presence.js';
import { type Edit, editsBetween, lineAt, linesOf } from '../source/lines.js';
import { type Source, sourceOf } from '../source/source.js';
import { attempt } from '../workspace/committed.js';
import { CommitTree, readIfReadable, type Tree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Fix } from './fix.js';
import type { Inspection } from './inspection.js';

const FILES_AT_ONCE = 8;

/** Of a marker that is all over its file, only these many places are looked at. */
const MOST_PLACES = 100;

/** An earlier content of a file, and what has become of its lines. */
interface Earlier {
  source: Source;
  edits: Edit[];
}

export async function findLines(workspace: Workspace, tree: Tree, regressed: Inspection[], base?: string) {
  const { repository } = workspace;
  const tip = tree.commit ?? (await repository?.head());
  const byFile = groupBy(regressed, ({ fix, movedTo }) => movedTo ?? fix.file);
  await mapPooled([...byFile], FILES_AT_ONCE, async ([path, inspections]) => {
    const today = await sourceOf(path, await readIfReadable(tree, path));
    if (!today) return;
    const lines = linesOf(today.text);
    // Keyed by a commit and a path, with a space between.
    const earlierAt = memoized(4, async (key): Promise<Earlier | undefined> => {
      const [commit, name] = [key.slice(0, key.indexOf(' ')), key.slice(key.indexOf(' ') + 1)];
      const source =
        repository && (await sourceOf(name, await readIfReadable(new CommitTree(repository, commit), name)));
      return source && { source, edits: editsBetween(linesOf(source.text), lines) };
    });
    for (const inspection of inspections) {
      const { fix, loss } = inspection;
      const names = new Set([path, fix.file, loss?.kind === 'commit' ? loss.path : path]);
      const keys = [lastCommitWith(inspection, tip), base].flatMap((commit) =>
        commit === undefined ? [] : [...names].map((name) => `${commit} ${name}`),
      );
      // An earlier content that is past the matcher's limits costs the line, and never the verdict.
      const line = await attempt(() => lineOf(inspection, today, keys, earlierAt));
      if (typeof line === 'number') inspection.line = Math.max(1, Math.min(line + 1, lines.length));
    }
  });
}

function lastCommitWith({ loss }: Inspection, tip: string | undefined): string | undefined {
  if (loss?.kind === 'commit') return loss.parent;
  if (loss?.kind === 'shallow') return loss.across?.parent;
  return loss?.kind === 'uncommitted' ? tip : undefined;
}

/** Counted from 0. */
async function lineOf(
  { fix, verdict }: Inspection,
  today: Source,
  keys: string[],
  earlierAt: (key: string) => Promise<Earlier | undefined>,
): Promise<number | undefined> {
  const exact = fix.exact || fix.plain;
  const firstToday = (text: string | undefined, word?: boolean) => {
    const span = text === undefined ? undefined : occurrences(text, today, { exact, word }).next().value;
    return span ? lineAt(today.text, span.start) : undefined;
  };
  if (verdict.state === 'regressed' && verdict.reason === 'came-back') return firstToday(fix.absent);
  for (const key of keys) {
    const earlier = await earlierAt(key);
    const line = earlier && holds(fix, earlier.source) ? lineSince(fix, earlier) : undefined;
    if (line !== undefined) return line;
  }
  return firstToday(fix.marker, fix.word);
}

/** Of several places that had the marker, the first that was edited is the one that was lost. */
function lineSince(fix: Fix, { source, edits }: Earlier): number | undefined {
  const places = [...livePlaces(fix, source)]
    .slice(0, MOST_PLACES)
    .map(({ start, end }) => [lineAt(source.text, start), lineAt(source.text, end - 1)] as const);
  for (const [first, last] of places) {
    const edit = edits.find(({ start, removed }) => start <= last && start + removed.length > first);
    if (edit) return carried(Math.max(first, edit.start), edits);
  }
  return places[0] && carried(places[0][0], edits);
}

/** A line that was replaced becomes one of those that replace it, and one that was deleted the line after the gap. */
function carried(line: number, edits: Edit[]): number {
  let shift = 0;
  for (const { start, removed, added } of edits) {
    if (start > line) break;
    if (line < start + removed.length) return start + shift + Math.min(line - start, Math.max(0, added.length - 1));
    shift += added.length - removed.length;
  }
  return line + shift;
}
