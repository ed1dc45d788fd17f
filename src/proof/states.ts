// The states of the working tree around a change, and the runs of tests in them.
import { memoized, once } from '../base/memo.js';
import { normalizePath } from '../base/paths.js';
import type { Supervision } from '../checks/execute.js';
import { emptied, type Filling } from '../source/emptied.js';
import { textIfReadable } from '../source/text.js';
import type { Workspace } from '../workspace/workspace.js';
import { testsBefore } from './base-tests.js';
import { asOnDisk, type ChangedFile, overlayOf, textOf, unchanged } from './change.js';
import { hasRustTests } from './inline-tests.js';
import type { Overlay } from './overlay.js';
import { type Parts, partsOf } from './parts.js';
import { runTests } from './run-tests.js';
import { Scratch } from './scratch.js';
import { withAids } from './test-aids.js';

export type States = Awaited<ReturnType<typeof statesOf>>;

export async function statesOf(workspace: Workspace, changed: ChangedFile[], { signal }: Supervision, given?: Parts) {
  const { prove, commands } = workspace.config();
  const parts = await withAids(workspace.requireRepository('a proof'), undefined, given ?? partsOf(changed, prove));
  const named = new Set(commands.flatMap(({ argv }) => argv.map(normalizePath)));
  // A command fails for want of its own script, which says nothing about the work.
  const isTakenOut = ({ path, before }: ChangedFile) => before !== null || !named.has(path);
  const code = parts.fix.filter(isTakenOut);
  const scratch = once(() => Scratch.of(workspace));
  const runsUnder = memoized(Infinity, (overlay: Overlay) =>
    memoized(Infinity, (file) =>
      memoized(Infinity, async (_: number) => runTests(await scratch(), file, { signal, overlay })),
    ),
  );
  const now = overlayOf([], 'after');
  const oldTests = testsBefore(parts, new Set());
  /** Any file of the tree, whether or not it has changed. */
  const fileAt = (path: string) => changed.find((file) => file.path === path) ?? asOnDisk(workspace, path);
  const before = overlayOf(changed.filter(isTakenOut), 'before');
  return {
    workspace,
    changed,
    parts,
    /** The paths that the config's commands name. */
    named,
    supervision: { signal },
    scratch,
    fileAt,
    now,
    /** As it was before the change, but for such scripts. */
    before,
    /** The code as it was, with the tests as they are. */
    without: code.length === changed.length ? before : overlayOf(code, 'before'),
    /** The code as it is, with the tests as they were. */
    oldTests: oldTests.size > 0 ? oldTests : now,
    /** Each of a file's runs in a state is made once, however many judges ask for it. */
    run: (file: string, overlay: Overlay, nth = 0) => runsUnder(overlay)(file)(nth),
    /** Those of the paths that held tests before the change. */
    testFilesAmong(paths: string[]): ChangedFile[] {
      const files = paths.map(fileAt);
      const then = files.map(({ path, before }) => unchanged(path, before));
      const held = new Set(partsOf(then, prove).tests.map(({ path }) => path));
      return files.filter(({ path, before }) => held.has(path) || hasRustTests(path, textOf(before)));
    },
  };
}

/** These files with their new code emptied, by the first of `fillings` that empties anything. */
export async function emptiedOverlay(files: ChangedFile[], fillings: Filling[]): Promise<Overlay | undefined> {
  for (const filling of fillings) {
    const overlay: Overlay = new Map();
    for (const { path, before, after } of files) {
      const source = textIfReadable(path, after?.bytes);
      const text = source && (await emptied(textIfReadable(path, before?.bytes), source, filling));
      if (text !== undefined) overlay.set(path, { ...after, bytes: Buffer.from(text, 'latin1') });
    }
    if (overlay.size > 0) return overlay;
  }
  return undefined;
}
