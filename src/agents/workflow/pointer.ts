// Which workflow this worktree has started or resumed. It is kept in the Git directory, so teammates never see it.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { replaceFile } from '../../../ledger/replace.js';
import { branchOf } from '../../git/local-history.js';
import { type Location, locate } from '../../git/location.js';
import { namesIn, textAt } from '../../workspace/files.js';
import { ledgerPathOf } from './ledger-path.js';

export interface FlowPointer {
  id: string;
  /** The last event that was recorded here. A ledger without it has been cut or swapped. */
  event: string;
  /** For other worktrees to find the ledger by. */
  root: string;
  /** The root, from the top of the worktree. It still holds when that is moved, or mounted elsewhere. */
  folder: string;
  closed: boolean;
  /** On another branch, the workflow's ledger may rightly be absent or older. */
  branch: string;
}

export const pointerPath = (gitDir: string) => join(gitDir, 'witness', 'flow.json');

/** The newest first. `parked` are those that were still open on other branches when it was written. */
function pointersOf(gitDir: string): FlowPointer[] {
  const text = textAt(pointerPath(gitDir));
  if (text === undefined) return [];
  try {
    const { parked = [], ...newest } = JSON.parse(text);
    return [newest, ...parked];
  } catch {
    throw new WitnessError(
      'invalid-input',
      `${pointerPath(gitDir)} cannot be read. Delete it, and run: witness flow resume <id>`,
    );
  }
}

/** To come back to a workflow's branch is to come back to its gates. */
export function readPointer(gitDir: string): FlowPointer | undefined {
  const pointers = pointersOf(gitDir);
  if (pointers.length < 2) return pointers[0];
  const current = branchOf(gitDir);
  return (
    pointers.find(({ closed, branch }) => !closed && branch === current) ??
    pointers.find(({ root, id }) => existsSync(join(root, ledgerPathOf(id)))) ??
    pointers[0]
  );
}

/** The root of the workflow of the worktree around a folder, since hooks are not told of a `--root`. */
export function flowRootAround(folder: string): string | undefined {
  const location = locate(folder);
  const pointer = location && readPointer(location.gitDir);
  const root = pointer && join(location.top, pointer.folder);
  return root && existsSync(root) ? root : undefined;
}

/** Of every worktree of the repository. */
export function gitDirsOf({ commonDir }: Location): string[] {
  const linked = namesIn(join(commonDir, 'worktrees'));
  return [commonDir, ...linked.map((name) => join(commonDir, 'worktrees', name))];
}

/** The other worktrees in which this workflow is active. */
export function holdersOf(location: Location, id: string): { gitDir: string; root: string }[] {
  return gitDirsOf(location).flatMap((other) => {
    const pointer = other === location.gitDir ? undefined : pointersOf(other).find((one) => one.id === id);
    return pointer && !pointer.closed ? { gitDir: other, root: pointer.root } : [];
  });
}

export function writePointer(gitDir: string, pointer: Omit<FlowPointer, 'branch'>): void {
  const branch = branchOf(gitDir);
  const parked = pointersOf(gitDir).filter((one) => !one.closed && one.id !== pointer.id && one.branch !== branch);
  store(gitDir, [{ ...pointer, branch }, ...parked]);
}

/** A commit may tie the ledger to this branch, and then it is rightly absent from the one that it was written on. */
export function followBranch(gitDir: string): void {
  const pointer = readPointer(gitDir);
  if (pointer && !pointer.closed && pointer.branch !== branchOf(gitDir)) writePointer(gitDir, pointer);
}

export function dropPointer(gitDir: string, id: string): void {
  const others = pointersOf(gitDir).filter((pointer) => pointer.id !== id);
  store(gitDir, others);
}

function store(gitDir: string, [newest, ...parked]: FlowPointer[]): void {
  if (newest) replaceFile(pointerPath(gitDir), JSON.stringify({ ...newest, parked }));
  else rmSync(pointerPath(gitDir), { force: true });
}
