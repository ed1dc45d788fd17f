import type { Entry } from './entry.js';
import { selfAttestedKey } from './keys.js';

/** Whose entries count. */
export interface Trust {
  /** A key with `validUpTo` is revoked: it counts for those entries and their ancestors alone. */
  keys: { publicKey: string; validUpTo?: string[] }[];
  /** Self-attested and unsigned entries count for these entries and their ancestors alone. Unset: everywhere. */
  selfAttestedUpTo?: string[];
}

export type Standing = 'trusted' | 'self-attested' | 'unknown-key' | 'revoked-key' | 'downgrade';

export function counts(standing: Standing): standing is 'trusted' | 'self-attested' {
  return standing === 'trusted' || standing === 'self-attested';
}

/** Judges signers by position in the ledger, never by a timestamp. It must be shown children before parents. */
export class Signers {
  /** For each key, the entries that it is confined to, if it is. */
  readonly #keys: Map<string, Set<string> | undefined>;
  readonly #selfAttested: Set<string> | undefined;
  readonly #confinements: Set<string>[];

  constructor({ keys, selfAttestedUpTo }: Trust) {
    this.#keys = new Map(keys.map((key) => [key.publicKey, key.validUpTo && new Set(key.validUpTo)]));
    this.#selfAttested = selfAttestedUpTo && new Set(selfAttestedUpTo);
    this.#confinements = [...this.#keys.values(), this.#selfAttested].filter((ids) => ids !== undefined);
  }

  link(child: string, parents: string[]): void {
    for (const ids of this.#confinements) {
      if (ids.has(child)) for (const parent of parents) ids.add(parent);
    }
  }

  standing(entry: Entry<unknown>): Standing {
    const within = (ids: Set<string> | undefined) => ids === undefined || ids.has(entry.id);
    if (entry.kind !== 'signed' || entry.signer === selfAttestedKey().publicKey) {
      return within(this.#selfAttested) ? 'self-attested' : 'downgrade';
    }
    if (!this.#keys.has(entry.signer)) return 'unknown-key';
    return within(this.#keys.get(entry.signer)) ? 'trusted' : 'revoked-key';
  }
}
