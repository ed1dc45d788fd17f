import { groupBy } from '../base/collections.js';
import { clipped, counted, sample, shellWord, short, type Wording } from '../base/wording.js';
import { UNCOMMITTED } from '../git/draft.js';
import { mergeOf } from '../git/merge-messages.js';
import { describeHunks } from '../match/shown.js';
import { TRAILER } from './announcement.js';
import type { LostFix } from './lost-fix.js';

const MOST_COMMITS = 8;
const MOST_SIGNS = 4;

export const MEANT = `Put the work back. If the undo is meant, add a trailer to one of the commits: ${TRAILER}: <the lost commit> <reason>`;

/** `base` is what the check was run against. */
export const mending = (base: string) =>
  `To put it back and keep the rest: witness scan --base ${shellWord(base)} --patch | git apply`;

/** What one commit takes back, and fails for or not. */
export type Loss = [LostFix, ...LostFix[]];

export function byUndoer(lost: LostFix[]): Loss[] {
  return [
    ...groupBy(lost, ({ undoneBy, fails, announced }) => `${undoneBy.commit} ${fails} ${announced}`).values(),
  ] as Loss[];
}

const titleOf = ({ fix, security }: LostFix) =>
  `${short(fix.commit)} ${security ? '[security] ' : ''}${clipped(fix.subject)}`;

function stateOf({ extent, announced, stillLost, files }: LostFix): string {
  const state = [
    `${Math.round(extent * 100)}% of it`,
    ...(announced ? ['announced'] : []),
    stillLost ? 'still lost' : 'changed again since',
  ];
  return `${state.join(', ')}, in ${sample(files, 3)}`;
}

const purposeOf = ({ purpose, fails }: LostFix) => (purpose && fails ? [`its message: ${purpose}`] : []);

/** What does not fail is kept short. */
export function describeLoss(loss: Loss): Required<Wording> {
  const [first] = loss;
  const { fix, undoneBy, files, fails, rewritten } = first;
  const isPending = undoneBy.commit === UNCOMMITTED;
  const undoer = isPending ? 'the uncommitted change' : `${short(undoneBy.commit)} "${clipped(undoneBy.subject)}"`;
  const signs = [...new Set(loss.flatMap((one) => one.signs))];
  const why = fails
    ? signs.slice(0, MOST_SIGNS).map((sign) => `why: ${sign}`)
    : [`why: ${signs.slice(0, 2).join('; ')}`];
  const ids = loss.map((one) => short(one.fix.commit));
  const more = [
    ...describeHunks(loss.flatMap(({ hunks = [] }) => (loss.length > 1 ? hunks.slice(0, 1) : hunks))),
    `see: git show -m ${short(fix.commit)}${isPending ? '' : ` ${short(undoneBy.commit)}`} -- ${shellWord(files[0] ?? '.')}`,
    ...(first.hunks && !first.announced
      ? ids.slice(0, MOST_COMMITS).map((id) => `if it is meant: ${TRAILER}: ${id} <reason>`)
      : []),
  ];
  const names = loss.map((one, at) => mergeOf(one.fix.subject).request ?? (ids[at] as string));
  const most = fails ? MOST_COMMITS : 2;
  const [title = '', ...details] =
    loss.length === 1
      ? [titleOf(first), `${rewritten ? 'rewritten' : 'undone'} by ${undoer}`, stateOf(first), ...purposeOf(first)]
      : [
          `${undoer} takes back ${counted(loss.length, 'commit')} (${sample(names)})`,
          ...loss
            .slice(0, most)
            .flatMap((one) => [
              titleOf(one),
              ...(fails ? [stateOf(one), ...purposeOf(one)].map((line) => `  ${line}`) : []),
            ]),
          ...(loss.length > most ? [`and ${loss.length - most} more`] : []),
        ];
  return { title, details: [...details, ...why, ...(fails ? more : [])] };
}
