import { groupBy } from '../../../base/collections.js';
import { sample } from '../../../base/wording.js';
import type { Markdown } from '../markdown.js';
import { type Clauses, clausesOf, splitClauses } from './clauses.js';
import { type Entry, entriesOf } from './entries.js';
import { CLAUSES, type Keywords } from './keywords.js';
import { LABEL_LIKE } from './label.js';
import { problem, type SpecProblem } from './problem.js';
import { referencesIn } from './references.js';

export interface DeclaredCriterion extends Clauses {
  id: string;
  line: number;
  /** As written. Placeholders are left out. */
  tests: string[];
}

const FORM = '"- AC-1: Given …, when …, then …"';

/** The criteria of the Acceptance Criteria section, and what is wrong with their form. */
export function parseOwn(markdown: Markdown, keywords: Keywords) {
  const { entries, section } = entriesOf(markdown, keywords);
  const criteria = entries.flatMap((entry) => {
    if (entry.id === undefined || !entry.inSection) return [];
    const tests = [...new Set(entry.tests.flatMap((text) => referencesIn(text, keywords)))];
    return [{ id: entry.id, line: entry.line, ...clausesIn(entry, keywords), tests }];
  });
  const problems = [
    ...(criteria.length === 0 ? [absence(section)] : []),
    ...misplaced(entries, criteria, keywords),
    ...entries.filter(({ id }) => id === undefined).flatMap((entry) => unlabelled(entry, keywords)),
    ...duplicates(criteria),
    ...criteria.flatMap(incomplete),
  ];
  return { criteria, problems };
}

function clausesIn({ text, columns }: Entry, keywords: Keywords): Clauses {
  if (columns) return clausesOf((clause) => columns[clause], keywords);
  return splitClauses(text.join(' '), keywords);
}

function absence(section: number | undefined): SpecProblem {
  if (section) return problem('no-criteria', section, `the Acceptance Criteria section has no criterion. Add ${FORM}.`);
  const message =
    'there is no "Acceptance Criteria" heading. Add one, or list yours under "specs.headings" in the config.';
  return problem('no-section', 1, message);
}

/** An id that the section has too is being discussed, as in a test plan. */
function misplaced(entries: Entry[], criteria: DeclaredCriterion[], keywords: Keywords): SpecProblem[] {
  const declared = new Set(criteria.map(({ id }) => id.toUpperCase()));
  const isCriterion = (entry: Entry) => criteria.length === 0 || clausesIn(entry, keywords).then !== null;
  const outside = entries.filter((entry) => entry.id && !declared.has(entry.id.toUpperCase()) && isCriterion(entry));
  return [...groupBy(outside, ({ under }) => under)].map(([under, group]) => {
    const place = under === undefined ? 'above the first heading' : `under the heading "${under.slice(0, 100)}"`;
    const ids = sample(group.map(({ id = '' }) => id));
    const message = `${ids}: declared ${place}, where criteria are not checked. Move them under "Acceptance Criteria".`;
    return problem('wrong-section', group[0]?.line ?? 1, message, criteria.length === 0);
  });
}

function unlabelled(entry: Entry, keywords: Keywords): SpecProblem[] {
  const [first = ''] = entry.text;
  // What is struck through has been withdrawn.
  if (/^[*_]{0,3}~~/.test(first)) return [];
  const { given, when, then } = clausesIn(entry, keywords);
  const isCriterion = entry.boxed || LABEL_LIKE.test(first) || Boolean((given || when) && then);
  if (!isCriterion && entry.form !== 'item') return [];
  return [
    problem('missing-id', entry.line, `this has no AC-<N> id, so it is not checked. Write ${FORM}.`, isCriterion),
  ];
}

export function duplicates(criteria: DeclaredCriterion[], remedy = 'Renumber one.'): SpecProblem[] {
  return [...groupBy(criteria, ({ id }) => id.toUpperCase()).values()].flatMap(([first, ...others]) =>
    others.map(({ id, line }) => problem('duplicate-id', line, `${id} is on line ${first?.line} too. ${remedy}`)),
  );
}

function incomplete(criterion: DeclaredCriterion): SpecProblem[] {
  const lacking = CLAUSES.filter((clause) => criterion[clause] === null);
  if (lacking.length === 0) return [];
  const names = lacking.map((clause) => clause.charAt(0).toUpperCase() + clause.slice(1)).join(', no ');
  return [problem('missing-clause', criterion.line, `${criterion.id} has no ${names}. Write ${FORM}, in that order.`)];
}
