import type { Entry } from './entry.js';
import { WitnessError } from './errors.js';
import type { Ledger } from './ledger.js';

export type RecordEntry<T> = Exclude<Entry<T>, { kind: 'unreadable' }>;

/** The records of a ledger as queries see them: in order, and without what was disowned or does the disowning. */
export class Lineage<T> {
  readonly ledger: Ledger<T>;
  /** Parents that a walk has asked for and the file does not hold. */
  readonly gaps = new Set<string>();
  readonly #explain: (entry: Entry<T> & { kind: 'unreadable' }) => string;
  readonly #parents = new Map<string, RecordEntry<T>[]>();

  /** `explain` words the error for a line that a query needs and cannot read. */
  constructor(ledger: Ledger<T>, explain: (entry: Entry<T> & { kind: 'unreadable' }) => string) {
    this.ledger = ledger;
    this.#explain = explain;
  }

  all(): RecordEntry<T>[] {
    return this.ledger.all().filter((entry) => this.#isRecord(entry));
  }

  /** The newest records, newest first: one, or one for each merged branch. */
  latest(): RecordEntry<T>[] {
    const heads = this.ledger.newestHeads();
    const newestUnsigned = heads.find((head) => head.kind === 'unsigned');
    return this.#nearestRecords(heads.filter((head) => head.kind !== 'unsigned' || head === newestUnsigned));
  }

  /** The records that this one directly follows, newest first. */
  parents(entry: Entry<T>): RecordEntry<T>[] {
    let parents = this.#parents.get(entry.id);
    if (!parents) {
      parents = this.#nearestRecords(this.#linked(entry));
      this.#parents.set(entry.id, parents);
    }
    return parents;
  }

  /** Whether `ancestor` is `entry` or leads to it. */
  leadsTo(ancestor: Entry<T>, entry: Entry<T>): boolean {
    const limit = this.ledger.rank(ancestor);
    const reached = new Set([entry]);
    for (const next of reached) {
      if (next === ancestor) return true;
      if (this.ledger.rank(next) < limit) for (const parent of this.#linked(next)) reached.add(parent);
    }
    return false;
  }

  #isRecord(entry: Entry<T>): entry is RecordEntry<T> {
    if (this.ledger.disowning(entry.id)) return false;
    if (entry.kind === 'unreadable') throw new WitnessError('invalid-input', this.#explain(entry));
    return entry.kind === 'unsigned' || entry.disowns.length === 0;
  }

  #nearestRecords(starts: Entry<T>[]): RecordEntry<T>[] {
    const reached = new Set(starts);
    const records: RecordEntry<T>[] = [];
    for (const entry of reached) {
      if (this.#isRecord(entry)) records.push(entry);
      else for (const parent of this.#linked(entry)) reached.add(parent);
    }
    records.sort((a, b) => this.ledger.rank(a) - this.ledger.rank(b));
    if (reached.size === starts.length) return records;
    return records.filter((record) => !records.some((other) => other !== record && this.leadsTo(record, other)));
  }

  #linked(entry: Entry<T>): Entry<T>[] {
    if (entry.kind === 'unsigned') return this.#unsignedBefore(entry);
    const linked: Entry<T>[] = [];
    const ids = new Set(entry.parents.toReversed());
    for (const id of ids) {
      const bridge = this.ledger.disowning(id)?.parents;
      const parent = bridge ? undefined : this.ledger.get(id);
      for (const earlier of bridge?.toReversed() ?? []) ids.add(earlier);
      if (parent) linked.push(parent);
      else if (!bridge && !this.ledger.disowning(entry.id)) this.gaps.add(id);
      // The other parents are the unsigned lines before this one, which it follows anyway.
      if (parent?.kind === 'unsigned') break;
    }
    return linked;
  }

  #unsignedBefore(entry: Entry<T>): Entry<T>[] {
    const found: Entry<T>[] = [];
    for (let rank = this.ledger.rank(entry) + 1; ; rank++) {
      const above = this.ledger.at(rank);
      if (above && above.kind !== 'signed') found.push(above);
      if (!above || above.kind === 'unsigned') return found;
    }
  }
}
