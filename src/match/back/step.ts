// The files in which one tree differs from an earlier one, as edits and as two sides to search.

import { mapPooled } from '../../base/collections.js';
import { SOURCE_LIMIT } from '../../base/limits.js';
import { memoized, once } from '../../base/memo.js';
import type { FilePatch, LineEdit } from '../../git/patches.js';
import type { Repository } from '../../git/repository.js';
import { languageOf } from '../../source/languages.js';
import { blobFiles, type FileSet } from '../../workspace/file-set.js';
import { FILES_AT_ONCE } from '../cut/patch.js';
import { MOST_DESTINATIONS } from '../thresholds.js';
import { codeIn, Edits, editOfIds, lineEditsBetween, phrasesIn } from './edits.js';

/** A NUL after nearly every letter is UTF-16. */
const isBinary = (path: string, line: string) => /\0\0[^\0]*\0\0/.test(line) && !languageOf(path, '');

export async function linesOf(repository: Repository, blob: string | undefined, path: string): Promise<string[]> {
  return blob === undefined ? [] : (await repository.object(blob, SOURCE_LIMIT, path)).toString('latin1').split('\n');
}

export class StepFile {
  readonly patch: FilePatch;
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** The id of what the step leaves: a blob, or what a submodule points to. */
  readonly version: string | undefined;
  /** Undefined until `read`, where Git has given no patch. */
  edits: Edits | undefined;
  /** Its lines say nothing, so its edits are of ids. */
  isOpaque: boolean;

  constructor(patch: FilePatch) {
    [this.patch, this.path, this.before, this.after] = [patch, patch.path, patch.before, patch.after];
    this.version = patch.after ?? patch.pointers?.[1];
    this.isOpaque = patch.pointers !== undefined;
    const raws = this.isOpaque ? [] : patch.edits();
    if (raws) this.#take(raws);
  }

  /** It throws where a side is too large. */
  async read(repository: Repository): Promise<Edits> {
    if (this.edits) return this.edits;
    const [old = [], now = []] = await Promise.all(
      [this.before, this.after].map((blob) => linesOf(repository, blob, this.path)),
    );
    return this.#take(lineEditsBetween(old, now));
  }

  #take(raws: LineEdit[]): Edits {
    const hasBytes = (lines: string[]) =>
      lines.slice(0, 8).some((line) => line.includes('\0') && isBinary(this.path, line));
    this.isOpaque ||= raws.some(({ removed, added }) => hasBytes(removed) || hasBytes(added));
    const own = this.isOpaque ? editOfIds(this.patch.pointers ?? [this.before, this.after]) : raws;
    this.edits = new Edits(this.path, own);
    return this.edits;
  }
}

/** The keys of the lines that a step brings, and the pairs of words in its new code. */
export interface Brought {
  keys: Set<number>;
  pairs(): Set<number>;
}

export class StepFiles {
  readonly files: StepFile[];
  readonly #repository: Repository;

  constructor(repository: Repository, files: StepFile[]) {
    [this.#repository, this.files] = [repository, files];
  }

  readonly textAfter = memoized(8, async ({ after, path }: StepFile) =>
    after === undefined ? '' : (await this.#repository.object(after, SOURCE_LIMIT, path)).toString('latin1'),
  );

  /** The files that code can have gone to. Of those that must be read first, those like `near` and not too many. */
  async destinations(isLike: (path: string) => boolean = () => true): Promise<StepFile[]> {
    const written = this.files.filter(({ after, path }) => after && isLike(path));
    const unread = written.filter(({ edits }) => !edits).sort((a, b) => Number(!!a.before) - Number(!!b.before));
    await mapPooled(unread.slice(0, MOST_DESTINATIONS), FILES_AT_ONCE, (file) =>
      file.read(this.#repository).catch(() => {}),
    );
    return written.filter(({ edits }) => edits);
  }

  readonly brought = once(async (): Promise<Brought> => {
    const all = (await this.destinations()).flatMap(({ edits }) => edits ?? []);
    const keys = new Set<number>();
    for (const { edits, isCome } of all)
      for (const { come } of edits) for (const key of come.keys()) if (isCome(key)) keys.add(key);
    const lines = () => all.flatMap(({ edits }) => edits.flatMap(({ come }) => codeIn(come)));
    return { keys, pairs: once(() => phrasesIn(lines()).pairs) };
  });

  /** Code can have gone only into the files that the step has written. */
  readonly sides = once((): Record<'before' | 'after', FileSet> => {
    const byPath = once(() => new Map(this.files.map(({ path, patch }) => [path, patch])));
    const filesOf = (entries: (readonly [string, string | undefined])[]) =>
      blobFiles(
        this.#repository,
        once(async () => new Map(entries.filter((entry): entry is [string, string] => entry[1] !== undefined))),
      );
    return {
      before: filesOf(
        this.files.flatMap(({ patch, path, before }) => [path, patch.oldPath].map((name) => [name, before] as const)),
      ),
      after: {
        ...filesOf(this.files.map(({ path, after }) => [path, after])),
        gained: (path) =>
          byPath()
            .get(path)
            ?.edits()
            ?.flatMap(({ above, added, below }) => (added.length > 0 ? [...above, ...added, ...below] : []))
            .join('\n'),
      },
    };
  });
}
