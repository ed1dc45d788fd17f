// Mends the fix list, whether it is one file or a folder of them.
import { WitnessError } from '../../ledger/errors.js';
import type { JsonDocument } from '../base/json/document.js';
import { sample } from '../base/wording.js';
import { type ListFile, meaningOf, parseFixFile, parseList } from '../fixes/list.js';
import { EMPTY_LIST, listFromText, saveEntries } from '../fixes/list-edit.js';
import { childrenOnDisk, filesById, inFolderOf, isFixFile, type ListParts, partsOnDisk } from '../fixes/list-store.js';
import { readRecords } from '../fixes/records.js';
import { moveOut } from '../fixes/split.js';
import { policyOf } from '../signing/trust.js';
import { ifValid } from '../workspace/committed.js';
import type { OwnFile } from '../workspace/workspace.js';
import { inConflict, mergeLists } from './merge-lists.js';
import type { Resolution } from './resolution.js';

function meaningsIn(list: ListParts | undefined): Map<string, string> {
  const { main, files = [] } = list ?? {};
  return new Map([
    ...(main?.entries ?? []).map((entry, index) => [entry.id, meaningOf(main?.items[index], entry)] as const),
    ...files.map(({ document, entry }) => [entry.id, meaningOf(document.value, entry)] as const),
  ]);
}

/** A file that opens is taken as it is: Git has merged it, or a person has settled it. */
export async function mergeList(resolution: Resolution): Promise<string[]> {
  const list = resolution.workspace.files().fixes;
  const conflicts = await mergeListFile(resolution, list);
  for (const child of childrenOnDisk(list).filter(isFixFile))
    conflicts.push(...(await mergeFixFile(resolution, child, inFolderOf(list, child))));
  return conflicts.length > 0 ? conflicts : joinFolder(resolution, list);
}

async function mergeListFile(resolution: Resolution, file: OwnFile): Promise<string[]> {
  const { operation, picked } = resolution;
  const current = await resolution.onDisk(file, parseList);
  if (!(current instanceof WitnessError)) {
    if (current && picked) await trimPicked(resolution, file, current);
    return [];
  }
  // Git merges two additions of one id without a conflict, so the sides may be only in the commits.
  const commits = [operation?.base, operation?.ours, operation?.theirs];
  const [base, ours, theirs] =
    (await resolution.stages(file, parseList)) ?? (await resolution.documentsAt(commits, 'fixes', parseList));
  const mine = ours ?? theirs;
  if (!mine) throw current;
  const { text, conflicts } = mergeLists(base, mine, theirs, picked);
  resolution.keepCopy(file);
  resolution.write(file, text);
  return conflicts;
}

/** Where the sides differ in what they say, Git's conflict markers stay. */
async function mergeFixFile(resolution: Resolution, child: string, file: OwnFile): Promise<string[]> {
  const parse = (document: JsonDocument) => parseFixFile(child, document);
  const current = await resolution.onDisk(file, parse);
  if (!(current instanceof WitnessError)) return [];
  const sides = (await resolution.stages(file, parse)) ?? [];
  const [, ours, theirs] = sides;
  if (!ours || !theirs) throw current;
  const [was, mine, other] = sides.map((side) => side && meaningOf(side.document.value, side.entry));
  if (mine !== other && mine !== was && other !== was) return [ours.entry.id];
  resolution.keepCopy(file);
  resolution.write(file, (mine === was && other !== was ? theirs : ours).document.text.trimStart());
  return [];
}

/** A side that has not split its list brings entries in the list's file. Of an entry's two copies, the changed one counts. */
async function joinFolder(resolution: Resolution, list: OwnFile): Promise<string[]> {
  const { workspace, operation } = resolution;
  const { main, files } = partsOnDisk(workspace, list);
  const twins = filesById(files);
  if (!main?.entries.some(({ id }) => main.split || twins.has(id))) return [];
  // A squash or a stash leaves no operation, and only the index knows the base.
  const base = operation
    ? await resolution.listAt(operation.base)
    : { main: (await resolution.stages(list, parseList))?.[0], files: [] };
  const before = meaningsIn(base);
  const now = meaningsIn({ main, files: [] });
  const conflicts: string[] = [];
  const written = moveOut(workspace, main, files, (text, { document, entry }) => {
    const [was, inList, inFile] = [before.get(entry.id), now.get(entry.id), meaningOf(document.value, entry)];
    if (inList === inFile || inList === was) return undefined;
    if (inFile === was) return text;
    conflicts.push(entry.id);
    return inConflict(document.text.trim(), text.trim(), [document.name, list.name]);
  });
  for (const name of written) resolution.written.add(name);
  return conflicts;
}

/** On a branch that has no list, Git leaves the picked commit's whole one. */
async function trimPicked(resolution: Resolution, file: OwnFile, current: ListFile): Promise<void> {
  const [base, ours, theirs] = (await ifValid(() => resolution.stages(file, parseList))) ?? [];
  if (ours || theirs?.document.text !== current.document.text) return;
  resolution.write(file, mergeLists(base, listFromText(file.name, EMPTY_LIST), theirs, true).text);
}

/** A revert or a cherry-pick can take fixes from the list, without a conflict, that the joined history knows. */
export async function putBackFixes(resolution: Resolution): Promise<void> {
  const { workspace } = resolution;
  for (const commit of resolution.commits) {
    const { list, reconciled } = await readRecords(workspace, policyOf(workspace), 'write');
    const side = reconciled.dropped.length > 0 ? await resolution.listAt(commit) : undefined;
    const found = side?.entries.filter(({ id }) => reconciled.dropped.includes(id)) ?? [];
    if (found.length === 0) continue;
    for (const name of saveEntries(workspace, list, found)) resolution.written.add(name);
    workspace.note(
      `Put back in the fix list: ${sample(found.map(({ id }) => id))}. If one is meant to go, run: witness retire <id> --reason "…"`,
    );
  }
}
