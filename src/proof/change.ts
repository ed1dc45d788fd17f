// The change that is to be proven, as the files that differ between two trees.

import { join } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { requireText } from '../base/options.js';
import { short } from '../base/wording.js';
import type { Version } from '../changes/contents.js';
import type { Step } from '../changes/steps.js';
import { declaredBy } from '../fixes/reconcile.js';
import { readList, readManifest } from '../fixes/records.js';
import { filesOf, type Stored, SUBMODULE, SYMLINK } from '../git/checkout.js';
import type { Repository } from '../git/repository.js';
import { parentOf } from '../match/cut/of-commits.js';
import { sourceOf } from '../source/source.js';
import { findBase } from '../workspace/base.js';
import { attempt } from '../workspace/committed.js';
import { isOwn } from '../workspace/file-kinds.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Content, contentOf, contentOnDisk, filesFrom, type Overlay, uncommittedFiles } from './overlay.js';

export interface Range {
  /** Undefined before the first commit. */
  from: string | undefined;
  /** Undefined for the working tree. */
  to: string | undefined;
}

export interface ChangedFile {
  path: string;
  before: Content | null;
  after: Content | null;
}

export function unchanged(path: string, content: Content | null): ChangedFile {
  return { path, before: content, after: content };
}

export const overlayOf = (files: ChangedFile[], side: 'before' | 'after'): Overlay =>
  new Map(files.map((file) => [file.path, file[side]]));

export const asOnDisk = ({ root }: Workspace, path: string) => unchanged(path, contentOnDisk(join(root, path)));

/** From what a person has typed: a revision or a registered id, and a base. */
export async function rangeOf(workspace: Workspace, fix: string | undefined, base: string | undefined): Promise<Range> {
  const repository = workspace.requireRepository('a proof');
  if (fix === undefined) {
    const from = base === undefined ? await repository.head() : (await findBase(workspace, base))?.commit;
    return { from, to: undefined };
  }
  const to = await commitNamed(workspace, repository, requireText(fix, 'the fix'));
  if (base === undefined) return { from: await parentOf(repository, await repository.commit(to)), to };
  const other = await repository.requireCommit(requireText(base, '--base'));
  const from = await (await repository.backend()).mergeBase(to, other);
  if (from) return { from, to };
  throw new WitnessError('no-base', `${fix} and ${base} have no commit in common in this clone. Check --base.`);
}

async function commitNamed(workspace: Workspace, repository: Repository, typed: string): Promise<string> {
  workspace.requireIfExplicit(workspace.files().fixes);
  const entry = declaredBy(readList(workspace), readManifest(workspace)).fixes.find(({ id }) => id === typed);
  if (entry && entry.commit === undefined)
    throw new WitnessError('usage', `${typed} is registered without a commit. Name the commit that made the fix.`);
  return repository.requireCommit(entry?.commit ?? typed);
}

export async function changedFiles(workspace: Workspace, { from, to }: Range): Promise<ChangedFile[]> {
  const repository = workspace.requireRepository('a proof');
  const tip = to ?? (await repository.head());
  const list = async (commit?: string) => filesOf(workspace.root, from === tip ? null : (commit ?? null));
  const [old, now] = await Promise.all([list(from), list(tip)]);
  const differs = (a?: Stored, b?: Stored) => a?.blob !== b?.blob || a?.mode !== b?.mode;
  const after: Overlay = new Map();
  for (const path of new Set([...old.keys(), ...now.keys()])) {
    if (!differs(old.get(path), now.get(path))) continue;
    if ([old, now].some((side) => side.get(path)?.mode === SUBMODULE))
      workspace.note(`The submodule ${path} is as in ${short(tip ?? '')} in every run: its change is not taken out.`);
    else after.set(path, await contentOf(repository, path, now.get(path)));
  }
  if (to === undefined) for (const [path, content] of await uncommittedFiles(repository)) after.set(path, content);
  const before = await filesFrom(repository, from, [...after.keys()].sort());
  return [...before]
    .map(([path, content]) => ({ path, before: content, after: after.get(path) ?? null }))
    .filter((file) => !isOwn(file.path, workspace.config()) && !isSame(file.before, file.after));
}

/** A file whose bytes cannot be had, being too large or a submodule, stays as it is now in every state. */
export async function filesOfSteps(steps: Step[]): Promise<ChangedFile[]> {
  const held = async (version: Version | undefined) => {
    const bytes = (await version?.content())?.bytes;
    return version ? bytes && { bytes, mode: version.mode } : null;
  };
  const files: ChangedFile[] = [];
  for (const step of steps) {
    const [before, after] = [await held(step.before), await held(step.after)];
    if (before === undefined || after === undefined) continue;
    const from = step.before?.path ?? step.path;
    if (from !== step.path) files.push({ path: from, before, after: null });
    files.push({ path: step.path, before: from === step.path ? before : null, after });
  }
  return files;
}

function isSame(a: Content | null, b: Content | null): boolean {
  return a && b ? a.mode === b.mode && a.bytes.equals(b.bytes) : a === b;
}

/** Whether a file's code is as it was, and only its comments or blank lines differ. */
export async function changesOnlyComments({ path, before, after }: ChangedFile): Promise<boolean> {
  const [old, now] = [await sourceOf(path, before?.bytes), await sourceOf(path, after?.bytes)];
  if (!now?.language || now.text === (old?.text ?? '')) return false;
  // A comment within a line leaves spaces behind, and indentation may be code.
  const codeOf = (text: string) =>
    text
      .replace(/(?<=\S) +/g, ' ')
      .replace(/\s+$/gm, '')
      .replace(/^\n+/, '');
  return (await attempt(() => codeOf(old ? old.liveText() : '') === codeOf(now.liveText()))) === true;
}

/** A regular file's text. */
export function textOf(content: Content | null): string {
  return content && content.mode !== SYMLINK ? content.bytes.toString() : '';
}
