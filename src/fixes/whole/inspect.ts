// Says of fixes that have a patch whether a tree has them.
import { byId } from '../../base/collections.js';
import { memoized, once } from '../../base/memo.js';
import { sourceText } from '../../source/text.js';
import { CommitTree, readIfReadable } from '../../workspace/tree.js';
import { hashMatcher, plausibilityIn, unreadable } from '../examine.js';
import { type Fix, sameTerms } from '../fix.js';
import type { Inquiry, Inspection } from '../inspection.js';
import type { HashedFile, SignedFix } from '../manifest.js';
import type { Judging } from './judging.js';
import { readPatch, type StoredHunk, sampleOf } from './store.js';

export type WholeFix = Fix & { patch: string };

const PRESENT = { state: 'present', relaid: false } as const;

const hashesOf = ({ file, movedTo, sha256, otherFiles = [] }: SignedFix): HashedFile[] => [
  { file: movedTo ?? file, sha256 },
  ...otherFiles,
];

export async function inspectWhole(inquiry: Inquiry, fixes: WholeFix[]): Promise<Inspection[]> {
  const inspections = await judgeWhole(inquiry, fixes);
  const open = inspections.filter(({ fix, verdict }) => fix.tracked && verdict.state !== 'present');
  if (open.length > 0) await (await import('../track/fates.js')).settle(inquiry, open);
  const undone = inspections.filter(({ verdict }) => verdict.state === 'regressed');
  if (undone.length > 0) await (await import('./blame.js')).blame(inquiry, undone);
  return inspections;
}

/** By their text alone. */
export async function judgeWhole(inquiry: Inquiry, fixes: WholeFix[], shared?: Judging): Promise<Inspection[]> {
  const { workspace, tree, manifest, relyOnSigned, patchesAt = [] } = inquiry;
  const signed = byId(manifest?.fixes ?? []);
  const read = memoized(64, async (path) => {
    const bytes = await readIfReadable(tree, path);
    const hashOf = bytes ? hashMatcher(bytes) : (expected?: string) => ({ sha256: '', matches: expected === '' });
    const text = bytes && once(() => sourceText(path, bytes));
    return { hashOf, text, isPlausible: text && plausibilityIn(bytes, text) };
  });
  // Many fixes share a file, which is hashed once for each hash that is expected of it.
  const hashOf = memoized(Infinity, async (key) => {
    const [file = '', expected] = key.split('\0');
    return { file, ...(await read(file)).hashOf(expected) };
  });
  const hashed = (files: Partial<HashedFile>[]) =>
    Promise.all(files.map(({ file, sha256 }) => hashOf(sha256 === undefined ? `${file}` : `${file}\0${sha256}`)));
  const judging = once(async () => (await import('./judging.js')).judgingIn(workspace, tree, shared));

  /** As for a marker, a signed verdict is relied on only where the fix's text is there to be seen. */
  async function isAsSigned(fix: WholeFix, entry: SignedFix): Promise<boolean> {
    if ((await hashed(hashesOf(entry))).some(({ matches }) => !matches)) return false;
    const sample = sampleOf(fix.patch);
    // One that only deletes has no text to show.
    return sample ? (await read(sample.file)).isPlausible?.(sample) === true : fix.tracked === true;
  }

  /** By a file's name and its signed hash. Undefined where Git does not have those bytes. */
  const untouchedIn = memoized(Infinity, async (key) => {
    const [file = '', sha256] = key.split('\0');
    const { repository } = workspace;
    const commit = await signedCommit();
    const [before, { text }] = await Promise.all([
      repository && commit && readIfReadable(new CommitTree(repository, commit), file),
      read(file),
    ]);
    if (!before || !text || !hashMatcher(before)(sha256).matches) return undefined;
    return (await import('../track/untouched.js')).untouchedBetween(file, sourceText(file, before).text, text().text);
  });
  const signedCommit = once(async () => manifest && workspace.repository?.resolve(manifest.gitCommit));

  /** Whether the files have changed since they were signed, and the fix in them has not. */
  async function isKept(fix: Fix, hunks: StoredHunk[], entry: SignedFix): Promise<boolean> {
    if ((await hashed(hashesOf(entry))).every(({ matches }) => matches)) return false;
    const touched: StoredHunk[] = [];
    for (const hunk of hunks) {
      const key = `${hunk.file}\0${hashesOf(entry).find(({ file }) => file === hunk.file)?.sha256}`;
      if (!(await hashOf(key)).matches && !(await untouchedIn(key))?.(hunk)) touched.push(hunk);
    }
    const { located = [] } = touched.length > 0 ? await (await judging()).judge(fix, touched) : {};
    return located.every(({ verdict, path, hunk }) => verdict === 'present' && path === hunk.file);
  }

  async function inspectOne(fix: WholeFix): Promise<Inspection> {
    const entry = signed.get(fix.id);
    const isReliable =
      (relyOnSigned === true || (relyOnSigned && fix.tracked)) &&
      entry?.markerVerified &&
      sameTerms(entry, fix) &&
      !(fix.tracked && (fix.lost || entry.movedTo !== undefined));
    if (isReliable && (await isAsSigned(fix, entry))) {
      const { movedTo, otherFiles, sha256 } = entry;
      return { fix, movedTo, otherFiles, verdict: { ...PRESENT, hash: { sha256, matches: true } } };
    }

    const hunks = await readPatch(workspace, fix.patch, [tree.commit, ...patchesAt]);
    const { verdict, path, ...found } =
      isReliable && fix.tracked && (await isKept(fix, hunks, entry))
        ? { verdict: PRESENT, path: fix.file, located: undefined }
        : await (await judging()).judge(fix, hunks);
    const expected = entry ? hashesOf(entry) : [];
    const inFiles = found.located?.flatMap((one) => [one.path, one.hunk.file]) ?? hunks.map(({ file }) => file);
    const paths = new Set([path, ...inFiles]);
    const files = await hashed([...paths].map((file) => expected.find((one) => one.file === file) ?? { file }));
    const matches = files.every((one) => one.matches);
    // A hash that still holds in the other line-ending form is kept.
    const [own, ...otherFiles] = files.map(({ file, sha256, matches }) => ({
      file,
      sha256: (matches && expected.find((one) => one.file === file)?.sha256) || sha256,
    }));
    const hash = { sha256: own?.sha256 ?? '', matches };
    return { fix, ...found, otherFiles, movedTo: path === fix.file ? undefined : path, verdict: { ...verdict, hash } };
  }

  const inspections = new Map<Fix, Inspection>();
  // In the order of their files, each of which is then tokenized once.
  for (const fix of fixes.toSorted((a, b) => (a.file < b.file ? -1 : 1)))
    inspections.set(fix, await inspectOne(fix).catch((error) => ({ fix, verdict: unreadable(fix, error) })));
  return fixes.flatMap((fix) => inspections.get(fix) ?? []);
}
