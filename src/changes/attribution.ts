import { byCodeUnits } from '../../ledger/canonical.js';
import type { Workspace } from '../workspace/workspace.js';
import { isRegular } from './against-commit.js';
import type { Baseline } from './baseline.js';
import { Contents } from './contents.js';
import { discardsAmong } from './discards.js';
import type { FileState } from './hashing.js';
import { type ChangeKind, countLines, kindOfStep, type Step, withRenames } from './steps.js';
import { survey } from './survey.js';

export interface Change {
  path: string;
  kind: ChangeKind;
  /** The earlier path of a renamed file. */
  from: string | null;
  attribution: 'run' | 'pre-existing' | 'ambiguous';
  added: number;
  deleted: number;
  /** Of the file as it is now. */
  sha256: string | null;
  /** Why it is ambiguous. */
  why?: string;
  /** A copy of the work that was discarded. */
  saved?: string;
}

export function differingPaths(before: Map<string, FileState>, after: Map<string, FileState>): string[] {
  const paths = [...before.keys()].filter((path) => !after.has(path));
  for (const [path, now] of after) {
    const then = before.get(path);
    if (then?.sha256 !== now.sha256 || then.mode !== now.mode) paths.push(path);
  }
  return paths.sort(byCodeUnits);
}

async function changeOf(step: Step, attribution: Change['attribution']): Promise<Change> {
  const kind = kindOfStep(step);
  const from = kind === 'renamed' ? (step.before?.path ?? null) : null;
  return { path: step.path, kind, from, attribution, ...(await countLines(step)), sha256: step.after?.sha256 ?? null };
}

/** The way from a baseline to the files as they are now. */
export class Since {
  readonly #baseline: Baseline;
  readonly #now: Map<string, FileState>;
  readonly #contents: Contents;

  constructor(workspace: Workspace, baseline: Baseline, now: Map<string, FileState>) {
    this.#baseline = baseline;
    this.#now = now;
    this.#contents = new Contents(workspace);
  }

  /** What has happened since, whoever did it. `before` may be the part of the baseline that was looked at again. */
  steps(before = this.#baseline.files): Promise<Step[]> {
    const steps = differingPaths(before, this.#now).map((path) => {
      const state = this.#now.get(path);
      return { path, before: this.recorded(path), after: state && this.#contents.working(path, state) };
    });
    return withRenames(steps);
  }

  recorded(path: string) {
    const state = this.#baseline.files.get(path);
    return state && this.#contents.recorded(path, state, this.#baseline.uncopied.includes(path));
  }

  /** One row for each step: the run's, unless there is a doubt. */
  async attribute(steps: Step[]): Promise<Change[]> {
    const discards = discardsAmong(steps);
    const ignored = new Set(this.#baseline.ignored);
    const changes: Change[] = [];
    for (const step of steps) {
      const earlier = [...new Set([step.before?.path ?? step.path, step.path])].filter((path) =>
        this.#baseline.dirty.has(path),
      );
      let doubt: Pick<Change, 'why' | 'saved'> | undefined;
      for (const path of earlier) if (await discards(this.#earlierStep(path), step)) doubt ??= this.#discarded(path);
      if (!step.before && foldersAndSelf(step.path).some((path) => ignored.has(path))) {
        doubt = { why: 'it was ignored at the baseline, so its content then is not known' };
      }
      changes.push({ ...(await changeOf(step, doubt ? 'ambiguous' : 'run')), ...doubt });
    }
    return changes;
  }

  /** What differed from HEAD at the baseline, and no step has touched. */
  async preExisting(steps: Step[]): Promise<Change[]> {
    const touched = new Set(steps.flatMap(({ path, before }) => [path, before?.path]));
    const earlier = [...this.#baseline.dirty.keys()]
      .filter((path) => !touched.has(path))
      .map((path) => this.#earlierStep(path));
    const changes: Change[] = [];
    for (const step of await withRenames(earlier)) changes.push(await changeOf(step, 'pre-existing'));
    return changes;
  }

  #earlierStep(path: string): Step {
    const stored = this.#baseline.dirty.get(path);
    return { path, before: stored ? this.#contents.committed(path, stored) : undefined, after: this.recorded(path) };
  }

  #discarded(path: string): Pick<Change, 'why' | 'saved'> {
    const state = this.#baseline.files.get(path);
    if (!state) return { why: 'it had been deleted before the run, and is back' };
    const why = 'work from before the run, which was not committed, has been discarded';
    if (isRegular(state)) return { why, saved: this.#contents.savedPath(state) };
    return { why: `${why}: it pointed to ${state.target ?? state.blob}` };
  }
}

/** Surveys the working tree, for the way to it from a baseline. */
export async function surveySince(workspace: Workspace, baseline: Baseline, purpose: string) {
  const now = await survey(workspace.requireRepository(purpose), baseline);
  const since = new Since(workspace, baseline, now.files);
  return { now, since, steps: await since.steps() };
}

/** `a/`, `a/b/` and `a/b/c`, for `a/b/c`. */
function foldersAndSelf(path: string): string[] {
  return [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index + 1));
}
