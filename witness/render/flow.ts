import type { CompleteResult } from '../../src/agents/workflow/complete.js';
import type { Directive } from '../../src/agents/workflow/directive.js';
import type { ReviewFinding } from '../../src/agents/workflow/events.js';
import type { FlowStats } from '../../src/agents/workflow/stats.js';
import type { FlowList, FlowStatus } from '../../src/agents/workflow/status.js';
import { clipped, counted, duration } from '../../src/base/wording.js';
import { describeScope } from '../../src/changes/scope-line.js';
import { cells } from '../../src/export/cells.js';
import type { Output } from '../command.js';
import { commandLines, conditionLines, signedAs } from './evidence.js';
import { type Block, detail, failed, type Line, MARKS, notable, paragraphs, passed } from './terminal.js';

export function statusLines(status: FlowStatus): Block {
  const { id, preset, phase, outcome, spec, scope, gate, verdict, waiting, phases_skipped: skipped, limits } = status;
  return [
    `${id} (${preset}, ${signedAs(status.authenticity)}): ${outcome === null ? phase : `closed as ${outcome}`}`,
    spec !== null && `Spec: ${spec}`,
    skipped.length > 0 && `Skipped: ${skipped.join(', ')}`,
    `Red: ${status.tdd_red_confirmed ? 'confirmed' : 'not confirmed'} · Fix loops: ${status.fix_loop_iterations}/${limits.loops} · Verdict: ${verdict ?? 'none'}`,
    ...(scope ? [scope.ok ? describeScope(scope) : failed(describeScope(scope))] : []),
    ...status.findings.map(findingLine),
    gate !== null &&
      verdict !== null &&
      MARKS[gate.outcome](`the gate is ${gate.outcome === 'passed' ? 'open' : 'shut'}: ${gate.why}`),
    ...(waiting ? [notable(`waiting: ${waiting.why}`)] : []),
  ];
}

function findingLine({ n, title, code, status, unverifiable }: ReviewFinding): Line {
  const remarks = [status, ...(unverifiable ? ['unverifiable: it names no known criterion'] : [])];
  return (status === 'open' || status === 'defer' ? failed : notable)(
    `finding ${n}  ${clipped(title)}${code === null ? '' : `  ${clipped(code)}`}  (${remarks.join(', ')})`,
  );
}

export function directiveLines({ agent, phase, directive, checkpoint_offered }: Directive): Line[] {
  return [
    `Next: ${agent}, in ${phase}`,
    detail(directive),
    ...(checkpoint_offered ? [detail('A good moment for: witness flow checkpoint')] : []),
  ];
}

/** A directive is for a program, so it is JSON with or without the flag. */
export function directiveOutput(directive: Directive): Output {
  return { raw: process.stdout.isTTY ? undefined : `${JSON.stringify(directive, null, 2)}\n` };
}

export function completionLines({ ok, id, outcome, conditions, commands, log }: CompleteResult): Line[] {
  const ended = `${id}: ${outcome}${log === null ? '' : `. Commit ${log} and .witness/`}`;
  const closing = ok
    ? (outcome === 'success' ? passed : notable)(ended)
    : failed(`${id} is no success yet, and stays active`);
  return paragraphs(commands.flatMap(commandLines), conditionLines(conditions), [closing]);
}

export function workflowLine({ id, active, started_at, preset, phase, outcome }: FlowList['workflows'][number]): Line {
  return `${active ? '*' : ' '} ${started_at.slice(0, 10)}  ${id}  ${preset}  ${outcome ?? `in ${phase}`}`;
}

const COLUMNS = [
  'workflow_id',
  'project',
  'completed_at',
  'phases_completed',
  'phases_skipped',
  'override_used',
  'tdd_red_confirmed',
  'adversary_verdict',
  'adversary_findings_total',
  'adversary_findings_false_positives',
  'adversary_fix_loop_iterations',
  'scope_files_changed',
  'scope_loc_delta',
  'outcome',
  'within_scope',
  'source',
] as const;

export function csvOf({ rows }: FlowStats): string {
  const values = rows.map((row) =>
    COLUMNS.map((column) => (Array.isArray(row[column]) ? row[column].join(' ') : row[column])),
  );
  return [[...COLUMNS], ...values].map((row) => `${cells(row)}\r\n`).join('');
}

export function statsLines({ workflows, outcomes, verdicts, phases, findings, scope, mostLoops }: FlowStats): Line[] {
  if (workflows === 0) return ['No workflow has been closed.'];
  const share = (rate: number | null) => (rate === null ? 'not known' : `${Math.round(rate * 100)}%`);
  const width = Math.max(...phases.map(({ phase }) => phase.length));
  return paragraphs(
    [
      `${counted(workflows, 'workflow')}: ${outcomes.map(({ outcome, count }) => `${count} ${outcome}`).join(', ')}`,
      `verdicts: ${verdicts.map(({ verdict, count }) => `${count} ${verdict}`).join(', ')}`,
      `findings: ${findings.total}; false positives: ${share(findings.falsePositiveRate)}`,
      `within scope: ${share(scope.compliance)} of ${scope.measured}`,
    ],
    phases.map(
      ({ phase, skipRate, medianSeconds }) =>
        `${phase.padEnd(width)}  skipped ${share(skipRate).padStart(4)}${medianSeconds === null ? '' : `  median ${duration(medianSeconds)}`}`,
    ),
    mostLoops.map(({ project, workflow_id, loops }) => `${counted(loops, 'fix loop')}  ${project}  ${workflow_id}`),
  );
}
