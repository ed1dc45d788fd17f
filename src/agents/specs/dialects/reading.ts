// What the readers of other tools' specs start from, a file's sections and lists, and what they give.
import type { Keywords } from '../criteria/keywords.js';
import { itemOf } from '../criteria/label.js';
import type { SpecProblem } from '../criteria/problem.js';
import { trimmed } from '../inline.js';
import { indentOf, type Markdown } from '../markdown.js';

export type Dialect = 'kiro' | 'spec-kit' | 'openspec';

export interface Requirement {
  id: string;
  line: number;
  text: string;
}

/** A criterion as it stands in the file. */
export interface Passage {
  id: string;
  line: number;
  /** The first is without its bullet or number. */
  lines: string[];
}

/** What one tool's reader makes of a spec. */
export interface Reading {
  dialect: Dialect;
  passages: Passage[];
  requirements: Requirement[];
  problems: SpecProblem[];
  /** How the tool writes a criterion, for messages. */
  form: string;
  /** It only takes requirements away or renames them, and so needs no criterion. */
  onlyWithdraws?: boolean;
}

export interface Section {
  /** Of the heading's line. */
  index: number;
  /** Of the line after its last subsection. */
  end: number;
  level: number;
  title: string;
  parent: Section | undefined;
}

export function sectionsOf({ headings, prose }: Markdown): Section[] {
  const sections: Section[] = [];
  for (const [index, { level, text }] of headings) {
    let parent = sections.at(-1);
    for (; parent && parent.level >= level; parent = parent.parent) parent.end = index;
    const title = trimmed(text.slice(0, 500).replaceAll('**', ''), '').replace(/\s+/g, ' ');
    sections.push({ index, end: prose.length, level, title, parent });
  }
  return sections;
}

export interface ListItem {
  line: number;
  /** As written: `2` or `1.2`. A bullet has none. */
  number: string | undefined;
  lines: string[];
}

export interface List {
  /** The headings around it within the section, and the label that it follows. */
  titles: string[];
  items: ListItem[];
}

const NUMBER = /^[\s>]*(?:[-*+]\s+)?\*{0,2}(?:(\d{1,9}(?:\.\d{1,9}){1,3})[.:]?|(\d{1,9})\\?[.)])\*{0,2}(?:\s+|$)/;
/** Such as `**Acceptance Scenarios**:` and `Notes:`. */
const LABEL = /^(?:[*_]{2}([^*_]{1,100})[*_]{2}|([^:：]{1,100})[:：]$)/;

/** The outermost items between two lines, each with the lines that go on with it. */
export function listsIn({ prose, headings }: Markdown, from: number, to: number, keywords: Keywords): List[] {
  const lists: List[] = [{ titles: [], items: [] }];
  let above: { level: number; text: string }[] = [];
  let open: { item: ListItem; indent: number } | undefined;
  for (let index = from; index < to; index++) {
    const line = prose[index] ?? '';
    if (!/[^\s>*_=-]/.test(line)) continue;
    const heading = headings.get(index);
    const numbered = NUMBER.exec(line);
    const { listed, text } = itemOf(line);
    const label = listed || numbered ? undefined : LABEL.exec(text);
    const isStep = keywords.step.test(text) && (!listed || open?.item.number !== undefined);
    const wraps = !listed && !label && /\S/.test(prose[index - 1] ?? '');
    const goesOn = !numbered && (wraps || isStep || keywords.testLabel.test(text));
    // Numbers that are aligned on the right differ by one column.
    if (open && !heading && (goesOn || indentOf(line) > open.indent + (numbered ? 1 : 0))) open.item.lines.push(line);
    else if (!heading && (listed || numbered)) {
      const first = numbered ? itemOf(line.slice(numbered[0].length)).text : text;
      open = {
        item: { line: index + 1, number: numbered?.[1] ?? numbered?.[2], lines: [first] },
        indent: indentOf(line),
      };
      lists.at(-1)?.items.push(open.item);
    } else {
      open = undefined;
      if (heading) above = [...above.filter(({ level }) => level < heading.level), heading];
      const titles = [...above.map((one) => one.text), ...(label && !heading ? [label[1] ?? label[2] ?? ''] : [])];
      if (heading || label) lists.push({ titles, items: [] });
    }
  }
  return lists.filter(({ items }) => items.length > 0);
}
