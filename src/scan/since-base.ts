// Whether the commits since a base undo any earlier fix of this repository. Nothing need be registered.
import { WitnessError } from '../../ledger/errors.js';
import { type Stretch, walkHistory } from '../git/file-history.js';
import { CommitGraph } from '../git/graph.js';
import type { Commit } from '../git/objects.js';
import { messages, patches } from '../git/patches.js';
import type { Repository } from '../git/repository.js';
import { type Step, sidesOf, TakeBack } from '../match/back/take-back.js';
import type { Located } from '../match/decide.js';
import { shownHunks } from '../match/shown.js';
import { lossesOf } from '../match/trace/of-hunks.js';
import { committedChange } from '../workspace/change.js';
import type { Workspace } from '../workspace/workspace.js';
import { isFixBy, ofFixBranches, readMessages } from './fix-commits.js';
import { type LostFix, lostFix } from './lost-fix.js';

export interface BaseScan {
  commits: number;
  /** Those of the files that changed. */
  fixes: number;
  /** The silent ones first. */
  lost: LostFix[];
  /** Why finding nothing is no pass. */
  doubt: WitnessError | undefined;
}

const CUT_OFF =
  'this shallow clone lacks earlier fixes of the files that changed, so they were not looked at. Run: git fetch --unshallow';

export async function scanSince(
  workspace: Workspace,
  since: string,
  head: string,
  grep?: string,
  onProgress?: (share: number) => void,
): Promise<BaseScan> {
  const repository = workspace.requireRepository('scan');
  // While a merge is under way the gate's base is ahead of HEAD, which would seem to undo all that it has yet to get.
  const isMerging = (await repository.resolve('MERGE_HEAD')) !== undefined;
  const base = (isMerging && (await (await repository.backend()).mergeBase(head, since))) || since;
  const takeBack = new TakeBack(repository, (path) => workspace.kindOf(path));
  const [step, said] = [[] as Step, [] as string[]];
  const [{ count, isCut }] = await Promise.all([
    recordFixes(repository, takeBack, base, head, grep, onProgress),
    (async () => {
      for await (const run of patches(repository, [`${head} ${base}`]))
        for (const file of run[0]?.files ?? []) step.push(file);
      for await (const run of messages(repository, head, [base])) for (const { message } of run) said.push(message);
    })(),
  ]);

  const [undos, tip] = [await takeBack.by(step), await repository.commit(head)];
  const undoersOf = await undoersAmong(
    repository,
    tip,
    base,
    undos.flatMap(({ lost, files }) => lost.map((one) => ({ one, name: files.get(one.hunk.file)?.oldPath }))),
  );
  const lost: LostFix[] = [];
  for (const { commit, lost: undone } of undos) {
    const [fix, deeds] = [
      await repository.commit(commit),
      new Map(undone.map(undoersOf).map((deed) => [deed.undoer.oid, deed])),
    ];
    const found = await Promise.all(
      [...deeds.values()].map((deed) => lostFix(repository, takeBack, { fix, ...deed, undone, said })),
    );
    lost.push({
      // A revert of one hunk does not speak for the commit that undoes another.
      ...(found.find(({ announced }) => !announced) ?? (found[0] as LostFix)),
      hunks: await shownHunks(takeBack.judge, sidesOf(repository, step).after, undone),
    });
  }
  lost.sort((a, b) => Number(a.announced) - Number(b.announced) || b.extent - a.extent);
  return { commits: said.length, fixes: count, lost, doubt: isCut ? new WitnessError('no-base', CUT_OFF) : undefined };
}

/** Only the history of the files that have changed is read, through their renames. */
async function recordFixes(
  repository: Repository,
  takeBack: TakeBack,
  base: string,
  head: string,
  grep: string | undefined,
  onProgress?: (share: number) => void,
) {
  const paths = (await repository.changedFiles(base, head)).flatMap(({ path, before }) =>
    before && takeBack.wants(path) ? path : [],
  );
  if (paths.length === 0) return { count: 0, isCut: false };
  const ofBranches = readMessages(repository, base, [], grep, ['--merges']).then(async (merges) =>
    [...merges.values()].some(({ mergesFixes }) => mergesFixes)
      ? ofFixBranches(await CommitGraph.of(repository, base), merges)
      : new Set<string>(),
  );
  const [asked, recorded] = [new Set<string>(), new Set<string>()];
  const visit = async ({ commits, names, paths: only }: Stretch) => {
    const [readings, merged] = await Promise.all([
      readMessages(repository, commits, [], grep, ['--no-walk=unsorted']),
      ofBranches,
    ]);
    const fixes = commits.filter((oid) => isFixBy(readings.get(oid), merged.has(oid)));
    for (const oid of fixes) asked.add(oid);
    for (const [old, name] of names) takeBack.index.files.set(old, takeBack.index.lifeOf(name));
    for await (const run of patches(repository, fixes, { only })) {
      for (const { commit, files } of run) {
        const own = files.filter(({ path }) => names.has(path));
        if (own.length > 0) recorded.add(commit);
        takeBack.record(commit, own);
      }
      onProgress?.(recorded.size / asked.size);
    }
  };
  const changeOf = (parent: string, commit: string) => committedChange(repository, parent, commit);
  const names = new Map(paths.map((path) => [path, path]));
  const [isCut] = await Promise.all([walkHistory({ repository, changeOf, visit }, base, names), ofBranches]);
  return { count: recorded.size, isCut };
}

/** For each hunk, the commit that lost it and the merge that landed that. */
async function undoersAmong(
  repository: Repository,
  tip: Commit,
  base: string,
  lost: { one: Located; name?: string }[],
) {
  const isOneCommit = tip.parents.length === 1 && tip.parents[0] === base;
  const asked = isOneCommit
    ? []
    : lost.map(({ one, name }) => ({ ...one, hunk: { ...one.hunk, file: name ?? one.hunk.file } }));
  const losses = asked.length > 0 ? await lossesOf(repository, await CommitGraph.of(repository, tip.oid), asked) : [];
  const byHunk = new Map(lost.map(({ one }, index) => [one, losses[index]]));
  return (one: Located) => {
    const loss = byHunk.get(one);
    return loss?.kind === 'commit'
      ? { undoer: loss.commit, landedIn: loss.landedIn }
      : { undoer: tip, landedIn: undefined };
  };
}
