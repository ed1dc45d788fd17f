// What a workflow has changed, and what each of those files is to it.
import { isDeepStrictEqual } from 'node:util';
import { WitnessError } from '../../../ledger/errors.js';
import { isRegular } from '../../changes/against-commit.js';
import { Since, surveySince } from '../../changes/attribution.js';
import { type LoadedBaseline, loadBaseline } from '../../changes/baseline.js';
import { type FileState, stateOf } from '../../changes/hashing.js';
import { measure, stepsSinceCommit, testMatcher } from '../../changes/scope.js';
import type { Scope } from '../../changes/scope-line.js';
import type { Step } from '../../changes/steps.js';
import { literalPattern, matcher } from '../../config/patterns.js';
import { pathFromRoot } from '../../fixes/define.js';
import { filesOf, idsAfterFilters, SUBMODULE, suspectPaths } from '../../git/checkout.js';
import { languageOf } from '../../source/languages.js';
import { isOwn, kindOf } from '../../workspace/file-kinds.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Bound } from './events.js';
import type { Flow } from './flow.js';
import type { State } from './state.js';
import { broughtIn, forkPoint } from './trunk.js';

export type Purpose = 'own' | 'spec' | 'doc' | 'test' | 'code';

export function classifier({ config, spec }: State): (path: string) => Purpose {
  // A program is no doc, whatever folder it lies in.
  const isDoc = matcher(config.workflow.docs, (path) => kindOf(path) === 'doc' && !languageOf(path, ''));
  const [isSpec, isTest] = [matcher(config.workflow.specs), testMatcher(config)];
  return (path) => {
    if (isOwn(path, config)) return 'own';
    if (path === spec) return 'spec';
    if (isDoc(path)) return 'doc';
    return isTest(path) ? 'test' : isSpec(path) ? 'spec' : 'code';
  };
}

/** Undefined in a clone or worktree that the workflow has been resumed in. */
function baselineOf({ workspace, state, id }: Flow): LoadedBaseline | undefined {
  try {
    return loadBaseline(workspace, `flow:${id}`, state.start.baseline);
  } catch (error) {
    if (!(error instanceof WitnessError)) throw error;
    workspace.note(
      "The workflow's baseline is not in this worktree, so all that differs from the commit that it started on counts as its change.",
    );
    return undefined;
  }
}

/** From the bytes of every file. */
export async function stepsOf(flow: Flow): Promise<Step[]> {
  const { workspace, state } = flow;
  const { inherited = [] } = state.start;
  const baseline = baselineOf(flow);
  let steps = baseline
    ? (await surveySince(workspace, baseline, 'a workflow')).steps
    : await stepsSinceCommit(workspace, await startCommit(flow));
  // What an earlier workflow has left is measured from the commit, since the baseline has that work in it.
  if (baseline && inherited.length > 0) steps = await withInherited(flow, steps, inherited, await startCommit(flow));
  return withoutInputs(state, await withoutTrunk(flow, steps));
}

/** A file that the main branch has changed is measured from that branch's version. */
async function withoutTrunk(flow: Flow, steps: Step[]): Promise<Step[]> {
  const stretch = await broughtIn(flow);
  if (!stretch) return steps;
  const { root } = flow.workspace;
  const [then, now] = await Promise.all([filesOf(root, stretch.from), filesOf(root, stretch.to)]);
  const paths = [...then.keys(), ...now.keys()].filter((path) => !isDeepStrictEqual(then.get(path), now.get(path)));
  return withInherited(flow, steps, paths, stretch.to);
}

/** The same steps, but those of `paths`, under either of their names, start from a commit. */
async function withInherited(flow: Flow, steps: Step[], paths: string[], commit: string | null): Promise<Step[]> {
  const inherited = new Set(paths);
  const pathsOf = ({ path, before }: Step) => [path, before?.path ?? path];
  const isInherited = (step: Step) => pathsOf(step).some((path) => inherited.has(path));
  const whole = await stepsSinceCommit(flow.workspace, commit);
  for (const path of [...steps, ...whole].filter(isInherited).flatMap(pathsOf)) inherited.add(path);
  return [...steps.filter((step) => !isInherited(step)), ...whole.filter(isInherited)];
}

/** What Git's stat cache points to. Undefined if Git cannot tell. */
export function suspectsOf({ workspace, state }: Flow): Promise<string[] | undefined> {
  return suspectPaths(workspace.root, state.start.head).catch(() => undefined);
}

/** Hashes only the `suspects` and `path`. Also gives that file as the baseline had it. */
export async function likelySteps(
  flow: Flow,
  path: string,
  suspects: Promise<string[] | undefined>,
): Promise<{ steps: Step[]; recorded?: Step['before'] }> {
  const { workspace, state } = flow;
  const whole = baselineOf(flow);
  // The earlier versions of the suspects are read next.
  const [found] = await Promise.all([suspects, workspace.repository?.backend()]);
  if (!whole || !found || state.start.inherited?.length) return { steps: await stepsOf(flow) };
  const paths = new Set([...found, ...whole.dirty.keys(), path]);
  const baseline = whole.narrowedTo(paths);
  const [before, now] = [new Map<string, FileState>(), new Map<string, FileState>()];
  const algorithm = state.start.head?.length === 64 ? 'sha256' : 'sha1';
  for (const suspect of paths) {
    const known = baseline.files.get(suspect);
    if (known?.mode === SUBMODULE) continue;
    const current = stateOf(workspace.fileAt(suspect).absolute, algorithm, known);
    if (known) before.set(suspect, known);
    if (current) now.set(suspect, current);
  }
  const since = new Since(workspace, baseline, now);
  return { steps: withoutInputs(state, await since.steps(before)), recorded: since.recorded(path) };
}

/** After a rebase a clone lacks that commit, and the whole branch stands in for the change. */
async function startCommit(flow: Flow): Promise<string | null> {
  const { head } = flow.state.start;
  const { repository } = flow;
  return head && ((await repository.resolve(head)) ?? (await forkPoint(flow)) ?? repository.requireCommit(head));
}

/** Leaves out new files that hold a review or a verdict. A program is none, whatever its comments say. */
export function withoutInputs({ events }: State, steps: Step[], pending?: string): Step[] {
  const inputs = new Set([...events.map(({ input }) => input), pending]);
  const mayBeInput = (path: string) => /\.jsonc?$/i.test(path) || isMarkdown(path) || !languageOf(path, '');
  return steps.filter(
    ({ path, before, after }) => before || !after?.sha256 || !inputs.has(after.sha256) || !mayBeInput(path),
  );
}

/** The workflow's own spec is not on its budget. */
export function scopeOf({ config, limits, spec }: State, steps: Step[]): Promise<Scope> {
  const exclude = [...config.scope.exclude, ...(spec === null ? [] : [literalPattern(spec)])];
  return measure(steps, { ...config, scope: { ...config.scope, maxLoc: limits.loc, maxFiles: limits.files, exclude } });
}

/** The whole change, docs and our own files aside. */
export async function boundOf({ workspace, state }: Flow, steps: Step[]): Promise<Bound[]> {
  const purposeOf = classifier(state);
  const files = steps
    .flatMap(({ path, before, after }) => [
      ...(before && before.path !== path ? [{ path: before.path, after: undefined }] : []),
      { path, after },
    ])
    .filter(({ path }) => !['own', 'doc'].includes(purposeOf(path)));
  const ids = await idsAfterFilters(
    workspace.root,
    files.flatMap(({ path, after }) => (after && isRegular(after) ? path : [])),
  );
  return files.map(({ path, after }) => ({
    path,
    mode: after?.mode ?? null,
    sha256: after?.sha256 ?? null,
    blob: ids.get(path) ?? after?.blob ?? null,
  }));
}

/** The spec is outside the gates and the budget, so no program may go by that name. */
export function specNamed(workspace: Workspace, typed: string | undefined): string | undefined {
  const path = typed === undefined ? undefined : pathFromRoot(workspace, typed);
  if (path === undefined || (isMarkdown(path) && !isOwn(path, workspace.config()))) return path;
  throw new WitnessError('usage', `${typed} cannot be the spec. Name a Markdown file of your own.`);
}

export const isMarkdown = (path: string) => /\.(?:md|markdown)$/i.test(path);

/** The spec that was named, or else the one Markdown file among the specs that the workflow has written. */
export async function specOf(flow: Flow): Promise<string | undefined> {
  if (flow.state.spec !== null) return flow.state.spec;
  const isSpec = matcher(flow.state.config.workflow.specs);
  const [only, other] = (await stepsOf(flow)).filter(({ path, after }) => after && isMarkdown(path) && isSpec(path));
  return other ? undefined : only?.path;
}
