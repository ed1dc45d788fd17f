// Moves entries out of the list's file, each into a file of its own.
import { visit } from 'jsonc-parser';
import { WitnessError } from '../../ledger/errors.js';
import { JsonEditor } from '../base/json/edit.js';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
import type { FixFile, ListFile } from './list.js';
import { listFromText, newFixFile, type Write, writeAll } from './list-edit.js';
import { childrenOnDisk, filesById, inFolderOf } from './list-store.js';
import { readList } from './records.js';

/** Gives each fix a file of its own, and has new fixes get one. */
export function split(options: WorkspaceOptions = {}) {
  return Workspace.useLocked(options, async (workspace) => splitList(workspace));
}

/** The caller holds the lock. `moved` has the ids that have left the list's file. */
export function splitList(workspace: Workspace) {
  const file = workspace.files().fixes;
  const { main, files = [] } = readList(workspace) ?? {};
  if (!main) throw new WitnessError('not-found', `${file.name} does not exist. Start one with: witness init --split`);
  const isKept = childrenOnDisk(file).includes('.gitkeep');
  // Git keeps no empty folder.
  const kept = isKept ? [] : writeAll([[inFolderOf(file, '.gitkeep'), '']]);
  const moved = main.entries.map(({ id }) => id);
  const written = main.split && moved.length === 0 ? [] : moveOut(workspace, markedSplit(main), files);
  return { ok: true, moved, written: [...kept, ...written] };
}

export function markedSplit({ document, path }: ListFile): ListFile {
  const editor = new JsonEditor(document);
  if (path.length === 0) editor.wrap('fixes');
  return listFromText(document.name, editor.setMembers({ split: true }).text);
}

/**
 * Writes `main` without the entries that have a file already or, if it is split, without any. Such a file stands, unless
 * `settle` has other text for it. The list's file goes last, so that until then it holds all that it did.
 */
export function moveOut(
  workspace: Workspace,
  main: ListFile,
  files: FixFile[],
  settle?: (text: string, twin: FixFile) => string | undefined,
): string[] {
  const list = workspace.files().fixes;
  const twins = filesById(files);
  const leaving = main.entries.flatMap(({ id }, index) => (main.split || twins.has(id) ? { id, index } : []));
  const editor = new JsonEditor(main.document);
  const indexes = leaving.map(({ index }) => index);
  const texts = editor.takeItems(main.path, indexes);
  const writes = leaving.flatMap(({ id }, at): Write[] => {
    const [text = '', twin] = [texts[at], twins.get(id)];
    if (!twin) return [[newFixFile(list, id), text]];
    const old = twin.document.text;
    const settled = withCommentsOf([text, old], settle?.(text, twin) ?? old);
    return settled === old ? [] : [[inFolderOf(list, twin.child), settled]];
  });
  listFromText(list.name, editor.text);
  return writeAll([...writes, [list, editor.text]]);
}

/** Where two copies of an entry become one, the comments of both stay. */
function withCommentsOf(copies: string[], text: string): string {
  const lost = new Set<string>();
  for (const copy of copies) visit(copy, { onComment: (at, length) => void lost.add(copy.slice(at, at + length)) });
  const flat = (one: string) => one.replace(/\s+/g, ' ');
  return [...[...lost].filter((comment) => !flat(text).includes(flat(comment))), text].join('\n');
}
