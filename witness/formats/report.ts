// The one flat list of findings that Markdown, annotations, SARIF and JUnit render.
import { sha256 } from '../../ledger/canonical.js';
import { inert, type Line } from '../render/terminal.js';
import type { Check, Item, Outcome, Rule, Section } from './check.js';
import type { Locate } from './places.js';

/** Its title and each line of its message are inert: they hold no control character and no command to a CI log. */
export interface Finding {
  rule: Rule;
  outcome: Outcome;
  title: string;
  message: string;
  /** From the top of the repository, as it is spelt there. */
  file: string;
  line: number | undefined;
  /** The same from run to run, and different for each finding of one. */
  fingerprint: string;
}

export interface Report {
  /** As in `witness ci`. */
  name: string;
  outcome: Check['outcome'];
  verdict: string;
  /** The worst first, so that a format that must cut the list keeps what matters. */
  findings: Finding[];
  notes: string[];
}

const WORST_FIRST: Outcome[] = ['failed', 'not-run', 'notice', 'passed'];

const CHECK_PASSES: Rule = {
  id: 'check-passes',
  summary: 'The check must run to its end and pass',
  help: 'Do what the message says, and run the check again.',
};

export function reportOf(name: string, check: Check, notes: string[], locate: Locate): Report {
  const verdict = check.verdict.join('; ');
  const sections = [...verdictSection(name, check, verdict), ...check.sections];
  const seen = new Map<string, number>();
  const findingOf = ({ rule, outcome }: Section, { subject, title, details = [], place }: Item): Finding => {
    const hash = sha256(`${rule.id} ${subject}`).slice(0, 16);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    return {
      rule,
      outcome,
      title: inert(details.length > 0 ? title : `${rule.id}: ${subject}`),
      message: (details.length > 0 ? details.map(wordsOf) : [title]).map(inert).join('\n'),
      ...locate(place, subject),
      fingerprint: `${hash}:${seen.get(hash)}`,
    };
  };
  const findings = WORST_FIRST.flatMap((outcome) =>
    sections
      .filter((section) => section.outcome === outcome)
      .flatMap((section) => section.items.map((item) => findingOf(section, item))),
  );
  return { name, outcome: check.outcome, verdict: inert(verdict), findings, notes: notes.map(inert) };
}

/** Services read findings and not verdicts, so a check that has not passed always has a finding that says so. */
function verdictSection(name: string, { outcome, sections }: Check, verdict: string): Section[] {
  const explained = sections.some((section) => section.outcome === 'failed' && section.items.length > 0);
  if (outcome === 'passed' || explained) return [];
  const title = `${name} ${outcome === 'failed' ? 'failed' : 'could not check'}`;
  return [
    { rule: CHECK_PASSES, outcome, items: [{ subject: name, title, details: [verdict], place: { own: 'fixes' } }] },
  ];
}

function wordsOf(line: Line): string {
  return (typeof line === 'string' ? line : line.text).trimStart();
}

/** What was not checked is an error where it is why the check has no answer, and otherwise a warning. */
export function severityOf({ outcome }: Finding, report: Report): 'error' | 'warning' | 'notice' | undefined {
  if (outcome === 'not-run') return report.outcome === 'not-run' ? 'error' : 'warning';
  return ({ failed: 'error', notice: 'notice', passed: undefined } as const)[outcome];
}
