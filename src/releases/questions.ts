// From what a person names to the fixes that are asked about.

import { WitnessError } from '../../ledger/errors.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { requireText } from '../base/options.js';
import type { Fix } from '../fixes/fix.js';
import { declaredBy } from '../fixes/reconcile.js';
import { readList, readManifest } from '../fixes/records.js';
import { readPatch } from '../fixes/whole/store.js';
import { asPatch } from '../fixes/whole/stored-patch.js';
import { parentOf, patchBetween } from '../match/cut/of-commits.js';
import type { Patch } from '../match/cut/patch.js';
import { patchInFile } from '../match/cut/patch-file.js';
import type { Judge } from '../match/judge.js';
import { readFile } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';
import { onDisk } from './targets.js';

export type Question = { name: string; subject: string } & ({ patch: Patch } | { marked: Fix });

/** Without `typed`, every registered fix. */
export async function questionsOf(workspace: Workspace, judge: Judge, typed: string | undefined): Promise<Question[]> {
  const found = typed === undefined ? undefined : await onDisk(workspace, requireText(typed, 'the fix'));
  if (typed !== undefined && found && !found.isFolder) {
    const bytes = readFile(found.path, typed, { ...DOCUMENT_LIMIT, of: 'a patch' }) ?? Buffer.alloc(0);
    return [withHunks({ name: typed, subject: '', patch: await patchInFile(typed, bytes) })];
  }
  workspace.requireIfExplicit(workspace.files().fixes);
  const fixes = declaredBy(readList(workspace), readManifest(workspace)).fixes.filter(({ id }) => id === (typed ?? id));
  if (typed !== undefined && fixes.length === 0) return [withHunks(await ofRevision(workspace, judge, typed))];
  if (fixes.length === 0)
    throw new WitnessError(
      'not-found',
      'nothing is registered, so name the fix: a revision, a range or a patch file. See `witness contains --help`.',
    );
  const questions: Question[] = [];
  for (const fix of fixes) questions.push(await ofEntry(workspace, judge, fix));
  return questions;
}

function withHunks(question: Question & { patch: Patch }): Question {
  if (question.patch.hunks.length > 0) return question;
  throw new WitnessError(
    'invalid-input',
    `${question.name} changes no text, so there is nothing to look for. It is empty, or only renames files or changes binary ones.`,
  );
}

/** An entry's marker is the last resort, since it knows nothing of the unfixed code. */
async function ofEntry(workspace: Workspace, judge: Judge, fix: Fix): Promise<Question> {
  if (fix.patch !== undefined)
    return { name: fix.id, subject: fix.desc, patch: asPatch(await readPatch(workspace, fix.patch)) };
  const { repository } = workspace;
  const oid = fix.commit === undefined || fix.amended !== undefined ? undefined : await repository?.resolve(fix.commit);
  const patch = oid && !repository?.boundary().has(oid) ? (await ofRevision(workspace, judge, oid)).patch : undefined;
  return { name: fix.id, subject: fix.desc, ...(patch?.hunks.length ? { patch } : { marked: fix }) };
}

async function ofRevision(workspace: Workspace, judge: Judge, typed: string): Promise<Question & { patch: Patch }> {
  const { repository } = workspace;
  const [, start, end = typed] = /^(.*?)\.{2,3}([^./].*|)$/.exec(typed) ?? [];
  const tip = await repository?.resolveTyped((end || 'HEAD').replace(/\^!$/, ''));
  if (!repository || !tip) {
    const hint = repository?.boundary().size ? ' This is a shallow clone: run `git fetch --unshallow`.' : '';
    throw new WitnessError('not-found', `"${typed}" is no revision, registered id or patch file.${hint}`);
  }
  const commit = await repository.commit(tip);
  if (start === undefined)
    return {
      name: typed,
      subject: commit.subject,
      patch: await patchBetween(workspace, judge, await parentOf(repository, commit), tip),
    };
  const base = await (await repository.backend()).mergeBase(await repository.requireCommit(start || 'HEAD'), tip);
  if (!base)
    throw new WitnessError(
      'no-base',
      `the two ends of ${typed} have no commit in common in this clone. Check the range.`,
    );
  return { name: typed, subject: '', patch: await patchBetween(workspace, judge, base, tip) };
}
