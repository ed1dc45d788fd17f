// Of the fixes that a branch has taken back in silence, those whose undo looks like an accident: its message does not name
// them and, unless they are security fixes, is not about them either. All the signs of the gate would take seconds for each.
import { CommitGraph } from '../git/graph.js';
import { locate } from '../match/find/in-tree.js';
import { Judge } from '../match/judge.js';
import { lossesOf } from '../match/trace/of-hunks.js';
import { names, ownClaims, reasonFor } from '../scan/announcement.js';
import { NEARLY_ABOUT } from '../scan/facts.js';
import { isSecurityFix } from '../scan/fix-commits.js';
import { messagesOf } from '../scan/since-base.js';
import { overlapOf } from '../scan/topic.js';
import { commitFiles } from '../workspace/file-set.js';
import type { Workspace } from '../workspace/workspace.js';
import { partOf } from './parts.js';

/** Gives each of them its culprit. `fixes` has the oldest first. */
export async function accidentsIn(workspace: Workspace, tip: string, fixes: string[]): Promise<Map<string, string>> {
  const repository = workspace.requireRepository('backports');
  const judge = new Judge();
  const files = commitFiles(repository, tip);
  const culprits = new Map<string, string>();
  const said = fixes[0] ? [...(await messagesOf(repository, fixes[0], tip)).values()] : [];
  const silent = [];
  for (const fix of fixes.filter((one) => said.every((message) => reasonFor(message, one) === undefined))) {
    const { patch } = await partOf(workspace, judge, fix);
    const { located } = await locate(judge, patch, files, 'none');
    const place = located.find(({ verdict }) => verdict === 'absent');
    if (place) silent.push({ fix, place });
  }
  if (silent.length === 0) return culprits;
  const places = silent.map(({ place }) => place);
  const losses = await lossesOf(repository, await CommitGraph.of(repository, tip), places);
  for (const [at, { fix, place }] of silent.entries()) {
    const [loss, work] = [losses[at], await repository.commit(fix)];
    if (loss?.kind !== 'commit') continue;
    const { message } = loss.commit;
    const topic = { subject: work.subject, lost: place.hunk.added, back: place.hunk.removed, texts: [] };
    const isMeant = !isSecurityFix(work) && overlapOf(message, topic).weight >= NEARLY_ABOUT;
    if (!isMeant && !names(await ownClaims(repository, [message]), work, [])) culprits.set(fix, loss.commit.oid);
  }
  return culprits;
}
