// What `verify` and `ci` have found, in words and in no format. The terminal shows it as it is, and every other format
// renders the flat list that report.ts makes of it. A new kind of finding is one more section in gate-check.ts or verify-check.ts.
import type { FixResult } from '../../src/fixes/results.js';
import { lossLines, title, uncheckedLines } from '../render/fixes.js';
import { failed, type Line, notable, notRun, paragraphs, passed } from '../render/terminal.js';

export type Outcome = 'failed' | 'not-run' | 'notice' | 'passed';

export interface Rule {
  /** Services track findings by it, so it never changes. */
  id: string;
  /** What must hold. */
  summary: string;
  /** What to do where it does not. */
  help: string;
}

/** A file from the root, or one of our own. In the fix list, the line is that of the item's subject. */
export type Place = ({ file: string } | { own: 'fixes' | 'manifest' | 'history' | 'config' }) & {
  line?: number | null;
};

export interface Item {
  /** What stays the same from run to run, such as a fix's id. */
  subject: string;
  title: string;
  details?: Line[];
  place: Place;
}

export interface Section {
  rule: Rule;
  outcome: Outcome;
  items: Item[];
  /** What the terminal shows in place of the items. */
  brief?: Line[];
  /** What the terminal shows below them. */
  advice?: string;
}

export interface Check {
  outcome: Exclude<Outcome, 'notice'>;
  /** The closing lines, of which the last gets the outcome's mark. */
  verdict: string[];
  sections: Section[];
}

export const MARKS: Record<Outcome, (text: string) => Line> = { failed, 'not-run': notRun, notice: notable, passed };

export const FIX_PRESENT: Rule = {
  id: 'fix-present',
  summary: 'A registered fix must still be in its file',
  help: 'Put the code back. If the change is meant, say why with `witness amend` or `witness retire`.',
};

export function lostItem(fix: FixResult): Item {
  // A file that is gone has no line to point at.
  const place: Place = fix.status === 'missing' ? { own: 'fixes' } : { file: fix.movedTo ?? fix.file, line: fix.line };
  return { subject: fix.id, title: title(fix), details: lossLines(fix).slice(1), place };
}

export function uncheckedSection(fixes: FixResult[]): Section {
  const why = ({ reason, file }: FixResult) =>
    reason === 'definition-lost'
      ? 'its definition is lost'
      : `${file} ${reason === 'not-built' ? 'is not built' : 'cannot be read'}`;
  return {
    rule: FIX_PRESENT,
    outcome: 'not-run',
    items: fixes.map((fix) => ({
      subject: fix.id,
      title: title(fix),
      details: [`not checked: ${why(fix)}`],
      place: { own: 'fixes' },
    })),
    brief: uncheckedLines(fixes),
  };
}

export function textOf({ outcome, verdict, sections }: Check): Line[] {
  const shown = sections.filter((section) => section.outcome !== 'passed' && section.items.length > 0);
  return paragraphs(
    ...shown.flatMap((section) => [
      section.brief ?? section.items.flatMap((item) => [MARKS[section.outcome](item.title), ...(item.details ?? [])]),
      section.advice === undefined ? [] : [section.advice],
    ]),
    verdict.map((line, at) => (at === verdict.length - 1 ? MARKS[outcome](line) : line)),
  );
}
