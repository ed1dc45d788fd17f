import { WitnessError } from '../../../ledger/errors.js';
import { short } from '../../base/wording.js';
import type { Commit, FileChange } from '../../git/objects.js';
import { otherName } from '../../git/renames.js';
import type { Repository } from '../../git/repository.js';
import { isData } from '../../source/role.js';
import { changeOf, readBlob } from '../../workspace/change.js';
import { ifValid } from '../../workspace/committed.js';
import { commitFiles } from '../../workspace/file-set.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Judge } from '../judge.js';
import { RELATED_FILES } from '../thresholds.js';
import { majorOf } from './minor.js';
import { type ChangedFile, hunksOf, type Patch, standingOf } from './patch.js';

/** A merge is taken against its first parent. */
export async function parentOf(repository: Repository, { oid, parents }: Commit): Promise<string | undefined> {
  const [parent] = parents;
  if (parent === undefined || !repository.boundary().has(oid) || (await repository.resolve(parent))) return parent;
  throw new WitnessError('no-base', `this shallow clone lacks the parent of ${short(oid)}. Run: git fetch --unshallow`);
}

/** The patch that leads from one commit to another, in all of its files or `only` in these. */
export async function patchBetween(
  workspace: Workspace,
  judge: Judge,
  from: string | undefined,
  to: string,
  only?: Set<string>,
): Promise<Patch> {
  const repository = workspace.requireRepository('a fix that is a commit');
  return patchOf(workspace, judge, await repository.changedFiles(from, to), to, only);
}

/** The same, where the files in which the commit `to` differs are known. */
export async function patchOf(
  workspace: Workspace,
  judge: Judge,
  changed: FileChange[],
  to: string,
  only?: Set<string>,
): Promise<Patch> {
  const repository = workspace.requireRepository('a fix that is a commit');
  const files = changedFilesOf(repository, judge, changed);
  const own = commitFiles(repository, to);
  const kindOf = (path: string) => workspace.kindOf(path);
  const isAsked = ({ path }: ChangedFile) => only?.has(path) ?? true;
  const hasMore = files.some(
    (file) => !isAsked(file) && !isData(file.path) && standingOf(file.path, kindOf) === 'source',
  );
  const hunks = await hunksOf(files.filter(isAsked), kindOf);
  return {
    hunks: hasMore ? majorOf(hunks) : hunks,
    async isLookAlike(hunk, path) {
      // The target may have the fix's tree below any folder.
      const paths = path.split('/').map((_, depth, names) => names.slice(depth).join('/'));
      for (const inOwn of paths.filter((one) => one !== hunk.file))
        if ((await judge.inFile(hunk, own, inOwn)).evidence) return true;
      return false;
    },
    siblings: own.list,
  };
}

export function changedFilesOf(repository: Repository, judge: Judge, changed: FileChange[]): ChangedFile[] {
  const change = changeOf(repository, changed);
  const textOf = (blob: string | undefined, path: string) =>
    ifValid(() => judge.versions.of(blob, path, async () => (await readBlob(repository, blob)) ?? Buffer.alloc(0)));
  return changed.map(
    (file): ChangedFile => ({
      path: file.path,
      deleted: file.after === undefined,
      async versions() {
        const renamed =
          file.before && file.after
            ? undefined
            : await otherName(change, file.path, file.after ? 'before' : 'after', RELATED_FILES);
        if (renamed && !file.after) return [];
        const [before, after] = await Promise.all(
          [(renamed ?? file).before, file.after].map((blob) => textOf(blob, file.path)),
        );
        return [{ before, after }];
      },
    }),
  );
}
