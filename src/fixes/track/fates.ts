// A tracked fix that is no longer as it was is lost only if the gate would have failed the commit that did it.
import type { Located } from '../../match/decide.js';
import { reasonFor } from '../../scan/announcement.js';
import { landedLosses } from '../../scan/landed.js';
import { nextCommit } from '../../scan/pending.js';
import { messagesOf } from '../../scan/since-base.js';
import type { Weighed } from '../../scan/weigh.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Fix } from '../fix.js';
import type { Inquiry, Inspection } from '../inspection.js';

type Subject = Pick<Inspection, 'located'> & { fix: Pick<Fix, 'commit' | 'lost'> };

/** `commit` is the one that did it, or that announced it, where the scan names one. */
export type Fate =
  { kind: 'lost' | 'accepted'; commit?: string } | { kind: 'announced'; commit: string; reason: string | undefined };

/** One for each subject, by the commits from `base` to `head`. */
export async function fatesOf(workspace: Workspace, base: string, head: string, subjects: Subject[]): Promise<Fate[]> {
  if (subjects.length === 0) return [];
  const said = await messagesOf(workspace.requireRepository('--track'), base, head);
  const open = subjects.flatMap(({ fix, located = [] }) =>
    fix.lost ? [] : located.filter(({ verdict }) => verdict !== 'present'),
  );
  const paths = new Set(open.flatMap(({ path, hunk }) => [path, hunk.file]));
  const { losses } = paths.size > 0 ? await landedLosses(workspace, { base, head, said }, paths) : { losses: [] };
  return subjects.map(({ fix: { commit = '', lost }, located = [] }): Fate => {
    for (const [oid, message] of said) {
      const reason = reasonFor(message, commit);
      if (reason !== undefined) return { kind: 'announced', commit: oid, reason };
    }
    if (lost) return { kind: 'lost' };
    const own = losses.filter((one) => one.work.oid === commit || located.some((hunk) => hasLinesOf(one, hunk)));
    const failing = own.findLast(({ standing }) => standing === 'fails');
    if (failing) return { kind: 'lost', commit: failing.undoer.oid };
    const announced = own.findLast(({ isAnnounced }) => isAnnounced);
    if (announced) return { kind: 'announced', commit: announced.undoer.oid, reason: announced.reason };
    return { kind: 'accepted' };
  });
}

/** A fix that was reworded or picked again goes under the name of the commit that wrote its lines last. */
function hasLinesOf({ spots }: Weighed, { verdict, path, hunk }: Located): boolean {
  if (verdict !== 'absent') return false;
  const isIn = (lost: string) =>
    hunk.added.split('\n').some((line) => /\w{3}/.test(line) && lost.includes(line.trim()));
  return spots.some(({ shown, lost }) => shown.file === path && isIn(lost));
}

/** The commit from which the history up to `head` has not been tracked. Undefined where this clone cannot tell. */
export async function untrackedSince(workspace: Workspace, trackedTo: string | undefined, head: string) {
  const { repository } = workspace;
  return repository && trackedTo && (await repository.resolve(trackedTo))
    ? (await repository.backend()).mergeBase(trackedTo, head)
    : undefined;
}

/** Gives tracked fixes that are not present the verdict that `regen --track` would come to. Without history, their text decides. */
export async function settle(inquiry: Inquiry, open: Inspection[]): Promise<void> {
  const { workspace, tree, manifest, trackedTo = manifest?.trackedTo } = inquiry;
  const head = tree.commit ?? (await workspace.repository?.head());
  const hasHistory =
    (await workspace.repository?.backend())?.compare !== undefined && workspace.repository?.boundary().size === 0;
  const base = head && hasHistory ? await untrackedSince(workspace, trackedTo, head) : undefined;
  const fates =
    head && base === trackedTo && base
      ? await fatesOf(workspace, base, tree.commit ?? (await nextCommit(workspace, head)), open)
      : [];
  for (const [at, inspection] of open.entries()) {
    const { fix, verdict } = inspection;
    const kind = fates[at]?.kind ?? (fix.lost ? 'lost' : undefined);
    if (!kind || !('hash' in verdict)) continue;
    if (kind !== 'lost') inspection.verdict = { state: 'rewritten', hash: verdict.hash };
    else if (verdict.state !== 'regressed')
      inspection.verdict = { state: 'regressed', reason: 'absent', hash: verdict.hash };
  }
}
