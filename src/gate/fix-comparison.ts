import { WitnessError } from '../../ledger/errors.js';
import { byId } from '../base/collections.js';
import { sample } from '../base/wording.js';
import { entryOf, type Fix, sameTerms } from '../fixes/fix.js';
import { trackedWhenSigned, type WasTracked } from '../fixes/generated.js';
import { inspect, placeLosses } from '../fixes/inspect.js';
import { type Inspection, isLost } from '../fixes/inspection.js';
import { type Declared, reconcile } from '../fixes/reconcile.js';
import { isWorse, verdictsOf } from '../fixes/whole/worsening.js';
import { holds } from '../match/marker/presence.js';
import { sourceOf } from '../source/source.js';
import { committedChange, uncommittedChange } from '../workspace/change.js';
import { CommitTree, readIfReadable, type Tree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import type { BaseSide } from './base-side.js';

export interface Comparison {
  /** What is judged: the working tree, or what is staged. */
  tree: Tree;
  /** The merge base; undefined where there is nothing before this branch. */
  commit: string | undefined;
  base: BaseSide;
  tip: BaseSide;
  declared: Declared;
}

export type FixVerdicts = Awaited<ReturnType<typeof compareFixes>>;

/** Recomputes both sides from content, under the base's definitions and the branch's explained changes to them. */
export async function compareFixes(workspace: Workspace, { tree, base, tip, declared, commit }: Comparison) {
  const retiredSince = new Set(tip === base ? [] : tip.declared.retired.map(({ id }) => id));
  // Tracked fixes are the scan's business. A person's entry does not become one without a word.
  const had = byId(base.reconciled.fixes.filter(({ tracked }) => !tracked));
  const kept = declared.fixes.filter(({ id, tracked }) => !tracked || had.has(id));
  const reconciled = reconcile([...had.values()], { ...declared, fixes: kept });
  const inForce = byId(reconciled.fixes);
  const isOld = (fix: Fix) => sameDefinition(had.get(fix.id), fix);
  const own = reconciled.fixes.filter((fix) => !(retiredSince.has(fix.id) && isOld(fix)));
  // Fixes that the base has defined since this branch left it. The branch answers for those whose code it had.
  const redefined = new Set([...reconciled.amended, ...reconciled.retired].map(({ id }) => id));
  const later = tip.reconciled.fixes.filter(
    (fix) => !fix.tracked && !isOld(fix) && !redefined.has(fix.id) && !sameDefinition(inForce.get(fix.id), fix),
  );

  const baseTree = commit === undefined ? undefined : new CommitTree(workspace.requireRepository('a base'), commit);
  const whenSigned = trackedWhenSigned(workspace, base.manifest);
  const wasTracked: WasTracked = async (path) => (await baseTree?.tracks(path)) || whenSigned(path);
  const options = { wasTracked, patchesAt: [base.commit, tip.commit] };
  const inspections = await inspect(workspace, tree, [...own, ...later], base.manifest, options);
  await placeLosses(workspace, tree, inspections, commit);
  const [ownInspections, laterInspections] = [inspections.slice(0, own.length), inspections.slice(own.length)];
  const superseded = new Set(
    laterInspections.filter(({ verdict }) => verdict.state === 'present').map(({ fix }) => fix.id),
  );
  const lost = ownInspections.filter(
    (inspection) => isLost(inspection) && !(superseded.has(inspection.fix.id) && isOld(inspection.fix)),
  );
  const laterLost = laterInspections.filter(isLost);

  const lookAtBase = async (fixes: Fix[]) => {
    const found = baseTree ? await inspect(workspace, baseTree, fixes, base.manifest, options) : [];
    return new Map(found.map((inspection) => [inspection.fix.id, inspection]));
  };
  const rewritten = ownInspections.filter(({ verdict }) => verdict.state === 'rewritten');
  const atBase = await lookAtBase(
    [...lost, ...rewritten].flatMap(({ fix }) => (isOld(fix) ? (had.get(fix.id) ?? []) : [])),
  );
  const laterRewritten = laterInspections.filter(
    ({ fix, verdict }) => verdict.state === 'rewritten' && !had.has(fix.id),
  );
  const laterAtBase = await lookAtBase([...laterLost, ...laterRewritten].map(({ fix }) => fix));
  const wasPresent = ({ fix }: Inspection) => laterAtBase.get(fix.id)?.verdict.state === 'present';
  const signed = byId(base.manifest?.fixes ?? []);
  const wasLost = (inspection: Inspection) => {
    const { fix } = inspection;
    const before = atBase.get(fix.id);
    if (before?.located) return !isWorse(inspection, verdictsOf(before));
    if (!before || !isUnchecked(before)) return before !== undefined && isLost(before);
    const record = signed.get(fix.id);
    if (!record || !sameTerms(record, fix)) return false;
    return !record.markerVerified && (!record.unchecked || record.reason !== undefined);
  };
  const ownLosses = lost.filter((inspection) => !wasLost(inspection));
  const laterLosses = laterLost.filter(
    (inspection) => wasPresent(inspection) && !ownLosses.some(({ fix }) => fix.id === inspection.fix.id),
  );
  const laterIds = laterLosses.map(({ fix }) => fix.id);
  if (laterIds.length > 0) {
    workspace.note(
      `The base has defined ${sample(laterIds)} since this branch left it. To amend or retire one, merge the base first.`,
    );
  }
  const stillRegressed = lost.filter((inspection) => wasLost(inspection) && !laterIds.includes(inspection.fix.id));
  const unsure = stillRegressed.flatMap(({ fix }) => atBase.get(fix.id) ?? []).filter(mayHaveMoved);

  /** An unexplained change that the base has already is not this branch's doing. */
  const blamedOnBranch = (ids: string[]) => {
    const [before, now] = [byId(base.declared.fixes), byId(declared.fixes)];
    const inherited = new Set(ids.filter((id) => sameDefinition(before.get(id), now.get(id))));
    if (inherited.size > 0) {
      workspace.note(
        `The base has dropped or changed ${sample([...inherited])} without a reason, so the signed definitions were checked. \`witness verify\` says what to do.`,
      );
    }
    return ids.filter((id) => !inherited.has(id) && !retiredSince.has(id)).flatMap((id) => had.get(id) ?? []);
  };

  const present = ownInspections.filter(({ verdict }) => verdict.state === 'present');
  return {
    /** Of each fix that is in force. */
    inspections: ownInspections,
    /** How many fixes were found in the working tree. */
    present: present.length,
    /** Those of them that stand in another file than the list names. */
    moved: present.filter(({ movedTo }) => movedTo !== undefined),
    newlyRegressed: [...ownLosses, ...laterLosses],
    stillRegressed,
    /** The whole fixes of which this branch rewrites or deletes a hunk. */
    rewritten: [
      ...rewritten.filter((inspection) => isWorse(inspection, verdictsOf(atBase.get(inspection.fix.id)))),
      ...laterRewritten.filter(wasPresent),
    ],
    unchecked: ownInspections.filter(isUnchecked),
    dropped: blamedOnBranch(reconciled.dropped),
    changed: blamedOnBranch(reconciled.changed),
    amended: reconciled.amended.map(({ id }) => amendmentOf(had.get(id) as Fix, inForce.get(id) as Fix)),
    retired: reconciled.retired,
    /** Why a verdict could not be reached. */
    doubt: commit === undefined ? undefined : await doubtAbout(workspace, commit, unsure),
  };
}

export function amendmentOf(from: Fix, to: Fix) {
  return { id: to.id, reason: to.amended ?? '', from: entryOf(from), to: entryOf(to) };
}

function isUnchecked({ verdict }: Inspection): boolean {
  return verdict.state === 'unbuilt' || verdict.state === 'unreadable';
}

function sameDefinition(earlier: Fix | undefined, later: Fix | undefined): boolean {
  return earlier && later ? sameTerms(earlier, later) : earlier === later;
}

/** A fix that seems lost on a shallow base may only have moved, by its marker or with its file. */
function mayHaveMoved({ fix, verdict, loss }: Inspection): boolean {
  if (loss?.kind !== 'shallow' || fix.patch !== undefined) return false;
  return fix.marker !== undefined || verdict.state === 'missing';
}

/** That matters if this branch undoes it in any file that it could have moved to. */
async function doubtAbout(workspace: Workspace, commit: string, unsure: Inspection[]) {
  const repository = workspace.requireRepository('a base');
  const head = await repository.head();
  if (unsure.length === 0 || !head) return undefined;
  const changes = [
    await committedChange(repository, commit, head),
    await uncommittedChange(repository, head, workspace.tree),
  ];
  const baseTree = new CommitTree(repository, commit);
  for (const path of new Set(changes.flatMap(({ files }) => files.map((file) => file.path)))) {
    const kind = workspace.kindOf(path);
    const suspects = unsure.filter(({ fix }) => kind === 'source' || kind === workspace.kindOf(fix.file));
    if (suspects.length === 0) continue;
    const [was, is] = await Promise.all(
      [baseTree, workspace.tree].map(async (tree) => sourceOf(path, await readIfReadable(tree, path))),
    );
    const taken = suspects.find(({ fix }) => holds(fix, was) && !holds(fix, is));
    if (taken) {
      return new WitnessError(
        'no-base',
        `this branch loses ${taken.fix.id} if that fix had moved to ${path}, and this shallow clone cannot tell whether it had. Run: git fetch --unshallow`,
      );
    }
  }
  return undefined;
}
