// spec-kit's spec.md. The second scenario of "User Story 1" is US1.2, after the [US1] of its task lists.
import type { Keywords } from '../criteria/keywords.js';
import { itemOf, startsWithGiven } from '../criteria/label.js';
import type { Markdown } from '../markdown.js';
import { numberedUnder, type Owner } from './numbered.js';
import type { Section } from './outline.js';
import type { Reading, Requirement } from './reading.js';

const STORY = /^[^\p{L}]{0,9}(?:user story #?|US-?)(\d{1,9}[a-z]?(?:\.\d{1,9})?)(?![a-z\d])/iu;
/** In another language a story is known by its priority, as in "Historia 1 - Pagar (Prioridad: P1)". */
const PRIORITIZED = /^\D{1,40}(\d{1,9}) ?[-–—:：].*[:：] ?P\d[)）]/;
const REQUIREMENT =
  /^[*_]{0,2}(N?FR-(?:[A-Z]{1,9}-)?\d{1,9}[a-z]?(?:\.\d{1,9})?)(?: ?\([^()]{0,99}\))?(?:[*_]{0,2} ?[:：][*_]{0,2}|[*_]{2})/;

export function readSpecKit(markdown: Markdown, sections: Section[], keywords: Keywords): Reading | undefined {
  const stories = sections.flatMap((section): Owner[] => {
    const number = (STORY.exec(section.title) ?? PRIORITIZED.exec(section.title))?.[1];
    return number === undefined ? [] : [{ id: `US${number}`, section }];
  });
  // An earlier template has one story, without a number.
  const only = sections.find(({ title, parent }) => /^acceptance scenarios/i.test(title) && parent)?.parent;
  const owners = stories.length > 0 || !only ? stories : [{ id: 'US1', section: only }];
  if (owners.length === 0) return undefined;
  return {
    dialect: 'spec-kit',
    form: '"1. **Given** …, **When** …, **Then** …"',
    requirements: requirementsIn(markdown),
    ...numberedUnder(owners, markdown, keywords, (text) => startsWithGiven(text, keywords)),
  };
}

function requirementsIn({ prose, headings }: Markdown): Requirement[] {
  const requirements: Requirement[] = [];
  let open: Requirement | undefined;
  for (const [index, line] of prose.entries()) {
    if (!open && !line.includes('FR-')) continue;
    const { listed, text } = itemOf(line);
    const [label, id] = REQUIREMENT.exec(text) ?? [];
    if (label && id) {
      open = { id, line: index + 1, text: text.slice(label.length).trim() };
      requirements.push(open);
    } else if (open && text && !listed && !headings.has(index)) open.text += ` ${text}`;
    else open = undefined;
  }
  return requirements;
}
