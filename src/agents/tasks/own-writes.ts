// What witness itself writes while a run is under way is not the run's work.
import { surveySince } from '../../changes/attribution.js';
import type { Baseline } from '../../changes/baseline.js';
import type { Step } from '../../changes/steps.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { ActiveRun } from './attempts.js';

const WORKFLOWS = '.witness/workflows/';

/** The views of a workflow, which nothing reads back. */
export const isDerived = (path: string) => path.startsWith(WORKFLOWS) && !path.endsWith('.jsonl');

/** The survey since a run's baseline, with only those steps that are its work. */
export async function workSince(workspace: Workspace, baseline: Baseline, evidence: ActiveRun['evidence'] = []) {
  /** A workflow's ledger may grow and its log may appear. The evidence of a failed finish must be as it was signed. */
  async function isOwnWrite({ path, before, after }: Step): Promise<boolean> {
    if (before && before.path !== path) return false;
    if (isDerived(path) || evidence.some(([own, sha256]) => own === path && sha256 === after?.sha256)) return true;
    if (path.startsWith(`${baseline.config.workflow.logFolder}/`)) return !before && path.endsWith('.yaml');
    if (!path.startsWith(WORKFLOWS)) return false;
    const [old, now] = [(await before?.content())?.bytes, (await after?.content())?.bytes];
    return !before || Boolean(old && now?.subarray(0, old.length).equals(old));
  }

  const surveyed = await surveySince(workspace, baseline, 'a run');
  const steps: Step[] = [];
  for (const step of surveyed.steps) if (!(await isOwnWrite(step))) steps.push(step);
  return { ...surveyed, steps };
}
