// The results of one fix as ranges of releases.
import type { Containment } from './answer.js';
import { byVersion, versionIn } from './versions.js';

const lineOf = ({ target }: Containment) => /^\d+(?:\.\d+)?/.exec(versionIn(target) ?? '')?.[0];

/** 2.0.0 has not lost the fix of a 1.9.1 that came out after it. An archive has no date, so only its line can tell. */
function follows(result: Containment, fixed: Containment): boolean {
  if (result.date && fixed.date) return Date.parse(result.date) >= Date.parse(fixed.date);
  return lineOf(result) === lineOf(fixed);
}

/** Those that are releases, in runs of neighbours that `stateOf` takes for the same. It takes two. */
function runsOf(all: Containment[], stateOf: (result: Containment) => unknown): [Containment, ...Containment[]][] {
  const results = all.filter(lineOf).sort((a, b) => byVersion(versionIn(a.target) ?? '', versionIn(b.target) ?? ''));
  const runs: [Containment, ...Containment[]][] = [];
  for (const result of results.length < 2 ? [] : results) {
    const last = runs.at(-1);
    if (last && stateOf(last[0]) === stateOf(result)) last.push(result);
    else runs.push([result]);
  }
  return runs;
}

function stateOf({ verdict, affected }: Containment): keyof typeof AFTER_A_FIX | 'present' | 'unknown' {
  if (affected) return verdict === 'partial' ? verdict : 'absent';
  return affected === null ? 'unknown' : verdict === 'present' ? verdict : 'no-code';
}

const AFTER_A_FIX = { absent: 'lost again', partial: 'partly lost again', 'no-code': 'code gone' };

/** In which releases the fix came and went, as in "fixed from 4.2.1; lost again in 5.0.0". */
export function courseOf(all: Containment[]): string | undefined {
  const [runs, parts] = [runsOf(all, stateOf), [] as string[]];
  let fixed: Containment | undefined;
  for (const [index, [result]] of runs.entries()) {
    const [{ target, verdict }, state, isLater] = [result, stateOf(result), fixed && follows(result, fixed)];
    if (state === 'present') parts.push(`fixed from ${target}`);
    else if (state === 'unknown')
      parts.push(`${isLater && verdict === 'rewritten' ? 'rewritten in' : 'cannot tell from'} ${target}`);
    else if (isLater) parts.push(`${AFTER_A_FIX[state]} in ${target}`);
    else if (state === 'partial') parts.push(`partly fixed in ${target}`);
    else if (state === 'absent' && index > 0) parts.push(`unfixed from ${target}`);
    if (state === 'present') fixed = result;
  }
  const mayBeFixed = fixed || runs.some(([result]) => result.affected === null);
  return runs.length === 0
    ? undefined
    : (mayBeFixed ? parts : [...parts, 'fixed in none of these versions']).join('; ');
}

/** As in "affected: v2.0.0 to v2.0.3 (fixed in v2.0.4)". A backport ends a range, so each line that has one gets its own. */
export function affectedRanges(all: Containment[]): string[] {
  const runs = runsOf(all, ({ affected }) => affected);
  return runs.flatMap(([first, ...rest], index) => {
    const [last = first, next] = [rest.at(-1), runs[index + 1]?.[0]];
    const end = next?.verdict === 'present' ? ` (fixed in ${next.target})` : '';
    return first.affected ? `affected: ${first.target}${last === first ? '' : ` to ${last.target}`}${end}` : [];
  });
}
