import { memoized, once } from '../base/memo.js';
import type { Supervision } from '../checks/execute.js';
import { emptied, type Filling } from '../source/emptied.js';
import { textIfReadable } from '../source/text.js';
import type { Workspace } from '../workspace/workspace.js';
import { asOnDisk, type ChangedFile, overlayOf, unchanged } from './change.js';
import type { Overlay } from './overlay.js';
import { partsOf } from './parts.js';
import { runTests } from './run-tests.js';
import { Scratch } from './scratch.js';

export type States = ReturnType<typeof statesOf>;

/** The states of the working tree around a change, in each of which a test file is run at most once. */
export function statesOf(workspace: Workspace, changed: ChangedFile[], { signal }: Supervision) {
  const { prove } = workspace.config();
  const parts = partsOf(changed, prove);
  const scratch = once(() => Scratch.of(workspace));
  const runnerUnder = memoized(Infinity, (overlay: Overlay) =>
    memoized(Infinity, async (file) => runTests(await scratch(), file, { signal, overlay })),
  );
  /** Any file of the tree, whether or not it has changed. */
  const fileAt = (path: string) => changed.find((file) => file.path === path) ?? asOnDisk(workspace, path);
  return {
    workspace,
    changed,
    parts,
    supervision: { signal },
    scratch,
    fileAt,
    now: overlayOf([], 'after'),
    /** As it was before the change. */
    before: overlayOf(changed, 'before'),
    /** The code as it was, with the tests as they are. */
    without: overlayOf(parts.fix, 'before'),
    run: (file: string, overlay: Overlay) => runnerUnder(overlay)(file),
    /** Those of the paths that held tests before the change. */
    testFilesAmong(paths: string[]): ChangedFile[] {
      const files = paths.map(fileAt);
      const then = files.map(({ path, before }) => unchanged(path, before));
      const held = new Set(partsOf(then, prove).tests.map(({ path }) => path));
      return files.filter(({ path }) => held.has(path));
    },
  };
}

/** These files with their new code emptied. Values are emptied only where no function is new. Undefined if nothing is. */
export async function emptiedOverlay(files: ChangedFile[]): Promise<Overlay | undefined> {
  for (const filling of ['bodies', 'values'] satisfies Filling[]) {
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
