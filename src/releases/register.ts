// `add --from` with a patch file or an advisory: somebody else's fix, in the copies of their code that this tree has.
import { basename } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { sample } from '../base/wording.js';
import { checkedFix } from '../fixes/define.js';
import { entryOf, type FixDefinition } from '../fixes/fix.js';
import { editList, isKnown, requireNewId } from '../fixes/register.js';
import { Capture } from '../fixes/whole/capture.js';
import type { AddFromOptions, AddFromResult } from '../fixes/whole/register.js';
import { saveWhole } from '../fixes/whole/save.js';
import type { NewPatch } from '../fixes/whole/store.js';
import { isUnfixed } from '../match/decide.js';
import { decisionOn } from './answer.js';
import { questionsOf } from './questions.js';

export interface AddFromFileOptions extends Omit<AddFromOptions, 'prove'> {
  /** A patch file, an OSV record, or a folder of them. */
  from: string;
}

/** Registers each fix whose code the working tree has, fixed or not. */
export function addFromFile(options: AddFromFileOptions): Promise<AddFromResult> {
  return editList(options, async (workspace, records) => {
    const capture = new Capture(workspace);
    const questions = await questionsOf(workspace, capture.judge, [options.from]);
    if (questions.length > 1 && (options.id ?? options.desc) !== undefined)
      throw new WitnessError('usage', `${options.from} has several fixes, so leave out the id and --desc`);
    const [fixes, patches, left] = [[] as FixDefinition[], [] as NewPatch[], [] as string[]];
    for (const question of questions) {
      const { name, subject, advisory, notChecked } = question;
      const id = options.id ?? advisory?.id ?? basename(name).replace(/\.\w+$/, '');
      if (questions.length === 1) requireNewId(records, id);
      const { verdict = 'no-code', located = [] } =
        (await decisionOn(capture.judge, question, capture.files, 'all')) ?? {};
      const known = located.flatMap((one) =>
        (one.verdict === 'present' || one.verdict === 'absent') && !one.hunk.deletesFile
          ? { ...one, verdict: 'present' as const }
          : [],
      );
      const isPlain = !notChecked && (verdict === 'present' || isUnfixed(verdict));
      const isTaken = isKnown(records, id) || fixes.some((fix) => fix.id === id);
      const captured = isPlain && !isTaken ? await capture.of(known, undefined) : undefined;
      if (!captured) {
        left.push(`${name} (${isTaken ? 'its id is taken' : (notChecked ?? `${verdict} in this tree`)})`);
        continue;
      }
      fixes.push(entryOf(checkedFix({ id, desc: options.desc ?? subject, ...captured.terms, pin: options.pin })));
      patches.push(captured.patch);
      if (verdict !== 'present')
        workspace.note(`This tree lacks ${id}, which counts as regressed until it is applied.`);
    }
    if (fixes.length === 0)
      throw new WitnessError(
        'refused',
        `nothing was added: ${sample(left, 3)}. \`witness contains\` shows what stands there.`,
      );
    if (left.length > 0) workspace.note(`Not added: ${sample(left)}.`);
    const copies = fixes.map((fix) => ({ ...fix }));
    await saveWhole(workspace, records.list, copies, patches);
    return { ok: true, fixes, notes: workspace.notes };
  });
}
