// Kiro's requirements.md. The second criterion of "Requirement 1" is 1.2, as its task lists cite it.
import { posix } from 'node:path';
import type { Keywords } from '../criteria/keywords.js';
import type { Markdown } from '../markdown.js';
import { namesCriteria, numberedUnder } from './numbered.js';
import type { Section } from './outline.js';
import type { Reading } from './reading.js';

const NUMBER = String.raw`(\d{1,9}[a-z]?(?:\.\d{1,9}){0,3})(?![a-z\d])[\s:：.)–—-]*(.*)`;
const REQUIREMENT = new RegExp(String.raw`^[^\p{L}]{0,9}requirement #?${NUMBER}`, 'iu');
/** "要件1", "Requisito 1" and "1. Overview". */
const NUMBERED = new RegExp(String.raw`^(?:\p{L}{1,20}[ -]?){0,2}?${NUMBER}`, 'iu');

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
