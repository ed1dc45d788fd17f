// Every step of a history is asked what it takes back. Each loss is then followed to the tip, and put in its order.
import { groupBy, mapPooled } from '../base/collections.js';
import type { CommitGraph, GraphCommit } from '../git/graph.js';
import type { FilePatch } from '../git/patches.js';
import { otherName } from '../git/renames.js';
import type { Repository } from '../git/repository.js';
import { labelOf, sidesOf, type TakeBack, type Undo } from '../match/back/take-back.js';
import { type Located, looksOf } from '../match/decide.js';
import { sidesThatLost } from '../match/trace/merge-blame.js';
import { changeOf } from '../workspace/change.js';
import type { FileKind } from '../workspace/file-kinds.js';
import { commitFiles } from '../workspace/file-set.js';
import { type LostFix, lostFix } from './lost-fix.js';
import { conviction } from './rank.js';
import { type HistoryStep, stepsOf, unread } from './steps.js';

/** The stream of patches is held back only when the verdicts fall this far behind. */
const STEPS_AT_ONCE = 32;
const STANDINGS = ['alarming', 'shown', 'hidden'] as const;

export interface History {
  repository: Repository;
  graph: CommitGraph;
  takeBack: TakeBack;
  kindOf(path: string): FileKind;
}

export interface RankedLoss {
  loss: LostFix;
  /** Whether it fails the scan, is shown without that, or is left to `--all`. */
  standing: (typeof STANDINGS)[number];
  score: number;
}

/** It has no hunks, which would keep whole files in memory. */
interface Found extends Omit<RankedLoss, 'standing'> {
  undoer: GraphCommit;
  /** For the fix's files by their names then: what they were before the undo, and where the undo stands. */
  files: Map<string, { was: FilePatch; paths: string[] }>;
  /** Each lost hunk with its verdict. */
  lost: string[];
  isUsual: boolean;
}

const stateOf = ({ hunk, verdict }: Located) => `${verdict} ${labelOf(hunk)}`;

/** `commits` are oldest first. The most convincing loss comes first. */
export async function lossesIn(
  history: History,
  commits: GraphCommit[],
  fixes: Set<string>,
  onProgress?: (share: number) => void,
): Promise<RankedLoss[]> {
  const { repository, graph, takeBack } = history;
  const [found, running] = [[] as Promise<Found[]>[], new Set<Promise<unknown>>()];
  for await (const step of stepsOf(repository, graph, commits, takeBack)) {
    const undos = foundIn(history, step);
    const done: Promise<unknown> = undos.then(() => running.delete(done));
    // A failure waits in `found`.
    done.catch(() => {});
    found.push(undos);
    running.add(done);
    for (const { oldPath, path, before, after } of step.watched ? [] : step.files) {
      if (oldPath !== path) takeBack.index.rename(oldPath, path);
      if (after || !before || !takeBack.index.files.get(path)?.works.length) continue;
      // Going back from a base, `otherName` finds the renames, and it finds some that Git does not.
      const other = await otherName(changeOf(repository, step.files), path, 'after');
      if (other) takeBack.index.rename(path, other.path);
    }
    if (fixes.has(step.commit.oid)) takeBack.record(step.commit.oid, step.files);
    if (running.size >= STEPS_AT_ONCE) await Promise.race(running);
    onProgress?.(1 - step.commit.rank / ((commits[0]?.rank ?? 0) + 1));
  }

  // Only now is every later name of a file known.
  const ofFixes = groupBy((await Promise.all(found)).flat(), ({ loss }) => loss.fix.commit);
  const losses = (await mapPooled([...ofFixes.values()], STEPS_AT_ONCE / 4, (some) => followed(history, some))).flat();
  const order = ({ standing, loss }: RankedLoss) => STANDINGS.indexOf(standing) + Number(loss.rewritten ?? false);
  return losses.sort((a, b) => order(a) - order(b) || b.score - a.score);
}

async function foundIn(history: History, step: HistoryStep): Promise<Found[]> {
  const { repository, graph, takeBack, kindOf } = history;
  const counts: NonNullable<HistoryStep['counts']> = (work, file) =>
    graph.leadsTo(graph.get(work.commit) as GraphCommit, step.parent) && (step.counts?.(work, file) ?? true);
  const undos = await takeBack.by(step.files, counts, step.watched);
  const found: Found[] = [];
  for (const undo of undos) {
    const lost: Located[] = [];
    for (const one of undo.lost) if (!(await isInherited(history, step, undo, one))) lost.push(one);
    // What only `--all` looks for cannot change a finding of the usual scan.
    const isUsual = ({ verdict, hunk }: Located) => verdict === 'absent' && takeBack.isUsual(hunk.file);
    const undone = [lost.filter(isUsual), lost.filter(({ verdict }) => verdict === 'absent'), lost].find(
      ({ length }) => length > 0,
    );
    if (!undone) continue;
    const landing = graph.landingOf(step.commit);
    const [fix, undoer] = await Promise.all([repository.commit(undo.commit), repository.commit(step.commit.oid)]);
    const landedIn = landing === step.commit ? undefined : await repository.commit(landing.oid);
    const loss = await lostFix(repository, takeBack, { fix, undoer, landedIn, undone, said: [undoer.message] });
    const score = conviction({
      fix,
      undoer,
      undone,
      share: loss.extent,
      inSource: undone.filter(({ path }) => kindOf(path) === 'source'),
      rewritten: undo.located.filter(({ verdict }) => verdict === 'rewritten' || verdict === 'no-code'),
      landedTogether: landedIn !== undefined && graph.landingOf(graph.get(fix.oid) as GraphCommit) === landing,
      otherFixes: undos.filter((other) => other !== undo && other.lost.some(isUsual)).length,
    });
    const files = [...groupBy(undone, ({ hunk }) => hunk.file)].map(([name, some]) => {
      const { oldPath, path, before } = undo.files.get(name) as FilePatch;
      return [name, { was: unread({ path, before }, oldPath), paths: some.map((one) => one.path) }] as const;
    });
    found.push({
      loss,
      score,
      undoer: step.commit,
      files: new Map(files),
      lost: undone.map(stateOf),
      isUsual: !undo.isRemote && undone.some(isUsual),
    });
  }
  return found;
}

/** The losses of one fix. Of a hunk that came and went several times, the latest loss is the one that holds. */
async function followed(history: History, all: Found[]): Promise<RankedLoss[]> {
  const [claimed, undoers, losses] = [new Set<string>(), new Set<GraphCommit>(), [] as RankedLoss[]];
  for (const one of all.sort((a, b) => a.undoer.rank - b.undoer.rank)) {
    // A merge may be seen from both of its parents.
    if (undoers.has(one.undoer)) continue;
    undoers.add(one.undoer);
    const open = one.lost.filter((label) => !claimed.has(label));
    for (const label of open) claimed.add(label);
    const stillLost = open.length > 0 && (await lostAtTip(history, one)).some((label) => open.includes(label));
    const ifHolding = !one.loss.announced ? 'alarming' : one.loss.security ? 'shown' : 'hidden';
    losses.push({
      loss: { ...one.loss, stillLost },
      standing: stillLost && one.isUsual ? ifHolding : 'hidden',
      score: one.score,
    });
  }
  return losses;
}

/** The file under the newest of its names that a commit has. */
async function newestOf({ repository, takeBack }: History, { oid }: GraphCommit, name: string) {
  for (const path of takeBack.index.lifeOf(name).names.toReversed()) {
    const after = await repository.blobAt(oid, path);
    if (after !== undefined) return { path, after };
  }
  return undefined;
}

/** All that has happened since the undoer's parent, taken as one step in the files that the undo is in. */
async function lostAtTip(history: History, { loss, undoer, files, lost: states }: Found): Promise<string[]> {
  const [step, elsewhere] = [new Map<string, FilePatch>(), [] as FilePatch[]];
  for (const [name, { was, paths }] of files) {
    step.set(name, { ...was, ...(await newestOf(history, history.graph.tip, was.path)) });
    for (const path of new Set(paths)) {
      const today = path !== was.path && (await newestOf(history, history.graph.tip, path));
      if (today) elsewhere.push(unread(today));
    }
  }
  const all = [...step.values(), ...elsewhere];
  if (!all.some(({ after }) => after)) return [];
  const isAsLeft = async ({ path, after }: FilePatch) => (await history.repository.blobAt(undoer.oid, path)) === after;
  if ((await Promise.all(all.map(isAsLeft))).every(Boolean)) return states;
  const labels = new Set(states.map((state) => state.slice(state.indexOf(' ') + 1)));
  const { lost } = await history.takeBack.verdictOn(loss.fix.commit, step, sidesOf(history.repository, all), (hunk) =>
    labels.has(labelOf(hunk)),
  );
  return lost.map(stateOf);
}

/** Whether a merge only carries over what another commit has undone. */
async function isInherited(
  history: History,
  { commit, parent }: HistoryStep,
  undo: Undo,
  { hunk }: Located,
): Promise<boolean> {
  const { repository, graph, takeBack } = history;
  const others = commit.parents.filter(
    (other) => other !== parent && graph.leadsTo(graph.get(undo.commit) as GraphCommit, other),
  );
  const has = async (side: GraphCommit) => {
    const file = await newestOf(history, side, hunk.file);
    return (
      file !== undefined &&
      looksOf(await takeBack.judge.inFile(hunk, commitFiles(repository, side.oid), file.path)) === 'present'
    );
  };
  return (await sidesThatLost(graph, { having: parent, others, isShallow: false }, has)).length > 0;
}
