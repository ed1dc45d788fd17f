// What has happened in this worktree. Commits alone do not say: one's own and a pulled one look the same.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import { runGit } from './process.js';

export interface HeadMove {
  commit: string;
  /** Such as `commit: Add the total`, or `checkout: moving from main to work`. */
  action: string;
}

/** HEAD's reflog from a time on, oldest first. It is read without a process, and is empty where Git keeps none. */
export function headMovesSince(gitDir: string, time: string): HeadMove[] {
  const text = ifExists(() => readFileSync(join(gitDir, 'logs', 'HEAD'), 'utf8')) ?? '';
  const since = Math.floor(Date.parse(time) / 1000);
  // `<old> <new> <name> <<email>> <seconds> <zone>\t<action>`
  return [...text.matchAll(/^\w+ (\w+) [^>\n]*> (\d+) \S+\t?(.*)/gm)].flatMap(
    ([, commit = '', seconds, action = '']) =>
      Number(seconds) >= since && /[^0]/.test(commit) ? { commit, action } : [],
  );
}

/** The commits that lead to `to` and not to `from`. */
export async function commitsBetween(root: string, from: string, to: string): Promise<Set<string>> {
  return new Set((await runGit(root, ['rev-list', to, `^${from}`, '--'])).match(/\w+/g));
}
