import { WitnessError } from '../../ledger/errors.js';
import { groupBy, mapPooled } from '../base/collections.js';
import { type ProgressOption, requireText } from '../base/options.js';
import { counted, sample, short } from '../base/wording.js';
import { refsOf } from '../git/refs.js';
import type { Repository } from '../git/repository.js';
import type { Hunk } from '../match/cut/hunk.js';
import { patchOf } from '../match/cut/of-commits.js';
import { type Patch, standingOf } from '../match/cut/patch.js';
import { decide, isUnfixed, type Sighting } from '../match/decide.js';
import { hasAdded } from '../match/find/in-file.js';
import { sightingsOf } from '../match/find/in-tree.js';
import { Judge } from '../match/judge.js';
import { AROUND } from '../match/thresholds.js';
import { isSecurityFix } from '../scan/fix-commits.js';
import { Source } from '../source/source.js';
import { commitFiles, type FileSet } from '../workspace/file-set.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { affectedBy } from './affected.js';
import { answerTo, type Containment, outcomeOf } from './answer.js';
import { type Candidate, candidatesFor, type Line } from './candidates.js';
import type { ContainsResult } from './contains.js';
import { picksOnto } from './picks.js';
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
  kind: Candidate['kind'];
  security: boolean;
  /** It changes only comments, docs, tests, examples or the settings of tools such as CI. */
  peripheral: boolean;
  /** The commit by which `from` has lost the fix itself, by accident. */
  lostIn: string | null;
  /** Whether `git cherry-pick` would meet no conflict. Null where the fix is there, or has no code to fix. */
  applies: boolean | null;
  /** The config's reason why this line does not get it. Such a result decides nothing. */
  notWanted: string | null;
}

export interface BackportsResult extends ContainsResult {
  /** What is lacking first, with security fixes on top and peripheral changes last, and otherwise the oldest first. */
  results: Backport[];
}

/** While one waits for Git, another is judged. */
const FIXES_AT_ONCE = 4;

/** What may be no fix is only shown. So is what the source lacks as well, unless it is a security fix. */
export const counts = ({ notWanted, kind, lostIn, security }: Backport) =>
  notWanted === null && kind !== 'other' && (lostIn === null || security);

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
    const fixes = await candidatesFor(repository, from, lines, options);
    const given = { from, lines, fixes: byFile(workspace, fixes) };
    const job = await backportsJob(workspace, given);
    const judged = await spread(workspace, { name: 'backports', given }, job, options.onProgress);
    const ofFix = new Map(given.fixes.map((fix, index) => [fix, judged[index]]));
    const textless = fixes.flatMap((fix) => (ofFix.get(fix) ? [] : short(fix.oid)));
    const inOrder = fixes.flatMap((fix) => ofFix.get(fix) ?? []);
    const results = await withAccidents(workspace, from, inOrder);
    if (textless.length > 0)
      workspace.note(
        `Not judged, since they change no text: ${counted(textless.length, 'fix', 'fixes')} (${sample(textless, 3)}).`,
      );
    const outcome = outcomeOf(results.filter(counts));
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

/** Those that change the same file follow each other, so that they find it read. */
function byFile(workspace: Workspace, fixes: Candidate[]): Candidate[] {
  const sourceOf = ({ files }: Candidate) => files.find(({ path }) => workspace.kindOf(path) === 'source')?.path ?? '';
  return [...groupBy(fixes, sourceOf).values()].flat();
}

/** For each fix, its result in each line that wants it. Undefined for a fix that changes no text. */
export async function backportsJob(
  workspace: Workspace,
  { from, lines, fixes }: { from: Line; lines: Line[]; fixes: Candidate[] },
): Promise<Job<Backport[] | undefined>> {
  const repository = workspace.requireRepository('backports');
  const [judge, source] = [new Judge(), commitFiles(repository, from.commit)];
  const trees = lines.map((line) => ({
    ...line,
    files: commitFiles(repository, line.commit),
    isClean: picksOnto(repository, line.commit),
  }));
  await prefetchIn(workspace, [from, ...lines], new Set(fixes.flatMap(({ files }) => files.map(({ path }) => path))));
  const resultsOf = async ({ oid, kind, files, wanting, isReverted }: Candidate) => {
    const commit = await repository.commit(oid);
    const lacking: number[] = [];
    // What may be no fix is worth a look only where it costs nothing to take.
    for (const line of wanting) if (kind !== 'other' || (await trees[line]?.isClean(commit, files))) lacking.push(line);
    if (lacking.length === 0) return [];
    const whole = await patchOf(workspace, judge, files, oid);
    const standing = await standingPart(judge, whole, source, isReverted);
    const isUndone = standing.hunks.length === 0 && !isReverted;
    const patch = isUndone ? whole : standing;
    const peripheral = whole.hunks.every(
      ({ file, comment }) => comment || standingOf(file, (path) => workspace.kindOf(path)) !== 'source',
    );
    const results: Backport[] = [];
    for (const line of patch.hunks.length > 0 ? lacking : []) {
      const tree = trees[line] as (typeof trees)[number];
      const question = { name: oid, subject: commit.subject, forms: [[{ patch }]] };
      const { hasWordsOfFix, isPlain, ...answer } = await answerTo(judge, question, tree.files, 'namesakes');
      const { verdict } = answer;
      if (isUndone && (kind === 'revert' || peripheral || (verdict !== 'present' && !isUnfixed(verdict)))) continue;
      const isSame = !isUndone && (await isSameCode(judge, answer, tree.files, source));
      const state = isSame
        ? { affected: false, why: `it has the same code as ${from.name}` }
        : affectedBy({ verdict, unopened: [], hasSource: true, hasWordsOfFix, isPlain });
      const isOpen = state.affected !== false;
      // Mostly the line never had what was reverted.
      if ((kind === 'revert' && !isOpen) || (kind === 'other' && (isUndone || !state.affected))) continue;
      const note = workspace
        .config()
        .backports.notWanted.find((one) => oid.startsWith(one.fix) && isNamed(tree, one.in));
      results.push({
        fix: oid,
        subject: commit.subject,
        target: tree.name,
        date: await dateOf(workspace, tree),
        ...answer,
        ...state,
        introduced: null,
        fixedBy: null,
        kind,
        security: isSecurityFix(commit),
        peripheral,
        lostIn: isUndone ? from.commit : null,
        applies: isOpen ? await tree.isClean(commit, files) : null,
        notWanted: (isOpen && note?.reason) || null,
      });
    }
    return whole.hunks.length > 0 ? results : undefined;
  };
  return {
    size: fixes.length,
    isWide: true,
    run: (indexes) => mapPooled(indexes, FIXES_AT_ONCE, (index) => resultsOf(fixes[index] as Candidate)),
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

/** Whether each place that is not as the fix left it stands so in the source too, where later commits have changed it. */
async function isSameCode(judge: Judge, { hunks }: Pick<Containment, 'hunks'>, line: FileSet, source: FileSet) {
  const open = hunks.filter(({ verdict }) => verdict === 'absent' || verdict === 'rewritten');
  for (const { file, line: number } of open) {
    const [own, theirs] = await Promise.all([line, source].map(async (files) => (await judge.text(files, file))?.text));
    const place = own?.split('\n', number + AROUND).slice(Math.max(0, number - AROUND));
    if (!place || !theirs?.includes(place.join('\n'))) return false;
  }
  return open.length > 0;
}

async function withAccidents(workspace: Workspace, from: Line, results: Backport[]): Promise<Backport[]> {
  const undone = new Set(results.flatMap(({ fix, lostIn }) => (lostIn === null ? [] : fix)));
  if (undone.size === 0) return results;
  const culprits = await (await import('./accidents.js')).accidentsIn(workspace, from.commit, [...undone]);
  for (const [fix, culprit] of culprits)
    if (results.some((one) => one.fix === culprit && one.kind !== 'fix'))
      workspace.note(
        `${short(culprit)} is left out, since it takes back ${short(fix)}, and that looks like an accident.`,
      );
  const harmful = new Set(culprits.values());
  return results.flatMap((one) => {
    const lostIn = one.lostIn && culprits.get(one.fix);
    return lostIn === undefined || (harmful.has(one.fix) && one.kind !== 'fix') ? [] : { ...one, lostIn };
  });
}

function urgencyOf({ affected, kind, security, peripheral, notWanted }: Backport): number {
  if (notWanted !== null || affected === false) return Number(notWanted !== null);
  return 2 + (peripheral ? 0 : kind === 'other' ? 4 : 8) + (affected ? 2 : 0) + Number(security);
}
