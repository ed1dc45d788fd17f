import { existsSync } from 'node:fs';
import { type AuditedTask, auditTasks, changedAfter } from '../tasks/audit.js';
import { RUNS } from '../tasks/evidence.js';
import { type RunResult, resultOf } from '../tasks/show.js';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.js';
import { partOf, Unread } from './part.js';

export interface Tasks {
  /** Newest first. */
  runs: (RunResult & { changedSince: string[] })[];
  /** Boxes that are ticked without evidence, in the files that the runs name. */
  unearned: (AuditedTask & { file: string })[];
  /** Evidence that does not verify. */
  problems: string[];
}

export async function readTasks(workspace: Workspace, options: WorkspaceOptions): Promise<Tasks> {
  const tasks: Tasks = { runs: [], unearned: [], problems: [] };
  for (const name of RUNS.names(workspace)) {
    const { records, problem = `${RUNS.pathOf(name)} is empty` } = RUNS.read(workspace, name);
    const newest = records.at(-1);
    const run = newest && resultOf(workspace, newest, records[0]?.value);
    if (run) tasks.runs.push({ ...run, changedSince: run.ok ? await changedAfter(workspace, run) : [] });
    else tasks.problems.push(problem);
  }
  tasks.runs.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));

  for (const file of new Set(tasks.runs.map(({ tasksFile }) => tasksFile))) {
    const { absolute } = workspace.fileAt(file);
    if (!existsSync(absolute)) continue;
    const audit = await partOf(() => auditTasks({ ...options, file: absolute }));
    if (audit instanceof Unread) workspace.note(`The boxes in ${file} were not checked: ${audit.why}`);
    else for (const task of audit.tasks) if (task.evidence === 'none') tasks.unearned.push({ ...task, file });
  }
  return tasks;
}
