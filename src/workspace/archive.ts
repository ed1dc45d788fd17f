// Reads a tar or zip archive as a stream. No entry is unpacked under its own name, and links are passed over.
import { randomUUID } from 'node:crypto';
import { closeSync, createReadStream, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { Readable } from 'node:stream';
import { messageOf, WitnessError } from '../../ledger/errors.js';
import { ARCHIVE_LIMIT, MAX_ARCHIVE_ENTRIES, SOURCE_LIMIT, tooLarge } from '../base/limits.js';
import { lineAt } from '../source/lines.js';
import { type FileSet, listedFiles } from './file-set.js';

const ZIP = /\.(?:zip|whl|[jwea]ar|nupkg|egg|vsix)$/i;
const TAR = /\.(?:tgz|tar(?:\.gz)?|crate|gem)$/i;
/** With its tokens and their index a text takes many times its size. No hunk is as long as the overlap. */
const [PART, OVERLAP] = [2 * 1024 * 1024, 64 * 1024];
const [TYPE_BITS, SYMLINK] = [0o170000, 0o120000];

export const isArchive = (name: string) => ZIP.test(name) || TAR.test(name);

/** Told of each entry before it is unpacked. It returns what takes the content, if that is wanted. */
type Visitor = (path: string, size: number, isFile: boolean) => ((chunk: Buffer) => void) | undefined;

/** What a target has unpacked so far. The limits hold for all of its archives together. */
export type Spent = { entries: number; bytes: number };

/** Keeps the wanted files of archives end to end, in one temporary file that has no name. */
export class Unpacker {
  readonly #wanted: (path: string) => boolean;
  readonly #name = join(tmpdir(), `witness-${randomUUID()}`);
  #spool: number | undefined;
  #spooled = 0;

  constructor(wanted: (path: string) => boolean) {
    this.#wanted = wanted;
  }

  close(): void {
    if (this.#spool !== undefined) closeSync(this.#spool);
  }

  /** `source` is a path or the archive itself, and `name` is what messages call it. */
  async open(source: string | Buffer, name: string, spent: Spent): Promise<FileSet> {
    const contents = new Map<string, { start: number; size: number }>();
    const visit: Visitor = (stored, size, isFile) => {
      spent.bytes += size;
      if (spent.bytes > ARCHIVE_LIMIT.bytes) throw tooLarge(name, ARCHIVE_LIMIT);
      if (++spent.entries > MAX_ARCHIVE_ENTRIES)
        throw new WitnessError('limit', `${name} has more entries than the limit of ${MAX_ARCHIVE_ENTRIES}`);
      const path = posix.normalize(`/${stored}`).slice(1);
      if (!isFile || !this.#wanted(path)) return undefined;
      if (size > SOURCE_LIMIT.bytes) throw tooLarge(`${path} in ${name}`, SOURCE_LIMIT);
      // As in unpacking, a later entry replaces an earlier one of the same name.
      contents.set(path, { start: this.#spooled, size });
      return (chunk) => this.#keep(chunk, name);
    };
    try {
      await (ZIP.test(name) ? readZip : readTar)(source, visit);
    } catch (error) {
      if (error instanceof WitnessError) throw error;
      throw new WitnessError(
        'invalid-input',
        `${name} is damaged, or is no archive (${messageOf(error)}). Download it again.`,
      );
    }
    const read = async (path: string) => {
      const entry = contents.get(path);
      return entry && this.#bytesAt(entry.start, entry.size);
    };
    const partsOf = (path: string) => {
      const { start = 0, size = 0 } = contents.get(path) ?? {};
      const offsets = Array.from({ length: size > 2 * PART ? Math.ceil(size / PART) : 0 }, (_, at) => at * PART);
      const linesIn = (offset: number) => lineAt(this.#bytesAt(start + offset, PART).toString('latin1'), PART);
      const parts = offsets.map((offset, at) => ({
        key: `${this.#name} ${start + offset}`,
        read: async () => this.#bytesAt(start + offset, Math.min(PART + OVERLAP, size - offset)),
        linesBefore: () => offsets.slice(0, at).reduce((lines, one) => lines + linesIn(one), 0),
      }));
      return parts.length > 0 ? parts : undefined;
    };
    return { ...listedFiles(() => [...contents.keys()], read), partsOf };
  }

  #keep(chunk: Buffer, name: string): void {
    try {
      if (this.#spool === undefined) {
        this.#spool = openSync(this.#name, 'wx+', 0o600);
        rmSync(this.#name);
      }
      writeFileSync(this.#spool, chunk);
      this.#spooled += chunk.length;
    } catch (error) {
      throw new WitnessError('io', `${name} cannot be unpacked into ${tmpdir()}: ${messageOf(error)}`);
    }
  }

  #bytesAt(start: number, size: number): Buffer {
    const content = Buffer.allocUnsafe(size);
    return content.subarray(0, this.#spool === undefined ? 0 : readSync(this.#spool, content, 0, size, start));
  }
}

/** In pieces, so that a limit stops the unpacking. */
function* piecesOf(bytes: Buffer) {
  for (let at = 0; at < bytes.length; at += OVERLAP) yield bytes.subarray(at, at + OVERLAP);
}

async function readTar(source: string | Buffer, visit: Visitor): Promise<void> {
  const { Parser } = await import('tar');
  const input = typeof source === 'string' ? createReadStream(source) : Readable.from(piecesOf(source));
  const parser = new Parser({ strict: true });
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

async function readZip(source: string | Buffer, visit: Visitor): Promise<void> {
  const [{ default: yauzl }, { crc32 }] = await Promise.all([import('yauzl'), import('node:zlib')]);
  // Decoding names, yauzl would refuse one such as `/`, which is harmless where nothing is unpacked under its name.
  const options = { decodeStrings: false };
  const zip = await (typeof source === 'string'
    ? yauzl.openPromise(source, options)
    : yauzl.fromBufferPromise(source, options));
  try {
    for await (const entry of zip.eachEntry()) {
      const isLink = ((entry.externalFileAttributes >>> 16) & TYPE_BITS) === SYMLINK;
      const path = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
      const take = visit(path, entry.uncompressedSize, !isLink && !path.endsWith('/'));
      if (!take) continue;
      let checksum = 0;
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        take(chunk);
        checksum = crc32(chunk, checksum);
      }
      // yauzl checks sizes, and leaves the checksum to its caller.
      if (checksum !== entry.crc32) throw new Error(`${path} fails its checksum`);
    }
  } finally {
    zip.close();
  }
}
