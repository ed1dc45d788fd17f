// A whole fix's patch is the file `.witness/patches/<digest>.json`: `{"format": "git-witness/patch/v2", "hunks": […]}`.
// Version 3 may have sealed strings in its hunks and, for a tracked fix, has them deflated as `packed`, with a `sample`.
// The digest is the first 32 digits of the SHA-256 of its canonical form. The fix's entry holds it, so whatever signs
// the entry signs the patch, and a checkout with other line endings changes nothing.

import { rmSync } from 'node:fs';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as v from 'valibot';
import { canonicalJson, sha256 } from '../../../ledger/canonical.js';
import { WitnessError } from '../../../ledger/errors.js';
import { replaceFile } from '../../../ledger/replace.js';
import { JsonDocument } from '../../base/json/document.js';
import { ifReadable } from '../../base/lenient.js';
import { DOCUMENT_LIMIT, tooLarge } from '../../base/limits.js';
import { Count, RootPath } from '../../config/values.js';
import type { Hunk } from '../../match/cut/hunk.js';
import { hasSeals, withTexts } from '../../match/cut/sealed.js';
import type { Further } from '../../match/find/look-alikes.js';
import { fromBytes } from '../../source/text.js';
import { attempt, documentAt } from '../../workspace/committed.js';
import type { Tree } from '../../workspace/tree.js';
import type { OwnFile, Workspace } from '../../workspace/workspace.js';
import { type Fix, patchPath } from '../fix.js';
import { documentIn } from '../list-store.js';
import type { SealProblem } from '../seal.js';

const FIRST = 'git-witness/patch/v1';
const FORMAT = 'git-witness/patch/v2';
const LATEST = 'git-witness/patch/v3';

export interface StoredHunk extends Omit<Hunk, 'origin'>, Further {
  /** The other files that looked like its place when it was registered. */
  lookAlikes?: string[];
}

const [Flag, Share] = [v.optional(v.boolean()), v.optional(v.number())];

const PatchSchema = v.object({
  format: v.picklist([FIRST, FORMAT, LATEST], 'is one that this version does not know. Upgrade git-witness.'),
  hunks: v.pipe(
    v.array(
      v.object({
        file: RootPath,
        line: Count,
        above: v.string(),
        removed: v.string(),
        added: v.string(),
        below: v.string(),
        oldAbove: v.optional(v.string()),
        oldBelow: v.optional(v.string()),
        furtherAbove: v.optional(v.string()),
        furtherBelow: v.optional(v.string()),
        exact: Flag,
        comment: Flag,
        inert: Flag,
        echoes: v.optional(v.object({ added: Share, removed: Share })),
        rivals: v.optional(v.object({ present: Share, absent: Share, rewritten: Share })),
        lookAlikes: v.optional(v.array(RootPath)),
      }),
    ),
    v.minLength(1, 'must not be empty'),
  ),
});

const PackedSchema = v.object({ format: v.literal(LATEST), packed: v.string() });

const fileOf = (workspace: Workspace, digest: string): OwnFile => workspace.fileAt(patchPath(digest));
const digestOf = (value: unknown) => sha256(canonicalJson(value)).slice(0, 32);

/** A patch that is not on disk yet. */
export interface NewPatch {
  digest: string;
  text: string;
}

/** A line that a patch adds, which must be in its file for a signed verdict to be relied on. */
export interface Sample {
  file: string;
  marker: string;
}

/** Thousands of tracked patches would fill the repository, and every search of it. So with a `sample`, or null, it is packed. */
export function formatPatch(hunks: StoredHunk[], sample?: Sample | null): NewPatch {
  const plain = (value: unknown) => JSON.stringify(value, (_, member) => (member === false ? undefined : member));
  const stored = hunks.map((hunk) => withTexts(hunk, fromBytes));
  const value =
    sample === undefined
      ? { format: hunks.some(hasSeals) ? LATEST : FORMAT, hunks: stored }
      : { format: LATEST, packed: deflateRawSync(plain(stored), { level: 9 }).toString('base64'), sample };
  const canonical = canonicalJson(JSON.parse(plain(value)));
  // With its keys in canonical order it is quick to hash, which `verify` does for every patch.
  const text = `${JSON.stringify(JSON.parse(canonical), null, 2)}\n`;
  if (Buffer.byteLength(text) > DOCUMENT_LIMIT.bytes) throw tooLarge('the patch', { ...DOCUMENT_LIMIT, of: 'a patch' });
  return { digest: digestOf(JSON.parse(text)), text };
}

export function writePatch(workspace: Workspace, { digest, text }: NewPatch): void {
  replaceFile(fileOf(workspace, digest).absolute, text);
}

export function deletePatch(workspace: Workspace, digest: string): void {
  rmSync(fileOf(workspace, digest).absolute, { force: true });
}

async function ifIntact(digest: string, read: () => Promise<JsonDocument | undefined> | JsonDocument | undefined) {
  const document = await attempt(read);
  const isIntact =
    document && !(document instanceof WitnessError) && !document.repeatedKey && digestOf(document.value) === digest;
  return isIntact ? document : undefined;
}

const faultOf = ({ name }: OwnFile) =>
  `its patch ${name} is missing, or was edited. Commit it with the fix list, or restore it from Git.`;

/** From the working tree or, since a change may take a fix away with its patch, from one of these commits. */
async function findPatch(workspace: Workspace, digest: string, commits: (string | undefined)[]): Promise<JsonDocument> {
  const file = fileOf(workspace, digest);
  let document = await ifIntact(digest, () => workspace.document(file));
  for (const commit of document ? [] : [...commits, await workspace.repository?.head()])
    if (commit) document ??= await ifIntact(digest, () => documentAt(workspace, commit, file));
  if (!document) throw new WitnessError('invalid-input', faultOf(file));
  return document;
}

export async function restorePatch(workspace: Workspace, digest: string, commits: string[]): Promise<void> {
  writePatch(workspace, { digest, text: (await findPatch(workspace, digest, commits)).text });
}

export async function readPatch(workspace: Workspace, digest: string, commits: (string | undefined)[] = []) {
  return hunksIn(await findPatch(workspace, digest, commits));
}

export const hunksOfPatch = ({ digest, text }: NewPatch) => hunksIn(new JsonDocument(digest, Buffer.from(text)));

function hunksIn(document: JsonDocument): StoredHunk[] {
  const { value } = document;
  const unpacked = (packed: string) =>
    ifReadable(() =>
      JSON.parse(inflateRawSync(Buffer.from(packed, 'base64'), { maxOutputLength: DOCUMENT_LIMIT.bytes }).toString()),
    );
  const { format, hunks } = document.check(
    PatchSchema,
    v.is(PackedSchema, value) ? { format: FORMAT, hunks: unpacked(value.packed) } : value,
  );
  // In version 1 a side without an echo cannot be known by itself.
  const defaults = format === FIRST ? { inert: false, echoes: {} } : { inert: false };
  return hunks.map((hunk) => withTexts({ ...defaults, ...hunk }, (text) => Buffer.from(text).toString('latin1')));
}

/** By digest: the longest line that a patch adds, with its file. */
const samples = new Map<string, Sample>();

/** Of a patch that `patchProblems` has found intact. Undefined also where it only deletes. */
export const sampleOf = (digest: string) => samples.get(digest);

function noteSample(digest: string, { value }: JsonDocument): void {
  const { sample } = Object(value);
  if (sample) samples.set(digest, { file: String(sample.file), marker: String(sample.marker) });
  for (const { file, added } of [Object(value).hunks ?? []].flat().map(Object))
    for (const line of String(added).split('\n'))
      if (line.trim().length > (samples.get(digest)?.marker.length ?? 0))
        samples.set(digest, { file, marker: line.trim() });
}

/** One for each of these fixes whose patch is not intact in the working tree, or in `tree`. */
export async function patchProblems(workspace: Workspace, fixes: Fix[], tree?: Tree) {
  const problems: (SealProblem & { id: string })[] = [];
  for (const { id, patch } of fixes) {
    if (patch === undefined) continue;
    const file = fileOf(workspace, patch);
    const document = await ifIntact(patch, () => (tree ? documentIn(tree, file.name) : workspace.document(file)));
    if (document) noteSample(patch, document);
    else problems.push({ id, code: 'bad-patch', message: `fix ${JSON.stringify(id)}: ${faultOf(file)}` });
  }
  return problems;
}
