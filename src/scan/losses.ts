// Every step of a history is asked what it takes back. Each loss is then followed to the tip.

import type { WitnessError } from '../../ledger/errors.js';
import { groupBy, mapPooled } from '../base/collections.js';
import type { ProgressOption } from '../base/options.js';
import type { CommitGraph, GraphCommit } from '../git/graph.js';
import { TakeBack } from '../match/back/take-back.js';
import type { Workspace } from '../workspace/workspace.js';
import { Cases } from './cases.js';
import { type Outline, sievesOf } from './sieve.js';
import { type History, noteLeftOut, walk } from './steps.js';
import type { Weighed } from './weigh.js';

const COMMITS_AT_ONCE = 8;

export type Followed = Weighed & { stillLost: boolean };

/** What the messages of the commits that are scanned say. */
interface Said {
  range: Map<string, Outline>;
  fixes: Set<string>;
  /** The messages with a trailer, which counts wherever it stands. */
  trailed: string[];
}

export async function lossesIn(
  workspace: Workspace,
  graph: CommitGraph,
  { range, fixes, trailed }: Said,
  { all, onProgress }: { all?: boolean } & ProgressOption,
): Promise<{ losses: Followed[]; ordinary: number; doubts: WitnessError[] }> {
  const repository = workspace.requireRepository('scan');
  const past = { mayBeFix: (oid: string) => fixes.has(oid), isFix: async (oid: string) => fixes.has(oid) };
  const takeBack = new TakeBack(repository, (path) => workspace.kindOf(path), past, all);
  const landingOf = (oid: string) => graph.landingOf(graph.get(oid) as GraphCommit).oid;
  const cases = new Cases({
    repository,
    takeBack,
    past,
    graph: async () => graph,
    said: async ({ oid }) => [(await repository.commit(landingOf(oid))).message],
    trailed,
    isTogether: (work, undoer) => landingOf(work) === landingOf(undoer),
  });
  const history = { repository, graph, takeBack };
  const sieveOf = await sievesOf(
    history,
    new Map([...range].map(([oid, one]) => [oid, { ...one, isFix: fixes.has(oid) }])),
  );
  let ordinary = 0;
  const found = await walk(
    { ...history, sieveOf },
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
  const losses = await mapPooled(ofWorks, COMMITS_AT_ONCE, (some) => followed(history, cases, some));
  return { losses: losses.flat(), ordinary, doubts: [...takeBack.unread.values()] };
}

/** The losses of one commit, the oldest first. Of lines that came and went several times, the latest loss holds. */
async function followed({ graph }: History, cases: Cases, all: Weighed[]): Promise<Followed[]> {
  const [claimed, undoers, losses] = [new Set<string>(), new Set<string>(), [] as Followed[]];
  for (const one of all.toReversed()) {
    // A merge may be seen from both of its parents.
    if (undoers.has(one.undoer.oid)) continue;
    undoers.add(one.undoer.oid);
    const labels = one.spots.map(({ work, lost, back }) => `${work.path} ${lost} ${back}`);
    let stillLost = false;
    for (const [at, spot] of one.spots.entries())
      stillLost ||= !claimed.has(labels[at] as string) && (await cases.stateAt(graph.tip.oid, spot)) === 'lost';
    for (const label of labels) claimed.add(label);
    losses.push({ ...one, stillLost });
  }
  return losses;
}
