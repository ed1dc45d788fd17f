import { clipped, counted, sample, shellWord, short, type Wording } from '../base/wording.js';
import { describeHunks } from '../match/shown.js';
import type { Blame, Culprit } from '../match/trace/loss.js';
import { type FixDefinition, patchPath } from './fix.js';
import type { FixReason, FixResult } from './results.js';

export function title({ id, desc }: { id: string; desc?: string | null }): string {
  return desc ? `${id}  ${clipped(desc)}` : id;
}

export function describeLoss(reason: FixReason | 'missing' | null, file: string): string {
  const losses: Partial<Record<FixReason | 'missing', string>> = {
    'marker-gone': `marker gone from ${file}`,
    'commented-out': `marker left only in a comment in ${file}`,
    'in-string': `marker left only in a string in ${file}`,
    unreachable: `marker left only in code that cannot run in ${file}`,
    absent: `undone in ${file}`,
    partial: `partly undone in ${file}`,
    rewritten: `rewritten in ${file}, and the fix is pinned`,
    count: `marker occurs too few times in ${file}`,
    'came-back': `the text that must stay out is back in ${file}`,
  };
  return losses[reason ?? 'missing'] ?? `${file} is gone`;
}

/** As its service writes it. */
export function requestOf({ pullRequest, mergeRequest }: Culprit): string | undefined {
  return pullRequest === null ? undefined : `${mergeRequest ? '!' : '#'}${pullRequest}`;
}

/** What to put after a subject that does not name its pull request. */
export function requestAfter(subject: string, request: string | undefined): string {
  return request === undefined || subject.match(/[#!]\d+/g)?.includes(request) ? '' : ` (${request})`;
}

export function describeBlame({ culprit, culpritNote }: Blame): string[] {
  if (!culprit) return culpritNote === null ? [] : [culpritNote];
  const { commit, landedIn, subject, author, date } = culprit;
  const pull = requestAfter(subject, requestOf(culprit));
  return [
    `lost in ${short(commit)} "${clipped(subject)}"${pull}, ${author}, ${date.slice(0, 10)}`,
    ...(landedIn === commit ? [] : [`reached this branch in ${short(landedIn)}`]),
    // Without -m, Git shows nothing for a merge that has simply taken one side.
    `see: git show -m ${short(commit)} -- ${shellWord(culprit.file)}`,
  ];
}

export function describeLost(result: FixResult): Required<Wording> {
  const file = result.movedTo ?? result.file;
  const text = result.reason === 'came-back' ? result.absent : result.marker;
  const quoted = result.status === 'regressed' && !result.hunks ? `: ${clipped(text ?? '')}` : '';
  const further = (result.hunks ?? []).flatMap(({ file, culprit = null, culpritNote = null }) =>
    describeBlame({ culprit, culpritNote })
      .slice(0, 1)
      .map((line) => `in ${file}, ${line}`),
  );
  return {
    title: title(result),
    details: [
      describeLoss(result.reason, file) + quoted,
      ...describeHunks(result.hunks),
      ...describeBlame(result),
      ...new Set(further),
    ],
  };
}

export function describeRewritten(result: FixResult): Required<Wording> {
  const isGone = result.hunks?.every(({ found }) => found.length === 0);
  const question = `${isGone ? 'its code was taken out of' : 'rewritten in'} ${result.movedTo ?? result.file}. Does the fix still hold?`;
  return { title: title(result), details: [question, ...describeHunks(result.hunks)] };
}

/** One entry for each reason, however many fixes share it. */
export function describeUnchecked(results: FixResult[]): Wording[] {
  const why = { 'not-built': 'not built', unreadable: 'cannot be read', 'definition-lost': 'definition lost' };
  return Object.entries(why).flatMap(([reason, words]) => {
    const some = results.filter((result) => result.reason === reason);
    if (some.length === 0) return [];
    return {
      title: `${counted(some.length, 'fix', 'fixes')} not checked (${words}): ${sample(some.map(({ id }) => id))}`,
      details: reason === 'definition-lost' ? [] : [`in ${sample([...new Set(some.map(({ file }) => file))], 2)}`],
    };
  });
}

export function describeDefinition(fix: Partial<FixDefinition>, prefix = ''): string[] {
  if (fix.patch !== undefined)
    return [
      `${prefix}the patch of ${short(fix.commit ?? fix.patch)}${fix.pin ? ', pinned' : ''}, in ${patchPath(fix.patch)}`,
      ...(fix.tests ?? []).map(({ file, name }) => `${prefix}the test ${file}  ${clipped(name)}`),
    ];
  const marker =
    fix.marker === undefined
      ? []
      : [`${prefix}${fix.file} has: ${clipped(fix.marker)}${(fix.count ?? 1) > 1 ? `  (${fix.count} times)` : ''}`];
  const absent = fix.absent === undefined ? [] : [`${prefix}${fix.file} lacks: ${clipped(fix.absent)}`];
  const flags = (['comment', 'exact'] as const).filter((flag) => fix[flag]);
  return [...marker, ...absent].map((line, index) =>
    index === 0 && flags.length > 0 ? `${line}  (${flags.join(', ')})` : line,
  );
}
