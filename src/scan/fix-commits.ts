import { messageOf, WitnessError } from '../../ledger/errors.js';
import type { CommitGraph } from '../git/graph.js';
import { mergeOf } from '../git/merge-messages.js';
import { type Commit, subjectOf } from '../git/objects.js';
import { messages } from '../git/patches.js';
import type { Repository } from '../git/repository.js';

const FIX_SUBJECT =
  /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|security|vulnerabilit(?:y|ies)|CVE-\d+|regression)\b|^(?:(?!feat|perf|docs?\b|test|style|refactor)\S+: )?(?:prevent|correct|resolve[sd]?|avoid|restore|(?:bring|put) (?:\S+ ){0,6}back)\b|^(?:(?!feat|perf|docs?\b|test|style|refactor|chore|ci\b)[^:]{1,30}: )?do(?:n't| not)\b/i;
const SECURITY_SUBJECT =
  /\b(?:security|vulnerab\w+|exploit\w*|xss|csrf|ssrf|rce|(?:re|d)?dos|injection|traversal|smuggling|pollution|use.after.free|out.of.bounds|(?:buffer|heap) overflow)\b/i;
const COSMETIC =
  /\b(?:typos?|mis-?spell\w*|spelling|grammar|wording|docstrings?|(?:go|js|java)docs?|readme|indentation|formatting)\b|^(?:docs?|style|examples?)\b|^\w+\((?:docs?|style|examples?)\)/i;
const ADVISORY = /\b(?:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3})\b/i;
const FIX_BRANCH = /(?:^|[/_-])(?:(?:bug|hot)?fix(?:es)?|bugs?|security)(?:[/_\d-]|$)/i;
const REVERT = /^(?:\S+: )?revert\b/i;

function soundsLikeFix(subject: string): boolean {
  return FIX_SUBJECT.test(subject) && !REVERT.test(subject) && !subject.startsWith('fixup!');
}

/** Whether a fix is of spelling, docs or style, going by its subject. */
export function isCosmetic(subject: string): boolean {
  return COSMETIC.test(subject);
}

export function isSecurityFix({ subject, message }: Commit): boolean {
  return ((SECURITY_SUBJECT.test(subject) && !isCosmetic(subject)) || ADVISORY.test(message)) && !REVERT.test(subject);
}

/** What a commit's message says of it, should it be an ordinary commit and should it be a merge. */
export interface Reading {
  isFix: boolean;
  mergesFixes: boolean;
  isRevert: boolean;
  /** The commits that it says it reverts, in the words of `git revert`. */
  reverts?: string[];
}

/** Reads each commit in range: by subject and merged branch, or by `grep` on the message. */
export async function readMessages(
  repository: Repository,
  tip: string | string[],
  since: string[],
  grep: string | undefined,
  flags: string[] = [],
): Promise<Map<string, Reading>> {
  const pattern = patternOf(grep);
  const readings = new Map<string, Reading>();
  for await (const run of messages(repository, tip, since, flags)) {
    for (const { oid, message } of run) {
      readings.set(oid, readingOf(message, pattern));
    }
  }
  return readings;
}

export function readingOf(message: string, pattern: RegExp | undefined): Reading {
  // To revert a revert is to do the thing again.
  const subject = subjectOf(message).replace(/^(?:Revert "Revert ")+/, '');
  const reverts = message.match(/(?<=^This reverts commit )[0-9a-f]{40,}/gm) ?? undefined;
  return pattern
    ? { isFix: pattern.test(message), mergesFixes: pattern.test(subject), isRevert: false, reverts }
    : { isFix: soundsLikeFix(subject), mergesFixes: namesFixes(message), isRevert: REVERT.test(subject), reverts };
}

/** The commits that were merged under a branch's name or a title that speaks of fixes. */
export function ofFixBranches(graph: CommitGraph, readings: Map<string, Reading>): Set<string> {
  const merged = graph.commits.flatMap(({ oid, parents: [mainline, branch] }) =>
    mainline && branch && readings.get(oid)?.mergesFixes ? graph.exclusive(branch, mainline) : [],
  );
  return new Set(merged.map(({ oid }) => oid));
}

export function isFixBy(reading: Reading | undefined, isOfFixBranch: boolean): boolean {
  return reading?.isRevert === false && (reading.isFix || isOfFixBranch);
}

/** Newest first. */
export function fixCommits(graph: CommitGraph, readings: Map<string, Reading>): Set<string> {
  const merged = ofFixBranches(graph, readings);
  const fixes = graph.commits.filter(
    ({ oid, parents }) => parents.length === 1 && isFixBy(readings.get(oid), merged.has(oid)),
  );
  return new Set(fixes.map(({ oid }) => oid));
}

function namesFixes(message: string): boolean {
  const { branch = '', title = '' } = mergeOf(message);
  return (FIX_BRANCH.test(branch) || soundsLikeFix(title)) && !/revert/i.test(branch) && !REVERT.test(title);
}

export function patternOf(grep: string | undefined): RegExp | undefined {
  try {
    return grep === undefined ? undefined : new RegExp(grep, 'im');
  } catch (error) {
    throw new WitnessError('usage', `--grep is not a regular expression: ${messageOf(error)}`);
  }
}
