import type { AuditedTask } from '../../../src/agents/tasks/audit.js';
import { clipped, counted, sample } from '../../../src/base/wording.js';
import { command } from '../../command.js';
import { root, tasksFile } from '../../options.js';
import { signedAs } from '../../render/evidence.js';
import { detail, failed, type Line, notable, paragraphs, passed } from '../../render/terminal.js';

export const audit = command({
  name: 'audit',
  summary: 'Fail on boxes that are ticked without evidence',
  options: {
    file: tasksFile,
    base: { type: 'string', describe: 'Look only at the boxes ticked since this revision' },
    root,
  },
  example: 'task audit tasks.md --base origin/main',
  run: async (args) => (await import('../../../src/agents/tasks/audit.js')).auditTasks(args),
  text({ ok, tasks, problems }) {
    const count = (evidence: string) => tasks.filter((task) => task.evidence === evidence).length;
    const tally = `${counted(tasks.length, 'box', 'boxes')} ticked · ${count('verified')} verified · ${count('manually-accepted')} manual · ${count('none')} without evidence`;
    return paragraphs(tasks.flatMap(taskLines), problems.map(notable), [
      ...(ok ? [] : ['Untick those, or say why with `witness task accept`.']),
      (ok ? passed : failed)(tally),
    ]);
  },
});

function taskLines(task: AuditedTask): Line[] {
  const { id, text, evidence, runId, authenticity, reason, unproven, stale, changedSince } = task;
  const title = `${id}  ${clipped(text)}`;
  if (evidence === 'none') return [failed(title), detail('ticked without valid evidence')];
  return [
    (reason === null && !stale ? passed : notable)(title),
    detail(`${evidence} in ${runId}, ${signedAs(authenticity)}${reason === null ? '' : `: ${reason}`}`),
    ...(unproven === null ? [] : [detail(unproven)]),
    ...(stale ? [detail(`stale, changed since: ${sample(changedSince)}`)] : []),
  ];
}
