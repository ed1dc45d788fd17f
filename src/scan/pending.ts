// What is not committed yet is scanned as the commit that it would be.
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import { changedPaths, untrackedPaths } from '../git/checkout.js';
import { Draft, UNCOMMITTED } from '../git/draft.js';
import { beingMerged, stateFile } from '../git/operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { TRAILER } from './announcement.js';
import { type BaseScan, type SinceOptions, scanSince } from './since-base.js';

/** Where no message can be read yet, it stands for the trailer. */
export const UNDOES_VARIABLE = 'WITNESS_UNDOES';
/** Bytes. An untracked file matters only as a place that code has moved to, and a larger one is none. */
const LARGEST_UNTRACKED = 1024 * 1024;

export interface Pending {
  /** By default the working tree. */
  isStaged?: boolean;
  /** By default what Git has prepared for a merge or a revert. */
  message?: string;
}

/** The next commit, or HEAD if that would change nothing. */
export async function nextCommit(
  workspace: Workspace,
  head: string,
  { isStaged, message }: Pending = {},
): Promise<string> {
  const repository = workspace.requireRepository('scan');
  // A clone made with --no-checkout has not deleted its files.
  if (!isStaged && readdirSync(repository.location.top).length === 1 && (await repository.filesOf(head)).size > 1)
    return head;
  const [changed, untracked, pointers, merged] = await Promise.all([
    changedPaths(workspace.root, head, isStaged),
    isStaged ? [] : untrackedPaths(workspace.root),
    // A submodule counts as it is staged. Its checkout is often just behind.
    existsSync(join(repository.location.top, '.gitmodules')) ? changedPaths(workspace.root, head, true) : [],
    beingMerged(repository),
  ]);
  const isSmall = (path: string) => {
    const stats = ifExists(() => lstatSync(workspace.fileAt(path).absolute));
    return stats?.isFile() === true && stats.size <= LARGEST_UNTRACKED;
  };
  // A new file takes nothing back, unless it holds code that had been deleted.
  const paths = [...changed, ...untracked.filter((path) => workspace.kindOf(path) !== 'generated' && isSmall(path))];
  if (merged.length === 0 && [...paths, ...pointers].every((path) => workspace.kindOf(path) === 'own')) return head;

  const draft = new Draft(repository, workspace.scratch());
  draft.fromIndex();
  const [reverted] = await Promise.all([repository.resolve('REVERT_HEAD'), isStaged ? undefined : draft.add(paths)]);
  const paragraphs = [
    message ?? stateFile(repository, 'MERGE_MSG').replace(/^#.*\n?/gm, ''),
    reverted ? `This reverts commit ${reverted}.` : '',
    ...(workspace.env[UNDOES_VARIABLE]?.split(/[;\n]/) ?? []).map((one) => `${TRAILER}: ${one.trim()}`),
  ];
  return draft.commit([head, ...merged], `${paragraphs.join('\n\n').trim()}\n`);
}

/** What the commits since a base and the next one take back. `tip` is that next one. */
export async function scanPending(
  workspace: Workspace,
  since: string,
  head: string,
  options: SinceOptions & Pending,
): Promise<BaseScan & { tip: string }> {
  const tip = await nextCommit(workspace, head, options);
  if (tip === since) return { commits: 0, fixes: 0, found: [], doubts: [], tip };
  const scanned = await scanSince(workspace, since, tip, options);
  if (tip === head) return { ...scanned, tip };
  const named = { oid: UNCOMMITTED, subject: 'Not committed yet' };
  const found = scanned.found.map((one) =>
    one.undoer.oid === tip ? { ...one, undoer: { ...one.undoer, ...named } } : one,
  );
  return { ...scanned, commits: scanned.commits - 1, found, tip };
}
