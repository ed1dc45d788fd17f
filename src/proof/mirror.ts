// Knows which files of a folder are still as they were written, so that only the others need writing again.
import { isUtf8 } from 'node:buffer';
import { chmodSync, existsSync, lstatSync, readdirSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { ifExists } from '../../ledger/errors.js';

/** A file that should be there. Two of one `origin` have the same bytes and mode. */
export interface Wanted {
  origin: string;
}

/** A file's path from the folder, its origin, and its change time once written. No program can set that time back. */
export type Stamp = [path: string, origin: string, changed: number];

export interface Sweep {
  /** Where to begin. By default the whole folder. */
  from?: string;
  /** Paths that count as not wanted. */
  except?: Map<string, unknown>;
  /** Folders that are left as they are. */
  spared?: Set<string>;
  /** Whether it is known that no program has run here since the last sweep. */
  isUntouched?: boolean;
}

const FOLDER_MODE = 0o755;
const LONGEST_TICK_MS = 2000;

export class Mirror {
  readonly #folder: string;
  readonly #stamps: Map<string, Stamp>;
  readonly #folders = new Set<string>();

  constructor(folder: string, stamps: Stamp[]) {
    this.#folder = folder + sep;
    this.#stamps = new Map(stamps.map((stamp) => [stamp[0], stamp]));
  }

  get stamps(): Stamp[] {
    return [...this.#stamps.values()];
  }

  /** To be called for a file that has just been written. */
  note(path: string, { origin }: Wanted): void {
    const stats = lstatSync(this.#folder + path, { throwIfNoEntry: false });
    if (stats) this.#stamps.set(path, [path, origin, stats.ctimeMs]);
    this.watchFoldersOf(path);
  }

  isAsWritten(path: string): boolean {
    return this.#stamps.get(path)?.[2] === lstatSync(this.#folder + path).ctimeMs;
  }

  watchFoldersOf(path: string): void {
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) this.#folders.add(folder);
  }

  /** Differs once anything is added, deleted or renamed. Only a write into an existing file leaves it as it was. */
  outline(): string {
    const timeOf = (folder: string) => ifExists(() => lstatSync(this.#folder + folder).ctimeMs);
    return [...this.#folders].map(timeOf).join();
  }

  /** File systems count time in steps, and a change within the step of our own would leave no trace. */
  awaitNextTick(): void {
    const now = () => {
      chmodSync(this.#folder, 0o700);
      return lstatSync(this.#folder).ctimeMs;
    };
    const [start, deadline] = [now(), Date.now() + LONGEST_TICK_MS];
    while (now() === start && Date.now() < deadline) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.5);
  }

  /** Deletes all but the wanted files that are intact, and follows no link. Returns those that are now missing. */
  sweep<T extends Wanted>(wanted: Map<string, T>, { from = '', except, spared, isUntouched }: Sweep): [string, T][] {
    const intact: string[] = [];
    const isIntact = (path: string) => {
      const stamp = this.#stamps.get(path);
      if (!stamp || stamp[1] !== wanted.get(path)?.origin || except?.has(path)) return false;
      return isUntouched || stamp[2] === lstatSync(this.#folder + path).ctimeMs;
    };
    const holdsAny = (folder: string): boolean => {
      const place = this.#folder + folder;
      if (folder !== '' && (lstatSync(place).mode & 0o777) !== FOLDER_MODE) chmodSync(place, FOLDER_MODE);
      let isKept = folder === '';
      for (const entry of readdirSync(place, { withFileTypes: true })) {
        const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
        if (entry.name.includes('\uFFFD')) removeMisread(place);
        else if (entry.isDirectory()) isKept = spared?.has(path) || holdsAny(path) || isKept;
        else if (isIntact(path)) isKept = intact.push(path) > 0;
        else {
          unlinkSync(this.#folder + path);
          this.#stamps.delete(path);
        }
      }
      // To Python an empty folder is still a package.
      if (!isKept) rmdirSync(place);
      else if (folder !== '') this.#folders.add(folder);
      return isKept;
    };
    // Behind a link is nothing of ours to delete, nor any place to write.
    if (isBehindLink(this.#folder, from)) return [];
    if (existsSync(this.#folder + from)) holdsAny(from);

    const excepted = except ? [...except.keys()].filter((path) => wanted.has(path)).length : 0;
    if (intact.length + excepted === wanted.size) return [];
    const there = new Set(intact);
    return [...wanted].filter(([path]) => !there.has(path) && !except?.has(path));
  }
}

function isBehindLink(folder: string, path: string): boolean {
  const steps = path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'));
  return steps.some((step) => lstatSync(folder + step, { throwIfNoEntry: false })?.isDirectory() === false);
}

/** Names that are not UTF-8 can be reached only by their bytes. */
function removeMisread(folder: string): void {
  for (const name of readdirSync(folder, 'buffer').filter((one) => one.includes('\uFFFD') || !isUtf8(one)))
    rmSync(Buffer.concat([Buffer.from(folder + sep), name]), { recursive: true, force: true });
}
