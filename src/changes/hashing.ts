import { createHash, hash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync } from 'node:fs';
import { hasCode, messageOf, WitnessError } from '../../ledger/errors.js';
import { EXECUTABLE, REGULAR, type Settings, type Stored, SYMLINK } from '../git/checkout.js';

/** A file as its bytes are. `blob` is Git's id for those bytes, with no filter applied. */
export interface FileState extends Stored {
  sha256: string;
  /** Of a symlink. */
  target?: string;
}

const CHUNK_BYTES = 1024 * 1024;
/** Before the bytes there is room for Git's `blob <size>\0`, so that one call can hash both. */
const HEADROOM = 32;
const buffer = Buffer.allocUnsafeSlow(HEADROOM + CHUNK_BYTES);

/** Undefined where there is neither a file nor a symlink. `known` spares the second hash if the bytes are the same. */
export function stateOf(
  path: string,
  algorithm: Settings['hash'],
  known?: FileState,
  isLink = false,
): FileState | undefined {
  try {
    if (!isLink) return fileState(path, algorithm, known);
    const bytes = readlinkSync(path, 'buffer');
    const blob = createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
    return { mode: SYMLINK, sha256: hash('sha256', bytes), blob, target: bytes.toString() };
  } catch (error) {
    if (hasCode(error, 'ELOOP') && !isLink) return stateOf(path, algorithm, known, true);
    // Node cannot name such a file, and passing over it would hide it.
    if (path.includes('\ufffd'))
      throw new WitnessError('invalid-input', `the name of ${path} is not UTF-8. Rename it, or have Git ignore it.`);
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw new WitnessError('io', `${path} cannot be read: ${messageOf(error)}`);
  }
}

function fileState(path: string, algorithm: Settings['hash'], known: FileState | undefined): FileState | undefined {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) return undefined;
    const mode = stats.mode & 0o100 ? EXECUTABLE : REGULAR;
    const header = `blob ${stats.size}\0`;
    const first = readSync(fd, buffer, HEADROOM, CHUNK_BYTES, 0);
    if (first === stats.size && first < CHUNK_BYTES) {
      const sha256 = hash('sha256', buffer.subarray(HEADROOM, HEADROOM + first));
      if (sha256 === known?.sha256) return { mode, sha256, blob: known.blob };
      buffer.write(header, HEADROOM - header.length, 'latin1');
      return { mode, sha256, blob: hash(algorithm, buffer.subarray(HEADROOM - header.length, HEADROOM + first)) };
    }
    const [sha256, blob] = [createHash('sha256'), createHash(algorithm).update(header)];
    for (const chunk of chunksOf(fd)) for (const one of [sha256, blob]) one.update(chunk);
    return { mode, sha256: sha256.digest('hex'), blob: blob.digest('hex') };
  } finally {
    closeSync(fd);
  }
}

/** Of a path or an open file. Each chunk is good only until the next is asked for. */
export function* chunksOf(file: string | number): Generator<Buffer, void> {
  const fd = typeof file === 'string' ? openSync(file, 'r') : file;
  try {
    for (let at = 0, read = 1; read > 0; at += read) {
      read = readSync(fd, buffer, 0, CHUNK_BYTES, at);
      if (read > 0) yield buffer.subarray(0, read);
    }
  } finally {
    if (fd !== file) closeSync(fd);
  }
}
