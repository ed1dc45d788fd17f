import { WitnessError } from '../../ledger/errors.js';
import type { Noted } from '../base/options.js';
import { shellWord } from '../base/wording.js';
import { blameFor } from '../match/trace/loss.js';
import type { WorkspaceOptions } from '../workspace/workspace.js';
import { onlyInComments, sourceFor } from './define.js';
import { entryOf } from './fix.js';
import { inspect } from './inspect.js';
import { isRewritten } from './inspection.js';
import type { EntryChange } from './list-edit.js';
import { editList, newReason } from './register.js';
import { Capture } from './whole/capture.js';
import { refitted } from './whole/refit.js';
import { saveWhole } from './whole/save.js';
import type { NewPatch } from './whole/store.js';

export interface RepinOptions extends WorkspaceOptions {
  /** By default every fix. */
  ids?: string[];
  dryRun?: boolean;
}

export interface RepinResult extends Noted {
  ok: true;
  moved: { id: string; from: string; to: string }[];
  /** The whole fixes whose new code is their fixed code from now on. */
  rewritten: { id: string }[];
}

/** Writes each move, and each rewrite of a whole fix, into the fix list as an amendment. */
export function repin(options: RepinOptions = {}): Promise<RepinResult> {
  return editList(options, async (workspace, records) => {
    const { ids = [] } = options;
    const fixes = records.reconciled.fixes.filter(
      ({ id, tracked }) => (ids.length === 0 && !tracked) || ids.includes(id),
    );
    const unknown = ids.find((id) => !fixes.some((fix) => fix.id === id));
    if (unknown !== undefined)
      throw new WitnessError('not-found', `no fix has the id ${JSON.stringify(unknown)}. See \`witness list\`.`);

    const capture = new Capture(workspace);
    const result: RepinResult = { ok: true, moved: [], rewritten: [], notes: workspace.notes };
    const entries: EntryChange[] = [];
    const patches: NewPatch[] = [];
    for (const inspection of await inspect(workspace, workspace.tree, fixes, records.lastSigned)) {
      const { fix, verdict, movedTo, located, loss } = inspection;
      const { id, desc, pin, tests } = fix;
      if (loss?.kind === 'shallow') workspace.note(`${id}: ${blameFor(loss).culpritNote}`);
      const to = verdict.state === 'present' ? movedTo : undefined;
      if (to === undefined && !isRewritten(inspection)) continue;
      const from = located?.find(({ path, hunk }) => path !== hunk.file)?.hunk.file ?? fix.file;
      const reason = to === undefined ? 'follows its rewritten code' : `moved from ${from} to ${to}`;
      const amended = newReason(records, id, reason);
      const captured = located && (await capture.of(await refitted(capture, located), fix.commit));
      if (captured) {
        entries.push(entryOf({ id, desc, ...captured.terms, pin, tests, amended }));
        patches.push(captured.patch);
      } else if (to !== undefined) {
        // An amended version 1 marker is no longer a plain substring, and must hold all the same.
        const comment =
          fix.comment || (fix.plain && onlyInComments({ ...fix, plain: false }, await sourceFor(workspace, to)));
        entries.push(entryOf({ ...fix, file: to, comment, amended }));
      } else {
        workspace.note(
          `${id} has no code left to follow. If it is no longer needed, run: witness retire ${shellWord(id)} --reason "…"`,
        );
        continue;
      }
      if (to === undefined) result.rewritten.push({ id });
      else result.moved.push({ id, from, to });
    }
    if (entries.length > 0 && !options.dryRun) await saveWhole(workspace, records.list, entries, patches);
    return result;
  });
}
