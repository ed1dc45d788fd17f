// Reads a tar or zip archive as a stream. No entry is unpacked under its own name, and links are passed over.
import { randomUUID } from 'node:crypto';
import { closeSync, createReadStream, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { messageOf, WitnessError } from '../../ledger/errors.js';
import { ARCHIVE_LIMIT, MAX_ARCHIVE_ENTRIES, SOURCE_LIMIT, tooLarge } from '../base/limits.js';
import { lineAt } from '../source/lines.js';
import { type FileSet, listedFiles } from './file-set.js';

const ZIP = /\.(?:zip|whl|jar|nupkg|egg)$/i;
const TAR = /\.(?:tgz|tar(?:\.gz)?|crate)$/i;
/** With its tokens and their index a text takes many times its size. No hunk is as long as the overlap. */
const [PART, OVERLAP] = [2 * 1024 * 1024, 64 * 1024];
const [TYPE_BITS, SYMLINK] = [0o170000, 0o120000];

export const isArchive = (name: string) => ZIP.test(name) || TAR.test(name);

/** Told of each entry before it is unpacked. It returns what takes the content, if that is wanted. */
type Visitor = (path: string, size: number, isFile: boolean) => ((chunk: Buffer) => void) | undefined;

/** Only the `wanted` files are kept, end to end in one temporary file that has no name. `name` is what messages call the archive. */
export async function archiveFiles(
  file: string,
  name: string,
  wanted: (path: string) => boolean,
): Promise<FileSet & { close(): void }> {
  const contents = new Map<string, { start: number; size: number }>();
  const spoolPath = join(tmpdir(), `witness-${randomUUID()}`);
  const spool = openSync(spoolPath, 'wx+', 0o600);
  rmSync(spoolPath);
  let [entries, bytes, spooled] = [0, 0, 0];
  const visit: Visitor = (stored, size, isFile) => {
    bytes += size;
    if (bytes > ARCHIVE_LIMIT.bytes) throw tooLarge(name, ARCHIVE_LIMIT);
    if (++entries > MAX_ARCHIVE_ENTRIES)
      throw new WitnessError('limit', `${name} has more entries than the limit of ${MAX_ARCHIVE_ENTRIES}`);
    const path = posix.normalize(`/${stored}`).slice(1);
    if (!isFile || !wanted(path)) return undefined;
    if (size > SOURCE_LIMIT.bytes) throw tooLarge(`${path} in ${name}`, SOURCE_LIMIT);
    // As in unpacking, a later entry replaces an earlier one of the same name.
    contents.set(path, { start: spooled, size });
    spooled += size;
    return (chunk) => {
      try {
        writeFileSync(spool, chunk);
      } catch (error) {
        throw new WitnessError('io', `${name} cannot be unpacked into ${tmpdir()}: ${messageOf(error)}`);
      }
    };
  };
  try {
    await (ZIP.test(file) ? readZip : readTar)(file, visit);
  } catch (error) {
    closeSync(spool);
    if (error instanceof WitnessError) throw error;
    throw new WitnessError(
      'invalid-input',
      `${name} is damaged, or is no archive (${messageOf(error)}). Download it again.`,
    );
  }
  const bytesAt = (start: number, size: number) => {
    const content = Buffer.allocUnsafe(size);
    return content.subarray(0, readSync(spool, content, 0, size, start));
  };
  const read = async (path: string) => {
    const entry = contents.get(path);
    return entry && bytesAt(entry.start, entry.size);
  };
  const partsOf = (path: string) => {
    const { start = 0, size = 0 } = contents.get(path) ?? {};
    const offsets = Array.from({ length: size > 2 * PART ? Math.ceil(size / PART) : 0 }, (_, at) => at * PART);
    const linesIn = (offset: number) => lineAt(bytesAt(start + offset, PART).toString('latin1'), PART);
    const parts = offsets.map((offset, at) => ({
      key: `${spoolPath} ${start + offset}`,
      read: async () => bytesAt(start + offset, Math.min(PART + OVERLAP, size - offset)),
      linesBefore: () => offsets.slice(0, at).reduce((lines, one) => lines + linesIn(one), 0),
    }));
    return parts.length > 0 ? parts : undefined;
  };
  return { ...listedFiles(() => [...contents.keys()], read), partsOf, close: () => closeSync(spool) };
}

async function readTar(file: string, visit: Visitor): Promise<void> {
  const { Parser } = await import('tar');
  const [input, parser] = [createReadStream(file), new Parser({ strict: true })];
  await new Promise((resolve, reject) => {
    let ended = false;
    const guarded = (step: () => void) => {
      try {
        if (!input.destroyed || input.readableEnded) step();
      } catch (error) {
        input.destroy();
        reject(error);
      }
    };
    parser.on('entry', (entry) =>
      guarded(() => {
        const take = visit(entry.path, entry.size, /File$/.test(entry.type));
        entry.on('data', (chunk: Buffer) => guarded(() => take?.(chunk)));
      }),
    );
    parser.on('eof', () => {
      ended = true;
    });
    // A plain tar that is cut between two entries looks whole but for the blocks that close it.
    parser.on('end', () => (ended ? resolve(undefined) : reject(new Error('it ends early'))));
    parser.on('error', reject);
    input.on('error', reject).pipe(parser as never);
  }).finally(() => input.destroy());
}

async function readZip(file: string, visit: Visitor): Promise<void> {
  const [{ default: yauzl }, { crc32 }] = await Promise.all([import('yauzl'), import('node:zlib')]);
  const zip = await yauzl.openPromise(file);
  try {
    for await (const entry of zip.eachEntry()) {
      const isLink = ((entry.externalFileAttributes >>> 16) & TYPE_BITS) === SYMLINK;
      const take = visit(entry.fileName, entry.uncompressedSize, !isLink && !entry.fileName.endsWith('/'));
      if (!take) continue;
      let checksum = 0;
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        take(chunk);
        checksum = crc32(chunk, checksum);
      }
      // yauzl checks sizes, and leaves the checksum to its caller.
      if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
    }
  } finally {
    zip.close();
  }
}
