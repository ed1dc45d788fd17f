// From two versions of some files to what happened to each: its kind, its earlier name and its lines.

import { isUtf8 } from 'node:buffer';
import { groupBy } from '../base/collections.js';
import { memoized } from '../base/memo.js';
import type { FileChange } from '../git/objects.js';
import { otherName } from '../git/renames.js';
import { languageOf } from '../source/languages.js';
import { type Edit, editsBetween, linesOf } from '../source/lines.js';
import { isRegular } from './against-commit.js';
import { type Content, lineCount, type Version } from './contents.js';

/** Of more deleted files than these, only exact renames are found. */
const MOST_INEXACT_RENAMES = 200;
/** So it is with a binary file, or a larger one than this: all candidates are held in memory at once. */
const MOST_INEXACT_BYTES = 1024 * 1024;
/** Git's id of no bytes, under SHA-1 and SHA-256. Two empty files are no rename. */
const EMPTY_BLOB = /^(?:e69de29bb2d1d643|473a0f4c3be8a936)/;

export type ChangeKind = 'added' | 'modified' | 'deleted' | 'renamed' | 'mode';

export interface Step {
  path: string;
  before?: Version;
  after?: Version;
}

export function kindOfStep({ before, after }: Step): ChangeKind {
  if (!before || !after) return after ? 'added' : 'deleted';
  if (before.path !== after.path) return 'renamed';
  return sameBytes(before, after) && isRegular(before) && isRegular(after) ? 'mode' : 'modified';
}

export function sameBytes(a: Pick<Version, 'blob' | 'sha256'>, b: Pick<Version, 'blob' | 'sha256'>): boolean {
  return a.sha256 && b.sha256 ? a.sha256 === b.sha256 : a.blob === b.blob;
}

/** The same steps, with each deletion and addition that are one rename made one. */
export async function withRenames(steps: Step[]): Promise<Step[]> {
  const gone = new Map<string, Version>();
  const come = new Map<string, Version>();
  for (const { before, after } of steps) {
    const only = before && after ? undefined : (before ?? after);
    if (only && isRegular(only) && !EMPTY_BLOB.test(only.blob)) (before ? gone : come).set(only.path, only);
  }
  const origins = new Map<string, Version>();
  const pair = (before: Version, path: string | undefined) => {
    if (path === undefined) return;
    origins.set(path, before);
    gone.delete(before.path);
    come.delete(path);
  };
  for (const keyOf of [
    ({ blob, path }: Version) => blob + path.slice(path.lastIndexOf('/') + 1),
    ({ blob }: Version) => blob,
  ]) {
    const twins = groupBy(come.values(), keyOf);
    for (const before of gone.values()) pair(before, twins.get(keyOf(before))?.pop()?.path);
  }
  const bytesOf = memoized(256, async (path) => {
    const { bytes, binary } = (await countable(gone.get(path) ?? come.get(path))?.content()) ?? {};
    return bytes && !binary && bytes.length <= MOST_INEXACT_BYTES ? bytes : undefined;
  });
  for (const before of gone.size > MOST_INEXACT_RENAMES || come.size === 0 ? [] : gone.values()) {
    const files: FileChange[] = [
      { path: before.path, before: before.blob },
      ...[...come.values()].map(({ path, blob }) => ({ path, after: blob })),
    ];
    pair(before, (await otherName({ files, read: ({ path }) => bytesOf(path) }, before.path, 'after'))?.path);
  }
  const renamed = new Set([...origins.values()].map(({ path }) => path));
  return steps
    .filter(({ path }) => !renamed.has(path))
    .map((step) => ({ ...step, before: origins.get(step.path) ?? step.before }));
}

/** There are no `edits` where a side is binary or too large. */
export async function compare({ before, after }: Step): Promise<{ before?: Content; after?: Content; edits?: Edit[] }> {
  const [old, now] = [await before?.content(), await after?.content()];
  const isText = (content?: Content) => !content || (content.bytes && !content.binary);
  if (!isText(old) || !isText(now)) return { before: old, after: now };
  const [oldLines, newLines] = [linesOf(old?.bytes), linesOf(now?.bytes)];
  // A commit holds LF where a checkout may have CRLF, and that is nobody's change.
  const converted = before && before.sha256 === undefined && !old?.bytes?.includes('\r\n');
  const comparable = converted ? newLines.map((line) => line.replace(/\r\n$/, '\n')) : newLines;
  return { before: old, after: now, edits: editsBetween(oldLines, comparable) };
}

export async function countLines(step: Step): Promise<{ added: number; deleted: number }> {
  const [before, after] = [countable(step.before), countable(step.after)];
  if (before && after && sameBytes(before, after)) return { added: 0, deleted: 0 };
  const edits = before && after ? (await compare({ ...step, before, after })).edits : undefined;
  if (!edits) return { added: lineCount(await after?.content()), deleted: lineCount(await before?.content()) };
  const sum = (side: 'added' | 'removed') => edits.reduce((total, edit) => total + edit[side].length, 0);
  return { added: sum('added'), deleted: sum('removed') };
}

/** A version in the form in which its lines are counted. Git's test for a binary file would let source code go uncounted. */
function countable(version: Version | undefined): Version | undefined {
  return version && { ...version, content: async () => asText(version.path, await version.content()) };
}

function asText(path: string, content: Content): Content {
  const { bytes, head = bytes?.subarray(0, 8000) } = content;
  if (!head) return content;
  const language = languageOf(path, head.toString('latin1'));
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[head.toString('hex', 0, 2)];
  // A video or a native module can have the extension of a language.
  const isSource = language && (isUtf8(head) || !head.some((byte) => byte > 0 && byte < 9));
  if (content.binary && !encoding && !isSource) return content;
  const text = bytes && encoding ? Buffer.from(new TextDecoder(encoding).decode(bytes)) : bytes;
  if (!language || !text?.includes('\r') || (text.includes('\n') && !language.crEndsLine))
    return { ...content, bytes: text, binary: false };
  return { bytes: Buffer.from(text.toString('latin1').replace(/\r(?!\n)/g, '\n'), 'latin1'), binary: false };
}
