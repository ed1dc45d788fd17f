import { WitnessError } from '../../ledger/errors.js';
import { requireText } from '../base/options.js';
import { checkedFix, fittedTo, MARKER_OPTIONS, onlyInComments, pathFromRoot, sourceFor } from './define.js';
import { entryOf, sameTerms, UNTRACKED } from './fix.js';
import { type AmendOptions, editList, type FixChange, newReason, recall } from './register.js';
import type { Prover } from './whole/register.js';
import { saveWhole } from './whole/save.js';

/** Changes a fix's definition, or accepts a change made by hand, for a reason. An empty `marker` or `absent` removes it. */
export function amendFix(options: AmendOptions, prover?: Prover): Promise<FixChange> {
  return editList(options, async (workspace, records) => {
    const { id } = options;
    const reason = requireText(options.reason, '--reason');
    const old = await recall(workspace, records, id);
    const { retired: _, plain, ...base } = { plain: false, ...old, ...UNTRACKED };
    const amended = newReason(records, id, reason);
    const marks = MARKER_OPTIONS.find((key) => options[key] !== undefined);
    if (options.from !== undefined || (base.patch !== undefined && !marks)) {
      if (marks) throw new WitnessError('usage', `--from guards the whole patch, and does not go with --${marks}`);
      const { amendWhole } = await import('./whole/register.js');
      return amendWhole(workspace, records, { ...base, amended }, options, prover);
    }
    if (options.prove)
      throw new WitnessError('usage', '--prove is for a whole fix: name the commit that made it with --from');
    if (base.tests) workspace.note(`${id} has a marker from now on, and so no proving tests.`);
    if (options.pin)
      throw new WitnessError('usage', '--pin is for a whole fix: a marker fails whenever it is rewritten');
    const renewed = options.marker !== undefined && options.marker !== base.marker;
    let fix = checkedFix({
      ...base,
      patch: undefined,
      pin: undefined,
      tests: undefined,
      desc: options.desc ?? base.desc,
      file: options.file === undefined ? base.file : pathFromRoot(workspace, options.file),
      marker: (options.marker ?? base.marker) || undefined,
      absent: (options.absent ?? base.absent) || undefined,
      count: options.count ?? base.count,
      comment: options.comment ?? (renewed ? undefined : base.comment),
      string: renewed ? undefined : base.string,
      exact: options.exact ?? base.exact,
      word: renewed ? undefined : base.word,
      amended,
    });

    const unbuilt = records.lastSigned?.fixes.some((signed) => signed.generated && signed.file === fix.file) || plain;
    const untouched = base.file !== undefined && sameTerms({ ...base, file: base.file, plain: true }, fix);
    if (!(unbuilt && untouched) || (await workspace.tree.read(fix.file))) {
      const source = await sourceFor(workspace, fix.file);
      if (plain && !renewed && onlyInComments(fix, source)) fix = { ...fix, comment: true };
      fix = fittedTo(source, fix, renewed || fix.word);
    }
    const entry = entryOf(fix);
    await saveWhole(workspace, records.list, [{ ...entry, retired: undefined }], []);
    return { ok: true, fix: entry, notes: workspace.notes };
  });
}
