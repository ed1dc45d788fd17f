// Says of fixes that have a patch whether a tree has them.
import { byId } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import { sourceText } from '../../source/text.js';
import { readIfReadable, type Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import { hashMatcher, plausibilityIn, unreadable } from '../examine.js';
import { type Fix, sameTerms } from '../fix.js';
import type { Inspection, InspectOptions } from '../inspection.js';
import type { HashedFile, Manifest, SignedFix } from '../manifest.js';
import type { Judging } from './judging.js';
import { readPatch, sampleOf } from './store.js';

export type WholeFix = Fix & { patch: string };

const hashesOf = ({ file, movedTo, sha256, otherFiles = [] }: SignedFix): HashedFile[] => [
  { file: movedTo ?? file, sha256 },
  ...otherFiles,
];

export async function inspectWhole(
  workspace: Workspace,
  tree: Tree,
  fixes: WholeFix[],
  manifest: Manifest | undefined,
  options: InspectOptions,
): Promise<Inspection[]> {
  const inspections = await judgeWhole(workspace, tree, fixes, byId(manifest?.fixes ?? []), options);
  const open = inspections.filter(({ fix, verdict }) => fix.tracked && verdict.state !== 'present');
  if (open.length > 0)
    await (await import('../track/fates.js')).settle(workspace, tree, open, options.trackedTo ?? manifest?.trackedTo);
  const undone = inspections.filter(({ verdict }) => verdict.state === 'regressed');
  if (undone.length > 0) await (await import('./blame.js')).blame(workspace, tree, undone);
  return inspections;
}

/** By their text alone. */
export async function judgeWhole(
  workspace: Workspace,
  tree: Tree,
  fixes: WholeFix[],
  signed: Map<string, SignedFix>,
  { relyOnSigned, patchesAt = [], judging: shared }: InspectOptions & { judging?: Judging },
): Promise<Inspection[]> {
  const read = memoized(64, async (path) => {
    const bytes = await readIfReadable(tree, path);
    const hashOf = bytes ? hashMatcher(bytes) : (expected?: string) => ({ sha256: '', matches: expected === '' });
    const text = bytes && once(() => sourceText(path, bytes));
    return { hashOf, isPlausible: text && plausibilityIn(bytes, text) };
  });
  const hashed = (files: Partial<HashedFile>[]) =>
    Promise.all(files.map(async ({ file = '', sha256 }) => ({ file, ...(await read(file)).hashOf(sha256) })));
  const judging = once(async () => (await import('./judging.js')).judgingIn(workspace, tree, shared));

  /** As for a marker, a signed verdict is relied on only where the fix's text is there to be seen. */
  async function isAsSigned(fix: WholeFix, entry: SignedFix): Promise<boolean> {
    if (
      !entry.markerVerified ||
      (fix.tracked && (fix.lost || entry.movedTo !== undefined)) ||
      !sameTerms(entry, fix) ||
      (await hashed(hashesOf(entry))).some(({ matches }) => !matches)
    )
      return false;
    const sample = sampleOf(fix.patch);
    // One that only deletes has no text to show.
    return sample ? (await read(sample.file)).isPlausible?.(sample) === true : fix.tracked === true;
  }

  async function inspectOne(fix: WholeFix): Promise<Inspection> {
    const entry = signed.get(fix.id);
    if (relyOnSigned && (relyOnSigned === true || fix.tracked) && entry && (await isAsSigned(fix, entry)))
      return {
        fix,
        movedTo: entry.movedTo,
        otherFiles: entry.otherFiles,
        verdict: { state: 'present', relaid: false, hash: { sha256: entry.sha256, matches: true } },
      };

    const hunks = await readPatch(workspace, fix.patch, [tree.commit, ...patchesAt]);
    const { verdict, path, ...found } = await (await judging()).judge(fix, hunks);
    const expected = entry ? hashesOf(entry) : [];
    const paths = new Set([path, ...found.located.flatMap((one) => [one.path, one.hunk.file])]);
    const files = await hashed([...paths].map((file) => expected.find((one) => one.file === file) ?? { file }));
    const matches = files.every((one) => one.matches);
    // A hash that still holds in the other line-ending form is kept.
    const [own, ...otherFiles] = files.map(({ file, sha256, matches }) => ({
      file,
      sha256: (matches && expected.find((one) => one.file === file)?.sha256) || sha256,
    }));
    return {
      fix,
      ...found,
      otherFiles,
      movedTo: path === fix.file ? undefined : path,
      verdict: { ...verdict, hash: { sha256: own?.sha256 ?? '', matches } },
    };
  }

  const inspections = new Map<Fix, Inspection>();
  // In the order of their files, each of which is then tokenized once.
  for (const fix of fixes.toSorted((a, b) => (a.file < b.file ? -1 : 1)))
    inspections.set(fix, await inspectOne(fix).catch((error) => ({ fix, verdict: unreadable(fix, error) })));
  return fixes.flatMap((fix) => inspections.get(fix) ?? []);
}
