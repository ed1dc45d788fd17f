import type { Step } from '../../changes/steps.js';
import { isListedIn } from '../../fixes/listed.js';
import { readList } from '../../fixes/records.js';
import type { Spot } from '../../match/back/spot.js';
import { Versions } from '../../match/back/spot.js';
import { type LostFix, lostFixes } from '../../scan/lost-fix.js';
import { scanPending } from '../../scan/pending.js';
import type { Weighed } from '../../scan/weigh.js';
import { readBlob } from '../../workspace/change.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The earlier work that a run has taken back, if the gate would fail that. The task stands in for a commit's message. */
export async function undoneBy(workspace: Workspace, head: string, steps: Step[], task: string): Promise<LostFix[]> {
  const repository = workspace.requireRepository('a run');
  const list = readList(workspace);
  const { found, doubts } = await scanPending(workspace, head, head, {
    message: task,
    isListed: isListedIn([list], list),
  });
  for (const { message } of doubts) workspace.note(message);

  /** What was undone before the run began is not its doing. */
  const isByRun = async ({ shown: { file }, trace }: Spot) => {
    const step = steps.find(({ path, before }) => path === file || before?.path === file);
    if (!step?.before || step.before.blob === trace.from.before || !trace.left) return step !== undefined;
    const { bytes } = await step.before.content();
    const versions = new Versions(async (id) =>
      ((id === trace.left ? await readBlob(repository, id) : bytes) ?? '').toString('latin1').split('\n'),
    );
    return (await versions.stateOf(file, trace, 'at the start')) !== 'lost';
  };
  const own: Weighed[] = [];
  for (const one of found)
    if (one.standing === 'fails' && (await Promise.all(one.spots.map(isByRun))).includes(true)) own.push(one);
  return lostFixes(own, { withHunks: true });
}
