// Says of fixes that have a patch whether a tree has them.
import { memoized, once } from '../../base/memo.js';
import { sourceText } from '../../source/text.js';
import { readIfReadable, type Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import { hashMatcher, plausibilityIn, unreadable } from '../examine.js';
import { type Fix, sameTerms } from '../fix.js';
import type { Inspection, InspectOptions } from '../inspection.js';
import type { HashedFile, SignedFix } from '../manifest.js';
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
  signed: Map<string, SignedFix>,
  { relyOnSigned, patchesAt = [] }: InspectOptions,
): Promise<Inspection[]> {
  const read = memoized(64, async (path) => {
    const bytes = await readIfReadable(tree, path);
    const hashOf = bytes ? hashMatcher(bytes) : (expected?: string) => ({ sha256: '', matches: expected === '' });
    const text = bytes && once(() => sourceText(path, bytes));
    return { hashOf, isPlausible: text && plausibilityIn(bytes, text) };
  });
  const hashed = (files: Partial<HashedFile>[]) =>
    Promise.all(files.map(async ({ file = '', sha256 }) => ({ file, ...(await read(file)).hashOf(sha256) })));
  const judging = once(async () => (await import('./judging.js')).judgingIn(workspace, tree));

  /** As for a marker, a signed verdict is relied on only where the fix's text is there to be seen. */
  async function isAsSigned(fix: WholeFix, entry: SignedFix): Promise<boolean> {
    if (
      !entry.markerVerified ||
      !sameTerms(entry, fix) ||
      (await hashed(hashesOf(entry))).some(({ matches }) => !matches)
    )
      return false;
    const sample = sampleOf(fix.patch);
    return sample !== undefined && (await read(sample.file)).isPlausible?.(sample) === true;
  }

  async function inspectOne(fix: WholeFix): Promise<Inspection> {
    const entry = signed.get(fix.id);
    if (relyOnSigned && entry && (await isAsSigned(fix, entry)))
      return {
        fix,
        movedTo: entry.movedTo,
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
  const undone = [...inspections.values()].filter(({ verdict }) => verdict.state === 'regressed');
  if (undone.length > 0) await (await import('./blame.js')).blame(workspace, tree, undone);
  return fixes.flatMap((fix) => inspections.get(fix) ?? []);
}
