// The commits of a branch that a release line may want: fixes, reverts, and follow-ups of what the line has taken.
import { WitnessError } from '../../ledger/errors.js';
import { CommitGraph, type GraphCommit } from '../git/graph.js';
import { type FileChange, subjectOf } from '../git/objects.js';
import { messages, patches } from '../git/patches.js';
import { changesOf } from '../git/raw-diffs.js';
import type { Repository } from '../git/repository.js';
import { TELLING_PARTS } from '../match/thresholds.js';
import { partsOf } from '../match/trace/lineage.js';
import { fixCommits, patternOf, type Reading, readingOf } from '../scan/fix-commits.js';
import { roleOf } from '../source/role.js';
import { blamedBy, packed } from './origin.js';

/** Many fixes are titled by what they do, and name the fault further down. */
const FAULT =
  /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|crash\w*|leak\w*|(?:over|under)flow\w*|regression|deadlock\w*|race|hangs?|panic\w*|segfault\w*|corrupt\w*|incorrect\w*|wrong\w*|broken?|use.after.free|out.of.bounds?|null (?:pointer|deref\w*)|uninitiali[sz]ed|CVE-\d+)\b/i;
/** A subject that mends without saying "fix". */
const MENDS =
  /\b(?:avoid|prevent|ensure|make sure|handle|check|validate|reject|guard|protect|correct(?:ly)?|proper(?:ly)?|missing|invalid|don't|do not|never|only|should|must|fail\w*|errors?|clear|reset|ignore|stop|always|explicitly|no longer|when|if|unless)\b/i;
const NEW_WORK = /^(?:feat|refactor|style)\b/i;
/** Lines. A longer change that mentions a fault is mostly a feature, and one that touches a backport's lines a rework. */
const LONGEST_MENDING = 150;
const LONGEST_OTHER = 40;
const ROUTINE =
  /^(?:\S+: )?(?:add|introduce|implement|support|rename|move|refactor|rework|clean|tidy|bump|release|prepare|chore|build|docs?|tests?)\b/i;

export interface Line {
  name: string;
  commit: string;
}

export interface Candidate {
  oid: string;
  /** `other` is a small change of code whose message says neither that it mends, nor that it adds or tidies. */
  kind: 'fix' | 'revert' | 'follow-up' | 'other';
  files: FileChange[];
  /** The indexes of the lines that had parted before it. */
  wanting: number[];
  isReverted: boolean;
}

/** The oldest first. */
export async function candidatesFor(
  repository: Repository,
  from: Line,
  lines: Line[],
  { grep, since }: { grep?: string; since?: string },
): Promise<Candidate[]> {
  const start = since === undefined ? [] : [await repository.requireCommit(since)];
  const tips = lines.map(({ commit }) => commit);
  const graph = await CommitGraph.of(repository, from.commit, tips);
  const owns = lines.map((line) => {
    const [tip, other] = [graph.tip, graph.get(line.commit) as GraphCommit];
    if (graph.mergeBase(tip, other)) return new Set(graph.exclusive(tip, other).map(({ oid }) => oid));
    const remedy =
      repository.boundary().size > 0 ? 'This is a shallow clone: run `git fetch --unshallow`.' : 'Check the names.';
    throw new WitnessError('no-base', `${from.name} and ${line.name} have no commit in common. ${remedy}`);
  });
  const inRange = new Set(owns.flatMap((own) => [...own]));
  const ends = graph.commits.flatMap(({ oid, parents }) =>
    inRange.has(oid) ? parents.map((parent) => parent.oid) : [],
  );
  const older = [...ends, from.commit].filter((oid) => !inRange.has(oid));
  const [pattern, readings, said] = [patternOf(grep), new Map<string, Reading>(), new Map<string, string>()];
  for await (const run of messages(repository, from.commit, [...older, ...start]))
    for (const { oid, message } of run) {
      readings.set(oid, readingOf(message, pattern));
      if (!pattern && graph.get(oid)?.parents.length === 1) said.set(oid, message);
    }
  const kinds = new Map([...fixCommits(graph, readings)].map((oid) => [oid, 'fix' as Candidate['kind']]));
  for (const [oid, message] of said)
    if (readings.get(oid)?.isRevert || readings.get(oid)?.reverts) kinds.set(oid, 'revert');
    else if (!kinds.has(oid) && blamedBy(message).length > 0) kinds.set(oid, 'follow-up');
  const taken = tips.flatMap((tip) => graph.exclusive(graph.get(tip) as GraphCommit, graph.tip));
  const others = new Map([...said].filter(([oid, message]) => !kinds.has(oid) && !NEW_WORK.test(message)));
  for await (const [oid, kind] of mendingsAmong(repository, others, taken)) kinds.set(oid, kind);

  const reverted = new Set([...readings.values()].flatMap(({ reverts = [] }) => reverts));
  const asked = graph.commits.toReversed().flatMap(({ oid }) => {
    const [kind, wanting] = [kinds.get(oid), [...owns.keys()].filter((line) => owns[line]?.has(oid))];
    return kind && wanting.length > 0 ? { oid, kind, wanting, isReverted: reverted.has(oid) } : [];
  });
  const oids = asked.map(({ oid }) => oid);
  const changes = await changesOf(repository.root, oids);
  await repository.prefetch(changes.flat().flatMap(({ before, after }) => [before, after]));
  return asked.map((one, index) => ({ ...one, files: changes[index] ?? [] }));
}

/** Of the commits with these messages, the short ones: those that change a line which `taken` have written, that speak of a fault, and the rest. */
async function* mendingsAmong(
  repository: Repository,
  said: Map<string, string>,
  taken: GraphCommit[],
): AsyncGenerator<[string, Candidate['kind']]> {
  const written = new Set<string>();
  const singles = new Set(taken.flatMap(({ oid, parents }) => (said.size > 0 && parents.length === 1 ? oid : [])));
  for await (const { edits } of sourceEdits(repository, [...singles]))
    for (const { path, added } of edits)
      for (const line of added) if (partsOf(line).length >= TELLING_PARTS) written.add(`${path} ${packed(line)}`);
  for await (const { commit, edits } of sourceEdits(repository, [...said.keys()])) {
    const size = edits.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0);
    const message = said.get(commit) ?? '';
    if (size === 0 || size > LONGEST_MENDING) continue;
    if (edits.some(({ path, removed }) => removed.some((line) => written.has(`${path} ${packed(line)}`))))
      yield [commit, 'follow-up'];
    else if (FAULT.test(message) || MENDS.test(subjectOf(message))) yield [commit, 'fix'];
    else if (size <= LONGEST_OTHER && !ROUTINE.test(message) && edits.some(({ added }) => added.length > 0))
      yield [commit, 'other'];
  }
}

async function* sourceEdits(repository: Repository, commits: string[]) {
  for await (const run of patches(repository, commits, { onLacking() {} }))
    for (const { commit, files } of run) {
      const own = files.filter(({ path }) => roleOf(path) === 'source' && !path.startsWith('.'));
      yield { commit, edits: own.flatMap(({ path, edits }) => edits()?.map((edit) => ({ ...edit, path })) ?? []) };
    }
}
