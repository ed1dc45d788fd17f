// Whether a commit can be picked without a conflict. As in Git, two changes conflict if their lines overlap or touch,
// unless they are the same. `git merge-tree` would write objects, and takes a merge base only from 2.40 on.

import { memoized, once } from '../base/memo.js';
import type { Commit, FileChange } from '../git/objects.js';
import { otherName } from '../git/renames.js';
import type { Repository } from '../git/repository.js';
import { differences } from '../match/code/diff.js';
import type { Span } from '../source/text.js';
import { changeOf } from '../workspace/change.js';

/** With so many lines around it as they were, an edit meets no other. */
const UNDISTURBED = 5;

/** Tells of a commit, with the `files` that it changes, whether it can be picked onto this one. */
export function picksOnto(repository: Repository, onto: string) {
  const ourFiles = once(() => repository.filesOf(onto));
  const textOf = memoized(16, async (blob) => (await repository.object(blob)).toString('latin1'));
  const renamed = async (parent: string, gone: FileChange) => {
    const theirs = await repository.filesOf(parent);
    const added = [...(await ourFiles())].flatMap(([path, after]) => (theirs.has(path) ? [] : { path, after }));
    return (await otherName(changeOf(repository, [gone, ...added]), gone.path, 'after'))?.after;
  };
  return async ({ parents: [parent = ''] }: Commit, files: FileChange[]): Promise<boolean> => {
    const ours = await ourFiles();
    // Looking for a file's other name costs most, and so comes last.
    const inOrder = files.toSorted((a, b) => Number(ours.has(b.path)) - Number(ours.has(a.path)));
    for (const { path, before, after } of inOrder) {
      const own = ours.get(path) ?? (before && (await renamed(parent, { path, before })));
      if (own === before || own === after) continue;
      if (!own || !before || !after) return false;
      if (conflict(...(await Promise.all([textOf(before), textOf(own), textOf(after)])))) return false;
    }
    return true;
  };
}

function conflict(base: string, ours: string, theirs: string): boolean {
  if ([base, ours, theirs].some((text) => text.lastIndexOf('\0', 8000) >= 0)) return true;
  const [old, picked] = [base.split('\n'), theirs.split('\n')];
  const edits = differences(old, picked);
  const isInOurs = (lines: string[], { start, end }: Span, around: number) =>
    ours.includes(lines.slice(Math.max(0, start - around), end + around).join('\n'));
  // Mostly the answer shows without a diff of the two lines of development.
  if (edits.some(({ was, is }) => !isInOurs(old, was, 1) && !isInOurs(picked, is, 1))) return true;
  if (edits.every(({ was }) => isInOurs(old, was, UNDISTURBED))) return false;
  const own = ours.split('\n');
  return differences(old, own).some((drift) =>
    edits.some(({ was, is }) => {
      if (was.start > drift.was.end || drift.was.start > was.end) return false;
      const isSameLines = was.start === drift.was.start && was.end === drift.was.end;
      return (
        !isSameLines || picked.slice(is.start, is.end).join('\n') !== own.slice(drift.is.start, drift.is.end).join('\n')
      );
    }),
  );
}
