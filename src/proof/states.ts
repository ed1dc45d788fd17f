import { memoized, once } from '../base/memo.js';
import type { Supervision } from '../checks/execute.js';
import { emptied, type Filling } from '../source/emptied.js';
import { textIfReadable } from '../source/text.js';
import type { Workspace } from '../workspace/workspace.js';
import { asOnDisk, type ChangedFile, unchanged } from './change.js';
import type { Overlay } from './overlay.js';
import { type Parts, partsOf } from './parts.js';
import { type FileResult, runTests } from './run-tests.js';
import { Scratch } from './scratch.js';

const earlier = (files: ChangedFile[]): Overlay => new Map(files.map(({ path, before }) => [path, before]));

export class States {
  readonly workspace: Workspace;
  readonly changed: ChangedFile[];
  readonly parts: Parts;
  readonly supervision: Supervision;
  readonly now: Overlay = new Map();
  /** As it was before the change. */
  readonly before: Overlay;
  /** The code as it was, with the tests as they are. */
  readonly without: Overlay;
  readonly scratch = once(() => Scratch.of(this.workspace));
  readonly #runnerUnder = memoized(Infinity, (overlay: Overlay) =>
    memoized(Infinity, async (file) => runTests(await this.scratch(), file, { ...this.supervision, overlay })),
  );

  constructor(workspace: Workspace, changed: ChangedFile[], { signal }: Supervision) {
    this.workspace = workspace;
    this.changed = changed;
    this.parts = partsOf(changed, workspace.config().prove);
    this.supervision = { signal };
    this.before = earlier(changed);
    this.without = earlier(this.parts.fix);
  }

  run(file: string, overlay: Overlay): Promise<FileResult> {
    return this.#runnerUnder(overlay)(file);
  }

  /** Any file of the tree, whether or not it has changed. */
  fileAt(path: string): ChangedFile {
    return this.changed.find((file) => file.path === path) ?? asOnDisk(this.workspace, path);
  }

  /** Those of the paths that held tests before the change. */
  testFilesAmong(paths: string[]): ChangedFile[] {
    const files = paths.map((path) => this.fileAt(path));
    const then = files.map(({ path, before }) => unchanged(path, before));
    const held = new Set(partsOf(then, this.workspace.config().prove).tests.map(({ path }) => path));
    return files.filter(({ path }) => held.has(path));
  }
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
