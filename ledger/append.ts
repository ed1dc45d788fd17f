import { closeSync, fsyncSync, mkdirSync, openSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { encodeEntry, type JsonObject } from './entry.js';
import { messageOf, WitnessError } from './errors.js';
import type { SigningKey } from './keys.js';
import type { Ledger } from './ledger.js';
import { MAX_LINE_BYTES } from './lines.js';

/**
 * Signs a record onto the ledger, in place of a torn last line if there is one, and returns its id once it is on disk.
 * The caller holds the lock, and opened the ledger under it. `companion` writes what must move with the entry; if
 * either write fails, the unacknowledged line is taken back.
 */
export function append(ledger: Ledger<unknown>, record: JsonObject, key: SigningKey, companion?: () => void): string {
  const { file, torn } = ledger;
  const size = torn?.offset ?? file.size;
  const separator = size > 0 && file.bytes({ offset: size - 1, length: 1 }).toString() !== '\n' ? '\n' : '';
  const place = { parents: ledger.heads().map((head) => head.id), offset: size + separator.length };
  const { id, text } = encodeEntry(ledger.format, record, place, key);
  if (Buffer.byteLength(text) > MAX_LINE_BYTES) {
    throw new WitnessError('limit', `${file.path}: the new line would be longer than the limit of 32 MiB`);
  }

  mkdirSync(dirname(file.path), { recursive: true });
  const fd = openSync(file.path, 'a');
  try {
    if (torn) truncateSync(file.path, size);
    writeFileSync(fd, `${separator}${text}\n`);
    fsyncSync(fd);
    companion?.();
    return id;
  } catch (error) {
    truncateSync(file.path, size);
    throw new WitnessError('io', `${file.path}: no entry was added: ${messageOf(error)}`);
  } finally {
    closeSync(fd);
  }
}
