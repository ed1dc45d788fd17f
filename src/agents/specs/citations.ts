// Which criteria a task is for, by the references that each tool writes into its task lists.
import { existsSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { groupBy } from '../../base/collections.js';
import { wordsIn } from '../../scan/topic.js';
import type { Workspace } from '../../workspace/workspace.js';
import { itemOf } from './criteria/label.js';
import type { DeclaredCriterion } from './criteria/own.js';
import type { ParsedSpec } from './criteria/parse.js';
import { withoutCode } from './inline.js';
import { indentOf, Markdown } from './markdown.js';
import { parseTasks, type Task } from './task-list.js';

export const TASK_LIST = 'tasks.md';

const NUMBER = String.raw`\d{1,9}[a-z]?(?:\.\d{1,9}){0,4}`;
/** Kiro's line, as in `_Requirements: 1.2, 3_` and `**Validates: Requirements 1.2**`. */
const REQUIREMENTS = /(?:^|[*_(])(?:validates:[*_]{0,2} requirements?:?|(?:requirements?|要件)[*_]{0,2} ?[:：])(.*)/i;
const NUMBER_OR_RANGE = new RegExp(String.raw`^[\s*_]*(${NUMBER})(?: ?(?:[-–~]|to) ?(${NUMBER}))?(?:[\s*_.)]*$| ?\()`);
/** spec-kit's `[US1]` and `[US1, US2]`. */
const STORIES = /\[US\d[^[\]]{0,99}\]/g;
const OUR_ID = /\bAC-[A-Z\d]+(?:[.-][A-Z]*\d[A-Z\d]*)*/gi;

/**
 * The ids that each task of a list `cites` of one spec, and its `unknown` references, which fit no criterion. A requirement
 * or a story stands for all that it has.
 */
export function citationsIn(list: Markdown, { dialect, criteria }: Pick<ParsedSpec, 'dialect' | 'criteria'>) {
  const named = groupBy(
    criteria.flatMap(({ id }, at) => namesOf(id, dialect !== undefined).map((name) => ({ name, at }))),
    ({ name }) => name,
  );
  const placesOf = (name: string) => named.get(name.toUpperCase())?.map(({ at }) => at) ?? [];
  const { tasks } = parseTasks(list);
  return tasks.map((task, at) => {
    const lines = linesOf(list, task, tasks[at + 1]);
    if (dialect === 'openspec') return { task, cites: scenariosNamedIn(lines.join(' '), criteria), unknown: [] };
    const prose = lines.map((line) => withoutCode(line));
    const found = referencesIn(prose, dialect).map(([from, to = from]) => {
      const [start = Infinity, end = -1] = [placesOf(from)[0], placesOf(to).at(-1)];
      const cited = from === to ? placesOf(from).flatMap((one) => criteria[one] ?? []) : criteria.slice(start, end + 1);
      return { written: from === to ? from : `${from}-${to}`, ids: cited.map(({ id }) => id) };
    });
    const unknown = found.filter(({ ids }) => ids.length === 0).map(({ written }) => written);
    return { task, cites: [...new Set(found.flatMap(({ ids }) => ids))], unknown: [...new Set(unknown)] };
  });
}

/** OpenSpec has no references. A task that has all words of a scenario's name cites it, or else of its requirement's. */
function scenariosNamedIn(text: string, criteria: DeclaredCriterion[]): string[] {
  const words = wordsIn(text);
  const isNamed = (name: string, least: number) => {
    const stems = [...wordsIn(name).keys()];
    return stems.length >= least && stems.every((stem) => words.has(stem));
  };
  const named = criteria.map(({ id }) => ({ id, names: id.split(' / ') }));
  return [...groupBy(named, ({ names }) => names[0] ?? '')].flatMap(([requirement, all]) => {
    const isRequired = isNamed(requirement, 1);
    // One word, such as "Success", is a name only within its requirement.
    const scenarios = all.filter(({ names }) => isNamed(names.at(-1) ?? '', isRequired ? 1 : 2));
    return (scenarios.length === 0 && isRequired ? all : scenarios).map(({ id }) => id);
  });
}

export const wordsOfCriterion = ({ given, when, then }: DeclaredCriterion) => [given, when, then].join(' ');

/** The task list beside a spec, if there is one. An OpenSpec change has one for all its `specs/<name>/spec.md`. */
export function taskListOf(workspace: Workspace, spec: string): Markdown | undefined {
  const change = /^(.*\bchanges\/.+)\/specs\/.+\/spec\.md$/.exec(spec)?.[1];
  const file = workspace.fileAt(posix.join(change ?? posix.dirname(spec), TASK_LIST));
  return existsSync(file.absolute) ? Markdown.read(file) : undefined;
}

/** The other way round. */
export function specsBeside(workspace: Workspace, list: string): string[] {
  const at = (name: string) => posix.join(posix.dirname(list), name);
  const exists = (path: string) => existsSync(workspace.fileAt(path).absolute);
  const isChange = /(?:^|\/)changes\//.test(list) && exists(at('specs'));
  const deltas = isChange ? readdirSync(workspace.fileAt(at('specs')).absolute).sort() : [];
  return ['requirements.md', 'spec.md', ...deltas.map((name) => `specs/${name}/spec.md`)].map(at).filter(exists);
}

/** 1.2.3 is also cited as 1.2 and as 1. */
function namesOf(id: string, isNested: boolean): string[] {
  const parts = isNested ? id.toUpperCase().split('.', 9) : [id.toUpperCase()];
  return parts.map((_, at) => parts.slice(0, at + 1).join('.'));
}

/** The task's own line and its details, each on one line however it is wrapped. A subtask's are its own. */
function linesOf({ prose, headings }: Markdown, { line }: Task, next: Task | undefined): string[] {
  const lines = [prose[line - 1] ?? ''];
  const indent = indentOf(prose[line - 1] ?? '');
  for (let index = line; index < (next ? next.line - 1 : prose.length) && !headings.has(index); index++) {
    const written = prose[index] ?? '';
    const { listed, text } = itemOf(written);
    if (text === '') continue;
    const isReference = REQUIREMENTS.exec(text)?.index === 0 || /^[*_]/.test(text);
    if (indentOf(written) <= indent && !(isReference && REQUIREMENTS.test(text))) break;
    lines.push(listed || isReference ? text : `${lines.pop()} ${text}`);
  }
  return lines.map((text) => text.slice(0, 5000));
}

function referencesIn(lines: string[], dialect: ParsedSpec['dialect']): [from: string, to?: string][] {
  if (dialect === undefined) return lines.flatMap((line) => line.match(OUR_ID) ?? []).map((id) => [id]);
  if (dialect === 'spec-kit') {
    const stories = lines[0]?.match(STORIES)?.join() ?? '';
    return (stories.match(/US\d+[a-z]?(?:\.\d+)?/g) ?? []).map((id) => [id]);
  }
  const parts = lines.flatMap((line) => REQUIREMENTS.exec(line)?.[1]?.split(/[,;、，]| and /) ?? []);
  return parts.flatMap((part) => {
    const [, from, to] = NUMBER_OR_RANGE.exec(part) ?? [];
    if (from === undefined) return [];
    // 2.1-4 ends at 2.4.
    return [[from, to && !to.includes('.') ? from.replace(/[^.]+$/, to) : to]];
  });
}
