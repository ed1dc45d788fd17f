import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { ifExists, WitnessError } from './errors.js';
import { Room } from './room.js';

export const MAX_LINE_BYTES = 32 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export interface Span {
  /** Of the line's first byte in the file. */
  offset: number;
  length: number;
}

export interface Line extends Span {
  /** Without its line ending, surrounding space or a BOM. Empty for a blank line. */
  text: string;
}

export interface RawLine extends Span {
  bytes: Buffer;
}

export function lineOf({ offset, length, bytes }: RawLine): Line {
  return { offset, length, text: bytes.toString().trim() };
}

/** A file of lines, read from its end in constant memory. A file that does not exist has no lines. */
export class LineFile {
  readonly path: string;
  readonly size: number;
  readonly #fd: number | undefined;
  #closed = false;

  constructor(path: string) {
    this.path = path;
    this.#fd = ifExists(() => openSync(path, 'r'));
    const stats = this.#fd === undefined ? undefined : fstatSync(this.#fd);
    this.size = stats?.size ?? 0;
    if (stats?.isDirectory()) {
      this.close();
      throw new WitnessError('invalid-input', `${path} is a folder, not a ledger`);
    }
  }

  get exists(): boolean {
    return this.#fd !== undefined;
  }

  /** A second call does nothing, since the descriptor may be another file's by then. */
  close(): void {
    if (this.#fd !== undefined && !this.#closed) closeSync(this.#fd);
    this.#closed = true;
  }

  bytes({ offset, length }: Span, into: Buffer = Buffer.allocUnsafe(length)): Buffer {
    const read = this.#fd === undefined ? 0 : readSync(this.#fd, into, 0, length, offset);
    return into.subarray(0, read);
  }

  text(span: Span): string {
    return this.bytes(span).toString().trim();
  }

  /** Last line first. That one is what follows the last newline, so it is blank in a file that ends with one. */
  *backwards(): Generator<Line, void> {
    for (const line of this.bytesBackwards()) yield lineOf(line);
  }

  /** As `backwards`. A line's bytes last until the next line is asked for. */
  *bytesBackwards(): Generator<RawLine, void> {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const room = new Room();
    let end = this.size;
    for (let chunkEnd = this.size; chunkEnd > 0; ) {
      const start = Math.max(0, chunkEnd - CHUNK_BYTES);
      const chunk = this.bytes({ offset: start, length: chunkEnd - start }, buffer);
      for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = at === 0 ? -1 : chunk.lastIndexOf(NEWLINE, at - 1)) {
        const offset = start + at + 1;
        yield this.#line(offset, end, room, end <= chunkEnd ? chunk.subarray(at + 1, end - start) : undefined);
        end = offset - 1;
      }
      chunkEnd = start;
    }
    yield this.#line(0, end, room);
  }

  #line(offset: number, end: number, room: Room, bytes?: Buffer): RawLine {
    const length = end - offset;
    if (length > MAX_LINE_BYTES) {
      throw new WitnessError('limit', `${this.place(offset)}: the line is longer than the limit of 32 MiB`);
    }
    return { offset, length, bytes: bytes ?? this.bytes({ offset, length }, room.for(length)) };
  }

  digest(): string {
    const hash = createHash('sha256');
    for (let offset = 0; offset < this.size; offset += CHUNK_BYTES)
      hash.update(this.bytes({ offset, length: CHUNK_BYTES }));
    return hash.digest('hex');
  }

  /** The line number at each offset, from one pass over the file. */
  lineNumbers(offsets: number[]): Map<number, number> {
    const numbers = new Map<number, number>();
    let position = 0;
    let line = 1;
    for (const offset of offsets.toSorted((a, b) => a - b)) {
      while (position < offset) {
        const length = Math.min(CHUNK_BYTES, offset - position);
        const chunk = this.bytes({ offset: position, length });
        for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) line++;
        position += length;
      }
      numbers.set(offset, line);
    }
    return numbers;
  }

  place(offset: number): string {
    return `${this.path}:${this.lineNumbers([offset]).get(offset)}`;
  }
}
