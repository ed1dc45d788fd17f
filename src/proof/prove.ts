import { join } from 'node:path';
import type { Noted, ProgressOption } from '../base/options.js';
import { sample } from '../base/wording.js';
import type { Supervision } from '../checks/execute.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { additionsOf } from './additions.js';
import { type ChangedFile, changedFiles, overlayOf, type Range, rangeOf, unchanged } from './change.js';
import { type Decision, decide, type ProvedTest } from './decision.js';
import { hunksOf, isNeeded, type TriedHunk } from './hunks.js';
import { contentOnDisk, type Overlay } from './overlay.js';
import { noteSourcesAmong, ownerOfSnapshot, type Parts, partsOf, testFileOf } from './parts.js';
import { runTests } from './run-tests.js';
import { Scratch } from './scratch.js';
import { withAids } from './test-aids.js';
import { MOST_RUNS, type Side, type Trial, tryFile } from './trial.js';

export interface ProofOptions extends Supervision, ProgressOption {
  /** Also find the hunks of a proven fix that no test needs. */
  hunks?: boolean;
}

export interface ProveOptions extends WorkspaceOptions, ProofOptions {
  /** A revision, or the id of a fix that is registered with its commit. By default the working tree's change. */
  fix?: string;
  /** The change is all that has happened since this branch was left. */
  base?: string;
}

export interface Proof extends Decision {
  tests: ProvedTest[];
  hunks?: TriedHunk[];
}

export interface ProveResult extends Proof, Noted {
  ok: boolean;
}

/** Runs the tests that a change adds or alters, without the rest of the change and with it. */
export function prove(options: ProveOptions = {}): Promise<ProveResult> {
  return Workspace.use(options, async (workspace) => {
    const proof = await proofOf(workspace, await rangeOf(workspace, options.fix, options.base), options);
    return { ok: proof.verdict === 'proven', ...proof, notes: workspace.notes };
  });
}

export async function proofOf(workspace: Workspace, range: Range, options: ProofOptions = {}): Promise<Proof> {
  const { signal, onOutput, onProgress } = options;
  const changed = await changedFiles(workspace, range);
  let parts = partsOf(changed, workspace.config().prove);
  const gaps = parts.mixed.map((path) => `${path} holds its own tests, so the fix cannot be taken out without them`);
  if (parts.tests.length === 0 && !parts.support.some(({ path }) => ownerOfSnapshot(path)))
    return { ...(gaps.length > 0 ? decide([], gaps) : withoutTests(range, changed, parts)), tests: [] };
  parts = await withAids(workspace.requireRepository('a proof'), range.to, parts);
  const noteKept = () => {
    const kept = parts.support.map(({ path }) => path);
    if (kept.length > 0)
      workspace.note(`These count as part of the tests, so they were not taken out: ${sample(kept)}`);
  };
  if (parts.fix.length === 0) {
    noteKept();
    noteSourcesAmong(workspace, parts);
    return { verdict: 'not-proven', why: 'the change has only tests, so there is no fix to take out', tests: [] };
  }

  const scratch = await Scratch.of(workspace, range.to);
  const files = [...parts.tests, ...snapshotOwners(scratch, parts)];
  const overlays = { without: overlayOf(parts.fix, 'before'), with: overlayOf(parts.fix, 'after') };
  const hunks = options.hunks ? await hunksOf(parts.fix) : [];
  let done = 0;
  const run = (file: string, overlay: Overlay) => {
    onProgress?.(Math.min(1, done++ / (files.length * (MOST_RUNS + hunks.length))));
    return runTests(scratch, file, { overlay, signal, onOutput });
  };

  const trials: Trial[] = [];
  const lackedBy = additionsOf(parts.fix);
  for (const file of files) {
    const testFile = await testFileOf(file, parts.support.length > 0);
    const runSide = (one: Side) => run(file.path, overlays[one]);
    trials.push(await scratch.checkedAfterwards(() => tryFile(testFile, runSide, { lackedBy })));
  }
  const isClear = trials.some((trial) => trial.tests.length > 0);
  const tests = trials.flatMap((trial) => (isClear ? trial.tests : trial.doubtful));
  gaps.push(...trials.flatMap(({ gap }) => gap ?? []));
  const decision = decide(tests, gaps);
  if (decision.verdict !== 'inconclusive') for (const gap of gaps) workspace.note(gap);
  if (decision.verdict === 'not-proven') noteKept();
  if (decision.verdict !== 'proven') noteSourcesAmong(workspace, parts);

  const tried: TriedHunk[] = [];
  const passing = tests.filter((test) => test.with === 'passed');
  for (const { undone, ...hunk } of decision.verdict === 'proven' ? hunks : []) {
    const results = [];
    for (const file of new Set(passing.map((test) => test.file)))
      results.push(await run(file, new Map([...overlays.with, [hunk.file, undone]])));
    tried.push({ ...hunk, needed: isNeeded(passing, results) });
  }
  if (signal?.aborted) return { verdict: 'inconclusive', why: 'it was cancelled', tests: [] };
  return { ...decision, tests, ...(options.hunks && { hunks: tried }) };
}

function withoutTests({ to }: Range, changed: ChangedFile[], { support }: Parts): Decision {
  if (changed.length === 0 && to === undefined)
    return { verdict: 'no-test', why: 'nothing has changed. For the last commit, run: witness prove HEAD' };
  const { verdict, why } = decide([], []);
  return { verdict, why: support.length > 0 ? `${why}: none is in ${sample(support.map(({ path }) => path))}` : why };
}

/** A changed snapshot alters the tests of a file that may be as it was. */
function snapshotOwners(scratch: Scratch, { tests, support }: Parts): ChangedFile[] {
  return support.flatMap((snapshot) => {
    const path = ownerOfSnapshot(snapshot.path);
    const content = path && !tests.some((test) => test.path === path) && contentOnDisk(join(scratch.root, path));
    return content ? unchanged(path, content) : [];
  });
}
