// Gathers the undone hunks into one loss for each fix and undoer, and puts the losses in order.
import { groupBy, mapPooled } from '../base/collections.js';
import type { Located } from '../fixes/patch/verdict.js';
import type { FileKind } from '../workspace/file-kinds.js';
import type { FixedFile, Suspicion } from './candidates.js';
import { type LostFix, lostFix, sizeOf } from './lost-fix.js';
import { weightOf } from './pieces.js';
import { conviction, isSwap, SMALL_SHARE } from './rank.js';
import type { Sifted } from './sieve.js';
import { type History, type Undoing, Undoings } from './undoings.js';

export interface RankedLoss {
  loss: LostFix;
  /** Whether it fails the scan, is shown without that, or is left to `--all`. */
  standing: (typeof STANDINGS)[number];
  score: number;
}

const STRAY_LINES = 2;
const STANDINGS = ['alarming', 'shown', 'hidden'] as const;

export function isByproduct(kind: FileKind): boolean {
  return kind === 'generated' || kind === 'lock';
}

const caseOf = ({ change, undoer }: Suspicion) => `${change.fix.commit.oid} ${undoer.oid}`;
const isAbsent = ({ verdict }: Located) => verdict === 'absent';

/** The most convincing first. Suspects that only `--all` has cannot change the findings of the others. */
export async function rankLosses(history: History, suspects: Sifted[]): Promise<RankedLoss[]> {
  const kindOf = (path: string) => history.workspace.kindOf(path);
  const isUsual = ({ likely, change }: Sifted) => likely && !isByproduct(kindOf(change.path));
  const undoings = await new Undoings(history).among(
    suspects.filter(({ change }) => isByproduct(kindOf(change.path)) || weighing(change, kindOf).includes(change)),
  );
  const usual = undoings.filter((undoing) => isUsual(undoing) && undoing.lost.some(isAbsent));
  const known = new Set(usual.map(caseOf));
  const others = undoings.filter((undoing) => !known.has(caseOf(undoing)));
  const losses = [
    ...(await lossesAmong(history, usual)),
    ...(await lossesAmong(history, others)).map((one): RankedLoss => ({ ...one, standing: 'hidden' })),
  ];
  const order = ({ standing, loss }: RankedLoss) => STANDINGS.indexOf(standing) + Number(loss.rewritten ?? false);
  return losses.sort((a, b) => order(a) - order(b) || b.score - a.score);
}

/** The files that carry the weight of this file's fix: its source files, or if it has none, all that people write. */
function weighing({ fix }: FixedFile, kindOf: (path: string) => FileKind): FixedFile[] {
  const source = fix.changes.filter(({ path }) => kindOf(path) === 'source');
  return source.length > 0 ? source : fix.changes.filter(({ path }) => !isByproduct(kindOf(path)));
}

async function lossesAmong(history: History, undoings: Undoing[]): Promise<RankedLoss[]> {
  const ofChange = groupBy(undoings, ({ change }) => change);
  // Of a hunk that came and went several times, the latest loss is the one that holds.
  const isLatest = ({ change, undoer }: Undoing, { hunk }: Located) =>
    !ofChange
      .get(change)
      ?.some((other) => other.undoer.rank < undoer.rank && other.lost.some((one) => one.hunk === hunk));
  const latest = undoings.map((one) => ({ ...one, lasting: one.lasting.filter((lost) => isLatest(one, lost)) }));
  const lastingOf = groupBy(
    latest.filter(({ lasting }) => lasting.some(isAbsent)),
    ({ undoer }) => undoer,
  );
  return mapPooled([...groupBy(latest, caseOf).values()] as [Undoing, ...Undoing[]][], 8, (parts) => {
    const fixes = new Set(lastingOf.get(parts[0].undoer)?.map(({ change }) => change.fix));
    return describe(history, parts, Math.max(0, fixes.size - 1));
  });
}

async function describe(
  { workspace, repository, graph }: History,
  parts: [Undoing, ...Undoing[]],
  otherFixes: number,
): Promise<RankedLoss> {
  const kindOf = (path: string) => workspace.kindOf(path);
  const [{ change, undoer: step }] = parts;
  const [fix, undoer] = await Promise.all([repository.commit(change.fix.commit.oid), repository.commit(step.oid)]);
  const lost = parts.flatMap((part) => part.lost);
  const undone = lost.some(isAbsent) ? lost.filter(isAbsent) : lost;
  const uncut = weighing(change, kindOf).filter((file) => !parts.some((part) => part.change === file));
  const landing = graph.landingOf(step);
  const loss = await lostFix(repository, {
    fix,
    undoer,
    landedIn: landing === step ? undefined : await repository.commit(landing.oid),
    undone,
    size: sizeOf(parts.flatMap(({ hunks }) => hunks)) + weightOf(uncut.flatMap(({ pieces }) => pieces)),
    stillLost: parts.some(({ lasting }) => lasting.some((one) => undone.includes(one))),
    said: [undoer.message],
  });
  const score = conviction({
    fix,
    undoer,
    undone,
    share: loss.extent,
    inSource: undone.filter(({ path }) => kindOf(path) === 'source'),
    rewritten: parts.flatMap(({ located }) => located.filter((one) => !isAbsent(one) && one.verdict !== 'present')),
    landedTogether: landing !== step && graph.landingOf(change.fix.commit) === landing,
    otherFixes,
  });
  // A line or two that a wide commit added, or removed, is seldom the fix.
  const isStray =
    loss.extent < SMALL_SHARE && !undone.some(isSwap) && sizeOf(undone.map(({ hunk }) => hunk)) <= STRAY_LINES;
  const ifHolding = !loss.announced && !isStray ? 'alarming' : loss.security ? 'shown' : 'hidden';
  return { loss, standing: loss.stillLost ? ifHolding : 'hidden', score };
}
