import { basename } from 'node:path';
import { messageOf } from '../../../ledger/errors.js';
import { groupBy, median } from '../../base/collections.js';
import { MARKDOWN_LIMIT } from '../../base/limits.js';
import type { Noted } from '../../base/options.js';
import { namesIn, readFile } from '../../workspace/files.js';
import { Workspace, type WorkspaceOptions } from '../../workspace/workspace.js';
import { type ExecutionLog, logOf, logPath, parseLog } from './log.js';
import { staysOf } from './state.js';
import { readableFlows } from './status.js';

export interface StatsRow extends ExecutionLog {
  /** A `log` is one without a ledger here, as older tooling's are. Nothing vouches for it, and it has no times. */
  source: 'ledger' | 'log';
  within_scope: boolean | null;
  seconds: { phase: string; seconds: number }[];
}

/** Every rate is from 0 to 1, and null where there is nothing to take it of. */
export interface FlowStats extends Noted, ReturnType<typeof figuresOf> {
  rows: StatsRow[];
}

/** Across the closed workflows of some repositories; by default of this one. */
export async function flowStats(options: WorkspaceOptions & { repositories?: string[] } = {}): Promise<FlowStats> {
  const [rows, notes, seen] = [[] as StatsRow[], [] as string[], new Set<string>()];
  for (const root of options.repositories?.length ? options.repositories : [options.root]) {
    await Workspace.use({ ...options, root }, async (workspace) => {
      if (!seen.has(workspace.root)) for (const row of rowsOf(workspace)) rows.push(row);
      seen.add(workspace.root);
      notes.push(...workspace.notes);
    });
  }
  return { ...figuresOf(rows), rows, notes };
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function figuresOf(rows: StatsRow[]) {
  const rate = (part: number, whole: number) => (whole === 0 ? null : part / whole);
  const tally = (key: 'outcome' | 'adversary_verdict') =>
    [...groupBy(rows, (row) => row[key])].sort((a, b) => b[1].length - a[1].length);
  const phases = [...new Set(rows.flatMap((row) => [...row.phases_completed, ...row.phases_skipped]))].map((phase) => {
    const [completed = 0, skipped = 0] = (['phases_completed', 'phases_skipped'] as const).map(
      (key) => rows.filter((row) => row[key].includes(phase)).length,
    );
    const times = rows.flatMap((row) =>
      row.seconds.filter((stay) => stay.phase === phase).map(({ seconds }) => seconds),
    );
    return { phase, completed, skipped, skipRate: rate(skipped, completed + skipped), medianSeconds: median(times) };
  });
  // A log that does not count false positives must not lower their rate.
  const counting = rows.filter((row) => row.adversary_findings_false_positives !== null);
  const falsePositives = sum(counting.map((row) => row.adversary_findings_false_positives ?? 0));
  const measured = rows.filter((row) => row.within_scope !== null).length;
  const within = rows.filter((row) => row.within_scope).length;
  return {
    /** How many are closed. Open ones are in no figure. */
    workflows: rows.length,
    outcomes: tally('outcome').map(([outcome, some]) => ({ outcome, count: some.length })),
    verdicts: tally('adversary_verdict').map(([verdict, some]) => ({ verdict, count: some.length })),
    phases,
    findings: {
      total: sum(rows.map((row) => row.adversary_findings_total)),
      falsePositives,
      falsePositiveRate: rate(falsePositives, sum(counting.map((row) => row.adversary_findings_total))),
    },
    scope: { measured, within, compliance: rate(within, measured) },
    mostLoops: rows
      .map(({ project, workflow_id, adversary_fix_loop_iterations: loops }) => ({ project, workflow_id, loops }))
      .filter(({ loops }) => loops > 0)
      .sort((a, b) => b.loops - a.loops)
      .slice(0, 10),
  };
}

function rowsOf(workspace: Workspace): StatsRow[] {
  const states = readableFlows(workspace).flatMap(({ state }) => (state.closed ? state : []));
  const rows = states.map((state): StatsRow => {
    const stays = [...groupBy(staysOf(state), ({ phase }) => phase)];
    const seconds = stays.map(([phase, all]) => ({ phase, seconds: sum(all.map((stay) => stay.seconds ?? 0)) }));
    return { ...logOf(state), source: 'ledger', within_scope: state.closed?.scope.ok ?? null, seconds };
  });
  const { workflow, scope } = workspace.config();
  const derived = new Set(states.map(logPath));
  const names = namesIn(workspace.fileAt(workflow.logFolder).absolute).filter((name) => /\.ya?ml$/.test(name));
  for (const path of names.sort().map((name) => `${workflow.logFolder}/${name}`)) {
    if (derived.has(path)) continue;
    const { absolute } = workspace.fileAt(path);
    try {
      const log = parseLog(readFile(absolute, path, MARKDOWN_LIMIT)?.toString() ?? '', basename(workspace.root));
      const { scope_files_changed: files, scope_loc_delta: lines } = log;
      const within = files === null || lines === null ? null : files <= scope.maxFiles && lines <= scope.maxLoc;
      rows.push({ ...log, source: 'log', within_scope: within, seconds: [] });
    } catch (error) {
      workspace.note(`${absolute} is left out: ${messageOf(error).split('\n')[0]}`);
    }
  }
  return rows;
}
