import { type Batch, batches } from './batches.js';
import {
  type Decoded,
  type Disowning,
  decodeEntry,
  decodeParsed,
  type Entry,
  isTorn,
  type QuickParser,
  type RepetitiveFormat,
} from './entry.js';
import { LineFile, lineOf, type RawLine, type Span } from './lines.js';
import { childless } from './order.js';
import { counts, Signers, type Standing, type Trust } from './trust.js';

/** A quick parser is slow on its first line, which would cost those who read only the end of a file. */
const QUICK_AFTER_LINES = 8;

/** A ledger file, read from its end and only as far as the questions put to it need. */
export class Ledger<T> {
  readonly file: LineFile;
  readonly format: RepetitiveFormat<T>;
  readonly #signers: Signers;
  readonly #batches: Generator<Batch<T>, void>;
  /** What has been read, children before parents. */
  readonly #entries: Entry<T>[] = [];
  readonly #ranks = new Map<string, number>();
  readonly #disowned = new Map<string, Disowning>();
  readonly #tail: Batch<T>;
  #torn: Span | undefined;
  /** Its signature is the one that most readers check. */
  #lastLine: Decoded<T> | undefined;

  /** `onLine` sees every line as it is read, copies too. It must not keep one to check its signature later. */
  constructor(path: string, format: RepetitiveFormat<T>, trust: Trust, onLine?: (line: Decoded<T>) => void) {
    this.file = new LineFile(path);
    this.format = format;
    this.#signers = new Signers(trust);
    this.#batches = batches(this.#lastFirst(onLine));
    try {
      this.#tail = this.#readBatch() ?? { entries: [], closed: true };
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    this.file.close();
  }

  /** An unfinished last line. It was never acknowledged, and is no entry. */
  get torn(): Span | undefined {
    return this.#torn;
  }

  /** The entries with no child, in the order of `parents`: what the next entry names. */
  heads(): Entry<T>[] {
    const heads = childless(this.#tail.closed ? this.#tail.entries.toReversed() : this.all());
    return [...heads.filter(({ kind }) => kind === 'unsigned'), ...heads.filter(({ kind }) => kind !== 'unsigned')];
  }

  /** Like `heads`, newest first, but of a long run of unsigned lines it reads only the end. */
  newestHeads(): Entry<T>[] {
    return childless(this.#tail.entries);
  }

  /** Every entry once, parents before children. */
  all(): Entry<T>[] {
    while (this.#readBatch());
    return this.#entries.toReversed();
  }

  get(id: string): Entry<T> | undefined {
    while (!this.#ranks.has(id) && this.#readBatch());
    return this.#entries[this.#ranks.get(id) ?? -1];
  }

  /** Counts up from the newest entry, so that a parent's rank is greater than its child's. */
  rank(entry: Entry<T>): number {
    return this.#ranks.get(entry.id) ?? -1;
  }

  at(rank: number): Entry<T> | undefined {
    while (rank >= this.#entries.length && this.#readBatch());
    return this.#entries[rank];
  }

  /** Known for an entry once it has been read, since what disowns it stands below it. */
  disowning(id: string): Disowning | undefined {
    return this.#disowned.get(id);
  }

  standing(entry: Entry<T>): Standing {
    return this.#signers.standing(entry);
  }

  signatureHolds(entry: Entry<T>): boolean {
    const decoded =
      entry === this.#lastLine?.entry
        ? this.#lastLine
        : decodeEntry(this.format, { ...entry, text: this.file.text(entry) });
    return decoded.signatureHolds();
  }

  *#lastFirst(onLine?: (line: Decoded<T>) => void): Generator<Entry<T>, void> {
    let parse: QuickParser<T> | undefined;
    let count = 0;
    for (const raw of this.file.bytesBackwards()) {
      let decoded = parse && this.#quickly(parse, raw);
      if (!decoded) {
        const line = lineOf(raw);
        if (line.text === '') continue;
        decoded = decodeEntry(this.format, line);
        if (decoded.entry.kind === 'unreadable' && line.offset + line.length === this.file.size && isTorn(line.text)) {
          this.#torn = { offset: line.offset, length: line.length };
          continue;
        }
      }
      this.#lastLine ??= decoded;
      if (++count === QUICK_AFTER_LINES) parse = this.format.quickParser?.();
      onLine?.(decoded);
      yield decoded.entry;
    }
  }

  #quickly(parse: QuickParser<T>, line: RawLine): Decoded<T> | undefined {
    try {
      const parsed = parse(line.bytes);
      return parsed && decodeParsed(this.format, parsed, line);
    } catch {
      // The usual reading says what is wrong with it.
      return undefined;
    }
  }

  #readBatch(): Batch<T> | undefined {
    const batch = this.#batches.next().value;
    if (!batch) return undefined;
    for (const entry of batch.entries) {
      this.#ranks.set(entry.id, this.#entries.push(entry) - 1);
      this.#signers.link(entry.id, entry.parents);
      if (entry.kind === 'signed' && entry.disowns.length > 0 && this.#hasAuthority(entry)) {
        for (const disowning of entry.disowns) this.#disowned.set(disowning.entry, disowning);
      }
      for (const id of [entry.id, ...entry.parents]) this.#bridge(id);
      if (entry.kind === 'signed') for (const disowning of entry.disowns) this.#bridge(disowning.entry);
    }
    return batch;
  }

  /** Carries trust across a lost entry to what its disowner says stood before it. */
  #bridge(id: string): void {
    const parents = this.#disowned.get(id)?.parents;
    if (parents) this.#signers.link(id, parents);
  }

  #hasAuthority(entry: Entry<T>): boolean {
    return !this.#disowned.has(entry.id) && counts(this.standing(entry)) && this.signatureHolds(entry);
  }
}
