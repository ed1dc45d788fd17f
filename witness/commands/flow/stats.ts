import type { FlowStats } from '../../../src/agents/workflow/stats.js';
import { counted, duration } from '../../../src/base/wording.js';
import { cells } from '../../../src/export/cells.js';
import { command } from '../../command.js';
import { root } from '../../options.js';
import { type Line, paragraphs } from '../../render/terminal.js';

export const stats = command({
  name: 'stats',
  summary: 'Sum up closed workflows, across repositories',
  options: {
    repositories: { type: 'list', positional: true, describe: 'Their folders (default: this one)' },
    csv: { type: 'boolean', describe: 'Print one row for each workflow' },
    root,
  },
  example: 'flow stats ../shop ../app --csv',
  run: async (args) => (await import('../../../src/agents/workflow/stats.js')).flowStats(args),
  text: render,
  output: (result, { csv }) => ({ raw: csv ? csvOf(result) : undefined }),
});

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

function csvOf({ rows }: FlowStats): string {
  const values = rows.map((row) =>
    COLUMNS.map((column) => (Array.isArray(row[column]) ? row[column].join(' ') : row[column])),
  );
  return [[...COLUMNS], ...values].map((row) => `${cells(row)}\r\n`).join('');
}

function render({ workflows, outcomes, verdicts, phases, findings, scope, mostLoops }: FlowStats): Line[] {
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
