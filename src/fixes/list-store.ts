// Where the fix list is kept: in its file, and in the folder beside it, which has one file for each fix. Both are always
// read, so that a merge or a cherry-pick between a branch that has split its list and one that has not drops nothing.
import { join } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { mapPooled } from '../base/collections.js';
import { JsonDocument } from '../base/json/document.js';
import { DOCUMENT_LIMIT, MAX_FIXES } from '../base/limits.js';
import { short } from '../base/wording.js';
import { entriesFolderOf } from '../config/config.js';
import type { Stored } from '../workspace/committed.js';
import { entriesUnder } from '../workspace/entries.js';
import { refuseDanglingLink } from '../workspace/files.js';
import { CommitTree, type ListedTree, type Tree } from '../workspace/tree.js';
import type { OwnFile, Workspace } from '../workspace/workspace.js';
import { type FixFile, type FixList, inIdOrder, type ListFile, meaningOf, parseFixFile, parseList } from './list.js';

/** What stands in each place, before the two are joined. */
export type ListParts = Pick<FixList, 'main' | 'files'>;

/** The file `child` of the list's folder. */
export function inFolderOf({ absolute, path, name, explicit }: OwnFile, child: string): OwnFile {
  const beside = (list: string) => `${entriesFolderOf(list)}/${child}`;
  return { absolute: join(entriesFolderOf(absolute), child), path: path && beside(path), name: beside(name), explicit };
}

/** Editors and archivers leave hidden files that end in `.json`. */
export function isFixFile(child: string): boolean {
  return /(?:^|\/)[^./][^/]*\.json$/i.test(child);
}

export function childrenOnDisk(list: OwnFile): string[] {
  return entriesUnder(entriesFolderOf(list.absolute)).map(({ path }) => path);
}

export function partsOnDisk(workspace: Workspace, list: OwnFile): ListParts {
  const document = workspace.document(list);
  const main = document && parseList(document);
  const folder = list.path && entriesFolderOf(list.path);
  const leftOut = [...(folder ? workspace.leftOutAt(folder).keys() : [])].map((path) =>
    path.slice(`${folder}/`.length),
  );
  const files = fixFilesAmong([...new Set([...childrenOnDisk(list), ...leftOut])], list, main).flatMap((child) => {
    const file = inFolderOf(list, child);
    const found = workspace.document(file) ?? refuseDanglingLink(file.absolute, file.name);
    return found ? parseFixFile(child, found) : [];
  });
  return { main, files };
}

export async function documentIn(tree: Tree, path: string): Promise<JsonDocument | undefined> {
  const bytes = await tree.read(path, DOCUMENT_LIMIT);
  return bytes && new JsonDocument(tree.commit ? `${short(tree.commit)}:${path}` : path, bytes);
}

/** The list as a tree has it. `parsed` spares a walk through history the work on files that it has seen. */
export async function listIn(tree: ListedTree, list: OwnFile, parsed = new Map<string, FixFile>()) {
  if (list.path === undefined) return undefined;
  const folder = entriesFolderOf(list.path);
  const document = await documentIn(tree, list.path);
  const main = document && parseList(document);
  const children = await tree.under(folder);
  const files = await mapPooled(fixFilesAmong([...children.keys()], list, main), 64, async (child) => {
    const key = children.get(child) && `${children.get(child)} ${child}`;
    const known = key && parsed.get(key);
    if (known) return known;
    const found = await documentIn(tree, `${folder}/${child}`);
    const file = found && parseFixFile(child, found);
    if (file && key) parsed.set(key, file);
    return file ?? [];
  });
  return joined({ main, files: files.flat() });
}

/** The list as commits hold it. */
export function storedList({ repository }: Workspace, list: OwnFile): Stored<FixList> {
  const parsed = new Map<string, FixFile>();
  return {
    name: list.name,
    paths: list.path === undefined ? [] : [list.path, `${entriesFolderOf(list.path)}/`],
    at: async (commit) => repository && listIn(new CommitTree(repository, commit), list, parsed),
  };
}

/** A split list always has its folder, if only for `.gitkeep`. Without it, it would seem to have no fixes. */
function fixFilesAmong(children: string[], list: OwnFile, main: ListFile | undefined): string[] {
  if (main?.split && children.length === 0) {
    throw main.document.error(
      ['split'],
      `the fixes are kept in ${entriesFolderOf(list.name)}/, which is missing. Restore it from Git, or \`git add\` it if it is new.`,
    );
  }
  const found = children.filter(isFixFile);
  requireRoom(list, found.length);
  return found;
}

export function requireRoom(list: OwnFile, fixes: number): void {
  if (fixes > MAX_FIXES)
    throw new WitnessError('limit', `${list.name}: there are more fixes than the limit of ${MAX_FIXES}`);
}

/** An entry may stand in the list's file and in its own where both say the same, as after a split that was stopped. */
export function joined({ main, files }: ListParts): FixList | undefined {
  if (files.length === 0) return main && { main, files, entries: main.entries };
  const byId = filesById(files);
  const entries = (main?.entries ?? []).filter((entry, index) => {
    const twin = byId.get(entry.id);
    if (!main || !twin) return true;
    if (meaningOf(main.items[index], entry) === meaningOf(twin.document.value, twin.entry)) return false;
    throw main.document.error(
      [...main.path, index, 'id'],
      `${JSON.stringify(entry.id)} is defined otherwise in ${twin.document.name}. Delete one of the two or, during a merge, run \`witness resolve\`.`,
    );
  });
  return { main, files, entries: entries.concat(inIdOrder(files.map(({ entry }) => entry))) };
}

export function filesById(files: FixFile[]): Map<string, FixFile> {
  const byId = new Map<string, FixFile>();
  for (const file of files) {
    const { id } = file.entry;
    const other = byId.get(id)?.document.name;
    if (other)
      throw file.document.error(['id'], `duplicate id ${JSON.stringify(id)}, as in ${other}. Give each fix its own.`);
    byId.set(id, file);
  }
  return byId;
}
