import { join, posix } from 'node:path';
import type { Execution } from '../execute.js';

/** One test, as its runner reports it. */
export interface Reported {
  /** The groups, classes or parent tests, and then its own name. */
  chain: string[];
  /** `not-run` where the runner says that something else than the test's body has failed. */
  outcome: 'passed' | 'failed' | 'skipped' | 'not-run';
  /** The error, with its stack. */
  detail?: string;
}

export interface Reading {
  tests: Reported[];
  /** What has gone wrong outside the tests, such as a file that does not load. */
  trouble?: string;
}

/** A test file in a copy of the user's repository. */
export interface Site {
  /** The root in the copy. */
  root: string;
  /** From the root. */
  file: string;
  text: string;
  /** The top of the copy, and of the user's tree. */
  top: string;
  userTop: string;
}

export interface Job extends Site {
  /** An empty folder for this run. */
  own: string;
  /** Where a runner that takes a path writes its report. */
  report: string;
}

export interface Invocation {
  argv: string[];
  cwd: string;
  env?: Record<string, string | undefined>;
}

export interface Runner {
  name: string;
  /** Whether it needs `node_modules`. */
  usesPackages: boolean;
  /** Whether it reports a hook's failure as the test's own. */
  blursHooks?: true;
  owns(site: Site): boolean;
  /** It may prepare the copy. */
  command(job: Job): Invocation;
  /** Undefined where there is no report. */
  read(job: Job, execution: Execution): Promise<Reading | undefined>;
}

/** The folders from the test file's up to the top of the copy. */
export function foldersAbove({ root, file, top }: Site): string[] {
  const folders = [];
  for (let folder = join(root, posix.dirname(file)); folder.startsWith(top); folder = join(folder, '..'))
    folders.push(folder);
  return folders;
}

export const inUserTree = ({ top, userTop }: Site, path: string) => userTop + path.slice(top.length);

/** A runner that fails though none of its tests has knows of something that its report does not show. */
export function unexplained(tests: Reported[], { exitCode }: Execution): boolean {
  return exitCode !== 0 && tests.every(({ outcome }) => outcome === 'passed' || outcome === 'skipped');
}
