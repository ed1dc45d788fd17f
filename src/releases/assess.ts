// Gathers the facts by which `affectedBy` goes. The history is asked only where the verdict leaves the answer open.

import { patchBetween } from '../match/cut/of-commits.js';
import { namesakes } from '../match/find/candidates.js';
import { locate } from '../match/find/in-tree.js';
import type { Judge } from '../match/judge.js';
import { HALF, TELLING_PARTS } from '../match/thresholds.js';
import { partsOf } from '../match/trace/lineage.js';
import type { FileSet } from '../workspace/file-set.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Facts, verdictOn } from './affected.js';
import { Descent } from './descent.js';
import { blamedIn, type Origin, originsOf, packed } from './origin.js';
import type { Part } from './parts.js';
import type { Question } from './questions.js';
import { dateOf, type Target } from './targets.js';

export interface Asking {
  workspace: Workspace;
  judge: Judge;
  targets: Target[];
  open(target: Target): Promise<FileSet>;
}

export interface Case {
  question: Question;
  /** One for each target. They are filled in. */
  facts: Facts[];
  /** The commits that brought the bug in, as far as they are known. */
  introduced: string[];
}

const commitsOf = ({ forms = [] }: Question) => forms.flat().flatMap(({ commit }) => commit ?? []);
const isOpen = ({ verdict }: Facts) => verdict === 'rewritten' || verdict === 'no-code';

/** With `isShown`, the commit that brought the bug in is wanted also where no answer depends on it. */
export async function assess(asking: Asking, all: Case[], isShown: boolean): Promise<void> {
  const { workspace, judge, targets } = asking;
  const cases = all.filter(({ facts, introduced }) =>
    facts.some((one, at) =>
      one.verdict === 'present'
        ? targets[at]?.commit && (isShown || !one.isPlain || introduced.length > 0)
        : isOpen(one) || isShown || targets[at]?.commit,
    ),
  );
  const descent = await Descent.of(
    workspace.repository,
    cases.flatMap(({ question, introduced }) => [...commitsOf(question), ...introduced]),
    targets.flatMap(({ commit }) => commit ?? []),
  );
  if (!descent) return;
  const traced: { one: Case; parts: Part[] }[] = [];
  for (const one of cases) {
    const { forms = [] } = one.question;
    const head = descent.graph.tip.oid;
    const parts = forms.find((form) => descent.leadsTo(form[0]?.commit ?? '', head)) ?? forms[0] ?? [];
    if (one.introduced.length === 0)
      one.introduced = await blamedIn(workspace.requireRepository('a revision'), descent.graph, parts);
    for (const at of targets.keys()) await byDescent(asking, descent, one, at);
    const isWanted = (facts: Facts) => isOpen(facts) && !facts.fixedBy && facts.hasOrigin === undefined;
    if (
      one.facts.some(isWanted) ||
      (isShown && one.introduced.length === 0 && one.facts.some(({ verdict }) => verdict !== 'present'))
    )
      traced.push({ one, parts });
  }
  const origins = await originsOf(
    workspace,
    judge,
    descent.graph,
    traced.map(({ parts }) => parts),
  );
  for (const [index, { one }] of traced.entries()) {
    const origin = origins[index];
    if (!origin) continue;
    if (one.introduced.length === 0) one.introduced = [origin.commit];
    for (const [at, facts] of one.facts.entries()) {
      const target = targets[at] as Target;
      if (!isOpen(facts) || facts.fixedBy || facts.hasOrigin !== undefined) continue;
      facts.origin = { commit: origin.commit, isStated: false };
      if (target.commit && descent.areRelated(origin.commit, target.commit))
        facts.hasOrigin = (await descent.copyIn(origin.commit, target.commit)) !== undefined;
      if (!facts.isBeforeFix && !facts.hasOrigin)
        facts.hasOldLines = await hasLines(judge, await asking.open(target), origin);
    }
  }
}

async function byDescent(asking: Asking, descent: Descent, { question, facts, introduced }: Case, at: number) {
  const [target, own] = [asking.targets[at] as Target, facts[at] as Facts];
  const { commit } = target;
  if (!commit) return;
  for (const form of question.forms ?? []) {
    const copies = await Promise.all(form.map((part) => part.commit && descent.copyIn(part.commit, commit)));
    if (copies.every(Boolean)) own.fixedBy ??= copies.at(-1);
  }
  own.isBeforeFix = !own.fixedBy && commitsOf(question).some((fix) => descent.leadsTo(commit, fix));
  const asked = own.fixedBy || (own.verdict === 'present' && !own.isBeforeFix) ? [] : introduced;
  for (const origin of asked.filter((one) => descent.areRelated(one, commit))) {
    own.origin = { commit: origin, isStated: true };
    own.hasOrigin =
      (await descent.copyIn(origin, commit)) !== undefined ||
      (!descent.leadsTo(commit, origin) && (await hasChange(asking, origin, target)));
    if (own.hasOrigin) break;
  }
  own.verdict = verdictOn(own);
}

/** Whether a line has taken over what a commit did, without saying so. */
async function hasChange({ workspace, judge, open }: Asking, commit: string, target: Target): Promise<boolean> {
  const {
    parents: [parent],
    date,
  } = await workspace.requireRepository('a revision').commit(commit);
  if (Date.parse((await dateOf(workspace, target)) ?? '') < Date.parse(date)) return false;
  const patch = await patchBetween(workspace, judge, parent, commit);
  const { verdict } = await locate(judge, patch, await open(target), 'none');
  return verdict === 'present' || verdict === 'partial';
}

/** Lines that stand beside a guard are in fixed code too, so of those only the earlier forms count. */
async function hasLines(judge: Judge, files: FileSet, { lines }: Origin): Promise<boolean> {
  let found = 0;
  const telling = lines.filter(({ last }) => partsOf(last).length >= TELLING_PARTS);
  for (const { writers, isRemoved, last } of telling) {
    const forms = writers.map(({ text }) => packed(text)).filter((text) => isRemoved || text !== packed(last));
    const paths = await Promise.all(
      [...new Set(writers.map(({ path }) => path))].map((path) => namesakes(files, path)),
    );
    const texts = await Promise.all(paths.flat().map((path) => judge.text(files, path)));
    if (texts.some((one) => one?.text.split('\n').some((line) => forms.includes(packed(line))))) found++;
  }
  return found > 0 && found >= HALF * telling.length;
}
