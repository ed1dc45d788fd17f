import type { Decoded, Entry, RecordFormat } from './entry.js';
import { Ledger } from './ledger.js';
import { childless } from './order.js';
import { counts, type Standing, type Trust } from './trust.js';

export type ProblemCode =
  | 'unreadable'
  | 'torn'
  | 'bad-signature'
  | 'unknown-key'
  | 'revoked-key'
  | 'downgrade'
  | 'missing-parent'
  | 'unsealed'
  | 'reordered';

export interface Problem {
  line: number;
  /** The entry to restore or disown: the line's own, or for `missing-parent` the one that is gone. */
  entry: string | null;
  code: ProblemCode;
  message: string;
}

export interface Audit {
  ok: boolean;
  entries: number;
  /** The sound entries, by what vouches for them. */
  signers: { trusted: number; selfAttested: number; unsigned: number };
  disowned: { entry: string; reason: string }[];
  problems: Problem[];
}

export interface AuditOptions {
  /** By default only self-attested entries count. */
  trust?: Trust;
  /** Called with the share of the file that has been checked. */
  onProgress?: (share: number) => void;
}

/** How many signatures other threads may still be checking when the reading goes on. */
const CHECKS_ASIDE = 8;

type Found = Omit<Problem, 'line'> & { offset: number };

/** Checks the signature, the signer and the links of every line. It takes no shortcut. */
export function auditLedger(path: string, format: RecordFormat<unknown>, options: AuditOptions = {}): Audit {
  const checking = { ...format, read: (record: Record<string, unknown>) => void format.read(record) };
  const forged: Entry<unknown>[] = [];
  const ledger = openChecking(path, checking, options, ({ entry, signatureHolds }) => {
    if (!signatureHolds()) forged.push(entry);
  });
  try {
    return report(ledger, ledger.all(), forged);
  } finally {
    ledger.close();
  }
}

/** The same audit, for a long ledger: other threads check signatures while this one reads. The caller closes the ledger. */
export async function openAudited<T>(
  path: string,
  format: RecordFormat<T>,
  options: AuditOptions,
): Promise<{ audit: Audit; ledger: Ledger<T> }> {
  const forged: Entry<unknown>[] = [];
  const pending: { entry: Entry<unknown>; holds: Promise<boolean> }[] = [];
  const ledger = openChecking(path, format, options, ({ entry, signatureHolds, signatureHoldsAside }) => {
    // One batch may be the whole file, and each check that waits holds a copy of its line, so their number is capped.
    if (signatureHoldsAside && pending.length < 2 * CHECKS_ASIDE) pending.push({ entry, holds: signatureHoldsAside() });
    else if (!signatureHolds()) forged.push(entry);
  });
  const settle = async (left: number) => {
    for (const { entry, holds } of pending.splice(0, pending.length - left)) if (!(await holds)) forged.push(entry);
  };
  try {
    for (let rank = 0; ledger.at(rank); rank++) await settle(CHECKS_ASIDE);
    await settle(0);
    return { audit: report(ledger, ledger.all(), forged), ledger };
  } catch (error) {
    ledger.close();
    throw error;
  }
}

/** `check` gets every signed line as it is read. */
function openChecking<T>(
  path: string,
  format: RecordFormat<T>,
  { trust = { keys: [] }, onProgress }: AuditOptions,
  check: (line: Decoded<T>) => void,
): Ledger<T> {
  let size: number | undefined;
  return new Ledger(path, format, trust, (line) => {
    const { entry } = line;
    if (entry.kind === 'signed') check(line);
    size ??= entry.offset + entry.length;
    onProgress?.(1 - entry.offset / size);
  });
}

function report(ledger: Ledger<unknown>, all: Entry<unknown>[], forged: Entry<unknown>[]): Audit {
  const owned = (entry: Entry<unknown>) => !ledger.disowning(entry.id);
  const forgedIds = new Set(forged.map((entry) => entry.id));
  const intact = all.filter((entry) => owned(entry) && !forgedIds.has(entry.id));
  const found: Found[] = [
    ...forged.filter(owned).map((entry) => at(entry, 'bad-signature', 'bad signature: the line was edited or forged')),
    ...intact.flatMap((entry) => [...signerProblems(ledger, entry), ...linkProblems(ledger, entry)]),
    ...unsealed(all)
      .filter(owned)
      .map((entry) => at(entry, 'unsealed', 'no signed line seals this unsigned one: it was edited or added later')),
  ];
  if (ledger.torn) {
    found.push({ offset: ledger.torn.offset, entry: null, code: 'torn', message: 'the last line is unfinished' });
  }

  const lines = ledger.file.lineNumbers(found.map(({ offset }) => offset));
  const faulty = new Set(found.map(({ entry }) => entry));
  const sound = intact.filter((entry) => !faulty.has(entry.id));
  const signed = sound.filter((entry) => entry.kind === 'signed');
  const trusted = signed.filter((entry) => ledger.standing(entry) === 'trusted').length;
  return {
    ok: found.length === 0,
    entries: all.length,
    signers: { trusted, selfAttested: signed.length - trusted, unsigned: sound.length - signed.length },
    disowned: signed.flatMap((entry) => entry.disowns.map(({ entry, reason }) => ({ entry, reason }))),
    problems: found
      .sort((a, b) => a.offset - b.offset)
      .map(({ offset, ...problem }) => ({ line: lines.get(offset) ?? 0, ...problem })),
  };
}

function at(entry: Entry<unknown>, code: ProblemCode, message: string): Found {
  return { offset: entry.offset, entry: entry.id, code, message };
}

export function describeStanding(standing: Exclude<Standing, 'trusted' | 'self-attested'>, signer: string): string {
  return {
    'unknown-key': `unknown key: ${signer} is neither trusted nor pinned`,
    'revoked-key': `revoked key: ${signer} had not signed this when it was revoked`,
    downgrade: 'self-attested, where a trusted key must sign',
  }[standing];
}

function signerProblems(ledger: Ledger<unknown>, entry: Entry<unknown>): Found[] {
  if (entry.kind === 'unreadable') return [at(entry, 'unreadable', entry.why)];
  const standing = ledger.standing(entry);
  if (counts(standing)) return [];
  return [at(entry, standing, describeStanding(standing, entry.kind === 'signed' ? entry.signer : ''))];
}

function linkProblems(ledger: Ledger<unknown>, entry: Entry<unknown>): Found[] {
  const found: Found[] = [];
  let lastSealed = -1;
  for (const id of entry.parents.filter((parent) => !ledger.disowning(parent))) {
    const parent = ledger.get(id);
    if (!parent) {
      const message = `it follows entry ${id.slice(0, 12)}, which was removed or edited`;
      found.push({ ...at(entry, 'missing-parent', message), entry: id });
    } else if (parent.kind === 'unsigned') {
      if (parent.offset < lastSealed) found.push(at(parent, 'reordered', 'this sealed line was moved'));
      lastSealed = parent.offset;
    }
  }
  return found;
}

/** Unsigned lines are sound only while there is no signed one, or under the seal of one. */
function unsealed(all: Entry<unknown>[]): Entry<unknown>[] {
  return all.some(({ kind }) => kind === 'signed') ? childless(all).filter(({ kind }) => kind === 'unsigned') : [];
}
