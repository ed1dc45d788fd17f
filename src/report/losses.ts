import { byId } from '../base/collections.js';
import type { FixResult } from '../fixes/results.js';
import type { VerifyResult } from '../fixes/verify.js';
import { requestOf } from '../fixes/wording.js';
import { historyRegressions, type Regression } from '../history/regressions.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import type { Change } from './change.js';
import { type Excerpt, excerptsOf } from './excerpts.js';
import { ifRead, type Part, partOf } from './part.js';

export interface Lost {
  id: string;
  /** Unset where today's files could not be asked, and the history alone records the loss. */
  result?: FixResult;
  regression?: Regression;
  excerpt?: Part<Excerpt | undefined>;
  /** The culprit's pull request. */
  request?: string;
}

/** The gate knows of the fixes whose entries the change has taken away, which `verify` cannot. Its losses come first. */
export async function readLosses(
  workspace: Workspace,
  options: WorkspaceOptions,
  now: VerifyResult | undefined,
  change: Change | undefined,
): Promise<Lost[]> {
  const today = now?.results.filter(({ status }) => status === 'regressed' || status === 'missing') ?? [];
  const results = [...byId([...(change?.result.newlyRegressed ?? []), ...today]).values()];
  const excerpts = await excerptsOf(workspace, results);
  const lost = new Map<string, Lost>();
  for (const result of results) {
    const request = await requestFor(workspace, result, change);
    lost.set(result.id, { id: result.id, result, excerpt: excerpts.get(result), request });
  }
  if (now?.ok) return [...lost.values()];
  const answer = await partOf(() => historyRegressions({ ...options, recorded: now === undefined }));
  // Whatever stops this query stops `verify` or the heat map too, and is shown there.
  for (const regression of ifRead(answer)?.regressions ?? [])
    lost.set(regression.id, { ...lost.get(regression.id), id: regression.id, regression });
  return [...lost.values()];
}

/** The merge that a CI service checks out does not name its pull request, but the job does. */
async function requestFor({ repository }: Workspace, { culprit }: FixResult, change: Change | undefined) {
  if (!culprit) return undefined;
  const base = change?.requestBase;
  const isOwn = change?.request && base && !(await repository?.holds(base, culprit.commit));
  return isOwn ? change.request : requestOf(culprit);
}
