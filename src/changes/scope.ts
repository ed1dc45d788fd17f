import { WitnessError } from '../../ledger/errors.js';
import { mapPooled } from '../base/collections.js';
import type { Noted } from '../base/options.js';
import { shellWord } from '../base/wording.js';
import { CONFIG_FILE, type Config, parseConfig } from '../config/config.js';
import { matcher } from '../config/patterns.js';
import { checkedOption, Patterns } from '../config/values.js';
import { filesOf, SUBMODULE } from '../git/checkout.js';
import { attempt, documentAt } from '../workspace/committed.js';
import { isOwn, kindOf } from '../workspace/file-kinds.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { deviationFrom } from './against-commit.js';
import { surveySince } from './attribution.js';
import { loadBaseline } from './baseline.js';
import { Contents } from './contents.js';
import { type Scope, usedBy } from './scope-line.js';
import { countLines, type Step, withRenames } from './steps.js';
import { survey } from './survey.js';

/** Their earlier versions then come from Git in one go. */
const FILES_AT_ONCE = 16;

/** Where people and agents keep their plans, beside the folders of specs. Only Markdown is taken for one. */
const PLANS = [
  'plans/',
  'plan.md',
  'PLAN.md',
  '*[._-]plan.md',
  'tasks.md',
  'TASKS.md',
  'spec.md',
  'SPEC.md',
  '*.spec.md',
];

export interface ScopeOptions extends WorkspaceOptions {
  /** Measure against this baseline. */
  since?: string;
  /** Measure against the merge base with this revision. With neither, against HEAD. */
  base?: string;
  maxLoc?: number;
  maxFiles?: number;
  /** More gitignore patterns to leave out. */
  exclude?: string[];
}

/** How large a change is, against the limits that the config had before it. */
export function scope(options: ScopeOptions = {}): Promise<Scope & Noted> {
  return Workspace.use(options, async (workspace) => {
    if (options.since !== undefined && options.base !== undefined)
      throw new WitnessError('usage', 'give --since or --base, not both');
    // The limits come from an earlier config, but whoever has just misspelt one expects it to hold.
    workspace.config();
    const more = checkedOption(Patterns, options.exclude ?? [], '--exclude');
    const { config, steps } =
      options.since === undefined
        ? await sinceCommit(workspace, options.base)
        : await sinceBaseline(workspace, options.since);
    const { maxLoc = config.scope.maxLoc, maxFiles = config.scope.maxFiles } = options;
    const settings = { ...config.scope, maxLoc, maxFiles, exclude: [...config.scope.exclude, ...more] };
    const result = await measure(steps, { ...config, scope: settings });
    if (result.ok) refuseEditsInside(steps.filter(({ path }) => result.uncounted.includes(path)));
    return { ...result, notes: workspace.notes };
  });
}

/** A submodule that points to another commit is a small change. One whose files were edited may be of any size. */
function refuseEditsInside(submodules: Step[]): void {
  const edited = submodules.find(({ before, after }) => before?.blob === after?.blob);
  if (!edited) return;
  const path = shellWord(edited.path);
  throw new WitnessError(
    'git',
    `${edited.path} is a repository of its own, so the lines that changed in it were not counted. Run \`witness scope\` in it, and pass --exclude ${path} here.`,
  );
}

async function sinceBaseline(workspace: Workspace, name: string): Promise<{ config: Config; steps: Step[] }> {
  const baseline = loadBaseline(workspace, name);
  return { config: baseline.config, steps: (await surveySince(workspace, baseline, 'scope')).steps };
}

async function sinceCommit(workspace: Workspace, base: string | undefined): Promise<{ config: Config; steps: Step[] }> {
  const found = base === undefined ? undefined : await (await import('../workspace/base.js')).findBase(workspace, base);
  const commit = found?.commit ?? (await workspace.requireRepository('scope').head()) ?? null;
  const steps = await stepsSinceCommit(workspace, commit);
  const name = base ?? 'HEAD';
  if (steps.some(({ path }) => path === CONFIG_FILE))
    workspace.note(`${CONFIG_FILE} has changed. The limits are those of ${name}.`);
  const config = await attempt(async () =>
    parseConfig(commit === null ? undefined : await documentAt(workspace, commit, workspace.fileAt(CONFIG_FILE))),
  );
  if (!(config instanceof WitnessError)) return { config, steps };
  // The repair itself needs no limits.
  if (steps.every(({ path }) => path === CONFIG_FILE)) return { config: parseConfig(), steps };
  throw new WitnessError(
    config.code,
    `the limits are those of ${name}, whose config is broken. Commit its repair there first. ${config.message}`,
  );
}

export async function stepsSinceCommit(workspace: Workspace, commit: string | null): Promise<Step[]> {
  const [now, committed] = await Promise.all([
    survey(workspace.requireRepository('scope'), undefined, true),
    filesOf(workspace.root, commit),
  ]);
  const { dirty } = await deviationFrom(workspace.root, committed, now);
  const contents = new Contents(workspace);
  const steps = dirty.sort().map((path) => {
    const [stored, state] = [committed.get(path), now.files.get(path)];
    return { path, before: stored && contents.committed(path, stored), after: state && contents.working(path, state) };
  });
  return withRenames(steps);
}

export function testMatcher({ scope }: Config): (path: string) => boolean {
  return scope.tests ? matcher(scope.tests) : (path) => kindOf(path) === 'test';
}

export async function measure(steps: Step[], config: Config): Promise<Scope> {
  const { exclude, tests: _, ...limits } = config.scope;
  const isSpec = matcher(config.workflow.specs, matcher(PLANS));
  const isPlanning = (path: string) => /\.(?:md|markdown)$/i.test(path) && isSpec(path);
  const isExcluded = matcher(exclude, (path) => isOwn(path, config) || kindOf(path) === 'lock' || isPlanning(path));
  const isTest = testMatcher(config);
  const code = { added: 0, deleted: 0 };
  const tests = { added: 0, deleted: 0 };
  const excluded: string[] = [];
  const uncounted: string[] = [];
  let files = 0;
  await mapPooled(steps, FILES_AT_ONCE, async (step) => {
    // A file that is renamed out of the code, or into it, counts as code.
    const paths = [step.path, step.before?.path ?? step.path].filter((path) => !isExcluded(path));
    if (paths.length === 0) {
      excluded.push(step.path);
      return;
    }
    if (step.after?.mode === SUBMODULE) uncounted.push(step.path);
    const tally = paths.every(isTest) ? tests : code;
    const { added, deleted } = await countLines(step);
    tally.added += added;
    tally.deleted += deleted;
    if (tally === code) files++;
  });
  const used = usedBy({ files, ...code, tests, limits });
  const exceeded = (['maxFiles', 'maxLoc', 'maxTestLoc'] as const).filter((limit) => used[limit] > limits[limit]);
  const net = code.added - code.deleted;
  return { ok: exceeded.length === 0, files, ...code, net, tests, excluded, uncounted, limits, exceeded };
}
