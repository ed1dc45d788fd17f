// The base's blessed rules, run from a copy of the base, on the base and on the working tree.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { WitnessError } from '../../../ledger/errors.js';
import { groupBy } from '../../base/collections.js';
import { memoized } from '../../base/memo.js';
import { permitOf } from '../../checks/rules/blessings.js';
import { findingsOf, type RuleFinding, runCheck } from '../../checks/rules/executor.js';
import { newAmong } from '../../checks/rules/new-findings.js';
import { digestOfRule, RULES, ruleFolder, ruleIds } from '../../checks/rules/rule.js';
import { candidatesIn, folderForCopies, leftOutOf, runnableRule, unseenBy } from '../../checks/rules/run.js';
import type { Config } from '../../config/config.js';
import { copyOfCommit } from '../../git/checkout.js';
import { otherName } from '../../git/renames.js';
import type { Base } from '../../workspace/base.js';
import { committedChange } from '../../workspace/change.js';
import { entriesUnder } from '../../workspace/entries.js';
import { isOwn } from '../../workspace/file-kinds.js';
import { CommitTree } from '../../workspace/tree.js';
import { Workspace } from '../../workspace/workspace.js';
import type { GateContext } from '../context.js';
import { type Description, type Finding, findings, type Outcome, type Rule } from '../finding.js';
import type { GateResult } from '../result.js';

const RULE_HOLDS: Rule = {
  id: 'rule-holds',
  summary: "A branch adds no finding of the base's rules",
  help: 'Mend the code. `witness rule run` shows all findings.',
};

const RULE_CHANGED: Rule = {
  id: 'rule-changed',
  summary: 'A change to a rule needs review',
  help: 'Read it: once merged and blessed, it runs in CI.',
};

type Verdicts = Pick<GateResult, 'ruleFindings' | 'rulesRun' | 'rulesNotRun' | 'ruleChanges'> & {
  doubt?: WitnessError;
};

export async function rules({ workspace, found, tip, doubts }: GateContext): Promise<Finding[]> {
  if (!found) return [];
  const { ruleFindings, ruleChanges, rulesNotRun, rulesRun, doubt } = await compareRules(workspace, found, tip.config);
  if (doubt) doubts.push({ error: doubt });
  const ofRule = (id: string, title: string) => ({ subject: id, title, place: { file: `${RULES}/${id}/rule.json` } });
  const inCode = ({ id, file, line, message }: RuleFinding): Description => ({
    subject: `${id} ${file} ${message}`,
    title: `${id}  ${message}`,
    details: [`in ${file}${line === null ? '' : `:${line}`}`],
    place: { file, line },
  });
  const kept = rulesRun.filter(({ id }) => !ruleFindings.some((finding) => finding.id === id));
  const holding = <Key>(key: Key, outcome: Outcome, tally: string) => ({ rule: RULE_HOLDS, outcome, key, tally });
  const changed = ({ id, change }: (typeof ruleChanges)[number]) => ofRule(id, `rule ${change}: ${id}`);
  const notRun = ({ id, why }: (typeof rulesNotRun)[number]) => ofRule(id, `rule ${id} not run: ${why}`);
  return [
    ...findings(ruleFindings, inCode, holding('ruleFindings', 'failed', 'found by rules')),
    ...findings(ruleChanges, changed, { rule: RULE_CHANGED, outcome: 'notice', key: 'ruleChanges' }),
    ...findings(rulesNotRun, notRun, holding('rulesNotRun', 'not-run', 'of the rules not run')),
    ...findings(kept, ({ id }) => ofRule(id, `rule ${id}`), holding('rulesRun', 'passed', 'of the rules kept')),
  ];
}

/** `config` is that of the base's tip. `doubt` is set where a rule that should have run has broken. */
async function compareRules(workspace: Workspace, base: Base, config: Config) {
  const repository = workspace.requireRepository('a rule');
  const copies = folderForCopies(workspace);
  const rootOf = memoized(2, async (commit) => {
    const root = join(copies, commit, ...repository.prefix);
    if ((await new CommitTree(repository, commit).tracks(RULES)) || commit === base.commit)
      await copyOfCommit(repository.location.top, commit, join(copies, commit));
    mkdirSync(root, { recursive: true });
    return root;
  });
  const inCopy = async <T>(commit: string, work: (copy: Workspace) => Promise<T>) =>
    Workspace.use({ root: await rootOf(commit), env: workspace.env }, work);
  const trusted = config.keys.map(({ publicKey }) => publicKey);
  const permitIn = (side: Workspace) => {
    side.adopt(config);
    return permitOf(side, trusted, 'not a key that the base trusts');
  };
  const statesIn = async (side: Workspace) => {
    const permit = permitIn(side);
    return new Map(ruleIds(side).map((id) => [id, { digest: digestOfRule(ruleFolder(side, id)), bar: permit(id) }]));
  };

  const [before, now] = [await inCopy(base.commit, statesIn), await statesIn(workspace)];
  const isEdited = (id: string) => before.get(id)?.digest !== now.get(id)?.digest;
  // To take a blessing away switches a rule off as surely as to delete it.
  const ruleChanges = [...new Set([...before.keys(), ...now.keys()])]
    .filter((id) => isEdited(id) || Boolean(before.get(id)?.bar) !== Boolean(now.get(id)?.bar))
    .map((id) => ({
      id,
      change: before.has(id) ? (now.has(id) ? ('changed' as const) : ('removed' as const)) : ('added' as const),
    }));
  for (const { id } of ruleChanges) {
    const bar = before.has(id) && now.get(id)?.bar;
    if (bar) workspace.note(`once this is merged, the rule ${id} does not run: ${bar}`);
  }
  const verdicts: Verdicts = { ruleFindings: [], rulesRun: [], rulesNotRun: [], ruleChanges };
  const [baseRoot, paths] = [await rootOf(base.commit), await candidatesIn(workspace)];
  const basePaths = entriesUnder(baseRoot).flatMap(({ path }) => (isOwn(path, config) ? [] : path));
  // A file that is as on the base adds no finding.
  const leftOut: string[] = [];
  for (const [path, blob] of await leftOutOf(workspace))
    if (blob !== (await repository.blobAt(base.commit, path))) leftOut.push(path);

  await inCopy(base.tip, async (tip) => {
    const permit = permitIn(tip);
    for (const id of ruleIds(tip)) {
      const rule = await runnableRule(tip, id, permit);
      if (typeof rule === 'string') {
        verdicts.rulesNotRun.push({ id, why: `on the base: ${rule}` });
        continue;
      }
      const here = await runCheck(rule, workspace.root, paths, {});
      const there =
        here.kind === 'broken' || findingsOf(here).length > 0 ? await runCheck(rule, baseRoot, basePaths, {}) : here;
      const broken = [here, there].find((checked) => checked.kind === 'broken');
      const added = broken ? [] : await newSinceBase(workspace, base, findingsOf(here), findingsOf(there));
      const doubtful = broken ?? (added.length > 0 ? undefined : unseenBy(rule, leftOut));
      const skipped = doubtful ?? (here.kind === 'unreached' && here.by === 'files' ? here : undefined);
      if (skipped) verdicts.rulesNotRun.push({ id, why: skipped.why });
      else verdicts.rulesRun.push({ id });
      verdicts.ruleFindings = verdicts.ruleFindings.concat(added);
      // A rule that is broken on the base must not block its own repair.
      if (doubtful && (there.kind !== 'broken' || !isEdited(id)))
        verdicts.doubt ??= new WitnessError('invalid-input', `the rule ${id} could not be checked: ${doubtful.why}`);
    }
  });
  return verdicts;
}

/** A finding goes with its file where the branch has renamed that. */
async function newSinceBase(workspace: Workspace, base: Base, here: RuleFinding[], there: RuleFinding[]) {
  const [added, gone] = [newAmong(here, there), newAmong(there, here)];
  const repository = workspace.requireRepository('a rule');
  const head = added.length > 0 && gone.length > 0 && (await repository.head());
  if (!head) return added;
  const change = await committedChange(repository, base.commit, head);
  for (const [file, own] of groupBy(gone, (one) => one.file)) {
    const renamed = file === undefined ? undefined : await otherName(change, file, 'after');
    for (const one of own) one.file = renamed?.path ?? one.file;
  }
  return newAmong(added, gone);
}
