import { WitnessError } from '../../ledger/errors.js';
import { byId } from '../base/collections.js';
import { type Noted, requireText } from '../base/options.js';
import { closest, shellWord } from '../base/wording.js';
import { presence } from '../match/marker/presence.js';
import { policyOf } from '../signing/trust.js';
import { validVersions } from '../workspace/committed.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import { checkedFix, type DefinitionOptions, fittedTo, onlyInComments, pathFromRoot, sourceFor } from './define.js';
import { entryOf, type Fix, type FixDefinition } from './fix.js';
import { saveEntries } from './list-edit.js';
import { storedList } from './list-store.js';
import { declaredBy } from './reconcile.js';
import { type Records, readList, readManifest, readRecords } from './records.js';

export interface AddOptions extends WorkspaceOptions, DefinitionOptions {
  id: string;
  file: string;
}

export interface AmendOptions extends WorkspaceOptions, DefinitionOptions {
  id: string;
  reason: string;
  /** Guard this commit's whole patch from now on. */
  from?: string;
  /** Of a whole fix: fail where it is rewritten, too. */
  pin?: boolean;
  /** Of a whole fix: run its tests, and keep those that prove it. False drops those that it has. */
  prove?: boolean;
}

export interface FixChange extends Noted {
  ok: true;
  fix: FixDefinition;
}

export type ListedFix = Partial<FixDefinition> & { id: string; desc: string; retired?: string };

/** Runs `work` on the records, under the lock. */
export function editList<T>(options: WorkspaceOptions, work: (workspace: Workspace, records: Records) => Promise<T>) {
  return Workspace.useLocked(options, async (workspace) =>
    work(workspace, await readRecords(workspace, policyOf(workspace), 'write')),
  );
}

export function isKnown({ list, earlier }: Records, id: string): boolean {
  return [...(list?.entries ?? []), ...earlier].some((known) => known.id === id);
}

export function requireNewId(records: Records, id: string): void {
  if (!isKnown(records, id)) return;
  throw new WitnessError(
    'usage',
    `the id ${JSON.stringify(id)} is taken. Choose another, or run: witness amend ${shellWord(id)} --reason "…"`,
  );
}

/** Registers a fix, once it has seen that the fix is there. */
export function addFix(options: AddOptions): Promise<FixChange> {
  return editList(options, async (workspace, records) => {
    const { id, desc, marker, absent, count, comment, exact } = options;
    const file = pathFromRoot(workspace, requireText(options.file, '--file'));
    let fix = checkedFix({ id, desc, file, marker, absent, count, comment, exact });
    requireNewId(records, fix.id);
    const source = await sourceFor(workspace, fix.file);
    const found = presence(fix, source);
    if (!found.present && found.reason !== 'unreachable' && onlyInComments(fix, source)) {
      fix = { ...fix, comment: true };
      workspace.note(
        `The marker stands only in a comment, so the fix has "comment": true. The code can go while a comment stays: a marker of code proves more.`,
      );
    }
    const entry = entryOf(fittedTo(source, fix, true));
    saveEntries(workspace, records.list, [entry]);
    return { ok: true, fix: entry, notes: workspace.notes };
  });
}

/** Stops checking a fix, for a reason that stays in the list. */
export async function retireFix(options: WorkspaceOptions & { id: string; reason: string }) {
  const { ok, fixes } = await retireFixes({ ...options, ids: [options.id] });
  return { ok, fix: fixes[0] as ListedFix };
}

/** Retires them all or, if one is unknown, none. */
export function retireFixes(options: WorkspaceOptions & { ids: string[]; reason: string }) {
  return editList(options, async (workspace, records) => {
    const retired = requireText(options.reason, '--reason');
    const fixes: ListedFix[] = [];
    for (const id of new Set(options.ids)) {
      const old = await recall(workspace, records, id);
      const definition = old.file === undefined ? { id, desc: old.desc } : entryOf({ ...old, file: old.file });
      fixes.push({ ...definition, retired });
    }
    const listed = byId(records.list?.entries ?? []);
    const changes = fixes.map((fix) => (listed.has(fix.id) ? { id: fix.id, retired, changedIn: undefined } : fix));
    saveEntries(workspace, records.list, changes);
    return { ok: true as const, fixes };
  });
}

/** Every fix that is declared, and then the retired ones. */
export function listFixes(options: WorkspaceOptions = {}): Promise<ListedFix[]> {
  return Workspace.use(options, async (workspace) => {
    workspace.requireIfExplicit(workspace.files().fixes, workspace.files().manifest);
    const list = readList(workspace);
    const retired = list?.entries.filter((entry) => entry.retired !== undefined) ?? [];
    return [...declaredBy(list, readManifest(workspace)).fixes.map(entryOf), ...retired];
  });
}

/** An amendment counts by having a reason that the earlier definition has not, so a repeated one is numbered. */
export function newReason({ earlier, list }: Records, id: string, reason: string): string {
  const used = [...earlier, ...(list?.entries ?? [])]
    .filter((version) => version.id === id)
    .map((version) => version.amended);
  let numbered = reason;
  for (let number = 2; used.includes(numbered); number++) numbered = `${reason} (${number})`;
  return numbered;
}

/** The latest that is known of an id: from the list, the manifest or the history, or from Git, as after a revert. */
export async function recall(workspace: Workspace, records: Records, id: string): Promise<Partial<Fix> & ListedFix> {
  const entries = records.list?.entries ?? [];
  const known = byId([...records.reconciled.fixes, ...entries, ...records.declared.fixes]).get(id);
  if (known)
    return known.file === undefined ? known : { ...entryOf({ ...known, file: known.file }), plain: known.plain };

  const head = await workspace.repository?.head();
  const list = storedList(workspace, workspace.files().fixes);
  for await (const { value } of head ? validVersions(workspace, head, list) : []) {
    const entry = value.entries.find((candidate) => candidate.id === id);
    if (entry) return entry;
  }
  if (isKnown(records, id)) return { id, desc: '' };
  const meant = closest(id, byId(entries).keys());
  const advice = meant ? `Did you mean ${JSON.stringify(meant)}?` : 'See `witness list`.';
  throw new WitnessError('not-found', `no fix has the id ${JSON.stringify(id)}. ${advice}`);
}
