// What the commits since a base take back. Nothing need be registered.

import { WitnessError } from '../../ledger/errors.js';
import { groupBy } from '../base/collections.js';
import type { ProgressOption } from '../base/options.js';
import { sample } from '../base/wording.js';
import type { GraphCommit } from '../git/graph.js';
import type { Commit } from '../git/objects.js';
import { type FilePatch, messages, patches } from '../git/patches.js';
import { changesOf } from '../git/raw-diffs.js';
import type { Repository } from '../git/repository.js';
import { shareOf } from '../match/back/edits.js';
import type { Spot } from '../match/back/spot.js';
import type { Undo } from '../match/back/take-back.js';
import { HALF } from '../match/thresholds.js';
import type { Workspace } from '../workspace/workspace.js';
import { hasTrailer } from './announcement.js';
import { Cases } from './cases.js';
import type { Case } from './facts.js';
import { PastOfBase } from './past.js';
import { noteLeftOut, type Step, walk } from './steps.js';
import type { Weighed } from './weigh.js';

export interface BaseScan {
  commits: number;
  /** Those of the files that changed. */
  fixes: number;
  found: Weighed[];
  /** Why finding nothing is no pass. */
  doubts: WitnessError[];
}

export type SinceOptions = { grep?: string; all?: boolean; isListed?(one: Case): boolean } & ProgressOption;

const CUT_OFF =
  'this shallow clone lacks earlier work in the files that changed, so it was not looked at. Run: git fetch --unshallow';

/**
 * The base's work is judged by what the change comes to, and the branch's own work by each of its commits. Those also
 * tell which commit has taken back the base's work.
 */
export async function scanSince(
  workspace: Workspace,
  base: string,
  head: string,
  options: SinceOptions,
): Promise<BaseScan> {
  const repository = workspace.requireRepository('scan');
  const past = new PastOfBase(workspace, base, head, options);
  const { takeBack } = past;
  const paths = (await repository.changedFiles(base, head)).flatMap(({ path }) => (takeBack.wants(path) ? path : []));
  const [{ step, changed }, said] = await Promise.all([
    netStep(repository, past, base, head),
    messagesOf(repository, base, head),
    past.read(base, paths, 0, options.onProgress),
  ]);
  const fixes = past.fixes.size;
  // An earlier revert may have been reapplied since.
  const later = async ({ oid }: Commit) => [...said.values()].slice(0, [...said.keys()].indexOf(oid) >>> 0);
  const cases = new Cases({
    takeBack,
    graph: past.graph,
    said: later,
    trailed: [...said.values()].filter(hasTrailer),
    isTogether: (work) => said.has(work),
  });
  const undos = await takeBack.by(step, { order: 0, counts: () => true });
  const lost = new Set(undos.map(({ commit }) => commit));

  const graph = said.size > 1 ? await past.graph() : undefined;
  const commits = graph?.commits.filter(({ oid }) => said.has(oid)).reverse() ?? [];
  // A commit that puts a file back as the base has it may be a repair, which only that file's past can show.
  const oids = commits.map(({ oid }) => oid);
  const touched = graph ? await changesOf(repository.root, oids) : [];
  await past.read(base, [...new Set(touched.flat().map(({ path }) => path))].filter(takeBack.wants), 0);
  const isAsked = (commit: string) => said.has(commit) || lost.has(commit);
  const casesOf = ({ commit, parent }: Step, some: Undo[]) => cases.of(commit.oid, some, parent);
  const ofSteps = graph ? await walk({ takeBack, graph, isAsked }, commits, casesOf) : [];
  const undoerOf = (spot: Spot) => {
    const steps = ofSteps.filter(({ work }) => work.oid === spot.work.commit);
    const own = steps.findLast(({ spots }) => spots.some((other) => isSameLoss(other, spot)));
    const touches = ({ oid }: GraphCommit) => takeBack.index.files.get(spot.shown.file)?.works.has(oid);
    return (own ?? steps.at(-1))?.undoer.oid ?? commits.findLast(touches)?.oid ?? head;
  };
  const parts = undos.flatMap((undo) =>
    [...groupBy(undo.spots, undoerOf)].map(([undoer, spots]) => ({ ...undo, spots, undoer })),
  );
  const all: Case[] = [];
  for (const [undoer, some] of groupBy(parts, ({ undoer }) => undoer)) all.push(...(await cases.of(undoer, some)));
  for (const one of ofSteps.filter(({ work }) => said.has(work.oid))) {
    const states = await Promise.all(one.spots.map((spot) => cases.stateAt(head, spot)));
    const isKnown = all.some(({ work, undoer }) => work.oid === one.work.oid && undoer.oid === one.undoer.oid);
    if (states.includes('lost') && !isKnown) all.push(one);
  }

  const found: Weighed[] = [];
  const unlisted = all.filter((one) => !options.isListed?.(one));
  for (const some of groupBy(unlisted, ({ undoer }) => undoer.oid).values())
    found.push(...(await cases.weighed(some)).filter(({ standing }) => options.all || standing !== 'ordinary'));
  noteLeftOut(workspace, takeBack, changed);
  if (past.abridged.size > 0)
    workspace.note(
      `These large files have a long history, and of its older part only fixes were scanned: ${sample([...past.abridged])}`,
    );
  const unread = paths.flatMap((path) => takeBack.unread.get(path) ?? []);
  const doubts = past.isCut ? [new WitnessError('no-base', CUT_OFF), ...unread] : unread;
  return { commits: said.size, fixes, found, doubts };
}

function isSameLoss({ trace: a }: Spot, { trace: b }: Spot): boolean {
  const keys = new Set([...a.went, ...a.came]);
  return shareOf([...b.went, ...b.came], (key) => keys.has(key)) >= HALF;
}

/** What the change comes to, and the paths of all of its files. */
async function netStep(repository: Repository, past: PastOfBase, base: string, head: string) {
  const files: FilePatch[] = [];
  for await (const run of patches(repository, [`${head} ${base}`], { onLacking: past.takeBack.lacks }))
    for (const file of run[0]?.files ?? []) files.push(file);
  const step = past.takeBack.stepOf(files);
  const pointers = step.files.flatMap(({ path, patch }) => (patch.pointers ? path : []));
  await Promise.all([past.read(base, pointers, 0), past.readDrops(step)]);
  return { step, changed: files.map(({ path }) => path) };
}

export async function messagesOf(repository: Repository, base: string, head: string): Promise<Map<string, string>> {
  const said = new Map<string, string>();
  for await (const run of messages(repository, head, [base]))
    for (const { oid, message } of run) said.set(oid, message);
  return said;
}
