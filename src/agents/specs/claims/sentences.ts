// The sentences in which a spec makes claims. Headings, examples, labels and bookkeeping make none.
import { entriesOf } from '../criteria/entries.js';
import type { Keywords } from '../criteria/keywords.js';
import { itemOf, labelOf } from '../criteria/label.js';
import { partsOf, readingOf } from '../criteria/parse.js';
import { cellsOf, isTableRule, trimmed, withoutCode } from '../inline.js';
import { type Markdown, pastLimit } from '../markdown.js';

export interface Sentence {
  text: string;
  /** The line on which a position of the text stands. */
  lineAt(position: number): number;
}

const NO_DEMANDS =
  /^[^a-z]{0,20}(?:change ?log|revision history|approvals?|out[ -]of[ -]scope|non-goals?|estimate[sd]?(?: \w+)?|references)[^a-z]{0,9}$/i;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|[a-z]))[.!?](?=\s+[^\sa-z])|。/g;
/** No sentence is longer, and text without an end is cut here. */
const LONGEST = 2000;
const MOST_CHARACTERS = 1_000_000;

export function* sentencesOf(markdown: Markdown, keywords: Keywords): Generator<Sentence, void> {
  const { name, prose, headings } = markdown;
  const passages = readingOf(markdown, keywords)?.passages.map((passage) => partsOf(passage, keywords)) ?? [];
  const references = new Set([...entriesOf(markdown, keywords).entries, ...passages].flatMap(({ tests }) => tests));
  let block: { text: string; line: number }[] = [];
  let skipped = Infinity;
  let characters = 0;
  for (const [index, written] of prose.entries()) {
    if (block.length === 0 && written === '') continue;
    const line = written.replace(/;base64,[\w+/=]+/g, '');
    characters += line.length;
    if (characters > MOST_CHARACTERS) throw pastLimit(name, `${MOST_CHARACTERS} characters to audit`);
    const heading = headings.get(index);
    const item = itemOf(withoutTests(line, references, keywords));
    const label = labelOf(item.text);
    if (heading && heading.level <= skipped) skipped = NO_DEMANDS.test(heading.text) ? heading.level : Infinity;
    const isHeader = isTableRule(line) || isTableRule(prose[index + 1] ?? '');
    const isSilent = (heading && !label) || isHeader || skipped < Infinity || keywords.testLabel.test(item.text);
    const starts = item.listed || label?.delimited || item.text === '' || item.text.startsWith('|');
    if (isSilent || starts || headings.has(index - 1)) {
      yield* split(block);
      block = [];
    }
    const text = (label?.delimited || label?.marked ? label.rest : item.text).replace(/\s+/g, ' ');
    if (!isSilent && text !== '') block.push({ text, line: index + 1 });
  }
  yield* split(block);
}

/** `references` are the texts in which the criteria name their tests. */
function withoutTests(line: string, references: Set<string>, keywords: Keywords): string {
  if (references.has(itemOf(line).text)) return '';
  const cells = /^[\s>]*\|/.test(line) ? cellsOf(line) : [];
  const others = cells.filter((cell) => !references.has(cell));
  if (others.length < cells.length) return `| ${others.join(' | ')} |`;
  const later = keywords.laterTestLabel.exec(withoutCode(line));
  return later && references.has(line.slice(later.index + later[0].length).trimEnd())
    ? line.slice(0, later.index)
    : line;
}

function* split(block: { text: string; line: number }[]): Generator<Sentence, void> {
  const whole = block.map(({ text }) => text).join(' ');
  const ends = [...withoutCode(whole).matchAll(SENTENCE_END)].map(({ index }) => index + 1);
  let [start, row, rowStart] = [0, 0, 0];
  const endOf = (at: number, from: number) => from + (block[at]?.text.length ?? Infinity) + 1;
  for (const end of [...ends, whole.length]) {
    while (start < end) {
      if (whole[start] === ' ') start++;
      for (; endOf(row, rowStart) <= start; row++) rowStart = endOf(row, rowStart);
      const rest = whole.slice(start, Math.min(end, start + LONGEST));
      const length = end - start > LONGEST ? rest.lastIndexOf(' ') + 1 || LONGEST : rest.length;
      const [first, offset] = [row, rowStart - start];
      const lineAt = (position: number) => {
        let at = first;
        for (let from = offset; endOf(at, from) <= position; at++) from = endOf(at, from);
        return block[at]?.line ?? 1;
      };
      yield { text: trimmed(rest.slice(0, length), ''), lineAt };
      start += length;
    }
  }
}
