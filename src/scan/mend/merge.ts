// A three-way merge that takes from `theirs` only what is wanted. Unlike Git's, it lets edits touch, and keeps both of two
// insertions at one place: a stale copy has its own new code just where the lost code stood.

import { differences } from '../../match/code/diff.js';
import { linesOf } from '../../source/lines.js';

type Side = 'ours' | 'theirs';

/** Whether the text `theirs` should stand in place of `ours`. */
export type Wanted = (theirs: string, ours: string) => boolean;

const wordsOf = (text: string) => text.match(/\w+|[ \t]+|./gs) ?? [];
const bare = (line: string) => line.replace(/[\s,;]/g, '');

/** `conflicts` are the lines of the result at which something wanted was left out. */
export function merge(base: string, ours: string, theirs: string, isWanted: Wanted = () => true) {
  const merged = { text: '', conflicts: [] as number[] };
  for (const region of regionsOf(linesOf, base, ours, theirs)) {
    const isTaken =
      region.ours !== region.theirs && region.theirs !== region.base && isWanted(region.theirs, region.ours);
    const text = isTaken ? (settled(region) ?? byPieces(region, isWanted)) : region.ours;
    if (text === undefined) merged.conflicts.push(linesOf(merged.text).length + 1);
    merged.text += text ?? region.ours;
  }
  return merged;
}

type Region = Record<'base' | Side, string>;

/** The three texts in stretches that correspond. Edits of the two sides share a stretch only where they overlap. */
function regionsOf(
  split: (text: string) => string[],
  ...texts: [base: string, ours: string, theirs: string]
): Region[] {
  const [base = [], ours = [], theirs = []] = texts.map(split);
  const items = { ours, theirs };
  const edits = (['ours', 'theirs'] as const)
    .flatMap((side) => differences(base, items[side]).map((edit) => ({ side, ...edit })))
    .sort((a, b) => a.was.start - b.was.start || a.was.end - b.was.end);
  const [regions, at, shift] = [[] as Region[], { base: 0, ours: 0, theirs: 0 }, { ours: 0, theirs: 0 }];
  const takeUpTo = (end: number) => {
    const [oursEnd, theirsEnd] = [end + shift.ours, end + shift.theirs];
    regions.push({
      base: base.slice(at.base, end).join(''),
      ours: ours.slice(at.ours, oursEnd).join(''),
      theirs: theirs.slice(at.theirs, theirsEnd).join(''),
    });
    [at.base, at.ours, at.theirs] = [end, oursEnd, theirsEnd];
  };
  let [start, end] = [-1, 0];
  for (const { side, was, is } of edits) {
    if (was.start >= end && !(was.end === start && start === end)) {
      takeUpTo(end);
      takeUpTo(was.start);
      start = was.start;
    }
    end = Math.max(end, was.end);
    shift[side] = is.end - was.end;
  }
  takeUpTo(end);
  takeUpTo(base.length);
  return regions;
}

function settled({ base, ours, theirs }: Region): string | undefined {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;
  if (base === '') return joined(ours, theirs);
  // Each side has changed other words of the same lines, with some between them that both have left.
  const parts = regionsOf(wordsOf, base, ours, theirs).filter((one) => one.base + one.ours + one.theirs !== '');
  const changes = (side: Side, at: number) =>
    parts[at]?.[side] !== parts[at]?.base && parts[at]?.ours !== parts[at]?.theirs;
  const collides = (at: number) => changes('theirs', at) && [at - 1, at, at + 1].some((near) => changes('ours', near));
  return parts.some((_, at) => collides(at))
    ? undefined
    : parts.map((one) => (one.ours === one.base ? one.theirs : one.ours)).join('');
}

/** Two insertions at one place. What both start or end with alike is the same code, if it says something. */
function joined(ours: string, theirs: string): string {
  const [own, other] = [linesOf(ours), linesOf(theirs)];
  const had = new Set(other.map(bare));
  const telling = own.filter((line) => /\w/.test(line));
  if (telling.every((line) => had.has(bare(line)))) return theirs;
  if (2 * telling.filter((line) => had.has(bare(line))).length <= telling.length)
    return (theirs.endsWith('\n') ? theirs : `${theirs}\n`) + ours;
  const lines = [...own];
  for (const { was, is } of differences(own.map(bare), other.map(bare)).reverse())
    lines.splice(was.start, 0, ...other.slice(is.start, is.end));
  return lines.join('');
}

/** Where both have rewritten a stretch, the lost lines go back in place of old ones, and beside those that are our own. */
function byPieces({ base, ours, theirs }: Region, isWanted: Wanted): string | undefined {
  const [own, other, old] = [linesOf(ours), linesOf(theirs), new Set(linesOf(base).map(bare))];
  const lines = [...own];
  for (const { was, is } of differences(own.map(bare), other.map(bare)).reverse()) {
    const [here, there] = [own.slice(was.start, was.end), other.slice(is.start, is.end)];
    if (!isWanted(there.join(''), here.join(''))) continue;
    const isOld = (line: string) => old.has(bare(line)) && /\w/.test(line);
    const fresh = here.filter((line) => /\w/.test(line) && !isOld(line));
    // We have deleted or replaced the very lines that they have kept or changed.
    if (there.some(isOld) || (fresh.length > 0 && !here.some(isOld))) return undefined;
    const first = here.findIndex(isOld);
    const kept =
      fresh.length > 0 ? here.flatMap((line, at) => (at === first ? there : isOld(line) ? [] : line)) : there;
    lines.splice(was.start, here.length, ...kept);
  }
  return lines.join('');
}
