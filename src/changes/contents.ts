// The bytes of a file's versions: in the working tree, in Git, or in the copies that baselines keep of what Git lacks.
import { constants, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { WitnessError } from '../../ledger/errors.js';
import { type Stored, SUBMODULE } from '../git/checkout.js';
import type { Workspace } from '../workspace/workspace.js';
import { chunksOf, type FileState, stateOf } from './hashing.js';

/** Larger files are streamed, and not compared line by line. */
const MOST_COMPARED_BYTES = 16 * 1024 * 1024;

export interface Content {
  /** Unset for a file that is too large to hold, or of which no copy was kept. */
  bytes?: Buffer;
  /** Where one that is too large can be read. */
  file?: string;
  /** How one that is too large starts. */
  head?: Buffer;
  binary: boolean;
}

/** One version of one file. */
export interface Version extends Stored {
  path: string;
  /** Unset for a commit's version. */
  sha256?: string;
  content(): Promise<Content>;
}

/** Git's own test: a NUL among the first 8,000 bytes. */
const looksBinary = (bytes: Buffer) => bytes.subarray(0, 8000).includes(0);

export function contentOfBytes(bytes: Buffer): Content {
  return { bytes, binary: looksBinary(bytes) };
}

export function contentOfFile(file: string, most = MOST_COMPARED_BYTES): Content {
  if (statSync(file).size <= most) return contentOfBytes(readFileSync(file));
  const [first] = chunksOf(file);
  const head = Buffer.from(first?.subarray(0, 8000) ?? []);
  return { file, head, binary: looksBinary(head) };
}

export class Contents {
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  savedPath({ sha256 }: { sha256: string }): string {
    return join(this.#workspace.localState, 'contents', sha256);
  }

  /** Keeps a copy of a working file outside the object store, where `git gc` cannot take it. */
  save(path: string, state: FileState): void {
    const saved = this.savedPath(state);
    if (existsSync(saved)) return;
    const draft = `${saved}.${process.pid}`;
    mkdirSync(dirname(saved), { recursive: true });
    copyFileSync(join(this.#workspace.root, path), draft, constants.COPYFILE_FICLONE);
    const copied = stateOf(draft, 'sha1', state) ?? state;
    renameSync(draft, this.savedPath(copied));
    if (copied.sha256 !== state.sha256)
      throw new WitnessError('io', `${path} changed while the baseline was being taken. Try again.`);
  }

  working(path: string, state: FileState): Version {
    const content = async () => withoutFile(state) ?? contentOfFile(join(this.#workspace.root, path));
    return { ...state, path, content };
  }

  committed(path: string, stored: Stored): Version {
    return { ...stored, path, content: async () => withoutFile(stored) ?? this.#blob(path, stored.blob) };
  }

  /** `uncopied` marks a binary file that a filter such as Git LFS's has made, of which we keep no second copy. */
  recorded(path: string, state: FileState, uncopied: boolean): Version {
    const content = async () => {
      const saved = this.savedPath(state);
      if (!existsSync(saved)) return uncopied ? { binary: true } : this.#blob(path, state.blob);
      if (stateOf(saved, 'sha1', state)?.sha256 === state.sha256) return contentOfFile(saved);
      throw new WitnessError(
        'invalid-input',
        `${saved}, the baseline's copy of ${path}, has been edited. Delete it, and take a new baseline.`,
      );
    };
    return { ...state, path, content: async () => withoutFile(state) ?? content() };
  }

  async #blob(path: string, blob: string): Promise<Content> {
    const backend = await this.#workspace.requireRepository('a diff').backend();
    const bytes = await backend.object(blob, MOST_COMPARED_BYTES);
    if (bytes instanceof Buffer) return contentOfBytes(bytes);
    if (!bytes)
      throw new WitnessError(
        'git',
        `the earlier content of ${path} (${blob}) is neither in this clone nor among the saved copies. Run \`git fetch\`, or take a new baseline.`,
      );
    const file = join(this.#workspace.scratch(), blob);
    await backend.saveBlob(blob, file);
    return contentOfFile(file);
  }
}

function withoutFile({ mode, target }: Stored & { target?: string }): Content | undefined {
  if (mode === SUBMODULE) return { binary: true };
  return target === undefined ? undefined : contentOfBytes(Buffer.from(target));
}

/** A binary file has none. */
export function lineCount(content: Content | undefined): number {
  if (!content || content.binary) return 0;
  let [count, unfinished] = [0, false];
  for (const chunk of content.file === undefined ? [content.bytes ?? Buffer.alloc(0)] : chunksOf(content.file)) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) count++;
    unfinished = chunk.length > 0 && chunk.at(-1) !== 10;
  }
  return count + Number(unfinished);
}
