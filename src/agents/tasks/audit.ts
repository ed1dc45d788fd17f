import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { groupBy } from '../../base/collections.js';
import { MARKDOWN_LIMIT } from '../../base/limits.js';
import type { Noted } from '../../base/options.js';
import { sample } from '../../base/wording.js';
import { stateOf } from '../../changes/hashing.js';
import { submoduleState } from '../../changes/survey.js';
import type { Authenticity } from '../../evidence/journal.js';
import { pathFromRoot } from '../../fixes/define.js';
import { hashMatcher } from '../../fixes/examine.js';
import { otherName } from '../../git/renames.js';
import { findBase } from '../../workspace/base.js';
import { committedChange } from '../../workspace/change.js';
import { configAt, ifValid } from '../../workspace/committed.js';
import { CommitTree, readIfReadable } from '../../workspace/tree.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { statusOf } from '../specs/approvals.js';
import { Markdown } from '../specs/markdown.js';
import { hasUnreadTick, isNumbered, parseTasks, type Task, type TaskList } from '../specs/task-list.js';
import { RUNS, type RunRecord } from './evidence.js';

export interface AuditedTask extends Task {
  evidence: 'verified' | 'manually-accepted' | 'none';
  runId: string | null;
  authenticity: Authenticity | null;
  /** Of a manual acceptance. */
  reason: string | null;
  /** Why no test bears out a run that was verified by its commands alone. */
  unproven: string | null;
  /** Whether files that the run changed, or specs that it worked to, have changed since. */
  stale: boolean;
  changedSince: string[];
}

export interface TaskAudit extends Noted {
  ok: boolean;
  /** The ticked tasks; with a base, those ticked since. */
  tasks: AuditedTask[];
  /** Evidence that does not verify, and so counts for nothing. */
  problems: string[];
}

export function listTasks(options: WorkspaceOptions & { file: string }): Promise<TaskList> {
  return Workspace.use(options, async (workspace) => parseTasks(Markdown.read(workspace.fileNamed(options.file))));
}

/** Checks that every ticked box has evidence. With a base, the keys that count are the base's. */
export function auditTasks(options: WorkspaceOptions & { file: string; base?: string }): Promise<TaskAudit> {
  return Workspace.use(options, async (workspace) => {
    const path = pathFromRoot(workspace, options.file);
    const markdown = Markdown.read(workspace.fileAt(path));
    const list = parseTasks(markdown);
    for (const { line, message } of list.warnings) workspace.note(`${path}:${line}: ${message}`);
    const base = options.base === undefined ? undefined : await findBase(workspace, options.base);
    // Today's config is read even where nothing needs it, so that a misspelt key shows before it is merged.
    workspace.config();
    if (base) workspace.adopt(await configAt(workspace, base.tip));
    const ticked = list.tasks.filter(({ state }) => state === 'done');
    const old = sameAmong(ticked, base ? await tickedAt(workspace, base.commit, path) : []);

    const { take, problems } = earningsOf(workspace);
    const ofBase = base && new CommitTree(workspace.requireRepository('a base'), base.commit);
    for (const task of old.keys()) await take(path, task, ofBase);
    const tasks: AuditedTask[] = [];
    for (const task of ticked.filter((one) => !old.has(one)))
      tasks.push(await audited(workspace, task, await take(path, task)));
    const ok = tasks.every(({ evidence }) => evidence !== 'none');
    if (ok) requireReadable(markdown, list);
    return { ok, tasks, problems, notes: workspace.notes };
  });
}

/** The evidence that has earned a box. `take` hands out the newest for a task, and each piece once. */
export function earningsOf(workspace: Workspace) {
  const readings = RUNS.readAll(workspace);
  const earning = readings.flatMap(({ records }) => {
    const newest = records.findLast(
      ({ value }) => value.tick !== null && ['verified', 'manually-accepted'].includes(value.status),
    );
    return newest ? { newest, first: records[0]?.value } : [];
  });
  const unused = groupBy(
    earning.sort((a, b) => (a.newest.value.at < b.newest.value.at ? 1 : -1)),
    ({ newest }) => newest.value.task.text,
  );
  // One piece of evidence earns one box, even where two tasks read alike.
  const take = async (path: string, task: Task, from?: CommitTree) => {
    const candidates = unused.get(task.text) ?? [];
    for (const [at, { newest }] of candidates.entries()) {
      if (!isEvidenceFor(workspace, newest.value, path, task)) continue;
      if (!from || (await from.tracks(RUNS.pathOf(newest.value.runId)))) return candidates.splice(at, 1)[0];
    }
    return undefined;
  };
  return { take, earning, problems: readings.flatMap(({ problem }) => problem ?? []) };
}

/** A tick that is no task's has not been audited. */
function requireReadable(markdown: Markdown, { tasks }: TaskList): void {
  const lines = markdown
    .colouredProse()
    .flatMap((line, index) => (hasUnreadTick(line) ? `${markdown.name}:${index + 1}` : []));
  if (lines.length > 0)
    throw new WitnessError(
      'invalid-input',
      `${sample(lines)}: a tick that cannot be read as a task. Write "- [x] " and a text, without colour codes, or put an example in backticks.`,
    );
  if (tasks.length === 0)
    throw new WitnessError(
      'invalid-input',
      `${markdown.name} has no tasks, so nothing was audited. Check the path, and start each task with "- [ ] ".`,
    );
}

/** A folder of tasks may have been archived under a name that ends as its old one did, as OpenSpec does. */
export function isEvidenceFor(
  workspace: Workspace,
  record: Pick<RunRecord, 'tasksFile' | 'task'>,
  path: string,
  task: Task,
): boolean {
  const ending = record.tasksFile.split('/').slice(-2).join('/');
  const archived =
    ending.includes('/') &&
    path.endsWith(ending) &&
    !existsSync(workspace.fileAt(posix.normalize(record.tasksFile)).absolute);
  const sameId = isNumbered(task) ? record.task.id === task.id : !isNumbered(record.task);
  return (record.tasksFile === path || archived) && sameId && record.task.text === task.text;
}

/** The tasks that are one of the earlier ones. A task may have been renumbered, but one that has kept its id comes first. */
export function sameAmong(tasks: Task[], earlier: Task[]): Map<Task, Task> {
  const [same, unpaired] = [new Map<Task, Task>(), new Set(earlier)];
  for (const keyOf of [({ id, text }: Task) => `${id} ${text}`, ({ text }: Task) => text]) {
    const twins = groupBy(unpaired, keyOf);
    for (const task of tasks) {
      const twin = same.has(task) ? undefined : twins.get(keyOf(task))?.pop();
      if (twin && unpaired.delete(twin)) same.set(task, twin);
    }
  }
  return same;
}

export function tickedIn(markdown: Markdown | undefined): Task[] {
  return markdown ? parseTasks(markdown).tasks.filter(({ state }) => state === 'done') : [];
}

async function tickedAt(workspace: Workspace, commit: string, path: string): Promise<Task[]> {
  return tickedIn(await listAt(workspace, commit, path));
}

/** A task list as a commit has it, under the name that it had then. */
export async function listAt(workspace: Workspace, commit: string, path: string): Promise<Markdown | undefined> {
  const repository = workspace.requireRepository('a base');
  const tree = new CommitTree(repository, commit);
  const renamedFrom = async () =>
    (await otherName(await committedChange(repository, commit, (await repository.head()) ?? commit), path, 'before'))
      ?.path;
  const then = (await tree.tracks(path)) ? path : await renamedFrom();
  return ifValid(async () => {
    const bytes = then === undefined ? undefined : await tree.read(then, MARKDOWN_LIMIT);
    return bytes && new Markdown(then ?? path, bytes);
  });
}

export type Earnings = ReturnType<typeof earningsOf>;
export type Earning = Earnings['earning'][number];

async function audited(workspace: Workspace, task: Task, earning: Earning | undefined): Promise<AuditedTask> {
  const { newest: found, first } = earning ?? {};
  const value = found?.value;
  const changedSince = first && 'changes' in first ? await changedAfter(workspace, first) : [];
  const proof =
    value && 'conditions' in value ? value.conditions.find(({ name }) => name === 'work-proven') : undefined;
  return {
    ...task,
    evidence: value ? (value.status === 'verified' ? 'verified' : 'manually-accepted') : 'none',
    runId: value?.runId ?? null,
    authenticity: found?.authenticity ?? null,
    reason: value && 'reason' in value ? value.reason : null,
    unproven: proof?.outcome === 'not-run' ? proof.why : null,
    stale: changedSince.length > 0,
    changedSince,
  };
}

export async function changedAfter(
  workspace: Workspace,
  { changes, specs }: Pick<RunRecord, 'changes' | 'specs'>,
): Promise<string[]> {
  const changed: string[] = [];
  for (const { path, sha256 } of changes) {
    const { absolute } = workspace.fileAt(path);
    const state = stateOf(absolute, 'sha1') ?? (await submoduleState(absolute));
    if ((state?.sha256 ?? null) === sha256) continue;
    const bytes = await readIfReadable(workspace.tree, path);
    if (!bytes || !hashMatcher(bytes)(sha256 ?? undefined).matches) changed.push(path);
  }
  const paths = specs.map(({ path }) => path);
  const now = (await statusOf(workspace, paths)).specs;
  const outdated = now.filter(
    ({ status, sha256 }, index) => status === 'stale' || (status === 'approved' && sha256 !== specs[index]?.sha256),
  );
  return [...changed, ...outdated.map(({ path }) => path)];
}
