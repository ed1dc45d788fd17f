// The commit that brought a bug in: the one that the fix's message blames, or the one that first wrote the lines which
// the fix changes or guards.
import type { CommitGraph } from '../git/graph.js';
import type { Repository } from '../git/repository.js';
import type { Hunk } from '../match/cut/hunk.js';
import { patchBetween } from '../match/cut/of-commits.js';
import { workingOf } from '../match/cut/support.js';
import type { Judge } from '../match/judge.js';
import { HALF, OLDEST_SHARE, TRACED_GUARDED, TRACED_HUNKS, TRACED_REMOVED } from '../match/thresholds.js';
import { Lineage, partsOf, type Start, type Thread } from '../match/trace/lineage.js';
import { lineAt } from '../source/lines.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Part } from './parts.js';

const BLAMED =
  /(?:^fixes:|\b(?:regress(?:ion|ed)|introduced|broken?|caused|present)\b[^\n.]{0,30}?\b(?:in|by|from|since|with))\s+(?:commit\s+)?([0-9a-f]{7,64})\b/gim;

export interface BugLine extends Thread {
  /** The fix removes it. Otherwise it stands beside what the fix inserts. */
  isRemoved: boolean;
  /** The text that it had right before the fix, and the fix's own lines at its place. */
  last: string;
  added: string[];
}

export interface Origin {
  commit: string;
  /** The lines that the commit wrote. */
  lines: BugLine[];
}

export const packed = (line: string) => line.replace(/\s|\/[*/].*/g, '');

/** The commits that a message gives as the cause of a bug, by the ids that it has. */
export const blamedBy = (message: string) => [...message.matchAll(BLAMED)].map(([, id]) => id as string);

export async function blamedIn(repository: Repository, graph: CommitGraph, parts: Part[]): Promise<string[]> {
  const blamed: string[] = [];
  for (const { commit } of parts)
    for (const id of commit ? blamedBy((await repository.commit(commit)).message) : []) {
      const { oid } = graph.commits.find((one) => one.oid.startsWith(id)) ?? {};
      if (oid && !parts.some((part) => part.commit === oid)) blamed.push(oid);
    }
  return blamed;
}

/** One for each fix. They share their passes over the history. */
export async function originsOf(
  workspace: Workspace,
  judge: Judge,
  graph: CommitGraph,
  fixes: Part[][],
): Promise<(Origin | undefined)[]> {
  const starts: (Start & { thread: BugLine })[][] = [];
  for (const parts of fixes) {
    const own: (typeof starts)[number] = [];
    for (const { base, commit } of parts) {
      // A stored patch does not say where its lines stood.
      const hunks = base && commit ? workingOf((await patchBetween(workspace, judge, base, commit)).hunks) : [];
      const lines = hunks.slice(0, TRACED_HUNKS).flatMap(linesOf);
      own.push(...lines.map((thread) => ({ thread, tip: base as string })));
    }
    const removed = own.filter(({ thread }) => thread.isRemoved);
    starts.push(removed.length > 0 ? removed : own);
  }
  await new Lineage(workspace.requireRepository('a revision'), graph).trace(starts.flat());
  return starts.map((own, at) => {
    const isOlder = (commit: string | undefined) => commit && !fixes[at]?.some((part) => part.commit === commit);
    const lines = own.map(({ thread }) => thread).filter(({ writers }) => isOlder(writers.at(-1)?.commit));
    const oldestFirst = (commits: string[]) =>
      commits.sort((a, b) => (graph.get(b)?.rank ?? 0) - (graph.get(a)?.rank ?? 0));
    const [regression] = oldestFirst(lines.flatMap((line) => regressionOf(line) ?? []).filter(isOlder));
    if (regression) return { commit: regression, lines: lines.flatMap((line) => since(regression, line)) };
    const births = oldestFirst(lines.map(({ writers }) => writers.at(-1)?.commit as string));
    const commit = births[Math.floor(OLDEST_SHARE * births.length)];
    return commit ? { commit, lines: lines.flatMap((line) => since(commit, line)) } : undefined;
  });
}

function since(commit: string, line: BugLine): BugLine | [] {
  const count = line.writers.findIndex((writer) => writer.commit === commit) + 1;
  return count > 0 ? { ...line, writers: line.writers.slice(0, count) } : [];
}

/** The commit that took away what the fix puts back. */
function regressionOf({ writers, cuts, added, isRemoved }: BugLine): string | undefined {
  const changed = isRemoved ? writers.findIndex(({ text }) => added.includes(packed(text))) : -1;
  const isCut = ({ removed }: Thread['cuts'][number]) =>
    removed.filter((line) => added.includes(packed(line))).length > HALF * added.length;
  return writers[changed - 1]?.commit ?? cuts.find(isCut)?.commit;
}

/** Those that it removes or, if it only inserts, those that follow it, or else those before it. */
function linesOf({ file, origin: [, seat], ...hunk }: Hunk): BugLine[] {
  const { text } = seat.file;
  const [all, first] = [text.split('\n'), lineAt(text, seat.start)];
  const isRemoved = /\w/.test(hunk.removed);
  const added = hunk.added
    .split('\n')
    .filter((line) => partsOf(line).length > 2 && !hunk.removed.includes(line.trim()))
    .map(packed);
  const among = (texts: string, start: number, end: number) =>
    all.slice(Math.max(0, start), end).flatMap((last, at): BugLine | [] => {
      const isCode = /\w/.test(packed(last)) && texts.replace(/\s/g, '').includes(packed(last));
      const line = Math.max(0, start) + at + 1;
      return isCode ? { path: file, line, text: last, writers: [], cuts: [], last, added, isRemoved } : [];
    });
  if (isRemoved) return among(hunk.removed, first, lineAt(text, seat.end) + 1).slice(0, TRACED_REMOVED);
  const below = among(hunk.oldBelow ?? hunk.below, first, first + 40).slice(0, TRACED_GUARDED);
  return below.length > 0 ? below : among(hunk.oldAbove ?? hunk.above, first - 40, first).slice(-TRACED_GUARDED);
}
