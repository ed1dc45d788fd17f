import { byCodeUnits } from '../../ledger/canonical.js';
import type { Noted } from '../base/options.js';
import { sample } from '../base/wording.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { type Change, surveySince } from './attribution.js';
import { DEFAULT_BASELINE, loadBaseline } from './baseline.js';

export interface DiffOptions extends WorkspaceOptions {
  /** The baseline's name. */
  since?: string;
  patch?: boolean;
}

export interface DiffResult extends Noted {
  headMoved: boolean;
  changes: Change[];
  /** From the baseline to now, if asked for. */
  patch?: string;
}

/** What has changed since a baseline, and what had changed before it. */
export function diff(options: DiffOptions = {}): Promise<DiffResult> {
  return Workspace.use(options, async (workspace) => {
    const { prefix } = workspace.requireRepository('a diff');
    const baseline = loadBaseline(workspace, options.since ?? DEFAULT_BASELINE);
    const { now, since, steps } = await surveySince(workspace, baseline, 'a diff');
    const changes = [...(await since.attribute(steps)), ...(await since.preExisting(steps))];
    changes.sort((a, b) => byCodeUnits(a.path, b.path));
    const result = { headMoved: now.head !== baseline.head, changes, notes: workspace.notes };
    if (!options.patch) return result;

    const { isOfSubmodule, patchOf } = await import('./patch.js');
    const submodules = steps.filter(isOfSubmodule).map(({ path }) => path);
    if (submodules.length > 0) workspace.note(`A patch cannot hold the changes to submodules: ${sample(submodules)}`);
    return { ...result, patch: await patchOf(steps, prefix.map((name) => `${name}/`).join('')) };
  });
}
