// OpenSpec's spec.md and its deltas. It knows requirements and scenarios by name, so an id is "Requirement / Scenario".
import { posix } from 'node:path';
import { problem } from '../criteria/problem.js';
import type { Markdown } from '../markdown.js';
import type { Reading, Section } from './reading.js';

const REQUIREMENT = /^requirement ?[:：] ?/i;
const SCENARIO = /^scenario(?: \d{1,9})? ?[:：] ?/i;
const WITHDRAWN = /^(?:removed|renamed) requirements$/i;
const FORM = '"#### Scenario: name", "- **WHEN** …" and "- **THEN** …"';

const isRequirement = (section?: Section) => REQUIREMENT.test(section?.title ?? '');
const nameOf = (section?: Section) => section?.title.replace(REQUIREMENT, '').replace(SCENARIO, '');

function isWithdrawn(section?: Section): boolean {
  return section !== undefined && (WITHDRAWN.test(section.title) || isWithdrawn(section.parent));
}

/** OpenSpec's own validator takes any heading of the fourth level in a requirement for a scenario. */
function isScenario({ title, level, parent }: Section): boolean {
  return SCENARIO.test(title) || (level === 4 && parent?.level === 3 && isRequirement(parent));
}

export function readOpenSpec(markdown: Markdown, sections: Section[]): Reading | undefined {
  const isMarked = ({ title, level }: Section) => WITHDRAWN.test(title) || (level === 4 && SCENARIO.test(title));
  const isNamedSo = posix.basename(markdown.name).toLowerCase() === 'spec.md';
  if (!sections.some(isRequirement) && !(isNamedSo && sections.some(isMarked))) return undefined;
  const standing = sections.filter((section) => !isWithdrawn(section));
  const [requirements, scenarios] = [standing.filter(isRequirement), standing.filter(isScenario)];
  const served = new Set(scenarios.flatMap(({ parent }) => [parent, parent?.parent]));
  return {
    dialect: 'openspec',
    form: FORM,
    onlyWithdraws:
      standing.length < sections.length && !standing.some(({ title }) => /^(?:added|modified) req/i.test(title)),
    passages: scenarios.map((section, at) => ({
      id: [nameOf(section.parent), nameOf(section)].filter(Boolean).join(' / '),
      line: section.index + 1,
      lines: markdown.prose.slice(section.index + 1, Math.min(section.end, scenarios[at + 1]?.index ?? Infinity)),
    })),
    requirements: requirements.map((section) => ({
      id: nameOf(section) ?? '',
      line: section.index + 1,
      text: statementOf(markdown, section),
    })),
    problems: requirements
      .filter((section) => !served.has(section))
      .map(({ index, title }) => problem('no-criteria', index + 1, `"${title}" has no scenario. Add ${FORM}.`)),
  };
}

function statementOf({ prose, headings }: Markdown, { index, end }: Section): string {
  let to = index + 1;
  while (to < end && !headings.has(to)) to++;
  return prose
    .slice(index + 1, to)
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim();
}
