// Ticked boxes and approved specs, where the config names task lists.
import { existsSync } from 'node:fs';
import { WitnessError } from '../../../ledger/errors.js';
import { matcher } from '../../config/patterns.js';
import { otherName } from '../../git/renames.js';
import { visibleFiles } from '../../git/visible-files.js';
import { committedChange } from '../../workspace/change.js';
import type { GateContext } from '../context.js';
import { type Description, type Finding, findings, type Kind, type Rule } from '../finding.js';
import { compareSpecs } from '../spec-comparison.js';
import { CODES, type Remark, remarkOnFile } from '../task-remark.js';
import { compareTicks } from '../tick-comparison.js';

const TASK_EARNED: Rule = {
  id: 'task-earned',
  summary: 'A ticked box has evidence, and its work is still there',
  help: 'Untick it and use `witness task run`, or have a person run `witness task accept`.',
};

const SPEC_APPROVED: Rule = {
  id: 'spec-approved',
  summary: 'An approved spec stays as it was approved',
  help: 'Put it back, or have a person run `witness spec approve`.',
};

const TASK_REVIEW: Rule = {
  id: 'task-review',
  summary: 'A change to tasks or specs that no run has verified needs review',
  help: 'Check that a person has meant it.',
};

const NO_LIST = 'no file matches "tasks" in the config, so no box was checked';

function described({ id, code, file, line, message }: Remark): Description {
  return { subject: `${file} ${id} ${code}`, title: message, place: { file, line } };
}

export async function tasks(gate: GateContext): Promise<Finding[]> {
  const { workspace, found, baseTree, tip, config, review } = gate;
  workspace.adopt(found ? tip.config : config);

  const paths = await listsOf(gate);
  // The first list may be yet to come, so that only a strict gate takes this for a mistake.
  if (paths.length === 0 && review === 'failed')
    gate.doubts.push({ error: new WitnessError('not-found', NO_LIST), told: true });
  const remarks = [
    ...(await compareTicks(gate, paths)),
    ...(await compareSpecs(workspace, baseTree)),
    ...unwatched(gate, paths),
  ];
  const shown = (codes: readonly Remark['code'][], kind: Kind<'taskProblems' | 'taskNotices'>) => {
    const some = remarks.filter(({ code }) => codes.includes(code));
    return findings(some, described, kind);
  };
  const problem = { outcome: 'failed', key: 'taskProblems' } as const;
  const nothing: Finding = {
    subject: 'tasks',
    title: NO_LIST,
    place: { own: 'config' },
    kind: { rule: TASK_EARNED, outcome: 'not-run' },
  };
  return [
    ...shown(CODES.unearned, { rule: TASK_EARNED, ...problem, tally: 'wrong in tasks' }),
    ...shown(CODES.unapproved, { rule: SPEC_APPROVED, ...problem, tally: 'no longer approved' }),
    ...shown(CODES.forReview, { rule: TASK_REVIEW, outcome: review, key: 'taskNotices' }),
    ...shown(CODES.earned, { rule: TASK_EARNED, outcome: 'passed', tally: 'ticked with evidence' }),
    ...(paths.length === 0 ? [nothing] : []),
  ];
}

/** Each config's patterns count by themselves, so that a branch's `!` takes nothing away. Nor does a rename. */
async function listsOf({ workspace, found, tip, config }: GateContext): Promise<string[]> {
  const matchers = [tip.config.tasks, config.tasks].map((patterns) => matcher(patterns));
  const isList = (path: string) => matchers.some((matches) => matches(path));
  const repository = workspace.requireRepository('a base');
  const paths = new Set((await visibleFiles(workspace.root, repository)).filter(isList));
  const head = await repository.head();
  const change = found && head ? await committedChange(repository, found.commit, head) : undefined;
  for (const { path } of change?.files.filter((file) => !file.after && isList(file.path)) ?? []) {
    const renamed = change && (await otherName(change, path, 'after'));
    if (renamed) paths.add(renamed.path);
  }
  return [...paths].filter((path) => existsSync(workspace.fileAt(path).absolute));
}

/** The lists that the next branch could tick freely. */
function unwatched({ base, config }: GateContext, paths: string[]): Remark[] {
  const [wasList, isList] = [matcher(base.config.tasks), matcher(config.tasks)];
  return paths
    .filter((path) => wasList(path) && !isList(path))
    .map((file) =>
      remarkOnFile(file, 'unwatched', `once this is merged, "tasks" in the config no longer covers ${file}`),
    );
}
