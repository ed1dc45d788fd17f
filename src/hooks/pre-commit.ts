import { isRegular } from '../changes/against-commit.js';
import type { FixResult } from '../fixes/results.js';
import { indexOf, stagedChanges } from '../git/checkout.js';
import { SOURCE_LIMIT } from '../limits.js';
import type { Noted } from '../options.js';
import { commitObjections } from '../workflow/commit-gate.js';
import { Flow } from '../workflow/flow.js';
import type { Tree } from '../workspace/tree.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { newlyLost } from './lost-fixes.js';

export interface PreCommitResult extends Noted {
  ok: boolean;
  newlyRegressed: FixResult[];
  objections: string[];
}

/** Judges what is staged, whatever the working tree has. */
export function preCommit(options: WorkspaceOptions = {}): Promise<PreCommitResult> {
  return Workspace.use(options, async (workspace) => {
    const repository = workspace.requireRepository('a commit');
    const head = await repository.head();
    const index = await stagedTree(workspace);
    const newlyRegressed = await newlyLost(workspace, index, head);
    const flow = Flow.current(workspace);
    const staged = flow ? await stagedChanges(workspace.root, head ?? null) : new Map();
    // What a merge brings in is others' work.
    const theirs = flow && (await repository.resolve('MERGE_HEAD'));
    for (const [path, stored] of theirs ? staged : [])
      if ((await repository.blobAt(theirs ?? '', path)) === stored?.blob) staged.delete(path);
    const objections = flow ? await commitObjections(flow, staged, index) : [];
    return { ok: newlyRegressed.length + objections.length === 0, newlyRegressed, objections, notes: workspace.notes };
  });
}

async function stagedTree(workspace: Workspace): Promise<Tree> {
  const repository = workspace.requireRepository('a commit');
  const entries = await indexOf(workspace.root);
  const special = [...entries].filter(([, entry]) => !isRegular(entry)).map(([path]) => path);
  const behindLink = (path: string) => special.some((other) => path === other || path.startsWith(`${other}/`));
  return {
    commit: undefined,
    tracks: async (path) => entries.has(path) || behindLink(path),
    async read(path, limit = SOURCE_LIMIT) {
      // The index does not hold what is behind a symlink or in a submodule.
      if (behindLink(path)) return workspace.tree.read(path, limit);
      const blob = entries.get(path)?.blob;
      return blob === undefined ? undefined : repository.object(blob, limit, path);
    },
  };
}
