// Cuts a spec into entries: each labelled criterion, and each item of the section that has no label, with its lines.
import { cellsOf, isTableRule, splitWhere, trimmed, withoutCode } from '../inline.js';
import { indentOf, type Markdown, pastLimit } from '../markdown.js';
import { CLAUSES, type Clause, type Keywords } from './keywords.js';
import { type Item, itemOf, LABEL_LIKE, type Label, labelOf, startsWithGiven } from './label.js';

export const MOST_ENTRIES = 10_000;
export const MOST_CHARACTERS = 2_000_000;

export interface Entry {
  id: string | undefined;
  line: number;
  inSection: boolean;
  /** The heading above it. */
  under: string | undefined;
  form: 'item' | 'paragraph' | 'heading' | 'row';
  boxed: boolean;
  indent: number;
  text: string[];
  /** What follows each `Test:`. */
  tests: string[];
  /** The cells of a table that has a column for each clause. */
  columns?: Partial<Record<Clause, string>>;
}

/** `section` is the line of the first Acceptance Criteria heading. */
export function entriesOf(markdown: Markdown, keywords: Keywords): { entries: Entry[]; section: number | undefined } {
  const reader = new EntryReader(markdown, keywords);
  for (let index = 0; index < markdown.prose.length; index++) reader.read(index);
  return reader;
}

/** A line's own words, and what follows a `Test:` after them. */
export function splitAtTests(text: string, keywords: Keywords): [said: string, tests?: string] {
  const label = /[:：]/.test(text) && keywords.laterTestLabel.exec(withoutCode(text));
  if (!label) return [text];
  const [said, tests] = [text.slice(0, label.index), text.slice(label.index + label[0].length)];
  return [said.replace(/\($|<br ?\/?>$/, ''), said.endsWith('(') ? tests.replace(/\)\.?$/, '') : tests];
}

/** A label, a table or a title in bold. Most lines are none, and are passed over quickly. */
function mayMatterOutside(line: string): boolean {
  return /^[^a-wyz]{0,200}AC-/i.test(line) || line.includes('|') || ':：*_'.includes(line.trimEnd().slice(-1));
}

class EntryReader {
  readonly entries: Entry[] = [];
  section: number | undefined;
  readonly #markdown: Markdown;
  readonly #keywords: Keywords;
  /** That of the section's heading, while in the section. */
  #level: number | undefined;
  #under: string | undefined;
  #open: Entry | undefined;
  /** That of the `Test:` line whose list may go on. */
  #testIndent: number | undefined;
  #header: string[] | undefined;
  #characters = 0;

  constructor(markdown: Markdown, keywords: Keywords) {
    this.#markdown = markdown;
    this.#keywords = keywords;
  }

  read(index: number): void {
    const { name, prose, headings } = this.#markdown;
    // Outside the section only a line's start can matter.
    const line = prose[index]?.slice(0, this.#level === undefined ? 2000 : undefined) ?? '';
    if (this.#level !== undefined) this.#characters += line.length;
    if (this.#characters > MOST_CHARACTERS) throw pastLimit(name, `${MOST_CHARACTERS} characters of criteria`);
    if (!line.includes('|')) this.#header = undefined;
    if (!/[^\s>]/.test(line)) return;
    const heading = headings.get(index);
    if (!heading && this.#level === undefined && !this.#open && !mayMatterOutside(line)) return;
    const item = itemOf(line);
    const label = labelOf(item.text);
    const declares = label && this.#declares(label, item, index);
    if (heading && !declares) this.#enter(heading.text, heading.level, index);
    else if (!item.listed && this.#keywords.title.test(item.text)) this.#enter(item.text, 7, index);
    else if (isTableRule(line) || /^[-=*_\s]+$/.test(line)) this.#open = undefined;
    else if (line.includes('|') && isTableRule(prose[index + 1] ?? '')) this.#header = cellsOf(line);
    else if (this.#level === undefined && !declares && !this.#open && !/AC-/i.test(line)) return;
    else if (this.#header || /^[\s>]*\|/.test(line)) this.#row(cellsOf(line), index);
    else if (declares) this.#start(label.id, { ...item, text: label.rest }, index);
    else if (!this.#continue(item, index)) this.#stray(item, index);
  }

  #enter(text: string, level: number, index: number): void {
    this.#open = undefined;
    this.#under = text;
    if (this.#level !== undefined && level > this.#level) return;
    this.#level = this.#keywords.namesSection(text) ? level : undefined;
    if (this.#level !== undefined) this.section ??= index + 1;
  }

  #wraps(index: number): boolean {
    return /[^\s>]/.test(this.#markdown.prose[index - 1] ?? '') && !this.#markdown.headings.has(index - 1);
  }

  /** A sentence may start with an id, and a wrapped line with anything. */
  #declares({ rest, delimited, marked }: Label, { listed, boxed, text }: Item, index: number): boolean {
    if (startsWithGiven(rest, this.#keywords) || (delimited && /^[*_]/.test(text))) return true;
    if (this.#markdown.headings.has(index)) return delimited || this.#level !== undefined;
    if (listed || boxed) return delimited || marked || boxed || rest === '';
    // After an id in bold or with a note, a capital starts the criterion's own text.
    const isLabel =
      delimited || (this.#level !== undefined && marked && /^\p{Lu}/u.test(rest) && !/^AC-[\w.-]+[.)] /i.test(text));
    if (!this.#wraps(index)) return isLabel || rest === '';
    return isLabel && indentOf(this.#markdown.prose[index] ?? '') <= (this.#open?.indent ?? Infinity);
  }

  #start(id: string | undefined, { listed, boxed, text }: Item, index: number): Entry {
    const { name, prose, headings } = this.#markdown;
    if (this.entries.length === MOST_ENTRIES) throw pastLimit(name, `${MOST_ENTRIES} criteria`);
    const entry: Entry = {
      id,
      line: index + 1,
      inSection: this.#level !== undefined,
      under: this.#under,
      form: headings.has(index) ? 'heading' : listed ? 'item' : 'paragraph',
      boxed,
      indent: indentOf(prose[index] ?? ''),
      text: [],
      tests: [],
    };
    this.entries.push(entry);
    this.#open = entry;
    this.#say(entry, text);
    return entry;
  }

  #say(entry: Entry, text: string): void {
    const [said, tests] = splitAtTests(text, this.#keywords);
    this.#testIndent = undefined;
    entry.text.push(said);
    if (tests !== undefined) entry.tests.push(tests);
  }

  /** Adds the line to the open entry, if it belongs there. */
  #continue({ listed, text }: Item, index: number): boolean {
    const entry = this.#open;
    if (!entry || (LABEL_LIKE.test(text) && !labelOf(text))) return false;
    const indent = indentOf(this.#markdown.prose[index] ?? '');
    const wraps = !listed && this.#wraps(index);
    const label = this.#keywords.testLabel.exec(text);
    const isStep = this.#keywords.step.test(text);
    if (label) {
      entry.tests.push(text.slice(label[0].length));
      // The list under a bare `Tests:` need not be indented.
      this.#testIndent =
        listed || entry.tests.at(-1) ? indent : Math.max(indent - 1, entry.form === 'item' ? entry.indent : -1);
    } else if (this.#testIndent !== undefined && !isStep && (wraps || (listed && indent > this.#testIndent))) {
      entry.tests.push(wraps ? `${entry.tests.pop()} ${text}` : text);
    } else if (this.#isAnotherScenario(entry, text, listed && indent <= entry.indent, wraps)) return false;
    else if (wraps || isStep || indent > entry.indent || entry.form === 'heading' || (listed && entry.form !== 'item'))
      this.#say(entry, text);
    else return false;
    return true;
  }

  /** A second Given, or a whole scenario in the next item, must not complete the entry above or hide in it. */
  #isAnotherScenario(entry: Entry, text: string, isSibling: boolean, wraps: boolean): boolean {
    if (wraps || !startsWithGiven(text, this.#keywords)) return false;
    const has = (said: string) => said.search(this.#keywords.clauses.then) >= 0;
    return (
      (isSibling && entry.form === 'item' && has(text)) ||
      entry.text.slice(-20).some((said) => has(said.slice(0, 2000)))
    );
  }

  #stray(item: Item, index: number): void {
    this.#open = undefined;
    const isMeant = item.listed || LABEL_LIKE.test(item.text) || startsWithGiven(item.text, this.#keywords);
    if (this.#level !== undefined && isMeant) this.#start(undefined, item, index);
  }

  #row(cells: string[], index: number): void {
    const at = cells.slice(0, 2).findIndex((cell) => labelOf(trimmed(cell, '`')));
    const label = labelOf(trimmed(cells[at] ?? '', '`'));
    // A table within a criterion holds its examples.
    if (!label && (this.#open || this.#level === undefined)) return;
    const entry = this.#start(label?.id, { listed: false, boxed: false, text: label?.rest ?? '' }, index);
    entry.form = 'row';
    this.#open = undefined;
    for (const [column, cell] of cells.entries()) {
      if (column <= at) continue;
      const title = trimmed(this.#header?.[column]?.slice(0, 100) ?? '', '*_');
      const named = CLAUSES.filter((clause) => title.search(this.#keywords.clauses[clause]) >= 0);
      if (this.#keywords.testColumn.test(title)) entry.tests.push(cell.replace(this.#keywords.testLabel, ''));
      else if (named.length === 1 && named[0]) entry.columns = { ...entry.columns, [named[0]]: cell };
      else if (this.#keywords.testLabel.test(cell)) entry.tests.push(cell.replace(this.#keywords.testLabel, ''));
      else for (const part of splitWhere(cell, cell, /<br ?\/?>(?![*_]{0,2}test)/gi)) this.#say(entry, part);
    }
  }
}
