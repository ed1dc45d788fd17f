// The patch that puts lost fixes back.
import type { Inspection } from '../fixes/inspection.js';
import { CommitGraph } from '../git/graph.js';
import type { Loss } from '../match/trace/loss.js';
import { lossesOf } from '../match/trace/of-hunks.js';
import { type Gap, type Mending, mend } from '../scan/mend/mend.js';
import { nextCommit } from '../scan/pending.js';
import { asBytes } from '../source/text.js';
import type { Workspace } from '../workspace/workspace.js';

export async function mendLost(workspace: Workspace, lost: Inspection[]): Promise<Mending> {
  const repository = workspace.requireRepository('--patch');
  const head = await repository.requireCommit('HEAD');
  const [tip, graph] = [await nextCommit(workspace, head), await CommitGraph.of(repository, head)];
  const [gaps, unmerged] = [[] as Gap[], [] as Mending['unmerged']];
  for (const { fix, located = [], loss, movedTo = fix.file } of lost) {
    const commit = fix.commit && (await repository.resolve(fix.commit));
    const origin = commit ? (await repository.commit(commit)).parents[0] : undefined;
    const add = async (path: string, how: Loss | undefined, texts: Pick<Gap, 'lost' | 'back'>) => {
      if (how?.kind !== 'commit' && how?.kind !== 'uncommitted')
        return unmerged.push({ file: path, line: null, work: fix.id });
      const [having, after, then, time] =
        how.kind === 'commit' ? [how.parent, how.commit.oid, how.path, how.commit.time] : [head, tip, path, Date.now()];
      const [before, left, old] = await Promise.all(
        [having, after, origin].map((oid) => oid && repository.blobAt(oid, then)),
      );
      const versions = {
        old: old ?? left,
        before,
        left: left ?? (then === path ? undefined : await repository.blobAt(after, path)),
      };
      return gaps.push({ name: fix.id, paths: [path, then], having, versions, time, ...texts, isStale: false });
    };
    if (fix.patch === undefined) {
      const [marker = '', absent = ''] = [fix.marker, fix.absent].map((text) => asBytes(text ?? '', { text: '' }));
      await add(movedTo, loss, { lost: marker, back: absent });
    }
    // Each hunk may have had a culprit of its own.
    const absent = located.filter(({ verdict }) => verdict === 'absent');
    const open = absent.length > 0 ? absent : located.filter(({ verdict }) => verdict !== 'present');
    const losses = open.length > 0 ? await lossesOf(repository, graph, open) : [];
    for (const [at, { path, hunk }] of open.entries())
      await add(path, losses[at], { lost: hunk.added, back: hunk.removed });
  }
  const mending = await mend(workspace, tip, gaps);
  return { ...mending, unmerged: [...unmerged, ...mending.unmerged] };
}
