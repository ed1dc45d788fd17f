// Finds the tests that prove a registered fix, and signs the result.
import { WitnessError } from '../../ledger/errors.js';
import { once } from '../base/memo.js';
import { sample } from '../base/wording.js';
import { evidenceSigner } from '../evidence/journal.js';
import { entryOf, type Fix, type FixDefinition, type ProvingTest } from '../fixes/fix.js';
import type { Captured } from '../fixes/whole/capture.js';
import { judgingIn } from '../fixes/whole/judging.js';
import { recordProof } from '../fixes/whole/proofs.js';
import { readPatch } from '../fixes/whole/store.js';
import { unignoredPaths } from '../git/checkout.js';
import { parentOf } from '../match/cut/of-commits.js';
import type { KeyOption } from '../signing/private-keys.js';
import { roleOf } from '../source/role.js';
import { CommitTree, readIfReadable } from '../workspace/tree.js';
import type { Workspace } from '../workspace/workspace.js';
import { unchanged } from './change.js';
import { decide, proves } from './decision.js';
import { editedBetween, keptRunner, ownTitleOf, titleOf } from './kept-tests.js';
import { testFileOf } from './parts.js';
import { type Proof, type ProofOptions, proofOf } from './prove.js';
import { runTests } from './run-tests.js';
import { Scratch } from './scratch.js';
import { withoutFix, withoutMisfits } from './take-out.js';
import { type Trial, tryFile } from './trial.js';

/** A fix is proven in its commit. Where the tests have moved on since, it is taken out of the working tree instead. */
export async function proveFix(
  workspace: Workspace,
  fix: Fix,
  captured: Captured | undefined,
  options: ProofOptions & KeyOption,
): Promise<FixDefinition> {
  const key = evidenceSigner(workspace, options);
  const repository = workspace.requireRepository('a proof');
  const scratch = once(() => Scratch.of(workspace));
  const today = (known: ProvingTest[]) => proofToday(workspace, scratch, { fix, captured, known }, options);
  const kept = async (tests: ProvingTest[], tree: 'commit' | 'working-tree') => {
    await recordProof(workspace, { ...fix, tests }, tree, key);
    return entryOf({ ...fix, tests });
  };
  if (fix.tests && !captured) return kept(required(fix, await today(fix.tests)), 'working-tree');

  const commit = await repository.requireCommit(fix.commit ?? 'HEAD');
  const range = { from: await parentOf(repository, await repository.commit(commit)), to: commit };
  const proving = required(fix, await proofOf(workspace, range, options));
  const results = await keptRunner(scratch, options)(proving);
  const failing = results.find(({ outcome }) => outcome === 'failed');
  if (failing) required(fix, { verdict: 'not-proven', why: `${titleOf(failing)} fails today`, tests: [] });
  const passing = results.filter(({ outcome }) => outcome === 'passed').map(({ file, name }) => ({ file, name }));
  const edited = await editedBetween(new CommitTree(repository, commit), workspace.tree, passing);
  if (passing.length === proving.length && edited.length === 0) return kept(proving, 'commit');

  const again = await today(proving);
  if (again.verdict !== 'inconclusive' || passing.length === 0) return kept(required(fix, again), 'working-tree');
  workspace.note(
    `The tests have changed since the commit. These pass, and were proven as they were then: ${sample(passing.map(titleOf))}`,
  );
  return kept(passing, 'commit');
}

function required({ id }: Fix, proof: Proof): ProvingTest[] {
  if (proof.verdict === 'proven') return proof.tests.filter(proves).map(({ file, name }) => ({ file, name }));
  throw new WitnessError(
    proof.verdict === 'inconclusive' ? 'inconclusive' : 'refused',
    `nothing was written, since ${id} is not proven (${proof.verdict}): ${proof.why}. Name a commit that has both the fix and its test with --from, or leave out --prove.`,
  );
}

async function proofToday(
  workspace: Workspace,
  scratch: () => Promise<Scratch>,
  { fix, captured, known }: { fix: Fix; captured: Captured | undefined; known: ProvingTest[] },
  { signal, onOutput }: ProofOptions,
): Promise<Proof> {
  const hunks = captured?.hunks ?? (await readPatch(workspace, fix.patch ?? ''));
  const { located } = await judgingIn(workspace, workspace.tree).judge(fix, hunks);
  const without = await withoutFix(workspace, workspace.tree, located);
  if (without.size === 0) return { verdict: 'inconclusive', why: 'none of its code is left to take out', tests: [] };

  const trials: Trial[] = [];
  for (const [path, bytes] of await filesWith(workspace, known)) {
    const run = async (side: string) => {
      const overlay = side === 'without' ? without : undefined;
      const result = await runTests(await scratch(), path, { overlay, signal, onOutput });
      return overlay ? withoutMisfits(result) : result;
    };
    // Any test of the file may be the proof now.
    const file = await testFileOf(unchanged(path, { bytes }), true);
    trials.push(await tryFile(file, run));
  }
  if (signal?.aborted) return { verdict: 'inconclusive', why: 'it was cancelled', tests: [] };
  if (trials.length === 0) return { verdict: 'no-test', why: 'no file has its tests any more', tests: [] };
  const chosen = trials.flatMap(({ tests }) => tests);
  const doubtful = trials.flatMap((trial) => trial.doubtful);
  const tests = chosen.length > 0 ? chosen : doubtful.filter((test) => test.with !== 'failed' || isAmong(known, test));
  const own = tests.filter((test) => isAmong(known, test));
  const counting = own.some(proves) ? own : tests;
  const gaps = trials.flatMap(({ gap }) => gap ?? []);
  return { ...decide(counting, gaps), tests: counting };
}

const isAmong = (known: ProvingTest[], { name }: ProvingTest) => known.some((one) => one.name === name);

/** The tests' files and, for a test that has left its own, the test files that have its title. */
async function filesWith(workspace: Workspace, tests: ProvingTest[]): Promise<Map<string, Buffer>> {
  const files = new Map<string, Buffer>();
  const strays: string[] = [];
  for (const { file, name } of tests) {
    const bytes = await readIfReadable(workspace.tree, file);
    if (bytes) files.set(file, bytes);
    if (!bytes?.includes(ownTitleOf(name))) strays.push(ownTitleOf(name));
  }
  for (const path of strays.length > 0 ? await unignoredPaths(workspace.root) : []) {
    const bytes = roleOf(path) === 'test' ? await readIfReadable(workspace.tree, path) : undefined;
    if (bytes && strays.some((title) => bytes.includes(title))) files.set(path, bytes);
  }
  return files;
}
