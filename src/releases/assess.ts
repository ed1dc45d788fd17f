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
import type { Answer } from './answer.js';
import { Descent } from './descent.js';
import { blamedIn, type Origin, originsOf, packed } from './origin.js';
import type { Part } from './parts.js';
import { pathsOf, type Question } from './questions.js';
import { dateOf, type Target } from './targets.js';
import { type Twin, twinOf } from './twin.js';

export interface Asking {
  workspace: Workspace;
  judge: Judge;
  targets: Target[];
  open(target: Target): Promise<FileSet>;
}

export interface Case {
  question: Question;
  /** One for each target. They are filled in. */
  facts: (Facts & Answer)[];
  /** The commits that brought the bug in, as far as they are known. */
  introduced: string[];
  /** Nobody has stated them. */
  isEstimate?: true;
}

/** A target, with the commit that stands for it in the history if there is one. */
type Placed = { facts: Facts; target: Target; commit?: string };

const commitsOf = ({ forms = [] }: Question) => forms.flat().flatMap(({ commit }) => commit ?? []);
const isOpen = ({ verdict, fixedBy, hasOrigin }: Facts) =>
  (verdict === 'rewritten' || verdict === 'no-code') && !fixedBy && hasOrigin === undefined;

/** The commit that brought the bug in `isShown` also where no answer depends on it. A range needs `everyCommit`, the backports too. */
export async function assess(
  asking: Asking,
  all: Case[],
  { isShown, everyCommit }: Record<'isShown' | 'everyCommit', boolean>,
): Promise<void> {
  const { workspace, judge, targets } = asking;
  const { repository } = workspace;
  const isSettled = ({ verdict, isPlain }: Facts, at: number, { introduced }: Case) =>
    verdict === 'present' && (!targets[at]?.commit || (isPlain && introduced.length === 0 && !everyCommit));
  const cases = all.filter(
    (one) => commitsOf(one.question).length > 0 && one.facts.some((facts, at) => !isSettled(facts, at, one)),
  );
  if (!repository || cases.length === 0 || !(await Descent.isKnownIn(repository))) return;
  const [twins, paths] = [[] as (Twin | undefined)[], [...new Set(cases.flatMap(({ question }) => pathsOf(question)))]];
  for (const target of targets)
    twins.push(target.commit ? undefined : await twinOf(repository, await asking.open(target), paths));
  const descent = await Descent.of(repository, [
    ...cases.flatMap(({ question, introduced }) => [...commitsOf(question), ...introduced]),
    ...[...targets, ...twins].flatMap((one) => one?.commit ?? []),
  ]);

  const traced: { one: Case; parts: Part[]; places: Placed[] }[] = [];
  for (const one of cases) {
    const { forms = [] } = one.question;
    const parts = forms.find((form) => descent.leadsTo(form[0]?.commit ?? '', descent.graph.tip.oid)) ?? forms[0] ?? [];
    // No bug comes in after its fix.
    one.introduced = one.introduced.filter(
      (origin) => !commitsOf(one.question).every((fix) => descent.leadsTo(fix, origin)),
    );
    if (one.introduced.length === 0) one.introduced = await blamedIn(repository, descent.graph, parts);
    const places: Placed[] = [];
    for (const [at, facts] of one.facts.entries()) {
      const [target, twin] = [targets[at] as Target, twins[at]];
      const files = new Set([...facts.hunks.map(({ file }) => file), ...pathsOf(one.question)]);
      const isTwin = twin && (await Promise.all([...files].map(twin.agrees))).every(Boolean);
      places.push({ facts, target, commit: isTwin ? twin.commit : target.commit });
    }
    for (const place of places) await byDescent(asking, descent, one, place);
    const isWanted = isShown && one.introduced.length === 0 && one.facts.some(({ verdict }) => verdict !== 'present');
    if (isWanted || one.facts.some(isOpen)) traced.push({ one, parts, places });
  }
  const fixes = traced.map(({ parts }) => parts);
  const origins = await originsOf(workspace, judge, descent.graph, fixes);
  for (const [at, { one, places }] of traced.entries()) {
    const origin = origins[at];
    if (!origin) continue;
    if (one.introduced.length === 0) Object.assign(one, { introduced: [origin.commit], isEstimate: true });
    for (const { facts, target, commit } of places.filter(({ facts }) => isOpen(facts))) {
      facts.origin = { commit: origin.commit, isStated: false };
      if (commit && descent.areRelated(origin.commit, commit))
        facts.hasOrigin = (await descent.copyIn(origin.commit, commit)) !== undefined;
      if (!facts.isBeforeFix && !facts.hasOrigin)
        facts.hasOldLines = await hasLines(judge, await asking.open(target), origin);
    }
  }
}

async function byDescent(asking: Asking, descent: Descent, { question, introduced }: Case, place: Placed) {
  const { facts, commit } = place;
  if (!commit) return;
  for (const form of question.forms ?? []) {
    const copies = await Promise.all(form.map((part) => part.commit && descent.copyIn(part.commit, commit)));
    if (copies.every(Boolean)) facts.fixedBy ??= copies.at(-1);
  }
  facts.isBeforeFix = !facts.fixedBy && commitsOf(question).some((fix) => descent.leadsTo(commit, fix));
  const asked = facts.fixedBy || (facts.verdict === 'present' && !facts.isBeforeFix) ? [] : introduced;
  for (const origin of asked.filter((one) => descent.areRelated(one, commit))) {
    facts.origin = { commit: origin, isStated: true };
    facts.hasOrigin =
      (await descent.copyIn(origin, commit)) !== undefined ||
      (!descent.leadsTo(commit, origin) && (await hasChange(asking, origin, place)));
    if (facts.hasOrigin) break;
  }
  facts.verdict = verdictOn(facts);
}

/** Whether a line has taken over what a commit did, without saying so. */
async function hasChange({ workspace, judge, open }: Asking, commit: string, place: Placed): Promise<boolean> {
  const { parents, date } = await workspace.requireRepository('a revision').commit(commit);
  if (Date.parse((await dateOf(workspace, place)) ?? '') < Date.parse(date)) return false;
  const patch = await patchBetween(workspace, judge, parents[0], commit);
  const { verdict } = await locate(judge, patch, await open(place.target), 'none');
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
