// What Git and the forges write when they merge or squash.
import { subjectOf } from './objects.js';

export interface Merge {
  /** As the forge writes it: `#3`, or `!3` on GitLab. */
  request?: string;
  branch?: string;
  title?: string;
  /** It brings in what others have pushed, as `git pull` does. */
  isPull?: boolean;
}

/** The first that matches a message says what it is. */
const FORMS = [
  // Gitea and Forgejo.
  /^Merge pull request '(?<title>.*)' \((?<sign>[#!])(?<number>\d+)\) from (?:\S+:)?(?<branch>\S+)/,
  // Bitbucket Data Center, before version 7 and since.
  /^Merge pull request #(?<number>\d+) in \S+ from (?:\S+:)?(?<branch>\S+)/,
  /^Pull request #(?<number>\d+): (?<title>.*)(?:\s+Merge in \S+ from (?:\S+:)?(?<branch>\S+))?/,
  // GitHub.
  /^Merge pull request #(?<number>\d+)(?: from [^/\s]+\/(?<branch>\S+))?.*(?:\n\s*\n(?<title>.*))?/,
  // Bitbucket Cloud.
  /^Merged in (?<branch>\S+)(?: \(pull request #(?<number>\d+)\))?.*(?:\n\s*\n(?<title>.*))?/,
  // Azure Repos.
  /^Merged PR (?<number>\d+): (?<title>.*)/,
  /^Merge pull request (?<number>\d+) from (?<branch>\S+)/,
  // GitLab.
  /^(?:Merge branch '(?<branch>[^']+)'.*\s+)?(?<title>.*)[\s\S]*?^See merge request \S*(?<sign>!)(?<number>\d+)/m,
  // Git. A branch of a remote, or the main branch, brings the work of others.
  /^Merge (?<pull>branch '[^']+' of |(?:remote-tracking )?branch '(?:\S+\/)?(?:main|master|trunk|dev|develop)'|(?:origin\/|upstream\/)?(?:main|master)\b)/,
  /^Merge (?:remote-tracking )?branch '(?<branch>[^']+)'/,
];

export function mergeOf(message: string): Merge {
  for (const form of /^(?:Merge|Pull)/.test(message) || message.includes('See merge request') ? FORMS : []) {
    const { sign, number, branch, title, pull } = form.exec(message)?.groups ?? { none: '' };
    const request = number && (sign ?? '#') + number;
    if (request || branch || pull) return { request, branch, title, isPull: pull !== undefined };
  }
  const title = subjectOf(message);
  return { request: /\((?:pull request )?(#\d+)\)$/.exec(title)?.[1], title };
}
