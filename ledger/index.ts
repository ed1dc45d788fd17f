/// <reference types="node" preserve="true" />
// The public face of `git-witness/ledger`. Every export here is kept for good.
import { append } from './append.js';
import type { JsonObject, RecordFormat } from './entry.js';
import { WitnessError } from './errors.js';
import { type SigningKey, selfAttestedKey } from './keys.js';
import { Ledger } from './ledger.js';
import { Lineage } from './lineage.js';
import { withLock } from './lock.js';
import type { Trust } from './trust.js';

export { type Audit, type AuditOptions, auditLedger, type Problem, type ProblemCode } from './audit.js';
export { canonicalJson } from './canonical.js';
export type { JsonObject, RecordFormat } from './entry.js';
export { type ErrorCode, WitnessError } from './errors.js';
export { type SigningKey, signingKey } from './keys.js';
export type { Trust } from './trust.js';

const RESERVED_KEYS = ['parents', 'offset', 'signer', 'signature', 'disowned'];

export interface LedgerRecord<T> {
  id: string;
  parents: string[];
  /** The public key that the line names, or null for an unsigned line. */
  signer: string | null;
  value: T;
}

/** Signs a record onto a ledger, under the lock `<path>.lock`, and returns its id. Without a key it is self-attested. */
export async function appendRecord(
  path: string,
  format: RecordFormat<unknown>,
  record: JsonObject,
  options: { key?: SigningKey } = {},
): Promise<string> {
  const reserved = RESERVED_KEYS.find((key) => key in record);
  if (reserved) throw new WitnessError('usage', `a record cannot have the key "${reserved}": the ledger uses it`);
  format.read(record);
  return withLock(`${path}.lock`, () =>
    using(new Ledger(path, format, { keys: [] }), (ledger) => append(ledger, record, options.key ?? selfAttestedKey())),
  );
}

/** The records that have not been disowned, parents first. It checks no signature of theirs: `auditLedger` does. */
export function readRecords<T>(
  path: string,
  format: RecordFormat<T>,
  options: { trust?: Trust } = {},
): LedgerRecord<T>[] {
  return using(new Ledger(path, format, options.trust ?? { keys: [] }), (ledger) =>
    new Lineage(ledger, (entry) => `${ledger.file.place(entry.offset)}: ${entry.why}`).all().map((entry) => ({
      id: entry.id,
      parents: entry.parents,
      signer: entry.kind === 'signed' ? entry.signer : null,
      value: entry.value,
    })),
  );
}

function using<T, R>(ledger: Ledger<T>, work: (ledger: Ledger<T>) => R): R {
  try {
    return work(ledger);
  } finally {
    ledger.close();
  }
}
