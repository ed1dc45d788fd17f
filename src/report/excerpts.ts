// The part of a diff in which a fix was lost.

import { memoized } from '../base/memo.js';
import { hunks } from '../changes/patch.js';
import type { FixResult } from '../fixes/results.js';
import { occurrences } from '../match/marker/layout.js';
import { blameFor } from '../match/trace/loss.js';
import { editsBetween, lineAt, linesOf } from '../source/lines.js';
import { type Source, sourceOf } from '../source/source.js';
import { CommitTree } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Part, partOf } from './part.js';

const MOST_LINES = 30;
const LEAD = 8;
const MOST_CHARACTERS = 300;
/** Of a text that is all over its file, only these many places are looked at. */
const MOST_PLACES = 100;

const UNCOMMITTED = blameFor({ kind: 'uncommitted' }).culpritNote;

export interface Excerpt {
  /** Lines of a unified diff. */
  lines: string[];
  /** How many more lines the file's diff has. */
  leftOut: number;
}

type Side = 'before' | 'after';

/** A line of a hunk, and where it stands on either side, counted from 0. */
type Row = { line: string } & Record<Side, number>;

interface Diff extends Record<Side, Source | undefined> {
  hunks: Row[][];
}

/** Text that shows the loss: the fix's on the side before, or the bug's on the side after. */
interface Clue {
  side: Side;
  text: string;
}

/** Undefined for a loss that no diff at hand shows: its `culpritNote` says why. */
export async function excerptsOf(workspace: Workspace, lost: FixResult[]) {
  const diff = memoized(16, (key) => diffOf(workspace, JSON.parse(key)));
  const excerpts = new Map<FixResult, Part<Excerpt | undefined>>();
  for (const fix of lost.toSorted((a, b) => fileOf(a).localeCompare(fileOf(b)))) {
    const excerpt = await partOf(async () => {
      const paths = [...new Set([fix.culprit?.file ?? [], fileOf(fix), fix.file].flat())];
      const steps = await stepsTo(workspace, fix);
      if (steps.length === 0) return undefined;
      return excerptOf(fix, await Promise.all(steps.map((step) => diff(JSON.stringify({ ...step, paths })))));
    });
    excerpts.set(fix, excerpt);
  }
  return excerpts;
}

/** A whole fix may be undone in another of its files than the first. */
export function fileOf({ hunks, movedTo, file }: FixResult): string {
  return hunks?.[0]?.file ?? movedTo ?? file;
}

/** Without `to`, a step ends in the working tree. */
interface Step {
  from: string;
  to?: string;
}

async function stepsTo({ repository }: Workspace, { culprit, culpritNote }: FixResult): Promise<Step[]> {
  if (!repository) return [];
  if (culprit) return (await repository.commit(culprit.commit)).parents.map((from) => ({ from, to: culprit.commit }));
  const head = culpritNote === UNCOMMITTED ? await repository.head() : undefined;
  return head === undefined ? [] : [{ from: head }];
}

async function diffOf(workspace: Workspace, { from, to, paths }: Step & { paths: string[] }): Promise<Diff> {
  const repository = workspace.requireRepository('a diff');
  const sourceAt = async (commit: string | undefined) => {
    const tree = commit === undefined ? workspace.tree : new CommitTree(repository, commit);
    for (const path of paths) {
      const source = await sourceOf(path, await tree.read(path));
      if (source) return source;
    }
    return undefined;
  };
  const [before, after] = [await sourceAt(from), await sourceAt(to)];
  // A file that Git does not have is generated or private, and stays out of the page.
  if (!before && to === undefined) return { before, after, hunks: [] };
  const old = linesOf(before?.text);
  const text = Buffer.from(hunks(old, editsBetween(old, linesOf(after?.text))), 'latin1').toString();
  const isShown = text !== '' && !text.includes('\0');
  return { before, after, hunks: isShown ? text.split(/(?<=\n)(?=@@ )/).map(rowsOf) : [] };
}

function rowsOf(hunk: string): Row[] {
  const [, old = '', fresh = ''] = /^@@ -(\d+)\S* \+(\d+)/.exec(hunk) ?? [];
  let [before, after] = [Number(old) - 1, Number(fresh) - 1];
  const lines = hunk.split('\n').filter((line) => /^[-+ @]/.test(line));
  return lines.map((line) => ({
    line,
    before: /^[- ]/.test(line) ? before++ : before,
    after: /^[+ ]/.test(line) ? after++ : after,
  }));
}

function cluesOf(fix: FixResult): Clue[] {
  const on = (side: Side, texts: string[]) => texts.filter(Boolean).map((text) => ({ side, text }));
  const [undone] = fix.hunks ?? [];
  if (!undone) return fix.reason === 'came-back' ? on('after', [fix.absent ?? '']) : on('before', [fix.marker]);
  // The longest lines are the least likely to stand elsewhere too.
  const telling = (lines: string[]) =>
    lines.map((line) => line.replace(/…$/, '').trim()).sort((a, b) => b.length - a.length);
  return [...on('before', telling(undone.fixed)), ...on('after', telling(undone.found))];
}

/** The first and last line of each place, however the text is laid out there. */
function placesOf(text: string, source: Source | undefined): [first: number, last: number][] {
  if (!source) return [];
  const spans = [...occurrences(text, source, {})].slice(0, MOST_PLACES);
  return spans.map(({ start, end }) => [lineAt(source.text, start), lineAt(source.text, end - 1)]);
}

/** The changed line that is nearest to the clue. One that hides a fix, as the start of a comment does, may be far off. */
function nearest(diff: Diff, { side, text }: Clue) {
  const places = placesOf(text, diff[side]);
  const isGone = placesOf(text, diff[side === 'before' ? 'after' : 'before']).length < places.length;
  const mark = side === 'before' ? '-' : '+';
  let best: { hunk: Row[]; at: number; distance: number } | undefined;
  for (const hunk of places.length > 0 ? diff.hunks : []) {
    for (const [at, row] of hunk.entries()) {
      if (!/^[-+]/.test(row.line)) continue;
      const gap = Math.min(...places.map(([first, last]) => Math.max(0, first - row[side], row[side] - last)));
      const distance = gap + Number(!row.line.startsWith(mark));
      if (!best || distance < best.distance) best = { hunk, at, distance };
    }
  }
  return best ? [{ ...best, diff, text, isGone }] : [];
}

/** A merge has a diff against each parent. The one to show is that in which the fix goes. */
function excerptOf(fix: FixResult, diffs: Diff[]): Excerpt {
  const [place] = cluesOf(fix)
    .flatMap((clue) => diffs.flatMap((diff) => nearest(diff, clue)))
    .sort((a, b) => Number(b.isGone) - Number(a.isGone) || a.distance - b.distance);
  if (!place) throw new Error(`the lost lines were not found among the changes to ${fix.culprit?.file ?? fileOf(fix)}`);
  const start = place.hunk.length > MOST_LINES ? Math.max(0, place.at - LEAD) : 0;
  const lines = place.hunk.slice(start, start + MOST_LINES).map(({ line }) => clipped(line, place.text));
  return { lines, leftOut: place.diff.hunks.reduce((sum, hunk) => sum + hunk.length, 0) - lines.length };
}

/** Of a minified line, the part around the marker. */
function clipped(line: string, marker: string): string {
  if (line.length <= MOST_CHARACTERS) return line;
  const start = Math.max(1, line.indexOf(marker) - MOST_CHARACTERS / 4);
  return `${line[0]}${start > 1 ? '…' : ''}${line.slice(start, start + MOST_CHARACTERS)}…`;
}
