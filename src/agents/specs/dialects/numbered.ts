// Kiro and spec-kit both number criteria under numbered headings, and differ in their words.

import { posix } from 'node:path';
import { groupBy } from '../../../base/collections.js';
import type { Keywords } from '../criteria/keywords.js';
import { itemOf, startsWithGiven } from '../criteria/label.js';
import { problem, type SpecProblem } from '../criteria/problem.js';
import type { Markdown } from '../markdown.js';
import {
  type List,
  type ListItem,
  listsIn,
  type Passage,
  type Reading,
  type Requirement,
  type Section,
} from './reading.js';

/** A requirement or a story. */
interface Owner {
  id: string;
  section: Section;
}

function namesCriteria(title: string, keywords: Keywords): boolean {
  return keywords.namesSection(title) || /^[^\p{L}]{0,20}acceptance scenarios?\b/iu.test(title);
}

/** `isWorded` tells a criterion by its words, wherever in the owner it stands. */
function numberedUnder(
  owners: Owner[],
  markdown: Markdown,
  keywords: Keywords,
  isWorded: (text: string) => boolean,
): { passages: Passage[]; problems: SpecProblem[] } {
  const isNamed = ({ titles }: List) => titles.some((title) => namesCriteria(title, keywords));
  const isNumbered = ({ number }: ListItem) => number !== undefined;
  const says = ({ lines }: ListItem) => isWorded(lines.join(' ').slice(0, 5000));
  const read = owners.map(({ id, section }, at) => {
    const end = Math.min(section.end, owners[at + 1]?.section.index ?? Infinity);
    const isInnermost = end === section.end;
    return { id, section, isInnermost, lists: listsIn(markdown, section.index + 1, end, keywords) };
  });
  // In a language that we lack, the title is the one under which most owners have their first numbered list.
  const firsts = read.flatMap(
    ({ lists }) => lists.find(({ titles, items }) => titles.length > 0 && items.some(isNumbered)) ?? [],
  );
  const shared = [...groupBy(firsts, ({ titles }) => titles.at(-1)).values()].find(
    ({ length }) => length * 2 > owners.length,
  );
  const translated = new Set(read.some(({ lists }) => lists.some(isNamed)) ? [] : shared);
  const passages: Passage[] = [];
  const problems: SpecProblem[] = [];
  for (const { id, section, isInnermost, lists } of read) {
    const meant = lists.flatMap((list) =>
      isNamed(list) || translated.has(list) ? list.items : list.items.filter((item) => isNumbered(item) && says(item)),
    );
    const standing = meant.filter(({ lines }) => !/^[*_]{0,3}~~/.test(lines[0] ?? ''));
    const counted = meant.some(isNumbered) ? meant.filter(isNumbered) : meant;
    // Markdown counts on by itself where each item has the same number.
    const countsOn = new Set(counted.map(({ number }) => number)).size === 1 && !counted[0]?.number?.includes('.');
    const stands = new Set(standing);
    for (const [at, item] of counted.entries()) {
      const number = countsOn ? String(Number(item.number ?? 1) + at) : (item.number ?? '');
      const isWhole = number.includes('.') && /^\d/.test(id);
      if (stands.delete(item))
        passages.push({ id: isWhole ? number : `${id}.${number}`, line: item.line, lines: item.lines });
    }
    for (const item of stands)
      problems.push(
        problem('missing-id', item.line, 'this has no number, so it is not checked. Number it.', says(item)),
      );
    if (meant.length === 0 && isInnermost) {
      const message = `"${section.title}" has no criterion. Add a numbered list under "Acceptance Criteria".`;
      problems.push(problem('no-criteria', section.index + 1, message));
    }
  }
  return { passages, problems };
}

const NUMBER = String.raw`(\d{1,9}[a-z]?(?:\.\d{1,9}){0,3})(?![a-z\d])[\s:：.)–—-]*(.*)`;
const REQUIREMENT = new RegExp(String.raw`^[^\p{L}]{0,9}requirement #?${NUMBER}`, 'iu');
/** "要件1", "Requisito 1" and "1. Overview". */
const NUMBERED = new RegExp(String.raw`^(?:\p{L}{1,20}[ -]?){0,2}?${NUMBER}`, 'iu');

/** Kiro's requirements.md. The second criterion of "Requirement 1" is 1.2, as its task lists cite it. */
export function readKiro(markdown: Markdown, sections: Section[], keywords: Keywords): Reading | undefined {
  const ownersBy = (pattern: RegExp) =>
    sections.flatMap((section) => {
      const [, id, text = ''] = (!namesCriteria(section.title, keywords) && pattern.exec(section.title)) || [];
      return id === undefined ? [] : [{ id, text, section }];
    });
  const read = (owners: ReturnType<typeof ownersBy>) =>
    numberedUnder(owners, markdown, keywords, (text) => /\bshall\b/i.test(text));
  let owners = ownersBy(REQUIREMENT);
  if (owners.length === 0 && posix.basename(markdown.name).toLowerCase() === 'requirements.md') {
    // Any chapter may have a number, so only those with criteria are requirements.
    const chapters = ownersBy(NUMBERED).filter(({ section }) => section.level > 1);
    const withCriteria = new Set(read(chapters).passages.map(({ id }) => id.slice(0, id.lastIndexOf('.'))));
    owners = chapters.filter(({ id }) => withCriteria.has(id));
  }
  if (owners.length === 0) return undefined;
  const requirements = owners.map(({ id, text, section }) => ({ id, line: section.index + 1, text }));
  return { dialect: 'kiro', form: '"1. WHEN … THEN the system SHALL …"', requirements, ...read(owners) };
}

const STORY = /^[^\p{L}]{0,9}(?:user story #?|US-?)(\d{1,9}[a-z]?(?:\.\d{1,9})?)(?![a-z\d])/iu;
/** In another language a story is known by its priority, as in "Historia 1 - Pagar (Prioridad: P1)". */
const PRIORITIZED = /^\D{1,40}(\d{1,9}) ?[-–—:：].*[:：] ?P\d[)）]/;
const FUNCTIONAL =
  /^[*_]{0,2}(N?FR-(?:[A-Z]{1,9}-)?\d{1,9}[a-z]?(?:\.\d{1,9})?)(?: ?\([^()]{0,99}\))?(?:[*_]{0,2} ?[:：][*_]{0,2}|[*_]{2})/;

/** spec-kit's spec.md. The second scenario of "User Story 1" is US1.2, after the [US1] of its task lists. */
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
    const [label, id] = FUNCTIONAL.exec(text) ?? [];
    if (label && id) {
      open = { id, line: index + 1, text: text.slice(label.length).trim() };
      requirements.push(open);
    } else if (open && text && !listed && !headings.has(index)) open.text += ` ${text}`;
    else open = undefined;
  }
  return requirements;
}
