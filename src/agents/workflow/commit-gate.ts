// Whether a workflow's code may be committed.
import { fileNameFor, sample, shellWord } from '../../base/wording.js';
import { isRegular } from '../../changes/against-commit.js';
import { stateOf } from '../../changes/hashing.js';
import { idsAfterFilters, type Stored, settingsOf } from '../../git/checkout.js';
import { headMovesSince } from '../../git/local-history.js';
import { CommitTree, readIfReadable, type Tree } from '../../workspace/tree.js';
import type { Workspace } from '../../workspace/workspace.js';
import { classifier } from './change.js';
import { type Bound, FLOWS } from './events.js';
import { Flow } from './flow.js';
import { Gates } from './gates.js';
import { logAgrees, logPath } from './log.js';

/** What is staged for each path that differs from HEAD. Unset for a deletion. */
export type Staged = Map<string, Stored | undefined>;

export async function commitObjections(flow: Flow, staged: Staged, index: Tree): Promise<string[]> {
  const { workspace, state, id } = flow;
  const { closed } = state;
  const repository = workspace.requireRepository('a commit');
  const head = await repository.head();
  const logged = await wasLogged(flow, head);
  const objections: string[] = [];
  // Also of one that was closed before this one was started.
  for (const other of new Set([...(await changedLedgers(workspace, head)).keys(), fileNameFor(id)])) {
    const one = other === fileNameFor(id) ? flow : Flow.read(workspace, other);
    if (typeof one === 'string' || !one.state.closed || (await hasLog(one, head))) continue;
    const fault = await logFault(one, index, 'staged');
    if (fault !== undefined) objections.push(fault);
  }
  const purposeOf = classifier(state);
  const matches = (bounds: Bound[], path: string) =>
    bounds.some((bound) => bound.path === path && bound.blob === (staged.get(path)?.blob ?? null));

  if (closed && closed.outcome !== 'success') {
    // Once the end is on record, only the very code that was left stays shut out.
    const left = closed.change
      .map(({ path }) => path)
      .filter((path) => staged.has(path) && purposeOf(path) === 'code' && (!logged || matches(closed.change, path)));
    return left.length === 0
      ? objections
      : [...objections, `${id} was closed as ${closed.outcome}, which opens no gate for its code: ${sample(left)}`];
  }
  if (logged) return objections;

  const gates = new Gates(flow);
  const own = await workflowsOwn(flow, gates, staged, (path) => !['own', 'doc'].includes(purposeOf(path)));
  const code = own.filter((path) => purposeOf(path) === 'code');
  if (code.length === 0) return objections;
  const spec = closed ? undefined : await gates.spec();
  const scope = closed ? undefined : await gates.scope();
  if (scope?.outcome === 'failed') objections.push(`${id} is over its budget. ${scope.why}`);

  if (!closed && state.definition.commitPerTask && state.isImplementing && spec?.outcome === 'passed')
    return objections;

  const red = state.demandsRed ? gates.red() : undefined;
  const shut = [spec, gates.verdict(), red].find((gate) => gate?.outcome === 'failed');
  // Where Git ignores the executable bit, the index need not have that of the file.
  const { fileMode } = await settingsOf(workspace.root);
  const reviewed = state.review?.change.filter(
    ({ path, mode }) => !fileMode || mode === (staged.get(path)?.mode ?? null),
  );
  const unreviewed = own.filter((path) => !matches(reviewed ?? [], path));
  const why =
    shut?.why ??
    (unreviewed.length > 0 ? `what is staged is not what was reviewed, in ${sample(unreviewed)}` : undefined);
  return why === undefined ? objections : [...objections, `the gate of ${id} is not open for ${sample(code)}: ${why}`];
}

/** A squash takes the log out of HEAD again, and stages it together with the work that came after it. */
async function wasLogged(flow: Flow, head: string | undefined): Promise<boolean> {
  const { closed } = flow.state;
  const moves = closed ? await headMovesSince(flow.workspace.requireRepository('a commit').location, closed.at) : [];
  for (const commit of new Set([head, ...moves.map((move) => move.commit)]))
    if (await hasLog(flow, commit)) return true;
  return false;
}

async function hasLog({ workspace, state }: Flow, commit: string | undefined): Promise<boolean> {
  if (!state.closed || commit === undefined) return false;
  return new CommitTree(workspace.requireRepository('a commit'), commit).tracks(logPath(state));
}

/** The ledgers that differ from a commit's, by name, with their text on each side. */
export async function changedLedgers(workspace: Workspace, commit: string | undefined) {
  const base = commit === undefined ? undefined : new CommitTree(workspace.requireRepository('a base'), commit);
  const changed = new Map<string, { before?: string; now?: string }>();
  for (const name of FLOWS.names(workspace)) {
    const [before, now] = await Promise.all(
      [base, workspace.tree].map(async (tree) =>
        (tree && (await readIfReadable(tree, FLOWS.pathOf(name))))?.toString().replaceAll('\r', ''),
      ),
    );
    if (before === undefined || before !== now) changed.set(name, { before, now });
  }
  return changed;
}

/** Work from before the workflow is not its own, if it is staged just as it was then. */
async function workflowsOwn(
  { workspace }: Flow,
  gates: Gates,
  staged: Staged,
  wanted: (path: string) => boolean,
): Promise<string[]> {
  const paths = [...staged.keys()].filter(wanted);
  const changed = new Set(
    paths.length === 0 ? [] : (await gates.steps()).flatMap(({ path, before }) => [path, before?.path]),
  );
  const untouched = new Map(
    paths
      .filter((path) => !changed.has(path))
      .map((path) => [
        path,
        stateOf(workspace.fileAt(path).absolute, staged.get(path)?.blob.length === 64 ? 'sha256' : 'sha1'),
      ]),
  );
  const ids = await idsAfterFilters(
    workspace.root,
    [...untouched].flatMap(([path, state]) => (state && isRegular(state) ? path : [])),
  );
  return paths.filter(
    (path) => changed.has(path) || (ids.get(path) ?? untouched.get(path)?.blob) !== staged.get(path)?.blob,
  );
}

export async function logFault({ id, state }: Flow, tree: Tree, where: string): Promise<string | undefined> {
  const path = logPath(state);
  const bytes = await readIfReadable(tree, path);
  if (bytes && logAgrees(state, bytes)) return undefined;
  const remedy = `witness flow log ${shellWord(id)} && git add -f ${shellWord(path)}`;
  return `the log of ${id} ${bytes ? 'is not what its ledger says' : `is not ${where}`}. From the root, run: ${remedy}`;
}
