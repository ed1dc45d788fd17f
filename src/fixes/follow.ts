import { mapPooled } from '../base/collections.js';
import { memoized, once } from '../base/memo.js';
import { CommitGraph } from '../git/graph.js';
import { otherName } from '../git/renames.js';
import { canTakeOver } from '../match/find/moves.js';
import { MarkerMoves } from '../match/marker/moves.js';
import { holdsIn, type Pattern } from '../match/marker/presence.js';
import { LONGEST_SPLIT } from '../match/thresholds.js';
import { CulpritSearch } from '../match/trace/culprit.js';
import type { Loss } from '../match/trace/loss.js';
import { textIfReadable } from '../source/text.js';
import { committedChange, uncommittedChange } from '../workspace/change.js';
import { attempt } from '../workspace/committed.js';
import { CommitTree, readIfReadable, type Tree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Expected, lookAt } from './examine.js';
import type { Inspection } from './inspection.js';
import type { SignedFix } from './manifest.js';

const SEARCHES_AT_ONCE = 64;

interface Tracing {
  workspace: Workspace;
  tree: Tree;
  expected: Expected;
  /** By id. Where the manifest says that a fix had moved to stands in for history that a shallow clone lacks. */
  signed: Map<string, SignedFix>;
}

/** Completes the inspections of fixes that are not in their files: with the place each has moved to, or how it was lost. */
export async function trace(tracing: Tracing, inspections: Inspection[]): Promise<void> {
  const { repository } = tracing.workspace;
  const tip = tracing.tree.commit ?? (await repository?.head());
  if (!repository || !tip) {
    for (const inspection of inspections) inspection.loss = { kind: repository ? 'never' : 'no-repository' };
    return;
  }
  // History follows the file that a symlink leads to, not the link.
  const pathOf = async ({ fix }: Inspection) => {
    const found = await attempt(() => new CommitTree(repository, tip).find(fix.file)).catch(() => undefined);
    return found && 'blob' in found && found.repository === repository ? found.path : fix.file;
  };
  const [graph, paths] = await Promise.all([
    CommitGraph.of(repository, tip),
    mapPooled(inspections, SEARCHES_AT_ONCE, pathOf),
  ]);
  const search = new CulpritSearch(repository, graph, paths);
  const follow = followerOf(tracing, tip, search);
  try {
    await mapPooled([...inspections.entries()], SEARCHES_AT_ONCE, ([index, inspection]) =>
      follow(inspection, paths[index] ?? inspection.fix.file),
    );
  } finally {
    await search.close();
  }
}

/** A change, with the commit that it starts from. */
type Step = { moves: MarkerMoves; parent: string };

function followerOf({ workspace, tree, expected, signed }: Tracing, tip: string, search: CulpritSearch) {
  const repository = workspace.requireRepository('a move');
  const kindOf = (path: string) => workspace.kindOf(path);
  const uncommitted = once(async (): Promise<Step> => {
    return { moves: new MarkerMoves(await uncommittedChange(repository, tip, tree), kindOf), parent: tip };
  });
  /** Keyed by `<parent> <commit>`. */
  const committed = memoized(64, async (step): Promise<Step> => {
    const [parent = '', commit = ''] = step.split(' ');
    return { moves: new MarkerMoves(await committedChange(repository, parent, commit), kindOf), parent };
  });

  async function follow(inspection: Inspection, start: string): Promise<void> {
    const visited = new Set([start]);
    for (const path of visited) {
      const loss = await search.find(inspection.fix, path);
      inspection.loss = loss.kind === 'never' ? (inspection.loss ?? loss) : loss;
      const next = await nextPlace(inspection, path, loss);
      if (inspection.verdict.state === 'regressed' && inspection.verdict.reason === 'came-back') {
        // No move makes up for the text that is back, and a commit that only moved the marker is not to blame for it.
        if (next !== undefined) inspection.loss = await search.find({ ...inspection.fix, marker: undefined }, path);
        return;
      }
      if (next === undefined && (await wentWithItsFile(inspection, path))) {
        inspection.verdict = { state: 'present', relaid: false, hash: { sha256: '', matches: false } };
        inspection.loss = undefined;
      }
      if (next === undefined || visited.has(next)) return;

      const verdict = await (await lookAt(tree, next, expected))(inspection.fix);
      Object.assign(inspection, { verdict, movedTo: next });
      if (verdict.state === 'present' || verdict.state === 'unreadable') {
        inspection.loss = undefined;
        return;
      }
      visited.add(next);
    }
  }

  /** Text that must stay out is out once its file is deleted, unless the same change has put it into another. */
  async function wentWithItsFile({ fix, verdict }: Inspection, path: string): Promise<boolean> {
    if (fix.marker !== undefined || verdict.state !== 'missing') return false;
    const change = await changeOf(await search.find({}, path));
    const gainers = await change?.moves.gainers(path, fix.absent ?? '', async (text) => !(await holdsIn(fix, text)));
    return gainers?.length === 0;
  }

  async function nextPlace(inspection: Inspection, path: string, loss: Loss): Promise<string | undefined> {
    const change = await changeOf(loss);
    const moved = change && (await markerMovedTo(inspection, path, change));
    const renamed = !moved && inspection.verdict.state === 'missing' ? await fileRenamedTo(path) : undefined;
    const lastSeenIn = loss.kind === 'shallow' && !change ? signed.get(inspection.fix.id)?.movedTo : undefined;
    return moved ?? renamed ?? lastSeenIn;
  }

  async function markerMovedTo(inspection: Inspection, from: string, { moves, parent }: Step) {
    if (inspection.fix.marker === undefined) return undefined;
    const earlierMoves = async (pattern: Pattern) => (await leadUpTo(parent, pattern, from)).moves;
    const found = await moves.destinationOf(inspection.fix, from, earlierMoves);
    if (found) inspection.fix = { ...inspection.fix, strict: found.strict };
    return found?.path;
  }

  /** The last few commits up to `end` as one change, as far back as `path` had the marker. */
  async function leadUpTo(end: string, pattern: Pattern, path: string): Promise<Step> {
    let start = end;
    for (let steps = 0; steps < LONGEST_SPLIT && !repository.boundary().has(start); steps++) {
      const [parent] = (await repository.commit(start)).parents;
      const bytes = parent === undefined ? undefined : await readIfReadable(new CommitTree(repository, parent), path);
      if (parent === undefined || !(await holdsIn(pattern, textIfReadable(path, bytes)))) break;
      start = parent;
    }
    return committed(`${start} ${end}`);
  }

  /** Serves fixes that have no marker to follow, and those lost before the rename. */
  async function fileRenamedTo(path: string): Promise<string | undefined> {
    const { moves } = (await changeOf(await search.find({}, path))) ?? {};
    const renamed = moves && (await otherName(moves.change, path, 'after'));
    if (!moves || !renamed) return undefined;
    if (!['source', workspace.kindOf(path)].includes(workspace.kindOf(renamed.path))) return undefined;
    if (!canTakeOver(path, renamed.path, (await moves.text(renamed.path, 'after'))?.text)) return undefined;
    // A look-alike that the same change renames is not this file.
    return (await otherName(moves.change, renamed.path, 'before'))?.path === path ? renamed.path : undefined;
  }

  async function changeOf(loss: Loss): Promise<Step | undefined> {
    if (loss.kind === 'uncommitted') return tree.commit === undefined ? uncommitted() : undefined;
    if (loss.kind === 'commit') return committed(`${loss.parent} ${loss.commit.oid}`);
    if (loss.kind === 'shallow' && loss.across) return committed(`${loss.across.parent} ${loss.across.commit}`);
    return undefined;
  }

  return follow;
}
