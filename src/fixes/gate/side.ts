import { CONFIG_FILE, type Config, parseConfig } from '../../config/config.js';
import { lastValid } from '../../workspace/committed.js';
import type { OwnFiles, Workspace } from '../../workspace/workspace.js';
import { type FixList, parseList } from '../list.js';
import { type Manifest, parseManifest } from '../manifest.js';
import { type Declared, declaredBy, type Reconciled, reconcile } from '../reconcile.js';

/** Our files as a commit of the base has them. Its own config says where they are, so a branch cannot point elsewhere. */
export interface BaseSide {
  config: Config;
  files: OwnFiles;
  list: FixList | undefined;
  manifest: Manifest | undefined;
  declared: Declared;
  reconciled: Reconciled;
}

/** Without a commit, a base that has nothing. */
export async function readBaseSide(workspace: Workspace, commit: string | undefined): Promise<BaseSide> {
  const config =
    (commit && (await lastValid(workspace, commit, workspace.fileAt(CONFIG_FILE), parseConfig))) ||
    parseConfig(undefined);
  const files = workspace.filesUnder(config);
  const list = commit === undefined ? undefined : await lastValid(workspace, commit, files.fixes, parseList);
  const manifest = commit === undefined ? undefined : await lastValid(workspace, commit, files.manifest, parseManifest);
  const declared = declaredBy(list, manifest);
  return { config, files, list, manifest, declared, reconciled: reconcile(manifest?.fixes ?? [], declared) };
}

/** What a branch of `base` declares. Bringing in a version 1 manifest must not loosen a definition that the base has. */
export function declaredAfter(base: BaseSide, list: FixList | undefined, manifest: Manifest | undefined): Declared {
  const { fixes, retired } = declaredBy(list, base.manifest?.version === 2 ? undefined : manifest);
  const strict = new Set(base.reconciled.fixes.filter((fix) => !fix.plain).map(({ id }) => id));
  return { fixes: fixes.map((fix) => (fix.plain && strict.has(fix.id) ? { ...fix, plain: false } : fix)), retired };
}
