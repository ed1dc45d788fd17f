import { canonicalJson, sha256 } from '../../ledger/canonical.js';
import type { Pattern } from '../match/marker/presence.js';

export interface ProvingTest {
  file: string;
  /** As `witness prove` names it. */
  name: string;
}

/** A fix as the list defines it. docs/formats.md explains each key. */
export interface FixDefinition extends Omit<Pattern, 'plain' | 'strict'> {
  id: string;
  desc: string;
  file: string;
  commit?: string;
  /** The digest of its stored patch. With one, that decides, whatever marker the entry has. */
  patch?: string;
  pin?: boolean;
  /** Of a whole fix: the tests that fail without it. Only a signed record shows that they do. */
  tests?: ProvingTest[];
  amended?: string;
  /** `regen --track` keeps this entry, and the gate judges its commit as it does any other. */
  tracked?: boolean;
  /** Of a tracked fix: the gate would have failed its loss. Its patch then has only the hunks that were lost. */
  lost?: boolean;
  /** The commit for which a tracked entry last changed. */
  changedIn?: string;
}

export interface Fix extends FixDefinition, Pattern {}

/** A change to the list, with the reason given for it. */
export interface Explained {
  id: string;
  reason: string;
}

/** What cannot change without an amendment, with defaults left out, in canonical order. */
export function termsOf(fix: Fix) {
  return {
    absent: fix.absent,
    comment: fix.comment || undefined,
    commit: fix.commit,
    count: fix.count === 1 ? undefined : fix.count,
    exact: fix.exact || undefined,
    file: fix.file,
    lost: fix.lost || undefined,
    marker: fix.marker,
    patch: fix.patch,
    pin: fix.pin || undefined,
    string: fix.string || undefined,
    tests: fix.tests,
    tracked: fix.tracked || undefined,
    word: fix.word || undefined,
  };
}

export const patchPath = (digest: string) => `.witness/patches/${digest}.json`;

export function digestOf(fix: Fix): string {
  return sha256(canonicalJson(termsOf(fix))).slice(0, 16);
}

/** A version 1 marker could always stand in a comment, so saying so is no change. */
export function sameTerms(earlier: Fix, later: Fix): boolean {
  return (
    earlier.file === later.file &&
    earlier.marker === later.marker &&
    earlier.absent === later.absent &&
    earlier.commit === later.commit &&
    earlier.patch === later.patch &&
    !earlier.pin === !later.pin &&
    !earlier.tracked === !later.tracked &&
    !earlier.lost === !later.lost &&
    sameTests(earlier, later) &&
    (earlier.count ?? 1) === (later.count ?? 1) &&
    !earlier.exact === !later.exact &&
    !earlier.string === !later.string &&
    !earlier.word === !later.word &&
    (earlier.plain === true || !earlier.comment === !later.comment)
  );
}

export function sameTests({ tests: earlier }: Fix, { tests: later }: Fix): boolean {
  return earlier && later ? canonicalJson(earlier) === canonicalJson(later) : earlier === later;
}

/** The keys of a list entry in the order that people read them. Those that it does not need are undefined. */
export function entryOf(fix: Fix): FixDefinition {
  const { id, desc, file, changedIn, amended } = fix;
  const { marker, absent, count, comment, string, exact, word, commit, patch, pin, tests, tracked, lost } =
    termsOf(fix);
  const ofMarker = { marker, absent, count, comment, string, exact, word };
  return { id, desc, file, ...ofMarker, commit, patch, pin, tests, tracked, lost, changedIn, amended };
}

/** An entry that a person changes is theirs from then on. */
export const UNTRACKED = { tracked: undefined, lost: undefined, changedIn: undefined };
