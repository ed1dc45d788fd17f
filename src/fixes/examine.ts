import { sha256 } from '../../ledger/canonical.js';
import { WitnessError } from '../../ledger/errors.js';
import { groupBy, mapPooled } from '../base/collections.js';
import { once } from '../base/memo.js';
import type { LossReason } from '../match/marker/presence.js';
import { LONGEST_PROBE, mayOccur, SEARCHES_PER_INDEX, standsIn } from '../match/marker/search.js';
import { type SourceText, sourceText } from '../source/text.js';
import type { Tree } from '../workspace/tree.js';
import type { Fix } from './fix.js';

const FILES_AT_ONCE = 8;

/** Files that are as they were signed need none of it. */
const loadPresence = once(() => import('../match/marker/presence.js'));

export interface FileHash {
  sha256: string;
  /** Whether the file has the hash that was expected, in either line-ending form. */
  matches: boolean;
}

/** How a whole fix is lost. `rewritten` is a loss only for one that is pinned. */
export type UndoReason = 'absent' | 'partial' | 'rewritten';

/** What one file says about one fix. */
export type FileVerdict =
  | { state: 'present'; relaid: boolean; loose?: boolean; hash: FileHash }
  | { state: 'regressed'; reason: LossReason | UndoReason; hash: FileHash }
  | { state: 'rewritten'; hash: FileHash }
  | { state: 'missing' }
  | { state: 'unreadable'; error: WitnessError };

/** What was signed of a fix in a file: its hash and, where that may be relied on, that these bytes have the fix. */
export type Expected = (fix: Fix, path: string) => { sha256: string; present: boolean } | undefined;

/** Looks for each fix in its own file, which is read once. */
export async function examine(tree: Tree, fixes: Fix[], expected: Expected) {
  const examined = fixes.map((fix): { fix: Fix; verdict: FileVerdict } => ({ fix, verdict: { state: 'missing' } }));
  await mapPooled([...groupBy(examined, ({ fix }) => fix.file)], FILES_AT_ONCE, async ([path, inFile]) => {
    const verdictOn = await lookAt(tree, path, expected);
    for (const one of inFile) {
      const verdict = verdictOn(one.fix);
      one.verdict = 'state' in verdict ? verdict : await verdict;
    }
  });
  return examined;
}

type VerdictOn = (fix: Fix) => FileVerdict | Promise<FileVerdict>;

export async function lookAt(tree: Tree, path: string, expected: Expected): Promise<VerdictOn> {
  try {
    const bytes = await tree.read(path);
    if (!bytes) return () => ({ state: 'missing' });
    const text = once(() => sourceText(path, bytes));
    const [matches, isPlausible] = [hashMatcher(bytes), plausibilityIn(bytes, text)];
    return (fix) => {
      const signed = expected(fix, path);
      const hash = matches(signed?.sha256);
      if (hash.matches && signed?.present && isPlausible(fix)) return { state: 'present', relaid: false, hash };
      return verdictIn(text, fix, hash).catch((error) => unreadable(fix, error));
    };
  } catch (error) {
    return (fix) => unreadable(fix, error);
  }
}

async function verdictIn(text: () => SourceText, fix: Fix, hash: FileHash): Promise<FileVerdict> {
  const [{ presenceIn }, source] = [await loadPresence(), text()];
  const found = await presenceIn(fix, source);
  return found.present
    ? { state: 'present', relaid: found.relaid, loose: found.loose, hash }
    : { state: 'regressed', reason: found.reason, hash };
}

/** A signed verdict spares only the tokens: the text itself is always looked for. */
export function plausibilityIn(bytes: Buffer, text: () => SourceText) {
  let searches = 0;
  // Most markers stand in the bytes as they were typed, and making the text costs more than a few searches.
  const isInBytes = (marker: string) =>
    searches++ < SEARCHES_PER_INDEX && marker.length <= LONGEST_PROBE && bytes.includes(marker);
  return ({ marker, absent }: Pick<Fix, 'marker' | 'absent'>): boolean => {
    try {
      if (absent !== undefined && mayOccur(absent, text())) return false;
      return marker === undefined || isInBytes(marker) || standsIn(marker, text());
    } catch {
      return false;
    }
  };
}

export function unreadable(fix: Fix, error: unknown): FileVerdict {
  if (!(error instanceof WitnessError)) throw error;
  const message = `fix ${JSON.stringify(fix.id)}: ${error.message}`;
  return { state: 'unreadable', error: new WitnessError(error.code, message) };
}

/** Compares bytes with hashes that may have been made on a checkout with the other line endings. */
export function hashMatcher(bytes: Buffer): (expected: string | undefined) => FileHash {
  const raw = sha256(bytes);
  let converted: string[] | undefined;
  return (expected) => {
    if (!expected || expected === raw) return { sha256: raw, matches: expected === raw };
    if (!converted) {
      const lf = bytes.toString('latin1').replaceAll('\r\n', '\n');
      const forms = [lf, lf.replaceAll('\n', '\r\n')].filter(({ length }) => length !== bytes.length);
      converted = forms.map((text) => sha256(Buffer.from(text, 'latin1')));
    }
    return { sha256: raw, matches: converted.includes(expected) };
  };
}
