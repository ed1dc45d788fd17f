import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifExists, messageOf, WitnessError } from '../../ledger/errors.js';
import { parsedJson } from '../base/lenient.js';
import { type SizeLimit, tooLarge } from '../base/limits.js';

export function notAFile(name: string): WitnessError {
  return new WitnessError('invalid-input', `${name} is a folder or a special file. Name a regular file.`);
}

/** For a file that seems not to exist. */
export function refuseDanglingLink(path: string, name: string): undefined {
  if (!ifExists(() => lstatSync(path))?.isSymbolicLink()) return;
  throw new WitnessError(
    'not-found',
    `${name} is a symlink to ${readlinkSync(path)}, which does not exist. Restore that.`,
  );
}

/** A regular file's bytes, or undefined where there is none. `name` is what messages call it. */
export function readFile(path: string, name: string, limit: SizeLimit): Buffer | undefined {
  let fd: number | undefined;
  try {
    // Without O_NONBLOCK, opening a named pipe waits for a writer.
    fd = ifExists(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
    if (fd === undefined) return undefined;
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw notAFile(name);
    if (stats.size > limit.bytes) throw tooLarge(name, limit);
    // readFileSync would ask for the size again.
    const bytes = Buffer.allocUnsafe(stats.size);
    return stats.size > 0 && readSync(fd, bytes, 0, stats.size, 0) === stats.size ? bytes : readFileSync(fd);
  } catch (error) {
    throw error instanceof WitnessError ? error : new WitnessError('io', `${name} cannot be read: ${messageOf(error)}`);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Where a write would land, whether or not the file is there yet. */
export function realOf(path: string): string {
  const found = ifExists(() => realpathSync.native(path));
  return found ?? (dirname(path) === path ? path : join(realOf(dirname(path)), basename(path)));
}

export const textAt = (path: string) => ifExists(() => readFileSync(path, 'utf8'));

/** What is no folder has none. */
export const namesIn = (folder: string) => ifExists(() => readdirSync(folder)) ?? [];

/** One of our own files of local state, in its first format. */
export function readState<T extends { v: 1 }>(path: string): T | undefined {
  const text = textAt(path);
  const state = parsedJson(text) as T | undefined;
  if (text === undefined || state?.v === 1) return state;
  throw new WitnessError('invalid-input', `${path} cannot be read. Delete it, and start the task again.`);
}
