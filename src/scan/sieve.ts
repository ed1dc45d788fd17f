// Most commits take away some lines of older ones. In a whole history the sieve passes over those that `weigh` can only
// find ordinary and, in a long one, over places that have long been rewritten.
import { mapPooled } from '../base/collections.js';
import type { GraphCommit } from '../git/graph.js';
import { type Edit, keyOrNote, shareOf, unitsOf } from '../match/back/edits.js';
import type { Work } from '../match/back/line-index.js';
import type { Meeting } from '../match/back/meeting.js';
import { isGuard, sizeOf } from '../match/back/reversal.js';
import type { Sieve } from '../match/back/take-back.js';
import { HALF } from '../match/thresholds.js';
import { readBlob } from '../workspace/change.js';
import { ALL, RECENT } from './facts.js';
import type { History } from './steps.js';

/** Commits. With fewer, reading all of the tip's files would cost more than it saves. */
const LONG_HISTORY = 300;
const FILES_AT_ONCE = 64;

export interface Outline {
  time: number;
  isUpdate: boolean;
}

export async function sievesOf(history: History, outlines: Map<string, Outline>) {
  const { graph, takeBack } = history;
  const atTip = outlines.size >= LONG_HISTORY ? await codeAtTip(history) : undefined;
  const holds = (keys: number[]) => shareOf(keys, (key) => atTip?.has(key) !== false) >= HALF;
  // The answer is kept on the edit, which may be long and is asked about for each of its marks.
  const stands = (edit: Edit & { stands?: boolean }) => {
    const come = edit.stands === undefined ? [...edit.come.keys()] : [];
    edit.stands ??= holds(come) || (edit.neighbours.length === 0 ? come.length === 0 : holds(edit.neighbours));
    return edit.stands;
  };
  const timeOf = ({ oid }: GraphCommit) => outlines.get(oid)?.time ?? 0;
  return (undoer: GraphCommit): Sieve => {
    const isRecent = (oid: string) => {
      const work = graph.get(oid) as GraphCommit;
      return [work, ...graph.mergesOf(work)].some(
        (one) => one.rank > undoer.rank && timeOf(undoer) - timeOf(one) < RECENT,
      );
    };
    const matters = (oid: string, meetings: Meeting[]) => {
      if (meetings.some(({ leads }) => leads.length > 0)) return true;
      const reversals = meetings.flatMap((one) => one.reversals);
      if (!meetings.some(({ file, reversals }) => reversals.some(({ edit }) => file.isOpaque || stands(edit))))
        return false;
      const losesGuard = ({ file, reversals }: Meeting) =>
        file.after && reversals.some(({ mark, edit }) => stands(edit) && isGuard(mark));
      if (meetings.some(losesGuard)) return true;
      const isUndone = reversals.some(({ fate }) => fate === 'undone');
      const isAll = (works: Work[]) =>
        sizeOf(reversals.map(({ mark }) => mark)) >= ALL * sizeOf(works.flatMap(({ marks }) => marks));
      if (isRecent(oid)) return isUndone || meetings.some(({ work }) => isAll([work]));
      const isSuspect = takeBack.past.mayBeFix(oid) || undoer.parents.length > 1 || outlines.get(undoer.oid)?.isUpdate;
      return isUndone && (isSuspect || isAll(takeBack.index.works.get(oid) ?? []));
    };
    return { isRecent, matters, stands };
  };
}

/** The keys of all of its lines. */
async function codeAtTip({ graph, takeBack: { repository, wants } }: History): Promise<Set<number>> {
  const files = [...(await repository.filesOf(graph.tip.oid))].filter(([path]) => wants(path));
  await repository.prefetch(files.map(([, blob]) => blob));
  const keys = new Set<number>();
  await mapPooled(files, FILES_AT_ONCE, async ([path, blob]) => {
    const bytes = await readBlob(repository, blob).catch(() => undefined);
    for (const line of unitsOf(path, bytes?.toString('latin1').split('\n') ?? [])) keys.add(keyOrNote(line));
  });
  return keys;
}
