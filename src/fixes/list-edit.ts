import { existsSync } from 'node:fs';
import { sha256 } from '../../ledger/canonical.js';
import { replaceFile } from '../../ledger/replace.js';
import { JsonDocument } from '../base/json/document.js';
import { JsonEditor, type Members } from '../base/json/edit.js';
import { fileNameFor } from '../base/wording.js';
import type { OwnFile, Workspace } from '../workspace/workspace.js';
import type { Fix } from './fix.js';
import { type FixList, idOrderKey, inIdOrder, type ListEntry, type ListFile, parseFixFile, parseList } from './list.js';
import { inFolderOf, requireRoom } from './list-store.js';

export const EMPTY_LIST = '{\n  "fixes": []\n}\n';

export type EntryChange = Partial<Fix> & { id: string; retired?: string };

export type Write = [file: OwnFile, text: string];

export function listFromText(name: string, text: string): ListFile {
  return parseList(new JsonDocument(name, Buffer.from(text)));
}

/** Where each new entry goes: before the first that follows it in id order, so that branches rarely collide. */
export function placed<T extends { id: string }>(list: ListFile, newcomers: T[]): (T & { index: number })[] {
  let index = 0;
  return inIdOrder(newcomers).map((newcomer) => {
    while (idOrderKey(list.entries[index]?.id ?? newcomer.id) < idOrderKey(newcomer.id)) index++;
    return { ...newcomer, index };
  });
}

/**
 * A free name for a fix's file. The hash keeps apart the ids that a file system takes for one, such as `a` and `A`, also
 * when two branches add them. With no dot before it, no name is one that Windows reserves.
 */
export function newFixFile(list: OwnFile, id: string): OwnFile {
  const stem = `${fileNameFor(id).replaceAll('.', '_')}-${sha256(id).slice(0, 8)}`;
  for (let number = 1; ; number++) {
    const file = inFolderOf(list, `${stem}${number > 1 ? `-${number}` : ''}.json`);
    if (!existsSync(file.absolute)) return file;
  }
}

/** Returns the files' names. */
export function writeAll(writes: Write[]): string[] {
  for (const [file, text] of writes) replaceFile(file.absolute, text);
  return writes.map(([file]) => file.name);
}

/** Sets these members in the entries that have their ids, or in new ones. Returns the names of the files written. */
export function saveEntries(workspace: Workspace, current: FixList | undefined, changes: EntryChange[]): string[] {
  const file = workspace.files().fixes;
  const main = current?.main ?? listFromText(file.name, EMPTY_LIST);
  const editor = new JsonEditor(main.document);
  const wanted = new Map(changes.map((change) => [change.id, change]));
  const known = new Set(current?.entries.map(({ id }) => id));
  const newcomers = changes
    .filter(({ id }) => !known.has(id))
    .map((entry) => ({ id: entry.id, text: editor.format(entry) }));
  requireRoom(file, known.size + newcomers.length);

  const writes = (current?.files ?? []).flatMap(({ child, document, entry }): Write[] => {
    const members = membersFor(entry, wanted.get(entry.id));
    return members ? [[inFolderOf(file, child), new JsonEditor(document).setMembers(members).text]] : [];
  });
  for (const { id, text } of main.split ? newcomers : []) writes.push([newFixFile(file, id), `${text}\n`]);
  // What we write must open again.
  for (const [{ name }, text] of writes) parseFixFile(name, new JsonDocument(name, Buffer.from(text)));

  const update = main.entries.flatMap((entry, index) => {
    const members = membersFor(entry, wanted.get(entry.id));
    return members ? { index, members } : [];
  });
  const insert = main.split ? [] : placed(main, newcomers);
  if (update.length + insert.length > 0 || !current) {
    const { text } = editor.changeArray(main.path, { update, insert });
    listFromText(file.name, text);
    writes.push([file, text]);
  }
  return writeAll(writes);
}

/** A `desc` that stays is not written, since the entry may do without one. */
function membersFor(entry: ListEntry, change: EntryChange | undefined): Members | undefined {
  const stays = (key: string) => key === 'id' || (key === 'desc' && change?.desc === entry.desc);
  return change && Object.fromEntries(Object.entries(change).filter(([key]) => !stays(key)));
}
