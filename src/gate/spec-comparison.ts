import { type SpecStatus, statusOf } from '../agents/specs/approvals.js';
import { shellWord } from '../base/wording.js';
import type { CommitTree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { inCopyOf, ledgersIn } from './base-copy.js';
import { type Remark, remarkOnFile } from './task-remark.js';

/** What the branch has done to approved specs. An approval that was void on the base is not its doing. */
export async function compareSpecs(workspace: Workspace, base: CommitTree | undefined): Promise<Remark[]> {
  const before = await inCopyOf(workspace, base, async (copy, bring) => {
    await bring(await ledgersIn(base, '.witness/approvals'));
    await bring((await statusOf(copy)).specs.map(({ path }) => path));
    return new Map((await statusOf(copy)).specs.map((spec) => [spec.path, spec]));
  });
  const { specs, problems } = await statusOf(workspace);
  for (const problem of problems) workspace.note(`This approval counts for nothing: ${problem}`);
  const unapproved = [...before.keys()].filter((path) => !specs.some((spec) => spec.path === path));
  const all = [...specs, ...(await statusOf(workspace, unapproved)).specs];
  return all.flatMap((now) => remarkOn(before.get(now.path), now) ?? []);
}

function remarkOn(then: SpecStatus | undefined, { path, status, at, sha256 }: SpecStatus): Remark | undefined {
  const remark = (code: Remark['code'], what: string) => remarkOnFile(path, code, `${path} ${what}`);
  const remedy = `Put it back, or have a person run: witness spec approve ${shellWord(path)}`;
  const held = then?.status === 'approved';
  const isApprovedSince = at !== null && at > (then?.at ?? '');
  if (status === 'stale' && (held || isApprovedSince))
    return remark('spec-edited', `was edited after its approval. ${remedy}`);
  if (!held) return undefined;
  if (status === 'not-approved') return remark('approval-gone', `has lost its approval. ${remedy}`);
  if (status === 'missing') return remark('spec-gone', 'was approved, and is deleted or moved');
  return sha256 === then.sha256 ? undefined : remark('approved-anew', 'was edited, and approved anew');
}
