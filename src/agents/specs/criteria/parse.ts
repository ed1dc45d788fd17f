// Reads a spec in our own dialect or, as it stands, in that of Kiro, spec-kit or OpenSpec.
import { sample } from '../../../base/wording.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { readKiro, readSpecKit } from '../dialects/numbered.js';
import { readOpenSpec } from '../dialects/openspec.js';
import { type Dialect, type Passage, type Reading, type Requirement, sectionsOf } from '../dialects/reading.js';
import { indentOf, Markdown, pastLimit } from '../markdown.js';
import { clausesOf, earsSteps, scenarioSteps } from './clauses.js';
import { MOST_CHARACTERS, MOST_ENTRIES, splitAtTests } from './entries.js';
import { type Keywords, keywordsFor } from './keywords.js';
import { itemOf } from './label.js';
import { type DeclaredCriterion, duplicates, parseOwn } from './own.js';
import { problem, type SpecProblem } from './problem.js';
import { referencesIn } from './references.js';

export interface ParsedSpec {
  /** Absent for our own, as are `requirements`. */
  dialect?: Dialect;
  requirements?: Requirement[];
  criteria: DeclaredCriterion[];
  problems: SpecProblem[];
}

/** The criteria of a spec in any dialect. One of our own makes it ours, whatever else it holds. */
export function parseCriteria(markdown: Markdown, keywords: Keywords): ParsedSpec {
  const own = parseOwn(markdown, keywords);
  const reading = own.criteria.length === 0 ? readingOf(markdown, keywords) : undefined;
  const isOursMisplaced = reading?.passages.length === 0 && own.problems.some(({ code }) => code === 'wrong-section');
  return reading && !isOursMisplaced ? parseReading(reading, keywords) : own;
}

/** The function that it returns reads a spec by its path from the root. */
export function specReader(workspace: Workspace): (path: string) => ParsedSpec {
  const keywords = keywordsFor(workspace.config().specs);
  return (path) => parseCriteria(Markdown.read(workspace.fileAt(path)), keywords);
}

/** Where the headings fit several tools, the one that finds the most criteria wrote it. */
export function readingOf(markdown: Markdown, keywords: Keywords): Reading | undefined {
  const sections = sectionsOf(markdown);
  const [reading] = [readOpenSpec, readSpecKit, readKiro]
    .flatMap((read) => read(markdown, sections, keywords) ?? [])
    .sort((a, b) => b.passages.length - a.passages.length);
  const passages = reading?.passages ?? [];
  if (passages.length > MOST_ENTRIES) throw pastLimit(markdown.name, `${MOST_ENTRIES} criteria`);
  if (passages.flatMap(({ lines }) => lines).reduce((sum, line) => sum + line.length, 0) > MOST_CHARACTERS)
    throw pastLimit(markdown.name, `${MOST_CHARACTERS} characters of criteria`);
  return reading;
}

function parseReading(reading: Reading, keywords: Keywords): ParsedSpec {
  const { dialect, requirements, form, passages } = reading;
  const problems = [...reading.problems];
  const unworded: Passage[] = [];
  const criteria = passages.map((passage) => {
    const { id, line } = passage;
    const { text, tests } = partsOf(passage, keywords);
    const steps = (dialect === 'kiro' ? earsSteps : scenarioSteps)(text, keywords);
    const clauses = steps ?? clausesOf((clause) => (clause === 'then' ? text : undefined), keywords);
    if (clauses.then === null) problems.push(problem('missing-clause', line, `${id} has no outcome. Write ${form}.`));
    else if (!steps) unworded.push(passage);
    return { id, line, ...clauses, tests: [...new Set(tests.flatMap((one) => referencesIn(one, keywords)))] };
  });
  if (unworded[0]) {
    const message = `${sample(unworded.map(({ id }) => id))}: no keyword is known here, so the whole text is taken as the outcome. Write ${form}, or list your words under "specs" in the config.`;
    problems.push(problem('missing-clause', unworded[0].line, message, false));
  }
  if (criteria.length === 0 && problems.length === 0 && !reading.onlyWithdraws)
    problems.push(problem('no-criteria', 1, `there is no criterion. Add ${form}.`));
  const remedy = dialect === 'openspec' ? 'Rename one.' : undefined;
  return { dialect, requirements, criteria, problems: [...problems, ...duplicates(criteria, remedy)] };
}

/** What a criterion says, and what follows each `Test:` in it. */
export function partsOf({ lines }: Passage, keywords: Keywords): { text: string; tests: string[] } {
  const [said, tests]: [string[], string[]] = [[], []];
  /** That of the `Test:` line whose list may go on. */
  let testIndent = Infinity;
  for (const line of lines) {
    if (!/[^\s>*_=-]/.test(line)) continue;
    const { listed, text } = itemOf(line);
    const label = keywords.testLabel.exec(text);
    if (label) {
      tests.push(text.slice(label[0].length));
      testIndent = indentOf(line) - (listed || tests.at(-1) ? 0 : 1);
    } else if (listed && indentOf(line) > testIndent && !keywords.step.test(text)) tests.push(text);
    else {
      const [words, later] = splitAtTests(text, keywords);
      said.push(words);
      if (later !== undefined) tests.push(later);
      testIndent = Infinity;
    }
  }
  return { text: said.join(' '), tests };
}
