import { WitnessError } from '../../ledger/errors.js';
import { memoized } from '../base/memo.js';
import type { Noted, ProgressOption } from '../base/options.js';
import type { Outcome } from '../base/outcome.js';
import { typeOf } from '../match/find/candidates.js';
import { Judge } from '../match/judge.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { answerTo, type Containment, outcomeOf } from './answer.js';
import { type Question, questionsOf } from './questions.js';
import { dateOf, filesIn, prefetchIn, type Target, targetsOf } from './targets.js';
import { type Job, spread } from './threads.js';

export interface ContainsOptions extends WorkspaceOptions, ProgressOption {
  /** A revision, a range, a registered id or a patch file. By default every registered fix. */
  fix?: string;
  /** Revisions, globs of tags or branches, folders and archives. */
  in: string[];
}

export interface ContainsResult extends Noted {
  ok: boolean;
  /** 'not-run' where nothing is lacking, and yet text cannot say that the fix is there. */
  outcome: Outcome['outcome'];
  /** For each fix in turn, each target. */
  results: Containment[];
}

/** Says of each target whether it has the fix, by content alone. */
export function contains(options: ContainsOptions): Promise<ContainsResult> {
  return Workspace.use(options, async (workspace) => {
    if (!Array.isArray(options.in) || options.in.length === 0)
      throw new WitnessError('usage', "--in must name a target, as in: --in 'v*'");
    const results = await containments(workspace, await targetsOf(workspace, options.in), options);
    const outcome = results.every(({ verdict }) => verdict === 'no-code') ? 'not-run' : outcomeOf(results);
    return { ok: outcome === 'passed', outcome, results, notes: workspace.notes };
  });
}

export async function containments(
  workspace: Workspace,
  targets: Target[],
  { fix, onProgress }: Pick<ContainsOptions, 'fix' | 'onProgress'>,
): Promise<Containment[]> {
  const job = await containsJob(workspace, { fix, targets });
  const results = await spread(workspace, { name: 'contains', given: { fix, targets } }, job, onProgress);
  const fixes = results.length / targets.length;
  return results.map(
    (_, at) => results[(at % targets.length) * fixes + Math.floor(at / targets.length)] as Containment,
  );
}

/** Each fix in the first target, then each in the next: a target is opened once. */
export async function containsJob(
  workspace: Workspace,
  { fix, targets }: { fix?: string; targets: Target[] },
): Promise<Job<Containment>> {
  const judge = new Judge();
  const questions = await questionsOf(workspace, judge, fix);
  const paths = new Set(
    questions.flatMap((one) => ('patch' in one ? one.patch.hunks : [one.marked]).map(({ file }) => file)),
  );
  const types = new Set([...paths].map(typeOf));
  const open = memoized(2, (target: Target) => filesIn(workspace, target, (path) => types.has(typeOf(path))));
  await prefetchIn(workspace, targets, paths);
  return {
    size: questions.length * targets.length,
    // Each thread would read a folder or an archive for itself.
    isWide: targets.every(({ commit }) => commit),
    async run(indexes) {
      const results: Containment[] = [];
      for (const index of indexes) {
        const target = targets[Math.floor(index / questions.length)] as Target;
        const question = questions[index % questions.length] as Question;
        const [date, files] = await Promise.all([dateOf(workspace, target), open(target)]);
        const answer = await answerTo(judge, question, files, 'all');
        results.push({ fix: question.name, subject: question.subject, target: target.name, date, ...answer });
      }
      return results;
    },
  };
}
