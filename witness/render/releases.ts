import { groupBy } from '../../src/base/collections.js';
import { clipped, sample, short } from '../../src/base/wording.js';
import { describeHunk } from '../../src/match/shown.js';
import type { Verdict } from '../../src/releases/affected.js';
import type { Containment } from '../../src/releases/answer.js';
import type { ContainsResult } from '../../src/releases/contains.js';
import { affectedRanges, courseOf } from '../../src/releases/ranges.js';
import { detail, failed, type Line, MARKS, notRun, paragraphs } from './terminal.js';

const VERDICTS: Verdict[] = ['present', 'absent', 'partial', 'rewritten', 'no-code', 'not-checked'];
const inWords = (verdict: Verdict) => verdict.replace('not-', 'not ');

export function tallyOf(results: Containment[]): string[] {
  const byVerdict = groupBy(results, ({ verdict }) => verdict);
  return VERDICTS.flatMap((one) => (byVerdict.has(one) ? `${byVerdict.get(one)?.length} ${inWords(one)}` : []));
}

/** What the verdict alone would not suggest. */
function remarkOn({ verdict, affected }: Containment): string {
  const usual = { present: false, absent: true, partial: true, rewritten: null, 'no-code': false, 'not-checked': null };
  if (affected === usual[verdict]) return '';
  return affected ? ', affected' : affected === null ? ', cannot tell' : ', not affected';
}

export function summaryOf(results: Containment[]): string {
  const counts = [true, null].map((state) => results.filter(({ affected }) => affected === state).length);
  const states = [`${counts[0]} affected`, ...(counts[1] ? [`${counts[1]} not known`] : [])];
  return tallyOf(results).join(' · ') + (results.some(remarkOn) ? `: ${states.join(', ')}` : '');
}

function cellOf(result: Containment): string {
  const { verdict, affected } = result;
  const mark = affected ? '✗' : affected === null ? '?' : verdict === 'present' ? '✓' : '-';
  return `${mark} ${inWords(verdict)}${remarkOn(result)}`;
}

export function tableOf({ results, outcome }: ContainsResult): Line[] {
  const byFix = [...groupBy(results, ({ fix }) => fix)];
  const ranges = byFix.flatMap(([fix, some]) => {
    const [course, introduced] = [courseOf(some), some[0]?.introduced];
    const doubt = some[0]?.estimated ? ' (an estimate: if you know better, pass --introduced)' : '';
    const origin = introduced && (course || byFix.length === 1) ? [`introduced by ${short(introduced)}${doubt}`] : [];
    const [first, ...rest] = [...(course ? [course] : []), ...origin, ...affectedRanges(some)];
    return first ? [`${fix}: ${first}`, ...rest.map(detail)] : [];
  });
  return paragraphs(
    grid(results),
    ranges,
    byFix.flatMap(([, some]) => behind(some)),
    [MARKS[outcome](summaryOf(results))],
  );
}

/** Whichever there are more of, fixes or targets, go down the page. */
function grid(results: Containment[]): string[] {
  const count = (key: 'fix' | 'target') => new Set(results.map((result) => result[key])).size;
  const [down, across] = count('fix') > count('target') ? (['fix', 'target'] as const) : (['target', 'fix'] as const);
  const rows = [
    ['', ...new Set(results.map((result) => result[across]))],
    ...[...groupBy(results, (result) => result[down])].map(([name, some]) => [name, ...some.map(cellOf)]),
  ];
  const widths =
    rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Targets that have the same lines are named together, with the places in the last of them. */
function behind(results: Containment[]): Line[] {
  const open = results.filter(({ affected }) => affected !== false);
  const alike = groupBy(open, ({ verdict, why, unfixed }) =>
    JSON.stringify([verdict, why, unfixed.map(({ found, fixed }) => [found, fixed])]),
  );
  return [...alike.values()].flatMap((some) => {
    const result = some.at(-1) as Containment;
    const { fix, subject, verdict, affected, why, fixedBy, unfixed, hunks } = result;
    const title = `${fix}${subject && ` "${clipped(subject)}"`} is ${inWords(verdict)} in ${sample(some.map(({ target }) => target).reverse())}`;
    const placesOf = (state: string) =>
      hunks.flatMap((hunk) => (hunk.verdict === state ? `${hunk.file}:${hunk.line}` : []));
    const [rewritten, unshown] = [placesOf('rewritten'), placesOf('absent').slice(unfixed.length)];
    const lines = [
      ...(remarkOn(result) || fixedBy || verdict === 'not-checked' ? [why] : []),
      ...unfixed.flatMap(describeHunk),
      ...(unshown.length > 0 ? [`also in ${sample(unshown, 100)}`] : []),
    ];
    if (verdict === 'rewritten' && !affected)
      lines.push(
        rewritten.length > 0
          ? `neither the fixed nor the unfixed code: read ${sample(rewritten, 3)}`
          : 'most of the code that it changed is not there',
      );
    return [(affected ? failed : notRun)(title), ...lines.map(detail)];
  });
}
