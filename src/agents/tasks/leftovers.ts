// What a refused or undecided run has done to protected files. The next run's baseline would take that for the user's own, so that
// a second attempt would be checked by the commands that the first one wrote.

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { ifExists, WitnessError } from '../../../ledger/errors.js';
import { replaceFile } from '../../../ledger/replace.js';
import { JsonDocument } from '../../base/json/document.js';
import { sample, shellWord } from '../../base/wording.js';
import { type Baseline, loadBaseline } from '../../changes/baseline.js';
import type { FileState } from '../../changes/hashing.js';
import { fileOfBreach } from '../../checks/package-scripts.js';
import { differingEntries, protectionOf } from '../../checks/protection.js';
import { isVoided } from '../../checks/rules/blessings.js';
import { RULES, ruleIds } from '../../checks/rules/rule.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { ActiveRun } from './attempts.js';
import { isDerived, workSince } from './own-writes.js';

const LeftoversSchema = v.object({
  runId: v.string(),
  tasksFile: v.string(),
  taskId: v.string(),
  /** As the run has left it, like the files' states. */
  head: v.nullable(v.string()),
  files: v.array(v.tuple([v.string(), v.nullable(v.string())])),
  /** From a run's start until its decision, which a kill or an error may prevent: what to find its files by. */
  undecided: v.optional(
    v.object({ baselineDigest: v.string(), unsurveyed: v.array(v.tuple([v.string(), v.string()])) }),
  ),
});

export type Leftovers = v.InferOutput<typeof LeftoversSchema>;

interface Seen {
  head: string | null;
  files: Map<string, FileState>;
  unsurveyed: ActiveRun['unsurveyed'];
}

const pathOf = (workspace: Workspace) => join(workspace.localState, 'leftovers.json');

function statesOf(paths: string[], { files, unsurveyed }: Seen): Leftovers['files'] {
  const others = new Map(unsurveyed);
  return paths.map((path) => {
    const state = files.get(path);
    return [path, state ? `${state.mode} ${state.sha256}` : (others.get(path) ?? null)];
  });
}

export function leftoversOf({ runId, tasksFile, task }: ActiveRun, paths: string[], now: Seen): Leftovers {
  return { runId, tasksFile, taskId: task.id, head: now.head, files: statesOf([...new Set(paths)], now) };
}

export function undecidedLeftovers({ runId, tasksFile, task, baselineDigest, unsurveyed }: ActiveRun): Leftovers {
  return { runId, tasksFile, taskId: task.id, head: null, files: [], undecided: { baselineDigest, unsurveyed } };
}

/** The caller holds the lock. */
export function setLeftovers(workspace: Workspace, leftovers: Leftovers | undefined): void {
  if (leftovers?.files.length || leftovers?.undecided) replaceFile(pathOf(workspace), JSON.stringify(leftovers));
  else rmSync(pathOf(workspace), { force: true });
}

export function readLeftovers(workspace: Workspace): Leftovers | undefined {
  const bytes = ifExists(() => readFileSync(pathOf(workspace)));
  return bytes && new JsonDocument(pathOf(workspace), bytes).check(LeftoversSchema);
}

/** Nobody saw where an undecided run ended, so all that has happened to protected files since its start counts as its. */
async function touchedBy(
  workspace: Workspace,
  runId: string,
  undecided: NonNullable<Leftovers['undecided']>,
  now: Baseline & Seen,
): Promise<string[]> {
  const hidden = differingEntries(undecided.unsurveyed, now.unsurveyed);
  let start: Baseline;
  try {
    start = loadBaseline(workspace, `run:${runId}`, undecided.baselineDigest);
  } catch (error) {
    if (!(error instanceof WitnessError)) throw error;
    // With its start unknown, what is not committed is in doubt.
    const protection = protectionOf(now.config);
    return [...now.dirty.keys()].filter((path) => protection.covers(path) || path === 'package.json').concat(hidden);
  }
  const { steps } = await workSince(workspace, start);
  const breaches = await protectionOf(start.config).breaches(workspace, steps);
  return [...breaches.map(fileOfBreach), ...hidden];
}

async function settle(
  workspace: Workspace,
  { undecided, ...left }: Leftovers,
  now: Baseline & Seen,
): Promise<Leftovers> {
  if (!undecided) return left;
  const paths = new Set(await touchedBy(workspace, left.runId, undecided, now));
  for (const path of paths) if (path === left.tasksFile || isDerived(path)) paths.delete(path);
  const found = { ...left, head: now.head, files: statesOf([...paths], now) };
  setLeftovers(workspace, found);
  return found;
}

/** A file that has been edited or committed since is a person's again. The caller holds the lock. */
export async function refuseLeftovers(
  workspace: Workspace,
  baseline: Baseline,
  unsurveyed: Seen['unsurveyed'],
): Promise<void> {
  const stored = readLeftovers(workspace);
  if (!stored) return;
  const now = { ...baseline, unsurveyed };
  const left = await settle(workspace, stored, now);
  const then = new Map(left.files);
  const standing = statesOf([...then.keys()], now).flatMap(([path, state]) =>
    state === then.get(path) && (baseline.head === left.head || baseline.dirty.has(path)) ? path : [],
  );
  if (standing.length === 0) return;
  const accept = `witness task accept ${shellWord(left.tasksFile)} ${shellWord(left.taskId)} --reason "…"`;
  const [cause, commit] = stored.undecided
    ? [`changed since the start of the run ${left.runId}, which was never decided`, 'review it and make a commit']
    : [`still as the run ${left.runId} has left it`, 'review and commit it'];
  throw new WitnessError(
    'refused',
    `protected, and ${cause}: ${sample(standing)}. Undo that, or ${commit}, or run from the root: ${accept}`,
  );
}

/** A rule that is not blessed does not run, so to edit a blessed one before a run would be a way past it. */
export function refuseVoidedRules(workspace: Workspace, { dirty }: Baseline): void {
  const ids = ruleIds(workspace);
  const edited = ids.find((id) => isVoided(workspace, id));
  if (edited !== undefined)
    throw new WitnessError(
      'refused',
      `the rule ${edited} was edited since it was blessed, so it would not check this task. Undo the edit, or have a person read it and run: witness rule bless ${shellWord(edited)}`,
    );
  // Once a deletion is committed it is the project's decision, and `ci` shows it.
  const deleted = [...dirty.keys()]
    .flatMap((path) => (path.startsWith(`${RULES}/`) && path.endsWith('/rule.json') ? (path.split('/')[2] ?? []) : []))
    .find((id) => !ids.includes(id) && isVoided(workspace, id));
  if (deleted !== undefined)
    throw new WitnessError(
      'refused',
      `the blessed rule ${deleted} was deleted, so it would not check this task. Put ${RULES}/${deleted} back, or commit its deletion.`,
    );
}
