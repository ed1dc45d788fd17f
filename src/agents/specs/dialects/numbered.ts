// Kiro and spec-kit both number criteria under numbered headings, and differ in their words.
import { groupBy } from '../../../base/collections.js';
import type { Keywords } from '../criteria/keywords.js';
import { problem, type SpecProblem } from '../criteria/problem.js';
import type { Markdown } from '../markdown.js';
import { type List, type ListItem, listsIn, type Section } from './outline.js';
import type { Passage } from './reading.js';

/** A requirement or a story. */
export interface Owner {
  id: string;
  section: Section;
}

export function namesCriteria(title: string, keywords: Keywords): boolean {
  return keywords.namesSection(title) || /^[^\p{L}]{0,20}acceptance scenarios?\b/iu.test(title);
}

/** `isWorded` tells a criterion by its words, wherever in the owner it stands. */
export function numberedUnder(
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
