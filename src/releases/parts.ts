// A fix that is made of commits: all of several, or any one of several.
import { WitnessError } from '../../ledger/errors.js';
import type { Hunk } from '../match/cut/hunk.js';
import { isMinor } from '../match/cut/minor.js';
import { parentOf, patchBetween } from '../match/cut/of-commits.js';
import { type Patch, standingOf } from '../match/cut/patch.js';
import { looksOf } from '../match/decide.js';
import type { Judge } from '../match/judge.js';
import { isData } from '../source/role.js';
import { commitFiles } from '../workspace/file-set.js';
import type { Workspace } from '../workspace/workspace.js';

export interface Part {
  patch: Patch;
  /** Where this clone has them: the commit, or a range's last, and what it is taken against. */
  commit?: string;
  base?: string;
}

/** A target has a fix if it has all the parts of one of its forms. */
export type Form = Part[];

export async function partOf(workspace: Workspace, judge: Judge, commit: string, from?: string): Promise<Part> {
  const repository = workspace.requireRepository('a fix that is a commit');
  const base = from ?? (await parentOf(repository, await repository.commit(commit)));
  return { commit, base, patch: await patchBetween(workspace, judge, base, commit) };
}

/** Undefined where `typed` is neither a revision nor a range. */
export async function typedPart(workspace: Workspace, judge: Judge, typed: string): Promise<Part | undefined> {
  const { repository } = workspace;
  const [, start, end = typed] = /^(.*?)\.{2,3}([^./].*|)$/.exec(typed) ?? [];
  const tip = await repository?.resolveTyped((end || 'HEAD').replace(/\^!$/, ''));
  if (!repository || !tip) return undefined;
  if (start === undefined) return partOf(workspace, judge, tip);
  const base = await (await repository.backend()).mergeBase(await repository.requireCommit(start || 'HEAD'), tip);
  if (base) return partOf(workspace, judge, tip, base);
  throw new WitnessError(
    'no-base',
    `the two ends of ${typed} have no commit in common in this clone. Check the range.`,
  );
}

/** What one part takes back of another has no say. What it rewrites has one only where the unfixed code stands. */
export async function summed(workspace: Workspace, judge: Judge, parts: Part[]): Promise<Form> {
  const repository = workspace.requireRepository('a fix that is a commit');
  const looksAt = async (hunk: Hunk, commit = '') =>
    looksOf(await judge.inFile(hunk, commitFiles(repository, commit), hunk.file));
  const form: Form = [];
  for (const part of parts) {
    const later = new Map<Hunk, string>();
    for (const { base, commit } of parts.filter((other) => other !== part && other.base))
      for (const hunk of part.patch.hunks)
        if ((await looksAt(hunk, base)) === 'present') later.set(hunk, await looksAt(hunk, commit));
    const counts = (hunk: Hunk, looks: string) =>
      (later.get(hunk) ?? 'present') === 'present' || (later.get(hunk) !== 'absent' && looks === 'absent');
    form.push({ ...part, patch: { ...part.patch, counts } });
  }
  return form;
}

/** Commits that follow one another are parts of one fix, and those on different lines are forms of it. */
export async function formsOf(workspace: Workspace, judge: Judge, commits: string[]): Promise<Form[]> {
  const repository = workspace.requireRepository('a fix that is a commit');
  const all: Part[] = [];
  for (const commit of commits) all.push(await partOf(workspace, judge, commit));
  // A record often names the release that brought the fix out, too.
  const isCode = (hunk: Hunk) =>
    standingOf(hunk.file, (path) => workspace.kindOf(path)) === 'source' && !isData(hunk.file) && !isMinor(hunk);
  const ofCode = all.filter(({ patch }) => patch.hunks.some(isCode));
  const parts = ofCode.length > 0 ? ofCode : all.filter(({ patch }) => patch.hunks.length > 0);
  const lines: Part[][] = [];
  for (const part of parts) {
    const line: Part[] = [];
    for (const other of parts)
      if (other === part || (await repository.holds(part.commit ?? '', other.commit ?? ''))) line.push(other);
    lines.push(line);
  }
  const whole = lines.filter(
    (line) => !lines.some((other) => other.length > line.length && line.every((part) => other.includes(part))),
  );
  const forms: Form[] = [];
  for (const line of whole) forms.push(await summed(workspace, judge, line));
  return forms;
}
