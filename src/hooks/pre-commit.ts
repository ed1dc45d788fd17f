import { commitObjections, type Staged } from '../agents/workflow/commit-gate.js';
import { Flow } from '../agents/workflow/flow.js';
import { logPath } from '../agents/workflow/log.js';
import { flowRootAround, followBranch } from '../agents/workflow/pointer.js';
import { SOURCE_LIMIT } from '../base/limits.js';
import { isRegular } from '../changes/against-commit.js';
import { Contents } from '../changes/contents.js';
import { withRenames } from '../changes/steps.js';
import { ruleIds } from '../checks/rules/rule.js';
import { filesOf, indexOf, stagedChanges } from '../git/checkout.js';
import { mergingByItself } from '../git/operation.js';
import { runGit } from '../git/process.js';
import { standIn } from '../source/text.js';
import type { ListedTree, Tree } from '../workspace/tree.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { newRuleFindings, overLimits, runOverBudget, scopedConfigAt } from './limits.js';
import { newlyLost, patchesLeftOut, undoneSince } from './losses.js';

/** Judges what is staged, whatever the working tree has. Without `scan`, the commit-msg hook is to do that part. */
export function preCommit(options: WorkspaceOptions & { scan?: boolean } = {}) {
  return Workspace.use(options, async (workspace) => {
    const head = await workspace.requireRepository('a commit').head();
    const staged = stagedTree(workspace);
    const [index, newlyRegressed, undone] = await Promise.all([
      staged,
      staged.then((tree) => newlyLost(workspace, tree, head)),
      options.scan === false ? [] : undoneSince(workspace, head, () => staged, { isStaged: true }),
    ]);
    const root = flowRootAround(workspace.root) ?? workspace.root;
    const ofFlow =
      root === workspace.root
        ? await flowObjections(workspace, index)
        : await Workspace.use({ ...options, root }, async (its) => flowObjections(its, await stagedTree(its)));
    const objections = [
      ...(await patchesLeftOut(workspace, index, head)),
      ...ofFlow,
      ...(await limitObjections(workspace, head)),
    ];
    const ok = newlyRegressed.length + undone.length + objections.length === 0;
    return { ok, newlyRegressed, undone, objections, notes: workspace.notes };
  });
}

/** Scans what is staged under the message in `file`, as the gate will. */
export function commitMessage(options: WorkspaceOptions & { file: string }) {
  return Workspace.use(options, async (workspace) => {
    // With `git commit -v` the diff follows a line of scissors.
    const [input] = workspace
      .input(options.file)
      .bytes.toString()
      .split(/^\S+ -{24} >8 -{24}\r?$/m, 1);
    const [head, message] = await Promise.all([
      workspace.requireRepository('a commit').head(),
      runGit(workspace.root, ['stripspace', '--strip-comments'], { input }),
    ]);
    const undone = await undoneSince(workspace, head, () => stagedTree(workspace), { isStaged: true, message });
    return { ok: undone.length === 0, undone, notes: workspace.notes };
  });
}

async function flowObjections(workspace: Workspace, index: Tree): Promise<string[]> {
  const flow = Flow.current(workspace);
  if (!flow) return [];
  const repository = workspace.requireRepository('a commit');
  await workspace.locked(async () => followBranch(repository.location.gitDir));
  const staged = await ownStaged(workspace);
  return staged ? commitObjections(flow, staged, index) : [];
}

/** Without what a merge brings in, which is others' work. Undefined for a merge without conflicts. */
async function ownStaged(workspace: Workspace): Promise<Staged | undefined> {
  const repository = workspace.requireRepository('a commit');
  // Git starts a merge only with nothing staged, so all that is in this one has been committed before.
  if ((await mergingByItself(repository)).length > 0) return undefined;
  const staged = await stagedChanges(workspace.root, (await repository.head()) ?? null);
  const theirs = await repository.resolve('MERGE_HEAD');
  for (const [path, stored] of staged)
    if (theirs && (await repository.blobAt(theirs, path)) === stored?.blob) staged.delete(path);
  return staged;
}

/** The scope limits and the rules. A commit that belongs to a workflow has that one's budget, which may have been raised. */
async function limitObjections(workspace: Workspace, head: string | undefined): Promise<string[]> {
  const scoped = await scopedConfigAt(workspace, head);
  const overRun = await runOverBudget(workspace);
  const staged = scoped || ruleIds(workspace).length > 0 ? await ownStaged(workspace) : undefined;
  if (!staged) return overRun;
  const [contents, committed] = [new Contents(workspace), await filesOf(workspace.root, head ?? null)];
  const steps = await withRenames(
    [...staged].map(([path, stored]) => {
      const [before, after] = [committed.get(path), stored].map((one) => one && contents.committed(path, one));
      return { path, before, after };
    }),
  );
  const flow = Flow.current(workspace);
  const { closed } = flow?.state ?? {};
  const isFlows = flow && (!closed || (closed.outcome === 'success' && staged.has(logPath(flow.state))));
  const overScope = scoped && !isFlows && overRun.length === 0 ? await overLimits(steps, scoped) : [];
  return [...overRun, ...overScope, ...(await newRuleFindings(workspace, steps, head, 'index'))];
}

async function stagedTree(workspace: Workspace): Promise<ListedTree> {
  const repository = workspace.requireRepository('a commit');
  const entries = await indexOf(workspace.root);
  const special = [...entries].filter(([, entry]) => !isRegular(entry)).map(([path]) => path);
  const behindLink = (path: string) => special.some((other) => path === other || path.startsWith(`${other}/`));
  return {
    commit: undefined,
    tracks: async (path) => entries.has(path) || behindLink(path),
    async under(folder) {
      if (behindLink(folder)) return workspace.tree.under(folder);
      const inside = [...entries].filter(([path]) => path.startsWith(`${folder}/`));
      return new Map(inside.map(([path]) => [path.slice(folder.length + 1), undefined]));
    },
    async read(path, limit = SOURCE_LIMIT) {
      // The index does not hold what is behind a symlink, in a submodule or behind a stand-in.
      if (behindLink(path)) return workspace.tree.read(path, limit);
      const blob = entries.get(path)?.blob;
      const bytes = blob === undefined ? undefined : await repository.object(blob, limit, path);
      return bytes && standIn(bytes) ? workspace.tree.read(path, limit) : bytes;
    },
  };
}
