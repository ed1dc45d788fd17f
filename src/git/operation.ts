import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import type { Repository } from './repository.js';

/** The three commits of a merge, rebase, cherry-pick or revert that has stopped. */
export interface Operation {
  base: string | undefined;
  ours: string;
  theirs: string | undefined;
}

export async function operationUnderWay(repository: Repository): Promise<Operation | undefined> {
  const ours = await repository.head();
  if (!ours) return undefined;
  const { gitDir } = repository.location;
  // REBASE_HEAD can outlive its rebase.
  const rebasing = ['rebase-merge', 'rebase-apply'].some((folder) => existsSync(join(gitDir, folder)));
  const parentOf = async (commit: string) => (await repository.commit(commit)).parents[0];

  const merged = await repository.resolve('MERGE_HEAD');
  if (merged) return { base: await (await repository.backend()).mergeBase(ours, merged), ours, theirs: merged };
  const picked =
    (await repository.resolve('CHERRY_PICK_HEAD')) ?? (rebasing ? await repository.resolve('REBASE_HEAD') : undefined);
  if (picked) return { base: await parentOf(picked), ours, theirs: picked };
  const reverted = await repository.resolve('REVERT_HEAD');
  return reverted ? { base: reverted, ours, theirs: await parentOf(reverted) } : undefined;
}

/**
 * What `git merge` is about to commit, if it has started this process. It writes MERGE_HEAD only after its
 * pre-merge-commit hook, but has named what it merges in the environment. Later hooks inherit those names too.
 */
export async function mergingByItself(repository: Repository): Promise<string[]> {
  const [head, merged] = [await repository.head(), [] as string[]];
  for (const name of Object.keys(process.env)) {
    const theirs = /^GITHEAD_[0-9a-f]+$/.test(name) && (await repository.resolve(name.slice('GITHEAD_'.length)));
    if (head && theirs && (await (await repository.backend()).mergeBase(head, theirs)) !== theirs) merged.push(theirs);
  }
  return merged;
}

/** What a file such as MERGE_HEAD or MERGE_MSG holds. Under reftable, Git keeps only some of them as files. */
export const stateFile = ({ location }: Repository, name: string) =>
  ifExists(() => readFileSync(join(location.gitDir, name), 'utf8')) ?? '';

/** The commits that the next commit merges. */
export async function beingMerged(repository: Repository): Promise<string[]> {
  return stateFile(repository, 'MERGE_HEAD').match(/\w+/g) ?? mergingByItself(repository);
}
