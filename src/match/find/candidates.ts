// Which files of a tree may hold a piece of code, going by their paths and by their sketches.
import { groupBy, mapPooled } from '../../base/collections.js';
import { memoized } from '../../base/memo.js';
import { familyOf, languageOf } from '../../source/languages.js';
import { kindOf } from '../../workspace/file-kinds.js';
import type { FileSet } from '../../workspace/file-set.js';
import { likeness, pairsOf, type Sketch, sketchOf } from '../code/sketch.js';
import { lex, wordsOf } from '../code/tokens.js';
import type { Judge } from '../judge.js';
import { COPY_SHARE, ENOUGH_PAIRS, MOST_CANDIDATES } from '../thresholds.js';

const FILES_AT_ONCE = 16;

export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** The same for files between which code moves as it is. */
export function typeOf(path: string): string {
  return familyOf(languageOf(path, '')) ?? /(?<=[^/])\.[^./]*$/.exec(path)?.[0] ?? '';
}

/** A script without an extension, or a page, holds code of a type that its name does not show. */
export const mayHost = (path: string) => /(?:^|\/)(?:s?bin|scripts?|libexec)\/[^/.]+$|\.html$/.test(path);

/** Whether one path is the other below some folder, as under `vendor/`, or in a package that leaves out `src/`. */
export function isSameBelow(a: string, b: string): boolean {
  return `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);
}

/** Trees mostly have the same paths. */
const traitsOf = memoized(1 << 18, (path) => ({ name: nameOf(path), kind: kindOf(path), type: typeOf(path) }));

interface Entry {
  path: string;
  content: string;
  traits: ReturnType<typeof traitsOf>;
  /** One for each of its parts. */
  sketches?: Sketch[];
}

const indexes = new WeakMap<Map<string, string>, Record<'byName' | 'byType', Map<string, Entry[]>>>();

async function indexOf(files: FileSet) {
  const listed = await files.list();
  const known = indexes.get(listed);
  if (known) return known;
  const entries: Entry[] = [];
  for (const [path, content] of listed) {
    const traits = traitsOf(path);
    if (traits.kind !== 'own') entries.push({ path, content, traits, sketches: undefined });
  }
  const index = {
    byName: groupBy(entries, ({ traits }) => traits.name),
    byType: groupBy(entries, ({ traits }) => traits.type),
  };
  indexes.set(listed, index);
  return index;
}

export async function namesakes(files: FileSet, path: string): Promise<string[]> {
  return (await indexOf(files)).byName.get(nameOf(path))?.map((entry) => entry.path) ?? [];
}

export interface Wanted {
  /** Files of this one's type are looked at, if they are of these kinds and suit. */
  from: string;
  kinds: string[];
  suits(path: string): boolean;
  /** Any of them will do. */
  texts: string[];
  /** Only a file with all of a text will do, and every such file is wanted, of any type. */
  isWhole?: boolean;
  /** Beside the best few, every file that may have a copy is wanted. */
  isEvery?: boolean;
}

/** The files that have most of one of the texts, the best first. */
export async function byContent(judge: Judge, files: FileSet, wanted: Wanted): Promise<string[]> {
  const { from, kinds, suits, texts, isWhole, isEvery } = wanted;
  const { byType } = await indexOf(files);
  const { type } = traitsOf(from);
  const hosts = isEvery
    ? [...new Set(['', typeOf('a.html')])].flatMap((one) => (one === type ? [] : (byType.get(one) ?? [])))
    : [];
  const entries = (
    isWhole ? [...byType.values()].flat() : [...(byType.get(type) ?? []), ...hosts.filter(({ path }) => mayHost(path))]
  ).filter(({ path, traits }) => kinds.includes(traits.kind) && suits(path));
  const unread = entries.filter(({ sketches }) => !sketches);
  await files.prefetch?.(unread.map(({ content }) => content));
  await mapPooled(unread, FILES_AT_ONCE, async (entry) => {
    const [{ path, content }, gained] = [entry, files.gained?.(entry.path)];
    const parts = files.partsOf?.(path) ?? [{ key: content, read: () => files.read(path) }];
    entry.sketches =
      gained === undefined
        ? await mapPooled(parts, 1, ({ key, read }) => judge.sketch(key, read))
        : [sketchOf(Buffer.from(gained, 'latin1'))];
  });
  const sought = [...new Set(texts)].map(pairsOf).filter(({ length }) => length > 0);
  const found: { path: string; share: number; sketches: Sketch[] }[] = [];
  for (const { path, sketches = [] } of entries) {
    let share = Number(isWhole === true && sought.length === 0);
    for (const sketch of sketches) share = Math.max(share, likeness(sketch, sought, isWhole ? 1 : ENOUGH_PAIRS));
    if (share > 0) found.push({ path, share, sketches });
  }
  return found
    .sort((a, b) => b.share - a.share)
    .filter(
      ({ sketches }, at) =>
        at < MOST_CANDIDATES || isWhole || (isEvery && sketches.some((one) => likeness(one, sought, COPY_SHARE) > 0)),
    )
    .map(({ path }) => path);
}

/** The share of one file's words that another has too, apart from those of `changed`. */
export async function wordsShared(
  judge: Judge,
  files: FileSet,
  paths: [string, string],
  changed = '',
): Promise<number> {
  const textOf = (path: string, [first] = files.partsOf?.(path) ?? []) =>
    first ? judge.texts.of(first.key, path, first.read) : judge.text(files, path);
  const texts = await Promise.all(paths.map(async (path) => (await textOf(path))?.text ?? ''));
  const [all = [], others, leftOut] = [...texts, changed].map((text) => wordsOf(lex(text)));
  const words = [...all].filter((word) => !leftOut?.has(word));
  return words.filter((word) => others?.has(word)).length / (words.length || 1);
}
