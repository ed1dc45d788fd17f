import { messageOf, WitnessError } from '../../../ledger/errors.js';
import type { CommitGraph } from '../../git/graph.js';
import { type Commit, subjectOf } from '../../git/objects.js';
import { messages } from '../../git/patches.js';
import type { Repository } from '../../git/repository.js';

const FIX_SUBJECT =
  /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|security|vulnerabilit(?:y|ies)|CVE-\d+|regression)\b|^(?:\S+: )?(?:prevent|correct|resolve[sd]?|avoid)\b/i;
const FIX_BRANCH = /(?:^|[/_-])(?:(?:bug|hot)?fix(?:es)?|bugs?|security)(?:[/_\d-]|$)/i;
const SOURCE_BRANCH =
  /^Merge (?:pull request #\d+ from [^/\s]+\/(\S+)|(?:remote-tracking )?branch '([^']+)'(?! of ))|^Merged in (\S+)/;
const REVERTING = /\brevert|\broll(?:s|ed|ing)?[ -]?back|\bback(?:s|ed|ing)?[ -]?out\b|\bundo(?:es|ing|ne)?\b/i;
/** A squash of many commits says "revert" somewhere, about something. */
const LONGEST_TELLING_MESSAGE = 1000;

export function soundsLikeFix(subject: string): boolean {
  return FIX_SUBJECT.test(subject) && !/^(?:revert\b|fixup!)/i.test(subject);
}

/** Whether `undoer` says that it takes something back. */
export function announces(undoer: Commit, fix: Commit): boolean {
  const { message, subject } = undoer;
  if (REVERTING.test(subject)) return true;
  const names = [fix.oid.slice(0, 7), fix.subject, ...(fix.subject.match(/#\d+/g) ?? [])];
  return (
    REVERTING.test(message) &&
    (message.length < LONGEST_TELLING_MESSAGE || names.some((name) => message.includes(name)))
  );
}

/** The commits in range, and those of them that are fixes: by subject and merged branch, or by `grep` on the message. */
export async function findFixCommits(
  repository: Repository,
  graph: CommitGraph,
  since: string | undefined,
  grep: string | undefined,
) {
  const pattern = grep === undefined ? undefined : compile(grep);
  const range = new Set<string>();
  const fixes = new Set<string>();
  const reverts = new Set<string>();
  for await (const { oid, message } of messages(repository, graph.tip.oid, since)) {
    const commit = graph.get(oid);
    if (!commit) continue;
    range.add(commit.oid);
    const subject = subjectOf(message);
    const [mainline, branch] = commit.parents;
    if (/^revert\b/i.test(subject)) reverts.add(commit.oid);
    if (!mainline || !branch) {
      if (mainline && (pattern ? pattern.test(message) : soundsLikeFix(subject))) fixes.add(commit.oid);
      continue;
    }
    const name = SOURCE_BRANCH.exec(subject)?.slice(1).join('') ?? '';
    if (pattern ? pattern.test(subject) : FIX_BRANCH.test(name) && !/revert/i.test(name)) {
      for (const merged of graph.exclusive(branch, mainline)) if (merged.parents.length === 1) fixes.add(merged.oid);
    }
  }
  return { range, fixes: new Set([...fixes].filter((oid) => range.has(oid) && (pattern || !reverts.has(oid)))) };
}

function compile(grep: string): RegExp {
  try {
    return new RegExp(grep, 'im');
  } catch (error) {
    throw new WitnessError('usage', `--grep is not a regular expression: ${messageOf(error)}`);
  }
}
