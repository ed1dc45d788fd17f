// Each side's version of our files, and what has been written in their place.
import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { replaceFile } from '../../ledger/replace.js';
import { JsonDocument } from '../base/json/document.js';
import { DOCUMENT_LIMIT } from '../base/limits.js';
import { storedList } from '../fixes/list-store.js';
import { layoutAt } from '../gate/base-side.js';
import type { Operation } from '../git/operation.js';
import type { Repository } from '../git/repository.js';
import type { Base } from '../workspace/base.js';
import { attempt, ifValid, type Stored, storedDocument } from '../workspace/committed.js';
import type { OwnFile, OwnFiles, Workspace } from '../workspace/workspace.js';

export type Resolution = Awaited<ReturnType<typeof resolutionOf>>;

export async function resolutionOf(workspace: Workspace, operation: Operation | undefined, base: Base | undefined) {
  const repository = workspace.requireRepository('resolve');
  const picked = operation !== undefined && (await isPick(repository, operation));
  const theirs = picked && !(await bringsRecords(workspace, repository, operation)) ? undefined : operation?.theirs;
  const whole = [await repository.head(), theirs, base?.commit].filter((commit) => commit !== undefined);
  const written = new Set<string>();

  async function at<T>(commit: string | undefined, stored: (files: OwnFiles) => Stored<T>): Promise<T | undefined> {
    if (commit === undefined) return undefined;
    const { files } = await layoutAt(workspace, commit);
    return ifValid(() => stored(files).at(commit));
  }

  return {
    workspace,
    operation,
    picked,
    written,
    /** The commits of which every entry must be kept. */
    whole,
    /** Those, and one of which only the entries that others follow are wanted. */
    commits: base ? [...whole, base.tip] : whole,

    listAt: (commit: string | undefined) => at(commit, (files) => storedList(workspace, files.fixes)),
    documentsAt: <T>(commits: (string | undefined)[], kind: 'fixes' | 'manifest', parse: Parse<T>) =>
      Promise.all(commits.map((commit) => at(commit, (files) => storedDocument(workspace, files[kind], parse)))),

    onDisk: <T>(file: OwnFile, parse: Parse<T>) =>
      attempt(() => {
        const document = workspace.document(file);
        return document && parse(document);
      }),

    /** The base's, our and their version of a file that is in conflict. */
    async stages<T>(file: OwnFile, parse: Parse<T>): Promise<(T | undefined)[] | undefined> {
      const blobs = (await repository.index()).get(file.path ?? '')?.conflict;
      const read = async (side: string, stage: number) => {
        const blob = blobs?.[stage];
        if (!blob) return undefined;
        const parsed = async () =>
          parse(new JsonDocument(`${file.name} (${side})`, await repository.object(blob, DOCUMENT_LIMIT)));
        const value = await attempt(parsed);
        // A broken base only makes the merge more careful. A broken side would lose its fixes.
        if (value instanceof WitnessError && stage > 0) throw value;
        return value instanceof WitnessError ? undefined : value;
      };
      return blobs && Promise.all(['base', 'ours', 'theirs'].map(read));
    },

    /** The file may hold a person's half-finished edits. */
    keepCopy(file: OwnFile): void {
      const copy = join(workspace.localState, 'before-resolve', `${Date.now()}-${basename(file.absolute)}`);
      mkdirSync(dirname(copy), { recursive: true });
      copyFileSync(file.absolute, copy);
      workspace.note(`${file.name} was merged afresh from the three sides. As it was before, it is in ${copy}`);
    },

    write(file: OwnFile, text: string): void {
      replaceFile(file.absolute, text);
      written.add(file.name);
    },
  };
}

type Parse<T> = (document: JsonDocument) => T;

/** Whether only one commit's change is applied, as in a backport, and not all that led up to it. */
async function isPick(repository: Repository, { base, ours, theirs }: Operation): Promise<boolean> {
  return theirs !== undefined && base !== (await (await repository.backend()).mergeBase(ours, theirs));
}

/** A picked commit that has signed nothing leaves its branch's entries behind, and with them that branch's other fixes. */
async function bringsRecords(workspace: Workspace, repository: Repository, operation: Operation): Promise<boolean> {
  const { base, theirs } = operation;
  if (base === undefined || theirs === undefined) return true;
  const { manifest, history } = (await layoutAt(workspace, theirs)).files;
  const changed = await repository.changedFiles(base, theirs);
  return changed.some(({ path }) => path === manifest.path || path === history?.path);
}
