import * as v from 'valibot';
import { byCodeUnits, canonicalJson } from '../../ledger/canonical.js';
import type { JsonDocument } from '../base/json/document.js';
import { MAX_FIXES, MAX_MARKER_BYTES } from '../base/limits.js';
import { Count, RootPath, Text } from '../config/values.js';
import { AS_WRITTEN, isAsWritten } from './as-written.js';
import type { Fix } from './fix.js';

export const Marker = v.pipe(
  Text,
  v.check(
    (text) => text.length < MAX_MARKER_BYTES / 3 || Buffer.byteLength(text) <= MAX_MARKER_BYTES,
    'is longer than the limit of 16 KiB',
  ),
);

/** Other numbers do not survive parsing as typed: 1.10 would become "1.1". */
const NumericId = v.pipe(v.number(), v.safeInteger(), v.transform(String));
const Id = v.union([Text, NumericId], 'must be a whole number, or a text in quotes that is not empty');

export const ProvingTests = v.pipe(
  v.array(v.object({ file: RootPath, name: v.string() }), 'must be a list, in [ ]'),
  v.minLength(1, 'must not be empty'),
);

export const FixSchema = v.object({
  id: Id,
  desc: v.optional(v.string(), ''),
  file: v.optional(RootPath),
  marker: v.optional(Marker),
  absent: v.optional(Marker),
  count: v.optional(Count),
  comment: v.optional(v.boolean()),
  string: v.optional(v.boolean()),
  exact: v.optional(v.boolean()),
  word: v.optional(v.boolean()),
  commit: v.optional(Text),
  patch: v.optional(
    v.pipe(v.string(), v.regex(/^[0-9a-f]{32}$/, 'must be the digest that `witness add --from` has written')),
  ),
  pin: v.optional(v.boolean()),
  tests: v.optional(ProvingTests),
  tracked: v.optional(v.boolean()),
  lost: v.optional(v.boolean()),
  changedIn: v.optional(Text),
  amended: v.optional(Text),
  retired: v.optional(Text),
});

export const ListSchema = v.object({
  $schema: v.optional(v.string()),
  split: v.optional(v.boolean()),
  fixes: v.custom<unknown[]>(Array.isArray, 'must be a list, in [ ]'),
});

/** A retired fix needs no definition: the list may never have had it. */
export type ListEntry =
  (Fix & { retired?: undefined }) | (Partial<Fix> & { id: string; desc: string; retired: string });

/** The list's own file. */
export interface ListFile {
  document: JsonDocument;
  /** Where the array stands in the document. */
  path: string[];
  /** The array as it is written. */
  items: unknown[];
  entries: ListEntry[];
  /** Whether a new fix gets a file of its own. */
  split: boolean;
}

/** One fix's file in the list's folder. */
export interface FixFile {
  /** Its path in that folder. */
  child: string;
  document: JsonDocument;
  entry: ListEntry;
}

export interface FixList {
  main: ListFile | undefined;
  files: FixFile[];
  /** Those of both, each once. */
  entries: ListEntry[];
}

export function parseList(document: JsonDocument): ListFile {
  const { value } = document;
  const path = Array.isArray(value) ? [] : ['fixes'];
  const { fixes: items, split = false } = Array.isArray(value) ? { fixes: value } : document.checkKeys(ListSchema);
  if (items.length > MAX_FIXES)
    throw document.error(path, `there are more fixes than the limit of ${MAX_FIXES}`, 'limit');

  const entries = items.map((item, index) => parseEntry(document, item, [...path, index]));
  refuseDuplicates(document, path, entries);
  return { document, path, items, entries, split };
}

export function parseFixFile(child: string, document: JsonDocument): FixFile {
  return { child, document, entry: parseEntry(document, document.value, []) };
}

function parseEntry(document: JsonDocument, item: unknown, path: (string | number)[]): ListEntry {
  const entry =
    !document.repeatedKey && isAsWritten(item, AS_WRITTEN) ? (item as Fix) : document.checkKeys(FixSchema, item, path);
  const fault = faultOf(entry);
  if (fault) throw document.error(path, `fix ${JSON.stringify(entry.id)}: ${fault}`);
  return entry as ListEntry;
}

/** What an entry says, with the notes of the `item` that it was read from, in a form that can be compared. */
export function meaningOf(item: unknown, entry: ListEntry): string {
  return canonicalJson({ ...(item as object), ...entry });
}

/** Orders ids as people do, with BUG-9 before BUG-10, and in the same way on every machine. */
export function idOrderKey(id: string): string {
  return `${id.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${id}`;
}

export function inIdOrder<T extends { id: string }>(items: T[]): T[] {
  return items
    .map((item) => ({ item, key: idOrderKey(item.id) }))
    .sort((a, b) => byCodeUnits(a.key, b.key))
    .map(({ item }) => item);
}

export function faultOf(entry: Partial<ListEntry>): string | undefined {
  if (entry.retired !== undefined) return undefined;
  if (entry.file === undefined) return '"file" is missing';
  if ((entry.marker ?? entry.absent ?? entry.patch) === undefined)
    return 'it needs a "marker", an "absent" text, or both';
  if (entry.marker === undefined && (entry.count ?? 1) > 1) return '"count" needs a "marker" to count';
  if (entry.tracked && (!entry.patch || !entry.commit || entry.pin || entry.tests))
    return '"tracked" needs a "patch" and a "commit", and goes with neither "pin" nor "tests": see `witness amend`';
  if (entry.tests && entry.patch === undefined) return '"tests" needs a "patch": see `witness amend --from`';
  return undefined;
}

export function refuseDuplicates(document: JsonDocument, path: string[], entries: { id: string }[]): void {
  const ids = new Set<string>();
  for (const [index, { id }] of entries.entries()) {
    if (ids.has(id))
      throw document.error([...path, index, 'id'], `duplicate id ${JSON.stringify(id)}. Give each fix its own.`);
    ids.add(id);
  }
}
