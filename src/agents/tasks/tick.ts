import { closeSync, existsSync, fsyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { messageOf, WitnessError } from '../../../ledger/errors.js';
import { attempt } from '../../workspace/committed.js';
import type { OwnFile, Workspace } from '../../workspace/workspace.js';
import { Markdown } from '../specs/markdown.js';
import { boxIn, isNumbered, parseTasks, type Task, withMark } from '../specs/task-list.js';
import type { ActiveRun } from './attempts.js';

/** The run's task as its file has it now, or why it is not there. */
async function taskNow(workspace: Workspace, { tasksFile, task }: ActiveRun) {
  const file = workspace.fileAt(tasksFile);
  const markdown = existsSync(file.absolute) ? await attempt(() => Markdown.read(file)) : undefined;
  if (!(markdown instanceof Markdown)) return markdown?.message ?? `${tasksFile} is gone`;
  const candidates = parseTasks(markdown).tasks.filter(
    ({ id, text }) => text === task.text && (id === task.id || !isNumbered(task)),
  );
  const same = candidates.find(({ line }) => line === task.line) ?? candidates[0];
  return same ? { file, markdown, task: same } : `${tasksFile} no longer has task ${task.id} with its text`;
}

/** The tick that could be made now, or why none can. `sha256` is the file's from before the commands. */
export async function tickNow(workspace: Workspace, run: ActiveRun, sha256: string | undefined) {
  const now = await taskNow(workspace, run);
  if (typeof now === 'string') return now;
  const { file, markdown, task } = now;
  return markdown.sha256 === sha256 ? tickFor(file, markdown, task) : `${run.tasksFile} changed while the commands ran`;
}

export const boxOf = ({ prose }: Markdown, { line }: Task) => boxIn(prose[line - 1] ?? '');

/** Agents mark their own box. That is neither work nor a breach: the box is put back, and the verdict sets it. */
export async function resetBox(workspace: Workspace, run: ActiveRun): Promise<void> {
  const now = await taskNow(workspace, run);
  const { mark = ' ' } = run;
  // Of tasks that read alike, one on another line may have been ticked long ago.
  const isTwin = (one: Task) => one.text === run.task.text && one.line !== run.task.line;
  if (typeof now === 'string' || boxOf(now.markdown, now.task)?.mark === mark) return;
  if (parseTasks(now.markdown).tasks.filter(isTwin).length > 1 && isTwin(now.task)) return;
  // A box that cannot be written leaves the file changed, which fails the run.
  await attempt(() => tickFor(now.file, now.markdown, now.task, mark).write());
}

/** Whether two texts of the run's tasks file differ at most in the box of its task. */
export function differInOwnBox({ task }: ActiveRun, before: string, after: string): boolean {
  const plain = (text: string) =>
    text.split(/\r?\n/).map((line, at) => (at === task.line - 1 ? withMark(line, boxIn(line), ' ') : line));
  return plain(before).join('\n') === plain(after).join('\n');
}

/** `write` changes the one byte in the box, unless the file is no longer as it was read. */
export function tickFor(file: OwnFile, markdown: Markdown, { line }: Task, mark = 'x') {
  const before = markdown.lines[line - 1] ?? '';
  const { column = 0, state } = boxIn(markdown.prose[line - 1] ?? '') ?? {};
  const write = () => {
    let fd: number | undefined;
    try {
      fd = openSync(file.absolute, 'r+');
      if (!readFileSync(fd).equals(markdown.bytes)) throw new Error('it has changed');
      writeSync(fd, mark, markdown.offsetOf(line - 1, column));
      fsyncSync(fd);
    } catch (error) {
      throw new WitnessError('io', `the box in ${file.name} was not ticked: ${messageOf(error)}`);
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  };
  if (state === 'done' && mark === 'x') return { lines: { before, after: before }, write() {} };
  return { lines: { before, after: withMark(before, { column }, mark) }, write };
}
