// A patch that puts lost work back. The step that lost it is mended as if it had been made on the version that had the
// work, and that mending is then carried to the file as it is today.

import { groupBy } from '../../base/collections.js';
import { literally } from '../../base/text.js';
import { short } from '../../base/wording.js';
import { filesOf, REGULAR, type Stored } from '../../git/checkout.js';
import { Draft } from '../../git/draft.js';
import { runGit } from '../../git/process.js';
import { changesOf } from '../../git/raw-diffs.js';
import type { Repository } from '../../git/repository.js';
import { keyOf } from '../../match/back/edits.js';
import { differences } from '../../match/code/diff.js';
import { readBlob } from '../../workspace/change.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type Facts, factsOf, isOld, isOpen, NEARLY_ABOUT, YOUNG } from '../facts.js';
import type { Weighed } from '../weigh.js';
import { merge, type Wanted } from './merge.js';

const MOST_VERSIONS = 12;
const KEYWORD =
  /^(?:\d+|if|else|for|while|return|const|let|var|not|and|or|in|is|true|false|null|nil|none|new|throw|raise|try|await)$/i;

/** Some work that one step has taken out of one file. The versions are blobs or, with `pointer`, what a link or a submodule points to. */
export interface Gap {
  /** What messages call the work. */
  name: string;
  /** The file's names, the newest first. */
  paths: string[];
  /** A commit that has the file with the work in it, under one of those names. */
  having: string;
  /** Those before and after the work's own commit, the one before the step, and the one that the step left. */
  versions: Record<'old' | 'made' | 'before' | 'left', string | undefined>;
  /** Orders the works of one file. */
  time: number;
  lost: string;
  back: string;
  /** The file has gone back to `old` as a whole, so all that came since belongs back. */
  isStale: boolean;
}

export interface Mending {
  /** For `git apply`. Its text is in the encodings of the files. */
  patch: Buffer;
  /** What is not in it. */
  unmerged: { file: string; line: number | null; work: string }[];
}

const ofWork = ({ oid }: { oid: string }) => ({ name: short(oid), having: oid });

/** Those of what fails, and of what has gone in the same accident with nothing to show that it was meant. */
export async function gapsOf(repository: Repository, losses: Weighed[], strict = false): Promise<Gap[]> {
  const gaps: Gap[] = [];
  const accidents = new Set(losses.flatMap(({ standing, undoer }) => (standing === 'fails' ? undoer.oid : [])));
  const goesAlong = (one: Facts) =>
    accidents.has(one.undoer.oid) && isOpen(one) && one.age < YOUNG && one.about < NEARLY_ABOUT;
  const isWanted = (one: Weighed) =>
    one.standing === 'fails' || (one.standing === 'notice' && (strict || goesAlong(factsOf(one))));
  const meant = new Set(
    losses.flatMap((one) => (one.isAnnounced && !isWanted(one) ? one.spots : [])).map(({ shown }) => shown.file),
  );
  for (const { work, undoer, landings, spots } of losses.filter(isWanted))
    for (const { shown, trace, lost, back, share, work: part } of spots) {
      const age = undoer.time - Math.max(work.time, ...landings.map(({ time }) => time));
      const isOwnFile = part.life.names.includes(trace.from.oldPath);
      const before = trace.from.before ?? trace.from.pointers?.[0];
      const old = isOwnFile && work.parents[0] ? await repository.blobAt(work.parents[0], part.path) : before;
      const made = isOwnFile ? await repository.blobAt(work.oid, part.path) : before;
      const paths = part.life.names.includes(shown.file) ? part.life.names.toReversed() : [shown.file];
      const isStale = isOwnFile && share >= 1 && !isOld({ age }) && !meant.has(shown.file);
      const versions = { old, made, before, left: trace.left };
      gaps.push({ ...ofWork(work), paths, versions, time: work.time, lost, back, isStale });
    }
  // An empty file has no lines to lose, and may be what makes a folder a package.
  for (const { work } of losses.filter((one) => isWanted(one) && one.spots.some(({ trace }) => !trace.left)))
    for (const { path, before, after } of await repository.changedFiles(work.parents[0], work.oid))
      if (!before && (await readBlob(repository, after))?.length === 0) {
        const versions = { old: undefined, made: after, before: after, left: undefined };
        gaps.push({ ...ofWork(work), paths: [path], versions, time: 0, lost: '', back: '', isStale: true });
      }
  return gaps;
}

/** `tip` is the commit that the patch is for. */
export async function mend(workspace: Workspace, tip: string, gaps: Gap[]): Promise<Mending> {
  if (gaps.length === 0) return { patch: Buffer.alloc(0), unmerged: [] };
  const repository = workspace.requireRepository('--patch');
  const draft = new Draft(repository, workspace.scratch());
  const [today] = await Promise.all([filesOf(workspace.root, tip), draft.fromCommit(tip)]);
  const textOf = async (blob: string | undefined) => (await readBlob(repository, blob))?.toString('latin1') ?? '';
  const [files, unmerged] = [new Map<string, Stored | undefined>(), new Map<string, Mending['unmerged'][number]>()];

  const nameToday = ({ paths }: Gap) => paths.find((path) => today.has(path)) ?? (paths[0] as string);
  for (const [file, all] of groupBy(gaps, nameToday)) {
    let now = today.get(file);
    const steps = groupBy(
      all.toSorted((a, b) => a.time - b.time),
      ({ versions }) => `${versions.before} ${versions.left}`,
    );
    for (const some of steps.values()) {
      const [{ versions, having, paths }] = some as [Gap];
      const work = [...new Set(some.map(({ name }) => name))].join(', ');
      const fail = (line: number | null = null) => unmerged.set(`${file} ${line} ${work}`, { file, line, work });
      const mode = now?.mode ?? [...(await filesOf(workspace.root, having, paths)).values()][0]?.mode ?? REGULAR;
      const isText = mode.startsWith('100');
      const [old = '', before = '', left = '', ours = ''] = isText
        ? await Promise.all([versions.old, versions.before, versions.left, now?.blob].map(textOf))
        : [];
      const isWhole =
        !isText ||
        !versions.left ||
        before.includes('\0') ||
        (!versions.before && some.every(({ lost }) => lost.trim() === ''));
      if (isWhole || !now) {
        if (now?.blob === versions.before || (now && versions.before && !versions.left && before === '' && isText))
          continue;
        if (now?.blob !== versions.left) fail();
        else now = versions.before === undefined ? undefined : { mode, blob: versions.before };
        continue;
      }
      // The step is taken to have been made on the version that is most like what it left.
      const mendedOn = (bases: string[]) => merge(nearest(bases, left), left, before, wantedBy(some));
      let without = before;
      for (const key of new Set(some.toReversed().map(({ versions: { made, old } }) => `${made ?? ''} ${old ?? ''}`))) {
        const [made = '', earlier = ''] = await Promise.all(key.split(' ').map((blob) => textOf(blob || undefined)));
        without = merge(made, without, earlier).text;
      }
      const bases = without === before ? [old] : [old, without];
      let mended = mendedOn(bases);
      if (mended.conflicts.length > 0)
        mended = mendedOn([
          ...bases,
          ...(await Promise.all((await versionsUpTo(repository, having, paths)).map(textOf))),
        ]);
      const carried = merge(left, ours, mended.text);
      let { text } = carried;
      // Code that has come back unfixed in another file has no earlier version there.
      if (mended.text === left && mended.conflicts.length === 0) for (const gap of some) text = inPlace(text, gap);
      // Half of a block is worse than none.
      if (depthOf(before) === depthOf(left) && depthOf(text) !== depthOf(ours)) text = ours;
      if (usesWhatIsGone(text, left, ours)) text = ours;
      const conflicts = [...mended.conflicts, ...carried.conflicts];
      for (const line of text === ours && conflicts.length === 0 ? [null] : conflicts) fail(line);
      now = { mode, blob: await draft.write('blob', Buffer.from(text, 'latin1')) };
    }
    files.set([...repository.prefix, file].join('/'), now);
  }
  await draft.put(files, tip.length);
  return { patch: await draft.patchFrom(tip), unmerged: [...unmerged.values()] };
}

function nearest(texts: string[], to: string): string {
  const lines = to.split('\n');
  const distances = texts.map((text) =>
    differences(text.split('\n'), lines).reduce((sum, { was, is }) => sum + was.end - was.start + is.end - is.start, 0),
  );
  return texts[distances.indexOf(Math.min(...distances))] ?? '';
}

/** The last few blobs that a file has had. */
async function versionsUpTo(repository: Repository, commit: string, paths: string[]): Promise<(string | undefined)[]> {
  const args = ['--literal-pathspecs', 'rev-list', `-${MOST_VERSIONS}`, commit, '--', ...paths];
  const listed = await runGit(repository.root, args);
  return (await changesOf(repository.root, listed.match(/\w+/g) ?? [], paths)).flat().map(({ before }) => before);
}

/** Whether the code that is put back has a name which the file has lost since the step, as by a rename. */
function usesWhatIsGone(text: string, left: string, ours: string): boolean {
  const namesIn = (one: string) =>
    new Set(one.split('\n').flatMap((line) => (keyOf(line) && line.match(/\w+/g)) || []));
  const [was, is] = left === ours ? [] : [left, ours].map(namesIn);
  return [...namesIn(text)].some((name) => was?.has(name) && !is?.has(name) && !KEYWORD.test(name));
}

/** How many blocks a text leaves open. */
const depthOf = (text: string) =>
  text.split(/\{|^[ \t]*#[ \t]*if/m).length - text.split(/\}|^[ \t]*#[ \t]*endif/m).length;

const packed = (text: string) => text.replace(/[\s;,'"]/g, '');
const tellingLines = (text: string) => text.split('\n').flatMap((line) => (/\w/.test(line) ? packed(line) : []));

function wantedBy(gaps: Gap[]): Wanted {
  if (gaps[0]?.isStale) return () => true;
  const [lost = [], back = []] = (['lost', 'back'] as const).map((side) =>
    gaps.flatMap((gap) => tellingLines(gap[side])),
  );
  const gains = (lines: string[], more: string, less: string) =>
    lines.some((line) => more.includes(line) && more.split(line).length > less.split(line).length);
  return (theirs, ours) => gains(lost, packed(theirs), packed(ours)) || gains(back, packed(ours), packed(theirs));
}

/** The lost lines in place of the old ones, if those stand there once. */
function inPlace(text: string, { lost, back }: Gap): string {
  const old = literally(back.trim()).replace(/\s+/g, '\\s+');
  const [found, other] = old === '' || old.length > 10_000 ? [] : text.matchAll(new RegExp(old, 'g'));
  return found && !other ? text.slice(0, found.index) + lost.trim() + text.slice(found.index + found[0].length) : text;
}

export const describeUnmerged = ({ file, line, work }: Mending['unmerged'][number]) =>
  `not in the patch: what ${work} had in ${file}${line === null ? '' : `:${line}`}, which has changed there since. Put it back by hand.`;
