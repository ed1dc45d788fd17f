// Looks for one hunk in one file: token for token, then by its surroundings, and last by its own lines.
import type { SourceText, Span } from '../../source/text.js';
import { type Code, codeOf } from '../code/code.js';
import { exactly } from '../code/runs.js';
import { lex, totalWeight } from '../code/tokens.js';
import { type Hunk, SIDES } from '../cut/hunk.js';
import { type Finding, isFinal, isFirm, looksOf, NOTHING, readingOf, restores } from '../decide.js';
import * as T from '../thresholds.js';
import { type Evidence, evidenceAt } from './evidence.js';
import { echoOf, isInTwin, isLookAlike, isUnique, tokensOf, widerShare } from './look-alikes.js';
import { soughtOf, variantOf } from './passages.js';
import { findAlone, placesOf } from './place.js';
import { isShelved } from './shelved.js';

const GUARD = /\b(?:if|unless)\b[\s\S]*\b(?:return|throw|raise|continue|break|goto)\b|^\s*assert/;

export interface Given {
  /** Nothing can have put the fixed code out of action, so that is not looked into. */
  isRunning?: boolean;
  /** Any unfixed copy in the file counts. */
  isEvery?: boolean;
}

/** It may need the parser: see `Source.ask`. */
export function findHunk(hunk: Hunk, file: SourceText, { isRunning }: Given = {}): Finding {
  const code = codeOf(file, hunk);
  const findingOf = (evidence: Evidence, isAlone = false) => findingIn(hunk, file, evidence, { isAlone, isRunning });
  const own = exactPlace(hunk, code) ?? nearestPlace(hunk, code);
  if (own && !own.fixed.isFlanked && comesTooLate(hunk, code, own)) own.altered = true;
  const finding = own ? findingOf(own) : NOTHING;
  if (own && restores(own) && looksOf(finding) === 'absent' && isAliased(hunk, file.text))
    return { ...finding, hasStrayed: true };
  if (isFinal(finding)) return finding;
  const barred = looksOf(finding) === 'absent' ? own?.span : undefined;
  for (const side of SIDES) {
    const isRuledOut = own && (side === 'added' ? own.fixed.own < T.MOVABLE : own.fixed.share > T.TRACES);
    const found = isRuledOut ? undefined : findAlone(lex(hunk[side], hunk.exact).ids, code, barred);
    // At its own place it has been read already, and there the surroundings show which words are its own.
    if (found && own?.enclosed && own.span.start <= found.start && found.end <= own.span.end) continue;
    const echo = found && found.share >= T.STRAYED ? echoOf(hunk, side) : undefined;
    if (!found || echo === undefined || found.share <= echo) continue;
    const place = { ...found, share: 1, around: variantOf(hunk, '', ''), enclosed: false };
    const alone = findingOf(evidenceAt(place, code, soughtOf(hunk).vocabulary), true);
    if (alone.isShelved || (barred && isInTwin(hunk, code, found))) continue;
    if (own && alone.evidence && comesTooLate(hunk, code, alone.evidence)) return { ...finding, hasStrayed: true };
    if (found.share >= T.FOUND_ALONE && looksOf(alone) === (side === 'added' ? 'present' : 'absent')) return alone;
    if (side === 'added' && own && !restores(own) && found.share >= echo + T.STRAYED_BEYOND_ECHO)
      return { ...finding, hasStrayed: true };
  }
  return finding;
}

function findingIn(hunk: Hunk, file: SourceText, evidence: Evidence, { isAlone = false, isRunning = false }): Finding {
  const [code, { span, paired, fixed }] = [codeOf(file, hunk), evidence];
  const start = Math.min(code.startOf(span.start), Math.max(0, file.text.length - 1));
  return {
    evidence,
    isAlone,
    isShelved:
      !isRunning && readingOf(evidence) === 'present' && isShelved(file, code, paired, fixed.found) && !isInert(hunk),
    line: code.lineAt(start),
    span: { start, end: span.end > span.start ? code.startOf(span.end - 1) + 1 : start },
  };
}

/** Whether a guard now stands after the line that it stood before. */
function comesTooLate({ added, above, below, exact }: Hunk, code: Code, { fixed: { found } }: Evidence): boolean {
  const [guarded = ''] = below.split('\n', 1);
  if (found.length === 0 || !GUARD.test(added) || (above + added).includes(guarded.trim())) return false;
  const { ids } = lex(guarded, exact);
  const first = Math.min(...found);
  if (totalWeight(ids) < T.MOVABLE) return false;
  const near = exactly(ids, code).filter((at) => Math.abs(at - first) < found.length + 2 * T.SURROUNDINGS);
  // Past the end of that line's block, it is in a helper.
  const leavesBlock = (at: number) => {
    const lines = code.text.slice(code.text.lastIndexOf('\n', code.startOf(at)) + 1, code.startOf(first)).split('\n');
    const [own = 0, ...rest] = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
    return rest.some((indent) => indent < own);
  };
  return near.length > 0 && near.every((at) => at < first && !leavesBlock(at));
}

/** A bundle may hold the code several times. This finds it unfixed, if it stands so more often than in the fix's own file. */
export function findUnfixedCopy(hunk: Hunk, file: SourceText): Finding {
  const [{ variants, vocabulary, length }, code] = [soughtOf(hunk), codeOf(file, hunk)];
  const origin = tokensOf(hunk, hunk.origin[0]).code;
  if (code.ids.length < T.BUNDLE * origin.ids.length) return NOTHING;
  const unfixedIn = (within: Code, least: number) =>
    placesOf(variants, length, within, { vocabulary, most: T.MOST_TWINS })
      .flatMap((place) => (place.share >= least ? evidenceAt(place, within, vocabulary) : []))
      .filter((evidence) => readingOf(evidence) === 'absent' && isFirm({ evidence }));
  // A patch file does not show the twins that the fix has left alone.
  const found = hunk.isExcerpt && file.path.endsWith(hunk.file) ? [] : unfixedIn(code, T.TWIN);
  const isMore = found[0] && found.length > unfixedIn(origin, T.TWIN - T.CLOSE_CALL).length;
  return isMore ? findingIn(hunk, file, found[0] as Evidence, {}) : NOTHING;
}

/** Whether the fix swaps one name for another, and the file imports the new one under the old. */
function isAliased({ removed, added }: Hunk, text: string): boolean {
  const [was, is] = [removed, added].map((side) => new Set(side.match(/\w+/g))) as [Set<string>, Set<string>];
  const [old, ...gone] = [...was].filter((one) => !is.has(one));
  const [name, ...come] = [...is].filter((one) => !was.has(one));
  if (!old || !name || gone.length + come.length > 0) return false;
  return new RegExp(String.raw`\b${name} as ${old}\b|\b${name}: ${old}\b[^{};]*\}\s*=`).test(text);
}

/** Whether what it adds is in the file token for token, and not by chance. That is a tenth of the work of finding it. */
export function hasAdded(hunk: Hunk, file: SourceText): boolean {
  const [{ ids }, { code }] = [lex(hunk.added, hunk.exact), tokensOf(hunk, hunk.origin[0])];
  return totalWeight(ids) >= T.DISTINCTIVE && exactly(ids, codeOf(file, hunk)).length >= exactly(ids, code).length;
}

/** Whether what it adds does not run in the fix itself. */
export function isInert(hunk: Hunk): boolean {
  if (hunk.comment || hunk.inert !== undefined) return hunk.comment || hunk.inert === true;
  const { code, own } = tokensOf(hunk, hunk.origin[0]);
  const tokens = Array.from({ length: own.end - own.start }, (_, at) => own.start + at);
  return isShelved(hunk.origin[0].file, code, tokens, tokens);
}

/** The one place that has one of its sides token for token, with all of its surroundings. */
function exactPlace(hunk: Hunk, code: Code): Evidence | undefined {
  const { variants, vocabulary } = soughtOf(hunk);
  const matches = variants.flatMap((around) =>
    (['fixed', 'unfixed'] as const).flatMap((side) =>
      exactly(around[side].ids, code).map((start) => ({ around, side, start })),
    ),
  );
  const [first] = matches;
  if (!first) return undefined;
  const { around, side, start } = first;
  const { ids, core } = around[side];
  const isSame = (other: typeof first) =>
    other.side === side && other.start + other.around[side].core.start === start + core.start;
  // Without surroundings on one side, only the file's end shows that nothing stands there.
  const isEnclosed =
    (core.start > 0 || start === 0) && (core.end < ids.length || start + ids.length === code.ids.length);
  if (!matches.every(isSame) || !isEnclosed || !isUnique(hunk)) return undefined;
  // New code that ends as the code above it does leaves the other side standing within this one.
  if (exactly(ids, tokensOf(hunk, hunk.origin[side === 'fixed' ? 1 : 0]).code).length > 0) return undefined;
  const place = { start, end: start + ids.length, around, share: 1, weight: totalWeight(around.ids), enclosed: true };
  return evidenceAt(place, code, vocabulary, side);
}

/** The place with most of its surroundings that is not one of those that already looked alike when the fix was made. */
function nearestPlace(hunk: Hunk, code: Code): Evidence | undefined {
  const { variants, vocabulary, length } = soughtOf(hunk);
  const near = tokensOf(hunk, hunk.origin[0]).own.start;
  const distance = ({ start }: Span) => Math.abs(code.lineAt(code.startOf(start)) - hunk.line);
  let places = placesOf(variants, length, code, { vocabulary, near }).map((place) => ({ ...place, wider: 0 }));
  if ((places[1]?.share ?? 0) >= T.TWIN) {
    const twins =
      places.length < T.MOST_PLACES
        ? places
        : placesOf(variants, length, code, { vocabulary, near, most: T.MOST_TWINS });
    places = twins.map((place) => ({ ...place, wider: place.share < T.TWIN ? 0 : widerShare(hunk, code, place.gap) }));
  }
  places.sort((a, b) => b.share + b.wider - a.share - a.wider || distance(a.gap) - distance(b.gap));
  for (const place of places.slice(0, T.MOST_PLACES)) {
    const evidence = evidenceAt(place, code, vocabulary);
    const [reading, { rivals = {} }] = [readingOf(evidence), hunk];
    const rival = reading === 'rewritten' ? Math.max(0, ...Object.values(rivals)) : (rivals[reading] ?? 0);
    if (place.share > rival && !isLookAlike(hunk, code, evidence.span, reading === 'present' ? 0 : 1)) return evidence;
  }
  return undefined;
}
