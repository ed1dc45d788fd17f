// What has happened in this worktree. Commits alone do not say: one's own and a pulled one look the same.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ifExists } from '../../ledger/errors.js';
import type { Location } from './location.js';
import { runGit, runGitSync } from './process.js';

export interface HeadMove {
  commit: string;
  /** Such as `commit: Add the total`, or `checkout: moving from main to work`. */
  action: string;
}

const branchInFile = (gitDir: string) => /^ref: (.*)/.exec(readFileSync(join(gitDir, 'HEAD'), 'utf8'))?.[1] ?? 'HEAD';

/** A reftable repository keeps HEAD and its reflog in tables, and this in the file. */
const IN_TABLES = 'refs/heads/.invalid';

/** `HEAD` if that is detached. Files are read without a process, since the edit hook has little time for one. */
export function branchOf(gitDir: string): string {
  const branch = branchInFile(gitDir);
  if (branch !== IN_TABLES) return branch;
  const answer = runGitSync(gitDir, ['--git-dir=.', 'symbolic-ref', '-q', 'HEAD'], { accept: [1] });
  return answer.toString().trim() || 'HEAD';
}

/** HEAD's reflog from a time on, oldest first. It is empty where Git keeps none. */
export async function headMovesSince({ top, gitDir }: Location, time: string): Promise<HeadMove[]> {
  const since = Math.floor(Date.parse(time) / 1000);
  const entries = branchInFile(gitDir) === IN_TABLES ? await reflogInTables(top) : reflogInFile(gitDir);
  return entries.flatMap(([, commit = '', seconds, action = '']) =>
    Number(seconds) >= since && /[^0]/.test(commit) ? { commit, action } : [],
  );
}

function reflogInFile(gitDir: string): string[][] {
  const text = ifExists(() => readFileSync(join(gitDir, 'logs', 'HEAD'), 'utf8')) ?? '';
  // `<old> <new> <name> <<email>> <seconds> <zone>\t<action>`
  return [...text.matchAll(/^\w+ (\w+) [^>\n]*> (\d+) \S+\t?(.*)/gm)];
}

async function reflogInTables(top: string): Promise<string[][]> {
  const format = ['--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  // HEAD is missing before the first commit.
  const text = await runGit(top, ['log', '--walk-reflogs', ...format, '--ignore-missing', 'HEAD', '--']);
  return [...text.matchAll(/^(\w+) HEAD@\{(\d+)\} (.*)/gm)].reverse();
}

/** The commits that lead to `to` and not to `from`. */
export async function commitsBetween(root: string, from: string, to: string): Promise<Set<string>> {
  return new Set((await runGit(root, ['rev-list', to, `^${from}`, '--'])).match(/\w+/g));
}

/** The blobs that a file has been up to a commit, the newest first. */
export async function versionsOf(root: string, commit: string, path: string): Promise<string[]> {
  const log = ['--literal-pathspecs', 'log', '--follow', '--format=', '--raw', '--no-abbrev', '--no-show-signature'];
  const changes = await runGit(root, [...log, commit, '--', path]);
  return [...changes.matchAll(/^:100\d+ \d+ (\w+)/gm)].map(([, blob = '']) => blob);
}
