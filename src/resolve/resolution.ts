// Each side's version of our files, and what has been written in their place.
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { replaceFile } from '../../ledger/replace.js';
import { JsonDocument } from '../base/json/document.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import type { FixList } from '../fixes/list.js';
import { storedList } from '../fixes/list-store.js';
import { layoutAt } from '../gate/base-side.js';
import type { Operation } from '../git/operation.js';
import type { Repository } from '../git/repository.js';
import { attempt, ifValid, type Stored, storedDocument } from '../workspace/committed.js';
import type { OwnFile, OwnFiles, Workspace } from '../workspace/workspace.js';

/** Whether only one commit's change is applied, as in a backport, and not all that led up to it. */
export async function isPick(repository: Repository, { base, ours, theirs }: Operation): Promise<boolean> {
  return theirs !== undefined && base !== (await (await repository.backend()).mergeBase(ours, theirs));
}

export class Resolution {
  readonly written = new Set<string>();
  readonly workspace: Workspace;
  readonly repository: Repository;
  /** The commits of which every entry must be kept. */
  readonly whole: string[];
  /** Those, and one of which only the entries that others follow are wanted. */
  readonly commits: string[];

  constructor(workspace: Workspace, repository: Repository, whole: string[], spare: string | undefined) {
    this.workspace = workspace;
    this.repository = repository;
    this.whole = whole;
    this.commits = spare === undefined ? whole : [...whole, spare];
  }

  onDisk<T>(file: OwnFile, parse: (document: JsonDocument) => T): Promise<T | WitnessError | undefined> {
    return attempt(() => {
      const document = this.workspace.document(file);
      return document && parse(document);
    });
  }

  listAt(commit: string | undefined): Promise<FixList | undefined> {
    return this.#at(commit, (files) => storedList(this.workspace, files.fixes));
  }

  documentAt<T>(
    commit: string | undefined,
    kind: Exclude<keyof OwnFiles, 'history'>,
    parse: (document: JsonDocument) => T,
  ): Promise<T | undefined> {
    return this.#at(commit, (files) => storedDocument(this.workspace, files[kind], parse));
  }

  async #at<T>(commit: string | undefined, stored: (files: OwnFiles) => Stored<T>): Promise<T | undefined> {
    if (commit === undefined) return undefined;
    const { files } = await layoutAt(this.workspace, commit);
    return ifValid(() => stored(files).at(commit));
  }

  /** The base's, our and their version of a file that is in conflict. */
  async stages<T>(file: OwnFile, parse: (document: JsonDocument) => T): Promise<(T | undefined)[] | undefined> {
    const blobs = (await this.repository.index()).get(file.path ?? '')?.conflict;
    const read = async (side: string, stage: number) => {
      const blob = blobs?.[stage];
      const value =
        blob &&
        (await attempt(async () =>
          parse(new JsonDocument(`${file.name} (${side})`, await this.repository.object(blob, DOCUMENT_LIMIT))),
        ));
      // A broken base only makes the merge more careful. A broken side would lose its fixes.
      if (value instanceof WitnessError && stage > 0) throw value;
      return value instanceof WitnessError || value === '' ? undefined : value;
    };
    return blobs && Promise.all(['base', 'ours', 'theirs'].map(read));
  }

  /** The file may hold a person's half-finished edits. */
  keepCopy(file: OwnFile): void {
    const copy = join(this.workspace.localState, 'before-resolve', `${Date.now()}-${basename(file.absolute)}`);
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(file.absolute, copy);
    this.workspace.note(`${file.name} was merged afresh from the three sides. As it was before, it is in ${copy}`);
  }

  write(file: OwnFile, text: string): void {
    replaceFile(file.absolute, text);
    this.written.add(file.name);
  }
}
