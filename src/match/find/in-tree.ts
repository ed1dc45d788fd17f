// Gives each hunk of a patch to the files of a tree that hold its code: under the same path, moved, or copied.

import { groupBy } from '../../base/collections.js';
import { once } from '../../base/memo.js';
import { languageOf } from '../../source/languages.js';
import { isData, isParkedCopy, roleOf } from '../../source/role.js';
import { ifValid } from '../../workspace/committed.js';
import type { FileSet } from '../../workspace/file-set.js';
import { type Hunk, SIDES } from '../cut/hunk.js';
import type { Patch } from '../cut/patch.js';
import { workingOf } from '../cut/support.js';
import { type Decision, decide, isFinal, isFirm, isKnown, looksOf, type Sighting, shareOf } from '../decide.js';
import type { Judge } from '../judge.js';
import { CLOSE_CALL, COPY_SHARE, COPY_WORDS, HALF, MOST_PLACES, NAMESAKE_SHARE, UNMISTAKABLE } from '../thresholds.js';
import { byContent, isSameBelow, nameOf, namesakes, type Wanted, wordsShared } from './candidates.js';
import { echoOf } from './look-alikes.js';
import { canTakeOver, destinations } from './moves.js';

/** Which copies to look for while a hunk stands in its own file: none, those of the same name, or any. */
export type Copies = 'none' | 'namesakes' | 'all';

interface Search {
  judge: Judge;
  patch: Patch;
  files: FileSet;
  copies: Copies;
}

/** Whether a tree has a patch. */
export async function locate(judge: Judge, patch: Patch, files: FileSet, copies: Copies): Promise<Decision> {
  const sightings = await sightingsOf({ judge, patch, files, copies });
  return decide(sightings.filter((one) => patch.counts?.(one.hunk, looksOf(one)) ?? true));
}

/** At least one for each hunk, in the patch's order. */
export async function sightingsOf(search: Search): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  for (const [file, hunks] of groupBy(search.patch.hunks, (hunk) => hunk.file)) {
    const own = await inFile(search, hunks, await homeOf(search, file));
    const found = groupBy([...own, ...(await inCopies(search, file, own))].filter(isPlaced), ({ hunk }) => hunk);
    for (const hunk of hunks) {
      const placed = found.get(hunk) ?? [];
      const kept = placed.length > 1 || isFinal(placed[0] ?? {}) ? placed : await inOtherFiles(search, hunk, placed[0]);
      sightings.push(...(kept.length > 0 ? kept : [await unplaced(search, hunk)]));
    }
  }
  return sightings;
}

const isPlaced = ({ evidence }: Sighting) => evidence !== undefined;

/** An archive has the whole project below one folder. */
async function homeOf({ files, copies }: Search, file: string): Promise<string> {
  const paths = copies === 'all' ? await namesakes(files, file) : [];
  const below = paths.find(
    (path) => path.slice(path.indexOf('/') + 1) === file && roleOf(path) === roleOf(file) && !isParkedCopy(file, path),
  );
  return paths.includes(file) ? file : (below ?? file);
}

async function inFile({ judge, files, copies }: Search, hunks: Hunk[], path: string): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  for (const hunk of hunks)
    sightings.push({ ...(await judge.inFile(hunk, files, path, copies === 'all')), hunk, path });
  return sightings;
}

/** A file that was not asked for, and cannot be read or parsed, is passed over. A backup does not show that the code in use is fixed. */
async function inCandidate(search: Search, hunks: Hunk[], path: string): Promise<Sighting[]> {
  const found = (await ifValid(() => inFile(search, hunks, path))) ?? [];
  return found.filter((one) => isPlaced(one) && (looksOf(one) !== 'present' || canTakeOver(one.hunk.file, path)));
}

/** What tells the source files, or else the built ones, that may hold a hunk. */
export function wantedFor(hunk: Hunk, suits: (path: string) => boolean, built = false): Wanted {
  const { file, above, below, oldAbove = above, oldBelow = below } = hunk;
  const texts = [
    above + below,
    oldAbove + oldBelow,
    // All that a small file may have of it.
    oldAbove.split('\n').slice(-3).join('\n') + hunk.removed + oldBelow.split('\n', 1)[0],
    ...SIDES.flatMap((side) => (echoOf(hunk, side) === undefined ? [] : hunk[side])),
  ];
  return { from: file, kinds: built ? ['generated'] : ['source', roleOf(file)], suits, texts };
}

async function inCopies(search: Search, file: string, own: Sighting[]): Promise<Sighting[]> {
  const { judge, patch, files, copies } = search;
  const [hunks, atHome] = [own.map(({ hunk }) => hunk), own.filter(isPlaced)];
  if (atHome.length > 0 && copies === 'none') return [];
  const paths = new Set(await namesakes(files, file));
  const siblings = copies === 'all' ? await patch.siblings?.() : undefined;
  for (const hunk of copies === 'all' ? hunks.slice(0, MOST_PLACES) : [])
    for (const path of await byContent(judge, files, {
      ...wantedFor(hunk, (path) => !siblings?.has(path)),
      kinds: ['source', 'generated', roleOf(file)],
      isEvery: true,
    }))
      paths.add(path);
  paths.delete(own[0]?.path ?? file);

  const [found, working] = [[] as Sighting[], once(() => workingOf(patch.hunks))];
  for (const path of paths) {
    const role = roleOf(path);
    const isAside = (role === 'test' || role === 'doc') && role !== roleOf(file);
    if (isAside && (atHome.length > 0 || !isSameBelow(path, file))) continue;
    const here = await inCandidate(search, hunks, path);
    const isNamesake = nameOf(path) === nameOf(file);
    const known = here.filter((one) =>
      isNamesake && atHome.length === 0
        ? shareOf(one) >= NAMESAKE_SHARE || isKnown(one)
        : shareOf(one) >= COPY_SHARE && (isNamesake || isKnown(one)),
    );
    const [first] = known;
    // Every package has an index.js, and that a helper is missing from it says nothing.
    if (role === 'generated' && known.every((one) => looksOf(one) !== 'present' && !working().includes(one.hunk)))
      continue;
    if (!first || known.length < HALF * (atHome.length || here.length)) continue;
    const original = (atHome[0] ?? found[0])?.path;
    // A bundle leaves out much of a file, and the fix's own tree may have a stale one.
    const isBuilt = copies === 'all' && role === 'generated' && !siblings?.has(path);
    const isPlainCopy =
      isBuilt && known.some((one) => isFirm(one) && isKnown(one) && (one.evidence?.weight ?? 0) >= UNMISTAKABLE);
    if (!isPlainCopy && (copies === 'none' || !isVendored(path, file))) {
      // Beside the file itself, another is a copy only if it is like it as a whole, and did not merely look alike already.
      const changed = hunks.map(({ removed, added }) => `${removed}\n${added}`).join('\n');
      if (original !== undefined && (await wordsShared(judge, files, [original, path], changed)) < COPY_WORDS) continue;
      if (await patch.isLookAlike(first.hunk, path)) continue;
    }
    // A compiler rewrites what it builds, fixed or not.
    const isCompiled = (one: Sighting) => looksOf(one) === 'rewritten' && (one.evidence?.fixed.words ?? 0) >= HALF;
    found.push(...here.filter((one) => !(isBuilt && atHome.length > 0 && isCompiled(one))));
  }
  return found;
}

/** Any project has its own settings at its root, so for those the name says nothing. */
function isVendored(path: string, file: string): boolean {
  return isSameBelow(path, file) && (file.includes('/') || !(isData(file) || languageOf(file, '')?.hyphens));
}

/** Where it has moved to, or else `nearest`, which is what its own file has. What is built is looked at only where no source has it. */
async function inOtherFiles(search: Search, hunk: Hunk, nearest: Sighting | undefined): Promise<Sighting[]> {
  const { judge, patch, files, copies } = search;
  const outdoes = (one: Sighting, own: Sighting) =>
    // Where the unfixed code still stands among all that was around it, a fixed place like it is a twin.
    (looksOf(one) === 'present' && (one.isAlone || looksOf(own) !== 'absent' || shareOf(own) < shareOf(one))) ||
    (looksOf(one) === 'absent' && (one.isAlone || shareOf(one) > shareOf(own) || isFirm(one)));
  const isSure = (one: Sighting) => isKnown(one) && (!nearest || outdoes(one, nearest));
  // One short line in another file does not show that the fix went there, and neither is it plainly gone.
  const isHint = (one: Sighting) => one.isAlone && looksOf(one) === 'present';
  let hasStrayed = nearest?.hasStrayed;
  for (const built of nearest || copies === 'none' ? [false] : [false, true]) {
    const all = await destinations(judge, files, {
      ...wantedFor(hunk, (path) => path !== (nearest?.path ?? hunk.file), built),
      lookIn: async (path) => (await inCandidate(search, [hunk], path)).find((one) => isSure(one) || isHint(one)),
      wasIn: (path) => patch.isLookAlike(hunk, path),
    });
    const found = all.filter(isSure);
    hasStrayed ||= all.length > found.length;
    const best = Math.max(...found.map((one) => shareOf(one) || 1));
    if (found.length > 0) return found.filter((one) => (shareOf(one) || 1) >= best - CLOSE_CALL);
  }
  return nearest ? [{ ...nearest, hasStrayed }] : [];
}

/** A file that the fix deletes is known to be gone only where most of the files that stood beside it are still there. */
async function unplaced({ files, patch }: Search, hunk: Hunk): Promise<Sighting> {
  const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
  const siblings = hunk.deletesFile ? [...((await patch.siblings?.())?.keys() ?? [])] : [];
  const beside = siblings.filter((path) => folderOf(path) === folderOf(hunk.file));
  const isThere = async (path: string) => (await namesakes(files, path)).some((other) => isSameBelow(other, path));
  const there = (await Promise.all(beside.map(isThere))).filter(Boolean).length;
  return { hunk, path: hunk.file, isKept: there > HALF * beside.length && !(await isThere(hunk.file)) };
}
