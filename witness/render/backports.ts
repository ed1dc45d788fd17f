import { groupBy } from '../../src/base/collections.js';
import { clipped, sample, short } from '../../src/base/wording.js';
import { isUnfixed } from '../../src/match/decide.js';
import { type Backport, type BackportsResult, counts } from '../../src/releases/backports.js';
import { codeSpan } from '../formats/markdown.js';
import { tallyOf } from './releases.js';
import { detail, failed, inert, type Line, MARKS, notable, notRun, paragraphs } from './terminal.js';

const isOpen = ({ applies }: Backport) => applies !== null;
const pickOf = ({ fix }: Backport) => `git cherry-pick -x ${fix.slice(0, 12)}`;
const fitOf = ({ applies }: Backport) => (applies ? 'applies cleanly' : 'conflicts');
const labelsOf = ({ security, kind }: Backport) => [
  ...(security ? ['security'] : []),
  ...(kind === 'follow-up' || kind === 'other' ? [kind] : []),
];
const isSame = ({ affected, verdict }: Backport) =>
  affected === false && verdict !== 'present' && verdict !== 'no-code';

function summaryOf(results: Backport[]): string {
  const waived = results.filter(({ notWanted }) => notWanted !== null).length;
  const shown = results.filter((one) => !counts(one)).length - waived;
  const same = results.filter(isSame).length;
  const tally = [
    ...tallyOf(results.filter((one) => counts(one) && !isSame(one))),
    ...(shown > 0 ? [`${shown} to consider`] : []),
    ...(same > 0 ? [`${same} the same in both`] : []),
    ...(waived > 0 ? [`${waived} not wanted`] : []),
  ];
  return tally.join(' · ') || 'no fix since the branches parted';
}

function entryOf(result: Backport): Line[] {
  const { fix, subject, target, verdict, notWanted, lostIn, hunks } = result;
  const title = [short(fix), ...labelsOf(result).map((label) => `[${label}]`), clipped(subject)].join(' ');
  if (notWanted !== null) return [notable(title), detail(`not wanted in ${target}: ${notWanted}`)];
  const places = hunks
    .filter((hunk) => hunk.verdict === (isUnfixed(verdict) ? 'absent' : 'rewritten'))
    .map(({ file, line }) => `${file}:${line}`);
  return [
    (!counts(result) ? notable : isUnfixed(verdict) ? failed : notRun)(title),
    detail(`${verdict} in ${target}${places.length > 0 ? `: ${sample(places, 3)}` : ''}`),
    ...(lostIn ? [detail(`its own branch has lost it too, in ${short(lostIn)}, which looks like an accident`)] : []),
    detail(`${pickOf(result)}  # ${fitOf(result)}`),
  ];
}

export function listOf({ results, outcome }: BackportsResult): Line[] {
  return paragraphs(results.filter(isOpen).flatMap(entryOf), [MARKS[outcome](summaryOf(results))]);
}

export function checklistOf({ results }: BackportsResult, from: string): string {
  const code = (text: string) => codeSpan(inert(text));
  const itemOf = (result: Backport) => {
    const { fix, subject, verdict, notWanted } = result;
    const isDone = !isOpen(result) || notWanted !== null;
    const state =
      notWanted === null ? (isSame(result) ? 'the same in both' : verdict) : `not wanted: ${code(notWanted)}`;
    return `- [${isDone ? 'x' : ' '}] ${short(fix)} ${labelsOf(result)
      .map((label) => `**${label}** `)
      .join('')}${code(subject)}: ${state}${isDone ? '' : `. ${code(pickOf(result))} ${fitOf(result)}`}\n`;
  };
  const sections = [...groupBy(results, ({ target }) => target)].map(
    ([target, some]) =>
      `## Backports from ${code(from)} to ${code(target)}\n\n${summaryOf(some)}\n\n${some.map(itemOf).join('')}`,
  );
  return sections.join('\n') || `## Backports from ${code(from)}\n\n${summaryOf(results)}\n`;
}
