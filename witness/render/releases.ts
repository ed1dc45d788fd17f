import { groupBy } from '../../src/base/collections.js';
import { clipped, sample } from '../../src/base/wording.js';
import type { PatchVerdict } from '../../src/match/decide.js';
import { describeHunk } from '../../src/match/shown.js';
import type { Containment } from '../../src/releases/answer.js';
import type { ContainsResult } from '../../src/releases/contains.js';
import { rangesOf } from '../../src/releases/ranges.js';
import { detail, failed, type Line, MARKS, notRun, paragraphs } from './terminal.js';

const CELLS: Record<PatchVerdict, string> = { present: '✓', absent: '✗', partial: '✗', rewritten: '?', 'no-code': '-' };

export function tallyOf(results: Containment[]): string[] {
  const byVerdict = groupBy(results, ({ verdict }): string => verdict);
  return Object.keys(CELLS).flatMap((verdict) =>
    byVerdict.has(verdict) ? `${byVerdict.get(verdict)?.length} ${verdict}` : [],
  );
}

export function tableOf({ results, outcome }: ContainsResult): Line[] {
  const byFix = [...groupBy(results, ({ fix }) => fix)];
  const ranges = byFix.flatMap(([fix, some]) => {
    const words = rangesOf(some);
    return words ? `${fix}: ${words}` : [];
  });
  const doubt = results.every(({ verdict }) => verdict === 'no-code')
    ? ': the code that was fixed is not there. Is it the right target?'
    : '';
  return paragraphs(
    grid(results),
    ranges,
    byFix.flatMap(([, some]) => behind(some)),
    [MARKS[outcome](tallyOf(results).join(' · ') + doubt)],
  );
}

/** Whichever there are more of, fixes or targets, go down the page. */
function grid(results: Containment[]): string[] {
  const count = (key: 'fix' | 'target') => new Set(results.map((result) => result[key])).size;
  const [down, across] = count('fix') > count('target') ? (['fix', 'target'] as const) : (['target', 'fix'] as const);
  const rows = [
    ['', ...new Set(results.map((result) => result[across]))],
    ...[...groupBy(results, (result) => result[down])].map(([name, some]) => [
      name,
      ...some.map(({ verdict }) => `${CELLS[verdict]} ${verdict}`),
    ]),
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
  const open = results.filter(({ verdict }) => verdict !== 'present' && verdict !== 'no-code');
  const alike = groupBy(open, ({ verdict, unfixed }) =>
    JSON.stringify([verdict, unfixed.map(({ found, fixed }) => [found, fixed])]),
  );
  return [...alike.values()].flatMap((some) => {
    const { fix, subject, verdict, unfixed, hunks } = some.at(-1) as Containment;
    const title = `${fix}${subject && ` "${clipped(subject)}"`} is ${verdict} in ${sample(some.map(({ target }) => target).reverse())}`;
    if (verdict !== 'rewritten') return [failed(title), ...unfixed.flatMap(describeHunk).map(detail)];
    const places = hunks.filter((hunk) => hunk.verdict === 'rewritten').map(({ file, line }) => `${file}:${line}`);
    return [
      notRun(title),
      detail(
        places.length > 0
          ? `neither the fixed nor the unfixed code: read ${sample(places, 3)}`
          : 'most of the code that it changed is not there',
      ),
    ];
  });
}
