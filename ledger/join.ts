import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sha256 } from './canonical.js';
import { decodeEntry, type Entry, isConflictMarker, isTorn, type RecordFormat } from './entry.js';
import { LineFile } from './lines.js';
import { parentsFirst } from './order.js';

export type Sourced = Entry<unknown> & { file: LineFile };

/** The entries of one version of a ledger in file order, without conflict markers or a torn last line. */
export function entriesOf(file: LineFile, format: RecordFormat<unknown>, skip?: Set<string>): Sourced[] {
  const checking = { ...format, read: (record: Record<string, unknown>) => void format.read(record) };
  const entries: Sourced[] = [];
  for (const line of file.backwards()) {
    if (line.text === '' || isConflictMarker(line.text) || skip?.has(sha256(line.text))) continue;
    if (line.offset + line.length === file.size && isTorn(line.text)) continue;
    entries.push({ ...decodeEntry(checking, line).entry, file });
  }
  return entries.reverse();
}

/** The entries of `file` that `other` lacks. Lines that stand in both letter for letter are not even parsed. */
export function entriesOnlyIn(file: LineFile, other: LineFile, format: RecordFormat<unknown>): Sourced[] {
  const suspects = entriesOf(file, format, lineDigests(other));
  if (suspects.length === 0) return [];
  const respelled = new Set(entriesOf(other, format, lineDigests(file)).map((entry) => entry.id));
  return suspects.filter((entry) => !respelled.has(entry.id));
}

function lineDigests(file: LineFile): Set<string> {
  const digests = new Set<string>();
  for (const line of file.backwards()) digests.add(sha256(line.text));
  return digests;
}

/** Every entry of `whole`, and of `spare` those that they descend from: each once, parents first. */
export function joinEntries(whole: Sourced[], spare: Sourced[]): Sourced[] {
  const joined = new Map<string, Sourced>();
  for (const entry of whole) if (!joined.has(entry.id)) joined.set(entry.id, entry);
  const spares = new Map(spare.map((entry) => [entry.id, entry]));
  for (const entry of joined.values()) {
    for (const id of entry.parents) {
      const parent = spares.get(id);
      if (parent && !joined.has(id)) joined.set(id, parent);
    }
  }
  // Sealed lines go in the order that their seal lists them in, which `parentsFirst` follows from the seal.
  const entries = [...joined.values()];
  const named = new Set(entries.flatMap((entry) => entry.parents));
  return parentsFirst(entries.filter((entry) => entry.kind !== 'unsigned' || !named.has(entry.id)).concat(entries));
}

/** Replaces a ledger in one step, a line at a time since it may not fit in memory. False if it says the same already. */
export function saveJoined(path: string, entries: Sourced[]): boolean {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.joining`;
  const fd = openSync(draft, 'w');
  try {
    try {
      for (const entry of entries) writeFileSync(fd, `${entry.file.text(entry)}\n`);
      fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
    const differs = digestOf(draft) !== digestOf(path);
    if (differs) renameSync(draft, path);
    return differs;
  } finally {
    rmSync(draft, { force: true });
  }
}

function digestOf(path: string): string {
  const file = new LineFile(path);
  try {
    return file.digest();
  } finally {
    file.close();
  }
}
