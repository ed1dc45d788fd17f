// What a task asks for, read before the work so that the work cannot change it.
import { existsSync } from 'node:fs';
import { roleOf } from '../../source/role.js';
import { attempt } from '../../workspace/committed.js';
import type { Workspace } from '../../workspace/workspace.js';
import { citationsIn, specsBeside, wordsOfCriterion } from '../specs/citations.js';
import { keywordsFor } from '../specs/criteria/keywords.js';
import { specReader } from '../specs/criteria/parse.js';
import { referencesIn } from '../specs/criteria/references.js';
import { indentOf, type Markdown } from '../specs/markdown.js';
import { afterTestLabel, boxIn, isTestLine, parseTasks, type Task } from '../specs/task-list.js';
import type { Brief, NamedTest } from '../work/brief.js';
import { kindOf } from '../work/kinds.js';
import { type Acceptance, RUNS, type RunRecord } from './evidence.js';

export async function briefOf(workspace: Workspace, markdown: Markdown, task: Task, specs: string[]): Promise<Brief> {
  const keywords = keywordsFor(workspace.config().specs);
  const { prose, lines, name } = markdown;
  const below = linesBelow(markdown, task);
  const tests: NamedTest[] = ownLines(markdown, task)
    .filter(isTestLine)
    .flatMap((line) => referencesIn(afterTestLabel(line).trim(), keywords))
    // "Test: that it works" is an instruction.
    .filter(
      (reference) =>
        /\w[./_]\w|::|^\S+$/.test(reference) || below.some((at) => prose[at]?.includes(`\`${reference}\``)),
    )
    .map((reference) => ({ reference, from: name }));

  const cited = await citedBy(workspace, markdown, task, specs);
  const indent = indentOf(prose[task.line - 1] ?? '');
  const details = below.map((at) => (lines[at] ?? '').replace(new RegExp(`^ {0,${indent}}`), ''));
  const fromBullet = details.findIndex((line) => /^\s*(?:[-*+]|\d+[.)])\s/.test(line) || isTestLine(line));
  const text = [task.text, ...(fromBullet < 0 ? [] : details.slice(fromBullet))].join('\n').trimEnd();
  const { tasks } = parseTasks(markdown);
  const runs = RUNS.readAll(workspace)
    .flatMap(({ records }) => records)
    .flatMap(({ value }) => (value.tasksFile === name ? value : []));
  const isEarned = ({ state, text }: Task) =>
    state === 'done' && runs.some((run) => run.tick !== null && run.task.text === text);
  const children = tasks.filter(({ parent, optional, state }) => parent === task.id && (!optional || state === 'done'));
  const toCome = tasks.filter(
    (one) =>
      one.line !== task.line &&
      one.state !== 'done' &&
      kindOf(one.text, one.text) === 'code' &&
      !tasks.some(({ parent }) => parent === one.id),
  );
  const red = redFilesOf(workspace, runs);
  /** By a criterion that both cite or, where this task is not tied to the red one, by being open. */
  const isOthers = ({ taskId }: (typeof red)[number]) =>
    toCome.some(({ id }) => cited.share(id, taskId) || !cited.share(task.id, taskId));
  return {
    // A parent whose children are done has nothing left but to keep the checks green.
    kind:
      children.length > 0 && children.every(isEarned)
        ? 'checkpoint'
        : kindOf(task.text, `${text}\n${introductionTo(markdown, task)}`, cited.criteria),
    text,
    criteria: cited.criteria,
    tests: [...tests, ...cited.tests],
    redFiles: [...new Set(red.map(({ path }) => path))],
    othersRedFiles: [...new Set(red.filter(isOthers).map(({ path }) => path))],
    isCodeToCome: toCome.length > 0,
  };
}

/** The test files of the runs that were verified while a command failed. */
function redFilesOf(workspace: Workspace, runs: (RunRecord | Acceptance)[]) {
  return runs
    .flatMap((run) => (run.status === 'verified' ? run : []))
    .filter(({ commands }) => commands.some(({ required, exitCode }) => required && exitCode !== 0))
    .flatMap(({ changes, task }) => changes.map(({ path }) => ({ path, taskId: task.id })))
    .filter(({ path }) => roleOf(path) === 'test' && existsSync(workspace.fileAt(path).absolute));
}

/** The indexes of the lines that are indented under it. */
function linesBelow({ lines, headings }: Markdown, { line }: Task): number[] {
  const indent = indentOf(lines[line - 1] ?? '');
  const below = [];
  for (let at = line; at < lines.length && !headings.has(at); at++) {
    if (lines[at]?.trim() && indentOf(lines[at] ?? '') <= indent) break;
    below.push(at);
  }
  return below;
}

/** Its line and its sub-bullets, up to its first subtask. */
function ownLines(markdown: Markdown, task: Task): string[] {
  const below = linesBelow(markdown, task).map((at) => markdown.prose[at] ?? '');
  const subtask = below.findIndex((line) => boxIn(line));
  return [markdown.prose[task.line - 1] ?? '', ...(subtask < 0 ? below : below.slice(0, subtask))];
}

/** The criteria are those of the specs beside the list, or else of the approved ones. */
async function citedBy(workspace: Workspace, list: Markdown, task: Task, approved: string[]) {
  const readSpec = specReader(workspace);
  const beside = specsBeside(workspace, list.name);
  const exists = (path: string) => existsSync(workspace.fileAt(path).absolute);
  const tests: NamedTest[] = [];
  const words: string[] = [];
  /** For each criterion, the ids of the tasks that cite it. */
  const citers: string[][] = [];
  for (const from of beside.length > 0 ? beside : approved.filter(exists)) {
    const spec = await attempt(() => readSpec(from));
    if (!('criteria' in spec)) continue;
    const citations = citationsIn(list, spec);
    for (const criterion of spec.criteria) {
      const citing = citations.filter(({ cites }) => cites.includes(criterion.id));
      citers.push(citing.map((one) => one.task.id));
      if (!citing.some((one) => one.task.line === task.line)) continue;
      words.push(wordsOfCriterion(criterion));
      // A link by name is less sure than a reference, so such a test need not be this task's.
      const isShared = citing.length > 1 || spec.dialect === 'openspec';
      tests.push(...criterion.tests.map((reference) => ({ reference, from, isShared })));
    }
  }
  const share = (one: string, other: string) => citers.some((ids) => ids.includes(one) && ids.includes(other));
  return { tests, criteria: words.join('\n'), share };
}

/** The heading above it and what follows that, up to the first task. There spec-kit says that tests must fail. */
function introductionTo({ prose, headings }: Markdown, { line }: Task): string {
  const start = [...headings.keys()].findLast((at) => at < line) ?? 0;
  const end = prose.findIndex((text, at) => at >= start && boxIn(text));
  return prose.slice(start, end).join('\n');
}
