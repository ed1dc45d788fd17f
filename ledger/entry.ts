// An entry is one JSON object on one line: a record of the ledger's owner, and these keys.
//
//   parents    the ids of all entries that had no child yet: unsigned ones first, each group in file order
//   offset     the size of the file when the line was added, which lets readers stop early (see batches.ts)
//   signer     the Ed25519 public key
//   signature  over the DSSE pre-authentication encoding of the payload type and the payload
//   disowned   only on an entry that takes other entries out of the results; it has its own payload type
//
// The payload is the RFC 8785 form of the object without `signature`, and the entry's id is its SHA-256. A line that
// cannot be read has the SHA-256 of its text as its id, so that it can be named and disowned.
import { byCodeUnits, canonicalJson, sha256 } from './canonical.js';
import { messageOf } from './errors.js';
import { type SigningKey, signatureHolds, signatureHoldsAside } from './keys.js';
import type { Line, Span } from './lines.js';
import { Room } from './room.js';

const DISOWNING_TYPE = 'application/vnd.git-witness.disowning+json';

export type JsonObject = Record<string, unknown>;

/** What a ledger needs to know about the records in it. */
export interface RecordFormat<T> {
  /** Signed with each record, so that no signature can be reused in another kind of ledger. */
  payloadType: string;
  /** Checks a record and returns what the reader wants to keep of it. Throws for a malformed one. */
  read(record: JsonObject): T;
  /** The form in which a record is hashed, where that is not the stored one. */
  hashed?(record: JsonObject): JsonObject;
  /** True for a record from before the ledger was signed. Those follow each other in file order. */
  isUnsigned?(record: JsonObject): boolean;
}

/** What has been made of a line's text, before anything is known of its links or its signature. */
export interface Parsed<T> {
  signature: unknown;
  /** Of the record, only what `isUnsigned` asks for has to be in it. */
  body: JsonObject;
  value: T;
  /** Bytes last until the next line is parsed, so the signature must be asked about before that. */
  payload: string | Uint8Array;
}

export type QuickParser<T> = (line: Buffer) => Parsed<T> | undefined;

/** A format whose lines are long, and much like their neighbours. */
export interface RepetitiveFormat<T> extends RecordFormat<T> {
  /**
   * Makes a parser for one pass over a file, which may reuse its work from line to line. It gives just what `read` and
   * `hashed` would. Where it gives nothing or throws, the line is read in the usual way.
   */
  quickParser?(): QuickParser<T>;
}

export interface Disowning {
  entry: string;
  reason: string;
  /** For an entry that is no longer in the file: what the signer says stood before it. */
  parents?: string[];
}

export interface Placed extends Span {
  id: string;
  parents: string[];
}

export type Entry<T> =
  | (Placed & { kind: 'signed'; value: T; signer: string; writtenAt: number; disowns: Disowning[] })
  | (Placed & { kind: 'unsigned'; value: T })
  | (Placed & { kind: 'unreadable'; why: string });

export interface Decoded<T> {
  entry: Entry<T>;
  /** Costs a signature check. False for an entry that has no signature. */
  signatureHolds(): boolean;
  /** The same check on another thread, for an entry that has a signature. */
  signatureHoldsAside?(): Promise<boolean>;
}

export function encodeEntry(
  format: RecordFormat<unknown>,
  record: JsonObject,
  place: { parents: string[]; offset: number },
  key: SigningKey,
): { id: string; text: string } {
  const members = Object.entries({ ...record, ...place, signer: key.publicKey });
  const body = Object.fromEntries(members.sort(([a], [b]) => byCodeUnits(a, b)));
  const payload = payloadOf(format, body);
  const signature = key.sign(signedBytes(format, body, payload));
  return { id: sha256(payload), text: JSON.stringify({ ...body, signature }) };
}

export function decodeEntry<T>(format: RecordFormat<T>, { text, offset, length }: Line): Decoded<T> {
  try {
    const { signature, ...body } = parseObject(text);
    const value = format.read(body);
    return decodeParsed(format, { signature, body, value, payload: payloadOf(format, body) }, { offset, length });
  } catch (error) {
    const why = messageOf(error);
    return {
      entry: { id: sha256(text), offset, length, kind: 'unreadable', parents: [], why },
      signatureHolds: () => false,
    };
  }
}

/** Throws where the ledger's own keys are malformed. */
export function decodeParsed<T>(
  format: RecordFormat<T>,
  { signature, body, value, payload }: Parsed<T>,
  { offset, length }: Span,
): Decoded<T> {
  const placed = { id: sha256(payload), offset, length };
  if (signature === undefined && format.isUnsigned?.(body)) {
    return { entry: { ...placed, kind: 'unsigned', parents: [], value }, signatureHolds: () => false };
  }
  const links = linksOf(body);
  return {
    entry: { ...placed, kind: 'signed', value, ...links },
    signatureHolds: () =>
      typeof signature === 'string' && signatureHolds(links.signer, signedBytes(format, body, payload), signature),
    signatureHoldsAside: async () =>
      typeof signature === 'string' && signatureHoldsAside(links.signer, signedBytes(format, body, payload), signature),
  };
}

export function isConflictMarker(text: string): boolean {
  return /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/.test(text);
}

/** Whether an unterminated last line is the start of an entry whose writer was stopped. */
export function isTorn(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch {
    // A file system that crashes after growing a file can leave zeros in place of the data.
    return text.startsWith('{') || text.startsWith('\0');
  }
}

function parseObject(text: string): JsonObject {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may be a secret given in place of a ledger.
    throw new Error(isConflictMarker(text) ? 'a merge conflict marker' : 'not valid JSON');
  }
  if (typeof parsed !== 'object' || parsed === null || Array.isArray(parsed)) throw new Error('not a JSON object');
  return parsed as JsonObject;
}

function linksOf({ parents, offset, signer, disowned = [] }: JsonObject) {
  if (!isIdList(parents)) throw new Error('"parents" is not a list of entry ids');
  if (typeof offset !== 'number') throw new Error('"offset" is not a number');
  if (!isId(signer)) throw new Error('"signer" is not a public key');
  if (!Array.isArray(disowned) || !disowned.every(isDisowning)) throw new Error('"disowned" is malformed');
  return { parents, writtenAt: offset, signer, disowns: disowned };
}

function isId(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{64}$/.test(value);
}

function isIdList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every(isId);
}

function isDisowning(value: unknown): value is Disowning {
  const { entry, reason, parents = [] } = Object(value) as JsonObject;
  return isId(entry) && typeof reason === 'string' && isIdList(parents);
}

function payloadOf(format: RecordFormat<unknown>, body: JsonObject): string {
  return canonicalJson(format.hashed?.(body) ?? body);
}

const signedRoom = new Room();

/** For a payload of bytes, they last until the next call. */
function signedBytes(format: RecordFormat<unknown>, body: JsonObject, payload: string | Uint8Array): Uint8Array {
  const type = 'disowned' in body ? DISOWNING_TYPE : format.payloadType;
  if (typeof payload === 'string') return preAuthentication(type, payload);
  const head = Buffer.from(headOf(type, payload));
  const bytes = signedRoom.for(head.length + payload.length);
  bytes.set(payload, head.copy(bytes));
  return bytes;
}

/** What a DSSE signature covers. */
export function preAuthentication(type: string, payload: string): Uint8Array {
  return Buffer.from(headOf(type, payload) + payload);
}

function headOf(type: string, payload: string | Uint8Array): string {
  return `DSSEv1 ${Buffer.byteLength(type)} ${type} ${Buffer.byteLength(payload)} `;
}
