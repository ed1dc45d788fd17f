// The patch that puts lost fixes back.
import type { Inspection } from '../fixes/inspection.js';
import { CommitGraph } from '../git/graph.js';
import { patches } from '../git/patches.js';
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
      const [before, left, old, made] = await Promise.all(
        [having, after, origin, commit].map((oid) => oid && repository.blobAt(oid, then)),
      );
      const versions = {
        old: old ?? left,
        made: old ? made : before,
        before,
        left: left ?? (then === path ? undefined : await repository.blobAt(after, path)),
      };
      if (before === versions.left) return undefined;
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
    // Its imports and its tests are in no hunk, and have mostly gone in the same step.
    const step = loss?.kind === 'commit' || loss?.kind === 'uncommitted' ? loss : undefined;
    for await (const run of patches(repository, commit && origin && step ? [`${commit} ${origin}`] : []))
      for (const { path, edits } of run.flatMap(({ files }) => files)) {
        const [lost = '', back = ''] = (['added', 'removed'] as const).map((side) =>
          edits()
            ?.flatMap((edit) => edit[side])
            .join('\n'),
        );
        const isMoved = gaps.some(({ paths: [now, then] }) => then === path && now !== path);
        if (workspace.kindOf(path) !== 'own' && !isMoved)
          await add(path, step?.kind === 'commit' ? { ...step, path } : step, { lost, back });
      }
  }
  const mending = await mend(workspace, tip, gaps);
  return { ...mending, unmerged: [...unmerged, ...mending.unmerged] };
}
