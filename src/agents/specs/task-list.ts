// Reads the task lists of Kiro, spec-kit and OpenSpec.
import { stripVTControlCharacters } from 'node:util';
import { WitnessError } from '../../../ledger/errors.js';
import { groupBy } from '../../base/collections.js';
import { closest } from '../../base/wording.js';
import { indentOf, isColoured, LEAD, type Markdown } from './markdown.js';

const STATES = { ' ': 'open', x: 'done', X: 'done', '-': 'in-progress', '~': 'in-progress' } as const;
const BOX = /^([\s>]*([-*+]|\d{1,9}[.)])\s+\[)([ xX~-])\](\\?\*(?=\s))?\s+(?=\S)/;
/** What is meant as a box. `[P]` and links are not. */
const BOX_LIKE = /^[\s>]*(?:(?:[-*+•–]|\d{1,9}[.)])\s*)?\\?\[(?:[xX]|[^\p{L}\p{N}\]]){0,3}\](?![([:])/u;
/** A box with a tick, as people and programs write one. A link is none. */
const TICK =
  /\[[\s\\*_]{0,9}(?:[xх×✓✔✅☑☒✗✘√]{1,3}|[v*+]|done)[\s\\*_]{0,9}\](?![([])|[☑☒]|<input\b[^<>]{0,99}\bchecked\b/iu;
/** What may stand before it: any marks, numbers and ids, but no word and no backtick. */
const BEFORE_TICK = /^(?:[^\p{L}`]|(?<!\p{L})T(?=-?\d)|(?<=\d)[a-z])*$/u;
/** A bare number, as in "3 retries", is no id. */
const ID =
  /^[*_[`]{0,2}(T-?\d+(?:\.\d+){0,20}[a-z]?(?!\w)|\d+[a-z]?(?:\.\d+[a-z]?){1,20}|\d+[a-z]?(?=[.:)]))[.:)]?([*_\]`]{0,2}):?(?:\s+|$)/;
const TEST_LINE = /^[*_]{0,2}tests?(?:[*_]{0,2}:[*_]{0,2})/i;

export interface Task {
  /** For a task without a number, `L` and its line. */
  id: string;
  text: string;
  state: 'open' | 'done' | 'in-progress';
  line: number;
  optional: boolean;
  parent: string | null;
}

export interface TaskList {
  tasks: Task[];
  warnings: { line: number; message: string }[];
}

/** The place and the content of a line's box. */
export function boxIn(line: string): { column: number; mark?: string; state: Task['state'] } | undefined {
  const [, lead, , mark] = BOX.exec(line) ?? [];
  return lead === undefined ? undefined : { column: lead.length, mark, state: STATES[mark as keyof typeof STATES] };
}

export function withMark(line: string, box: { column: number } | undefined, mark: string): string {
  return box ? line.slice(0, box.column) + mark + line.slice(box.column + 1) : line;
}

/** Whether a reader would see a ticked box at the start of a line or of a table's cell, where we find no task. */
export function hasUnreadTick(line: string): boolean {
  if (BOX.test(line)) return false;
  const seen = stripVTControlCharacters(line)
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}|&nbsp;|<\/?(?!input)[a-z][^<>]{0,99}>/giu, '');
  return (/^[\s>]*\|/.test(seen) ? seen.split('|') : [seen]).some((part) => {
    const at = part.search(TICK);
    return at >= 0 && BEFORE_TICK.test(part.slice(0, at).slice(-200));
  });
}

/** Such a line may be added at any time, so it is no part of what a spec or a task says. */
export function isTestLine(line: string): boolean {
  return TEST_LINE.test(line.replace(LEAD, ''));
}

export function afterTestLabel(line: string): string {
  return line.replace(LEAD, '').replace(TEST_LINE, '');
}

export function parseTasks(markdown: Markdown): TaskList {
  const [prose, { headings }] = [markdown.colouredProse(), markdown];
  const warnings: TaskList['warnings'] = [];
  const warn = (line: number, message: string) => warnings.push({ line, message });
  const found: { task: Task; outer: Task | undefined; ordinal: string | undefined }[] = [];
  let open: { task: Task; indent: number }[] = [];
  for (const [index, line] of prose.entries()) {
    const box = BOX.exec(line);
    if (isColoured(line) && BOX.test(markdown.prose[index] ?? '')) {
      const fault = box ? 'this task may be misread' : 'this is no task';
      warn(index + 1, `${fault}, since it has a terminal's colour codes. Take them out.`);
    } else if (!box && (BOX_LIKE.test(line) || hasUnreadTick(line)))
      warn(index + 1, 'this is no task, since its box is malformed. Write "- [ ] " and a text.');
    if (!box) {
      if (headings.has(index)) open = [];
      continue;
    }
    const [whole, , bullet = '', mark, star] = box;
    const rest = [line.slice(whole.length)];
    const continues = (at: number) =>
      !headings.has(at) &&
      /^\s*\S/.test(prose[at] ?? '') &&
      LEAD.exec(prose[at] ?? '')?.[0].trim() === '' &&
      indentOf(prose[at] ?? '') > indentOf(line);
    for (let at = index + 1; continues(at); at++) if (!isTestLine(prose[at] ?? '')) rest.push(prose[at] ?? '');
    const written = rest.map((part) => part.trim()).join(' ');
    const [label = '', id = '', closing] = ID.exec(written) ?? [];
    // In `**1.1 Title**` the emphasis is the title's too.
    const text = (closing ? '' : (/^[*_]*/.exec(label)?.[0] ?? '')) + written.slice(label.length);
    const optional = star !== undefined || /\(optional\)|\[optional\]/i.test(text);
    const state = STATES[mark as keyof typeof STATES];
    const task: Task = { id, text, state, line: index + 1, optional, parent: null };
    const indent = indentOf(line);
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    found.push({ task, outer: open.at(-1)?.task, ordinal: /^\d+/.exec(bullet)?.[0] });
    open.push({ task, indent });
  }

  const claims = groupBy(found, ({ task, ordinal }) => task.id || ordinal);
  for (const { task, ordinal } of found)
    task.id ||= ordinal && claims.get(ordinal)?.length === 1 ? ordinal : `L${task.line}`;
  const seen = new Map<string, Task>();
  for (const { task, outer } of found) {
    task.parent = (outer ?? seen.get(/^(.*)\.\w+$/.exec(task.id)?.[1] ?? ''))?.id ?? null;
    const twin = seen.get(task.id);
    if (twin)
      warn(task.line, `line ${twin.line} has the id ${task.id} too. Name them as L${twin.line} and L${task.line}.`);
    seen.set(task.id, task);
  }
  return { tasks: found.map(({ task }) => task), warnings: warnings.sort((a, b) => a.line - b.line) };
}

export function isNumbered({ id }: Pick<Task, 'id'>): boolean {
  return !id.startsWith('L');
}

/** Any task can also be named by its line, as `L12`. */
export function findTask(markdown: Markdown, typed: string): Task {
  const { tasks } = parseTasks(markdown);
  const id = typed.replace(/\.$/, '').toLowerCase();
  const [task, other] = tasks.filter((one) => one.id.toLowerCase() === id || `l${one.line}` === id);
  if (task && other)
    throw new WitnessError(
      'usage',
      `${markdown.name} has several tasks ${task.id}. Name one by its line: L${task.line} or L${other.line}.`,
    );
  if (task) return task;
  const ids = tasks.map((one) => one.id);
  const meant = /^\d/.test(id) ? undefined : closest(typed, ids);
  throw new WitnessError(
    'not-found',
    `${markdown.name} has no task ${typed}. ${meant ? `Did you mean ${meant}? ` : ''}See \`witness task list\`.`,
  );
}
