import { messageOf, WitnessError } from '../../ledger/errors.js';
import type { CommitGraph } from '../git/graph.js';
import { type Commit, subjectOf } from '../git/objects.js';
import { messages } from '../git/patches.js';
import type { Repository } from '../git/repository.js';

const FIX_SUBJECT =
  /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bug|security|vulnerabilit(?:y|ies)|CVE-\d+|regression)\b|^(?:(?!feat|perf|docs?\b|test|style|refactor)\S+: )?(?:prevent|correct|resolve[sd]?|avoid)\b|^(?:(?!feat|perf|docs?\b|test|style|refactor|chore|ci\b)[^:]{1,30}: )?do(?:n't| not)\b/i;
const SECURITY_SUBJECT =
  /\b(?:security|vulnerab\w+|exploit\w*|xss|csrf|ssrf|rce|(?:re|d)?dos|injection|traversal|smuggling|pollution|use.after.free|out.of.bounds|(?:buffer|heap) overflow)\b/i;
const COSMETIC =
  /\b(?:typos?|mis-?spell\w*|spelling|grammar|wording|docstrings?|(?:go|js|java)docs?|readme|indentation|formatting)\b|^(?:docs?|style|examples?)\b|^\w+\((?:docs?|style|examples?)\)/i;
const ADVISORY = /\b(?:CVE-\d{4}-\d+|GHSA(?:-\w{4}){3})\b/i;
const FIX_BRANCH = /(?:^|[/_-])(?:(?:bug|hot)?fix(?:es)?|bugs?|security)(?:[/_\d-]|$)/i;
const SOURCE_BRANCH =
  /^Merge (?:pull request #\d+ from [^/\s]+\/(\S+)|(?:remote-tracking )?branch '([^']+)'(?! of ))|^Merged in (\S+)/;
const REVERT = /^(?:\S+: )?revert\b/i;
/** As a verb: "Add rollback support" and "Handle reverted payments" take nothing back. */
const REVERTING =
  /(?:^[ \t]*|[^\w\s] *|\b(?:and|to|by|so|also|just|now|this|that|which|it|we|I|is|are|was|be|been|commit|patch|change|partial|\w+ly)\s+)(?:revert|roll(?:s|ed|ing)?[ -]?back|back(?:s|ed|ing)?[ -]?out\b)|(?:^|[:.\]] )undo(?:es|ing)?\b|\b(?:this|which) undoes\b/im;
/** A squash of many commits says "revert" somewhere, about something. */
const LONGEST_TELLING_MESSAGE = 1000;

export function soundsLikeFix(subject: string): boolean {
  return FIX_SUBJECT.test(subject) && !REVERT.test(subject) && !subject.startsWith('fixup!');
}

/** Whether a fix is of spelling, docs or style, going by its subject. */
export function isCosmetic(subject: string): boolean {
  return COSMETIC.test(subject);
}

export function isSecurityFix({ subject, message }: Commit): boolean {
  return SECURITY_SUBJECT.test(subject) || ADVISORY.test(message);
}

export const TRAILER = 'Undoes-Fix';
/** Any key of that meaning will do. */
const UNDO_TRAILER =
  /^[\w-]*(?:undo|revert|retire|remove|drop|witness)[\w-]*: *([0-9a-f]{7,})\b[ \t:,(-]*(\S.*?)\)?[ \t\r]*$/gim;
const ANY_UNDO_TRAILER = /^(?:undo|revert)\w*(?:-\w+)+:.*/gim;
const REVERTED_COMMIT = /(?<=^This reverts commit )[0-9a-f]{40,}/gm;

/** The reason that a trailer of this message gives for undoing the fix. */
export function reasonFor(message: string, fix: Commit): string | undefined {
  return [...message.matchAll(UNDO_TRAILER)].find(([, oid = '']) => fix.oid.startsWith(oid.toLowerCase()))?.[2];
}

/** Whether `undoer` says that it takes something back. A trailer speaks only of the fix that it names. */
export function announces(undoer: Commit, fix: Commit): boolean {
  if (reasonFor(undoer.message, fix) !== undefined) return true;
  const message = undoer.message.replace(ANY_UNDO_TRAILER, '');
  if (REVERTING.test(subjectOf(message))) return true;
  const names = [fix.oid.slice(0, 7), fix.subject, ...(fix.subject.match(/#\d+/g) ?? [])];
  return (
    REVERTING.test(message) &&
    (message.length < LONGEST_TELLING_MESSAGE || names.some((name) => message.includes(name)))
  );
}

/**
 * Whether `undoer` is a `git revert` of commits that have not changed any of these files, and says no more than that.
 * A commit that this clone lacks may be a copy of the fix.
 */
export async function revertsOthers(repository: Repository, undoer: Commit, fix: Commit, paths: string[]) {
  const named = undoer.message.match(REVERTED_COMMIT);
  const rest = undoer.message.replace(/^.*(?:Revert ".*"|This reverts commit ).*/gm, '');
  if (!named || named.includes(fix.oid) || announces({ ...undoer, message: rest }, fix)) return false;
  for (const oid of named) {
    if (!(await repository.resolve(oid)) || repository.boundary().has(oid)) return false;
    const { parents } = await repository.commit(oid);
    // The files may have been renamed since, so one that is gone may be among them.
    for (const { path, after } of await repository.changedFiles(parents[0], oid))
      if (paths.includes(path) || (after && !(await repository.blobAt(undoer.parents[0] ?? oid, path)))) return false;
  }
  return true;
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
  const pattern = grep === undefined ? undefined : compile(grep);
  const readings = new Map<string, Reading>();
  for await (const run of messages(repository, tip, since, flags)) {
    for (const { oid, message } of run) {
      const subject = subjectOf(message);
      const reading: Reading = pattern
        ? { isFix: pattern.test(message), mergesFixes: pattern.test(subject), isRevert: false }
        : { isFix: soundsLikeFix(subject), mergesFixes: namesFixBranch(subject), isRevert: REVERT.test(subject) };
      reading.reverts = message.match(REVERTED_COMMIT) ?? undefined;
      readings.set(oid, reading);
    }
  }
  return readings;
}

export function revertedBy(readings: Map<string, Reading>): string[] {
  return [...readings.values()].flatMap(({ reverts = [] }) => reverts);
}

/** The commits that were merged from branches whose names speak of fixes. */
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

function namesFixBranch(subject: string): boolean {
  const name = SOURCE_BRANCH.exec(subject)?.slice(1).join('') ?? '';
  return FIX_BRANCH.test(name) && !/revert/i.test(name);
}

function compile(grep: string): RegExp {
  try {
    return new RegExp(grep, 'im');
  } catch (error) {
    throw new WitnessError('usage', `--grep is not a regular expression: ${messageOf(error)}`);
  }
}
