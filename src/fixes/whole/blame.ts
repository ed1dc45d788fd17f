import { CommitGraph } from '../../git/graph.js';
import { blameFor } from '../../match/trace/loss.js';
import { lossesOf } from '../../match/trace/of-hunks.js';
import type { Inquiry, Inspection } from '../inspection.js';
import { MOST_PLACES, openAmong } from './judging.js';

/** Gives each its `loss`, and a later place its own culprit where that is another. */
export async function blame({ workspace, tree }: Inquiry, lost: Inspection[]): Promise<void> {
  const { repository } = workspace;
  const tip = tree.commit ?? (await repository?.head());
  const places = lost.map(({ located = [] }) => openAmong(located).slice(0, MOST_PLACES));
  const losses =
    repository && tip ? await lossesOf(repository, await CommitGraph.of(repository, tip), places.flat()) : [];
  for (const [index, inspection] of lost.entries()) {
    const own = losses.splice(0, places[index]?.length ?? 0);
    inspection.loss = own[0] ?? { kind: repository ? 'never' : 'no-repository' };
    const first = blameFor(inspection.loss);
    inspection.shown = inspection.shown?.map((hunk, at) => {
      const { culprit, culpritNote } = blameFor(own[at] ?? inspection.loss);
      const isSame = culprit?.commit === first.culprit?.commit && culpritNote === first.culpritNote;
      return isSame ? hunk : { ...hunk, culprit, culpritNote };
    });
  }
}
