// write-file-atomic does not suit us: its synchronous form takes a short write, as on a full disk, for a whole one, and
// each kill leaves another randomly named draft in the user's tree. Here the next write clears the last one's draft.
import {
  closeSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { ifExists, messageOf, WitnessError } from './errors.js';

/** Replaces a file in one step, keeping its mode and any symlink to it. The caller holds the lock. */
export function replaceFile(path: string, content: string | Uint8Array | Generator<string>): void {
  try {
    const target = ifExists(() => realpathSync.native(path)) ?? path;
    const draft = `${target}.witness-draft`;
    mkdirSync(dirname(target), { recursive: true });
    rmSync(draft, { force: true });
    try {
      const parts = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
      writeDraft(draft, parts, ifExists(() => statSync(target))?.mode);
      renameSync(draft, target);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  } catch (error) {
    throw new WitnessError('io', `${path} cannot be written, and is unchanged: ${messageOf(error)}`);
  }
}

function writeDraft(path: string, parts: Iterable<string | Uint8Array>, mode: number | undefined): void {
  const fd = openSync(path, 'wx');
  try {
    if (mode !== undefined) fchmodSync(fd, mode);
    for (const part of parts) writeFileSync(fd, part);
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
