import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { tried } from '../base/lenient.js';
import { namesIn } from '../workspace/files.js';

/** Signals the group that a detached process leads. */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  else signalOne(-pid, signal);
}

/** It may have ended by itself. */
export const signalOne = (pid: number, signal: NodeJS.Signals) => tried(() => process.kill(pid, signal));

/**
 * The descendants that a signal to the group can miss, where there is a /proc to find them in: by their parents, and,
 * for orphans, by a mark in the environment that they have inherited.
 */
export function descendantsOf(pid: number, mark: string): number[] {
  const found = new Set([pid]);
  const parents = new Map<number, number>();
  for (const name of namesIn('/proc').filter((one) => /^\d+$/.test(one))) {
    try {
      // `<pid> (<name>) <state> <parent> …`, where the name may hold anything.
      const stat = readFileSync(`/proc/${name}/stat`, 'latin1');
      parents.set(Number(name), Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]));
      if (readFileSync(`/proc/${name}/environ`, 'latin1').includes(mark)) found.add(Number(name));
    } catch {
      // It has ended, or is another user's.
    }
  }
  for (const ancestor of found) for (const [child, parent] of parents) if (parent === ancestor) found.add(child);
  return [...found];
}
