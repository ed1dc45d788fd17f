import { once } from '../base/memo.js';
import type { Fix, ProvingTest } from '../fixes/fix.js';
import { inspect } from '../fixes/inspect.js';
import type { Inspection } from '../fixes/inspection.js';
import { additionsOf } from '../proof/additions.js';
import { isProse, testsBefore } from '../proof/base-tests.js';
import { changedFiles, unchanged } from '../proof/change.js';
import { editedBetween, type KeptResult, keptRunner, type RunKept } from '../proof/kept-tests.js';
import { filesFrom, type Overlay } from '../proof/overlay.js';
import { partsOf, testFileOf } from '../proof/parts.js';
import { Scratch } from '../proof/scratch.js';
import { withoutFix } from '../proof/take-out.js';
import { isOwn } from '../workspace/file-kinds.js';
import { CommitTree, readIfReadable } from '../workspace/tree.js';
import type { GateContext } from './context.js';

export type Bench = Awaited<ReturnType<typeof benchFor>>;

/** Nothing is copied or run until it is asked for. */
export async function benchFor({ workspace, found, base, proving }: GateContext, kept: Inspection[]) {
  const repository = workspace.requireRepository('a proof');
  const commit = found?.commit;
  const changed = await changedFiles(workspace, { from: commit, to: undefined });
  const parts = partsOf(changed, workspace.config().prove);
  const head = await repository.head();
  // These have the submodules too.
  const committed = head ? await repository.changedFiles(commit, head) : [];
  const paths = [...changed, ...committed].map(({ path }) => path).filter((path) => !isOwn(path, workspace.config()));
  const filesOf = ({ fix, located = [] }: Inspection) => [fix.file, ...located.map(({ path }) => path)];
  const testFiles = [...new Set(kept.flatMap(({ fix }) => fix.tests?.map(({ file }) => file) ?? []))];
  const fixed = new Set(kept.flatMap(filesOf));
  const changedTests = changed.map(({ path }) => path).filter((path) => testFiles.includes(path) && !fixed.has(path));
  const overlay = new Map([...testsBefore(parts, fixed), ...(await filesFrom(repository, commit, changedTests))]);
  const [branch, before] = [once(() => Scratch.of(workspace)), once(() => Scratch.of(workspace, commit))];
  const runner = (scratch: typeof branch, ...layers: Overlay[]): RunKept =>
    keptRunner(scratch, { signal: proving?.signal, overlay: new Map(layers.flatMap((layer) => [...layer])) });
  const baseTree = commit === undefined ? workspace.tree : new CommitTree(repository, commit);
  const removedBy = additionsOf(parts.fix.map(({ path, before, after }) => ({ path, before: after, after: before })));
  return {
    own: runner(branch),
    bases: runner(branch, overlay),
    again: runner(branch, overlay),
    onBase: runner(before),
    /** The base's tests and the branch's, each on the branch's code with the fix taken out. */
    async without({ located = [] }: Inspection) {
      const unfixed = await withoutFix(workspace, workspace.tree, located);
      return unfixed.size > 0 ? { bases: runner(branch, overlay, unfixed), own: runner(branch, unfixed) } : undefined;
    },
    async onBaseWithout(fix: Fix) {
      const [one] = await inspect(workspace, baseTree, [fix], base.manifest);
      const unfixed = await withoutFix(workspace, baseTree, one?.located ?? []);
      return unfixed.size > 0 ? runner(before, unfixed) : undefined;
    },
    /** What a failed test has used, and the branch has taken away. */
    async lackedBy(failure: KeptResult) {
      const content = { bytes: (await readIfReadable(baseTree, failure.file)) ?? Buffer.alloc(0) };
      return removedBy(await testFileOf(unchanged(failure.file, content), false), failure);
    },
    edited: (tests: ProvingTest[]) => editedBetween(baseTree, workspace.tree, tests),
    // What has changed above the root is not seen.
    mayAffect: (one: Inspection) =>
      repository.prefix.length > 0 ||
      paths.some((path) => !isProse(path) || filesOf(one).includes(path)) ||
      parts.support.length > 0,
    touches: ({ file }: ProvingTest) =>
      overlay.has(file) ||
      [...overlay.keys()].some((path) => !parts.tests.some((test) => test.path === path && !test.before)),
    async hasNew(records: string[]) {
      for (const path of records) if (!(await baseTree.tracks(path))) return true;
      return false;
    },
  };
}
