// What witness itself writes while a run is under way is not the run's work.
import type { Step } from '../../changes/steps.js';
import type { Config } from '../../config/config.js';
import type { ActiveRun } from './active-run.js';

const WORKFLOWS = '.witness/workflows/';

/** The views of a workflow, which nothing reads back. */
export const isDerived = (path: string) => path.startsWith(WORKFLOWS) && !path.endsWith('.jsonl');

export async function workAmong(steps: Step[], run: Pick<ActiveRun, 'evidence'>, config: Config): Promise<Step[]> {
  const work: Step[] = [];
  for (const step of steps) if (!(await isOwnWrite(step, run, config))) work.push(step);
  return work;
}

/** A workflow's ledger may grow and its log may appear. The evidence of a failed finish must be as it was signed. */
async function isOwnWrite(
  { path, before, after }: Step,
  run: Pick<ActiveRun, 'evidence'>,
  config: Config,
): Promise<boolean> {
  if (before && before.path !== path) return false;
  if (isDerived(path) || run.evidence?.some(([own, sha256]) => own === path && sha256 === after?.sha256)) return true;
  if (path.startsWith(`${config.workflow.logFolder}/`)) return !before && path.endsWith('.yaml');
  if (!path.startsWith(WORKFLOWS)) return false;
  const [old, now] = [(await before?.content())?.bytes, (await after?.content())?.bytes];
  return !before || Boolean(old && now?.subarray(0, old.length).equals(old));
}
