import { cutsWord } from '../../source/boundaries.js';
import { Source } from '../../source/source.js';
import type { SourceText, Span } from '../../source/text.js';
import { isUnreachable } from '../../source/unreachable.js';
import { occurrences } from './layout.js';

export type LossReason = 'marker-gone' | 'commented-out' | 'in-string' | 'unreachable' | 'count' | 'came-back';

/** With `loose`, the fix would be lost if it were `strict`. */
export type Presence = { present: true; relaid: boolean; loose: boolean } | { present: false; reason: LossReason };

/** What is looked for. docs/formats.md explains each key. */
export interface Pattern {
  marker?: string;
  absent?: string;
  count?: number;
  comment?: boolean;
  string?: boolean;
  exact?: boolean;
  word?: boolean;
  /** A version 1 definition, whose marker is a plain substring. Never stored. */
  plain?: boolean;
  /** The marker is known to have stood by itself in code: see fixes/registration.ts. Never stored. */
  strict?: boolean;
}

type Place = Span & { relaid: boolean };

/** Whether a fix is in a file. The working tree, commits, the gate and the culprit search all ask here. */
export function presence(fix: Pattern, source: Source): Presence {
  const exact = fix.exact || fix.plain;
  // What must not come back may be a comment itself, such as `@ts-ignore`, so it counts wherever it stands.
  if (fix.absent !== undefined && !occurrences(fix.absent, source, { exact }).next().done) {
    return { present: false, reason: 'came-back' };
  }
  if (fix.marker === undefined) return { present: true, relaid: false, loose: false };

  let [live, firm, relaid] = [0, 0, false];
  let reason: LossReason = 'marker-gone';
  const wanted = fix.count ?? 1;
  for (const place of occurrences(fix.marker, source, { exact, word: fix.word })) {
    const loose = looseness(fix, source, place);
    const fault = faultAt(fix, source, place) ?? (fix.strict ? loose : undefined);
    if (fault) reason = fault === 'marker-gone' ? reason : fault;
    else if (++live === wanted) relaid = place.relaid;
    if (!fault && !loose && ++firm === wanted) return { present: true, relaid: place.relaid, loose: false };
  }
  if (live >= wanted) return { present: true, relaid, loose: true };
  return { present: false, reason: live > 0 ? 'count' : reason };
}

/** As `presence`, but the parser starts only if the answer depends on it. */
export function presenceIn(fix: Pattern, text: SourceText): Promise<Presence> {
  return Source.ask(text, (source) => presence(fix, source));
}

export function holds(fix: Pattern, source: Source | undefined): boolean {
  return source !== undefined && presence(fix, source).present;
}

export async function holdsIn(fix: Pattern, text: SourceText | undefined): Promise<boolean> {
  return text !== undefined && (await presenceIn(fix, text)).present;
}

/** The places at which the marker stands, and counts. */
export function* livePlaces(fix: Pattern, source: Source): Generator<Span, void> {
  if (fix.marker === undefined) return;
  for (const place of occurrences(fix.marker, source, { exact: fix.exact || fix.plain, word: fix.word }))
    if (!faultAt(fix, source, place) && !(fix.strict && looseness(fix, source, place))) yield place;
}

function faultAt(fix: Pattern, source: Source, { start, end }: Span): LossReason | undefined {
  if (fix.comment || fix.plain) return undefined;
  if (source.isCommentedOut(start, end)) return 'commented-out';
  // A marker may open with the bracket that closes the block before it.
  const first = [...source.tokens(start, Math.min(end, start + 500))].find(
    (token) => token.kind === 'string' || (token.kind === 'code' && /\w/.test(source.text[token.start] ?? '')),
  );
  return first && isUnreachable(source, first.start) ? 'unreachable' : undefined;
}

/** What is a loss only for a marker that did not stand so when it was registered. */
function looseness(fix: Pattern, source: Source, { start, end, relaid }: Place): LossReason | undefined {
  if (fix.comment || fix.plain) return undefined;
  const hyphenated = (fix.word || relaid) && source.languageAt(start)?.hyphens;
  if (hyphenated && (cutsWord(source.text, start) || cutsWord(source.text, end))) return 'marker-gone';
  return !fix.string && source.isQuoted(start, end) ? 'in-string' : undefined;
}
