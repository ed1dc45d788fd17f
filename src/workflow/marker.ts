// Which workflow this worktree has started or resumed. It is kept in the Git directory, so teammates never see it.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { replaceFile } from '../../ledger/replace.js';
import { type Location, locate } from '../git/location.js';

export interface Marker {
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

export const markerPath = (gitDir: string) => join(gitDir, 'witness', 'flow.json');

export function readMarker(gitDir: string): Marker | undefined {
  const text = ifExists(() => readFileSync(markerPath(gitDir), 'utf8'));
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    throw new WitnessError(
      'invalid-input',
      `${markerPath(gitDir)} cannot be read. Delete it, and run: witness flow resume <id>`,
    );
  }
}

/** The root of the workflow of the worktree around a folder, since hooks are not told of a `--root`. */
export function flowRootAround(folder: string): string | undefined {
  const location = locate(folder);
  const marker = location && readMarker(location.gitDir);
  const root = marker && join(location.top, marker.folder);
  return root && existsSync(root) ? root : undefined;
}

/** The other worktrees in which this workflow is active. */
export function holdersOf({ gitDir, commonDir }: Location, id: string): { gitDir: string; root: string }[] {
  const linked = ifExists(() => readdirSync(join(commonDir, 'worktrees'))) ?? [];
  return [commonDir, ...linked.map((name) => join(commonDir, 'worktrees', name))].flatMap((other) => {
    const marker = other === gitDir ? undefined : readMarker(other);
    return marker?.id === id && !marker.closed ? { gitDir: other, root: marker.root } : [];
  });
}

export function writeMarker(gitDir: string, marker: Omit<Marker, 'branch'> | undefined): void {
  if (marker) replaceFile(markerPath(gitDir), JSON.stringify({ ...marker, branch: branchOf(gitDir) }));
  else rmSync(markerPath(gitDir), { force: true });
}

/** Read without a process, since the edit hook has no time for one. */
export function branchOf(gitDir: string): string {
  return /^ref: (.*)/.exec(readFileSync(join(gitDir, 'HEAD'), 'utf8'))?.[1] ?? 'HEAD';
}
