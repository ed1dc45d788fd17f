import { posix } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { once } from '../../base/memo.js';
import { short } from '../../base/wording.js';
import type { Commit } from '../../git/objects.js';
import { otherName } from '../../git/renames.js';
import type { Repository } from '../../git/repository.js';
import { isData } from '../../source/role.js';
import { committedChange, readBlob } from '../../workspace/change.js';
import { commitFiles } from '../../workspace/file-set.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Judge } from './judge.js';
import { majorOf } from './minor.js';
import { type ChangedFile, hunksOf, type Patch, standingOf } from './patch.js';

/** Less than Git asks of a rename: taken for a new file, the old code that moves with a fix would count as the fix. */
const RELATED = 0.25;

/** A merge is taken against its first parent. */
export async function parentOf(
  repository: Repository,
  { oid, parents: [parent] }: Commit,
): Promise<string | undefined> {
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
  const change = await committedChange(repository, from, to);
  const files = change.files.map(
    (file): ChangedFile => ({
      path: file.path,
      deleted: file.after === undefined,
      versions: once(async () => {
        const renamed = await otherName(change, file.path, file.after ? 'before' : 'after', RELATED);
        if (renamed && !file.after) return [];
        return [
          {
            before: await readBlob(repository, (renamed ?? file).before),
            after: await readBlob(repository, file.after),
          },
        ];
      }),
    }),
  );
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
        if ((await judge.inFile(hunk, own, inOwn)).verdict !== 'no-code') return true;
      return false;
    },
    filesBeside: async (path) =>
      [...(await own.list()).keys()].filter((other) => posix.dirname(other) === posix.dirname(path)),
    siblings: own.list,
  };
}
