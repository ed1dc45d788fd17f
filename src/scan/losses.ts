// Every step of a history is asked what it takes back. Each loss is then followed to the tip.

import { WitnessError } from '../../ledger/errors.js';
import { groupBy, mapPooled } from '../base/collections.js';
import type { ProgressOption } from '../base/options.js';
import { CommitGraph, type GraphCommit } from '../git/graph.js';
import { subjectOf } from '../git/objects.js';
import { messages } from '../git/patches.js';
import type { Repository } from '../git/repository.js';
import { TakeBack } from '../match/back/take-back.js';
import type { Workspace } from '../workspace/workspace.js';
import { hasTrailer } from './announcement.js';
import { Cases } from './cases.js';
import { fixCommits, patternOf, type Reading, readingOf } from './fix-commits.js';
import { type Outline, sievesOf } from './sieve.js';
import { isUpdate } from './signs.js';
import { noteLeftOut, walk } from './steps.js';
import type { Weighed } from './weigh.js';

const COMMITS_AT_ONCE = 8;

type HistoryOptions = { since?: string; grep?: string; all?: boolean } & ProgressOption;

export type Followed = Weighed & { stillLost: boolean };

/** Of the commits that lead to `head`. */
export async function lossesIn(workspace: Workspace, head: string, { since, grep, all, onProgress }: HistoryOptions) {
  const repository = workspace.requireRepository('scan');
  const start = since === undefined ? [] : [await repository.requireCommit(since)];
  const said = readRange(repository, head, start, patternOf(grep));
  const [graph, { range, trailed }] = await Promise.all([CommitGraph.of(repository, head), said]);
  if (repository.boundary().size > 0) {
    if (graph.commits.length === 1)
      throw new WitnessError('no-base', 'this shallow clone has no history to scan. Run: git fetch --unshallow');
    workspace.note('This is a shallow clone, so older work was not looked at. Run: git fetch --unshallow');
  }

  const fixes = fixCommits(graph, range);
  const past = { mayBeFix: (oid: string) => fixes.has(oid), isFix: async (oid: string) => fixes.has(oid) };
  const takeBack = new TakeBack(repository, (path) => workspace.kindOf(path), past, all);
  const landingOf = (oid: string) => graph.landingOf(graph.get(oid) as GraphCommit).oid;
  const cases = new Cases({
    takeBack,
    graph: async () => graph,
    said: async ({ oid }) => [(await repository.commit(landingOf(oid))).message],
    trailed,
    isTogether: (work, undoer) => landingOf(work) === landingOf(undoer),
  });
  const sieveOf = await sievesOf({ graph, takeBack }, range);
  let ordinary = 0;
  const found = await walk(
    { graph, takeBack, sieveOf },
    graph.commits.filter(({ oid }) => range.has(oid)).reverse(),
    async ({ commit, parent }, undos) => {
      const weighed = await cases.weighed(await cases.of(commit.oid, undos, parent));
      const kept = weighed.filter(({ standing, isFix }) => all || isFix || standing !== 'ordinary');
      ordinary += weighed.length - kept.length;
      return kept;
    },
    onProgress,
  );
  noteLeftOut(workspace, takeBack, [...(await repository.filesOf(graph.tip.oid)).keys()]);
  // Only now is every later name of a file known.
  const ofWorks = [...groupBy(found, ({ work }) => work.oid).values()];
  const losses = await mapPooled(ofWorks, COMMITS_AT_ONCE, (some) => followed(head, cases, some));
  return { losses: losses.flat(), ordinary, doubts: [...takeBack.unread.values()], commits: range.size, fixes };
}

/** What the messages say, and those that have a trailer. */
async function readRange(repository: Repository, head: string, since: string[], pattern: RegExp | undefined) {
  const range = new Map<string, Reading & Outline>();
  const trailed: string[] = [];
  for await (const run of messages(repository, head, since))
    for (const { oid, time, message } of run) {
      range.set(oid, { ...readingOf(message, pattern), time, isUpdate: isUpdate(subjectOf(message)) });
      if (hasTrailer(message)) trailed.push(message);
    }
  return { range, trailed };
}

/** The losses of one commit, the oldest first. Of lines that came and went several times, the latest loss holds. */
async function followed(head: string, cases: Cases, all: Weighed[]): Promise<Followed[]> {
  const [claimed, undoers, losses] = [new Set<string>(), new Set<string>(), [] as Followed[]];
  for (const one of all.toReversed()) {
    // A merge may be seen from both of its parents.
    if (undoers.has(one.undoer.oid)) continue;
    undoers.add(one.undoer.oid);
    const labels = one.spots.map(({ work, lost, back }) => `${work.path} ${lost} ${back}`);
    let stillLost = false;
    for (const [at, spot] of one.spots.entries())
      stillLost ||= !claimed.has(labels[at] as string) && (await cases.stateAt(head, spot)) === 'lost';
    for (const label of labels) claimed.add(label);
    losses.push({ ...one, stillLost });
  }
  return losses;
}
