// The execution log: one YAML file for each closed workflow, of which every value comes from its ledger.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'yaml';
import { ifReadable } from '../../base/lenient.js';
import { fileNameFor } from '../../base/wording.js';
import type { State } from './state.js';

export type ExecutionLog = ReturnType<typeof parseLog>;

export function logOf(state: State): ExecutionLog {
  const { start, closed, findings } = state;
  return {
    workflow_id: start.id,
    project: start.project,
    completed_at: closed?.at ?? null,
    phases_completed: state.completed,
    phases_skipped: state.skipped,
    override_used: state.overrideUsed,
    tdd_red_confirmed: state.redConfirmed,
    adversary_verdict: state.verdict ?? 'none',
    adversary_findings_total: findings.length,
    adversary_findings_false_positives: findings.filter(({ status }) => status === 'false-positive').length,
    adversary_fix_loop_iterations: state.fixLoops,
    scope_files_changed: closed?.scope.files ?? null,
    scope_loc_delta: closed ? closed.scope.added - closed.scope.deleted : null,
    outcome: closed?.outcome ?? 'open',
  };
}

/** From the root. */
export function logPath({ config, closed, start }: State): string {
  return `${config.workflow.logFolder}/${closed?.at.slice(0, 10)}_${fileNameFor(start.id)}.yaml`;
}

/** Quoted so that YAML 1.1 readers too take an id such as `no` or `1867` for text. */
export function logText(state: State): string {
  return stringify(logOf(state), { compat: 'yaml-1.1', lineWidth: 0 });
}

/** Whether a file says what the ledger does, however it has been formatted since. */
export function logAgrees(state: State, bytes: Buffer): boolean {
  const written = ifReadable(() => parse(bytes.toString(), { logLevel: 'error' }));
  return isDeepStrictEqual(written, logOf(state));
}

/** Reads older tooling's logs too. Every value is read as text, since they write `True`, `+142` and bare times. */
export function parseLog(text: string, project: string) {
  const raw: Record<string, unknown> = Object(
    parse(text, { schema: 'failsafe', logLevel: 'error', uniqueKeys: false }),
  );
  const word = (key: string) =>
    typeof raw[key] === 'string' && !/^(?:null|none|~|)$/i.test(raw[key].trim()) ? raw[key].trim() : undefined;
  const list = (key: string) => (Array.isArray(raw[key]) ? raw[key].map(String) : []);
  const flag = (key: string) => /^(?:true|yes)$/i.test(word(key) ?? '');
  const number = (key: string) => {
    const digits = /^[+-]?\d+/.exec(word(key) ?? '');
    return digits && Number(digits[0]);
  };
  const id = typeof raw.workflow_id === 'string' ? raw.workflow_id : undefined;
  if (!id) throw new Error('it has no workflow_id');
  // A time without a zone is taken as UTC, so that every machine gives the same answer.
  const time = Date.parse(
    word('completed_at')
      ?.replace(' ', 'T')
      .replace(/T[\d:.]+$/, '$&Z') ?? '',
  );
  return {
    workflow_id: id,
    project: word('project') ?? project,
    completed_at: Number.isNaN(time) ? null : new Date(time).toISOString(),
    phases_completed: list('phases_completed'),
    phases_skipped: list('phases_skipped'),
    override_used: flag('override_used'),
    tdd_red_confirmed: flag('tdd_red_confirmed'),
    adversary_verdict: /^[a-z]+/i.exec(word('adversary_verdict') ?? '')?.[0].toUpperCase() ?? 'none',
    adversary_findings_total: number('adversary_findings_total') ?? 0,
    /** Older tooling did not count these. */
    adversary_findings_false_positives: number('adversary_findings_false_positives'),
    adversary_fix_loop_iterations: number('adversary_fix_loop_iterations') ?? 0,
    scope_files_changed: number('scope_files_changed'),
    /** Lines added less lines deleted. */
    scope_loc_delta: number('scope_loc_delta'),
    outcome: word('outcome') ?? 'unknown',
  };
}
