import { WitnessError } from '../../ledger/errors.js';
import { groupBy, mapPooled } from '../base/collections.js';
import { type ProgressOption, requireText } from '../base/options.js';
import { counted, sample, short } from '../base/wording.js';
import { CommitGraph, type GraphCommit } from '../git/graph.js';
import type { FileChange } from '../git/objects.js';
import { changesOf } from '../git/raw-diffs.js';
import { refsOf } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { Hunk } from '../match/cut/hunk.js';
import { patchOf } from '../match/cut/of-commits.js';
import type { Patch } from '../match/cut/patch.js';
import { decide, isUnfixed, type Sighting } from '../match/decide.js';
import { hasAdded } from '../match/find/in-file.js';
import { sightingsOf } from '../match/find/in-tree.js';
import { Judge } from '../match/judge.js';
import { fixCommits, isSecurityFix, readMessages, revertedBy } from '../scan/fix-commits.js';
import { Source } from '../source/source.js';
import { commitFiles, type FileSet } from '../workspace/file-set.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { answerTo, type Containment, outcomeOf } from './answer.js';
import type { ContainsResult } from './contains.js';
import { Picks } from './picks.js';
import { dateOf, matchesGlob, prefetchIn, targetsOf } from './targets.js';
import { type Job, spread } from './threads.js';

export interface BackportsOptions extends WorkspaceOptions, ProgressOption {
  /** The branch on which fixes land. */
  from: string;
  /** The release lines: revisions, or globs of tags or branches. */
  to: string[];
  /** A regular expression for the messages of fix commits, in place of the usual words. */
  grep?: string;
  /** Look only at the commits after this revision. */
  since?: string;
}

export interface Backport extends Containment {
  security: boolean;
  /** Whether `git cherry-pick` would meet no conflict. Null where the fix is there, or has no code to fix. */
  applies: boolean | null;
  /** The config's reason why this line does not get it. Such a result decides nothing. */
  notWanted: string | null;
}

export interface BackportsResult extends ContainsResult {
  /** What is lacking first, with security fixes on top, and otherwise the oldest first. */
  results: Backport[];
}

/** While one waits for Git, another is judged. */
const FIXES_AT_ONCE = 4;

interface Line {
  name: string;
  commit: string;
}

interface Asked {
  oid: string;
  files: FileChange[];
  /** The indexes of the lines that had parted before it. */
  wanting: number[];
  isReverted: boolean;
}

/** Judges in each release line every fix that `from` has had since the two parted. */
export function backports(options: BackportsOptions): Promise<BackportsResult> {
  return Workspace.use(options, async (workspace) => {
    const repository = workspace.requireRepository('backports');
    const [from, ...others] = await linesOf(workspace, [requireText(options.from, 'from')]);
    const lines = await linesOf(workspace, options.to ?? []);
    if (!from || others.length > 0 || lines.length === 0)
      throw new WitnessError(
        'usage',
        'name one branch to take fixes from, and then the release lines, as in: witness backports main stable',
      );
    await noteUnknownLines(workspace, repository, lines);
    const fixes = await fixesFor(repository, from, lines, options);
    const given = { from, lines, fixes: byFile(workspace, fixes) };
    const job = await backportsJob(workspace, given);
    const judged = await spread(workspace, { name: 'backports', given }, job, options.onProgress);
    const ofFix = new Map(given.fixes.map((fix, index) => [fix, judged[index]]));
    const textless = fixes.flatMap((fix) => (ofFix.get(fix) ? [] : short(fix.oid)));
    const results = fixes.flatMap((fix) => ofFix.get(fix) ?? []);
    if (textless.length > 0)
      workspace.note(
        `Not judged, since they change no text: ${counted(textless.length, 'fix', 'fixes')} (${sample(textless, 3)}).`,
      );
    const outcome = outcomeOf(results.filter(({ notWanted }) => notWanted === null));
    results.sort((a, b) => urgencyOf(b) - urgencyOf(a));
    return { ok: outcome === 'passed', outcome, results, notes: workspace.notes };
  });
}

async function linesOf(workspace: Workspace, typed: string[]): Promise<Line[]> {
  const lines: Line[] = [];
  for (const { name, commit } of await targetsOf(workspace, typed)) {
    if (!commit)
      throw new WitnessError(
        'usage',
        `${name} has no history to pick onto. For a folder or an archive, use \`witness contains\`.`,
      );
    lines.push({ name, commit });
  }
  return lines;
}

function isNamed({ name }: { name: string }, glob: string): boolean {
  return [name, name.replace(/^origin\//, '')].some((one) => matchesGlob(one, glob));
}

/** A misspelt line excuses nothing, and would not say why. */
async function noteUnknownLines(workspace: Workspace, repository: Repository, lines: Line[]): Promise<void> {
  const globs = new Set(workspace.config().backports.notWanted.map((one) => one.in));
  const known = globs.size > 0 ? [...lines, ...(await refsOf(repository))] : [];
  for (const glob of globs)
    if (!known.some((line) => isNamed(line, glob)))
      workspace.note(`backports.notWanted names "${glob}", which matches no branch or tag in this clone.`);
}

/** Each fix commit, oldest first. */
async function fixesFor(
  repository: Repository,
  from: Line,
  lines: Line[],
  { grep, since }: BackportsOptions,
): Promise<Asked[]> {
  const start = since === undefined ? [] : [await repository.requireCommit(since)];
  const graph = await CommitGraph.of(
    repository,
    from.commit,
    lines.map(({ commit }) => commit),
  );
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
  const readings = await readMessages(repository, from.commit, [...older, ...start], grep);
  const [fixes, reverted] = [fixCommits(graph, readings), new Set(revertedBy(readings))];
  const asked = graph.commits.toReversed().flatMap(({ oid }): Asked | [] => {
    const wanting = fixes.has(oid) ? [...owns.keys()].filter((line) => owns[line]?.has(oid)) : [];
    return wanting.length > 0 ? { oid, wanting, files: [], isReverted: reverted.has(oid) } : [];
  });
  const changes = await changesOf(
    repository.root,
    asked.map(({ oid }) => oid),
  );
  await repository.prefetch(changes.flat().flatMap(({ before, after }) => [before, after]));
  return asked.map((one, index) => ({ ...one, files: changes[index] ?? [] }));
}

/** Those that change the same file follow each other, so that they find it read. */
function byFile(workspace: Workspace, fixes: Asked[]): Asked[] {
  const sourceOf = ({ files }: Asked) => files.find(({ path }) => workspace.kindOf(path) === 'source')?.path ?? '';
  return [...groupBy(fixes, sourceOf).values()].flat();
}

/** For each fix, its result in each line that wants it. Undefined for a fix that changes no text. */
export async function backportsJob(
  workspace: Workspace,
  { from, lines, fixes }: { from: Line; lines: Line[]; fixes: Asked[] },
): Promise<Job<Backport[] | undefined>> {
  const repository = workspace.requireRepository('backports');
  const [judge, source] = [new Judge(), commitFiles(repository, from.commit)];
  const trees = lines.map((line) => ({
    ...line,
    files: commitFiles(repository, line.commit),
    picks: new Picks(repository, line.commit),
  }));
  await prefetchIn(workspace, [from, ...lines], new Set(fixes.flatMap(({ files }) => files.map(({ path }) => path))));
  const resultsOf = async ({ oid, files, wanting, isReverted }: Asked) => {
    const [commit, whole] = await Promise.all([repository.commit(oid), patchOf(workspace, judge, files, oid)]);
    const patch = await standingPart(judge, whole, source, isReverted);
    const results: Backport[] = [];
    for (const line of patch.hunks.length > 0 ? wanting : []) {
      const tree = trees[line] as (typeof trees)[number];
      const answer = await answerTo(judge, { name: oid, subject: commit.subject, patch }, tree.files, 'namesakes');
      const isOpen = answer.verdict !== 'present' && answer.verdict !== 'no-code';
      const note = workspace
        .config()
        .backports.notWanted.find((one) => oid.startsWith(one.fix) && isNamed(tree, one.in));
      results.push({
        fix: oid,
        subject: commit.subject,
        target: tree.name,
        date: await dateOf(workspace, tree),
        ...answer,
        security: isSecurityFix(commit),
        applies: isOpen ? await tree.picks.isClean(commit, files) : null,
        notWanted: (isOpen && note?.reason) || null,
      });
    }
    return whole.hunks.length > 0 ? results : undefined;
  };
  return {
    size: fixes.length,
    isWide: true,
    run: (indexes) => mapPooled(indexes, FIXES_AT_ONCE, (index) => resultsOf(fixes[index] as Asked)),
  };
}

/** No line needs what its source has taken back. A revert that says so holds also where the code has changed since. */
async function standingPart(judge: Judge, patch: Patch, source: FileSet, isReverted: boolean): Promise<Patch> {
  const [kept, hunks] = [[] as Sighting[], [] as Hunk[]];
  for (const hunk of patch.hunks) {
    const text = await judge.text(source, hunk.file);
    if (text && (await Source.ask(text, () => hasAdded(hunk, text))))
      kept.push({ hunk, path: hunk.file, isKept: true });
    else hunks.push(hunk);
  }
  const sightings = await sightingsOf({ judge, patch: { ...patch, hunks }, files: source, copies: 'none' });
  const { verdict, located } = decide([...kept, ...sightings]);
  const undone = new Set(located.flatMap((one) => (one.verdict === 'absent' ? one.hunk : [])));
  const isGone = verdict === 'absent' || (isReverted && verdict !== 'present' && verdict !== 'partial');
  return { ...patch, hunks: isGone ? [] : patch.hunks.filter((hunk) => !undone.has(hunk)) };
}

function urgencyOf({ verdict, security, notWanted }: Backport): number {
  if (notWanted !== null || verdict === 'present' || verdict === 'no-code') return Number(notWanted !== null);
  return (isUnfixed(verdict) ? 4 : 2) + Number(security);
}
