import type { RunResult } from '../../src/agents/tasks/show.js';
import type { Condition } from '../../src/base/outcome.js';
import { clipped, sample, shellWord } from '../../src/base/wording.js';
import type { Change } from '../../src/changes/attribution.js';
import type { CommandResult } from '../../src/checks/commands.js';
import type { RuleFinding } from '../../src/checks/rules/executor.js';
import type { Authenticity } from '../../src/evidence/journal.js';
import { detail, failed, type Line, MARKS, notable, paragraphs, passed } from './terminal.js';

export function conditionLines(conditions: Condition[]): Line[] {
  const width = Math.max(...conditions.map(({ name }) => name.length));
  return conditions.map(({ name, outcome, why }) => MARKS[outcome](`${name.padEnd(width)}  ${why}`));
}

export function changeLines({ path, kind, from, attribution, added, deleted, why, saved }: Change): Line[] {
  const row = `${attribution.padEnd(12)} ${kind.padEnd(8)} ${`+${added} -${deleted}`.padEnd(11)} ${from === null ? '' : `${from} → `}${path}`;
  if (attribution !== 'ambiguous') return [attribution === 'run' ? `  ${row}` : { tone: 'dim', text: `  ${row}` }];
  const remedy = saved === undefined ? [] : [detail(`to get it back, from the root: ${copyBack(saved, from ?? path)}`)];
  return [failed(row), detail(why ?? ''), ...remedy];
}

/** The run may have removed the file's folder too, as `git clean -d` does. */
function copyBack(saved: string, path: string): string {
  const word = (text: string) => shellWord(text.replace(/^-/, './-'));
  const folder = path.includes('/') ? `mkdir -p ${word(path.slice(0, path.lastIndexOf('/')))} && ` : '';
  return `${folder}cp ${shellWord(saved)} ${word(path)}`;
}

export function commandLines(result: CommandResult): Line[] {
  const { name, why, ending, outcome, required, durationMs, output, outputFiles } = result;
  const mark = outcome === 'passed' ? passed : required ? failed : notable;
  const ends = (['stdout', 'stderr'] as const).flatMap((stream) => {
    const text = result[stream]?.trimEnd();
    if (outcome === 'passed' || !text) return [];
    const all = `${stream}${output[stream].truncated ? ', cut at 16 MiB' : ''}: ${outputFiles[stream]}`;
    return [
      ...text
        .split(/\r?\n/)
        .slice(-8)
        .map((line) => `| ${clipped(line)}`),
      all,
    ].map(detail);
  });
  const took = ending === 'timed-out' || ending === 'not-started' ? '' : ` after ${(durationMs / 1000).toFixed(1)} s`;
  return [mark(`${name}${required ? '' : ' (optional)'} ${why}${took}`), ...ends];
}

export function signedAs(authenticity: Authenticity | null): string {
  return authenticity === 'external-key' ? 'signed by a trusted key' : 'self-attested';
}

export function runLines(result: RunResult): Line[] {
  const { task, status, acceptance, report, runner, testsChanged } = result;
  const mark = acceptance ? notable : result.ok ? passed : failed;
  return paragraphs(
    [`Task ${task.id}  ${clipped(task.text)}`],
    result.changes.flatMap(changeLines),
    [...(runner ? [runner] : []), ...result.commands].flatMap(commandLines),
    report?.summary ? [`The runner says: ${clipped(report.summary)}`] : [],
    conditionLines(result.conditions),
    testsChanged.length > 0 ? [notable(`existing tests changed or deleted: ${sample(testsChanged, 20)}`)] : [],
    [
      mark(`${status}: the box is ${result.tick ? 'ticked' : 'not ticked by witness'}`),
      ...(acceptance ? [detail(`manual, by ${acceptance.actor} at ${acceptance.at}: ${acceptance.reason}`)] : []),
      detail(`run ${result.runId}, ${signedAs(result.authenticity)}, in ${result.evidence}`),
      ...(status === 'implemented-unverified' ? waysOn(result) : []),
    ],
  );
}

function waysOn({ tasksFile, task, runId, runner }: RunResult): Line[] {
  const accept = `witness task accept ${shellWord(tasksFile)} ${shellWord(task.id)} --run ${runId} --reason "…"`;
  return [
    runner
      ? 'to try again, run the task again: these changes count for that run too'
      : 'mend the work, then run: witness task finish',
    `a person can take it as it is, from the root: ${accept}`,
  ].map(detail);
}

export function ruleFindingLine({ id, file, line, message }: RuleFinding): Line {
  return failed(`${file}${line === null ? '' : `:${line}`}  ${message}  (${id})`);
}
