import { declaredBy } from '../fixes/reconcile.js';
import { readList, readManifest } from '../fixes/records.js';
import { refsOf } from '../git/refs.js';
import type { Containment } from '../releases/answer.js';
import { containments } from '../releases/contains.js';
import { targetsOf } from '../releases/targets.js';
import { byVersion, versionIn } from '../releases/versions.js';
import type { Workspace } from '../workspace/workspace.js';

const LATEST_TAGS = 6;

/** Each registered fix in the `named` targets, or in the latest releases. */
export async function readReleases(workspace: Workspace, named: string[] | undefined): Promise<Containment[]> {
  const { repository } = workspace;
  if (declaredBy(readList(workspace), readManifest(workspace)).fixes.length === 0) return [];
  if (named?.length) return (await containments(workspace, await targetsOf(workspace, named), {})).results;
  const tags = (repository ? await refsOf(repository) : []).filter(
    ({ kind, name }) => kind === 'tags' && versionIn(name) !== undefined,
  );
  const latest = tags.sort((a, b) => byVersion(a.name, b.name)).slice(-LATEST_TAGS);
  return latest.length === 0 ? [] : (await containments(workspace, latest, {})).results;
}
