import { existsSync } from 'node:fs';
import { TASK_LIST } from '../agents/specs/citations.js';
import type { Task } from '../agents/specs/task-list.js';
import { type AuditedTask, auditTasks, changedAfter, isEvidenceFor, listTasks } from '../agents/tasks/audit.js';
import { RUNS } from '../agents/tasks/evidence.js';
import { type RunResult, resultOf } from '../agents/tasks/show.js';
import { groupBy } from '../base/collections.js';
import { matcher } from '../config/patterns.js';
import { visibleFiles } from '../git/visible-files.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import { ifRead, orNothing, partOf, Unread } from './part.js';
import { type ProposedKeys, type Signer, signerOfAll } from './signers.js';

/** A task's box as it is today. One that is 'gone' has been reworded, moved or deleted. One that is 'superseded' is ticked on other evidence. */
export type Box = 'ticked' | 'unticked' | 'superseded' | 'gone' | 'unread';

export type Run = RunResult & { changedSince: string[]; signer: Signer; box: Box };

export interface Tasks {
  /** Newest first. */
  runs: Run[];
  /** Boxes that are ticked without evidence, in the lists that the runs or the config name, and in each `tasks.md`. */
  unearned: (AuditedTask & { file: string })[];
  /** Evidence that does not verify. */
  problems: string[];
}

export async function readTasks(workspace: Workspace, options: WorkspaceOptions & ProposedKeys): Promise<Tasks> {
  const tasks: Tasks = { runs: [], unearned: [], problems: [] };
  for (const name of RUNS.names(workspace)) {
    const { records, problem = `${RUNS.pathOf(name)} is empty` } = RUNS.read(workspace, name);
    const newest = records.at(-1);
    const run = newest && resultOf(workspace, newest, records[0]?.value);
    if (run) {
      const changedSince = run.ok ? await changedAfter(workspace, run) : [];
      tasks.runs.push({ ...run, changedSince, signer: signerOfAll(records, workspace.config(), options), box: 'gone' });
    } else tasks.problems.push(problem);
  }
  tasks.runs.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));

  const lists = groupBy(tasks.runs, ({ tasksFile }) => tasksFile);
  const isList = matcher([TASK_LIST, ...workspace.config().tasks]);
  const { repository } = workspace;
  const paths = repository && (await orNothing(() => visibleFiles(workspace.root, repository)));
  for (const file of paths?.filter((path) => isList(path) && !lists.has(path)) ?? []) lists.set(file, []);
  for (const [file, runs] of lists) {
    const { absolute } = workspace.fileAt(file);
    if (!existsSync(absolute)) continue;
    const list = await orNothing(() => listTasks({ ...options, file: absolute }));
    if (runs.length === 0 && !list?.tasks.some(({ state }) => state === 'done')) continue;
    const audit = await partOf(() => auditTasks({ ...options, file: absolute }));
    for (const run of runs) {
      const candidates = list?.tasks.filter((task) => isEvidenceFor(workspace, run, file, task));
      run.box = candidates ? boxOf(run, candidates, ifRead(audit)?.tasks) : 'unread';
    }
    if (audit instanceof Unread) workspace.note(`The boxes in ${file} were not checked: ${audit.why}`);
    else for (const task of audit.tasks) if (task.evidence === 'none') tasks.unearned.push({ ...task, file });
  }
  return tasks;
}

/** The audit says which run a tick rests on. */
function boxOf({ runId }: Run, candidates: Task[], audited: AuditedTask[] | undefined): Box {
  if (candidates.length === 0) return 'gone';
  if (audited?.some((task) => task.runId === runId)) return 'ticked';
  if (candidates.some(({ state }) => state !== 'done')) return 'unticked';
  return audited ? 'superseded' : 'unread';
}
