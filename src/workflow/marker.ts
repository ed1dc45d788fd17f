// Which workflow this worktree has started or resumed. It is kept in the Git directory, so teammates never see it.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists, WitnessError } from '../../ledger/errors.js';
import { replaceFile } from '../../ledger/replace.js';
import { type Location, locate } from '../git/location.js';
import { ledgerPathOf } from './ledger-path.js';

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

/** The newest first. `parked` are those that were still open on other branches when it was written. */
function markersOf(gitDir: string): Marker[] {
  const text = ifExists(() => readFileSync(markerPath(gitDir), 'utf8'));
  if (text === undefined) return [];
  try {
    const { parked = [], ...newest } = JSON.parse(text);
    return [newest, ...parked];
  } catch {
    throw new WitnessError(
      'invalid-input',
      `${markerPath(gitDir)} cannot be read. Delete it, and run: witness flow resume <id>`,
    );
  }
}

/** To come back to a workflow's branch is to come back to its gates. */
export function readMarker(gitDir: string): Marker | undefined {
  const markers = markersOf(gitDir);
  if (markers.length < 2) return markers[0];
  return (
    markers.find(({ closed, branch }) => !closed && branch === branchOf(gitDir)) ??
    markers.find(({ root, id }) => existsSync(join(root, ledgerPathOf(id)))) ??
    markers[0]
  );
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
    const marker = other === gitDir ? undefined : markersOf(other).find((one) => one.id === id);
    return marker && !marker.closed ? { gitDir: other, root: marker.root } : [];
  });
}

export function writeMarker(gitDir: string, marker: Omit<Marker, 'branch'>): void {
  const branch = branchOf(gitDir);
  const parked = markersOf(gitDir).filter((one) => !one.closed && one.id !== marker.id && one.branch !== branch);
  store(gitDir, [{ ...marker, branch }, ...parked]);
}

/** A commit may tie the ledger to this branch, and then it is rightly absent from the one that it was written on. */
export function followBranch(gitDir: string): void {
  const marker = readMarker(gitDir);
  if (marker && !marker.closed && marker.branch !== branchOf(gitDir)) writeMarker(gitDir, marker);
}

export function dropMarker(gitDir: string, id: string): void {
  store(
    gitDir,
    markersOf(gitDir).filter((marker) => marker.id !== id),
  );
}

function store(gitDir: string, [newest, ...parked]: Marker[]): void {
  if (newest) replaceFile(markerPath(gitDir), JSON.stringify({ ...newest, parked }));
  else rmSync(markerPath(gitDir), { force: true });
}

/** Read without a process, since the edit hook has no time for one. */
export function branchOf(gitDir: string): string {
  return /^ref: (.*)/.exec(readFileSync(join(gitDir, 'HEAD'), 'utf8'))?.[1] ?? 'HEAD';
}
