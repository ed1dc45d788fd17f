// `add --from` and `amend --from`: one commit is one fix, however many files it touches.

import { WitnessError } from '../../../ledger/errors.js';
import type { Noted } from '../../base/options.js';
import { counted, sample, short } from '../../base/wording.js';
import type { Commit } from '../../git/objects.js';
import { VERSION_NUMBER } from '../../match/cut/minor.js';
import type { Workspace, WorkspaceOptions } from '../../workspace/workspace.js';
import { checkedFix } from '../define.js';
import { entryOf, type Fix, type FixDefinition } from '../fix.js';
import { inspect } from '../inspect.js';
import { isLost } from '../inspection.js';
import type { Records } from '../records.js';
import { type AmendOptions, editList, type FixChange, newReason, requireNewId } from '../register.js';
import { Capture, type Captured } from './capture.js';
import { saveWhole } from './save.js';

/** Gives a fix its `tests`, or throws. `captured` is set where its patch is new, and so not stored yet. */
export type Prover = (workspace: Workspace, fix: Fix, captured: Captured | undefined) => Promise<FixDefinition>;

export interface AddFromOptions extends WorkspaceOptions {
  /** The commit that made the fix. */
  from: string;
  /** By default `fix-<commit>`. */
  id?: string;
  /** By default the commit's subject. */
  desc?: string;
  /** Fail where the fix is rewritten, too. */
  pin?: boolean;
  /** Run the commit's tests, and keep those that prove it. */
  prove?: boolean;
}

export interface AddFromResult extends Noted {
  ok: true;
  /** One entry. */
  fixes: FixDefinition[];
}

/** Registers a commit's whole patch, as far as the working tree has it. */
export function addFromCommit(options: AddFromOptions, prover?: Prover): Promise<AddFromResult> {
  return editList(options, async (workspace, records) => {
    const { commit, captured } = await captureCommit(workspace, options.from, 'added');
    const draft = definitionOf(commit, captured, options);
    const isTakenOver = records.list?.entries.some(({ id, tracked }) => tracked && id === draft.id);
    if (isTakenOver) draft.amended = newReason(records, draft.id, 'registered by a person');
    else requireNewId(records, draft.id);
    const fix = (await prover?.(workspace, draft, captured)) ?? draft;
    await saveWhole(workspace, records.list, [{ ...fix, retired: undefined }], [captured.patch]);
    return { ok: true, fixes: [fix], notes: workspace.notes };
  });
}

/** With `from`, that commit's patch replaces whatever the fix had. */
export async function amendWhole(
  workspace: Workspace,
  records: Records,
  old: Partial<Fix>,
  { from, desc = old.desc, pin = old.pin, prove }: AmendOptions,
  prover?: Prover,
): Promise<FixChange> {
  const captured = from === undefined ? undefined : (await captureCommit(workspace, from, 'amended')).captured;
  const terms = captured ? { id: old.id, amended: old.amended, ...captured.terms } : old;
  const keepsTests = prove ?? terms.commit === old.commit;
  const draft = entryOf(checkedFix({ ...terms, desc, pin, tests: keepsTests ? old.tests : undefined }));
  if (old.tests && !keepsTests && prove === undefined)
    workspace.note(
      `${draft.id} has no proving tests from now on, since they proved another commit. --prove finds new ones.`,
    );
  const [found] = captured ? [] : await inspect(workspace, workspace.tree, [{ ...draft, pin: false }], undefined);
  if (found?.verdict.state === 'unreadable') throw found.verdict.error;
  if (found && isLost(found))
    throw new WitnessError(
      'refused',
      `fix ${JSON.stringify(draft.id)} is undone. Put it back, name its new commit with --from, or retire it.`,
    );
  const fix = (await prover?.(workspace, draft, captured)) ?? draft;
  await saveWhole(workspace, records.list, [{ ...fix, retired: undefined }], captured ? [captured.patch] : []);
  return { ok: true, fix, notes: workspace.notes };
}

async function captureCommit(workspace: Workspace, revision: string, deed: 'added' | 'amended') {
  const repository = workspace.requireRepository('--from');
  const commit = await repository.commit(await repository.requireCommit(revision));
  const capture = new Capture(workspace);
  const located = await capture.locate(commit);
  const gone = located.filter(({ verdict }) => verdict !== 'present');
  const isOurs = await repository.holds('HEAD', commit.oid);
  // Half of another branch's fix may be here by chance.
  const captured =
    isOurs || gone.every(({ verdict }) => verdict !== 'absent') ? await capture.of(located, commit.oid) : undefined;
  const ask = `witness contains ${short(commit.oid)} --in HEAD`;
  if (!captured) {
    let why = `${short(commit.oid)} has been undone or rewritten since. To see how, run: ${ask}`;
    if (located.length === 0)
      why = `${short(commit.oid)} only deletes or renames files, or changes only comments, layout or binary files. Choose a marker with --file and --marker.`;
    else if (!isOurs) why = `this branch lacks ${short(commit.oid)}. To see what it has in its place, run: ${ask}`;
    throw new WitnessError('refused', `nothing was ${deed}: ${why}`);
  }
  const places = gone.map(({ path, line, hunk, verdict }) => `${path}:${line ?? hunk.line} (${verdict})`);
  if (gone.length > 0)
    workspace.note(
      `Not guarded, since it is gone already: ${counted(gone.length, 'hunk')} of ${located.length}, in ${sample(places, 3)}.`,
    );
  if (captured.hunks.every(({ added }) => VERSION_NUMBER.test(added)))
    workspace.note('The fix is a version number, so the next upgrade will look like a rewrite.');
  return { commit, captured };
}

/** The subject, except of a pull request's merge, which has the title in its next paragraph. */
export function titleOf({ subject, message }: Commit): string {
  return /^Merge pull request #.*\n\n(.+)/.exec(message)?.[1] ?? subject;
}

export function definitionOf(commit: Commit, { terms }: Captured, { id, desc, pin }: Partial<Fix> = {}): FixDefinition {
  return entryOf(checkedFix({ id: id ?? `fix-${short(commit.oid)}`, desc: desc ?? titleOf(commit), ...terms, pin }));
}
