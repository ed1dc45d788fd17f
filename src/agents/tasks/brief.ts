// What a task asks for, read before the work so that the work cannot change it.
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { roleOf } from '../../source/role.js';
import { attempt } from '../../workspace/committed.js';
import type { Workspace } from '../../workspace/workspace.js';
import { citationsIn } from '../specs/citations.js';
import { keywordsFor } from '../specs/criteria/keywords.js';
import { specReader } from '../specs/criteria/parse.js';
import { referencesIn } from '../specs/criteria/references.js';
import { indentOf, type Markdown } from '../specs/markdown.js';
import { afterTestLabel, boxIn, isTestLine, type Task } from '../specs/task-list.js';
import { RUNS } from './evidence.js';
import { kindOf, type TaskKind } from './kinds.js';

export interface NamedTest {
  reference: string;
  /** The file that names it. */
  from: string;
  /** Set where other tasks cite its criterion too, so that it may be theirs to make it pass. */
  isShared?: boolean;
}

export interface Brief {
  kind: TaskKind;
  /** The task with its sub-bullets. */
  text: string;
  tests: NamedTest[];
  /** The test files that earlier tasks of the list have written to fail. */
  redFiles?: string[];
}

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

  tests.push(...(await citedTests(workspace, markdown, task, specs)));
  const indent = indentOf(prose[task.line - 1] ?? '');
  const details = below.map((at) => (lines[at] ?? '').replace(new RegExp(`^ {0,${indent}}`), ''));
  const fromBullet = details.findIndex((line) => /^\s*(?:[-*+]|\d+[.)])\s/.test(line) || isTestLine(line));
  const text = [task.text, ...(fromBullet < 0 ? [] : details.slice(fromBullet))].join('\n').trimEnd();
  return {
    kind: kindOf(task.text, `${text}\n${introductionTo(markdown, task)}`),
    text,
    tests,
    redFiles: redFilesOf(workspace, name),
  };
}

/** Only a task that writes failing tests is verified while a command fails. */
function redFilesOf(workspace: Workspace, tasksFile: string): string[] {
  const paths = RUNS.readAll(workspace)
    .flatMap(({ records }) => records)
    .flatMap(({ value }) => (value.status === 'verified' && value.tasksFile === tasksFile ? value : []))
    .filter(({ commands }) => commands.some(({ required, exitCode }) => required && exitCode !== 0))
    .flatMap(({ changes }) => changes.map(({ path }) => path));
  return [...new Set(paths)].filter((path) => roleOf(path) === 'test' && existsSync(workspace.fileAt(path).absolute));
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
async function citedTests(workspace: Workspace, list: Markdown, task: Task, approved: string[]): Promise<NamedTest[]> {
  const readSpec = specReader(workspace);
  const beside = ['requirements.md', 'spec.md'].map((file) => posix.join(posix.dirname(list.name), file));
  const exists = (path: string) => existsSync(workspace.fileAt(path).absolute);
  const tests: NamedTest[] = [];
  for (const from of (beside.some(exists) ? beside : approved).filter(exists)) {
    const spec = await attempt(() => readSpec(from));
    if (!('criteria' in spec)) continue;
    const citations = citationsIn(list, spec);
    for (const criterion of spec.criteria) {
      const citing = citations.filter(({ cites }) => cites.includes(criterion.id));
      if (citing.some((one) => one.task.line === task.line))
        tests.push(...criterion.tests.map((reference) => ({ reference, from, isShared: citing.length > 1 })));
    }
  }
  return tests;
}

/** The heading above it and what follows that, up to the first task. There spec-kit says that tests must fail. */
function introductionTo({ prose, headings }: Markdown, { line }: Task): string {
  const start = [...headings.keys()].findLast((at) => at < line) ?? 0;
  const end = prose.findIndex((text, at) => at >= start && boxIn(text));
  return prose.slice(start, end).join('\n');
}
