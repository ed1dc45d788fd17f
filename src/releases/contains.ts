import { WitnessError } from '../../ledger/errors.js';
import type { Noted, ProgressOption } from '../base/options.js';
import type { Outcome } from '../base/outcome.js';
import { mayHost, typeOf } from '../match/find/candidates.js';
import { Judge } from '../match/judge.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { affectedBy, type Facts, NO_CODE } from './affected.js';
import { type Answer, answerTo, type Containment, outcomeOf } from './answer.js';
import { type Asking, assess, type Case } from './assess.js';
import { type Contents, Opener } from './contents.js';
import { pathsOf, type Question, questionsOf } from './questions.js';
import type { Statement, StatementOptions } from './statements/statement.js';
import { dateOf, prefetchIn, type Target, targetsOf } from './targets.js';
import { type Job, spread } from './threads.js';

export interface ContainsOptions extends WorkspaceOptions, ProgressOption, StatementOptions {
  /**
   * Each a revision, a range, `A+B`, a registered id, a patch file, an OSV record or a folder of those two. By default every
   * registered fix.
   */
  fix?: string | string[];
  /** Revisions, globs of tags or branches, folders and archives. */
  in: string[];
  /** The commit that brought the bug in. */
  introduced?: string;
}

export interface ContainsResult extends Noted, Partial<Statement> {
  ok: boolean;
  /** 'not-run' where nothing is affected, and yet it cannot tell of something. */
  outcome: Outcome['outcome'];
  /** For each fix in turn, each target. */
  results: Containment[];
}

/** Says of each target whether it has the fix, and whether it has the bug. */
export function contains(options: ContainsOptions): Promise<ContainsResult> {
  return Workspace.use(options, async (workspace) => {
    if (!Array.isArray(options.in) || options.in.length === 0)
      throw new WitnessError('usage', "--in must name a target, as in --in 'v*' or, in the library, in: ['v*']");
    const isStated = options.format !== undefined || options.sign || options.key !== undefined;
    const write = isStated && (await import('./statements/statement.js')).writerFor(workspace, options);
    const targets = await targetsOf(workspace, options.in);
    const { questions, results } = await containments(workspace, targets, options);
    const outcome = outcomeOf(results);
    const statement = write && (await write({ questions, targets, results }));
    return { ok: outcome === 'passed', outcome, results, ...statement, notes: workspace.notes };
  });
}

export async function containments(
  workspace: Workspace,
  targets: Target[],
  { fix, introduced, format, onProgress }: Omit<ContainsOptions, 'in'>,
): Promise<{ questions: Question[]; results: Containment[] }> {
  const given = { fixes: [fix ?? []].flat(), targets };
  const job = await containsJob(workspace, given);
  const { questions } = job;
  if (introduced !== undefined && questions.length > 1)
    throw new WitnessError('usage', '--introduced goes with one fix. An advisory can name the commit for each.');
  const stated =
    introduced === undefined
      ? undefined
      : [await workspace.requireRepository('--introduced').requireCommit(introduced)];
  for (const { commit } of stated ? (questions[0]?.forms?.[0] ?? []) : [])
    if (commit && (await workspace.repository?.holds(stated?.[0] ?? '', commit)))
      throw new WitnessError(
        'usage',
        `--introduced must name a commit from before the fix, and ${introduced} has the fix`,
      );
  const seen = await spread(workspace, { name: 'contains', given }, job, onProgress);
  const cases = questions.map<Case>((question, at) => ({
    question,
    facts: targets.map((_, target) => seen[target * questions.length + at] as Seen),
    introduced: stated ?? question.advisory?.introduced ?? [],
  }));
  await assess({ ...job, workspace, targets }, cases, {
    isShown: questions.length === 1 || format === 'osv',
    everyCommit: format === 'osv',
  });
  const dates = await Promise.all(targets.map((target) => dateOf(workspace, target)));
  const results = cases.flatMap(({ question: { name, subject }, facts, introduced: [first], isEstimate }) =>
    facts.map(
      (one, at): Containment => ({
        fix: name,
        subject,
        target: targets[at]?.name ?? '',
        date: dates[at] ?? null,
        verdict: one.verdict,
        ...affectedBy(one),
        introduced: first ?? null,
        ...(isEstimate && { estimated: true }),
        fixedBy: one.fixedBy ?? null,
        hunks: one.hunks,
        unfixed: one.verdict === 'rewritten' ? [] : one.unfixed,
      }),
    ),
  );
  if (results.every(({ why }) => why === NO_CODE))
    for (const one of results) Object.assign(one, { affected: null, why: `${NO_CODE}. Is it the right target?` });
  return { questions, results };
}

type Seen = Answer & Facts;

/** Each fix in the first target, then each in the next: a target is opened once. */
export async function containsJob(
  workspace: Workspace,
  { fixes, targets }: { fixes: string[]; targets: Target[] },
): Promise<Job<Seen> & Pick<Asking, 'judge' | 'open'> & { questions: Question[] }> {
  const judge = new Judge();
  const questions = await questionsOf(workspace, judge, fixes);
  const paths = new Set(questions.flatMap(pathsOf));
  const types = new Set([...paths].map(typeOf));
  const opener = new Opener(workspace, (path) => types.has(typeOf(path)) || mayHost(path));
  const opened = new Map<Target, Promise<Contents>>();
  const open = (target: Target) => {
    // Unlike a folder or an archive, a commit is quickly listed again.
    if (!opened.has(target)) for (const other of opened.keys()) if (other.commit) opened.delete(other);
    const contents = opened.get(target) ?? opener.open(target);
    opened.set(target, contents);
    return contents;
  };
  await prefetchIn(workspace, targets, paths);
  return {
    questions,
    judge,
    open,
    size: questions.length * targets.length,
    // Each thread would read a folder or an archive for itself, and cut every fix.
    isWide: targets.length > 1 && targets.every(({ commit }) => commit),
    async run(indexes) {
      const results: Seen[] = [];
      for (const index of indexes) {
        const question = questions[index % questions.length] as Question;
        const files = await open(targets[Math.floor(index / questions.length)] as Target);
        const answer = await answerTo(judge, question, files, 'all');
        const own = answer.verdict === 'no-code' ? new Set(pathsOf(question).map(typeOf)) : undefined;
        const hasSource = !own || [...(await files.list()).keys()].some((path) => own.has(typeOf(path)));
        results.push({ ...answer, hasSource, unopened: [...files.unopened], notChecked: question.notChecked });
      }
      return results;
    },
  };
}
