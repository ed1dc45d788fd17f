import { byId } from '../base/collections.js';
import type { FixResult } from '../fixes/results.js';
import type { VerifyResult } from '../fixes/verify.js';
import { requestOf } from '../fixes/wording.js';
import { historyRegressions, type Regression } from '../history/regressions.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import type { Change } from './change.js';
import { type Excerpt, excerptsOf, fileOf } from './excerpts.js';
import { orNothing, type Part } from './part.js';

export interface Lost {
  id: string;
  /** Unset where today's files could not be asked, and the history alone records the loss. */
  result?: FixResult;
  regression?: Regression;
  /** Each hunk of a whole fix, or the one place of a marker. */
  places: Place[];
}

export interface Place {
  /** The fix as if it were lost only here. */
  result: FixResult;
  excerpt: Part<Excerpt | undefined>;
  /** The culprit's pull request. */
  request: string | undefined;
}

function placesOf(fix: FixResult): FixResult[] {
  if (!fix.hunks?.length) return [fix];
  return fix.hunks.map(({ culprit, culpritNote = fix.culpritNote, ...hunk }) => {
    const shared = fix.culprit && hunk.file !== fileOf(fix) ? { ...fix.culprit, file: hunk.file } : fix.culprit;
    return { ...fix, culprit: culprit === undefined ? shared : culprit, culpritNote, line: hunk.line, hunks: [hunk] };
  });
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
  const parts = results.map(placesOf);
  const excerpts = await excerptsOf(workspace, parts.flat());
  const lost = new Map<string, Lost>();
  for (const [at, result] of results.entries()) {
    const places: Place[] = [];
    for (const part of parts[at] ?? [])
      places.push({ result: part, excerpt: excerpts.get(part), request: await requestFor(workspace, part, change) });
    lost.set(result.id, { id: result.id, result, places });
  }
  if (now?.ok) return [...lost.values()];
  const answer = await orNothing(() => historyRegressions({ ...options, recorded: now === undefined }));
  // Whatever stops this query stops `verify` or the heat map too, and is shown there.
  for (const regression of answer?.regressions ?? [])
    lost.set(regression.id, { places: [], ...lost.get(regression.id), id: regression.id, regression });
  return [...lost.values()];
}

/** The merge that a CI service checks out does not name its pull request, but the job does. */
async function requestFor({ repository }: Workspace, { culprit }: FixResult, change: Change | undefined) {
  if (!culprit) return undefined;
  const base = change?.requestBase;
  const isOwn = change?.request && base && !(await repository?.holds(base, culprit.commit));
  return isOwn ? change.request : requestOf(culprit);
}
