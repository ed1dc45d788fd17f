import { WitnessError } from '../../ledger/errors.js';
import type { Noted } from '../base/options.js';
import { sample } from '../base/wording.js';
import { describeUnexplained } from '../fixes/reconcile.js';
import { readRecords } from '../fixes/records.js';
import { signSnapshot } from '../fixes/regen.js';
import { operationUnderWay } from '../git/operation.js';
import { type KeyOption, trySigner } from '../signing/private-keys.js';
import { policyOf } from '../signing/trust.js';
import { findBase } from '../workspace/base.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { mergeList, putBackFixes } from './list.js';
import { filesOfFixes, mendPatches } from './patches.js';
import { joinHistory, keepManifest } from './records.js';
import { resolutionOf } from './resolution.js';

export interface ResolveOptions extends WorkspaceOptions, KeyOption {
  /** Also put back the entries that this branch had from that revision, and those that its own entries follow there. */
  base?: string;
}

export interface ResolveResult extends Noted {
  ok: boolean;
  /** The ids that the two sides have changed in different ways. */
  conflicts: string[];
  /** Ids that the joined history knows and the list has dropped or changed without a reason. */
  dropped: string[];
  changed: string[];
  /** How many entries the history has gained. */
  restored: number;
  /** 'kept' where there was no key to sign with, or nothing new to sign. Null where there is no manifest. */
  manifest: 'rebuilt' | 'kept' | null;
  /** The files to `git add`. */
  written: string[];
}

/** Puts our files right after a merge, rebase, cherry-pick or revert. It leaves the index alone. */
export function resolve(options: ResolveOptions = {}): Promise<ResolveResult> {
  return Workspace.useLocked(options, async (workspace) => {
    const repository = workspace.requireRepository('resolve');
    const operation = await operationUnderWay(repository);
    const base = options.base === undefined ? undefined : await findBase(workspace, options.base);
    const key = trySigner(workspace, options);
    const resolution = await resolutionOf(workspace, operation, base);

    const conflicts = await mergeList(resolution);
    const restored = await joinHistory(resolution);
    const manifest: ResolveResult['manifest'] = (await keepManifest(resolution)) ? 'kept' : null;
    const outcome = { conflicts, dropped: [], changed: [], restored, manifest, notes: workspace.notes };
    const result = (ok: boolean) => ({ ok, ...outcome, written: [...resolution.written] });
    if (conflicts.length > 0) return result(false);

    await putBackFixes(resolution);
    const { reconciled, history } = await readRecords(workspace, policyOf(workspace), 'write');
    const { dropped, changed } = reconciled;
    const conflicted = [...(await repository.index())].flatMap(([path, { conflict }]) => (conflict ? path : []));
    const sides = [...resolution.whole, operation?.theirs, base?.tip].filter((commit) => commit !== undefined);
    for (const name of await mendPatches(workspace, reconciled.fixes, sides, conflicted)) resolution.written.add(name);
    const guarded = await filesOfFixes(workspace, reconciled.fixes);
    const unmerged = conflicted.filter((path) => guarded.has(path));
    if (dropped.length + changed.length > 0) {
      for (const text of describeUnexplained(reconciled)) workspace.note(text);
      return { ...result(false), dropped, changed };
    }
    if (manifest && key instanceof WitnessError)
      workspace.note("There is no trusted key here, so one side's manifest is kept until the next signed regen.");
    else if (manifest && unmerged.length > 0)
      workspace.note(
        `One side's manifest is kept, since ${sample(unmerged)} must be merged first. Then run \`witness regen\`.`,
      );
    else if (manifest && !(key instanceof WitnessError)) {
      const ifChanged = history?.latest().length === 1;
      const { written, regressed } = await signSnapshot(workspace, key, { ifChanged });
      for (const name of written) resolution.written.add(name);
      if (regressed.length > 0)
        workspace.note(
          `Not in the merged files: ${sample(regressed.map(({ id }) => id))}. \`witness verify\` says more.`,
        );
      if (written.length > 0) return { ...result(true), manifest: 'rebuilt' };
    }
    return result(true);
  });
}
