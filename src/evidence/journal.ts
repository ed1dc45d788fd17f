import * as v from 'valibot';
import { append } from '../../ledger/append.js';
import { auditLedger } from '../../ledger/audit.js';
import type { JsonObject, RecordFormat } from '../../ledger/entry.js';
import { WitnessError } from '../../ledger/errors.js';
import { readRecords } from '../../ledger/index.js';
import { type SigningKey, selfAttestedKey } from '../../ledger/keys.js';
import { Ledger } from '../../ledger/ledger.js';
import { describeIssue } from '../base/json/document.js';
import type { Config } from '../config/config.js';
import { chosenKey, type KeyOption, trySigner } from '../signing/private-keys.js';
import { trustOf } from '../signing/trust.js';
import { namesIn } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';

export type Authenticity = 'self-attested' | 'external-key';

export interface Attested<T> {
  id: string;
  value: T;
  signer: string;
  /** A key that the config does not trust proves no more than self-attestation, and is shown as that. */
  authenticity: Authenticity;
}

export interface Reading<T> {
  /** None where there is a problem. */
  records: Attested<T>[];
  problem?: string;
}

export class Journal<S extends v.GenericSchema<JsonObject>> {
  readonly #folder: string;
  readonly #format: RecordFormat<v.InferOutput<S>>;

  constructor(folder: string, kind: string, schema: S) {
    this.#folder = `.witness/${folder}`;
    this.#format = {
      payloadType: `application/vnd.git-witness.${kind}+json`,
      read(record) {
        const result = v.safeParse(schema, record, { abortEarly: true });
        if (!result.success) throw new Error(describeIssue(result.issues[0]));
        return result.output;
      },
    };
  }

  /** From the root. */
  pathOf(name: string): string {
    return `${this.#folder}/${name}.jsonl`;
  }

  names(workspace: Workspace): string[] {
    const files = namesIn(workspace.fileAt(this.#folder).absolute);
    return files.flatMap((file) => /^(.*)\.jsonl$/s.exec(file)?.[1] ?? []).sort();
  }

  /** The caller holds the lock. `companion` writes what must move with the record. */
  append(workspace: Workspace, name: string, record: v.InferInput<S>, key: SigningKey, companion?: () => void): string {
    this.#format.read(record);
    const ledger = workspace.closeLater(
      new Ledger(workspace.fileAt(this.pathOf(name)).absolute, this.#format, { keys: [] }),
    );
    return append(ledger, record, key, companion);
  }

  readAll(workspace: Workspace): Reading<v.InferOutput<S>>[] {
    return this.names(workspace).map((name) => this.read(workspace, name));
  }

  read(workspace: Workspace, name: string): Reading<v.InferOutput<S>> {
    const config = workspace.config();
    const { absolute } = workspace.fileAt(this.pathOf(name));
    const trust = { keys: trustOf(config).keys, selfAttestedUpTo: config.requireTrustedKey ? [] : undefined };
    const harmless = ['torn', config.requireTrustedKey ? '' : 'unknown-key'];
    const problem = auditLedger(absolute, this.#format, { trust }).problems.find(
      ({ code }) => !harmless.includes(code),
    );
    if (problem) return { records: [], problem: `${this.pathOf(name)}:${problem.line}: ${problem.message}` };
    const records = readRecords(absolute, this.#format, { trust }).map(({ id, value, signer }) => ({
      id,
      value,
      signer: signer ?? '',
      authenticity: authenticityOf(signer, config),
    }));
    return { records };
  }
}

export function authenticityOf(signer: string | null, config: Config): Authenticity {
  return config.keys.some(({ publicKey }) => publicKey === signer) ? 'external-key' : 'self-attested';
}

/** Not every teammate has a key, so evidence may be self-attested unless the config says otherwise. */
export function evidenceSigner(workspace: Workspace, options: KeyOption): SigningKey {
  const { keys, requireTrustedKey } = workspace.config();
  const signer = trySigner(workspace, options);
  if (signer instanceof WitnessError && chosenKey(workspace, options)) throw signer;
  if (signer && !(signer instanceof WitnessError) && keys.length > 0) return signer;
  if (requireTrustedKey) {
    throw new WitnessError(
      'key',
      'the config has "requireTrustedKey", and you have no trusted key. See `witness key list`.',
    );
  }
  return signer instanceof WitnessError || !signer ? selfAttestedKey() : signer;
}
