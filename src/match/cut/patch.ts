// From the files that a fix changes to the hunks that carry its weight.
import { mapPooled } from '../../base/collections.js';
import { isAccessory } from '../../source/role.js';
import { Source } from '../../source/source.js';
import type { SourceText } from '../../source/text.js';
import type { FileKind } from '../../workspace/file-kinds.js';
import { hunksBetween } from './cut.js';
import type { Hunk } from './hunk.js';
import { withoutMinor } from './minor.js';

export const FILES_AT_ONCE = 8;

export interface Patch {
  hunks: Hunk[];
  /** Whether the file at `path` already looked like this hunk's place when the fix was made, and was left alone. */
  isLookAlike(hunk: Hunk, path: string): Promise<boolean>;
  /** The files of the fix's own tree, where that is at hand. None of them is a copy. */
  siblings?(): Promise<Map<string, unknown>>;
  /** Whether a hunk that looks so has a say. By default each has. */
  counts?(hunk: Hunk, looks: string): boolean;
}

/** A file that a fix changes. Its versions are read only if it may carry weight. */
export interface ChangedFile {
  path: string;
  deleted?: boolean;
  /** The whole file, or the stretches of it that a patch file shows. A side that is no text is undefined. */
  versions(): Promise<{ before: SourceText | undefined; after: SourceText | undefined; firstLine?: number }[]>;
}

export type Standing = FileKind | 'accessory';

/** The first of these that gives a hunk is the fix. With `true`, comments and layout count. */
const ORDER: [Standing, boolean][] = [
  ['source', false],
  ['accessory', false],
  ['source', true],
  ...(['test', 'doc', 'generated', 'lock'] as const).map((kind): [Standing, boolean] => [kind, false]),
  ...(['accessory', 'test', 'doc', 'generated', 'lock'] as const).map((kind): [Standing, boolean] => [kind, true]),
];

export function standingOf(path: string, kindOf: (path: string) => FileKind): Standing {
  const kind = kindOf(path);
  return kind === 'source' && isAccessory(path) ? 'accessory' : kind;
}

export async function hunksOf(files: ChangedFile[], kindOf: (path: string) => FileKind): Promise<Hunk[]> {
  for (const [standing, everything] of ORDER) {
    const some = files
      .filter(({ path }) => standingOf(path, kindOf) === standing)
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    // A file that goes along with other changes has mostly been taken apart.
    for (const deleted of [false, true]) {
      const chosen = some.filter((one) => (one.deleted ?? false) === deleted);
      const hunks = (await mapPooled(chosen, FILES_AT_ONCE, (file) => hunksIn(file, everything))).flat();
      if (hunks.length > 0) return withoutMinor(hunks);
    }
  }
  return [];
}

export async function hunksIn({ deleted, versions }: ChangedFile, everything: boolean): Promise<Hunk[]> {
  const hunks: Hunk[] = [];
  for (const { before, after, firstLine } of await versions()) {
    if (!before || !after) continue;
    for (const hunk of await Source.ask(after, () => hunksBetween(before, after, { everything, firstLine })))
      hunks.push(deleted ? { ...hunk, deletesFile: true } : hunk);
  }
  return hunks;
}
