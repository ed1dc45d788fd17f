// Where a step meets earlier work: what lines show of it, and what that comes to once the verdict has been asked.
import { groupBy } from '../../base/collections.js';
import { isData, isText } from '../../source/role.js';
import { MOST_EDITS_JUDGED, MOST_LINES, MOST_LINES_JUDGED } from '../thresholds.js';
import { type Edit, keyOf } from './edits.js';
import type { Suspect } from './judged.js';
import { type Lead, leadsTo } from './leads.js';
import type { Contact, Mark, Work } from './line-index.js';
import { type Reversal, reversalsIn, sizeOf, standingLines } from './reversal.js';
import type { Spot } from './spot.js';
import type { StepFile } from './step.js';

/** What the lines of one step say of the work in one file. */
export interface Meeting extends Suspect {
  contact: Contact;
  marks: Mark[];
  reversals: Reversal[];
}

/** Prose, and data that is not reordered, have nothing that lines do not show. Neither has a bulk change, which would take the verdict long. */
export const isJudged = ({ path, isOpaque }: StepFile, { marks }: Work) =>
  !isOpaque &&
  !isText(path) &&
  (!isData(path) || marks.every(({ isRearranging }) => isRearranging)) &&
  marks.length <= MOST_EDITS_JUDGED &&
  sizeOf(marks) <= MOST_LINES_JUDGED;

/** Whether so many of its edits are all of a change to a file. */
export const isAllOf = ({ marks, isWholeFile }: Work, count: number) =>
  count >= MOST_LINES * marks.length && !isWholeFile;

export interface Interest {
  counts(work: Work): boolean;
  /** Whether the verdict may be asked of work of which the step touches all, or only some. */
  isWorthLeads(work: Work, isAll: boolean): boolean;
  stands(edit: Edit): boolean;
}

export function meetingsIn(file: StepFile, contact: Contact, disabledLeads: Lead[], interest: Interest): Meeting[] {
  const { counts, isWorthLeads, stands } = interest;
  const reversed = groupBy(reversalsIn(contact, counts), ({ mark }) => mark.work);
  const disabled = groupBy(disabledLeads, ({ mark }) => mark.work);
  const touched = groupBy(contact.marks.keys(), ({ work }) => work);
  for (const work of disabled.keys()) touched.set(work, touched.get(work) ?? []);
  return [...touched].map(([work, marks]) => {
    const own = disabled.get(work) ?? [];
    const isAsked = isWorthLeads(work, isAllOf(work, marks.length + own.length)) && isJudged(file, work);
    const leads = isAsked ? [...marks.flatMap((mark) => leadsTo(mark, contact, stands)), ...own] : [];
    const reversals = reversed.get(work) ?? [];
    return { work, file, contact, marks, reversals, leads: leads.length > 0 && counts(work) ? leads : [] };
  });
}

/** Where the verdict has been asked, it says what is undone. */
export function spotsAt({ work, contact, leads }: Meeting, exact: Spot[], judged?: Omit<Spot, 'share'>[]): Spot[] {
  if (!judged || leads.length === 0) return exact;
  const spots = judged.length > 0 ? judged : exact.filter(({ fate }) => fate !== 'undone');
  const lines = spots.reduce((total, spot) => total + spot.lines, 0);
  const share = lines && Math.min(1, lines / standingLines(work, contact, new Set(leads.map(({ mark }) => mark))));
  return spots.map((spot) => ({ ...spot, share }));
}

/** How many lines of the work the step changes besides those that it takes back. */
export function reworkedAt({ contact, marks }: Meeting, spots: Spot[]): number {
  const lost = new Set(spots.flatMap(({ trace, lost }) => [...trace.went, ...lost.split('\n').map(keyOf)]));
  const isReworked = (key: number) => key > 0 && contact.step.isGone(key) && !lost.has(key);
  return marks.reduce((total, { added }) => total + added.filter(isReworked).length, 0);
}
