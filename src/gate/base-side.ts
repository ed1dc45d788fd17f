import { WitnessError } from '../../ledger/errors.js';
import type { FixList } from '../fixes/list.js';
import { storedList } from '../fixes/list-store.js';
import { type Manifest, parseManifest } from '../fixes/manifest.js';
import { type Declared, declaredBy, reconcile } from '../fixes/reconcile.js';
import { attempt, configAt, lastValid, type Stored, storedDocument } from '../workspace/committed.js';
import { CommitTree } from '../workspace/tree.js';
import type { OwnFile, OwnFiles, Workspace } from '../workspace/workspace.js';

/** Our files as a commit of the base has them. */
export type BaseSide = Awaited<ReturnType<typeof readBaseSide>>;

/** Without a commit, a base that has nothing. */
export async function readBaseSide(workspace: Workspace, commit: string | undefined) {
  const { config, files } = await layoutAt(workspace, commit);
  const read = <T>(stored: Stored<T>) => (commit === undefined ? undefined : lastValid(workspace, commit, stored));
  const list = await read(storedList(workspace, files.fixes));
  const manifest = await read(storedDocument(workspace, files.manifest, parseManifest));
  const declared = declaredBy(list, manifest);
  return { commit, config, files, list, manifest, declared, reconciled: reconcile(manifest?.fixes ?? [], declared) };
}

/**
 * Where a commit keeps our files. Its own config says so, so that a branch cannot point elsewhere. Only a file that is
 * not there is looked for where today's config has it: the toolkit that we replace named its files by flags alone.
 */
export async function layoutAt(workspace: Workspace, commit: string | undefined) {
  const config = await configAt(workspace, commit);
  const own = workspace.filesUnder(config);
  // The hooks judge by the commit's config, also while today's is half edited.
  const today = await attempt(workspace.files);
  if (commit === undefined || today instanceof WitnessError) return { config, files: own };
  const tree = new CommitTree(workspace.requireRepository('a base'), commit);
  const has = async (file: OwnFile | undefined) => file?.path !== undefined && tree.tracks(file.path);
  const placeOf = async <K extends keyof OwnFiles>(kind: K) => ((await has(own[kind])) ? own : today)[kind];
  const files = {
    fixes: await placeOf('fixes'),
    manifest: await placeOf('manifest'),
    history: await placeOf('history'),
  };
  return { config, files };
}

/** What a branch of `base` declares. Bringing in a version 1 manifest must not loosen a definition that the base has. */
export function declaredAfter(base: BaseSide, list: FixList | undefined, manifest: Manifest | undefined): Declared {
  const { fixes, retired } = declaredBy(list, base.manifest?.version === 2 ? undefined : manifest);
  const strict = new Set(base.reconciled.fixes.filter((fix) => !fix.plain).map(({ id }) => id));
  return { fixes: fixes.map((fix) => (fix.plain && strict.has(fix.id) ? { ...fix, plain: false } : fix)), retired };
}
