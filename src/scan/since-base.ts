// Whether the commits since a base undo any earlier fix of this repository. Nothing need be registered.
import { WitnessError } from '../../ledger/errors.js';
import { Judge } from '../fixes/patch/judge.js';
import { standingOf } from '../fixes/patch/patch.js';
import { shownHunks } from '../fixes/patch/shown.js';
import type { Located } from '../fixes/patch/verdict.js';
import { lossesOf } from '../fixes/whole/blame.js';
import { CommitGraph } from '../git/graph.js';
import type { Commit } from '../git/objects.js';
import { messages } from '../git/patches.js';
import { committedChange } from '../workspace/change.js';
import { commitFiles } from '../workspace/file-set.js';
import type { Workspace } from '../workspace/workspace.js';
import { type LostFix, lostFix, sizeOf } from './lost-fix.js';
import { suspectsOf } from './suspects.js';
import { afterStep, hunksOfFix, stepOf } from './undo.js';

export interface BaseScan {
  commits: number;
  /** Those of the files that changed. */
  fixes: number;
  /** The silent ones first. */
  lost: LostFix[];
  /** Why finding nothing is no pass. */
  doubt: WitnessError | undefined;
}

export async function scanSince(workspace: Workspace, since: string, head: string, grep?: string): Promise<BaseScan> {
  const repository = workspace.requireRepository('scan');
  // While a merge is under way the gate's base is ahead of HEAD, which would seem to undo all that it has yet to get.
  const isMerging = (await repository.resolve('MERGE_HEAD')) !== undefined;
  const base = (isMerging && (await (await repository.backend()).mergeBase(head, since))) || since;
  const whole = await committedChange(repository, base, head);
  const change = {
    ...whole,
    files: whole.files.filter(({ path }) => standingOf(path, (one) => workspace.kindOf(one)) === 'source'),
  };
  const suspects = await suspectsOf(repository, base, change, grep);
  const said: string[] = [];
  for await (const run of messages(repository, head, [base])) said.push(...run.map(({ message }) => message));

  const [judge, step] = [
    new Judge(),
    stepOf(commitFiles(repository, base), commitFiles(repository, head), change.files),
  ];
  const found: { fix: Commit; undone: Located[]; size: number }[] = [];
  for (const [oid, files] of suspects.fixes) {
    const fix = await repository.commit(oid);
    const hunks = await hunksOfFix(workspace, judge, fix.parents[0], oid, files.keys());
    const names = new Map([...files].map(([path, name]) => [path, { before: name, after: name }]));
    const undone = (await afterStep(judge, hunks, step, names)).filter(({ verdict }) => verdict === 'absent');
    if (undone.length > 0)
      found.push({
        fix,
        undone: undone.map((one) => ({
          ...one,
          hunk: { ...one.hunk, file: files.get(one.hunk.file) ?? one.hunk.file },
        })),
        size: sizeOf(hunks),
      });
  }

  const losses =
    found.length > 0
      ? await lossesOf(
          repository,
          await CommitGraph.of(repository, head),
          found.flatMap(({ undone }) => undone),
        )
      : [];
  const lost: LostFix[] = [];
  const tip = await repository.commit(head);
  for (const { fix, undone, size } of found) {
    const deeds = await Promise.all(
      losses.splice(0, undone.length).map((loss) => {
        const [undoer, landedIn] = loss.kind === 'commit' ? [loss.commit, loss.landedIn] : [tip];
        return lostFix(repository, { fix, undoer, landedIn, undone, size, stillLost: true, said });
      }),
    );
    lost.push({
      // A revert of one hunk does not speak for the commit that undoes another.
      ...(deeds.find(({ announced }) => !announced) ?? (deeds[0] as LostFix)),
      hunks: await shownHunks(judge, step.after, undone),
    });
  }
  lost.sort((a, b) => Number(a.announced) - Number(b.announced) || b.extent - a.extent);
  const cut =
    'this shallow clone lacks earlier fixes of the files that changed, so they were not looked at. Run: git fetch --unshallow';
  return {
    commits: said.length,
    fixes: suspects.count,
    lost,
    doubt: suspects.isCut ? new WitnessError('no-base', cut) : undefined,
  };
}
