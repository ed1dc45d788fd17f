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

/** `section` is the line of the first Acceptance Criteria heading. */
export function entriesOf({ name, prose, headings }: Markdown, keywords: Keywords) {
  const entries: Entry[] = [];
  let section: number | undefined;
  /** That of the section's heading, while in the section. */
  let level: number | undefined;
  let under: string | undefined;
  let open: Entry | undefined;
  /** That of the `Test:` line whose list may go on. */
  let testIndent: number | undefined;
  let header: string[] | undefined;
  let characters = 0;
  for (let index = 0; index < prose.length; index++) read(index);
  return { entries, section };

  function read(index: number): void {
    // Outside the section only a line's start can matter.
    const line = prose[index]?.slice(0, level === undefined ? 2000 : undefined) ?? '';
    if (level !== undefined) characters += line.length;
    if (characters > MOST_CHARACTERS) throw pastLimit(name, `${MOST_CHARACTERS} characters of criteria`);
    if (!line.includes('|')) header = undefined;
    if (!/[^\s>]/.test(line)) return;
    const heading = headings.get(index);
    if (!heading && level === undefined && !open && !mayMatterOutside(line)) return;
    const item = itemOf(line);
    const label = labelOf(item.text);
    const declares = label && isDeclaration(label, item, index);
    if (heading && !declares) enter(heading.text, heading.level, index);
    else if (!item.listed && keywords.title.test(item.text)) enter(item.text, 7, index);
    else if (isTableRule(line) || /^[-=*_\s]+$/.test(line)) open = undefined;
    else if (line.includes('|') && isTableRule(prose[index + 1] ?? '')) header = cellsOf(line);
    else if (level === undefined && !declares && !open && !/AC-/i.test(line)) return;
    else if (header || /^[\s>]*\|/.test(line)) row(cellsOf(line), index);
    else if (declares) start(label.id, { ...item, text: label.rest }, index);
    else if (!goOn(item, index)) stray(item, index);
  }

  function enter(text: string, depth: number, index: number): void {
    open = undefined;
    under = text;
    if (level !== undefined && depth > level) return;
    level = keywords.namesSection(text) ? depth : undefined;
    if (level !== undefined) section ??= index + 1;
  }

  function followsText(index: number): boolean {
    return /[^\s>]/.test(prose[index - 1] ?? '') && !headings.has(index - 1);
  }

  /** A sentence may start with an id, and a wrapped line with anything. */
  function isDeclaration({ rest, delimited, marked }: Label, { listed, boxed, text }: Item, index: number): boolean {
    if (startsWithGiven(rest, keywords) || (delimited && /^[*_]/.test(text))) return true;
    if (headings.has(index)) return delimited || level !== undefined;
    if (listed || boxed) return delimited || marked || boxed || rest === '';
    // After an id in bold or with a note, a capital starts the criterion's own text.
    const isLabel =
      delimited || (level !== undefined && marked && /^\p{Lu}/u.test(rest) && !/^AC-[\w.-]+[.)] /i.test(text));
    if (!followsText(index)) return isLabel || rest === '';
    return isLabel && indentOf(prose[index] ?? '') <= (open?.indent ?? Infinity);
  }

  function start(id: string | undefined, { listed, boxed, text }: Item, index: number): Entry {
    if (entries.length === MOST_ENTRIES) throw pastLimit(name, `${MOST_ENTRIES} criteria`);
    const entry: Entry = {
      id,
      line: index + 1,
      inSection: level !== undefined,
      under,
      form: headings.has(index) ? 'heading' : listed ? 'item' : 'paragraph',
      boxed,
      indent: indentOf(prose[index] ?? ''),
      text: [],
      tests: [],
    };
    entries.push(entry);
    open = entry;
    say(entry, text);
    return entry;
  }

  function say(entry: Entry, text: string): void {
    const [said, tests] = splitAtTests(text, keywords);
    testIndent = undefined;
    entry.text.push(said);
    if (tests !== undefined) entry.tests.push(tests);
  }

  /** Adds the line to the open entry, if it belongs there. */
  function goOn({ listed, text }: Item, index: number): boolean {
    const entry = open;
    if (!entry || (LABEL_LIKE.test(text) && !labelOf(text))) return false;
    const indent = indentOf(prose[index] ?? '');
    const wraps = !listed && followsText(index);
    const label = keywords.testLabel.exec(text);
    const isStep = keywords.step.test(text);
    if (label) {
      entry.tests.push(text.slice(label[0].length));
      // The list under a bare `Tests:` need not be indented.
      testIndent =
        listed || entry.tests.at(-1) ? indent : Math.max(indent - 1, entry.form === 'item' ? entry.indent : -1);
    } else if (testIndent !== undefined && !isStep && (wraps || (listed && indent > testIndent))) {
      entry.tests.push(wraps ? `${entry.tests.pop()} ${text}` : text);
    } else if (isAnotherScenario(entry, text, listed && indent <= entry.indent, wraps)) return false;
    else if (wraps || isStep || indent > entry.indent || entry.form === 'heading' || (listed && entry.form !== 'item'))
      say(entry, text);
    else return false;
    return true;
  }

  /** A second Given, or a whole scenario in the next item, must not complete the entry above or hide in it. */
  function isAnotherScenario(entry: Entry, text: string, isSibling: boolean, wraps: boolean): boolean {
    if (wraps || !startsWithGiven(text, keywords)) return false;
    const has = (said: string) => said.search(keywords.clauses.then) >= 0;
    return (
      (isSibling && entry.form === 'item' && has(text)) ||
      entry.text.slice(-20).some((said) => has(said.slice(0, 2000)))
    );
  }

  function stray(item: Item, index: number): void {
    open = undefined;
    const isMeant = item.listed || LABEL_LIKE.test(item.text) || startsWithGiven(item.text, keywords);
    if (level !== undefined && isMeant) start(undefined, item, index);
  }

  function row(cells: string[], index: number): void {
    const at = cells.slice(0, 2).findIndex((cell) => labelOf(trimmed(cell, '`')));
    const label = labelOf(trimmed(cells[at] ?? '', '`'));
    // A table within a criterion holds its examples.
    if (!label && (open || level === undefined)) return;
    const entry = start(label?.id, { listed: false, boxed: false, text: label?.rest ?? '' }, index);
    entry.form = 'row';
    open = undefined;
    for (const [column, cell] of cells.entries()) {
      if (column <= at) continue;
      const title = trimmed(header?.[column]?.slice(0, 100) ?? '', '*_');
      const named = CLAUSES.filter((clause) => title.search(keywords.clauses[clause]) >= 0);
      if (keywords.testColumn.test(title)) entry.tests.push(cell.replace(keywords.testLabel, ''));
      else if (named.length === 1 && named[0]) entry.columns = { ...entry.columns, [named[0]]: cell };
      else if (keywords.testLabel.test(cell)) entry.tests.push(cell.replace(keywords.testLabel, ''));
      else for (const part of splitWhere(cell, cell, /<br ?\/?>(?![*_]{0,2}test)/gi)) say(entry, part);
    }
  }
}
